//! A table by the index of an id, for the part of an `Ir` that is printed.
//!
//! Invariant: making one costs time in step with that part, however large the rest of the `Ir` is.

use std::ops::{Index, IndexMut};

use hashbrown::HashMap;

use crate::{Ir, OpId, Order};

/// An op is small if the `Ir` has this many times as many values, blocks and ops as it has ops.
const SMALL_SHARE: usize = 256;

/// Whether a walk of `op` costs much less than a table for all of the `Ir`.
pub(super) fn is_small(ir: &Ir, op: OpId) -> bool {
    let most = (ir.value_count() + ir.block_count() + ir.op_count()) / SMALL_SHARE;
    ir.walk(op, Order::Pre).nth(most).is_none()
}

/// Every entry starts as the default.
pub(super) struct SideTable<T> {
    /// All entries, or none.
    dense: Vec<T>,
    sparse: HashMap<usize, T>,
    default: T,
}

impl<T: Clone + Default> SideTable<T> {
    /// A table for indices below `count`, of which only a few are used if it `is_sparse`.
    pub(super) fn new(count: usize, is_sparse: bool) -> Self {
        Self {
            dense: vec![T::default(); if is_sparse { 0 } else { count }],
            sparse: HashMap::new(),
            default: T::default(),
        }
    }

    #[cold]
    fn sparse_entry(&self, index: usize) -> &T {
        self.sparse.get(&index).unwrap_or(&self.default)
    }

    #[cold]
    fn sparse_entry_mut(&mut self, index: usize) -> &mut T {
        self.sparse.entry(index).or_default()
    }
}

impl<T: Clone + Default> Index<usize> for SideTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        self.dense
            .get(index)
            .unwrap_or_else(|| self.sparse_entry(index))
    }
}

impl<T: Clone + Default> IndexMut<usize> for SideTable<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index < self.dense.len() {
            return &mut self.dense[index];
        }
        self.sparse_entry_mut(index)
    }
}
