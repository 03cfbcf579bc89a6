use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use adit_engine::display::Window;
use adit_engine::effect::Limits;
use adit_engine::geometry::Size;
use adit_plugin::CARGO;
use adit_stage::{Address, Launch, PartyOptions, Source, host};
use anyhow::Result;
use clap::Args;

use crate::allowance::{Allowance, within};
use crate::kinds;
use crate::live::countdown;
use crate::stage::address;

/// Each coder's, in seconds and MiB.
const TIMEOUT: f64 = 2.0;
const MEMORY: u32 = 128;

/// Host a byte jam or a battle: show every coder's picture and code at once; F1 lists the keys
#[derive(Args)]
#[command(after_help = "Examples:\n  \
                        adit party --serve 0.0.0.0:9000 --title 'Byte jam' --listen default --fullscreen\n  \
                        adit party ws://127.0.0.1:9000/battle --countdown 25 --limit 256")]
#[command(mut_arg("timeout", |flag| flag.help("The longest that a coder's frame may take [default: 2]")))]
#[command(mut_arg("memory", |flag| flag.help("The most memory that a coder may use, in MiB [default: 128]")))]
pub struct Party {
    /// A room at a relay
    #[arg(value_name = "ws://HOST:PORT/ROOM", value_parser = Address::of_room, required_unless_present = "serve")]
    room: Option<Address>,
    /// Be the relay, for any room; a port alone is on loopback
    #[arg(long, value_name = "[IP:]PORT", value_parser = address, conflicts_with = "room")]
    serve: Option<SocketAddr>,
    /// Where every version that ran is kept. The wall that was there comes back
    #[arg(long, value_name = "FOLDER", default_value = "party")]
    archive: PathBuf,
    /// Shown above the wall
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Show the time that is left, from MINUTES or MINUTES:SECONDS
    #[arg(long, value_name = "MINUTES", value_parser = countdown)]
    countdown: Option<Duration>,
    /// The size past which a coder's turns red: bytes, or a dweet's characters
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Show the coders in turn, each for so long [default: 20, once T is pressed]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text, 0.1, 1e9))]
    every: Option<f64>,
    #[command(flatten)]
    screen: Screen,
}

/// The flags that `play --codeimport` has too.
#[derive(Args)]
pub struct Screen {
    /// Take the spectrum from a sound input: `default`, or a part of a name from `adit list --inputs`
    #[arg(long, value_name = "NAME")]
    pub listen: Option<String>,
    /// Fill the screen
    #[arg(long)]
    pub fullscreen: bool,
    /// The window's size [default: 1280x720]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    #[command(flatten)]
    pub allowance: Allowance,
}

impl Party {
    pub fn run(self) -> Result<()> {
        let Self { room, serve, archive, title, countdown, limit, every, screen } = self;
        let Some(source) = room.map(Source::Relay).or(serve.map(Source::OwnRelay)) else { return Ok(()) };
        let options = screen.options(source);
        screen.show(PartyOptions {
            archive: Some(archive),
            title,
            countdown,
            size_limit: limit,
            turn: every,
            ..options
        })
    }
}

impl Screen {
    pub fn show_file(&self, file: PathBuf) -> Result<()> {
        self.show(self.options(Source::File(file)))
    }

    fn options(&self, source: Source) -> PartyOptions {
        let allowance = Allowance { memory: self.allowance.memory.or(Some(MEMORY)), ..self.allowance };
        let launch = Launch {
            spec: Default::default(),
            limits: Limits { timeout: allowance.timeout(TIMEOUT), memory: allowance.memory(), threads: 1 },
            timing_flags: Default::default(),
            saved_knob_values: Default::default(),
            builder: CARGO,
            runner_program: None,
        };
        PartyOptions {
            source,
            launch,
            kinds: kinds::all().collect(),
            archive: None,
            title: None,
            countdown: None,
            size_limit: None,
            turn: None,
            listen: self.listen.clone(),
            fullscreen: self.fullscreen,
        }
    }

    fn show(&self, options: PartyOptions) -> Result<()> {
        Ok(host(Window::open(self.size.unwrap_or(Size::clamped(1280, 720)))?, options)?)
    }
}
