//! Statements.

use oxc_ast::ast::{self, Statement as Js};

use super::Reader;
use crate::minify::syntax::{Kind, Node};

impl Reader<'_> {
    /// Of the directives, only a `'use strict'` that changes something is kept.
    pub(super) fn body(&mut self, directives: &[ast::Directive], statements: &[Js]) -> Node {
        let was_strict = self.is_strict;
        self.is_strict |= directives.iter().any(ast::Directive::is_use_strict);
        let directive = (self.is_strict && !was_strict).then(|| Kind::UseStrict.alone());
        let block = self.list(Kind::Block, directive, statements);
        self.is_strict = was_strict;
        block
    }

    fn list(&mut self, kind: Kind, first: Option<Node>, statements: &[Js]) -> Node {
        kind.with(first.into_iter().chain(statements.iter().map(|it| self.statement(it))).collect::<Vec<_>>())
    }

    fn block(&mut self, statement: &Js) -> Node {
        if matches!(statement, Js::FunctionDeclaration(_)) {
            return self.refuse("a function as the whole body of an `if`");
        }
        let node = self.statement(statement);
        if node.kind == Kind::Block { node } else { Kind::Block.with([node]) }
    }

    fn statement(&mut self, statement: &Js) -> Node {
        let jump = |word, label: &Option<ast::LabelIdentifier>| {
            Kind::Jump(word, label.as_ref().map_or("", |label| label.name.as_str()).into()).alone()
        };
        match statement {
            Js::BlockStatement(it) => self.list(Kind::Block, None, &it.body),
            Js::EmptyStatement(_) | Js::DebuggerStatement(_) => Kind::Block.alone(),
            Js::ExpressionStatement(it) => Kind::Effect.with([self.expression(&it.expression)]),
            Js::VariableDeclaration(it) => self.declaration(it),
            Js::FunctionDeclaration(it) => Kind::Declared.with([self.function(it)]),
            Js::ClassDeclaration(it) => Kind::Declared.with([self.class(it)]),
            Js::BreakStatement(it) => jump("break", &it.label),
            Js::ContinueStatement(it) => jump("continue", &it.label),
            Js::ReturnStatement(it) => Kind::Return.with([self.optional(it.argument.as_ref())]),
            Js::ThrowStatement(it) => Kind::Throw.with([self.expression(&it.argument)]),
            Js::IfStatement(it) => {
                let [test, yes] = [self.expression(&it.test), self.block(&it.consequent)];
                Kind::If.with([test, yes, it.alternate.as_ref().map_or(Kind::Block.alone(), |no| self.block(no))])
            }
            Js::WhileStatement(it) => {
                Kind::For.with([Node::default(), self.expression(&it.test), Node::default(), self.block(&it.body)])
            }
            Js::DoWhileStatement(it) => Kind::DoWhile.with([self.block(&it.body), self.expression(&it.test)]),
            Js::ForStatement(it) => {
                let start = match &it.init {
                    Some(ast::ForStatementInit::VariableDeclaration(it)) => self.declaration(it),
                    other => self.optional(other.as_ref().and_then(ast::ForStatementInit::as_expression)),
                };
                let [test, update] = [&it.test, &it.update].map(|part| self.optional(part.as_ref()));
                Kind::For.with([start, test, update, self.block(&it.body)])
            }
            Js::ForInStatement(it) => self.for_each("in", &it.left, &it.right, &it.body),
            Js::ForOfStatement(it) => {
                self.for_each(if it.r#await { "await" } else { "of" }, &it.left, &it.right, &it.body)
            }
            Js::WithStatement(it) => Kind::With.with([self.expression(&it.object), self.block(&it.body)]),
            Js::LabeledStatement(it) if matches!(it.body, Js::FunctionDeclaration(_)) => {
                self.refuse("a label on a function")
            }
            Js::LabeledStatement(it) => Kind::Labeled(it.label.name.as_str().into()).with([self.statement(&it.body)]),
            Js::SwitchStatement(it) => {
                let mut parts = vec![self.expression(&it.discriminant)];
                for case in &it.cases {
                    let test = self.optional(case.test.as_ref());
                    parts.push(self.list(Kind::Case, Some(test), &case.consequent));
                }
                Kind::Switch.with(parts)
            }
            Js::TryStatement(it) => {
                let tried = self.list(Kind::Block, None, &it.block.body);
                let catch = it.handler.as_ref().map(|handler| {
                    let target = handler.param.as_ref().map(|it| self.binding(&it.pattern)).unwrap_or_default();
                    Kind::Catch.with([target, self.list(Kind::Block, None, &handler.body.body)])
                });
                let finally = it.finalizer.as_ref().map(|block| self.list(Kind::Block, None, &block.body));
                Kind::Try.with([tried, catch.unwrap_or_default(), finally.unwrap_or_default()])
            }
            _ => self.refuse("an import or an export"),
        }
    }

    fn for_each(
        &mut self,
        word: &'static str,
        left: &ast::ForStatementLeft,
        right: &ast::Expression,
        body: &Js,
    ) -> Node {
        let target = match left {
            ast::ForStatementLeft::VariableDeclaration(it) => self.declaration(it),
            target => self.target(target.to_assignment_target()),
        };
        Kind::ForEach(word).with([target, self.expression(right), self.block(body)])
    }

    fn declaration(&mut self, declaration: &ast::VariableDeclaration) -> Node {
        if declaration.kind.is_using() {
            return self.refuse("a `using` declaration");
        }
        let declarators = declaration.declarations.iter();
        let declarators =
            declarators.map(|it| Kind::Declarator.with([self.binding(&it.id), self.optional(it.init.as_ref())]));
        Kind::Declaration(declaration.kind.as_str()).with(declarators.collect::<Vec<_>>())
    }
}
