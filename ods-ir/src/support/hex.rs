//! Turns hexadecimal digits into bytes.
//!
//! The loops have no early exit, so that they are vectorized.

/// Whether all of `digits` are hexadecimal, and no letter is small unless it `allows_small` ones.
#[inline]
pub(crate) fn are_digits(digits: &[u8], allows_small: bool) -> bool {
    let case = if allows_small { 0x20 } else { 0 };
    let is_digit = |c: u8| (c.wrapping_sub(b'0') < 10) | ((c & !case).wrapping_sub(b'A') < 6);
    digits.iter().fold(true, |valid, &c| valid & is_digit(c))
}

/// The byte that each two of `digits` stand for.
#[inline]
pub(crate) fn decode(digits: &[u8]) -> impl Iterator<Item = u8> {
    digits.as_chunks::<2>().0.iter().map(|&pair| {
        // Bit 6 marks a letter, whose low bits count from 1 where its value counts from 10.
        let pair = u16::from_le_bytes(pair);
        let nibbles = (pair & 0x0F0F) + (pair >> 6 & 0x0101) * 9;
        (nibbles << 4 | nibbles >> 8) as u8
    })
}
