//! Gives one-letter variables the letters that the text holds anyway, which frees theirs as tokens.

use crate::error::{Result, trouble};
use crate::shrink::tree::{Kind, Node, Tree};

const LETTERS: &str = "$ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
/// The shim's own.
const GIVEN: &str = "abcd";

pub(super) fn parsed(code: &str) -> Result<Tree> {
    Tree::parse(code).map_or_else(|| trouble("renaming and hashing need JavaScript with no syntax error"), Ok)
}

/// In a string of code, a word may follow an escape such as `\n`.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| !c.is_alphanumeric() && !"_$".contains(c);
    text.split(is_gap).chain(text.split('\\').skip(1).filter_map(move |after| after.get(1..)?.split(is_gap).next()))
}

/// The variable of a `for … in` counts, and so does any in a pattern.
fn is_set(variable: Node) -> bool {
    variable.is_target()
        || variable.parent().is_some_and(|parent| matches!(parent.kind(), Kind::Statement | Kind::Other))
}

/// A few ways to do it. A letter that is also a word elsewhere, as a property or in a string of code, is left alone.
pub(super) fn renamed(code: &str) -> Result<Vec<String>> {
    let (tree, mut rest) = (parsed(code)?, code.as_bytes().to_vec());
    let is_shorthand = |start: usize| tree.property_names.contains(&start);
    let variables =
        tree.nodes().filter(|node| node.is_variable() && node.text().len() == 1).map(|node| node.span().start);
    let places: Vec<usize> = variables.filter(|&start| !is_shorthand(start)).collect();
    places.iter().for_each(|&place| rest[place] = b' ');
    let rest = String::from_utf8_lossy(&rest);
    // A variable that is never set is the page's, and `with(Math)` has an E.
    let is_given = |name: &str| {
        GIVEN.contains(name)
            || tree.mentions(name).next().is_some() && !tree.mentions(name).any(is_set)
            || name == "E" && tree.of_kind(Kind::With).next().is_some()
    };
    let is_pinned = |name: &str| is_given(name) || words(&rest).any(|word| word == name);
    let movable: Vec<u8> =
        LETTERS.chars().filter(|letter| !is_pinned(&letter.to_string())).map(|it| it as u8).collect();
    let is_movable = |letter: &u8| movable.contains(letter);
    let uses = |letter: u8| places.iter().filter(|&&place| code.as_bytes()[place] == letter).count();
    let old: Vec<u8> = LETTERS.bytes().filter(is_movable).filter(|&letter| uses(letter) > 0).collect();

    // What is left free should lie in few runs, so short runs are filled first.
    let is_free = |byte: &u8| !rest.as_bytes().contains(byte);
    let run = |letter: u8| (1..letter).rev().take_while(is_free).count() + (letter..128).take_while(is_free).count();
    let orders: [&dyn Fn(u8) -> usize; 3] = [&run, &|letter| usize::from(!letter), &|letter| letter.into()];
    let version = |order: &dyn Fn(u8) -> usize| {
        let mut new: Vec<u8> = LETTERS.bytes().filter(is_movable).collect();
        new.sort_by_key(|letter| is_free(letter).then(|| order(*letter)));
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
