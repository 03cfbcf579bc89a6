//! The flags that the golf commands share.

use std::path::{Path, PathBuf};

use adit_engine::geometry::Size;
use adit_golf_tools::{Check, Comparison, Domain, Source};
use adit_stage::first_tunnel;
use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::options::Options;
use crate::render::FPS;

#[derive(Args)]
pub struct Ranges {
    /// Whole numbers (j=0..23), reals (t=0.0..300.0), a list (j=1,5,9) or a formula (t=n/60); may be repeated
    /// [default: j=0..23, p=0..999, t=0.0..1000.0, and a from j]
    #[arg(long, value_name = "NAME=RANGE")]
    var: Vec<String>,
    /// Take j, p, t and a from the first tunnel that this script draws
    #[arg(long, value_name = "SCRIPT", alias = "script")]
    tunnel: Option<PathBuf>,
}

impl Ranges {
    /// What may be read, along with these formulas.
    pub fn files(&self, formulas: &[&str]) -> Vec<PathBuf> {
        formulas.iter().map(PathBuf::from).chain(self.tunnel.clone()).collect()
    }

    pub fn domain(&self) -> Result<Domain> {
        let mut domain = Domain::default();
        if let Some(script) = &self.tunnel {
            let mut job = Options::default().job(script, adit_stage::Span::At(0.0), FPS)?;
            job.size = Size::clamped(160, 90);
            let tunnel = first_tunnel(&job)?;
            domain = Domain::of_tunnel(tunnel.sides, tunnel.arc, tunnel.length);
        }
        self.var.iter().try_for_each(|declaration| domain.declare(declaration))?;
        Ok(domain)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Reading {
    /// By numeric value
    Exact,
    /// As a switcher: false, nil, 0 and NaN are off
    Truth,
    /// As the `if` of each formula's language sees it: in Lua, 0 is true
    Condition,
}

#[derive(Args)]
pub struct Agreement {
    #[command(flatten)]
    pub ranges: Ranges,
    /// How values are compared [default: exact]
    #[arg(long = "as", value_name = "HOW", conflicts_with = "tolerance")]
    reading: Option<Reading>,
    /// Absolute (1e-9), relative (rel:1e-9) or in last places (ulp:4)
    #[arg(long, value_parser = Comparison::tolerance)]
    tolerance: Option<Comparison>,
    /// Values agree if they differ by a multiple of N, as colours do in a palette of N
    #[arg(long, value_name = "N", value_parser = Comparison::modulo, conflicts_with_all = ["reading", "tolerance"])]
    modulo: Option<Comparison>,
    /// The largest domain to try in full [default: 250000000, or fewer for a large formula]
    #[arg(long, value_name = "N", value_parser = |text: &str| crate::allowance::within(text, 0.0, 1e15))]
    max_inputs: Option<f64>,
}

impl Agreement {
    pub fn check(&self) -> Result<Check> {
        let reading = match self.reading {
            None | Some(Reading::Exact) => Comparison::Exact,
            Some(Reading::Truth) => Comparison::Truth,
            Some(Reading::Condition) => Comparison::Condition,
        };
        Ok(Check {
            domain: self.ranges.domain()?,
            comparison: self.tolerance.or(self.modulo).unwrap_or(reading),
            most_inputs: self.max_inputs.map(|most| most as u128),
        })
    }
}

pub fn source(argument: &str) -> Result<Source> {
    Ok(Source::find(argument, Path::new(""))?)
}
