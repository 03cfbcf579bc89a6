//! Saves the picture in the current folder, under a name that is still free.

use std::io;
use std::thread::{self, JoinHandle};

use crate::capture::write_png;
use crate::geometry::Size;
use crate::runner::Picture;

/// Encodes on a thread, which returns the file's name.
pub(super) fn take(picture: &Picture, size: Size) -> JoinHandle<io::Result<String>> {
    let mut pixels = vec![0; size.pixel_count()];
    picture.fit_into(&mut pixels, size);
    thread::spawn(move || {
        let mut draft =
            tempfile::Builder::new().prefix(".adit-").make_in(".", |path| std::fs::File::create_new(path))?;
        write_png(draft.reopen()?, &pixels, size)?;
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
    })
}
