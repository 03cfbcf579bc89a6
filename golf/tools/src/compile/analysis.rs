//! Finds the facts of every node, by running the program on facts in place of values.
//!
//! A variable, a field and a function's result each have one cell for a whole run, and the code is run again until no
//! cell grows. Only the top level runs once and in order, so there an assignment replaces what was known. The program
//! is taken to raise no error.

use adit_formula::internal::{Facts as Range, Op, Value};
use rustc_hash::FxHashMap;

use super::facts::{ANY_NUMBER, Facts, Sorts};
use super::heap::{Cell, Key, Table};
use super::natives::{Action, Builtin};
use super::ranges::{applied, as_number, counted};
use super::tree::{Kind, Node, Program, Signature, Site};
use super::{Target, builtin_facts};

/// The ranges hold for so many seconds.
const LONGEST_RUN: f64 = 3600.0;
pub(super) const MOST_RESULTS: usize = 32;

/// What the nodes' own facts do not say.
#[derive(Default)]
pub(super) struct Findings {
    /// The lengths of the lists that keep theirs.
    pub lengths: FxHashMap<Site, usize>,
    /// The most results that each function has.
    pub result_counts: FxHashMap<Site, usize>,
}

#[derive(Default)]
struct Function {
    results: Vec<Cell>,
    may_return: bool,
    /// The last round in which it ran.
    round: usize,
}

pub(super) struct Analysis<'a> {
    target: Target,
    nodes: Vec<&'a Node>,
    facts: Vec<Option<Facts>>,
    variables: Vec<Cell>,
    tables: FxHashMap<Site, Table>,
    functions: FxHashMap<Site, Function>,
    /// Those that the page calls, each with its argument.
    callbacks: Vec<(Facts, Facts)>,
    function: Option<Site>,
    loop_depth: usize,
    may_break: bool,
    round: usize,
    has_grown: bool,
}

pub(super) fn analyse(program: &mut Program, target: Target) -> Findings {
    let mut count = 0;
    program.root.rewrite(&mut |node| {
        node.site = count;
        count += 1;
    });
    let mut nodes = vec![&program.root; count];
    program.root.visit(&mut |node| nodes[node.site] = node);
    let mut analysis = Analysis {
        target,
        nodes,
        facts: vec![None; count],
        variables: vec![Cell::default(); program.variables.names.len()],
        tables: FxHashMap::default(),
        functions: FxHashMap::default(),
        callbacks: Vec::new(),
        function: None,
        loop_depth: 0,
        may_break: false,
        round: 0,
        has_grown: false,
    };
    analysis.run_top_level(&program.root);
    analysis.until_settled(|analysis| {
        for (function, argument) in analysis.callbacks.clone() {
            analysis.call(&function, &[argument]);
        }
    });
    let Analysis { mut facts, tables, functions, .. } = analysis;
    program.root.rewrite(&mut |node| {
        node.is_reached = facts[node.site].is_some();
        node.facts = facts[node.site].take().unwrap_or_default();
    });
    Findings {
        lengths: tables.iter().filter_map(|(&site, table)| Some((site, table.length()?))).collect(),
        result_counts: functions.iter().map(|(&site, function)| (site, function.results.len())).collect(),
    }
}

fn nth(values: &[Facts], place: usize) -> Facts {
    values.get(place).cloned().unwrap_or_else(Facts::nil)
}

impl<'a> Analysis<'a> {
    fn until_settled<T>(&mut self, mut run: impl FnMut(&mut Self) -> T) -> T {
        loop {
            self.round += 1;
            self.has_grown = false;
            let result = run(self);
            if !self.has_grown {
                return result;
            }
        }
    }

    fn run_top_level(&mut self, node: &'a Node) {
        match (&node.kind, &node.children[..]) {
            (Kind::Block, statements) => statements.iter().for_each(|statement| self.run_top_level(statement)),
            (&Kind::Let(variable) | &Kind::Set(variable), [value]) => {
                self.variables[variable] = Cell::of(self.until_settled(|this| this.value(value)));
            }
            (Kind::Store, [table, key, value]) => {
                let [table, key, value] = self.until_settled(|this| [table, key, value].map(|it| this.value(it)));
                match (table.sole_table().and_then(|site| self.tables.get_mut(&site)), Key::of(&key)) {
                    (Some(table), Some(key)) if table.is_alone => table.replace(key, value),
                    _ => self.store(&table, &key, &value),
                }
            }
            _ => drop(self.until_settled(|this| this.value(node))),
        }
        self.facts[node.site].get_or_insert_with(Facts::nil);
    }

