//! Gathers all that is wrong with a file into one warning. Times are in seconds.

use std::ops::Range;

#[derive(Default)]
pub(in crate::sound) struct Flaws {
    damaged: Places,
    cut_off: Places,
    left_out: Places,
    silence: f64,
}

#[derive(Default)]
struct Places {
    first: f64,
    count: usize,
}

impl Places {
    fn add(&mut self, time: f64) {
        self.first = if self.count == 0 { time } else { self.first.min(time) };
        self.count += 1;
    }

    fn told(&self, what: &str) -> Option<String> {
        let Self { first, count } = self;
        match count {
            0 => None,
            1 => Some(format!("{what} at {first:.1} s")),
            _ => Some(format!("{what} in {count} places, from {first:.1} s")),
        }
    }
}

impl Flaws {
    pub(super) fn damaged(&mut self, silence: Range<f64>) {
        self.damaged.add(silence.start);
        self.silence += silence.end - silence.start;
    }

    pub(super) fn cut_off(&mut self, silence: Range<f64>) {
        self.cut_off.add(silence.start);
        self.silence += silence.end - silence.start;
    }

    /// Bytes whose length in time is unknown.
    pub(super) fn left_out(&mut self, time: f64) {
        self.left_out.add(time);
    }

    pub fn summary(&self) -> Option<String> {
        let told = [
            self.damaged.told("is damaged"),
            self.cut_off.told("is cut off"),
            self.left_out.told("has bytes that cannot be played"),
        ];
        let told: Vec<String> = told.into_iter().flatten().collect();
        let remedy = match self.silence {
            0.0 => String::new(),
            seconds => format!("; {:.2} s of silence keep the music in time", seconds.max(0.01)),
        };
        (!told.is_empty()).then(|| format!("the file {}{remedy}", told.join(", and ")))
    }
}
