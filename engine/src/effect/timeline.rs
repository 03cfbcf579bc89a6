//! What an effect keeps time to: its music, its tempo and its tracks.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::files::{Contents, Wanted, entry_names, source_text};
use super::{Context, Note, Problem, printable, suggest};
use crate::rocket::Track;
use crate::rocket::files::{self, Sheet};

const USUAL_BPM: f64 = 120.0;
const USUAL_ROWS_PER_BEAT: f64 = 8.0;
/// What Rocket's own example calls its files.
const USUAL_BASE: &str = "sync";
const MAX_TRACKS: usize = 1024;
const LONGEST_NAME: usize = 128;

/// The flags, which override a script's settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cues {
    pub audio: Option<PathBuf>,
    pub tracks: Option<PathBuf>,
    pub bpm: Option<f64>,
}

/// A script's settings.
#[derive(Default)]
pub(crate) struct Demo {
    pub length: Option<f64>,
    pub audio: Option<PathBuf>,
    pub bpm: Option<f64>,
    pub offset: Option<f64>,
    pub rows_per_beat: Option<f64>,
    /// Under the script's folder.
    pub tracks: Option<String>,
}

/// Counts beats, or rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tempo {
    pub per_minute: f64,
    /// The time at which the count is 0.
    pub offset: f64,
}

impl Tempo {
    pub fn count(self, time: f64) -> f64 {
        (time - self.offset) * self.per_minute / 60.0
    }

    pub fn time(self, count: f64) -> f64 {
        count * 60.0 / self.per_minute + self.offset
    }
}

/// What holds, once flags, settings and tracks are taken together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub(crate) length: Option<f64>,
    pub(crate) audio: Option<PathBuf>,
    pub(crate) beats: Tempo,
    pub(crate) rows: Tempo,
    /// How the paths of its `.track` files begin.
    pub(crate) track_base: PathBuf,
}

/// Where tracks are: an XML file, or the base of `.track` files. Without a folder, it is among the built-ins.
#[derive(Clone, PartialEq)]
struct Source {
    folder: Option<PathBuf>,
    relative: String,
}

struct Opened {
    setting: Option<String>,
    source: Source,
    sheet: Sheet,
}

#[derive(Default)]
pub(crate) struct Timeline {
    pub demo: RefCell<Demo>,
    cues: Cues,
    /// The script's, unless it is built in.
    folder: Option<PathBuf>,
    opened: RefCell<Option<Rc<Opened>>>,
    used: RefCell<BTreeMap<String, Option<Track>>>,
    reported: RefCell<Timing>,
}

impl Timeline {
    pub fn new(cues: Cues, folder: Option<PathBuf>) -> Self {
        Self { cues, folder, ..Self::default() }
    }

    fn source(&self, setting: Option<&str>) -> Result<Source, Problem> {
        let mut source = Source { folder: self.folder.clone(), relative: setting.unwrap_or(USUAL_BASE).into() };
        if let Some(path) = &self.cues.tracks {
            let path = path.canonicalize().ok().filter(|_| path.is_symlink() || path.is_dir()).unwrap_or(path.clone());
            let relative = path.file_name().unwrap_or_default().to_string_lossy().into();
            source = Source { folder: Some(path.parent().unwrap_or(&path).into()), relative };
        }
        if source.relative.to_lowercase().ends_with(".track") {
            let message = "name the base of the .track files: for sync_fade.track, that is sync";
            return Err(Problem::new(message).in_file(source.path("").display()));
        }
        if source.folder.is_some() && source.path("").is_dir() && !source.has_files() {
            source.relative += &format!("/{USUAL_BASE}");
        }
        Ok(source)
    }
}

impl Source {
    fn wanted(&self, suffix: &str) -> Wanted {
        Wanted::Under { folder: self.folder.clone().unwrap_or_default(), relative: self.relative.clone() + suffix }
    }

    fn path(&self, suffix: &str) -> PathBuf {
        self.wanted(suffix).path()
    }

    fn has_files(&self) -> bool {
        let base = self.path("_");
        let start = base.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        entry_names(base.parent().unwrap_or(Path::new(""))).any(|name| name.to_lowercase().starts_with(&start))
    }

    fn read(&self, suffix: &str, context: &Context) -> Contents {
        match self.folder {
            Some(_) => context.read(&self.wanted(suffix)),
            None => Ok(context.builtins.script(&(self.relative.clone() + suffix)).map(|text| text.as_bytes().into())),
        }
    }

    /// On the stage, tracks may be named before the editor has first saved them.
    fn sheet(&self, is_named: bool, context: &Context) -> Result<Sheet, Problem> {
        let problem = |why: &str| Problem::new(why).in_file(self.path("").display());
        if !files::is_xml(&self.relative) {
            let is_fine = !is_named || context.live || self.has_files();
            return if is_fine { Ok(Sheet::default()) } else { Err(problem("no .track file has this base")) };
        }
        match self.read("", context).map_err(|why| problem(&why))? {
            Some(bytes) => {
                let text = source_text(&bytes).map_err(|why| problem(&why))?;
                files::read_xml(&text).map_err(|(why, line)| problem(&why).at_line(line, &text))
            }
            None if context.live => Ok(Sheet::default()),
            None => Err(problem("no such file")),
        }
    }
}

