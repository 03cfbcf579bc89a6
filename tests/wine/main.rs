//! The build for Windows, under Wine and against the one for Linux. `.ci/wine` builds it and runs these, one at a time.

#[allow(dead_code)]
#[path = "../support/mod.rs"]
mod support;

mod commands;
mod window;

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;

use support::{Folder, Image, Outcome};

/// A file of the build for Windows.
fn built(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ADIT_FOR_WINDOWS").expect("run .ci/wine")).join(name)
}

fn wine(folder: &Folder, program: PathBuf, arguments: &str) -> Command {
    folder.program("wine", &format!("{} {arguments}", program.to_str().unwrap().replace(' ', "~")))
}

fn run(folder: &Folder, arguments: &str) -> Outcome {
    const SIGKILL: i32 = 9;
    let attempt = || wine(folder, built("adit.exe"), arguments).output().unwrap();
    // A crash of adit's has a status of Windows. This signal is Wine's, for a process that has ended and is slow to go.
    let output = Some(attempt()).filter(|output| output.status.signal() != Some(SIGKILL)).unwrap_or_else(attempt);
    assert_eq!(output.status.signal(), None, "{arguments}");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn try_render(folder: &Folder, arguments: &str) -> Outcome {
    run(folder, &format!("render {arguments} --size 160x90 -o wine.png"))
}

fn render(folder: &Folder, arguments: &str) -> Image {
    try_render(folder, arguments).ok();
    Image::open(&folder.path("wine.png"))
}

/// The files in the prefix whose paths hold this word.
fn in_prefix(word: &str) -> Vec<String> {
    let users = format!("{}/drive_c/users", std::env::var("WINEPREFIX").unwrap());
    let found = Command::new("find").args([&users, "-type", "f"]).output().unwrap().stdout;
    let paths = String::from_utf8(found).unwrap();
    paths.lines().map(|path| path[users.len()..].to_owned()).filter(|path| path.contains(word)).collect()
}
