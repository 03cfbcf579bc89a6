//! The files that a script's strings name, whether or not it ever opens them.
//!
//! The strings are those of the compiled chunks, so a comment names nothing. `mentions` guesses more quickly, since
//! every reload waits for it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use adit_engine::files::{FileRequest, FileSource, has_ending, path_inside, source_text};
use adit_shade::{Literals, literals};
use mlua::Lua;
use mlua::chunk::ChunkMode;

use crate::mentions::{calls_track, without_shebang};

/// Of the files that a script can open, besides Lua's. A string such as "white" names no file of that name.
const ENDINGS: [&str; 19] = [
    "png", "jpg", "jpeg", "gif", "ttf", "otf", "ttc", "obj", "wav", "mp3", "flac", "ogg", "oga", "mod", "xm", "s3m",
    "it", "rocket", "xml",
];

pub struct NamedFiles {
    pub files: BTreeSet<FileRequest>,
    pub calls_track: bool,
}

/// It follows the strings of the script, of the Lua files among those that it has `opened`, and of those that they name.
pub fn named_files(script: &Path, folder: &Path, opened: &[FileRequest], files: &dyn FileSource) -> NamedFiles {
    let mut named = NamedFiles { files: BTreeSet::new(), calls_track: false };
    let mut unread: Vec<_> = opened.iter().filter(|request| has_ending(&request.path(files), "lua")).cloned().collect();
    unread.push(FileRequest::Script(script.into()));
    let mut seen = HashSet::new();
    while let Some(request) = unread.pop() {
        let Some(source) = request.read(files).ok().flatten().and_then(|bytes| source_text(&bytes).ok()) else {
            continue;
        };
        named.calls_track |= calls_track(&source);
        for relative in paths_in(&source) {
            let is_lua = has_ending(relative.as_ref(), "lua");
            let request = FileRequest::Under { folder: folder.into(), relative: relative.clone() };
            if seen.insert(relative) && request.locate(files).is_ok() {
                unread.extend(is_lua.then(|| request.clone()));
                named.files.insert(request);
            }
        }
    }
    named
}

/// A file that does not compile has none.
fn paths_in(source: &str) -> BTreeSet<String> {
    let lua = Lua::new();
    let chunk = lua.load(without_shebang(source)).set_mode(ChunkMode::Text).into_function();
    let Literals { all, required, requires_others } = literals(&chunk.map(|it| it.dump(false)).unwrap_or_default());
    let modules = if requires_others { &all } else { &required }.iter().flat_map(|name| {
        let path = name.trim_start_matches("./").replace('.', "/");
        [format!("{path}.lua"), format!("{path}/init.lua")]
    });
    let parts = all.iter().flat_map(|name| [format!("shapeshifters/{name}.lua"), format!("switchers/{name}.lua")]);
    let assets = all.iter().filter(|text| ENDINGS.iter().any(|ending| has_ending(text.as_ref(), ending))).cloned();
    modules.chain(parts).chain(assets).filter_map(|path| path_inside(&path)).collect()
}
