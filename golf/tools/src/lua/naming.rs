//! Gives variables their names. Two may have the same one, unless they clash.

use std::collections::BTreeSet;

use adit_formula::internal::Language;

use super::survey::Survey;
use super::tree::{Chunk, VariableId};

/// Those that may touch a numeral come first.
const LETTERS: &str = "intsorlumhgjkqvwyzGHIJKLMNOQRSTUVWYZ_xpXPeadfcbABCDEF";

/// The variables that each one may not share a name with.
pub(super) struct Clashes {
    with: Vec<BTreeSet<VariableId>>,
    /// A global that keeps its value clashes with every other global. That is not listed.
    are_lasting: Vec<bool>,
    are_global: Vec<bool>,
}

impl Clashes {
    /// They still hold after the statements of a block have changed places.
    pub fn find(survey: &Survey) -> Self {
        let count = survey.chunk.variables.len();
        let mut homes = vec![None; count];
        survey.variables().for_each(|variable| homes[variable] = survey.home(variable));
        let are_global: Vec<bool> = (0..count).map(|variable| !survey.is_local(variable)).collect();
        let mut with = vec![BTreeSet::new(); count];
        for (variable, home) in homes.iter().enumerate().filter_map(|(variable, &home)| Some((variable, home?))) {
            let others: Vec<VariableId> = if are_global[variable] {
                let effects = survey.effects(&home);
                survey.variables().filter(|&other| are_global[other] && effects.uses(other)).collect()
            } else {
                let is_inner = |other: VariableId| !are_global[other] && homes[other].is_some_and(|it| it.id > home.id);
                home.inside().filter_map(|place| place.as_variable()).filter(|&other| !is_inner(other)).collect()
            };
            for other in others.into_iter().filter(|&other| other != variable) {
                with[variable].insert(other);
                with[other].insert(variable);
            }
        }
        let are_lasting = (0..count).map(|variable| are_global[variable] && homes[variable].is_none()).collect();
        Self { with, are_lasting, are_global }
    }

    pub fn between(&self, a: VariableId, b: VariableId) -> bool {
        let one_lasts = self.are_global[a] && self.are_global[b] && (self.are_lasting[a] || self.are_lasting[b]);
        a != b && (one_lasts || self.with[a].contains(&b))
    }
}

/// Shortest first, without those that mean something already.
pub(super) fn free_names(chunk: &Chunk) -> impl Iterator<Item = String> {
    let pairs = LETTERS.chars().flat_map(|first| LETTERS.chars().map(move |second| format!("{first}{second}")));
    let names = LETTERS.chars().map(String::from).chain(pairs).chain((0..).map(|number| format!("v{number}")));
    let fixed: BTreeSet<&str> = chunk.variables.iter().filter(|it| it.is_fixed).map(|it| &*it.name).collect();
    names.filter(move |name| {
        !Language::Lua.is_keyword(name) && !chunk.dialect.has_global(name) && !fixed.contains(&**name)
    })
}

impl Survey<'_> {
    /// A variable keeps its name if that is no longer than `longest_kept`, and clashes with none.
    pub fn named(&self, longest_kept: usize) -> Chunk {
        let clashes = Clashes::find(self);
        let old = &self.chunk.variables;
        let mut order: Vec<VariableId> = self.variables().collect();
        order.sort_by_cached_key(|&it| (!old[it].is_fixed, std::cmp::Reverse(self.mentions(it).count())));
        let mut holders = std::collections::HashMap::<String, Vec<VariableId>>::new();
        let mut chunk = self.chunk.clone();
        let mut take = |variable: VariableId, name: &str| {
            let holders = holders.entry(name.into()).or_default();
            let is_free = old[variable].is_fixed || holders.iter().all(|&holder| !clashes.between(variable, holder));
            holders.extend(is_free.then_some(variable));
            is_free
        };
        order.retain(|&variable| {
            let name = &*old[variable].name;
            // The printer writes `load`, and the host may read a global.
            let is_reserved = name == "load" || !old[variable].is_local && chunk.dialect.has_global(name);
            let may_stay = old[variable].is_fixed || (1..=longest_kept).contains(&name.len()) && !is_reserved;
            !(may_stay && take(variable, name))
        });
        for variable in order {
            chunk.variables[variable].name =
                free_names(self.chunk).find(|name| take(variable, name)).unwrap_or_default();
        }
        chunk
    }
}
