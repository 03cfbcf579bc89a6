//! A demo's scenes: which one is on at a time, and the cross-fade from the one before.
//!
//! Every scene draws on the effect's own canvas. During a fade, each is given back its own last picture first, so one
//! that leaves trails never sees the other.

use std::cell::{Cell, RefCell, RefMut};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::canvas::{Canvas, Picture};
use crate::color::cross_fade;

pub const MAX_SCENES: usize = 1024;
/// The pixels that a thread takes at a time.
const SHARE: usize = 1 << 16;

/// In seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub start: f64,
    /// From its start.
    pub fade: f64,
}

/// A scene that is to draw itself.
#[derive(Clone, Copy)]
pub struct Cue {
    pub index: usize,
    /// From its start.
    pub time: f64,
    /// Until the next one starts. The last scene of an endless demo has none.
    pub length: Option<f64>,
}

impl Cue {
    pub fn progress(self) -> f64 {
        self.length.map_or(0.0, |length| if self.time < length { self.time / length } else { 1.0 })
    }
}

/// Nothing stands for black.
type Backdrop = Option<Arc<Picture>>;

pub struct Scenes {
    pub list: Vec<Scene>,
    /// How many had started at the last frame, unless this is the first.
    started: Cell<Option<usize>>,
    /// The last pictures of the scene that is leaving and of the one that is coming, if that frame was in a fade.
    fading: RefCell<Option<[Backdrop; 2]>>,
}

impl Scenes {
    pub fn new(list: Vec<Scene>) -> Result<Self, String> {
        if !(1..=MAX_SCENES).contains(&list.len()) {
            return Err(format!("there must be 1 to {MAX_SCENES} scenes"));
        }
        for (number, scene) in (1..).zip(&list) {
            let next = list.get(number).map_or(f64::INFINITY, |next| next.start);
            let Scene { start, fade, .. } = *scene;
            if !(start.is_finite() && fade.is_finite() && fade >= 0.0) {
                return Err(format!("scene {number} needs a finite start, and a fade of 0 or more"));
            } else if next <= start {
                return Err(format!("scene {} starts at {next}, which is not after scene {number}", number + 1));
            } else if start + fade > next + 1e-9 {
                return Err(format!(
                    "the fade of scene {number} lasts until {}, after the next has started",
                    start + fade
                ));
            }
        }
        Ok(Self { list, started: Cell::new(None), fading: RefCell::new(None) })
    }

    /// From 0 to 1, during a fade. That keeps two pictures.
    pub fn faded_in(&self, time: f64) -> Option<f64> {
        let scene = self.list[..self.list.partition_point(|scene| scene.start <= time)].last()?;
        Some((time - scene.start) / scene.fade).filter(|&part| part < 1.0)
    }

    /// `end` is when the last scene ends. `draw` may use the canvas.
    pub fn draw<'a, E>(
        &self,
        canvas: impl Fn() -> RefMut<'a, Canvas>,
        time: f64,
        end: Option<f64>,
        mut draw: impl FnMut(Cue) -> Result<(), E>,
    ) -> Result<(), E> {
        let started = self.list.partition_point(|scene| scene.start <= time);
        let started_before = self.started.replace(Some(started)).unwrap_or(started);
        let fading = self.fading.take().filter(|_| started == started_before);
        let is_drawn_over = canvas().is_drawn();
        let clip = canvas().clip();
        let mut draw_scene = |index: Option<usize>| {
            let drawn = index.map_or(Ok(()), |index| draw(self.cue(index, time, end)));
            canvas().set_clip(clip);
            drawn
        };
        let current = started.checked_sub(1);
        let Some(shown) = self.faded_in(time) else {
            if !is_drawn_over && (fading.is_some() || started != started_before) {
                canvas().carry_on_from(fading.and_then(|[_, own]| own));
            }
            return draw_scene(current);
        };

        let backdrops = match fading {
            _ if is_drawn_over => {
                let below = Some(canvas().to_picture());
                [below.clone(), below]
            }
            Some(backdrops) => backdrops,
            None => [(started > 1 && started_before + 1 == started).then(|| canvas().to_picture()), None],
        };
        let mut pictures = [None, None];
        for ((index, backdrop), picture) in
            [started.checked_sub(2), current].into_iter().zip(backdrops).zip(&mut pictures)
        {
            canvas().carry_on_from(backdrop.clone());
            if is_drawn_over {
                canvas().pixels_to_draw(false);
            }
            draw_scene(index)?;
            *picture = Some(copy_over(backdrop, &mut canvas()));
        }
        let mut canvas = canvas();
        if let Some(leaving) = pictures[0].as_ref().filter(|picture| picture.size() == canvas.size()) {
            let shares = canvas.pixels_to_draw(false).par_chunks_mut(SHARE).zip(leaving.pixels().par_chunks(SHARE));
            shares.for_each(|(pixels, leaving)| cross_fade(pixels, leaving, 1.0 - shown as f32));
        }
        self.fading.replace(Some(pictures));
        Ok(())
    }

    fn cue(&self, index: usize, time: f64, end: Option<f64>) -> Cue {
        let start = self.list[index].start;
        let end = self.list.get(index + 1).map(|next| next.start).or(end);
        Cue { index, time: time - start, length: end.map(|end| end - start) }
    }
}

/// The canvas's picture, in the memory of an older one. Fresh memory would take longer than the copy.
fn copy_over(old: Backdrop, canvas: &mut Canvas) -> Arc<Picture> {
    let size = canvas.size();
    let pixels = canvas.pixels();
    let mut copy = old.and_then(Arc::into_inner).map(Picture::into_pixels).unwrap_or_default();
    copy.resize(pixels.len(), 0);
    copy.par_chunks_mut(SHARE).zip(pixels.par_chunks(SHARE)).for_each(|(copy, pixels)| copy.copy_from_slice(pixels));
    Picture::new(size, copy).into()
}
