//! Types, attributes and symbols at the edges of the language.

use crate::{dialect, reprint};

/// An op that holds `value`.
fn holding(value: &str) -> String {
    format!("\"t.hold\"() {{a = {value}}} : () -> ()")
}

#[test]
fn a_type_must_have_a_value() {
    insta::assert_snapshot!(dialect("type T { param x: T; }").unwrap_err());
    let error = dialect(
        "attribute A { param b: B; } attribute B { param all: List<A> & ArrayMinCount<1>; }",
    );
    assert!(error.unwrap_err().contains("has no value"));
    for inhabited in ["Optional<T>", "T | I1", "List<T>"] {
        let context = dialect(
            &format!("type T {{ param x: {inhabited}; format `<` ($x^)? `>`; }}")
                .replace("I1; format `<` ($x^)?", "I1; format `<` qualified($x)"),
        )
        .unwrap();
        ods_ir::testing::check_random_ops_of("d", &context, 0..10).unwrap();
    }
}

#[test]
fn a_symbol_has_no_results() {
    let context =
        dialect("op S: Symbol { attr sym_name: SymbolNameAttr; result r: Optional<I1>; }").unwrap();
    let error = reprint(&context, "\"d.s\"() <{sym_name = \"s\"}> : () -> i1").unwrap_err();
    assert_eq!(error, "'d.s' op symbols must not have results");
    reprint(&context, "\"d.s\"() <{sym_name = \"s\"}> : () -> ()").unwrap();
}

#[test]
fn a_format_may_write_the_attributes_own_type() {
    let context = dialect(
        "attribute Lit { param v: I64Attr; param type: Self<AnyType>; format `<` $v `:` $type `>`; }
        op C { attr value: TypedAttr; result r: AnyType; infer type($r) = type($value); format $value attr-dict; }",
    );
    let (context, text) = (
        context.unwrap(),
        "%0 = d.c #d.lit<3 : i8>\n\"t.use\"(%0) : (i8) -> ()",
    );
    assert_eq!(reprint(&context, text).unwrap(), text);
}

#[test]
fn a_list_parameter_takes_further_constraints() {
    let context = dialect(
        "type Row { param elements: List<AnyType> & ArrayMinCount<1>; format `<` $elements `>`; }",
    )
    .unwrap();
    assert_eq!(
        reprint(&context, &holding("!d.row<i1, f32>")).unwrap(),
        holding("!d.row<i1, f32>")
    );
    assert!(reprint(&context, &holding("!d.row<>")).is_err());
}

#[test]
fn two_lists_share_an_each() {
    let context = dialect(
        "type Struct { param names: List<StrAttr>; param types: List<AnyType>;
            format `<` each(keyword($names) `:` $types) `>`; }",
    )
    .unwrap();
    for text in [
        holding("!d.struct<a : i32, b : f32>"),
        holding("!d.struct<>"),
    ] {
        assert_eq!(reprint(&context, &text).unwrap(), text);
    }
    ods_ir::testing::check_random_ops_of("d", &context, 0..30).unwrap();
}

#[test]
fn all_mistakes_of_a_format_are_reported() {
    let errors =
        dialect("op A { operand x: I1; operand y: AnyType; format $z $x $x custom<H>($w); }");
    insta::assert_snapshot!(errors.unwrap_err());
}
