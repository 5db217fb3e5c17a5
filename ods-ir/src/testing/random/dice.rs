//! Seeded random choices.
//!
//! Invariant: a seed gives the same choices on every machine.

/// The SplitMix64 generator.
#[derive(Clone)]
pub(super) struct Dice(u64);

impl Dice {
    /// Dice of their own for each name, so that a change to one op leaves the others' choices alone.
    pub(super) fn new(seed: u64, name: &str) -> Self {
        let mix = |mut dice: Self, byte| Self(dice.bits() ^ u64::from(byte));
        name.bytes().fold(Self(seed), mix)
    }

    pub(super) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }

    pub(super) fn fork(&mut self) -> Self {
        Self(self.bits())
    }

    /// A number below `end`, or zero if there is none.
    pub(super) fn below(&mut self, end: usize) -> usize {
        (self.bits() % end.max(1) as u64) as usize
    }

    /// A number from `least` to `most`, both included.
    pub(super) fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most.saturating_sub(least) + 1)
    }

    pub(super) fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub(super) fn pick<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.below(N)]
    }

    pub(super) fn choose<T>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        let options: Vec<T> = options.into_iter().collect();
        let index = self.below(options.len());
        options.into_iter().nth(index)
    }
}
