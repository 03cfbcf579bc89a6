use std::path::PathBuf;
use std::time::Duration;

use adit_golf_tools::{self as golf, Diff, Program, RATE, length};
use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::diff::add_what_was_compared;
use crate::allowance::{Allowance, within};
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
        let original = Program::read_javascript(&self.file, settings)?;
        let shrunk =
            golf::Shrink { diff, time: Duration::from_secs_f64(self.time) }.run(&original, &mut Progress::new(json))?;

        let before = length(original.text.trim());
        let mut text = original.text.trim();
        let mut steps = Vec::new();
        for step in &shrunk.steps {
            let saving = length(text) as i64 - length(&step.text) as i64;
            report::remark(format!("{:>5} {:>+5}  {}", length(&step.text), -saving, step.name));
            steps.push(json!({ "name": step.name, "saving": saving, "code": step.text }));
            text = &step.text;
        }
        match json {
            true => {
                let mut report =
                    json!({ "code": text, "length": length(text), "original_length": before, "steps": steps });
                if let Some(agreement) = &shrunk.agreement {
                    add_what_was_compared(&mut report, agreement);
                }
                report::result(report)?;
            }
            false => report::result(text)?,
        }
        if let Some(why) = shrunk.restriction {
            report::remark(format!("{why}, so only exact steps were tried"));
        }
        if shrunk.ran_out_of_time {
            report::remark("the search was stopped by --time");
        }
        report::remark(match shrunk.agreement {
            Some(agreement) => format!("from {before} characters to {}; {agreement}", length(text)),
            None => format!("found nothing shorter than its {before} characters"),
        });
        Ok(())
    }
}
