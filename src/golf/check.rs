use std::path::{Path, PathBuf};

use adit_engine::color::Color;
use adit_engine::geometry::Size;
use adit_formula::internal::Value;
use adit_golf_tools::{Caveat, Grid, Pair, Proof, Report, Sides, Verdict, read_each_pair};
use adit_stage::{write_png, write_whole};
use anyhow::{Result, bail};
use clap::Args;
use serde_json::{Map, Value as Json, json};

use super::options::{Agreement, source};
use crate::overwriting::refuse_to_overwrite;
use crate::report::{self, PartialFailure};

/// In place of the verdict of a pair that cannot be read.
const UNCHECKED: &str = "unchecked";
const TERMINAL_GRID: [usize; 2] = [72, 12];
const PICTURE_GRID: [usize; 2] = [256, 256];
const CELL: usize = 8;
const AGREES: Color = Color::hex(0x29366f);
const DIFFERS: Color = Color::hex(0xef7d57);
const GAP: Color = Color::hex(0x1a1c2c);

/// Say whether two formulas agree: proved, tested or differs
#[derive(Args)]
#[command(after_help = "Examples:\n  adit golf check 'j>9&j<14' 'j%14>9'\n  \
                        adit golf check 'j%17==3' switchers/railings.lua --as truth --var j=0..47\n  \
                        adit golf check pairs.toml")]
pub struct Check {
    /// A formula, or a .toml file of pairs
    #[arg(allow_hyphen_values = true)]
    a: String,
    /// The other formula
    #[arg(allow_hyphen_values = true)]
    b: Option<String>,
    #[command(flatten)]
    agreement: Agreement,
    /// If they differ, draw where, with j across and p down
    #[arg(long, value_name = "OUT.png", requires = "b", value_parser = png_path)]
    grid: Option<PathBuf>,
}

impl Check {
    pub fn run(self, json: bool) -> Result<bool> {
        let check = self.agreement.check()?;
        let b = match &self.b {
            Some(b) => b,
            None if self.a.to_lowercase().ends_with(".toml") => return check_pairs(Path::new(&self.a), &check, json),
            None => bail!("check takes two formulas, or one .toml file of pairs"),
        };
        if let Some(output) = &self.grid {
            refuse_to_overwrite(output, self.agreement.ranges.files(&[&self.a, b]))?;
        }
        let sources = [&source(&self.a)?, &source(b)?];
        let outcome = check.report(sources[0], sources[1])?;
        let verdict = &outcome.verdict;
        let grid = |most| verdict.difference().map(|difference| check.grid(sources, difference, most)).transpose();
        if let Some(path) = &self.grid
            && let Some(grid) = grid(PICTURE_GRID)?
        {
            draw(&grid, path)?;
        }
        match json {
            true => report::result(as_json(&outcome, Sides::Unnamed))?,
            false => report::result(
                format!("{outcome}\n{}", grid(TERMINAL_GRID)?.map(|grid| grid.to_string()).unwrap_or_default())
                    .trim_end(),
            )?,
        }
        Ok(verdict.difference().is_none())
    }
}

fn check_pairs(path: &Path, usual: &adit_golf_tools::Check, json: bool) -> Result<bool> {
    let mut entries = Vec::new();
    let mut errors = Vec::new();
    for pair in read_each_pair(path, usual)? {
        let (name, text, mut entry) = match pair {
            Ok(pair) => {
                let outcome = pair.check.report(&pair.golfed, &pair.reference)?;
                (pair.name, outcome.describe(Pair::SIDES), as_json(&outcome, Pair::SIDES))
            }
            Err(bad) => {
                errors.push(bad.to_string());
                let message = bad.error.to_string();
                let text = format!("{UNCHECKED}: {}", message.lines().next().unwrap_or_default());
                let error = json!({ "message": message, "file": bad.file, "line": bad.line });
                (bad.name, text, json!({ "verdict": UNCHECKED, "error": error }))
            }
        };
        if !json {
            report::result(format!("{name}: {}", text.replace('\n', "\n  ")))?;
        }
        entry["name"] = name.into();
        entries.push(entry);
    }
    let count = |verdict: &str| entries.iter().filter(|entry| entry["verdict"] == verdict).count();
    let weakest = ["differs", UNCHECKED, "tested", "proved"].into_iter().find(|verdict| count(verdict) > 0);
    let whole = json!({ "verdict": weakest, "pairs": entries });
    if !json {
        let unchecked = if errors.is_empty() { String::new() } else { format!(", {} {UNCHECKED}", errors.len()) };
        let [proved, tested, differing] = ["proved", "tested", "differs"].map(count);
        report::result(format!("{proved} proved, {tested} tested, {differing} differing{unchecked}"))?;
    }
    if !errors.is_empty() {
        bail!(PartialFailure { message: errors.join("\n"), report: whole });
    }
    if json {
        report::result(whole)?;
    }
    Ok(count("differs") == 0)
}

pub fn caveats_as_json(caveats: &[Caveat], sides: Sides) -> Json {
    caveats.iter().map(|caveat| json!({ "kind": caveat.name(), "message": caveat.describe(sides) })).collect()
}

fn as_json(Report { verdict, caveats }: &Report, sides: Sides) -> Json {
    let (proof, inputs) = match verdict {
        Verdict::Proved(Proof::Exhausted(count)) => (Some("exhaustion"), *count as u64),
        Verdict::Proved(Proof::Rewrites) => (Some("rewrites"), 0),
        Verdict::Tested { inputs, .. } => (None, *inputs),
        Verdict::Differs(difference) => (None, difference.tried),
    };
    let difference = verdict.difference();
    let values = |values: &Vec<Value>| {
        if let [only] = values[..] { value(only) } else { values.iter().copied().map(value).collect() }
    };
    json!({
        "verdict": verdict.name(),
        "proof": proof,
        "inputs": inputs,
        "counterexample": difference.map(|it| it.inputs.iter().map(|(name, input)| (name.clone(), value(*input))).collect::<Map<_, _>>()),
        "values": difference.map(|it| it.values.each_ref().map(values)),
        "share": difference.map(|it| it.share),
        "largest_gap": difference.map(|it| value(Value::Float(it.widest))),
        "only_rounding": difference.map(|it| it.is_rounding),
        "errors": difference.map(|it| &it.errors),
        "caveats": caveats_as_json(caveats, sides),
    })
}

/// What JSON has no number for is a string.
fn value(value: Value) -> Json {
    match (value, value.integer()) {
        (Value::Bool(truth), _) => truth.into(),
        (_, Some(whole)) => whole.into(),
        (Value::Float(number), _) if number.is_finite() => number.into(),
        _ => value.to_string().into(),
    }
}

fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    if text.to_lowercase().ends_with(".png") { Ok(text.into()) } else { Err("the name must end in .png") }
}

fn draw(grid: &Grid, path: &Path) -> Result<()> {
    let size = Size::clamped(grid.rows[0].len() * CELL + 1, grid.rows.len() * CELL + 1);
    let color = |x: usize, y: usize| match () {
        _ if x.is_multiple_of(CELL) || y.is_multiple_of(CELL) => GAP,
        _ if grid.rows[y / CELL][x / CELL] => DIFFERS,
        _ => AGREES,
    };
    let pixels: Vec<_> =
        (0..size.pixel_count()).map(|index| color(index % size.width(), index / size.width()).to_pixel()).collect();
    write_whole(path, |file| write_png(file, &pixels, size))?;
    report::remark(format!("wrote {}: {}", path.display(), grid.caption()));
    Ok(())
}
