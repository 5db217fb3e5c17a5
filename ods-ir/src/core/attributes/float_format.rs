//! The float formats, and how each lays a number out in bits.
//!
//! Invariant: `encode` rounds to nearest, ties to even, and undoes `decode` for every number.

/// A floating-point format. Each is named as its type is in MLIR's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatKind {
    /// IEEE 754 binary16.
    F16,
    /// The top half of an `f32`.
    BF16,
    /// IEEE 754 binary32.
    F32,
    /// IEEE 754 binary64.
    F64,
    /// 19 bits: the range of `f32` with the precision of `f16`.
    TF32,
    /// The extended precision of x87.
    F80,
    /// IEEE 754 binary128.
    F128,
    /// 2 bits of exponent and 1 of mantissa; every value is finite.
    F4E2M1FN,
    /// 2 bits of exponent and 3 of mantissa; every value is finite.
    F6E2M3FN,
    /// 3 bits of exponent and 2 of mantissa; every value is finite.
    F6E3M2FN,
    /// 3 bits of exponent and 4 of mantissa, by the rules of IEEE 754.
    F8E3M4,
    /// 4 bits of exponent and 3 of mantissa, by the rules of IEEE 754.
    F8E4M3,
    /// 4 bits of exponent and 3 of mantissa; no infinity.
    F8E4M3FN,
    /// 4 bits of exponent and 3 of mantissa; no infinity and no negative zero.
    F8E4M3FNUZ,
    /// As `F8E4M3FNUZ`, with an exponent bias of 11.
    F8E4M3B11FNUZ,
    /// 5 bits of exponent and 2 of mantissa, by the rules of IEEE 754.
    F8E5M2,
    /// 5 bits of exponent and 2 of mantissa; no infinity and no negative zero.
    F8E5M2FNUZ,
    /// A power of two: 8 bits of exponent, with no sign, zero or infinity.
    F8E8M0FNU,
}

/// Which bit patterns are not numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    /// The top exponent holds the infinities and NaNs.
    Ieee,
    /// Only all ones is a NaN.
    NanAllOnes,
    /// The pattern of negative zero is the NaN.
    NanNegativeZero,
    None,
}

#[derive(Clone, Copy)]
struct Layout {
    name: &'static str,
    exponent_bits: u32,
    /// The bits after the binary point.
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

/// A float without its sign, apart from any format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Magnitude {
    /// `significand` times 2 to the `exponent`; zero has a zero significand.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The payload starts at the top bit, which says that the NaN is quiet.
    Nan {
        payload: u128,
    },
}

const QUIET: u128 = 1 << 127;

const fn low_bits(count: u32) -> u128 {
    (1 << count) - 1
}

impl FloatKind {
    /// Every format, in the order of the enum.
    pub(crate) const ALL: [Self; 18] = [
        Self::F16,
        Self::BF16,
        Self::F32,
        Self::F64,
        Self::TF32,
        Self::F80,
        Self::F128,
        Self::F4E2M1FN,
        Self::F6E2M3FN,
        Self::F6E3M2FN,
        Self::F8E3M4,
        Self::F8E4M3,
        Self::F8E4M3FN,
        Self::F8E4M3FNUZ,
        Self::F8E4M3B11FNUZ,
        Self::F8E5M2,
        Self::F8E5M2FNUZ,
        Self::F8E8M0FNU,
    ];

    #[inline]
    const fn layout(self) -> Layout {
        let (name, exponent_bits, fraction_bits, bias, specials) = match self {
            Self::F16 => ("f16", 5, 10, 15, Specials::Ieee),
            Self::BF16 => ("bf16", 8, 7, 127, Specials::Ieee),
            Self::F32 => ("f32", 8, 23, 127, Specials::Ieee),
            Self::F64 => ("f64", 11, 52, 1023, Specials::Ieee),
            Self::TF32 => ("tf32", 8, 10, 127, Specials::Ieee),
            Self::F80 => ("f80", 15, 63, 16383, Specials::Ieee),
            Self::F128 => ("f128", 15, 112, 16383, Specials::Ieee),
            Self::F4E2M1FN => ("f4E2M1FN", 2, 1, 1, Specials::None),
            Self::F6E2M3FN => ("f6E2M3FN", 2, 3, 1, Specials::None),
            Self::F6E3M2FN => ("f6E3M2FN", 3, 2, 3, Specials::None),
            Self::F8E3M4 => ("f8E3M4", 3, 4, 3, Specials::Ieee),
            Self::F8E4M3 => ("f8E4M3", 4, 3, 7, Specials::Ieee),
            Self::F8E4M3FN => ("f8E4M3FN", 4, 3, 7, Specials::NanAllOnes),
            Self::F8E4M3FNUZ => ("f8E4M3FNUZ", 4, 3, 8, Specials::NanNegativeZero),
            Self::F8E4M3B11FNUZ => ("f8E4M3B11FNUZ", 4, 3, 11, Specials::NanNegativeZero),
            Self::F8E5M2 => ("f8E5M2", 5, 2, 15, Specials::Ieee),
            Self::F8E5M2FNUZ => ("f8E5M2FNUZ", 5, 2, 16, Specials::NanNegativeZero),
            Self::F8E8M0FNU => ("f8E8M0FNU", 8, 0, 127, Specials::NanAllOnes),
        };
        Layout {
            name,
            exponent_bits,
            fraction_bits,
            bias,
            specials,
        }
    }

