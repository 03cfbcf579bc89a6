use std::path::PathBuf;

use adit_stage::StageOptions;
use anyhow::Result;
use clap::Args;

use crate::allowance::within;
use crate::options::{STAGE_TIMEOUT, seconds};
use crate::party::Screen;
use crate::stage::{Stage, USUAL_FADE};

/// Play effects in a window, and reload each when it is saved; F1 lists the keys
#[derive(Args)]
#[command(
    after_help = "Examples:\n  adit play mine.lua --param speed=6\n  adit play light-tunnel mine.lua --every 30 --fullscreen"
)]
pub struct Play {
    /// A built-in's name, a .lua script, a .js dweet, a TIC-80 cart, a demo's .zip, a plugin library or its crate's folder; F3 and F4 move between
    /// several
    #[arg(value_name = "EFFECT", required_unless_present = "codeimport")]
    effects: Vec<PathBuf>,
    /// Show the code that a party's tools keep writing to this file, as TIC-80 does
    #[arg(long, value_name = "FILE", conflicts_with_all = ["effects", "every", "fade", "from", "once"])]
    #[arg(conflicts_with_all = ["osc", "midi", "rocket", "param", "plugin", "audio", "bpm", "tracks", "js1k", "trust"])]
    codeimport: Option<PathBuf>,
    /// Move to the next effect on a timer
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text, 0.1, 1e9))]
    every: Option<f64>,
    /// How long the cross-fade between effects lasts
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = USUAL_FADE)]
    fade: f64,
    /// Start at this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = 0.0)]
    from: f64,
    /// Quit at the end, and do not start again. Of several effects, each is played to its end
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    stage: Stage,
}

impl Play {
    pub fn run(self) -> Result<()> {
        if let Some(file) = self.codeimport {
            let Stage { fullscreen, listen, options, .. } = self.stage;
            return Screen { fullscreen, listen, size: options.size, allowance: options.allowance }.show_file(file);
        }
        let effects = self.effects.iter().map(|effect| self.stage.options.launch(effect, STAGE_TIMEOUT));
        let stage_options = self.stage.stage_options(effects.collect::<Result<_>>()?);
        self.stage.play(StageOptions {
            every: self.every,
            fade: self.fade,
            from: self.from,
            once: self.once,
            ..stage_options
        })
    }
}
