//! The pool that holds all operands, or all successors, with their use lists.
//!
//! Invariant: a slot that an op owns is on exactly one list, that of its target.
//! A new use goes first, as in MLIR, where the order steers the rewrite driver.

use std::num::NonZeroU32;

use super::{OpId, Span};

/// A place in a [`UsePool`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(NonZeroU32);

impl Slot {
    #[inline]
    pub(super) fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) owner: OpId,
    pub(super) previous: Option<Slot>,
    pub(super) next: Option<Slot>,
}

/// Targets are kept apart from links so that an op's targets are a plain slice.
#[derive(Clone)]
pub(super) struct UsePool<T> {
    pub(super) targets: Vec<T>,
    pub(super) links: Vec<Link>,
}

impl<T: Copy> UsePool<T> {
    pub(super) fn new() -> Self {
        Self {
            targets: Vec::new(),
            links: Vec::new(),
        }
    }

    /// Adds slots that are on no list yet.
    #[inline]
    pub(super) fn allocate(&mut self, owner: OpId, targets: impl Iterator<Item = T>) -> Span {
        let start = self.targets.len();
        self.targets.extend(targets);
        let unlinked = Link {
            owner,
            previous: None,
            next: None,
        };
        self.links.resize(self.targets.len(), unlinked);
        Span::new(start, self.targets.len() - start)
    }

    /// Adds a slot, first on the list that starts at `head`.
    #[inline]
    pub(super) fn push(&mut self, owner: OpId, target: T, head: &mut Option<Slot>) {
        let slot = Some(Slot::new(self.links.len()));
        let next = std::mem::replace(head, slot);
        if let Some(next) = next {
            self.links[next.index()].previous = slot;
        }
        self.targets.push(target);
        self.links.push(Link {
            owner,
            previous: None,
            next,
        });
    }

    pub(super) fn clear(&mut self) {
        self.targets.clear();
        self.links.clear();
    }

    /// Puts a slot first on the list that starts at `head`.
    #[inline]
    pub(super) fn link(&mut self, index: usize, head: &mut Option<Slot>) {
        let slot = Some(Slot::new(index));
        let next = std::mem::replace(head, slot);
        self.links[index].previous = None;
        self.links[index].next = next;
        if let Some(next) = next {
            self.links[next.index()].previous = slot;
        }
    }

    /// Takes a slot off the list that starts at `head`.
    #[inline]
    pub(super) fn unlink(&mut self, index: usize, head: &mut Option<Slot>) {
        let Link { previous, next, .. } = self.links[index];
        match previous {
            Some(previous) => self.links[previous.index()].next = next,
            None => *head = next,
        }
        if let Some(next) = next {
            self.links[next.index()].previous = previous;
        }
    }

    /// Moves a use to a free slot of the same op. It keeps its place on the list that starts at `head`.
    pub(super) fn relocate(&mut self, from: usize, to: usize, head: &mut Option<Slot>) {
        let (link, slot) = (self.links[from], Some(Slot::new(to)));
        (self.targets[to], self.links[to]) = (self.targets[from], link);
        match link.previous {
            Some(previous) => self.links[previous.index()].next = slot,
            None => *head = slot,
        }
        if let Some(next) = link.next {
            self.links[next.index()].previous = slot;
        }
    }

    /// The slots of a list, each as its owner and its index in the pool.
    #[inline]
    pub(super) fn list(&self, head: Option<Slot>) -> impl Iterator<Item = (OpId, usize)> + Clone {
        std::iter::successors(head, |slot| self.links[slot.index()].next)
            .map(|slot| (self.links[slot.index()].owner, slot.index()))
    }

    #[inline]
    pub(super) fn owner(&self, index: usize) -> OpId {
        self.links[index].owner
    }
}
