//! A dweet's length, and packing two of its characters into one.

use std::fmt::Write;

use adit_dweet::internal::{STACK, Settings};

use crate::diff::{Diff, Finding, Program};
use crate::error::{Error, Result, trouble};

/// The most characters that Dwitter takes.
pub const DWEET_LIMIT: usize = 140;
const MOST_LAYERS: usize = 8;
const FRAMES_TRIED: u64 = 10;

/// As Dwitter counts: in code points. The text's line ends are single characters.
pub fn length(text: &str) -> usize {
    text.chars().count()
}

/// `escape` spells the pair as `%uD8xx%uDCyy`, so dropping each `u..` leaves `%xx%yy` for `unescape`.
fn packed(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        // The pattern would eat half of a surrogate pair, or of a Hangul syllable from U+D000.
        match character as u32 {
            code @ (0xd000..0xe000 | 0x10000..) => write!(plain, "\\u{{{code:x}}}").unwrap_or(()),
            _ => plain.push(character),
        }
    }
    let (mut body, mut rest) = (String::new(), plain.chars().peekable());
    while let Some(first) = rest.next() {
        match rest.next_if(|&second| first.max(second) <= '\u{ff}') {
            Some(second) => body.extend(char::from_u32(0x10000 + (first as u32) * 0x400 + second as u32)),
            None if matches!(first, '`' | '\\') => body.extend(['\\', first]),
            None => body.push(first),
        }
    }
    let pattern = if plain.chars().all(|character| character <= '\u{ff}') { "u.." } else { "uD." };
    format!("eval(unescape(escape`{body}`.replace(/{pattern}/g,'')))")
}

/// Nothing, if packing would not make it shorter. What it gives has been seen to draw the same.
pub fn pack(program: &Program, settings: Settings) -> Result<Option<String>> {
    let packed = Program { name: format!("{}, packed", program.name), text: packed(program.text.trim()) };
    if length(&packed.text) >= length(program.text.trim()) {
        return Ok(None);
    }
    match (Diff { settings, frames: FRAMES_TRIED, tolerance: None }).run([program, &packed], &mut ())? {
        Finding::Same { .. } => Ok(Some(packed.text)),
        Finding::Differs(_) => Err(Error::Misfit(format!(
            "{} draws something else when packed: it closes its function with }}, or reads its own text",
            program.name
        ))),
    }
}

/// Nothing, if it is not packed. Any packer will do that hands the program to `eval`.
pub fn unpack(program: &Program, settings: Settings) -> Result<Option<String>> {
    on_a_deep_stack(|| {
        let mut inner: Option<String> = None;
        for _ in 0..MOST_LAYERS {
            let text = inner.as_deref().unwrap_or(program.text.trim());
            // A program that only happens to use `eval` is not a packed one.
            if !text.starts_with("eval") && !text.rsplit([';', ',', ')']).any(|last| last.starts_with("eval")) {
                break;
            }
            // What a crusher's loop holds is the program itself, whatever that does.
            let is_crushed = text.contains("=join(");
            match adit_dweet::internal::unpack(text, settings).or_else(|fault| trouble(program.describe(&fault)))? {
                Some(text) if is_crushed => return Ok(Some(text)),
                Some(text) => inner = Some(text),
                None => break,
            }
        }
        Ok(inner)
    })
}

/// Deep enough for QuickJS, and for parsing the longest program that is shrunk.
pub(crate) fn on_a_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(16 * STACK).spawn_scoped(scope, work).or_else(trouble)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
