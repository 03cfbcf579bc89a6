//! Plays an effect through, unseen, to learn which files it opens.

use adit_engine::effect::{Inputs, Spec, Timing};
use adit_engine::error::Error;
use adit_engine::files::FileRequest;
use adit_engine::geometry::Size;

use super::job::{Job, Observer, Span};
use crate::runner::Message;
use crate::sound::Feed;

/// An endless effect is played on for so many seconds past the start of its last scene, in long steps.
const ENDLESS_SECONDS: f64 = 600.0;
const ENDLESS_STEP: f64 = 0.25;
const MOST_STEPS: u32 = 100_000;

pub struct Usage {
    /// With its plugins built.
    pub spec: Spec,
    /// Those that it asked for, whether or not they are there.
    pub files: Vec<FileRequest>,
    pub timing: Timing,
    /// The seconds that were played, if neither it nor the job has an end.
    pub endless: Option<f64>,
}

/// At the size of `screen`, it also draws each scene's first frame. That has no past, so a failure is only a warning.
/// An effect of a kind that opens no files is played only for the job's span.
pub fn usage(job: &Job, screen: Option<Size>, opens_files: bool, observer: &mut dyn Observer) -> Result<Usage, Error> {
    let mut loaded = job.load(observer)?;
    for frame in loaded.frames.clone() {
        loaded.prepare(frame, observer)?;
        loaded.request_if_seen(frame, false);
        loaded.wait(frame, observer)?;
    }
    let runner = &loaded.runner;
    let files = runner.files_read.keys().cloned().chain(loaded.feed.iter().flat_map(Feed::files)).collect();
    let mut usage = Usage { spec: runner.launch.spec.clone(), files, timing: runner.timing.clone(), endless: None };

    let starts: Vec<f64> = runner.scenes.iter().map(|scene| scene.start.max(0.0)).collect();
    let mut end = job.seconds(&loaded.kept).end;
    let is_endless = loaded.length.is_none() && matches!(job.span, Span::Range { to: None, .. });
    drop(loaded);
    if is_endless && opens_files {
        end = starts.last().unwrap_or(&0.0) + ENDLESS_SECONDS;
        let steps = (0..MOST_STEPS).map(|step| f64::from(step) * ENDLESS_STEP).take_while(|&time| time < end);
        visit(job, job.size, steps.chain(starts.clone()).collect(), &mut usage.files, observer)?;
    }
    usage.endless = is_endless.then_some(end);
    if let Some(size) = screen {
        let times = starts.into_iter().chain([0.0]).filter(|&time| time < end).collect();
        if let Err(error) = visit(job, size, times, &mut usage.files, observer) {
            observer.message(Message::Warning(Error { message: format!("at {size}: {}", error.message), ..error }));
        }
    }
    Ok(usage)
}

/// Draws a frame at each of these times, with no music, and adds the files that were asked for.
fn visit(
    job: &Job,
    size: Size,
    mut times: Vec<f64>,
    files: &mut Vec<FileRequest>,
    observer: &mut dyn Observer,
) -> Result<(), Error> {
    times.sort_by(f64::total_cmp);
    times.dedup();
    let job = Job { launch: job.launch.clone(), knob_values: job.knob_values.clone(), size, ..*job };
    let mut loaded = job.load(&mut Unheard)?;
    let drawn = (1..).zip(&times).try_for_each(|(done, &time)| {
        loaded
            .runner
            .request(Inputs { time, dt: ENDLESS_STEP, is_seen: false, length: loaded.length, ..job.inputs(0) }, false);
        observer.progress(done, times.len() as u64);
        loaded.runner.wait(&mut |_| ()).map(drop)
    });
    files.extend(loaded.runner.files_read.keys().cloned());
    drawn
}

/// What an effect prints and warns of was heard when it was played through.
struct Unheard;

impl Observer for Unheard {
    fn message(&mut self, _: Message) {}
    fn progress(&mut self, _: u64, _: u64) {}
}
