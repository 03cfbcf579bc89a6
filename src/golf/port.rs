use adit_formula::internal::Language;
use adit_golf_tools::{Ported, port};
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Value as Json, json};

use super::check::caveats_as_json;
use super::options::{Agreement, source};
use crate::report;

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    Js,
    Lua,
    Rust,
}

/// Write a formula in another language, with the same meaning over its ranges
#[derive(Args)]
#[command(after_help = "Example:\n  adit golf port 'S(j>>1&p)/3+1' --to lua")]
pub struct Port {
    /// A formula
    #[arg(allow_hyphen_values = true)]
    a: String,
    /// The language to write
    #[arg(long)]
    to: Target,
    #[command(flatten)]
    agreement: Agreement,
}

impl Port {
    pub fn run(self, json: bool) -> Result<()> {
        let target = match self.to {
            Target::Js => Language::Js,
            Target::Lua => Language::Lua,
            Target::Rust => Language::Rust,
        };
        let check = self.agreement.check()?;
        let ported = port(&source(&self.a)?, target, &check)?;
        let outcome = ported.report(&check);
        if json {
            return report::result(json!({
                "formula": ported.text,
                "length": ported.text.chars().count(),
                "verdict": ported.verdict.name(),
                "caveats": caveats_as_json(&outcome.caveats, Ported::SIDES),
                "renamed": ported.renamed.into_iter().collect::<Json>(),
            }));
        }
        report::result(&ported.text)?;
        for (old, new) in &ported.renamed {
            report::remark(format!("{old} cannot be a variable in {target}, so the port calls it {new}"));
        }
        report::remark(outcome.describe(Ported::SIDES));
        Ok(())
    }
}
