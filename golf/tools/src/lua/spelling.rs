//! The choices that are left when the rules are done: names, the order of operands and of statements, and forms that are
//! equally long. A search makes them, by many small changes. Each is exact.

use std::sync::Arc;

use adit_formula::internal::{Op, Value};

use super::knowledge::Knowledge;
use super::literals::{INTEGER_STYLES, other_quote};
use super::naming::{Clashes, free_names};
use super::print::{Format, LONG_FORM, Printer, SPACED};
use super::rules::equivalent;
use super::sorts::Sort;
use super::survey::Survey;
use super::tree::{Chunk, Kind, Node, VariableId};
use crate::anneal::Spelling;
use crate::random::Random;

/// What no change alters.
struct Ground {
    knowledge: Knowledge,
    clashes: Clashes,
    /// First the names that any variable may take, and then the others that are in use.
    names: Vec<String>,
    free_count: usize,
    /// Those that may be renamed.
    own: Vec<VariableId>,
    node_count: usize,
    has_goto: bool,
}

pub(crate) struct LuaSpelling {
    ground: Arc<Ground>,
    block: Node,
    /// For each variable, its place among the ground's names.
    names: Vec<usize>,
    format: Format,
}

impl Clone for LuaSpelling {
    fn clone(&self) -> Self {
        Self { ground: self.ground.clone(), block: self.block.clone(), names: self.names.clone(), format: self.format }
    }

    /// Both are spellings of one program.
    fn clone_from(&mut self, source: &Self) {
        self.block.clone_from(&source.block);
        self.names.clone_from(&source.names);
        self.format = source.format;
    }
}

impl LuaSpelling {
    pub fn new(chunk: &Chunk) -> Self {
        let chunk = &Survey::of(chunk).named(1);
        let survey = Survey::of(chunk);
        let own: Vec<VariableId> = survey.variables().filter(|&variable| !survey.is_fixed(variable)).collect();
        let mut long = own.iter().filter(|&&variable| chunk.variables[variable].name.len() > 1).count();
        let is_wanted = |name: &String| name.len() == 1 || long.checked_sub(1).inspect(|&left| long = left).is_some();
        let mut names: Vec<String> = free_names(chunk).take_while(is_wanted).collect();
        let free_count = names.len();
        let mut place_of = |name: &String| {
            names.iter().position(|known| known == name).unwrap_or_else(|| {
                names.push(name.clone());
                names.len() - 1
            })
        };
        let places = chunk.variables.iter().map(|variable| place_of(&variable.name)).collect::<Vec<_>>();
        let ground = Ground {
            knowledge: survey.knowledge.clone(),
            clashes: Clashes::find(&survey),
            names,
            free_count,
            own: own.into_iter().filter(|&variable| places[variable] < free_count).collect(),
            node_count: chunk.block.count(),
            has_goto: survey.has_goto,
        };
        Self { ground: ground.into(), block: chunk.block.clone(), names: places, format: chunk.format() }
    }

    pub fn text(&self) -> String {
        let mut text = Vec::new();
        self.print(&mut text);
        String::from_utf8_lossy(&text).into()
    }

    fn rename(&mut self, random: &mut Random) {
        let Ground { own, clashes, free_count, .. } = &*self.ground;
        let (Some(&variable), Some(&other)) = (random.pick(own), random.pick(own)) else { return };
        let old = self.names[variable];
        let new = if random.chance(2) { self.names[other] } else { random.index(*free_count) };
        let mut moved = vec![variable];
        if random.chance(3) {
            moved = own.iter().copied().filter(|&it| self.names[it] == old || self.names[it] == new).collect();
        }
        // Whoever would clash with one that moves changes sides too.
        let mut next = 0;
        while let Some(&mover) = moved.get(next) {
            let arrives_at = old + new - self.names[mover];
            let clashing = own.iter().filter(|&&it| self.names[it] == arrives_at && clashes.between(mover, it));
            moved.extend(clashing.filter(|it| !moved.contains(it)).collect::<Vec<_>>());
            next += 1;
        }
        moved.into_iter().for_each(|mover| self.names[mover] = old + new - self.names[mover]);
    }
}

impl Spelling for LuaSpelling {
    fn change(&mut self, random: &mut Random) {
        const TRIES: usize = 8;
        match random.index(100) {
            0 => self.format.quote = other_quote(self.format.quote),
            1..36 => self.rename(random),
            _ => {
                for _ in 0..TRIES {
                    let mut left = random.index(self.ground.node_count);
                    if self.ground.change_nth(&mut self.block, &mut left, random) == Some(true) && !random.chance(5) {
                        break;
                    }
                }
            }
        }
    }

    fn print(&self, into: &mut Vec<u8>) {
        let name_of = |variable: VariableId| &*self.ground.names[self.names[variable]];
        Printer { text: into, name_of: &name_of, format: self.format, last: 0 }.block(&self.block);
    }
}

