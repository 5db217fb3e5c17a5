//! Building and inspecting types and attributes without text.

use std::sync::Arc;

use ods_ir::{
    Attribute, Context, DYNAMIC, DenseArray, DenseElements, Ir, PrintOptions, Resource, Signedness,
    Source, Type,
};

#[test]
fn constructors_give_the_handles_that_the_parser_gives() {
    let ctx = &Context::new();
    let (a, b) = (ctx.identifier("a"), ctx.identifier("b"));
    let one = Attribute::integer(ctx, Type::I64, 1);
    let tensor = Type::tensor(ctx, &[2, DYNAMIC], Type::BF16);
    let packed = DenseArray::new(ctx, Type::I64, &[one]).unwrap();
    for (built, text) in [
        (Attribute::integer(ctx, Type::I1, 1), "true"),
        (Attribute::integer(ctx, Type::I8, 257), "1 : i8"),
        (Attribute::float(ctx, Type::F16, 0.1), "0.1 : f16"),
        (Attribute::dictionary(ctx, []), "{}"),
        (
            Attribute::dictionary(ctx, [(b, one), (a, one), (b, Attribute::UNIT)]),
            "{a = 1, b}",
        ),
        (Attribute::symbol_ref(ctx, "a", &["b"]), "@a::@b"),
        (Attribute::i32_array(ctx, &[1, 2]), "array<i32: 1, 2>"),
        (Attribute::bool_array(ctx, &[true]), "array<i1: true>"),
        (Attribute::dense_array(ctx, packed), "array<i64: 1>"),
        (
            Attribute::of_type(ctx, tensor.with_element_type(ctx, Type::INDEX)),
            "tensor<2x?xindex>",
        ),
        (
            Attribute::of_type(ctx, Type::integer(ctx, 16, Signedness::Signless)),
            "i16",
        ),
        (
            Attribute::of_type(ctx, Type::vector(ctx, &[4], Type::F64)),
            "vector<4xf64>",
        ),
    ] {
        assert_eq!(Attribute::parse(ctx, text).unwrap(), built, "for `{text}`");
    }
}

#[test]
fn accessors_read_values() {
    let ctx = &Context::new();
    let dictionary = Attribute::parse(
        ctx,
        r#"{n = 255 : i8, s = "\FF", f = @f, wide = 0x10000000000000000 : i80}"#,
    )
    .unwrap();
    let get = |key| dictionary.get(ctx, key).unwrap();
    assert_eq!(
        (get("n").as_i64(ctx), get("n").as_u64(ctx)),
        (Some(-1), Some(255))
    );
    let number = |text| Attribute::parse(ctx, text).unwrap().as_i64(ctx);
    assert_eq!(
        ["255 : ui8", "true", "-1 : si1", "0xFFFFFFFFFFFFFFFF : ui64"].map(number),
        [Some(255), Some(1), Some(-1), None]
    );
    assert_eq!((get("n").ty(ctx), get("f").ty(ctx)), (Some(Type::I8), None));
    assert_eq!(
        (get("s").as_bytes(ctx), get("s").as_str(ctx)),
        (Some(&[0xFF][..]), None)
    );
    assert_eq!(get("f").as_flat_symbol(ctx), Some("f"));
    assert_eq!(get("wide").as_i64(ctx), None);
    assert_eq!(dictionary.get(ctx, "missing"), None);
}

#[test]
fn dense_elements_give_back_what_they_were_made_of() {
    let ctx = &crate::context();
    for (ty, values, splat) in [
        ("tensor<3xi4>", "[1 : i4, -2 : i4, 3 : i4]", false),
        ("vector<2xf80>", "[0.1 : f80, 0.1 : f80]", true),
        (
            "tensor<2xcomplex<i1>>",
            "[[true, false], [false, true]]",
            false,
        ),
        ("tensor<2x!t.s>", r#"["a" : !t.s, "b" : !t.s]"#, false),
    ] {
        let values = Attribute::parse(ctx, values)
            .unwrap()
            .as_array(ctx)
            .unwrap();
        let elements = DenseElements::new(ctx, Type::parse(ctx, ty).unwrap(), values).unwrap();
        assert_eq!(
            (
                &elements.iter(ctx).collect::<Vec<_>>()[..],
                elements.is_splat()
            ),
            (values, splat)
        );
    }
    let three = Type::tensor(ctx, &[3], Type::I1);
    assert_eq!(DenseElements::new(ctx, three, &[Attribute::TRUE; 2]), None);
    assert_eq!(DenseElements::new(ctx, three, &[Attribute::UNIT]), None);
}

#[test]
fn threads_that_share_a_context_get_the_same_handles() {
    let ctx = &Context::new();
    let intern = || {
        (0..10_000)
            .map(|value| Attribute::integer(ctx, Type::I32, value))
            .collect::<Vec<_>>()
    };
    let [first, second] = std::thread::scope(|scope| {
        [scope.spawn(intern), scope.spawn(intern)].map(|t| t.join().unwrap())
    });
    assert_eq!(first, second);
    assert!(
        first
            .iter()
            .zip(0..)
            .all(|(attribute, value)| attribute.as_i64(ctx) == Some(value))
    );
}

#[test]
fn resources_of_one_name_stay_apart() {
    let ctx = Arc::new(crate::context());
    let (mut ir, module) = Ir::parse(ctx.clone(), Source::new("empty.mlir", "")).unwrap();
    let ty = Type::tensor(&ctx, &[], Type::I8);
    let blobs = [1, 2]
        .map(|byte| Attribute::dense_resource(&ctx, ty, Resource::new(&ctx, "w", 1, vec![byte])));
    ir.set_attribute(module, "t.blobs", Attribute::array(&ctx, &blobs));
    let mut output = Vec::new();
    ir.print(module, &PrintOptions::new(), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert!(
        output.contains("w: \"0x0100000001\",\n      w_1: \"0x0100000002\""),
        "{output}"
    );
}
