//! A set of phrases, and the cheapest way to spell a text, and each phrase, with them.

use std::ops::Range;

const LONGEST_PHRASE: usize = 255;

pub(super) struct Text {
    pub characters: Vec<char>,
    /// The bytes that each takes in a string.
    weights: Vec<u32>,
    /// The places in the order of what follows them, each place's rank in that, and how much each shares with the one
    /// before.
    sorted: Vec<usize>,
    ranks: Vec<usize>,
    shared: Vec<usize>,
}

/// The same wherever it occurs: the rank of its first place, and its length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Phrase {
    rank: usize,
    pub length: usize,
}

impl Text {
    pub fn new(code: &str, quote: char) -> Self {
        let characters: Vec<char> = code.chars().collect();
        let weights =
            characters.iter().map(|&c| crate::javascript::escaped(&c.to_string(), quote).len() as u32).collect();
        let after = |place: usize| &characters[place..characters.len().min(place + LONGEST_PHRASE)];
        let (mut sorted, mut ranks): (Vec<usize>, _) = ((0..characters.len()).collect(), vec![0; characters.len()]);
        sorted.sort_by_cached_key(|&place| after(place));
        sorted.iter().enumerate().for_each(|(rank, &place)| ranks[place] = rank);
        let common = |pair: &[usize]| after(pair[0]).iter().zip(after(pair[1])).take_while(|(a, b)| a == b).count();
        let shared = [0].into_iter().chain(sorted.windows(2).map(common)).chain([0]).collect();
        Self { characters, weights, sorted, ranks, shared }
    }

    /// The length of the longest phrase that starts here and elsewhere too.
    pub fn longest_at(&self, place: usize) -> usize {
        self.shared[self.ranks[place]].max(self.shared[self.ranks[place] + 1])
    }

    /// Nothing, unless it occurs twice.
    pub fn phrase(&self, place: usize, length: usize) -> Option<Phrase> {
        (place < self.characters.len() && (2..=self.longest_at(place)).contains(&length)).then(|| {
            let rank = (0..=self.ranks[place]).rfind(|&rank| self.shared[rank] < length).unwrap_or(0);
            Phrase { rank, length }
        })
    }

    pub fn places(&self, Phrase { rank, length }: Phrase) -> &[usize] {
        &self.sorted[rank..=rank + self.shared[rank + 1..].iter().take_while(|&&shared| shared >= length).count()]
    }

    /// Those that would lose a place by growing at either end.
    pub fn maximal_phrases(&self) -> Vec<Phrase> {
        let mut all: Vec<_> =
            (1..self.sorted.len()).filter_map(|rank| self.phrase(self.sorted[rank], self.shared[rank])).collect();
        all.sort();
        all.dedup();
        let before = |place: usize| place.checked_sub(1).map(|place| self.characters[place]);
        all.retain(|&phrase| self.places(phrase).windows(2).any(|pair| before(pair[0]) != before(pair[1])));
        all
    }
}

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Plain(char),
    /// By its place among the phrases, shortest first.
    Token(usize),
}

#[derive(Clone)]
pub(super) struct Dictionary<'a> {
    pub text: &'a Text,
    pub phrases: Vec<Phrase>,
    pub occurrences: usize,
    /// The lengths of the phrases that start at each place.
    starts: Vec<Vec<u8>>,
    /// The bytes that it takes to spell the rest, from each place.
    rest: Vec<u32>,
}

impl<'a> Dictionary<'a> {
    pub fn new(text: &'a Text) -> Self {
        let length = text.characters.len();
        Self { text, phrases: Vec::new(), occurrences: 0, starts: vec![Vec::new(); length], rest: vec![0; length + 1] }
    }

    /// Adds it, or removes it if it is there.
    pub fn toggle(&mut self, phrase: Phrase) {
        let found = self.phrases.iter().position(|&known| known == phrase);
        let length = phrase.length as u8;
        match found {
            Some(index) => drop(self.phrases.swap_remove(index)),
            None => self.phrases.push(phrase),
        }
        let places = self.text.places(phrase);
        self.occurrences =
            if found.is_some() { self.occurrences - places.len() } else { self.occurrences + places.len() };
        for &place in places {
            match found {
                Some(_) => self.starts[place].retain(|&known| known != length),
                None => self.starts[place].push(length),
            }
        }
    }

    fn span(&self, phrase: Phrase) -> Range<usize> {
        let start = self.text.sorted[phrase.rank];
        start..start + phrase.length
    }

    /// The bytes for a span, by phrases that are shorter than it.
    fn spell(&mut self, span: Range<usize>) -> u32 {
        let rest = &mut self.rest[span.start..=span.end];
        let mut cheapest = 0;
        let starts = &self.starts[span.clone()];
        let weights = &self.text.weights[span.clone()];
        rest[span.len()] = 0;
        for (place, (lengths, weight)) in starts.iter().zip(weights).enumerate().rev() {
            cheapest += weight;
            for &length in lengths.iter().filter(|&&length| usize::from(length) < span.len()) {
                cheapest = cheapest.min(rest.get(place + usize::from(length)).map_or(u32::MAX, |rest| rest + 1));
            }
            rest[place] = cheapest;
        }
        cheapest
    }

    /// The bytes for the text, and for each phrase with its token.
    pub fn size(&mut self) -> u32 {
        let phrases: u32 = (0..self.phrases.len()).map(|index| 1 + self.spell(self.span(self.phrases[index]))).sum();
        phrases + self.spell(0..self.starts.len())
    }

    /// Each phrase, shortest first, and last the text.
    pub fn spelt(mut self) -> Vec<Vec<Symbol>> {
        self.phrases.sort_by_cached_key(|phrase| (phrase.length, phrase.rank));
        let spans: Vec<_> =
            self.phrases.iter().map(|&phrase| self.span(phrase)).chain(std::iter::once(0..self.starts.len())).collect();
        let symbols = |span: Range<usize>| {
            self.spell(span.clone());
            let mut symbols = Vec::new();
            let mut place = span.start;
            while place < span.end {
                let fits = |&length: &usize| length < span.len() && place + length <= span.end;
                let lengths = self.starts[place].iter().map(|&length| usize::from(length)).filter(fits);
                let length = lengths.filter(|length| self.rest[place + length] + 1 == self.rest[place]).max();
                let phrase = length.and_then(|length| self.text.phrase(place, length));
                let token = self.phrases.iter().position(|&known| Some(known) == phrase);
                symbols.push(token.map_or(Symbol::Plain(self.text.characters[place]), Symbol::Token));
                place += length.unwrap_or(1);
            }
            symbols
        };
        spans.into_iter().map(symbols).collect()
    }
}
