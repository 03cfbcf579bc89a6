//! Plays an effect through, unseen, to learn which files it opens.

use adit_engine::effect::{Spec, Timing};
use adit_engine::error::Error;
use adit_engine::files::FileRequest;

use super::job::{Job, Observer, Span};
use crate::sound::Feed;

/// An endless effect is played on for so many seconds past the start of its last scene, in long steps.
const ENDLESS_SECONDS: f64 = 600.0;
const ENDLESS_FPS: f64 = 4.0;

pub struct Usage {
    /// With its plugins built.
    pub spec: Spec,
    /// Those that it asked for, whether or not they are there.
    pub files: Vec<FileRequest>,
    pub timing: Timing,
    /// The seconds that were played, if neither it nor the job has an end.
    pub endless: Option<f64>,
}

pub fn usage(job: &Job, observer: &mut dyn Observer) -> Result<Usage, Error> {
    let (mut usage, last_scene) = play(job, true, observer)?;
    if let Some(start) = last_scene.filter(|_| matches!(job.span, Span::Range { to: None, .. })) {
        let to = start + ENDLESS_SECONDS;
        let span = Span::Range { from: 0.0, to: Some(to), preroll: true };
        let longer =
            Job { launch: job.launch.clone(), knob_values: job.knob_values.clone(), span, fps: ENDLESS_FPS, ..*job };
        usage.files.extend(play(&longer, false, observer)?.0.files);
        usage.endless = Some(to);
    }
    Ok(usage)
}

/// If the effect is endless, it also returns when its last scene starts.
fn play(job: &Job, waits_for_music: bool, observer: &mut dyn Observer) -> Result<(Usage, Option<f64>), Error> {
    let mut loaded = job.load(observer)?;
    for frame in loaded.frames.clone() {
        if waits_for_music {
            loaded.prepare(frame, observer)?;
        }
        loaded.request_if_seen(frame, false);
        loaded.wait(frame, observer)?;
    }
    let runner = &loaded.runner;
    let last_scene = loaded.length.is_none().then(|| runner.scenes.last().map_or(0.0, |scene| scene.start.max(0.0)));
    let files = runner.files_read.keys().cloned().chain(loaded.feed.iter().flat_map(Feed::files)).collect();
    Ok((Usage { spec: runner.launch.spec.clone(), files, timing: runner.timing.clone(), endless: None }, last_scene))
}
