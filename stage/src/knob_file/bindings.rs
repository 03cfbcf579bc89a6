//! Which MIDI control turns which knob. A knob file has these from version 2 on.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml_edit::{DocumentMut, InlineTable, Item, Table};

use super::edit::replace;

const FIRST_VERSION: i64 = 2;

/// By the knob's name. Nothing stands for a knob that has no control.
pub(crate) type Bindings = BTreeMap<String, Option<Binding>>;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Binding {
    /// From 1, as controllers show it.
    pub channel: u8,
    pub control: u8,
    pub nrpn: Option<u16>,
    pub rpn: Option<u16>,
}

impl Binding {
    pub(super) fn is_valid(&self) -> bool {
        let parameter_fits = self.nrpn.or(self.rpn).is_none_or(|number| number < 1 << 14);
        (1..=16).contains(&self.channel) && self.control < 120 && parameter_fits && self.nrpn.and(self.rpn).is_none()
    }

    fn entry(self) -> InlineTable {
        let Self { channel, control, nrpn, rpn } = self;
        let fields =
            [("channel", Some(channel.into())), ("control", Some(control.into())), ("nrpn", nrpn), ("rpn", rpn)];
        fields.into_iter().filter_map(|(name, number)| Some((name, i64::from(number?)))).collect()
    }
}

/// A file with no bindings keeps its version, so that an earlier adit still reads it.
pub(super) fn set(document: &mut DocumentMut, saved: &Bindings, bindings: &Bindings) {
    for (name, binding) in bindings.iter().filter(|(name, binding)| saved.get(*name).unwrap_or(&None) != *binding) {
        let table = document.entry("midi").or_insert(Item::Table(Table::new()));
        match binding {
            Some(binding) => replace(&mut table[name], binding.entry().into()),
            None => drop(table.as_table_like_mut().map(|table| table.remove(name))),
        }
        replace(&mut document["version"], FIRST_VERSION.into());
    }
}
