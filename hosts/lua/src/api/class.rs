//! The tables of settings that functions take, and the types of parameters.

/// A table of settings that a function takes.
pub(crate) struct Class {
    pub name: &'static str,
    pub fields: &'static [Field],
}

pub(crate) struct Field {
    pub name: &'static str,
    pub kind: &'static str,
    /// It also takes a function of the layer.
    pub by_layer: bool,
    pub default: &'static str,
    pub help: &'static str,
}

impl Field {
    pub(super) const fn whole(
        name: &'static str,
        kind: &'static str,
        default: &'static str,
        help: &'static str,
    ) -> Self {
        Self { name, kind, by_layer: false, default, help }
    }

    pub(super) const fn by_layer(
        name: &'static str,
        kind: &'static str,
        default: &'static str,
        help: &'static str,
    ) -> Self {
        Self { by_layer: true, ..Self::whole(name, kind, default, help) }
    }
}

/// Splits a declaration's parameters or returns into names and types.
pub(crate) fn typed_names(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    list.split(", ").filter_map(|item| item.split_once(": "))
}
