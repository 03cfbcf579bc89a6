use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use adit_dweet::internal::DWEET;
use adit_engine::effect::Kind;
use adit_engine::error::Error;
use adit_golf_tools::{self as golf, Diff, Program, RATE, Shrunk, length};
use adit_stage::Shrinker;
use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::diff::add_what_was_compared;
use super::lua_file::{Conditions, LuaFile, is_lua};
use crate::allowance::{Allowance, within};
use crate::options::Options;
use crate::report::{self, Progress};

const USUAL_TOLERANCE: f64 = 0.03;

/// Golf a dweet, a cart or a script, and check that it still draws the same
#[derive(Args)]
#[command(
    after_help = "Examples:\n  adit golf shrink readable.js > golfed.js\n  adit golf shrink jam.lua > battle.lua"
)]
pub struct Shrink {
    /// A .js dweet, a .lua or .tic cart, or a .lua script
    file: PathBuf,
    /// A .lua file is a TIC-80 cart, whatever it defines
    #[arg(long)]
    tic: bool,
    /// Also take steps that change the picture too little to see
    #[arg(long)]
    pixels: bool,
    /// How far pictures may move, as for diff [default: 0.03]
    #[arg(long, requires = "pixels", value_parser = |text: &str| within(text, 0.0, 1e3))]
    tolerance: Option<f64>,
    /// How far the result is compared with the original, frame by frame
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = |text: &str| within(text, 0.02, 86_400.0))]
    to: f64,
    /// Answer in about this long, the comparison included
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0, value_parser = |text: &str| within(text, 0.0, 1e7))]
    time: f64,
    #[command(flatten)]
    allowance: Allowance,
}

impl Shrink {
    pub fn run(self, json: bool) -> Result<()> {
        let tolerance = self.pixels.then(|| self.tolerance.unwrap_or(USUAL_TOLERANCE));
        let settings = self.allowance.dweet_settings();
        let frames = (self.to * RATE as f64).round() as u64;
        let diff = Diff { settings, frames, tolerance, ..Diff::default() };
        let shrink = golf::Shrink { diff, time: Duration::from_secs_f64(self.time) };
        let mut progress = Progress::new(json);
        if self.tic || is_lua(&self.file) {
            let file = LuaFile::open(&self.file, &Options::of_lua(self.allowance, self.tic), self.to)?;
            file.refuse_bytes()?;
            let shrunk = shrink.run_lua(file.program(), &mut progress)?;
            // TIC-80 counts bytes.
            tell(file.text.trim(), &shrunk, str::len, |code| file.with_code(code), json)
        } else {
            let original = Program::read_javascript(&self.file, settings)?;
            tell(original.text.trim(), &shrink.run(&original, &mut progress)?, length, str::to_owned, json)
        }
    }
}

/// `whole` gives the file's text for some code.
fn tell(
    original: &str,
    shrunk: &Shrunk,
    length: fn(&str) -> usize,
    whole: impl Fn(&str) -> String,
    json: bool,
) -> Result<()> {
    let before = length(original);
    let mut text = original;
    let mut steps = Vec::new();
    for step in &shrunk.steps {
        let saving = length(text) as i64 - length(&step.text) as i64;
        report::remark(format!("{:>5} {:>+5}  {}", length(&step.text), -saving, step.name));
        steps.push(json!({ "name": step.name, "saving": saving, "code": step.text }));
        text = &step.text;
    }
    match json {
        true => {
            let mut report = json!({ "code": text, "length": length(text), "original_length": before, "steps": steps });
            if let Some(agreement) = &shrunk.agreement {
                add_what_was_compared(&mut report, agreement);
            }
            report::result(report)?;
        }
        false => report::result(whole(text))?,
    }
    if let Some(why) = shrunk.restriction {
        report::remark(format!("{why}, so only exact steps were tried"));
    }
    if shrunk.ran_out_of_time {
        report::remark("the search was stopped by --time");
    }
    report::remark(match &shrunk.agreement {
        Some(agreement) => format!("from {before} characters to {}; {agreement}", length(text)),
        None => format!("found nothing shorter than its {before} characters"),
    });
    Ok(())
}

/// For the editor's key, which a coder waits for. A JS1k entry has no shrinker.
pub fn for_editor(path: &Path, kind: &Kind, conditions: Conditions) -> Option<Shrinker> {
    const TIME: Duration = Duration::from_secs(4);
    let settings = Allowance::default().dweet_settings();
    let path = path.to_owned();
    let is_dweet = kind.name == DWEET.name;
    let shrink = move |text: &str| {
        let shrink = golf::Shrink { diff: Diff { settings, ..Diff::default() }, time: TIME };
        let last =
            |shrunk: Result<Shrunk, golf::Error>| Ok(shrunk.map_err(|it| Error::new(it.to_string()))?.steps.pop());
        let shorter = if is_dweet {
            last(shrink.run(&Program { name: path.display().to_string(), text: text.into() }, &mut ()))?
                .map(|step| step.text)
        } else {
            let file = LuaFile::of(&path, text.as_bytes().into(), &conditions)?;
            last(shrink.run_lua(file.program(), &mut ()))?.map(|step| file.with_code(&step.text))
        };
        Ok::<_, Error>(shorter.unwrap_or(text.into()))
    };
    (!kind.needs_flag).then(|| Arc::new(shrink) as Shrinker)
}
