//! A table by the index of an id, for work on a part of an `Ir`.
//!
//! Invariant: making one costs time in step with its window, however large the rest of the `Ir` is.

use std::ops::{Index, IndexMut, Range};

use hashbrown::HashMap;

/// An array for the indices in a window, and a hash table for all others. Every entry starts as the
/// default.
#[derive(Clone, Default)]
pub(crate) struct WindowTable<T> {
    start: usize,
    dense: Vec<T>,
    sparse: HashMap<usize, T>,
    default: T,
}

impl<T: Clone + Default> WindowTable<T> {
    pub(crate) fn new(window: Range<usize>) -> Self {
        Self {
            start: window.start,
            dense: vec![T::default(); window.len()],
            sparse: HashMap::new(),
            default: T::default(),
        }
    }

    /// Makes an entry the default again.
    #[inline]
    pub(crate) fn reset(&mut self, index: usize) {
        match self.dense.get_mut(index.wrapping_sub(self.start)) {
            Some(entry) => *entry = T::default(),
            None if self.sparse.is_empty() => {}
            None => _ = self.sparse.remove(&index),
        }
    }

    #[inline(never)]
    fn sparse_entry(&self, index: usize) -> &T {
        self.sparse.get(&index).unwrap_or(&self.default)
    }

    #[inline(never)]
    fn sparse_entry_mut(&mut self, index: usize) -> &mut T {
        self.sparse.entry(index).or_default()
    }
}

impl<T: Clone + Default> Index<usize> for WindowTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        let entry = self.dense.get(index.wrapping_sub(self.start));
        entry.unwrap_or_else(|| self.sparse_entry(index))
    }
}

impl<T: Clone + Default> IndexMut<usize> for WindowTable<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let place = index.wrapping_sub(self.start);
        if place < self.dense.len() {
            return &mut self.dense[place];
        }
        self.sparse_entry_mut(index)
    }
}
