//! Linear sums of unknown numbers, and Fourier-Motzkin elimination over them.
//!
//! Invariant: on overflow, or when the system grows too large, the answer is "may hold".

use std::collections::{BTreeMap, BTreeSet};

use super::Class;

/// The most inequalities that elimination goes on with.
const MAX_BOUNDS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unknown {
    Width(Class),
    /// A dialect type's parameter with this index.
    Parameter(Class, usize),
    /// The answer to a query.
    Answer(usize),
}

/// A constant plus multiples of unknowns.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Linear {
    factors: BTreeMap<Unknown, i128>,
    constant: i128,
}

impl Linear {
    pub fn fixed(constant: i128) -> Self {
        Self {
            constant,
            ..Self::default()
        }
    }

    pub(super) fn of(unknown: Unknown) -> Self {
        Self {
            factors: [(unknown, 1)].into(),
            constant: 0,
        }
    }

    pub fn answer(query: usize) -> Self {
        Self::of(Unknown::Answer(query))
    }

    pub(in crate::rules) fn width(class: Class) -> Self {
        Self::of(Unknown::Width(class))
    }

    pub(in crate::rules) fn parameter(class: Class, index: usize) -> Self {
        Self::of(Unknown::Parameter(class, index))
    }

    pub(super) fn as_fixed(&self) -> Option<i128> {
        self.factors.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`.
    pub(super) fn plus(&self, factor: i128, other: &Self) -> Option<Self> {
        let mut sum = self.clone();
        sum.constant = sum
            .constant
            .checked_add(other.constant.checked_mul(factor)?)?;
        for (unknown, times) in &other.factors {
            let own = sum.factors.entry(*unknown).or_default();
            *own = own.checked_add(times.checked_mul(factor)?)?;
        }
        sum.factors.retain(|_, times| *times != 0);
        Some(sum)
    }

    pub(super) fn renamed(&self, rename: impl Fn(Unknown) -> Unknown) -> Option<Self> {
        self.factors
            .iter()
            .try_fold(Self::fixed(self.constant), |sum, (unknown, times)| {
                sum.plus(*times, &Self::of(rename(*unknown)))
            })
    }
}

pub(super) fn unknowns(bounds: &[Linear]) -> BTreeSet<Unknown> {
    bounds
        .iter()
        .flat_map(|bound| bound.factors.keys().copied())
        .collect()
}

/// Whether it is certain that the sums cannot all be zero or more.
pub(super) fn are_contradictory(mut bounds: Vec<Linear>) -> bool {
    for unknown in unknowns(&bounds) {
        let factor = |bound: &Linear| bound.factors.get(&unknown).copied().unwrap_or(0);
        let mut rest: BTreeSet<_> = bounds
            .iter()
            .filter(|bound| factor(bound) == 0)
            .cloned()
            .collect();
        for lower in bounds.iter().filter(|bound| factor(bound) > 0) {
            for upper in bounds.iter().filter(|bound| factor(bound) < 0) {
                let scaled = factor(upper)
                    .checked_neg()
                    .and_then(|times| Linear::default().plus(times, lower));
                rest.extend(scaled.and_then(|scaled| scaled.plus(factor(lower), upper)));
            }
        }
        bounds = rest.into_iter().take(MAX_BOUNDS).collect();
    }
    bounds.iter().any(|bound| bound.constant < 0)
}
