//! What an effect keeps time to: its music, its tempo and its tracks.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::context::Context;
use super::report::Report;
use super::score::{RowPosition, Score};
use super::timing::{Audio, Tempo, Timing, TimingFlags};
use super::tracks::{Location, SavedTracks, Track};
use crate::error::{Error, printable};

const USUAL_BPM: f64 = 120.0;
const USUAL_ROWS_PER_BEAT: f64 = 8.0;
const MODULE_ROWS_PER_BEAT: f64 = 4.0;
/// With no module, rows are grouped as if it had patterns of this length.
const USUAL_PATTERN_ROWS: f64 = 64.0;
const MAX_TRACKS: usize = 1024;
const LONGEST_NAME: usize = 128;

/// A script's settings.
#[derive(Default)]
pub struct Demo {
    pub title: Option<String>,
    pub length: Option<f64>,
    pub audio: Option<Audio>,
    pub bpm: Option<f64>,
    pub offset: Option<f64>,
    pub rows_per_beat: Option<f64>,
    /// Under the script's folder.
    pub tracks: Option<String>,
}

/// Saved tracks, with what they were opened for.
struct Opened {
    setting: Option<String>,
    uses_tracks: bool,
    tracks: SavedTracks,
}

#[derive(Default)]
pub struct Timeline {
    pub demo: RefCell<Demo>,
    timing_flags: TimingFlags,
    /// The script's, unless it is built in.
    folder: Option<PathBuf>,
    expects_tracks: Cell<bool>,
    expects_editor: Cell<bool>,
    opened: RefCell<Option<Rc<Opened>>>,
    used: RefCell<BTreeMap<String, Option<Track>>>,
    reported: RefCell<Timing>,
}

