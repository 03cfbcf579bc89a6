//! A script's knobs and the files beside it, as an export sees them.

use std::path::PathBuf;

use adit_engine::canvas::bitmap;
use adit_engine::color::SWEETIE_16;
use adit_engine::effect::{Knob, KnobValues};
use adit_engine::files::{FileRequest, source_text};
use adit_golf_tools::Surroundings;
use adit_stage::{Disk, Launch};

use crate::builtins::builtins;

pub struct Beside {
    folder: Option<PathBuf>,
    knob_values: KnobValues,
}

impl Beside {
    pub fn new(launch: &Launch, flags: &KnobValues) -> Self {
        Self { folder: launch.spec.folder(&Disk), knob_values: launch.knob_values_with(flags) }
    }

    fn read(&self, relative: &str) -> Option<(String, String)> {
        let request = FileRequest::Under { folder: self.folder.clone()?, relative: relative.into() };
        let text = source_text(&request.read(&Disk).ok()??).ok()?;
        Some((request.path(&Disk).display().to_string(), text))
    }
}

fn built_in(relative: &str) -> Option<(String, String)> {
    Some((format!("(built in) {relative}"), builtins().script(relative)?.into()))
}

impl Surroundings for Beside {
    fn knob(&self, name: &str, default: f64, [min, max]: [f64; 2]) -> f64 {
        let knob = Knob { name: name.into(), default, min, max, choices: Vec::new() };
        knob.asked(&self.knob_values).unwrap_or(default).max(min).min(max)
    }

    fn file(&self, relative: &str) -> Option<(String, String)> {
        if self.folder.is_some() { self.read(relative) } else { built_in(relative) }
    }

    fn glyph(&self, letter: char) -> Option<[u8; 8]> {
        bitmap(letter)
    }

    fn palette(&self) -> &[u32] {
        &SWEETIE_16
    }

    fn formula(&self, folder: &str, name: &str) -> Option<(String, String)> {
        let relative = format!("{folder}/{name}.lua");
        self.read(&relative).or_else(|| built_in(&relative))
    }
}