    /// The name of the type, such as `bf16`.
    pub const fn name(self) -> &'static str {
        self.layout().name
    }

    pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.name().as_bytes() == name)
    }

    /// The number of bits in a value.
    #[inline]
    pub const fn width(self) -> u32 {
        let Layout {
            exponent_bits,
            fraction_bits,
            ..
        } = self.layout();
        match self {
            Self::F80 => 80,
            Self::F8E8M0FNU => 8,
            _ => 1 + exponent_bits + fraction_bits,
        }
    }

    /// The number of significant bits in a normal value.
    #[inline]
    pub const fn precision(self) -> u32 {
        self.layout().fraction_bits + 1
    }

    /// The sign and the magnitude that `bits` stand for.
    #[inline]
    pub(crate) fn decode(self, bits: u128) -> (bool, Magnitude) {
        let Layout {
            exponent_bits,
            fraction_bits,
            bias,
            specials,
            ..
        } = self.layout();
        let quiet_nan = Magnitude::Nan { payload: QUIET };
        if self == Self::F8E8M0FNU {
            let power = Magnitude::Finite {
                significand: 1,
                exponent: bits as i32 - bias,
            };
            return (false, if bits == 0xFF { quiet_nan } else { power });
        }
        let sign = self.width() - 1;
        let (negative, rest) = (bits >> sign != 0, bits & low_bits(sign));
        let (field, fraction) = (
            rest >> (sign - exponent_bits),
            rest & low_bits(fraction_bits),
        );
        // Only x87 stores the bit before the point, and reads a missing one as not a number.
        let leading = if self == Self::F80 {
            rest >> 63 & 1 != 0
        } else {
            field != 0
        };
        let is_top = field == low_bits(exponent_bits);
        let magnitude = match specials {
            Specials::Ieee if is_top && leading && fraction == 0 => Magnitude::Infinite,
            Specials::Ieee if is_top || (field != 0 && !leading) => Magnitude::Nan {
                payload: fraction << (128 - fraction_bits),
            },
            Specials::NanAllOnes if rest == low_bits(sign) => quiet_nan,
            Specials::NanNegativeZero if negative && rest == 0 => return (false, quiet_nan),
            _ => Magnitude::Finite {
                significand: fraction | u128::from(leading) << fraction_bits,
                exponent: (field as i32).max(1) - bias - fraction_bits as i32,
            },
        };
        (negative, magnitude)
    }

    /// The bits of the nearest value.
    ///
    /// What is too large becomes an infinity, or failing that a NaN, or failing that the largest
    /// value. A NaN becomes quiet, or zero in a format that has none.
    pub(crate) fn encode(self, negative: bool, magnitude: Magnitude) -> u128 {
        if self == Self::F8E8M0FNU {
            return self.encode_power_of_two(negative, magnitude);
        }
        let Layout {
            exponent_bits,
            fraction_bits,
            specials,
            ..
        } = self.layout();
        let (sign, all_ones) = (
            exponent_bits + fraction_bits,
            low_bits(exponent_bits + fraction_bits),
        );
        let infinity = low_bits(exponent_bits) << fraction_bits;
        let rounded = match magnitude {
            Magnitude::Finite {
                significand,
                exponent,
            } => self.round(significand, exponent),
            Magnitude::Infinite | Magnitude::Nan { .. } => u128::MAX,
        };
        let rest = match (specials, magnitude) {
            (Specials::Ieee, Magnitude::Nan { payload }) => {
                infinity | (payload | QUIET) >> (128 - fraction_bits)
            }
            (Specials::Ieee, _) => rounded.min(infinity),
            (Specials::None, Magnitude::Nan { .. }) => 0,
            (Specials::NanNegativeZero, _) if rounded > all_ones => return 1 << sign,
            (Specials::NanNegativeZero, _) if rounded == 0 => return 0,
            _ => rounded.min(all_ones),
        };
        let bits = u128::from(negative) << sign | rest;
        if self == Self::F80 {
            return bits >> 63 << 64 | u128::from(rest >> 63 != 0) << 63 | bits & low_bits(63);
        }
        bits
    }

    /// The exponent and fraction fields of the nearest number, as if the exponent had no top.
    fn round(self, significand: u128, exponent: i32) -> u128 {
        let Layout {
            exponent_bits,
            fraction_bits,
            bias,
            ..
        } = self.layout();
        let Some(top) = significand.checked_ilog2() else {
            return 0;
        };
        let field = (exponent + top as i32 + bias).max(1);
        if field >> exponent_bits != 0 {
            return u128::MAX;
        }
        let dropped = field - bias - fraction_bits as i32 - exponent;
        let kept = match dropped {
            ..=0 => significand << -dropped,
            1..128 => {
                let (kept, rest) = (
                    significand >> dropped,
                    significand & low_bits(dropped as u32),
                );
                kept + u128::from(rest + (kept & 1) > 1 << (dropped - 1))
            }
            _ => 0,
        };
        // The leading bit, and a carry out of the fraction, add themselves to the exponent.
        (((field - 1) as u128) << fraction_bits) + kept
    }

    fn encode_power_of_two(self, negative: bool, magnitude: Magnitude) -> u128 {
        let Magnitude::Finite {
            significand,
            exponent,
        } = magnitude
        else {
            return 0xFF;
        };
        let top = match significand.checked_ilog2() {
            None => return 0,
            Some(_) if negative => return 0xFF,
            Some(top) => top,
        };
        let rounds_up = top > 0 && significand >> (top - 1) & 1 != 0;
        (exponent + top as i32 + i32::from(rounds_up) + self.layout().bias).clamp(0, 0xFF) as u128
    }
}
