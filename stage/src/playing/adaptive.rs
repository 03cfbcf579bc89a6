//! Chooses a resolution at which an effect keeps up: quick to lower it, and slow to raise it.

use std::time::{Duration, Instant};

use adit_engine::geometry::Size;

/// Each level has this share of the width and height of the one above it.
const STEP: f64 = 0.84;
/// About a quarter of the width.
const LOWEST_LEVEL: i32 = 8;
/// In seconds. The rest of a frame is for showing it.
const LATE: f64 = 0.014;
/// A level is chosen so that a frame should take at most this. The gap to `LATE` keeps it from being left at once.
const EASY: f64 = 0.011;
/// The median of so many frames counts, so that one slow frame does not.
const FRAMES: usize = 7;
const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(64);
/// A lower level must cut a frame's time to this share, or the time does not go into pixels.
const WORTHWHILE: f64 = 0.9;

pub(super) struct Adaptive {
    level: i32,
    /// The latest frames' times, at this level.
    times: Vec<f64>,
    /// The level before the last drop and its time, until the new one has been measured.
    dropped_from: Option<(i32, f64)>,
    /// Since when the next level up has seemed easy.
    easy_since: Option<Instant>,
    last_rise: Option<Instant>,
    /// Until when no drop is tried, after one that gained nothing.
    held_until: Option<Instant>,
    /// It doubles with each change that has to be undone.
    wait: Duration,
}

impl Adaptive {
    pub fn new() -> Self {
        Self {
            level: 0,
            times: Vec::new(),
            dropped_from: None,
            easy_since: None,
            last_rise: None,
            held_until: None,
            wait: FIRST_WAIT,
        }
    }

    pub fn scale(&self) -> f64 {
        STEP.powi(self.level)
    }

    pub fn size(&self, full: Size) -> Size {
        let [width, height] = [full.width(), full.height()].map(|side| (side as f64 * self.scale()).round() as usize);
        Size::clamped(width, height)
    }

    /// Of a frame that was drawn at the present size.
    pub fn note(&mut self, took: Duration, now: Instant) {
        self.times.push(took.as_secs_f64());
        if self.times.len() < FRAMES {
            return;
        }
        self.times.sort_by(f64::total_cmp);
        let time = self.times[FRAMES / 2];
        self.times.clear();
        if let Some((level, _)) = self.dropped_from.take().filter(|&(_, before)| time > before * WORTHWHILE) {
            self.level = level;
            self.wait = (self.wait * 2).min(LONGEST_WAIT);
            self.held_until = Some(now + self.wait * 4);
        } else if time > LATE {
            self.lower(time, now);
        } else if self.level == 0 || time / (STEP * STEP) > EASY {
            self.easy_since = None;
        } else if now - *self.easy_since.get_or_insert(now) >= self.wait {
            self.level = (self.level + levels_to_easy(time)).max(0);
            self.easy_since = None;
            self.last_rise = Some(now);
        }
    }

    fn lower(&mut self, time: f64, now: Instant) {
        self.easy_since = None;
        if self.level == LOWEST_LEVEL || self.held_until.is_some_and(|until| now < until) {
            return;
        }
        match self.last_rise.take() {
            Some(rise) if now - rise < LONGEST_WAIT => self.wait = (self.wait * 2).min(LONGEST_WAIT),
            Some(_) => self.wait = FIRST_WAIT,
            None => {}
        }
        self.dropped_from = Some((self.level, time));
        self.level = (self.level + levels_to_easy(time)).min(LOWEST_LEVEL);
    }
}

/// How many levels lower a frame would be easy, if its time went into pixels alone.
fn levels_to_easy(time: f64) -> i32 {
    (EASY / time.max(1e-6)).log(STEP * STEP).ceil() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scale after each change, with its second. `cost` gives milliseconds from the second and the share of pixels.
    fn changes(seconds: u32, cost: impl Fn(f64, f64) -> f64) -> Vec<(f64, f64)> {
        let (mut adaptive, start, mut found) = (Adaptive::new(), Instant::now(), Vec::new());
        let mut second = 0.0;
        while second < f64::from(seconds) {
            let before = adaptive.scale();
            let took = cost(second, before * before) / 1e3;
            second += took.max(1.0 / 60.0);
            adaptive.note(Duration::from_secs_f64(took), start + Duration::from_secs_f64(second));
            found.extend((adaptive.scale() != before).then_some((second, adaptive.scale())));
        }
        found
    }

    #[test]
    fn a_steady_load_settles_within_a_second_and_stays() {
        for full in [15.0, 17.0, 25.0, 40.0, 80.0] {
            for fixed in [0.0, 4.0] {
                let cost = |second: f64, share| (fixed + full * share) * (1.0 + 0.1 * (second * 50.0).sin());
                let found = changes(300, cost);
                let &(second, scale) = found.last().unwrap();
                assert!(second < 1.0 && cost(0.0, scale * scale) < 14.0, "{full} {fixed} {found:?}");
                assert!(cost(0.0, scale * scale) > 7.0, "{full} {fixed} {found:?}");
            }
        }
    }

    #[test]
    fn a_heavy_scene_lowers_it_and_a_light_one_brings_it_back() {
        let found = changes(60, |second, share| share * if (10.0..20.0).contains(&second) { 40.0 } else { 5.0 });
        let [(down, low), (up, 1.0)] = found[..] else { panic!("{found:?}") };
        assert!(down < 10.6 && low < 0.6 && (22.0..23.0).contains(&up), "{found:?}");
    }

    #[test]
    fn single_slow_frames_change_nothing() {
        assert_eq!(changes(60, |second, _| if second % 1.0 < 0.017 { 90.0 } else { 8.0 }), []);
    }

    #[test]
    fn a_load_that_comes_and_goes_is_followed_ever_less() {
        let found = changes(300, |second, share| share * if second % 6.0 < 2.0 { 30.0 } else { 5.0 });
        assert!(found.len() <= 5 && found.last().unwrap().1 < 1.0, "{found:?}");
    }

    #[test]
    fn time_that_does_not_go_into_pixels_keeps_the_full_size() {
        let found = changes(300, |_, _| 25.0);
        assert!(found.len() <= 10 && found.chunks(2).all(|it| it[1].1 == 1.0 && it[1].0 - it[0].0 < 0.3), "{found:?}");
    }
}
