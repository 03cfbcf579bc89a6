//! What the stage is asked to play.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use adit_engine::effect::{KnobValues, SourceFormat, Word};
use adit_engine::geometry::Size;

use super::editor_session::Shrinker;
use super::size_estimator::Estimate;
use crate::network::Destination;
use crate::runner::Launch;

pub struct StageOptions {
    /// At least one.
    pub effects: Vec<Launch>,
    pub knob_values: KnobValues,
    /// Seconds until the next effect.
    pub every: Option<f64>,
    /// Seconds that a change of effect takes.
    pub fade: f64,
    /// The time at which the first effect starts.
    pub from: f64,
    /// Each effect plays to its end, and the show ends with the last.
    pub once: bool,
    /// For an audience: nothing goes over the picture, the only command is to quit, and an error ends the show.
    pub is_bare: bool,
    pub fullscreen: bool,
    /// Without one, it is the display's.
    pub picture_size: Option<Size>,
    /// Effects draw fewer pixels while they are late.
    pub is_adaptive: bool,
    pub external_inputs: ExternalInputs,
    /// The editor, on the first effect.
    pub editing: Option<Editing>,
}

pub struct Editing {
    pub path: PathBuf,
    pub format: &'static SourceFormat,
    /// In the format's unit.
    pub limit: Option<usize>,
    pub countdown: Option<Duration>,
    /// It runs only when asked.
    pub is_manual: bool,
    /// What to complete and explain.
    pub words: Vec<Word>,
    /// The most bytes that an entry may have, and how to pack a text.
    pub packing: Option<(usize, Estimate)>,
    pub shrinker: Option<Shrinker>,
    /// Where a party gets the code.
    pub destinations: Vec<Destination>,
}

/// The devices and programs that the stage hears.
pub struct ExternalInputs {
    /// A sound input's name.
    pub listen: Option<String>,
    pub osc: Option<SocketAddr>,
    /// A controller's name.
    pub midi: Option<String>,
    /// Without it, only an effect that uses tracks looks for an editor, on the usual port.
    pub rocket: Option<SocketAddr>,
}
