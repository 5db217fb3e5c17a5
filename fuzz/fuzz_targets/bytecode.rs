//! Reads any bytes as MLIR's bytecode, with all shipped dialects.
//!
//! Invariant: nothing panics. What verifies is the same after it is written and read again, and
//! prints as text that parses.

#![no_main]

mod contexts;

use ods_ir::{BytecodeOptions, Diagnostics, Ir, OpId, PrintOptions, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !bytes.starts_with(b"ML\xEFR") {
        return;
    }
    if let Err(errors) =
        Ir::parse(contexts::shared(), Source::new("input.mlirbc", bytes)).and_then(check)
    {
        drop(errors.to_string());
    }
});

fn check((ir, module): (Ir, OpId)) -> Result<(), Diagnostics> {
    let expected = print(&ir, module);
    ir.verify(module)?;
    let read = |bytes: Vec<u8>| {
        Ir::parse(ir.context().clone(), Source::new("written", bytes))
            .unwrap_or_else(|errors| panic!("it does not read back:\n{errors}\n{expected}"))
    };
    read(expected.clone().into());
    let (copy, root) = read(ir.to_bytecode(module, &BytecodeOptions::new())?);
    assert_eq!(print(&copy, root), expected);
    Ok(())
}

fn print(ir: &Ir, module: OpId) -> String {
    let (mut text, options) = (
        Vec::new(),
        PrintOptions::new().generic(true).debug_info(true),
    );
    ir.print(module, &options, &mut text)
        .expect("a vector takes any text");
    String::from_utf8_lossy(&text).into_owned()
}
