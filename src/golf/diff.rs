use std::path::PathBuf;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, Scope};

use adit_engine::error::Error;
use adit_engine::files::has_ending;
use adit_engine::geometry::Size;
use adit_golf_tools::{self as golf, Agreement, Finding, Picture, Program, RATE, moment};
use adit_stage::{FrameReader, Job, Observer, Span, write_png, write_whole};
use anyhow::{Result, bail};
use clap::Args;
use serde_json::{Value, json};

use super::lua_file::{LuaFile, is_lua};
use crate::allowance::within;
use crate::kinds;
use crate::options::Options;
use crate::overwriting::refuse_to_overwrite;
use crate::render::FPS;
use crate::report::{self, Progress};

const USUAL_TOLERANCE: f64 = 0.05;
/// A prime, so that the frames looked at fall on every phase of a period.
const GLANCE: u64 = 29;

/// Run two dweets, carts or scripts, and compare what they draw
#[derive(Args)]
#[command(after_help = "Examples:\n  adit golf diff golfed.js readable.js -o diff.png\n  \
                        adit golf diff packed.tic jam.lua\n  \
                        adit golf diff --pixels mine.js mine.lua")]
pub struct Diff {
    /// A .js dweet, a .lua or .tic cart, a .lua script, or with --pixels any effect
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// Compare pictures within a tolerance, twice a second
    #[arg(long)]
    pixels: bool,
    /// How far apart pictures may be: 0 is the same, and 1 is as far as a blank one [default: 0.05]
    #[arg(long, requires = "pixels", value_parser = |text: &str| within(text, 0.0, 1e3))]
    tolerance: Option<f64>,
    /// Where the run from the start ends
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = |text: &str| within(text, 0.02, 86_400.0))]
    to: f64,
    /// If they differ, write both pictures beside their difference
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Diff {
    pub fn run(self, json: bool) -> Result<bool> {
        if let Some(path) = self.output.as_ref().filter(|path| !has_ending(path, "png")) {
            bail!("{}: the output must end in .png", path.display());
        }
        if let Some(output) = &self.output {
            refuse_to_overwrite(output, self.options.files().chain([&self.a, &self.b]))?;
        }
        let frames = (self.to * RATE as f64).round() as u64;
        let differing = match [&self.a, &self.b].into_iter().find(|path| !has_ending(path, "js")) {
            _ if self.pixels => self.by_pixels(frames, json)?,
            _ if is_lua(&self.a) && is_lua(&self.b) => self.by_pictures_and_sound(frames, json)?,
            Some(path) => {
                bail!("{} is not a .js dweet, nor are both Lua; --pixels compares any two effects", path.display())
            }
            None if self.options.are_for_effects() => bail!("--size, --param, --plugin and --js1k need --pixels"),
            None => self.by_calls(frames, json)?,
        };
        if let Some((path, [a, b])) = self.output.as_ref().zip(differing.as_ref()) {
            let all = a.beside(b);
            let size = Size::new(all.width, all.height())?;
            write_whole(path, |file| write_png(file, &all.pixels, size))?;
            report::remark(format!("wrote {}: A, B and their difference", path.display()));
        }
        Ok(differing.is_none())
    }

    fn by_calls(&self, frames: u64, json: bool) -> Result<Option<[Picture; 2]>> {
        let diff = golf::Diff { settings: self.options.allowance.dweet_settings(), frames, ..golf::Diff::default() };
        let finding = diff.run([&Program::read(&self.a)?, &Program::read(&self.b)?], &mut Progress::new(json))?;
        reported(finding, json)
    }

    fn by_pictures_and_sound(&self, frames: u64, json: bool) -> Result<Option<[Picture; 2]>> {
        let [a, b] = [LuaFile::open(&self.a, &self.options, self.to)?, LuaFile::open(&self.b, &self.options, self.to)?];
        if a.cart.is_some() != b.cart.is_some() {
            bail!("one is a cart and one a script; --tic makes both carts, and --pixels compares any two effects");
        }
        let diff = golf::Diff { frames, ..golf::Diff::default() };
        reported(diff.run_lua([a.program(), b.program()], &mut Progress::new(json))?, json)
    }

    fn by_pixels(&self, frames: u64, json: bool) -> Result<Option<[Picture; 2]>> {
        let span = Span::Range { from: 0.0, to: Some(frames as f64 / FPS), preroll: true };
        let mut jobs = [self.options.job(&self.a, span, FPS)?, self.options.job(&self.b, span, FPS)?];
        // A dweet has no knobs, so those given are for the other effect.
        jobs.iter_mut()
            .filter(|job| kinds::of(&job.launch.spec).is_some_and(|kind| !kind.has_knobs))
            .for_each(|job| job.knob_values.clear());
        let glances: Vec<u64> = (0..frames).filter(|frame| frame % GLANCE == 0 || frame + 1 == frames).collect();
        let tolerance = self.tolerance.unwrap_or(USUAL_TOLERANCE);
        let mut worst = 0f64;
        let differing = thread::scope(|scope| -> Result<_> {
            let readers = jobs.each_ref().map(|job| reader(scope, job, &glances));
            let mut progress = Progress::new(json);
            for &frame in &glances {
                let [a, b] = [readers[0].recv()??, readers[1].recv()??];
                worst = worst.max(a.distance(&b));
                progress.progress(frame + 1, frames);
                if worst > tolerance {
                    return Ok(Some((frame, [a, b])));
                }
            }
            Ok(None)
        })?;
        report::result(match (&differing, json) {
            (Some((frame, _)), true) => json!({ "verdict": "differs", "frame": frame, "distance": worst }).to_string(),
            (None, true) => json!({ "verdict": "same", "frames": frames, "distance": worst }).to_string(),
            (Some((frame, _)), false) => {
                format!("differs at {}: a distance of {worst:.4}, over {tolerance}", moment(*frame))
            }
            (None, false) => {
                format!("same: a distance of at most {worst:.4}, in {} pictures of {frames} frames", glances.len())
            }
        })?;
        Ok(differing.map(|(_, pictures)| pictures))
    }
}

