//! Gives the variables short names. Deflate gains most if alike code has the same ones.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::{Conflicts, TOP};
use super::print::{Layout, Piece};
use super::program::Program;
use super::scopes::Origin;
use super::syntax::Id;

const LETTERS: &[u8] = b"etnrioaslcudfhpmgvybwxkjqzABCDEFGHIJKLMNOPQRSTUVWXYZ_$";
const KEYWORDS: [&str; 4] = ["do", "if", "in", "of"];
/// So many names more than there are variables are on offer.
const SPARE: usize = 2 * LETTERS.len();
/// A change renames no more variables than this.
const MOST_SWAPPED: usize = 400;

/// A place in the list of names.
pub(super) type Name = u32;

pub(super) struct Names {
    /// Those on offer, the best first, and then those that only pinned variables have.
    pub texts: Vec<Vec<u8>>,
    pub letter_count: usize,
    /// The variables that are mentioned, and not pinned.
    pub free: Vec<Id>,
    pinned: Vec<Option<Name>>,
    /// For each name, whether no top-level variable may have it.
    is_reserved: Vec<bool>,
    conflicts: Conflicts,
}

/// The letters, those that the rest of the text has most of first.
fn alphabet(layout: &Layout) -> Vec<u8> {
    let mut counts = [0usize; 256];
    for piece in layout.parts.iter().flat_map(|forms| &forms[0].pieces) {
        if let Piece::Text(text) = piece {
            text.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        }
    }
    let mut letters = LETTERS.to_vec();
    letters.sort_by_cached_key(|&letter| Reverse(counts[usize::from(letter)]));
    letters
}

/// Past two letters a name has a digit, so that it is no keyword and none of the page's.
fn nth_name(letters: &[u8], index: usize) -> Vec<u8> {
    let first = letters[index % letters.len()];
    match (index / letters.len()).checked_sub(1) {
        None => vec![first],
        Some(second) if second < letters.len() => vec![first, letters[second]],
        Some(second) => format!("{}{second}", char::from(first)).into(),
    }
}

impl Names {
    pub fn new(program: &Program, layout: &Layout) -> Self {
        let conflicts = Conflicts::new(&program.root, &program.variables);
        let mentioned = || program.variables.iter().enumerate().filter(|(id, _)| conflicts.mention_counts[*id] > 0);
        let free: Vec<Id> = mentioned().filter(|(_, variable)| !variable.is_pinned).map(|(id, _)| id).collect();
        // The scope of a pinned declaration may be wider than it looks, as that of a function in a block is.
        let declared = mentioned().filter(|(_, variable)| variable.is_pinned && variable.origin != Origin::Global);
        let barred: FxHashSet<&[u8]> = declared.map(|(_, it)| &*it.name).chain(KEYWORDS).map(str::as_bytes).collect();
        let letters = alphabet(layout);
        let count = program.variables.len() + program.traits.reserved.len() + SPARE;
        let offered = (0..).map(|index| nth_name(&letters, index)).filter(|name| !barred.contains(&name[..]));
        let mut texts: Vec<Vec<u8>> = offered.take(count).collect();
        let letter_count = texts.partition_point(|text| text.len() == 1);

        let mut places: FxHashMap<Vec<u8>, Name> = texts.iter().cloned().zip(0..).collect();
        let mut pinned = vec![None; program.variables.len()];
        for (id, variable) in mentioned().filter(|(_, variable)| variable.is_pinned) {
            pinned[id] = Some(*places.entry(variable.name.as_bytes().into()).or_insert_with_key(|text| {
                texts.push(text.clone());
                texts.len() as Name - 1
            }));
        }
        let is_reserved =
            texts.iter().map(|text| program.traits.reserved.contains(&*String::from_utf8_lossy(text))).collect();
        Self { texts, letter_count, free, pinned, is_reserved, conflicts }
    }

    /// A name for each variable. Each scope gives out the first names in order, so that parameters look alike. But
    /// variables that several functions use leave so many letters to those.
    pub fn given(&self, letters_for_locals: usize) -> Vec<Name> {
        let Conflicts { scopes, visited, mention_counts, .. } = &self.conflicts;
        let mut names: Vec<Name> = self.pinned.iter().map(|name| name.unwrap_or(0)).collect();
        let mut taken_in = vec![usize::MAX; self.texts.len()];
        for (index, scope) in scopes.iter().enumerate() {
            let (pinned, members): (Vec<Id>, Vec<Id>) =
                scope.members.iter().partition(|&&id| self.pinned[id].is_some());
            scope.visitors.iter().chain(&pinned).for_each(|&id| taken_in[names[id] as usize] = index);
            let is_shared = |id: &Id| visited[*id].iter().filter(|&&inner| scopes[inner].is_function).nth(1).is_some();
            let (mut shared, mut own): (Vec<Id>, Vec<Id>) = members.iter().partition(|id| is_shared(id));
            if members.len() <= letters_for_locals {
                (shared, own) = (Vec::new(), members);
            } else if own.len() > letters_for_locals {
                let mut by_use = own.clone();
                by_use.sort_by_cached_key(|&id| Reverse(mention_counts[id]));
                let rest: FxHashSet<Id> = by_use.split_off(letters_for_locals).into_iter().collect();
                shared.extend(own.extract_if(.., |id| rest.contains(id)));
            }
            // The most used get the single letters, and the others stay in the order of the text.
            shared.sort_by_cached_key(|&id| Reverse(mention_counts[id]));
            let lettered = shared.len().min(self.letter_count.saturating_sub(letters_for_locals));
            shared[lettered..].sort_unstable();
            for (variables, mut next) in [(own, 0), (shared, letters_for_locals)] {
                for id in variables {
                    while taken_in[next] == index || index == TOP && self.is_reserved[next] {
                        next += 1;
                    }
                    taken_in[next] = index;
                    names[id] = next as Name;
                }
            }
        }
        names
    }

    /// Gives a variable a name. Any rival that has it gets the old one, and so on in turn. If that would reach a pinned
    /// variable, nothing changes.
    pub fn rename(&self, names: &mut [Name], id: Id, new: Name) {
        let old = names[id];
        let mut swapped = vec![id];
        let mut done = 0;
        while let Some(&id) = swapped.get(done) {
            let wanted = if names[id] == old { new } else { old };
            if !self.may_have(id, wanted) || old == new || done == MOST_SWAPPED {
                return;
            }
            for rival in self.conflicts.rivals(id).filter(|&rival| names[rival] == wanted) {
                if !swapped.contains(&rival) {
                    swapped.push(rival);
                }
            }
            done += 1;
        }
        swapped.into_iter().for_each(|id| names[id] = if names[id] == old { new } else { old });
    }

    /// Swaps two names in all of these variables, with what that entails.
    pub fn swap(&self, names: &mut [Name], variables: &[Id], pair: [Name; 2]) {
        let before: Vec<(Id, Name)> =
            variables.iter().map(|&id| (id, names[id])).filter(|(_, name)| pair.contains(name)).collect();
        for (id, old) in before {
            if names[id] == old {
                self.rename(names, id, pair[usize::from(old == pair[0])]);
            }
        }
    }

    fn may_have(&self, id: Id, name: Name) -> bool {
        self.pinned[id].is_none() && !(self.conflicts.homes[id] == TOP && self.is_reserved[name as usize])
    }
}
