//! What a dweet threw, or the limit that it passed.

#[derive(Clone, Debug)]
pub struct Error {
    pub message: String,
    pub line: Option<usize>,
}
