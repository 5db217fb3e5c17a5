//! Decides which ops have no effects, and so may be removed or merged.
//!
//! Invariant: an op has unknown effects unless a trait says otherwise.

use crate::{Ir, OpId, Order, Traits};

impl Ir {
    /// Whether the op does nothing but compute its results: it is `Pure`, or it is
    /// `RecursivelyPure` and so are the ops in it.
    pub fn is_pure(&self, op: OpId) -> bool {
        if self.regions(op).is_empty() {
            let traits = self.traits(op);
            return traits.contains(Traits::PURE) || traits.contains(Traits::RECURSIVELY_PURE);
        }
        let mut walk = self.walk(op, Order::Pre);
        while let Some(op) = walk.next() {
            let traits = self.traits(op);
            if traits.contains(Traits::RECURSIVELY_PURE) {
                continue;
            }
            if !traits.contains(Traits::PURE) {
                return false;
            }
            walk.skip_nested();
        }
        true
    }

    /// Whether the op could be erased if nothing used its results.
    pub(crate) fn is_removable(&self, op: OpId) -> bool {
        self.may_be_removable(op) && self.is_pure(op)
    }

    fn may_be_removable(&self, op: OpId) -> bool {
        let traits = self.traits(op);
        (traits.contains(Traits::PURE) || traits.contains(Traits::RECURSIVELY_PURE))
            && !traits.contains(Traits::TERMINATOR)
            && !traits.contains(Traits::SYMBOL)
    }

    /// Whether the op can be erased: it is pure, nothing uses its results, and it is
    /// neither a terminator nor a symbol.
    pub fn is_dead(&self, op: OpId) -> bool {
        self.may_be_removable(op)
            && !self.results(op).iter().any(|&result| self.is_used(result))
            && self.is_pure(op)
    }
}
