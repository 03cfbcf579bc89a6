//! The thread that writes and watches a document's files, so that a slow disk never holds the picture up.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use adit_engine::files::{Contents, FileRequest};

use super::backups::{Backups, Unsaved};
use crate::disk::Disk;
use crate::saving::save;
use crate::watch::WatchedFile;

const POLL: Duration = Duration::from_millis(40);
/// Another program's save is over when the file has been still for this long. Half a save would be merged.
const QUIET: Duration = Duration::from_millis(75);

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

pub(super) enum DiskEvent {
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

pub(super) struct DiskThread {
    pub tasks: Sender<Task>,
    pub events: Receiver<DiskEvent>,
    thread: JoinHandle<()>,
}

impl DiskThread {
    /// `known` is what the file holds.
    pub fn start(path: PathBuf, known: Contents, backups: Backups) -> Self {
        let (tasks, queue) = mpsc::channel();
        let (sender, events) = mpsc::channel();
        let file = WatchedFile::new(FileRequest::Script(path.clone()), known, QUIET);
        let mut worker = Worker { path, file, backups, events: sender };
        let thread = thread::spawn(move || worker.run(&queue));
        Self { tasks, events, thread }
    }

    /// Waits for all tasks, and returns the events that are left.
    pub fn finish(self) -> Vec<DiskEvent> {
        drop(self.tasks);
        self.thread.join().ok();
        self.events.try_iter().collect()
    }
}

struct Worker {
    path: PathBuf,
    file: WatchedFile,
    backups: Backups,
    events: Sender<DiskEvent>,
}

impl Worker {
    fn run(&mut self, queue: &Receiver<Task>) {
        loop {
            match queue.recv_timeout(POLL) {
                Ok(task) => self.work(task),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if self.file.has_changed(Instant::now(), false) {
                self.tell(DiskEvent::Changed(self.file.contents.clone()));
            }
        }
    }

    fn work(&mut self, task: Task) {
        let event = match task {
            Task::Save { path, bytes, expected, text } => self.save(path, bytes, &expected, text),
            Task::Keep(unsaved) => {
                DiskEvent::Kept(self.backups.set_unsaved(unsaved.as_ref()).map_err(|error| error.to_string()))
            }
            Task::Store { number, text } => match save(&self.backups.version(number), text.as_bytes()) {
                Ok(()) => DiskEvent::Stored(number),
                Err(error) => DiskEvent::Kept(Err(error.to_string())),
            },
        };
        self.tell(event);
    }

    fn save(&mut self, path: PathBuf, bytes: Arc<[u8]>, expected: &Contents, text: String) -> DiskEvent {
        let is_own_file = path == self.path;
        if is_own_file {
            let found = FileRequest::Script(path.clone()).read(&Disk);
            if found != *expected {
                self.file.contents = found.clone();
                self.tell(DiskEvent::Changed(found));
                return DiskEvent::NotSaved("another program has just changed it; look, and save again".into());
            }
        }
        if let Err(error) = save(&path, &bytes) {
            return DiskEvent::NotSaved(error.to_string());
        }
        if is_own_file {
            self.file.contents = Ok(Some(bytes.clone()));
        }
        DiskEvent::Saved { path, bytes, text }
    }

    fn tell(&self, event: DiskEvent) {
        self.events.send(event).ok();
    }
}
