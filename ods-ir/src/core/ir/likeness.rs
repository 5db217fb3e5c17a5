//! Tells which ops are alike: those with one name and the same types and attributes.
//!
//! Most ops of a large file are like an earlier one, so what was worked out for that is used again.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use crate::{Attribute, Ir, OpId};

const WORDS: usize = 16;

/// All that an op is, but for its place, its location and the identity of its values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Likeness {
    hash: u64,
    words: [u32; WORDS],
}

impl Hash for Likeness {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Ir {
    /// `None` for an op with regions or successors, or with too many parts.
    #[inline]
    pub(crate) fn likeness(&self, op: OpId) -> Option<Likeness> {
        let data = self.op(op);
        let operands = &self.operands.targets[data.operands.range()];
        let results = &self.values[data.results.range()];
        let slots = &self.properties[data.properties.range()];
        if data.structure != 0 || 3 + operands.len() + results.len() + slots.len() > WORDS {
            return None;
        }
        let (mut likeness, mut count) = (
            Likeness {
                hash: 0,
                words: [0; WORDS],
            },
            0,
        );
        let mut add = |word: u32| {
            likeness.words[count % WORDS] = word;
            likeness.hash = (likeness.hash ^ u64::from(word))
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                .rotate_left(29);
            count += 1;
        };
        add(data.name?.bits());
        add(data.attributes.bits());
        add(data.operands.len << 8 | data.results.len);
        for operand in operands {
            add(self.values[operand.index()].ty?.bits());
        }
        for result in results {
            add(result.ty?.bits());
        }
        slots
            .iter()
            .for_each(|slot| add(slot.map_or(0, Attribute::bits)));
        Some(likeness)
    }
}

/// A set that threads share without a lock. It takes no new member where it is crowded.
#[derive(Default)]
pub(crate) struct Likenesses(OnceLock<Box<[OnceLock<Box<Likeness>>]>>);

impl Likenesses {
    const SLOTS: usize = 4096;
    const PROBES: usize = 4;

    #[inline]
    fn slots_for(&self, likeness: &Likeness) -> &[OnceLock<Box<Likeness>>] {
        let empty = || {
            (0..Self::SLOTS + Self::PROBES)
                .map(|_| OnceLock::new())
                .collect()
        };
        &self.0.get_or_init(empty)[likeness.hash as usize % Self::SLOTS..][..Self::PROBES]
    }

    #[inline]
    pub(crate) fn contains(&self, likeness: &Likeness) -> bool {
        let mut members = self.slots_for(likeness).iter().map_while(OnceLock::get);
        members.any(|member| member.hash == likeness.hash && **member == *likeness)
    }

    pub(crate) fn insert(&self, likeness: &Likeness) {
        if let Some(free) = self
            .slots_for(likeness)
            .iter()
            .find(|slot| slot.get().is_none())
        {
            free.get_or_init(|| Box::new(*likeness));
        }
    }
}
