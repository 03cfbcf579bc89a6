//! Runs a script, for the check of its export.

use adit_engine::effect::{Keys, Mouse};
use adit_engine::geometry::Size;
use adit_golf_tools::{Cue, Error, Picture, Player, Result, ScriptRun};
use adit_stage::{Job, Rehearsal};

pub struct ScriptPlayer<'a> {
    pub job: Job,
    pub text: &'a str,
}

struct Running<'a> {
    rehearsal: Rehearsal<'a>,
    width: usize,
}

fn failed(error: adit_engine::error::Error) -> Error {
    Error::Failed(error.to_string())
}

impl Player for ScriptPlayer<'_> {
    fn run(
        &mut self,
        [width, height]: [usize; 2],
        prelude: &str,
        work: &mut dyn FnMut(&mut dyn ScriptRun) -> Result<()>,
    ) -> Result<()> {
        self.job.size = Size::clamped(width, height);
        let comment = if self.text.starts_with("#!") { "--" } else { "" };
        let file = format!("{prelude}{comment}{}", self.text).into_bytes();
        let rehearsal = Rehearsal::start(&self.job, file.into(), self.job.launch.limits.timeout).map_err(failed)?;
        work(&mut Running { rehearsal, width })
    }
}

impl ScriptRun for Running<'_> {
    fn length(&self) -> Option<f64> {
        self.rehearsal.length()
    }

    fn draw(&mut self, cue: &Cue) -> Result<Picture> {
        let bits = |names: &[&str]| names.iter().filter_map(|name| Keys::bit(name)).sum();
        self.rehearsal.request_with(cue.frame, |inputs| {
            (inputs.time, inputs.dt) = (cue.time, cue.dt);
            inputs.keys = Keys { held: bits(&cue.held), pressed: bits(&cue.pressed) };
            inputs.mouse = Mouse { at: cue.pointer, buttons: cue.buttons, ..Mouse::default() };
        });
        Ok(Picture { width: self.width, pixels: self.rehearsal.wait().map_err(failed)?.pixels })
    }

    fn sound(&mut self, seconds: f64) -> Result<Vec<[i16; 2]>> {
        self.rehearsal.music(seconds).map_err(failed)
    }
}
