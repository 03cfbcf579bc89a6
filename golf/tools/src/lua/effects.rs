//! What running a node may read and change, and so what it may be moved past.

use super::knowledge::{Knowledge, Meaning};
use super::library::Role;
use super::tree::{Kind, Node, VariableId};

/// What is read and changed besides variables.
#[derive(Clone, Copy)]
enum Shared {
    Tables,
    Machine,
    Random,
}

const SHARED: [Shared; 3] = [Shared::Tables, Shared::Machine, Shared::Random];

/// Of the shared things, and then of variables.
#[derive(Clone, Default, PartialEq)]
struct Set(Vec<u64>);

impl Set {
    fn add(&mut self, member: usize) {
        self.0.resize(self.0.len().max(member / 64 + 1), 0);
        self.0[member / 64] |= 1 << (member % 64);
    }

    fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    fn has(&self, member: usize) -> bool {
        self.0.get(member / 64).is_some_and(|word| word >> (member % 64) & 1 == 1)
    }

    fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own & other != 0)
    }
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Effects {
    reads: Set,
    writes: Set,
    /// Whether it has a `return`, a `goto`, a label, or a `break` out of it.
    pub jumps: bool,
    /// Whether it gives something else each time, as a new table or the clock does.
    pub varies: bool,
}

impl Effects {
    pub(super) fn of_any_call() -> Self {
        let mut effects = Self { varies: true, ..Self::default() };
        SHARED.into_iter().for_each(|shared| effects.change(shared));
        effects
    }

    fn change(&mut self, shared: Shared) {
        self.reads.add(shared as usize);
        self.writes.add(shared as usize);
    }

    pub(super) fn read(&mut self, variable: VariableId) {
        self.reads.add(SHARED.len() + variable);
    }

    pub(super) fn write(&mut self, variable: VariableId) {
        self.writes.add(SHARED.len() + variable);
    }

    pub fn add(&mut self, other: &Self) {
        self.reads.add_all(&other.reads);
        self.writes.add_all(&other.writes);
        self.jumps |= other.jumps;
        self.varies |= other.varies;
    }

    pub fn uses(&self, variable: VariableId) -> bool {
        self.reads.has(SHARED.len() + variable) || self.writes.has(SHARED.len() + variable)
    }

    pub fn changes_nothing(&self) -> bool {
        self.writes.0.is_empty() && !self.jumps
    }

    /// Whether it may run any number of times, for one value.
    pub fn is_repeatable(&self) -> bool {
        self.changes_nothing() && !self.varies
    }

    /// Whether neither changes what the other uses.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        !self.writes.meets(&other.reads) && !self.writes.meets(&other.writes) && !self.reads.meets(&other.writes)
    }

    pub fn commutes_with(&self, other: &Self) -> bool {
        self.is_apart_from(other) && !self.jumps && !other.jumps
    }
}

impl Knowledge {
    pub fn effects(&self, node: &Node) -> Effects {
        let mut effects = Effects::default();
        self.gather(node, &mut effects);
        effects
    }

    /// Whether the function that a call or a loop runs may use a variable.
    pub(super) fn may_use(&self, call: &Node, variable: VariableId) -> bool {
        let mut effects = Effects::default();
        self.gather_own(call, &mut effects);
        effects.uses(variable)
    }

    fn gather(&self, node: &Node, effects: &mut Effects) {
        let mut children = &node.children[..];
        if node.is_function() {
            effects.varies = true;
            return self.gather_captured(node, effects);
        } else if node.is_setting() || matches!(node.kind, Kind::For | Kind::ForIn) {
            children[0].children.iter().for_each(|target| self.gather_target(target, effects));
            children = &children[1..];
        }
        let jumped = effects.jumps;
        children.iter().for_each(|child| self.gather(child, effects));
        if node.is_loop() && effects.jumps && !jumped {
            effects.jumps = node.any(&|inner| matches!(inner.kind, Kind::Return | Kind::Goto(_) | Kind::Label(_)));
        }
        self.gather_own(node, effects);
    }

    /// A function must stay after the declarations of the locals that it uses.
    fn gather_captured(&self, node: &Node, effects: &mut Effects) {
        match node.as_variable() {
            Some(variable) if self.are_local[variable] => effects.read(variable),
            _ => node.children.iter().for_each(|child| self.gather_captured(child, effects)),
        }
    }

    fn gather_target(&self, target: &Node, effects: &mut Effects) {
        match target.as_variable() {
            Some(variable) => effects.write(variable),
            None => {
                effects.change(Shared::Tables);
                self.gather(target, effects);
            }
        }
    }

    /// Without those of its children.
    fn gather_own(&self, node: &Node, effects: &mut Effects) {
        match node.kind {
            Kind::Variable(variable) => effects.read(variable),
            Kind::Return | Kind::Break | Kind::Goto(_) | Kind::Label(_) => effects.jumps = true,
            Kind::Table => effects.varies = true,
            Kind::Index | Kind::Unary(_) | Kind::Binary(_) | Kind::Length | Kind::Join | Kind::ForIn
                if self.is_bewitched =>
            {
                effects.add(&self.any_call);
            }
            Kind::Index if self.path(node).is_some() => {}
            Kind::Index | Kind::Length => effects.reads.add(Shared::Tables as usize),
            Kind::ForIn if matches!(node.children[1].children[..], [ref only] if self.role(only) == Some(Role::Tables)) =>
                {}
            Kind::Call => self.gather_call(node, effects),
            Kind::Method(_) | Kind::ForIn => effects.add(&self.any_call),
            _ => {}
        }
    }

    fn gather_call(&self, call: &Node, effects: &mut Effects) {
        match (self.role(call), call.children[0].as_variable().map(|callee| &self.meanings[callee])) {
            (Some(Role::Pure(_)), _) => {}
            (Some(Role::Random), _) => effects.change(Shared::Random),
            (Some(Role::Clock | Role::Outside | Role::Input), _) => {
                effects.varies = true;
                // A cart can poke its input, and a script's first call of a knob declares it.
                if self.role(call) == Some(Role::Input) || !self.dialect.is_cart {
                    effects.change(Shared::Machine);
                }
            }
            (Some(Role::Peek), _) => effects.reads.add(Shared::Machine as usize),
            (Some(Role::Machine), _) => {
                effects.change(Shared::Machine);
                effects.reads.add(Shared::Tables as usize);
            }
            (Some(Role::Tables), _) => effects.change(Shared::Tables),
            (_, Some(Meaning::Function(own))) => effects.add(own),
            _ => effects.add(&self.any_call),
        }
    }
}