    fn note(&mut self, node: &Node, facts: &Facts) {
        self.facts[node.site].get_or_insert_default().add(facts);
    }

    fn assign(&mut self, variable: usize, facts: &Facts) {
        self.has_grown |= self.variables[variable].add(facts);
    }

    fn store(&mut self, tables: &Facts, key: &Facts, value: &Facts) {
        for site in &tables.tables {
            self.has_grown |= self.tables.entry(*site).or_default().store(key, value);
        }
    }

    /// What `ask` says of each table, together.
    fn of_tables(&self, tables: &Facts, ask: impl Fn(&Table) -> Facts) -> Facts {
        let start = if tables.is_unknown() { Facts::unknown() } else { Facts::default() };
        tables.tables.iter().filter_map(|site| self.tables.get(site)).fold(start, |all, table| all.or(&ask(table)))
    }

    /// Nothing comes back from a node that never ends as usual.
    fn value(&mut self, node: &'a Node) -> Facts {
        let facts = self.evaluate(node).unwrap_or_default();
        self.note(node, &facts);
        facts
    }

    fn sure_value(&mut self, node: &'a Node) -> Option<Facts> {
        Some(self.value(node)).filter(|facts| !facts.is_never())
    }

    fn values(&mut self, nodes: &'a [Node]) -> Option<Vec<Facts>> {
        let mut values = Vec::with_capacity(nodes.len());
        for node in nodes {
            match node.kind {
                Kind::Spread => {
                    self.note(node, &Facts::nil());
                    values.extend(self.results(&node.children[0])?);
                }
                _ => values.push(self.sure_value(node)?),
            }
        }
        Some(values)
    }

    fn results(&mut self, call: &'a Node) -> Option<Vec<Facts>> {
        if call.kind != Kind::Call {
            return Some(vec![self.sure_value(call)?]);
        }
        self.note(call, &Facts::default());
        let values = self.values(&call.children)?;
        let results = self.call(&values[0], &values[1..])?;
        self.note(call, &nth(&results, 0));
        Some(results)
    }

    fn call(&mut self, callee: &Facts, arguments: &[Facts]) -> Option<Vec<Facts>> {
        let unknowns = || vec![Facts::unknown(); 4];
        let mut all: Option<Vec<Facts>> = None;
        if callee.is_unknown() {
            // It will be refused. The functions that it is given may hold more to refuse.
            let given = arguments.iter().flat_map(|argument| &argument.functions);
            given.for_each(|&site| drop(self.run(site, &unknowns())));
            all = Some(unknowns());
        }
        for &site in &callee.functions {
            let Some(results) = self.run(site, arguments) else { continue };
            let others = all.unwrap_or_else(|| results.clone());
            let count = results.len().max(others.len());
            all = Some((0..count).map(|place| nth(&results, place).or(&nth(&others, place))).collect());
        }
        all
    }

    fn run(&mut self, site: Site, arguments: &[Facts]) -> Option<Vec<Facts>> {
        let node = self.nodes[site];
        let Signature { parameters, .. } = node.signature()?;
        for (place, &parameter) in parameters.iter().enumerate() {
            self.assign(parameter, &nth(arguments, place));
        }
        let function = self.functions.entry(site).or_default();
        if std::mem::replace(&mut function.round, self.round) != self.round {
            let (outer, may_break) = (self.function.replace(site), self.may_break);
            if !self.value(&node.children[0]).is_never() {
                self.give_back(&[]);
            }
            (self.function, self.may_break) = (outer, may_break);
        }
        let function = self.functions.get(&site).filter(|function| function.may_return)?;
        Some(function.results.iter().map(|cell| cell.facts.clone()).collect())
    }

