//! Lets a debug build tell an id from the same number in another `Ir` or `Context`.
//!
//! Invariant: an id is four bytes in every build. In a release build a stamp is empty, and an id is
//! its index plus one. In a debug build the first 2^19 ids of a kind also hold their owner's stamp.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

const IS_CHECKED: bool = cfg!(debug_assertions);

/// A stamped id has its top bit set, then the stamp, and then this many bits of number.
const NUMBER_BITS: u32 = 19;
const STAMPED: u32 = 1 << 31;
const STAMPS: u32 = (STAMPED >> NUMBER_BITS) - 1;

/// Says who made an id. The default is nobody, and such an id is at home everywhere.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Stamp([u16; IS_CHECKED as usize]);

// The number depends on what else the process has made, so it stays out of output.
impl std::fmt::Debug for Stamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("_")
    }
}

impl Stamp {
    pub(crate) const NOBODY: Self = Self([0; IS_CHECKED as usize]);

    /// A stamp that none of the last 4,094 owners has.
    pub(crate) fn fresh() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let next = |_| (COUNT.fetch_add(1, Ordering::Relaxed) % STAMPS + 1) as u16;
        Self(std::array::from_fn(next))
    }

    /// The id with this stamp for `index`.
    #[inline]
    pub(crate) fn id(self, index: u32) -> NonZeroU32 {
        let number = NonZeroU32::MIN.saturating_add(index);
        match self.0.first() {
            Some(&stamp @ 1..) if number.get() >> NUMBER_BITS == 0 => {
                number | STAMPED | u32::from(stamp) << NUMBER_BITS
            }
            _ => number,
        }
    }

    /// The stamp and the index of `id`.
    #[inline]
    pub(crate) fn split(id: NonZeroU32) -> (Self, usize) {
        if !IS_CHECKED || id.get() < STAMPED {
            return (Self::NOBODY, id.get() as usize - 1);
        }
        let stamp = ((id.get() - STAMPED) >> NUMBER_BITS) as u16;
        (
            Self([stamp; IS_CHECKED as usize]),
            id.get() as usize % (1 << NUMBER_BITS) - 1,
        )
    }

    /// Whether something with the stamp `other` may be this owner's.
    #[inline]
    pub(crate) fn accepts(self, other: Self) -> bool {
        !IS_CHECKED || other == self || other == Self::NOBODY
    }
}

/// The stamp for an owner's new ids. A clone gets another, so that it shares only the older ids.
pub(crate) struct NextStamp(pub(crate) Stamp);

impl Clone for NextStamp {
    fn clone(&self) -> Self {
        Self(Stamp::fresh())
    }
}

/// Implements `Debug` for an id of a context so that it is the same in every run and build.
macro_rules! debug_without_stamp {
    ($name:ident) => {
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let number = $crate::support::stamp::Stamp::split(self.0).1 + 1;
                f.debug_tuple(stringify!($name)).field(&number).finish()
            }
        }
    };
}

pub(crate) use debug_without_stamp;
