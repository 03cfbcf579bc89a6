//! TIC-80's file for parties: `-- pos: X,Y`, a line feed, and the code. The place `0,0` says to run it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

const PREFIX: &str = "-- pos: ";
const TIC_80: &str = "tic80";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    #[default]
    Lua,
    Js,
}

impl Ending {
    pub fn letters(self) -> &'static str {
        if self == Self::Lua { "lua" } else { "js" }
    }

    /// For code that does not say. A dweet draws on `x` or `c`, and defines no function of Lua's.
    fn guess(text: &str) -> Self {
        let has_any = |words: [&str; 2]| words.iter().any(|word| text.contains(word));
        if has_any(["x.fill", "c.width"]) && !has_any(["TIC", "function frame"]) { Self::Js } else { Self::Lua }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Code {
    pub text: Arc<str>,
    pub ending: Ending,
    /// The column in bytes and the line, from 1. With none, the code is to run.
    pub caret: Option<[usize; 2]>,
}

/// As ticws sends it. ticws ignores `language`, which is ours.
#[derive(Serialize, Deserialize)]
struct Message {
    s: String,
    id: String,
    data: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    language: Option<Ending>,
}

impl Code {
    pub(super) fn file(&self) -> String {
        let [column, line] = self.caret.unwrap_or_default();
        format!("{PREFIX}{column},{line}\n{}", self.text)
    }

    pub(super) fn from_file(file: &str) -> Option<Self> {
        let (place, text) = file.strip_prefix(PREFIX)?.split_once('\n')?;
        let (column, line) = place.trim().split_once(',')?;
        let caret = Some([column.parse().ok()?, line.parse().ok()?]).filter(|&caret| caret != [0, 0]);
        Some(Self { text: text.replace("\r\n", "\n").into(), ending: Ending::guess(text), caret })
    }

    pub(super) fn message(&self, id: String) -> String {
        let message = Message { s: TIC_80.into(), id, data: self.file(), language: Some(self.ending) };
        serde_json::to_string(&message).unwrap_or_default()
    }

    /// With the nick that it claims. Bonzomatic's messages, and all others, give nothing.
    pub(super) fn from_message(text: &str) -> Option<(String, Self)> {
        let Message { id, data, language, .. } =
            serde_json::from_str(text).ok().filter(|it: &Message| it.s == TIC_80)?;
        let code = Self::from_file(&data)?;
        Some((id.rsplit('/').next()?.into(), Self { ending: language.unwrap_or(code.ending), ..code }))
    }
}
