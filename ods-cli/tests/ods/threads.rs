//! `ods-opt` does all its work even where no thread can be started.

use std::process::Command;

use crate::{Run, folder_with, run};

/// Enough for reading the file, parsing, verifying and printing to ask for threads.
fn large_file(last_callee: &str) -> String {
    let padding = "x".repeat(1_100);
    let function = |number, callee| {
        format!(
            "func.func @f{number}() {{ // {padding}\n  call @{callee}() : () -> ()\n  return\n}}\n"
        )
    };
    String::from_iter((0..8_000).map(|number| function(number, "f0")))
        + &function(8_000, last_callee)
}

/// Runs `ods-opt` on `text` with a default stack size that no system grants, and as usual.
fn same_without_threads(text: &str) -> Run {
    let folder = folder_with(&[("large.mlir", text)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_ods-opt"));
    let usual = run(command.current_dir(&folder).arg("large.mlir"));
    let alone = run(command.env("RUST_MIN_STACK", (usize::MAX / 4).to_string()));
    assert_eq!((alone.status, &alone.stderr), (usual.status, &usual.stderr));
    assert!(alone.stdout == usual.stdout, "the outputs differ");
    alone
}

#[test]
fn everything_is_printed() {
    let run = same_without_threads(&large_file("f0"));
    assert_eq!(run.stdout.matches("func.func").count(), 8_001);
}

#[test]
fn everything_is_verified() {
    let run = same_without_threads(&large_file("ghost"));
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("ghost"), "{}", run.stderr);
}