impl Context {
    fn opened_tracks(&self) -> Result<Rc<Opened>, Problem> {
        let (timeline, setting) = (&self.timeline, &self.timeline.demo.borrow().tracks);
        if let Some(opened) = timeline.opened.borrow().as_ref().filter(|opened| opened.setting == *setting) {
            return Ok(opened.clone());
        }
        let source = timeline.source(setting.as_deref())?;
        let sheet = source.sheet(setting.is_some() || timeline.cues.tracks.is_some(), self)?;
        timeline.used.borrow_mut().clear();
        Ok(timeline.opened.borrow_mut().insert(Rc::new(Opened { setting: setting.clone(), source, sheet })).clone())
    }

    /// The beats and the rows.
    fn tempos(&self) -> Result<[Tempo; 2], Problem> {
        let (sheet, demo) = (&self.opened_tracks()?.sheet, self.timeline.demo.borrow());
        let per_minute = self.timeline.cues.bpm.or(demo.bpm).or(sheet.bpm).unwrap_or(USUAL_BPM);
        let written = Tempo { per_minute, offset: demo.offset.unwrap_or(0.0) };
        let beats = self.inputs.borrow().tapped.unwrap_or(written);
        let counted = sheet.bpm.map_or(beats, |per_minute| Tempo { per_minute, ..written });
        let rows_per_beat = sheet.rows_per_beat.or(demo.rows_per_beat).unwrap_or(USUAL_ROWS_PER_BEAT);
        Ok([beats, Tempo { per_minute: counted.per_minute * rows_per_beat, ..counted }])
    }

    pub fn beat(&self) -> Result<f64, Problem> {
        Ok(self.tempos()?[0].count(self.inputs.borrow().time))
    }

    /// A track's value at a time. `warn` hears, once, why it has no keys.
    pub fn track(&self, name: &str, time: f64, warn: impl FnOnce(String)) -> Result<f64, Problem> {
        let row = self.tempos()?[1].count(time);
        if !self.timeline.used.borrow().contains_key(name) {
            let saved = self.saved_track(name)?;
            (self.note)(Note::Track(name.into()));
            if let Some(why) = saved.as_ref().err().filter(|_| !self.inputs.borrow().edited_tracks.contains_key(name)) {
                warn(format!("the track '{name}' is 0 until it has keys: {why}"));
            }
            self.timeline.used.borrow_mut().insert(name.into(), saved.ok());
        }
        let (inputs, used) = (self.inputs.borrow(), self.timeline.used.borrow());
        Ok(inputs.edited_tracks.get(name).or_else(|| used.get(name)?.as_ref()).map_or(0.0, |track| track.value(row)))
    }

    /// The inner error is why there is none.
    fn saved_track(&self, name: &str) -> Result<Result<Track, String>, Problem> {
        if self.timeline.used.borrow().len() >= MAX_TRACKS || !(1..=LONGEST_NAME).contains(&name.len()) {
            return Err(Problem::new(format!(
                "the limit is {MAX_TRACKS} tracks, with names of 1 to {LONGEST_NAME} bytes"
            )));
        }
        if name.contains("..") {
            return Err(Problem::new(format!("the name '{}' may not hold two dots", printable(name, LONGEST_NAME))));
        }
        let (Opened { source, sheet, .. }, suffix) = (&*self.opened_tracks()?, files::suffix(name));
        if files::is_xml(&source.relative) {
            let alike =
                || sheet.tracks.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, track)| track);
            let why = || format!("{} lacks it{}", source.relative, suggest(name, sheet.tracks.keys()));
            return Ok(sheet.tracks.get(name).or_else(alike).cloned().ok_or_else(why));
        }
        let file = source.path(&suffix).display().to_string();
        let track =
            source.read(&suffix, self).and_then(|bytes| bytes.map(|bytes| files::read_track(&bytes)).transpose());
        Ok(track.map_err(|why| Problem::new(why).in_file(&file))?.ok_or(format!("there is no {file}")))
    }

    /// Tells the stage, if anything has changed.
    pub fn report_timing(&self) -> Result<(), Problem> {
        let ([beats, rows], source) = (self.tempos()?, &self.opened_tracks()?.source);
        let base = source.folder.clone().unwrap_or_default().join(&source.relative);
        let track_base = if files::is_xml(&source.relative) { base.with_extension("") } else { base };
        let demo = self.timeline.demo.borrow();
        let audio = self.timeline.cues.audio.clone().or(demo.audio.clone());
        let timing = Timing { length: demo.length, audio, beats, rows, track_base };
        if self.timeline.reported.replace(timing.clone()) != timing {
            (self.note)(Note::Timing(timing));
        }
        Ok(())
    }

    pub fn script_folder(&self) -> Option<&Path> {
        self.timeline.folder.as_deref()
    }

    pub fn has_audio_flag(&self) -> bool {
        self.timeline.cues.audio.is_some()
    }
}
