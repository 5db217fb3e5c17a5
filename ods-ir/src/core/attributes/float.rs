//! Floats of every format, and their arithmetic.
//!
//! Invariant: every result is the exact one rounded once to nearest, ties to even. Formats up to
//! 64 bits compute in binary128, whose precision makes the second rounding harmless.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};
use rustc_apfloat::{Float as SoftFloat, StatusAnd};

use super::{FloatKind, Integer, Magnitude};

/// A float of any [`FloatKind`].
///
/// `==` compares formats and bits, so a NaN equals itself and the two zeros differ; use
/// [`Float::compare`] for the numbers. Operations on two floats panic if their formats differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    kind: FloatKind,
    /// Low half first. A `u128` would double the alignment of every attribute.
    bits: [u64; 2],
}

type Operation<F> = fn(F, F) -> StatusAnd<F>;

impl Float {
    /// The float whose encoding is the low bits of `bits`.
    #[inline]
    pub fn from_bits(kind: FloatKind, bits: u128) -> Self {
        let bits = bits & (u128::MAX >> (128 - kind.width()));
        Self {
            kind,
            bits: [bits as u64, (bits >> 64) as u64],
        }
    }

    /// The encoding.
    #[inline]
    pub fn to_bits(self) -> u128 {
        u128::from(self.bits[1]) << 64 | u128::from(self.bits[0])
    }

    /// The format.
    #[inline]
    pub fn kind(self) -> FloatKind {
        self.kind
    }

