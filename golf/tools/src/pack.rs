//! A dweet's length, and packing two of its characters into one.

pub use adit_dweet::internal::DWEET_LIMIT;
use adit_dweet::internal::Settings;

use crate::diff::{Diff, Finding, Program};
use crate::error::{Error, Result};
use crate::javascript::{Kind, Node, Tree, escaped, on_a_deep_stack};

const FRAMES_TRIED: u64 = 10;

/// `escape` spells a pair as `%uD8xx%uDCyy`, and `replace` leaves `%xx%yy` of that for `unescape`.
struct Scheme {
    /// The code of the pair of two NULs.
    base: u32,
    /// The arguments of `replace`.
    replacement: &'static str,
    /// Whether a character that is no pair comes through unharmed.
    keeps: fn(char) -> bool,
}

/// The shortest first.
const SCHEMES: [Scheme; 3] = [
    Scheme { base: 0x10000, replacement: "/u../g,''", keeps: |it| it <= '\u{ff}' },
    Scheme { base: 0x10000, replacement: "/uD./g,''", keeps: |it| !starts_with_d(it) },
    // Its pairs start with `%uD9`, which no assigned character does.
    Scheme { base: 0x50000, replacement: "/uD9(...).../g,'$1'", keeps: |it| !matches!(it as u32, 0x50000..0x90000) },
];

/// As Dwitter counts: in code points. The text's line ends are single characters.
pub fn length(text: &str) -> usize {
    text.chars().count()
}

/// In UTF-16, as an emoji does, or a Hangul syllable from U+D000.
fn starts_with_d(character: char) -> bool {
    matches!(character as u32, 0xd000..0xe000 | 0x10000..)
}

/// The program with such characters as `\u{…}`, if each is in a plain string, where that means the same.
fn with_escapes(text: &str) -> Option<String> {
    let tree = Tree::parse(text)?;
    let is_plain_string = |node: Node| match node.kind() {
        Kind::Template => node.parent().is_some_and(|parent| parent.kind() != Kind::Tagged),
        kind => kind == Kind::Text,
    };
    let spelt = |(place, character): (usize, char)| {
        if !starts_with_d(character) {
            return Some(character.to_string());
        }
        let innermost = tree.nodes().filter(|node| node.span().contains(&place)).last()?;
        (is_plain_string(innermost) && !text[..place].ends_with('\\')).then(|| format!("\\u{{{:x}}}", character as u32))
    };
    text.char_indices().map(spelt).collect()
}

impl Scheme {
    fn pack(&self, code: &str) -> Option<String> {
        let mut body = String::new();
        let mut rest = code.chars().peekable();
        while let Some(first) = rest.next() {
            match rest.next_if(|&second| first.max(second) <= '\u{ff}') {
                Some(second) => body.extend(char::from_u32(self.base + (first as u32) * 0x400 + second as u32)),
                // Dwitter's pattern for a packed dweet ends at a line's end.
                None if first == '\n' => body.push_str("\\n"),
                None => body.push_str(&escaped(&first.to_string(), '`')),
            }
        }
        let text = format!("eval(unescape(escape`{body}`.replace({})))", self.replacement);
        code.chars().all(self.keeps).then_some(text)
    }
}

/// Nothing, if packing would not make it shorter.
pub(crate) fn packed(text: &str) -> Option<String> {
    let spellings = [Some(text.to_owned()), with_escapes(text)].into_iter().flatten();
    let all = spellings.flat_map(|code| SCHEMES.map(|scheme| scheme.pack(&code))).flatten();
    all.min_by_key(|packed| length(packed)).filter(|packed| length(packed) < length(text))
}

/// Whether it has a `return` of its own. Dwitter unpacks a dweet before it runs it, but `eval` itself refuses that.
pub fn returns_early(text: &str) -> Result<bool> {
    let is_own = |node: Node| node.function_depth() == 1;
    on_a_deep_stack(|| Ok(Tree::parse(text).is_some_and(|tree| tree.of_kind(Kind::Return).any(is_own))))
}

/// Nothing, if packing would not make it shorter. What it gives has been seen to draw the same.
pub fn pack(program: &Program, settings: Settings) -> Result<Option<String>> {
    let Some(text) = on_a_deep_stack(|| Ok(packed(program.text.trim())))? else { return Ok(None) };
    let packed = Program { name: format!("{}, packed", program.name), text };
    let diff = Diff { settings, frames: FRAMES_TRIED, ..Diff::default() };
    match diff.run([program, &packed], &mut ())? {
        Finding::Same(_) => Ok(Some(packed.text)),
        Finding::Differs(_) => Err(Error::Mismatch(format!(
            "{} draws something else when packed: it closes its function with }}, or reads its own text",
            program.name
        ))),
    }
}
