//! Rewrites that change no bit of any result, and so bring equal formulas to one form.

use adit_formula::internal::{EXACT, Facts, Graph, Id, Kinds, Language, Node, Op, Value};

use crate::domain::{Range, Space};

const INT32: f64 = 2_147_483_648.0;

/// A graph under construction, with the facts of each node.
pub(crate) struct Rewriter {
    pub graph: Graph,
    pub facts: Vec<Facts>,
    inputs: Vec<Facts>,
}

pub(super) fn are_the_same(space: &Space) -> bool {
    let mut rewriter = Rewriter::new(space.ranges().map(Range::facts).collect());
    let ids = rewriter.copy(&space.graph, Rewriter::normal);
    let [a, b] = [0, 1].map(|formula| space.outputs[formula].iter().map(|&id| ids[id]).collect::<Vec<_>>());
    a == b || rewriter.as_js(&a).zip(rewriter.as_js(&b)).is_some_and(|(a, b)| a == b)
}

impl Rewriter {
    pub fn new(inputs: Vec<Facts>) -> Self {
        Self { graph: Graph::default(), facts: Vec::new(), inputs }
    }

    /// Returns where each node went.
    pub fn copy(&mut self, other: &Graph, add: impl Fn(&mut Self, Node) -> Id) -> Vec<Id> {
        other.nodes().iter().fold(Vec::new(), |mut ids, node| {
            ids.push(add(self, node.renumbered(|id| ids[id])));
            ids
        })
    }

    fn add(&mut self, node: Node) -> Id {
        let id = match node {
            Node::Select(language, operands) => self.graph.select(language, operands),
            _ => self.graph.add(node),
        };
        for new in &self.graph.nodes()[self.facts.len()..] {
            self.facts.push(Facts::infer(new, &self.inputs, &self.facts));
        }
        id
    }

    /// Drops the bookkeeping of errors that cannot happen, and reads Lua's `c and x or y` as a choice.
    pub fn plain(&mut self, node: Node) -> Id {
        let is_number = |id: Id| self.facts[id].kinds.without(Kinds::ERROR).is(Kinds::NUMBER);
        match node {
            Node::Apply(_, Op::Then, [first, kept]) if !self.facts[first].kinds.has(Kinds::ERROR) => kept,
            Node::Apply(Language::Lua, Op::Or, [left, no]) => match self.graph[left] {
                Node::Apply(Language::Lua, Op::And, [condition, yes]) if is_number(yes) => {
                    self.add(Node::Select(Language::Lua, [condition, yes, no]))
                }
                _ => self.add(node),
            },
            _ => self.add(node),
        }
    }

    fn normal(&mut self, node: Node) -> Id {
        let id = self.plain(node);
        match (self.graph.value_of(id), self.graph[id].clone()) {
            (Some(value), _) => self.add(Node::Constant(value)),
            (_, Node::Apply(language, op, operands)) => self.normal_operator(language, op, operands).unwrap_or(id),
            (_, Node::Select(language, [condition, yes, no])) => match self.graph[condition] {
                Node::Apply(inner, Op::Not, [opposite, _]) if inner == language => {
                    self.add(Node::Select(language, [opposite, no, yes]))
                }
                _ => id,
            },
            _ => id,
        }
    }

