//! All that a trace has found so far, and the ways in which it can stop.

use std::collections::HashMap;
use std::rc::Rc;

use crate::bytecode::Prototype;
use crate::error::Obstacle;
use crate::listing::{Listing, Owner, Question};
use crate::script::{Object, World};
use crate::steps::{Id, Steps};
use crate::values::{Closure, Mixture, Number, Table, Upvalue};

#[derive(Clone)]
pub(crate) enum Stop {
    /// This path's pixels raise an error, which is left to Lua.
    Fails,
    /// This path cannot be followed, but it may be that no pixel takes it.
    Lost(String),
    /// All pixels are left to Lua.
    Refuses(String),
    Refused(Obstacle),
    /// The instruction must be tried for each variant of this mixture.
    Splits(usize),
    /// No pixel is left on this path.
    Ends,
}

impl From<String> for Stop {
    fn from(why: String) -> Self {
        Self::Refuses(why)
    }
}

pub(crate) type Outcome<T> = Result<T, Stop>;

pub(crate) struct Tracer<'a> {
    pub world: &'a mut dyn World,
    pub steps: Steps,
    pub numbers: Vec<Number>,
    pub mixtures: Vec<Mixture>,
    pub tables: Vec<Table>,
    pub listings: Vec<Rc<Listing>>,
    pub listed: HashMap<(Owner, Question), usize>,
    pub closures: Vec<Closure>,
    pub open_closures: Vec<usize>,
    pub loaded: HashMap<Object, Closure>,
    /// Each call's function, and the instruction that it has reached.
    pub calls: Vec<(Rc<Prototype>, usize)>,
    pub work: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(world: &'a mut dyn World) -> Self {
        let (numbers, mixtures, tables, listings, listed, closures, open_closures, loaded, calls) = Default::default();
        let steps = Steps::new();
        Self {
            world,
            steps,
            numbers,
            mixtures,
            tables,
            listings,
            listed,
            closures,
            open_closures,
            loaded,
            calls,
            work: 0,
        }
    }

    pub fn obstacle(&self, why: &str) -> Obstacle {
        let stack = self.calls.iter().rev().map(|(function, place)| (function.chunk.clone(), function.lines[*place]));
        Obstacle { why: why.into(), stack: stack.collect(), is_blind: false }
    }

    pub fn doubt(&mut self, mask: Id, why: &str) {
        self.steps.doubt(mask, self.obstacle(why));
    }

    /// Ends the locals from this slot up.
    pub fn close(&mut self, first: usize) {
        let closures = &mut self.closures;
        self.open_closures.retain(|&index| {
            let closure = &mut closures[index];
            closure.is_stale = closure.upvalues.iter().any(|it| matches!(*it, Upvalue::Slot(slot) if slot >= first));
            !closure.is_stale
        });
    }
}
