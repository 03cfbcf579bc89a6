//! A piece of JavaScript, and the marks in it that say where it came from.

use adit_formula::internal::{ATOM, Language, Op, Syntax, UNARY};
use rustc_hash::FxHashMap;

use crate::compile::tree::Origin;

pub(super) const SEQUENCE: u8 = 0;
/// Also a ternary and an arrow.
pub(super) const ASSIGNMENT: u8 = 1;
pub(super) const PRODUCT: u8 = 12;
/// A number needs brackets before a dot.
pub(super) const NUMERAL: u8 = ATOM - 1;

/// No string literal holds these unescaped. An origin's number stands between the first two.
const OPEN: char = '\u{1}';
const OPENED: char = '\u{2}';
const CLOSE: char = '\u{3}';

#[derive(Clone)]
pub(super) struct Code {
    pub text: String,
    /// How tightly it binds.
    pub level: u8,
}

impl Code {
    pub fn new(text: impl Into<String>, level: u8) -> Self {
        Self { text: text.into(), level }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(text, ATOM)
    }

    /// In brackets, if it binds less tightly than this.
    pub fn at_least(self, level: u8) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text }
    }

    pub fn item(self) -> String {
        self.at_least(ASSIGNMENT)
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> String {
        items.into_iter().map(Self::item).collect::<Vec<_>>().join(",")
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::atom(format!("{function}({})", Self::list(arguments)))
    }

    /// `rest` starts with a dot or a bracket.
    pub fn then(self, rest: &str) -> Self {
        Self::atom(self.at_least(ATOM) + rest)
    }

    pub fn prefixed(self, sign: &str) -> Self {
        Self::new(format!("{sign} {}", self.at_least(UNARY)), UNARY)
    }

    /// By JavaScript's operator.
    pub fn infix(self, op: Op, other: Self) -> Self {
        let Some(Syntax::Infix(sign, level)) = Language::Js.syntax(op) else { return self };
        let [left, right] = match op {
            Op::Pow => [NUMERAL, level],
            // It may not stand beside `&&` or `||`.
            Op::Coalesce => [5, 5],
            _ => [level, level + 1],
        };
        Self::new(format!("{} {sign} {}", self.at_least(left), other.at_least(right)), level)
    }

    pub fn choose(self, yes: Self, no: Self) -> Self {
        Self::new(format!("{} ? {} : {}", self.at_least(ASSIGNMENT + 1), yes.item(), no.item()), ASSIGNMENT)
    }

    pub fn stored_in(self, target: &str) -> Self {
        Self::new(format!("{target}={}", self.item()), ASSIGNMENT)
    }
}

#[derive(Default)]
pub(super) struct Origins {
    list: Vec<Origin>,
    numbers: FxHashMap<Origin, usize>,
}

impl Origins {
    pub fn marked(&mut self, origin: Origin, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        let number = *self.numbers.entry(origin).or_insert_with(|| {
            self.list.push(origin);
            self.list.len() - 1
        });
        format!("{OPEN}{number}{OPENED}{text}{CLOSE}")
    }

    /// The plain code, and the origin and the length of each stretch of it.
    pub fn unmarked(&self, marked: &str) -> (String, Vec<(Origin, usize)>) {
        let mut code = String::new();
        let mut stretches: Vec<(Origin, usize)> = Vec::new();
        let mut open = Vec::new();
        for piece in marked.split_inclusive([OPEN, OPENED, CLOSE]) {
            if let Some(number) = piece.strip_suffix(OPENED) {
                open.push(number.parse().map_or(Origin::default(), |number: usize| self.list[number]));
                continue;
            }
            let text = piece.trim_end_matches([OPEN, CLOSE]);
            let origin = open.last().copied().unwrap_or_default();
            match stretches.last_mut() {
                Some((last, length)) if *last == origin || text.is_empty() => *length += text.len(),
                _ => stretches.push((origin, text.len())),
            }
            code += text;
            open.pop_if(|_| piece.ends_with(CLOSE));
        }
        (code, stretches)
    }
}
