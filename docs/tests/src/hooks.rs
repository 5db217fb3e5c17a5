//! Runs the IR in the pages on hooks, passes and rules. Their Rust has tests of its own.

use std::fs;

use ods_ir::opt::Tool;

use crate::markdown::all_blocks;
use crate::read;

const RULES: &str = "docs/rules.md";
const PAGE: &str = "docs/hooks-and-passes.md";

/// A `text` block is what the `mlir` block before it prints.
fn check_page(page: &str, tool: &Tool) {
    let folder = tempfile::tempdir().unwrap();
    let mut input = folder.path().to_owned();
    for block in all_blocks(&read(page)) {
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
    ods_ir::testing::check_folder(tool, folder.path()).unwrap();
}

#[test]
fn ir_gives_its_errors_and_outputs() {
    check_page(PAGE, &crate::hooks_and_passes::tool());
    check_page(
        RULES,
        &Tool::new("bits-opt")
            .dialect::<crate::rules::Page>()
            .dialect::<ods_dialects::func::Func>(),
    );
}

#[test]
fn every_hook_has_an_example() {
    let (page, hooks) = (
        read(PAGE) + &read(RULES) + &read("docs/meaning.md"),
        read("ods-ir/src/hooks.rs"),
    );
    let traits = Vec::from_iter(
        hooks
            .lines()
            .filter_map(|line| line.strip_prefix("pub trait ")),
    );
    assert!(traits.contains(&"Verify {"));
    for name in traits {
        let wanted = format!(
            "impl hooks::{}for ",
            name.trim_end_matches('{').replace("<T>", "<i64>")
        );
        assert!(page.contains(&wanted), "no `{wanted}`");
    }
}
