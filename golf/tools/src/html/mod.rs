//! Packs a script into a web page that inflates it, and runs it.
//!
//! The script is minified, given its `surroundings`, and deflated. A `stub` stands before the stream, and reads the
//! page's own bytes. Where it reads them as text, they go through an `encoding`. `read` undoes all that.

mod encoding;
mod read;
mod stub;
mod surroundings;

use std::time::Instant;

use adit_dweet::internal::Settings;

use crate::deflate::deflate;
use crate::diff::Program;
use crate::error::{Error, Result};
use crate::minify::{Aim, Minifier};
use crate::trial::{Checked, minify_and_try};
pub use read::unpack_page;
pub use stub::Place;
use stub::Stub;

/// Of the time, this much is left for the last deflating.
const SHARE_FOR_DEFLATE: f64 = 0.07;

#[derive(Clone, Copy)]
pub struct PagePacker {
    pub place: Place,
    /// Gives the script what JS1k's shim does.
    pub has_shim: bool,
    /// Other scripts may use all that this one declares at its top level.
    pub keeps_globals: bool,
}

pub struct Page {
    pub bytes: Vec<u8>,
    pub script: Checked,
    /// All that the page inflates.
    pub code: String,
    /// The size of the stream alone.
    pub deflated: usize,
    /// The sizes that the page would have for the narrower places.
    pub size_for_file: usize,
    pub size_for_server: usize,
    /// The script reads a variable of JS1k's shim, and was given none.
    pub lacks_shim: bool,
}

impl PagePacker {
    pub fn run(self, program: &Program, settings: Settings, deadline: Instant) -> Result<Page> {
        let now = Instant::now();
        let search_end = now + deadline.saturating_duration_since(now).mul_f64(1.0 - SHARE_FOR_DEFLATE);
        let prelude = |needs: &_| if self.has_shim { surroundings::shim(needs) } else { String::new() };
        let minifier =
            Minifier { keeps_globals: self.keeps_globals, prelude: &prelude, aim: Aim::Deflated, reserved: &[] };
        let script = minify_and_try(&minifier, program, settings, search_end)?;
        let needs = &script.needs;
        let code = format!("{}{}{}", prelude(needs), script.code, surroundings::late_events(needs));
        let stream = deflate(code.as_bytes(), deadline);
        let page_for = |place| Stub { place, needs }.page(&stream);
        let bytes = page_for(self.place);
        if read::code_of(&bytes).as_ref() != Some(&code) {
            return Err(Error::Mismatch(format!("the page for {} does not unpack to its code", program.name)));
        }
        Ok(Page {
            size_for_file: page_for(Place::File).len(),
            size_for_server: page_for(Place::Server).len(),
            lacks_shim: needs.lacks_shim && !self.has_shim,
            deflated: stream.len(),
            bytes,
            code,
            script,
        })
    }
}
