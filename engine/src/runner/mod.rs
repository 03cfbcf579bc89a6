//! One version of an effect is one process.
//!
//! A [`Runner`] is the stage's handle on that process, in which [`serve`] runs. They speak the
//! `protocol` over pipes, and pass pictures through `shared` memory.

mod handle;
mod protocol;
mod serve;
mod shared;

pub(crate) use handle::{Carried, Event};
pub use handle::{Drawn, Launch, Remark, Runner};
pub use serve::serve;
pub use shared::Picture;
