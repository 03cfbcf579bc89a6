//! An effect's pictures, for comparing with another's.

use adit_engine::color::Pixel;
use adit_engine::error::Error;
use adit_engine::geometry::Size;

use super::job::{Job, LoadedJob, Observer};

pub struct FrameReader<'a> {
    loaded: LoadedJob<'a>,
    size: Size,
    next: u64,
}

impl<'a> FrameReader<'a> {
    pub fn load(job: &'a Job, observer: &mut dyn Observer) -> Result<Self, Error> {
        let loaded = job.load(observer)?;
        Ok(Self { next: loaded.frames.start, size: job.size, loaded })
    }

    /// Runs the frames up to this one, which is later than any asked for before.
    pub fn picture(&mut self, frame: u64, observer: &mut dyn Observer) -> Result<Vec<Pixel>, Error> {
        let mut pixels = vec![0; self.size.pixel_count()];
        for next in self.next..=frame {
            self.loaded.prepare(next, observer)?;
            self.loaded.request_if_seen(next, next == frame);
            let drawn = self.loaded.wait(next, observer)?;
            if next == frame {
                drawn.picture.fit_into(&mut pixels, self.size);
            }
        }
        self.next = frame + 1;
        Ok(pixels)
    }
}
