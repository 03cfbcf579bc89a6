//! What the tables that one place in the program makes may hold.

use std::collections::BTreeMap;

use adit_formula::internal::{Kinds, Value};

use super::facts::{Facts, Sorts};
use super::ranges::widened;
use super::tree::Text;

/// A cell's bounds may move so often before they jump.
const PATIENCE: u8 = 6;

/// All that something may hold, over a whole run.
#[derive(Clone, Default)]
pub(super) struct Cell {
    pub facts: Facts,
    moves: u8,
}

impl Cell {
    pub fn of(facts: Facts) -> Self {
        Self { facts, moves: 0 }
    }

    /// Whether that is news.
    pub fn add(&mut self, facts: &Facts) -> bool {
        let mut new = self.facts.clone().or(facts);
        if new == self.facts {
            return false;
        }
        if new.number != self.facts.number && self.facts.may_be_number() {
            self.moves = self.moves.saturating_add(1);
            if self.moves > PATIENCE {
                new.number = widened(self.facts.number, new.number);
            }
        }
        self.facts = new;
        true
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Whole(i64),
    Text(Text),
}

impl Key {
    pub fn of(facts: &Facts) -> Option<Self> {
        let whole = || facts.value().filter(|_| facts.may_be_number()).and_then(Value::integer).map(Self::Whole);
        facts.text().cloned().map(Self::Text).or_else(whole)
    }

    pub fn facts(&self) -> Facts {
        match self {
            &Self::Whole(whole) => Facts::of(Value::Int(whole)),
            Self::Text(text) => Facts::of_text(text.clone()),
        }
    }

    fn may_be(&self, key: &Facts) -> bool {
        self.facts().equals(key) != Some(false)
    }
}

fn may_be_no_number(key: &Facts) -> bool {
    key.types().any(|name| !matches!(name, "number" | "nil"))
}

#[derive(Default)]
pub(super) struct Table {
    fields: BTreeMap<Key, Cell>,
    /// What is stored under keys that vary.
    at_numbers: Cell,
    at_others: Cell,
    keys: Cell,
    /// Only one is ever made.
    pub is_alone: bool,
}

impl Table {
    /// The field has this value from now on, if the table is the only one, or if it is made with it.
    pub fn replace(&mut self, key: Key, value: Facts) {
        self.keys.add(&key.facts());
        self.fields.insert(key, Cell::of(value));
    }

    /// A field that each of the tables is made with. This and the other changes say whether they were news.
    pub fn start_with(&mut self, key: Key, value: &Facts) -> bool {
        self.keys.add(&key.facts()) | self.fields.entry(key).or_default().add(value)
    }

    pub fn store(&mut self, key: &Facts, value: &Facts) -> bool {
        let is_new_key = self.keys.add(&key.without(Sorts::NIL));
        is_new_key
            | match Key::of(key) {
                Some(key) => self.fields.entry(key).or_insert_with(|| Cell::of(Facts::nil())).add(value),
                None => {
                    (key.may_be_number() && self.at_numbers.add(value))
                        | (may_be_no_number(key) && self.at_others.add(value))
                }
            }
    }

    /// Entries move up or down the list, and this one may join them.
    pub fn shift(&mut self, value: &Facts) -> bool {
        let any_place = Facts::integers(1.0, f64::INFINITY);
        let moved = self.read(&any_place).or(value);
        self.store(&any_place, &moved)
    }

    pub fn read(&self, key: &Facts) -> Facts {
        let mut found = Facts::default();
        if key.may_be_number() {
            found.add(&self.at_numbers.facts);
        }
        if may_be_no_number(key) {
            found.add(&self.at_others.facts);
        }
        if let Some(key) = Key::of(key) {
            return found.or(self.fields.get(&key).map_or(&Facts::nil(), |cell| &cell.facts));
        }
        let mut count = 0;
        for (_, cell) in self.fields.iter().filter(|(known, _)| known.may_be(key)) {
            found.add(&cell.facts);
            count += 1;
        }
        let range = key.number;
        let possible = match () {
            _ if key.is_only("number") && !range.may_have_fraction && !range.may_be_nan => range.high - range.low + 1.0,
            _ if key.is_only("string") && !key.may_be(Sorts::TEXT.and(Sorts::COLOR)) => key.texts.len() as f64,
            _ => f64::INFINITY,
        };
        if f64::from(count) < possible { found.or(&Facts::nil()) } else { found }
    }

    /// As `pairs` gives them: a whole key is an integer.
    pub fn keys(&self) -> Facts {
        let mut keys = self.keys.facts.clone();
        if keys.may_be_number() {
            keys.number.kinds = if keys.number.may_have_fraction { Kinds::NUMBER } else { Kinds::INT };
        }
        keys
    }

    /// The length of a list that keeps it.
    pub fn length(&self) -> Option<usize> {
        let entries = || self.fields.range(Key::Whole(1)..=Key::Whole(i64::MAX));
        let is_filled = |cell: &&Cell| !cell.facts.may_be_nil();
        let count = (1..).map_while(|place| self.fields.get(&Key::Whole(place)).filter(is_filled)).count();
        let has_no_more = entries().skip(count).all(|(_, cell)| cell.facts.is_only("nil"));
        let keys = self.keys.facts.number;
        let only_replaces =
            self.at_numbers.facts.is_never() || !self.at_numbers.facts.may_be_nil() && keys.high <= count as f64;
        (has_no_more && only_replaces).then_some(count)
    }
}
