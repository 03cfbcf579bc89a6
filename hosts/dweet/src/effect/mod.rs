//! Dweets and JS1k entries as kinds of effect. The `player` runs them.

mod player;

use adit_engine::effect::{Kind, Language, SizeUnit, SourceFormat, Word, WordPlace};
use adit_engine::files::has_ending;

use crate::internal::{DWEET_LIMIT, context_members};

const GLOBALS: [(&str, &str); 8] = [
    ("t", "Seconds, in steps of 1/60."),
    ("c", "The canvas, 1920 by 1080. Setting c.width clears it."),
    ("x", "The canvas's 2D context."),
    ("S(angle)", "The sine."),
    ("C(angle)", "The cosine."),
    ("T(angle)", "The tangent."),
    ("R(r, g, b, a?)", "A colour, from channels to 255 and alpha to 1."),
    ("frame", "Counts the frames."),
];

const DWEET_FORMAT: SourceFormat = SourceFormat {
    ending: "js",
    language: Language::Js,
    template: include_str!("dweet.js"),
    words,
    unit: SizeUnit::Characters,
    counted: str::trim,
    usual_limit: Some(DWEET_LIMIT),
    // A dweet has no room for a comment.
    summary: |text| format!("A dweet of {} characters.", text.trim().chars().count()),
};

pub static DWEET: Kind = Kind {
    name: "dweet",
    description: "a .js dweet",
    recognises: |file| has_ending(file.path, "js"),
    needs_flag: false,
    has_knobs: false,
    opens_files: false,
    load: |spec, context, _| player::load(spec, context, player::Page::Dwitter),
    source: Some(DWEET_FORMAT),
};

pub static JS1K_ENTRY: Kind = Kind {
    name: "js1k",
    description: "a JS1k entry",
    recognises: |file| has_ending(file.path, "js"),
    needs_flag: true,
    has_knobs: false,
    opens_files: false,
    load: |spec, context, _| player::load(spec, context, player::Page::Js1kShim),
    source: Some(SourceFormat { template: include_str!("entry.js"), usual_limit: None, ..DWEET_FORMAT }),
};

fn words() -> Vec<Word> {
    let globals = GLOBALS.map(|(signature, help)| Word::new(signature, help, WordPlace::Anywhere));
    let members = context_members().map(|(name, help)| Word::new(name, &help, WordPlace::Member));
    globals.into_iter().chain(members).collect()
}
