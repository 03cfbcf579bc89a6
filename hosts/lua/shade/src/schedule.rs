//! Sorts steps by how often they must run, and gives them registers.

use std::ops::Range;

use crate::code::Code;
use crate::error::Error;
use crate::executable::Executable;
use crate::kernels::Kernel;
use crate::steps::{ACROSS, ALL, BOTH, DOWN, Id, MOST_UNCOUNTED_TURNS, Steps};
use crate::tune::tune;

/// The constant column whose bits are a float's sign.
pub(crate) const MINUS_ZERO: usize = 1;

/// A step whose operands are registers. Masks and columns are numbered apart.
#[derive(Clone, Copy)]
pub(crate) struct Operation {
    pub code: Code,
    pub target: usize,
    /// The second of a `Repeat` is the place where its loop's body starts.
    pub operands: [usize; 3],
    /// For each operand, whether no later step reads it.
    pub is_last_use: [bool; 3],
    pub guard: usize,
    /// Where to go on if no pixel is in the guard.
    pub skip: usize,
    /// The next operation is the other side of its fork.
    pub has_other_side: bool,
    /// The run that it starts.
    pub kernel: Option<Kernel>,
}

pub struct Program {
    /// For a band's rows, for a strip's columns, and for each tile's pixels.
    pub(crate) tiers: [Vec<Operation>; 3],
    /// Roughly how many steps a pixel may take, with the turns of its loops.
    pub(crate) length: usize,
    /// They fill the first columns.
    pub(crate) constants: Vec<f64>,
    pub(crate) columns: usize,
    pub(crate) masks: usize,
    pub(crate) output: usize,
    pub(crate) tables: Vec<Vec<f64>>,
    pub(crate) area: [Range<usize>; 2],
    pub(crate) executable: Option<Executable>,
    pub fallbacks: Vec<Error>,
}

/// In the order in which they run.
fn needed(steps: &Steps, output: Id) -> Vec<Id> {
    let mut order: Vec<Id> = (1..steps.all.len()).collect();
    let mut is_needed = vec![false; steps.all.len()];
    order.sort_by_key(|&id| steps.all[id].time);
    is_needed[output] = true;
    // A loop's variable is read before the step that gives it its next value.
    let carrying: Vec<Id> = order.iter().copied().filter(|&id| steps.all[id].code == Code::Carry).collect();
    loop {
        for &id in order.iter().rev() {
            let step = &steps.all[id];
            is_needed[id] = is_needed[step.target] || step.code.has_effect();
            if is_needed[id] {
                for operand in step.operands {
                    is_needed[operand] = true;
                }
                is_needed[step.guard] |= step.varies == BOTH;
            }
        }
        if carrying.iter().all(|&id| is_needed[id] == is_needed[steps.all[id].target]) {
            break;
        }
    }
    order.retain(|&id| is_needed[id]);
    order
}

/// For each step, whether its column is read or filled across the edge of a loop. Such a column is not shared.
fn lasting(steps: &Steps, order: &[Id]) -> Vec<bool> {
    let mut loops = vec![ALL; steps.all.len()];
    let mut open = ALL;
    for &id in order {
        loops[id] = open;
        match steps.all[id].code {
            Code::Loop => open = id,
            Code::Repeat(_) => open = loops[open],
            _ => {}
        }
    }
    let mut is_lasting = vec![false; steps.all.len()];
    for &id in order {
        for other in steps.all[id].operands.into_iter().chain([steps.all[id].target]) {
            is_lasting[other] |= loops[other] != loops[id];
        }
    }
    is_lasting
}

/// Tells each `Repeat` where to go, and returns the program's length.
fn link_loops(operations: &mut [Operation]) -> usize {
    let mut starts = Vec::new();
    let mut length = operations.len();
    for (place, operation) in operations.iter_mut().enumerate() {
        match operation.code {
            Code::Loop => starts.push(place + 1),
            Code::Repeat(turns) if let Some(start) = starts.pop() => {
                operation.operands[1] = start;
                length = length.saturating_add((place - start).saturating_mul(turns.unwrap_or(MOST_UNCOUNTED_TURNS)));
            }
            _ => {}
        }
    }
    length
}

