//! The values that names stand for where the parser is: a hash table with chains, in nested scopes.
//!
//! Invariant: a chain runs from newer definitions to older ones, so the newest definition of all is
//! first in its chain, and ending a scope only pops.
//!
//! Names that differ only in their last two digits get neighbouring buckets. Most names are numbered
//! in order, so a function of any size stays in the processor's cache while it is read.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::ValueName;
use crate::Value;

const FIRST_BUCKETS: usize = 512;

/// How many of a name's last bytes are kept beside it, and so compared without reading the input.
const TAIL: usize = 16;

/// A name at some place in the input.
#[derive(Clone, Copy)]
pub(super) struct Key {
    tail: [u64; 2],
    hash: u32,
    length: u32,
    pub(super) offset: u32,
}

impl Key {
    fn spelling<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        &text[self.offset as usize..][..self.length as usize]
    }

    #[inline]
    fn matches(&self, other: &Self, text: &[u8]) -> bool {
        (self.tail[0], self.tail[1], self.length) == (other.tail[0], other.tail[1], other.length)
            && (self.length as usize <= TAIL || self.spelling(text) == other.spelling(text))
    }
}

/// A name for `count` values in a row.
pub(super) struct Definition {
    pub(super) key: Key,
    pub(super) first: Value,
    pub(super) count: u32,
    /// One more than the index of the next in its chain, or 0.
    older: u32,
}

pub(super) struct ValueTable {
    hasher: RandomState,
    /// One more than the index of each chain's first definition, or 0. Their number is a power of two.
    buckets: Vec<u32>,
    definitions: Vec<Definition>,
}

impl Default for ValueTable {
    fn default() -> Self {
        Self {
            hasher: RandomState::default(),
            buckets: vec![0; FIRST_BUCKETS],
            definitions: Vec::new(),
        }
    }
}

impl ValueTable {
    #[inline(always)]
    pub(super) fn key(&self, text: &[u8], written: &ValueName<'_>) -> Key {
        let (start, length) = (written.offset as usize, written.name.len());
        let before = &text[..start + length];
        let last = before
            .last_chunk()
            .copied()
            .unwrap_or_else(|| padded(before));
        let tail = u128::from_le_bytes(last) & u128::MAX << (8 * TAIL.saturating_sub(length));
        let stem = match length {
            ..=TAIL => self.hasher.hash_one(tail << 16),
            _ => self.hash_long(&before[start..before.len() - 2]),
        };
        let digits = 10 * u32::from(last[TAIL - 2]) + u32::from(last[TAIL - 1]);
        Key {
            tail: [tail as u64, (tail >> 64) as u64],
            hash: (stem as u32).wrapping_add(digits),
            length: length as u32,
            offset: written.offset,
        }
    }

    #[inline(never)]
    fn hash_long(&self, stem: &[u8]) -> u64 {
        self.hasher.hash_one(stem)
    }

    pub(super) fn len(&self) -> usize {
        self.definitions.len()
    }

    #[inline]
    fn bucket(&self, key: &Key) -> usize {
        key.hash as usize & (self.buckets.len() - 1)
    }

    /// The newest definition of the name, unless it is among the first `hidden`.
    #[inline(always)]
    pub(super) fn find(&self, text: &[u8], key: &Key, hidden: u32) -> Option<&Definition> {
        let mut next = self.buckets[self.bucket(key)];
        while next > hidden {
            let definition = &self.definitions[next as usize - 1];
            if definition.key.matches(key, text) {
                return Some(definition);
            }
            next = definition.older;
        }
        None
    }

    #[inline]
    pub(super) fn push(&mut self, key: Key, first: Value, count: u32) {
        if 2 * self.len() == self.buckets.len() {
            self.grow();
        }
        let (bucket, number) = (self.bucket(&key), self.len() as u32 + 1);
        self.definitions.push(Definition {
            key,
            first,
            count,
            older: std::mem::replace(&mut self.buckets[bucket], number),
        });
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![0; 4 * self.buckets.len()];
        for index in 0..self.len() {
            let bucket = self.bucket(&self.definitions[index].key);
            self.definitions[index].older =
                std::mem::replace(&mut self.buckets[bucket], index as u32 + 1);
        }
    }

    /// Forgets all but the first `length` definitions.
    pub(super) fn truncate(&mut self, length: usize) {
        for definition in self.definitions[length..].iter().rev() {
            let bucket = self.bucket(&definition.key);
            self.buckets[bucket] = definition.older;
        }
        self.definitions.truncate(length);
    }
}

/// The start of the input, after as many zeros as make a tail of it.
#[cold]
fn padded(start: &[u8]) -> [u8; TAIL] {
    let mut bytes = [0; TAIL];
    bytes[TAIL - start.len()..].copy_from_slice(start);
    bytes
}