impl Ground {
    /// Counts `left` down to a node inside this one. If it gets there, it says whether it changed anything.
    fn change_nth(&self, parent: &mut Node, left: &mut usize, random: &mut Random) -> Option<bool> {
        for index in 0..parent.children.len() {
            if *left == 0 {
                return Some(match parent.kind {
                    Kind::Block => self.change_statement(&mut parent.children, index, random),
                    // A statement is one node of many, so its lists stand for it too.
                    _ if parent.is_setting() => return Some(false),
                    _ => self.change_expression(&mut parent.children[index], random),
                });
            }
            *left -= 1;
            match self.change_nth(&mut parent.children[index], left, random) {
                Some(false) if parent.kind == Kind::Block && random.chance(6) => {
                    return Some(self.change_statement(&mut parent.children, index, random));
                }
                Some(has_changed) => return Some(has_changed),
                None => {}
            }
        }
        None
    }

    fn commute(&self, a: &Node, b: &Node) -> bool {
        self.knowledge.effects(a).commutes_with(&self.knowledge.effects(b))
    }

    fn change_statement(&self, statements: &mut Vec<Node>, index: usize, random: &mut Random) -> bool {
        match random.index(16) {
            0..3 => statements[index].style ^= SPACED,
            3 if statements[index].kind != Kind::Loaded => statements[index].style ^= LONG_FORM,
            _ if self.has_goto => return false,
            4 => return self.join_or_part(statements, index),
            _ => {
                let own = self.knowledge.effects(&statements[index]);
                let goal = random.index(statements.len());
                let mut place = index;
                while place != goal {
                    let next = if goal > place { place + 1 } else { place - 1 };
                    if !own.commutes_with(&self.knowledge.effects(&statements[next])) {
                        break;
                    }
                    statements.swap(place, next);
                    place = next;
                }
                return place != index;
            }
        }
        true
    }

    /// `a=1 b=2` and `a,b=1,2`.
    fn join_or_part(&self, statements: &mut Vec<Node>, index: usize) -> bool {
        if let Some(parts) = self.knowledge.parted(&statements[index]) {
            statements.splice(index..=index, parts);
            return true;
        }
        let Some([first, second]) = statements.get(index..index + 2) else { return false };
        let is_even = |it: &Node| it.is_setting() && it.children[0].children.len() == it.children[1].children.len();
        let is_pair =
            first.kind == second.kind && first.kind != Kind::LocalFunction && is_even(first) && is_even(second);
        if !is_pair || !self.commute(first, second) {
            return false;
        }
        let second = statements.remove(index + 1);
        statements[index]
            .children
            .iter_mut()
            .zip(second.children)
            .for_each(|(list, more)| list.children.extend(more.children));
        true
    }

    fn change_expression(&self, node: &mut Node, random: &mut Random) -> bool {
        match node.kind {
            Kind::Constant(Value::Int(whole)) if whole > 255 => node.style = random.index(INTEGER_STYLES.into()) as u8,
            Kind::Call | Kind::Method(_)
                if matches!(node.children[..], [_, Node { kind: Kind::Text(_) | Kind::Table, .. }]) =>
            {
                node.style ^= LONG_FORM;
            }
            Kind::Loaded if !node.any(&|inner| inner.kind == Kind::Dots) => node.style ^= LONG_FORM,
            Kind::Binary(op) if !self.knowledge.is_bewitched => {
                let others = equivalent(&self.knowledge, node);
                match random.pick(&others).filter(|_| op.mirrored().is_none() || random.chance(3)) {
                    Some(other) => *node = other.clone(),
                    None => return self.reorder(node, op, random),
                }
            }
            _ => return false,
        }
        true
    }

    fn reorder(&self, node: &mut Node, op: Op, random: &mut Random) -> bool {
        let [left, right] = &mut node.children[..] else { return false };
        // Integers, unlike floats, give the same in any order.
        let are_whole = || [&*left, &*right].iter().all(|it| self.knowledge.sort(it) == Sort::Integer);
        let is_alike = match (op, &left.kind) {
            (Op::Add | Op::Sub, Kind::Binary(Op::Add | Op::Sub)) | (Op::Mul, Kind::Binary(Op::Mul)) => are_whole(),
            (Op::BitAnd | Op::BitOr | Op::BitXor, inner) => *inner == node.kind,
            _ => false,
        };
        if is_alike && random.chance(2) && self.commute(&left.children[1], right) {
            std::mem::swap(&mut left.children[1], right);
            std::mem::swap(&mut left.kind, &mut node.kind);
            return true;
        }
        let Some(mirrored) = op.mirrored().filter(|_| self.commute(left, right)) else { return false };
        std::mem::swap(left, right);
        node.kind = Kind::Binary(mirrored);
        true
    }
}
