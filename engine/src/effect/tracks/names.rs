//! The names of Rocket's files.

pub(crate) fn is_xml(name: &str) -> bool {
    [".rocket", ".xml"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// A base or a track's name, as Rocket's library puts it in a path.
pub fn encoded(name: &str) -> String {
    let spelt = name.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"._/".contains(&byte) => char::from(byte).into(),
        _ => format!("-{byte:02X}"),
    });
    spelt.collect()
}

/// What follows the base in the name of a track's file.
pub fn suffix(track: &str) -> String {
    format!("_{}.track", encoded(track))
}
