//! Takes the code out of a page again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::encoding::Encoding;
use super::stub::{COVERS, END, FETCH_START, TEXT_START};
use crate::error::{Result, fail};

/// For a page, and for its code.
const LARGEST: usize = 4 << 20;

pub(super) fn code_of(page: &[u8]) -> Option<String> {
    let length = page.windows(END.len()).position(|part| part == END.as_bytes())? + END.len();
    let (stub, rest) = page.split_at(length);
    let stub = std::str::from_utf8(stub).ok()?;
    let stream = match stub.starts_with(TEXT_START) {
        true => Encoding::of_stub(stub)?.decode(rest),
        false => COVERS.iter().find_map(|cover| rest.strip_prefix(cover.as_bytes()))?.to_vec(),
    };
    String::from_utf8(decompress_to_vec_with_limit(&stream, LARGEST).ok()?).ok()
}

/// Nothing, if the file is no web page, or cannot be read.
pub fn unpack_page(path: &Path) -> Result<Option<String>> {
    // A pipe can be read only once, and is left for the reader of scripts.
    let mut page = Vec::new();
    if !path.is_file() || File::open(path).and_then(|file| file.take(LARGEST as u64).read_to_end(&mut page)).is_err() {
        return Ok(None);
    }
    let is_ours = [TEXT_START, FETCH_START].iter().any(|start| page.starts_with(start.as_bytes()));
    let is_named_as_one =
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
    match is_ours.then(|| code_of(&page)).flatten() {
        None if is_ours || is_named_as_one => {
            fail(format!("{} is not a page that `pack --html` wrote, or it has been changed since", path.display()))
        }
        code => Ok(code),
    }
}
