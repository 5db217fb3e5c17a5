//! Reads files that `mlir-opt` wrote, in each version of its bytecode.

use std::sync::Arc;

use ods_ir::{Ir, OpId, Order, PrintOptions, Source};

fn read(name: &str) -> (Ir, OpId) {
    let mut context = crate::tool().context();
    context.allow_unregistered_dialects(true);
    let bytes = std::fs::read(format!("tests/bytecode/{name}")).unwrap();
    Ir::parse(Arc::new(context), Source::new(name, bytes)).unwrap()
}

fn text((ir, module): &(Ir, OpId)) -> String {
    let (mut text, options) = (
        Vec::new(),
        PrintOptions::new().generic(true).debug_info(true),
    );
    ir.print(*module, &options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The users of each value, in the order of its uses.
fn users((ir, module): &(Ir, OpId)) -> Vec<&str> {
    let operands = ir.walk(*module, Order::Pre).flat_map(|op| ir.operands(op));
    operands
        .flat_map(|&value| ir.users(value))
        .map(|op| ir.name(op))
        .collect()
}

#[test]
fn every_version_reads_as_its_text_does() {
    let expected = read("sample.mlir");
    for version in 0..=6 {
        let found = read(&format!("{version}.mlirbc"));
        assert_eq!(text(&found), text(&expected), "version {version}");
        assert_eq!(
            users(&found) == users(&expected),
            version >= 3,
            "version {version}"
        );
    }
}
