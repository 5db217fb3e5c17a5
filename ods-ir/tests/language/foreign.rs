//! What dialects from ODS need: types and attributes of dialects that they do not use, and ODS's
//! odder spacing.

use crate::run;

#[derive(ods_ir::Dialect)]
#[ods(inline = r#"
    dialect guest;
    enum Order { Less, More }
    attribute Compared { param value: Order; format $value; }
    attribute Number { opaque; param type: Self<AnyType>; }
    type Arrow { param from: AnyType; param to: AnyType; format `<` `(` $from `)` ` ` $to `>`; }
    op Compare { attr order: Compared; format `` $order attr-dict; }
    op Allocate {
        result pointer: DialectType<"t.ptr">;
        format attr-dict where type($pointer) = DialectType<"t.ptr<3>">;
    }
    op Read {
        attr range: DialectAttr<"t.range">;
        result value: AnyType;
        format $range attr-dict `:` type($value);
    }
    op Tile { result tile: AnyVector & HasShape<[4, 2]>; }
    op Fence { attr scope: Optional<StrAttr>; format prop-dict attr-dict; }
"#)]
pub struct Guest;

/// The one op of `text`, as it prints.
fn printed(flags: &[&str], text: &str) -> String {
    run(flags, text)
        .unwrap()
        .lines()
        .nth(1)
        .unwrap()
        .trim()
        .to_owned()
}

fn prints_back(text: &str) {
    assert_eq!(printed(&[], text), text);
}

#[test]
fn a_type_can_be_fixed_by_its_text() {
    assert_eq!(
        printed(&["--mlir-print-op-generic"], "%0 = guest.allocate"),
        r#"%0 = "guest.allocate"() : () -> !t.ptr<3>"#
    );
    prints_back("%0 = guest.allocate");
    prints_back(r#"%0 = "guest.allocate"() : () -> !t.ptr<1>"#);
}

#[test]
fn an_attribute_known_by_name_is_stripped_if_nothing_is_lost() {
    prints_back("%0 = guest.read <0, 64> : i32");
    assert_eq!(
        printed(
            &[],
            r#"%0 = "guest.read"() <{range = #t.range<1>}> : () -> i32"#
        ),
        "%0 = guest.read <1> : i32"
    );
    prints_back(r#"%0 = "guest.read"() <{range = #t.range}> : () -> i32"#);
    prints_back(r#"%0 = "guest.read"() <{range = #t.range<1> : i8}> : () -> i32"#);
}

#[test]
fn an_opaque_attribute_keeps_its_type() {
    prints_back(
        r#""t.op"() {a = #guest.number<1, 2> : complex<f32>, b = #guest.number<3>} : () -> ()"#,
    );
}

#[test]
fn has_shape_looks_only_at_the_sizes() {
    prints_back(r#"%0 = "guest.tile"() : () -> vector<[4]x2xf32>"#);
    let error = run(&[], r#"%0 = "guest.tile"() : () -> vector<2x4xf32>"#).unwrap_err();
    assert!(error.contains("and of shape [4, 2], but got"), "{error}");
}

#[test]
fn spaces_are_those_of_ods() {
    prints_back("guest.compare less");
    prints_back(r#"%0 = "t.op"() : () -> !guest.arrow<(i1) f32>"#);
    prints_back("guest.fence  {note}");
    prints_back(r#"guest.fence <{scope = "all"}> {note}"#);
}
