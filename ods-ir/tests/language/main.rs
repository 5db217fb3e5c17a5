//! What the derives generate, tested through dialects that use every construct of the language.

mod contracts;
mod foreign;
mod frozen;
mod loaded;
mod meaning;
mod pitfalls;
mod random;

use std::sync::Arc;

use ods_ir::Context;
use ods_ir::opt::Tool;

fn context() -> Arc<Context> {
    let mut context = Context::new();
    context.register::<frozen::every::Every>();
    context.register::<pitfalls::Pitfalls>();
    context.register::<foreign::Guest>();
    context.allow_unregistered_dialects(true);
    context.into()
}

fn tool() -> Tool {
    Tool::new("every-opt")
        .dialect::<frozen::every::Every>()
        .dialect::<pitfalls::Pitfalls>()
        .dialect::<foreign::Guest>()
        .allow_unregistered_dialect("t")
}

/// Runs the tool, and gives its output or its errors.
fn run(flags: &[&str], input: &str) -> Result<String, String> {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let _ = tool().run(flags, &mut input.as_bytes(), &mut output, &mut errors);
    if errors.is_empty() {
        Ok(String::from_utf8(output).unwrap())
    } else {
        Err(String::from_utf8(errors).unwrap())
    }
}

#[test]
fn files_print_and_fail_as_expected() {
    ods_ir::testing::check_folder(&tool(), "tests/language/mlir").unwrap();
}

#[test]
fn custom_and_generic_forms_say_the_same() {
    let generic = |text: &str| run(&["--mlir-print-op-generic"], text).unwrap();
    for text in [
        include_str!("mlir/forms.mlir"),
        include_str!("mlir/fallback.mlir"),
    ] {
        let custom = run(&[], text).unwrap();
        assert_eq!(generic(&custom), generic(text));
        assert_eq!(generic(&generic(text)), generic(text));
    }
}
