//! A dweet's text, and its name for messages.

use std::path::Path;

use adit_dweet::internal::Fault;

use crate::error::Result;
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

    pub(crate) fn describe(&self, Fault { message, line }: &Fault) -> String {
        format!("{}{}: {message}", self.name, line.map(|line| format!(":{line}")).unwrap_or_default())
    }
}
