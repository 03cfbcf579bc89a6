//! Where paths meet, a register may hold a different value for the pixels of each.

use crate::path::Path;
use crate::steps::{ALL, Id};
use crate::tracer::{Outcome, Stop, Tracer};
use crate::values::{Mixture, NIL, Parts, Traced, Vector};

const MOST_VARIANTS: usize = 300;

impl Tracer<'_> {
    /// Never a mixture.
    pub fn slot(&mut self, path: &Path, slot: usize) -> Outcome<Traced> {
        self.unmixed(path.stack[slot])
    }

    pub fn unmixed(&mut self, traced: Traced) -> Outcome<Traced> {
        let Traced::Mixture(index) = traced else { return Ok(traced) };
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
                match kinds.iter_mut().find(|kind| self.are_alike(kind[0].1, traced)) {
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
            let traced = self.merged(guard, kind)?;
            sorted
                .push((if kinds.len() == 1 { ALL } else { self.steps.union(kind.iter().map(|part| part.0)) }, traced));
        }
        self.mixtures[index] = Mixture { guard, parts: sorted.into(), is_sorted: true };
        Ok(())
    }

    /// Whether they can be made one value.
    fn are_alike(&mut self, a: Traced, b: Traced) -> bool {
        a == b
            || a.is_number() && b.is_number()
            || self.plain_vector(a).is_some_and(|a| self.plain_vector(b).is_some_and(|b| a.size == b.size))
    }

    /// The parts are alike.
    fn merged(&mut self, guard: Id, parts: &[(Id, Traced)]) -> Outcome<Traced> {
        let first = parts[0].1;
        if parts.iter().all(|part| part.1 == first) {
            return Ok(first);
        }
        if let Some(Vector { size, .. }) = self.plain_vector(first) {
            let vectors: Vec<_> = parts.iter().filter_map(|&(mask, it)| Some((mask, self.plain_vector(it)?))).collect();
            return self.new_vector(size, |tracer, index| {
                let parts: Vec<_> = vectors.iter().map(|(mask, vector)| (*mask, vector.parts[index])).collect();
                tracer.merged(guard, &parts)
            });
        }
        let numbers = parts.iter().map(|&(mask, traced)| Ok((mask, self.number(traced)?)));
        let numbers = numbers.collect::<Outcome<Vec<_>>>()?;
        self.variable(guard, &numbers).map(|number| self.traced(number))
    }
}
