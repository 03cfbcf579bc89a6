//! Bare `adit`.

use std::path::Path;

use adit_engine::geometry::Size;
use adit_stage::{Job, Output, Span, play};
use anyhow::Result;

use crate::options::STAGE_TIMEOUT;
use crate::stage::Stage;
use crate::{render, report};

const DEMO: &str = "light-tunnel";
const GIF: &str = "light-tunnel.gif";
/// The crystal cave.
const BEST_PART: Span = Span::Range { from: 56.0, to: Some(64.0), preroll: false };

pub fn run() -> Result<()> {
    let stage = Stage::default();
    match stage.window() {
        Ok(window) => {
            report::remark(format!("playing {DEMO}: F1 lists the keys, and Esc quits"));
            Ok(play(window, stage.stage_options(vec![stage.options.launch(Path::new(DEMO), STAGE_TIMEOUT)?]))?)
        }
        Err(error) => {
            report::remark(format!("no display ({error}), so 8 seconds of the demo go to {GIF}"));
            let job = stage.options.job(Path::new(DEMO), BEST_PART, render::GIF_FPS)?;
            render::write(&Job { size: Size::clamped(480, 270), ..job }, &Output::new(Path::new(GIF))?, false)
        }
    }
}
