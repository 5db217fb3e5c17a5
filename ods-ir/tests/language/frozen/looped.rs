//! The dialect with affine maps and lists of regions, and what it prints.

use ods_ir::Context;
use ods_ir::opt::Tool;
use ods_ir::testing::check_random_ops;

#[derive(ods_ir::Dialect)]
#[ods(spec = "looped.ods")]
pub(crate) struct Looped;

/// How the ops print on one line, or the errors. They may use the indices `%0`, `%1` and `%2`.
fn printed(text: &str) -> String {
    let values = (0..3).map(|at| format!("%{at} = \"t.index\"() : () -> index\n"));
    let text = String::from_iter(values) + text;
    let tool = Tool::new("opt").dialect::<Looped>();
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let flags = ["--mlir-print-local-scope"];
    let _ = (tool.allow_unregistered_dialect("t")).run(
        flags,
        &mut text.as_bytes(),
        &mut output,
        &mut errors,
    );
    let output = String::from_utf8(output).unwrap();
    let ops = output.lines().filter(|line| line.starts_with("  ")).skip(3);
    Vec::from_iter(ops.map(str::trim)).join(" ") + &String::from_utf8(errors).unwrap()
}

#[test]
fn each_form_prints_as_it_is_written() {
    for text in [
        "%inside = looped.inside affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%0)[%1]",
        "looped.at[]",
        "looped.at[%1 * 2 + symbol(%0), (%1 + %2) floordiv 3, -4]",
        "looped.range -2 to %0",
        "looped.range affine_map<(d0) -> (d0)>(%0) to min affine_map<()[s0] -> (s0, 8)>()[%1]",
        "looped.nest() in () to () { }",
        "looped.nest(%arg0, %arg1) in (max(%0, 0), %1) to (%1, symbol(%1)) by [1, 2] { }",
        "looped.pick case -1 { } case 7 { }",
        "looped.guard { \"t.make\"() : () -> f32 }",
        "looped.guard { looped.end %0 : index }",
        "looped.table memref<2xi8, 1> = dense<[1, 2]>",
        "looped.walk {laps = 1 : i32, ways = [\"down\"]} \"up\" (d0) -> (d0 + 1) {speed = 1 : i32}",
    ] {
        assert_eq!(printed(text), text);
    }
}

#[test]
fn what_would_not_read_back_prints_in_generic_form() {
    let at = |operands: &str, map: &str| {
        format!("\"looped.at\"({operands}) <{{map = affine_map<{map}>}}> : (index, index) -> ()")
    };
    for text in [
        at("%0, %1", "(d0, d1) -> (d1, d0)"),
        at("%0, %0", "(d0, d1) -> (d0, d1)"),
        at("%0, %1", "(d0, d1) -> (d0)"),
        at("%0, %0", "(d0)[s0] -> (d0, s0)"),
        at("%0, %1", "(d0) -> (d0)"),
        "\"looped.table\"() <{type = memref<2xi8>, value = dense<1> : vector<2xi8>}> : () -> ()"
            .into(),
        "\"looped.pick\"() <{values = array<i64: 1>}> : () -> ()".into(),
    ] {
        assert_eq!(printed(&text), text);
    }
}

#[test]
fn a_region_that_does_more_than_pass_results_on_prints_in_full() {
    let text = "looped.guard { %3 = \"t.make\"() : () -> f32 looped.end }";
    assert_eq!(printed(text), text);
}

#[test]
fn mistakes_name_their_cause() {
    for (text, cause) in [
        (
            "looped.range affine_map<(d0) -> (d0)>()[%0] to 1",
            "expects 1 dimensions and 0 symbols here, but got 0 and 1",
        ),
        (
            "looped.range 0 to affine_map<() -> (1, 2)>()",
            "expects 'min' before a bound of several results",
        ),
        ("looped.at[%0 * %1]", "non-affine expression"),
        (
            "looped.table memref<?xi8> = dense<1>",
            "needs a static shape",
        ),
        (
            "looped.table memref<2xi8> = [1, 2]",
            "expected the elements of a 'tensor<2xi8>'",
        ),
        (
            "looped.walk {ways = [\"left\"]} up () -> ()",
            "has the unknown case 'left' in 'ways'",
        ),
    ] {
        assert!(printed(text).contains(cause), "{}", printed(text));
    }
}

#[test]
fn random_ops_read_back_and_an_example_stands_in_for_what_chance_misses() {
    let coverage = check_random_ops::<Looped>(&Context::new(), 0..20).unwrap();
    assert_eq!(coverage.ops_without_custom_instance(), [""; 0]);
    assert!(
        coverage
            .to_string()
            .contains("looped.nest (from an example"),
        "{coverage}"
    );
}
