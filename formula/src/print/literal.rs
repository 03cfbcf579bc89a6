//! The shortest spelling of constants in JS and Lua.

use super::text::Text;
use crate::operator::{ATOM, Language, UNARY};
use crate::table::Table;
use crate::value::Value;

const QUOTIENT: u8 = 12;
const SHIFT: u8 = 10;

pub(super) fn constant(language: Language, value: Value) -> Text {
    let is_js = language == Language::Js;
    let number = value.number();
    match value {
        Value::Nil | Value::Error => Text::new(if is_js { "[][0]" } else { "nil" }, ATOM),
        Value::Bool(truth) if is_js => Text::new(if truth { "!0" } else { "!1" }, UNARY),
        Value::Bool(truth) => Text::new(truth.to_string(), ATOM),
        Value::Char(unit) => Text::new(format!("{}[0]", string(language, &[unit])), ATOM),
        Value::Int(i64::MIN) if !is_js => Text::new("1<<63", SHIFT),
        Value::Int(whole) if !is_js && format!("{whole:#x}").len() < whole.to_string().len() => {
            Text::new(format!("{whole:#x}"), ATOM)
        }
        Value::Int(whole) if !is_js => Text::new(whole.to_string(), if whole < 0 { UNARY } else { ATOM }),
        _ if number.is_nan() => Text::new("0/0", QUOTIENT),
        _ if number.is_infinite() => Text::new(if number < 0.0 { "-1/0" } else { "1/0" }, QUOTIENT),
        _ if number.is_sign_negative() => Text::new(format!("-{}", float(language, -number)), UNARY),
        _ => Text::new(float(language, number), ATOM),
    }
}

fn float(language: Language, number: f64) -> String {
    if number == std::f64::consts::PI {
        return if language == Language::Js { "Math.PI" } else { "math.pi" }.into();
    }
    shortest_float(language, number)
}

/// In digits. The number is finite, and has no sign.
pub fn shortest_float(language: Language, number: f64) -> String {
    let mut plain = number.to_string();
    if plain.starts_with("0.") {
        plain.remove(0);
    } else if language == Language::Lua && !plain.contains('.') {
        plain.push('.');
    }
    let scientific = format!("{number:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let digits = mantissa.replace('.', "");
    let shifted = format!("{digits}e{}", exponent.parse().unwrap_or(0) - (digits.len() as i32 - 1));
    if shifted.len() < plain.len() { shifted } else { plain }
}

pub(super) fn table(language: Language, table: &Table) -> String {
    let values = match table {
        Table::Chars(units) | Table::Codes(units) => return string(language, units),
        Table::List(values) => {
            // JS reads nothing between two commas as undefined.
            let is_gap =
                |place: usize| language == Language::Js && values[place] == Value::Nil && place + 1 < values.len();
            let entry =
                |place: usize| if is_gap(place) { String::new() } else { constant(language, values[place]).text };
            (0..values.len()).map(entry).collect::<Vec<_>>().join(",")
        }
    };
    if language == Language::Js { format!("[{values}]") } else { format!("{{{values}}}") }
}

/// `<` is escaped too, so that no string can end a page's script.
fn string(language: Language, units: &[u16]) -> String {
    let spelt = units.iter().map(|&unit| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') if !b"\"\\<".contains(&byte) => char::from(byte).into(),
        Err(_) if language == Language::Js => format!("\\u{unit:04x}"),
        _ => format!("\\x{unit:02x}"),
    });
    format!("\"{}\"", spelt.collect::<String>())
}
