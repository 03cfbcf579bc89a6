//! Statements. What the rewrites joined with operators may be taken apart again, since that may deflate smaller.

use super::Printer;
use super::layout::{Form, Level, Opening, Piece};
use crate::minify::syntax::{Kind, Node};

/// A statement, and perhaps the same as a row of several.
struct Statement {
    single: Piece,
    several: Option<(Piece, [&'static str; 2])>,
}

/// The styles of one statement, and of several.
const COMMAS: [&str; 2] = ["a,b", "a;b"];
const HEADS: [&str; 2] = ["if(a,b)", "a;if(b)"];
const RETURNS: [&str; 2] = ["return a?b:c", "if(a)return b"];

impl From<Piece> for Statement {
    fn from(single: Piece) -> Self {
        Self { single, several: None }
    }
}

/// Whether an `else` after it would be taken by an `if` inside it.
fn ends_open(statement: &Node) -> bool {
    match (&statement.kind, statement.children.last()) {
        (Kind::If, Some(no)) => no.children.is_empty() || ends_open(no),
        (Kind::For | Kind::ForEach(_) | Kind::With | Kind::Labeled(_), Some(body)) => ends_open(body),
        (Kind::Block, Some(only)) => statement.children.len() == 1 && ends_open(only),
        _ => false,
    }
}

/// Whether it is an expression that may be written as an `if`.
fn is_branch(expression: &Node) -> bool {
    matches!(expression.kind, Kind::Logical("&&" | "||") | Kind::Conditional)
}

impl Printer<'_> {
    pub(super) fn list(&mut self, statements: &[Node]) -> Piece {
        let mut pieces = Vec::new();
        for statement in statements {
            let statement = self.statement(statement, false);
            pieces.push(self.either(statement, ["", ""]));
        }
        self.row(pieces)
    }

    pub(super) fn braced(&mut self, block: &Node) -> Piece {
        let statements = self.list(&block.children);
        self.row(["{".into(), statements, "}".into()])
    }

    /// As one statement, or as several between these braces.
    fn either(&mut self, statement: Statement, [open, close]: [&str; 2]) -> Piece {
        let Some((several, styles)) = statement.several else { return statement.single };
        let several = Form::whole([open.into(), several, close.into()]);
        self.choice([Form::whole([statement.single]).styled(styles[0]), several.styled(styles[1])])
    }

    fn body(&mut self, block: &Node, is_before_else: bool) -> Piece {
        match &block.children[..] {
            [] => ";".into(),
            [only] if !(only.is_lexical() || is_before_else && ends_open(only)) => {
                let statement = self.statement(only, is_before_else);
                self.either(statement, ["{", "}"])
            }
            _ => self.braced(block),
        }
    }

    fn statement(&mut self, node: &Node, is_before_else: bool) -> Statement {
        let pieces = match (&node.kind, &node.children[..]) {
            (Kind::Effect, [expression]) => return self.effect(expression, is_before_else),
            (Kind::Return, [value]) => return self.result(value),
            (Kind::Throw, [value]) => return self.headed(value, "throw", Piece::End),
            (Kind::If, [test, yes, no]) => {
                let mut rest = vec![")".into(), self.body(yes, !no.children.is_empty())];
                if !no.children.is_empty() {
                    rest.extend(["else".into(), self.body(no, is_before_else)]);
                }
                let rest = self.row(rest);
                return self.headed(test, "if(", rest);
            }
            (Kind::For, [start, test, update, body]) => {
                return self.repetition([start, test, update], body, is_before_else);
            }
            (Kind::Declaration(keyword), declarators) => return self.declaration(keyword, declarators),
            (Kind::ForEach(word), [target, object, body]) => vec![
                if *word == "await" { "for await(" } else { "for(" }.into(),
                self.start(target),
                if *word == "in" { "in" } else { "of" }.into(),
                self.item(object),
                ")".into(),
                self.body(body, is_before_else),
            ],
            (Kind::DoWhile, [body, test]) => {
                vec!["do".into(), self.body(body, false), "while(".into(), self.any(test), ")".into(), Piece::End]
            }
            (Kind::With, [object, body]) => {
                vec!["with(".into(), self.any(object), ")".into(), self.body(body, is_before_else)]
            }
            (Kind::Switch, [value, cases @ ..]) => {
                vec!["switch(".into(), self.any(value), "){".into(), self.list(cases), "}".into()]
            }
            (Kind::Case, [test, statements @ ..]) => {
                let word = if test.is_absent() { "default" } else { "case" };
                vec![word.into(), self.any(test), ":".into(), self.list(statements)]
            }
            (Kind::Try, [tried, catch, finally]) => {
                let mut pieces = vec!["try".into(), self.braced(tried)];
                if let [target, block] = &catch.children[..] {
                    let [open, close] = if target.is_absent() { ["", ""] } else { ["(", ")"] };
                    pieces.extend(["catch".into(), open.into(), self.any(target), close.into(), self.braced(block)]);
                }
                if !finally.is_absent() {
                    pieces.extend(["finally".into(), self.braced(finally)]);
                }
                pieces
            }
            (Kind::Labeled(label), [inner]) => {
                vec![(**label).into(), ":".into(), self.statement(inner, is_before_else).single]
            }
            (Kind::Jump(word, label), _) => vec![(*word).into(), (**label).into(), Piece::End],
            (Kind::Declared, [definition]) => vec![self.definition(definition)],
            (Kind::UseStrict, _) => vec!["\"use strict\"".into(), Piece::End],
            _ => vec![self.braced(node)],
        };
        self.row(pieces).into()
    }

    fn effect(&mut self, expression: &Node, is_before_else: bool) -> Statement {
        let plain = Form::whole([Piece::Guard(Opening::Keyword), self.any(expression), Piece::End]);
        let mut branch = |node, is_before_else| {
            let statement = self.effect(node, is_before_else);
            self.either(statement, ["{", "}"])
        };
        let (forms, styles) = match (&expression.kind, &expression.children[..]) {
            (Kind::Sequence, items) => {
                return Statement { single: self.choice([plain]), several: Some((self.effects(items), COMMAS)) };
            }
            (Kind::Logical("&&"), [test, yes]) if !is_before_else => {
                let yes = branch(yes, false);
                (vec!["if(".into(), self.any(test), ")".into(), yes], ["a&&b", "if(a)b"])
            }
            (Kind::Logical("||"), [test, no]) if !is_before_else => {
                let no = branch(no, false);
                (vec!["if(!".into(), self.operand(test, Level::Unary), ")".into(), no], ["a||b", "if(!a)b"])
            }
            (Kind::Conditional, [test, yes, no]) => {
                let [yes, no] = [branch(yes, true), branch(no, is_before_else)];
                (vec!["if(".into(), self.any(test), ")".into(), yes, "else".into(), no], ["a?b:c", "if(a)b;else c"])
            }
            _ => return self.choice([plain]).into(),
        };
        self.choice([plain.styled(styles[0]), Form::whole(forms).styled(styles[1])]).into()
    }

    /// Each as a statement, though a comma may stand between two that stay expressions.
    fn effects(&mut self, items: &[Node]) -> Piece {
        let mut pieces = Vec::new();
        for run in items.chunk_by(|a, b| !is_branch(a) && !is_branch(b)) {
            if let [only] = run {
                pieces.push(self.effect(only, false).single);
                continue;
            }
            pieces.extend([Piece::Guard(Opening::Keyword), self.item(&run[0])]);
            for item in &run[1..] {
                let semicolon = Form::whole([Piece::End, Piece::Guard(Opening::Keyword)]).styled(COMMAS[1]);
                pieces.extend([self.choice([semicolon, Form::whole([",".into()]).styled(COMMAS[0])]), self.item(item)]);
            }
            pieces.push(Piece::End);
        }
        self.row(pieces)
    }

    /// A statement that starts by working out `head`. If that is a sequence, all but its last item may come before.
    fn headed(&mut self, head: &Node, start: &str, rest: Piece) -> Statement {
        let whole = self.any(head);
        let single = self.row([start.into(), whole, rest.clone()]);
        let (Kind::Sequence, [before @ .., last]) = (&head.kind, &head.children[..]) else { return single.into() };
        let several = [self.effects(before), start.into(), self.any(last), rest];
        Statement { single, several: Some((self.row(several), HEADS)) }
    }

    fn result(&mut self, value: &Node) -> Statement {
        let (Kind::Conditional, [test, yes, no]) = (&value.kind, &value.children[..]) else {
            return self.headed(value, "return", Piece::End);
        };
        let [yes, no] = [self.result(yes), self.result(no)];
        let several =
            ["if(".into(), self.any(test), ")".into(), self.either(yes, ["{", "}"]), self.either(no, ["", ""])];
        Statement { several: Some((self.row(several), RETURNS)), ..self.headed(value, "return", Piece::End) }
    }

    fn repetition(&mut self, [start, test, update]: [&Node; 3], body: &Node, is_before_else: bool) -> Statement {
        let body = self.body(body, is_before_else);
        let rest = [";".into(), self.any(test), ";".into(), self.any(update), ")".into(), body.clone()];
        let rest = self.row(rest);
        let mut bare = vec![Form::whole(["for(".into(), rest.clone()]).styled("for(;a;)")];
        if update.is_absent() && !test.is_absent() {
            bare.push(Form::whole(["while(".into(), self.any(test), ")".into(), body]).styled("while(a)"));
        }
        let several = match (&start.kind, &start.children[..]) {
            (Kind::Absent, _) => return self.choice(bare).into(),
            (Kind::Sequence, [before @ .., last]) => {
                Some(vec![self.effects(before), "for(".into(), self.start(last), rest.clone()])
            }
            (Kind::Declaration("var"), [before @ .., last]) if !before.is_empty() => {
                let before = self.declaration("var", before).single;
                Some(vec![before, "for(var".into(), self.declarator(last, true), rest.clone()])
            }
            (Kind::Declaration(_), _) => None,
            _ => Some(vec![self.effect(start, false).single, self.choice(bare)]),
        };
        let single = ["for(".into(), self.start(start), rest];
        Statement { single: self.row(single), several: several.map(|pieces| (self.row(pieces), ["for(a;", "a;for(;"])) }
    }

    /// What follows `for(`, where an `in` needs brackets.
    fn start(&mut self, node: &Node) -> Piece {
        let Kind::Declaration(keyword) = node.kind else {
            return self.operand(node, level_in_head(node, Level::Sequence));
        };
        let mut pieces = vec![keyword.into()];
        pieces.extend(node.children.iter().flat_map(|it| [",".into(), self.declarator(it, true)]).skip(1));
        self.row(pieces)
    }

    fn declarator(&mut self, declarator: &Node, is_in_head: bool) -> Piece {
        let [target, value] = [0, 1].map(|place| &declarator.children[place]);
        let least = if is_in_head { level_in_head(value, Level::Assignment) } else { Level::Assignment };
        let pieces = [self.any(target), if value.is_absent() { "" } else { "=" }.into(), self.operand(value, least)];
        self.row(pieces)
    }

    fn declaration(&mut self, keyword: &str, declarators: &[Node]) -> Statement {
        let mut joined = vec![keyword.into()];
        let mut apart = joined.clone();
        for (place, declarator) in declarators.iter().enumerate() {
            if place > 0 {
                let again = Form::whole([Piece::End, keyword.into()]).styled("let a;let b");
                joined.push(",".into());
                apart.push(self.choice([again, Form::whole([",".into()]).styled("let a,b")]));
            }
            let declarator = self.declarator(declarator, false);
            joined.push(declarator.clone());
            apart.push(declarator);
        }
        joined.push(Piece::End);
        apart.push(Piece::End);
        let several = (declarators.len() > 1).then(|| (self.row(apart), ["let a,b", "let a;let b"]));
        Statement { single: self.row(joined), several }
    }
}

fn level_in_head(node: &Node, usual: Level) -> Level {
    let is_open = |node: &Node| !matches!(node.kind, Kind::Function(flavor) if !flavor.is_arrow);
    if node.has(&|node| node.kind == Kind::Binary("in"), &is_open) { Level::Shift } else { usual }
}
