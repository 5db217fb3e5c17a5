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
    type Lane: VectorElement;
    type Slot: MemRefElement;
    type Unknown { opaque; }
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

#[test]
fn opaque_and_stripped_bodies_keep_their_aliases_resources_and_symbols() {
    let input = r#"
        #map = affine_map<(i) -> (i + 1)>
        #id = distinct[8]<>
        module @used attributes {sym_visibility = "private"} {}
        module @unused attributes {sym_visibility = "private"} {}
        "t.op"() {a = [#guest.number<#map, @used, #later, #id, #map1>, affine_map<() -> ()>,
            affine_map<() -> (1)>, #guest.number<dense_resource<a>>]} : () -> ()
        %0 = guest.read <#later, #id, dense_resource<b>> : i32
        #later = 7 : i8
        {-# dialect_resources: {builtin: {a: "0x010000000A", b: "0x010000000B"}} #-}"#;
    let output = run(&["--symbol-dce"], input).unwrap();
    for part in [
        "[#guest.number<affine_map<(d0) -> (d0 + 1)>, @used, 7 : i8, distinct[0]<>, #map1>, #map, #map2,",
        "guest.read <7 : i8, distinct[0]<>, dense_resource<b>> : i32",
        "module @used",
        "a: \"0x010000000A\"",
        "b: \"0x010000000B\"",
    ] {
        assert!(output.contains(part), "{output}");
    }
    assert!(!output.contains("@unused"));
    assert_eq!(run(&[], &output).unwrap(), output);
}

#[test]
fn a_body_from_rust_must_read_back() {
    let ctx = crate::context();
    let make = |body: &str| NumberAttr::new(&ctx, ods_ir::Type::NONE, body.as_bytes());
    let made = ods_ir::Attribute::from(make("<@f, #free>").unwrap());
    let text = made.display(&ctx).to_string();
    assert_eq!(ods_ir::Attribute::parse(&ctx, &text).unwrap(), made);
    for body in [
        "<distinct[0]<>>",
        "<dense_resource<a>>",
        "<a\r\n>",
        "_a",
        "<a",
    ] {
        assert!(make(body).is_err(), "{body}");
    }
}

#[test]
fn a_type_of_a_dialect_that_is_not_registered_does_not_verify() {
    use ods_ir::{Context, Ir, Source, Type};
    let source = Source::new("in.mlir", "module {}");
    let (mut ir, module) = Ir::parse(Context::new().into(), source).unwrap();
    let arrow = ArrowType::new(&ir, Type::I1, Type::I1).unwrap();
    let value = ods_ir::Attribute::of_type(&ir, arrow.into());
    ir.set_attribute(module, "t.a", value);
    let errors = ir.verify(module).unwrap_err();
    assert!(
        errors[0]
            .message()
            .ends_with("the dialect 'guest' is not registered")
    );
}

#[test]
fn a_type_says_what_it_may_be_the_element_of() {
    let ctx = crate::context();
    for (element, in_vector, in_memref) in [
        ("lane", true, false),
        ("slot", false, true),
        ("unknown<1>", true, true),
        ("arrow<(i1) i1>", false, false),
    ] {
        let accepted = ["tensor", "vector", "memref"].map(|shaped| {
            ods_ir::Type::parse(&ctx, &format!("{shaped}<2x!guest.{element}>")).is_ok()
        });
        assert_eq!(accepted, [true, in_vector, in_memref], "{element}");
    }
}
