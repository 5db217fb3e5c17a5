//! The dialect with bounded sizes, and what it reads, refuses and prints.

use ods_ir::opt::Tool;

#[derive(ods_ir::Dialect)]
#[ods(spec = "bounded.ods")]
pub(crate) struct Bounded;

/// What the tool prints, and then its errors.
fn run(flags: &[&str], text: &str) -> String {
    let tool = Tool::new("opt")
        .dialect::<Bounded>()
        .allow_unregistered_dialect("t");
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let _ = tool.run(flags, &mut text.as_bytes(), &mut output, &mut errors);
    String::from_utf8([output, errors].concat()).unwrap()
}

fn copy(from: &str, to: &str) -> String {
    run(
        &[],
        &format!("%0 = \"t.make\"() : () -> {from}\nbounded.copy %0 : {from} to {to}"),
    )
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{text}");
}

#[test]
fn an_older_mnemonic_reads_as_the_same_item() {
    let text = copy(
        "tensor<?x!bounded.fixed<1>, #bounded.limit<4>>",
        "tensor<?x!bounded.scaled<1>>",
    );
    assert_has(
        &text,
        "copy %0 : tensor<?x!bounded.scaled<1>, #bounded.most<4>> to",
    );
}

#[test]
fn compatible_sizes_keep_to_their_bounds() {
    let bounded = "tensor<?xf32, #bounded.most<4>>";
    assert!(copy(bounded, "tensor<4xf32>").starts_with("module"));
    assert_has(&copy(bounded, "tensor<5xf32>"), "the types are compatible");
    assert!(copy("!bounded.scaled<1>", "!bounded.scaled<2>").starts_with("module"));
    assert_has(
        &copy("!bounded.scaled<1>", "i8"),
        "the types are compatible",
    );
}

#[test]
fn bounds_must_suit_the_shape() {
    assert_has(
        &copy("tensor<?x?xf32, #bounded.most<4>>", "i1"),
        "rank 2 needs as many bounds, but has 1",
    );
    assert_has(
        &copy("tensor<3xf32, #bounded.most<4>>", "i1"),
        "dimension 0 has a static size",
    );
}

#[test]
fn a_when_restricts_only_the_rules_that_follow_it() {
    let reserve = |sizes: &str, ty: &str| {
        run(
            &[],
            &format!("%0 = \"t.make\"() : () -> index\nbounded.reserve({sizes}) : {ty}"),
        )
    };
    assert!(reserve("", "tensor<9xf32>").starts_with("module"));
    assert!(reserve("%0", "tensor<?xf32, #bounded.most<8>>").starts_with("module"));
    assert_has(
        &reserve("", "tensor<?xf32>"),
        "each dynamic size has an operand",
    );
    assert_has(
        &reserve("%0", "tensor<?xf32, #bounded.most<9>>"),
        "it is small",
    );
}

#[test]
fn shapes_may_differ_where_they_are_left_out() {
    let stack = |last: &str| {
        let types = format!("tensor<1x?xf32>, tensor<2x3xf32>, {last}");
        let made = format!("%0:3 = \"t.make\"() : () -> ({types})");
        run(
            &[],
            &format!("{made}\nbounded.stack(%0#0, %0#1, %0#2) : {types}"),
        )
    };
    assert!(stack("tensor<5x3xf32>").starts_with("module"));
    assert_has(&stack("tensor<5x4xf32>"), "the rows agree");
    assert_has(&stack("tensor<5x3x1xf32>"), "the rows agree");
}

#[test]
fn only_an_op_that_asks_prints_a_byte_for_each_boolean() {
    let value = format!("dense<\"0x{}\"> : tensor<104xi1>", "05".repeat(13));
    let text = format!("bounded.mask {value}\n\"t.mask\"() {{value = {value}}} : () -> ()");
    for flags in [&[][..], &["--mlir-print-op-generic"]] {
        let printed = run(flags, &text);
        assert_has(&printed, &"0100010000000000".repeat(13));
        assert_eq!(printed.matches(&value).count(), 1);
    }
}

#[test]
fn a_located_argument_keeps_its_location() {
    let text = "bounded.each %i loc(\"here\") in {}";
    let flags = ["--mlir-print-debuginfo", "--mlir-print-local-scope"];
    assert_has(&run(&flags, text), "each %arg0 loc(\"here\") in");
    assert_has(&run(&[], text), "each %arg0 in");
}
