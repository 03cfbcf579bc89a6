use std::path::PathBuf;

use adit_golf_tools::{Program, length};
use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::report;

/// Count a file's characters as Dwitter does, and its bytes
#[derive(Args)]
#[command(after_help = "White space at either end is left out, and a line end is one character.\n\n\
                        Example:\n  adit golf count mine.js")]
pub struct Count {
    file: PathBuf,
}

impl Count {
    pub fn run(self, json: bool) -> Result<()> {
        let text = Program::read(&self.file)?.text;
        let characters = length(text.trim());
        let bytes = text.trim().len();
        match json {
            true => report::result(json!({ "characters": characters, "bytes": bytes })),
            false => report::result(format!("{characters} characters, {bytes} bytes")),
        }
    }
}
