//! Writes a job's frames, which are encoded on all cores while the next is being drawn.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use adit_engine::color::Pixel;
use adit_engine::error::Error;

use super::animation::{Animation, Frame, Loop};
use super::encode::write_png;
use super::job::{Job, LoadedJob, Observer, Span};
use super::output::{Format, Output, Staging};
use super::video::{self, Container, Video};
use crate::disk::Disk;

pub struct Rendered {
    pub files: Vec<PathBuf>,
    pub frames: u64,
}

pub fn render(job: &Job, output: &Output, observer: &mut dyn Observer) -> Result<Rendered, Error> {
    let most_fps = match output.format {
        Format::Loop(format) => format.most_fps(),
        Format::Video(Container::WebP, _) => Loop::WebP.most_fps(),
        _ => f64::INFINITY,
    };
    if job.fps > most_fps {
        let kind = if output.is_gif() { "GIF" } else { "loop" };
        return Err(Error::new(format!("a {kind} is limited to {most_fps} fps")));
    }
    if output.is_still() && matches!(job.span, Span::Range { .. }) {
        return Err(Error::new(
            "a PNG holds one frame: for a range, write a video, a .gif, a .webp, an .apng (an animated PNG) or a pattern like frames/%05d.png",
        ));
    }
    if let Format::Video(container, _) = output.format {
        video::check(container, job.size)?;
    }
    let cannot_write = |error| output.write_error(error);
    let staging = Staging::new(output).map_err(cannot_write)?;
    let mut loaded = job.load(observer)?;
    if let Format::Video(Container::Mp4 | Container::WebM, _) = output.format {
        loaded.make_music(job.seconds(&loaded.kept).end, observer)?;
    }
    let mut writer = Writer::new(job, &loaded, output, staging).map_err(cannot_write)?;
    loaded.prepare(loaded.frames.start, observer)?;
    loaded.request(loaded.frames.start);
    for frame in loaded.frames.clone() {
        let drawn = loaded.wait(frame, observer)?;
        if frame + 1 < loaded.frames.end {
            loaded.prepare(frame + 1, observer)?;
            loaded.request(frame + 1);
        }
        if let Some(video) = &mut writer.video {
            drawn.sound.iter().try_for_each(|sound| video.add_sound(sound)).map_err(cannot_write)?;
        }
        if loaded.kept.contains(&frame) {
            let mut pixels = vec![0; job.size.pixel_count()];
            drawn.picture.fit_into(&mut pixels, job.size);
            writer.add(pixels, frame, frame - loaded.kept.start).map_err(cannot_write)?;
        }
    }
    output.spare(loaded.runner.files_read.keys().map(|request| request.path(&Disk)), loaded.kept.clone())?;
    Ok(Rendered { files: writer.finish().map_err(cannot_write)?, frames: loaded.kept.end - loaded.kept.start })
}

struct Writer<'a> {
    job: &'a Job,
    /// It comes before the staging, so that ffmpeg ends before its folder goes.
    video: Option<Video>,
    animation: Option<(Loop, Animation)>,
    /// The frames that are being encoded, oldest first.
    encoding: VecDeque<JoinHandle<io::Result<Option<Frame>>>>,
    staging: Staging<'a>,
}

impl<'a> Writer<'a> {
    fn new(job: &'a Job, loaded: &LoadedJob, output: &Output, mut staging: Staging<'a>) -> io::Result<Self> {
        let mut video = None;
        let mut animation = None;
        match output.format {
            Format::Loop(format) => {
                let frames = loaded.kept.end - loaded.kept.start;
                animation = Some((format, Animation::new(format, staging.create(0)?.0, job.size, frames, job.fps)?));
            }
            Format::Video(container, quality) => {
                let seconds = job.seconds(&loaded.kept);
                let music = loaded.music.as_ref().map(|analysis| &*analysis.music);
                let file = staging.create(0)?.1;
                video = Some(Video::start(&file, (container, quality), job.size, job.fps, music, seconds)?);
            }
            _ => {}
        }
        Ok(Self { job, video, animation, encoding: VecDeque::new(), staging })
    }

    fn add(&mut self, pixels: Vec<Pixel>, frame: u64, index: u64) -> io::Result<()> {
        let size = self.job.size;
        let fps = self.job.fps;
        self.settle(self.job.launch.limits.threads - 1)?;
        let encoding = match (&mut self.video, &self.animation) {
            (Some(video), _) => return video.add(&pixels),
            (_, &Some((format, _))) => {
                thread::Builder::new().spawn(move || format.encode(&pixels, size, index, fps).map(Some))
            }
            _ => {
                let (file, _) = self.staging.create(frame)?;
                thread::Builder::new().spawn(move || write_png(file, &pixels, size).map(|()| None))
            }
        };
        encoding.map(|encoding| self.encoding.push_back(encoding))
    }

    /// Waits until no more than so many frames are being encoded.
    fn settle(&mut self, most: usize) -> io::Result<()> {
        for thread in self.encoding.drain(..self.encoding.len().saturating_sub(most)) {
            let frame = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            self.animation.iter_mut().zip(frame).try_for_each(|((_, animation), frame)| animation.add(frame))?;
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<Vec<PathBuf>> {
        self.settle(0)?;
        self.animation.map(|(_, animation)| animation.finish()).transpose()?;
        self.video.as_mut().map(Video::finish).transpose()?;
        self.staging.commit()
    }
}
