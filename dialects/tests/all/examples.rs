//! Runs the examples in the specs' doc comments.
//!
//! Each verifies and survives printing. A last line that ends in `// = A; B` folds to those constants.

use std::fs;

use ods_ir::{Attribute, FoldResult, Ir, OpId, Order};

use crate::{context, parse};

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

fn examples(doc: &str) -> impl Iterator<Item = &str> {
    doc.split("```mlir\n")
        .skip(1)
        .map(|rest| rest.split_once("```").expect("a fence is not closed").0)
}

fn check_fold(ir: &Ir, op: OpId, expected: &str, example: &str) {
    let constants = expected
        .split(';')
        .zip(ir.results(op))
        .map(|(text, &result)| {
            let typed = format!("{text} : {}", ir.type_of(result).display(ir));
            FoldResult::from(
                Attribute::parse(ir, &typed)
                    .or_else(|_| Attribute::parse(ir, text))
                    .unwrap(),
            )
        });
    assert_eq!(ir.fold(op), Some(constants.collect()), "in\n{example}");
}

#[test]
fn every_op_has_an_example() {
    let specs = specs();
    assert_eq!(specs.len(), 9);
    for (doc, line) in specs.iter().flat_map(|spec| doc_comments(spec)) {
        assert!(
            !line.starts_with("op ") || examples(&doc).next().is_some(),
            "no example for `{line}`"
        );
    }
}

#[test]
fn examples_verify_read_back_and_fold() {
    let context = context();
    for (doc, _) in specs().iter().flat_map(|spec| doc_comments(spec)) {
        for example in examples(&doc) {
            let (ir, module) = parse(&context, example);
            let printed = ir.display(module).to_string();
            let (again, root) = parse(&context, &printed);
            assert_eq!(again.display(root).to_string(), printed);
            if let Some((_, expected)) = example.split_once("// =") {
                let last = ir.walk(module, Order::Pre).last().unwrap();
                check_fold(&ir, last, expected.trim(), example);
            }
        }
    }
}
