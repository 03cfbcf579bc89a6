use std::path::PathBuf;
use std::time::Duration;

use adit_golf::internal::{self as golf, Diff, Program, length};
use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::options::{Allowance, within};
use crate::report::{self, Progress};

const USUAL_TOLERANCE: f64 = 0.03;

/// Golf a dweet, and check that it still draws the same
#[derive(Args)]
#[command(after_help = "Example:\n  adit golf shrink readable.js > golfed.js")]
pub struct Shrink {
    /// A .js dweet
    file: PathBuf,
    /// Also take steps that change the picture too little to see
    #[arg(long)]
    pixels: bool,
    /// How far pictures may move, as for diff [default: 0.03]
    #[arg(long, requires = "pixels", value_parser = |text: &str| within(text, 0.0, 1e3))]
    tolerance: Option<f64>,
    /// Stop searching then; the diff of the result comes after
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0, value_parser = |text: &str| within(text, 0.0, 1e7))]
    time: f64,
    #[command(flatten)]
    allowance: Allowance,
}

impl Shrink {
    pub fn run(self, json: bool) -> Result<()> {
        let tolerance = self.pixels.then(|| self.tolerance.unwrap_or(USUAL_TOLERANCE));
        let diff = Diff { settings: self.allowance.dweet_settings(), tolerance, ..Diff::default() };
        let original = Program::read(&self.file)?;
        let shrunk =
            golf::Shrink { diff, time: Duration::from_secs_f64(self.time) }.run(&original, &mut Progress::new(json))?;

        let (before, mut text, mut steps) = (length(original.text.trim()), original.text.trim(), Vec::new());
        for step in &shrunk.steps {
            let saving = length(text) as i64 - length(&step.text) as i64;
            report::remark(format!("{:>5} {:>+5}  {}", length(&step.text), -saving, step.name));
            steps.push(json!({ "name": step.name, "saving": saving, "code": step.text }));
            text = &step.text;
        }
        match json {
            true => report::result(
                json!({ "code": text, "length": length(text), "original_length": before, "steps": steps }),
            )?,
            false => report::result(text)?,
        }
        let notes = [
            shrunk
                .is_partly_unseen
                .then_some("it uses input, the date or something unsupported, so only exact steps were tried"),
            shrunk.ran_out_of_time.then_some("the search was stopped by --time"),
        ];
        notes.into_iter().flatten().for_each(report::remark);
        report::remark(match shrunk.finding {
            Some(finding) => format!("from {before} characters to {}; {finding}", length(text)),
            None => format!("found nothing shorter than its {before} characters"),
        });
        Ok(())
    }
}
