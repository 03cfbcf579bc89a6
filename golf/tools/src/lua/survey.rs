//! One version of a program, with where each node stands and where each variable is used.

use super::effects::Effects;
use super::knowledge::Knowledge;
use super::place::Place;
use super::tree::{Chunk, Kind, Node, VariableId};

pub(super) struct Entry<'a> {
    pub node: &'a Node,
    pub parent: Option<usize>,
    pub index: usize,
    /// The number after those of all that it holds.
    pub end: usize,
}

pub(crate) struct Survey<'a> {
    pub chunk: &'a Chunk,
    pub knowledge: Knowledge,
    pub has_goto: bool,
    pub(super) entries: Vec<Entry<'a>>,
    mentions: Vec<Vec<usize>>,
}

impl<'a> Survey<'a> {
    pub fn of(chunk: &'a Chunk) -> Self {
        let mut survey = Self {
            chunk,
            knowledge: Knowledge::nothing(chunk),
            has_goto: false,
            entries: Vec::new(),
            mentions: vec![Vec::new(); chunk.variables.len()],
        };
        survey.add(&chunk.block, None, 0);
        survey.knowledge = Knowledge::of(&survey);
        survey
    }

    fn add(&mut self, node: &'a Node, parent: Option<usize>, index: usize) {
        let id = self.entries.len();
        self.entries.push(Entry { node, parent, index, end: id });
        match node.kind {
            Kind::Variable(variable) => self.mentions[variable].push(id),
            Kind::Goto(_) | Kind::Label(_) => self.has_goto = true,
            _ => {}
        }
        for (index, child) in node.children.iter().enumerate() {
            self.add(child, Some(id), index);
        }
        self.entries[id].end = self.entries.len();
    }

    pub fn at(&'a self, id: usize) -> Place<'a> {
        Place { survey: self, id }
    }

    pub fn root(&'a self) -> Place<'a> {
        self.at(0)
    }

    pub fn places(&'a self) -> impl Iterator<Item = Place<'a>> + Clone {
        self.root().inside()
    }

    /// Those that are mentioned.
    pub fn variables(&'a self) -> impl Iterator<Item = VariableId> + Clone {
        (0..self.mentions.len()).filter(|&variable| !self.mentions[variable].is_empty())
    }

    pub fn mentions(&'a self, variable: VariableId) -> impl Iterator<Item = Place<'a>> + Clone {
        self.mentions[variable].iter().map(|&id| self.at(id))
    }

    pub fn reads(&'a self, variable: VariableId) -> impl Iterator<Item = Place<'a>> + Clone {
        self.mentions(variable).filter(|mention| mention.setter().is_none())
    }

    pub fn writes(&'a self, variable: VariableId) -> impl Iterator<Item = Place<'a>> + Clone {
        self.mentions(variable).filter(|mention| mention.setter().is_some())
    }

    /// Where it is set, if there is just one such place.
    pub fn only_write(&'a self, variable: VariableId) -> Option<Place<'a>> {
        let mut writes = self.writes(variable);
        writes.next().filter(|_| writes.next().is_none())
    }

    pub fn is_local(&self, variable: VariableId) -> bool {
        self.chunk.variables[variable].is_local
    }

    pub fn is_fixed(&self, variable: VariableId) -> bool {
        self.chunk.variables[variable].is_fixed
    }

    /// The global of this name, if the program has it.
    pub fn global(&'a self, name: &str) -> Option<VariableId> {
        self.variables().find(|&id| !self.is_local(id) && self.chunk.variables[id].name == name)
    }

    pub fn effects(&self, node: &Node) -> Effects {
        self.knowledge.effects(node)
    }

    /// Where a local is declared.
    pub fn declaration(&'a self, variable: VariableId) -> Option<Place<'a>> {
        self.writes(variable).find(|write| write.setter().is_some_and(|setter| setter.kind != Kind::Assign))
    }

    /// The part of the program in which a local can be seen, or in which a temporary has its value.
    pub fn home(&'a self, variable: VariableId) -> Option<Place<'a>> {
        if !self.is_local(variable) {
            return self.temporary_home(variable);
        }
        let setter = self.declaration(variable)?.setter()?;
        if setter.is_setting() { setter.scope() } else { setter.parts().last() }
    }

    /// Whether each local is used only where Lua can see it. A rewrite that moves code must keep to that.
    pub fn is_well_scoped(&'a self) -> bool {
        self.variables().filter(|&variable| self.is_local(variable)).all(|variable| {
            let Some((declaration, home)) = self.declaration(variable).zip(self.home(variable)) else { return false };
            let setter = declaration.setter().filter(|setter| setter.kind == Kind::Local);
            let start = setter.map_or(declaration.id, |setter| setter.span().end);
            let loaded = |place: Place<'a>| place.ancestors().find(|outer| outer.kind == Kind::Loaded);
            let is_in_sight = |it: Place<'a>| home.holds(it) && it.id >= start && loaded(it) == loaded(declaration);
            self.mentions(variable).all(|mention| mention == declaration || is_in_sight(mention))
        })
    }
}

impl Place<'_> {
    /// The block of a statement. The test of a `repeat` belongs to its block.
    pub(super) fn scope(self) -> Option<Self> {
        let block = self.parent()?;
        Some(block.parent().filter(|outer| outer.kind == Kind::Repeat).unwrap_or(block))
    }
}
