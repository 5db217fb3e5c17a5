//! What a malformed type or attribute is told, and where.

use ods_ir::{Attribute, Context, Type};

/// Each line is an input with `§` where the error points, and the message after `=>`.
fn check(table: &str) {
    let ctx = crate::context();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (marked, message) = line.split_once(" => ").unwrap();
        let errors = Attribute::parse(&ctx, &marked.replace('§', "")).expect_err(marked);
        let column = errors[0].position().unwrap().column as usize;
        assert_eq!(
            (errors[0].message(), column),
            (message, marked.find('§').unwrap() + 1),
            "for `{marked}`"
        );
    }
}

#[test]
fn tokens() {
    check(
        r#"
        "a§\r" => unknown escape in string literal
        "open§ => expected '"' in string literal
        [§é] => unexpected character
        @§1 => @ identifier expected to start with letter or '_'
        1 §2 => found trailing characters
    "#,
    );
}

#[test]
fn types() {
    check(
        r#"
        §i16777216 => integer bitwidth is limited to 16777215 bits
        tensor<§-1xf32> => expected non-function type
        tensor<§9223372036854775808xf32> => invalid dimension
        tensor<2§f32> => expected 'x' in dimension list
        tensor<2x§none> => invalid tensor element type
        §vector<0xf32> => vector types must have positive constant sizes but got 0
        §vector<2xnone> => failed to verify 'elementType': VectorElementTypeInterface instance
        complex<§index> => invalid element type for complex
        memref<2x§none> => invalid memref element type
        §memref<2xf32, strided<[]>> => expected the number of strides to match the rank
        §memref<f32, affine_map<(i) -> (i)>> => memref layout mismatch between rank and affine map: 0 != 1
        §memref<2xf32, 1.0> => unsupported memory space Attribute
        !t.a§<[1)> => unbalanced '[' character in pretty dialect name
        !builtin.§a => unknown builtin type: a
        #builtin<§a> => unknown attribute `a` in dialect `builtin`
        !missing§ => undefined symbol alias id 'missing'
    "#,
    );
}

#[test]
fn numbers() {
    check(
        "
        -§129 : i8 => integer constant out of range for attribute
        §128 : si8 => integer constant out of range for attribute
        -§0 => integer constant out of range for attribute
        -§1 : ui8 => negative integer literal not valid for unsigned integer type
        -§1.0 : f8E8M0FNU => negative floating point literal not valid for unsigned float type
        §3 : f32 => unexpected decimal integer literal for a floating point value
        §0x10000 : f16 => hexadecimal float constant out of range for type
        [3.0 : i32§] => floating point value not valid for specified type
    ",
    );
}

#[test]
fn containers() {
    check(
        r#"
        {a, §"a"} => duplicate key 'a' in dictionary attribute
        {§"" = 1} => expected valid attribute name
        [1§ 2] => expected ',' or ']'
        array<i1: §1> => expected 'true' or 'false' values for i1 type
        array<§i4: 1> => element type bitwidth must be a multiple of 8
        array<§index: 1> => expected integer or float type, got: 'index'
        [distinct[0]<1>, §distinct[0]<2>] => referenced attribute does not match previous definition: 1 : i64
        affine_map<(i, j) -> (i §mod j)> => non-affine expression: right operand of mod has to be either a constant or symbolic
        affine_map<(i) -> (§k)> => use of undeclared identifier
        loc("f":§4294967296) => expected integer line number in FileLineColRange
    "#,
    );
}

#[test]
fn elements() {
    check(
        r#"
        §dense<[1, 2]> : tensor<1x2xi8> => inferred shape of elements literal ([2]) does not match type ([1, 2])
        dense<[[1, 2], [3]§]> : tensor<2x2xi8> => tensor literal is invalid; ranks are not consistent between elements
        §dense<1> : tensor<?xi8> => elements literal type must have static shape
        §dense<> : tensor<1xi8> => parsed zero elements, but type ('tensor<1xi8>') expected at least 1
        dense<[1, §256]> : tensor<2xi8> => integer constant out of range for type
        §dense<1.0> : tensor<complex<f32>> => parsed 1 elements, but type ('complex<f32>') expected 2 elements
        §dense<"0x010203"> : tensor<2xi16> => elements hex data size is invalid for provided type: 'tensor<2xi16>'
        dense<§"0x0g"> : tensor<i8> => expected string containing hex digits starting with `0x`
        §sparse<[[2]], [1]> : tensor<2xi8> => sparse index #0 is not contained within the value shape, with index=[2], and type='tensor<2xi8>'
    "#,
    );
}

#[test]
fn a_key_is_found_repeated_in_a_large_dictionary() {
    let keys: String = (0..100).map(|index| format!("k{index}, ")).collect();
    check(&format!(
        "{{{keys}§k3}} => duplicate key 'k3' in dictionary attribute"
    ));
    check(&format!(
        "{{{keys}§k99}} => duplicate key 'k99' in dictionary attribute"
    ));
}

#[test]
fn unregistered_dialects_need_permission() {
    let mut ctx = Context::new();
    ctx.allow_unregistered_dialect("known");
    assert_eq!(
        Type::parse(&ctx, "!known.a").unwrap().dialect(&ctx),
        "known"
    );
    let errors = Type::parse(&ctx, "!other.a").unwrap_err();
    assert!(
        errors[0]
            .message()
            .starts_with("`!other.a` type created with unregistered dialect")
    );
}