    fn give_back(&mut self, values: &[Facts]) {
        let Some(function) = self.function.and_then(|site| self.functions.get_mut(&site)) else { return };
        let before = if function.may_return { Facts::nil() } else { Facts::default() };
        let count = function.results.len().max(values.len().min(MOST_RESULTS + 1));
        self.has_grown |= !std::mem::replace(&mut function.may_return, true) || count > function.results.len();
        function.results.resize(count, Cell::of(before));
        for (place, cell) in function.results.iter_mut().enumerate() {
            self.has_grown |= cell.add(&nth(values, place));
        }
    }

    /// Whether the loop may be left by `break`.
    fn repeat(&mut self, body: &'a Node) -> bool {
        let outer = std::mem::replace(&mut self.may_break, false);
        self.loop_depth += 1;
        self.value(body);
        self.loop_depth -= 1;
        std::mem::replace(&mut self.may_break, outer)
    }

    fn evaluate(&mut self, node: &'a Node) -> Option<Facts> {
        let children = &node.children[..];
        Some(match &node.kind {
            &Kind::Constant(value) => Facts::of(value),
            Kind::Text(text) => Facts::of_text(text.clone()),
            &Kind::Get(variable) => self.variables[variable].facts.clone(),
            Kind::Function(_) => Facts::of_function(node.site),
            Kind::Call => nth(&self.results(node)?, 0),
            Kind::Unpack(variables) => {
                let results = self.results(&children[0])?;
                variables.iter().enumerate().for_each(|(place, &it)| self.assign(it, &nth(&results, place)));
                Facts::nil()
            }
            Kind::Block => children.iter().try_fold(Facts::nil(), |_, child| self.sure_value(child))?,
            Kind::If => {
                let truth = self.sure_value(&children[0])?.truth();
                let sides = [true, false].into_iter().zip(&children[1..]).filter(|&(side, _)| truth != Some(!side));
                sides.fold(Facts::default(), |all, (_, side)| all.or(&self.value(side)))
            }
            Kind::Pick => {
                self.sure_value(&children[0])?;
                children[1..].iter().fold(Facts::default(), |all, entry| all.or(&self.value(entry)))
            }
            &Kind::Operator(op @ (Op::And | Op::Or)) => {
                let first = self.sure_value(&children[0])?;
                let kept = if op == Op::And { first.falsy_part() } else { first.truthy_part() };
                if first.truth() == Some(op == Op::Or) { kept } else { kept.or(&self.value(&children[1])) }
            }
            Kind::Loop => self.repeat(&children[0]).then(Facts::nil)?,
            &Kind::For(variable) => {
                let bounds: Vec<Range> = self.values(&children[..3])?.iter().map(as_number).collect();
                let counter = Facts::of_range(counted(bounds[0], bounds[1], bounds[2]));
                self.assign(variable, &counter);
                if !counter.is_never() {
                    self.repeat(&children[3]);
                }
                Facts::nil()
            }
            &Kind::Each { is_list, key, value } => {
                let tables = self.sure_value(&children[0])?;
                let places =
                    |table: &Table| Facts::integers(1.0, table.length().map_or(f64::INFINITY, |it| it.max(1) as f64));
                let keys = self.of_tables(&tables, if is_list { places } else { Table::keys });
                let values = self.of_tables(&tables, |table| table.read(&keys)).without(Sorts::NIL);
                if !values.is_never() && !keys.is_never() {
                    self.assign(key, &keys);
                    self.assign(value, &values);
                    self.repeat(&children[1]);
                }
                Facts::nil()
            }
            Kind::Break => {
                self.may_break = true;
                return None;
            }
            Kind::Refusal(_) => Facts::unknown(),
            _ => {
                let operands = self.values(children)?;
                return self.operate(node, &operands);
            }
        })
    }

