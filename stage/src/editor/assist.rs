//! Completion, and help on the call that the cursor is in.

use std::ops::Range;

use adit_engine::effect::{Word, WordPlace};
use adit_engine::syntax::{self, Token, TokenKind};

use super::Editor;
use super::buffer::Run;

pub(super) const MOST_CHOICES: usize = 6;
/// How many tokens back the open call is looked for.
const REACH: usize = 2000;

pub(super) struct Completion {
    pub start: usize,
    pub choices: Vec<Word>,
    pub chosen: usize,
}

impl Editor {
    fn spelling(&self, token: &Token) -> &str {
        &self.text()[token.span.clone()]
    }

    /// The innermost function of the API whose brackets are open at a place.
    fn open_call(&self, place: usize) -> Option<&Word> {
        let tokens = syntax::before(&self.tokens.1, place);
        let mut depth = 0;
        tokens.windows(2).rev().take(REACH).find_map(|pair| {
            depth += match self.spelling(&pair[1]) {
                ")" | "}" => 1,
                "(" | "{" => -1,
                _ => 0,
            };
            let name = (depth < 0).then(|| self.spelling(&pair[0]))?;
            depth = 0;
            self.vocabulary
                .iter()
                .find(|word| word.name == name && matches!(word.place, WordPlace::Anywhere | WordPlace::Member))
        })
    }

    /// For a string that starts here: the names that its field takes, or all of them if it belongs to no field.
    fn quoted_places(&self, start: usize) -> Vec<WordPlace> {
        let is_listed = |token: &&Token| token.kind == TokenKind::Text || ["{", ","].contains(&self.spelling(token));
        let mut before =
            syntax::before(&self.tokens.1, start).iter().rev().skip_while(is_listed).map(|it| self.spelling(it));
        let field = before.next().filter(|&sign| sign == "=").and(before.next());
        let is_field =
            self.vocabulary.iter().any(|it| matches!(it.place, WordPlace::FieldOf(_)) && field == Some(&it.name));
        let fits = |place: &WordPlace| matches!(place, WordPlace::ValueOf(name) if !is_field || field == Some(name));
        let mut places: Vec<_> = self.vocabulary.iter().map(|word| word.place.clone()).filter(fits).collect();
        places.dedup();
        places
    }

    pub(super) fn is_in_string(&mut self) -> bool {
        self.refresh();
        let cursor = self.buffer.cursor();
        syntax::before(&self.tokens.1, cursor).last().is_some_and(|token| {
            let text = self.spelling(token);
            let is_open = text.len() == 1 || !text.ends_with(['"', '\'']);
            self.selection().is_empty()
                && text.starts_with(['"', '\''])
                && (cursor < token.span.end || cursor == token.span.end && is_open)
        })
    }

    /// It takes a name if only one fits, and else lists them.
    pub(super) fn complete_quoted(&mut self) {
        self.suggest(true);
        if let Some(completion) = self.completion.take_if(|completion| completion.choices.len() == 1) {
            self.complete(completion);
        }
    }

    /// The words that may start at a place, the likeliest first.
    fn words_at(&self, start: usize) -> Vec<&Word> {
        let last = syntax::before(&self.tokens.1, start).last();
        let places = match last.map(|token| (token, self.spelling(token))) {
            Some((token, text)) if token.kind == TokenKind::Text && (token.span.end > start || text.len() == 1) => {
                self.quoted_places(token.span.start)
            }
            Some((token, _)) if token.span.end > start => Vec::new(),
            Some((_, ".")) => vec![WordPlace::Member, WordPlace::Anywhere],
            _ => vec![WordPlace::Anywhere],
        };
        let owner =
            last.filter(|token| ["{", ",", ";"].contains(&self.spelling(token))).and_then(|_| self.open_call(start));
        let is_field =
            |word: &&Word| matches!(word.place, WordPlace::FieldOf(name) if owner.is_some_and(|it| it.name == name));
        let others = places.iter().flat_map(|place| self.vocabulary.iter().filter(move |word| word.place == *place));
        self.vocabulary.iter().filter(is_field).chain(others).collect()
    }

    /// Without a number that golfed code has put right before it.
    fn word_at_cursor(&self) -> Range<usize> {
        let word = self.buffer.word(self.buffer.cursor());
        let name = syntax::before(&self.tokens.1, word.end).last().filter(|token| token.kind == TokenKind::Name);
        word.start.max(name.map_or(0, |token| token.span.start).min(self.buffer.cursor()))..word.end
    }

    /// Unasked, it waits for two letters, and offers nothing for a word that is whole.
    pub(super) fn suggest(&mut self, is_asked: bool) {
        self.refresh();
        let cursor = self.buffer.cursor();
        let word = self.word_at_cursor();
        let typed = &self.text()[word.start..cursor];
        if !is_asked && (typed.len() < 2 || word.end > cursor) {
            return;
        }
        let mut choices: Vec<Word> =
            self.words_at(word.start).into_iter().filter(|it| it.name.starts_with(typed)).cloned().collect();
        if choices.first().is_some_and(|choice| choice.place == WordPlace::Member) {
            choices.retain(|choice| choice.place == WordPlace::Member);
        } else if syntax::before(&self.tokens.1, cursor)
            .last()
            .is_some_and(|token| matches!(token.kind, TokenKind::Name | TokenKind::Keyword))
        {
            let names = self.tokens.1.iter().filter(|token| token.kind == TokenKind::Name && token.span != word);
            let names = syntax::keywords(self.language).chain(names.map(|token| self.spelling(token)));
            for name in names.filter(|name| name.starts_with(typed)) {
                if choices.len() < 4 * MOST_CHOICES && choices.iter().all(|choice| choice.name != name) {
                    choices.push(Word {
                        name: name.into(),
                        signature: name.into(),
                        help: String::new(),
                        place: WordPlace::Anywhere,
                    });
                }
            }
        }
        let is_whole = !is_asked && choices.iter().any(|choice| choice.name == typed);
        self.completion =
            (!choices.is_empty() && !is_whole).then_some(Completion { start: word.start, choices, chosen: 0 });
    }

    pub(super) fn complete(&mut self, Completion { start, choices, chosen }: Completion) {
        let name = &choices[chosen].name;
        let whole = start..self.buffer.word(self.buffer.cursor()).end;
        let end = if self.text()[whole.clone()] == *name { whole.end } else { self.buffer.cursor() };
        self.buffer.replace(start..end, name, Run::Alone);
    }

    /// The choice in the list, the word at the cursor, or else the call around it.
    pub(super) fn topic(&self) -> Option<&Word> {
        if let Some(completion) = &self.completion {
            return Some(&completion.choices[completion.chosen]).filter(|word| !word.help.is_empty());
        }
        let word = self.word_at_cursor();
        let named = self.words_at(word.start).into_iter().find(|it| it.name == self.text()[word.clone()]);
        named.or_else(|| self.open_call(self.buffer.cursor()))
    }
}
