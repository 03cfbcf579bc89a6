//! Interrupts a thread again and again, once its work is late.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Interrupt;

const RETRY: Duration = Duration::from_millis(2);
const IDLE: Duration = Duration::from_millis(50);

struct Watch {
    deadline: Option<Instant>,
    interrupt: Interrupt,
}

/// It stays on the thread that it watches.
pub struct Watchdog {
    timeout: Duration,
    watch: Arc<Mutex<Watch>>,
    _thread: std::marker::PhantomData<*const ()>,
}

/// The work is timed while this lives.
pub struct Armed<'a>(&'a Watchdog);

impl Drop for Armed<'_> {
    fn drop(&mut self) {
        lock(&self.0.watch).deadline = None;
    }
}

impl Watchdog {
    /// # Safety
    /// The interrupt is of this thread, and its handler may be called with its data whenever this is armed.
    pub unsafe fn start(timeout: Duration, interrupt: Interrupt) -> Self {
        let watch = Arc::new(Mutex::new(Watch { deadline: None, interrupt }));
        let watched = watch.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(interrupt_if_late(&watched).unwrap_or(timeout.min(IDLE)));
            }
        });
        Self { timeout, watch, _thread: Default::default() }
    }

    pub fn arm(&self) -> Armed<'_> {
        lock(&self.watch).deadline = Some(Instant::now() + self.timeout);
        Armed(self)
    }

    /// `wait` returns the time that does not count.
    pub fn pause_during(&self, wait: impl FnOnce() -> Duration) {
        let deadline = lock(&self.watch).deadline.take();
        let excused = wait();
        lock(&self.watch).deadline = deadline.map(|deadline| deadline + excused);
        interrupt_if_late(&self.watch);
    }
}

fn lock(watch: &Mutex<Watch>) -> MutexGuard<'_, Watch> {
    watch.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns how long to sleep, if it is armed.
fn interrupt_if_late(watch: &Mutex<Watch>) -> Option<Duration> {
    let watch = lock(watch);
    let left = watch.deadline?.saturating_duration_since(Instant::now());
    if left.is_zero() {
        // SAFETY: there is a deadline only while the thread holds an `Armed`, which it cannot drop without the lock.
        unsafe { watch.interrupt.send() };
    }
    Some(left.max(RETRY))
}
