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

/// A piece of the input as the key of a table.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Spelled<'a>(pub(crate) &'a [u8]);

impl PartialEq for Spelled<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        same(self.0, other.0)
    }
}

impl Hash for Spelled<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::same;

    #[test]
    fn a_difference_is_found_at_every_place_and_length() {
        for length in 0..40 {
            let word = vec![b'a'; length];
            assert!(same(&word, &word.clone()));
            assert!(!same(&word, &vec![b'a'; length + 1]));
            for place in 0..length {
                let mut other = word.clone();
                other[place] = b'b';
                assert!(!same(&word, &other), "{length} {place}");
            }
        }
    }
}
