//! Gives one-letter variables the letters that the text holds anyway, which frees theirs as tokens.

use super::globals::SHIM_GLOBALS;
use crate::error::{Result, fail};
use crate::javascript::{Exposure, Kind, Tree};

const LETTERS: &str = "$ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

pub(super) fn parsed(code: &str) -> Result<Tree> {
    Tree::parse_script(code).map_or_else(
        || fail("renaming and hashing need JavaScript with no syntax error, and brackets at most 1,000 deep"),
        Ok,
    )
}

/// The letters that may be swapped for one another everywhere in a program.
pub(super) fn movable_letters(exposure: &Exposure) -> String {
    let has_with = exposure.tree.of_kind(Kind::With).next().is_some();
    let is_movable = |letter: &char| {
        let name = &*letter.to_string();
        let mut variables = exposure.variables.iter().filter(|variable| variable.name == name);
        // `with(Math)` has an E.
        let is_the_pages = SHIM_GLOBALS.contains(&name) || name == "E" && has_with;
        let is_seen_elsewhere = exposure.has_other_word(name) || exposure.is_reached_as_global(name);
        !is_the_pages && !is_seen_elsewhere && variables.all(|variable| exposure.is_renamable(variable))
    };
    LETTERS.chars().filter(is_movable).collect()
}

/// A few ways to do it.
pub(super) fn renamed(code: &str, movable: &str) -> Result<Vec<String>> {
    let tree = parsed(code)?;
    let mut rest = code.as_bytes().to_vec();
    let variables = tree.nodes().filter(|node| node.is_variable() && node.text().len() == 1);
    let places: Vec<usize> = variables.filter(|node| movable.contains(node.text())).map(|it| it.span().start).collect();
    places.iter().for_each(|&place| rest[place] = b' ');
    let is_used = |letter: &u8| places.iter().any(|&place| code.as_bytes()[place] == *letter);
    let old: Vec<u8> = movable.bytes().filter(is_used).collect();

    // What is left free should lie in few runs, so short runs are filled first.
    let is_free = |byte: &u8| !rest.contains(byte);
    let run = |letter: u8| (1..letter).rev().take_while(is_free).count() + (letter..128).take_while(is_free).count();
    let orders: [&dyn Fn(u8) -> usize; 3] = [&run, &|letter| usize::from(!letter), &|letter| letter.into()];
    let version = |order: &dyn Fn(u8) -> usize| {
        let mut new: Vec<u8> = movable.bytes().collect();
        new.sort_by_cached_key(|letter| is_free(letter).then(|| order(*letter)));
        let mut bytes = code.as_bytes().to_vec();
        for &place in &places {
            bytes[place] =
                old.iter().position(|&letter| letter == bytes[place]).map_or(bytes[place], |index| new[index]);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let mut versions = orders.map(version).to_vec();
    versions.sort();
    versions.dedup();
    Ok(versions)
}
