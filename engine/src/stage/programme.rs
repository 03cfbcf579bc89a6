//! What the stage is asked to play.

use std::net::SocketAddr;

use super::Editing;
use crate::effect::Turns;
use crate::runner::Launch;

pub struct Programme {
    /// At least one.
    pub effects: Vec<Launch>,
    pub turns: Turns,
    /// Seconds until the next effect.
    pub every: Option<f64>,
    /// Seconds that a change of effect takes.
    pub fade: f64,
    pub fullscreen: bool,
    pub outside: Outside,
    /// The editor, on the first effect.
    pub editing: Option<Editing>,
}

/// The devices and programs that the stage hears.
pub struct Outside {
    /// A sound input's name.
    pub listen: Option<String>,
    pub osc: Option<SocketAddr>,
    /// A controller's name.
    pub midi: Option<String>,
    /// Without it, only an effect that uses tracks looks for an editor, on the usual port.
    pub rocket: Option<SocketAddr>,
}
