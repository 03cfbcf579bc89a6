//! Code on its way from a coder to the big screen.
//!
//! What travels is TIC-80's `code_file`, in ticws's message. A [`Sender`] writes it to a file, or to a `socket` at a
//! relay's [`Address`]. At the other end an [`Inbox`] gathers each coder's latest, from the same places or from a
//! `relay` of our own. All of it runs on other threads, so that no peer can hold the picture up.

mod address;
mod code_file;
mod inbox;
mod relay;
mod sender;
mod socket;

pub use address::Address;
pub(crate) use address::plain_nick;
pub(crate) use code_file::{Code, Ending};
pub use inbox::Source;
pub(crate) use inbox::{Inbox, Post};
pub use sender::Destination;
pub(crate) use sender::Sender;

/// In bytes, as in BonzomaticServer.
const LONGEST_MESSAGE: usize = 64 << 10;

/// Whether the other end can be reached, or why not.
pub(crate) type Link = Result<(), String>;
