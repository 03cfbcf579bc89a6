//! Strings, and the turning of values into them.

use adit_formula::internal::Kinds;

use super::code::Code;
use super::{Emitter, SCRATCH};
use crate::compile::natives::Builtin;
use crate::compile::tree::{Kind, Node};

/// Bytes that are no whole character stay as they are.
const DECODING: &str = r".replace(/[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g,e=>decodeURIComponent(escape(e)))";

/// It can stand between any of the three quotes.
fn escaped(characters: impl Iterator<Item = char>) -> String {
    let escape = |it: char| match it {
        '"' | '\'' | '`' | '\\' | '$' => format!("\\{it}"),
        ' '..='~' => it.into(),
        _ => format!("\\u{{{:x}}}", u32::from(it)),
    };
    characters.map(escape).collect()
}

pub(super) fn quoted(characters: impl Iterator<Item = char>) -> String {
    format!("\"{}\"", escaped(characters))
}

fn decoded(bytes: &str) -> Option<String> {
    String::from_utf8(bytes.chars().map(|byte| byte as u8).collect()).ok()
}

/// The operands of joins within joins.
fn parts<'a>(node: &'a Node, all: &mut Vec<&'a Node>) {
    match node.kind {
        Kind::Join | Kind::Builtin(Builtin::ToString) => node.children.iter().for_each(|child| parts(child, all)),
        _ => all.push(node),
    }
}

impl Emitter<'_> {
    /// A value that JavaScript turns into the text that Lua would.
    fn printable(&mut self, node: &Node, is_joined: bool) -> Code {
        let value = self.value(node);
        let may_be_nil = node.facts.may_be_nil() && !is_joined;
        if !node.facts.number.kinds.has(Kinds::FLOAT) {
            return if may_be_nil { Code::new(format!("{}??'nil'", value.at_least(5)), 2) } else { value };
        }
        let kept = SCRATCH[0];
        let ending = if node.facts.number.kinds == Kinds::FLOAT {
            format!(",{kept}%1?{kept}:{kept}+'.0'")
        } else {
            String::new()
        };
        if node.facts.types().all(|name| name == "number" || name == "nil" && is_joined) {
            return Code::atom(format!("({kept}=+{}{ending})", value.then(".toPrecision(14)").text));
        }
        Code::atom(format!(
            "(({kept}={})===+{kept}?({kept}=+{kept}.toPrecision(14){ending}):{kept}??'nil')",
            value.item()
        ))
    }

    /// A join, `tostring`, or the characters of either.
    pub(super) fn joined(&mut self, node: &Node, decodes: bool) -> Code {
        let mut all = Vec::new();
        parts(node, &mut all);
        let has_to_string = node.any(&|it| it.kind == Kind::Builtin(Builtin::ToString));
        let is_ready = |part: &&Node| match &part.kind {
            Kind::Text(text) => decoded(text).is_some(),
            _ => {
                !part.facts.may_be_text()
                    || !part.facts.texts.is_empty() && part.facts.texts.iter().all(|it| it.is_ascii())
            }
        };
        let decodes_now = decodes && all.iter().all(is_ready);
        let code = match all[..] {
            [only] if only.facts.is_only("string") && !only.is_literal() => self.value(only),
            _ => {
                let written = |part: &&Node| match &part.kind {
                    Kind::Text(text) => {
                        escaped(decoded(text).filter(|_| decodes_now).unwrap_or(text.to_string()).chars())
                    }
                    _ => format!("${{{}}}", self.printable(part, !has_to_string).text),
                };
                Code::atom(format!("`{}`", all.iter().map(written).collect::<String>()))
            }
        };
        if decodes && !decodes_now { code.then(DECODING) } else { code }
    }
}
