//! The least and the most that a number can be. A program is taken to run for less than 24 days.

use adit_formula::internal::Op;

use super::place::Place;
use super::survey::Survey;
use super::tree::{Kind, VariableId};

/// In milliseconds, which then fit in 31 bits.
const LONGEST_RUN: f64 = 24.0 * 86_400_000.0;
const MOST_FRAMES: f64 = LONGEST_RUN * 60.0 / 1000.0;
/// Past this, integers are not floats, and may wrap round.
const LARGEST: f64 = 1e15;
/// How many variables deep a value is traced.
const REACH: usize = 5;

type Bounds = [f64; 2];

/// A variable that only counts the frames of a cart, as in `t=0 function TIC() t=t+.1 … end`.
pub(crate) struct Counter<'a> {
    start: f64,
    /// What is added in each frame.
    pub step: Place<'a>,
}

impl<'a> Survey<'a> {
    pub fn counter(&'a self, variable: VariableId) -> Option<Counter<'a>> {
        let [first, second] = self.writes(variable).collect::<Vec<_>>().try_into().ok()?;
        let [start, count] = if first.runs_once() { [first, second] } else { [second, first] };
        let [a, b] = count.given()?.operands(Op::Add)?;
        let [same, step] = if a.number().is_some() { [b, a] } else { [a, b] };
        let function = count.setter()?.parent()?.parent().filter(|outer| outer.is_function())?;
        let holder = self.knowledge.holder(self, function).filter(|&it| self.reads(it).next().is_none())?;
        let is_counter = self.chunk.dialect.is_cart
            && Some(holder) == self.global("TIC")
            && same.as_variable() == Some(variable)
            && step.number()? > 0.0
            && start.runs_once()
            && !self.is_fixed(variable);
        is_counter.then_some(Counter { start: start.given()?.number()?, step })
    }

    /// Whether it has been set wherever it is read.
    pub fn is_set_before_use(&'a self, variable: VariableId) -> bool {
        let is_set_first = |write: Place<'a>| {
            let Some(setter) = write.setter().filter(|it| it.parent() == Some(self.root())) else { return false };
            let before = self.root().parts().take(setter.index()).chain(setter.part(1));
            before.map(|part| self.effects(&part)).all(|effects| !effects.uses(variable) && !effects.jumps)
        };
        !self.is_fixed(variable) && (self.home(variable).is_some() || self.writes(variable).any(is_set_first))
    }
}

fn spanning(values: impl IntoIterator<Item = f64>) -> Bounds {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], it| [least.min(it), most.max(it)])
}

impl Place<'_> {
    /// Nothing, if it may be NaN, or no number at all.
    pub fn bounds(self) -> Option<Bounds> {
        self.bounds_within(REACH)
    }

    fn bounds_within(self, reach: usize) -> Option<Bounds> {
        let of = |index| self.part(index)?.bounds_within(reach);
        let bounds = match (&self.kind, self.called()) {
            _ if let Some(number) = self.number() => [number; 2],
            _ if self.survey.knowledge.is_bewitched => return None,
            _ if self.survey.knowledge.path(&self) == Some("math.pi") => [std::f64::consts::PI; 2],
            (&Kind::Variable(variable), _) => self.survey.bounds_of(variable, reach.checked_sub(1)?)?,
            (Kind::Unary(Op::Neg), _) => spanning(of(0)?.map(|end| -end)),
            (&Kind::Binary(op), _) => combined(op, of(0)?, of(1)?)?,
            (_, Some("time")) if self.survey.chunk.dialect.is_cart => [0.0, LONGEST_RUN],
            (_, Some("math.random")) if self.children.len() == 1 => [0.0, 1.0],
            (_, Some("math.sin" | "math.cos")) => of(1).map(|_| [-1.0, 1.0])?,
            (_, Some("math.floor")) => of(1)?.map(f64::floor),
            (_, Some("math.abs")) => of(1).map(|[least, most]| [0.0, most.max(-least)])?,
            (_, Some("peek4")) if self.survey.chunk.dialect.is_cart => [0.0, 15.0],
            _ => return None,
        };
        bounds.iter().all(|end| end.abs() < LARGEST).then_some(bounds)
    }
}

impl Survey<'_> {
    fn bounds_of(&self, variable: VariableId, reach: usize) -> Option<Bounds> {
        self.is_set_before_use(variable).then_some(())?;
        if let Some(Counter { start, step }) = self.counter(variable) {
            return Some([start, start + 2.0 * MOST_FRAMES * step.number()?]);
        }
        let write = self.only_write(variable)?;
        match write.setter().filter(|setter| setter.kind == Kind::For) {
            Some(for_loop) => {
                let [start, end] = [0, 1].map(|index| for_loop.part(1)?.part(index)?.bounds_within(reach));
                let [least, most] = spanning(start?.into_iter().chain(end?));
                // Lua 5.3 takes a step off the start, and adds it again.
                let margin = if write.sort() == super::sorts::Sort::Integer || start? == [0.0; 2] { 0.0 } else { 1e-3 };
                Some([least - margin, most + margin])
            }
            None => write.given()?.bounds_within(reach),
        }
    }
}

/// Rounding keeps the order of numbers, so the ends are those of the operands' ends.
fn combined(op: Op, left: Bounds, right: Bounds) -> Option<Bounds> {
    let corners = |work: fn(f64, f64) -> f64| spanning(left.into_iter().flat_map(|a| right.map(|b| work(a, b))));
    let is_divisor = right[0] > 0.0 || right[1] < 0.0;
    Some(match op {
        Op::Add => corners(|a, b| a + b),
        Op::Sub => corners(|a, b| a - b),
        Op::Mul => corners(|a, b| a * b),
        Op::Div if is_divisor => corners(|a, b| a / b),
        Op::FloorDiv if is_divisor => corners(|a, b| (a / b).floor()),
        Op::Rem if right[0] > 0.0 => [0.0, right[1]],
        Op::BitAnd | Op::BitOr | Op::BitXor if left[0] >= 0.0 && right[0] >= 0.0 => {
            [0.0, if op == Op::BitAnd { left[1].min(right[1]) } else { left[1] + right[1] }]
        }
        _ => return None,
    })
}
