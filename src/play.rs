use std::path::PathBuf;

use adit_engine::internal::{Programme, Size, Window, play};
use anyhow::{Result, anyhow};
use clap::Args;

use crate::options::{Options, STAGE_TIMEOUT, seconds, within};

const USUAL_FADE: f64 = 1.0;

/// Play effects in a window, and reload each when it is saved; F1 lists the keys
#[derive(Args)]
#[command(
    after_help = "Examples:\n  adit play mine.lua --param speed=6\n  adit play light-tunnel mine.lua --every 30 --fullscreen"
)]
pub struct Play {
    /// A built-in's name, a .lua script, a .js dweet, a plugin library or its crate's folder; F3 and F4 move between several
    #[arg(value_name = "EFFECT", required = true)]
    effects: Vec<PathBuf>,
    /// Move to the next effect on a timer
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text, 0.1, 1e9))]
    every: Option<f64>,
    /// How long the cross-fade between effects lasts
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = USUAL_FADE)]
    fade: f64,
    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
    #[command(flatten)]
    options: Options,
}

impl Play {
    pub fn of(effect: &str) -> Self {
        Self {
            effects: vec![effect.into()],
            every: None,
            fade: USUAL_FADE,
            fullscreen: false,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Result<()> {
        let programme = self.programme()?;
        let window = self.window().map_err(|error| anyhow!("{error}; `adit render` needs no display"))?;
        Ok(play(window, programme)?)
    }

    pub fn window(&self) -> Result<Window> {
        Ok(Window::open(self.options.size.unwrap_or(Size::clamped(1280, 720)))?)
    }

    pub fn programme(&self) -> Result<Programme> {
        let effects =
            self.effects.iter().map(|effect| self.options.launch(effect, STAGE_TIMEOUT)).collect::<Result<_>>()?;
        Ok(Programme {
            effects,
            turns: self.options.turns(),
            every: self.every,
            fade: self.fade,
            fullscreen: self.fullscreen,
        })
    }
}
