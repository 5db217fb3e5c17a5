//! Seeded properties: every value reads back from its text, and no text makes the parser panic.

use ods_ir::{Attribute, Float, FloatKind, Integer, Signedness, Type};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use FloatKind::*;

const NARROW: [FloatKind; 11] = [
    F4E2M1FN,
    F6E2M3FN,
    F6E3M2FN,
    F8E3M4,
    F8E4M3,
    F8E4M3FN,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E5M2,
    F8E5M2FNUZ,
    F8E8M0FNU,
];

pub fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 400,
        ..Config::default()
    }
}

fn assert_reads_back(ctx: &ods_ir::Context, attribute: Attribute) {
    let text = attribute.display(ctx).to_string();
    assert_eq!(
        Attribute::parse(ctx, &text).unwrap(),
        attribute,
        "for `{text}`"
    );
}

#[test]
fn every_narrow_float_reads_back() {
    let ctx = crate::context();
    for kind in NARROW {
        for bits in 0..1 << kind.width() {
            assert_reads_back(
                &ctx,
                Attribute::of_float(&ctx, Float::from_bits(kind, bits)),
            );
        }
    }
}

fn affine_text() -> impl Strategy<Value = String> {
    let constant =
        prop::sample::select(&["0", "1", "2", "4", "-1", "-3", "s", "9223372036854775807"][..]);
    let leaf = prop_oneof![constant.clone(), Just("i"), Just("j")].prop_map(str::to_owned);
    leaf.prop_recursive(4, 16, 2, move |inner| {
        let operator = prop::sample::select(&["*", "mod", "floordiv", "ceildiv"][..]);
        prop_oneof![
            (inner.clone(), "[+-]", inner.clone())
                .prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            (inner, operator, constant.clone())
                .prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn floats_read_back(bits: u128, kind in prop::sample::select(&[F16, BF16, TF32, F32, F64, F80, F128][..])) {
        let ctx = crate::context();
        assert_reads_back(&ctx, Attribute::of_float(&ctx, Float::from_bits(kind, bits)));
    }

    #[test]
    fn everyday_floats_read_back_in_rust_too(value in -1e3..1e3f64) {
        let ctx = crate::context();
        let text = Attribute::float(&ctx, Type::F64, value).display(&ctx).to_string();
        prop_assert_eq!(text.strip_suffix(" : f64").unwrap().parse(), Ok(value));
        assert_reads_back(&ctx, Attribute::float(&ctx, Type::F32, value));
    }

    #[test]
    fn integers_read_back(bytes: Vec<u8>, width in 0..200u32, sign in 0..3usize) {
        let ctx = crate::context();
        let ty = Type::integer(&ctx, width, [Signedness::Signless, Signedness::Signed, Signedness::Unsigned][sign]);
        assert_reads_back(&ctx, Attribute::of_integer(&ctx, ty, Integer::from_le_bytes(width, &bytes)));
    }

    #[test]
    fn any_bytes_read_back_as_a_string_and_as_elements(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        let ctx = crate::context();
        assert_reads_back(&ctx, Attribute::string(&ctx, &bytes));
        let ty = Type::tensor(&ctx, &[bytes.len() as i64], Type::I8);
        assert_reads_back(&ctx, Attribute::dense(&ctx, ods_ir::DenseElements::from_le_bytes(&ctx, ty, bytes).unwrap()));
    }

    #[test]
    fn affine_maps_print_as_text_that_parses(result in affine_text()) {
        let ctx = crate::context();
        let map = Attribute::parse(&ctx, &format!("affine_map<(i, j)[s] -> ({result})>")).unwrap();
        let again = Attribute::parse(&ctx, &map.display(&ctx).to_string()).unwrap();
        prop_assert_eq!(again.as_affine_map(&ctx).unwrap().results.len(), 1);
    }

    #[test]
    fn damaged_text_is_refused_or_reads_back(at in 0..SAMPLE.len(), removed in 0..4usize, inserted in "[ -~]?") {
        let ctx = crate::context();
        let text = [&SAMPLE[..at], &inserted, &SAMPLE[(at + removed).min(SAMPLE.len())..]].concat();
        match Attribute::parse(&ctx, &text) {
            Ok(attribute) => assert_reads_back(&ctx, attribute),
            Err(errors) => prop_assert!(errors[0].position().is_some()),
        }
    }
}

const SAMPLE: &str = r#"{a = dense<[[(1.0, 2.0)], [(0x1, -3.5)]]> : tensor<2x1xcomplex<f16>>, "b\0A" = @x::@"y",
    c = sparse<[[0, 1]], "0x07"> : vector<2x[2]xi8>, d = (memref<?xi1, strided<[1]>, 2>) -> !t.u<[a]>,
    e = [array<i16: -1, 2>, loc(fused<#t<1> : i8>["f":1:2 to :3, "n"("m")]), affine_set<(i) : (i mod 2 >= 1)>]}"#;
