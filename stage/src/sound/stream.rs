//! Plays sound that comes a frame at a time, a little after it has come.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use adit_engine::effect::SOUND_RATE;

use super::device::Connection;
use crate::locking::lock;

/// In samples. Playing starts so long after the first has come, so that a late frame leaves no gap.
const DELAY: usize = SOUND_RATE as usize / 20;
/// Past this, the oldest are dropped, so that the sound keeps up with the picture.
const MOST_BEHIND: usize = 3 * DELAY;

#[derive(Default)]
struct Queue {
    samples: VecDeque<[i16; 2]>,
    /// The silence that is still to come before them.
    wait: usize,
}

impl Queue {
    fn add(&mut self, samples: impl Iterator<Item = [i16; 2]>) {
        if self.samples.len() > MOST_BEHIND {
            self.samples.drain(..self.samples.len() - DELAY);
        }
        self.samples.extend(samples);
    }

    fn next(&mut self) -> [i16; 2] {
        if self.samples.is_empty() {
            self.wait = DELAY;
        } else if self.wait > 0 {
            self.wait -= 1;
        } else {
            return self.samples.pop_front().unwrap_or_default();
        }
        [0; 2]
    }
}

pub(crate) struct Stream {
    queue: Arc<Mutex<Queue>>,
    connection: Connection,
}

impl Stream {
    pub fn new() -> Self {
        let queue = Arc::new(Mutex::new(Queue { wait: DELAY, ..Queue::default() }));
        let shared = queue.clone();
        let connection = Connection::keep(move |context, pulse| {
            let queue = shared.clone();
            let device = context.play(SOUND_RATE, move |output| {
                pulse.fetch_add(1, Ordering::Relaxed);
                let mut queue = lock(&queue);
                output.fill_with(|| queue.next());
            });
            device.ok_or_else(|| "no device will play".into())
        });
        Self { queue, connection }
    }

    pub fn send(&self, samples: impl Iterator<Item = [i16; 2]>) {
        lock(&self.queue).add(samples);
    }

    pub fn change(&mut self) -> Option<Result<(), String>> {
        self.connection.change()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_that_come_unevenly_are_played_whole_and_a_backlog_is_dropped() {
        let mut queue = Queue { wait: DELAY, ..Queue::default() };
        let mut heard = Vec::new();
        for (frame, gap) in (1..=60).zip([100, 2000, 105].into_iter().cycle()) {
            queue.add([[frame; 2]; 735].into_iter());
            heard.extend((0..gap).map(|_| queue.next()[0]));
        }
        assert!(heard[DELAY..].iter().enumerate().all(|(index, &frame)| frame as usize == 1 + index / 735));
        (0..600).for_each(|_| queue.add([[1; 2]; 735].into_iter()));
        assert!(queue.samples.len() <= MOST_BEHIND + 735);
    }
}
