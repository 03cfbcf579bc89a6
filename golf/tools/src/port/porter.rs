//! Types, truth and choices across languages.

use adit_formula::internal::{EXACT, Facts, Graph, Id, Kinds, Language, Node, Op, Table, Value};

use crate::error::{Result, fail};

/// How the target holds a value. JS needs no conversion between them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Bool,
    Int,
    Float,
    /// In Lua, an integer or a float.
    Either,
}

impl Type {
    pub fn in_rust(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "i64",
            Self::Float | Self::Either => "f64",
        }
    }
}

/// A node of the target. A source value that is nil is held as NaN.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub id: Id,
    pub kind: Type,
}

/// A source node's term, and what is sure of it.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub term: Term,
    pub facts: Facts,
}

pub(super) struct Porter<'a> {
    pub from: Language,
    pub to: Language,
    source: &'a Graph,
    facts: &'a [Facts],
    graph: Graph,
    terms: Vec<Term>,
    /// Whether the source takes each of its nodes as true. In Lua, 0 is.
    truths: Vec<Term>,
}

impl<'a> Porter<'a> {
    pub fn new(from: Language, to: Language, source: &'a Graph, facts: &'a [Facts]) -> Self {
        Self { from, to, source, facts, graph: Graph::default(), terms: Vec::new(), truths: Vec::new() }
    }

    pub fn translate(&mut self, outputs: &[Id]) -> Result<(Graph, Vec<Term>)> {
        if self.from == self.to {
            return Ok((self.source.clone(), outputs.iter().map(|&id| Term { id, kind: Type::Either }).collect()));
        }
        let needed = self.source.needed_for(outputs);
        let signed = self.where_zero_s_sign_counts();
        for (id, node) in self.source.nodes().iter().enumerate() {
            let term = if needed[id] { self.term(id, node, signed[id])? } else { self.boolean(false) };
            let truth = if needed[id] { self.truth(id, node, term) } else { term };
            self.terms.push(term);
            self.truths.push(truth);
        }
        Ok((std::mem::take(&mut self.graph), outputs.iter().map(|&id| self.terms[id]).collect()))
    }

    /// -0 and 0 are equal, but 1 / -0 is not 1 / 0.
    fn where_zero_s_sign_counts(&self) -> Vec<bool> {
        let mut counts = vec![false; self.facts.len()];
        for (id, node) in self.source.nodes().iter().enumerate().rev() {
            let tells_by = match *node {
                Node::Apply(_, Op::Div | Op::FloorDiv, [_, divisor]) => [divisor; 2].map(Some),
                Node::Apply(_, Op::Pow | Op::PowCall, [base, exponent]) if self.facts[exponent].low < 0.0 => {
                    [base; 2].map(Some)
                }
                Node::Apply(_, Op::Atan2, operands) => operands.map(Some),
                _ => [None; 2],
            };
            let passes_on = counts[id] && self.facts[id].may_be_zero();
            node.operands()
                .iter()
                .for_each(|&operand| counts[operand] |= passes_on || tells_by.contains(&Some(operand)));
        }
        counts
    }

    fn operand(&self, id: Id) -> Operand {
        Operand { term: self.terms[id], facts: self.facts[id] }
    }

    fn term(&mut self, id: Id, node: &Node, is_signed: bool) -> Result<Term> {
        let facts = self.facts[id];
        let must_be_float = is_signed && facts.may_be_minus_zero;
        let term = match *node {
            Node::Constant(value) => self.constant(value, must_be_float),
            Node::Input(_) => Term { id: self.graph.add(node.clone()), kind: type_of(facts.kinds) },
            Node::Select(_, [condition, yes, no]) => {
                self.choose(self.truths[condition], self.terms[yes], self.terms[no])
            }
            Node::Lookup(_, ref table, index) => self.look_up(table, self.operand(index), |value| value),
            Node::Apply(_, Op::Not, [a, _]) => self.not(self.truths[a]),
            Node::Apply(_, Op::And, [a, b]) => self.choose_lazily(Op::And, a, b),
            Node::Apply(_, Op::Or, [a, b]) => self.choose_lazily(Op::Or, a, b),
            Node::Apply(_, Op::Coalesce, [a, b]) => {
                let is_there = self.is_there(a);
                self.choose(is_there, self.terms[a], self.terms[b])
            }
            Node::Apply(_, op, [a, b]) if op.is_comparison() => self.comparison(op, a, b),
            Node::Apply(_, op, [a, b]) if op.is_bitwise() || matches!(op, Op::Imul | Op::Clz32) => {
                self.bits(op, self.operand(a), self.operand(b), facts)
            }
            Node::Apply(_, op, [a, b]) => {
                match self.arithmetic(op, self.operand(a), self.operand(b), facts, must_be_float) {
                    Some(term) => term,
                    None => {
                        return fail(format!(
                            "{} has nothing that means {}'s {}",
                            self.to,
                            self.from,
                            format!("{op:?}").to_lowercase()
                        ));
                    }
                }
            }
        };
        // Floats can make a -0 where the source has a plain 0.
        let may_differ = self.to == Language::Js || term.kind != Type::Int;
        if is_signed
            && facts.may_be_zero()
            && !facts.may_be_minus_zero
            && may_differ
            && matches!(node, Node::Apply(..))
            && !facts.kinds.is(Kinds::BOOL)
        {
            let zero = self.int(0);
            return Ok(self.binary(Op::Add, term, zero));
        }
        Ok(term)
    }

