//! The pool that holds all operands, or all successors, with their use lists.
//!
//! Invariant: a slot that an op owns is on exactly one list, that of its target.
//! A new use goes first, as in MLIR, where the order steers the rewrite driver.

use std::num::NonZeroU32;

use super::{OpId, Shift, Span};

/// A place in a [`UsePool`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(NonZeroU32);

impl Slot {
    #[inline]
    fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    #[inline]
    pub(super) fn shifted(slot: Option<Self>, by: usize) -> Option<Self> {
        slot.map(|slot| Self::new(slot.index() + by))
    }
}

#[derive(Clone, Copy)]
struct Link {
    owner: OpId,
    previous: Option<Slot>,
    next: Option<Slot>,
}

/// Targets are kept apart from links so that an op's targets are a plain slice.
#[derive(Clone)]
pub(super) struct UsePool<T> {
    pub(super) targets: Vec<T>,
    links: Vec<Link>,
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

    /// Moves all slots of `other` to the end of this pool.
    pub(super) fn absorb(
        &mut self,
        other: &mut Self,
        shift: Shift,
        shift_target: impl Fn(Shift, T) -> T,
    ) {
        let start = self.targets.len();
        let targets = other.targets.drain(..);
        self.targets
            .extend(targets.map(|target| shift_target(shift, target)));
        self.links.extend(other.links.drain(..).map(|link| Link {
            owner: shift.op(link.owner),
            previous: Slot::shifted(link.previous, start),
            next: Slot::shifted(link.next, start),
        }));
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
