//! Builds a plugin's crate.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::effect::{Problem, Spec};

/// The same effect, with each crate's folder replaced by the library built from it.
pub(crate) fn build_crates(spec: &Spec) -> Result<Spec, Problem> {
    let mut built = spec.clone();
    for path in built.libraries_mut().filter(|path| path.is_dir()) {
        *path = build(path)?;
    }
    Ok(built)
}

fn build(folder: &Path) -> Result<PathBuf, Problem> {
    let problem = |why: String| Problem::new(why).in_file(folder.display());
    let output = Command::new("cargo")
        .args([
            "build",
            "--lib",
            "--release",
            "--quiet",
            "--color=never",
            "--message-format=json",
            "--target-dir=target",
        ])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| problem(format!("building a plugin needs cargo, which did not start: {error}")))?;
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let messages: Vec<Value> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
    if !output.status.success() {
        let mut errors =
            messages.iter().map(|message| &message["message"]).filter(|message| message["level"] == "error");
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(errors.next().map_or_else(
            || problem(said.trim().trim_start_matches("error: ").into()),
            |first| diagnosis(first, errors, folder),
        ));
    }
    // The crate itself is built last.
    let artifact = messages.iter().rfind(|message| message["reason"] == "compiler-artifact");
    let artifact = artifact.filter(|artifact| strings(&artifact["target"]["crate_types"]).any(|kind| kind == "cdylib"));
    let library = artifact
        .and_then(|artifact| strings(&artifact["filenames"]).find(|file| file.ends_with(std::env::consts::DLL_SUFFIX)));
    let library = Path::new(
        library.ok_or_else(|| problem("a plugin's Cargo.toml needs crate-type = [\"cdylib\"] under [lib]".into()))?,
    );
    let inside = folder.canonicalize().ok().and_then(|whole| library.strip_prefix(whole).ok());
    Ok(folder.join(inside.unwrap_or(library)))
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// rustc's first error is the problem, and all that it says are the details.
fn diagnosis<'a>(first: &'a Value, rest: impl Iterator<Item = &'a Value>, folder: &Path) -> Problem {
    let words = |value: &'a Value| value.as_str().unwrap_or_default();
    let rendered: String = [first].into_iter().chain(rest).map(|error| words(&error["rendered"])).collect();
    let problem = Problem::new(words(&first["message"])).with_details(rendered.trim_end());
    match first["spans"].as_array().into_iter().flatten().find(|span| span["is_primary"] == true) {
        Some(span) => problem
            .in_file(folder.join(words(&span["file_name"])).display())
            .quoting(span["line_start"].as_u64().unwrap_or(0) as usize, words(&span["text"][0]["text"])),
        None => problem.in_file(folder.display()),
    }
}
