//! Chooses among the system's fonts as Chromium does on Linux. Three are built in, for a system with none.

use std::collections::HashMap;
use std::sync::Arc;

use fontdb::{Database, Family, ID, Query, Source, Style, Weight};
use skrifa::{FontRef, MetadataProvider};
use unicode_properties::{EmojiStatus, UnicodeEmoji};

use super::face::Face;
use crate::css::Font;

const SERIF: &[&str] = &["times new roman", "liberation serif", "times", "dejavu serif"];
const SANS: &[&str] = &["arial", "liberation sans", "helvetica", "dejavu sans"];
const MONOSPACE: &[&str] = &["dejavu sans mono", "menlo", "consolas", "hack"];
const COURIER: &[&str] = &["courier new", "liberation mono", "hack"];
const SYMBOLS: &[&str] = &["dejavu sans", "dejavu serif", "segoe ui symbol", "apple symbols"];
const EMOJI: &[&str] = &["noto color emoji", "apple color emoji", "segoe ui emoji", "noto emoji"];
const LAST_RESORT: &[&str] = &["ubuntu"];
static BUILT_IN: [&[u8]; 3] = [&adit_fonts::UBUNTU_LIGHT, &adit_fonts::HACK, &adit_fonts::NOTO_EMOJI];

pub(super) struct Fonts {
    database: Database,
    /// Each family's name, by that name in lower case.
    families: HashMap<String, String>,
    pub faces: Vec<Face>,
    loaded: HashMap<ID, Option<usize>>,
    chosen: HashMap<(String, Weight, Style), Option<ID>>,
    fallbacks: HashMap<(char, bool), Option<usize>>,
}

impl Default for Fonts {
    fn default() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        for bytes in BUILT_IN {
            database.load_font_source(Source::Binary(Arc::new(bytes)));
        }
        let names = database.faces().flat_map(|face| &face.families);
        let families = names.map(|(name, _)| (name.to_lowercase(), name.clone())).collect();
        Self {
            database,
            families,
            faces: Vec::new(),
            loaded: HashMap::new(),
            chosen: HashMap::new(),
            fallbacks: HashMap::new(),
        }
    }
}

impl Fonts {
    pub fn primary(&mut self, font: &Font) -> Option<usize> {
        let weight = Weight(font.weight);
        let style = if font.is_italic { Style::Italic } else { Style::Normal };
        let asked = font.families.iter().map(|name| name.to_lowercase()).collect::<Vec<_>>();
        let names = asked.iter().flat_map(|name| [name.as_str()].into_iter().chain(alike(name).iter().copied()));
        let id = names.chain([SERIF, LAST_RESORT].concat()).find_map(|name| self.find(name, weight, style))?;
        self.load(id)
    }

    pub fn face_for(&mut self, cluster: &str, primary: usize) -> usize {
        let Some(first) = cluster.chars().next() else { return primary };
        let is_emoji = cluster.contains('\u{fe0f}') || is_shown_as_emoji(first) && !cluster.contains('\u{fe0e}');
        if !is_emoji && self.faces[primary].has(first) {
            return primary;
        }
        if !self.fallbacks.contains_key(&(first, is_emoji)) {
            let found = self.search(first, is_emoji);
            self.fallbacks.insert((first, is_emoji), found);
        }
        self.fallbacks[&(first, is_emoji)].unwrap_or(primary)
    }

    fn search(&mut self, character: char, is_emoji: bool) -> Option<usize> {
        let names = if is_emoji { [EMOJI, SYMBOLS] } else { [SYMBOLS, EMOJI] }.concat();
        let liked: Vec<ID> = names.iter().filter_map(|name| self.find(name, Weight::NORMAL, Style::Normal)).collect();
        let mut others: Vec<_> = self.database.faces().collect();
        others.sort_by_key(|face| (face.weight.0.abs_diff(400), face.style != Style::Normal, &face.post_script_name));
        let has = |bytes: &[u8], index| {
            FontRef::from_index(bytes, index).is_ok_and(|font| font.charmap().map(character).is_some())
        };
        let mut all = liked.into_iter().chain(others.iter().map(|face| face.id));
        let id = all.find(|&id| self.database.with_face_data(id, has) == Some(true))?;
        self.load(id)
    }

    fn find(&mut self, name: &str, weight: Weight, style: Style) -> Option<ID> {
        let family = self.families.get(name)?;
        let query = Query { families: &[Family::Name(family)], weight, style, ..Query::default() };
        *self.chosen.entry((name.into(), weight, style)).or_insert_with(|| self.database.query(&query))
    }

    fn load(&mut self, id: ID) -> Option<usize> {
        *self.loaded.entry(id).or_insert_with(|| {
            // A face is loaded once, and is of use until the process ends.
            self.faces.push(self.database.with_face_data(id, |bytes, index| Face::new(bytes.to_vec().leak(), index))??);
            Some(self.faces.len() - 1)
        })
    }
}

fn alike(name: &str) -> &'static [&'static str] {
    match name {
        "sans-serif" | "arial" | "helvetica" => SANS,
        "sans" | "system-ui" => SYMBOLS,
        "monospace" | "mono" => MONOSPACE,
        "courier" | "courier new" => COURIER,
        _ => &[],
    }
}

fn is_shown_as_emoji(character: char) -> bool {
    use EmojiStatus::*;
    matches!(
        character.emoji_status(),
        EmojiPresentation
            | EmojiPresentationAndModifierBase
            | EmojiPresentationAndEmojiComponent
            | EmojiPresentationAndModifierAndEmojiComponent
    )
}
