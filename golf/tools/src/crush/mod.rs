//! Packs JavaScript into a program that expands itself and runs the result.
//!
//! Repeated `phrases` become single characters that the text does not use. `search` anneals the set of phrases,
//! and a `stub` undoes them. If asked, `hash` and `rename` first rewrite the program so that it packs better. One whose
//! `globals` would be lost is left as it is.

mod estimate;
mod globals;
mod hash;
mod phrases;
mod rename;
mod search;
mod stub;

use std::time::Instant;

use adit_dweet::internal::Settings;
use rayon::prelude::*;

use crate::diff::Program;
use crate::error::{Result, fail};
use crate::javascript::{Exposure, on_a_deep_stack};
use crate::trial::{TIME_TO_TRY, Trial, trial};
pub(crate) use estimate::{Estimate, Greedy};
use hash::Hashed;
use phrases::Text;
use search::Chain;
use stub::Stubs;

/// The most bytes that a JS1k entry may have.
pub const JS1K_LIMIT: usize = 1024;
const LONGEST: usize = 16 << 10;
/// So many chains are annealed, whatever the number of cores, so that the result is the same everywhere.
const CHAINS: usize = 2;

#[derive(Clone, Default)]
pub struct Compressor {
    pub renames: bool,
    /// The variable that holds the 2D context, if its members are to be hashed.
    pub context: Option<String>,
    /// Leaves out the annealing, which takes seconds.
    pub is_quick: bool,
}

pub struct Compressed {
    /// Never longer than what went in.
    pub packed: String,
    /// What that runs.
    pub code: String,
    /// Why something that was asked for was not done.
    pub note: Option<String>,
}

impl Compressor {
    /// As `run`. If the options rewrote the program, it must draw what it drew before, or they are dropped.
    pub fn run_and_compare(&self, program: &Program, settings: Settings, deadline: Instant) -> Result<Compressed> {
        let compressed = self.run_until(&program.text, Some(deadline))?;
        let differs = || matches!(trial(program, &compressed.packed, settings, TIME_TO_TRY), Trial::Differs);
        if compressed.code == program.text || !differs() {
            return Ok(compressed);
        }
        let note = Some("renaming or hashing changed what it draws, so it is packed without them".into());
        let plain = Self { is_quick: self.is_quick, ..Self::default() };
        Ok(Compressed { note, ..plain.run_until(&program.text, Some(deadline))? })
    }

    pub fn run(&self, code: &str) -> Result<Compressed> {
        self.run_until(code, None)
    }

    pub(crate) fn run_until(&self, code: &str, deadline: Option<Instant>) -> Result<Compressed> {
        if code.len() > LONGEST {
            return fail(format!("the packer is limited to {} KiB", LONGEST >> 10));
        }
        let unchanged = |note| Compressed { packed: code.into(), code: code.into(), note };
        if let Some(why) = on_a_deep_stack(|| Ok(globals::lost_under_eval(code)))? {
            return Ok(unchanged(Some(format!("it is left unpacked: {why}"))));
        }
        let mut versions = on_a_deep_stack(|| self.versions(code))?;
        if versions.len() > 1 {
            let sizes: Vec<usize> = versions.par_iter().map(|version| packed(version, None).len()).collect();
            let mut ranked: Vec<_> = sizes.into_iter().zip(versions).collect();
            ranked.sort_by_cached_key(|(size, _)| *size);
            versions = ranked.into_iter().map(|(_, version)| version).collect();
        }
        let chains = (0..if self.is_quick { 1 } else { CHAINS }).into_par_iter().map(|chain| {
            let code = &versions[chain % versions.len()];
            Compressed {
                packed: packed(code, (!self.is_quick).then_some(Chain { seed: chain as u64, deadline })),
                code: code.clone(),
                note: None,
            }
        });
        let best =
            chains.min_by_key(|compressed| compressed.packed.len()).filter(|best| best.packed.len() < code.len());
        Ok(best.unwrap_or(unchanged(None)))
    }

    fn versions(&self, code: &str) -> Result<Vec<String>> {
        if !self.renames && self.context.is_none() {
            return Ok(vec![code.into()]);
        }
        let tree = rename::parsed(code)?;
        let exposure = Exposure::new(&tree, self.context.as_deref().unwrap_or("c"));
        let mut versions = vec![Hashed { code: code.into(), letters: String::new() }];
        versions.extend(self.context.iter().flat_map(|context| hash::hashed(&exposure, context)));
        if !self.renames {
            return Ok(versions.into_iter().map(|version| version.code).collect());
        }
        let movable = rename::movable_letters(&exposure);
        let renamed = versions.iter().map(|version| {
            rename::renamed(&version.code, &movable.replace(|letter| version.letters.contains(letter), ""))
        });
        Ok(renamed.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// With a chain, it anneals.
fn packed(code: &str, chain: Option<Chain>) -> String {
    let stubs = Stubs::new(code);
    let text = Text::new(code, stubs.quote);
    let dictionary = search::best(&text, &stubs.costs(), chain);
    Some(stubs.wrap(&dictionary.spelt())).filter(|packed| packed.len() < code.len()).unwrap_or(code.into())
}
