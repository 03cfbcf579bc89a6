//! The kinds of file that a table is written as.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Raw,
    C,
    Rust,
    Lua,
    Z80,
}
