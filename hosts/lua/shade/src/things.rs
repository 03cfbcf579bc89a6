//! What a register holds during a trace, and what it holds once paths have met.

use std::rc::Rc;

use adit_formula::internal::Value;

use crate::Known;
use crate::numbers::Number;
use crate::steps::{ALL, Id};
use crate::trace::{Outcome, Stop, Tracer};

const MOST_VARIANTS: usize = 300;

/// Each index is into the tracer's list of that kind.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Thing {
    Known(Known),
    Number(usize),
    /// A table or a function that the pixel's function has made.
    Table(usize),
    Closure(usize),
    /// One of the tables in a listing, by a number.
    Picked(usize, usize),
    Mixture(usize),
}

pub(crate) const NIL: Thing = Thing::of(Value::Nil);

impl Thing {
    pub const fn of(value: Value) -> Self {
        Self::Known(Known::Value(value))
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_) | Self::Known(Known::Value(Value::Int(_) | Value::Float(_))))
    }

    pub fn is_true(self) -> bool {
        self != NIL && self != Self::of(Value::Bool(false))
    }
}

/// Things, each under its mask.
pub(crate) type Parts = Rc<[(Id, Thing)]>;

pub(crate) struct Mixture {
    guard: Id,
    parts: Parts,
    /// Its numbers have been made one, and no two parts are alike. Most are never read, and so never sorted.
    is_sorted: bool,
}

impl Tracer<'_> {
    pub fn thing(&mut self, number: Number) -> Thing {
        number.value.map(Thing::of).unwrap_or_else(|| {
            self.numbers.push(number);
            Thing::Number(self.numbers.len() - 1)
        })
    }

    pub fn number(&mut self, thing: Thing) -> Outcome<Number> {
        match thing {
            Thing::Number(index) => Ok(self.numbers[index]),
            Thing::Known(Known::Value(value)) if thing.is_number() => Ok(self.constant(value)),
            Thing::Known(Known::Object(object)) if self.world.is_plain(object) => {
                Err(Stop::Lost("does arithmetic on a string".into()))
            }
            Thing::Known(Known::Object(_)) | Thing::Picked(..) => {
                Err(Stop::Refuses("does arithmetic on a table".into()))
            }
            _ => Err(Stop::Fails),
        }
    }

    pub fn mixture(&mut self, guard: Id, parts: impl Iterator<Item = (Id, Thing)> + Clone) -> Thing {
        let first = parts.clone().next().map_or(NIL, |(_, thing)| thing);
        if parts.clone().all(|(_, thing)| thing == first) {
            return first;
        }
        self.mixtures.push(Mixture { guard, parts: parts.collect(), is_sorted: false });
        Thing::Mixture(self.mixtures.len() - 1)
    }

    /// The different things that a mixture may be. None is a mixture.
    pub fn variants(&mut self, mixture: usize) -> Outcome<Parts> {
        let mut waiting = vec![mixture];
        while let Some(&index) = waiting.last() {
            let before = waiting.len();
            if !self.mixtures[index].is_sorted {
                waiting.extend(self.mixtures[index].parts.iter().filter_map(|&(_, thing)| match thing {
                    Thing::Mixture(inner) if !self.mixtures[inner].is_sorted => Some(inner),
                    _ => None,
                }));
            }
            if waiting.len() == before {
                self.sort(index)?;
                waiting.pop();
            }
        }
        Ok(self.mixtures[mixture].parts.clone())
    }

    fn sort(&mut self, index: usize) -> Outcome<()> {
        let Mixture { guard, ref parts, is_sorted: false } = self.mixtures[index] else { return Ok(()) };
        let mut kinds: Vec<Vec<(Id, Thing)>> = Vec::new();
        for &(mask, thing) in parts.clone().iter() {
            let inner = if let Thing::Mixture(inner) = thing {
                self.mixtures[inner].parts.clone()
            } else {
                [(ALL, thing)].into()
            };
            for &(within, thing) in inner.iter() {
                let part = (if within == ALL { mask } else { self.steps.fork(mask, within)[0] }, thing);
                match kinds.iter_mut().find(|kind| kind[0].1 == thing || kind[0].1.is_number() && thing.is_number()) {
                    Some(kind) => kind.push(part),
                    None => kinds.push(vec![part]),
                }
            }
            if kinds.len() > MOST_VARIANTS {
                return Err(Stop::Refuses(format!("chooses among more than {MOST_VARIANTS} tables or functions")));
            }
        }
        let mut sorted = Vec::new();
        for kind in &kinds {
            let mut thing = kind[0].1;
            if kind.iter().any(|part| part.1 != thing) {
                let numbers = kind.iter().map(|&(mask, thing)| Ok((mask, self.number(thing)?)));
                let numbers = numbers.collect::<Outcome<Vec<_>>>()?;
                let number = self.variable(guard, &numbers)?;
                thing = self.thing(number);
            }
            sorted.push((if kinds.len() == 1 { ALL } else { self.steps.union(kind.iter().map(|part| part.0)) }, thing));
        }
        self.mixtures[index] = Mixture { guard, parts: sorted.into(), is_sorted: true };
        Ok(())
    }
}
