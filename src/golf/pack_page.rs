//! `pack --html`.

use std::time::Instant;

use adit_golf_tools::{self as golf, Page, PagePacker, Program, Settings};
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use crate::report;

#[derive(Clone, Copy, ValueEnum)]
pub enum Place {
    /// A file, or any server
    Anywhere,
    /// A file, or a server that names no charset
    File,
    /// Any server. From a file, the browser needs --allow-file-access-from-files
    Server,
}

impl From<Place> for golf::Place {
    fn from(place: Place) -> Self {
        match place {
            Place::Anywhere => Self::Anywhere,
            Place::File => Self::File,
            Place::Server => Self::Server,
        }
    }
}

#[derive(Args)]
pub(super) struct PageOptions {
    /// Where the page must work. The narrower that is, the shorter its stub [default: anywhere]
    #[arg(long, value_name = "PLACE", conflicts_with_all = ["dweet", "js1k", "tic"])]
    from: Option<Place>,
    /// Give the script JS1k's variables: a canvas a that fills the window, its context c, the body b, the document d
    #[arg(long, conflicts_with_all = ["dweet", "js1k", "tic"])]
    shim: bool,
}

impl PageOptions {
    pub fn pack(&self, program: &Program, keeps_globals: bool, settings: Settings, deadline: Instant) -> Result<Page> {
        let place = self.from.unwrap_or(Place::Anywhere).into();
        Ok(PagePacker { place, has_shim: self.shim, keeps_globals }.run(program, settings, deadline)?)
    }

    pub fn remark_on(&self, page: &Page, program: &Program) {
        let size = page.bytes.len();
        // The trial has the shim, so its passing says nothing of a page that lacks one.
        if !(page.lacks_shim && page.script.is_minified) {
            report::remark(&page.script.remark);
        }
        if page.lacks_shim {
            report::remark("warning: it reads a, b, c or d, which nothing sets; for a JS1k entry, add --shim");
        }
        report::remark(format!(
            "from {} bytes to {size}: {} of code deflate to {}, and the stub takes {}",
            program.text.len(),
            page.code.len(),
            page.deflated,
            size - page.deflated
        ));
        if self.from.is_none() {
            report::remark(format!(
                "--from file would make it {}, and --from server {}",
                page.size_for_file, page.size_for_server
            ));
        }
    }
}

pub(super) fn page_report(page: &Page) -> Value {
    json!({
        "bytes": page.bytes.len(),
        "deflated": page.deflated,
        "stub": page.bytes.len() - page.deflated,
        "code": page.code,
        "minified": page.script.is_minified,
    })
}
