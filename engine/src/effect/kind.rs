//! What a host offers: one [`Kind`] for each sort of file that it runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::context::Context;
use super::spec::Spec;
use crate::error::Error;
use crate::files::{Contents, FileRequest, source_text};

/// What survives a reload, by owner, in each owner's own encoding.
pub type SavedState = BTreeMap<String, Vec<u8>>;

/// The most that one owner carries across a reload, in bytes.
pub const MAX_SAVED: usize = 16 << 20;

pub trait Effect {
    fn frame(&mut self) -> Result<(), Error>;
    fn save(&mut self) -> SavedState;

    /// Makes the samples from number `first` on, at [`SOUND_RATE`](super::SOUND_RATE), as left and right from -1 to 1.
    /// An effect that is asked for sound is never asked for a frame, nor for a sample before one that it has made.
    fn sound(&mut self, _first: u64, _samples: &mut [[f32; 2]]) -> Result<(), Error> {
        Err(Error::new("this effect makes no sound"))
    }
}

/// Gives nothing if the spec has only a name, and no effect of this kind has that name.
pub type Load = fn(&Spec, &Rc<Context>, &SavedState) -> Result<Option<Box<dyn Effect>>, Error>;

pub struct Kind {
    pub name: &'static str,
    /// For messages, such as "a .lua script".
    pub description: &'static str,
    /// Whether a file, which need not exist yet, is of this kind.
    pub recognises: fn(&Candidate) -> bool,
    /// Its files look like another kind's, so it is chosen only by the flag that has its name.
    pub needs_flag: bool,
    pub has_knobs: bool,
    /// Besides its own.
    pub opens_files: bool,
    pub load: Load,
    /// For a kind that is written as one text.
    pub source: Option<SourceFormat>,
}

/// A file whose kind is sought.
pub struct Candidate<'a> {
    pub path: &'a Path,
    /// The name of the kind that a flag asks for.
    pub flag: Option<&'a str>,
    pub read: &'a dyn Fn(&FileRequest) -> Contents,
}

impl Candidate<'_> {
    /// Empty, if it cannot be read.
    pub fn text(&self) -> String {
        let bytes = (self.read)(&FileRequest::Script(self.path.into())).ok().flatten();
        bytes.and_then(|bytes| source_text(&bytes).ok()).unwrap_or_default()
    }

    pub fn is_of(&self, kind: &Kind) -> bool {
        (!kind.needs_flag || self.flag == Some(kind.name)) && (kind.recognises)(self)
    }
}

/// What it takes to start, edit and measure an effect's text.
pub struct SourceFormat {
    pub ending: &'static str,
    pub language: Language,
    pub template: &'static str,
    /// What the editor completes and explains.
    pub words: fn() -> Vec<Word>,
    /// The unit that a limit on its size is in.
    pub unit: SizeUnit,
    /// The part of a text that counts towards its size.
    pub counted: fn(&str) -> &str,
    pub usual_limit: Option<usize>,
    /// One line on a built-in text, for `adit list`.
    pub summary: fn(&str) -> String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Lua,
    Js,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SizeUnit {
    /// With CRLF as one.
    Characters,
    Bytes,
    /// With CRLF as one, as TIC-80 loads it.
    LoadedBytes,
}

impl SizeUnit {
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::Characters => text.chars().count() - text.matches("\r\n").count(),
            Self::Bytes => text.len(),
            Self::LoadedBytes => text.len() - text.matches("\r\n").count(),
        }
    }
}

/// Something that a host's API declares.
#[derive(Clone, Debug)]
pub struct Word {
    pub name: String,
    pub signature: String,
    pub help: String,
    pub place: WordPlace,
}

/// Where a word may stand.
#[derive(Clone, Debug, PartialEq)]
pub enum WordPlace {
    Anywhere,
    /// As a field of this function's settings.
    FieldOf(&'static str),
    /// In a string that is given to a field of this name.
    ValueOf(&'static str),
    /// After a dot.
    Member,
}

impl Word {
    /// The name is what the signature starts with.
    pub fn new(signature: &str, help: &str, place: WordPlace) -> Self {
        let name = signature.split(['(', ' ']).next().unwrap_or_default().into();
        Self { name, signature: signature.into(), help: help.replace('`', ""), place }
    }
}

/// Turns a folder of source code into a library.
#[derive(Clone, Copy)]
pub struct Builder {
    /// The files whose change calls for a new build, in order.
    pub sources: fn(&Path) -> Vec<PathBuf>,
    pub build: fn(&Path) -> Result<PathBuf, Error>,
}

impl Builder {
    /// The same effect, with libraries in place of its folders.
    pub fn build_all(&self, spec: &Spec) -> Result<Spec, Error> {
        let mut built = spec.clone();
        for folder in &spec.unbuilt {
            built.set_built(folder, &(self.build)(folder)?);
        }
        Ok(built)
    }
}
