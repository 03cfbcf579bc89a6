use std::path::PathBuf;

use adit_engine::files::has_ending;
use adit_golf_tools::{Program, length};
use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::lua_file::{is_lua, read_cart};
use crate::report;

/// Count a file's characters, as Dwitter or TIC-80 does, and its bytes
#[derive(Args)]
#[command(
    after_help = "White space at either end is left out, and a line end is one character. Of a cart, only the code \
                        counts.\n\n\
                        Example:\n  adit golf count mine.js"
)]
pub struct Count {
    file: PathBuf,
}

impl Count {
    pub fn run(self, json: bool) -> Result<()> {
        if let Some(cart) = is_lua(&self.file).then(|| read_cart(&self.file, false)).transpose()?.flatten() {
            return self.count_cart(&cart.code, json);
        }
        let text = Program::read(&self.file)?.text;
        let characters = length(text.trim());
        let bytes = text.trim().len();
        match json {
            true => report::result(json!({ "characters": characters, "bytes": bytes })),
            false => report::result(format!("{characters} characters, {bytes} bytes")),
        }
    }

    /// A battle's judge goes by TIC-80's count, which has the white space at the ends too.
    fn count_cart(&self, code: &[u8], json: bool) -> Result<()> {
        let trimmed = code.trim_ascii();
        let (characters, bytes) = (length(&String::from_utf8_lossy(trimmed)), trimmed.len());
        let mut fields = json!({ "characters": characters, "bytes": bytes, "loaded_bytes": code.len() });
        let mut line = format!("{characters} characters, {bytes} bytes");
        if has_ending(&self.file, "tic") {
            let size = self.file.metadata()?.len();
            fields["cart_bytes"] = size.into();
            line += &format!(", in a cart of {size}");
        } else if code.len() > bytes {
            report::remark(format!("TIC-80 counts {}, with the white space at the ends", code.len()));
        }
        if json { report::result(fields) } else { report::result(line) }
    }
}
