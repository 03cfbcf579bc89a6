//! A minifier for whole scripts, which aims at their deflated size.
//!
//! `read` makes a tree of `syntax`, and `scopes` finds its variables. `facts` says what is certain about them, and
//! `rewrite` goes by that alone. `print` lays out all the ways to write the result, and `names` gives names that have no
//! `conflicts`. A `spelling` is one choice among all these, and `search` looks for the best.

mod conflicts;
mod facts;
mod names;
mod print;
mod program;
mod read;
mod rewrite;
mod scopes;
mod search;
mod spelling;
mod syntax;

use std::rc::Rc;
use std::time::Instant;

use crate::anneal::Spelling;
use crate::error::Result;
use crate::javascript::{on_a_stack_for, with_script};
use crate::random::Random;
use program::Program;
use rewrite::{Plan, rewritten};
use spelling::Spellings;

/// What a script needs of the page that runs it.
#[derive(Clone, Default)]
pub(crate) struct Needs {
    /// Under `eval`, a top-level `let` is not global, nor is a `var` in strict code. Whether that would show.
    pub own_script: bool,
    /// It has a handler for the page's `load`.
    pub load: bool,
    /// It has one for `DOMContentLoaded`.
    pub content_loaded: bool,
    pub is_strict: bool,
    /// The variables of JS1k's shim that it may expect.
    pub shim_names: Vec<&'static str>,
    /// It reads one of those that it never sets.
    pub lacks_shim: bool,
}

pub(crate) struct Minified {
    /// Or what the script has that stood in the way.
    pub code: std::result::Result<String, &'static str>,
    pub needs: Needs,
}

/// What the search wants less of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    Deflated,
    /// The bytes after the JS1k packer.
    Crushed,
    Short,
    /// There is no search.
    Quick,
}

pub(crate) struct Minifier<'a> {
    /// Other scripts may use all that this one declares at its top level.
    pub keeps_globals: bool,
    /// Gives the code that will stand before the result, so that the search can make the two alike.
    pub prelude: &'a (dyn Fn(&Needs) -> String + Sync),
    pub aim: Aim,
    /// Names that no top-level variable may get, beside those of the page.
    pub reserved: &'a [&'a str],
}

impl Minifier<'_> {
    pub fn run(&self, text: &str, deadline: Instant) -> Result<Minified> {
        on_a_stack_for(text.len(), || {
            let mut program = match Program::read(text, self.keeps_globals) {
                Ok(program) => program,
                Err(obstacle) => return Ok(Minified { code: Err(obstacle), needs: Needs::at_most(text) }),
            };
            let prelude = (self.prelude)(&program.traits.needs);
            Rc::make_mut(&mut program.traits.reserved).extend(self.reserved.iter().copied().map(Rc::from));
            let best = search::best_text(&program, &prelude, self.aim, deadline);
            let code = String::from_utf8_lossy(&best[prelude.len()..]).into_owned();
            let is_readable = with_script(&code, |_| ()).is_some();
            let code = if is_readable { Ok(code) } else { Err("code that could not be read back when minified") };
            Ok(Minified { code, needs: program.traits.needs })
        })
    }
}

impl Needs {
    /// Of a script that is not understood.
    fn at_most(text: &str) -> Self {
        Self {
            own_script: true,
            is_strict: with_script(text, |script| script.has_use_strict_directive()).unwrap_or(false),
            shim_names: facts::SHIM.to_vec(),
            ..Self::default()
        }
    }
}

/// So many of the texts that the search might settle on, with no regard to their size: for the tests that hold them
/// against an engine. The first has every rewrite. None, if the script cannot be minified.
pub fn minified_at_random(text: &str, count: usize, seed: u64) -> Result<Vec<String>> {
    const CHANGES: usize = 150;
    on_a_stack_for(text.len(), || {
        let Ok(program) = Program::read(text, false) else { return Ok(Vec::new()) };
        let mut random = Random(seed);
        let mut texts = Vec::new();
        for index in 0..count {
            let steps = Plan::STEPS.into_iter().filter(|_| index > 0 && random.chance(3));
            let Some(program) = rewritten(program.clone(), steps.fold(Plan::of_all(), Plan::toggled)) else { continue };
            let spellings = Spellings::new(&program, "");
            let mut choices = spellings.first(index);
            (0..CHANGES * index).for_each(|_| choices.change(&mut random));
            texts.push(String::from_utf8_lossy(&choices.text()).into());
        }
        Ok(texts)
    })
}
