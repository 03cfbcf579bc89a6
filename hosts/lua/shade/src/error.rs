//! What the compiler cannot do.

use std::sync::Arc;

/// Why a function, or some of its pixels, must be left to Lua.
#[derive(Clone, Debug)]
pub struct Error {
    pub why: String,
    /// Each call's chunk and line, innermost first.
    pub stack: Vec<(Arc<str>, usize)>,
    /// What these pixels go on to do has not been traced. If there are any, no pixel's result can be trusted.
    pub is_untraced: bool,
}
