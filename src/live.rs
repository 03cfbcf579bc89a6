use std::path::{Path, PathBuf};
use std::time::Duration;

use adit_engine::effect::{Word, WordPlace};
use adit_engine::files::FileRequest;
use adit_golf_tools::JS1K_LIMIT;
use adit_lua::SCRIPT;
use adit_plugin::Group;
use adit_stage::{Address, Destination, Disk, Editing, Estimate, StageOptions};
use adit_tic::CART;
use anyhow::{Result, bail};
use clap::Args;

use crate::allowance::within;
use crate::beside::Beside;
use crate::golf::{self, Conditions};
use crate::kinds::{self, entries};
use crate::options::STAGE_TIMEOUT;
use crate::stage::Stage;

/// By the key that shrinks, if there is time.
const SECONDS_COMPARED: f64 = 60.0;
const LONGEST_MINUTES: f64 = 24.0 * 60.0;

/// Edit a script, a cart or a dweet over its moving picture; F1 lists the keys
#[derive(Args)]
#[command(
    after_help = "Examples:\n  adit live mine.lua --listen default --countdown 25 --fullscreen\n  adit live tiny.js"
)]
pub struct Live {
    /// A .lua script or TIC-80 cart, or a .js dweet; a missing one starts from a template
    file: PathBuf,
    /// The size to stay within: bytes, or a dweet's characters [default: 140 for a dweet]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Show the time that is left, from MINUTES or MINUTES:SECONDS
    #[arg(long, value_name = "MINUTES", value_parser = countdown)]
    countdown: Option<Duration>,
    /// Run the code only on Ctrl+R and Ctrl+S, not after a pause in typing
    #[arg(long)]
    manual: bool,
    /// Send the code to a party's relay, as ticws does
    #[arg(long, value_name = "ws://HOST:PORT/ROOM/NICK", value_parser = Address::of_coder)]
    send: Option<Address>,
    /// Keep writing the code to this file, as TIC-80 does for a party's tools
    #[arg(long, value_name = "FILE")]
    codeexport: Option<PathBuf>,
    #[command(flatten)]
    stage: Stage,
}

impl Live {
    pub fn run(self) -> Result<()> {
        let options = &self.stage.options;
        let path = if self.file.extension().is_some() { self.file } else { self.file.with_extension("lua") };
        let (spec, listed, format) = kinds::find_editable(&path, options.kind_flag(), &options.plugin)?;
        let launch = options.launch_of(spec, STAGE_TIMEOUT)?;
        let packing = listed.packed_size.map(|packed_size| {
            let beside = Beside::new(&launch, &options.knob_values());
            let path = path.clone();
            let estimate: Estimate = Box::new(move |text| packed_size(&path, text, &beside));
            (JS1K_LIMIT, estimate)
        });
        let conditions = Conditions {
            launch: launch.clone(),
            knob_values: options.knob_values(),
            size: None,
            is_cart: options.kind_flag() == Some(CART.name),
            seconds: SECONDS_COMPARED,
        };
        let shrinker = golf::for_editor(&path, listed.kind, conditions);
        let mut words = (format.words)();
        if listed.kind.name == SCRIPT.name {
            for (group, field) in [(Group::Shapeshifters, "shape"), (Group::Switchers, "lights")] {
                words.extend(
                    entries(group).iter().map(|(name, about)| Word::new(name, about, WordPlace::ValueOf(field))),
                );
            }
        }
        if let Some(file) = &self.codeexport {
            refuse_to_replace_other_text(file, &path)?;
        }
        let destinations = self.send.map(Destination::Relay).into_iter().chain(self.codeexport.map(Destination::File));
        let editing = Editing {
            destinations: destinations.collect(),
            path,
            format,
            limit: self.limit.or(format.usual_limit),
            countdown: self.countdown,
            is_manual: self.manual,
            words,
            packing,
            shrinker,
        };
        self.stage.play(StageOptions { editing: Some(editing), ..self.stage.stage_options(vec![launch]) })
    }
}

/// TIC-80's file is written again and again, so a slip of the name must not cost the user another.
fn refuse_to_replace_other_text(file: &Path, edited: &Path) -> Result<()> {
    let held = FileRequest::Script(file.into()).read(&Disk);
    let is_free = held.is_ok_and(|bytes| bytes.is_none_or(|bytes| bytes.is_empty() || bytes.starts_with(b"-- pos: ")));
    if !is_free || std::path::absolute(file).ok() == std::path::absolute(edited).ok() {
        bail!("{}: --codeexport would overwrite this; name a new file, such as showdown.dat", file.display());
    }
    Ok(())
}

pub fn countdown(text: &str) -> Result<Duration, String> {
    let (minutes, seconds) = text.split_once(':').unwrap_or((text, "0"));
    Ok(Duration::from_secs_f64(within(minutes, 0.0, LONGEST_MINUTES)? * 60.0 + within(seconds, 0.0, 59.0)?))
}
