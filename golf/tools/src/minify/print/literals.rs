//! Numbers and strings.

use super::layout::{Form, Level};
use crate::javascript::{escaped, shortest_number};

/// Whether it may follow a dot.
pub(in crate::minify) fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte))
}

pub(super) fn number_text(number: f64) -> String {
    if number.is_finite() { shortest_number(number) } else { "1e999".into() }
}

pub(super) fn number(number: f64) -> Vec<Form> {
    let shortest = number_text(number);
    let plain = number.to_string();
    let plain = if number > 0.0 { plain.trim_start_matches('0') } else { &plain };
    let mut forms = vec![Form::new(Level::Open, [shortest.as_str().into()]).styled("1e3")];
    if number.is_finite() && plain != shortest && plain.len() <= shortest.len() + 2 {
        forms.push(Form::new(Level::Open, [plain.into()]).styled("1000"));
    }
    forms
}

pub(super) fn quoted(text: &str, quote: char) -> String {
    // No file of ours holds a NUL, and `</script` would end the element that an entry is pasted into.
    let inside = escaped(text, quote).replace('\0', "\\x00").replace("</script", "<\\/script");
    format!("{quote}{inside}{quote}")
}

pub(super) fn text(text: &str) -> Vec<Form> {
    let mut spellings = ["\"", "'", "`"].map(|style| (style, quoted(text, char::from(style.as_bytes()[0]))));
    spellings.sort_by_cached_key(|(_, spelling)| spelling.len());
    spellings.into_iter().map(|(style, spelling)| Form::whole([spelling.as_str().into()]).styled(style)).collect()
}
