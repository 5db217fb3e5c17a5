//! A table by the index of an id, for work on a part of an `Ir`.
//!
//! Invariant: making one costs time in step with its window, however large the rest of the `Ir` is.

use std::ops::{Index, IndexMut, Range};

use hashbrown::HashMap;

/// An array for the indices in a window, perhaps another for those of new ids, and a hash table for
/// all others. Every entry starts as the default.
#[derive(Clone, Default)]
pub(crate) struct WindowTable<T> {
    start: usize,
    dense: Vec<T>,
    tail_start: Option<usize>,
    tail: Vec<T>,
    sparse: HashMap<usize, T>,
    default: T,
}

impl<T: Clone + Default> WindowTable<T> {
    pub(crate) fn new(window: Range<usize>) -> Self {
        Self {
            start: window.start,
            dense: vec![T::default(); window.len()],
            tail_start: None,
            tail: Vec::new(),
            sparse: HashMap::new(),
            default: T::default(),
        }
    }

    /// Keeps the indices from `start` on in an array that grows. The work at hand must create them.
    pub(crate) fn with_tail(self, start: usize) -> Self {
        Self {
            tail_start: Some(start),
            ..self
        }
    }

    /// Makes an entry the default again.
    #[inline]
    pub(crate) fn reset(&mut self, index: usize) {
        if let Some(entry) = self.dense.get_mut(index.wrapping_sub(self.start)) {
            *entry = T::default();
        } else if let Some(place) = self.place_in_tail(index) {
            self.tail.get_mut(place).map(std::mem::take);
        } else if !self.sparse.is_empty() {
            self.sparse.remove(&index);
        }
    }

    #[inline]
    fn place_in_tail(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.tail_start?)
    }

    #[inline(never)]
    fn sparse_entry(&self, index: usize) -> &T {
        let entry = match self.place_in_tail(index) {
            Some(place) => self.tail.get(place),
            None => self.sparse.get(&index),
        };
        entry.unwrap_or(&self.default)
    }

    #[inline(never)]
    fn sparse_entry_mut(&mut self, index: usize) -> &mut T {
        let Some(place) = self.place_in_tail(index) else {
            return self.sparse.entry(index).or_default();
        };
        if place >= self.tail.len() {
            self.tail
                .resize((place + 1).next_power_of_two().max(32), T::default());
        }
        &mut self.tail[place]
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
