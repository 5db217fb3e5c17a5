//! The handles of ops, blocks, regions and values.
//!
//! Invariant: an index is under 2^31 - 1, which leaves a bit for a value's owner to use.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU32;

use crate::support::stamp::Stamp;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// Ids compare in order of creation, which need not be the order in the IR.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            #[inline]
            pub(super) fn new(index: usize, stamp: Stamp) -> Self {
                assert!(index < i32::MAX as usize, concat!("an `Ir` holds under 2^31 ", $noun, "s"));
                Self(stamp.id(index as u32))
            }

            /// A dense number from 0, for side tables.
            #[inline]
            pub(crate) fn index(self) -> usize {
                Stamp::split(self.0).1
            }

            #[inline]
            pub(super) fn stamp(self) -> Stamp {
                Stamp::split(self.0).0
            }
        }

        impl Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                (self.index(), self.0).cmp(&(other.index(), other.0))
            }
        }

        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($noun, "#{}"), self.index())
            }
        }
    };
}

id!(
    /// An op in an [`Ir`](crate::Ir).
    OpId,
    "op"
);
id!(
    /// A block in an [`Ir`](crate::Ir): arguments and a list of ops.
    BlockId,
    "block"
);
id!(
    /// A region in an [`Ir`](crate::Ir): a list of blocks.
    RegionId,
    "region"
);
id!(
    /// An op's result or a block's argument in an [`Ir`](crate::Ir).
    Value,
    "value"
);

impl Value {
    /// The result that stands `count` places after this one, among its op's.
    #[inline]
    pub(crate) fn later(self, count: u32) -> Self {
        Self::new(self.index() + count as usize, self.stamp())
    }
}
