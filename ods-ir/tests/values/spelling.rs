//! What each type and attribute prints as.

use ods_ir::Attribute;

/// Each line is an input and, after `=>`, its output if that differs.
fn check(table: &str) {
    let ctx = crate::context();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (input, output) = line.split_once(" => ").unwrap_or((line, line));
        let attribute = Attribute::parse(&ctx, input).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(attribute.display(&ctx).to_string(), output, "for `{input}`");
        assert_eq!(
            Attribute::parse(&ctx, output).unwrap(),
            attribute,
            "`{output}` reads back"
        );
    }
}

#[test]
fn types() {
    check(
        r#"
        [i0, si7, ui16777215, index, none, bf16, tf32, f80, f128, f8E4M3B11FNUZ, f4E2M1FN]
        i008 => i8
        complex<f32>
        tuple<tuple<>, (i1) -> i1>
        (i1, i2) -> (i3) => (i1, i2) -> i3
        () -> (() -> ())
        tensor< 2 x ? x f32 > => tensor<2x?xf32>
        tensor<0x0xf32>
        tensor<0xbf16>
        tensor<*x!t.elem<1>>
        tensor<2xf32, 1> => tensor<2xf32, 1 : i64>
        vector<2x[4]xindex>
        memref<2xf32, 0> => memref<2xf32>
        memref<*xf32, 3 : i64> => memref<*xf32, 3>
        memref<2xf32, affine_map<(i) -> (i)>, "gpu"> => memref<2xf32, "gpu">
        memref<?x2xf32, strided<[?, -1], offset: 0>> => memref<?x2xf32, strided<[?, -1]>>
        memref<f32, strided<[], offset: ?>>
    "#,
    );
}

#[test]
fn unregistered_dialects() {
    check(
        r#"
        !t<box<i8>> => !t.box<i8>
        !t.a-b => !t<a-b>
        !t.fn<( a )  -> [b], "> \" )">
        !t<a<1> b<2>>
        #t<"text"> : i8
        #t.a : none => #t.a
    "#,
    );
}

