//! Random numbers that are the same in every run.

/// SplitMix64.
pub(crate) struct Random(pub u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, count: u128) -> u64 {
        ((u128::from(self.bits()) * count) >> 64) as u64
    }

    pub fn fraction(&mut self) -> f64 {
        self.bits() as f64 / u64::MAX as f64
    }

    /// Whether annealing takes a step that adds so much.
    pub fn accepts(&mut self, added: f64, temperature: f64) -> bool {
        added <= 0.0 || added < -temperature * self.fraction().ln()
    }

    pub fn index(&mut self, count: usize) -> usize {
        self.below(count as u128) as usize
    }

    /// True once in so many times.
    pub fn chance(&mut self, one_in: usize) -> bool {
        self.index(one_in) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }
}
