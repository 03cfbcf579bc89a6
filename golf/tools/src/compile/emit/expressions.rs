//! Values, tests and effects, with Lua's idea of truth.

use adit_formula::internal::{ATOM, Language, Op, Syntax, UNARY, Value};

use super::code::{ASSIGNMENT, Code, SEQUENCE};
use super::statements::needs_statements;
use super::texts::quoted;
use super::{Emitter, SCRATCH};
use crate::compile::Target;
use crate::compile::builtin_facts::KEY_CODES;
use crate::compile::facts::{Facts, Sorts};
use crate::compile::natives::Builtin;
use crate::compile::tree::{Kind, Node};

/// How tightly a native's code binds, to be on the safe side.
fn level_of(code: &str) -> u8 {
    let mut depth = 0;
    let mut level = ATOM;
    for part in code.split(['`', '\'']).step_by(2) {
        for character in part.chars() {
            match character {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth -= 1,
                ',' if depth == 0 => return SEQUENCE,
                _ if depth == 0 && !character.is_alphanumeric() && !".@".contains(character) => level = ASSIGNMENT,
                _ => {}
            }
        }
    }
    level
}

/// Whether `==` could turn one of these into the other's type.
fn may_be_coerced(a: &Facts, b: &Facts) -> bool {
    let is_object = |name| matches!(name, "table" | "function" | "userdata");
    let mut pairs = a.types().flat_map(|first| b.types().map(move |second| (first, second)));
    pairs.any(|(a, b)| a != b && a != "nil" && b != "nil" && !(is_object(a) && is_object(b)))
}

