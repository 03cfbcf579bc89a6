//! Variables whose names the target language cannot use.

use adit_formula::internal::{Language, Node, read};

/// Reserved in strict code, or not variables like any other.
const UNSAFE_IN_JS: &str = "arguments await eval implements interface package private protected public static yield";
/// As a parameter, each of these would be a pattern.
const RUST_VARIANTS: &str = "None Some Ok Err";

/// Whether this is a plain variable in the language, and no keyword or part of its library.
pub(crate) fn is_variable_in(language: Language, name: &str) -> bool {
    let is_among = |words: &str| words.split(' ').any(|word| word == name);
    match language {
        Language::Rust => !language.is_keyword(name) && !is_among(RUST_VARIANTS) && !name.contains('$'),
        Language::Js if is_among(UNSAFE_IN_JS) => false,
        Language::Lua if name == "_ENV" => false,
        _ => read(language, name).is_ok_and(|formula| formula.graph[formula.outputs[0]] == Node::Input(0)),
    }
}

/// A name in the target for each of `names`: its own if that will do, or else one that is not `taken`.
pub(super) fn spelt_in(target: Language, names: &[&str], taken: &[&str]) -> Vec<String> {
    let mut spelt: Vec<String> = Vec::new();
    for &name in names {
        let mut new = name.to_owned();
        if !is_variable_in(target, name) {
            new = name.chars().map(in_ascii).collect();
            while new == name || taken.contains(&new.as_str()) || spelt.contains(&new) {
                new.push('_');
            }
        }
        spelt.push(new);
    }
    spelt
}

fn in_ascii(character: char) -> String {
    match character {
        '$' => "dollar_".into(),
        _ if character.is_ascii() => character.into(),
        _ => format!("u{:x}_", u32::from(character)),
    }
}
