//! A table by the index of an id, which takes memory only near the entries that are set.
//!
//! Invariant: the first page is all defaults, and stands for every page that has not been written.

use std::ops::{Index, IndexMut};

use super::window::WindowTable;

const PAGE: usize = 64;

/// Pages are given back in the reverse of their order, so work on one function after another uses
/// the same few again.
pub(crate) struct PagedTable<T> {
    /// The place in `pages` of each run of indices.
    directory: WindowTable<u32>,
    pages: Vec<[T; PAGE]>,
    /// The run that each page but the first holds.
    runs: Vec<usize>,
}

impl<T: Copy + Default> PagedTable<T> {
    /// Indices from `count` on take longer to find.
    pub(crate) fn new(count: usize) -> Self {
        Self {
            directory: WindowTable::new(0..count.div_ceil(PAGE)),
            pages: vec![[T::default(); PAGE]],
            runs: Vec::new(),
        }
    }

    /// How many pages have been written.
    pub(crate) fn page_count(&self) -> usize {
        self.runs.len()
    }

    /// Forgets all pages but the first `count` that were written.
    pub(crate) fn truncate(&mut self, count: usize) {
        for run in self.runs.drain(count..) {
            self.directory.reset(run);
        }
        self.pages.truncate(1 + count);
    }

    #[inline(never)]
    fn add_page(&mut self, run: usize) -> usize {
        self.runs.push(run);
        self.pages.push([T::default(); PAGE]);
        self.directory[run] = self.runs.len() as u32;
        self.runs.len()
    }
}

impl<T> Index<usize> for PagedTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.pages[self.directory[index / PAGE] as usize][index % PAGE]
    }
}

impl<T: Copy + Default> IndexMut<usize> for PagedTable<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let page = match self.directory[index / PAGE] {
            0 => self.add_page(index / PAGE),
            page => page as usize,
        };
        &mut self.pages[page][index % PAGE]
    }
}

#[cfg(test)]
mod tests {
    use super::PagedTable;

    #[test]
    fn later_pages_are_forgotten_and_earlier_ones_stay() {
        let mut table = PagedTable::<u8>::new(200);
        table[70] = 1;
        let mark = table.page_count();
        (table[71], table[0], table[9000]) = (2, 3, 4);
        assert_eq!([70, 71, 0, 9000, 150].map(|at| table[at]), [1, 2, 3, 4, 0]);
        table.truncate(mark);
        table[130] = 5;
        assert_eq!([70, 0, 9000, 128, 130].map(|at| table[at]), [1, 0, 0, 0, 5]);
    }
}
