//! Puts the uses of each value in the order that the writer had.
//!
//! By default the uses run from the last op to the first. A file may give a permutation of that.

use std::cmp::Reverse;

use super::cursor::{Cursor, Read, fault};
use crate::{Ir, Value};

/// The order of one value's uses, as the file has it.
pub(super) struct Order {
    offset: usize,
    /// Whether `numbers` has only the uses that moved: each new place, and then the old one.
    is_pairs: bool,
    numbers: Vec<u64>,
}

/// The values whose uses have to be ordered once all ops exist.
#[derive(Default)]
pub(super) struct UseLists(Vec<(Value, Option<Order>)>);

impl UseLists {
    /// Notes that the uses of `value` may not be in the default order.
    pub(super) fn note_disorder(&mut self, value: Value) {
        self.0.push((value, None));
    }

    /// Reads the orders of some among `count` values, each with the index of its value.
    pub(super) fn read_orders(from: &mut Cursor<'_>, count: usize) -> Read<Vec<(usize, Order)>> {
        let has_several = count != 1;
        let orders = if has_several { from.count()? } else { 1 };
        let orders = (0..orders).map(|_| {
            let index = if has_several {
                from.index(count, "value")?
            } else {
                0
            };
            let (offset, (length, is_pairs)) = (from.offset(), from.flagged()?);
            let numbers = (0..from.as_count(length)?).map(|_| from.number());
            let numbers = numbers.collect::<Read<_>>()?;
            Ok((
                index,
                Order {
                    offset,
                    is_pairs,
                    numbers,
                },
            ))
        });
        orders.collect()
    }

    pub(super) fn add(&mut self, orders: Vec<(usize, Order)>, values: &[Value]) {
        let orders = orders.into_iter();
        self.0
            .extend(orders.map(|(index, order)| (values[index], Some(order))));
    }

    pub(super) fn read(&mut self, from: &mut Cursor<'_>, values: &[Value]) -> Read {
        Self::read_orders(from, values.len()).map(|orders| self.add(orders, values))
    }

    pub(super) fn apply(&mut self, ir: &mut Ir) -> Read {
        self.0
            .sort_by_key(|(value, order)| (*value, order.is_none()));
        self.0.dedup_by_key(|(value, _)| *value);
        let (mut uses, mut placed) = (Vec::new(), Vec::new());
        for (value, order) in &self.0 {
            uses.clear();
            uses.extend(ir.uses(*value));
            uses.sort_unstable_by_key(|found| Reverse((found.op, found.index)));
            placed.clear();
            placed.extend(uses.iter().copied().map(Some));
            if let Some(order) = order {
                let invalid = || {
                    fault(
                        order.offset,
                        "a use-list order is no permutation of the uses",
                    )
                };
                placed.fill(None);
                for (place, &found) in order
                    .places(uses.len())
                    .ok_or_else(invalid)?
                    .iter()
                    .zip(&uses)
                {
                    let place = usize::try_from(*place)
                        .ok()
                        .and_then(|at| placed.get_mut(at));
                    *place.filter(|place| place.is_none()).ok_or_else(invalid)? = Some(found);
                }
            }
            // Setting an operand puts it first.
            for found in placed.iter().flatten().rev() {
                ir.set_operand(found.op, found.index, *value);
            }
        }
        Ok(())
    }
}

impl Order {
    /// The new place of each of `count` uses.
    fn places(&self, count: usize) -> Option<Vec<u64>> {
        if !self.is_pairs {
            return (self.numbers.len() == count).then(|| self.numbers.clone());
        }
        let mut places = Vec::from_iter(0..count as u64);
        let (pairs, odd) = self.numbers.as_chunks();
        for &[new, old] in pairs {
            *places.get_mut(usize::try_from(old).ok()?)? = new;
        }
        odd.is_empty().then_some(places)
    }
}
