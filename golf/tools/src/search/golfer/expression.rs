//! A formula as a tree, whose parts are easy to swap.

use std::sync::Arc;

use adit_formula::internal::{Graph, Id, Language, Node, Op, Syntax, Table, Value};

/// The input that stands for a part which is yet to be found.
const HOLE: usize = usize::MAX;
const NEAREST_PARTS: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Expression(Arc<Root>);

#[derive(PartialEq, Eq, Hash)]
struct Root {
    /// Its ids are places in `operands`.
    node: Node,
    operands: Vec<Expression>,
}

impl Expression {
    fn new(node: Node, operands: Vec<Self>) -> Self {
        Self(Arc::new(Root { node, operands }))
    }

    pub fn hole() -> Self {
        Self::variable(HOLE)
    }

    pub fn variable(index: usize) -> Self {
        Self::new(Node::Input(index), Vec::new())
    }

    pub fn constant(value: Value) -> Self {
        Self::new(Node::Constant(value), Vec::new())
    }

    pub fn unary(language: Language, op: Op, operand: Self) -> Self {
        Self::new(Node::Apply(language, op, [0, 0]), vec![operand])
    }

    pub fn binary(language: Language, op: Op, left: Self, right: Self) -> Self {
        match (right.op(), right.operands()) {
            // These group either way, and to the left they need no brackets.
            (Some(same @ (Op::And | Op::Or)), [first, second]) if same == op => {
                Self::binary(language, op, Self::binary(language, op, left, first.clone()), second.clone())
            }
            _ => Self::new(Node::Apply(language, op, [0, 1]), vec![left, right]),
        }
    }

    /// In Lua, `yes` must not be false.
    pub fn choice(language: Language, condition: Self, yes: Self, no: Self) -> Self {
        match language {
            Language::Lua => Self::binary(language, Op::Or, Self::binary(language, Op::And, condition, yes), no),
            _ => Self::new(Node::Select(language, [0, 1, 2]), vec![condition, yes, no]),
        }
    }

    pub fn look_up(language: Language, table: Table, index: Self) -> Self {
        Self::new(Node::Lookup(language, table, 0), vec![index])
    }

    /// It leaves out the errors of values that Lua drops. A node that is used twice is written twice.
    pub fn from_graph(graph: &Graph, id: Id, inputs: &[Self]) -> Self {
        let of = |id: Id| Self::from_graph(graph, id, inputs);
        match graph[id] {
            Node::Constant(value) => Self::constant(value),
            Node::Input(index) => inputs[index].clone(),
            Node::Apply(_, Op::Then, [_, kept]) => of(kept),
            Node::Apply(language, op, [a, _]) if is_unary(language, op) => Self::unary(language, op, of(a)),
            Node::Apply(language, op, [a, b]) => Self::binary(language, op, of(a), of(b)),
            Node::Select(language @ Language::Lua, operands) => match operands.map(of) {
                [condition, yes, no] if yes.may_be_false() => {
                    let opposite = Self::unary(language, Op::Not, condition.clone());
                    Self::choice(language, condition, yes, Self::binary(language, Op::And, opposite, no))
                }
                [condition, yes, no] => Self::choice(language, condition, yes, no),
            },
            Node::Select(language, [condition, yes, no]) => Self::choice(language, of(condition), of(yes), of(no)),
            Node::Lookup(language, ref table, index) => Self::look_up(language, table.clone(), of(index)),
        }
    }

    /// The hole becomes the input of this number.
    pub fn add_to(&self, graph: &mut Graph, hole: usize) -> Id {
        let ids: Vec<Id> = self.operands().iter().map(|operand| operand.add_to(graph, hole)).collect();
        graph.add(if self.is_hole() { Node::Input(hole) } else { self.node().renumbered(|place| ids[place]) })
    }

    pub fn node(&self) -> &Node {
        &self.0.node
    }

    pub fn operands(&self) -> &[Self] {
        &self.0.operands
    }

    pub fn op(&self) -> Option<Op> {
        if let Node::Apply(_, op, _) = *self.node() { Some(op) } else { None }
    }

    /// Its value, if it is a literal.
    pub fn literal(&self) -> Option<Value> {
        if let Node::Constant(value) = *self.node() { Some(value) } else { None }
    }

