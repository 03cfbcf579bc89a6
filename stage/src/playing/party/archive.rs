//! A party's folder, which a thread of its own writes:
//!
//! ```text
//! 01-nick.lua                   the version that runs
//! at-zero/01-nick.lua           the one that ran when the countdown ended
//! versions/01-nick/00001.lua    every version that ran
//! wall.json                     what a restart needs
//! ```

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use adit_engine::error::Error;
use adit_engine::files::source_text;
use serde::{Deserialize, Serialize};

use super::coder::{self, Running};
use super::wall;
use crate::network::{Code, Ending};
use crate::saving::save;

const VERSION: u32 = 1;
const WALL: &str = "wall.json";
/// For one coder's versions, each of which takes whole blocks.
const MOST_BYTES: u64 = 32 << 20;
const BLOCK: u64 = 4096;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Saved {
    version: u32,
    pub wall: wall::Saved,
    pub coders: Vec<coder::Saved>,
}

enum Task {
    AddVersion(String, Code),
    /// The path has no ending.
    SetEntry(PathBuf, Code),
    SaveWall(Saved),
}

pub(super) struct Archive {
    tasks: Sender<Task>,
    errors: Receiver<Error>,
    thread: JoinHandle<()>,
    _lock: File,
}

impl Archive {
    /// With the wall that it holds.
    pub fn open(folder: &Path) -> Result<(Self, Option<Saved>), Error> {
        let in_folder = |why: &dyn std::fmt::Display| Error::new(why).in_file(folder.display());
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
        let lock = lock.map_err(|error| in_folder(&format!("the archive cannot be kept here: {error}")))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(in_folder(&"another adit party has this archive; name a folder with --archive"));
        }
        let saved =
            read_wall(&folder.join(WALL)).map_err(|why| Error::new(why).in_file(folder.join(WALL).display()))?;
        let (tasks, queue) = mpsc::channel();
        let (failures, errors) = mpsc::channel();
        let writer = Writer { folder: folder.into(), shelves: HashMap::new() };
        let thread = thread::spawn(move || writer.run(&queue, &failures));
        Ok((Self { tasks, errors, thread, _lock: lock }, saved))
    }

    pub fn keep(&self, file_stem: String, Running { code, is_new }: &Running) {
        if *is_new {
            self.tasks.send(Task::AddVersion(file_stem.clone(), code.clone())).ok();
        }
        self.tasks.send(Task::SetEntry(file_stem.into(), code.clone())).ok();
    }

    pub fn keep_at_zero(&self, file_stem: String, code: Code) {
        self.tasks.send(Task::SetEntry(Path::new("at-zero").join(file_stem), code)).ok();
    }

    pub fn save_wall(&self, wall: wall::Saved, coders: Vec<coder::Saved>) {
        self.tasks.send(Task::SaveWall(Saved { version: VERSION, wall, coders })).ok();
    }

    pub fn errors(&self) -> impl Iterator<Item = Error> {
        self.errors.try_iter()
    }

    /// Waits for the disk.
    pub fn close(self) -> Vec<Error> {
        drop(self.tasks);
        self.thread.join().ok();
        self.errors.try_iter().collect()
    }
}

fn read_wall(path: &Path) -> Result<Option<Saved>, String> {
    let text = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        bytes => source_text(&bytes.map_err(|error| error.to_string())?)?,
    };
    let damaged = |error| format!("it is damaged ({error}); without it, the wall starts empty");
    let value: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
    if let Some(version) = value["version"].as_u64().filter(|&version| version > VERSION.into()) {
        return Err(format!("this is version {version} of the format, which needs a later adit"));
    }
    serde_json::from_value(value).map(Some).map_err(damaged)
}

/// One coder's versions.
struct Shelf {
    last_number: u64,
    bytes: u64,
}

impl Shelf {
    fn read(folder: &Path) -> Self {
        let mut shelf = Self { last_number: 0, bytes: 0 };
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let number = entry.path().file_stem().and_then(|stem| stem.to_str()?.parse::<u32>().ok());
            shelf.last_number = shelf.last_number.max(number.unwrap_or(0).into());
            shelf.bytes += entry.metadata().map_or(0, |it| it.len().max(1).next_multiple_of(BLOCK));
        }
        shelf
    }
}

struct Writer {
    folder: PathBuf,
    shelves: HashMap<String, Shelf>,
}

impl Writer {
    fn run(mut self, queue: &Receiver<Task>, failures: &Sender<Error>) {
        let mut told = Vec::new();
        while let Ok(first) = queue.recv() {
            // On a slow disk, only the newest wall and each coder's newest version wait for it to settle.
            let (mut wall, mut lasts, mut outcomes) = (None, HashMap::new(), Vec::new());
            for task in [first].into_iter().chain(queue.try_iter()).take(1024) {
                match task {
                    Task::SaveWall(saved) => wall = Some(saved),
                    Task::AddVersion(stem, code) => outcomes.push(self.add_version(&stem, &code)),
                    Task::SetEntry(stem, code) => drop(lasts.insert(stem, code)),
                }
            }
            outcomes.extend(lasts.iter().map(|(stem, code)| self.set_entry(stem, code)));
            outcomes.extend(wall.map(|saved| save(&self.folder.join(WALL), &serde_json::to_vec_pretty(&saved)?)));
            for why in outcomes.into_iter().filter_map(|outcome| Some(outcome.err()?.to_string())) {
                if !told.contains(&why) {
                    failures.send(Error::new(format!("not kept: {why}")).in_file(self.folder.display())).ok();
                    told.push(why);
                }
            }
        }
    }

    fn add_version(&mut self, stem: &str, code: &Code) -> io::Result<()> {
        let folder = self.folder.join("versions").join(stem);
        let shelf = self.shelves.entry(stem.into()).or_insert_with(|| Shelf::read(&folder));
        let bytes = shelf.bytes + (code.text.len().max(1) as u64).next_multiple_of(BLOCK);
        if bytes > MOST_BYTES {
            let limit = MOST_BYTES >> 20;
            return Err(io::Error::other(format!(
                "{stem} has {limit} MiB of versions; from here on, only the last is kept"
            )));
        }
        *shelf = Shelf { last_number: shelf.last_number + 1, bytes };
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{:05}.{}", shelf.last_number, code.ending.letters())), &*code.text)
    }

    fn set_entry(&self, stem: &Path, code: &Code) -> io::Result<()> {
        let path = |ending: Ending| self.folder.join(stem).with_extension(ending.letters());
        save(&path(code.ending), code.text.as_bytes())?;
        fs::remove_file(path(if code.ending == Ending::Lua { Ending::Js } else { Ending::Lua })).ok();
        Ok(())
    }
}
