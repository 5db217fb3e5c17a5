//! Tables that attach data to ops, values, blocks or regions.
//!
//! Invariant: a table costs time and memory in step with its entries, however large the `Ir` is.

use std::fmt;
use std::ops::{Index, IndexMut};

use hashbrown::HashMap;

use crate::{BlockId, OpId, RegionId, Value};

/// Ids that were made together are mostly used together, so they share a page.
const PAGE: usize = 16;

mod sealed {
    pub trait Numbered {
        fn number(self) -> usize;
    }
}

/// What a [`SideTable`] is keyed by: an [`OpId`], a [`Value`], a [`BlockId`] or a [`RegionId`].
pub trait Key: Copy + Eq + fmt::Debug + sealed::Numbered {}

macro_rules! keys {
    ($($id:ident)*) => {$(
        impl Key for $id {}

        impl sealed::Numbered for $id {
            #[inline]
            fn number(self) -> usize {
                self.index()
            }
        }
    )*};
}

keys!(OpId Value BlockId RegionId);

/// A map from the ids of one [`Ir`](crate::Ir) to your own data, which iterates in order of creation.
///
/// It borrows nothing, so the IR may change while it lives. An erased id is never reused, so its
/// entry cannot come to mean something else.
///
/// ```
/// use ods_ir::{Context, Ir, OpId, Order, SideTable, Source};
///
/// let (ir, root) = Ir::parse(Context::new().into(), Source::new("in", "module { module {} }"))?;
/// let mut depths = SideTable::<OpId, usize>::new();
/// for op in ir.walk(root, Order::Pre) {
///     depths.insert(op, ir.parent_op(op).map_or(0, |parent| depths[parent] + 1));
/// }
/// assert_eq!(depths.iter().map(|(_, &depth)| depth).max(), Some(1));
/// # Ok::<(), ods_ir::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct SideTable<K, T> {
    /// The place in `slots` at which each page starts.
    pages: HashMap<usize, usize>,
    slots: Vec<Option<(K, T)>>,
    len: usize,
}

impl<K: Key, T> SideTable<K, T> {
    /// An empty table.
    pub fn new() -> Self {
        Self {
            pages: HashMap::new(),
            slots: Vec::new(),
            len: 0,
        }
    }

    /// How many ids have an entry.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no id has an entry.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    fn place(&self, key: K) -> Option<usize> {
        Some(self.pages.get(&(key.number() / PAGE))? + key.number() % PAGE)
    }

    fn make_place(&mut self, key: K) -> usize {
        let start = self.pages.entry(key.number() / PAGE).or_insert_with(|| {
            self.slots.resize_with(self.slots.len() + PAGE, || None);
            self.slots.len() - PAGE
        });
        *start + key.number() % PAGE
    }

    /// The id's entry.
    #[inline]
    pub fn get(&self, key: K) -> Option<&T> {
        self.slots[self.place(key)?]
            .as_ref()
            .map(|(_, value)| value)
    }

    /// The id's entry, to change it.
    pub fn get_mut(&mut self, key: K) -> Option<&mut T> {
        let place = self.place(key)?;
        self.slots[place].as_mut().map(|(_, value)| value)
    }

    /// Whether the id has an entry.
    pub fn contains(&self, key: K) -> bool {
        self.get(key).is_some()
    }

    /// Sets the id's entry, and gives what it was.
    pub fn insert(&mut self, key: K, value: T) -> Option<T> {
        let place = self.make_place(key);
        let old = self.slots[place].replace((key, value));
        self.len += usize::from(old.is_none());
        old.map(|(_, value)| value)
    }

    /// The id's entry, which `make` gives if there is none yet.
    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> T) -> &mut T {
        let place = self.make_place(key);
        let (_, value) = self.slots[place].get_or_insert_with(|| {
            let value = make();
            self.len += 1;
            (key, value)
        });
        value
    }

    /// Removes the id's entry, and gives what it was.
    pub fn remove(&mut self, key: K) -> Option<T> {
        let place = self.place(key)?;
        let (_, value) = self.slots[place].take()?;
        self.len -= 1;
        Some(value)
    }

    /// The entries, in the order in which their ids were created.
    pub fn iter(&self) -> impl Iterator<Item = (K, &T)> {
        let mut pages = Vec::from_iter(&self.pages);
        pages.sort_unstable();
        let slots = pages
            .into_iter()
            .flat_map(|(_, &start)| &self.slots[start..start + PAGE]);
        slots.flatten().map(|(key, value)| (*key, value))
    }
}

impl<K: Key, T> Default for SideTable<K, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Key, T> Index<K> for SideTable<K, T> {
    type Output = T;

    #[track_caller]
    fn index(&self, key: K) -> &T {
        self.get(key)
            .unwrap_or_else(|| panic!("the side table has no entry for {key:?}"))
    }
}

impl<K: Key, T> IndexMut<K> for SideTable<K, T> {
    #[track_caller]
    fn index_mut(&mut self, key: K) -> &mut T {
        self.get_mut(key)
            .unwrap_or_else(|| panic!("the side table has no entry for {key:?}"))
    }
}

impl<K: Key, T> Extend<(K, T)> for SideTable<K, T> {
    fn extend<I: IntoIterator<Item = (K, T)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Key, T> FromIterator<(K, T)> for SideTable<K, T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(entries: I) -> Self {
        let mut table = Self::new();
        table.extend(entries);
        table
    }
}

impl<K: Key, T: fmt::Debug> fmt::Debug for SideTable<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
