//! A formula as the user gives it: JS text, `lua:` and Lua text, or a file.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use adit_formula::internal::{Error as FormulaError, Formula, Language, read};

use crate::comparison::Comparison;
use crate::error::{Error, Result, fail};

const MAX_FILE: u64 = 4 << 20;

#[derive(Clone)]
pub struct Source {
    pub text: String,
    file: Option<String>,
    /// The tunnel calls a shapeshifter or a switcher with `(j, p, t, a)`, whatever it names them.
    pub(crate) is_called_by_tunnel: bool,
    pub formula: Formula,
}

impl Source {
    /// A file's path starts from `folder`.
    pub fn find(argument: &str, folder: &Path) -> Result<Self> {
        for (prefix, language) in [("lua:", Language::Lua), ("js:", Language::Js)] {
            if let Some(text) = argument.get(..prefix.len()).filter(|start| start.eq_ignore_ascii_case(prefix)) {
                return Self::new(language, &argument[text.len()..]);
            }
        }
        let path = folder.join(argument);
        let language = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "lua" => Language::Lua,
            "js" => Language::Js,
            _ => return Self::new(Language::Js, argument),
        };
        let parent = path
            .canonicalize()
            .ok()
            .and_then(|path| Some(path.parent()?.file_name()?.to_string_lossy().to_lowercase()));
        let source = Self::in_file(language, read_text(&path)?, Some(path.display().to_string()))?;
        Ok(Self { is_called_by_tunnel: matches!(parent.as_deref(), Some("shapeshifters" | "switchers")), ..source })
    }

    /// Whether [`Self::find`] takes this as JS text with no prefix.
    pub(crate) fn is_plain_js(argument: &str) -> bool {
        let argument = argument.to_lowercase();
        !["lua", "js"].iter().any(|it| argument.starts_with(&format!("{it}:")) || argument.ends_with(&format!(".{it}")))
    }

    pub fn new(language: Language, text: &str) -> Result<Self> {
        Self::in_file(language, text.into(), None)
    }

    pub(crate) fn in_file(language: Language, text: String, file: Option<String>) -> Result<Self> {
        match read(language, &text) {
            Ok(formula) => Ok(Self { text, file, is_called_by_tunnel: false, formula }),
            Err(error) => Err(shown(&error, &text, file.as_deref())),
        }
    }

    /// With the outputs that this comparison looks at.
    pub fn as_compared(&self, comparison: Comparison) -> Cow<'_, Self> {
        if comparison != Comparison::Condition {
            return Cow::Borrowed(self);
        }
        let mut source = self.clone();
        let Formula { language, graph, outputs, .. } = &mut source.formula;
        for output in outputs {
            *output = comparison.compared(*language, graph, *output);
        }
        Cow::Owned(source)
    }

    pub(crate) fn refuse(&self, error: &FormulaError) -> Error {
        shown(error, &self.text, self.file.as_deref())
    }
}

pub(crate) fn shown(error: &FormulaError, text: &str, file: Option<&str>) -> Error {
    let place = file.map(|file| format!("{file}:{}: ", error.line(text))).unwrap_or_default();
    Error::Failed(place + &error.show(text))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if let Err(error) = File::open(path).and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes)) {
        return fail(format!("cannot read {}: {error}", path.display()));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    match () {
        _ if bytes.len() as u64 > MAX_FILE => {
            fail(format!("{} is larger than the limit of {} MiB", path.display(), MAX_FILE >> 20))
        }
        _ if text.contains('\0') => {
            fail(format!("{} holds NUL bytes: it is binary, or UTF-16 with no BOM", path.display()))
        }
        _ => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    }
}
