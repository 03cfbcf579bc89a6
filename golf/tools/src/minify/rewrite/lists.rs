//! Statements in a row.

use super::conditions::{negated, sequence};
use super::statements::{is_jump, only, remains};
use super::{Rewriter, Step};
use crate::minify::syntax::{Kind, Node, Role};

/// A round nests no more statements of one list in each other than this.
const MOST_NESTED: usize = 30;

/// The expression that a statement works out first, and only once.
fn head(statement: &mut Node) -> Option<&mut Node> {
    match statement.kind {
        Kind::Effect | Kind::Return | Kind::Throw | Kind::If | Kind::Switch | Kind::For => {
            Some(&mut statement.children[0])
                .filter(|head| !head.is_absent() && !matches!(head.kind, Kind::Declaration(_)))
        }
        _ => None,
    }
}

/// As with `if(a)break` and `if(b)break`.
fn is_same_exit(first: &Node, second: &Node) -> bool {
    second.kind == Kind::If
        && matches!(&first.children[1].children[..], [only] if is_jump(only))
        && first.children[2].children.is_empty()
        && first.children[1..] == second.children[1..]
}

impl Rewriter<'_> {
    pub(super) fn list(&self, statements: Vec<Node>) -> Vec<Node> {
        let mut joined = Vec::new();
        let mut is_dead = false;
        statements.into_iter().for_each(|statement| self.add(statement, &mut joined, &mut is_dead));
        self.join_returns(&mut joined);
        joined
    }

    fn add(&self, statement: Node, list: &mut Vec<Node>, is_dead: &mut bool) {
        let statement = if *is_dead { remains(statement) } else { statement };
        *is_dead |= is_jump(&statement);
        match statement.kind {
            Kind::Block if !statement.children.iter().any(Node::is_lexical) || self.may_open(&statement) => {
                statement.children.into_iter().for_each(|inner| self.add(inner, list, is_dead));
            }
            Kind::Declaration(keyword) => {
                statement.children.into_iter().for_each(|declarator| self.declare(keyword, declarator, list));
            }
            Kind::Declared if statement.children[0].children[0].variable().is_some_and(|id| self.is_unused(id)) => {
                list.extend(Some(statement).filter(|statement| !self.facts.is_quiet(&statement.children[0])));
            }
            _ => self.append(statement, list),
        }
    }

    /// Whether what a block declares may be declared outside it. A pinned name might hide another there.
    fn may_open(&self, block: &Node) -> bool {
        let mut variables = Vec::new();
        block.children.iter().for_each(|statement| statement.targets(&mut variables));
        self.facts.may_move_code
            && block
                .children
                .iter()
                .all(|statement| !matches!(statement.kind, Kind::Declared | Kind::Declaration("const")))
            && variables.into_iter().all(|id| !self.facts.variables[id].is_pinned)
    }

    fn declare(&self, keyword: &'static str, mut declarator: Node, list: &mut Vec<Node>) {
        if let Some(id) = declarator.children[0].variable() {
            if self.is_unused(id) {
                let effects = self.effects(declarator.children[1].take());
                if !effects.is_absent() {
                    self.append(Kind::Effect.with([effects]), list);
                }
                return;
            }
            if keyword == "let" && declarator.children[1].kind == Kind::Undefined {
                declarator.children[1].take();
            }
            self.collapse_into(&mut declarator.children[1], list);
        }
        match list.last_mut() {
            Some(last) if last.kind == Kind::Declaration(keyword) => last.children.push(declarator),
            _ => list.push(Kind::Declaration(keyword).with([declarator])),
        }
    }

    fn append(&self, mut statement: Node, list: &mut Vec<Node>) {
        let has_head = head(&mut statement).map(|head| self.collapse_into(head, list)).is_some();
        let is_loop = statement.kind == Kind::For;
        let Some(last) = list.last_mut() else { return list.push(statement) };
        match (&last.kind, statement.children.first().map(|first| &first.kind)) {
            (Kind::Declaration("var"), Some(Kind::Absent | Kind::Declaration("var"))) if is_loop => {
                last.children.append(&mut statement.children[0].children);
                statement.children[0] = last.take();
                *last = statement;
            }
            (Kind::Effect, Some(first)) if is_loop && *first == Kind::Absent || has_head => {
                statement.children[0] = self.joined(last.children[0].take(), statement.children[0].take());
                *last = statement;
            }
            (Kind::If, _) if is_same_exit(last, &statement) => {
                last.children[0] =
                    self.logical("||", last.children[0].take(), statement.children[0].take(), Role::Test);
            }
            _ => list.push(statement),
        }
    }

    /// `if(a)return b;return c` is `return a?b:c`.
    fn join_returns(&self, list: &mut Vec<Node>) {
        for _ in 0..MOST_NESTED {
            let [.., branch, last] = &mut list[..] else { return };
            if branch.kind != Kind::If || last.kind != Kind::Return || !branch.children[2].children.is_empty() {
                return;
            }
            let Some(first) = only(&mut branch.children[1], &Kind::Return) else { return };
            if first.children[0].is_absent() || last.children[0].is_absent() {
                return;
            }
            let yes = first.children[0].take();
            let value = self.conditional(branch.children[0].take(), yes, last.children[0].take(), Role::Value);
            list.truncate(list.len() - 2);
            self.append(Kind::Return.with([value]), list);
        }
    }

    /// Takes out each `exit` that the end of the block makes needless: a `return` or a `continue`.
    pub(super) fn trim_tail(&self, block: &mut Node, exit: &Node) {
        let mut statements = std::mem::take(&mut block.children);
        statements.pop_if(|last| last == exit);
        if let Some(mut last) = statements.pop_if(|last| last.kind == Kind::If) {
            last.children[1..].iter_mut().for_each(|branch| self.trim_tail(branch, exit));
            statements.push(self.branch(last));
        }
        let exits = |statement: &Node| {
            statement.kind == Kind::If
                && statement.children[1].children.last() == Some(exit)
                && statement.children[2].children.is_empty()
        };
        for _ in (0..MOST_NESTED).filter(|_| self.plan.has(Step::NestAfterJumps)) {
            let Some(place) = statements.iter().rposition(|statement| exits(statement) || !self.may_nest(statement))
            else {
                break;
            };
            if !exits(&statements[place]) {
                break;
            }
            let rest = Kind::Block.with(self.list(statements.split_off(place + 1)));
            let [test, mut yes, _] = statements[place].take_children();
            yes.children.pop();
            let parts = if yes.children.is_empty() { [negated(test), rest, yes] } else { [test, yes, rest] };
            statements[place] = self.branch(Kind::If.with(parts));
        }
        block.children = self.list(statements);
    }

    /// Whether all that uses what it declares would still see that, if it went into a block with all that follows it.
    fn may_nest(&self, statement: &Node) -> bool {
        let mut variables = Vec::new();
        if statement.is_lexical() {
            statement.targets(&mut variables);
        }
        statement.kind != Kind::Declared && variables.into_iter().all(|id| !self.facts.usage[id].is_mentioned_early)
    }

    /// One expression after another, whose value is that of the second.
    pub(super) fn joined(&self, mut first: Node, mut second: Node) -> Node {
        if self.plan.has(Step::FoldAssignments) {
            self.fold_assignment(&mut first, &mut second);
        }
        sequence(first, second)
    }
}
