//! Why only exact steps may be taken on some programs.

use std::fmt;

/// Why runs cannot show that a step is right.
#[derive(Clone, Copy)]
pub enum Restriction {
    Unrepeatable,
    Throws,
    OutOfTime,
}

impl fmt::Display for Restriction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Unrepeatable => "it uses input, the date or something unsupported",
            Self::Throws => "it throws in most frames",
            Self::OutOfTime => "--time is too short to check other steps on it",
        })
    }
}
