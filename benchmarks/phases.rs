//! Times each phase of `ods-opt` on generated programs: `cargo bench -p ods-benchmarks`.

mod inputs;

use std::sync::Arc;
use std::{fmt, io};

use criterion::{BatchSize, Criterion, Throughput};
use ods_dialects::{arith, func, scf, tf_executor};
use ods_ir::pass::PassRegistry;
use ods_ir::{BytecodeOptions, Context, Ir, OpId, PrintOptions, Source};

/// A fresh context each time, so that interning is timed too.
fn parse(input: impl Into<Vec<u8>>) -> (Ir, OpId) {
    let mut context = Context::new();
    context.register::<arith::Arith>();
    context.register::<func::Func>();
    context.register::<scf::Scf>();
    context.register::<tf_executor::TfExecutor>();
    context.allow_unregistered_dialect("tf");
    Ir::parse(Arc::new(context), Source::new("input.mlir", input)).expect("the input is valid")
}

fn phases(
    criterion: &mut Criterion,
    name: &str,
    generate: fn(&mut String) -> fmt::Result,
    passes: &[&str],
) {
    let mut text = String::new();
    generate(&mut text).expect("a string takes any text");
    let (ir, module) = parse(&*text);
    let options = PrintOptions::new().assume_verified(true);
    let mut registry = PassRegistry::new();
    registry.register(tf_executor::passes::IslandCoarsening::default());

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("parse", |timer| timer.iter(|| parse(&*text)));
    let write = || {
        ir.to_bytecode(module, &BytecodeOptions::new())
            .expect("it can be written")
    };
    let bytes = write();
    group.bench_function("read bytecode", |timer| timer.iter(|| parse(&*bytes)));
    group.bench_function("write bytecode", |timer| timer.iter(write));
    group.bench_function("verify", |timer| {
        timer.iter(|| ir.verify(module).expect("it is valid"))
    });
    group.bench_function("print", |timer| {
        timer.iter(|| ir.print(module, &options, io::sink()))
    });
    for pass in passes {
        let pipeline = registry.parse_pipeline(&format!("builtin.module(func.func({pass}))"));
        let mut pipeline = pipeline.expect("the pass exists");
        let mut run = |ir: &mut Ir| pipeline.run(ir, module).expect("the pass succeeds");
        group.bench_function(*pass, |timer| {
            timer.iter_batched_ref(|| ir.clone(), &mut run, BatchSize::LargeInput);
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    phases(
        &mut criterion,
        "arithmetic",
        inputs::arithmetic,
        &["cse", "canonicalize"],
    );
    phases(
        &mut criterion,
        "graph",
        inputs::graph,
        &["tf-executor-island-coarsening"],
    );
    criterion.final_summary();
}
