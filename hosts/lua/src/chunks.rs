//! Finds and compiles a script's files, and maps Lua's positions back to them.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use adit_engine::effect::{Context, Spec};
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, source_text};
use mlua::chunk::ChunkMode;
use mlua::{Error as LuaError, Function, Lua, Result};

use crate::explain::reword_limit;
use crate::mentions::{calls_track, for_each_named, read_ahead, without_shebang};
use crate::new_names;

/// Lua cuts a chunk's name at 59 bytes.
const LONGEST_LABEL: usize = 48;
const MAX_WARNED_LINES: usize = 1024;

/// A level of Lua's call stack.
pub(crate) struct Frame {
    pub chunk: String,
    pub line: Option<usize>,
}

impl Frame {
    /// Where a function begins.
    pub fn of(function: &Function) -> Self {
        let info = function.info();
        Self { chunk: info.source.unwrap_or_default(), line: info.line_defined }
    }
}

struct Chunk {
    /// How Lua's messages name it.
    label: String,
    file: String,
    source: String,
}

pub(crate) struct Chunks {
    context: Rc<Context>,
    /// The script's folder. A built-in has none.
    folder: Option<PathBuf>,
    script: Option<PathBuf>,
    loaded: RefCell<Vec<Chunk>>,
    warned: RefCell<HashSet<(String, usize, String)>>,
}

impl Chunks {
    pub fn new(spec: &Spec, context: Rc<Context>) -> Self {
        let folder = context.script_folder().map(Path::to_owned);
        if let (Some(path), Some(folder), true) = (&spec.path, &folder, context.live) {
            read_ahead(path, folder, &context);
        }
        Self { context, folder, script: spec.path.clone(), loaded: RefCell::default(), warned: RefCell::default() }
    }

    pub fn main(&self, lua: &Lua, spec: &Spec) -> Result<Function> {
        let found = match &spec.path {
            Some(path) => self.on_disk(lua, &FileRequest::Script(path.clone()))?,
            None => self.builtin(lua, &format!("{}.lua", spec.name))?,
        };
        found.ok_or_else(|| LuaError::external(Error::new("no such file").in_file(&spec.name)))
    }

    /// A file under the script's folder.
    pub fn beside(&self, lua: &Lua, relative: &str) -> Result<Option<Function>> {
        match &self.folder {
            Some(folder) => {
                self.on_disk(lua, &FileRequest::Under { folder: folder.clone(), relative: relative.into() })
            }
            None => self.builtin(lua, relative),
        }
    }

    pub fn builtin(&self, lua: &Lua, relative: &str) -> Result<Option<Function>> {
        let source = self.context.builtins.script(relative);
        source.map(|source| self.compile(lua, format!("(built in) {relative}"), source.as_bytes())).transpose()
    }

