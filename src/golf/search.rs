use std::time::Duration;

use adit_formula::internal::Language;
use adit_golf_tools::{self as golf, Sides, Stop, Target};
use anyhow::Result;
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::json;

use super::check::caveats_as_json;
use super::options::{Agreement, source};
use crate::allowance::within;
use crate::report;

const SIDES: Sides = Sides::Named(["target", "answer"]);

#[derive(Clone, Copy, ValueEnum)]
enum TargetLanguage {
    Js,
    Lua,
}

/// Search for a short formula that agrees with another, or with a list of values
#[derive(Args)]
#[command(
    after_help = "Examples:\n  adit golf search 'j>9&j<14' --as truth\n  adit golf search --table 0,0,1,1,0,0,1,1 --to lua"
)]
pub struct Search {
    /// A formula
    #[arg(allow_hyphen_values = true, required_unless_present = "table", conflicts_with = "table")]
    a: Option<String>,
    /// The values for j from 0, or for each input of the --var ranges, the last fastest
    #[arg(long, value_name = "N,N,...", allow_hyphen_values = true, value_parser = values)]
    table: Option<Values>,
    /// The answer's language
    #[arg(long, default_value = "js", alias = "lang")]
    to: TargetLanguage,
    #[command(flatten)]
    agreement: Agreement,
    /// Stop then, with the best so far
    #[arg(long, value_name = "SECONDS", default_value_t = 20.0, value_parser = |text: &str| within(text, 0.0, 1e7))]
    time: f64,
    /// Stop after this length
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u8).range(1..))]
    max_length: u8,
    /// Stop soon after finding an answer this short
    #[arg(long, value_name = "N")]
    enough: Option<usize>,
    /// The most memory to use, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(16..=1 << 20))]
    memory: u32,
    /// Search only exhaustively, with these operators, between spaces [default: all]
    #[arg(long, value_name = "'+ - %'", allow_hyphen_values = true)]
    operators: Option<String>,
    /// Search only exhaustively, with these literals [default: 0..99, .1 to .9, and the formula's own]
    #[arg(long, value_name = "1..99,.5")]
    literals: Option<String>,
    /// Threads to search on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

#[derive(Clone)]
struct Values(Vec<f64>);

fn values(text: &str) -> Result<Values, String> {
    let words = text.split([',', ' ', '\n', '[', ']', '{', '}']).filter(|word| !word.is_empty());
    let value = |word: &str| {
        word.parse().or(word.parse::<bool>().map(f64::from)).map_err(|_| format!("'{word}' is not a number"))
    };
    let values = words.map(value).collect::<Result<Vec<f64>, _>>()?;
    if values.is_empty() { Err("the table is empty".into()) } else { Ok(Values(values)) }
}

impl Search {
    pub fn run(self, json: bool) -> Result<bool> {
        let target = match self.table {
            Some(Values(values)) => Target::Table(values),
            None => Target::Formula(source(&self.a.unwrap_or_default())?),
        };
        let search = golf::Search {
            check: self.agreement.check()?,
            language: if let TargetLanguage::Lua = self.to { Language::Lua } else { Language::Js },
            operators: self.operators,
            literals: self.literals,
            time: Duration::from_secs_f64(self.time),
            memory: (self.memory as usize).saturating_mul(1 << 20),
            longest: self.max_length.into(),
            threads: self.threads.map(usize::from),
        };
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(100));
        let found = search.run_until(self.enough.unwrap_or(0), &target, &move |length| {
            spinner.set_message(format!("trying length {length}, from {:.1?}", spinner.elapsed()))
        })?;

        let (formula, verdict) = found.best.as_ref().map(|(formula, verdict)| (formula, verdict)).unzip();
        let length = formula.map(|formula| formula.chars().count());
        let (stop, why) = match found.stop {
            Stop::Shortest => ("shortest", "and stopped at the answer's length"),
            Stop::Time => ("time", "and stopped by --time"),
            Stop::Memory => ("memory", "and stopped by --memory"),
            Stop::Length => ("length", "and stopped by --max-length"),
            Stop::Enough => ("enough", "and stopped by --enough"),
        };
        if json {
            let verdict = verdict.map(|verdict| verdict.name());
            report::result(json!({
                "formula": formula,
                "length": length,
                "verdict": verdict,
                "caveats": caveats_as_json(&found.caveats, SIDES),
                "exhaustive_to": found.exhausted,
                "not_tried": found.not_tried,
                "stop": stop,
            }))?;
        } else {
            formula.map(report::result).transpose()?;
            report::remark(
                length
                    .zip(verdict)
                    .map_or("found nothing".into(), |(length, verdict)| format!("length {length}; {verdict}")),
            );
            found.caveats.iter().for_each(|caveat| report::remark(format!("but {}", caveat.describe(SIDES))));
            if let Some(last_bit) = &found.withheld {
                report::remark(format!("the plain port agrees here, but {}", last_bit.describe(SIDES)));
            }
            report::remark(format!("exhaustive to length {}, {why}\nover {}", found.exhausted, found.grammar));
            report::remark(format!("not tried, and maybe shorter: {}", found.not_tried));
        }
        Ok(formula.is_some())
    }
}
