//! Reads any bytes as MLIR text, with all shipped dialects.
//!
//! Invariant: nothing panics. What verifies reads back the same from both of its forms, and still
//! does after `canonicalize` and `cse`.

#![no_main]

mod contexts;

use ods_ir::pass::{Canonicalize, Cse, PassManager};
use ods_ir::{Diagnostics, Ir, OpId, PrintOptions, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut ir, module) = match parse("input.mlir", bytes) {
        Ok(parsed) => parsed,
        Err(errors) => return drop(errors.to_string()),
    };
    if let Err(errors) = ir.verify(module) {
        drop(errors.to_string());
        drop(parse(
            "printed.mlir",
            &print(&ir, module, &PrintOptions::new()),
        ));
        return;
    }
    assert_reads_back(&ir, module);
    let mut passes = PassManager::new();
    passes.add(Canonicalize::default()).add(Cse::default());
    if let Err(errors) = passes.run(&mut ir, module) {
        panic!("the passes failed on valid IR:\n{errors}");
    }
    assert_reads_back(&ir, module);
});

/// A context renames a resource that it has seen before, so a text with one needs its own.
fn parse(name: &str, text: &[u8]) -> Result<(Ir, OpId), Diagnostics> {
    let has_resources = text.windows(8).any(|word| word == b"resource");
    let context = if has_resources {
        contexts::fresh()
    } else {
        contexts::shared()
    };
    Ir::parse(context, Source::new(name, text))
}

fn print(ir: &Ir, module: OpId, options: &PrintOptions) -> Vec<u8> {
    let mut text = Vec::new();
    ir.print(module, options, &mut text)
        .expect("a vector takes any text");
    text
}

/// Compares custom forms, because the generic form tells an absent attribute from its default.
fn assert_reads_back(ir: &Ir, module: OpId) {
    let custom = PrintOptions::new();
    let expected = print(ir, module, &custom);
    for options in [
        PrintOptions::new(),
        PrintOptions::new().generic(true).debug_info(true),
    ] {
        let text = print(ir, module, &options);
        let shown = String::from_utf8_lossy(&text);
        let (copy, root) = parse("printed.mlir", &text)
            .unwrap_or_else(|errors| panic!("printed text does not parse:\n{errors}\n{shown}"));
        let found = print(&copy, root, &custom);
        assert!(
            found == expected,
            "printed text reads back as other IR:\n{}\n{}",
            String::from_utf8_lossy(&expected),
            String::from_utf8_lossy(&found),
        );
    }
}
