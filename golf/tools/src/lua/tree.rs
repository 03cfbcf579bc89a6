//! A program's syntax. Brackets, `elseif`, `a.b` and the like are a matter of printing, and are not here.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use adit_formula::internal::{Op, Value};

use super::library::Dialect;

/// Lua's own limit is 200, and every walk of a tree recurses.
pub(super) const DEEPEST: usize = 400;

pub(crate) type VariableId = usize;

/// Each comment names the children.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Nil, a boolean or a number. A minus sign is an operator.
    Constant(Value),
    Text(Arc<[u8]>),
    Dots,
    Variable(VariableId),
    /// A table and a key.
    Index,
    /// A function and its arguments.
    Call,
    /// An object and the arguments.
    Method(Arc<[u8]>),
    /// A call or `...`, of whose values only the first counts.
    First,
    /// A list of parameters, which may end with `...`, and a block.
    Function,
    /// `load` of a string: the block that the string holds. It sees no local around it.
    Loaded,
    /// Values and pairs.
    Table,
    /// A key and a value.
    Pair,
    Unary(Op),
    Length,
    Binary(Op),
    Join,
    List,
    /// Statements. A call is one, and so is a block.
    Block,
    /// A list of variables, and one of values.
    Local,
    /// As `Local`, with one function, which can see itself.
    LocalFunction,
    /// A list of targets, and one of values.
    Assign,
    /// A test and a block, and perhaps another block.
    If,
    /// A test and a block.
    While,
    /// A block and a test.
    Repeat,
    /// A list of one variable, a list of the start, the end and perhaps the step, and a block.
    For,
    /// A list of variables, one of values, and a block.
    ForIn,
    /// Its values.
    Return,
    Break,
    Goto(Arc<str>),
    Label(Arc<str>),
}

/// Where a node starts in the text, in bytes, or 0 if that is not known. It is no part of a node's identity.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub(crate) struct Offset(pub u32);

impl PartialEq for Offset {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Offset {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub kind: Kind,
    pub children: Vec<Node>,
    /// Which of its spellings is printed. The first is the shortest.
    pub style: u8,
    pub offset: Offset,
}

impl Clone for Node {
    fn clone(&self) -> Self {
        Self { kind: self.kind.clone(), children: self.children.clone(), ..*self }
    }

    /// A search copies a tree over a near twin at each step, and so allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        if self.kind != source.kind {
            self.kind = source.kind.clone();
        }
        self.children.clone_from(&source.children);
        self.style = source.style;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// It is empty until a new variable is named.
    pub name: String,
    pub is_local: bool,
    /// Whether something outside the text knows it by its name.
    pub is_fixed: bool,
}

#[derive(Clone)]
pub(crate) struct Chunk {
    pub block: Node,
    pub variables: Vec<Variable>,
    pub dialect: Dialect,
}

impl From<Kind> for Node {
    fn from(kind: Kind) -> Self {
        Self::new(kind, [])
    }
}

impl Node {
    pub fn new(kind: Kind, children: impl IntoIterator<Item = Node>) -> Self {
        Self { kind, children: children.into_iter().collect(), style: 0, offset: Offset::default() }
    }

    pub fn variable(id: VariableId) -> Self {
        Kind::Variable(id).into()
    }

    pub fn nil() -> Self {
        Kind::Constant(Value::Nil).into()
    }

    /// With a minus sign, if it needs one.
    pub fn constant(value: Value) -> Self {
        match value {
            Value::Int(whole) if whole < 0 && whole != i64::MIN => Self::unary(Op::Neg, Self::integer(-whole)),
            Value::Float(number) if number.is_sign_negative() => Self::unary(Op::Neg, Self::float(-number)),
            _ => Kind::Constant(value).into(),
        }
    }

    pub fn integer(whole: i64) -> Self {
        Self::constant(Value::Int(whole))
    }

    pub fn float(number: f64) -> Self {
        Self::constant(Value::Float(number))
    }

    pub fn text(text: &str) -> Self {
        Kind::Text(text.as_bytes().into()).into()
    }

    pub fn unary(op: Op, operand: Node) -> Self {
        Self::new(Kind::Unary(op), [operand])
    }

    pub fn binary(left: Node, op: Op, right: Node) -> Self {
        Self::new(Kind::Binary(op), [left, right])
    }

    pub fn call(function: Node, arguments: impl IntoIterator<Item = Node>) -> Self {
        Self::new(Kind::Call, [function].into_iter().chain(arguments))
    }

    pub fn list(items: impl IntoIterator<Item = Node>) -> Self {
        Self::new(Kind::List, items)
    }

    pub fn block(statements: impl IntoIterator<Item = Node>) -> Self {
        Self::new(Kind::Block, statements)
    }

    pub fn assign(target: Node, value: Node) -> Self {
        Self::new(Kind::Assign, [Self::list([target]), Self::list([value])])
    }

    /// The value of a literal, which may have a minus sign.
    pub fn value(&self) -> Option<Value> {
        match (&self.kind, &self.children[..]) {
            (&Kind::Constant(value), _) => Some(value),
            (Kind::Unary(Op::Neg), [operand]) => match operand.kind {
                Kind::Constant(Value::Int(whole)) => Some(Value::Int(whole.wrapping_neg())),
                Kind::Constant(Value::Float(number)) => Some(Value::Float(-number)),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        self.value().filter(|value| matches!(value, Value::Int(_) | Value::Float(_))).map(Value::number)
    }

    pub fn whole(&self) -> Option<i64> {
        if let Some(Value::Int(whole)) = self.value() { Some(whole) } else { None }
    }

    pub fn as_variable(&self) -> Option<VariableId> {
        if let Kind::Variable(id) = self.kind { Some(id) } else { None }
    }

    /// Whether it may have another number of values than one, at the end of a list.
    pub fn may_expand(&self) -> bool {
        matches!(self.kind, Kind::Call | Kind::Method(_) | Kind::Dots)
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Loaded)
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, Kind::While | Kind::Repeat | Kind::For | Kind::ForIn)
    }

    /// A statement that gives values to a list of targets, and has those two lists as its children.
    pub fn is_setting(&self) -> bool {
        matches!(self.kind, Kind::Assign | Kind::Local | Kind::LocalFunction)
    }

    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.any(test))
    }

    pub fn count(&self) -> usize {
        1 + self.children.iter().map(Self::count).sum::<usize>()
    }

    pub fn count_of(&self, wanted: &Node) -> usize {
        usize::from(self == wanted) + self.children.iter().map(|child| child.count_of(wanted)).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children.iter().map(Self::depth).max().unwrap_or(0)
    }

    /// With each outermost node for which `new` has one replaced.
    pub fn substituted(&self, new: &impl Fn(&Node) -> Option<Node>) -> Node {
        new(self).unwrap_or_else(|| Self::new(self.kind.clone(), self.children.iter().map(|it| it.substituted(new))))
    }
}
