//! The flags that `play` and `live` share.

use std::net::{Ipv4Addr, SocketAddr};

use adit_engine::display::Window;
use adit_engine::geometry::Size;
use adit_stage::{ExternalInputs, Launch, StageOptions, play};
use anyhow::{Result, anyhow};
use clap::Args;

use crate::options::Options;

pub const USUAL_FADE: f64 = 1.0;

#[derive(Args, Default)]
pub struct Stage {
    /// Fill the screen
    #[arg(long)]
    pub fullscreen: bool,
    /// Lower the resolution while frames are late, and raise it again
    #[arg(long)]
    adaptive: bool,
    /// Take the spectrum from a sound input: `default`, or a part of a name from `adit list --inputs`
    #[arg(long, value_name = "NAME")]
    pub listen: Option<String>,
    /// Let OSC turn the knobs; a port alone is on loopback
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
    osc: Option<SocketAddr>,
    /// Let a MIDI controller turn the knobs: a part of a name from `adit list --inputs`
    #[arg(long, value_name = "NAME")]
    midi: Option<String>,
    /// Where the Rocket editor is [default: 127.0.0.1:1338]
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
    rocket: Option<SocketAddr>,
    #[command(flatten)]
    pub options: Options,
}

impl Stage {
    pub fn window(&self) -> Result<Window> {
        Ok(Window::open(self.options.size.unwrap_or(Size::clamped(1280, 720)))?)
    }

    pub fn stage_options(&self, effects: Vec<Launch>) -> StageOptions {
        let external_inputs =
            ExternalInputs { listen: self.listen.clone(), osc: self.osc, midi: self.midi.clone(), rocket: self.rocket };
        let knob_values = self.options.knob_values();
        let fullscreen = self.fullscreen;
        StageOptions {
            effects,
            knob_values,
            every: None,
            fade: USUAL_FADE,
            fullscreen,
            external_inputs,
            editing: None,
            from: 0.0,
            once: false,
            is_bare: false,
            picture_size: None,
            is_adaptive: self.adaptive,
        }
    }

    pub fn play(&self, stage_options: StageOptions) -> Result<()> {
        let window = self.window().map_err(|error| anyhow!("{error}; `adit render` needs no display"))?;
        Ok(play(window, stage_options)?)
    }
}

pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = text.trim_start_matches("localhost:").parse().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback.or(text.parse()).map_err(|_| "expected a port such as 9000, or an address such as 0.0.0.0:9000")
}
