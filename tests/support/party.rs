//! Coders and listeners at a relay on loopback, which speak as ticws does.

use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::Folder;
use super::stage::{Stage, eventually};

pub struct Client(pub WebSocket<TcpStream>, String);

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A host with a relay of its own, and the port of that.
pub fn serve(folder: Folder, flags: &str) -> (Stage, u16) {
    let stage = Stage::open(folder, &format!("party --serve 0 {flags}"));
    stage.wait_for_text("stderr", 0, "/ROOM");
    let said = stage.folder.read("stderr");
    let port = said.split_once("ws://127.0.0.1:").unwrap().1.split('/').next().unwrap().parse().unwrap();
    (stage, port)
}

impl Client {
    /// `path` is `ROOM/NICK`.
    pub fn try_join(port: u16, path: &str) -> Option<Self> {
        let stream = TcpStream::connect(("127.0.0.1", port)).ok()?;
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Some(Self(tungstenite::client(format!("ws://127.0.0.1:{port}/{path}"), stream).ok()?.0, path.into()))
    }

    pub fn join(port: u16, path: &str) -> Self {
        eventually("the relay", || Self::try_join(port, path))
    }

    /// It takes the echo, so that the relay does not find it slow.
    pub fn send(&mut self, place: &str, code: &str) {
        let message = json!({ "s": "tic80", "id": self.1, "data": format!("-- pos: {place}\n{code}") }).to_string();
        self.0.send(message.as_str().into()).unwrap();
        while self.hear() != message {}
    }

    pub fn run(&mut self, code: &str) {
        self.send("1,1", code);
        self.send("0,0", code);
    }

    pub fn hear(&mut self) -> String {
        loop {
            if let Message::Text(text) = self.0.read().unwrap() {
                return text.as_str().into();
            }
        }
    }

    /// TIC-80's file, from the next message.
    pub fn hear_file(&mut self) -> String {
        let message: Value = serde_json::from_str(&self.hear()).unwrap();
        assert_eq!(message["s"], "tic80");
        message["data"].as_str().unwrap().into()
    }
}
