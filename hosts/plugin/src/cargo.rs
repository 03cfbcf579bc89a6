//! Builds a plugin's crate.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use adit_engine::effect::Builder;
use adit_engine::error::Error;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CrateType, Message};

pub const CARGO: Builder = Builder { sources, build };

pub fn is_crate(path: &Path) -> bool {
    path.join("Cargo.toml").is_file()
}

fn build(folder: &Path) -> Result<PathBuf, Error> {
    let in_folder = |why: &str| Error::new(why).in_file(folder.display());
    let output = Command::new("cargo")
        .args(["build", "--lib", "--release", "--target-dir=target"])
        .args(["--quiet", "--color=never", "--message-format=json"])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| in_folder(&format!("building a plugin needs cargo, which did not start: {error}")))?;

    let mut errors = Vec::new();
    // The crate itself is built last.
    let mut last_artifact = None;
    for message in Message::parse_stream(&output.stdout[..]).flatten() {
        match message {
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => errors.push(said.message),
            Message::CompilerArtifact(artifact) => last_artifact = Some(artifact),
            _ => {}
        }
    }
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let cargo_error = || in_folder(said.trim().trim_start_matches("error: "));
        return Err(compile_error(&errors, folder).unwrap_or_else(cargo_error));
    }
    let library = last_artifact.and_then(dynamic_library);
    let library =
        library.ok_or_else(|| in_folder("a plugin's Cargo.toml needs crate-type = [\"cdylib\"] under [lib]"))?;
    let inside = folder.canonicalize().ok().and_then(|whole| library.strip_prefix(whole).ok());
    Ok(folder.join(inside.unwrap_or(&library)))
}

fn dynamic_library(artifact: Artifact) -> Option<PathBuf> {
    if !artifact.target.crate_types.contains(&CrateType::CDyLib) {
        return None;
    }
    artifact.filenames.into_iter().find(|file| file.as_str().ends_with(std::env::consts::DLL_SUFFIX)).map(Into::into)
}

/// rustc's first error is the message, and all that it says are the details.
fn compile_error(errors: &[Diagnostic], folder: &Path) -> Option<Error> {
    let first = errors.first()?;
    let rendered: String = errors.iter().filter_map(|error| error.rendered.as_deref()).collect();
    let error = Error::new(&first.message).with_details(rendered.trim_end());
    Some(match first.spans.iter().find(|span| span.is_primary) {
        Some(span) => {
            let line = span.text.first().map_or("", |line| &line.text);
            error.in_file(folder.join(&span.file_name).display()).quoting(span.line_start, line)
        }
        None => error.in_file(folder.display()),
    })
}

/// Rust files and manifests, and whatever else is under `src`.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    add_sources(folder, false, &mut found);
    found.sort();
    found
}

fn add_sources(folder: &Path, in_src: bool, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(['.', '#']) || name.ends_with('~') || name == "target" && !in_src {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_sources(&entry.path(), in_src || name == "src", found);
        } else if in_src || name.ends_with(".rs") || name.ends_with(".toml") {
            found.push(entry.path());
        }
    }
}
