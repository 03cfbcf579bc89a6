//! The thread that writes and watches a document's files, so that a slow disk never holds the picture up.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::journal::{Journal, Unsaved};
use crate::effect::files::{Contents, Wanted};
use crate::saving::save;

const POLL: Duration = Duration::from_millis(80);

pub(super) enum Task {
    /// It is done only if `path` is another file, or still holds `expected`.
    Save {
        path: PathBuf,
        bytes: Arc<[u8]>,
        expected: Contents,
        text: String,
    },
    Keep(Option<Unsaved>),
    Store {
        number: u64,
        text: Arc<str>,
    },
}

pub(super) enum News {
    Saved {
        path: PathBuf,
        bytes: Arc<[u8]>,
        text: String,
    },
    NotSaved(String),
    Changed(Contents),
    /// Whether the unsaved text is safe, or why not.
    Kept(Result<(), String>),
    Stored(u64),
}

pub(super) struct Keeper {
    pub tasks: Sender<Task>,
    pub news: Receiver<News>,
    thread: JoinHandle<()>,
}

impl Keeper {
    pub fn start(file: PathBuf, mut known: Contents, journal: Journal) -> Self {
        let ((tasks, queue), (sender, news)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::spawn(move || {
            let (wanted, tell) = (Wanted::Script(file.clone()), |news| drop(sender.send(news)));
            let (mut last_seen, mut looked) = (known.clone(), Instant::now());
            loop {
                match queue.recv_timeout(POLL) {
                    Ok(Task::Save { path, expected, .. }) if path == file && wanted.read() != expected => {
                        known = wanted.read();
                        tell(News::Changed(known.clone()));
                        tell(News::NotSaved("another program has just changed it; look, and save again".into()));
                    }
                    Ok(Task::Save { path, bytes, text, .. }) => match save(&path, &bytes) {
                        Ok(()) => {
                            known = if path == file { Ok(Some(bytes.clone())) } else { known };
                            tell(News::Saved { path, bytes, text });
                        }
                        Err(error) => tell(News::NotSaved(error.to_string())),
                    },
                    Ok(Task::Keep(unsaved)) => {
                        tell(News::Kept(journal.set_unsaved(unsaved.as_ref()).map_err(|error| error.to_string())))
                    }
                    Ok(Task::Store { number, text }) => match save(&journal.version(number), text.as_bytes()) {
                        Ok(()) => tell(News::Stored(number)),
                        Err(error) => tell(News::Kept(Err(error.to_string()))),
                    },
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                if looked.elapsed() >= POLL {
                    // Two equal looks in a row mean that the other program's save is over.
                    let seen = wanted.read();
                    if seen != known && seen == last_seen {
                        known = seen.clone();
                        tell(News::Changed(known.clone()));
                    }
                    (last_seen, looked) = (seen, Instant::now());
                }
            }
        });
        Self { tasks, news, thread }
    }

    /// Waits for all tasks, and returns what is left to hear.
    pub fn finish(self) -> Vec<News> {
        drop(self.tasks);
        self.thread.join().ok();
        self.news.try_iter().collect()
    }
}
