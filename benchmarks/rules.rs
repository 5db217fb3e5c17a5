//! Shows that rules on other ops cost a rewrite nothing.

use std::hint::black_box;

use criterion::{BatchSize, Criterion};
use ods_ir::load::Spec;
use ods_ir::rewrite::GreedyDriver;
use ods_ir::{Context, Ir, OpId, Source};

const PAIRS: usize = 20_000;

/// A chain of `Op0`, in a dialect that has a rule for it and for so many other ops.
fn chain(other_rules: usize) -> (Ir, OpId) {
    let mut spec = String::from(
        "dialect b; template Unary: Pure { operand x: I32; result y: I32; format $x attr-dict; }\n",
    );
    for op in 0..=500 {
        spec += &format!("op Op{op} \"op{op}\": Unary;\n");
    }
    for op in (0..=other_rules).rev() {
        spec += &format!("rule Op{op}(Op{op}($x)) => $x;\n");
    }
    let mut context = Context::new();
    context.allow_unregistered_dialects(true);
    context
        .load([Spec::new("b.ods", spec)])
        .expect("the spec is right");
    let mut text = String::from("%v0 = \"t.in\"() : () -> i32\n");
    for at in 0..PAIRS {
        text += &format!(
            "%a{at} = b.op0 %v{at}  %b{at} = b.op0 %a{at}  %v{} = \"t.next\"(%b{at}) : (i32) -> i32\n",
            at + 1
        );
    }
    Ir::parse(context.into(), Source::new("chain.mlir", text)).expect("the text is right")
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for other_rules in [0, 500] {
        let (ir, module) = chain(other_rules);
        let rewrite = |mut ir: Ir| {
            black_box(
                GreedyDriver::new()
                    .canonicalization_patterns()
                    .run(&mut ir, module),
            )
            .expect("it converges");
            ir
        };
        criterion.bench_function(&format!("rewrite beside {other_rules} rules"), |bench| {
            bench.iter_batched(|| ir.clone(), rewrite, BatchSize::LargeInput)
        });
    }
    criterion.final_summary();
}
