//! Errors and warnings, as users read them.

use std::fmt;

use serde::{Deserialize, Serialize};

const LONGEST_MESSAGE: usize = 4000;
const LONGEST_DETAILS: usize = 20_000;
const LONGEST_SOURCE_LINE: usize = 200;
const LONGEST_NAME: usize = 64;
const MOST_CHOICES_LISTED: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Error {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub source_line: Option<String>,
    /// What a compiler said in full.
    pub details: Option<String>,
}

impl Error {
    pub fn new(message: impl fmt::Display) -> Self {
        let message = printable(&message.to_string(), LONGEST_MESSAGE);
        Self { message, file: None, line: None, source_line: None, details: None }
    }

    pub fn with_details(self, details: &str) -> Self {
        Self { details: Some(printable(details, LONGEST_DETAILS)), ..self }
    }

    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(printable(&file.to_string(), LONGEST_MESSAGE)), ..self }
    }

    /// Lines count from 1.
    pub fn at_line(self, line: usize, source: &str) -> Self {
        self.quoting(line, source.lines().nth(line.wrapping_sub(1)).unwrap_or_default())
    }

    pub fn quoting(self, line: usize, text: &str) -> Self {
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        Self { line: Some(line), source_line: text.map(|text| printable(text, LONGEST_SOURCE_LINE)), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {}", self.message)?,
            (Some(file), None) => write!(f, "{file}: {}", self.message)?,
            (None, _) => f.write_str(&self.message)?,
        }
        match (self.line, &self.source_line, &self.details) {
            (.., Some(details)) => write!(f, "\n{}", details.split_once('\n').map_or("", |(_said_already, rest)| rest)),
            (Some(line), Some(text), _) => write!(f, "\n{line:>5} | {text}"),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// An effect's text, cut to `longest` characters, and with nothing that a terminal would obey.
pub fn printable(text: &str, longest: usize) -> String {
    let harmless = |c: char| if c.is_control() && !matches!(c, '\n' | '\t') { char::REPLACEMENT_CHARACTER } else { c };
    let mut characters = text.chars().filter(|&c| c != '\r').map(harmless);
    let mut shown: String = characters.by_ref().take(longest).collect();
    shown.extend(characters.next().map(|_| '…'));
    shown
}

/// The end of a message about an unknown `word`: the nearest choices, or else all of them.
pub fn suggest(word: &str, choices: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let word = printable(word, LONGEST_NAME).to_lowercase();
    let mut choices: Vec<String> = choices.into_iter().map(|choice| printable(choice.as_ref(), LONGEST_NAME)).collect();
    choices.sort();
    choices.dedup();
    let distance = |choice: &String| strsim::damerau_levenshtein(&word, &choice.to_lowercase());
    let least =
        choices.iter().map(distance).min().filter(|&least| least <= (word.len() / 3).clamp(1, 3) && least < word.len());
    match least {
        Some(least) => {
            let nearest = choices.iter().filter(|choice| distance(choice) == least).take(3);
            format!("; did you mean {}?", nearest.map(|choice| format!("'{choice}'")).collect::<Vec<_>>().join(" or "))
        }
        None if (1..=MOST_CHOICES_LISTED).contains(&choices.len()) => {
            format!("; the choices are {}", choices.join(", "))
        }
        None => String::new(),
    }
}
