//! A dweet's syntax, reduced to what the rules ask about: kinds, places and children.

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{ContentEq, GetSpan, SourceType, Span};

/// As Dwitter pastes it, so a dweet may close the function and open another.
const HEAD: &str = "function u(t){";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Number(f64),
    Boolean(bool),
    Text,
    Template,
    Tagged,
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
    While,
    With,
    Return,
    Statement,
    Other,
}

struct Entry {
    kind: Kind,
    span: Range<usize>,
    parent: Option<usize>,
    children: Vec<usize>,
}

pub(crate) struct Tree {
    pub text: String,
    pub comments: Vec<Range<usize>>,
    /// Where each starts. In `{ x }` a variable starts there too.
    pub property_names: Vec<usize>,
    /// In the order of the text, each before its children.
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Tree,
    pub id: usize,
}

fn parse<'a>(allocator: &'a Allocator, text: &str, preserve_parens: bool) -> Option<Program<'a>> {
    let parser = Parser::new(allocator, allocator.alloc_concat_strs_array([HEAD, text, "\n}"]), SourceType::script());
    let parsed = parser.with_options(ParseOptions { preserve_parens, ..ParseOptions::default() }).parse();
    (!parsed.panicked && parsed.diagnostics.is_empty()).then_some(parsed.program)
}

/// Gives `work` a test of whether another text is this program, spelt differently.
pub(super) fn with_sameness<T>(text: &str, work: impl FnOnce(&mut dyn FnMut(&str) -> bool) -> T) -> Option<T> {
    let (allocator, mut scratch) = (Allocator::default(), Allocator::default());
    let program = parse(&allocator, text, false)?;
    Some(work(&mut |other| {
        scratch.reset();
        parse(&scratch, other, false).is_some_and(|other| program.content_eq(&other))
    }))
}

impl Tree {
    pub fn parse(text: &str) -> Option<Self> {
        let allocator = Allocator::default();
        let program = parse(&allocator, text, true)?;
        let tree = Self { text: text.into(), comments: Vec::new(), property_names: Vec::new(), entries: Vec::new() };
        let mut builder = Builder { tree, open: Vec::new() };
        builder.tree.comments = program.comments.iter().map(|comment| builder.place(comment.span)).collect();
        builder.visit_program(&program);
        Some(builder.tree)
    }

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

    pub fn is_target(self) -> bool {
        let is_set = |parent: Self| matches!(parent.kind(), Kind::Assign(_) | Kind::Update) && self.place() == 0;
        self.kind() == Kind::Binding || self.parent().is_some_and(is_set)
    }

    pub fn is_statement(self) -> bool {
        use Kind::{Block, Declaration, Effect, For, If, Return, Statement, While, With};
        matches!(self.kind(), Block | Effect | Declaration | If | For(_) | While | With | Return | Statement)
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

struct Builder {
    tree: Tree,
    /// A node that is left out is open as `None`.
    open: Vec<Option<usize>>,
}

impl Builder {
    fn place(&self, span: Span) -> Range<usize> {
        let [start, end] =
            [span.start, span.end].map(|place| (place as usize).saturating_sub(HEAD.len()).min(self.tree.text.len()));
        start..end
    }
}

impl<'a> Visit<'a> for Builder {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let (id, parent) = (self.tree.entries.len(), self.open.iter().rev().find_map(|&open| open));
        if let AstKind::IdentifierName(_) | AstKind::AssignmentTargetPropertyIdentifier(_) = node {
            self.tree.property_names.push(self.place(node.span()).start);
        }
        let kind = kind(node);
        self.open.push(kind.map(|_| id));
        if let Some(kind) = kind {
            self.tree.entries.push(Entry { kind, span: self.place(node.span()), parent, children: Vec::new() });
            parent.inspect(|&parent| self.tree.entries[parent].children.push(id));
        }
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.open.pop();
    }
}

fn kind(node: AstKind) -> Option<Kind> {
    use AstKind as Ast;
    Some(match node {
        Ast::IdentifierName(_) | Ast::TemplateElement(_) => return None,
        Ast::NumericLiteral(number) => Kind::Number(number.value),
        Ast::BooleanLiteral(boolean) => Kind::Boolean(boolean.value),
        Ast::StringLiteral(_) => Kind::Text,
        Ast::TemplateLiteral(_) => Kind::Template,
        Ast::TaggedTemplateExpression(_) => Kind::Tagged,
        Ast::IdentifierReference(_) => Kind::Name,
        Ast::BindingIdentifier(_) => Kind::Binding,
        Ast::UnaryExpression(unary) => Kind::Unary(unary.operator.as_str()),
        Ast::UpdateExpression(_) => Kind::Update,
        Ast::BinaryExpression(binary) => Kind::Binary(binary.operator.as_str()),
        Ast::LogicalExpression(logical) => Kind::Logical(logical.operator.as_str()),
        Ast::AssignmentExpression(assignment) => Kind::Assign(assignment.operator.as_str()),
        Ast::ConditionalExpression(_) => Kind::Conditional,
        Ast::SequenceExpression(_) => Kind::Sequence,
        Ast::ParenthesizedExpression(_) => Kind::Parens,
        Ast::CallExpression(_) => Kind::Call,
        Ast::NewExpression(_) => Kind::New,
        Ast::StaticMemberExpression(_) => Kind::Member,
        Ast::ComputedMemberExpression(_) => Kind::Index,
        Ast::Function(_) => Kind::Function,
        Ast::ArrowFunctionExpression(_) => Kind::Arrow,
        Ast::FormalParameters(_) => Kind::Parameters,
        Ast::Program(_) | Ast::FunctionBody(_) | Ast::SwitchCase(_) => Kind::Body,
        Ast::BlockStatement(_) => Kind::Block,
        Ast::ExpressionStatement(_) => Kind::Effect,
        Ast::VariableDeclaration(_) => Kind::Declaration,
        Ast::VariableDeclarator(_) => Kind::Declarator,
        Ast::IfStatement(_) => Kind::If,
        Ast::ForStatement(head) => Kind::For([head.init.is_some(), head.test.is_some(), head.update.is_some()]),
        Ast::WhileStatement(_) => Kind::While,
        Ast::WithStatement(_) => Kind::With,
        Ast::ReturnStatement(_) => Kind::Return,
        Ast::EmptyStatement(_)
        | Ast::DoWhileStatement(_)
        | Ast::ForInStatement(_)
        | Ast::ForOfStatement(_)
        | Ast::ContinueStatement(_)
        | Ast::BreakStatement(_)
        | Ast::SwitchStatement(_)
        | Ast::LabeledStatement(_)
        | Ast::ThrowStatement(_)
        | Ast::TryStatement(_) => Kind::Statement,
        _ => Kind::Other,
    })
}
