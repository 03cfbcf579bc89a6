//! Operators, with their operands in either order where that means the same.

use super::Printer;
use super::layout::{Form, Level, Opening, Piece};
use crate::minify::syntax::{Kind, Node};

/// An operator's level, and the least that its left and right operands need.
fn levels(operator: &str) -> [Level; 3] {
    let (own, right) = match operator {
        // It mixes with neither `||` nor `&&`.
        "??" => return [Level::Nullish, Level::BitOr, Level::BitOr],
        "**" => return [Level::Power, Level::Postfix, Level::Power],
        "||" => (Level::Or, Level::And),
        "&&" => (Level::And, Level::BitOr),
        "|" => (Level::BitOr, Level::BitXor),
        "^" => (Level::BitXor, Level::BitAnd),
        "&" => (Level::BitAnd, Level::Equality),
        "==" | "!=" | "===" | "!==" => (Level::Equality, Level::Relation),
        "<<" | ">>" | ">>>" => (Level::Shift, Level::Sum),
        "+" | "-" => (Level::Sum, Level::Product),
        "*" | "/" | "%" => (Level::Product, Level::Power),
        _ => (Level::Relation, Level::Shift),
    };
    [own, own, right]
}

fn mirrored(operator: &'static str) -> &'static str {
    match operator {
        "<" => ">",
        ">" => "<",
        "<=" => ">=",
        ">=" => "<=",
        same => same,
    }
}

fn is_literal(node: &Node) -> bool {
    match node.kind {
        Kind::Unary("-") => is_literal(&node.children[0]),
        _ => matches!(node.kind, Kind::Number(_) | Kind::Text(_) | Kind::Boolean(_) | Kind::Null | Kind::Undefined),
    }
}

fn style(operator: &str, left: &Node, right: &Node) -> &'static str {
    match (operator, is_literal(left), is_literal(right)) {
        ("*", true, _) => "2*a",
        ("*", _, true) => "a*2",
        ("+", true, _) => "2+a",
        ("+", _, true) => "a+2",
        ("&" | "|" | "^", true, _) => "2&a",
        ("&" | "|" | "^", _, true) => "a&2",
        ("<" | ">" | "<=" | ">=", true, _) => "2>a",
        ("<" | ">" | "<=" | ">=", _, true) => "a<2",
        (_, true, _) => "2==a",
        (_, _, true) => "a==2",
        ("<" | "<=", ..) => "a<b",
        (">" | ">=", ..) => "b>a",
        _ => "",
    }
}

impl Printer<'_> {
    pub(super) fn binary(&mut self, operator: &'static str, left: &Node, right: &Node) -> Vec<Form> {
        let mut forms = vec![self.in_order(operator, left, right)];
        let would_need_brackets = matches!(left.kind, Kind::Binary(inner) if levels(inner)[0] == levels(operator)[0]);
        if !would_need_brackets && self.facts.may_swap(operator, [left, right]) {
            forms.push(self.in_order(mirrored(operator), right, left));
        }
        forms
    }

    fn in_order(&mut self, operator: &'static str, left: &Node, right: &Node) -> Form {
        let [own, for_left, for_right] = levels(operator);
        let for_left = if operator == "??" && left.kind == Kind::Logical("??") { own } else { for_left };
        // A word would be read as the flags of a regular expression.
        let is_regex = |node: &Node| matches!(&node.kind, Kind::Verbatim(text) if text.starts_with('/'));
        let gap = if operator.starts_with("in") && left.has(&is_regex, &|node| !node.is_function()) { " " } else { "" };
        let pieces = [self.operand(left, for_left), gap.into(), operator.into(), self.operand(right, for_right)];
        Form::new(own, pieces).styled(style(operator, left, right))
    }

    pub(super) fn update(&mut self, operator: &str, is_prefix: bool, is_unused: bool, target: &Node) -> Vec<Form> {
        let target = self.operand(target, Level::Postfix);
        let prefix = Form::new(Level::Unary, [operator.into(), target.clone()]).styled("++a");
        let postfix = Form::new(Level::Postfix, [target, operator.into()]).styled("a++");
        if is_unused { vec![postfix, prefix] } else { vec![if is_prefix { prefix } else { postfix }] }
    }

    pub(super) fn assignment(&mut self, operator: &str, target: &Node, value: &Node) -> Form {
        // A pattern cannot have brackets of its own, so they go around the whole.
        let is_object = target.kind == Kind::Object;
        let target: Piece = if is_object { self.object(&target.children) } else { self.any(target) };
        let form = Form::new(Level::Assignment, [target, operator.into(), self.item(value)]);
        Form { opening: if is_object { Opening::Brace } else { Opening::Plain }, ..form }
    }

    pub(super) fn conditional(&mut self, [test, yes, no]: [&Node; 3]) -> Vec<Form> {
        let [yes, no] = [self.item(yes), self.item(no)];
        let form = |test, yes, no| Form::new(Level::Conditional, [test, "?".into(), yes, ":".into(), no]);
        let mut forms = vec![form(self.operand(test, Level::Nullish), yes.clone(), no.clone())];
        let pairs = [["==", "!="], ["!=", "=="], ["===", "!=="], ["!==", "==="]];
        if let Some([_, opposite]) = pairs.into_iter().find(|[operator, _]| test.kind == Kind::Binary(operator)) {
            let opposite_test = self.binary(opposite, &test.children[0], &test.children[1]);
            let styles = if opposite.starts_with('=') { ["a!=b?", "a==b?"] } else { ["a==b?", "a!=b?"] };
            forms[0].style = styles[0];
            forms.push(form(self.choice(opposite_test), no, yes).styled(styles[1]));
        }
        forms
    }
}
