//! How each variable is used, and what running a node may read and change.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::facts::Sorts;
use super::natives::{Action, Builtin};
use super::tree::{Kind, Node, Program, Site, VariableId};

#[derive(Clone, Default)]
pub(super) struct Usage {
    pub reads: usize,
    /// Of those, the ones that it is called in, and the ones that only go into its next value.
    pub calls: usize,
    pub reads_for_itself: usize,
    pub may_be_read_as_nil: bool,
    /// Assignments, without its declaration.
    pub writes: usize,
    /// A function other than its own uses it.
    pub is_captured: bool,
    /// It is declared once in a run: outside all functions and loops.
    pub is_static: bool,
    /// The function that declares it, as the survey counts them.
    home: usize,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Effects {
    /// Only of variables that change.
    pub reads: BTreeSet<VariableId>,
    pub writes: BTreeSet<VariableId>,
    pub reads_tables: bool,
    pub writes_tables: bool,
    pub reads_page: bool,
    pub changes_page: bool,
    pub draws: bool,
    /// What it calls is not known.
    pub is_unknown: bool,
    pub returns: bool,
    pub breaks: bool,
    /// Each time, it gives a new table or function.
    pub makes_object: bool,
    /// It might throw or hang, if it ran where the script does not run it.
    pub may_fail: bool,
    /// All the functions that it may run.
    pub callees: BTreeSet<Site>,
}

pub(super) struct Survey {
    usages: Vec<Usage>,
    functions: FxHashMap<Site, Effects>,
}

impl Effects {
    fn add(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.callees.extend(&other.callees);
        self.reads_tables |= other.reads_tables;
        self.writes_tables |= other.writes_tables;
        self.reads_page |= other.reads_page;
        self.changes_page |= other.changes_page;
        self.draws |= other.draws;
        self.is_unknown |= other.is_unknown;
        self.makes_object |= other.makes_object;
        self.may_fail |= other.may_fail;
    }

    /// Whether it can be left out, if its value is not needed.
    pub fn is_pure(&self) -> bool {
        self.writes.is_empty() && !(self.writes_tables || self.changes_page || self.is_unknown || self.jumps())
    }

    pub fn jumps(&self) -> bool {
        self.returns || self.breaks
    }

    /// Whether it gives the same wherever it stands.
    pub fn is_timeless(&self) -> bool {
        self.is_pure() && self.reads.is_empty() && !(self.reads_tables || self.reads_page || self.makes_object)
    }

    fn disturbs(&self, other: &Self) -> bool {
        !self.writes.is_disjoint(&other.reads)
            || !self.writes.is_disjoint(&other.writes)
            || self.writes_tables && (other.reads_tables || other.writes_tables)
            || self.changes_page && (other.reads_page || other.changes_page)
            || self.is_unknown && !other.is_timeless()
            || self.jumps() && !other.is_pure()
    }

    /// Whether the two may run in either order.
    pub fn commutes_with(&self, other: &Self) -> bool {
        !self.disturbs(other) && !other.disturbs(self)
    }
}

struct Counter {
    usages: Vec<Usage>,
    /// Each mention, and the function that it is in.
    mentions: Vec<(VariableId, usize)>,
    function_count: usize,
}

impl Counter {
    fn count(&mut self, node: &Node, mut function: usize, is_repeated: bool, target: Option<VariableId>) {
        if node.is_function() {
            self.function_count += 1;
            function = self.function_count;
        }
        for variable in node.declared() {
            self.usages[variable].home = function;
            self.usages[variable].is_static = function == 0 && !is_repeated && !node.is_loop();
        }
        let mut inner_target = target.filter(|_| matches!(node.kind, Kind::Operator(op) if !op.is_lazy()));
        match node.kind {
            Kind::Get(variable) => {
                let usage = &mut self.usages[variable];
                usage.reads += 1;
                usage.reads_for_itself += usize::from(target == Some(variable));
                usage.may_be_read_as_nil |= node.facts.may_be(Sorts::NIL);
                self.mentions.push((variable, function));
            }
            Kind::Set(variable) => {
                self.usages[variable].writes += 1;
                self.mentions.push((variable, function));
                inner_target = Some(variable);
            }
            Kind::Call if let Some(variable) = node.children[0].variable() => self.usages[variable].calls += 1,
            _ => {}
        }
        for (place, child) in node.children.iter().enumerate() {
            self.count(child, function, is_repeated || node.repeats(place), inner_target);
        }
    }
}

impl Survey {
    pub fn of(program: &Program) -> Self {
        let usages = vec![Usage::default(); program.variables.names.len()];
        let mut counter = Counter { usages, mentions: Vec::new(), function_count: 0 };
        counter.count(&program.root, 0, false, None);
        let Counter { mut usages, mentions, .. } = counter;
        mentions
            .into_iter()
            .for_each(|(variable, function)| usages[variable].is_captured |= usages[variable].home != function);

        let mut survey = Self { usages, functions: FxHashMap::default() };
        let mut own: FxHashMap<Site, Effects> = FxHashMap::default();
        program.root.visit(&mut |node| {
            if node.is_function() {
                let mut effects = survey.effects(&node.children[0]);
                node.declared().iter().for_each(|&parameter| survey.forget(parameter, &mut effects));
                own.entry(node.site).or_default().add(&effects);
            }
        });
        for (&site, effects) in &own {
            let mut all = effects.clone();
            let mut waiting: Vec<Site> = all.callees.iter().copied().collect();
            while let Some(callee) = waiting.pop() {
                let Some(effects) = own.get(&callee) else { continue };
                waiting.extend(effects.callees.difference(&all.callees));
                all.add(effects);
            }
            all.may_fail |= all.callees.contains(&site);
            survey.functions.insert(site, all);
        }
        survey
    }

