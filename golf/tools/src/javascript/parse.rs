//! From text to a tree, by way of oxc's.

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{ContentEq, GetSpan, SourceType, Span};

use super::stack::longest_parsed;
use super::tree::{Entry, Kind, Tree};

/// Each `(` may start an arrow's parameters, so the parser reads what is inside once more for each.
const DEEPEST: usize = 1000;

/// What stands before the text, and after it.
type Frame = [&'static str; 2];
/// As Dwitter pastes it, so a dweet may close the function and open another.
const DWEET: Frame = ["function u(t){", "\n}"];
const SCRIPT: Frame = ["", ""];

fn parse<'a>(allocator: &'a Allocator, text: &str, [head, tail]: Frame, preserve_parens: bool) -> Option<Program<'a>> {
    if text.len() > longest_parsed() || deepest_brackets(text) > DEEPEST {
        return None;
    }
    let parser = Parser::new(allocator, allocator.alloc_concat_strs_array([head, text, tail]), SourceType::script());
    let parsed = parser.with_options(ParseOptions { preserve_parens, ..ParseOptions::default() }).parse();
    (!parsed.panicked && parsed.diagnostics.is_empty()).then_some(parsed.program)
}

fn deepest_brackets(text: &str) -> usize {
    let mut depth = 0usize;
    let mut deepest = 0;
    for byte in text.bytes() {
        depth = (depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        deepest = deepest.max(depth);
    }
    deepest
}

/// Gives `work` oxc's own tree of a script, with no nodes for brackets.
pub(crate) fn with_script<T>(text: &str, work: impl FnOnce(&Program) -> T) -> Option<T> {
    parse(&Allocator::default(), text, SCRIPT, false).as_ref().map(work)
}

/// Gives `work` a test of whether another text is this program, spelt differently.
pub(super) fn with_sameness<T>(text: &str, work: impl FnOnce(&mut dyn FnMut(&str) -> bool) -> T) -> Option<T> {
    let allocator = Allocator::default();
    let mut scratch = Allocator::default();
    let program = parse(&allocator, text, DWEET, false)?;
    Some(work(&mut |other| {
        scratch.reset();
        parse(&scratch, other, DWEET, false).is_some_and(|other| program.content_eq(&other))
    }))
}

impl Tree {
    /// Of a dweet, which is a function's body.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_in(text, DWEET)
    }

    /// Of a whole script, whose declarations are global.
    pub fn parse_script(text: &str) -> Option<Self> {
        Self::parse_in(text, SCRIPT)
    }

    fn parse_in(text: &str, frame: Frame) -> Option<Self> {
        let allocator = Allocator::default();
        let program = parse(&allocator, text, frame, true)?;
        let tree = Self { text: text.into(), comments: Vec::new(), property_names: Vec::new(), entries: Vec::new() };
        let mut builder = Builder { tree, head: frame[0].len(), open: Vec::new() };
        builder.tree.comments = program.comments.iter().map(|comment| builder.place(comment.span)).collect();
        builder.visit_program(&program);
        Some(builder.tree)
    }
}

struct Builder {
    tree: Tree,
    /// How many bytes stand before the text.
    head: usize,
    /// A node that is left out is open as `None`.
    open: Vec<Option<usize>>,
}

impl Builder {
    fn place(&self, span: Span) -> Range<usize> {
        let [start, end] =
            [span.start, span.end].map(|place| (place as usize).saturating_sub(self.head).min(self.tree.text.len()));
        start..end
    }
}

impl<'a> Visit<'a> for Builder {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let id = self.tree.entries.len();
        let parent = self.open.iter().rev().find_map(|&open| open);
        if let AstKind::IdentifierName(_) | AstKind::AssignmentTargetPropertyIdentifier(_) = node {
            self.tree.property_names.push(self.place(node.span()).start);
        }
        let is_declared = match node {
            AstKind::Function(function) => function.is_declaration(),
            AstKind::Class(class) => class.is_declaration(),
            _ => false,
        };
        let kind = kind(node);
        self.open.push(kind.map(|_| id));
        if let Some(kind) = kind {
            let span = self.place(node.span());
            self.tree.entries.push(Entry { kind, span, parent, children: Vec::new(), is_declared });
            if let Some(parent) = parent {
                self.tree.entries[parent].children.push(id);
            }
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
        Ast::BigIntLiteral(_) => Kind::BigInt,
        Ast::BooleanLiteral(boolean) => Kind::Boolean(boolean.value),
        Ast::StringLiteral(_) => Kind::Text,
        Ast::TemplateLiteral(_) => Kind::Template,
        Ast::TaggedTemplateExpression(_) => Kind::Tagged,
        Ast::ThisExpression(_) => Kind::This,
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
        Ast::Class(_) => Kind::Class,
        Ast::ArrayAssignmentTarget(_) | Ast::ObjectAssignmentTarget(_) | Ast::AssignmentTargetRest(_) => Kind::Pattern,
        Ast::AssignmentTargetWithDefault(_) | Ast::AssignmentTargetPropertyIdentifier(_) => Kind::Defaulted,
        Ast::AssignmentTargetPropertyProperty(_) => Kind::Keyed,
        Ast::Directive(_) => Kind::Directive,
        Ast::Program(_) | Ast::FunctionBody(_) | Ast::SwitchCase(_) | Ast::StaticBlock(_) => Kind::Body,
        Ast::BlockStatement(_) => Kind::Block,
        Ast::ExpressionStatement(_) => Kind::Effect,
        Ast::VariableDeclaration(_) => Kind::Declaration,
        Ast::VariableDeclarator(_) => Kind::Declarator,
        Ast::IfStatement(_) => Kind::If,
        Ast::ForStatement(head) => Kind::For([head.init.is_some(), head.test.is_some(), head.update.is_some()]),
        Ast::ForInStatement(_) | Ast::ForOfStatement(_) => Kind::ForEach,
        Ast::WhileStatement(_) => Kind::While,
        Ast::WithStatement(_) => Kind::With,
        Ast::SwitchStatement(_) => Kind::Switch,
        Ast::CatchClause(_) => Kind::Catch,
        Ast::ReturnStatement(_) => Kind::Return,
        Ast::EmptyStatement(_) => Kind::Empty,
        Ast::DoWhileStatement(_)
        | Ast::ContinueStatement(_)
        | Ast::BreakStatement(_)
        | Ast::DebuggerStatement(_)
        | Ast::LabeledStatement(_)
        | Ast::ThrowStatement(_)
        | Ast::TryStatement(_) => Kind::Statement,
        _ => Kind::Other,
    })
}
