//! Pure numeric formulas. This crate is the inside of adit, and has no public API.
//!
//! `read` turns JS or Lua into a `Formula`: a `Graph` of operators, each of which has its own
//! language's `meaning`. A graph is evaluated for one input or in a `Batch`, bounded by `facts`, and
//! turned back into text by `print`. All of these, and the search, use one `operator` table.
//! Where a result is an error, `raised` traces it back to its cause.

mod batch;
mod error;
mod facts;
mod graph;
mod keywords;
mod meaning;
mod operator;
mod print;
mod raised;
mod read;
mod stack;
mod table;
mod value;

/// What adit's other crates use. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::batch::Batch;
    pub use crate::error::Error;
    pub use crate::facts::{Facts, Kinds};
    pub use crate::graph::{Formula, Graph, Id, Node, Variable};
    pub use crate::meaning::{apply, depends_on_library, library_spread};
    pub use crate::operator::{ATOM, Language, Op, Syntax, UNARY};
    pub use crate::print::{Style, print, print_in, print_rust, shortest_float};
    pub use crate::raised::raised_error;
    pub use crate::read::{Token, TokenKind, WORDS_SOURCE, read, tokens};
    pub use crate::stack::with_stack_size;
    pub use crate::table::Table;
    pub use crate::value::{EXACT, Value};
}
