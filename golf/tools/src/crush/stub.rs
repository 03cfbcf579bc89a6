//! The loop that expands the phrases: it splits the string at a token, and joins it again with the piece at one end.

use super::phrases::Symbol;
use crate::javascript::{best_quote, escaped, words};

/// A token is one byte, and not NUL.
const CODES: std::ops::Range<u8> = 1..128;
const VARIABLES: &str = "_G$ZYXWVUTSRQ";

/// How the loop finds the tokens.
#[derive(Clone)]
enum Finder {
    /// They are listed.
    List,
    /// They are all that is below this character.
    Below(char),
    /// By a regular expression's class.
    Class(String),
}

pub(super) struct Stubs {
    pub quote: char,
    /// For the string, and for the token.
    names: [char; 2],
    /// For each number of phrases, the shortest finder and its tokens.
    best: Vec<(Finder, Vec<char>)>,
}

impl Stubs {
    pub fn new(code: &str) -> Self {
        let quote = best_quote(code);
        // The program sees these variables, so they are ones that it does not name, if there are any.
        let words: Vec<&str> = words(code).collect();
        let mut names: Vec<char> = VARIABLES.chars().collect();
        names.sort_by_cached_key(|name| words.contains(&&*name.to_string()));
        let is_free = |byte: u8| !code.as_bytes().contains(&byte);
        let is_token = |byte: u8| is_free(byte) && escaped(&char::from(byte).to_string(), quote).len() == 1;
        let tokens_below =
            |end: u8| (CODES.start..end).filter(|&byte| is_token(byte)).map(char::from).collect::<Vec<_>>();

        let mut stubs = Self { quote, names: [names[0], names[1]], best: Vec::new() };
        let lowest = code.chars().min().unwrap_or(' ').min('~');
        let mut choices = vec![(Finder::Below(lowest), tokens_below(lowest as u8))];
        choices.extend(classes(&is_free, &is_token, false));
        // A class of what is not in the text would have to name all of Unicode.
        choices.extend(classes(&is_free, &is_token, true).filter(|_| code.bytes().all(|byte| CODES.contains(&byte))));
        let all = tokens_below(CODES.end);
        for count in 0..=all.len() {
            let enough = choices
                .iter()
                .filter(|(_, tokens)| tokens.len() >= count)
                .cloned()
                .chain([(Finder::List, all.clone())]);
            let shortest = enough.min_by_key(|(finder, tokens)| stubs.around(finder, &tokens[..count], "").len());
            stubs.best.extend(shortest.map(|(finder, tokens)| (finder, tokens[..count].to_vec())));
        }
        stubs
    }

    /// The stub's bytes, for each number of phrases.
    pub fn costs(&self) -> Vec<u32> {
        self.best.iter().map(|(finder, tokens)| self.around(finder, tokens, "").len() as u32).collect()
    }

    /// The phrases come first, shortest first, and then the text.
    pub fn wrap(&self, spelt: &[Vec<Symbol>]) -> String {
        let (text, phrases) = spelt.split_last().map_or((&[][..], spelt), |(text, phrases)| (text, phrases));
        let mut order = Vec::new();
        as_met(text, phrases, &mut order);
        let (finder, tokens) = &self.best[order.len()];
        // That loop meets the tokens as they first stood, so each phrase must come before any use of it.
        let is_in_front = matches!(finder, Finder::Below(_));
        if is_in_front {
            order.sort();
        }
        let token = |phrase: usize| tokens[order.iter().position(|&known| known == phrase).unwrap_or(0)];
        let written = |symbols: &[Symbol]| -> String {
            symbols
                .iter()
                .map(|&it| match it {
                    Symbol::Plain(plain) => plain,
                    Symbol::Token(phrase) => token(phrase),
                })
                .collect()
        };
        let whole = match is_in_front {
            true => order
                .iter()
                .map(|&it| format!("{}{}", written(&phrases[it]), token(it)))
                .chain([written(text)])
                .collect(),
            false => order
                .iter()
                .rev()
                .fold(written(text), |whole, &it| format!("{whole}{}{}", token(it), written(&phrases[it]))),
        };
        self.around(finder, tokens, &whole)
    }

