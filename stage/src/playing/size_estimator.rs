//! Packs the editor's text on a thread that yields to the picture, for the status line.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// Gives the bytes of a script as a JS1k entry, if it can be one.
pub type Estimate = Box<dyn Fn(&str) -> Option<usize> + Send>;

pub(super) struct SizeEstimator {
    texts: Sender<String>,
    sizes: Receiver<Option<usize>>,
    /// The most bytes that an entry may have.
    pub limit: usize,
    pub bytes: Option<usize>,
}

impl SizeEstimator {
    pub fn start(limit: usize, estimate: Estimate) -> Self {
        let (texts, waiting) = mpsc::channel::<String>();
        let (done, sizes) = mpsc::channel();
        thread::spawn(move || {
            adit_system::idle_this_thread();
            waiting.iter().try_for_each(|text| done.send(estimate(&waiting.try_iter().last().unwrap_or(text))))
        });
        Self { texts, sizes, limit, bytes: None }
    }

    pub fn ask(&self, text: &str) {
        self.texts.send(text.into()).ok();
    }

    pub fn update(&mut self) {
        self.bytes = self.sizes.try_iter().last().unwrap_or(self.bytes);
    }
}
