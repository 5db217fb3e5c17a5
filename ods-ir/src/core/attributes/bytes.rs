//! The data of dense elements and of resources.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use crate::Source;
use crate::support::hex;

/// Less than this is copied out of a file, so that it does not keep the whole file in memory.
const LEAST_SHARED: usize = 64 << 10;

/// How many bytes are hashed at a time.
const BLOCK: usize = 4096;

/// Bytes that compare by their contents. The weights in a file stay where they were read.
#[derive(Clone)]
pub(crate) enum Bytes {
    Owned(Box<[u8]>),
    Shared(Arc<Source>, Range<u32>),
    Hex(Arc<HexText>),
}

/// Capital hexadecimal digits in a file, which are decoded when something asks for their bytes.
pub(crate) struct HexText {
    file: Arc<Source>,
    range: Range<usize>,
    decoded: OnceLock<Box<[u8]>>,
}

impl HexText {
    fn digits(&self) -> &[u8] {
        &self.file.bytes()[self.range.clone()]
    }
}

impl Bytes {
    pub(crate) fn of_file(file: &Arc<Source>, range: Range<usize>) -> Self {
        match range.len() {
            ..LEAST_SHARED => Self::Owned(file.bytes()[range].into()),
            _ => Self::Shared(Arc::clone(file), range.start as u32..range.end as u32),
        }
    }

    /// `None` unless the range has many digits, spelled as they print.
    pub(crate) fn of_hex(file: &Arc<Source>, range: Range<usize>) -> Option<Self> {
        let digits = &file.bytes()[range.clone()];
        let fits = digits.len() >= 2 * LEAST_SHARED
            && digits.len().is_multiple_of(2)
            && hex::are_digits(digits, false);
        fits.then(|| {
            Self::Hex(Arc::new(HexText {
                file: Arc::clone(file),
                range,
                decoded: OnceLock::new(),
            }))
        })
    }

    /// The bytes in capital hexadecimal digits, if they are at hand as such.
    pub(crate) fn digits(&self) -> Option<&[u8]> {
        match self {
            Self::Hex(text) => Some(text.digits()),
            Self::Owned(_) | Self::Shared(..) => None,
        }
    }

    /// This and [`Self::repeats`] decode nothing.
    pub(crate) fn len(&self) -> usize {
        self.digits()
            .map_or_else(|| (**self).len(), |digits| digits.len() / 2)
    }

    /// Whether all is a repetition of the first `size` bytes.
    pub(crate) fn repeats(&self, size: usize) -> bool {
        let (all, size) = self
            .digits()
            .map_or_else(|| (&**self, size), |digits| (digits, 2 * size));
        all[size..] == all[..all.len() - size]
    }

    pub(crate) fn into_vec(self) -> Vec<u8> {
        match self {
            Self::Owned(bytes) => bytes.into(),
            Self::Shared(..) => self.to_vec(),
            Self::Hex(text) => hex::decode(text.digits()).collect(),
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
            Self::Hex(text) => text
                .decoded
                .get_or_init(|| hex::decode(text.digits()).collect()),
        }
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        match self.digits().zip(other.digits()) {
            Some((own, others)) => own == others,
            None => self.len() == other.len() && **self == **other,
        }
    }
}

impl Eq for Bytes {}

impl Hash for Bytes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        let Some(digits) = self.digits() else {
            return self.chunks(BLOCK).for_each(|block| state.write(block));
        };
        let mut block = Vec::with_capacity(BLOCK);
        for digits in digits.chunks(2 * BLOCK) {
            block.clear();
            block.extend(hex::decode(digits));
            state.write(&block);
        }
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