    /// The names of the scripts in a folder under the script's, for suggestions.
    pub fn names_beside(&self, relative: &str) -> Vec<String> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let inner = self.context.files.find_in_any_case(folder, relative.trim_matches('/'));
        let files = self.context.files.names_in(&inner).into_iter();
        files.filter_map(|file| Some(file.to_lowercase().strip_suffix(".lua")?.into())).collect()
    }

    fn on_disk(&self, lua: &Lua, wanted: &FileRequest) -> Result<Option<Function>> {
        let file = wanted.path(self.context.files).display().to_string();
        let bytes = self.context.read(wanted).map_err(|why| LuaError::runtime(format!("cannot read {file}: {why}")))?;
        bytes.map(|bytes| self.compile(lua, file, &bytes)).transpose()
    }

    fn compile(&self, lua: &Lua, file: String, bytes: &[u8]) -> Result<Function> {
        let refuse = |why: &str| Err(LuaError::external(Error::new(why).in_file(&file)));
        if bytes.starts_with(b"\x1b") {
            return refuse("this is bytecode, or starts with a terminal's colour code; only source text is run");
        }
        let source = match source_text(bytes) {
            Ok(source) => without_shebang(&source).to_owned(),
            Err(why) => return refuse(&why),
        };
        if calls_track(&source) {
            self.context.timeline.expect_tracks();
        }
        let label = self.label(&file, &source);
        let load = |text: &str| lua.load(text).set_name(format!("={label}")).set_mode(ChunkMode::Text).into_function();
        let chunk = load(&source).map_err(|lua_error| {
            // Lua gives no place when its compiler runs into a limit.
            let LuaError::RuntimeError(message) = &lua_error else { return lua_error };
            let fails_alike =
                |text: &str| matches!(load(text), Err(LuaError::RuntimeError(other)) if other == *message);
            let error = Error::new(reword_limit(message)).in_file(&file);
            LuaError::external(error.at_line(first_failing_line(&source, fails_alike), &source))
        })?;
        self.settle_new_names(lua, &chunk, true)?;
        Ok(chunk)
    }

    /// Every chunk passes here before it runs. One that `load` gives another table of globals sets none of ours.
    pub fn settle_new_names(&self, lua: &Lua, chunk: &Function, sets_globals: bool) -> Result<()> {
        new_names::settle(lua, chunk, sets_globals, |visit| {
            if let (Some(script), Some(folder)) = (&self.script, &self.folder) {
                for_each_named(script, folder, &self.context, visit);
            }
        })
    }

    fn label(&self, file: &str, source: &str) -> String {
        let mut loaded = self.loaded.borrow_mut();
        if let Some(chunk) = loaded.iter().find(|chunk| chunk.file == file) {
            return chunk.label.clone();
        }
        let mut label = file[file.ceil_char_boundary(file.len().saturating_sub(LONGEST_LABEL))..].to_owned();
        if loaded.iter().any(|chunk| chunk.label == label) {
            label = format!("{label}#{}", loaded.len());
        }
        loaded.push(Chunk { label: label.clone(), file: file.into(), source: source.into() });
        label
    }

    /// The first `label:line:` in `text`: its frame, and the bytes that it spans.
    pub fn first_position(&self, text: &str) -> Option<(Frame, std::ops::Range<usize>)> {
        let first_of = |chunk: &Chunk| {
            text.match_indices(&chunk.label).find_map(|(start, label)| {
                let (digits, _) = text[start + label.len()..].strip_prefix(':')?.split_once(':')?;
                let frame = Frame { chunk: format!("={label}"), line: Some(digits.parse().ok()?) };
                Some((frame, start..start + label.len() + digits.len() + 2))
            })
        };
        self.loaded.borrow().iter().filter_map(first_of).min_by_key(|(_, span)| span.start)
    }

    /// Places an error at the innermost frame that is in one of the script's files.
    pub fn locate(&self, error: Error, stack: impl IntoIterator<Item = Frame>) -> Error {
        let loaded = self.loaded.borrow();
        match (self.innermost(stack), loaded.first()) {
            (Some((index, line)), _) => error.in_file(&loaded[index].file).at_line(line, &loaded[index].source),
            (None, Some(main)) => error.in_file(&main.file),
            (None, None) => error,
        }
    }

    /// As `locate`, but quick to give nothing when that line has had that message.
    pub fn locate_once(&self, message: String, stack: impl IntoIterator<Item = Frame>) -> Option<Error> {
        let (index, line) = self.innermost(stack).unwrap_or_default();
        let loaded = self.loaded.borrow();
        let mut warned = self.warned.borrow_mut();
        let chunk = loaded.get(index)?;
        let fresh = warned.len() < MAX_WARNED_LINES && warned.insert((chunk.label.clone(), line, message.clone()));
        let error = fresh.then(|| Error::new(message).in_file(&chunk.file))?;
        Some(if line == 0 { error } else { error.at_line(line, &chunk.source) })
    }

    fn innermost(&self, stack: impl IntoIterator<Item = Frame>) -> Option<(usize, usize)> {
        stack.into_iter().find_map(|frame| {
            let label = frame.chunk.strip_prefix('=')?;
            Some((self.loaded.borrow().iter().position(|chunk| chunk.label == label)?, frame.line?))
        })
    }
}

/// The line, from 1, up to which the source must be read for it to fail.
fn first_failing_line(source: &str, fails: impl Fn(&str) -> bool) -> usize {
    let line_ends: Vec<usize> = source.match_indices('\n').map(|(end, _)| end).collect();
    line_ends.partition_point(|&end| !fails(&source[..end])) + 1
}
