//! The values of the builtins that depend on their arguments alone.

use adit_formula::internal::{Facts as Range, Kinds, Value};

use super::colors;
use super::facts::{ANY_NUMBER, Facts, Sorts};
use super::natives::Builtin;
use super::ranges::level;

/// A longer text is left for the page to join.
const LONGEST_JOINED: usize = 1 << 10;
pub(super) const KEY_CODES: [(&str, i64); 5] = [("left", 37), ("up", 38), ("right", 39), ("down", 40), ("space", 32)];

fn all_of(facts: impl Iterator<Item = Facts>) -> Facts {
    facts.fold(Facts::default(), |all, facts| all.or(&facts))
}

fn of_text(text: impl AsRef<str>) -> Facts {
    Facts::of_text(text.as_ref().into())
}

fn any_text() -> Facts {
    Facts::of_sorts(Sorts::TEXT)
}

/// What `tostring` gives, where that is sure.
fn written(facts: &Facts) -> Option<String> {
    match facts.value() {
        Some(Value::Nil) => Some("nil".into()),
        Some(value @ (Value::Bool(_) | Value::Int(_))) => Some(value.to_string()),
        _ => facts.text().map(|text| text.to_string()),
    }
}

pub(super) fn joined(parts: &[Facts]) -> Facts {
    let text = parts.iter().map(written).collect::<Option<String>>();
    text.filter(|text| text.len() <= LONGEST_JOINED).map_or_else(any_text, of_text)
}

fn css(color: &Facts) -> Facts {
    let of_number = color.may_be_number().then(|| match color.sole_number() {
        Some(hex) => of_text(colors::of_hex(hex.number() as u32)),
        None => Facts::of_sorts(Sorts::OPAQUE),
    });
    let others = [Sorts::OPAQUE, Sorts::TRANSLUCENT].into_iter().filter(|&sort| color.may_be(sort.and(Sorts::TEXT)));
    let of_texts = color.texts.iter().filter_map(|text| colors::of_text(text).map(of_text));
    all_of(of_texts.chain(of_number).chain(others.map(Facts::of_sorts)))
}

fn color(is_hsl: bool, parts: &[Facts]) -> Facts {
    let none = Facts::nil();
    let alpha = parts.get(3).unwrap_or(&none);
    let number = |facts: &Facts| facts.value().map(Value::number);
    if let [Some(a), Some(b), Some(c), ..] = parts.iter().map(number).collect::<Vec<_>>()[..]
        && alpha.is_constant()
    {
        return of_text(colors::of_parts(is_hsl, [a, b, c], number(alpha).filter(|_| !alpha.may_be_nil())));
    }
    let sorts = [(alpha.may_be_nil(), Sorts::OPAQUE), (alpha.may_be_number(), Sorts::TRANSLUCENT)];
    all_of(sorts.into_iter().filter(|(is_possible, _)| *is_possible).map(|(_, sort)| Facts::of_sorts(sort)))
}

fn between(facts: &Facts, low: f64, high: f64) -> Facts {
    let Range { may_have_fraction, .. } = facts.number;
    let (low, high) = if may_have_fraction { (low, high) } else { (low.ceil(), high.floor()) };
    let mut narrowed = facts.clone();
    if facts.may_be_number() && low <= high {
        narrowed.number.low = facts.number.low.max(low).min(high);
        narrowed.number.high = facts.number.high.min(high).max(narrowed.number.low);
        narrowed.number.may_be_nan = false;
    }
    narrowed
}

fn key_code(name: &str) -> Option<Facts> {
    let named = KEY_CODES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, code)| code);
    Some(Facts::of(Value::Int(named.or(name.bytes().next().map(|it| it.to_ascii_uppercase().into()))?)))
}

pub(super) fn of(builtin: Builtin, arguments: &[Facts]) -> Facts {
    match (builtin, arguments) {
        (Builtin::Type, [value]) => all_of(value.types().map(of_text)),
        (Builtin::ToString, [value]) if value.is_only("string") => value.clone(),
        (Builtin::ToString, [value]) => written(value).map_or_else(any_text, of_text),
        (Builtin::Readable, [text]) if text.texts.iter().all(|text| text.is_ascii()) => text.clone(),
        (Builtin::Format | Builtin::Readable | Builtin::Letters | Builtin::Dots, _) => any_text(),
        (Builtin::Css, [color]) => css(color),
        (Builtin::Color { is_hsl }, parts) => color(is_hsl, parts),
        (Builtin::HasAlpha, [color]) => Facts::of_truth(color.has_alpha()),
        (Builtin::Level { is_absolute }, [answer]) => match answer.value() {
            Some(value) => Facts::of(Value::Float(level(value, is_absolute))),
            None => Facts::floats(0.0, 1.0),
        },
        (Builtin::KeyCode, [name]) => {
            name.text().and_then(|name| key_code(name)).unwrap_or(Facts::integers(32.0, 90.0))
        }
        (Builtin::Knob, _) => Facts::of_range(Range { kinds: Kinds::NUMBER, may_be_nan: false, ..ANY_NUMBER }),
        (Builtin::Within, [number, low, high]) => between(number, low.number.low, high.number.high),
        (Builtin::Between(low, high), [number]) => between(number, low, high),
        (Builtin::AsText | Builtin::Lowercase, [value]) if value.may_be(Sorts::TEXT) => any_text(),
        (Builtin::AsText, [value]) => all_of(value.texts.iter().map(of_text)),
        (Builtin::Lowercase, [word]) => all_of(word.texts.iter().map(|text| of_text(text.to_ascii_lowercase()))),
        (Builtin::Surely, [test]) => Facts::of_truth(test.truth()),
        (Builtin::ShowsOldPixels, _) => Facts::of_truth(None),
        (Builtin::Mark(_), _) => Facts::nil(),
        _ => Facts::unknown(),
    }
}
