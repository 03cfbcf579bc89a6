//! One statement, whose parts are simple already. An empty block stands for none.

use super::Rewriter;
use super::conditions::{negated, negation_cost};
use super::constants::truth_of;
use crate::minify::scopes::hoisted;
use crate::minify::syntax::{Kind, Node, Role};

pub(super) fn ends_with_jump(block: &Node) -> bool {
    block.children.last().is_some_and(is_jump)
}

pub(super) fn is_jump(statement: &Node) -> bool {
    matches!(statement.kind, Kind::Return | Kind::Throw | Kind::Jump(..))
}

/// The one statement of a block, if it is of this kind.
pub(super) fn only<'a>(block: &'a mut Node, kind: &Kind) -> Option<&'a mut Node> {
    match &mut block.children[..] {
        [only] if only.kind == *kind => Some(only),
        _ => None,
    }
}

/// What must stay of a statement that never runs.
pub(super) fn remains(statement: Node) -> Node {
    if statement.is_lexical() || statement.has(&|node| node.kind == Kind::Declared, &|node| !node.is_function()) {
        return statement;
    }
    let mut variables = Vec::new();
    hoisted(&statement, &mut variables);
    let declarator = |id| Kind::Declarator.with([Kind::Name(id).alone(), Node::default()]);
    Kind::Declaration("var").with(variables.into_iter().map(declarator).collect::<Vec<_>>())
}

impl Rewriter<'_> {
    pub(super) fn statement(&self, mut node: Node) -> Node {
        match node.kind {
            Kind::Effect => self.effect(node.children[0].take()),
            Kind::Block => Kind::Block.with(self.list(node.children)),
            Kind::Case => {
                let statements = self.list(node.children.split_off(1));
                node.children.extend(statements);
                node
            }
            Kind::Switch => {
                if let [_, .., last] = &mut node.children[..] {
                    last.children.pop_if(|statement| statement.kind == Kind::Jump("break", "".into()));
                }
                node.children
                    .pop_if(|last| last.kind == Kind::Case && matches!(&last.children[..], [test] if test.is_absent()));
                node
            }
            Kind::If => self.branch(node),
            Kind::For | Kind::ForEach(_) | Kind::DoWhile => self.repetition(node),
            Kind::Return if node.children[0].kind == Kind::Undefined => Kind::Return.with([Node::default()]),
            Kind::Declaration("const") => {
                let mut variables = Vec::new();
                node.targets(&mut variables);
                let is_left_alone =
                    |id: usize| self.facts.usage[id].writes == 0 && !self.facts.variables[id].is_exposed;
                if variables.into_iter().all(is_left_alone) {
                    Kind::Declaration("let").with(node.children)
                } else {
                    node
                }
            }
            Kind::Catch => {
                if node.children[0].variable().is_some_and(|id| self.is_unused(id)) {
                    node.children[0].take();
                }
                node
            }
            _ => node,
        }
    }

    pub(super) fn is_unused(&self, id: usize) -> bool {
        let usage = &self.facts.usage[id];
        usage.reads + usage.writes == 0 && !self.facts.variables[id].is_exposed
    }

    pub(super) fn effect(&self, expression: Node) -> Node {
        match self.effects(expression) {
            nothing if nothing.is_absent() => Kind::Block.alone(),
            call if self.is_block_in_disguise(&call) => self.dissolved(call),
            expression => Kind::Effect.with([expression]),
        }
    }

    /// Whether it calls a function at once, with a value for each parameter, and that function could be a block.
    fn is_block_in_disguise(&self, call: &Node) -> bool {
        let (Kind::Call { .. }, [callee, arguments @ ..]) = (&call.kind, &call.children[..]) else { return false };
        let needs_function = |node: &Node| {
            matches!(node.kind, Kind::Return | Kind::Declaration("var") | Kind::Declared | Kind::Labeled(_))
        };
        let is_plain = |parameter: &Node| parameter.variable().is_some_and(|id| !self.facts.variables[id].is_pinned);
        self.may_dissolve(callee)
            && callee.children[1].children.len() == arguments.len()
            && callee.children[1].children.iter().all(is_plain)
            && arguments.iter().all(|argument| argument.kind != Kind::Spread && !argument.is_anonymous())
            && !callee.children[2].has(&needs_function, &|node| !node.is_function())
    }

    fn dissolved(&self, mut call: Node) -> Node {
        let arguments = call.children.split_off(1);
        let [_, parameters, body] = call.children[0].take_children();
        let declarators =
            parameters.children.into_iter().zip(arguments).map(|pair| Kind::Declarator.with(<[Node; 2]>::from(pair)));
        Kind::Block.with(self.list(vec![Kind::Declaration("let").with(declarators.collect::<Vec<_>>()), body]))
    }

    pub(super) fn branch(&self, mut node: Node) -> Node {
        let [mut test, mut yes, mut no] = node.take_children();
        let last = if test.kind == Kind::Sequence { test.children.last() } else { Some(&test) };
        if let Some(truth) = last.and_then(truth_of) {
            let (taken, skipped) = if truth { (&mut yes, &mut no) } else { (&mut no, &mut yes) };
            if !skipped.has(&|node| node.kind == Kind::Declared, &|node| !node.is_function()) {
                return Kind::Block.with(self.list(vec![self.effect(test), taken.take(), remains(skipped.take())]));
            }
        }
        let expression = |block: &mut Node| block.children.is_empty() || only(block, &Kind::Effect).is_some();
        if expression(&mut yes) && expression(&mut no) {
            let [yes, no] =
                [yes, no].map(|mut block| block.children.pop().map(|mut it| it.children[0].take()).unwrap_or_default());
            return self.effect(Kind::Conditional.with([test, yes, no]));
        }
        let is_better_turned = match (ends_with_jump(&yes), ends_with_jump(&no)) {
            _ if yes.children.is_empty() || no.children.is_empty() => yes.children.is_empty(),
            (false, true) => negation_cost(&test) <= 1,
            (true, _) => false,
            (false, false) => negation_cost(&test) < 0,
        };
        if is_better_turned {
            test = negated(test);
            std::mem::swap(&mut yes, &mut no);
        }
        if no.children.is_empty()
            && let Some(inner) = only(&mut yes, &Kind::If).filter(|inner| inner.children[2].children.is_empty())
        {
            inner.children[0] = self.logical("&&", test, inner.children[0].take(), Role::Test);
            return inner.take();
        }
        if ends_with_jump(&yes) && !no.children.is_empty() {
            return Kind::Block.with([Kind::If.with([test, yes, Kind::Block.alone()]), no]);
        }
        Kind::If.with([test, yes, no])
    }

    fn repetition(&self, mut node: Node) -> Node {
        let body = if node.kind == Kind::DoWhile { 0 } else { node.children.len() - 1 };
        self.trim_tail(&mut node.children[body], &Kind::Jump("continue", "".into()).alone());
        if node.kind == Kind::For {
            for place in [0, 2] {
                node.children[place] = self.effects(node.children[place].take());
            }
            if truth_of(&node.children[1]) == Some(true) {
                node.children[1].take();
            }
        }
        node
    }
}
