//! Opens a plugin's library.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use adit_engine::effect::Context;
use adit_engine::error::Error;
use adit_engine::files::FileRequest;
use adit_sdk::abi;
use object::{Object, ObjectSection};

use crate::catalog::Catalog;

/// In bytes, as in ABI version 1. A later entry may be longer.
const SHORTEST_ENTRY: usize = 2 * size_of::<u32>() + size_of::<usize>();

thread_local! {
    static OPENED: RefCell<HashMap<PathBuf, Catalog>> = RefCell::default();
}

/// What a library offers. A process opens each library once, however many hosts ask.
pub(crate) fn catalog(path: &Path, context: &Context) -> Result<Catalog, Error> {
    if let Some(catalog) = OPENED.with_borrow(|opened| opened.get(path).cloned()) {
        return Ok(catalog);
    }
    let catalog = Catalog::of(&open(path, context)?);
    OPENED.with_borrow_mut(|opened| opened.insert(path.into(), catalog.clone()));
    Ok(catalog)
}

/// Loads a copy, which a build cannot change under it. Nothing is ever unloaded.
fn open(path: &Path, context: &Context) -> Result<abi::Entry, Error> {
    let in_library = |why: String| Error::new(why).in_file(path.display());
    let bytes =
        context.read(&FileRequest::Library(path.into())).map_err(|why| in_library(format!("cannot read it: {why}")))?;
    let bytes = bytes.ok_or_else(|| in_library("no such file".into()))?;
    // The system's loader would crash on a file that ends early.
    object::File::parse(&*bytes)
        .and_then(|file| file.sections().try_for_each(|section| section.data().map(drop)))
        .map_err(|error| in_library(format!("this is cut off, or is not a library ({error})")))?;

    // SAFETY: a plugin is trusted code that the command line names, and a crash ends only this runner.
    let library = unsafe { adit_system::load_library(&bytes) }.map_err(in_library)?;
    // SAFETY: the symbol is only an address so far.
    let entry = unsafe { Box::leak(Box::new(library)).get::<*const abi::Entry>("adit_plugin") }.map_err(|_| {
        in_library("this library has no entry point: a plugin exports `adit_plugin`, by adit_sdk::export!".into())
    })?;

    // SAFETY: every version of the entry starts with its version and its size.
    let [version, size] = unsafe { entry.cast::<[u32; 2]>().read() };
    if version > abi::VERSION {
        return Err(in_library(format!(
            "this plugin has ABI version {version}, newer than this adit's {}",
            abi::VERSION
        )));
    }
    if version == 0 || (size as usize) < SHORTEST_ENTRY {
        return Err(in_library(format!("its entry point is not valid: ABI version {version}, size {size}")));
    }
    // SAFETY: an entry of zeros is valid, and no more bytes are copied than either has.
    Ok(unsafe {
        let mut known: abi::Entry = std::mem::zeroed();
        let length = size_of::<abi::Entry>().min(size as usize);
        std::ptr::copy_nonoverlapping(entry.cast::<u8>(), (&raw mut known).cast::<u8>(), length);
        known
    })
}
