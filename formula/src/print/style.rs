//! The choices that the printer leaves to its caller.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::operator::Language;
use crate::read::library_constants;
use crate::value::Value;

const DWITTER_NAMES: [(&str, &str); 3] = [("S", "sin"), ("C", "cos"), ("T", "tan")];

#[derive(Clone)]
pub struct Style {
    /// As in [`crate::graph::Formula`].
    pub bare_names: Arc<BTreeSet<String>>,
    /// Whether JS may keep a repeated value in a global.
    pub may_assign: bool,
    /// Whether Lua's `byte` is known to find a byte, and so needs no brackets to turn no value into nil.
    pub are_bytes_in_range: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { bare_names: Arc::default(), may_assign: true, are_bytes_in_range: false }
    }
}

impl Style {
    /// How a member of the maths library is written. Where one of Dwitter's names is known, all are.
    pub(super) fn member(&self, language: Language, name: &str) -> String {
        let is_dweet = DWITTER_NAMES.iter().any(|(short, _)| self.bare_names.contains(*short));
        match DWITTER_NAMES.iter().find(|(_, long)| *long == name) {
            Some((short, _)) if is_dweet => short.to_string(),
            _ if self.bare_names.contains(name) => name.into(),
            _ if language == Language::Js => format!("Math.{name}"),
            _ => format!("math.{name}"),
        }
    }

    /// The bare name of a constant, if it has one.
    pub(super) fn constant(&self, language: Language, value: Value) -> Option<&'static str> {
        let is_known = |(name, known): &&(&str, Value)| *known == value && self.bare_names.contains(*name);
        library_constants(language).iter().find(is_known).map(|(name, _)| *name)
    }
}
