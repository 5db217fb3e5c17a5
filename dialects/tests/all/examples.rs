//! Runs the examples in the specs' doc comments.

use std::fs;

use ods_ir::testing::check_examples;

use crate::context;

/// The text of each dialect's spec.
fn specs() -> Vec<String> {
    let folders = fs::read_dir("src")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let spec = |folder: std::path::PathBuf| {
        folder
            .join(folder.file_name().unwrap())
            .with_extension("ods")
    };
    folders
        .filter(|path| path.is_dir())
        .map(|folder| fs::read_to_string(spec(folder)).unwrap())
        .collect()
}

/// Each doc comment of a spec, and the line that it documents.
fn doc_comments(spec: &str) -> Vec<(String, &str)> {
    let (mut comments, mut text) = (Vec::new(), String::new());
    for line in spec.lines().map(str::trim) {
        match line
            .strip_prefix("///")
            .or_else(|| line.strip_prefix("//!"))
        {
            Some(doc) => text.extend([doc, "\n"]),
            None => comments.push((std::mem::take(&mut text), line)),
        }
    }
    comments
}

#[test]
fn every_op_has_an_example() {
    let specs = specs();
    assert_eq!(specs.len(), context().dialects().count() - 1);
    for (doc, line) in specs.iter().flat_map(|spec| doc_comments(spec)) {
        assert!(
            !line.starts_with("op ") || doc.contains("```mlir\n"),
            "no example for `{line}`"
        );
    }
}

#[test]
fn examples_verify_read_back_and_fold() {
    let context = context();
    for name in context.dialects() {
        let examples = check_examples(name, &format!("{name}.ods"), &context)
            .unwrap_or_else(|errors| panic!("{errors}"));
        assert_eq!(examples.skipped, 0);
    }
}
