//! A program's syntax, reduced to what the rules ask about: kinds, places and children.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Number(f64),
    BigInt,
    Boolean(bool),
    Text,
    Template,
    Tagged,
    This,
    /// A variable that is read or assigned.
    Name,
    /// A variable that is declared.
    Binding,
    Unary(&'static str),
    Update,
    Binary(&'static str),
    Logical(&'static str),
    Assign(&'static str),
    Conditional,
    Sequence,
    Parens,
    Call,
    New,
    /// `a.b`, whose only child is `a`.
    Member,
    Index,
    Function,
    Arrow,
    Parameters,
    Class,
    /// An array or object that is assigned to, or the rest of one.
    Pattern,
    /// A target in a pattern, and perhaps its default.
    Defaulted,
    /// A key in a pattern, and its target.
    Keyed,
    /// Such as `'use strict'`.
    Directive,
    /// Statements in a row: a function's body, a case, or the program.
    Body,
    Block,
    /// An expression as a statement.
    Effect,
    Declaration,
    Declarator,
    If,
    /// Whether it has an initialiser, a test and an update.
    For([bool; 3]),
    /// With `in` or `of`.
    ForEach,
    While,
    With,
    Switch,
    Catch,
    Return,
    Empty,
    Statement,
    Other,
}

pub(super) struct Entry {
    pub kind: Kind,
    pub span: Range<usize>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Of a function or a class, that it is not an expression.
    pub is_declared: bool,
}

pub(crate) struct Tree {
    pub text: String,
    pub comments: Vec<Range<usize>>,
    /// Where each starts. In `{ x }` a variable starts there too.
    pub property_names: Vec<usize>,
    /// In the order of the text, each before its children.
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Tree,
    pub id: usize,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, id: 0 }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        (0..self.entries.len()).map(|id| Node { tree: self, id })
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> + Clone {
        self.nodes().filter(move |node| node.kind() == kind)
    }

    /// Every mention of a variable.
    pub fn mentions<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Node<'a>> + Clone {
        self.nodes().filter(move |node| node.is_variable() && node.text() == name)
    }

    pub fn is_ever_assigned(&self, name: &str) -> bool {
        self.mentions(name).any(Node::is_target)
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.id]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn span(self) -> Range<usize> {
        self.entry().span.clone()
    }

    pub fn text(self) -> &'a str {
        &self.tree.text[self.span()]
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|id| Self { id, ..self })
    }

    pub fn children(self) -> Vec<Self> {
        self.entry().children.iter().map(|&id| Self { id, ..self }).collect()
    }

    /// Its children, if it has just so many.
    pub fn parts<const N: usize>(self) -> Option<[Self; N]> {
        self.children().try_into().ok()
    }

    /// Its place among its parent's children.
    pub fn place(self) -> usize {
        self.parent().and_then(|parent| parent.entry().children.binary_search(&self.id).ok()).unwrap_or(0)
    }

    pub fn next(self) -> Option<Self> {
        self.parent()?.entry().children.get(self.place() + 1).map(|&id| Self { id, ..self })
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// How many functions it is inside. A dweet is itself one.
    pub fn function_depth(self) -> usize {
        self.ancestors().filter(|outer| outer.is_function()).count()
    }

    /// Itself, and all that it holds.
    pub fn inside(self) -> impl Iterator<Item = Self> + Clone {
        let last = std::iter::successors(Some(self.id), |&id| self.tree.entries[id].children.last().copied()).last();
        (self.id..=last.unwrap_or(self.id)).map(move |id| Self { id, ..self })
    }

    /// What is inside any brackets.
    pub fn bare(self) -> Self {
        match self.parts() {
            Some([inner]) if self.kind() == Kind::Parens => inner.bare(),
            _ => self,
        }
    }

    /// Itself with any brackets.
    pub fn outer(self) -> Self {
        self.ancestors().take_while(|node| node.kind() == Kind::Parens).last().unwrap_or(self)
    }

    pub fn is_variable(self) -> bool {
        // The function that the dweet is pasted into has a name and a parameter, with no text here.
        matches!(self.kind(), Kind::Name | Kind::Binding) && !self.span().is_empty()
    }

    /// Whether it is declared, assigned or deleted here.
    pub fn is_target(self) -> bool {
        let node = self.outer();
        let is_set_by = |parent: Self| match parent.kind() {
            Kind::Assign(_) | Kind::Update | Kind::ForEach | Kind::Defaulted => node.place() == 0,
            Kind::Pattern | Kind::Unary("delete") => true,
            Kind::Keyed => node.next().is_none(),
            _ => false,
        };
        self.kind() == Kind::Binding || node.parent().is_some_and(is_set_by)
    }

    /// Whether it is a declaration with `var`, not `let` or `const`.
    pub fn is_var(self) -> bool {
        self.kind() == Kind::Declaration && self.text().starts_with("var")
    }

    /// The `x` of `{ x }`, which is a key too.
    pub fn is_shorthand(self) -> bool {
        self.is_variable() && self.tree.property_names.contains(&self.span().start)
    }

    pub fn is_callee(self) -> bool {
        let is_call = |parent: Self| matches!(parent.kind(), Kind::Call | Kind::New | Kind::Tagged);
        self.outer().place() == 0 && self.outer().parent().is_some_and(is_call)
    }

    /// The name that it ends with, if it is a variable or a member.
    pub fn last_name(self) -> Option<&'a str> {
        let node = self.bare();
        matches!(node.kind(), Kind::Name | Kind::Member).then(|| node.text().rsplit('.').next().map(str::trim))?
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), Kind::Function | Kind::Arrow)
    }

    /// Whether it is a function or a class that stands as a statement.
    pub fn is_declared(self) -> bool {
        self.entry().is_declared
    }

    pub fn is_statement(self) -> bool {
        use Kind::{Block, Declaration, Effect, Empty, For, ForEach, If, Return, Statement, Switch, While, With};
        matches!(
            self.kind(),
            Block | Effect | Empty | Declaration | If | For(_) | ForEach | While | With | Switch | Return | Statement
        )
    }

    /// The variable and the value of `name = value`.
    pub fn assignment(self) -> Option<[Self; 2]> {
        self.parts().filter(|[name, _]| self.kind() == Kind::Assign("=") && name.kind() == Kind::Name)
    }

    /// The initialiser, the test, the update and the body of a `for`.
    pub fn loop_parts(self) -> Option<([Option<Self>; 3], Self)> {
        let Kind::For(present) = self.kind() else { return None };
        let mut children = self.children().into_iter();
        Some((present.map(|is_present| is_present.then(|| children.next()).flatten()), children.next()?))
    }

    /// Whether only its truth matters.
    pub fn is_test(self) -> bool {
        let node = self.outer();
        node.parent().is_some_and(|parent| match parent.kind() {
            Kind::If | Kind::While | Kind::Conditional => node.place() == 0,
            Kind::For([has_start, true, _]) => node.place() == usize::from(has_start),
            Kind::Unary("!") => true,
            Kind::Logical("&&" | "||") => parent.is_test() || node.place() == 0 && parent.is_unused(),
            _ => false,
        })
    }

    /// Whether it is an expression whose value goes nowhere.
    pub fn is_unused(self) -> bool {
        let node = self.outer();
        node.parent().is_some_and(|parent| match parent.kind() {
            Kind::Effect => true,
            Kind::Sequence => node.next().is_some() || parent.is_unused(),
            Kind::For(_) => !node.is_statement() && !node.is_test(),
            _ => false,
        })
    }
}
