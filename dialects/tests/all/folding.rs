//! Compares the constant folding of `arith` with Rust's own arithmetic, on seeded random numbers.

use std::sync::{Arc, LazyLock};

use ods_ir::{Attribute, Context, FoldResult, Order};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{context, parse};

static CONTEXT: LazyLock<Arc<Context>> = LazyLock::new(context);

/// The constants that `op`, which uses `%a` and `%b`, folds to.
fn fold(a: &str, b: &str, op: &str) -> Option<Vec<Attribute>> {
    let (ir, module) = parse(
        &CONTEXT,
        &format!("%a = arith.constant {a}\n%b = arith.constant {b}\n{op}"),
    );
    let folded = ir.fold(ir.walk(module, Order::Pre).last().unwrap())?;
    let constant = |result: &FoldResult| match *result {
        FoldResult::Constant(constant) => constant,
        FoldResult::Value(value) => ir.constant(value).unwrap(),
        other => panic!("{other:?} is no constant"),
    };
    Some(folded.results().iter().map(constant).collect())
}

#[track_caller]
fn check(a: &str, b: &str, op: &str, expected: Option<&[String]>) {
    let show = |constants: Vec<Attribute>| -> Vec<String> {
        constants
            .iter()
            .map(|constant| constant.display(&CONTEXT).to_string())
            .collect()
    };
    let read = |texts: &[String]| {
        texts
            .iter()
            .map(|text| Attribute::parse(&CONTEXT, text).unwrap())
            .collect()
    };
    assert_eq!(
        fold(a, b, op).map(show),
        expected.map(read).map(show),
        "{op} of {a} and {b}"
    );
}

/// Integers of 1 to 128 bits, each held as its unsigned value.
#[derive(Clone, Copy, Debug)]
struct Width(u32);

impl Width {
    fn wrap(self, bits: u128) -> u128 {
        bits & (u128::MAX >> (128 - self.0))
    }

    fn signed(self, bits: u128) -> i128 {
        (bits as i128) << (128 - self.0) >> (128 - self.0)
    }

    fn fit_signed(self, value: Option<i128>) -> Option<u128> {
        value
            .filter(|&value| self.signed(value as u128) == value)
            .map(|value| self.wrap(value as u128))
    }

    fn fit_unsigned(self, value: Option<u128>) -> Option<u128> {
        value.filter(|&value| self.wrap(value) == value)
    }

    fn text(self, bits: u128) -> String {
        format!("{} : i{}", self.wrap(bits), self.0)
    }

    /// What each binary op gives, with its flags; `None` where that is undefined.
    fn binary(self, a: u128, b: u128) -> Vec<(&'static str, &'static str, Option<u128>)> {
        let (x, y) = (self.signed(a), self.signed(b));
        let shift = u32::try_from(b).ok().filter(|&shift| shift < self.0);
        let whole = |shift: &u32| a.trailing_zeros() >= *shift;
        let quotient = x
            .checked_div(y)
            .filter(|&quotient| self.fit_signed(Some(quotient)).is_some());
        let inexact =
            |negative: bool| i128::from(x.wrapping_rem(y) != 0 && ((x < 0) != (y < 0)) == negative);
        vec![
            ("addi", "", Some(a.wrapping_add(b))),
            ("addi", "overflow<nsw>", self.fit_signed(x.checked_add(y))),
            ("addi", "overflow<nuw>", self.fit_unsigned(a.checked_add(b))),
            ("subi", "", Some(a.wrapping_sub(b))),
            ("subi", "overflow<nsw>", self.fit_signed(x.checked_sub(y))),
            ("subi", "overflow<nuw>", a.checked_sub(b)),
            ("muli", "", Some(a.wrapping_mul(b))),
            ("muli", "overflow<nsw>", self.fit_signed(x.checked_mul(y))),
            ("muli", "overflow<nuw>", self.fit_unsigned(a.checked_mul(b))),
            ("divsi", "", self.fit_signed(quotient)),
            (
                "divsi",
                "exact",
                self.fit_signed(quotient.filter(|_| x % y == 0)),
            ),
            ("divui", "", a.checked_div(b)),
            (
                "divui",
                "exact",
                a.checked_div(b).filter(|quotient| quotient * b == a),
            ),
            (
                "ceildivsi",
                "",
                self.fit_signed(quotient.map(|quotient| quotient + inexact(false))),
            ),
            (
                "floordivsi",
                "",
                self.fit_signed(quotient.map(|quotient| quotient - inexact(true))),
            ),
            ("ceildivui", "", (b != 0).then(|| a.div_ceil(b))),
            ("remsi", "", (b != 0).then(|| x.wrapping_rem(y) as u128)),
            ("remui", "", a.checked_rem(b)),
            ("maxsi", "", Some(x.max(y) as u128)),
            ("minsi", "", Some(x.min(y) as u128)),
            ("maxui", "", Some(a.max(b))),
            ("minui", "", Some(a.min(b))),
            ("andi", "", Some(a & b)),
            ("ori", "", Some(a | b)),
            ("xori", "", Some(a ^ b)),
            ("shli", "", shift.map(|shift| a << shift)),
            (
                "shli",
                "overflow<nsw>",
                shift
                    .filter(|s| self.signed(a << s) >> s == x)
                    .map(|s| a << s),
            ),
            (
                "shli",
                "overflow<nuw>",
                shift
                    .filter(|s| self.wrap(a << s) >> s == a)
                    .map(|s| a << s),
            ),
            ("shrsi", "", shift.map(|shift| (x >> shift) as u128)),
            (
                "shrsi",
                "exact",
                shift.filter(whole).map(|shift| (x >> shift) as u128),
            ),
            ("shrui", "", shift.map(|shift| a >> shift)),
            (
                "shrui",
                "exact",
                shift.filter(whole).map(|shift| a >> shift),
            ),
        ]
    }
}

