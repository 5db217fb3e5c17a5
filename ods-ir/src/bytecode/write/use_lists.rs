//! Writes the order of a value's uses, unless that is from the last op to the first.

use std::cmp::Reverse;

use super::emitter::Emitter;
use crate::{Ir, OpId, Order, Value};

pub(super) struct UseLists {
    /// One more than each op's place in the file, or 0. It is empty if no orders are written.
    places: Vec<u32>,
}

impl UseLists {
    pub(super) fn new(ir: &Ir, root: OpId, is_wanted: bool) -> Self {
        let mut places = Vec::new();
        if is_wanted {
            places.resize(ir.op_count(), 0);
            for (place, op) in (1..).zip(ir.walk(root, Order::Pre)) {
                places[op.index()] = place;
            }
        }
        Self { places }
    }

    /// The uses that the file has, as keys that sort them into the default order.
    fn keys(&self, ir: &Ir, value: Value) -> impl Iterator<Item = Reverse<(u32, usize)>> {
        let keys = ir
            .uses(value)
            .map(|found| (self.places[found.op.index()], found.index));
        keys.filter(|&(place, _)| place != 0).map(Reverse)
    }

    /// Returns whether any of `values` needed an order.
    pub(super) fn write(&self, ir: &Ir, values: &[Value], out: &mut Emitter) -> bool {
        let needs_order = |&index: &usize| !self.keys(ir, values[index]).is_sorted();
        let wanted = if self.places.is_empty() {
            0
        } else {
            values.len()
        };
        let indices: Vec<_> = (0..wanted).filter(needs_order).collect();
        if values.len() > 1 && !indices.is_empty() {
            out.count(indices.len());
        }
        for &index in &indices {
            if values.len() > 1 {
                out.count(index);
            }
            let mut uses: Vec<_> = self.keys(ir, values[index]).zip(0..).collect();
            uses.sort_unstable();
            // MLIR 22 reads the short form, of pairs, as the inverse of what it writes.
            out.flagged(uses.len() as u64, false);
            uses.iter().for_each(|&(_, place)| out.number(place));
        }
        !indices.is_empty()
    }
}
