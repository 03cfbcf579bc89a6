//! Reads what a plugin passes, and hears when it fails.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use adit_engine::effect::Context;
use adit_engine::error::Error;
use adit_engine::files::{FileRequest, FileSource};

struct Reporter {
    exit_with: fn(Error) -> !,
    files: &'static dyn FileSource,
    effect: String,
    libraries: Vec<PathBuf>,
}

/// Global, since a plugin may fail on any thread.
static REPORTER: OnceLock<Reporter> = OnceLock::new();

pub(crate) fn report_failures(context: &Context, effect: &str, libraries: &[PathBuf]) {
    REPORTER.get_or_init(|| Reporter {
        exit_with: context.exit_with,
        files: context.files,
        effect: effect.into(),
        libraries: libraries.into(),
    });
}

/// Ends the process, for a plugin that has broken a rule.
pub(crate) fn refuse(why: impl std::fmt::Display) -> ! {
    exit_with(Error::new(why))
}

pub(crate) fn numbered<T: Copy, const N: usize>(choices: [T; N], number: u64, what: &str) -> T {
    choices.get(number as usize).copied().unwrap_or_else(|| refuse(format!("there is no {what} number {number}")))
}

pub(crate) fn exit_with(error: Error) -> ! {
    let Some(reporter) = REPORTER.get() else { std::process::abort() };
    (reporter.exit_with)(if error.file.is_some() { error } else { error.in_file(&reporter.effect) })
}

pub(crate) unsafe extern "C" fn fail(
    message: *const u8,
    length: usize,
    file: *const u8,
    file_length: usize,
    line: u32,
) -> ! {
    // SAFETY: the ABI has these be the plugin's strings.
    let (error, file) = unsafe { (Error::new(text(message, length)), text(file, file_length)) };
    let Some(Reporter { files, libraries, .. }) = REPORTER.get().filter(|_| !file.is_empty() && line > 0) else {
        exit_with(error)
    };
    // Cargo gives paths from the workspace, which is some way above a library that it built.
    let mut candidates = libraries.iter().flat_map(|path| path.ancestors()).map(|folder| folder.join(&*file));
    let path = candidates.find(|path| files.is_file(path)).unwrap_or(Path::new(&*file).into());
    let source = FileRequest::Script(path.clone()).read(*files).ok().flatten().unwrap_or_default();
    exit_with(error.in_file(path.display()).at_line(line as usize, &String::from_utf8_lossy(&source)))
}

/// # Safety
/// `start` points at `count` items that outlive the result, unless there are none.
pub(crate) unsafe fn slice<'a, T>(start: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count == 0 || start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}

/// # Safety
/// As for [`slice`].
pub(crate) unsafe fn text<'a>(start: *const u8, length: usize) -> Cow<'a, str> {
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(unsafe { slice(start, length) })
}

/// Copies a plugin's struct. Fields that it is too old to have are zero.
///
/// # Safety
/// `theirs` points at a struct that starts with its size, and all zeros make a valid `T`.
pub(crate) unsafe fn sized<T>(theirs: *const T) -> T {
    // SAFETY: no more is copied than both structs hold.
    unsafe {
        let mut ours: T = std::mem::zeroed();
        let size = theirs.cast::<usize>().read().min(size_of::<T>());
        std::ptr::copy_nonoverlapping(theirs.cast::<u8>(), (&raw mut ours).cast(), size);
        ours
    }
}
