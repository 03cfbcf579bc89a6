//! One way to write a program: a form for each part, and a name for each variable.

use rustc_hash::FxHashMap;

use super::names::{Name, Names};
use super::print::{Layout, Piece, lay_out};
use super::program::Program;
use super::syntax::Id;
use crate::anneal::Spelling;
use crate::random::Random;

/// Two mentions look alike if so many bytes before them, or after them, are the same.
const CONTEXTS: [usize; 2] = [3, 6];
const MOST_TRIES: usize = 8;

/// All that the spellings of one program share.
pub(super) struct Spellings {
    /// It stands before each of them.
    prelude: String,
    layout: Layout,
    names: Names,
    /// The parts that have more than one form.
    open_parts: Vec<usize>,
    /// For each style, the parts that have it with its place among their forms, in the order of the text.
    styles: Vec<Vec<(usize, u8)>>,
    /// Groups of variables that stand in the same surroundings somewhere.
    lookalikes: Vec<Vec<Id>>,
}

#[derive(Clone)]
pub(super) struct Choices<'a> {
    spellings: &'a Spellings,
    forms: Vec<u8>,
    names: Vec<Name>,
}

fn lookalikes(layout: &Layout, is_free: impl Fn(Id) -> bool) -> Vec<Vec<Id>> {
    let mut groups: FxHashMap<(bool, &[u8]), Vec<Id>> = FxHashMap::default();
    for pair in layout.parts.iter().flat_map(|forms| forms[0].pieces.windows(2)) {
        for length in CONTEXTS {
            let (id, key) = match pair {
                [Piece::Name(id), Piece::Text(after)] => (*id, after.get(..length).map(|text| (true, text))),
                [Piece::Text(before), Piece::Name(id)] => {
                    (*id, before.len().checked_sub(length).map(|start| (false, &before[start..])))
                }
                _ => continue,
            };
            if let Some(key) = key.filter(|_| is_free(id)) {
                groups.entry(key).or_default().push(id);
            }
        }
    }
    groups.into_values().filter(|group| group.iter().any(|&id| id != group[0])).collect()
}

impl Spellings {
    pub fn new(program: &Program, prelude: &str) -> Self {
        let layout = lay_out(&program.root, &program.facts());
        let open_parts: Vec<usize> = (0..layout.parts.len()).filter(|&part| layout.parts[part].len() > 1).collect();
        let mut styles: FxHashMap<&str, Vec<(usize, u8)>> = FxHashMap::default();
        for &part in &open_parts {
            for (form, place) in layout.parts[part].iter().zip(0..).filter(|(form, _)| !form.style.is_empty()) {
                styles.entry(form.style).or_default().push((part, place));
            }
        }
        Self {
            names: Names::new(program, &layout),
            lookalikes: lookalikes(&layout, |id| !program.variables[id].is_pinned),
            styles: styles.into_values().collect(),
            prelude: prelude.into(),
            open_parts,
            layout,
        }
    }

    /// With the first form of each part.
    pub fn first(&self, letters_for_locals: usize) -> Choices<'_> {
        Choices {
            spellings: self,
            forms: vec![0; self.layout.parts.len()],
            names: self.names.given(letters_for_locals),
        }
    }

    pub fn style_count(&self) -> usize {
        self.styles.len()
    }
}

impl Choices<'_> {
    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.print(&mut text);
        text
    }

    pub fn in_style(&self, style: usize) -> Self {
        let mut styled = self.clone();
        styled.choose(&self.spellings.styles[style]);
        styled
    }

    fn choose(&mut self, forms: &[(usize, u8)]) {
        forms.iter().for_each(|&(part, form)| self.forms[part] = form);
    }

    fn change_form(&mut self, random: &mut Random) -> Option<()> {
        let part = *random.pick(&self.spellings.open_parts)?;
        let count = self.spellings.layout.parts[part].len();
        self.forms[part] = ((usize::from(self.forms[part]) + 1 + random.index(count - 1)) % count) as u8;
        Some(())
    }

    fn change_style(&mut self, random: &mut Random) -> Option<()> {
        let style = random.pick(&self.spellings.styles)?;
        self.choose(stretch(style, random));
        Some(())
    }

    /// One that is in use, or any letter.
    fn some_name(&self, random: &mut Random) -> Option<Name> {
        let names = &self.spellings.names;
        match random.chance(4) {
            true => Some(random.index(names.letter_count) as Name),
            false => Some(self.names[*random.pick(&names.free)?]),
        }
    }

    fn rename(&mut self, id: Id, name: Name) -> Option<()> {
        let old = self.names[id];
        self.spellings.names.rename(&mut self.names, id, name);
        (self.names[id] != old).then_some(())
    }

    fn change_name(&mut self, random: &mut Random) -> Option<()> {
        let id = *random.pick(&self.spellings.names.free)?;
        let name = self.some_name(random)?;
        self.rename(id, name)
    }

    fn copy_name(&mut self, random: &mut Random) -> Option<()> {
        let group = random.pick(&self.spellings.lookalikes)?;
        let id = *random.pick(group)?;
        let name = self.names[*random.pick(group)?];
        self.rename(id, name)
    }

    fn swap_names(&mut self, random: &mut Random) -> Option<()> {
        let variables = stretch(&self.spellings.names.free, random);
        let pair = [self.names[*random.pick(variables)?], self.some_name(random)?];
        self.spellings.names.swap(&mut self.names, variables, pair);
        Some(())
    }
}

/// All of them, or some that are neighbours.
fn stretch<'a, T>(items: &'a [T], random: &mut Random) -> &'a [T] {
    let length = (items.len() >> random.index(5)).max(1).min(items.len());
    &items[random.index(items.len() - length + 1)..][..length]
}

impl Spelling for Choices<'_> {
    fn change(&mut self, random: &mut Random) {
        // Printing costs more than trying again.
        for _ in 0..MOST_TRIES {
            let has_changed = match random.index(40) {
                0..14 => self.change_form(random),
                14 => self.change_style(random),
                15..28 => self.change_name(random),
                28..38 => self.copy_name(random),
                _ => self.swap_names(random),
            };
            if has_changed.is_some() {
                return;
            }
        }
    }

    fn print(&self, into: &mut Vec<u8>) {
        let Spellings { prelude, layout, names, .. } = self.spellings;
        into.extend(prelude.bytes());
        layout.print(&self.forms, |id| &names.texts[self.names[id] as usize], into);
    }
}