impl Emitter<'_> {
    fn marked(&mut self, node: &Node, code: Code) -> Code {
        Code { text: self.origins.marked(node.origin, &code.text), ..code }
    }

    pub(super) fn value(&mut self, node: &Node) -> Code {
        let is_compound = matches!(node.kind, Kind::Block | Kind::If) || node.is_loop();
        if is_compound && needs_statements(node) { self.in_own_function(node) } else { self.shallow_value(node) }
    }

    /// For a node that is no statement itself, though its operands may hold some.
    pub(super) fn shallow_value(&mut self, node: &Node) -> Code {
        let code = match (&node.kind, &node.children[..]) {
            (&Kind::Constant(Value::Bool(truth)), _) => Code::new(if truth { "!0" } else { "!1" }, UNARY),
            (Kind::Constant(_), _) => node.number().map_or(Code::new("void 0", UNARY), |number| self.number(number)),
            (Kind::Text(text), _) => Code::atom(quoted(text.chars())),
            (&Kind::Get(variable), _) => Code::atom(self.names.name(variable)),
            (Kind::Table(names), _) => self.table(node, names),
            (Kind::Index, _) => self.entry(node),
            (Kind::Length, _) => self.length(node),
            (Kind::Function(_), _) => self.function(node),
            (Kind::Call, _) if self.layout.form(node).returns_array => self.call(node).then("[0]"),
            (Kind::Call, _) => self.call(node),
            (Kind::Join, _) => self.joined(node, false),
            (Kind::Block, [first @ Node { kind: Kind::Let(variable), children, .. }, last])
                if last.variable() == Some(*variable) && children.len() == 1 =>
            {
                let name = self.names.name(*variable).to_string();
                let code = self.value(&children[0]).stored_in(&name);
                self.marked(first, code)
            }
            (Kind::Block, [others @ .., last]) => self.sequence(others, |this| this.value(last)),
            (Kind::If, [test, yes, no]) => self.test(test).choose(self.value(yes), self.value(no)),
            (Kind::Pick, [index, entries @ ..]) => self.pick(index, entries),
            (Kind::Operator(Op::Not), [only]) => self.test(only).prefixed("!"),
            (&Kind::Operator(op), [a, b]) if op.is_lazy() => self.either(op, a, b),
            (&Kind::Operator(op), [a, b]) if op.is_comparison() => self.comparison(op, a, b),
            (&Kind::Operator(op), _) => self.arithmetic(op, node),
            (&Kind::Builtin(builtin), arguments) if builtin != Builtin::Insert => {
                self.builtin(builtin, arguments, node)
            }
            (Kind::Native(native), arguments) if !native.result.is_only("nil") => self.native(&native.code, arguments),
            (Kind::Block | Kind::Refusal(_) | Kind::Spread, _) => Code::new("void 0", UNARY),
            _ => self.effect(node).prefixed("void"),
        };
        self.marked(node, code)
    }

    fn sequence(&mut self, effects: &[Node], last: impl FnOnce(&mut Self) -> Code) -> Code {
        let effects: String = effects.iter().map(|effect| self.effect(effect).text + ",").collect();
        if effects.is_empty() { last(self) } else { Code::new(effects + &last(self).text, SEQUENCE) }
    }

    /// Its value is of no account.
    pub(super) fn effect(&mut self, node: &Node) -> Code {
        let code = match (&node.kind, &node.children[..]) {
            (Kind::Block | Kind::If, _) if needs_statements(node) => self.in_own_function(node),
            (Kind::Block, [others @ .., last]) => self.sequence(others, |this| this.effect(last)),
            (Kind::If, [test, yes, no]) => self.test(test).choose(self.effect(yes), self.effect(no)),
            (&Kind::Let(variable) | &Kind::Set(variable), [value]) => {
                let name = self.names.name(variable).to_string();
                let is_update =
                    value.children.first().and_then(Node::variable).is_some_and(|it| self.names.name(it) == name);
                self.assignment(&name, value, is_update)
            }
            (Kind::Unpack(variables), [call]) => {
                let names: Vec<&str> = variables.iter().map(|&variable| self.names.name(variable)).collect();
                let names = format!("[{}]", names.join(","));
                match call.kind == Kind::Call && self.layout.form(call).returns_array {
                    true => self.call(call).stored_in(&names),
                    false => Code::atom(format!("[{}]", self.value(call).item())).stored_in(&names),
                }
            }
            (Kind::Store, _) => self.store(node),
            (Kind::Call, _) => self.call(node),
            (Kind::Builtin(Builtin::Insert), [list, place, value]) => match place.number() {
                Some(0.0) => self.value(list).then(&format!(".unshift({})", self.value(value).item())),
                _ => self.native("@1.splice(@2,0,@3)", &node.children),
            },
            (Kind::Native(native), arguments) => self.native(&native.code, arguments),
            (Kind::Let(_) | Kind::Set(_) | Kind::Unpack(_) | Kind::Block | Kind::Return | Kind::Break, _) => {
                Code::atom("0")
            }
            _ => self.value(node),
        };
        self.marked(node, code)
    }

    /// With `is_update`, the value's first operand is the target itself.
    pub(super) fn assignment(&mut self, target: &str, value: &Node, is_update: bool) -> Code {
        if let (&Kind::Operator(op @ (Op::Add | Op::Sub | Op::Mul | Op::Div)), [old, change]) =
            (&value.kind, &value.children[..])
            && let Some(Syntax::Infix(sign, _)) = Language::Js.syntax(op)
            && is_update
            && !old.facts.may_be_text()
            && !change.facts.may_be_text()
        {
            return match (op, change.number()) {
                (Op::Add | Op::Sub, Some(1.0)) => Code::new(format!("{target}{sign}{sign}"), UNARY),
                _ => self.value(change).stored_in(&format!("{target}{sign}")),
            };
        }
        self.value(value).stored_in(target)
    }

    fn call(&mut self, call: &Node) -> Code {
        let callee = self.value(&call.children[0]).at_least(ATOM);
        Code::call(&callee, call.children[1..].iter().map(|argument| self.value(argument)))
    }

    /// Working out all the entries is shorter, where that can do no harm.
    fn pick(&mut self, index: &Node, entries: &[Node]) -> Code {
        let is_harmless = |node: &Node| {
            let effects = self.survey.effects(node);
            effects.is_pure() && !effects.may_fail && !node.any(&|it| matches!(it.kind, Kind::Let(_) | Kind::Unpack(_)))
        };
        let is_index_plain = !index.any(&|it| matches!(it.kind, Kind::Let(_) | Kind::Unpack(_) | Kind::Call));
        if is_index_plain && entries.iter().all(is_harmless) {
            let entries = Code::list(entries.iter().map(|entry| self.value(entry)));
            return Code::atom(format!("[{entries}][{}]", self.value(index).text));
        }
        let functions: Vec<String> = entries.iter().map(|entry| format!("()=>({})", self.value(entry).text)).collect();
        Code::atom(format!("[{}][{}]()", functions.join(","), self.value(index).text))
    }

    /// Code that JavaScript takes for true just where Lua takes the node so.
    pub(super) fn test(&mut self, node: &Node) -> Code {
        let is_zero = |node: &Node| node.number() == Some(0.0);
        let is_plain = |node: &Node| node.facts.is_only("number") && !node.facts.number.may_be_nan;
        let is_there = |node: &Node| !node.facts.may_be_false_in_js() && !node.facts.may_be(Sorts::FALSE);
        let code = match (&node.kind, &node.children[..]) {
            (Kind::Block, [others @ .., last]) if !needs_statements(node) => {
                self.sequence(others, |this| this.test(last))
            }
            (&Kind::Operator(op), [a, b]) if op.is_lazy() => self.test(a).infix(op, self.test(b)),
            (Kind::Operator(Op::Gt), [a, b])
                if is_zero(b) && a.facts.is_only("number") && a.facts.number.low >= 0.0 =>
            {
                self.value(a)
            }
            (&Kind::Operator(op @ (Op::Eq | Op::Ne)), [a, b])
                if is_zero(b) && is_plain(a) || b.is_nil() && is_there(a) =>
            {
                let value = self.any_remainder(a).unwrap_or_else(|| self.value(a));
                if op == Op::Ne { value } else { value.prefixed("!") }
            }
            _ if node.facts.may_be_false_in_js() => {
                let value = self.value(node);
                Self::is_true(value, &node.facts)
            }
            _ => self.value(node),
        };
        self.marked(node, code)
    }

    fn is_true(value: Code, facts: &Facts) -> Code {
        let no = || Code::new("!1", UNARY);
        match (facts.may_be_nil(), facts.may_be(Sorts::FALSE)) {
            (true, true) => value.infix(Op::Coalesce, no()).infix(Op::StrictNe, no()),
            (false, true) => value.infix(Op::StrictNe, no()),
            _ => value.infix(Op::Ne, Code::atom("null")),
        }
    }

    fn either(&mut self, op: Op, a: &Node, b: &Node) -> Code {
        let first = self.value(a);
        let second = self.value(b);
        let kept = || Code::atom(SCRATCH[0]);
        match op {
            _ if !a.facts.may_be_false_in_js() => first.infix(op, second),
            Op::Or if !a.facts.may_be(Sorts::FALSE) => first.infix(Op::Coalesce, second),
            Op::Or => Self::is_true(first.stored_in(SCRATCH[0]), &a.facts).choose(kept(), second),
            _ => Self::is_true(first.stored_in(SCRATCH[0]), &a.facts).choose(second, kept()),
        }
    }

    fn comparison(&mut self, op: Op, a: &Node, b: &Node) -> Code {
        let is_whole = |node: &Node| node.facts.is_only("number") && node.facts.number.is_exact();
        let is_equality = matches!(op, Op::Eq | Op::Ne);
        if let (Kind::Builtin(Builtin::Type), Kind::Text(name), true) = (&a.kind, &b.kind, is_equality) {
            let test = self.has_type(&a.children[0], name);
            return if op == Op::Eq { test } else { test.prefixed("!") };
        }
        let first =
            self.any_remainder(a).filter(|_| is_equality && b.number() == Some(0.0)).unwrap_or_else(|| self.value(a));
        match (op, b.number().filter(|_| is_whole(a) && is_whole(b))) {
            (Op::Le, Some(_)) => first.infix(Op::Lt, self.offset(b, 1.0)),
            (Op::Ge, Some(_)) => first.infix(Op::Gt, self.offset(b, -1.0)),
            (Op::Eq, Some(0.0))
                if a.facts.number.low >= 0.0 && a.children.first().is_none_or(|it| it.facts.number.low >= 0.0) =>
            {
                first.infix(Op::Lt, self.number(1.0))
            }
            _ if is_equality && b.is_nil() => first.infix(op, Code::atom("null")),
            _ if is_equality && may_be_coerced(&a.facts, &b.facts) => {
                first.infix(if op == Op::Eq { Op::StrictEq } else { Op::StrictNe }, self.value(b))
            }
            _ => first.infix(op, self.value(b)),
        }
    }

    fn has_type(&mut self, node: &Node, name: &str) -> Code {
        let value = self.value(node);
        match name {
            "nil" => value.infix(Op::Eq, Code::atom("null")),
            _ => value.prefixed("typeof").infix(Op::Eq, Code::atom(quoted(name.replace("table", "object").chars()))),
        }
    }

    fn level(&mut self, answer: &Node, is_absolute: bool) -> Code {
        let range = answer.facts.number;
        let mut code = self.value(answer);
        if range.low < 0.0 && is_absolute {
            code = Code::call(&self.math("abs"), [code]);
        } else if range.low < 0.0 {
            code = Code::call(&self.math("max"), [code, self.number(0.0)]);
        }
        if range.high > 1.0 || is_absolute && range.low < -1.0 {
            code = Code::call(&self.math("min"), [code, self.number(1.0)]);
        }
        if range.may_be_nan || answer.facts.may_be_nil() { code.infix(Op::Or, self.number(0.0)) } else { code }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Node], node: &Node) -> Code {
        let Some(first) = arguments.first() else { return Code::atom("0") };
        let kept = SCRATCH[0];
        let hex = |number: &str| format!("'#'+(1<<24|{number}).toString(16).slice(1)");
        let code = match builtin {
            Builtin::ToString => return self.joined(node, false),
            Builtin::Readable => return self.joined(first, true),
            Builtin::Level { is_absolute } => return self.level(first, is_absolute),
            Builtin::Type => "({undefined:'nil',object:'table'}[KEPT=typeof @1]||KEPT)".replace("KEPT", kept),
            Builtin::Css if first.facts.may_be_text() => format!("({kept}=@1)>=0?{}:{kept}", hex(kept)),
            Builtin::Css => hex("@1"),
            Builtin::Lowercase => "@1.toLowerCase()".into(),
            Builtin::HasAlpha => r"/\/|^#(....){1,2}$/.test(@1)".into(),
            Builtin::KeyCode => {
                let codes = KEY_CODES.map(|(name, code)| format!("{}:{code}", name.to_uppercase())).join(",");
                format!("({{{codes}}}[{kept}=@1.toUpperCase()]||{kept}.charCodeAt())")
            }
            Builtin::Remove if arguments[1].number() == Some(0.0) => "@1.shift()".into(),
            Builtin::Remove => "@1.splice(@2,1)[0]".into(),
            Builtin::Frames => return self.frames(first),
            _ => return self.value(first),
        };
        self.native(&code, arguments)
    }

    fn frames(&mut self, function: &Node) -> Code {
        const AGAIN: &str = "requestAnimationFrame(frames0)";
        let function = self.function(function).text.replacen("=>{", &format!("=>{{{AGAIN};"), 1);
        // A frame that is drawn at once would be drawn again for the same time.
        match self.traits.has_state {
            true => Code::atom(format!("requestAnimationFrame(frames0={function})")),
            false => Code::atom(format!("(frames0={function})(0)")),
        }
    }

    fn native(&mut self, code: &str, arguments: &[Node]) -> Code {
        let (context, canvas) = match self.target {
            Target::Dweet => ("x.", "c"),
            _ => (if self.is_in_context { "" } else { "c." }, "a"),
        };
        let code = code.replace("context.", context).replace("canvas", canvas).replace("Math.", &self.math(""));
        let mut pieces = code.split('@');
        let mut text = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let rest = piece.trim_start_matches(|it: char| it.is_ascii_digit());
            let argument = piece[..piece.len() - rest.len()].parse().ok().and_then(|it: usize| arguments.get(it - 1));
            let is_set_off =
                text.ends_with(['(', '[', '{', ',']) || text.ends_with('=') && !text.ends_with("==") && rest.is_empty();
            let is_alone = is_set_off && (rest.is_empty() || rest.starts_with([')', ']', '}', ',']));
            text += &argument
                .map_or("void 0".into(), |it| self.value(it).at_least(if is_alone { ASSIGNMENT } else { ATOM }));
            text += rest;
        }
        Code::new(text, level_of(&code))
    }
}
