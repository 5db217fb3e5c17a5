//! Holds the bytes of an input.
//!
//! Invariant: a buffer never changes once it is made.

use std::ops::Deref;

/// A clone of mapped memory shares it.
#[derive(Clone)]
pub(crate) enum Buffer {
    Heap(Vec<u8>),
    /// Memory that the system was asked to provide in huge pages.
    #[cfg(all(feature = "opt", target_os = "linux"))]
    Mapped(std::sync::Arc<memmap2::MmapMut>),
}

impl Buffer {
    pub(crate) fn into_vec(self) -> Vec<u8> {
        match self {
            Self::Heap(bytes) => bytes,
            #[cfg(all(feature = "opt", target_os = "linux"))]
            Self::Mapped(bytes) => bytes.to_vec(),
        }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            #[cfg(all(feature = "opt", target_os = "linux"))]
            Self::Mapped(bytes) => bytes,
        }
    }
}
