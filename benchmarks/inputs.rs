//! Generates the programs that are timed. Each is the same on every run.

use std::fmt::{Result, Write};

/// Scatters the numbers from 0 up over `0..limit`.
fn scatter(number: usize, limit: usize) -> usize {
    (number as u32).wrapping_mul(0x9E37_79B1) as usize / 64 % limit
}

/// Functions of integer arithmetic and loops, in which some ops repeat and some fold.
pub(crate) fn arithmetic(out: &mut String) -> Result {
    for function in 0..300 {
        writeln!(out, "func.func @f{function}(%v0: i32, %n: index) -> i32 {{")?;
        for at in 1..100 {
            let pick = |salt, limit| scatter((function * 100 + at) * 4 + salt, limit);
            let (a, b) = (at - 1, at - 1 - pick(0, at.min(8)));
            let name = ["addi", "muli", "xori"][pick(1, 3)];
            match pick(2, 10) {
                0 => writeln!(out, "  %v{at} = arith.constant {} : i32", pick(3, 50))?,
                1 => writeln!(
                    out,
                    "  %v{at} = scf.for %i = %n to %n step %n iter_args(%x = %v{a}) -> (i32) {{\n    \
                     %y = arith.{name} %x, %v{b} : i32\n    scf.yield %y : i32\n  }}"
                )?,
                _ => writeln!(out, "  %v{at} = arith.{name} %v{a}, %v{b} : i32")?,
            }
        }
        writeln!(out, "  return %v99 : i32\n}}")?;
    }
    Ok(())
}

/// One TensorFlow graph, whose nodes each have a name of their own.
pub(crate) fn graph(out: &mut String) -> Result {
    const NODES: usize = 10_000;
    const T: &str = "tensor<?x64xf32>";
    writeln!(out, "func.func @main(%v0: {T}) -> {T} {{")?;
    writeln!(out, "  %result = tf_executor.graph {{")?;
    for at in 1..=NODES {
        let (a, b) = (at - 1, at - 1 - scatter(at, at.min(20)));
        writeln!(
            out,
            "    %v{at}, %c{at} = tf_executor.island wraps \"tf.AddV2\"(%v{a}, %v{b}) \
             {{device = \"\", name = \"layer{at}/add\"}} : ({T}, {T}) -> {T}"
        )?;
    }
    writeln!(out, "    tf_executor.fetch %v{NODES} : {T}\n  }}")?;
    writeln!(out, "  return %result : {T}\n}}")
}
