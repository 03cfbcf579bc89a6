//! `string.format` with a constant format, as a join.

use adit_formula::internal::Op;

use crate::compile::facts::{Facts, Sorts};
use crate::compile::natives::{Action, Builtin};
use crate::compile::tree::{Kind, Node, Origin};

pub(super) fn joined(at: Origin, format: &str, values: &[Node]) -> Node {
    let mut parts = Vec::new();
    let mut values = values.iter().cloned();
    let mut rest = format;
    while let Some((before, after)) = rest.split_once('%') {
        let letter = after.trim_start_matches(|it: char| it.is_ascii_digit() || "-+ #.".contains(it));
        let (options, mut letters) = (&after[..after.len() - letter.len()], letter.chars());
        let part = match letters.next() {
            Some('%') => Some(at.text("%")),
            letter => letter.and_then(|letter| converted(at, options, letter, values.next().unwrap_or_default())),
        };
        let refusal = || {
            at.refusal("this format has no short twin in a browser. Use %d, %s, %f, %g, %x or %c, with a width, a precision, 0 or -")
        };
        parts.extend([at.text(before), part.unwrap_or_else(refusal)]);
        rest = letters.as_str();
    }
    at.node(Kind::Join, parts.into_iter().chain([at.text(rest)]))
}

fn converted(at: Origin, options: &str, letter: char, value: Node) -> Option<Node> {
    let text = |code: &str, argument| at.native(Action::Pure, Facts::of_sorts(Sorts::TEXT), code, [argument]);
    let (width, precision) = options.split_once('.').map_or((options, None), |(width, digits)| (width, Some(digits)));
    let precision: Option<u8> = precision.map(|digits| digits.parse().unwrap_or(0));
    let (is_left, width) = width.strip_prefix('-').map_or((false, width), |width| (true, width));
    width.bytes().all(|it| it.is_ascii_digit()).then_some(())?;
    let may_be_negative = value.facts.number.low < 0.0;
    let plain = match (letter, precision) {
        ('d' | 'i', None) => at.builtin(Builtin::ToString, [at.operator(Op::Floor, [value])]),
        ('s', None) => at.builtin(Builtin::ToString, [value]),
        ('s', Some(most)) => text(&format!("@1.slice(0,{most})"), at.builtin(Builtin::ToString, [value])),
        ('f', _) => text(&format!("@1.toFixed({})", precision.unwrap_or(6)), value),
        ('g', _) => text(&format!("''+ +@1.toPrecision({})", precision.unwrap_or(6).max(1)), value),
        ('x', None) => text("@1.toString(16)", value),
        ('X', None) => text("@1.toString(16).toUpperCase()", value),
        ('c', None) => text("String.fromCharCode(@1)", value),
        _ => return None,
    };
    Some(match width.parse::<u8>() {
        Err(_) => plain,
        Ok(count) if is_left => text(&format!("@1.padEnd({count})"), plain),
        Ok(count) if !width.starts_with('0') => text(&format!("@1.padStart({count})"), plain),
        Ok(count) if may_be_negative => text(&format!("@1.padStart({count},0).replace(/(0+)-/,'-$1')"), plain),
        Ok(count) => text(&format!("@1.padStart({count},0)"), plain),
    })
}
