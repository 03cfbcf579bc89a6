//! A printed expression, and how tightly it binds.

#[derive(Clone, Default)]
pub(super) struct Text {
    pub text: String,
    pub precedence: u8,
}

impl Text {
    pub fn new(text: impl Into<String>, precedence: u8) -> Self {
        Self { text: text.into(), precedence }
    }

    /// In brackets, unless it binds at least this tightly.
    pub fn at(&self, least: u8) -> String {
        if self.precedence >= least { self.text.clone() } else { format!("({})", self.text) }
    }
}
