//! Writes a job's frames, each while the next is being drawn.

use std::path::PathBuf;

use super::encode::{Gif, write_png};
use super::output::{Format, Output, Staging};
use super::span::{Job, Observer, Span};
use crate::effect::Problem;

/// Browsers play a shorter delay at 10 fps.
const GIF_MAX_FPS: f64 = 50.0;

pub struct Rendered {
    pub files: Vec<PathBuf>,
    pub frames: u64,
}

pub fn render(job: &Job, output: &Output, observer: &mut dyn Observer) -> Result<Rendered, Problem> {
    if output.format == Format::Gif && job.fps > GIF_MAX_FPS {
        return Err(Problem::new(format!("a GIF is limited to {GIF_MAX_FPS} fps")));
    }
    if output.is_still() && matches!(job.span, Span::Range { .. }) {
        return Err(Problem::new("a PNG holds one frame: for a range, write a .gif or a pattern like frames/%05d.png"));
    }
    let cannot_write = |error| output.problem(error);
    let mut staging = Staging::new(output).map_err(cannot_write)?;
    let mut take = job.load(observer)?;
    let mut gif = None;
    if output.format == Format::Gif {
        gif = Some(staging.create(0).and_then(|file| Gif::new(file, job.size, job.fps)).map_err(cannot_write)?);
    }

    let mut pixels = vec![0; job.size.pixel_count()];
    take.request(take.frames.start);
    for frame in take.frames.clone() {
        let drawn = take.wait(frame, observer)?;
        if frame + 1 < take.frames.end {
            take.request(frame + 1);
        }
        if take.kept.contains(&frame) {
            drawn.picture.fit_into(&mut pixels, job.size);
            let written = match &mut gif {
                Some(gif) => gif.add(&pixels),
                None => staging.create(frame).and_then(|file| write_png(file, &pixels, job.size)),
            };
            written.map_err(cannot_write)?;
        }
    }
    gif.map(Gif::finish).transpose().map_err(cannot_write)?;
    Ok(Rendered { files: staging.commit().map_err(cannot_write)?, frames: take.kept.end - take.kept.start })
}
