//! Tests of editing, analyses, the verifier, rewriting and passes.
//!
//! Invariant: they use the hand-made dialect `k`, so they hold whatever the macros generate.

mod diagnostics;
mod dialect;
mod dominance;
mod editing;
mod excerpts;
mod general_passes;
mod model;
mod one_liners;
mod pass_manager;
mod rechecking;
mod rewriting;
mod scale;
mod symbols;
mod verifier;

use std::sync::Arc;

use crate::pass::PassRegistry;
use crate::{Context, Ir, NewOp, OpId, Order, Source, Value};

fn context() -> Arc<Context> {
    let mut context = Context::new();
    context.register::<dialect::K>();
    context.allow_unregistered_dialects(true);
    Arc::new(context)
}

/// Parses without verifying.
fn parse(text: &str) -> (Ir, OpId) {
    Ir::parse(context(), Source::new("in.mlir", text)).unwrap()
}

/// `body` as the body of a function with the arguments `%a`, `%b` and `%p`.
fn function(body: &str) -> String {
    format!(
        "\"k.func\"() <{{sym_name = \"f\"}}> ({{ ^entry(%a: i32, %b: i32, %p: i1):\n{body}\n}}) : () -> ()"
    )
}

/// The first op called `name`.
fn find(ir: &Ir, root: OpId, name: &str) -> OpId {
    let mut ops = ir.walk(root, Order::Pre);
    ops.find(|&op| ir.name(op) == name).unwrap()
}

fn result(ir: &Ir, root: OpId, name: &str) -> Value {
    ir.results(find(ir, root, name))[0]
}

fn new_op<'a>(ir: &Ir, name: &str) -> NewOp<'a> {
    NewOp::new(ir.context().intern_op_name(name))
}

fn names(ir: &Ir, ops: impl IntoIterator<Item = OpId>) -> String {
    let names: Vec<&str> = ops.into_iter().map(|op| ir.name(op)).collect();
    names.join(" ")
}

/// Asserts that the IR is valid and is `expected`, whatever its values are called there.
#[track_caller]
fn assert_ir(ir: &Ir, root: OpId, expected: &str) {
    ir.verify(root).unwrap();
    let (other, other_root) = parse(expected);
    let (found, expected) = (
        ir.display(root).to_string(),
        other.display(other_root).to_string(),
    );
    assert!(found == expected, "found:\n{found}\nexpected:\n{expected}");
}

fn run_passes(passes: &str, text: &str) -> (Ir, OpId) {
    let (mut ir, root) = parse(text);
    ir.verify(root).unwrap();
    let pipeline = PassRegistry::new().parse_pipeline(&format!("builtin.module({passes})"));
    pipeline.unwrap().run(&mut ir, root).unwrap();
    (ir, root)
}

/// Asserts what passes make of a function's body.
#[track_caller]
fn assert_rewrites(passes: &str, before: &str, after: &str) {
    let (ir, root) = run_passes(&format!("k.func({passes})"), &function(before));
    assert_ir(&ir, root, &function(after));
}

/// Runs a property on the same cases every time.
fn check_property<S: proptest::strategy::Strategy>(
    cases: u32,
    inputs: S,
    property: impl Fn(S::Value),
) {
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
    let config = Config {
        cases,
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&inputs, |input| {
        property(input);
        Ok(())
    });
    outcome.unwrap();
}
