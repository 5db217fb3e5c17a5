//! The page on hooks and passes. Its Rust, with the tests in it, is this module's own.

use std::fs;

include!(concat!(env!("OUT_DIR"), "/lab.rs"));

const PAGE: &str = include_str!("../../../../docs/hooks-and-passes.md");

/// A `text` block is what the `mlir` block before it prints.
#[test]
fn mlir_blocks_give_their_errors_and_outputs() {
    let folder = tempfile::tempdir().unwrap();
    for (index, block) in crate::markdown::blocks(PAGE).into_iter().enumerate() {
        let (name, text) = match &*block.language {
            "mlir" => (format!("{index}.mlir"), block.text),
            "text" => (format!("{}.expected", index - 1), block.text + "\n"),
            _ => continue,
        };
        fs::write(folder.path().join(name), text).unwrap();
    }
    ods_ir::testing::check_folder(&tool(), folder.path()).unwrap();
}

#[test]
fn every_hook_has_an_example() {
    let lines = include_str!("../../../../ods-ir/src/hooks.rs").lines();
    let traits: Vec<_> = lines
        .filter_map(|line| line.strip_prefix("pub trait "))
        .collect();
    assert!(traits.contains(&"Verify {"));
    for name in traits {
        let wanted = format!("impl hooks::{}for ", name.trim_end_matches('{'));
        assert!(PAGE.contains(&wanted), "no `{wanted}`");
    }
}
