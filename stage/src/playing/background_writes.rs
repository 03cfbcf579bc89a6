//! Files that the stage writes, each on a thread.

use std::io;
use std::thread::{self, JoinHandle};

use adit_engine::color::Pixel;
use adit_engine::error::Error;
use adit_engine::geometry::Size;

use super::log::Log;
use crate::capture::write_png;
use crate::runner::Picture;

#[derive(Default)]
pub(super) struct BackgroundWrites(Vec<JoinHandle<Result<String, Error>>>);

impl BackgroundWrites {
    /// `write` returns what it wrote.
    pub fn start(&mut self, write: impl FnOnce() -> Result<String, Error> + Send + 'static) {
        self.0.push(thread::spawn(write));
    }

    pub fn screenshot(&mut self, picture: &Picture, size: Size) {
        let mut pixels = vec![0; size.pixel_count()];
        picture.fit_into(&mut pixels, size);
        let cannot = |error: io::Error| Error::new(format!("cannot write a screenshot: {}", error.kind()));
        self.start(move || under_a_free_name(&pixels, size).map_err(cannot));
    }

    pub fn report(&mut self, wait: bool, log: &mut Log) {
        for outcome in self.0.extract_if(.., |thread| wait || thread.is_finished()).flat_map(JoinHandle::join) {
            match outcome {
                Ok(name) => log.notice(format!("wrote {name}")),
                Err(error) => log.warning(&error),
            }
        }
    }
}

fn under_a_free_name(pixels: &[Pixel], size: Size) -> io::Result<String> {
    let mut draft = tempfile::Builder::new().prefix(".adit-").make_in(".", |path| std::fs::File::create_new(path))?;
    write_png(draft.reopen()?, pixels, size)?;
    let mut number = 1;
    loop {
        let name = format!("adit-{number:04}.png");
        match draft.persist_noclobber(&name) {
            Ok(_) => return Ok(name),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                (draft, number) = (taken.file, number + 1)
            }
            Err(failed) => return Err(failed.error),
        }
    }
}