    /// For a node that first evaluates all its children.
    fn operate(&mut self, node: &'a Node, operands: &[Facts]) -> Option<Facts> {
        Some(match (&node.kind, operands) {
            (&Kind::Let(variable) | &Kind::Set(variable), _) => {
                operands.iter().for_each(|value| self.assign(variable, value));
                Facts::nil()
            }
            (Kind::Return, _) => {
                self.give_back(operands);
                return None;
            }
            (Kind::Table(names), _) => {
                let table = self.tables.entry(node.site).or_default();
                table.is_alone = self.function.is_none() && self.loop_depth == 0;
                let keys = names.iter().cloned().map(Key::Text).chain((1..).map(Key::Whole));
                let is_open = node.children.last().is_some_and(|last| last.kind == Kind::Spread);
                for (place, (key, value)) in keys.zip(operands).enumerate() {
                    // A call may turn out to have more results than it had so far.
                    let is_sure = !is_open || place + 1 < node.children.len();
                    self.has_grown |=
                        if is_sure { table.start_with(key, value) } else { table.store(&key.facts(), value) };
                }
                Facts::of_table(node.site)
            }
            (Kind::Index, [tables, key]) => self.of_tables(tables, |table| table.read(key)),
            (Kind::Store, [tables, key, value]) => {
                self.store(tables, key, value);
                Facts::nil()
            }
            (Kind::Length, [operand]) => {
                let exactly = |length: usize| Facts::of(Value::Int(length as i64));
                let any = || Facts::integers(0.0, i32::MAX.into());
                let of_texts = operand.texts.iter().map(|text| exactly(text.chars().count()));
                let of_others = operand.may_be(Sorts::TEXT.and(Sorts::COLOR)).then(any);
                let of_tables = self.of_tables(operand, |table| table.length().map_or_else(any, exactly));
                of_texts.chain(of_others).fold(of_tables, |all, length| all.or(&length))
            }
            (Kind::Join, _) => builtin_facts::joined(operands),
            (Kind::Operator(Op::Not), [operand]) => Facts::of_truth(operand.truth().map(|truth| !truth)),
            (&Kind::Operator(op @ (Op::Eq | Op::Ne)), [a, b]) => {
                Facts::of_truth(a.equals(b).map(|is_equal| is_equal == (op == Op::Eq)))
            }
            (&Kind::Operator(op @ (Op::Min | Op::Max)), [first, others @ ..]) => {
                others.iter().fold(Facts::of_range(first.number), |most, other| {
                    // Lua passes over a NaN, unless it comes first.
                    let plain = Facts::of_range(Range { may_be_nan: false, ..other.number });
                    let with_other = applied(op, &most, &plain);
                    if other.may_be_nil() || other.number.may_be_nan { with_other.or(&most) } else { with_other }
                })
            }
            (&Kind::Operator(op), [a, ..]) => applied(op, a, operands.last()?),
            (Kind::Native(native), _) => {
                if let (Action::Listen | Action::Sound, Some(function)) = (native.action, operands.last()) {
                    self.call_later(function, Facts::of_sorts(Sorts::OBJECT));
                }
                native.result.clone()
            }
            (Kind::Builtin(Builtin::Frames), [function]) => {
                let per_second = if self.target == Target::Dweet { 1.0 } else { 1e3 };
                self.call_later(function, Facts::floats(0.0, LONGEST_RUN * per_second));
                Facts::nil()
            }
            (Kind::Builtin(Builtin::WithEntry), [tables, _, function]) => {
                let any_place =
                    |table: &Table| Facts::integers(1.0, table.length().map_or(f64::INFINITY, |it| it as f64));
                let entry = self.of_tables(tables, |table| table.read(&any_place(table)));
                nth(&self.call(function, &[entry])?, 0)
            }
            (Kind::Builtin(builtin @ (Builtin::Insert | Builtin::Remove)), [tables, ..]) => {
                for site in &tables.tables {
                    self.has_grown |= self.tables.entry(*site).or_default().shift(&nth(operands, 2));
                }
                let entry = self.of_tables(tables, |table| table.read(&Facts::of_range(ANY_NUMBER)));
                if *builtin == Builtin::Remove { entry } else { Facts::nil() }
            }
            (Kind::Builtin(Builtin::IsFormula), [function]) => {
                let is_formula = |&site: &Site| self.nodes[site].signature().is_some_and(|it| it.is_formula);
                let start = if function.is_unknown() { Facts::of_truth(None) } else { Facts::default() };
                function.functions.iter().fold(start, |all, site| all.or(&Facts::of_truth(Some(is_formula(site)))))
            }
            (&Kind::Builtin(builtin), _) => builtin_facts::of(builtin, operands),
            _ => Facts::unknown(),
        })
    }

    fn call_later(&mut self, function: &Facts, argument: Facts) {
        let callback = (function.clone(), argument);
        if !self.callbacks.contains(&callback) {
            self.callbacks.push(callback);
        }
    }
}
