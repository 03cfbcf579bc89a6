//! An effect's pictures, for comparing with another's.

use super::span::{Job, Observer, Take};
use crate::color::Pixel;
use crate::effect::Problem;
use crate::geometry::Size;

pub struct Reel<'a> {
    take: Take<'a>,
    size: Size,
    next: u64,
}

impl<'a> Reel<'a> {
    pub fn load(job: &'a Job, observer: &mut dyn Observer) -> Result<Self, Problem> {
        let take = job.load(observer)?;
        Ok(Self { next: take.frames.start, size: job.size, take })
    }

    /// Runs the frames up to this one, which is later than any asked for before.
    pub fn picture(&mut self, frame: u64, observer: &mut dyn Observer) -> Result<Vec<Pixel>, Problem> {
        let mut pixels = vec![0; self.size.pixel_count()];
        for next in self.next..=frame {
            self.take.request_if_seen(next, next == frame);
            let drawn = self.take.wait(next, observer)?;
            if next == frame {
                drawn.picture.fit_into(&mut pixels, self.size);
            }
        }
        self.next = frame + 1;
        Ok(pixels)
    }
}
