//! Why a golf command gives no result.

use std::fmt;

#[derive(Clone, Debug)]
pub enum Error {
    /// The question cannot be asked.
    Failed(String),
    /// The answer is no: a value does not fit, or a port differs.
    Mismatch(String),
}

pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn fail<T>(message: impl fmt::Display) -> Result<T> {
    Err(Error::Failed(message.to_string()))
}

impl Error {
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        match self {
            Self::Failed(message) => Self::Failed(format!("{place}: {message}")),
            Self::Mismatch(message) => Self::Mismatch(format!("{place}: {message}")),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Failed(message) | Self::Mismatch(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Error {}
