//! Decides where each variable lives.
//!
//! A declaration costs bytes, so a variable is a global unless a closure or a recursion needs it to be more. Globals
//! that are never in use at once share a name, which leaves letters free and makes the code repeat itself.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::compile::Target;
use crate::compile::natives::Builtin;
use crate::compile::survey::{Survey, Usage};
use crate::compile::tree::{Kind, Node, Program, Site, VariableId};

pub(super) struct Names {
    names: FxHashMap<VariableId, String>,
    /// Those that need `let`.
    pub local: BTreeSet<VariableId>,
}

/// The steps of its function's code during which a global is in use.
struct Life {
    variable: VariableId,
    function: Option<Site>,
    start: usize,
    end: usize,
    /// The functions that may run meanwhile.
    callees: BTreeSet<Site>,
}

struct Walk<'a> {
    survey: &'a Survey,
    lives: Vec<Life>,
    life_of: FxHashMap<VariableId, usize>,
    local: BTreeSet<VariableId>,
    unread: Vec<VariableId>,
    kept_by_closures: BTreeSet<VariableId>,
    step: usize,
}

/// One function, as far as the walk has come in it.
#[derive(Default)]
struct Scope {
    function: Option<Site>,
    is_recursive: bool,
    /// The open loops: where each began, and the lives that must last to its end.
    loops: Vec<(usize, Vec<usize>)>,
    calls: Vec<(usize, Site)>,
}

impl Walk<'_> {
    fn function(&mut self, body: &Node, mut scope: Scope) {
        let first = self.lives.len();
        self.node(body, &mut scope);
        for life in self.lives[first..].iter_mut().filter(|life| life.function == scope.function) {
            for &(_, site) in scope.calls.iter().filter(|(step, _)| (life.start..life.end).contains(step)) {
                life.callees.extend(self.survey.function(site).iter().flat_map(|it| &it.callees).chain([&site]));
            }
        }
    }

    /// A loop reads the variable that `counts` for it.
    fn declare(&mut self, variable: VariableId, counts: bool, scope: &Scope) {
        let usage = self.survey.usage(variable);
        if usage.reads == 0 && !counts {
            self.unread.push(variable);
        } else if scope.is_recursive || !usage.is_static && self.kept_by_closures.contains(&variable) {
            self.local.insert(variable);
        } else if !usage.is_captured {
            self.life_of.insert(variable, self.lives.len());
            let (function, step) = (scope.function, self.step);
            self.lives.push(Life { variable, function, start: step, end: step, callees: BTreeSet::new() });
        }
    }

    fn mention(&mut self, variable: VariableId, scope: &mut Scope) {
        let Some(&life) = self.life_of.get(&variable) else { return };
        self.lives[life].end = self.step;
        if let Some((_, lasting)) = scope.loops.iter_mut().find(|(start, _)| *start > self.lives[life].start) {
            lasting.push(life);
        }
    }

    fn node(&mut self, node: &Node, scope: &mut Scope) {
        if node.is_function() {
            let inner =
                Scope { function: Some(node.site), is_recursive: self.survey.is_recursive(node), ..Scope::default() };
            return self.function(&node.children[0], inner);
        }
        let once = if node.is_loop() { usize::from(!node.repeats(0)) } else { node.children.len() };
        node.children[..once].iter().for_each(|child| self.node(child, scope));
        self.step += 1;
        for (place, variable) in node.declared().into_iter().enumerate() {
            self.declare(variable, place == 0 && node.is_loop(), scope);
        }
        match node.kind {
            Kind::Get(variable) | Kind::Set(variable) => self.mention(variable, scope),
            Kind::Call | Kind::Builtin(Builtin::Frames) => {
                scope.calls.extend(node.children[0].facts.functions.iter().map(|&site| (self.step, site)));
            }
            _ if node.is_loop() => {
                self.step += 1;
                scope.loops.push((self.step, Vec::new()));
                node.declared().into_iter().for_each(|variable| self.mention(variable, scope));
                node.children[once..].iter().for_each(|child| self.node(child, scope));
                self.step += 1;
                scope
                    .loops
                    .pop()
                    .into_iter()
                    .flat_map(|(_, lasting)| lasting)
                    .for_each(|it| self.lives[it].end = self.step);
            }
            _ => {}
        }
    }
}

/// The variables that a function may use after their block has ended. One that is only called from that block cannot.
fn kept_by_closures(program: &Program, survey: &Survey) -> BTreeSet<VariableId> {
    let mut kept = BTreeSet::new();
    program.root.visit(&mut |node| {
        let only_calls = |usage: &Usage| usage.reads == usage.calls && usage.writes == 0 && !usage.is_captured;
        if matches!(node.kind, Kind::Let(variable) if only_calls(survey.usage(variable))) {
            return;
        }
        for function in node.children.iter().filter(|child| child.is_function()) {
            let mut own = BTreeSet::new();
            function.visit(&mut |inner| {
                own.extend(inner.declared());
                if let Kind::Get(variable) | Kind::Set(variable) = inner.kind {
                    kept.extend((!own.contains(&variable)).then_some(variable));
                }
            });
        }
    });
    kept
}

impl Life {
    fn meets(&self, other: &Self) -> bool {
        let is_during = |life: &Self, caller: &Self| life.function.is_some_and(|site| caller.callees.contains(&site));
        let overlaps = self.function == other.function && self.start <= other.end && other.start <= self.end;
        overlaps || is_during(self, other) || is_during(other, self)
    }
}

impl Names {
    pub fn of(program: &Program, survey: &Survey, target: Target) -> Self {
        let mut walk = Walk {
            survey,
            lives: Vec::new(),
            life_of: FxHashMap::default(),
            kept_by_closures: kept_by_closures(program, survey),
            local: BTreeSet::new(),
            unread: Vec::new(),
            step: 0,
        };
        walk.function(&program.root, Scope::default());
        // The minifier would keep the name of a global that is never read.
        let mut names: FxHashMap<VariableId, String> = walk.unread.iter().map(|&it| (it, "_".into())).collect();
        let mut groups: Vec<Vec<&Life>> = Vec::new();
        for life in &walk.lives {
            let name_of = |life: &Life| &program.variables.names[life.variable];
            let free: Vec<usize> =
                (0..groups.len()).filter(|&it| !groups[it].iter().any(|other| other.meets(life))).collect();
            let alike = free.iter().find(|&&it| groups[it].iter().any(|other| name_of(other) == name_of(life)));
            let group = alike.or(free.first()).copied().unwrap_or_else(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[group].push(life);
            names.insert(life.variable, format!("shared{group}"));
        }
        // A number for each of the others that depends on the code alone.
        program.root.visit(&mut |node| {
            let mentioned = if let Kind::Get(it) | Kind::Set(it) = node.kind { vec![it] } else { node.declared() };
            for variable in mentioned {
                let count = names.len();
                names.entry(variable).or_insert_with(|| format!("own{count}"));
            }
            if target == Target::Dweet && node.kind == Kind::Builtin(Builtin::Frames) {
                names.extend(node.children[0].declared().first().map(|&clock| (clock, "t".into())));
            }
        });
        Self { names, local: walk.local }
    }

    pub fn name(&self, variable: VariableId) -> &str {
        self.names.get(&variable).map_or("", String::as_str)
    }
}
