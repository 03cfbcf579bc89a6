//! The files that a script's strings name, whether or not it ever opens them.
//!
//! The strings are those of the compiled chunks, so a comment names nothing. `mentions` guesses more quickly, since
//! every reload waits for it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use adit_engine::files::{FileRequest, FileSource, has_ending, path_inside, source_text};
use adit_shade::string_constants;
use mlua::Lua;
use mlua::chunk::ChunkMode;

use crate::mentions::calls_track;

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
        for relative in strings(&source).iter().flat_map(|text| paths_for(text)) {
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
fn strings(source: &str) -> BTreeSet<String> {
    let source = if source.starts_with("#!") { format!("--{source}") } else { source.into() };
    let lua = Lua::new();
    let dump = lua.load(source).set_mode(ChunkMode::Text).into_function().map(|chunk| chunk.dump(false));
    string_constants(&dump.unwrap_or_default()).into_iter().filter_map(|bytes| String::from_utf8(bytes).ok()).collect()
}

fn paths_for(text: &str) -> Vec<String> {
    let is_asset = ENDINGS.iter().any(|ending| has_ending(text.as_ref(), ending));
    let module = text.trim_start_matches("./").replace('.', "/");
    let scripts = [
        format!("{module}.lua"),
        format!("{module}/init.lua"),
        format!("shapeshifters/{text}.lua"),
        format!("switchers/{text}.lua"),
    ];
    scripts.iter().map(String::as_str).chain(is_asset.then_some(text)).filter_map(path_inside).collect()
}
