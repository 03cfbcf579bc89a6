//! The letters of the 8 by 8 font that a program may need.

use std::collections::BTreeSet;

use crate::compile::Surroundings;
use crate::compile::facts::Sorts;
use crate::compile::natives::Builtin;
use crate::compile::tree::{Kind, Node, Program, characters_of};

/// Of all the strings that the program may make.
fn any_letters(root: &Node) -> BTreeSet<char> {
    let mut texts = String::new();
    let mut codes = String::new();
    root.visit(&mut |node| {
        let is_key = |place| place == 1 && matches!(node.kind, Kind::Index | Kind::Store);
        for (_, child) in node.children.iter().enumerate().filter(|&(place, _)| !is_key(place)) {
            let is_written = matches!(node.kind, Kind::Join | Kind::Builtin(Builtin::ToString));
            match &child.kind {
                Kind::Text(text) if text.starts_with('#') && csscolorparser::parse(text).is_ok() => {}
                Kind::Text(text) if !matches!(&**text, "left" | "center" | "right") => texts += &characters_of(text),
                _ if is_written && child.facts.may_be(Sorts::BOOLEAN) => texts += "0123456789-.truefalsnil",
                _ if is_written && child.facts.may_be_number() => texts += "0123456789-.",
                _ => {}
            }
        }
        codes += if let Kind::Native(native) = &node.kind { &native.code } else { "" };
    });
    let if_used = |code: &str, more: String| if codes.contains(code) { more } else { String::new() };
    texts += &if_used("toFixed", "0123456789-.".into());
    texts += &if_used("toPrecision", "0123456789-.".into());
    texts += &if_used("toString(16)", "0123456789abcdef".into());
    texts += &if_used("fromCharCode", ('!'..='~').collect());
    texts += &if_used("toUpperCase", texts.to_ascii_uppercase());
    texts += &if_used("toLowerCase", texts.to_ascii_lowercase());
    texts.chars().collect()
}

/// The facts must be fresh.
pub(super) fn put_in(program: &mut Program, surroundings: &dyn Surroundings) {
    let mut letters = BTreeSet::new();
    program.root.visit(&mut |node| {
        if let (Kind::Builtin(Builtin::Letters), [words]) = (&node.kind, &node.children[..]) {
            letters.extend(words.facts.texts.iter().flat_map(|text| text.chars()));
            if words.facts.may_be(Sorts::TEXT) {
                letters.extend(any_letters(&program.root));
            }
        }
    });
    let glyphs = letters.into_iter().filter_map(|letter| Some((letter, surroundings.glyph(letter)?)));
    let glyphs: Vec<(char, [u8; 8])> = glyphs.filter(|(_, rows)| *rows != [0; 8]).collect();
    let alphabet: String = glyphs.iter().map(|(letter, _)| letter).collect();
    // Each digit holds four dots, from the left.
    let rows = glyphs.iter().flat_map(|(_, rows)| rows);
    let dots: String = rows.map(|row| format!("{:02x}", row.rotate_left(4))).collect();
    program.root.rewrite(&mut |node| match node.kind {
        Kind::Builtin(Builtin::Letters) => *node = node.origin.text(&alphabet),
        Kind::Builtin(Builtin::Dots) => *node = node.origin.text(&dots),
        _ => {}
    });
}
