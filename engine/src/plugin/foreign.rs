//! Reads what a plugin passes, and hears when it fails.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::effect::files::Wanted;
use crate::effect::{Problem, Spec};

struct Reporter {
    give_up: fn(Problem) -> !,
    effect: String,
    libraries: Vec<PathBuf>,
}

/// Global, since a plugin may fail on any thread.
static REPORTER: OnceLock<Reporter> = OnceLock::new();

pub(super) fn report_failures(give_up: fn(Problem) -> !, spec: &Spec) {
    REPORTER.get_or_init(|| Reporter {
        give_up,
        effect: spec.name.clone(),
        libraries: spec.libraries().cloned().collect(),
    });
}

/// Ends the process, for a plugin that has broken a rule.
pub(super) fn refuse(why: impl std::fmt::Display) -> ! {
    give_up(Problem::new(why))
}

pub(super) fn numbered<T: Copy, const N: usize>(choices: [T; N], number: u64, what: &str) -> T {
    choices.get(number as usize).copied().unwrap_or_else(|| refuse(format!("there is no {what} number {number}")))
}

pub(super) fn give_up(problem: Problem) -> ! {
    let Some(reporter) = REPORTER.get() else { std::process::abort() };
    (reporter.give_up)(if problem.file.is_some() { problem } else { problem.in_file(&reporter.effect) })
}

pub(super) unsafe extern "C" fn fail(
    message: *const u8,
    length: usize,
    file: *const u8,
    file_length: usize,
    line: u32,
) -> ! {
    // SAFETY: the ABI has these be the plugin's strings.
    let (problem, file) = unsafe { (Problem::new(text(message, length)), text(file, file_length)) };
    if file.is_empty() || line == 0 {
        give_up(problem);
    }
    // Cargo gives paths from the workspace, which is some way above a library that it built.
    let folders = REPORTER.get().into_iter().flat_map(|reporter| &reporter.libraries).flat_map(|path| path.ancestors());
    let path =
        folders.map(|folder| folder.join(&*file)).find(|path| path.is_file()).unwrap_or(Path::new(&*file).into());
    let source = Wanted::Script(path.clone()).read().ok().flatten().unwrap_or_default();
    give_up(problem.in_file(path.display()).at_line(line as usize, &String::from_utf8_lossy(&source)))
}

/// # Safety
/// `start` points at `count` items that outlive the result, unless there are none.
pub(super) unsafe fn slice<'a, T>(start: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count == 0 || start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}

/// # Safety
/// As for [`slice`].
pub(super) unsafe fn text<'a>(start: *const u8, length: usize) -> Cow<'a, str> {
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(unsafe { slice(start, length) })
}

/// Copies a plugin's struct. Fields that it is too old to have are zero.
///
/// # Safety
/// `theirs` points at a struct that starts with its size, and all zeros make a valid `T`.
pub(super) unsafe fn sized<T>(theirs: *const T) -> T {
    // SAFETY: no more is copied than both structs hold.
    unsafe {
        let mut ours: T = std::mem::zeroed();
        let size = theirs.cast::<usize>().read().min(size_of::<T>());
        std::ptr::copy_nonoverlapping(theirs.cast::<u8>(), (&raw mut ours).cast(), size);
        ours
    }
}
