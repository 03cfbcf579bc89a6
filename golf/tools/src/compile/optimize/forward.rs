//! Moves a value to the one place that reads it, if nothing in between could tell.

use adit_formula::internal::{Language, Op, Syntax};

use super::frame::has_shader;
use super::size;
use crate::compile::survey::{Effects, Survey};
use crate::compile::tree::{Kind, Node, Program, VariableId};

/// The minifier takes only so much nesting.
const DEEPEST: usize = 60;
/// Even beside a shader, a value of so many characters may be worked out again and again.
const CHEAP: usize = 3;

struct Move<'a> {
    survey: &'a Survey,
    variable: VariableId,
    effects: Effects,
    /// It may be worked out in each turn of a loop.
    may_repeat: bool,
    /// Those are better left to other passes: as a table with a constant key, and as a function that is called.
    is_object: bool,
}

pub(super) fn forward(program: &mut Program, survey: &Survey) {
    let is_hurried = has_shader(&program.root);
    program.root.rewrite(&mut |node| {
        if node.kind == Kind::Block {
            for place in (0..node.children.len()).rev() {
                forward_one(&mut node.children, place, survey, is_hurried);
            }
        }
    });
}

/// `x = a; f(x, x)` becomes `f(x = a, x)`. It takes a declaration out of its block, so it comes after all else.
pub(super) fn declare_at_first_reads(program: &mut Program) {
    let survey = &Survey::of(program);
    program.root.rewrite(&mut |node| {
        if node.kind == Kind::Block {
            for place in (0..node.children.len()).rev() {
                declare_at_first_read(&mut node.children, place, survey);
            }
        }
    });
}

fn declare_at_first_read(statements: &mut Vec<Node>, place: usize, survey: &Survey) -> Option<()> {
    let (before, after) = statements.split_at_mut(place + 1);
    let declaration = &mut before[place];
    let Kind::Let(variable) = declaration.kind else { return None };
    let usage = survey.usage(variable);
    let value = declaration
        .children
        .first()
        .filter(|it| !it.is_nil() && !it.runs_any(&Node::is_loop) && it.depth() <= DEEPEST)?;
    (usage.writes == 0 && !usage.is_captured).then_some(())?;
    let mover = Move { survey, variable, effects: survey.effects(value), may_repeat: false, is_object: false };
    let next = after.iter().position(|statement| statement.mentions(variable))?;
    after[..next].iter().all(|earlier| mover.may_pass(earlier) && !survey.effects(earlier).jumps()).then_some(())?;
    let read = mover.first_read_as_item(&mut after[next])?;
    let facts = read.facts.clone();
    *read = Node { facts, ..read.origin.block([declaration.take(), read.take()]) };
    statements.remove(place);
    Some(())
}

fn forward_one(statements: &mut Vec<Node>, place: usize, survey: &Survey, is_hurried: bool) -> Option<()> {
    let (before, after) = statements.split_at_mut(place + 1);
    let Kind::Let(variable) = before[place].kind else { return None };
    let value = before[place].children.first_mut()?;
    let usage = survey.usage(variable);
    if usage.reads != 1 || usage.writes > 0 || usage.is_captured || value.runs_any(&Node::is_loop) {
        return None;
    }
    let effects = survey.effects(value);
    let is_simple = effects.is_pure() && !effects.makes_object && effects.callees.is_empty();
    let may_repeat = is_simple && (!is_hurried || size(value) <= CHEAP);
    let is_object = matches!(value.kind, Kind::Table(_) | Kind::Function(_));
    let read = Move { survey, variable, effects, may_repeat, is_object }.read_among(after)?;
    (is_object || value.depth() <= DEEPEST).then_some(())?;
    read.become_equal(value.take());
    statements.remove(place);
    Some(())
}

impl Move<'_> {
    fn may_pass(&self, node: &Node) -> bool {
        self.effects.is_timeless() || self.effects.commutes_with(&self.survey.effects(node))
    }

    fn read_among<'a>(&self, statements: &'a mut [Node]) -> Option<&'a mut Node> {
        let place = statements.iter().position(|statement| statement.mentions(self.variable))?;
        statements[..place].iter().all(|earlier| self.may_pass(earlier)).then_some(())?;
        self.read_in(&mut statements[place])
    }

    /// One that always runs, and where an assignment needs no brackets.
    fn first_read_as_item<'a>(&self, node: &'a mut Node) -> Option<&'a mut Node> {
        let place = node.children.iter().position(|child| child.mentions(self.variable))?;
        let is_first = node.children[..place].iter().all(|earlier| self.may_pass(earlier));
        // The emitter may write the operands of these twice, or in another order.
        let is_plain = match node.kind {
            Kind::Operator(op) => !op.is_bitwise() && !matches!(op, Op::Rem | Op::FloorDiv),
            Kind::Call | Kind::Native(_) | Kind::Let(_) | Kind::Block | Kind::If | Kind::Return => true,
            _ => false,
        };
        (is_first && is_plain && !node.may_skip(place)).then_some(())?;
        if node.children[place].variable().is_none() {
            return self.first_read_as_item(&mut node.children[place]);
        }
        let is_item = match &node.kind {
            Kind::Native(native) => {
                ["(", ",", "{", "="].iter().any(|it| native.code.contains(&format!("{it}@{}", place + 1)))
            }
            &Kind::Operator(op) => matches!(Language::Js.syntax(op), Some(Syntax::Call(..))) && op != Op::Floor,
            kind => *kind == Kind::Call && place > 0,
        };
        is_item.then_some(&mut node.children[place])
    }

    fn read_in<'a>(&self, node: &'a mut Node) -> Option<&'a mut Node> {
        if node.kind == Kind::Get(self.variable) {
            return Some(node);
        }
        let place = node.children.iter().position(|child| child.mentions(self.variable))?;
        let is_operand = place == 0 && node.children[0].variable().is_some();
        let is_allowed = match node.kind {
            Kind::Function(_) => false,
            Kind::Call if is_operand => !self.is_object,
            Kind::Index | Kind::Store if is_operand => !(self.is_object && node.children[1].facts.is_constant()),
            _ if node.repeats(place) => self.may_repeat && self.may_pass(node),
            _ if node.may_skip(place) => self.effects.is_pure() && self.may_pass(&node.children[0]),
            _ => node.children[..place].iter().all(|earlier| self.may_pass(earlier)),
        };
        is_allowed.then_some(())?;
        self.read_in(&mut node.children[place])
    }
}
