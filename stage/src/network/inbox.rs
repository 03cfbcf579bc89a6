//! Keeps only the latest of what each coder has sent, so that a flood costs no memory.

use std::collections::BTreeMap;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use adit_engine::error::Error;
use adit_engine::files::{FileRequest, source_text};

use super::socket::{Heard, RETRY, Socket};
use super::{Address, Code, Link, plain_nick, relay};
use crate::disk::Disk;
use crate::locking::lock;

const MOST_NICKS: usize = 256;
/// TIC-80 does not write its file at once, so it counts when two looks agree.
const FILE_POLL: Duration = Duration::from_millis(25);

pub enum Source {
    Relay(Address),
    OwnRelay(SocketAddr),
    File(PathBuf),
}

pub(crate) struct Post {
    pub latest: Code,
    /// The last that was to run, if there was any.
    pub run: Option<Code>,
}

struct Shared {
    posts: BTreeMap<String, Post>,
    notices: Vec<String>,
    link: Link,
}

#[derive(Clone)]
pub(crate) struct Inbox(Arc<Mutex<Shared>>);

impl Inbox {
    /// With where the code comes from, in words.
    pub fn open(source: Source) -> Result<(Self, String), Error> {
        let inbox = Self(Arc::new(Mutex::new(Shared { posts: BTreeMap::new(), notices: Vec::new(), link: Ok(()) })));
        let filled = inbox.clone();
        let place = match source {
            Source::OwnRelay(address) => {
                let cannot = |error| Error::new(format!("cannot serve at {address}: {error}"));
                let listener = TcpListener::bind(address).map_err(cannot)?;
                let place = format!("ws://{}/ROOM/NICK", listener.local_addr().map_err(cannot)?);
                relay::serve(listener, move |nick, heard| match heard {
                    Ok(text) => Code::from_message(text).into_iter().for_each(|(_, code)| filled.put(nick, code)),
                    Err(why) => lock(&filled.0).notices.push(format!("{nick} has left: {why}")),
                });
                place
            }
            Source::Relay(address) => {
                let place = format!("{address}NICK");
                thread::spawn(move || {
                    while Arc::strong_count(&filled.0) > 1 {
                        let link = filled.listen(&address);
                        lock(&filled.0).link = link;
                        thread::sleep(RETRY);
                    }
                });
                place
            }
            Source::File(path) => {
                let place = path.display().to_string();
                thread::spawn(move || filled.follow(&path));
                place
            }
        };
        Ok((inbox, place))
    }

    /// By nick.
    pub fn take(&self) -> BTreeMap<String, Post> {
        std::mem::take(&mut lock(&self.0).posts)
    }

    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0).notices)
    }

    pub fn link(&self) -> Link {
        lock(&self.0).link.clone()
    }

    fn put(&self, nick: &str, code: Code) {
        let posts = &mut lock(&self.0).posts;
        let nick = plain_nick(nick);
        let earlier_run = posts.remove(&nick).and_then(|post| post.run);
        if !nick.is_empty() && posts.len() < MOST_NICKS {
            let run = Some(code.clone()).filter(|code| code.caret.is_none()).or(earlier_run);
            posts.insert(nick, Post { latest: code, run });
        }
    }

    fn listen(&self, address: &Address) -> Link {
        let mut socket = Socket::connect(address)?;
        lock(&self.0).link = Ok(());
        while Arc::strong_count(&self.0) > 1 {
            if let Heard::Text(text) = socket.hear()?
                && let Some((nick, code)) = Code::from_message(&text)
            {
                self.put(&nick, code);
            }
        }
        Ok(())
    }

    fn follow(&self, path: &Path) {
        let nick = path.file_stem().unwrap_or_default().to_string_lossy();
        let (mut seen, mut taken) = (Ok(None), None);
        while Arc::strong_count(&self.0) > 1 {
            let contents = FileRequest::Script(path.into()).read(&Disk);
            if std::mem::replace(&mut seen, contents.clone()) == contents && taken.as_ref() != Some(&contents) {
                let text = contents.clone().and_then(|bytes| source_text(&bytes.ok_or("it is not there yet")?));
                let code = text.and_then(|text| match Code::from_file(&text) {
                    // ticws empties it at each ping.
                    None if !text.is_empty() => Err("it does not start with `-- pos: X,Y`".into()),
                    code => Ok(code),
                });
                let link = code.map(|code| code.into_iter().for_each(|code| self.put(&nick, code)));
                lock(&self.0).link = link;
                taken = Some(contents);
            }
            thread::sleep(FILE_POLL);
        }
    }
}
