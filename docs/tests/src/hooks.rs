//! Runs the IR in the page on hooks and passes. Its Rust has tests of its own.

use std::fs;

use crate::markdown::all_blocks;
use crate::read;

const PAGE: &str = "docs/hooks-and-passes.md";

/// A `text` block is what the `mlir` block before it prints.
#[test]
fn ir_gives_its_errors_and_outputs() {
    let folder = tempfile::tempdir().unwrap();
    let mut input = folder.path().to_owned();
    for block in all_blocks(&read(PAGE)) {
        if block.language == "mlir" {
            input = folder.path().join(format!("line-{}.mlir", block.line));
            fs::write(&input, block.text).unwrap();
        } else if block.language == "text" {
            fs::write(
                input.with_extension("expected"),
                [block.text, "\n"].concat(),
            )
            .unwrap();
        }
    }
    ods_ir::testing::check_folder(&crate::hooks_and_passes::tool(), folder.path()).unwrap();
}

#[test]
fn every_hook_has_an_example() {
    let (page, hooks) = (read(PAGE), read("ods-ir/src/hooks.rs"));
    let traits = Vec::from_iter(
        hooks
            .lines()
            .filter_map(|line| line.strip_prefix("pub trait ")),
    );
    assert!(traits.contains(&"Verify {"));
    for name in traits {
        let wanted = format!("impl hooks::{}for ", name.trim_end_matches('{'));
        assert!(page.contains(&wanted), "no `{wanted}`");
    }
}
