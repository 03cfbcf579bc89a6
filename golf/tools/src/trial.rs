//! Runs a rewritten script beside its original, in JS1k's shim.

use std::time::{Duration, Instant};

use adit_dweet::internal::Settings;

use crate::diff::{Agreement, Diff, Finding, Program};
use crate::error::{Result, fail};
use crate::minify::{Aim, Minifier, Needs};

/// The two run for so many frames, or for so long.
const FRAMES_TRIED: u64 = 180;
pub(crate) const TIME_TO_TRY: Duration = Duration::from_secs(3);
/// Of a search's time, the trial gets this share, but never less than the least.
const SHARE: f64 = 0.1;
const LEAST_TIME: Duration = Duration::from_millis(500);
const LONGEST: usize = 1 << 20;

pub(crate) enum Trial {
    Same(Agreement),
    Differs,
    /// The original does not run here, as with WebGL.
    Impossible,
}

/// A script that is minified if it could be, and what was done to check it.
pub struct Checked {
    pub code: String,
    pub is_minified: bool,
    /// What the trial compared, or why the script is as it was.
    pub remark: String,
    pub(crate) needs: Needs,
}

pub(crate) fn trial(original: &Program, rewritten: &str, settings: Settings, time: Duration) -> Trial {
    let agreement = |text: &str| {
        let deadline = Some(Instant::now() + time);
        let diff = Diff { settings, frames: FRAMES_TRIED, deadline, are_entries: true, ..Diff::default() };
        match diff.run([original, &Program { text: text.into(), name: original.name.clone() }], &mut ()) {
            Ok(Finding::Same(agreement)) => Some(agreement),
            _ => None,
        }
    };
    match agreement(rewritten) {
        Some(agreement) if agreement.frames > 0 => Trial::Same(agreement),
        None if agreement(&original.text).is_some_and(|with_itself| with_itself.frames > 0) => Trial::Differs,
        _ => Trial::Impossible,
    }
}

pub(crate) fn minify_and_try(
    minifier: &Minifier,
    program: &Program,
    settings: Settings,
    deadline: Instant,
) -> Result<Checked> {
    if program.text.len() > LONGEST {
        return fail(format!("{} is larger than the limit of {} MiB", program.name, LONGEST >> 20));
    }
    program.must_be_script(settings)?;
    let now = Instant::now();
    let time = deadline.saturating_duration_since(now);
    let time_to_try = time.mul_f64(SHARE).clamp(LEAST_TIME, TIME_TO_TRY);
    let minified = minifier.run(&program.text, now + time.saturating_sub(time_to_try))?;
    let (code, remark) = match minified.code {
        Err(obstacle) => (None, format!("it is not minified, since it has {obstacle}")),
        Ok(code) => match trial(program, &code, settings, time_to_try) {
            Trial::Same(agreement) => (Some(code), format!("run beside the input: {agreement}")),
            Trial::Impossible => {
                (Some(code), "it was not run, since adit cannot run the input: try it in a browser".into())
            }
            Trial::Differs => (None, "minifying changed what it draws, so it is packed as it is".into()),
        },
    };
    Ok(Checked {
        is_minified: code.is_some(),
        code: code.unwrap_or_else(|| program.text.clone()),
        remark,
        needs: minified.needs,
    })
}

/// Minifies a JS1k entry, for the packer.
pub fn minify_entry(program: &Program, keeps_globals: bool, settings: Settings, deadline: Instant) -> Result<Checked> {
    minify_and_try(
        &Minifier { keeps_globals, prelude: &|_| String::new(), aim: Aim::Crushed, reserved: &[] },
        program,
        settings,
        deadline,
    )
}
