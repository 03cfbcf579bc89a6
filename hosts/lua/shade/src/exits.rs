//! Takes values out of a loop that is kept. Each pixel gets those of the turn in which it left.

use crate::steps::{ALL, Id, Steps};
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Table, Traced, Vector};

/// This also bounds how deeply they nest.
const MOST_TABLES: usize = 32;

/// How long the tracer's lists were at the head of the loop.
pub(crate) struct Marks {
    numbers: usize,
    mixtures: usize,
    tables: usize,
    closures: usize,
    vectors: usize,
}

impl Marks {
    pub fn of(tracer: &Tracer) -> Self {
        Self {
            numbers: tracer.numbers.len(),
            mixtures: tracer.mixtures.len(),
            tables: tracer.tables.len(),
            closures: tracer.closures.len(),
            vectors: tracer.vectors.len(),
        }
    }

    /// Whether it is the same in every turn.
    pub fn precede(&self, traced: Traced) -> bool {
        match traced {
            Traced::Known(_) => true,
            Traced::Number(index) | Traced::Picked(_, index) => index < self.numbers,
            Traced::Mixture(index) => index < self.mixtures,
            Traced::Table(index) => index < self.tables,
            Traced::Closure(index) => index < self.closures,
            Traced::Vector(index) => index < self.vectors,
        }
    }
}

/// Some pixels that leave by one way.
pub(crate) struct Exit<'a> {
    entry: Id,
    in_one_turn: Id,
    pub in_any_turn: Id,
    marks: &'a Marks,
    /// Each table of the turn's that has been taken out, and its copy.
    copies: Vec<[usize; 2]>,
}

impl<'a> Exit<'a> {
    /// `entry` is the pixels that entered the loop.
    pub fn new(steps: &mut Steps, entry: Id, in_one_turn: Id, marks: &'a Marks) -> Self {
        Self { entry, in_one_turn, in_any_turn: steps.in_any_turn(entry, in_one_turn), marks, copies: Vec::new() }
    }
}

impl Tracer<'_> {
    pub fn taken_out(&mut self, traced: Traced, exit: &mut Exit) -> Outcome<Traced> {
        match traced {
            _ if exit.marks.precede(traced) => Ok(traced),
            Traced::Number(index) => self.number_taken_out(index, exit).map(Traced::Number),
            Traced::Picked(listing, row) => self.number_taken_out(row, exit).map(|row| Traced::Picked(listing, row)),
            Traced::Vector(index) => {
                let Vector { size, parts } = self.vectors[index];
                self.new_vector(size, |tracer, index| tracer.taken_out(parts[index], exit))
            }
            Traced::Table(index) => self.table_taken_out(index, exit).map(Traced::Table),
            Traced::Mixture(index) => {
                let mut parts = Vec::new();
                for &(mask, variant) in self.variants(index)?.iter() {
                    if mask == ALL {
                        return self.taken_out(variant, exit);
                    }
                    let [in_one_turn, _] = self.steps.fork(exit.in_one_turn, mask);
                    let in_any_turn = self.steps.in_any_turn(exit.entry, in_one_turn);
                    parts.push((in_any_turn, self.taken_out(variant, exit)?));
                }
                Ok(self.mixture(exit.in_any_turn, parts.into_iter()))
            }
            _ => Err(unfit()),
        }
    }

    fn number_taken_out(&mut self, index: usize, exit: &Exit) -> Outcome<usize> {
        let number = self.variable(exit.in_any_turn, &[(exit.in_one_turn, self.numbers[index])])?;
        self.numbers.push(number);
        Ok(self.numbers.len() - 1)
    }

    fn table_taken_out(&mut self, index: usize, exit: &mut Exit) -> Outcome<usize> {
        if let Some(&[_, copy]) = exit.copies.iter().find(|&&[table, _]| table == index) {
            return Ok(copy);
        } else if exit.copies.len() == MOST_TABLES {
            return Err(unfit());
        }
        let copy = self.tables.len();
        let metatable = self.tables[index].metatable;
        exit.copies.push([index, copy]);
        self.tables.push(Table { guard: exit.in_any_turn, fields: Vec::new(), metatable });
        self.tables[copy].metatable = self.taken_out(metatable, exit)?;
        for (key, value) in self.tables[index].fields.clone() {
            let value = self.taken_out(value, exit)?;
            self.tables[copy].fields.push((key, value));
        }
        Ok(copy)
    }
}

/// Nobody reads its reason, since the next try writes the loop out.
pub(crate) fn unfit() -> Stop {
    Stop::Unsupported("has a loop that cannot be kept".into())
}