    fn truth(&mut self, id: Id, node: &Node, term: Term) -> Term {
        let facts = self.facts[id];
        let is_js = self.from == Language::Js;
        let kinds = facts.kinds.without(Kinds::ERROR);
        match *node {
            _ if kinds.is(Kinds::BOOL) && term.kind == Type::Bool => term,
            _ if kinds.is(if is_js { Kinds::CHAR } else { Kinds::NUMBER }) => self.boolean(true),
            _ if is_js && !kinds.has(Kinds::CHAR) || kinds.is(Kinds::BOOL | Kinds::NIL) => {
                self.is_on(Operand { term, facts })
            }
            Node::Apply(_, op @ (Op::And | Op::Or), [a, b]) => self.logic(op, self.truths[a], self.truths[b]),
            Node::Select(_, [condition, yes, no]) => {
                self.choose(self.truths[condition], self.truths[yes], self.truths[no])
            }
            Node::Lookup(_, ref table, index) => {
                let is_true = |value| Value::Bool(!matches!(value, Value::Nil | Value::Bool(false)));
                self.look_up(table, self.operand(index), is_true)
            }
            _ => self.binary(Op::Eq, term, term),
        }
    }

    fn is_on(&mut self, Operand { term, facts }: Operand) -> Term {
        if term.kind == Type::Bool {
            return term;
        }
        let zero = self.int(0);
        match (facts.may_be_nan, facts.low >= 0.0) {
            (false, _) if !facts.may_be_zero() => self.boolean(true),
            (false, _) => self.binary(Op::Ne, term, zero),
            (true, true) => self.binary(Op::Gt, term, zero),
            (true, false) => {
                let magnitude = self.unary(Op::Abs, term, term.kind);
                self.binary(Op::Gt, magnitude, zero)
            }
        }
    }

    /// Whether a source value is other than nil.
    fn is_there(&mut self, id: Id) -> Term {
        match self.source[id] {
            _ if !self.facts[id].kinds.has(Kinds::NIL) => self.boolean(true),
            Node::Lookup(_, ref table, index) => {
                self.look_up(table, self.operand(index), |value| Value::Bool(value != Value::Nil))
            }
            _ => self.binary(Op::Eq, self.terms[id], self.terms[id]),
        }
    }

    fn choose_lazily(&mut self, op: Op, a: Id, b: Id) -> Term {
        let truth = self.truths[a];
        let [mut left, right] = [a, b].map(|id| self.terms[id]);
        if left.kind == Type::Bool {
            left = self.boolean(op == Op::Or);
        }
        if op == Op::And { self.choose(truth, right, left) } else { self.choose(truth, left, right) }
    }

    fn comparison(&mut self, op: Op, a: Id, b: Id) -> Term {
        let is_equality =
            matches!(op, Op::StrictEq | Op::StrictNe) || self.from == Language::Lua && matches!(op, Op::Eq | Op::Ne);
        let plain = match op {
            Op::StrictEq => Op::Eq,
            Op::StrictNe => Op::Ne,
            _ => op,
        };
        let [of_a, of_b] = [a, b].map(|id| self.facts[id].kinds);
        let may_share_type = [Kinds::NIL, Kinds::BOOL, Kinds::NUMBER, Kinds::CHAR]
            .iter()
            .any(|&kinds| of_a.has(kinds) && of_b.has(kinds));
        if matches!(plain, Op::Eq | Op::Ne) && (of_a.is(Kinds::NIL) || of_b.is(Kinds::NIL)) {
            let is_there = self.is_there(if of_a.is(Kinds::NIL) { b } else { a });
            return if plain == Op::Ne { is_there } else { self.not(is_there) };
        }
        if is_equality && !may_share_type {
            return self.boolean(plain == Op::Ne);
        }
        self.binary(if op == Op::Ult { Op::Lt } else { plain }, self.terms[a], self.terms[b])
    }

