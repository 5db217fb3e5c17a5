//! The analysis that finds the values on which nothing observable depends.

use super::{Backward, Lattice};
use crate::{Ir, OpId, Value};

/// A [`Backward`] analysis whose fact says whether a value is live: whether an effect, a choice of
/// where control goes, or a result that leaves the IR may depend on it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Liveness;

/// `true` covers `false`.
impl Lattice for bool {
    fn join(&self, other: &Self) -> Self {
        *self || *other
    }
}

impl Backward for Liveness {
    type Fact = bool;

    fn unused(&mut self, _: &Ir, _: Value) -> bool {
        false
    }

    fn unknown(&mut self, _: &Ir, _: Value) -> bool {
        true
    }

    fn transfer(&mut self, ir: &Ir, op: OpId, results: &[bool], operands: &mut [bool]) {
        if !operands.is_empty() && !results.contains(&true) && ir.is_erasable(op) {
            operands.fill(false);
        }
    }
}
