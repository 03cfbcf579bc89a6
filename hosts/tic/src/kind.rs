//! Carts as kinds of effect, and how one is told from a script.

use std::collections::HashSet;

use adit_engine::effect::{Candidate, Kind, Language, SizeUnit, SourceFormat};
use adit_engine::files::has_ending;
use adit_engine::syntax::{self, TokenKind};

use crate::{api, cart, player};

pub static CART: Kind = Kind {
    name: "tic",
    description: "a .lua cart",
    recognises: |file| match file.flag {
        Some("tic") => !has_ending(file.path, "tic"),
        _ => has_ending(file.path, "lua") && is_cart(&file.text()),
    },
    needs_flag: false,
    has_knobs: false,
    opens_files: false,
    load: player::load,
    source: Some(SourceFormat {
        ending: "lua",
        language: Language::Lua,
        template: include_str!("template.lua"),
        words: api::words,
        unit: SizeUnit::LoadedBytes,
        counted: |text| &text[..cart::code_of(text.as_bytes()).len()],
        usual_limit: None,
        summary: |text| match text.lines().next().and_then(|line| line.strip_prefix("-- ")) {
            Some(comment) => comment.into(),
            None => format!("A TIC-80 cart of {} characters.", text.trim().len()),
        },
    }),
};

pub static PACKED_CART: Kind = Kind {
    name: "tic-file",
    description: "a .tic cart",
    recognises: |file| has_ending(file.path, "tic") || is_refused_by_name(file),
    needs_flag: false,
    has_knobs: false,
    opens_files: false,
    load: player::load,
    source: None,
};

/// A cart in another language, or in a PNG. JavaScript's have the ending of a dweet, and always name their language.
fn is_refused_by_name(file: &Candidate) -> bool {
    let has_any = |endings: &str| endings.split(' ').any(|ending| has_ending(file.path, ending));
    has_any("png")
        || has_any("fnl janet js moon nut py rb scm wasmp wren yue") && {
            let text = file.text();
            text.contains("TIC") && cart::other_language(&text, 0).is_some()
        }
}

/// Whether Lua defines `TIC`, and makes no global function `frame`. Many carts count with a variable of that name.
pub(crate) fn is_cart(text: &str) -> bool {
    if !text.contains("TIC") {
        return false;
    }
    let tokens = syntax::tokens(text, Language::Lua);
    let code = tokens.iter().filter(|token| token.kind != TokenKind::Comment);
    let words: Vec<&str> =
        ["", ""].into_iter().chain(code.map(|token| &text[token.span.clone()])).chain([""; 3]).collect();
    let functions: HashSet<&str> =
        words.windows(3).filter_map(function_name).chain(["function", "scenes", "TIC"]).collect();
    let makes_frame = |run: &[&str]| match *run {
        [before, "function", "frame", "(", _] => before != "local",
        [before, dot, "frame", "=", value] => {
            (before == "_G" || !["local", ".", "{", ","].contains(&dot)) && functions.contains(value)
        }
        // A cart has no other file, and a script's frame may be in one.
        [_, before, "require", ..] => ![".", "function", "local"].contains(&before),
        _ => false,
    };
    // A packed cart may have all its code in a string.
    let is_packed = words.contains(&"load");
    let makes_tic = |run: &[&str]| match *run {
        ["local" | ".", "TIC", ..] => false,
        [_, "TIC", "=", value] => !value.starts_with(|c: char| c.is_ascii_digit() || c == '.'),
        [_, "TIC", "(" | ",", _] => true,
        [_, string, ..] => is_packed && ["TIC(", "TIC="].iter().any(|start| string.contains(start)),
        _ => false,
    };
    words.windows(4).any(makes_tic) && !words.windows(5).any(makes_frame)
}

fn function_name<'a>(words: &[&'a str]) -> Option<&'a str> {
    match *words {
        ["function", name, "("] | [name, "=", "function"] => Some(name),
        _ => None,
    }
}