fn width() -> impl Strategy<Value = Width> {
    prop_oneof![
        1..=128u32,
        prop::sample::select(vec![1, 2, 8, 32, 63, 64, 65, 128])
    ]
    .prop_map(Width)
}

/// Any bits, with small numbers and the ends of the signed range more likely.
fn integer(width: Width) -> impl Strategy<Value = u128> {
    let near =
        |centre: u128| (-2..=2i128).prop_map(move |offset| centre.wrapping_add_signed(offset));
    prop_oneof![any::<u128>(), 0..130u128, near(0), near(1 << (width.0 - 1))]
        .prop_map(move |bits| width.wrap(bits))
}

fn integers<const N: usize>() -> impl Strategy<Value = (Width, [u128; N])> {
    width().prop_flat_map(|width| (Just(width), std::array::from_fn(|_| integer(width))))
}

/// Any number, with zeros, infinities and small ones more likely. NaNs have a test of their own.
fn float() -> impl Strategy<Value = f64> {
    let any = any::<u64>()
        .prop_map(f64::from_bits)
        .prop_filter("a NaN", |value| !value.is_nan());
    let special = prop::sample::select(vec![0.0, -0.0, 1.0, f64::INFINITY, f64::NEG_INFINITY]);
    prop_oneof![any, special, -300.0..300.0]
}

fn double(value: f64) -> String {
    format!("{:#018X} : f64", value.to_bits())
}

fn single(value: f32) -> String {
    format!("{:#010X} : f32", value.to_bits())
}

