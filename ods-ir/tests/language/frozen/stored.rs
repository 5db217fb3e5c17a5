//! The dialect whose properties are no attributes in C++.

use std::sync::Arc;

use ods_ir::{BytecodeOptions, Context, Diagnostics, Ir, Source};

#[derive(ods_ir::Dialect)]
#[ods(spec = "stored.ods")]
pub(crate) struct Stored;

/// Whether `text` is the same after it has been written for a reader that has the dialect.
fn survives(text: &str, version: u32) -> Result<bool, Diagnostics> {
    let mut context = Context::new();
    context.register::<Stored>();
    let context = Arc::new(context);
    let (ir, module) = Ir::parse(context.clone(), Source::new("in.mlir", text))?;
    let options = BytecodeOptions::new()
        .version(version)
        .reader_knows("stored");
    let (copy, root) = Ir::parse(
        context,
        Source::new("in.mlirbc", ir.to_bytecode(module, &options)?),
    )?;
    Ok(ir.display(module).to_string() == copy.display(root).to_string())
}

#[test]
fn native_properties_are_stored_or_refused() {
    let access = r#""stored.access"() <{volatile, order = 1 : i32, bytes = -8 : i32, label = "x", note}> : () -> ()"#;
    assert!(survives(access, 5).unwrap() && survives(access, 6).unwrap());
    let old = survives(access, 4).unwrap_err().to_string();
    assert!(
        old.contains("'stored.access' op has native properties, which bytecode version 4"),
        "{old}"
    );
    let secret = survives(r#""stored.secret"() <{key = 1}> : () -> ()"#, 6)
        .unwrap_err()
        .to_string();
    assert!(
        secret.contains("whose encoding only its C++ knows"),
        "{secret}"
    );
}
