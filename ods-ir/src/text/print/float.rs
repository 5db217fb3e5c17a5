//! Spells floats as MLIR does: six digits if those read back, else all that matter, else the bits.
//!
//! Invariant: the text reads back as the same bits. MLIR's digits are not the correctly rounded
//! ones: it first cuts the exact decimal expansion off by an estimate, and so does `Decimal::of`.

use num_bigint::BigUint;

use super::Printer;
use crate::core::attributes::Magnitude;
use crate::{Float, FloatKind};

const SHORT_DIGITS: u32 = 6;
/// The most zeros that a number is padded with before it takes an exponent.
const MAX_PADDING: i32 = 3;

const fn powers<const N: usize>(base: u128) -> [u128; N] {
    let mut powers = [1; N];
    let mut index = 1;
    while index < N {
        powers[index] = powers[index - 1] * base;
        index += 1;
    }
    powers
}

static POWERS_OF_FIVE: [u128; 56] = powers(5);
static POWERS_OF_TEN: [u128; 39] = powers(10);

/// An odd `significand` times 2 to the `exponent`.
#[derive(Clone, Copy)]
struct Binary {
    significand: u128,
    exponent: i32,
    /// The bits of the integer that holds all of its decimal digits.
    expansion_bits: u32,
}

impl Binary {
    fn new(significand: u128, exponent: i32) -> Self {
        let zeros = significand.trailing_zeros();
        let (significand, exponent) = (significand >> zeros, exponent + zeros as i32);
        let expansion_bits = match exponent {
            0.. => significand.ilog2() + 1 + exponent as u32,
            _ => product_bits(significand, exponent.unsigned_abs()),
        };
        Self {
            significand,
            exponent,
            expansion_bits,
        }
    }

    /// The whole part of the value times 10 to the `scale`, which must fit.
    fn scaled(self, scale: i32) -> u128 {
        let shift = self.exponent + scale;
        let small = POWERS_OF_FIVE
            .get(scale.unsigned_abs() as usize)
            .and_then(|&fives| {
                let (numerator, divisor) = if scale < 0 {
                    (self.significand, fives)
                } else {
                    (self.significand.checked_mul(fives)?, 1)
                };
                let shifted = match shift {
                    ..0 => numerator.checked_shr(shift.unsigned_abs())?,
                    _ => (numerator.leading_zeros() >= shift as u32).then(|| numerator << shift)?,
                };
                Some(if divisor == 1 {
                    shifted
                } else {
                    shifted / divisor
                })
            });
        small.unwrap_or_else(|| {
            let fives = |count: i32| BigUint::from(5u8).pow(count.max(0) as u32);
            let shifted = ((fives(scale) * self.significand) << shift.max(0)) >> (-shift).max(0);
            u128::try_from(shifted / fives(-scale)).expect("the scale leaves at most 38 digits")
        })
    }
}

/// The number of bits in `factor` times 5 to the `fives`.
fn product_bits(factor: u128, fives: u32) -> u32 {
    if let Some(product) = POWERS_OF_FIVE
        .get(fives as usize)
        .and_then(|power| power.checked_mul(factor))
    {
        return product.ilog2() + 1;
    }
    // The estimate is far more accurate than the margin, so it is only unsure next to a power of two.
    let estimate = (factor as f64).log2() + f64::from(fives) * 5f64.log2();
    if (estimate - estimate.round()).abs() > 1e-8 {
        return estimate as u32 + 1;
    }
    (BigUint::from(5u8).pow(fives) * factor).bits() as u32
}

/// `digits`, which has `count` of them and no trailing zero, times 10 to the `exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: u128,
    count: u32,
    exponent: i32,
}

/// Counts with 64 bits where it can, for the same reason as [`divide`].
#[inline(always)]
fn digit_count(value: u128) -> u32 {
    1 + u64::try_from(value).map_or_else(|_| value.ilog10(), u64::ilog10)
}

/// Divides with 64 bits where it can, which is several times faster.
#[inline(always)]
fn divide(value: u128, divisor: u128) -> (u128, u128) {
    match (u64::try_from(value), u64::try_from(divisor)) {
        (Ok(value), Ok(divisor)) => ((value / divisor).into(), (value % divisor).into()),
        _ => (value / divisor, value % divisor),
    }
}

impl Decimal {
    const ZERO: Self = Self {
        digits: 0,
        count: 1,
        exponent: 0,
    };

