//! The data of dense elements and of resources.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::Source;

/// Less than this is copied out of a file, so that it does not keep the whole file in memory.
const LEAST_SHARED: usize = 64 << 10;

/// Bytes that compare by their contents. The weights in a bytecode file stay where they were read.
#[derive(Clone)]
pub(crate) enum Bytes {
    Owned(Box<[u8]>),
    Shared(Arc<Source>, Range<u32>),
}

impl Bytes {
    pub(crate) fn of_file(file: &Arc<Source>, range: Range<usize>) -> Self {
        match range.len() {
            ..LEAST_SHARED => Self::Owned(file.bytes()[range].into()),
            _ => Self::Shared(Arc::clone(file), range.start as u32..range.end as u32),
        }
    }

    pub(crate) fn into_vec(self) -> Vec<u8> {
        match self {
            Self::Owned(bytes) => bytes.into(),
            Self::Shared(..) => self.to_vec(),
        }
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Owned(bytes.into())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Shared(file, range) => &file.bytes()[range.start as usize..range.end as usize],
        }
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Bytes {}

impl Hash for Bytes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
