//! Whole effects as Rust tests.

use std::path::Path;
use std::process::Command;

use adit_golf_tools::{Diff, Finding, Program};

/// Panics with the first frame and call that differ, if `adit golf diff` would say that two dweets do.
///
/// Each is JS text, or the path of a `.js` file.
#[track_caller]
pub fn assert_dweets_agree(a: &str, b: &str) {
    let program = |name: &str, given: &str| match given.to_lowercase().ends_with(".js") {
        true => Program::read(Path::new(given)),
        false => Ok(Program { name: name.into(), text: given.into() }),
    };
    match program("A", a).and_then(|a| Diff::default().run([&a, &program("B", b)?], &mut ())) {
        Ok(Finding::Same(_)) => {}
        Ok(finding) => panic!("{finding}"),
        Err(error) => panic!("{error}"),
    }
}

/// Panics if two effects of any kind are further apart than `tolerance` in their first `seconds`.
///
/// Effects run in a process of their own, so this calls `adit golf diff --pixels`. The environment
/// variable `ADIT` names the binary, if it is not on the path.
#[track_caller]
pub fn assert_effects_look_alike(a: impl AsRef<Path>, b: impl AsRef<Path>, tolerance: f64, seconds: f64) {
    let mut adit = Command::new(std::env::var_os("ADIT").unwrap_or("adit".into()));
    adit.args(["golf", "diff", "--pixels", &format!("--tolerance={tolerance}"), &format!("--to={seconds}"), "--"]);
    let output = match adit.args([a.as_ref(), b.as_ref()]).output() {
        Ok(output) => output,
        Err(error) => panic!("cannot run adit, which must be on the path or named by ADIT: {error}"),
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}
