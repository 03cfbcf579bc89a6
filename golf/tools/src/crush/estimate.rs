//! About what a text would pack to, quickly enough for a search to ask at each step.

use rustc_hash::FxHashSet;

use super::phrases::Text;
use super::search;
use crate::anneal::Price;

/// Prices are in eighths of a byte.
const BYTE: usize = 8;
/// A phrase costs a token where it first stands, and another in the dictionary.
const NEW_PHRASE: usize = 2 * BYTE;
/// Each character that the text has is one token less.
const CHARACTER: usize = 3;
/// If the text had no characters of its own.
const MOST_TOKENS: usize = 122;
/// So many earlier places are tried for a repeat.
const REACH: usize = 24;
const NONE: u16 = u16::MAX;

/// It chooses phrases as the packer starts by doing, and leaves out the stub.
pub(crate) struct Greedy;

impl Price for Greedy {
    fn of(&mut self, text: &[u8]) -> usize {
        let characters = distinct_characters(text);
        let text = Text::new(&String::from_utf8_lossy(text), '\'');
        let mut dictionary = search::best(&text, &vec![0; MOST_TOKENS.saturating_sub(characters).max(1)], None);
        BYTE * dictionary.size() as usize + CHARACTER * characters
    }
}

fn distinct_characters(text: &[u8]) -> usize {
    text.iter().fold(0u128, |seen, &byte| seen | 1 << (byte & 127)).count_ones() as usize
}

/// It goes through the text once, and takes the longest repeat at each place for a phrase. That is far quicker.
#[derive(Default)]
pub(crate) struct Estimate {
    /// The last place of each pair of bytes, and the one before each place.
    heads: Vec<u16>,
    earlier: Vec<u16>,
    phrases: FxHashSet<(u16, usize)>,
}

fn pair(text: &[u8], place: usize) -> usize {
    usize::from(text[place] & 127) << 7 | usize::from(text[place + 1] & 127)
}

impl Price for Estimate {
    fn of(&mut self, text: &[u8]) -> usize {
        let text = &text[..text.len().min(NONE.into())];
        self.heads.clear();
        self.heads.resize(1 << 14, NONE);
        self.earlier.clear();
        let places = 0..text.len().saturating_sub(1);
        self.earlier.extend(places.map(|place| std::mem::replace(&mut self.heads[pair(text, place)], place as u16)));
        self.phrases.clear();
        let mut price = CHARACTER * distinct_characters(text);
        let mut place = 0;
        while place < text.len() {
            let before = |&source: &u16| self.earlier.get(usize::from(source)).copied().filter(|&it| it != NONE);
            let sources = std::iter::successors(before(&(place as u16)), before).take(REACH);
            let common =
                |source: u16| text[source.into()..place].iter().zip(&text[place..]).take_while(|(a, b)| a == b).count();
            // Of equal repeats the earliest counts, so that a phrase is known again.
            let (length, source) =
                sources.map(|source| (common(source), source)).max_by_key(|it| it.0).unwrap_or((1, NONE));
            let plain = BYTE * length.max(1);
            let packed = BYTE + if self.phrases.insert((source, length)) { NEW_PHRASE } else { 0 };
            // A short repeat pays only if it comes often, so it gets a little credit for the chance.
            price += packed.min(plain - length.saturating_sub(1));
            place += length.max(1);
        }
        price
    }
}
