//! An append-only table that gives equal values one small id.
//!
//! Invariant: a record never moves or changes while the table is shared, so reading takes no lock.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::stamp::Stamp;

const RECENT_SLOTS: usize = 16_384;

pub(crate) const FOREIGN: &str = "the handle belongs to another `Context`";

pub(crate) struct Interner<T> {
    /// The records from before the table was shared. They are the most read, and the quickest to.
    settled: Vec<T>,
    records: boxcar::Vec<T>,
    /// Each id with its hash, so that growing never reads or hashes a record again.
    table: OwnLine<Mutex<HashTable<(u32, NonZeroU32)>>>,
    /// The id last seen for some bits of a hash, with that hash above it: most lookups end here, without the lock.
    recent: Box<[AtomicU64]>,
    hasher: foldhash::fast::RandomState,
    /// What new ids get. The presets, which every context shares, have none.
    pub(crate) stamp: Stamp,
}

/// Keeps what threads write out of the cache lines that they only read.
#[repr(align(128))]
struct OwnLine<T>(T);

impl<T> Interner<T> {
    pub(crate) fn new() -> Self {
        Self {
            settled: Vec::new(),
            records: boxcar::Vec::new(),
            table: OwnLine(Mutex::default()),
            recent: (0..RECENT_SLOTS).map(|_| AtomicU64::new(0)).collect(),
            hasher: foldhash::fast::RandomState::default(),
            stamp: Stamp::NOBODY,
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: NonZeroU32) -> &T {
        let (stamp, index) = Stamp::split(id);
        debug_assert!(self.stamp.accepts(stamp), "{FOREIGN}");
        let later = || self.records.get(index - self.settled.len());
        self.settled.get(index).or_else(later).expect(FOREIGN)
    }

    /// Makes all records so far quick to read, and gives them.
    pub(crate) fn settle(&mut self) -> &mut [T] {
        if !self.records.is_empty() {
            self.settled.extend(std::mem::take(&mut self.records));
        }
        &mut self.settled
    }

    pub(crate) fn get_mut(&mut self, id: NonZeroU32) -> &mut T {
        &mut self.settle()[Stamp::split(id).1]
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = NonZeroU32> + use<T> {
        let count = self.settled.len() + self.records.count();
        let stamp = self.stamp;
        (0..count as u32).map(move |index| stamp.id(index))
    }

    /// Adds a record that is equal to no other.
    pub(crate) fn push(&self, record: T) -> NonZeroU32 {
        let index = self.settled.len() + self.records.push(record);
        assert!(
            index < i32::MAX as usize,
            "a `Context` holds fewer than 2^31 values of each kind"
        );
        self.stamp.id(index as u32)
    }

    /// The id of the record that `matches` the borrowed `key`; `make` runs only if it is new.
    ///
    /// Equal values must always come with keys of one type. `make` must not intern in this table.
    #[inline]
    pub(crate) fn intern<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&T, &K) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> NonZeroU32 {
        let wide = self.hasher.hash_one(&key);
        let hash = (wide ^ (wide >> 32)) as u32;
        let recent = &self.recent[hash as usize % RECENT_SLOTS];
        let last = recent.load(Ordering::Acquire);
        if (last >> 32) as u32 == hash
            && let Some(id) = NonZeroU32::new(last as u32)
            && matches(self.get(id), &key)
        {
            return id;
        }
        let spread = |hash: u32| u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut table = self.table.0.lock().unwrap_or_else(PoisonError::into_inner);
        let same = |&(other, id): &(u32, NonZeroU32)| other == hash && matches(self.get(id), &key);
        let id = match table.entry(spread(hash), same, |entry| spread(entry.0)) {
            Entry::Occupied(entry) => entry.get().1,
            Entry::Vacant(entry) => entry.insert((hash, self.push(make(key)))).get().1,
        };
        recent.store(
            u64::from(hash) << 32 | u64::from(id.get()),
            Ordering::Release,
        );
        id
    }
}

/// What is known about a type's or attribute's text without walking it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// Roughly the bytes that it prints as with no aliases; saturates.
    pub(crate) size: u32,
    /// How deeply it nests; a leaf has 0. Saturates.
    pub(crate) depth: u16,
    /// Whether its text depends on the file around it: aliases, distinct ids or resources.
    pub(crate) contextual: bool,
    pub(crate) marks: Marks,
}

/// What a type or attribute holds at any depth, so that a search can pass over the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marks(u8);

impl Marks {
    const NONE: Self = Self(0);
    /// A reference to a symbol.
    pub(crate) const SYMBOL: Self = Self(1);
    /// Something that the verifier has to look at, because its text may not read back.
    pub(crate) const SUSPECT: Self = Self(2);
}

impl Extent {
    pub(crate) fn leaf(size: usize) -> Self {
        Self {
            size: u32::try_from(size).unwrap_or(u32::MAX),
            depth: 0,
            contextual: false,
            marks: Marks::NONE,
        }
    }

    #[inline]
    pub(crate) fn has(self, marks: Marks) -> bool {
        self.marks.0 & marks.0 != 0
    }

    pub(crate) fn marked(self, marks: Marks) -> Self {
        Self {
            marks: Marks(self.marks.0 | marks.0),
            ..self
        }
    }

    /// Adds a part that stands at the same level, such as the type after a value.
    pub(crate) fn beside(self, other: Self) -> Self {
        Self {
            size: self.size.saturating_add(other.size),
            depth: self.depth.max(other.depth),
            contextual: self.contextual || other.contextual,
            ..self.marked(other.marks)
        }
    }

    /// Adds `children` one level down, each after a separator.
    pub(crate) fn around(self, children: impl IntoIterator<Item = Self>) -> Self {
        children.into_iter().fold(self, |parent, child| Self {
            size: parent.size.saturating_add(child.size).saturating_add(2),
            depth: parent.depth.max(child.depth.saturating_add(1)),
            contextual: parent.contextual || child.contextual,
            ..parent.marked(child.marks)
        })
    }
}

/// The id of the `index`th record that every `Context` starts with.
pub(crate) const fn preset(index: u32) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(index)
}
