//! A tempo from taps.

use std::time::{Duration, Instant};

use adit_engine::effect::Tempo;

/// A longer gap starts a new series.
const LONGEST_BEAT: Duration = Duration::from_secs(2);
const FASTEST: f64 = 1000.0;
const MOST_TAPS: usize = 16;

#[derive(Default)]
pub(super) struct Taps(Vec<Instant>);

impl Taps {
    /// The tap falls on the nearest whole beat. One tap alone moves only the phase.
    pub fn tap(&mut self, now: Instant, time: f64, old: Tempo) -> Tempo {
        if self.0.last().is_some_and(|&last| now - last > LONGEST_BEAT) {
            self.0.clear();
        }
        self.0.push(now);
        self.0.drain(..self.0.len().saturating_sub(MOST_TAPS));
        let tapped = 60.0 * (self.0.len() - 1) as f64 / (now - self.0[0]).as_secs_f64();
        let per_minute = if self.0.len() > 1 { tapped.min(FASTEST) } else { old.per_minute };
        Tempo { per_minute, offset: time - old.count(time).round() * 60.0 / per_minute }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taps_set_the_tempo_and_fall_on_whole_beats() {
        let mut taps = Taps::default();
        let start = Instant::now();
        let mut tempo = Tempo { per_minute: 120.0, offset: 0.0 };
        for (time, per_minute) in [(10.1, 120.0), (10.5, 150.0), (10.9, 150.0), (20.0, 150.0), (21.0, 60.0)] {
            let before = tempo.count(time);
            tempo = taps.tap(start + Duration::from_secs_f64(time), time, tempo);
            assert!((tempo.per_minute - per_minute).abs() < 1e-3 && (tempo.count(time) - before.round()).abs() < 1e-9);
        }
    }
}
