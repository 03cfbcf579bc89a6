//! What an effect is given for its next frame. A change asks for one, even in a pause.

use std::path::PathBuf;
use std::sync::Arc;

use adit_engine::effect::tracks::Tracks;
use adit_engine::effect::{Inputs, Keys, Knob, KnobValues, Mouse, Score, Spectrum, Tempo};
use adit_engine::geometry::Size;

use super::LiveEffect;
use crate::knob_file::knob_file;
use crate::runner::Picture;

impl LiveEffect {
    pub fn resize(&mut self, full: Size) {
        let size = self.adaptive.as_ref().map_or(full, |adaptive| adaptive.size(full));
        self.wants_frame |= std::mem::replace(&mut self.inputs.size, size) != size;
    }

    /// The share of the full width and height at which it draws.
    pub fn scale(&self) -> f64 {
        let is_fixed = self.picture().is_some_and(Picture::is_fixed);
        self.adaptive.as_ref().filter(|_| !is_fixed).map_or(1.0, |adaptive| adaptive.scale())
    }

    pub fn set_keys_and_mouse(&mut self, keys: Keys, mouse: Mouse) {
        let pressed = self.inputs.keys.pressed | keys.pressed;
        // A tap that falls between two frames is held for one.
        self.inputs.keys = Keys { held: keys.held | pressed, pressed };
        let scroll = [0, 1].map(|axis| self.inputs.mouse.scroll[axis] + mouse.scroll[axis]);
        let scale = self.adaptive.as_ref().map_or(1.0, |adaptive| adaptive.scale());
        self.inputs.mouse = Mouse { scroll, at: mouse.at.map(|at| at.map(|place| place * scale)), ..mouse };
    }

    pub fn set_spectrum(&mut self, spectrum: &Arc<Spectrum>) {
        self.wants_frame |= !Arc::ptr_eq(&std::mem::replace(&mut self.inputs.spectrum, spectrum.clone()), spectrum);
    }

    pub fn set_tracks(&mut self, tracks: &Arc<Tracks>) {
        self.wants_frame |= !Arc::ptr_eq(&std::mem::replace(&mut self.inputs.edited_tracks, tracks.clone()), tracks);
    }

    pub fn set_score(&mut self, score: Option<&Arc<Score>>) {
        let old = std::mem::replace(&mut self.inputs.score, score.cloned());
        self.wants_frame |= old.as_ref().map(Arc::as_ptr) != score.map(Arc::as_ptr);
    }

    pub fn set_length(&mut self, length: Option<f64>) {
        self.length = length;
        self.inputs.length = length;
    }

    /// The row of its tracks, now.
    pub fn track_row(&self) -> f64 {
        self.followed_score().map_or(self.timing.rows.count(self.time()), |score| score.count(self.time()))
    }

    pub fn time_of_track_row(&self, row: f64) -> f64 {
        self.followed_score().map_or(self.timing.rows.time(row), |score| score.time(row))
    }

    fn followed_score(&self) -> Option<&Score> {
        self.inputs.score.as_deref().filter(|_| self.timing.follows_score)
    }

    /// What its audio function sees: the knobs and tracks as they are now, and nobody at the keys.
    pub fn inputs_for_sound(&self) -> Inputs {
        let Inputs { size, knob_values, edited_tracks, .. } = self.inputs.clone();
        Inputs { edited_tracks, ..Inputs::unattended(0.0, 0.0, size, knob_values) }
    }

    pub fn set_tempo(&mut self, tempo: Tempo) {
        self.inputs.tapped = Some(tempo);
        self.timing.beats = tempo;
        self.wants_frame = true;
    }

    pub fn knobs(&self) -> &[Knob] {
        self.runner().map_or(&[], |runner| &runner.knobs)
    }

    pub fn value(&self, knob: &Knob) -> f64 {
        knob.asked(&self.inputs.knob_values).unwrap_or(knob.default).clamp(knob.min, knob.max)
    }

    /// With no value, the knob goes back to its default.
    pub fn turn(&mut self, knob: &Knob, value: Option<f64>) {
        self.inputs.knob_values.insert(knob.name.clone(), knob.turned_to(value.unwrap_or(knob.default)));
        self.wants_frame = true;
    }

    /// The knob file, and the values to write in it. That leaves out flags for other effects' knobs, and what was
    /// merely read from the file, where it may have been mended since.
    pub fn knob_values_to_save(&self) -> (PathBuf, KnobValues) {
        let is_declared = |name: &String| self.knobs().iter().any(|knob| knob.name == *name);
        let mut knob_values = self.inputs.knob_values.clone();
        knob_values.retain(|name, turn| {
            is_declared(name) || turn.default.is_some() && self.launch.saved_knob_values.get(name) != Some(turn)
        });
        (knob_file(&self.launch.spec), knob_values)
    }
}
