//! A dialect with no hooks, written as an outside author would.

// Holds generated code to these lints too.
#![warn(clippy::pedantic)]

use ods_dialects::func::Func;
use ods_ir::opt::Tool;

/// Islands and channels.
#[derive(ods_ir::Dialect)]
#[ods(spec = "demo.ods")]
pub struct Demo;

#[test]
fn its_file_prints_back_unchanged() {
    let tool = Tool::new("demo-opt").dialect::<Demo>().dialect::<Func>();
    let print = |flags: &[&str], text: &str| {
        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let _ = tool.run(flags, text.as_bytes(), &mut output, &mut errors);
        assert_eq!(String::from_utf8_lossy(&errors), "");
        String::from_utf8(output).unwrap()
    };
    let text = include_str!("demo.mlir");
    assert_eq!(print(&[], text), text);
    assert_eq!(print(&[], &print(&["--mlir-print-op-generic"], text)), text);
}
