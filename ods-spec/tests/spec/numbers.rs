//! The rules for numbers, and for the conditions and definitions that go with them.

crate::rules! {
    number_variables: [
        "op A { let N: Integer; }",
        "op A { let N: Integer; operand x: N; }",
        "op A { let N: Integer; let N: AnyType; operand x: I<N>; }",
        "op A { let N: Integer; operand x: I<N + 1>; }",
        "op A { let N: Integer; operand x: I<N> | F32; }",
        "op A { operand x: I32; require N < width($x); }",
        "op A { let N: Integer; operand x: I<N>; result y: I<N + 1>; format $x attr-dict `:` type($y); }",
        "type T { param n: I32Attr; param t: I<$n>; }",
    ],
    arithmetic: [
        "op A { attr n: I32Attr; require $n / 0 = 1; }",
        "op A { attr n: StrAttr; result y: I<$n>; }",
        "op A { attr n: DenseI64ArrayAttr; result y: I<$n * 2>; }",
        "op A { attr n: I32Attr; require sum($n) = 1; }",
        "op A { attr n: I32Attr; require $n + I32 = 1; }",
        "op A { require 1 + 1 = 2; }",
        "op A { require count(attr-dict) + 1 = 2; }",
        "op A { operand x: AnyTensor; require rnak($x) = 2; }",
        "op A { operand x: AnyTensor; require size($x) = 2; }",
    ],
    parameters_of_attributes: [
        "attribute B { param low: I64Attr; } op A { attr b: B; require $b.lwo = 1; }",
        "attribute B { param low: StrAttr; } op A { attr b: B; require $b.low = 1; }",
        "op A { attr b: I32Attr; require $b.low = 1; }",
    ],
    definitions: [
        "op A { let T = AnyType; operand x: T; }",
        "op A { let N = N + 1; }",
        "op A { let N = M + 1; let M = 2; }",
        "op A { let N = rank($x); }",
    ],
    inference_by_hook: [
        "op A { infer; }",
        "op A { result y: AnyType; infer($y); }",
        "op A { result y: AnyType; infer; infer; }",
        "op A { result x: Variadic<AnyType>; result y: Variadic<AnyType>; infer; }",
    ],
    traits_of_values: [
        "type T: MemorySpace;",
        "trait Checked hook; attribute A: Checked;",
        "template Shared; type T: Shared;",
        "interface Sized; op A { operand x: TypeWith<Szied>; }",
    ],
    regions_and_words: [
"op A { format (`a` attr-dict | `b`); }",
"op A { format (`a` attr-dict | `b` attr-dict) attr-dict; }",
        "op A { region r; format applies($r, I32) attr-dict; }",
        "op E: Terminator; op A: SingleBlockImplicitTerminator<E> { region r; result y: AnyType; format applies($r, I32) attr-dict where type($y) = yielded($r); }",
        "op A { region r; region s; format $r shadowed($s, $r) attr-dict; }",
        r#"op A { attr n: StrAttr; format word("e", $n) attr-dict; }"#,
        r#"op A { attr n: I32Attr; format word("e1", $n) attr-dict; }"#,
    ],
    restrictions: [
        "op A { operand x: AnyTensor; require rank($x) = 1 for $x; }",
        "op A { operand x: AnyTensor; require rank($x) = 1 when $y = none; }",
        "op A { operand x: AnyTensor; require $x is StrAttr; }",
        "op A { operand x: AnyType; result y: AnyType; require type($x) ~ type($y) = I32; }",
        "op A { operand x: AnyType; result y: AnyType; infer type($y) ~ type($x); }",
    ],
}