    /// Each entry, and nil for a missing one, goes through `reading`.
    fn look_up(&mut self, table: &Table, mut index: Operand, reading: impl Fn(Value) -> Value) -> Term {
        let first = i64::from(self.from == Language::Lua);
        if matches!(table, Table::Codes(_)) && self.from == Language::Js {
            index = self.truncated(index);
        }
        let entries: Vec<Value> = table.values().map(&reading).collect();
        let missing = self.constant(reading(Value::Nil), false);
        if entries.is_empty() || index.facts.kinds.is(Kinds::BOOL | Kinds::NIL) {
            return missing;
        }
        let facts = entries.iter().map(|&value| Facts::of(value)).fold(Facts::NEVER, Facts::or);
        let is_int = facts.kinds.is(Kinds::INT) || facts.is_exact() && !facts.may_be_minus_zero;
        let kind = if facts.kinds.is(Kinds::BOOL) {
            Type::Bool
        } else if is_int {
            Type::Int
        } else {
            Type::Float
        };
        let entries = entries.iter().map(|&value| represented(value, kind)).collect::<Vec<_>>();

        let mut is_inside = self.boolean(true);
        let last = first + entries.len() as i64 - 1;
        let [low, high] = [first, last].map(|end| self.int(end));
        let whole = self.floor(index.term);
        let guards = [
            (index.facts.low < first as f64, Op::Ge, low),
            (index.facts.high > last as f64, Op::Le, high),
            (index.facts.may_have_fraction || index.facts.may_be_nan, Op::Eq, whole),
        ];
        for (_, op, limit) in guards.into_iter().filter(|guard| guard.0) {
            let holds = self.binary(op, index.term, limit);
            is_inside = self.logic(Op::And, is_inside, holds);
        }
        let mut place = self.integer(index.term);
        place = match (self.from, self.to) {
            (Language::Lua, _) => self.with(Op::Sub, place, 1),
            (_, Language::Lua) => self.with(Op::Add, place, 1),
            _ => place,
        };
        let mut id = self.graph.add(Node::Lookup(self.to, Table::List(entries.into()), place.id));
        id = self
            .graph
            .value_of(id)
            .filter(|value| !matches!(value, Value::Error | Value::Nil))
            .map_or(id, |value| self.graph.constant(value));
        self.choose(is_inside, Term { id, kind }, missing)
    }

    fn constant(&mut self, value: Value, must_be_float: bool) -> Term {
        let is_int = matches!(value, Value::Int(_)) || Facts::of(value).is_exact() && !must_be_float;
        let kind = if let Value::Bool(_) = value {
            Type::Bool
        } else if is_int {
            Type::Int
        } else {
            Type::Float
        };
        Term { id: self.graph.constant(represented(value, kind)), kind }
    }

    pub fn boolean(&mut self, truth: bool) -> Term {
        self.constant(Value::Bool(truth), false)
    }

    pub fn int(&mut self, whole: i64) -> Term {
        self.constant(Value::Int(whole), false)
    }

    pub fn real(&mut self, number: f64) -> Term {
        self.constant(Value::Float(number), true)
    }

    pub fn value_of(&self, term: Term) -> Option<Value> {
        self.graph.value_of(term.id)
    }

    /// As it stands, with no conversion.
    pub fn node(&mut self, op: Op, a: Term, b: Term, kind: Type) -> Term {
        Term { id: self.graph.add(Node::Apply(self.to, op, [a.id, b.id])), kind }
    }

    pub fn unary(&mut self, op: Op, a: Term, kind: Type) -> Term {
        self.node(op, a, a, kind)
    }

