//! What is known of each variable wherever it is used. So it holds for a program whose parts have changed places.

use std::collections::HashMap;

use super::effects::Effects;
use super::library::{BEWITCHING, Dialect, EXPOSING, Role};
use super::place::Place;
use super::sorts::Sort;
use super::survey::Survey;
use super::tree::{Chunk, Kind, Node, VariableId};

/// What a variable holds, unless it is still nil.
#[derive(Clone, PartialEq)]
pub(super) enum Meaning {
    Unknown,
    /// A part of the library, such as `math` or `math.sin`.
    Library(String),
    /// One function of the program, and what a call of it does.
    Function(Effects),
}

#[derive(Clone)]
pub(crate) struct Knowledge {
    pub dialect: Dialect,
    /// Whether code that is not in sight may reach its globals.
    pub is_exposed: bool,
    /// Whether it has metatables or coroutines, or changes the library. Little is then known.
    pub is_bewitched: bool,
    pub(super) are_local: Vec<bool>,
    pub(super) meanings: Vec<Meaning>,
    /// The path and the role of each member of the library that is named.
    members: HashMap<String, (String, Role)>,
    pub(super) sorts: Vec<Sort>,
    /// What a call of an unknown function may do.
    pub(super) any_call: Effects,
}

impl Knowledge {
    pub(super) fn nothing(chunk: &Chunk) -> Self {
        let has = |names: &[&str]| chunk.variables.iter().any(|it| it.is_fixed && names.contains(&&*it.name));
        Self {
            dialect: chunk.dialect.clone(),
            is_exposed: has(&EXPOSING),
            is_bewitched: has(&BEWITCHING),
            are_local: chunk.variables.iter().map(|variable| variable.is_local).collect(),
            meanings: vec![Meaning::Unknown; chunk.variables.len()],
            members: HashMap::new(),
            sorts: vec![Sort::Any; chunk.variables.len()],
            any_call: Effects::of_any_call(),
        }
    }

    pub(super) fn of(survey: &Survey) -> Self {
        let mut known = Self::nothing(survey.chunk);
        if !known.is_bewitched {
            known.find_library(survey);
        }
        if known.is_bewitched {
            known.meanings.fill(Meaning::Unknown);
        } else {
            known.find_sorts(survey);
        }
        known.find_functions(survey);
        known
    }

    /// Whether every place that sets it is in sight.
    pub(super) fn is_private(&self, survey: &Survey, variable: VariableId) -> bool {
        !self.is_exposed || survey.is_local(variable)
    }

    fn find_library(&mut self, survey: &Survey) {
        for variable in survey.variables().filter(|&it| survey.is_fixed(it) && survey.writes(it).next().is_none()) {
            let name = &survey.chunk.variables[variable].name;
            if self.dialect.has_global(name) && !matches!(&**name, "W" | "H" | "state" | "frame") {
                let path = self.dialect.path_of_global(name);
                self.members.insert(path.clone(), (path.clone(), self.dialect.role(&path)));
                self.meanings[variable] = Meaning::Library(path);
            }
        }
        // An alias may be made from another, as in `m=math s=m.sin`.
        for _ in 0..3 {
            for place in survey.places().filter(|place| place.kind == Kind::Index) {
                if let Some(path) = self.member_path(place.node()) {
                    self.members.insert(path.clone(), (path.clone(), self.dialect.role(&path)));
                }
            }
            for variable in survey.variables() {
                let mut paths = survey.writes(variable).map(|write| self.path(write.given()?.node()));
                let first = paths.next().flatten().filter(|&first| paths.all(|path| path == Some(first)));
                if let Some(path) = first.filter(|_| !survey.is_fixed(variable)) {
                    self.meanings[variable] = Meaning::Library(path.into());
                }
            }
        }
        let is_changed =
            |table: Place| table.parent().is_some_and(|it| it.kind == Kind::Index && it.setter().is_some());
        self.is_bewitched =
            survey.places().any(|place| place.index() == 0 && is_changed(place) && self.path(&place).is_some());
    }

    fn member_path(&self, node: &Node) -> Option<String> {
        let [table, Node { kind: Kind::Text(key), .. }] = &node.children[..] else { return None };
        let library = self.path(table).filter(|path| matches!(*path, "math" | "string" | "table"))?;
        Some(format!("{library}.{}", str::from_utf8(key).ok()?))
    }

    /// The part of the library that an expression stands for.
    pub fn path(&self, node: &Node) -> Option<&str> {
        match node.kind {
            Kind::Variable(variable) => match self.meanings.get(variable)? {
                Meaning::Library(path) => Some(path),
                _ => None,
            },
            Kind::Index => Some(&self.members.get(&self.member_path(node)?)?.0),
            _ => None,
        }
    }

    pub fn called(&self, call: &Node) -> Option<&str> {
        self.path(call.children.first().filter(|_| call.kind == Kind::Call)?)
    }

    /// Of a call of the library.
    pub fn role(&self, call: &Node) -> Option<Role> {
        Some(self.members.get(self.called(call)?)?.1)
    }

    pub fn has_one_value(&self, node: &Node) -> bool {
        let has_one = match (self.role(node), self.called(node)) {
            (Some(Role::Pure(_) | Role::Clock | Role::Peek), _) | (_, Some("math.random" | "fft" | "ffts")) => true,
            (_, Some("pix")) => {
                self.dialect.is_cart && node.children.len() == 3 && self.has_one_value(&node.children[2])
            }
            _ => false,
        };
        has_one || !node.may_expand()
    }

    /// The variable that holds a function, if that never holds anything else.
    pub fn holder<'a>(&self, survey: &'a Survey, function: Place<'a>) -> Option<VariableId> {
        let [target, value] = function.statement()?.single_setting()?;
        let variable = target.as_variable().filter(|_| value == function && !self.is_bewitched)?;
        (self.is_private(survey, variable) && survey.only_write(variable).is_some()).then_some(variable)
    }

    fn find_functions(&mut self, survey: &Survey) {
        for variable in survey
            .variables()
            .filter(|&it| self.is_bewitched || self.is_exposed && !survey.is_local(it))
            .collect::<Vec<_>>()
        {
            self.any_call.read(variable);
            self.any_call.write(variable);
        }
        let functions = survey.places().filter(|place| place.is_function());
        // Before it is set, a global of the host has another function.
        let is_own = |&holder: &VariableId| !survey.is_fixed(holder) || survey.reads(holder).next().is_none();
        let functions: Vec<_> = functions.map(|it| (it, self.holder(survey, it).filter(is_own))).collect();
        for holder in functions.iter().filter_map(|&(_, holder)| holder) {
            self.meanings[holder] = Meaning::Function(Effects::default());
        }
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for &(function, holder) in &functions {
                let mut effects = function.children.last().map(|block| self.effects(block)).unwrap_or_default();
                effects.jumps = false;
                if holder.is_none_or(|holder| survey.reads(holder).any(|read| !read.is_callee())) {
                    let before = self.any_call.clone();
                    self.any_call.add(&effects);
                    is_settled &= self.any_call == before;
                }
                if let Some(holder) = holder {
                    let meaning = Meaning::Function(effects);
                    is_settled &= self.meanings[holder] == meaning;
                    self.meanings[holder] = meaning;
                }
            }
        }
    }
}
