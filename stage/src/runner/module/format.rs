//! Tells a module by its content, since on the Amiga a name such as `mod.tune` has no ending.

use std::fmt;

use serde::{Deserialize, Serialize};

const TITLE: usize = 20;
const SAMPLE_HEADER: usize = 30;
const ORDERS: usize = 128;
const LOUDEST: u8 = 64;
const MOD_TAGS: [&[u8; 4]; 17] = [
    b"M.K.", b"M!K!", b"M&K!", b"N.T.", b"FEST", b"NSMS", b"LARD", b"PATT", b"FLT4", b"FLT8", b"EXO4", b"EXO8",
    b"CD81", b"OKTA", b"OCTA", b"TDZ2", b"TDZ3",
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ModuleFormat {
    Mod,
    Xm,
    S3m,
    It,
}

impl ModuleFormat {
    /// How many of a file's first bytes `of` looks at.
    pub const HEAD: usize = 1084;

    pub fn of(head: &[u8]) -> Option<Self> {
        let has = |at: usize, mark: &[u8]| head.get(at..at + mark.len()) == Some(mark);
        // A MOD or an S3M starts with its title, and has its mark where these formats may hold anything.
        let is_recording =
            has(8, b"WAVE") || has(0, b"OggS\0") || has(0, b"fLaC") || matches!(head, [b'I', b'D', b'3', 2..=4, ..]);
        if is_recording {
            None
        } else if head.get(..16).is_some_and(|mark| mark.eq_ignore_ascii_case(b"Extended Module:")) {
            Some(Self::Xm)
        } else if has(44, b"SCRM") {
            Some(Self::S3m)
        } else if has(0, b"IMPM") {
            Some(Self::It)
        } else {
            (head.get(Self::HEAD - 4..Self::HEAD).is_some_and(is_mod_tag) || is_soundtracker(head)).then_some(Self::Mod)
        }
    }
}

impl fmt::Display for ModuleFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Mod => "MOD",
            Self::Xm => "XM",
            Self::S3m => "S3M",
            Self::It => "IT",
        })
    }
}

fn is_mod_tag(tag: &[u8]) -> bool {
    let counts_channels =
        matches!(tag, [b'1'..=b'9', b'C', b'H', b'N'] | [b'0'..=b'9', b'0'..=b'9', b'C', b'H' | b'N']);
    counts_channels || MOD_TAGS.iter().any(|known| known[..] == *tag)
}

/// The first MODs, with 15 samples, have no tag. So each number in the header must be one that they could hold.
fn is_soundtracker(head: &[u8]) -> bool {
    const SAMPLES_END: usize = TITLE + 15 * SAMPLE_HEADER;
    const PATTERNS: u8 = 64;
    let Some([length, _tempo, orders @ ..]) = head.get(SAMPLES_END..SAMPLES_END + 2 + ORDERS) else { return false };
    let samples = || head[TITLE..SAMPLES_END].chunks(SAMPLE_HEADER);
    (1..=ORDERS).contains(&usize::from(*length))
        && orders.iter().all(|&pattern| pattern < PATTERNS)
        && samples().all(|sample| matches!(sample, [.., 0, 0..=LOUDEST, _, _, _, _]))
        && samples().any(|sample| matches!(sample, [.., 1..=LOUDEST, _, _, _, _]))
}
