//! One WebSocket, at either end. Its thread reads and writes in turn.

use std::io::ErrorKind;
use std::net::{TcpStream, ToSocketAddrs};
use std::thread;
use std::time::{Duration, Instant};

use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, Utf8Bytes, WebSocket};

use super::{Address, LONGEST_MESSAGE};

/// Between two attempts to connect.
pub(super) const RETRY: Duration = Duration::from_millis(500);
/// For each step of connecting.
const PATIENCE: Duration = Duration::from_secs(5);
/// In bytes. A peer that is further behind is dropped.
const MOST_UNSENT: usize = 2 << 20;
/// Between two looks, while nothing comes.
const TURN: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub(super) struct Pings {
    pub every: Duration,
    /// A peer that has not answered for so long is gone.
    pub patience: Duration,
}

pub(super) enum Heard {
    Nothing,
    Text(Utf8Bytes),
    /// Such as a ping, which has been answered.
    Other,
}

pub(super) struct Socket {
    socket: WebSocket<TcpStream>,
    pings: Pings,
    pinged: Instant,
    answered: Instant,
}

/// Sets a stream up for its handshake.
pub(super) fn prepare(stream: &TcpStream) -> std::io::Result<Option<WebSocketConfig>> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let limit = Some(LONGEST_MESSAGE);
    Ok(Some(
        WebSocketConfig::default()
            .read_buffer_size(4096)
            .max_write_buffer_size(MOST_UNSENT)
            .max_message_size(limit)
            .max_frame_size(limit),
    ))
}

impl Socket {
    pub fn new(socket: WebSocket<TcpStream>, pings: Pings) -> Result<Self, String> {
        socket.get_ref().set_nonblocking(true).map_err(|error| error.to_string())?;
        Ok(Self { socket, pings, pinged: Instant::now(), answered: Instant::now() })
    }

    pub fn connect(address: &Address) -> Result<Self, String> {
        let mut stream = Err(ErrorKind::NotFound.into());
        for place in address.host.to_socket_addrs().map_err(|_| "no such host")? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&place, PATIENCE));
        }
        let stream = stream.map_err(|error: std::io::Error| error.kind().to_string())?;
        let settings = prepare(&stream).map_err(|error| error.to_string())?;
        let (socket, _) = tungstenite::client::client_with_config(address.to_string(), stream, settings)
            .map_err(|_| "it does not answer as a relay")?;
        Self::new(socket, Pings { every: PATIENCE, patience: 3 * PATIENCE })
    }

    pub fn send(&mut self, text: impl Into<Utf8Bytes>) -> Result<(), String> {
        unless_blocked(self.socket.send(Message::Text(text.into()))).map(drop)
    }

    /// It waits for a moment at most.
    pub fn hear(&mut self) -> Result<Heard, String> {
        if self.answered.elapsed() > self.pings.patience {
            return Err("it has stopped answering".into());
        } else if self.pinged.elapsed() > self.pings.every {
            self.pinged = Instant::now();
            unless_blocked(self.socket.send(Message::Ping(Default::default())))?;
        }
        unless_blocked(self.socket.flush())?;
        Ok(match unless_blocked(self.socket.read())? {
            Some(Message::Text(text)) => Heard::Text(text),
            Some(Message::Binary(bytes)) => bytes.try_into().map_or(Heard::Other, Heard::Text),
            Some(Message::Pong(_)) => {
                self.answered = Instant::now();
                Heard::Other
            }
            Some(_) => Heard::Other,
            None => {
                thread::sleep(TURN);
                Heard::Nothing
            }
        })
    }
}

/// A write that is blocked goes out with a later flush.
fn unless_blocked<T>(outcome: Result<T, Error>) -> Result<Option<T>, String> {
    match outcome {
        Ok(done) => Ok(Some(done)),
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        Err(Error::Capacity(_)) => Err(format!("a message had more than {} KiB", LONGEST_MESSAGE >> 10)),
        Err(_) => Err("the connection was lost".into()),
    }
}