    /// In Lua.
    fn may_be_false(&self) -> bool {
        match (self.op(), self.operands()) {
            (Some(Op::Or), [_, last]) => last.may_be_false(),
            (Some(op), _) => op.is_comparison() || matches!(op, Op::And | Op::Not),
            (None, _) => matches!(self.literal(), Some(Value::Bool(false) | Value::Nil)),
        }
    }

    fn is_hole(&self) -> bool {
        matches!(self.node(), Node::Input(HOLE))
    }

    pub fn size(&self) -> usize {
        1 + self.operands().iter().map(Self::size).sum::<usize>()
    }

    /// Itself and all under it, each once, from the outside in.
    pub fn parts(&self) -> Vec<Self> {
        self.parts_up_to(usize::MAX)
    }

    /// The first few of its parts, without itself.
    pub fn nearest_parts(&self) -> Vec<Self> {
        self.parts_up_to(NEAREST_PARTS).split_off(1)
    }

    fn parts_up_to(&self, count: usize) -> Vec<Self> {
        let mut parts = vec![self.clone()];
        let mut next = 0;
        while let Some(part) = parts.get(next).filter(|_| parts.len() < count).cloned() {
            for operand in part.operands() {
                if !parts.contains(operand) {
                    parts.push(operand.clone());
                }
            }
            next += 1;
        }
        parts
    }

    fn with_operands(&self, operands: Vec<Self>) -> Self {
        match (self.node(), &operands[..]) {
            (&Node::Apply(language, op, _), [left, right]) => Self::binary(language, op, left.clone(), right.clone()),
            _ => Self::new(self.node().clone(), operands),
        }
    }

    pub fn with_operand(&self, place: usize, operand: Self) -> Self {
        let mut operands = self.operands().to_vec();
        operands[place] = operand;
        self.with_operands(operands)
    }

    /// With `new` wherever it has `old`.
    pub fn replaced(&self, old: &Self, new: &Self) -> Self {
        match self.operands() {
            _ if self == old => new.clone(),
            [] => self.clone(),
            operands => self.with_operands(operands.iter().map(|operand| operand.replaced(old, new)).collect()),
        }
    }

    pub fn filled(&self, filler: &Self) -> Self {
        self.replaced(&Self::hole(), filler)
    }

    pub fn evaluate(&self, inputs: &[Value]) -> Value {
        self.evaluate_with(inputs, Value::Nil)
    }

    pub fn evaluate_with(&self, inputs: &[Value], hole: Value) -> Value {
        if self.is_hole() {
            return hole;
        }
        let mut values = [Value::Nil; 3];
        for (value, operand) in values.iter_mut().zip(self.operands()) {
            *value = operand.evaluate_with(inputs, hole);
        }
        self.node().evaluate(inputs, |place| values[place])
    }

    /// What is left to compute at one input: only the way from the hole to the top.
    pub fn at(&self, inputs: &[Value]) -> Self {
        if self.is_hole() {
            return self.clone();
        }
        let operands: Vec<Self> = self.operands().iter().map(|operand| operand.at(inputs)).collect();
        let known: Vec<Option<Value>> = operands.iter().map(Self::literal).collect();
        let is_lazy = matches!(self.node(), Node::Select(..)) || self.op().is_some_and(Op::is_lazy);
        // An error spreads, so a result that is none has not needed the unknown operands.
        let value = self.node().evaluate(inputs, |place| known[place].unwrap_or(Value::Error));
        if known.iter().all(Option::is_some) || is_lazy && value != Value::Error {
            return Self::constant(value);
        }
        Self::new(self.node().clone(), operands)
    }
}

fn is_unary(language: Language, op: Op) -> bool {
    matches!(language.syntax(op), Some(Syntax::Prefix(_) | Syntax::Call(_, 1)))
}

/// How many nodes [`Expression::from_graph`] would make.
pub(super) fn tree_size(graph: &Graph, id: Id) -> usize {
    let mut sizes: Vec<usize> = Vec::new();
    for node in &graph.nodes()[..=id] {
        sizes.push(match *node {
            Node::Apply(_, Op::Then, [_, kept]) => sizes[kept].saturating_add(1),
            Node::Apply(language, op, [operand, _]) if is_unary(language, op) => sizes[operand].saturating_add(1),
            _ => node.operands().iter().map(|&operand| sizes[operand]).fold(1, usize::saturating_add),
        });
    }
    sizes[id]
}
