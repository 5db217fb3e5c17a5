//! The text of an unregistered type or attribute keeps its meaning in the file that is printed.

use ods_ir::{Attribute, PrintOptions, Type};

use crate::{context, holding, reprint};

/// What `input` prints as, which must print as itself.
#[track_caller]
fn printed(input: &str, options: &PrintOptions) -> String {
    let output = reprint(input, options).unwrap();
    assert_eq!(reprint(&output, options).unwrap(), output);
    output
}

fn module(attribute: &str) -> String {
    format!("module {{\n  {}}}\n", holding(attribute))
}

const DEFINITIONS: &str = r#"
    #map = affine_map<(i) -> (i + 1)>
    #file = #t.file<"a.c">
    #scope = #t.scope<#file>
    #here = loc("f":1:2)
    #call = loc(callsite(#here at "g"))
    !real = f32
    !function = (i1) -> !real
"#;

#[test]
fn an_alias_is_replaced_wherever_it_is_defined() {
    for (written, meant) in [
        (
            "!t.a<memref<4x!real, #map>>",
            "!t.a<memref<4xf32, affine_map<(d0) -> (d0 + 1)>>>",
        ),
        ("#t<in #scope>", r#"#t<in #t.scope<#t.file<"a.c">>>"#),
        ("#t.a<#here>", r#"#t.a<loc("f":1:2)>"#),
        (
            "#t.a<loc(fused<#here>[#call, \"n\"(#here)]), (#here)>",
            r#"#t.a<loc(fused<loc("f":1:2)>[callsite("f":1:2 at "g"), "n"("f":1:2)]), (loc("f":1:2))>"#,
        ),
        (
            "!t.a<(!function) -> !function>",
            "!t.a<((i1) -> f32) -> ((i1) -> f32)>",
        ),
        ("!t.a<box!real, !real->i1>", "!t.a<box f32, f32->i1>"),
        ("!t.a<a//b, !real>", "!t.a<a//b, f32>"),
    ] {
        let op = holding(written);
        for input in [DEFINITIONS.to_owned() + &op, op.clone() + DEFINITIONS] {
            assert_eq!(printed(&input, &PrintOptions::new()), module(meant));
        }
    }
}

#[test]
fn strings_comments_and_dialects_names_are_not_aliases() {
    let text = "#t.a<\"#map \\\" !real\", // #map\n #map.x, #map<1>, !map, #real>";
    let input = DEFINITIONS.to_owned() + &holding(text);
    assert_eq!(printed(&input, &PrintOptions::new()), module(text));
}

#[test]
fn an_alias_and_its_value_make_the_same_type() {
    let input = r#"
        !real = f32
        #set = affine_set<(i) : (i >= 1)>
        #id = distinct[4]<>
        %0 = "t.make"() : () -> !t.a<2x!real, #set, #id>
        "t.take"(%0) : (!t.a<2xf32, affine_set<(d0) : (d0 - 1 >= 0)>, distinct[4]<>>) -> ()"#;
    assert!(printed(input, &PrintOptions::new()).contains("(!t.a<2xf32, #set, distinct[0]<>>)"));
    let other = reprint(
        &input.replace("distinct[4]<>>", "distinct[5]<>>"),
        &PrintOptions::new(),
    );
    assert!(other.unwrap_err().contains("expects different type"));
}

#[test]
fn no_alias_captures_a_name_that_was_undefined() {
    let maps = "affine_map<() -> (1)>, affine_map<() -> (2)>";
    let input = format!("\"t.op\"() <#t.p<#map2>> {{a = [{maps}, #t.a<#map>]}} : () -> ()");
    let output = printed(&input, &PrintOptions::new());
    assert!(
        output.contains("<#t.p<#map2>> {a = [#map1, #map3, #t.a<#map>]}"),
        "{output}"
    );
}

#[test]
fn a_distinct_attribute_keeps_its_identity() {
    let input = "#five = distinct[5]<[1]>\n#inner = #t.b<#five>\n".to_owned()
        + &holding("[distinct[9]<>, #t.a<distinct[0]<>, distinct[9]<>, #inner>, #five]");
    let attribute =
        "[distinct[1]<>, #t.a<distinct[2]<>, distinct[1]<>, #t.b<#distinct>>, #distinct]";
    assert_eq!(
        printed(&input, &PrintOptions::new()),
        "#distinct = distinct[0]<[1]>\n".to_owned() + &module(attribute)
    );
}

#[test]
fn an_alias_that_is_printed_in_a_body_runs_into_nothing() {
    let input = "#d = distinct[0]<>\n".to_owned() + &holding("#t.a<distinct[1]<1>b, 2x#d>");
    let output = printed(&input, &PrintOptions::new());
    assert!(
        output.contains("#t.a<#distinct b, 2x distinct[1]<>>"),
        "{output}"
    );
}

#[test]
fn resources_stay_for_a_body() {
    let input = "#b = dense_resource<b> : tensor<i8>\n".to_owned()
        + &holding(r#"!t.a<dense_resource<"a a"> : tensor<i8>, #b, own, "dense_resource<c>">"#)
        + r#"{-# dialect_resources: {t: {own: "0x01000000ff"},
            builtin: {"a a": "0x010000000a", b: "0x010000000b", c: "0x010000000c"}} #-}"#;
    let metadata = r#"
{-#
  dialect_resources: {
    builtin: {
      "a a": "0x010000000A",
      b: "0x010000000B"
    },
    t: {
      own: "0x01000000FF"
    }
  }
#-}
"#;
    let output = printed(&input, &PrintOptions::new());
    assert!(output.ends_with(metadata), "{output}");
    let misspelt = reprint(&input.replace("builtin", "biultin"), &PrintOptions::new());
    assert_eq!(misspelt.unwrap_err(), "dialect 'biultin' is unknown");
}

#[test]
fn a_location_that_properties_hold_is_defined_before_the_ops() {
    let input = r#""t.op"() <{a = [loc("n"("f":1:2))]}> : () -> () loc("f":1:2)"#;
    let output = printed(input, &PrintOptions::new().debug_info(true));
    assert!(output.starts_with("#loc1 = loc(\"f\":1:2)\n"), "{output}");
}

#[test]
fn aliases_that_never_end_are_refused() {
    let chain = |count: usize, uses: &str| {
        let step = |n: usize| {
            format!(
                "#a{} = #t.a<{}>\n",
                n + 1,
                uses.replace('_', &format!("#a{n}"))
            )
        };
        Vec::from_iter(
            ["#a0 = 1\n".to_owned()]
                .into_iter()
                .chain((0..count).map(step)),
        )
    };
    let long = format!("#a0 = \"{}\"\n", "x".repeat(1 << 20));
    let backwards = Vec::from_iter(chain(5_000, "_").into_iter().rev());
    for (input, message) in [
        (
            "#a = #t.a<#a>".to_owned(),
            "the alias '#a' is defined in terms of itself",
        ),
        (
            "!a = !t.a<!b> !b = tuple<!a>".to_owned(),
            "defined in terms of itself",
        ),
        (chain(1_001, "_").concat(), "limit of 1000 levels"),
        (backwards.concat(), "limit of 1000 levels"),
        (
            long + &chain(60, "_, _")[1..].concat(),
            "expand to more than the limit",
        ),
    ] {
        let error = reprint(&input, &PrintOptions::new()).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn what_is_unregistered_may_be_an_element_a_layout_or_a_memory_space() {
    let ctx = context();
    for text in [
        "vector<[4]x!t.p>",
        "memref<2x!t.p<3>, #t.bank<2>>",
        "memref<*x!t.p, #t.shared>",
        "memref<2xf32, strided<[2]>, #t.shared>",
        "memref<2xf32, #t.tiled<2>, 1>",
        "memref<2xf32, #t.tiled<2>, #t.shared>",
    ] {
        assert_eq!(
            Type::parse(&ctx, text).unwrap().display(&ctx).to_string(),
            text
        );
    }
    assert!(Type::parse(&ctx, "memref<2xf32, #t.a, #t.b, #t.c>").is_err());
}

#[test]
fn hexadecimal_bools_may_be_packed_or_take_a_byte_each() {
    let ctx = context();
    let read = |data: &str, count: usize| {
        Attribute::parse(&ctx, &format!("dense<{data}> : tensor<{count}xi1>")).ok()
    };
    assert!(read("[1, 0, 1]", 3).is_some());
    assert_eq!(read("\"0x010001\"", 3), read("[1, 0, 1]", 3));
    assert_eq!(read("\"0x05\"", 3), read("[1, 0, 1]", 3));
    assert_eq!(read("\"0x01\"", 3), read("[1, 0, 0]", 3));
    assert_eq!(read("\"0x01\"", 200), read("true", 200));
    assert_eq!(read("\"0x010002\"", 3), None);
    assert_eq!(read("\"0x0100\"", 3), None);
}
