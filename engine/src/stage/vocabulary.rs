//! The words that the editor completes and explains, from the API's declarations.

use crate::editor::{Language, Place, Word};
use crate::lua::manual;

const DWEET_GLOBALS: [(&str, &str); 8] = [
    ("t", "Seconds, in steps of 1/60."),
    ("c", "The canvas, 1920 by 1080. Setting c.width clears it."),
    ("x", "The canvas's 2D context."),
    ("S(angle)", "The sine."),
    ("C(angle)", "The cosine."),
    ("T(angle)", "The tangent."),
    ("R(r, g, b, a?)", "A colour, from channels to 255 and alpha to 1."),
    ("frame", "Counts the frames."),
];

/// `named` has the names that strings may hold, with what they show.
pub(super) fn vocabulary(language: Language, named: &[(String, String)]) -> Vec<Word> {
    let word = |signature: &str, help: &str, place| {
        let name = signature.split(['(', ' ']).next().unwrap_or_default().into();
        Word { name, signature: signature.into(), help: help.replace('`', ""), place }
    };
    if language == Language::Js {
        let globals = DWEET_GLOBALS.map(|(signature, help)| word(signature, help, Place::Anywhere));
        let members = adit_dweet::internal::context_members().map(|(name, help)| word(name, &help, Place::Member));
        return globals.into_iter().chain(members).collect();
    }
    let declared = manual::topics()
        .into_iter()
        .map(|(owner, signature, help)| word(&signature, &help, owner.map_or(Place::Anywhere, Place::FieldOf)));
    declared.chain(named.iter().map(|(name, about)| word(name, about, Place::Quoted))).collect()
}
