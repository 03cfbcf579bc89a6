//! All that a trace has found so far, and the ways in which it can stop.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap as HashMap;

use crate::bytecode::Prototype;
use crate::error::Error;
use crate::listing::{Listing, Owner, Query};
use crate::path::Path;
use crate::script::{Object, Script};
use crate::steps::{Id, Steps};
use crate::values::{Closure, Mixture, Number, Table, Upvalue, Vector};

#[derive(Clone)]
pub(crate) enum Stop {
    /// This path's pixels raise an error, which is left to Lua.
    Fails,
    /// This path cannot be followed, but it may be that no pixel takes it.
    Lost(String),
    /// All pixels are left to Lua.
    Unsupported(String),
    /// The same, once the place in the script has been added.
    Aborted(Error),
    /// The instruction must be tried for each variant of this mixture.
    Splits(usize),
    /// No pixel is left on this path.
    Ends,
}

impl From<String> for Stop {
    fn from(why: String) -> Self {
        Self::Unsupported(why)
    }
}

pub(crate) type Outcome<T> = Result<T, Stop>;

/// The chunk and the line of a loop's end.
pub(crate) type LoopName = (Arc<str>, usize);

pub(crate) struct Tracer<'a> {
    pub script: &'a mut dyn Script,
    pub may_keep: &'a dyn Fn(&LoopName) -> bool,
    pub last_kept: Option<LoopName>,
    /// So many tables were made before the loop that is being kept, which may not change them.
    pub settled_tables: usize,
    pub steps: Steps,
    pub numbers: Vec<Number>,
    pub mixtures: Vec<Mixture>,
    pub tables: Vec<Table>,
    pub vectors: Vec<Vector>,
    pub listings: Vec<Rc<Listing>>,
    pub listed: HashMap<(Owner, Query), usize>,
    pub closures: Vec<Closure>,
    pub open_closures: Vec<usize>,
    pub loaded: HashMap<Object, Closure>,
    /// Each call's function, and the instruction that it has reached.
    pub calls: Vec<(Rc<Prototype>, usize)>,
    pub work: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(script: &'a mut dyn Script, may_keep: &'a dyn Fn(&LoopName) -> bool) -> Self {
        Self {
            script,
            may_keep,
            last_kept: None,
            settled_tables: 0,
            steps: Steps::new(),
            numbers: Vec::new(),
            mixtures: Vec::new(),
            tables: Vec::new(),
            vectors: Vec::new(),
            listings: Vec::new(),
            listed: HashMap::default(),
            closures: Vec::new(),
            open_closures: Vec::new(),
            loaded: HashMap::default(),
            calls: Vec::new(),
            work: 0,
        }
    }

    pub fn error(&self, why: &str) -> Error {
        let stack = self.calls.iter().rev().map(|(function, place)| (function.chunk.clone(), function.lines[*place]));
        Error { why: why.into(), stack: stack.collect(), is_untraced: false }
    }

    pub fn fall_back(&mut self, mask: Id, why: &str) {
        self.steps.fall_back(mask, self.error(why));
    }

    /// Gives closures the last values of the locals from this slot up, if all their pixels are on this path.
    pub fn fix_upvalues(&mut self, path: &Path, first: usize) {
        for index in self.open_closures.clone() {
            if self.closures[index].guard == path.guard {
                let upvalues = self.closures[index].upvalues.clone();
                let fixed = upvalues.iter().map(|&upvalue| match upvalue {
                    Upvalue::Slot(slot) if slot >= first => self.slot(path, slot).map_or(upvalue, Upvalue::Fixed),
                    _ => upvalue,
                });
                self.closures[index].upvalues = fixed.collect();
            }
        }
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
