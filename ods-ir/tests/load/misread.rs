//! Formats whose plain output would not read back. Each prints otherwise, or is refused.

use crate::{dialect, reprint};

#[track_caller]
fn assert_prints(items: &str, text: &str, expected: &str) {
    let context = dialect(items).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(reprint(&context, text).unwrap(), expected);
    ods_ir::testing::check_random_ops_of("d", &context, 0..30).unwrap();
}

#[track_caller]
fn assert_generic(items: &str, text: &str) {
    assert_prints(items, text, text);
}

#[test]
fn a_region_with_no_block_has_no_arguments_to_name() {
    assert_generic(
        "op Routine: Symbol, FunctionLike, IsolatedFromAbove {
            attr sym_name: SymbolNameAttr;
            attr function_type: TypeAttrOf<FunctionType>;
            region body;
            format $sym_name signature($function_type, $body) attr-dict-with-keyword $body;
        }",
        "\"d.routine\"() <{function_type = (i32) -> (), sym_name = \"f\"}> ({\n}) : () -> ()",
    );
    assert_generic(
        "op With { operand x: I32; region body; format arg($body, $x) `=` $x (`do` $body^)? attr-dict; }",
        "%0 = \"t.x\"() : () -> i32\n\"d.with\"(%0) ({\n}) : (i32) -> ()",
    );
}

#[test]
fn tokens_that_would_merge_get_a_space() {
    let seven = "\"d.a\"() <{n = 7 : i32}> : () -> ()";
    assert_prints(
        "op A { attr n: Optional<I32Attr>; format (`/` `` `/` $n^)? attr-dict; }",
        seven,
        "d.a / / 7",
    );
    assert_prints(
        "op A { attr n: I32Attr; format $n `` `...` attr-dict; }",
        seven,
        "d.a 7 ...",
    );
    assert_prints(
        "op A { attr m: AffineMapAttr; format $m `<` `>` attr-dict; }",
        "d.a affine_map<(d0) -> (d0)><>",
        "d.a #map <>",
    );
}

#[test]
fn an_op_does_not_take_the_end_of_its_region() {
    let close = "op Close { attr u: UnitAttr; format (`}` $u^)? attr-dict; }";
    assert_prints(close, "\"d.close\"() : () -> ()", "d.close");
    assert_prints(close, "\"d.close\"() <{u}> : () -> ()", "d.close}");
}

#[test]
fn an_op_keeps_its_prefix_if_its_mnemonic_would_continue_another() {
    assert_prints(
        "op Scope: DefaultDialect<d>, NoTerminator, SingleBlock { region r; format $r attr-dict; }
        op Loc { format attr-dict; }
        op Near { format attr-dict; }",
        "d.scope { \"t.a\"() : () -> ()\nd.loc\nd.near }",
        "d.scope {\n  \"t.a\"() : () -> ()\n  d.loc\n  near\n}",
    );
}

#[test]
fn a_last_attribute_is_not_taken_for_the_location() {
    let last = "op Last { attr a: Optional<AnyAttr>; format attr-dict-with-keyword ($a^)?; }";
    assert_prints(
        last,
        "\"d.last\"() <{a = loc(unknown)}> : () -> ()",
        "\"d.last\"() <{a = #loc}> : () -> ()",
    );
    assert_prints(last, "d.last 1 : i8", "d.last 1 : i8");
}

#[test]
fn a_list_of_flags_needs_another_separator_than_the_list_has() {
    let error = dialect(
        "attribute Cares { param cares: List<Care>; format `<` struct(params) `>`; }
        flags Care separator \", \" { None = 0, P, Q }",
    );
    insta::assert_snapshot!(error.unwrap_err());
}
