//! Tells which ops are alike: those with one name and the same types and attributes.
//!
//! Most ops of a large file are like an earlier one, so what was worked out for that is used again.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::Flag;
use crate::{Attribute, Ir, OpId, Value};

const WORDS: usize = 16;

/// All that an op is, but for its place, its location and the identity of its values. Of a region it
/// has the types of the arguments, and the name and the operand types of the last op.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Likeness {
    hash: u64,
    words: [u32; WORDS],
}

impl PartialEq for Likeness {
    /// A call to `memcmp` would cost more than all the rest of a lookup.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let pairs = self.words.iter().zip(&other.words);
        pairs.fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
    }
}

impl Hash for Likeness {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// Fills a likeness, and hashes each word on the way. Reading the words back would stall.
struct Filler<'l> {
    room: std::slice::IterMut<'l, u32>,
    hash: u64,
}

impl Filler<'_> {
    #[inline(always)]
    fn add(&mut self, word: u32) -> Option<()> {
        *self.room.next()? = word;
        self.hash = (self.hash ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Some(())
    }

    #[inline(always)]
    fn add_types(&mut self, ir: &Ir, values: &[Value]) -> Option<()> {
        for value in values {
            self.add(ir.values[value.index()].ty?.bits())?;
        }
        Some(())
    }

    #[inline(never)]
    fn with_regions(mut self, ir: &Ir, op: OpId) -> Option<Self> {
        ir.successors(op).is_empty().then_some(())?;
        for &region in ir.regions(op) {
            let block = ir.only_block(region)?;
            let (arguments, last) = (ir.arguments(block), ir.last_op(block)?);
            self.add((arguments.len() << 8 | ir.operands(last).len()) as u32)?;
            self.add(ir.op_name(last).bits())?;
            self.add_types(ir, arguments)?;
            self.add_types(ir, ir.operands(last))?;
        }
        Some(self)
    }
}

impl Ir {
    /// Whether the op has been [noted](Self::note_checked), and its likeness has not changed since.
    #[inline]
    pub(crate) fn is_checked(&self, op: OpId) -> bool {
        self.op(op).properties.is_checked.get()
    }

    /// Notes that the op has passed the checks that depend only on its likeness.
    #[inline]
    pub(crate) fn note_checked(&self, op: OpId) {
        // An edit in a region would not clear the note.
        if self.is_flat(op) {
            self.op(op).properties.is_checked.set();
        }
    }

    /// Notes an edit that may have changed the op's likeness.
    #[inline]
    pub(super) fn note_unlike(&mut self, op: OpId) {
        self.op_mut(op).properties.is_checked = Flag::default();
    }

    /// `None` for an op with successors, with a region that is not one block, or with too many parts.
    #[inline(always)]
    pub(crate) fn likeness(&self, op: OpId) -> Option<Likeness> {
        let (data, mut words) = (self.op(op), [0; WORDS]);
        let mut filler = Filler {
            room: words.iter_mut(),
            hash: 0,
        };
        filler.add(data.name?.bits())?;
        filler.add(data.attributes.bits())?;
        let properties = data.properties.span();
        filler.add(properties.len << 16 | data.operands.len << 8 | data.results.len)?;
        filler.add_types(self, &self.operands.targets[data.operands.range()])?;
        for result in &self.values[data.results.range()] {
            filler.add(result.ty?.bits())?;
        }
        for slot in &self.properties[properties.range()] {
            filler.add(slot.map_or(0, Attribute::bits))?;
        }
        if data.structure != 0 {
            filler = filler.with_regions(self, op)?;
        }
        // The last product has its best bits at the top.
        Some(Likeness {
            hash: filler.hash.rotate_left(32),
            words,
        })
    }
}

/// A member's hash, and the member.
type Entry = OnceLock<(u32, Box<Likeness>)>;

/// A set that threads share without a lock. It takes no new member where it is crowded.
#[derive(Default)]
pub(crate) struct Likenesses(OnceLock<Box<[Entry]>>);

impl Likenesses {
    const SLOTS: usize = 4096;
    const PROBES: usize = 4;

    #[inline(always)]
    fn slots_for(&self, hash: u32) -> &[Entry] {
        let empty = || {
            (0..Self::SLOTS + Self::PROBES)
                .map(|_| OnceLock::new())
                .collect()
        };
        &self.0.get_or_init(empty)[hash as usize % Self::SLOTS..][..Self::PROBES]
    }

    #[inline(always)]
    pub(crate) fn contains(&self, likeness: &Likeness) -> bool {
        let hash = likeness.hash as u32;
        let mut members = self.slots_for(hash).iter().map_while(OnceLock::get);
        members.any(|member| member.0 == hash && *member.1 == *likeness)
    }

    pub(crate) fn insert(&self, likeness: &Likeness) {
        let hash = likeness.hash as u32;
        if let Some(free) = self
            .slots_for(hash)
            .iter()
            .find(|slot| slot.get().is_none())
        {
            free.get_or_init(|| (hash, Box::new(*likeness)));
        }
    }
}
