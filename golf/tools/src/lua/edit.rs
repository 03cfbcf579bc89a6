//! A change to a program's tree.

use std::ops::Range;

use super::knowledge::Knowledge;
use super::place::Place;
use super::survey::Survey;
use super::tree::{Chunk, DEEPEST, Kind, Node, Variable, VariableId};

#[derive(Clone)]
struct Part {
    /// The numbers of the node and of all that it holds.
    span: Range<usize>,
    /// Any number, in a block or a list.
    nodes: Vec<Node>,
    /// Whether they go before the node, and that stays.
    is_insertion: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Edit {
    parts: Vec<Part>,
    /// Locals that become globals. Each declaration's are all here, or none.
    globals: Vec<VariableId>,
    /// Whether the new variable is a local.
    declares: bool,
    /// Of the variable after the new one.
    fixed_name: Option<&'static str>,
}

impl Survey<'_> {
    /// An edit may use this one. It is a global, unless the edit is `declaring` it.
    pub fn new_variable(&self) -> VariableId {
        self.chunk.variables.len()
    }

    /// A global of the host, and the edit that must go with any use of it.
    pub fn host_global(&self, name: &'static str) -> Option<(Node, Edit)> {
        match self.global(name) {
            Some(known) => self.writes(known).next().is_none().then(|| (Node::variable(known), Edit::default())),
            None => Some((Node::variable(self.new_variable() + 1), Edit { fixed_name: Some(name), ..Edit::default() })),
        }
    }
}

impl Knowledge {
    /// In brackets, if it might have more values than one, or none.
    pub fn as_one_value(&self, node: Node) -> Node {
        if self.has_one_value(&node) { node } else { Node::new(Kind::First, [node]) }
    }
}

impl Edit {
    /// For an expression that has one value.
    pub fn swap(place: Place, new: Node) -> Self {
        let place = place.parent().filter(|parent| parent.kind == Kind::First).unwrap_or(place);
        Self::replace(place, [place.survey.knowledge.as_one_value(new)])
    }

    pub fn replace(place: Place, nodes: impl IntoIterator<Item = Node>) -> Self {
        let part = Part { span: place.span(), nodes: nodes.into_iter().collect(), is_insertion: false };
        Self { parts: vec![part], ..Self::default() }
    }

    pub fn remove(place: Place) -> Self {
        Self::replace(place, [])
    }

    pub fn insert_before(place: Place, statement: Node) -> Self {
        let part = Part { span: place.id..place.id + 1, nodes: vec![statement], is_insertion: true };
        Self { parts: vec![part], ..Self::default() }
    }

    /// A part inside one that is replaced has no effect.
    pub fn and(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self.globals.extend(other.globals);
        self.declares |= other.declares;
        self.fixed_name = self.fixed_name.or(other.fixed_name);
        self
    }

    pub fn making_global(mut self, variables: impl IntoIterator<Item = VariableId>) -> Self {
        self.globals.extend(variables);
        self
    }

    pub fn declaring(self) -> Self {
        Self { declares: true, ..self }
    }

    pub fn spans(&self) -> impl Iterator<Item = &Range<usize>> {
        self.parts.iter().map(|part| &part.span)
    }

    /// It stays the same while other parts of the program change.
    pub fn key(&self, survey: &Survey) -> String {
        let of_part = |part: &Part| {
            let old = survey.at(part.span.start);
            let around = old.parent().filter(|parent| parent.kind != Kind::Block).unwrap_or(old);
            let texts = [around.node()].into_iter().chain(&part.nodes).map(|node| survey.chunk.print(node));
            format!("{} {}", old.index() * usize::from(around != old), texts.collect::<Vec<_>>().join("\0"))
        };
        let names = self.globals.iter().map(|&variable| survey.chunk.variables[variable].name.clone());
        self.parts.iter().map(of_part).chain(names).collect()
    }

    /// The new block. A new variable has no name yet, and some names may clash.
    pub fn draft(&self, survey: &Survey) -> Node {
        let mut parts: Vec<&Part> = self.parts.iter().collect();
        parts.sort_by_cached_key(|part| (part.span.start, !part.is_insertion));
        let mut nodes = Vec::new();
        rebuild(survey.root(), &parts, &mut nodes);
        let mut block = nodes.pop().unwrap_or_else(|| Node::block([]));
        if !self.globals.is_empty() {
            self.undeclare(&mut block);
        }
        block
    }

    fn undeclare(&self, node: &mut Node) {
        let is_global = |target: &Node| target.as_variable().is_some_and(|it| self.globals.contains(&it));
        if matches!(node.kind, Kind::Local | Kind::LocalFunction) && node.children[0].children.iter().all(is_global) {
            node.kind = Kind::Assign;
            if node.children[1].children.is_empty() {
                node.children[1].children.push(Node::nil());
            }
        }
        node.children.iter_mut().for_each(|child| self.undeclare(child));
    }

    /// Nothing, if a local would be used where it cannot be seen.
    pub fn apply(&self, survey: &Survey) -> Option<Chunk> {
        let mut variables = survey.chunk.variables.clone();
        self.globals.iter().for_each(|&variable| variables[variable].is_local = false);
        let is_used =
            |id| self.parts.iter().flat_map(|part| &part.nodes).any(|it| it.any(&|it| it.as_variable() == Some(id)));
        if is_used(survey.new_variable()) || self.fixed_name.is_some() {
            variables.push(Variable { name: String::new(), is_local: self.declares, is_fixed: false });
        }
        variables.extend(self.fixed_name.map(|name| Variable { name: name.into(), is_local: false, is_fixed: true }));
        let chunk = Chunk { block: self.draft(survey), variables, dialect: survey.chunk.dialect.clone() };
        (chunk.block.depth() <= survey.chunk.block.depth().max(DEEPEST / 4)).then_some(())?;
        let survey = Survey::of(&chunk);
        survey.is_well_scoped().then(|| survey.named(usize::MAX))
    }
}

/// `parts` are in order, and start inside the node.
fn rebuild(place: Place, mut parts: &[&Part], into: &mut Vec<Node>) {
    while let [part, rest @ ..] = parts
        && part.span.start == place.id
    {
        into.extend(part.nodes.iter().cloned());
        if !part.is_insertion {
            return;
        }
        parts = rest;
    }
    if parts.is_empty() {
        return into.push(place.copy());
    }
    let mut children = Vec::with_capacity(place.children.len());
    for child in place.parts() {
        let (inside, after) = parts.split_at(parts.partition_point(|part| part.span.start < child.span().end));
        rebuild(child, inside, &mut children);
        parts = after;
    }
    into.push(Node { kind: place.kind.clone(), children, style: place.style, offset: place.offset });
}

impl FromIterator<Edit> for Edit {
    fn from_iter<T: IntoIterator<Item = Edit>>(edits: T) -> Self {
        edits.into_iter().fold(Self::default(), Self::and)
    }
}
