//! A relay that behaves as Alkama's BonzomaticServer. A coder's text goes to all with that room and nick, the sender
//! too, and to those with no nick. Nothing is kept for latecomers.

use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tungstenite::http::StatusCode;
use tungstenite::{Utf8Bytes, WebSocket};

use super::Link;
use super::address::room_and_nick;
use super::socket::{Heard, Pings, RETRY, Socket, prepare};
use crate::locking::lock;

const MOST_CLIENTS: usize = 256;
/// A client that is so many messages behind is dropped.
const QUEUE: usize = 256;
/// After each message, its sender must wait this long. So a flood backs up at its source.
const PAUSE: Duration = Duration::from_millis(25);
const PINGS: Pings = Pings { every: Duration::from_secs(54), patience: Duration::from_secs(60) };

struct Client {
    room: String,
    nick: String,
    queue: SyncSender<Utf8Bytes>,
}

struct Relay<F> {
    clients: Mutex<Vec<Arc<Client>>>,
    /// It gets the nick and the text of every message, and why a coder has left.
    overhear: F,
}

pub(super) fn serve(listener: TcpListener, overhear: impl Fn(&str, Result<&str, &str>) + Send + Sync + 'static) {
    let relay = Arc::new(Relay { clients: Mutex::default(), overhear });
    thread::spawn(move || {
        for stream in listener.incoming() {
            match stream {
                Ok(stream) if Arc::strong_count(&relay) <= MOST_CLIENTS => {
                    let relay = relay.clone();
                    thread::Builder::new().spawn(move || relay.attend(stream)).ok();
                }
                Ok(_) => {}
                Err(_) => thread::sleep(RETRY),
            }
        }
    });
}

impl<F: Fn(&str, Result<&str, &str>)> Relay<F> {
    fn attend(&self, stream: TcpStream) -> Option<()> {
        let (queue, waiting) = mpsc::sync_channel(QUEUE);
        let mut joined = None;
        // It joins before it is answered, so that it misses nothing that is sent after that.
        #[allow(clippy::result_large_err)]
        let join = |request: &Request, response: Response| {
            let path = request.uri().path().strip_prefix('/').filter(|path| path.contains('/'));
            let (room, nick) = path.map_or(Err("the path is /ROOM/NICK"), room_and_nick).map_err(refusal)?;
            let client = Arc::new(Client { room: room.into(), nick: nick.into(), queue });
            joined = Some(Arc::downgrade(&client));
            lock(&self.clients).push(client);
            Ok(response)
        };
        let settings = prepare(&stream).ok()?;
        let socket = tungstenite::accept_hdr_with_config(stream, join, settings).ok();
        let client = joined?;
        let outcome = socket.map(|socket| self.converse(socket, &client, &waiting));
        if let (Some(Err(why)), Some(client)) = (outcome, client.upgrade().filter(|client| !client.nick.is_empty())) {
            (self.overhear)(&client.nick, Err(&why));
        }
        lock(&self.clients).retain(|other| Arc::as_ptr(other) != client.as_ptr());
        Some(())
    }

    /// Until the connection fails, or the client is dropped from the list.
    fn converse(&self, socket: WebSocket<TcpStream>, client: &Weak<Client>, waiting: &Receiver<Utf8Bytes>) -> Link {
        let mut socket = Socket::new(socket, PINGS)?;
        while let Some(client) = client.upgrade() {
            let heard = socket.hear()?;
            if let Heard::Text(text) = &heard {
                self.pass_on(&client, text);
            }
            waiting.try_iter().take(QUEUE).try_for_each(|text| socket.send(text))?;
            if !matches!(heard, Heard::Nothing) {
                thread::sleep(PAUSE);
            }
        }
        Ok(())
    }

    fn pass_on(&self, sender: &Client, text: &Utf8Bytes) {
        if !sender.nick.is_empty() {
            let hears =
                |client: &Client| client.room == sender.room && (client.nick.is_empty() || client.nick == sender.nick);
            lock(&self.clients).retain(|client| !hears(client) || client.queue.try_send(text.clone()).is_ok());
            (self.overhear)(&sender.nick, Ok(text));
        }
    }
}

fn refusal(why: &str) -> ErrorResponse {
    let mut response = ErrorResponse::new(Some(why.into()));
    *response.status_mut() = StatusCode::NOT_FOUND;
    response
}
