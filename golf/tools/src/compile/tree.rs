//! A program on its way from Lua to JavaScript.
//!
//! Everything is an expression with one value, and means what it does in Lua. Each variable has one declaration, in
//! the block that it lives in. No `Return` or `Break` leaves a node whose value is used.

use std::rc::Rc;

use adit_formula::internal::{Op, Value};

use super::facts::Facts;
use super::natives::{Builtin, Native};

pub(super) type VariableId = usize;
/// The number of the node that makes a table or a function, at the last analysis.
pub(super) type Site = usize;
/// Each character stands for one byte.
pub(super) type Text = Rc<str>;

/// Bytes that are no UTF-8 are lost.
pub(super) fn characters_of(text: &str) -> String {
    String::from_utf8_lossy(&text.chars().map(|byte| byte as u8).collect::<Vec<_>>()).into()
}

/// `...` is so many parameters.
pub(super) const MOST_EXTRA_ARGUMENTS: usize = 16;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Signature {
    pub parameters: Vec<VariableId>,
    pub has_dots: bool,
    /// A part of the runtime that is copied to each call, where it can be cut to fit.
    pub is_template: bool,
    /// `js` made it.
    pub is_formula: bool,
}

/// Each comment names the children.
#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Constant(Value),
    Text(Text),
    Get(VariableId),
    /// Its first value. There is none if it is set before it is read.
    Let(VariableId),
    /// A value.
    Set(VariableId),
    /// A call, whose results these new variables get.
    Unpack(Vec<VariableId>),
    /// The values of these fields, and then those of the list.
    Table(Vec<Text>),
    /// A table and a key.
    Index,
    /// A table, a key and a value.
    Store,
    Length,
    /// A block.
    Function(Signature),
    /// A function and its arguments.
    Call,
    /// A call at the end of a list, until it is known how many results it has.
    Spread,
    /// `min` and `max` take any number of operands.
    Operator(Op),
    Join,
    /// It has the value of its last child.
    Block,
    /// A test and two blocks.
    If,
    /// A number from 0, and the values to choose from.
    Pick,
    /// A block.
    Loop,
    /// The start, the end, the step and a block. The end and the step are evaluated in each turn, and do not change.
    For(VariableId),
    /// A table, which is evaluated as such an end is, and a block.
    Each {
        is_list: bool,
        key: VariableId,
        value: VariableId,
    },
    /// Its values.
    Return,
    Break,
    Builtin(Builtin),
    Native(Rc<Native>),
    /// Why the script cannot be exported, if this can be reached.
    Refusal(Rc<str>),
}

/// What a node's bytes are charged to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    /// One of the script's files and a place in it. The runtime has none.
    pub place: Option<(u16, u32)>,
    /// One of the program's `parts`.
    pub part: u16,
}

#[derive(Clone)]
pub(super) struct Node {
    pub kind: Kind,
    pub children: Vec<Node>,
    pub origin: Origin,
    pub site: Site,
    /// A rewrite keeps them true, though perhaps not as sharp as they could be.
    pub facts: Facts,
    pub is_reached: bool,
}

pub(super) struct File {
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub(super) struct Variables {
    pub names: Vec<Rc<str>>,
}

pub(super) struct Program {
    pub root: Node,
    pub variables: Variables,
}

impl Variables {
    pub fn add(&mut self, name: &str) -> VariableId {
        self.names.push(name.into());
        self.names.len() - 1
    }

    pub fn twin_of(&mut self, variable: VariableId) -> VariableId {
        self.names.push(self.names[variable].clone());
        self.names.len() - 1
    }
}

impl Default for Node {
    fn default() -> Self {
        Origin::default().constant(Value::Nil)
    }
}

/// Makes nodes.
impl Origin {
    pub fn node(self, kind: Kind, children: impl IntoIterator<Item = Node>) -> Node {
        let facts = match &kind {
            &Kind::Constant(value) => Facts::of(value),
            Kind::Text(text) => Facts::of_text(text.clone()),
            _ => Facts::unknown(),
        };
        Node { kind, children: children.into_iter().collect(), origin: self, site: Site::MAX, facts, is_reached: true }
    }

    pub fn constant(self, value: Value) -> Node {
        self.node(Kind::Constant(value), [])
    }

    pub fn nil(self) -> Node {
        self.constant(Value::Nil)
    }

    pub fn integer(self, whole: i64) -> Node {
        self.constant(Value::Int(whole))
    }

    pub fn text(self, text: &str) -> Node {
        self.node(Kind::Text(text.into()), [])
    }

    pub fn get(self, variable: VariableId) -> Node {
        self.node(Kind::Get(variable), [])
    }

    pub fn bind(self, variable: VariableId, value: Node) -> Node {
        self.node(Kind::Let(variable), [value])
    }

