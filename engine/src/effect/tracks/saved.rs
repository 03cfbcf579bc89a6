//! Finds an effect's saved tracks: the editor's XML, `.track` files, or both.

use std::path::{Path, PathBuf};

use super::files::{self, XmlTracks};
use super::names;
use super::track::Track;
use crate::effect::context::Context;
use crate::error::{Error, suggest};
use crate::files::{Contents, FileRequest, FileSource, source_text};

/// What Rocket's own example calls its files.
const USUAL_BASE: &str = "sync";
const XML_ENDING: &str = ".rocket";

/// Where tracks are: an XML file, or the base of `.track` files. Without a folder, it is among the built-ins.
#[derive(Clone)]
pub(in crate::effect) struct Location {
    files: &'static dyn FileSource,
    folder: Option<PathBuf>,
    relative: String,
}

impl Location {
    /// The flag overrides the script's setting.
    pub fn new(
        files: &'static dyn FileSource,
        script_folder: Option<&Path>,
        setting: Option<&str>,
        flag: Option<&Path>,
    ) -> Result<Self, Error> {
        let mut location =
            Self { files, folder: script_folder.map(Into::into), relative: setting.unwrap_or(USUAL_BASE).into() };
        if let Some(path) = flag {
            let path = files
                .real_path(path)
                .ok()
                .filter(|_| files.is_link(path) || files.is_folder(path))
                .unwrap_or(path.into());
            let relative = path.file_name().unwrap_or_default().to_string_lossy().into();
            location = Self { files, folder: Some(path.parent().unwrap_or(&path).into()), relative };
        }
        if location.relative.to_lowercase().ends_with(".track") {
            return Err(location.error("name the base of the .track files: for sync_fade.track, that is sync"));
        }
        let inner = location.with_ending(&format!("/{USUAL_BASE}"));
        let means_folder = location.folder.is_some()
            && files.is_folder(&location.path())
            && !location.has_track_files()
            && (inner.has_track_files() || !files.is_file(&location.with_ending(XML_ENDING).path()));
        Ok(if means_folder { inner } else { location })
    }

    /// How the paths begin under which the editor's tracks are saved.
    fn base_for_saving(&self) -> PathBuf {
        let stem = self.relative.rsplit_once('.').filter(|_| names::is_xml(&self.relative)).map(|(stem, _)| stem);
        let spellings = self.with_relative(stem.unwrap_or(&self.relative).into()).spellings();
        let has_folder =
            |base: &&Self| base.with_ending("_").path().parent().is_some_and(|it| self.files.is_folder(it));
        let base = spellings.iter().find(has_folder).unwrap_or(&spellings[0]);
        self.folder.clone().unwrap_or_default().join(&base.relative)
    }

    /// The ways in which a base may stand in the names of files, the preferred one first. Rocket's library encodes all
    /// of it, a folder that the user made has its plain name, and adit 0.1.0 encoded nothing.
    fn spellings(&self) -> Vec<Self> {
        let (folder, name) = self.relative.split_at(self.relative.rfind('/').map_or(0, |slash| slash + 1));
        let mut spellings =
            vec![names::encoded(&self.relative), folder.to_owned() + &names::encoded(name), self.relative.clone()];
        spellings.dedup();
        spellings.into_iter().map(|relative| self.with_relative(relative)).collect()
    }

    fn has_track_files(&self) -> bool {
        self.spellings().iter().any(|base| {
            let base = base.with_ending("_").path();
            let start = base.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let folder = base.parent().unwrap_or(Path::new(""));
            // A track's name may hold a slash.
            let is_track =
                |name: &str| name.to_lowercase().ends_with(".track") || self.files.is_folder(&folder.join(name));
            self.files
                .names_in(folder)
                .into_iter()
                .any(|name| name.to_lowercase().starts_with(&start) && is_track(&name))
        })
    }

    fn with_relative(&self, relative: String) -> Self {
        Self { relative, ..self.clone() }
    }

    fn with_ending(&self, ending: &str) -> Self {
        self.with_relative(self.relative.clone() + ending)
    }

    fn wanted(&self) -> FileRequest {
        FileRequest::Under { folder: self.folder.clone().unwrap_or_default(), relative: self.relative.clone() }
    }

    fn path(&self) -> PathBuf {
        self.wanted().path(self.files)
    }

    fn error(&self, why: impl std::fmt::Display) -> Error {
        Error::new(why).in_file(self.path().display())
    }

    fn read(&self, context: &Context) -> Contents {
        match self.folder {
            Some(_) => context.read(&self.wanted()),
            None => Ok(context.builtins.script(&self.relative).map(|text| text.as_bytes().into())),
        }
    }

