//! What a comparison of two dweets concludes, and how it says so.

use std::fmt;

use adit_dweet::internal::Record;

use super::{Picture, RATE};

pub enum Finding {
    Same {
        frames: u64,
        /// How many later frames were sampled. None are, if a program keeps state.
        later: usize,
        /// Whether the calls differ, and only the pictures agree.
        by_pictures: bool,
    },
    Differs(Box<Divergence>),
}

pub struct Divergence {
    /// The first frame that looks different.
    pub frame: u64,
    pub cause: Option<Cause>,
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

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            &Self::Same { frames, later, by_pictures } => {
                let how = if by_pictures { "different calls draw the same pictures" } else { "they draw the same" };
                write!(f, "same: {how} in the first {frames} frames")?;
                match later {
                    0 => write!(f, "; later times were not tried, as a frame depends on those before"),
                    _ => write!(f, ", and in {later} later ones up to an hour"),
                }
            }
            Self::Differs(divergence) => {
                write!(f, "differs at {}", moment(divergence.frame))?;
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
