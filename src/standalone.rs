//! The command line of a program that `export --exe` wrote.

use std::path::Path;

use adit_engine::display::Window;
use adit_engine::geometry::Size;
use adit_stage::{StageOptions, play};
use anyhow::Result;
use clap::Parser;

use crate::bundle::Bundle;
use crate::stage::Stage;

/// In seconds. The machine at a compo may be slower than the author's, and a late frame is better than none.
const TIMEOUT: f64 = 30.0;

/// A demo. It fills the screen, plays once and quits. Esc quits at once.
#[derive(Parser)]
#[command(long_about = None)]
struct Flags {
    /// Play in a window
    #[arg(long)]
    windowed: bool,
    /// The picture's size, which is scaled to fill the screen [default: the screen's, or 1280x720 in a window]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
}

pub fn run(program: &Path) -> Result<()> {
    let Flags { windowed, size } = Flags::parse();
    let stage = Stage::default();
    let launch = stage.options.launch_bundle(&Bundle::open(program)?, true, TIMEOUT)?;
    let window = Window::open(size.unwrap_or(Size::clamped(1280, 720)))?;
    let picture_size = size.filter(|_| !windowed);
    let options = stage.stage_options(vec![launch]);
    Ok(play(window, StageOptions { fullscreen: !windowed, once: true, is_bare: true, picture_size, ..options })?)
}
