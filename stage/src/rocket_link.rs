//! The connection to a Rocket editor, which is made again whenever it breaks.

use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use adit_engine::effect::tracks::{Key, Tracks};

const GREETING: &[u8] = b"hello, synctracker!";
const ANSWER: &[u8; 12] = b"hello, demo!";
const SET_KEY: u8 = 0;
const DELETE_KEY: u8 = 1;
const GET_TRACK: u8 = 2;
const SET_ROW: u8 = 3;
const PAUSE: u8 = 4;
const SAVE: u8 = 5;

const RETRY: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(2);
/// An editor that has just answered is about to pause the demo at its own row, which no row of ours may overtake.
const SETTLING: Duration = Duration::from_millis(250);
const QUEUE: usize = 4096;
const MOST_KEYS: usize = 1 << 20;

/// What the stage is to do or to say.
pub(crate) enum Event {
    Seek {
        row: i32,
    },
    Pause(bool),
    Save,
    Redraw,
    Connected,
    Lost(String),
    /// One message was left out.
    Ignored(String),
}

enum Message {
    /// With the queue of what is to be sent.
    Connected(SyncSender<Vec<u8>>),
    Key {
        track: u32,
        row: i32,
        key: Option<Key>,
    },
    Event(Event),
}

pub(crate) struct Link {
    incoming: Receiver<Message>,
    outbox: Option<SyncSender<Vec<u8>>>,
    /// A track's index is its place here.
    requested: Vec<String>,
    row: Option<i32>,
    connected: Instant,
    /// They stay when the editor goes.
    pub tracks: Arc<Tracks>,
}

impl Link {
    pub fn new(editor: SocketAddr) -> Self {
        let (sender, incoming) = mpsc::sync_channel(QUEUE);
        thread::spawn(move || {
            let mut last_error = String::new();
            loop {
                if let Ok(stream) = TcpStream::connect_timeout(&editor, PATIENCE) {
                    let Err(error) = talk(&stream, &sender, &mut last_error);
                    stream.shutdown(Shutdown::Both).ok();
                    let why =
                        if error.kind() == io::ErrorKind::Other { error.to_string() } else { "it has gone".into() };
                    if std::mem::replace(&mut last_error, why.clone()) != why {
                        sender.send(Message::Event(Event::Lost(why))).ok();
                    }
                }
                thread::sleep(RETRY);
            }
        });
        Self {
            incoming,
            outbox: None,
            requested: Vec::new(),
            row: None,
            connected: Instant::now(),
            tracks: Arc::default(),
        }
    }

    /// Asks for the tracks that are new.
    pub fn request(&mut self, names: &[String]) {
        let Some(outbox) = &self.outbox else { return };
        for name in names {
            let message = || [&[GET_TRACK], &(name.len() as u32).to_be_bytes()[..], name.as_bytes()].concat();
            if !self.requested.contains(name) && outbox.try_send(message()).is_ok() {
                self.requested.push(name.clone());
                Arc::make_mut(&mut self.tracks).insert(name.clone(), Default::default());
            }
        }
    }

    /// Moves the editor's cursor.
    pub fn show_row(&mut self, row: i32) {
        if let Some(outbox) = &self.outbox
            && self.connected.elapsed() > SETTLING
            && self.row.replace(row) != Some(row)
        {
            outbox.try_send([&[SET_ROW], &row.to_be_bytes()[..]].concat()).ok();
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        let incoming: Vec<Message> = self.incoming.try_iter().take(QUEUE).collect();
        incoming.into_iter().map(|incoming| self.handle(incoming)).collect()
    }

    fn handle(&mut self, incoming: Message) -> Event {
        match incoming {
            Message::Connected(outbox) => {
                self.outbox = Some(outbox);
                self.requested = Vec::new();
                self.row = None;
                self.connected = Instant::now();
                Event::Connected
            }
            Message::Key { track, row, key } => {
                let name = self.requested.get(track as usize);
                let found = name.and_then(|name| Arc::make_mut(&mut self.tracks).get_mut(name));
                match (found, key) {
                    (Some(track), None) => drop(track.keys.remove(&row)),
                    (Some(track), Some(key)) if track.keys.len() < MOST_KEYS => drop(track.keys.insert(row, key)),
                    (Some(_), _) => return Event::Ignored(format!("a track is limited to {MOST_KEYS} keys")),
                    (None, _) => {
                        return Event::Ignored(format!("it sent a key for track {track}, which was not asked for"));
                    }
                }
                Event::Redraw
            }
            Message::Event(event) => {
                if let Event::Seek { row } = event {
                    self.row = Some(row);
                }
                event
            }
        }
    }
}

fn talk(
    mut stream: &TcpStream,
    incoming: &SyncSender<Message>,
    link_error: &mut String,
) -> io::Result<std::convert::Infallible> {
    fn bytes<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        reader.read_exact(&mut bytes).map(|()| bytes)
    }
    let tell = |item| incoming.send(item).map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe));
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(GREETING)?;
    let reader = &mut BufReader::new(stream);
    if !bytes(reader).is_ok_and(|answer| answer == *ANSWER) {
        return Err(io::Error::other("it does not answer as Rocket does"));
    }
    stream.set_read_timeout(None)?;
    link_error.clear();

    let (outbox, messages) = mpsc::sync_channel::<Vec<u8>>(QUEUE);
    let mut writer = stream.try_clone()?;
    thread::spawn(move || messages.iter().try_for_each(|message| writer.write_all(&message)));
    tell(Message::Connected(outbox))?;
    loop {
        tell(match bytes(reader)? {
            [command @ (SET_KEY | DELETE_KEY)] => {
                let track = u32::from_be_bytes(bytes(reader)?);
                let row = i32::from_be_bytes(bytes(reader)?);
                let mut key =
                    || Key::new(f32::from_be_bytes(bytes(reader)?), bytes::<1>(reader)?[0]).map_err(io::Error::other);
                Message::Key { track, row, key: (command == SET_KEY).then(&mut key).transpose()? }
            }
            [SET_ROW] => Message::Event(Event::Seek { row: i32::from_be_bytes(bytes(reader)?) }),
            [PAUSE] => Message::Event(Event::Pause(bytes(reader)? != [0])),
            [SAVE] => Message::Event(Event::Save),
            [other] => return Err(io::Error::other(format!("it sent command {other}, which Rocket does not have"))),
        })?;
    }
}