    fn around(&self, finder: &Finder, tokens: &[char], text: &str) -> String {
        let [s, g] = self.names;
        let quoted = |text: &str| format!("{0}{1}{0}", self.quote, escaped(text, self.quote));
        let text = quoted(text);
        let split = format!("with({s}.split({g})){s}=");
        match finder {
            Finder::List => {
                format!("{s}={text};for({g} of{}){split}join(pop());eval({s})", quoted(&String::from_iter(tokens)))
            }
            Finder::Below(lowest) => {
                format!(
                    "for({g} of {s}={text}){split}{g}<{}&&join(shift())||{s};eval({s})",
                    quoted(&lowest.to_string())
                )
            }
            Finder::Class(class) => format!("for({s}={text};{g}=/[{class}]/.exec({s});){split}join(pop());eval({s})"),
        }
    }
}

/// The phrases in the order in which expanding the leftmost token meets them.
fn as_met(symbols: &[Symbol], phrases: &[Vec<Symbol>], order: &mut Vec<usize>) {
    for &symbol in symbols {
        if let Symbol::Token(phrase) = symbol
            && !order.contains(&phrase)
        {
            order.push(phrase);
            as_met(&phrases[phrase], phrases, order);
        }
    }
}

/// For each number of tokens, the shortest class that matches so many, and nothing in the text.
fn classes(
    is_free: &dyn Fn(u8) -> bool,
    is_token: &dyn Fn(u8) -> bool,
    is_negated: bool,
) -> impl Iterator<Item = (Finder, Vec<char>)> {
    let spelt = |byte: u8| match byte {
        b'\n' => "\\n".into(),
        b'\r' => "\\r".into(),
        b'\\' | b']' | b'-' | b'^' => format!("\\{}", char::from(byte)),
        _ => char::from(byte).to_string(),
    };
    let (spellings, free, usable): (Vec<String>, Vec<bool>, Vec<bool>) =
        (0..CODES.end).map(|byte| (spelt(byte), is_free(byte), is_token(byte))).collect();
    // By the first code that is not yet decided, and by the tokens so far, each as a bit.
    let mut best: Vec<Vec<Option<(String, u128)>>> = vec![vec![None; spellings.len()]; spellings.len() + 1];
    best[1][0] = Some((if is_negated { "^" } else { "" }.into(), 0));
    for first in 1..spellings.len() {
        for (class, tokens) in std::mem::take(&mut best[first]).into_iter().flatten() {
            let mut offer = |next: usize, parts: [&str; 3], tokens: u128| {
                let slot = &mut best[next][tokens.count_ones() as usize];
                if slot
                    .as_ref()
                    .is_none_or(|old| old.0.len() > class.len() + parts.iter().map(|it| it.len()).sum::<usize>())
                {
                    *slot = Some((class.clone() + &parts.concat(), tokens));
                }
            };
            if !is_negated || free[first] {
                offer(first + 1, [""; 3], tokens | u128::from(is_negated && usable[first]) << first);
            }
            let mut tokens = tokens;
            for last in (first..spellings.len()).take_while(|&last| is_negated || free[last]) {
                tokens |= u128::from(!is_negated && usable[last]) << last;
                let parts = if last == first {
                    [&*spellings[first], "", ""]
                } else {
                    [&*spellings[first], "-", &spellings[last]]
                };
                offer(last + 1, parts, tokens);
            }
        }
    }
    let listed = |tokens: u128| CODES.filter(|code| tokens >> code & 1 == 1).map(char::from).collect();
    best.pop().into_iter().flatten().flatten().map(move |(class, tokens)| (Finder::Class(class), listed(tokens)))
}
