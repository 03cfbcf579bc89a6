//! The `font` shorthand.

use std::fmt;

use cssparser::{Parser, Token};

use super::{Error, Parsed, length, next, whole};

/// A canvas's first font is this high, and relative sizes refer to it.
const EM: f32 = 16.0;
/// As in Chromium.
const LARGEST: f64 = 10_000.0;
const SIZES: [(&str, f64); 7] = [
    ("xx-small", 9.0),
    ("x-small", 10.0),
    ("small", 13.0),
    ("medium", 16.0),
    ("large", 18.0),
    ("x-large", 24.0),
    ("xx-large", 32.0),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Font {
    pub size: f64,
    pub weight: u16,
    pub is_italic: bool,
    pub families: Vec<String>,
}

impl Default for Font {
    fn default() -> Self {
        Self { size: 10.0, weight: 400, is_italic: false, families: vec!["sans-serif".into()] }
    }
}

impl fmt::Display for Font {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let weight = match self.weight {
            400 => String::new(),
            700 => "bold ".into(),
            weight => format!("{weight} "),
        };
        let quoted =
            |name: &String| if name.contains(' ') || name.is_empty() { format!("{name:?}") } else { name.clone() };
        let families: Vec<String> = self.families.iter().map(quoted).collect();
        write!(
            f,
            "{}{weight}{}px {}",
            if self.is_italic { "italic " } else { "" },
            self.size as f32,
            families.join(", ")
        )
    }
}

pub(crate) fn font(text: &str) -> Parsed<Font> {
    whole(text, |parser| {
        let mut font = Font { families: Vec::new(), ..Font::default() };
        let size = loop {
            match next(parser)? {
                Token::Ident(word) => match word.to_ascii_lowercase().as_str() {
                    "italic" | "oblique" => font.is_italic = true,
                    "bold" | "bolder" => font.weight = 700,
                    "lighter" => font.weight = 100,
                    "small-caps" => return Err(Error::Unsupported("a small-caps font")),
                    word if word == "normal" || word.ends_with("condensed") || word.ends_with("expanded") => {}
                    word => break SIZES.iter().find(|(name, _)| *name == word).ok_or(Error::Invalid)?.1,
                },
                Token::Number { value: weight @ 1.0..=1000.0, .. } => font.weight = weight as u16,
                Token::Percentage { unit_value, .. } => break f64::from(unit_value * EM),
                token => break length(&token, EM)?,
            }
        };
        if parser.try_parse(|parser| parser.expect_delim('/')).is_ok() {
            next(parser)?;
        }
        while font.families.is_empty() || parser.try_parse(Parser::expect_comma).is_ok() {
            font.families.push(family(parser)?);
        }
        if size < 0.0 { Err(Error::Invalid) } else { Ok(Font { size: size.min(LARGEST), ..font }) }
    })
}

fn family(parser: &mut Parser) -> Parsed<String> {
    match next(parser)? {
        Token::QuotedString(name) => Ok(name.to_string()),
        Token::Ident(first) => {
            let mut name = first.to_string();
            while let Ok(word) = parser.try_parse(Parser::expect_ident_cloned) {
                name.extend([" ", &word]);
            }
            Ok(name)
        }
        _ => Err(Error::Invalid),
    }
}