/// Checks a float result. Which NaN a processor gives varies, so any will do.
#[track_caller]
fn check_float(a: &str, b: &str, op: &str, expected: f64) {
    let actual = fold(a, b, op).unwrap()[0].as_f64(&CONTEXT).unwrap();
    let same = actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan();
    assert!(same, "{op} of {a} and {b} gave {actual}, not {expected}");
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn integer_arithmetic((width, [a, b]) in integers()) {
        for (name, flags, result) in width.binary(a, b) {
            let op = format!("%r = arith.{name} %a, %b {flags} : i{}", width.0);
            check(&width.text(a), &width.text(b), &op, result.map(|bits| vec![width.text(bits)]).as_deref());
        }
    }

    #[test]
    fn dense_and_splat_operands((width, [a, b, c]) in integers()) {
        let ty = format!("vector<2xi{}>", width.0);
        let pair = |first, second| format!("dense<[{}, {}]> : {ty}", width.wrap(first), width.wrap(second));
        for ((name, flags, first), (_, _, second)) in width.binary(a, c).into_iter().zip(width.binary(b, c)) {
            let expected = first.zip(second).map(|(first, second)| vec![pair(first, second)]);
            check(&pair(a, b), &pair(c, c), &format!("%r = arith.{name} %a, %b {flags} : {ty}"), expected.as_deref());
        }
    }

    #[test]
    fn integer_comparisons((width, [a, b]) in integers()) {
        let (x, y) = (width.signed(a), width.signed(b));
        for (predicate, holds) in [
            ("eq", a == b), ("ne", a != b),
            ("slt", x < y), ("sle", x <= y), ("sgt", x > y), ("sge", x >= y),
            ("ult", a < b), ("ule", a <= b), ("ugt", a > b), ("uge", a >= b),
        ] {
            let op = format!("%r = arith.cmpi {predicate}, %a, %b : i{}", width.0);
            check(&width.text(a), &width.text(b), &op, Some(&[holds.to_string()]));
        }
    }

    #[test]
    fn extended_arithmetic((width, [a, b]) in integers().prop_filter("a product fits", |(width, _)| width.0 <= 64)) {
        let (lhs, rhs, bits) = (width.text(a), width.text(b), width.0);
        let sum = [width.text(a + b), ((a + b) >> bits == 1).to_string()];
        check(&lhs, &rhs, &format!("%r:2 = arith.addui_extended %a, %b : i{bits}, i1"), Some(&sum));
        for (name, product) in [("mului", a * b), ("mulsi", (width.signed(a) * width.signed(b)) as u128)] {
            let halves = [width.text(product), width.text(product >> bits)];
            check(&lhs, &rhs, &format!("%r:2 = arith.{name}_extended %a, %b : i{bits}"), Some(&halves));
        }
    }

    #[test]
    fn integer_casts((from, [a]) in integers(), to in width()) {
        let (operand, x) = (from.text(a), from.signed(a));
        let cast = |name: &str, flags: &str, to: &str, expected: Option<String>| {
            let op = format!("%r = arith.{name} %a {flags} : i{} to {to}", from.0);
            check(&operand, &operand, &op, expected.map(|text| vec![text]).as_deref());
        };
        let ty = format!("i{}", to.0);
        if to.0 > from.0 {
            cast("extsi", "", &ty, Some(to.text(x as u128)));
            cast("extui", "", &ty, Some(to.text(a)));
        } else if to.0 < from.0 {
            cast("trunci", "", &ty, Some(to.text(a)));
            cast("trunci", "overflow<nsw>", &ty, to.fit_signed(Some(x)).map(|bits| to.text(bits)));
            cast("trunci", "overflow<nuw>", &ty, to.fit_unsigned(Some(a)).map(|bits| to.text(bits)));
        }
        cast("index_cast", "", "index", Some(format!("{} : index", x as i64)));
        cast("index_castui", "", "index", Some(format!("{} : index", a as i64)));
        cast("sitofp", "", "f32", Some(single(x as f32)));
        cast("uitofp", "", "f64", Some(double(a as f64)));
    }

    #[test]
    fn float_arithmetic(a in float(), b in float()) {
        let (x, y) = (a as f32, b as f32);
        for (name, wide, narrow) in [
            ("addf", a + b, x + y), ("subf", a - b, x - y), ("mulf", a * b, x * y),
            ("divf", a / b, x / y), ("remf", a % b, x % y),
            ("maximumf", std::cmp::max_by(a, b, f64::total_cmp), std::cmp::max_by(x, y, f32::total_cmp)),
            ("minnumf", std::cmp::min_by(a, b, f64::total_cmp), std::cmp::min_by(x, y, f32::total_cmp)),
        ] {
            check_float(&double(a), &double(b), &format!("%r = arith.{name} %a, %b : f64"), wide);
            check_float(&single(x), &single(y), &format!("%r = arith.{name} %a, %b : f32"), narrow.into());
        }
        check_float(&double(a), &double(b), "%r = arith.negf %a : f64", -a);
    }

    #[test]
    fn a_nan_spreads_or_gives_way(a in float()) {
        for (name, expected) in [("maximumf", f64::NAN), ("minimumf", f64::NAN), ("maxnumf", a), ("minnumf", a)] {
            for operands in ["%a, %b", "%b, %a"] {
                check_float(&double(a), &double(f64::NAN), &format!("%r = arith.{name} {operands} : f64"), expected);
            }
        }
    }

    #[test]
    fn float_comparisons(a in float(), b in prop_oneof![3 => float(), 1 => Just(f64::NAN)]) {
        let nan = b.is_nan();
        for (predicate, holds) in [
            ("false", false), ("true", true), ("ord", !nan), ("uno", nan),
            ("oeq", a == b), ("one", a != b && !nan), ("ueq", a == b || nan), ("une", a != b),
            ("olt", a < b), ("ole", a <= b), ("ogt", a > b), ("oge", a >= b),
            ("ult", a < b || nan), ("ule", a <= b || nan), ("ugt", a > b || nan), ("uge", a >= b || nan),
        ] {
            check(&double(a), &double(b), &format!("%r = arith.cmpf {predicate}, %a, %b : f64"), Some(&[holds.to_string()]));
        }
    }

    #[test]
    fn float_casts(a in float()) {
        let cast = |from: &str, op: &str, expected: Option<String>| {
            check(from, from, &format!("%r = arith.{op}"), expected.map(|text| vec![text]).as_deref());
        };
        let (wide, x, whole) = (double(a), a as f32, a.trunc());
        cast(&single(x), "extf %a : f32 to f64", Some(double(x.into())));
        cast(&wide, "truncf %a : f64 to f32", (f64::from(x) == a).then(|| single(x)));
        cast(&wide, "fptosi %a : f64 to i8", (-128.0..=127.0).contains(&whole).then(|| format!("{} : i8", a as i8)));
        cast(&wide, "fptoui %a : f64 to i8", (0.0..=255.0).contains(&whole).then(|| format!("{} : i8", a as u8)));
        cast(&wide, "bitcast %a : f64 to i64", Some(format!("{} : i64", a.to_bits())));
    }
}

