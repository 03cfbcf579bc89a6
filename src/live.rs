use std::path::PathBuf;
use std::time::Duration;

use adit_engine::internal::{Editing, Group, Programme, Spec};
use adit_golf::internal::{Crush, DWEET_LIMIT, Effort, JS1K_LIMIT, export};
use anyhow::Result;
use clap::Args;

use crate::builtins::entries;
use crate::export::Beside;
use crate::new::{DWEET, SCRIPT};
use crate::options::{STAGE_TIMEOUT, within};
use crate::stage::Stage;

const ENTRY: &str = include_str!("templates/entry.js");
const LONGEST_MINUTES: f64 = 24.0 * 60.0;

/// Edit a script or a dweet over its moving picture; F1 lists the keys
#[derive(Args)]
#[command(
    after_help = "Examples:\n  adit live mine.lua --listen default --countdown 25 --fullscreen\n  adit live tiny.js"
)]
pub struct Live {
    /// A .lua script or a .js dweet; a missing one starts from a template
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
    #[command(flatten)]
    stage: Stage,
}

impl Live {
    pub fn run(self) -> Result<()> {
        let (options, has_ending) = (&self.stage.options, self.file.extension().is_some());
        let path = if has_ending { self.file } else { self.file.with_extension("lua") };
        let launch = options.launch_of(Spec::of_source(&path, &options.plugin)?, STAGE_TIMEOUT)?;
        let is_dweet = launch.spec.is_dweet_file();
        let turns = launch.saved_turns.clone().into_iter().chain(options.turns()).collect();
        let (beside, name) = (Beside { folder: launch.spec.folder(), turns }, path.clone());
        let weigh = move |text: &str| match is_dweet {
            true => Some(Crush { is_quick: true, ..Crush::default() }.run(text.trim()).ok()?.packed.len()),
            false => Some(export(&name, text, &beside, Effort::Quick).ok()?.packed.len()),
        };
        let is_dweet_only = is_dweet && !launch.spec.is_entry;
        let editing = Editing {
            packing: if is_dweet_only { None } else { Some((JS1K_LIMIT, Box::new(weigh))) },
            path,
            template: if is_dweet_only {
                DWEET
            } else if is_dweet {
                ENTRY
            } else {
                SCRIPT
            },
            limit: self.limit.or(is_dweet_only.then_some(DWEET_LIMIT)),
            countdown: self.countdown,
            is_manual: self.manual,
            names: [Group::Shapeshifters, Group::Switchers].into_iter().flat_map(entries).collect(),
        };
        self.stage.play(Programme { editing: Some(editing), ..self.stage.programme(vec![launch]) })
    }
}

fn countdown(text: &str) -> Result<Duration, String> {
    let (minutes, seconds) = text.split_once(':').unwrap_or((text, "0"));
    Ok(Duration::from_secs_f64(within(minutes, 0.0, LONGEST_MINUTES)? * 60.0 + within(seconds, 0.0, 59.0)?))
}