impl Timeline {
    pub fn new(timing_flags: TimingFlags, folder: Option<PathBuf>) -> Self {
        Self { timing_flags, folder, ..Self::default() }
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
    fn opened_tracks(&self) -> Result<Rc<Opened>, Error> {
        let timeline = &self.timeline;
        let setting = &timeline.demo.borrow().tracks;
        let is_named = setting.is_some() || timeline.timing_flags.tracks.is_some();
        let uses_tracks = is_named || timeline.expects_tracks.get();
        let is_current = |opened: &&Rc<Opened>| opened.setting == *setting && opened.uses_tracks == uses_tracks;
        if let Some(opened) = timeline.opened.borrow().as_ref().filter(is_current) {
            return Ok(opened.clone());
        }
        let location = Location::new(
            self.files,
            timeline.folder.as_deref(),
            setting.as_deref(),
            timeline.timing_flags.tracks.as_deref(),
        )?;
        let tracks =
            if uses_tracks { SavedTracks::open(location, is_named, self)? } else { SavedTracks::unused(location) };
        timeline.used.borrow_mut().clear();
        let opened = Rc::new(Opened { setting: setting.clone(), uses_tracks, tracks });
        Ok(timeline.opened.borrow_mut().insert(opened).clone())
    }

    /// The module's score and the rows in a beat, unless a tempo is set in its place.
    fn followed_score(&self) -> Option<(Arc<Score>, f64)> {
        let demo = self.timeline.demo.borrow();
        let has_bpm = self.timeline.timing_flags.bpm.or(demo.bpm).is_some();
        let score = self.inputs.borrow().score.clone().filter(|_| !has_bpm)?;
        Some((score, demo.rows_per_beat.unwrap_or(MODULE_ROWS_PER_BEAT)))
    }

    /// The beats and the rows, as they are now.
    fn tempos(&self) -> Result<[Tempo; 2], Error> {
        if let Some((score, rows_per_beat)) = self.followed_score() {
            let inputs = self.inputs.borrow();
            let rows = score.tempo(inputs.time);
            return Ok([inputs.tapped.unwrap_or(Tempo { per_minute: rows.per_minute / rows_per_beat, ..rows }), rows]);
        }
        let [saved_bpm, saved_rows_per_beat] = self.opened_tracks()?.tracks.tempo();
        let demo = self.timeline.demo.borrow();
        let per_minute = self.timeline.timing_flags.bpm.or(demo.bpm).or(saved_bpm).unwrap_or(USUAL_BPM);
        let written = Tempo { per_minute, offset: demo.offset.unwrap_or(0.0) };
        let beats = self.inputs.borrow().tapped.unwrap_or(written);
        let counted = saved_bpm.map_or(beats, |per_minute| Tempo { per_minute, ..written });
        let rows_per_beat = saved_rows_per_beat.or(demo.rows_per_beat).unwrap_or(USUAL_ROWS_PER_BEAT);
        Ok([beats, Tempo { per_minute: counted.per_minute * rows_per_beat, ..counted }])
    }

    pub fn beat(&self) -> Result<f64, Error> {
        self.beat_at(self.inputs.borrow().time)
    }

    pub fn beat_at(&self, time: f64) -> Result<f64, Error> {
        match self.followed_score().filter(|_| self.inputs.borrow().tapped.is_none()) {
            Some((score, rows_per_beat)) => Ok(score.count(time) / rows_per_beat),
            None => Ok(self.tempos()?[0].count(time)),
        }
    }

    /// Where the module is. With other music, it is where the tracks are.
    pub fn row(&self) -> Result<RowPosition, Error> {
        self.row_at(self.inputs.borrow().time)
    }

    pub fn row_at(&self, time: f64) -> Result<RowPosition, Error> {
        if let Some(score) = &self.inputs.borrow().score {
            return Ok(score.position(time));
        }
        let count = self.track_row(time)?.max(0.0);
        let order = (count / USUAL_PATTERN_ROWS) as u32;
        Ok(RowPosition { order, row: count % USUAL_PATTERN_ROWS, pattern: order })
    }

    fn track_row(&self, time: f64) -> Result<f64, Error> {
        match self.followed_score() {
            Some((score, _)) => Ok(score.count(time)),
            None => Ok(self.tempos()?[1].count(time)),
        }
    }

    /// A track's value at a time. `warn` hears, once, why it has no keys.
    pub fn track(&self, name: &str, time: f64, warn: impl FnOnce(String)) -> Result<f64, Error> {
        self.timeline.expect_tracks();
        let row = self.track_row(time)?;
        if !self.timeline.used.borrow().contains_key(name) {
            let saved = self.saved_track(name)?;
            (self.report)(Report::Track(name.into()));
            if let Some(why) = saved.as_ref().err().filter(|_| !self.inputs.borrow().edited_tracks.contains_key(name)) {
                warn(format!("the track '{name}' is 0 until it has keys: {why}"));
            }
            self.timeline.used.borrow_mut().insert(name.into(), saved.ok());
        }
        let inputs = self.inputs.borrow();
        let used = self.timeline.used.borrow();
        Ok(inputs.edited_tracks.get(name).or_else(|| used.get(name)?.as_ref()).map_or(0.0, |track| track.value(row)))
    }

    /// The inner error is why there is none.
    fn saved_track(&self, name: &str) -> Result<Result<Track, String>, Error> {
        if self.timeline.used.borrow().len() >= MAX_TRACKS || !(1..=LONGEST_NAME).contains(&name.len()) {
            return Err(Error::new(format!(
                "the limit is {MAX_TRACKS} tracks, with names of 1 to {LONGEST_NAME} bytes"
            )));
        }
        if name.contains("..") {
            return Err(Error::new(format!("the name '{}' may not hold two dots", printable(name, LONGEST_NAME))));
        }
        let opened = self.opened_tracks()?;
        if self.followed_score().is_none() {
            let [beats, rows] = self.tempos()?;
            opened.tracks.check_tempo(beats.per_minute, rows.per_minute, self);
        }
        opened.tracks.track(name, self)
    }

    /// Tells the stage, if anything has changed.
    pub fn report_timing(&self) -> Result<(), Error> {
        let opened = self.opened_tracks()?;
        let [beats, rows] = self.tempos()?;
        let track_base = opened.tracks.base_for_saving.clone();
        let expects_editor = opened.uses_tracks || self.timeline.expects_editor.get();
        let demo = self.timeline.demo.borrow();
        let audio = self.timeline.timing_flags.audio.clone().map(Audio::File).or(demo.audio.clone());
        let follows_score = self.followed_score().is_some();
        let timing = Timing {
            title: demo.title.clone(),
            length: demo.length,
            audio,
            beats,
            rows,
            follows_score,
            track_base,
            expects_editor,
        };
        if self.timeline.reported.replace(timing.clone()) != timing {
            (self.report)(Report::Timing(timing));
        }
        Ok(())
    }

    pub fn script_folder(&self) -> Option<&Path> {
        self.timeline.folder.as_deref()
    }

    pub fn has_audio_flag(&self) -> bool {
        self.timeline.timing_flags.audio.is_some()
    }
}
