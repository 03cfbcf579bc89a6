//! Golfed programs use globals as others use locals. Such a **temporary** is set by a statement of a block before any
//! use, and is used only in the rest of that block. So its name is free elsewhere, and its value is in plain sight.

use std::ops::Range;

use super::library::EXPOSING;
use super::place::Place;
use super::survey::Survey;
use super::tree::{Chunk, Kind, Node, Variable, VariableId};

/// The mentions that go with one first setting.
struct Life<'a> {
    home: Place<'a>,
    mentions: Vec<Place<'a>>,
}

impl<'a> Survey<'a> {
    /// Nothing, if the variable may carry a value from elsewhere, or if a call in between may use it.
    fn lives(&'a self, variable: VariableId) -> Option<Vec<Life<'a>>> {
        (self.allows_temporaries() && !self.is_fixed(variable)).then_some(())?;
        let mut lives: Vec<Life> = Vec::new();
        for mention in self.mentions(variable) {
            let is_its =
                |life: &&mut Life<'a>| life.home.holds(mention) && life.mentions[0].function() == mention.function();
            match lives.iter_mut().rfind(is_its) {
                Some(life) if life.mentions[0].setter()?.holds(mention) && mention.setter().is_none() => return None,
                Some(life) => life.mentions.push(mention),
                None => {
                    let home = mention.setter().filter(|setter| setter.is_setting())?.scope()?;
                    lives.push(Life { home, mentions: vec![mention] });
                }
            }
        }
        let is_undisturbed = |life: &Life<'a>| {
            let (first, last) = (life.mentions[0], life.mentions[life.mentions.len() - 1]);
            let end = last.ancestors().take_while(|outer| !outer.holds(first)).last().unwrap_or(last).span().end;
            let start = first.setter().map_or(first.id, |setter| setter.span().end);
            !self.is_used_by_a_call(variable, start..end, first.function())
        };
        lives.iter().all(is_undisturbed).then_some(lives)
    }

    /// Of the calls among these nodes that the function itself makes.
    fn is_used_by_a_call(&'a self, variable: VariableId, span: Range<usize>, function: Option<Place<'a>>) -> bool {
        let mut calls = span.map(|id| self.at(id)).filter(|it| it.may_expand() || it.kind == Kind::ForIn);
        calls.any(|call| call.function() == function && self.knowledge.may_use(call.node(), variable))
    }

    /// Whether a parameter or a loop's variable could be a temporary of its block.
    pub fn could_be_temporary(&'a self, variable: VariableId) -> bool {
        let Some(block) = self.home(variable).filter(|_| self.allows_temporaries() && !self.is_fixed(variable)) else {
            return false;
        };
        self.mentions(variable).all(|mention| mention.function() == block.function())
            && !self.is_used_by_a_call(variable, block.span(), block.function())
    }

    fn allows_temporaries(&self) -> bool {
        !self.has_goto && !self.knowledge.is_bewitched && !self.knowledge.is_exposed
    }

    /// It also says whether a local could be a global.
    pub fn temporary_home(&'a self, variable: VariableId) -> Option<Place<'a>> {
        match self.lives(variable)?[..] {
            [Life { home, .. }] => Some(home),
            _ => None,
        }
    }
}

/// Marks the globals whose names matter, and makes a variable of each life of the others.
pub(super) fn split(mut chunk: Chunk) -> Chunk {
    let is_exposed = chunk.variables.iter().any(|it| EXPOSING.contains(&&*it.name) && (!it.is_local || it.is_fixed));
    for variable in chunk.variables.iter_mut().filter(|variable| !variable.is_local) {
        variable.is_fixed = is_exposed || chunk.dialect.has_global(&variable.name);
    }
    let survey = Survey::of(&chunk);
    let mut variables = chunk.variables.clone();
    let mut renumbered = vec![None; chunk.block.count()];
    for variable in survey.variables().filter(|&variable| !survey.is_local(variable)) {
        // Another version of the host may have it.
        variables[variable].is_fixed |= survey.writes(variable).next().is_none() && variables[variable].name.len() > 1;
        for life in survey.lives(variable).into_iter().flatten().skip(1) {
            life.mentions.iter().for_each(|mention| renumbered[mention.id] = Some(variables.len()));
            variables.push(Variable { name: variables[variable].name.clone(), is_local: false, is_fixed: false });
        }
    }
    renumber(&mut chunk.block, &mut renumbered.into_iter());
    Chunk { variables, ..chunk }
}

fn renumber(node: &mut Node, new: &mut impl Iterator<Item = Option<VariableId>>) {
    if let Some(variable) = new.next().flatten() {
        node.kind = Kind::Variable(variable);
    }
    node.children.iter_mut().for_each(|child| renumber(child, new));
}
