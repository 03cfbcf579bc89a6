//! A dweet's text, and its name for messages.

use std::path::Path;

use adit_dweet::internal::{Dweet, Error as DweetError, Mode, Settings};

use crate::error::{Result, fail};
use crate::javascript::{Tree, on_a_stack_for};
use crate::source::read_text;

#[derive(Clone)]
pub struct Program {
    pub name: String,
    pub text: String,
}

impl Program {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), text: read_text(path)?.trim_end().into() })
    }

    /// Refuses what is plainly not JavaScript: a Lua file, or text with a syntax error.
    pub fn read_javascript(path: &Path, settings: Settings) -> Result<Self> {
        let program = Self::read(path)?;
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("lua")) {
            return fail(format!("{} is Lua, and this takes JavaScript", program.name));
        }
        // An entry may declare a `t`, which a dweet may not.
        let is_script = || Tree::parse_script(&program.text).is_some();
        on_a_stack_for(program.text.len(), || match Dweet::load(&program.text, settings, Mode::CallsOnly) {
            Err(error) if error.message.starts_with("SyntaxError") && !is_script() => {
                fail(format!("{}; JavaScript with no syntax error is needed", program.describe(&error)))
            }
            _ => Ok(()),
        })?;
        Ok(program)
    }

    /// Refuses what a browser would not take as a script.
    pub(crate) fn must_be_script(&self, settings: Settings) -> Result<()> {
        // The throw ends the run at once, after all of it has been compiled.
        let text =
            format!("throw 0;{}", self.text.strip_prefix("#!").map_or(self.text.clone(), |rest| format!("//{rest}")));
        on_a_stack_for(text.len(), || match Dweet::load_entry(&text, settings, [1, 1]) {
            Err(error) if error.message.starts_with("SyntaxError") => {
                fail(format!("{}; a script with no syntax error is needed", self.describe(&error)))
            }
            _ => Ok(()),
        })
    }

    pub(crate) fn describe(&self, DweetError { message, line }: &DweetError) -> String {
        format!("{}{}: {message}", self.name, line.map(|line| format!(":{line}")).unwrap_or_default())
    }
}
