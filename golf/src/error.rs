use std::fmt;

#[derive(Clone, Debug)]
pub enum Error {
    /// The question cannot be asked.
    Trouble(String),
    /// The answer is no: a value does not fit, or a port differs.
    Misfit(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn trouble<T>(message: impl fmt::Display) -> Result<T> {
    Err(Error::Trouble(message.to_string()))
}

impl Error {
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        match self {
            Self::Trouble(message) => Self::Trouble(format!("{place}: {message}")),
            Self::Misfit(message) => Self::Misfit(format!("{place}: {message}")),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Trouble(message) | Self::Misfit(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Error {}