    /// The first `precision` digits of `value`.
    #[inline(always)]
    fn of(value: Binary, precision: u32) -> Self {
        // 196/59 is a little more than the bits in a decimal digit.
        let cut = value
            .expansion_bits
            .saturating_sub((precision * 196).div_ceil(59))
            * 59
            / 196;
        let mut exponent = value.exponent.min(0) + cut as i32;
        let mut digits = value.scaled(-exponent);
        let extra = digit_count(digits).saturating_sub(precision);
        if extra > 0 {
            let unit = POWERS_OF_TEN[extra as usize];
            digits = divide(digits + unit / 2, unit).0;
            exponent += extra as i32;
        }
        while let (shorter, 0) = divide(digits, 10) {
            (digits, exponent) = (shorter, exponent + 1);
        }
        Self {
            digits,
            count: digit_count(digits),
            exponent,
        }
    }

    /// Whether the parser takes these digits, of which there are few, as `value`.
    fn reads_as(self, negative: bool, value: Float) -> bool {
        let kind = value.kind();
        if self.exponent.abs() > 22 || kind.width() > FloatKind::F64.width() {
            return Float::from_decimal(
                kind,
                negative,
                &format!("{}e{}", self.digits, self.exponent),
            ) == Some(value);
        }
        // Both operands are exact, so the one operation rounds correctly.
        const EXACT_POWERS: [f64; 23] = [
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
            1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
        ];
        let (digits, power) = (
            f64::from(self.digits as u32),
            EXACT_POWERS[self.exponent.unsigned_abs() as usize],
        );
        let magnitude = if self.exponent < 0 {
            digits / power
        } else {
            digits * power
        };
        Float::from_f64(kind, if negative { -magnitude } else { magnitude }) == value
    }

    /// The exponent when the point follows the first digit.
    fn scientific_exponent(self) -> i32 {
        self.exponent + self.count as i32 - 1
    }
}

impl Printer<'_> {
    /// Returns false if the float printed as its bits, which say nothing of its type.
    pub(crate) fn print_float(&mut self, value: Float) -> bool {
        let is_decimal = self.print_decimal(value);
        if !is_decimal {
            self.write(&format!("0x{:X}", value.to_bits()));
        }
        is_decimal
    }

    fn print_decimal(&mut self, value: Float) -> bool {
        let (
            negative,
            Magnitude::Finite {
                significand,
                exponent,
            },
        ) = value.decode()
        else {
            return false;
        };
        // An x87 number with a leading one and no exponent has the value of another, usual one.
        if value.kind() == FloatKind::F80 && value.to_bits() >> 63 & 0xFFFF == 1 {
            return false;
        }
        let binary = (significand != 0).then(|| Binary::new(significand, exponent));
        let short = binary.map_or(Decimal::ZERO, |binary| Decimal::of(binary, SHORT_DIGITS));
        let Some(binary) = binary.filter(|_| !short.reads_as(negative, value)) else {
            self.write_digits(negative, short, 1);
            self.write_bytes(&b"000000"[short.count as usize - 1..]);
            self.write_exponent("e", short.scientific_exponent(), true);
            return true;
        };
        let precision = 2 + value.kind().precision() * 59 / 196;
        let long = Decimal::of(binary, precision);
        let whole_digits = long.scientific_exponent() + 1;
        if long.exponent >= 0 && long.exponent <= MAX_PADDING && whole_digits <= precision as i32 {
            // It would have no point, and so read as an integer.
            return false;
        }
        if long.exponent >= 0 || whole_digits <= -MAX_PADDING {
            self.write_digits(negative, long, 1);
            self.write(if long.count == 1 { "0" } else { "" });
            self.write_exponent("E", long.scientific_exponent(), false);
        } else {
            self.write_digits(negative, long, whole_digits);
        }
        true
    }

    /// Writes the digits with a point after `whole_digits` of them; before zeros if that is below 1.
    fn write_digits(&mut self, negative: bool, decimal: Decimal, whole_digits: i32) {
        if negative {
            self.write("-");
        }
        let start = self.buffer.len();
        if whole_digits <= 0 {
            self.buffer
                .resize(start + (1 - whole_digits) as usize, b'0');
        }
        match u64::try_from(decimal.digits) {
            Ok(digits) => self.write_unsigned(digits),
            Err(_) => self.write(&decimal.digits.to_string()),
        }
        self.buffer
            .insert(start + whole_digits.max(1) as usize, b'.');
    }

    fn write_exponent(&mut self, letter: &str, exponent: i32, two_digits: bool) {
        self.write(letter);
        self.write(if exponent < 0 { "-" } else { "+" });
        if two_digits && exponent.abs() < 10 {
            self.write("0");
        }
        self.write_unsigned(exponent.unsigned_abs().into());
    }
}
