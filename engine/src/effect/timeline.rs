//! What an effect keeps time to: its music, its tempo and its tracks.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::saved_tracks::{SavedTracks, Source};
use super::{Context, Note, Problem, printable};
use crate::rocket::Track;

const USUAL_BPM: f64 = 120.0;
const USUAL_ROWS_PER_BEAT: f64 = 8.0;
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
    pub(crate) expects_editor: bool,
}

/// Saved tracks, with what they were opened for.
struct Opened {
    setting: Option<String>,
    uses_tracks: bool,
    tracks: SavedTracks,
}

#[derive(Default)]
pub(crate) struct Timeline {
    pub demo: RefCell<Demo>,
    cues: Cues,
    /// The script's, unless it is built in.
    folder: Option<PathBuf>,
    expects_tracks: Cell<bool>,
    expects_editor: Cell<bool>,
    opened: RefCell<Option<Rc<Opened>>>,
    used: RefCell<BTreeMap<String, Option<Track>>>,
    reported: RefCell<Timing>,
}

impl Timeline {
    pub fn new(cues: Cues, folder: Option<PathBuf>) -> Self {
        Self { cues, folder, ..Self::default() }
    }

    /// Says that the effect reads tracks, or will.
    pub fn expect_tracks(&self) {
        self.expects_tracks.set(true);
    }

    /// Says that a file that has not run yet reads tracks. Only the stage knows this, so it may change no picture.
    pub fn expect_editor(&self) {
        self.expects_editor.set(true);
    }
}

impl Context {
    fn opened_tracks(&self) -> Result<Rc<Opened>, Problem> {
        let (timeline, setting) = (&self.timeline, &self.timeline.demo.borrow().tracks);
        let is_named = setting.is_some() || timeline.cues.tracks.is_some();
        let uses_tracks = is_named || timeline.expects_tracks.get();
        let is_current = |opened: &&Rc<Opened>| opened.setting == *setting && opened.uses_tracks == uses_tracks;
        if let Some(opened) = timeline.opened.borrow().as_ref().filter(is_current) {
            return Ok(opened.clone());
        }
        let source = Source::new(timeline.folder.as_deref(), setting.as_deref(), timeline.cues.tracks.as_deref())?;
        let tracks = if uses_tracks { SavedTracks::open(source, is_named, self)? } else { SavedTracks::unused(source) };
        timeline.used.borrow_mut().clear();
        let opened = Rc::new(Opened { setting: setting.clone(), uses_tracks, tracks });
        Ok(timeline.opened.borrow_mut().insert(opened).clone())
    }

    /// The beats and the rows.
    fn tempos(&self) -> Result<[Tempo; 2], Problem> {
        let ([saved_bpm, saved_rows_per_beat], demo) =
            (self.opened_tracks()?.tracks.tempo(), self.timeline.demo.borrow());
        let per_minute = self.timeline.cues.bpm.or(demo.bpm).or(saved_bpm).unwrap_or(USUAL_BPM);
        let written = Tempo { per_minute, offset: demo.offset.unwrap_or(0.0) };
        let beats = self.inputs.borrow().tapped.unwrap_or(written);
        let counted = saved_bpm.map_or(beats, |per_minute| Tempo { per_minute, ..written });
        let rows_per_beat = saved_rows_per_beat.or(demo.rows_per_beat).unwrap_or(USUAL_ROWS_PER_BEAT);
        Ok([beats, Tempo { per_minute: counted.per_minute * rows_per_beat, ..counted }])
    }

    pub fn beat(&self) -> Result<f64, Problem> {
        Ok(self.tempos()?[0].count(self.inputs.borrow().time))
    }

    /// A track's value at a time. `warn` hears, once, why it has no keys.
    pub fn track(&self, name: &str, time: f64, warn: impl FnOnce(String)) -> Result<f64, Problem> {
        self.timeline.expect_tracks();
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
        let (opened, [beats, rows]) = (self.opened_tracks()?, self.tempos()?);
        opened.tracks.check_tempo(beats.per_minute, rows.per_minute, self);
        opened.tracks.track(name, self)
    }

    /// Tells the stage, if anything has changed.
    pub fn report_timing(&self) -> Result<(), Problem> {
        let (opened, [beats, rows]) = (self.opened_tracks()?, self.tempos()?);
        let track_base = opened.tracks.base_for_saving.clone();
        let expects_editor = opened.uses_tracks || self.timeline.expects_editor.get();
        let demo = self.timeline.demo.borrow();
        let audio = self.timeline.cues.audio.clone().or(demo.audio.clone());
        let timing = Timing { length: demo.length, audio, beats, rows, track_base, expects_editor };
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
