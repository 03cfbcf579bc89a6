//! The one representation of formulas.
//!
//! Assignments, locals and branches are gone: a [`Node`] is a pure function of earlier ones. An
//! error is a value that spreads, so evaluating every node in order gives what lazy evaluation would.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Index, Range};
use std::sync::Arc;

use crate::meaning;
use crate::operator::{Language, Op};
use crate::table::Table;
use crate::value::Value;

/// A node's place in its graph.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(Value),
    Input(usize),
    /// An operator with one operand has it twice.
    Apply(Language, Op, [Id; 2]),
    /// A condition, and the values for true and for false.
    Select(Language, [Id; 3]),
    Lookup(Language, Table, Id),
}

impl Node {
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Constant(_) | Self::Input(_) => &[],
            Self::Apply(_, _, operands) => operands,
            Self::Select(_, operands) => operands,
            Self::Lookup(_, _, index) => std::slice::from_ref(index),
        }
    }

    pub fn renumbered(&self, new: impl Fn(Id) -> Id) -> Self {
        match self {
            Self::Constant(_) | Self::Input(_) => self.clone(),
            Self::Apply(language, op, operands) => Self::Apply(*language, *op, operands.map(new)),
            Self::Select(language, operands) => Self::Select(*language, operands.map(new)),
            Self::Lookup(language, table, index) => Self::Lookup(*language, table.clone(), new(*index)),
        }
    }

    pub fn evaluate(&self, inputs: &[Value], of: impl Fn(Id) -> Value) -> Value {
        match *self {
            Self::Constant(value) => value,
            Self::Input(index) => inputs[index],
            Self::Apply(language, op, [a, b]) => meaning::apply(language, op, of(a), of(b)),
            Self::Select(language, [condition, yes, no]) => meaning::select(language, of(condition), of(yes), of(no)),
            Self::Lookup(language, ref table, index) => meaning::look_up(language, table, of(index)),
        }
    }
}

/// Equal nodes are one node.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    constants: Vec<Option<Value>>,
    ids: HashMap<Node, Id>,
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Graph {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn add(&mut self, node: Node) -> Id {
        *self.ids.entry(node).or_insert_with_key(|node| {
            let is_constant =
                !matches!(node, Node::Input(_)) && node.operands().iter().all(|&id| self.constants[id].is_some());
            self.constants.push(is_constant.then(|| node.evaluate(&[], |id| self.constants[id].unwrap_or(Value::Nil))));
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        })
    }

    pub fn constant(&mut self, value: Value) -> Id {
        self.add(Node::Constant(value))
    }

    /// Leaves out what cannot be chosen.
    pub fn select(&mut self, language: Language, [condition, yes, no]: [Id; 3]) -> Id {
        let under = |id: Id, side: usize| match self[id] {
            Node::Select(inner, operands) if inner == language && operands[0] == condition => operands[side],
            _ => id,
        };
        let is = |id, truth| self[id] == Node::Constant(Value::Bool(truth));
        match (self.value_of(condition), &self[condition]) {
            (Some(value), _) if value != Value::Error => {
                if meaning::is_true(language, value) {
                    yes
                } else {
                    no
                }
            }
            (_, &Node::Select(inner, [cause, on, off])) if inner == language && is(on, true) && is(off, false) => {
                self.select(language, [cause, yes, no])
            }
            _ => self.add(Node::Select(language, [condition, under(yes, 1), under(no, 2)])),
        }
    }

    /// The value of a node that depends on no input.
    pub fn value_of(&self, id: Id) -> Option<Value> {
        self.constants[id]
    }

    /// Sets `values` to that of each node.
    pub fn evaluate(&self, inputs: &[Value], values: &mut Vec<Value>) {
        values.clear();
        for node in &self.nodes {
            values.push(node.evaluate(inputs, |id| values[id]));
        }
    }

    /// Whether each node is one of these or lies under one.
    pub fn needed_for(&self, outputs: &[Id]) -> Vec<bool> {
        let mut needed = vec![false; self.nodes.len()];
        outputs.iter().for_each(|&id| needed[id] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if needed[id] {
                node.operands().iter().for_each(|&operand| needed[operand] = true);
            }
        }
        needed
    }

    /// Copies another graph, with these nodes for its inputs. Returns where each of its nodes went.
    pub fn import(&mut self, other: &Graph, inputs: &[Id]) -> Vec<Id> {
        let mut ids = Vec::with_capacity(other.nodes.len());
        for node in &other.nodes {
            ids.push(if let Node::Input(index) = *node {
                inputs[index]
            } else {
                self.add(node.renumbered(|id| ids[id]))
            });
        }
        ids
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    /// Its place among a function's parameters.
    pub position: Option<usize>,
    /// Where the source first names it, in bytes.
    pub span: Range<usize>,
}

impl Variable {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), position: None, span: 0..0 }
    }
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub language: Language,
    pub graph: Graph,
    /// At least one.
    pub outputs: Vec<Id>,
    /// What each `Input` is.
    pub variables: Vec<Variable>,
    /// What its text takes from the maths library with no prefix, such as `S`, `floor` or `PI`.
    pub bare_names: Arc<BTreeSet<String>>,
}

impl Formula {
    /// Keeps only the nodes and variables that the outputs need.
    pub fn new(language: Language, whole: &Graph, outputs: &[Id], variables: &[Variable]) -> Self {
        let needed = whole.needed_for(outputs);
        let mut graph = Graph::default();
        let mut ids = vec![0; whole.nodes.len()];
        let is_used = |index: &usize| whole.ids.get(&Node::Input(*index)).is_some_and(|&id| needed[id]);
        let used: Vec<usize> = (0..variables.len()).filter(is_used).collect();
        for (id, node) in whole.nodes.iter().enumerate().filter(|(id, _)| needed[*id]) {
            ids[id] = graph.add(match node {
                Node::Input(index) => Node::Input(used.partition_point(|earlier| earlier < index)),
                _ => node.renumbered(|id| ids[id]),
            });
        }
        let variables = used.iter().map(|&index| variables[index].clone()).collect();
        let outputs = outputs.iter().map(|&id| ids[id]).collect();
        Self { language, graph, outputs, variables, bare_names: Arc::default() }
    }

    /// An error in any value is an error in all.
    pub fn evaluate(&self, inputs: &[Value]) -> Vec<Value> {
        let mut values = Vec::with_capacity(self.graph.nodes.len());
        self.graph.evaluate(inputs, &mut values);
        let has_failed = self.outputs.iter().any(|&id| values[id] == Value::Error);
        self.outputs.iter().map(|&id| if has_failed { Value::Error } else { values[id] }).collect()
    }
}
