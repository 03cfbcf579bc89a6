//! Where paths meet, a register may hold a different value for the pixels of each.

use crate::path::Path;
use crate::steps::{ALL, Id};
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Mixture, NIL, Parts, Traced};

const MOST_VARIANTS: usize = 300;

impl Tracer<'_> {
    /// Never a mixture.
    pub fn slot(&mut self, path: &Path, slot: usize) -> Outcome<Traced> {
        let Traced::Mixture(index) = path.stack[slot] else { return Ok(path.stack[slot]) };
        match *self.variants(index)? {
            [(_, only)] => Ok(only),
            _ => Err(Stop::Splits(index)),
        }
    }

    pub fn meet(&mut self, mut paths: Vec<Path>) -> Path {
        if paths.len() == 1 {
            return paths.swap_remove(0);
        }
        let guard = self.steps.union(paths.iter().map(|path| path.guard));
        let [length, top] =
            paths.iter().fold([0, 0], |[length, top], it| [it.stack.len().max(length), it.top.max(top)]);
        let part = |path: &Path, slot: usize| (path.guard, path.stack.get(slot).copied().unwrap_or(NIL));
        let stack = (0..length).map(|slot| self.mixture(guard, paths.iter().map(|path| part(path, slot)))).collect();
        Path { guard, stack, top }
    }

    pub fn mixture(&mut self, guard: Id, parts: impl Iterator<Item = (Id, Traced)> + Clone) -> Traced {
        let first = parts.clone().next().map_or(NIL, |(_, traced)| traced);
        if parts.clone().all(|(_, traced)| traced == first) {
            return first;
        }
        self.mixtures.push(Mixture { guard, parts: parts.collect(), is_sorted: false });
        Traced::Mixture(self.mixtures.len() - 1)
    }

    /// The different values that a mixture may be. None is a mixture.
    pub fn variants(&mut self, mixture: usize) -> Outcome<Parts> {
        let mut waiting = vec![mixture];
        while let Some(&index) = waiting.last() {
            let before = waiting.len();
            if !self.mixtures[index].is_sorted {
                waiting.extend(self.mixtures[index].parts.iter().filter_map(|&(_, traced)| match traced {
                    Traced::Mixture(inner) if !self.mixtures[inner].is_sorted => Some(inner),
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
        let mut kinds: Vec<Vec<(Id, Traced)>> = Vec::new();
        for &(mask, traced) in parts.clone().iter() {
            let inner = if let Traced::Mixture(inner) = traced {
                self.mixtures[inner].parts.clone()
            } else {
                [(ALL, traced)].into()
            };
            for &(within, traced) in inner.iter() {
                let part = (if within == ALL { mask } else { self.steps.fork(mask, within)[0] }, traced);
                match kinds.iter_mut().find(|kind| kind[0].1 == traced || kind[0].1.is_number() && traced.is_number()) {
                    Some(kind) => kind.push(part),
                    None => kinds.push(vec![part]),
                }
            }
            if kinds.len() > MOST_VARIANTS {
                return Err(Stop::Unsupported(format!("chooses among more than {MOST_VARIANTS} tables or functions")));
            }
        }
        let mut sorted = Vec::new();
        for kind in &kinds {
            let mut traced = kind[0].1;
            if kind.iter().any(|part| part.1 != traced) {
                let numbers = kind.iter().map(|&(mask, traced)| Ok((mask, self.number(traced)?)));
                let numbers = numbers.collect::<Outcome<Vec<_>>>()?;
                let number = self.variable(guard, &numbers)?;
                traced = self.traced(number);
            }
            sorted
                .push((if kinds.len() == 1 { ALL } else { self.steps.union(kind.iter().map(|part| part.0)) }, traced));
        }
        self.mixtures[index] = Mixture { guard, parts: sorted.into(), is_sorted: true };
        Ok(())
    }
}
