//! Bytes as the text of an element.
//!
//! A browser turns CR into LF and NUL into U+FFFD, and reads some `<` and `&` as markup. Each needs an escape of a few
//! bytes. So all bytes are first XORed with the number that makes those the rarest.

/// It takes U+FFFD to 0, and leaves the other characters as they are.
const NUL_MODULUS: &str = "%65533";
/// Unlike the lower-case names, these are the start of no other.
const LESS: &[u8] = b"&LT";
const AND: &[u8] = b"&AMP";
const CR: &[u8] = b"&#13";
/// A byte keeps only the low bits of its character.
const NUL: &[u8] = b"&#256";

#[derive(Clone, Copy)]
pub(super) struct Encoding {
    mask: u8,
    escapes_nul: bool,
}

impl Encoding {
    pub fn shortest_for(stream: &[u8]) -> Self {
        let all = (0..=u8::MAX).flat_map(|mask| [true, false].map(|escapes_nul| Self { mask, escapes_nul }));
        let mut places: [Vec<usize>; 256] = std::array::from_fn(|_| Vec::new());
        stream.iter().enumerate().for_each(|(place, &byte)| places[usize::from(byte)].push(place));
        let cost = |encoding: &Self| {
            let special = b"\0\r<&".iter().flat_map(|byte| &places[usize::from(byte ^ encoding.mask)]);
            let escapes = special.filter_map(|&place| encoding.escape(stream, place));
            encoding.arithmetic().len() + escapes.map(|escape| escape.len() - 1).sum::<usize>()
        };
        all.min_by_key(cost).unwrap_or(Self { mask: 0, escapes_nul: true })
    }

    /// What a stub does to a character's code.
    pub fn arithmetic(self) -> String {
        let mask = if self.mask == 0 { String::new() } else { format!("^{}", self.mask) };
        format!("{}{mask}", if self.escapes_nul { "" } else { NUL_MODULUS })
    }

    pub fn of_stub(stub: &str) -> Option<Self> {
        let (_, arithmetic) = stub.split_once("charCodeAt()")?;
        let (arithmetic, _) = arithmetic.split_once(')')?;
        let mask = arithmetic.split_once('^').map_or(Some(0), |(_, mask)| mask.parse().ok())?;
        Some(Self { mask, escapes_nul: !arithmetic.starts_with(NUL_MODULUS) })
    }

    fn escape(self, stream: &[u8], place: usize) -> Option<Vec<u8>> {
        // A space stands for the end.
        let [byte, next, after_next] =
            [0, 1, 2].map(|step| stream.get(place + step).map_or(b' ', |byte| byte ^ self.mask));
        let numbered =
            |escape: &[u8]| [escape, if next.is_ascii_digit() || next == b';' { b";" } else { b"" }].concat();
        match byte {
            b'\r' => Some(numbered(CR)),
            // At the start of a text, a browser may drop it.
            b'\0' if self.escapes_nul || place == 0 => Some(numbered(NUL)),
            b'<' if next.is_ascii_alphabetic() || b"!/?".contains(&next) => Some(LESS.into()),
            b'&' if next == b'#' || next.is_ascii_alphabetic() && after_next.is_ascii_alphanumeric() => {
                Some(AND.into())
            }
            _ => None,
        }
    }

    pub fn encode(self, stream: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        for (place, byte) in stream.iter().enumerate() {
            match self.escape(stream, place) {
                Some(escape) => text.extend(escape),
                None => text.push(byte ^ self.mask),
            }
        }
        text
    }

    pub fn decode(self, mut text: &[u8]) -> Vec<u8> {
        let mut stream = Vec::new();
        while let Some((&first, after_first)) = text.split_first() {
            let escapes = [(LESS, b'<'), (AND, b'&'), (CR, b'\r'), (NUL, b'\0')];
            let escaped = escapes.into_iter().find_map(|(escape, byte)| Some((byte, text.strip_prefix(escape)?)));
            let (byte, rest) =
                escaped.map_or((first, after_first), |(byte, rest)| (byte, rest.strip_prefix(b";").unwrap_or(rest)));
            stream.push(byte ^ self.mask);
            text = rest;
        }
        stream
    }
}