pub(crate) fn schedule(mut steps: Steps, output: Id, area: [Range<usize>; 2]) -> Program {
    for id in 1..steps.all.len() {
        // Its operand's guard may have widened since it was made.
        if let Code::ToInt | Code::ToFloat | Code::SmallToFloat | Code::Spread = steps.all[id].code {
            steps.all[id].guard = steps.all[steps.all[id].operands[0]].guard;
        }
    }
    let order = needed(&steps, output);
    tune(&mut steps, &order);
    let order = needed(&steps, output);
    let all = &steps.all;
    let mut registers = vec![usize::MAX; all.len()];
    let mut constants = vec![0.0, -0.0];
    let mut masks = 1;
    registers[ALL] = 0;
    for &id in &order {
        match all[id].code {
            Code::Constant(bits) => {
                registers[id] = constants.len();
                constants.push(f64::from_bits(bits));
            }
            code if code.gives_mask() && all[id].target == id => {
                registers[id] = masks;
                masks += 1;
            }
            _ => {}
        }
    }
    let runs = |id: &Id| !matches!(all[*id].code, Code::Variable | Code::Union);
    let tiers = [DOWN, ACROSS, BOTH]
        .map(|it| order.iter().copied().filter(runs).filter(|&id| all[id].varies == it).collect::<Vec<_>>());

    let mut last_users = vec![ALL; all.len()];
    for &id in tiers.iter().flatten() {
        for operand in all[id].operands {
            last_users[operand] = id;
        }
    }
    let is_lasting = lasting(&steps, &order);
    let mut free = Vec::new();
    let mut columns = constants.len();
    let tree = Tree::of(&steps);
    let mut tiers = tiers.map(|ids| {
        let mut operations = Vec::new();
        for (place, (&id, skip)) in ids.iter().zip(tree.skips(&steps, &ids)).enumerate() {
            let step = all[id];
            if registers[step.target] == usize::MAX {
                registers[step.target] = free.pop_if(|_| !is_lasting[step.target]).unwrap_or(columns);
                columns = columns.max(registers[step.target] + 1);
            }
            let target = registers[step.target];
            let operands = step.operands.map(|operand| registers[operand]);
            let guard = if step.varies == BOTH { registers[step.guard] } else { 0 };
            let is_last_use = step.operands.map(|operand| {
                let is_own = all[operand].varies == step.varies && !all[operand].code.gives_mask() && operand != output;
                let is_last_use = is_own && !is_lasting[operand] && last_users[operand] == id;
                if is_last_use {
                    last_users[operand] = ALL;
                    free.push(registers[operand]);
                }
                is_last_use
            });
            let has_other_side = ids.get(place + 1) == Some(&(id + 1)) && all[id + 1].code == Code::Meet(false);
            let (code, kernel) = (step.code, None);
            operations.push(Operation { code, target, operands, is_last_use, guard, skip, has_other_side, kernel });
        }
        operations
    });
    Program {
        length: link_loops(&mut tiers[2]),
        tiers,
        constants,
        columns,
        masks,
        output: registers[output],
        tables: steps.tables,
        area,
        executable: None,
        fallbacks: steps.fallbacks,
    }
}

/// For each mask, the numbers of all that lie within it.
struct Tree(Vec<Range<usize>>);

impl Tree {
    fn of(steps: &Steps) -> Self {
        let mut sizes = vec![1; steps.all.len()];
        let mut spans = vec![0..usize::MAX; steps.all.len()];
        for id in (1..sizes.len()).rev() {
            sizes[steps.all[id].guard] += sizes[id];
        }
        let mut next_free = vec![1; sizes.len()];
        for id in 1..sizes.len() {
            let start = next_free[steps.all[id].guard];
            spans[id] = start..start + sizes[id];
            next_free[id] = start + 1;
            next_free[steps.all[id].guard] += sizes[id];
        }
        Self(spans)
    }

    /// For each step, the first after it whose guard is not within its own.
    fn skips(&self, steps: &Steps, ids: &[Id]) -> Vec<usize> {
        let mut skips = vec![0; ids.len()];
        let span = |place: usize| &self.0[steps.all[ids[place]].guard];
        for place in (0..ids.len()).rev() {
            let mut next = place + 1;
            while next < ids.len() && span(place).contains(&span(next).start) {
                next = skips[next];
            }
            skips[place] = next;
        }
        skips
    }
}
