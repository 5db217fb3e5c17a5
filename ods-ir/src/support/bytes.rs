//! Compares the short words that MLIR's text is made of.

use std::hash::{Hash, Hasher};

/// `a == b`. A call to `memcmp` costs more than comparing a word does, and on some processors ten
/// times more again if the word is empty, because its address is then not mapped.
#[inline]
pub(crate) fn same(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            0 => true,
            1 => a[0] == b[0],
            2..4 => same_ends::<2>(a, b),
            4..8 => same_ends::<4>(a, b),
            8..16 => same_ends::<8>(a, b),
            16..=32 => same_ends::<16>(a, b),
            _ => a == b,
        }
}

/// [`same`] for text.
#[inline]
pub(crate) fn same_text(a: &str, b: &str) -> bool {
    same(a.as_bytes(), b.as_bytes())
}

/// A piece of the input as the key of a table. It holds a copy of its ends, so that comparing a short
/// one does not go back to text that has left the cache.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Word<'a> {
    text: &'a [u8],
    ends: [u64; 2],
}

impl<'a> Word<'a> {
    /// The longest word that its ends cover.
    const SHORT: usize = 16;

    #[inline]
    pub(crate) fn new(text: &'a [u8]) -> Self {
        let ends = if let (Some(&first), Some(&last)) = (text.first_chunk(), text.last_chunk()) {
            [first, last].map(u64::from_le_bytes)
        } else if let (Some(&first), Some(&last)) = (text.first_chunk(), text.last_chunk()) {
            [first, last].map(|end| u32::from_le_bytes(end).into())
        } else if let (Some(&first), Some(&last)) = (text.first_chunk(), text.last_chunk()) {
            [first, last].map(|end| u16::from_le_bytes(end).into())
        } else {
            [text.first().map_or(0, |&only| only.into()), 0]
        };
        Self { text, ends }
    }
}

impl PartialEq for Word<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.ends[0], self.ends[1], self.text.len())
            == (other.ends[0], other.ends[1], other.text.len())
            && (self.text.len() <= Self::SHORT || same(self.text, other.text))
    }
}

impl Hash for Word<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.text.len() <= Self::SHORT {
            state.write_u64(self.ends[0]);
            state.write_u64(self.ends[1]);
        } else {
            state.write(self.text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Word, same};

    #[test]
    fn a_difference_is_found_at_every_place_and_length() {
        for length in 0..40 {
            let word = vec![b'a'; length];
            let verdicts =
                |other: &[u8]| [same(&word, other), Word::new(&word) == Word::new(other)];
            assert_eq!(verdicts(&word.clone()), [true; 2]);
            assert_eq!(verdicts(&vec![b'a'; length + 1]), [false; 2]);
            for place in 0..length {
                let mut other = word.clone();
                other[place] = b'b';
                assert_eq!(verdicts(&other), [false; 2], "{length} {place}");
            }
        }
    }
}