    /// The float of format `kind` that is nearest to `value`.
    #[inline]
    pub fn from_f64(kind: FloatKind, value: f64) -> Self {
        if kind == FloatKind::F32 && !value.is_nan() {
            return Self::from_bits(kind, (value as f32).to_bits().into());
        }
        Self::from_bits(FloatKind::F64, value.to_bits().into()).convert(kind)
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatKind::F64).bits[0])
    }

    /// Reads a decimal literal. As in MLIR, a format narrower than `f64` is reached through it.
    #[inline]
    pub(crate) fn from_decimal(kind: FloatKind, negative: bool, text: &str) -> Option<Self> {
        let wide = match kind {
            FloatKind::F80 => text.parse::<X87DoubleExtended>().ok()?.to_bits(),
            FloatKind::F128 => text.parse::<Quad>().ok()?.to_bits(),
            _ => {
                let value: f64 = text.parse().ok()?;
                return Some(Self::from_f64(kind, if negative { -value } else { value }));
            }
        };
        let value = Self::from_bits(kind, wide);
        Some(if negative { value.negate() } else { value })
    }

    #[inline]
    pub(crate) fn decode(self) -> (bool, Magnitude) {
        self.kind.decode(self.to_bits())
    }

    fn encode(kind: FloatKind, negative: bool, magnitude: Magnitude) -> Self {
        Self::from_bits(kind, kind.encode(negative, magnitude))
    }

    /// The nearest value in another format.
    ///
    /// What is too large becomes an infinity, or failing that a NaN, or failing that the largest
    /// value. A NaN becomes quiet, or zero in a format that has none.
    pub fn convert(self, kind: FloatKind) -> Self {
        if kind == self.kind {
            return self;
        }
        let (negative, magnitude) = self.decode();
        Self::encode(kind, negative, magnitude)
    }

    /// The same value in another format, if that has it.
    pub fn convert_exactly(self, kind: FloatKind) -> Option<Self> {
        let converted = self.convert(kind);
        // The way back alone would not tell, because rounding there can undo what was lost.
        let is_same = match self.is_nan() {
            true => converted.is_nan() && converted.convert(self.kind) == self,
            false => converted.convert(FloatKind::F128) == self.convert(FloatKind::F128),
        };
        is_same.then_some(converted)
    }

    /// The float nearest to the signed value of `value`.
    pub fn from_signed(kind: FloatKind, value: &Integer) -> Self {
        Self::from_magnitude(kind, value.is_negative(), value.signed().magnitude())
    }

    /// The float nearest to the unsigned value of `value`.
    pub fn from_unsigned(kind: FloatKind, value: &Integer) -> Self {
        Self::from_magnitude(kind, false, &value.unsigned())
    }

    fn from_magnitude(kind: FloatKind, negative: bool, magnitude: &BigUint) -> Self {
        // Bits far below any format's precision matter only in whether one of them is set.
        let dropped = magnitude.bits().saturating_sub(120);
        let inexact = magnitude
            .trailing_zeros()
            .is_some_and(|zeros| zeros < dropped);
        let top = u128::try_from(magnitude >> dropped).expect("at most 120 bits are left");
        let significand = top | u128::from(inexact);
        Self::encode(
            kind,
            negative,
            Magnitude::Finite {
                significand,
                exponent: dropped as i32,
            },
        )
    }

    /// The value rounded towards zero, if that is a signed integer of `width` bits.
    pub fn to_signed(self, width: u32) -> Option<Integer> {
        let whole = self.whole_part()?;
        Some(Integer::from_big(width, whole.clone())).filter(|integer| integer.signed() == whole)
    }

    /// The value rounded towards zero, if that is an unsigned integer of `width` bits.
    pub fn to_unsigned(self, width: u32) -> Option<Integer> {
        let whole = self.whole_part()?;
        (whole.sign() != Sign::Minus && whole.bits() <= width.into())
            .then(|| Integer::from_big(width, whole))
    }

    fn whole_part(self) -> Option<BigInt> {
        let (
            negative,
            Magnitude::Finite {
                significand,
                exponent,
            },
        ) = self.decode()
        else {
            return None;
        };
        let whole = (BigInt::from(significand) << exponent.max(0)) >> (-exponent).max(0);
        Some(if negative { -whole } else { whole })
    }

    /// Whether this is not a number.
    pub fn is_nan(self) -> bool {
        matches!(self.decode().1, Magnitude::Nan { .. })
    }

    /// Whether this is an infinity of either sign.
    pub fn is_infinite(self) -> bool {
        self.decode().1 == Magnitude::Infinite
    }

    /// Whether this is a zero of either sign.
    pub fn is_zero(self) -> bool {
        matches!(self.decode().1, Magnitude::Finite { significand: 0, .. })
    }

    /// Whether the sign is minus, also for a zero or a NaN.
    pub fn is_negative(self) -> bool {
        self.decode().0
    }

    /// The value with the other sign, where the format has that value.
    pub fn negate(self) -> Self {
        let flipped = Self::from_bits(self.kind, self.to_bits() ^ 1 << (self.kind.width() - 1));
        if flipped.is_negative() == self.is_negative() {
            self
        } else {
            flipped
        }
    }

    fn soft_pair<F: SoftFloat>(self, other: Self, kind: FloatKind) -> (F, F) {
        assert_eq!(self.kind, other.kind, "the floats differ in format");
        (
            F::from_bits(self.convert(kind).to_bits()),
            F::from_bits(other.convert(kind).to_bits()),
        )
    }

    fn apply(
        self,
        other: Self,
        quad: Operation<Quad>,
        extended: Operation<X87DoubleExtended>,
    ) -> Self {
        if self.kind == FloatKind::F80 {
            let (a, b) = self.soft_pair(other, FloatKind::F80);
            return Self::from_bits(FloatKind::F80, extended(a, b).value.to_bits());
        }
        let (a, b) = self.soft_pair(other, FloatKind::F128);
        Self::from_bits(FloatKind::F128, quad(a, b).value.to_bits()).convert(self.kind)
    }

    /// Compares the numbers; `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let (a, b) = self.soft_pair::<Quad>(other, FloatKind::F128);
        a.partial_cmp(&b)
    }
}

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident $method:ident $operator:tt)*) => {$(
        $(#[$doc])*
        impl std::ops::$name for Float {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.apply(other, |a, b| a $operator b, |a, b| a $operator b)
            }
        }
    )*};
}

operators! {
    Add add +
    Sub sub -
    Mul mul *
    Div div /
    /// The remainder has the sign of the dividend, as with C's `fmod`.
    Rem rem %
}
