//! Runs the IR in each page through the dialect that the page declares.

use ods_ir::Dialect;
use ods_ir::opt::Tool;
use regex_lite::Regex;

use crate::markdown::{blocks, constraint_rows};
use crate::read;

/// The output of a tool that knows `D`, or its errors.
fn run<D: Dialect>(flags: &[&str], input: &str) -> Result<String, String> {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let flags = flags.iter().chain(&["--allow-unregistered-dialect"]);
    let _ = Tool::new("docs-opt").dialect::<D>().run(
        flags,
        &mut input.as_bytes(),
        &mut output,
        &mut errors,
    );
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if errors.is_empty() {
        Ok(text(output))
    } else {
        Err(text(errors))
    }
}

/// A whole file for an example. One that starts with a block's label needs a region.
fn in_module(example: &str) -> String {
    if example.starts_with('^') {
        format!("module {{\n\"docs.example\"() ({{\n{example}}}) : () -> ()\n}}\n")
    } else {
        format!("module {{\n{example}}}\n")
    }
}

/// The text without comments, indentation, or the names of values and blocks.
fn without_names(text: &str) -> String {
    let text = Regex::new(r"([%^])\w+|\s*//.*")
        .unwrap()
        .replace_all(text, "$1");
    Vec::from_iter(text.trim().lines().map(str::trim)).join("\n")
}

fn check_example<D: Dialect>(example: &str) -> Result<(), String> {
    let file = in_module(example);
    if example.contains("expected-error") {
        return run::<D>(&["--verify-diagnostics"], &file).map(drop);
    }
    let printed = run::<D>(&[], &file)?;
    if without_names(&printed) != without_names(&file) {
        return Err(format!("it prints as\n{printed}"));
    }
    let generic = run::<D>(&["--mlir-print-op-generic"], &file)?;
    if run::<D>(&["--mlir-print-op-generic"], &printed)? != generic {
        return Err("it does not read back from its custom form".to_owned());
    }
    Ok(())
}

fn check_page<D: Dialect>(path: &str) {
    let page = read(path);
    let examples = blocks(&page, "mlir");
    assert!(!examples.is_empty(), "{path} has no IR");
    let failure = |&(line, example)| {
        Some(format!(
            "{path}:{line}: {}",
            check_example::<D>(example).err()?
        ))
    };
    let failures: Vec<_> = examples.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn ir_prints_as_it_is_written() {
    check_page::<crate::readme::Calc>("README.md");
    check_page::<crate::language::Page>("docs/language.md");
    check_page::<crate::constraints::Page>("docs/constraints.md");
    check_page::<crate::formats::Page>("docs/formats.md");
    check_page::<crate::meaning::Page>("docs/meaning.md");
    check_page::<crate::generated_rust::Shop>("docs/generated-rust.md");
}

#[test]
fn constraints_pass_and_fail_as_their_tables_say() {
    let rows = constraint_rows(&read("docs/constraints.md"));
    assert!(rows.iter().any(|row| row.on_attributes) && rows.iter().any(|row| !row.on_attributes));
    for (number, row) in rows.iter().enumerate() {
        let verdict = |value: &str| {
            let op = if row.on_attributes {
                format!("\"fit.row{number}\"() <{{x0 = {value}}}> : () -> ()\n")
            } else {
                format!("^bb0(%x: {value}):\n\"fit.row{number}\"(%x) : ({value}) -> ()\n")
            };
            run::<crate::constraints::Page>(&[], &in_module(&op)).err()
        };
        let constraint = &row.constraints[0];
        assert_eq!(verdict(&row.passes), None, "{constraint}");
        if let Some(value) = &row.fails {
            let error = verdict(value).unwrap_or_else(|| panic!("{constraint} accepts {value}"));
            let first_line = error.lines().next().unwrap();
            assert!(
                first_line.contains("x0") || first_line.contains("operand #0 must be"),
                "{constraint}: {error}"
            );
        }
    }
}
