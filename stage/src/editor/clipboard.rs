//! The system's clipboard. Another program may be slow to hand its text over, so a thread asks.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// Typing waits this long for a paste, so that they keep their order.
const PATIENCE: Duration = Duration::from_millis(100);

/// Pasted text, or what went wrong.
pub(super) type Answer = Result<String, String>;

/// Its thread starts when it is first used. Text is copied, and nothing asks for a paste.
#[derive(Default)]
pub(super) struct Clipboard(Option<(Sender<Option<String>>, Receiver<Answer>)>);

impl Clipboard {
    pub fn copy(&mut self, text: String) {
        self.0.get_or_insert_with(start).0.send(Some(text)).ok();
    }

    pub fn paste(&mut self) -> Option<Answer> {
        let (requests, answers) = self.0.get_or_insert_with(start);
        requests.send(None).ok();
        answers.recv_timeout(PATIENCE).ok()
    }

    pub fn late_answer(&self) -> Option<Answer> {
        self.0.as_ref()?.1.try_recv().ok()
    }
}

fn start() -> (Sender<Option<String>>, Receiver<Answer>) {
    let (requests, queue) = mpsc::channel::<Option<String>>();
    let (sender, answers) = mpsc::channel();
    thread::spawn(move || {
        let mut system = arboard::Clipboard::new();
        for request in queue {
            let answer = system.as_mut().map_err(|error| error.to_string()).and_then(|system| {
                let done = if let Some(text) = request {
                    system.set_text(text).map(|()| None)
                } else {
                    system.get_text().map(Some)
                };
                done.map_err(|error| error.to_string())
            });
            answer.transpose().map(|answer| sender.send(answer));
        }
    });
    (requests, answers)
}
