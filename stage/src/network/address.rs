//! A place at a relay: `ws://HOST:PORT/ROOM/NICK`. With no nick, it hears the whole room.

use std::fmt;
use std::ops::RangeInclusive;

const ROOM_LENGTHS: RangeInclusive<usize> = 3..=64;
const LONGEST_NICK: usize = 16;

#[derive(Clone, Debug)]
pub struct Address {
    /// With its port.
    pub(super) host: String,
    pub(super) room: String,
    pub(super) nick: String,
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// What a relay would take, whatever a message calls its sender.
pub(crate) fn plain_nick(nick: &str) -> String {
    nick.chars().take(LONGEST_NICK).map(|character| if is_plain(character) { character } else { '_' }).collect()
}

pub(super) fn room_and_nick(path: &str) -> Result<(&str, &str), &'static str> {
    match path.split_once('/').unwrap_or((path, "")) {
        (room, _) if !ROOM_LENGTHS.contains(&room.len()) || !room.chars().all(is_plain) => {
            Err("a room is 3 to 64 letters, digits or _")
        }
        (_, nick) if nick != plain_nick(nick) => Err("a nick is up to 16 letters, digits or _"),
        names => Ok(names),
    }
}

impl Address {
    pub fn of_coder(text: &str) -> Result<Self, String> {
        Some(Self::read(text)?)
            .filter(|it| !it.nick.is_empty())
            .ok_or("it needs your nick: ws://HOST:PORT/ROOM/NICK".into())
    }

    pub fn of_room(text: &str) -> Result<Self, String> {
        Some(Self::read(text)?).filter(|it| it.nick.is_empty()).ok_or("leave the nick out: ws://HOST:PORT/ROOM".into())
    }

    fn read(text: &str) -> Result<Self, &'static str> {
        const FORM: &str = "write it as ws://HOST:PORT/ROOM, and for a coder add /NICK";
        let (host, path) = match text.split_once("://") {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("ws") => rest.split_once('/').ok_or(FORM)?,
            Some((scheme, _)) if scheme.eq_ignore_ascii_case("wss") => return Err("adit speaks ws://, and not wss://"),
            _ => return Err(FORM),
        };
        host.rsplit_once(':').filter(|(name, port)| !name.is_empty() && port.parse::<u16>().is_ok()).ok_or(FORM)?;
        let (room, nick) = room_and_nick(path)?;
        Ok(Self { host: host.into(), room: room.into(), nick: nick.into() })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "ws://{}/{}/{}", self.host, self.room, self.nick)
    }
}
