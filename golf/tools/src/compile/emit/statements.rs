//! Statements, loops and functions.

use adit_formula::internal::Op;

use super::Emitter;
use super::code::{ASSIGNMENT, Code};
use crate::compile::Target;
use crate::compile::tree::{Kind, Node, VariableId};

/// Where a statement's value goes.
#[derive(Clone, Copy)]
pub(super) enum Sink {
    Nothing,
    Result,
    Variable(VariableId),
}

pub(super) fn needs_statements(node: &Node) -> bool {
    node.runs_any(&|it| it.is_loop() || matches!(it.kind, Kind::Return | Kind::Break))
}

/// Two of these in a row can be `x = y = 0`.
fn constant_setting(node: &Node) -> Option<(VariableId, &Node)> {
    let (&Kind::Let(variable) | &Kind::Set(variable), [value]) = (&node.kind, &node.children[..]) else { return None };
    (value.is_literal() && !value.is_nil()).then_some((variable, value))
}

impl Emitter<'_> {
    /// The variables that need `let`, and that no inner loop or function has a place for.
    fn locals_of(&self, node: &Node, locals: &mut Vec<String>) {
        if matches!(node.kind, Kind::Let(_) | Kind::Unpack(_)) {
            let own = node.declared().into_iter().filter(|it| self.names.local.contains(it));
            locals.extend(own.map(|variable| self.names.name(variable).into()));
        }
        let has_body = node.is_loop() || node.is_function();
        let count = node.children.len().saturating_sub(has_body.into());
        node.children[..count].iter().for_each(|child| self.locals_of(child, locals));
    }

    /// Of a function, a loop or the whole program, without braces.
    pub(super) fn body(&mut self, block: &Node, sink: Sink) -> String {
        let mut locals = Vec::new();
        self.locals_of(block, &mut locals);
        let declaration = if locals.is_empty() { String::new() } else { format!("let {};", locals.join(",")) };
        declaration + &self.statement(block, sink)
    }

    pub(super) fn function(&mut self, node: &Node) -> Code {
        let returns_array = self.layout.form(node).returns_array;
        let outer = std::mem::replace(&mut self.returns_array, returns_array);
        let mut body = self.body(&node.children[0], Sink::Nothing);
        if returns_array && node.children[0].children.last().is_none_or(|last| last.kind != Kind::Return) {
            body += "return[];";
        }
        self.returns_array = outer;
        let parameters: Vec<&str> = node.declared().into_iter().map(|it| self.names.name(it)).collect();
        Code::new(format!("({})=>{{{body}}}", parameters.join(",")), ASSIGNMENT)
    }

    /// For a value that has a loop in it.
    pub(super) fn in_own_function(&mut self, node: &Node) -> Code {
        let outer = std::mem::replace(&mut self.returns_array, false);
        let body = self.statement(node, Sink::Result);
        self.returns_array = outer;
        Code::atom(format!("(()=>{{{body}}})()"))
    }

    pub(super) fn statement(&mut self, node: &Node, sink: Sink) -> String {
        let text = self.unmarked_statement(node, sink);
        self.origins.marked(node.origin, &text)
    }

    fn unmarked_statement(&mut self, node: &Node, sink: Sink) -> String {
        let is_unused = matches!(sink, Sink::Nothing);
        match (&node.kind, &node.children[..]) {
            (Kind::Block, [others @ .., last]) => {
                let mut text = String::new();
                for (other, next) in others.iter().zip(&node.children[1..]) {
                    text += &match (constant_setting(other), constant_setting(next)) {
                        (Some((variable, value)), Some((_, same)))
                            if value.is_same(same) && (is_unused || !std::ptr::eq(next, last)) =>
                        {
                            self.origins.marked(other.origin, &format!("{}=", self.names.name(variable)))
                        }
                        _ => self.statement(other, Sink::Nothing),
                    };
                }
                text + &self.statement(last, sink)
            }
            (Kind::Block | Kind::Constant(_) | Kind::Let(_), []) if is_unused => String::new(),
            (Kind::If, [test, yes, no]) if is_unused || needs_statements(node) => {
                let test = self.test(test).text;
                format!("if({test}){{{}}}else{{{}}}", self.statement(yes, sink), self.statement(no, sink))
            }
            (&Kind::Let(variable), [value]) if value.is_nil() && self.may_be_declared(variable) => {
                format!("var {};", self.names.name(variable))
            }
            (&Kind::Let(variable) | &Kind::Set(variable), [value]) if needs_statements(value) => {
                self.statement(value, Sink::Variable(variable))
            }
            (Kind::Return, values) if self.returns_array => {
                format!("return[{}];", Code::list(values.iter().map(|value| self.value(value))))
            }
            (Kind::Return, [value]) => self.statement(value, Sink::Result),
            (Kind::Return, _) => "return;".into(),
            (Kind::Break, _) => "break;".into(),
            (Kind::Loop, [body]) => self.plain_loop(body),
            (&Kind::For(variable), [start, end, step, body]) => {
                let head = self.counting(variable, start, end, step);
                format!("for({}{head}){{{}}}", self.keyword_for(variable), self.body(body, Sink::Nothing))
            }
            (Kind::Each { .. }, _) => self.each(node),
            _ => match sink {
                Sink::Nothing => self.effect(node).text + ";",
                Sink::Result => format!("return {};", self.shallow_value(node).text),
                Sink::Variable(variable) => self.shallow_value(node).stored_in(self.names.name(variable)).text + ";",
            },
        }
    }

    /// A variable that lasts and has a name of its own starts as undefined, if it is only declared.
    fn may_be_declared(&self, variable: VariableId) -> bool {
        let usage = self.survey.usage(variable);
        usage.is_static && usage.is_captured && self.target != Target::Dweet
    }

    pub(super) fn keyword_for(&self, variable: VariableId) -> &'static str {
        if self.names.local.contains(&variable) { "let " } else { "" }
    }

    fn plain_loop(&mut self, body: &Node) -> String {
        let only_breaks = |side: &Node| matches!(&side.children[..], [Node { kind: Kind::Break, .. }]);
        let declares = |test: &Node| test.any(&|it| it.declared().iter().any(|it| self.names.local.contains(it)));
        if let [Node { kind: Kind::If, children, .. }, rest @ ..] = &body.children[..]
            && let [test, yes, no] = &children[..]
            && yes.children.is_empty()
            && only_breaks(no)
            && !declares(test)
        {
            let rest = body.origin.block(rest.iter().cloned());
            return format!("for(;{};){{{}}}", self.test(test).text, self.body(&rest, Sink::Nothing));
        }
        format!("for(;;){{{}}}", self.body(body, Sink::Nothing))
    }

    /// The head of a numeric `for`.
    fn counting(&mut self, variable: VariableId, start: &Node, end: &Node, step: &Node) -> String {
        let name = self.names.name(variable).to_string();
        let counter = || Code::atom(&name);
        let is_whole = |node: &Node| !node.facts.number.may_have_fraction && !node.facts.may_be_text();
        let compared = |this: &mut Self, counter: Code, [or_equal, strictly]: [Op; 2], past: f64| match end.number() {
            Some(_) if is_whole(start) && is_whole(step) && is_whole(end) => {
                counter.infix(strictly, this.offset(end, past))
            }
            _ if is_whole(start)
                && is_whole(step)
                && is_whole(end)
                && past > 0.0
                && super::numbers::offset_of(end) == -1.0 =>
            {
                counter.infix(strictly, this.offset(end, past))
            }
            _ => counter.infix(or_equal, this.value(end)),
        };
        let starts_past = start.number() == Some(1.0) || super::numbers::offset_of(start) == 1.0;
        let (first, test, next) = match (step.number(), end.number()) {
            (Some(1.0), _) if starts_past && is_whole(start) && is_whole(end) => (
                self.offset(start, -1.0),
                Code::atom(format!("{name}++")).infix(Op::Lt, self.value(end)),
                String::new(),
            ),
            (Some(1.0), _) if starts_past && is_whole(start) => {
                (self.offset(start, -1.0), counter().prefixed("++").infix(Op::Le, self.value(end)), String::new())
            }
            (Some(-1.0), Some(last @ (0.0 | 1.0))) if is_whole(start) && start.facts.number.low >= last - 1.0 => {
                let test = if last == 0.0 { format!("{name}--") } else { format!("--{name}") };
                (self.offset(start, 1.0), Code::atom(test), String::new())
            }
            (by, _) => {
                let first = self.value(start);
                let test = match step.facts.number {
                    range if range.low >= 0.0 => compared(self, counter(), [Op::Le, Op::Lt], 1.0),
                    range if range.high <= 0.0 => compared(self, counter(), [Op::Ge, Op::Gt], -1.0),
                    _ => {
                        let past = counter().infix(Op::Sub, self.value(end)).infix(Op::Mul, self.value(step));
                        past.infix(Op::Le, Code::atom("0"))
                    }
                };
                let next = match by {
                    Some(1.0) => "++".into(),
                    Some(-1.0) => "--".into(),
                    _ => format!("+={}", self.value(step).item()),
                };
                (first, test, format!("{name}{next}"))
            }
        };
        format!("{};{};{next}", first.stored_in(&name).text, test.text)
    }
}
