//! The general passes on a dialect that has nothing but its spec.

use std::fmt::Write;

use ods_ir::opt::Tool;
use ods_ir::pass::Pass;
use ods_ir::{Context, Diagnostics, Ir, OpId};

use crate::frozen::meant::Meant;

/// The output and the errors.
fn run_with(tool: Tool, flags: &[&str], input: &str) -> (String, String) {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let _ =
        tool.allow_unregistered_dialect("t")
            .run(flags, input.as_bytes(), &mut output, &mut errors);
    (
        String::from_utf8(output).unwrap(),
        String::from_utf8(errors).unwrap(),
    )
}

fn run(flag: &str, input: &str) -> String {
    let (output, errors) = run_with(Tool::new("opt").dialect::<Meant>(), &[flag], input);
    assert_eq!(errors, "");
    output
}

#[test]
fn reads_merge_unless_a_write_can_come_between() {
    let load = |name: &str| format!(r#"%{name} = "meant.load"(%p) : (index) -> i32 "#);
    let (second, keep, write) = (
        load("b"),
        r#""t.use"(%a, %b) : (i32, i32) -> () "#,
        "meant.print %p : index ",
    );
    for (rest, loads) in [
        (format!(r#"{second} {keep}"#), 1),
        (
            format!(r#"%q = "meant.new"() : () -> index {second} {keep}"#),
            1,
        ),
        (format!(r#"{write} {second} {keep}"#), 2),
        (
            format!(r#""meant.release"(%p) : (index) -> () {second} {keep}"#),
            2,
        ),
        (format!(r#""t.unknown"() : () -> () {second} {keep}"#), 2),
        (
            format!(
                r#""meant.pick"(%p) ({{ {write} meant.give }}) : (index) -> () {second} {keep}"#
            ),
            2,
        ),
        (
            format!(r#""meant.pick"(%p) ({{ {second} {keep} meant.give }}) : (index) -> ()"#),
            1,
        ),
        // The next turn comes after the use, which may write.
        (
            format!(
                r#""meant.repeat"(%p) ({{ ^a(%i: index): {second} {keep} meant.give }}) : (index) -> ()"#
            ),
            2,
        ),
    ] {
        let output = run(
            "--cse",
            &format!(
                "meant.routine @f(%p: index) {{ {} {rest} meant.give }}",
                load("a")
            ),
        );
        assert_eq!(output.matches("meant.load").count(), loads, "{output}");
    }
}

/// Functions that each call the next `calls` times.
fn chain(length: usize, calls: usize) -> String {
    let mut text = String::new();
    for n in 0..length {
        let visibility = if n == 0 { "" } else { "private" };
        let body = format!("meant.invoke @f{}() : () -> ()\n", n + 1).repeat(calls);
        writeln!(
            text,
            "meant.routine {visibility} @f{n}() {{ \"t.op\"() : () -> ()\n{body} meant.give }}"
        )
        .unwrap();
    }
    text + &format!("meant.routine private @f{length}() {{ meant.give }}")
}

#[test]
fn a_long_chain_is_inlined_whole_and_reads_back() {
    let tool = || Tool::new("opt").dialect::<Meant>();
    let (output, errors) = run_with(
        tool(),
        &["--inline", "--mlir-print-debuginfo"],
        &chain(1_200, 1),
    );
    assert_eq!(
        (
            output.matches("t.op").count(),
            output.contains("invoke"),
            &*errors
        ),
        (1_200, false, "")
    );
    assert_eq!(run_with(tool(), &[], &output).1, "");
}

#[test]
fn inlining_stops_at_its_limit() {
    // Operands count as growth, and are quick to copy.
    let wide = format!(
        r#"%v = "t.v"() : () -> i1 "t.op"({}%v) : ({}i1)"#,
        "%v, ".repeat(999),
        "i1, ".repeat(999)
    );
    let text = chain(12, 2).replace(r#""t.op"() : ()"#, &wide);
    let (output, errors) = run_with(
        Tool::new("opt").dialect::<Meant>(),
        &["--inline=max-growth=0 default-pipeline="],
        &text,
    );
    assert_eq!(
        errors
            .matches("warning: inlining stops here, at its limit of 200000")
            .count(),
        1,
        "{errors}"
    );
    assert!(output.contains("meant.invoke"));
}

#[test]
fn a_call_that_is_no_inline_or_unchecked_keeps_its_function() {
    let text = r#"
        meant.routine private @task(%unused: i8) { meant.give }
        meant.routine @f(%p: index, %x: i8) {
          "meant.spawn"(%p, %x) <{task = @task}> : (index, i8) -> ()
          meant.give
        }"#;
    for flag in ["--inline", "--remove-dead-values"] {
        assert_eq!(run(flag, text), run("--verify-each", text));
    }
}

#[test]
fn arguments_that_are_handed_on_go_together() {
    let output = run(
        "--remove-dead-values",
        r#"meant.routine @f(%x: i8, %y: i16) -> i16 {
          %0:2 = "meant.until"(%x, %y) ({ ^test(%a: i8, %b: i16): meant.give },
              { ^step(%c: i8, %d: i16): meant.give %c, %d : i8, i16 }) : (i8, i16) -> (i8, i16)
          meant.give %0#1 : i16
        }"#,
    );
    assert_eq!(output.matches("i8").count(), 1, "{output}");
}

#[test]
fn a_value_stays_if_its_op_would_be_invalid_without_it() {
    #[derive(ods_ir::Dialect)]
    #[ods(inline = "dialect pair;
        op Give: Terminator, ReturnLike { operand values: Variadic<AnyType>; }
        op Two { result values: Variadic<AnyType>; region body; require count($values) = 2; flow yielded($body) -> $values; }")]
    struct Pair;

    let text = r#"
        %0:2 = "pair.two"() ({ %v = "t.v"() : () -> i8 "pair.give"(%v, %v) : (i8, i8) -> () }) : () -> (i8, i8)
        "t.use"(%0#0) : (i8) -> ()"#;
    let (output, errors) = run_with(
        Tool::new("opt").dialect::<Pair>(),
        &["--remove-dead-values"],
        text,
    );
    assert!(
        errors.is_empty() && output.contains("%0:2"),
        "{output}{errors}"
    );
}

#[test]
fn a_pass_replaces_a_general_one_and_brings_its_dialects() {
    #[derive(Clone)]
    struct Own;

    impl Pass for Own {
        fn name(&self) -> &'static str {
            "inline"
        }

        fn description(&self) -> &'static str {
            "Mark the module"
        }

        fn register_dialects(&self, context: &mut Context) {
            context.register::<Meant>();
        }

        fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
            ir.set_attribute(op, "t.own", ods_ir::Attribute::TRUE);
            Ok(())
        }
    }

    let (output, errors) = run_with(Tool::new("opt").pass(Own), &["--inline"], &chain(1, 1));
    assert!(
        output.contains("t.own") && output.contains("meant.invoke"),
        "{output}{errors}"
    );
}
