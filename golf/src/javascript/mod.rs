//! Whole JavaScript programs, as the shrinker and the packers see them.
//!
//! `parse` makes a `tree`, and `scopes` finds which variable each name in it means. `exposure` says what else may
//! reach a variable, such as `with` or code in a string. `tighten` prints a program with no needless character.

mod exposure;
mod parse;
mod scopes;
mod tighten;
mod tree;

use adit_dweet::internal::STACK;

use crate::error::{Result, trouble};
pub(crate) use exposure::{Exposure, is_on_the_page};
pub(crate) use parse::LONGEST;
pub(crate) use scopes::Variable;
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

/// Deep enough for QuickJS, and for the longest program that is parsed.
pub(crate) fn on_a_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(32 * STACK).spawn_scoped(scope, work).or_else(trouble)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
