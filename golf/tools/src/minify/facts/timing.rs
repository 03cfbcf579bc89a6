//! Whether a variable can be mentioned before its declaration has run.
//!
//! Within a function, the order of the text tells. A function inside it runs no earlier than it is made, and if a
//! variable holds it, no earlier than that variable is mentioned.

use crate::minify::scopes::{Origin, Variable};
use crate::minify::syntax::Id;

const NEVER: usize = usize::MAX;

/// Places count the nodes in the order in which they run.
#[derive(Clone, Copy)]
pub(super) struct Declaration {
    pub function: usize,
    pub block: usize,
    pub start: usize,
    pub end: usize,
    pub is_in_body: bool,
    /// A `switch` may jump over it.
    pub is_in_case: bool,
}

struct Function {
    parent: usize,
    made_at: usize,
    holder: Option<Id>,
}

struct Mention {
    variable: Id,
    function: usize,
    place: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Order {
    pub is_declared_first: bool,
    pub is_mentioned_early: bool,
}

pub(super) struct Timeline {
    pub now: usize,
    declarations: Vec<Option<Declaration>>,
    /// The first is the program.
    functions: Vec<Function>,
    block_ends: Vec<usize>,
    mentions: Vec<Mention>,
}

/// When a mention runs, as its variable's function sees it.
enum Moment {
    At(usize),
    WithFunction(usize),
}

impl Timeline {
    pub fn new(variables: usize) -> Self {
        let functions = vec![Function { parent: 0, made_at: 0, holder: None }];
        Self { now: 0, declarations: vec![None; variables], functions, block_ends: vec![NEVER], mentions: Vec::new() }
    }

    pub fn declare(&mut self, variable: Id, declaration: Declaration) {
        self.declarations[variable] = Some(declaration);
    }

    pub fn mention(&mut self, variable: Id, function: usize) {
        self.mentions.push(Mention { variable, function, place: self.now });
    }

    pub fn open_function(&mut self, parent: usize, holder: Option<Id>, is_hoisted: bool) -> usize {
        self.functions.push(Function { parent, made_at: if is_hoisted { 0 } else { self.now }, holder });
        self.functions.len() - 1
    }

    pub fn open_block(&mut self) -> usize {
        self.block_ends.push(NEVER);
        self.block_ends.len() - 1
    }

    pub fn close_block(&mut self, block: usize) {
        self.block_ends[block] = self.now;
    }

    fn moment(&self, mention: &Mention, owner: usize) -> Moment {
        let mut function = mention.function;
        while function > owner && self.functions[function].parent != owner {
            function = self.functions[function].parent;
        }
        if function > owner { Moment::WithFunction(function) } else { Moment::At(mention.place) }
    }

    /// For each function, the earliest place in its parent at which it may run.
    fn earliest_runs(&self, variables: &[Variable]) -> Vec<usize> {
        // For each function, the holders that it mentions. Each seed is a place, and a holder that is mentioned by then.
        let mut mentioned = vec![Vec::new(); self.functions.len()];
        let mut held = vec![Vec::new(); variables.len()];
        let mut seeds = Vec::new();
        let mut earliest = vec![NEVER; self.functions.len()];
        for (index, function) in self.functions.iter().enumerate() {
            match function.holder.filter(|&holder| !variables[holder].is_exposed) {
                Some(holder) => held[holder].push(index),
                None => earliest[index] = function.made_at,
            }
        }
        for mention in self.mentions.iter().filter(|mention| !held[mention.variable].is_empty()) {
            match self.moment(mention, self.functions[held[mention.variable][0]].parent) {
                Moment::At(place) => seeds.push((place, mention.variable)),
                Moment::WithFunction(function) if earliest[function] < NEVER => {
                    seeds.push((earliest[function], mention.variable))
                }
                Moment::WithFunction(function) => mentioned[function].push(mention.variable),
            }
        }
        seeds.sort_unstable();
        for (place, holder) in seeds {
            let mut reached = vec![holder];
            while let Some(holder) = reached.pop() {
                for function in std::mem::take(&mut held[holder]) {
                    earliest[function] = place.max(self.functions[function].made_at);
                    reached.append(&mut mentioned[function]);
                }
            }
        }
        earliest
    }

    pub fn orders(&self, variables: &[Variable]) -> Vec<Order> {
        let earliest = self.earliest_runs(variables);
        let at_first = |declaration: &Option<Declaration>| Order {
            is_declared_first: declaration.is_some_and(|it| !it.is_in_case),
            is_mentioned_early: false,
        };
        let mut orders: Vec<Order> = self.declarations.iter().map(at_first).collect();
        for mention in &self.mentions {
            let Some(declaration) = self.declarations[mention.variable] else { continue };
            let runs_at = match self.moment(mention, declaration.function) {
                Moment::At(place) => place,
                Moment::WithFunction(function) => earliest[function],
            };
            // A `var` outlives its block, which may not run at all.
            let is_in_block = (declaration.end..=self.block_ends[declaration.block]).contains(&mention.place);
            let is_covered = declaration.is_in_body || is_in_block || variables[mention.variable].origin != Origin::Var;
            let order = &mut orders[mention.variable];
            order.is_declared_first &= runs_at > declaration.end && is_covered;
            order.is_mentioned_early |= mention.place < declaration.start;
        }
        orders
    }
}