#[test]
fn integers() {
    check("
        0xBeeF => 48879 : i64
        255 : i8 => -1 : i8
        255 : ui8
        - 128 : si8 => -128 : si8
        -1 : i1 => true
        1 : ui1
        0 : i0
        18446744073709551615 => -1 : i64
        18446744073709551616 : i65 => -18446744073709551616 : i65
        340282366920938463463374607431768211455 : ui128
        -1 : i16777215
        [1 : i64, 1 : index, 1.0, 0x7FF0000000000000 : f64] => [1, 1 : index, 1.000000e+00, 0x7FF0000000000000 : f64]
    ");
}

#[test]
fn floats() {
    check(
        "
        -0.0 : f32 => -0.000000e+00 : f32
        0.1 : f32 => 1.000000e-01 : f32
        0.333333343 : f32
        0.30000000000000004 : f64
        1.2345678901234567e-100 => 1.2345678901234567E-100 : f64
        3.4028235e38 : f32 => 3.40282347E+38 : f32
        5.0e-324 => 4.940660e-324 : f64
        16777216.0 : f32 => 0x4B800000 : f32
        0x7F800001 : f32
        1.0e400 => 0x7FF0000000000000 : f64
        2049.0 : f16 => 2.048000e+03 : f16
        2051.0 : f16 => 2.052000e+03 : f16
        1000.0 : f8E4M3FN => 0x7F : f8E4M3FN
        -0.0 : f8E5M2FNUZ => 0.000000e+00 : f8E5M2FNUZ
        100.0 : f4E2M1FN => 6.000000e+00 : f4E2M1FN
        0.3 : f8E8M0FNU => 2.500000e-01 : f8E8M0FNU
    ",
    );
}

#[test]
fn wide_floats_do_not_pass_through_f64() {
    check(
        "
        0.3 : f128 => 3.000000e-01 : f128
        2.5e400 : f128 => 2.500000e+400 : f128
        7.0e-400 : f80 => 7.000000e-400 : f80
    ",
    );
}

#[test]
fn strings_symbols_and_containers() {
    check(
        r#"
        "a\n\t\"\\\41\ffé" => "a\0A\09\22\\A\FF\C3\A9"
        "a" : i32
        @"plain" :: @"a b" => @plain::@"a b"
        @""
        {z, "b" = unit, "\FF" = [], "a b" = {}} => {"a b" = {}, b, z, "\FF" = []}
        array<i32>
        array<i8: 255, 0x10> => array<i8: -1, 16>
        array<i1: true, false>
        array<f32: 0.5, 0x7FC00000> => array<f32: 5.000000e-01, 0x7FC00000>
        array<i128: 18446744073709551616>
    "#,
    );
}

#[test]
fn elements() {
    check(
        r#"
        dense<[[4, 4], [4, 4]]> : tensor<2x2xi8> => dense<4> : tensor<2x2xi8>
        dense<[[[1, 2]], [[3, 4]]]> : tensor<2x1x2xi16>
        dense<[[], []]> : tensor<2x0xi8> => dense<> : tensor<2x0xi8>
        dense<[(1, 2), (3, -4)]> : tensor<2xcomplex<i8>> => dense<[(1,2), (3,-4)]> : tensor<2xcomplex<i8>>
        dense<["x", ""]> : tensor<2x!t.str>
        dense<"0x41"> : tensor<2x!t.str>
        dense<"0x0100ffff"> : tensor<2xi16> => dense<[1, -1]> : tensor<2xi16>
        dense<"0x05"> : tensor<3xi1> => dense<[true, false, true]> : tensor<3xi1>
        dense<"0xFF"> : tensor<20xi1> => dense<true> : tensor<20xi1>
        dense<"0x01000000000000000000000010"> : tensor<101xi1>
        dense<1> : tensor<4294967296x4294967296x3xi32>
        sparse<> : tensor<2xi8>
        sparse<[[1, 1]], [7]> : tensor<2x2xi8> => sparse<1, 7> : tensor<2x2xi8>
        sparse<[[0, 1], [1, 0]], [1, 2]> : tensor<2x2xi8>
        sparse<[[0, 0], [0, 0]], [1, 2]> : tensor<2x2xi8>
    "#,
    );
}

#[test]
fn affine() {
    let map = |results: &str| format!("affine_map<(d0, d1)[s0] -> ({results})>");
    for (input, output) in [
        (
            "2 + 3 * 4, d0 + 0, d0 * 0, -7 floordiv 2, -7 ceildiv 2, -7 mod 3",
            "14, d0, 0, -4, -3, 2",
        ),
        (
            "3 - d0, d1 + d0, s0 * d0, d0 + 2 + d1, d0 * 2 + d0",
            "-d0 + 3, d0 + d1, d0 * s0, d0 + d1 + 2, d0 * 3",
        ),
        (
            "d0 - (d1 - 1), d0 - d1 * 2, d0 mod 8 floordiv 2",
            "d0 - (d1 - 1), d0 - d1 * 2, (d0 mod 8) floordiv 2",
        ),
        (
            "(d0 * 4 + d1) floordiv 2, (d0 * 4 + d1) mod 2, d0 mod 8 mod 4",
            "d0 * 2 + d1 floordiv 2, d1 mod 2, d0 mod 4",
        ),
        (
            "d0 - (d0 floordiv 4) * 4, d0 - (d0 floordiv s0) * s0",
            "d0 mod 4, d0 mod s0",
        ),
        (
            "(-9223372036854775807 - 1) floordiv -1, 1 mod 0",
            "-9223372036854775808 floordiv -1, 1 mod 0",
        ),
    ] {
        check(&format!("{} => {}", map(input), map(output)));
    }
    check(
        "
        affine_set<(i)[n] : (i <= n, i == 2)> => affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 2 == 0)>
        affine_set<() : ()> => affine_set<() : (0 == 0)>
    ",
    );
}

#[test]
fn locations() {
    check(
        r#"
        loc("f":8) => loc("f":8:0)
        loc("":1:2) => loc("-":1:2)
        loc("f":3:5 to :19)
        loc("f":3:5 to 6:2)
        loc("n"(unknown)) => loc("n")
        loc(callsite("a"("f":1:2) at unknown))
        loc(fused["a", unknown, "a"]) => loc("a")
        loc(fused[fused["a", "b"], fused<1>["c"], "a"]) => loc(fused["a", "b", fused<1 : i64>["c"]])
    "#,
    );
}
