//! A program with its variables, ready to be rewritten.

use super::facts::{Facts, Traits, pin_function_names, survey};
use super::read::read;
use super::rewrite::drop_window;
use super::scopes::{Variable, resolve};
use super::syntax::Node;

/// Some steps look at all that a node holds, so this keeps their time in proportion to the text.
pub(super) const DEEPEST: usize = 2000;

#[derive(Clone)]
pub(super) struct Program {
    pub root: Node,
    pub variables: Vec<Variable>,
    pub traits: Traits,
}

impl Program {
    /// The error says what the program has that stands in the way.
    pub fn read(text: &str, keeps_globals: bool) -> Result<Self, &'static str> {
        let (mut root, words) = read(text)?;
        if root.depth() > DEEPEST {
            return Err("code that is nested more than 2,000 deep");
        }
        let mut resolved = resolve(&mut root, &words);
        drop_window(&mut root, &mut resolved);
        let traits = survey(&root, &mut resolved, keeps_globals);
        let mut program = Self { root, variables: resolved.variables, traits };
        pin_function_names(&mut program);
        Ok(program)
    }

    pub fn facts(&self) -> Facts {
        Facts::of(self)
    }
}
