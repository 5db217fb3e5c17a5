//! The parts of the text that depend on an op's definition: name hints and properties.

use std::sync::Arc;

use crate::hooks::NameValues;
use crate::{Context, Ir, Names, Source};

#[derive(crate::Dialect)]
#[ods(inline = "
    dialect test;
    op Named: NoTerminator {
        operand inputs: Variadic<AnyType>;
        result outputs: Variadic<AnyType>;
        region bodies: Variadic<AnyRegion>;
        discardable attr names: ArrayAttr;
        names;
    }
    op Segmented {
        operand left: Variadic<AnyType>;
        operand right: Variadic<AnyType>;
    }
")]
struct Test;

/// Proposes the strings of `names` for the results, and then for the blocks' arguments.
impl NameValues for NamedOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        let blocks = self.bodies(ir).iter().flat_map(|&region| ir.blocks(region));
        let arguments = blocks.flat_map(|block| ir.arguments(block));
        for (&value, hint) in self.outputs(ir).iter().chain(arguments).zip(self.names(ir)) {
            if let Some(hint) = hint.as_str(ir) {
                names.set(value, hint);
            }
        }
    }
}

fn reprint(text: &str) -> String {
    let mut ctx = Context::new();
    ctx.register::<Test>();
    let (ir, module) = Ir::parse(Arc::new(ctx), Source::new("test.mlir", text)).unwrap();
    ir.display(module).to_string()
}

/// The names in the printed text, which must also read back.
fn names(text: &str) -> String {
    let printed = reprint(text);
    assert_eq!(reprint(&printed), printed);
    let words = printed
        .split([' ', ',', '(', ')'])
        .filter(|word| word.starts_with('%'));
    words
        .map(|word| word.trim_end_matches(':'))
        .collect::<Vec<_>>()
        .join(" ")
}

fn one_result_each(hints: &[&str]) -> String {
    hints
        .iter()
        .map(|hint| format!("\"test.named\"() {{names = [{hint:?}]}} : () -> i8\n"))
        .collect()
}

#[test]
fn all_clashes_draw_on_one_counter() {
    assert_eq!(
        names(&one_result_each(&["a", "b", "a", "", "b"])),
        "%a %b %a_0 %0 %b_1"
    );
}

#[test]
fn a_hint_that_looks_like_a_generated_name_stays_distinct() {
    assert_eq!(
        names(&one_result_each(&["a", "a_0", "a", "a_1"])),
        "%a %a_0 %a_1 %a_1_2"
    );
    assert_eq!(
        names(&one_result_each(&["a", "a", "a_00"])),
        "%a %a_0 %a_00"
    );
    let region = r#""test.named"() ({
        ^b(%x: i8, %y: i8): "test.named"() {names = ["arg1"]} : () -> i8
    }) {names = []} : () -> ()"#;
    assert_eq!(
        names(&(one_result_each(&["arg0"]) + region)),
        "%arg0 %arg0_0 %arg1 %arg1_1"
    );
}

#[test]
fn hints_are_made_valid() {
    assert_eq!(
        names(&one_result_each(&["1st", "a b", "a/b", "/", "c-1"])),
        "%_1st %a_b %a2Fb %_2F %c-1"
    );
}

#[test]
fn a_hint_starts_a_result_group() {
    let text = r#"%r:5 = "test.named"() {names = [unit, unit, "mid", unit, "end"]} : () -> (i8, i8, i8, i8, i8)
        "test.named"(%r#1, %r#2, %r#4) {names = []} : (i8, i8, i8) -> ()"#;
    assert_eq!(names(text), "%0:2 %mid:2 %end %0#1 %mid#0 %end");
}

#[test]
fn sibling_regions_reuse_hints_and_suffixes() {
    let text =
        r#""test.named"() ({ ^b(%x: i8): }, { ^b(%x: i8): }) {names = ["a", "a", "a"]} : () -> i8"#;
    assert_eq!(names(text), "%a %a_0 %a_0");
}

#[test]
fn the_old_spelling_of_segment_sizes_is_read() {
    let expected = r#""test.segmented"() <{operandSegmentSizes = array<i32: 0>}> : () -> ()"#;
    for written in [
        "{operand_segment_sizes = array<i32: 0>}",
        "<{operand_segment_sizes = array<i32: 0>}>",
    ] {
        let printed = reprint(&format!("\"test.segmented\"() {written} : () -> ()"));
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn numbers_of_every_length_print_in_decimal() {
    let ctx = crate::Context::new();
    let round = (0..20).flat_map(|power| [0, 1].map(|less| 10_u64.pow(power) - less));
    for number in round
        .chain((0..10_000).map(|half| half * 10_001))
        .chain([u64::MAX])
    {
        let text = super::Printer::text_of(&ctx, |printer| printer.write_unsigned(number));
        assert_eq!(text, number.to_string());
    }
}
