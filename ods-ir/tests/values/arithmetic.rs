//! `Integer` and `Float` against Rust's own numbers.

use ods_ir::{Float, FloatKind, Integer};
use proptest::prelude::*;

use crate::properties::seeded;

/// Checks every operation at the width of two of Rust's integer types.
macro_rules! check_integers {
    ($signed:ty, $unsigned:ty, $a:expr, $b:expr, $shift:expr) => {{
        let (a, b, shift) = ($a as $signed, $b as $signed, $shift);
        let (ua, ub) = (a as $unsigned, b as $unsigned);
        let of = |value: $signed| Integer::from_le_bytes(<$signed>::BITS, &value.to_le_bytes());
        let of_unsigned = |value: $unsigned| of(value as $signed);
        let (x, y, amount) = (
            of(a),
            of(b),
            Integer::from_u64(<$signed>::BITS, shift.into()),
        );
        assert_eq!(x.to_le_bytes(), a.to_le_bytes());
        assert_eq!(
            (x.to_i64(), x.to_u64()),
            (i64::try_from(a).ok(), u64::try_from(ua).ok())
        );
        assert_eq!(x.wrapping_add(&y), of(a.wrapping_add(b)));
        assert_eq!(x.wrapping_sub(&y), of(a.wrapping_sub(b)));
        assert_eq!(x.wrapping_mul(&y), of(a.wrapping_mul(b)));
        assert_eq!(x.wrapping_neg(), of(a.wrapping_neg()));
        assert_eq!(
            [x.and(&y), x.or(&y), x.xor(&y), x.not()],
            [a & b, a | b, a ^ b, !a].map(of)
        );
        assert_eq!(x.signed_div(&y), a.checked_div(b).map(of));
        assert_eq!(x.signed_rem(&y), (b != 0).then(|| of(a.wrapping_rem(b))));
        assert_eq!(x.unsigned_div(&y), ua.checked_div(ub).map(of_unsigned));
        assert_eq!(x.unsigned_rem(&y), ua.checked_rem(ub).map(of_unsigned));
        assert_eq!(x.shift_left(&amount), a.checked_shl(shift).map(of));
        assert_eq!(x.signed_shift_right(&amount), a.checked_shr(shift).map(of));
        assert_eq!(
            x.unsigned_shift_right(&amount),
            ua.checked_shr(shift).map(of_unsigned)
        );
        assert_eq!(
            (x.signed_cmp(&y), x.unsigned_cmp(&y)),
            (a.cmp(&b), ua.cmp(&ub))
        );
        assert_eq!(x.sign_extend(128).to_le_bytes(), (a as i128).to_le_bytes());
        assert_eq!(x.zero_extend(128).to_le_bytes(), (ua as u128).to_le_bytes());
        assert_eq!(x.truncate(8).to_le_bytes(), [a as u8]);
        assert_eq!(Float::from_signed(FloatKind::F32, &x), single(a as f32));
        assert_eq!(Float::from_unsigned(FloatKind::F64, &x), double(ua as f64));
    }};
}

fn single(value: f32) -> Float {
    Float::from_bits(FloatKind::F32, value.to_bits().into())
}

fn double(value: f64) -> Float {
    Float::from_bits(FloatKind::F64, value.to_bits().into())
}

fn integers() -> impl Strategy<Value = i128> {
    let edges = &[
        0,
        1,
        -1,
        -128,
        i64::MIN as i128,
        i64::MAX as i128,
        u64::MAX as i128,
        i128::MIN,
        i128::MAX,
    ][..];
    prop_oneof![any::<i128>(), prop::sample::select(edges)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn integers_agree_with_rust(a in integers(), b in integers(), shift in 0..140u32) {
        check_integers!(i8, u8, a, b, shift % 10);
        check_integers!(i64, u64, a, b, shift);
        check_integers!(i128, u128, a, b, shift);
    }

    #[test]
    fn floats_agree_with_rust(a: f64, b: f64, c: f32, d: f32) {
        let same = |ours: Float, theirs: Float| ours == theirs || ours.is_nan() && theirs.is_nan();
        let (x, y, z, w) = (double(a), double(b), single(c), single(d));
        let doubles = [x + y, x - y, x * y, x / y, x % y].into_iter().zip([a + b, a - b, a * b, a / b, a % b].map(double));
        let singles = [z + w, z - w, z * w, z / w, z % w].into_iter().zip([c + d, c - d, c * d, c / d, c % d].map(single));
        for (ours, theirs) in doubles.chain(singles) {
            prop_assert!(same(ours, theirs), "{ours:?} is not {theirs:?}");
        }
        prop_assert_eq!(x.compare(y), a.partial_cmp(&b));
        prop_assert_eq!(x.negate(), double(-a));
        prop_assert_eq!(x.convert(FloatKind::F32), single(a as f32));
        prop_assert_eq!(x.convert(FloatKind::F80).convert(FloatKind::F128).to_f64().to_bits(), a.to_bits());
    }
}

#[test]
fn conversions_say_when_they_do_not_fit() {
    assert_eq!(
        double(-128.9).to_signed(8),
        Some(Integer::from_i64(8, -128))
    );
    assert_eq!(double(128.0).to_signed(8), None);
    assert_eq!(
        double(255.9).to_unsigned(8),
        Some(Integer::from_u64(8, 255))
    );
    assert_eq!(double(-1.0).to_unsigned(8), None);
    assert_eq!(double(f64::NAN).to_signed(64), None);
    assert_eq!(
        double(0.5).convert_exactly(FloatKind::F32),
        Some(single(0.5))
    );
    assert_eq!(double(0.1).convert_exactly(FloatKind::F32), None);
}

#[test]
fn f80_computes_with_all_of_its_bits() {
    let of = |value| Float::from_unsigned(FloatKind::F80, &Integer::from_u64(64, value));
    assert_eq!(
        (of(u64::MAX - 1) + of(1)).to_unsigned(64),
        Some(Integer::from_u64(64, u64::MAX))
    );
}