    pub fn block(self, children: impl IntoIterator<Item = Node>) -> Node {
        self.node(Kind::Block, children)
    }

    pub fn operator(self, op: Op, operands: impl IntoIterator<Item = Node>) -> Node {
        self.node(Kind::Operator(op), operands)
    }

    pub fn branch(self, test: Node, yes: Node, no: Node) -> Node {
        self.node(Kind::If, [test, self.block([yes]), self.block([no])])
    }

    pub fn builtin(self, builtin: Builtin, arguments: impl IntoIterator<Item = Node>) -> Node {
        self.node(Kind::Builtin(builtin), arguments)
    }

    pub fn refusal(self, why: &str) -> Node {
        self.node(Kind::Refusal(why.into()), [])
    }
}

impl Node {
    pub fn take(&mut self) -> Node {
        let nil = self.origin.nil();
        std::mem::replace(self, nil)
    }

    pub fn take_children<const N: usize>(&mut self) -> [Node; N] {
        let mut children = std::mem::take(&mut self.children).into_iter();
        std::array::from_fn(|_| children.next().unwrap_or_default())
    }

    /// Puts a node of the same value in its place.
    pub fn become_equal(&mut self, mut new: Node) {
        if !self.facts.is_unknown() && !new.is_literal() {
            new.facts = new.facts.sharper_of(std::mem::take(&mut self.facts));
        }
        *self = new;
    }

    pub fn variable(&self) -> Option<VariableId> {
        if let Kind::Get(variable) = self.kind { Some(variable) } else { None }
    }

    pub fn signature(&self) -> Option<&Signature> {
        if let Kind::Function(signature) = &self.kind { Some(signature) } else { None }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Constant(_) | Kind::Text(_))
    }

    pub fn is_nil(&self) -> bool {
        self.kind == Kind::Constant(Value::Nil)
    }

    /// The value of a literal number.
    pub fn number(&self) -> Option<f64> {
        match self.kind {
            Kind::Constant(value @ (Value::Int(_) | Value::Float(_))) => Some(value.number()),
            _ => None,
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function(_))
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, Kind::Loop | Kind::For(_) | Kind::Each { .. })
    }

    /// Whether that child is evaluated again and again.
    pub fn repeats(&self, child: usize) -> bool {
        self.is_loop() && (child > 0 || !matches!(self.kind, Kind::For(_)))
    }

    /// Whether that child may be passed over.
    pub fn may_skip(&self, child: usize) -> bool {
        child > 0 && matches!(self.kind, Kind::If | Kind::Pick | Kind::Operator(Op::And | Op::Or))
    }

    /// The variables that this node itself brings into being.
    pub fn declared(&self) -> Vec<VariableId> {
        match &self.kind {
            &Kind::Let(variable) | &Kind::For(variable) => vec![variable],
            Kind::Unpack(variables) | Kind::Function(Signature { parameters: variables, .. }) => variables.clone(),
            &Kind::Each { key, value, .. } => vec![key, value],
            _ => Vec::new(),
        }
    }

    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.any(test))
    }

    /// As `any`, but it does not look into functions.
    pub fn runs_any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || !self.is_function() && self.children.iter().any(|child| child.runs_any(test))
    }

    pub fn mentions(&self, variable: VariableId) -> bool {
        self.any(&|node| matches!(node.kind, Kind::Get(it) | Kind::Set(it) if it == variable))
    }

    /// Parents come before their children.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.children.iter().for_each(|child| child.visit(visit));
    }

    /// Children come before their parents.
    pub fn rewrite(&mut self, rewrite: &mut impl FnMut(&mut Node)) {
        self.children.iter_mut().for_each(|child| child.rewrite(rewrite));
        rewrite(self);
    }

    pub fn count(&self) -> usize {
        1 + self.children.iter().map(Self::count).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children.iter().map(Self::depth).max().unwrap_or(0)
    }

    pub fn is_same(&self, other: &Node) -> bool {
        self.kind == other.kind
            && self.children.len() == other.children.len()
            && self.children.iter().zip(&other.children).all(|(a, b)| a.is_same(b))
    }

    pub fn rename(&mut self, new: &impl Fn(VariableId) -> VariableId) {
        self.rewrite(&mut |node| match &mut node.kind {
            Kind::Get(it) | Kind::Set(it) | Kind::Let(it) | Kind::For(it) => *it = new(*it),
            Kind::Unpack(all) | Kind::Function(Signature { parameters: all, .. }) => {
                all.iter_mut().for_each(|it| *it = new(*it));
            }
            Kind::Each { key, value, .. } => (*key, *value) = (new(*key), new(*value)),
            _ => {}
        });
    }
}
