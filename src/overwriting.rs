//! No command writes over a file that it was given to read.

use std::path::Path;

use anyhow::{Result, bail};

/// Another spelling of the path, or a link, is the same file.
pub fn refuse_to_overwrite(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let Ok(written) = output.canonicalize() else { return Ok(()) };
    for input in inputs {
        if input.as_ref().canonicalize().is_ok_and(|read| read == written) {
            let output = output.display();
            let input = input.as_ref().display();
            bail!("writing {output} would overwrite the input {input}; give the output another name");
        }
    }
    Ok(())
}
