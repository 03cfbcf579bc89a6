//! What a comparison of two programs concludes, and how it says so.

use std::fmt;

use adit_dweet::internal::Record;

use super::picture::Picture;
use super::time::{HOUR, RATE};

pub enum Finding {
    Same(Agreement),
    Differs(Box<Divergence>),
}

/// What was compared, and found the same.
pub struct Agreement {
    /// From the start.
    pub frames: u64,
    /// From the start again, with clicks, moves and keys. None run if neither program has a handler.
    pub frames_with_input: u64,
    /// How many later frames were sampled.
    pub later: usize,
    pub last_later_frame: u64,
    /// Whether frames were left out for lack of time.
    pub is_cut_short: bool,
    /// Whether a frame depends on those before.
    pub has_state: bool,
    /// In how many of `frames` both programs threw.
    pub thrown: u64,
    /// Whether the calls differ, and only the pictures agree.
    pub by_pictures: bool,
    /// Whether their sound was compared too.
    pub has_sound: bool,
    /// The error that ends both Lua programs after `frames`.
    pub error: Option<String>,
}

pub struct Divergence {
    /// The first frame that looks different.
    pub frame: u64,
    /// Whether it took clicks, moves and keys to show it.
    pub has_input: bool,
    pub cause: Option<Cause>,
    /// What differs between Lua programs, whose calls are not compared.
    pub what: Option<String>,
    pub pictures: [Picture; 2],
}

/// The first call that differs, in the last frame that had one.
pub struct Cause {
    pub frame: u64,
    /// From 0, among the calls that can be seen.
    pub index: usize,
    pub calls: [Option<String>; 2],
}

impl Cause {
    pub(super) fn between(frame: u64, records: [&Record; 2]) -> Option<Self> {
        let index = records[0].first_difference(records[1])?;
        Some(Self { frame, index, calls: records.map(|record| record.calls().get(index).map(ToString::to_string)) })
    }
}

/// A frame, with its time.
pub fn moment(frame: u64) -> String {
    format!("frame {frame} (t = {})", (frame as f64 / RATE as f64 * 1e3).round() / 1e3)
}

impl Agreement {
    /// What follows a throw never ran, so the programs may differ there.
    pub fn mostly_throws(&self) -> bool {
        self.thrown * 2 > self.frames || self.error.is_some()
    }

    /// Whether it went as far as a difference that took so many frames to show.
    pub(crate) fn covers(&self, frames: u64) -> bool {
        !self.is_cut_short || self.frames >= frames && (self.frames_with_input == 0 || self.frames_with_input >= frames)
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { frames, frames_with_input, later, thrown, .. } = *self;
        if let Some(error) = &self.error {
            return write!(f, "same only up to an error, which stops both at {}: {error}", moment(frames));
        }
        match self.mostly_throws() {
            true => write!(f, "same only up to a throw: both throw in {thrown} of {frames} frames, and until then ")?,
            false => write!(f, "same: ")?,
        }
        let how = match (self.by_pictures, self.has_sound) {
            (true, _) => "different calls draw the same pictures",
            (false, true) => "they draw and sound the same",
            (false, false) => "they draw the same",
        };
        write!(f, "{how} in the first {frames} frames")?;
        if frames_with_input > 0 {
            write!(f, ", in {frames_with_input} with clicks, moves and keys")?;
        }
        if later > 0 {
            let seconds = self.last_later_frame / RATE;
            let end = if self.last_later_frame == HOUR { "an hour".into() } else { format!("{seconds} s") };
            let jumps =
                if self.has_state { "; those jumps move t, and not the state that frames build up" } else { "" };
            write!(f, ", and in {later} later ones up to {end}{jumps}")?;
        }
        match (self.is_cut_short, self.has_state && later == 0) {
            (true, _) => write!(f, "; more would take too long"),
            (false, true) => write!(f, "; later times were not tried, as a frame depends on those before"),
            (false, false) => Ok(()),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Same(agreement) => agreement.fmt(f),
            Self::Differs(divergence) => {
                let input = if divergence.has_input { " with clicks, moves and keys" } else { "" };
                write!(f, "differs at {}{input}", moment(divergence.frame))?;
                if let Some(what) = &divergence.what {
                    return write!(f, ", in {what}");
                }
                let Some(Cause { frame, index, calls }) = &divergence.cause else {
                    return write!(f, ", in the canvas's CSS or in what was drawn before the first frame");
                };
                let earlier = if *frame == divergence.frame { String::new() } else { format!(" of frame {frame}") };
                write!(f, ", call {}{earlier}", index + 1)?;
                let [a, b] = calls.each_ref().map(|call| call.as_deref().unwrap_or("no more calls"));
                write!(f, "\n  A: {a}\n  B: {b}")
            }
        }
    }
}
