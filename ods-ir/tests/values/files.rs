//! What types and attributes do to the file around them: aliases and resources.

use ods_ir::PrintOptions;

use crate::{holding, reprint};

fn check(input: &str, options: &PrintOptions, expected: &str) {
    assert_eq!(reprint(input, options).unwrap(), expected);
    assert_eq!(reprint(expected, options).unwrap(), expected);
}

#[test]
fn aliases_are_ordered_by_depth_name_and_use() {
    let input = "#m = affine_map<(i) -> (i + 1)>\n!t = memref<2xf32, #m>\n".to_owned()
        + &holding(
            "[distinct[7]<#m>, affine_set<() : ()>, affine_map<() -> ()>, !t, distinct[3]<>]",
        );
    let expected = r#"#map = affine_map<(d0) -> (d0 + 1)>
#map1 = affine_map<() -> ()>
#set = affine_set<() : (0 == 0)>
#distinct = distinct[0]<#map>
module {
  "t.op"() {a = [#distinct, #set, #map1, memref<2xf32, #map>, distinct[1]<>]} : () -> ()
}
"#;
    check(&input, &PrintOptions::new(), expected);
}

#[test]
fn a_long_tuple_takes_an_alias() {
    let tuple = |length| format!("tuple<{}>", vec!["i1"; length].join(", "));
    let input = holding(&format!("[{}, {}]", tuple(16), tuple(17)));
    let op = holding(&format!("[{}, !tuple]", tuple(16)));
    check(
        &input,
        &PrintOptions::new(),
        &format!("!tuple = {}\nmodule {{\n  {op}}}\n", tuple(17)),
    );
}

#[test]
fn only_the_locations_of_ops_are_defined_after_them() {
    let input = r#"module { "t.op"() {a = loc("n"("f":1:2))} : () -> () loc(callsite("f":1:2 at "g")) } loc(unknown)"#;
    let expected = r#"#loc1 = loc("f":1:2)
#loc4 = loc("n"(#loc1))
module {
  "t.op"() {a = #loc4} : () -> () loc(#loc3)
} loc(#loc)
#loc = loc(unknown)
#loc2 = loc("g")
#loc3 = loc(callsite(#loc1 at #loc2))
"#;
    check(input, &PrintOptions::new().debug_info(true), expected);
}

#[test]
fn used_and_external_resources_are_kept() {
    let input = holding(
        "[dense_resource<b> : tensor<i8>, dense_resource<a> : tensor<i8>, dense_resource<c> : tensor<i8>]",
    ) + r#"{-# external_resources: {tool: {on: true, blob: "0x01000000ab"}},
            dialect_resources: {builtin: {a: "0x040000000a", unused: "0x01000000", b: "0x010000000b"}} #-}"#;
    let expected = r#"module {
  "t.op"() {a = [dense_resource<b> : tensor<i8>, dense_resource<a> : tensor<i8>, dense_resource<c> : tensor<i8>]} : () -> ()
}

{-#
  dialect_resources: {
    builtin: {
      b: "0x010000000B",
      a: "0x040000000A"
    }
  },
  external_resources: {
    tool: {
      on: true,
      blob: "0x01000000AB"
    }
  }
#-}
"#;
    check(&input, &PrintOptions::new(), expected);
}

#[test]
fn malformed_definitions_are_refused() {
    for (input, message) in [
        ("!a = i1 !a = i1", "redefinition of type alias id 'a'"),
        (
            "#a.b = 1",
            "attribute names with a '.' are reserved for dialect-defined names",
        ),
        (
            "{-# other: {} #-}",
            "unknown key 'other' in file metadata dictionary",
        ),
        (
            r#"{-# dialect_resources: {builtin: {a: "0x01"}} #-}"#,
            "expected hex string blob for key 'a' to encode alignment in first 4 bytes",
        ),
    ] {
        assert_eq!(reprint(input, &PrintOptions::new()).unwrap_err(), message);
    }
}

#[test]
fn line_ends_inside_an_opaque_body_are_normalised() {
    let input = holding("!t.a<1,\n2>");
    let options = PrintOptions::new();
    assert_eq!(
        reprint(&input.replace('\n', "\r\n"), &options).unwrap(),
        reprint(&input, &options).unwrap()
    );
}

#[test]
fn a_small_op_in_large_ir_prints_as_it_does_alone() {
    let small = r#"module { %0:2 = "t.a"() {m = affine_map<() -> ()>} : () -> (i1, i1)
        "t.b"() ({ "t.br"(%0#1)[^next] : (i1) -> () ^next(%x: i1): "t.c"(%x) : (i1) -> () }) : () -> () }"#;
    let text = format!("{small}\n").repeat(400);
    let source = ods_ir::Source::new("in.mlir", text);
    let (mut ir, module) = ods_ir::Ir::parse(crate::context().into(), source).unwrap();
    let body = ir.entry_block(ir.regions(module)[0]).unwrap();
    let last = ir.last_op(body).unwrap();
    let local = reprint(small, &PrintOptions::new().local_scope(true));
    assert_eq!(ir.display(last).to_string(), local.unwrap());
    ir.detach_op(last);
    let whole = reprint(small, &PrintOptions::new());
    assert_eq!(ir.display(last).to_string(), whole.unwrap());
}
