//! Results go to stdout; remarks, errors and progress bars go to stderr.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Mutex;

use adit_engine::error::Error;
use adit_golf_tools::{self as golf, Listener};
use adit_stage::{Message, Observer};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

/// As in diff(1).
const DISAGREEMENT: u8 = 1;
pub const FAILURE: u8 = 2;

pub fn result(text: impl Display) -> anyhow::Result<()> {
    bytes(format!("{text}\n").as_bytes())
}

/// A reader that has gone, such as `head`, is no error.
pub fn bytes(bytes: &[u8]) -> anyhow::Result<()> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn remark(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

/// A command may load its effect many times, as `export` does for each picture that it compares.
fn warn_once(error: &Error) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().is_ok_and(|mut said| said.insert(error.to_string())) {
        remark(format!("warning: {error}"));
    }
}

/// An error in a part of the work. With `--json`, it is added to the report of the rest.
#[derive(Debug)]
pub struct PartialFailure {
    pub message: String,
    pub report: serde_json::Value,
}

impl Display for PartialFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

/// Reports any error.
pub fn status(agrees: anyhow::Result<bool>, json: bool) -> ExitCode {
    let error = match agrees {
        Ok(agrees) => return if agrees { ExitCode::SUCCESS } else { DISAGREEMENT.into() },
        Err(error) => error,
    };
    remark(format!("error: {error:#}"));
    adit_system::alert(&format!("{error:#}"));
    if json {
        let Error { message, file, line, .. } =
            error.downcast_ref().cloned().unwrap_or_else(|| Error::new(format!("{error:#}")));
        let mut report = error.downcast_ref().map_or(json!({}), |partial: &PartialFailure| partial.report.clone());
        report["error"] = json!({ "message": message, "file": file, "line": line });
        result(report).ok();
    }
    if matches!(error.downcast_ref(), Some(golf::Error::Mismatch(_))) { DISAGREEMENT } else { FAILURE }.into()
}

/// Shows a job's progress, and passes on what its effect says.
pub struct Progress {
    bar: ProgressBar,
    /// Whether stdout is taken.
    json: bool,
}

impl Progress {
    pub fn new(json: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left");
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Self { bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())), json }
    }

    /// With no bar, and with prints on stderr.
    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), json: true }
    }
}

impl Listener for Progress {
    fn warning(&mut self, message: String) {
        self.bar.suspend(|| remark(format!("warning: {message}")));
    }

    fn progress(&mut self, done: u64, total: u64) {
        Observer::progress(self, done, total);
    }
}

impl Observer for Progress {
    fn message(&mut self, said: Message) {
        self.bar.suspend(|| match said {
            Message::Print(line) if self.json => remark(line),
            Message::Print(line) => result(line).unwrap_or(()),
            Message::Warning(error) => warn_once(&error),
        });
    }

    fn progress(&mut self, done: u64, total: u64) {
        if total > 1 {
            self.bar.update(|bar| {
                bar.set_len(total);
                bar.set_pos(done);
            });
        }
    }
}
