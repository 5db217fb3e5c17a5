//! Two's-complement integers of any width.
//!
//! Invariant: a value is stored sign-extended, and inline whenever that fits 64 bits, so `-1` is
//! small at every width and equal values have equal representations.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};

/// An integer of a fixed width, with no sign of its own: each operation says how it reads the bits.
///
/// Arithmetic wraps around. Operations on two integers panic if their widths differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Integer(Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Small { width: u32, value: i64 },
    Large { width: u32, value: Box<BigInt> },
}

impl Integer {
    /// `value`, truncated or sign-extended to `width` bits.
    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Self {
        let value = match width {
            0 => 0,
            1..64 => (value << (64 - width)) >> (64 - width),
            _ => value,
        };
        Self(Repr::Small { width, value })
    }

    /// `value`, truncated or zero-extended to `width` bits.
    #[inline]
    pub fn from_u64(width: u32, value: u64) -> Self {
        if width <= 64 || i64::try_from(value).is_ok() {
            return Self::from_i64(width, value as i64);
        }
        Self::from_big(width, value.into())
    }

    /// Little-endian `bytes`, truncated or zero-extended to `width` bits.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        if bytes.len() <= 8 {
            return Self::from_u64(
                width,
                bytes
                    .iter()
                    .rev()
                    .fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
            );
        }
        Self::from_big(width, BigInt::from_bytes_le(Sign::Plus, bytes))
    }

    /// `value` modulo 2 to the `width`.
    pub(crate) fn from_big(width: u32, mut value: BigInt) -> Self {
        if width > 0 && value.bits() >= u64::from(width) {
            let modulus = BigInt::from(1) << width;
            value &= &modulus - 1;
            if value.bit(u64::from(width) - 1) {
                value -= modulus;
            }
        }
        match i64::try_from(&value) {
            _ if width == 0 => Self::from_i64(0, 0),
            Ok(value) => Self(Repr::Small { width, value }),
            Err(_) => Self(Repr::Large {
                width,
                value: Box::new(value),
            }),
        }
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        match self.0 {
            Repr::Small { width, .. } | Repr::Large { width, .. } => width,
        }
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small { value, .. } => Some(value),
            Repr::Large { .. } => None,
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Repr::Small {
                width: width @ 1..=64,
                value,
            } => Some(*value as u64 & (u64::MAX >> (64 - width))),
            Repr::Small { value, .. } => u64::try_from(*value).ok(),
            Repr::Large { value, .. } => u64::try_from(&**value).ok(),
        }
    }

    /// The bits in little-endian order, padded with zeros to whole bytes.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.append_le_bytes(&mut bytes);
        bytes
    }

    #[inline]
    pub(crate) fn append_le_bytes(&self, bytes: &mut Vec<u8>) {
        let end = bytes.len() + self.width().div_ceil(8) as usize;
        match self.to_u64() {
            Some(bits) => bytes.extend_from_slice(&bits.to_le_bytes()),
            None => bytes.extend_from_slice(&self.unsigned().to_bytes_le()),
        }
        bytes.resize(end, 0);
    }

    pub(crate) fn signed(&self) -> BigInt {
        match &self.0 {
            Repr::Small { value, .. } => (*value).into(),
            Repr::Large { value, .. } => (**value).clone(),
        }
    }

    pub(crate) fn unsigned(&self) -> BigUint {
        let wrap = if self.is_negative() {
            BigInt::from(1) << self.width()
        } else {
            BigInt::ZERO
        };
        (self.signed() + wrap).into_parts().1
    }

    /// The bits in the magnitude of the signed value.
    pub(crate) fn significant_bits(&self) -> u64 {
        match &self.0 {
            Repr::Small { value, .. } => u64::from(64 - value.unsigned_abs().leading_zeros()),
            Repr::Large { value, .. } => value.bits(),
        }
    }

    /// Whether no bit is set.
    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// Whether the unsigned value is 1.
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set.
    pub fn is_all_ones(&self) -> bool {
        self.to_i64() == Some(-1) || self.width() == 0
    }

    /// Whether the top bit is set.
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small { value, .. } => *value < 0,
            Repr::Large { value, .. } => value.sign() == Sign::Minus,
        }
    }

    /// The least signed value of `width` bits.
    pub fn signed_min(width: u32) -> Self {
        Self::from_big(width, BigInt::from(-1) << width.saturating_sub(1))
    }

    /// The greatest signed value of `width` bits.
    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    fn common_width(&self, other: &Self) -> u32 {
        assert_eq!(self.width(), other.width(), "the integers differ in width");
        self.width()
    }

    /// Applies an operation to the signed values: `small` up to 64 bits, and `large` above.
    fn combine(
        &self,
        other: &Self,
        small: fn(i64, i64) -> i64,
        large: fn(BigInt, BigInt) -> BigInt,
    ) -> Self {
        match (self.common_width(other), self.to_i64(), other.to_i64()) {
            (width @ ..=64, Some(a), Some(b)) => Self::from_i64(width, small(a, b)),
            (width, ..) => Self::from_big(width, large(self.signed(), other.signed())),
        }
    }

    /// Divides the unsigned values, unless `other` is zero.
    fn divide(
        &self,
        other: &Self,
        small: fn(u64, u64) -> u64,
        large: fn(BigUint, BigUint) -> BigUint,
    ) -> Option<Self> {
        Some(
            match (self.common_width(other), self.to_u64(), other.to_u64()) {
                (_, _, Some(0)) => return None,
                (width, Some(a), Some(b)) => Self::from_u64(width, small(a, b)),
                (width, ..) => {
                    Self::from_big(width, large(self.unsigned(), other.unsigned()).into())
                }
            },
        )
    }

    /// The sum.
    pub fn wrapping_add(&self, other: &Self) -> Self {
        self.combine(other, i64::wrapping_add, |a, b| a + b)
    }

    /// The difference.
    pub fn wrapping_sub(&self, other: &Self) -> Self {
        self.combine(other, i64::wrapping_sub, |a, b| a - b)
    }

    /// The product.
    pub fn wrapping_mul(&self, other: &Self) -> Self {
        self.combine(other, i64::wrapping_mul, |a, b| a * b)
    }

    /// Zero minus the value.
    pub fn wrapping_neg(&self) -> Self {
        Self::from_i64(self.width(), 0).wrapping_sub(self)
    }

    /// The bits that are set in both.
    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b, |a, b| a & b)
    }

    /// The bits that are set in either.
    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b, |a, b| a | b)
    }

    /// The bits that are set in exactly one.
    pub fn xor(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    /// Every bit inverted.
    pub fn not(&self) -> Self {
        self.xor(&Self::from_i64(self.width(), -1))
    }

    /// The signed quotient, rounded towards zero; `None` for a zero divisor or on overflow.
    pub fn signed_div(&self, other: &Self) -> Option<Self> {
        let overflows = other.is_all_ones() && *self == Self::signed_min(self.width());
        (!other.is_zero() && !overflows)
            .then(|| self.combine(other, i64::wrapping_div, |a, b| a / b))
    }

    /// The signed remainder, with the sign of `self`; `None` for a zero divisor.
    pub fn signed_rem(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| self.combine(other, i64::wrapping_rem, |a, b| a % b))
    }

    /// The unsigned quotient; `None` for a zero divisor.
    pub fn unsigned_div(&self, other: &Self) -> Option<Self> {
        self.divide(other, |a, b| a / b, |a, b| a / b)
    }

    /// The unsigned remainder; `None` for a zero divisor.
    pub fn unsigned_rem(&self, other: &Self) -> Option<Self> {
        self.divide(other, |a, b| a % b, |a, b| a % b)
    }

    fn shift_amount(&self, amount: &Self) -> Option<u32> {
        u32::try_from(amount.to_u64()?)
            .ok()
            .filter(|&amount| amount < self.width())
    }

    /// Shifted towards the top; `None` unless `amount` is below the width.
    pub fn shift_left(&self, amount: &Self) -> Option<Self> {
        let amount = self.shift_amount(amount)?;
        Some(match self.0 {
            Repr::Small {
                width: width @ ..=64,
                value,
            } => Self::from_i64(width, value << amount),
            _ => Self::from_big(self.width(), self.signed() << amount),
        })
    }

    /// Shifted down, repeating the top bit; `None` unless `amount` is below the width.
    pub fn signed_shift_right(&self, amount: &Self) -> Option<Self> {
        let amount = self.shift_amount(amount)?;
        Some(match self.0 {
            Repr::Small { width, value } => Self::from_i64(width, value >> amount.min(63)),
            Repr::Large { width, .. } => Self::from_big(width, self.signed() >> amount),
        })
    }

    /// Shifted down, filling with zeros; `None` unless `amount` is below the width.
    pub fn unsigned_shift_right(&self, amount: &Self) -> Option<Self> {
        let amount = self.shift_amount(amount)?;
        Some(match self.to_u64() {
            Some(bits) => Self::from_u64(self.width(), bits.checked_shr(amount).unwrap_or(0)),
            None => Self::from_big(self.width(), (self.unsigned() >> amount).into()),
        })
    }

    /// Compares the signed values.
    pub fn signed_cmp(&self, other: &Self) -> Ordering {
        self.common_width(other);
        match (self.to_i64(), other.to_i64()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.signed().cmp(&other.signed()),
        }
    }

    /// Compares the unsigned values.
    pub fn unsigned_cmp(&self, other: &Self) -> Ordering {
        self.is_negative()
            .cmp(&other.is_negative())
            .then(self.signed_cmp(other))
    }

    /// The signed value in `width` bits, truncated if that is narrower.
    pub fn sign_extend(&self, width: u32) -> Self {
        match self.to_i64() {
            Some(value) => Self::from_i64(width, value),
            None => Self::from_big(width, self.signed()),
        }
    }

    /// The unsigned value in `width` bits, truncated if that is narrower.
    pub fn zero_extend(&self, width: u32) -> Self {
        match self.to_u64() {
            Some(value) => Self::from_u64(width, value),
            None => Self::from_big(width, self.unsigned().into()),
        }
    }

    /// The low `width` bits.
    ///
    /// # Panics
    /// If `width` is more than the integer has.
    pub fn truncate(&self, width: u32) -> Self {
        assert!(width <= self.width(), "truncating cannot widen an integer");
        self.sign_extend(width)
    }
}

/// The signed value in decimal.
impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small { value, .. } => value.fmt(f),
            Repr::Large { value, .. } => value.fmt(f),
        }
    }
}