#[test]
fn a_cast_does_not_fold_to_a_stand_in() {
    for (constant, from, cast, to, expected) in [
        ("28.0", "f6E3M2FN", "extf", "f8E3M4", None),
        ("14.0", "f6E3M2FN", "extf", "f8E3M4", Some("14.0")),
        ("8.0", "f8E5M2", "truncf", "f6E2M3FN", None),
        ("0.0", "f16", "truncf", "f8E8M0FNU", None),
        ("-0.0", "f32", "truncf", "f8E5M2FNUZ", None),
        ("0x7FC00000", "f32", "truncf", "f4E2M1FN", None),
        ("0x7FC00000", "f32", "truncf", "f16", Some("0x7E00")),
        ("100", "i32", "sitofp", "f4E2M1FN", None),
        ("-6", "i32", "sitofp", "f4E2M1FN", Some("-6.0")),
        ("1000", "i32", "uitofp", "f8E4M3FN", None),
        ("100000", "i32", "uitofp", "f16", Some("0x7C00")),
    ] {
        let op = format!("%r = arith.{cast} %a : {from} to {to}");
        let expected = expected.map(|number| [format!("{number} : {to}")]);
        check(
            &format!("{constant} : {from}"),
            "true",
            &op,
            expected.as_ref().map(|all| &all[..]),
        );
    }
}

#[test]
fn truncf_undoes_only_an_extension_that_loses_nothing() {
    for (narrow, wide, is_undone) in [
        ("f6E3M2FN", "f8E3M4", false),
        ("f8E8M0FNU", "f16", false),
        ("f6E3M2FN", "f8E4M3FNUZ", false),
        ("f6E3M2FN", "f8E4M3", true),
        ("f8E8M0FNU", "bf16", true),
        ("f8E5M2", "f16", true),
        ("bf16", "tf32", true),
    ] {
        let text = format!(
            r#"%a = "tf.A"() : () -> {narrow}
               %b = arith.extf %a : {narrow} to {wide}
               %c = arith.truncf %b : {wide} to {narrow}"#
        );
        let (ir, module) = parse(&CONTEXT, &text);
        let last = ir.walk(module, Order::Pre).last().unwrap();
        assert_eq!(
            ir.fold(last).is_some(),
            is_undone,
            "{narrow} through {wide}"
        );
    }
}