    /// A variable that came after the survey is taken to be used in every way.
    pub fn usage(&self, variable: VariableId) -> &Usage {
        const NEW: Usage = Usage {
            reads: usize::MAX,
            calls: 0,
            reads_for_itself: 0,
            may_be_read_as_nil: true,
            writes: usize::MAX,
            is_captured: true,
            is_static: false,
            home: 0,
        };
        self.usages.get(variable).unwrap_or(&NEW)
    }

    /// Whether it keeps the value that it is declared with.
    pub fn is_fixed(&self, variable: VariableId) -> bool {
        self.usage(variable).writes == 0
    }

    /// What a call of it may do.
    pub fn function(&self, site: Site) -> Option<&Effects> {
        self.functions.get(&site)
    }

    pub fn is_recursive(&self, function: &Node) -> bool {
        self.function(function.site)
            .is_none_or(|effects| effects.is_unknown || effects.callees.contains(&function.site))
    }

    pub fn is_pure(&self, node: &Node) -> bool {
        self.effects(node).is_pure()
    }

    pub fn effects(&self, node: &Node) -> Effects {
        let mut effects = Effects::default();
        self.gather(node, &mut effects);
        effects
    }

    /// Nothing outside sees a variable that has ended.
    fn forget(&self, variable: VariableId, effects: &mut Effects) {
        if !self.usage(variable).is_captured {
            effects.reads.remove(&variable);
            effects.writes.remove(&variable);
        }
    }

    fn gather(&self, node: &Node, effects: &mut Effects) {
        let broke_before = effects.breaks;
        if !node.is_function() {
            node.children.iter().for_each(|child| self.gather(child, effects));
        }
        match &node.kind {
            &Kind::Get(variable) if !self.is_fixed(variable) => drop(effects.reads.insert(variable)),
            &Kind::Set(variable) => drop(effects.writes.insert(variable)),
            Kind::Let(_) | Kind::Unpack(_) => {
                effects.writes.extend(node.declared().iter().filter(|&&it| !self.is_fixed(it)))
            }
            Kind::Block => {
                let declarations = node.children.iter().filter(|it| matches!(it.kind, Kind::Let(_) | Kind::Unpack(_)));
                declarations.flat_map(Node::declared).for_each(|variable| self.forget(variable, effects));
            }
            Kind::Table(_) | Kind::Function(_) | Kind::Builtin(Builtin::Formula) => effects.makes_object = true,
            Kind::Index | Kind::Length => (effects.reads_tables, effects.may_fail) = (true, true),
            Kind::Store | Kind::Builtin(Builtin::Insert | Builtin::Remove) => effects.writes_tables = true,
            Kind::Call => self.gather_call(&node.children[0], effects),
            Kind::Builtin(Builtin::WithEntry) => {
                effects.reads_tables = true;
                self.gather_call(&node.children[2], effects);
            }
            Kind::Loop | Kind::For(_) | Kind::Each { .. } => {
                effects.reads_tables |= matches!(node.kind, Kind::Each { .. });
                (effects.breaks, effects.may_fail) = (broke_before, true);
            }
            Kind::Return => effects.returns = true,
            Kind::Break => effects.breaks = true,
            Kind::Builtin(Builtin::Mark(_) | Builtin::Frames) | Kind::Refusal(_) => effects.changes_page = true,
            Kind::Native(native) => {
                effects.reads_page |= native.action != Action::Pure;
                effects.changes_page |= !matches!(native.action, Action::Pure | Action::Read);
                effects.draws |= native.action == Action::Draw;
                effects.makes_object |= native.result.may_be(Sorts::OBJECT);
                effects.reads_tables |= node.children.iter().any(|child| !child.facts.tables.is_empty());
                effects.may_fail = true;
            }
            &Kind::Operator(op) => {
                effects.may_fail |= op.is_bitwise() && node.children.iter().any(|it| it.facts.number.may_have_fraction)
            }
            _ => {}
        }
    }

    fn gather_call(&self, callee: &Node, effects: &mut Effects) {
        effects.is_unknown |= callee.facts.is_unknown();
        effects.may_fail |= !callee.facts.is_only("function");
        effects.callees.extend(&callee.facts.functions);
        callee.facts.functions.iter().filter_map(|site| self.functions.get(site)).for_each(|it| effects.add(it));
    }
}