    fn normal_operator(&mut self, language: Language, op: Op, [a, b]: [Id; 2]) -> Option<Id> {
        let is_js = language == Language::Js;
        let [of_a, of_b] = [a, b].map(|id| self.facts[id]);
        let are_numbers = (of_a.kinds | of_b.kinds).is(Kinds::NUMBER);
        // Whether a is a float, or as good as one wherever it goes.
        let is_float = of_a.kinds.is(if is_js { Kinds::NUMBER } else { Kinds::FLOAT });
        let constant = self.graph.value_of(b).filter(|_| are_numbers).map(Value::number);
        let (op, operands) = match (op, constant, &self.graph[a]) {
            (Op::Plus, ..) if is_float => return Some(a),
            (Op::Mul | Op::Div, Some(1.0), _) if is_float => return Some(a),
            (Op::Add | Op::Sub, Some(0.0), _) if is_float && !of_a.may_be_minus_zero => return Some(a),
            (Op::Neg, _, &Node::Apply(inner, Op::Neg, [twice, _]))
                if inner == language && self.facts[twice].kinds.is(Kinds::NUMBER) =>
            {
                return Some(twice);
            }
            (Op::Mul, Some(2.0), _) if is_float => (Op::Add, [a, a]),
            (Op::Pow, Some(2.0), _) if is_float && !is_js => (Op::Mul, [a, a]),
            (Op::Div, Some(power), _)
                if power.to_bits() << 12 == 0 && power.is_normal() && power.recip().is_normal() =>
            {
                (Op::Mul, [a, self.add(Node::Constant(Value::Float(power.recip())))])
            }
            (Op::Sub, ..) if is_js || are_numbers && of_b.kinds.is(Kinds::FLOAT) => {
                (Op::Add, [a, self.normal(Node::Apply(language, Op::Neg, [b, b]))])
            }
            (Op::StrictEq, ..) if are_numbers => (Op::Eq, [a, b]),
            (Op::StrictNe, ..) if are_numbers => (Op::Ne, [a, b]),
            (Op::Not, _, &Node::Apply(inner, Op::Eq, operands)) if inner == language => (Op::Ne, operands),
            (Op::Not, _, &Node::Apply(inner, Op::Ne, operands)) if inner == language => (Op::Eq, operands),
            (Op::BitOr, Some(0.0), _) if is_js && of_a.low >= 0.0 && of_a.high < INT32 && is_plain(of_a) => {
                (Op::Floor, [a, a])
            }
            (Op::Trunc, ..) if is_js && of_a.low >= 0.0 => (Op::Floor, [a, a]),
            (Op::Floor, ..) if is_js && is_float && !of_a.may_have_fraction => return Some(a),
            (Op::Gt | Op::Ge, ..) => (op.mirrored()?, [b, a]),
            // A constant goes last, and otherwise the older operand first.
            _ if op.mirrored() == Some(op)
                && (self.graph.value_of(a).is_some(), a) > (self.graph.value_of(b).is_some(), b) =>
            {
                (op, [b, a])
            }
            _ => return None,
        };
        Some(self.normal(Node::Apply(language, op, operands)))
    }

    /// The same values in JS alone, if each of Lua's steps means the same there.
    fn as_js(&mut self, outputs: &[Id]) -> Option<Vec<Id>> {
        let needed = self.graph.needed_for(outputs);
        let mut ids = Vec::new();
        for (id, is_needed) in needed.into_iter().enumerate() {
            if !is_needed {
                ids.push(id);
                continue;
            }
            let node = match self.graph[id].renumbered(|operand| ids[operand]) {
                Node::Constant(Value::Int(whole)) => {
                    Node::Constant(Value::Float(Some(whole as f64).filter(|whole| whole.abs() < EXACT)?))
                }
                Node::Apply(Language::Js, op, operands) => Node::Apply(Language::Js, op, operands),
                Node::Apply(Language::Lua, op, operands) if self.means_the_same(id, op) => {
                    Node::Apply(Language::Js, op, operands)
                }
                Node::Select(language, operands)
                    if language == Language::Js || self.facts[self.graph[id].operands()[0]].kinds.is(Kinds::BOOL) =>
                {
                    Node::Select(Language::Js, operands)
                }
                node @ (Node::Constant(_) | Node::Input(_) | Node::Lookup(Language::Js, ..)) => node,
                _ => return None,
            };
            ids.push(self.normal(node));
        }
        Some(outputs.iter().map(|&id| ids[id]).collect())
    }

    fn means_the_same(&self, id: Id, op: Op) -> bool {
        use Op::*;
        let result = self.facts[id];
        let [a, b] = [0, 1].map(|place| self.facts[self.graph[id].operands()[place]]);
        let both = a.or(b);
        let may_be_int = result.kinds.has(Kinds::INT);
        let is_narrow = |facts: &Facts| !facts.kinds.has(Kinds::INT) || facts.magnitude() < EXACT;
        match op {
            Not | And | Or => a.kinds.is(Kinds::BOOL),
            _ if !both.kinds.is(Kinds::NUMBER)
                || result.kinds.has(Kinds::ERROR)
                || ![a, b, result].iter().all(is_narrow) =>
            {
                false
            }
            Add | Sub | Div | Abs | Sqrt | Exp | Log | Sin | Cos | Tan | Asin | Acos | Atan2 | Lt | Le | Eq | Ne => {
                true
            }
            // An integer has no -0.
            Mul => !may_be_int || both.low >= 0.0,
            Neg => !may_be_int || !a.may_be_zero(),
            Floor => !a.may_be_minus_zero,
            Rem => a.low >= 0.0 && b.low > 0.0,
            Min | Max => is_plain(both),
            BitAnd | BitOr | BitXor | BitNot => both.is_whole_in(-INT32, INT32),
            Shr | Shl => a.or(result).is_whole_in(0.0, INT32) && b.is_whole_in(0.0, 32.0),
            _ => false,
        }
    }
}

fn is_plain(facts: Facts) -> bool {
    !facts.may_be_nan && !facts.may_be_minus_zero
}