    fn read_xml(&self, context: &Context) -> Result<Option<XmlTracks>, Error> {
        let Some(bytes) = self.read(context).map_err(|why| self.error(why))? else { return Ok(None) };
        let text = source_text(&bytes).map_err(|why| self.error(why))?;
        files::read_xml(&text).map(Some).map_err(|(why, line)| self.error(why).at_line(line, &text))
    }

    fn read_track(&self, context: &Context) -> Result<Option<Track>, Error> {
        let track = self.read(context).and_then(|bytes| bytes.map(|bytes| files::read_track(&bytes)).transpose());
        track.map_err(|why| self.error(why))
    }
}

pub(in crate::effect) struct SavedTracks {
    location: Location,
    pub base_for_saving: PathBuf,
    /// The XML that the location names, or else the one that has its base.
    xml: Location,
    xml_tracks: Option<XmlTracks>,
    /// They outrank XML that was only found.
    has_track_files: bool,
}

impl SavedTracks {
    /// For an effect that reads no track, and so is not affected by the files of its neighbours.
    pub fn unused(location: Location) -> Self {
        Self {
            base_for_saving: location.base_for_saving(),
            xml: location.clone(),
            location,
            xml_tracks: None,
            has_track_files: false,
        }
    }

    pub fn open(location: Location, is_named: bool, context: &Context) -> Result<Self, Error> {
        let is_xml = names::is_xml(&location.relative);
        let xml = location.with_ending(if is_xml { "" } else { XML_ENDING });
        let has_track_files = !is_xml && location.folder.is_some() && location.has_track_files();
        let xml_tracks = match xml.read_xml(context) {
            Err(error) if has_track_files => {
                context.warn(error);
                None
            }
            xml_tracks => xml_tracks?,
        };
        // On the stage, tracks may be named before the editor has first saved them.
        if is_named && xml_tracks.is_none() && !has_track_files && !context.live {
            return Err(location.error(if is_xml {
                "no such file"
            } else {
                "no .track or .rocket file has this base"
            }));
        }
        Ok(Self { base_for_saving: location.base_for_saving(), location, xml, xml_tracks, has_track_files })
    }

    /// The XML's beats a minute and rows a beat, where they count.
    pub fn tempo(&self) -> [Option<f64>; 2] {
        let xml_tracks = self.xml_tracks.as_ref().filter(|_| !self.has_track_files);
        xml_tracks.map_or([None; 2], |xml_tracks| [xml_tracks.bpm, xml_tracks.rows_per_beat])
    }

    /// Warns if `.track` files outrank XML that has another tempo than this.
    pub fn check_tempo(&self, bpm: f64, rows_a_minute: f64, context: &Context) {
        let Some(xml_tracks) = self.xml_tracks.as_ref().filter(|_| self.has_track_files) else { return };
        if xml_tracks.bpm.is_some_and(|it| it != bpm)
            || xml_tracks.rows_per_beat.is_some_and(|it| it * bpm != rows_a_minute)
        {
            self.warn_of_outranked("tempo", context);
        }
    }

    /// The inner error is why there is none.
    pub fn track(&self, name: &str, context: &Context) -> Result<Result<Track, String>, Error> {
        let in_xml = self.xml_tracks.as_ref().and_then(|xml_tracks| xml_tracks.track(name));
        let mut files = self.location.spellings().into_iter().map(|base| base.with_ending(&names::suffix(name)));
        if !names::is_xml(&self.location.relative)
            && let Some(track) = files.clone().find_map(|file| file.read_track(context).transpose()).transpose()?
        {
            if in_xml.is_some_and(|other| !other.is_like(&track)) {
                self.warn_of_outranked("keys", context);
            }
            return Ok(Ok(track));
        }
        let why = || match (&self.xml_tracks, files.next()) {
            (None, Some(file)) if !names::is_xml(&self.location.relative) => {
                format!("there is no {} or {}", file.path().display(), self.xml.path().display())
            }
            (xml_tracks, _) => {
                let known = xml_tracks.iter().flat_map(|xml_tracks| xml_tracks.tracks.keys());
                format!("{} lacks it{}", self.xml.relative, suggest(name, known))
            }
        };
        Ok(in_xml.cloned().ok_or_else(why))
    }

    fn warn_of_outranked(&self, what: &str, context: &Context) {
        let why =
            format!("the .track files are used, and not this file's {what}; to use it, name it in demo {{ tracks }}");
        context.warn(self.xml.error(why));
    }
}
