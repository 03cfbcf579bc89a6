//! A program as the minifier rewrites it. It has no brackets, and each body of an `if` or a loop is a block: the
//! printer decides what is needed.

use std::rc::Rc;

/// A variable's place in the program's list of them.
pub(super) type Id = usize;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Flavor {
    pub is_arrow: bool,
    pub is_async: bool,
    pub is_generator: bool,
}

/// A comment in square brackets lists the children.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Kind {
    /// A part that is left out, or a hole in an array.
    #[default]
    Absent,
    Name(Id),
    /// Never negative.
    Number(f64),
    Text(Rc<str>),
    Boolean(bool),
    Null,
    Undefined,
    This,
    /// `super` or `new.target`, which belong to a function as `this` does.
    Meta(&'static str),
    /// Printed as it was written: a regular expression, a BigInt, or a private name.
    Verbatim(Rc<str>),
    /// The raw text around its children.
    Template(Rc<[String]>),
    /// [tag, template]
    Tagged,
    Array,
    Object,
    Spread,
    /// [key, value]. A key is a text, a number, verbatim or computed.
    Property,
    Computed,
    /// [key, function], after words such as `static get`.
    Method(Rc<str>),
    /// [key, value]
    Field {
        is_static: bool,
    },
    /// [block]
    StaticBlock,
    /// [target, default], in a pattern.
    Defaulted,
    /// `await` is one too.
    Unary(&'static str),
    /// If its value is unused, the operator may stand on either side.
    Update {
        operator: &'static str,
        is_prefix: bool,
        is_unused: bool,
    },
    Binary(&'static str),
    Logical(&'static str),
    Assign(&'static str),
    Conditional,
    Sequence,
    Yield(&'static str),
    /// [callee, arguments…]
    Call {
        is_optional: bool,
    },
    New,
    Member {
        name: Rc<str>,
        is_optional: bool,
    },
    Index {
        is_optional: bool,
    },
    /// As far as a `?.` inside it skips.
    Chain,
    /// [name, parameters, block]
    Function(Flavor),
    Parameters,
    /// [name, parent class, members…]
    Class,
    UseStrict,
    Block,
    /// An expression as a statement.
    Effect,
    Declaration(&'static str),
    /// [target, value]
    Declarator,
    /// A function or a class as a statement.
    Declared,
    /// [test, block, block]
    If,
    /// [start, test, update, block]. A `while` is one too.
    For,
    /// [target, object, block], with `in`, `of` or `await`.
    ForEach(&'static str),
    /// [block, test]
    DoWhile,
    /// [object, block]
    With,
    /// [value, cases…]
    Switch,
    /// [test, statements…]
    Case,
    /// [block, catch, block]
    Try,
    /// [target, block]
    Catch,
    Labeled(Rc<str>),
    Return,
    Throw,
    /// `break` or `continue`, and a label or nothing.
    Jump(&'static str, Rc<str>),
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Node {
    pub kind: Kind,
    pub children: Vec<Node>,
}

/// What a node's parent does with it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    Unused,
    /// Only its truth matters.
    Test,
    Callee,
    /// After `new`, `extends` or `instanceof`, or before `.prototype`.
    Constructor,
    /// Before `.` or `[`.
    Owner,
    /// After `typeof` or `delete`.
    Inspected,
    Declared,
    Assigned,
    /// Read and assigned.
    Updated,
    Key,
}

impl Kind {
    pub fn with(self, children: impl Into<Vec<Node>>) -> Node {
        Node { kind: self, children: children.into() }
    }

    pub fn alone(self) -> Node {
        self.with([])
    }
}

impl Node {
    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    pub fn take_children<const N: usize>(&mut self) -> [Self; N] {
        std::array::from_fn(|place| self.children[place].take())
    }

    pub fn is_absent(&self) -> bool {
        self.kind == Kind::Absent
    }

    pub fn variable(&self) -> Option<Id> {
        if let Kind::Name(id) = self.kind { Some(id) } else { None }
    }

    pub fn member_name(&self) -> Option<&str> {
        match (&self.kind, self.children.get(1).map(|key| &key.kind)) {
            (Kind::Member { name, .. }, _) | (Kind::Index { .. }, Some(Kind::Text(name))) => Some(name),
            _ => None,
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function(_))
    }

    pub fn is_arrow(&self) -> bool {
        matches!(self.kind, Kind::Function(Flavor { is_arrow: true, .. }))
    }

    /// A function or a class that would take the name of a variable that it is assigned to.
    pub fn is_anonymous(&self) -> bool {
        (self.is_function() || self.kind == Kind::Class) && self.children[0].is_absent()
    }

    /// As a callee it gives the call a `this`, and `typeof` and `delete` treat it apart.
    pub fn is_reference(&self) -> bool {
        matches!(self.kind, Kind::Name(_) | Kind::Member { .. } | Kind::Index { .. } | Kind::Chain)
    }

    /// Whether it declares something for its block alone.
    pub fn is_lexical(&self) -> bool {
        matches!(self.kind, Kind::Declaration("let" | "const") | Kind::Declared)
    }

    /// Of a block, that it starts with `'use strict'`.
    pub fn is_strict(&self) -> bool {
        self.children.first().is_some_and(|first| first.kind == Kind::UseStrict)
    }

    /// Whether it, or a node inside it, passes `test`. The inside of a node is looked at only if it passes `enters`.
    pub fn has(&self, test: &impl Fn(&Self) -> bool, enters: &impl Fn(&Self) -> bool) -> bool {
        test(self) || enters(self) && self.children.iter().any(|child| child.has(test, enters))
    }

    pub fn depth(&self) -> usize {
        1 + self.children.iter().map(Self::depth).max().unwrap_or(0)
    }

    /// The variables that a pattern sets.
    pub fn targets(&self, found: &mut Vec<Id>) {
        match self.kind {
            Kind::Name(id) => found.push(id),
            Kind::Property => self.children[1].targets(found),
            Kind::Defaulted | Kind::Declarator => self.children[0].targets(found),
            Kind::Array | Kind::Object | Kind::Spread | Kind::Parameters | Kind::Declaration(_) => {
                self.children.iter().for_each(|child| child.targets(found));
            }
            _ => {}
        }
    }

    /// The role of the child at `place`, when this node has `own`.
    pub fn role_of(&self, place: usize, own: Role) -> Role {
        let is_truth_enough = matches!(own, Role::Unused | Role::Test);
        let is_pattern = matches!(own, Role::Declared | Role::Assigned);
        match (&self.kind, place) {
            (Kind::Effect | Kind::Unary("void"), _) | (Kind::For, 0 | 2) => Role::Unused,
            (Kind::Sequence, _) if place + 1 < self.children.len() => Role::Unused,
            (Kind::If | Kind::Conditional | Kind::Unary("!"), 0) | (Kind::For | Kind::DoWhile, 1) => Role::Test,
            (Kind::Logical("&&" | "||"), 0) if is_truth_enough => Role::Test,
            (Kind::Sequence | Kind::Conditional, _) | (Kind::Logical(_), 1) if is_truth_enough => own,
            (Kind::Call { .. } | Kind::Tagged, 0) => Role::Callee,
            (Kind::New, 0) | (Kind::Class | Kind::Binary("instanceof"), 1) => Role::Constructor,
            (_, 0) if self.member_name() == Some("prototype") => Role::Constructor,
            (Kind::Member { .. } | Kind::Index { .. }, 0) => Role::Owner,
            (Kind::Unary("typeof" | "delete"), _) => Role::Inspected,
            (Kind::Property | Kind::Method(_) | Kind::Field { .. }, 0) => Role::Key,
            (Kind::Declarator | Kind::Catch | Kind::Function(_) | Kind::Class, 0) | (Kind::Parameters, _) => {
                Role::Declared
            }
            (Kind::Assign("=") | Kind::ForEach(_), 0) => Role::Assigned,
            (Kind::Assign(_) | Kind::Update { .. }, 0) => Role::Updated,
            (Kind::Array | Kind::Object | Kind::Spread | Kind::Property, _) | (Kind::Defaulted, 0) if is_pattern => own,
            _ => Role::Value,
        }
    }
}