    /// Converts as the target needs to.
    pub fn binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        let [a, b] = self.alike([a, b]);
        let kind =
            [Type::Float, Type::Either].into_iter().find(|kind| [a.kind, b.kind].contains(kind)).unwrap_or(Type::Int);
        let term = self.node(op, a, b, if op.is_comparison() { Type::Bool } else { kind });
        if let Some(Value::Bool(truth)) = self.value_of(term) { self.boolean(truth) } else { term }
    }

    pub fn with(&mut self, op: Op, a: Term, whole: i64) -> Term {
        let b = self.int(whole);
        self.binary(op, a, b)
    }

    /// Numbers of one type, where the target needs that.
    fn alike(&mut self, terms: [Term; 2]) -> [Term; 2] {
        let is_float = terms.iter().any(|term| term.kind == Type::Float) && self.to != Language::Lua;
        terms.map(|term| if is_float { self.float(term) } else { self.number(term) })
    }

    pub fn number(&mut self, term: Term) -> Term {
        match (term.kind, self.to, self.value_of(term)) {
            (Type::Bool, _, Some(value)) => self.int(value.number() as i64),
            (Type::Bool, Language::Js, _) => Term { kind: Type::Int, ..term },
            (Type::Bool, Language::Rust, _) => self.unary(Op::ToInt, term, Type::Int),
            (Type::Bool, ..) => {
                let [one, zero] = [1, 0].map(|whole| self.int(whole));
                self.choose(term, one, zero)
            }
            _ => term,
        }
    }

    pub fn float(&mut self, term: Term) -> Term {
        let term = self.number(term);
        match (term.kind, self.to, &self.graph[term.id]) {
            (Type::Float, ..) | (_, Language::Js, _) => Term { kind: Type::Float, ..term },
            (.., &Node::Constant(value)) => self.real(value.number()),
            (_, Language::Rust, _) => self.unary(Op::ToFloat, term, Type::Float),
            _ => {
                let one = self.real(1.0);
                self.node(Op::Mul, term, one, Type::Float)
            }
        }
    }

    /// For a whole number. Lua and JS take a whole float wherever they take an integer.
    pub fn integer(&mut self, term: Term) -> Term {
        let term = self.number(term);
        if term.kind == Type::Float && self.to == Language::Rust {
            self.unary(Op::ToInt, term, Type::Int)
        } else {
            term
        }
    }

    pub fn not(&mut self, a: Term) -> Term {
        match (self.value_of(a), self.graph[a.id].clone()) {
            (Some(Value::Bool(truth)), _) => self.boolean(!truth),
            (_, Node::Apply(language, op @ (Op::Eq | Op::Ne), operands)) => Term {
                id: self.graph.add(Node::Apply(language, if op == Op::Eq { Op::Ne } else { Op::Eq }, operands)),
                ..a
            },
            _ => self.unary(Op::Not, a, Type::Bool),
        }
    }

    /// `And` or `Or`, of two booleans.
    pub fn logic(&mut self, op: Op, a: Term, b: Term) -> Term {
        let neutral = Some(Value::Bool(op == Op::And));
        match [a, b].map(|term| self.value_of(term)) {
            [left @ Some(_), _] => {
                if left == neutral {
                    b
                } else {
                    a
                }
            }
            [_, right @ Some(_)] => {
                if right == neutral {
                    a
                } else {
                    b
                }
            }
            _ => self.node(op, a, b, Type::Bool),
        }
    }

    pub fn choose(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        if let Some(value) = self.value_of(condition) {
            return if value.is_on() { yes } else { no };
        }
        if yes.kind == Type::Bool && no.kind == Type::Bool {
            let opposite = self.not(condition);
            let when = self.logic(Op::And, condition, yes);
            let otherwise = self.logic(Op::And, opposite, no);
            let is_or = self.value_of(yes) == Some(Value::Bool(true));
            return self.logic(Op::Or, when, if is_or { no } else { otherwise });
        }
        let [yes, no] = self.alike([yes, no]);
        if self.to == Language::Lua {
            let when = self.node(Op::And, condition, yes, yes.kind);
            return self.node(Op::Or, when, no, if yes.kind == no.kind { yes.kind } else { Type::Either });
        }
        Term { id: self.graph.select(self.to, [condition.id, yes.id, no.id]), kind: yes.kind }
    }
}

pub(super) fn type_of(kinds: Kinds) -> Type {
    match kinds {
        Kinds::BOOL => Type::Bool,
        Kinds::INT => Type::Int,
        _ => Type::Float,
    }
}

fn represented(value: Value, kind: Type) -> Value {
    match (kind, value) {
        (Type::Bool, _) | (Type::Int, Value::Int(_)) => value,
        (Type::Int, _) => Value::Int(value.number().clamp(-EXACT, EXACT) as i64),
        _ => Value::Float(value.number()),
    }
}
