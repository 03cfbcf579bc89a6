//! Whole JavaScript programs, as the shrinker and the packers see them.
//!
//! `parse` makes a `tree`, and `scopes` finds which variable each name in it means. `exposure` says what else may
//! reach a variable, such as `with` or code in a string. `tighten` prints a program with no needless character.
//! All of it must run on a deep `stack`.

mod exposure;
mod parse;
mod scopes;
mod stack;
mod tighten;
mod tree;

pub(crate) use exposure::{Exposure, TIMERS, is_on_the_page, may_be_member};
pub(crate) use parse::with_script;
pub(crate) use scopes::Variable;
pub(crate) use stack::{on_a_deep_stack, on_a_stack_for};
pub(crate) use tighten::tighten;
pub(crate) use tree::{Kind, Node, Tree};

/// In a string of code, a word may follow an escape such as `\n`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| !c.is_alphanumeric() && !"_$".contains(c);
    text.split(is_gap).chain(text.split('\\').skip(1).filter_map(move |after| after.get(1..)?.split(is_gap).next()))
}

/// The inside of a string literal that has this text.
pub(crate) fn escaped(text: &str, quote: char) -> String {
    let text = text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\r', "\\r");
    if quote == '`' { text.replace("${", "\\${") } else { text.replace('\n', "\\n") }
}

/// The quote that needs the fewest escapes.
pub(crate) fn best_quote(text: &str) -> char {
    ['`', '\'', '"'].into_iter().min_by_key(|&quote| escaped(text, quote).len()).unwrap_or('`')
}

/// The shortest literal for a number that is finite and not negative.
pub(crate) fn shortest_number(number: f64) -> String {
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    let digits = digits.replace('.', "");
    let exponent = exponent.parse().unwrap_or(0) + 1 - digits.len() as i32;
    let plain = number.to_string();
    let plain = plain.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(&plain);
    let hex = (number.fract() == 0.0 && number < 2f64.powi(53)).then(|| format!("{:#x}", number as u64));
    [plain.into(), format!("{digits}e{exponent}")].into_iter().chain(hex).min_by_key(String::len).unwrap_or_default()
}
