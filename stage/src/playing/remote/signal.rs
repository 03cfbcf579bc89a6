//! What the listening threads send to the stage, and what it asks of a knob.

use super::midi_controls::Move;
use super::osc_packet;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Setting {
    Value(f64),
    /// Of the knob's range, from 0 to 1.
    Part(f64),
    Choice(String),
}

pub(super) enum Signal {
    Osc(osc_packet::Message),
    Midi(Move),
    Error(String),
}
