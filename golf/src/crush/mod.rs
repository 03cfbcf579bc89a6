//! Packs JavaScript into a program that expands itself and runs the result.
//!
//! Repeated `phrases` become single characters that the text does not use. `search` anneals the set of phrases,
//! and a `stub` undoes them. If asked, `hash` and `rename` first rewrite the program so that it packs better.

mod hash;
mod phrases;
mod rename;
mod search;
mod stub;

use rayon::prelude::*;

use crate::error::{Result, trouble};
use crate::pack::on_a_deep_stack;
use phrases::Text;
use stub::Stubs;

/// The most bytes that a JS1k entry may have.
pub const JS1K_LIMIT: usize = 1024;
const LONGEST: usize = 16 << 10;
/// So many chains are annealed, whatever the number of cores, so that the result is the same everywhere.
const CHAINS: usize = 2;

#[derive(Clone, Default)]
pub struct Crush {
    pub renames: bool,
    /// The variable that holds the 2D context, if its members are to be hashed.
    pub context: Option<String>,
    /// Leaves out the annealing, which takes seconds.
    pub is_quick: bool,
}

pub struct Crushed {
    /// Never longer than what went in.
    pub packed: String,
    /// What that runs.
    pub code: String,
}

impl Crush {
    pub fn run(&self, code: &str) -> Result<Crushed> {
        if code.len() > LONGEST {
            return trouble(format!("the packer is limited to {} KiB", LONGEST >> 10));
        }
        let mut versions = on_a_deep_stack(|| self.versions(code))?;
        if versions.len() > 1 {
            let sizes: Vec<usize> = versions.par_iter().map(|version| packed(version, None).len()).collect();
            let mut ranked: Vec<_> = sizes.into_iter().zip(versions).collect();
            ranked.sort_by_key(|(size, _)| *size);
            versions = ranked.into_iter().map(|(_, version)| version).collect();
        }
        let chains = (0..if self.is_quick { 1 } else { CHAINS }).into_par_iter().map(|chain| {
            let code = &versions[chain % versions.len()];
            Crushed { packed: packed(code, (!self.is_quick).then_some(chain as u64)), code: code.clone() }
        });
        let best = chains.min_by_key(|crushed| crushed.packed.len()).filter(|best| best.packed.len() < code.len());
        Ok(best.unwrap_or(Crushed { packed: code.into(), code: code.into() }))
    }

    fn versions(&self, code: &str) -> Result<Vec<String>> {
        let mut versions = vec![code.to_owned()];
        if let Some(context) = &self.context {
            versions.extend(hash::hashed(code, context)?);
        }
        if self.renames {
            let renamed = versions.iter().map(|version| rename::renamed(version)).collect::<Result<Vec<_>>>()?;
            versions = renamed.concat();
        }
        Ok(versions)
    }
}

/// With a seed, it anneals.
fn packed(code: &str, seed: Option<u64>) -> String {
    let stubs = Stubs::new(code);
    let text = Text::new(code, stubs.quote);
    let dictionary = search::best(&text, &stubs.costs(), seed);
    Some(stubs.wrap(&dictionary.spelt())).filter(|packed| packed.len() < code.len()).unwrap_or(code.into())
}