/// Returns the pictures, if they differ.
fn reported(finding: Finding, json: bool) -> Result<Option<[Picture; 2]>> {
    match &finding {
        _ if !json => report::result(&finding)?,
        Finding::Same(agreement) => {
            let mut report = json!({ "verdict": "same" });
            add_what_was_compared(&mut report, agreement);
            report::result(report)?
        }
        Finding::Differs(at) => {
            let (call, calls) = at.cause.as_ref().map(|cause| (cause.index + 1, &cause.calls)).unzip();
            let mut report = json!({ "verdict": "differs", "frame": at.frame, "call": call, "calls": calls });
            if let Some(what) = &at.what {
                report["in"] = what.as_str().into();
            }
            if at.has_input {
                report["with_input"] = true.into();
            }
            report::result(report)?
        }
    }
    Ok(if let Finding::Differs(at) = finding { Some(at.pictures) } else { None })
}

/// The counts that few dweets have are left out when they are 0.
pub fn add_what_was_compared(report: &mut Value, agreement: &Agreement) {
    report["frames"] = agreement.frames.into();
    report["later_frames"] = agreement.later.into();
    if let Some(error) = &agreement.error {
        report["stopped_by"] = error.as_str().into();
    }
    for (name, count) in [("input_frames", agreement.frames_with_input), ("thrown_frames", agreement.thrown)] {
        if count > 0 {
            report[name] = count.into();
        }
    }
}

/// An effect's pictures, drawn on a thread that ends when they are no longer wanted.
fn reader<'scope>(
    scope: &'scope Scope<'scope, '_>,
    job: &'scope Job,
    frames: &'scope [u64],
) -> Receiver<Result<Picture, Error>> {
    let (sender, pictures) = sync_channel(1);
    scope.spawn(move || {
        let mut remarks = Progress::hidden();
        let mut reader = FrameReader::load(job, &mut remarks);
        frames.iter().try_for_each(|&frame| {
            let pixels =
                reader.as_mut().map_err(|error| error.clone()).and_then(|reader| reader.picture(frame, &mut remarks));
            let has_failed = pixels.is_err();
            sender.send(pixels.map(|pixels| Picture { width: job.size.width(), pixels })).ok().filter(|()| !has_failed)
        })
    });
    pictures
}
