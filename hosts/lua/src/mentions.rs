//! Reads the files that a script names before it needs them.
//!
//! A later scene's module is then part of this version: a bad save of it is seen at once, and the
//! good text is still there to fall back on.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use adit_engine::effect::Context;
use adit_engine::files::FileRequest;

const MOST_FILES: usize = 256;
const LONGEST_NAME: usize = 100;

pub(crate) fn read_ahead(script: &Path, folder: &Path, context: &Context) {
    for_each_named(script, folder, context, &mut |source| {
        if calls_track(source) {
            context.timeline.expect_editor();
        }
    });
}

/// Visits the script's text, and that of each Lua file that a string in those texts could name.
pub(crate) fn for_each_named(script: &Path, folder: &Path, context: &Context, visit: &mut dyn FnMut(&str)) {
    let files = context.files;
    // Listing a folder once spares a search of it for each string.
    let listings = ["", "shapeshifters", "switchers"].map(|inner| {
        let names = files.names_in(&files.find_in_any_case(folder, inner)).into_iter().map(|name| name.to_lowercase());
        (Path::new(inner), names.collect::<HashSet<_>>())
    });
    let mut unread = vec![FileRequest::Script(script.into())];
    let mut seen = HashSet::new();
    while let Some(wanted) = unread.pop() {
        let bytes = context.read(&wanted).ok().flatten().unwrap_or_default();
        let source = encoding_rs::UTF_8.decode(&bytes).0;
        visit(&source);
        let is_name =
            |text: &&str| text.len() <= LONGEST_NAME && text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
        for name in source.split(['"', '\'']).filter(is_name).collect::<BTreeSet<_>>() {
            let path = name.trim_start_matches("./").replace('.', "/");
            for (inner, listing) in &listings {
                for file in [format!("{path}.lua"), format!("{path}/init.lua")] {
                    let is_listed = file.split('/').next().is_some_and(|first| listing.contains(&first.to_lowercase()));
                    let relative = inner.join(file).to_string_lossy().replace('\\', "/");
                    let wanted = FileRequest::Under { folder: folder.into(), relative: relative.clone() };
                    if is_listed
                        && seen.len() < MOST_FILES
                        && seen.insert(relative)
                        && files.is_file(&wanted.path(files))
                    {
                        unread.push(wanted);
                    }
                }
            }
        }
    }
}

/// Its line break stays, so that each line keeps its number.
pub(crate) fn without_shebang(source: &str) -> &str {
    if source.starts_with("#!") { &source[source.find('\n').unwrap_or(source.len())..] } else { source }
}

/// Whether the text looks like a call of `track`, which may not be made until a later scene.
pub(crate) fn calls_track(source: &str) -> bool {
    let mut lines = source.lines().map(|line| line.split_once("--").map_or(line, |(code, _comment)| code));
    lines.any(|code| {
        code.match_indices("track").any(|(at, word)| {
            let before = &code[..at];
            let after = code[at + word.len()..].trim_start();
            let is_whole_name =
                before.ends_with("..") || !before.ends_with(|c: char| c.is_alphanumeric() || "_.:\"'".contains(c));
            is_whole_name && after.starts_with(['(', '"', '\''])
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_of_track_is_told_from_other_uses_of_the_word() {
        for call in ["x=track'a'", "-- a\nf(1 + track (name))", "print('at ' ..track \"a\")"] {
            assert!(calls_track(call), "{call}");
        }
        for other in ["-- track 'a'", "local track = 1", "soundtrack(1)", "road.track(1)", "print 'track'"] {
            assert!(!calls_track(other), "{other}");
        }
    }
}
