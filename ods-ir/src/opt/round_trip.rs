//! `--verify-roundtrip`: checks that IR reads back from each form in which it can be written.

use std::borrow::Cow;
use std::sync::Arc;

use similar::TextDiff;

use crate::{BytecodeOptions, Diagnostics, Ir, OpId, PrintOptions, Source};

pub(super) fn check(ir: &Ir, root: OpId) -> Result<(), Diagnostics> {
    let custom = PrintOptions::new().debug_info(true);
    let generic = custom.clone().generic(true);
    // Bytecode has no names, so all forms are compared without them.
    let print = |ir: &Ir, root, options: &PrintOptions| {
        let (mut text, mut ir) = (Vec::new(), Cow::Borrowed(ir));
        if !ir.written_names.is_empty() {
            ir.to_mut().written_names = Default::default();
        }
        ir.print(root, options, &mut text)
            .expect("a vector takes any text");
        text
    };
    // A custom form does not tell an absent attribute from its default, so it is compared as such.
    let forms = [
        ("generic form", print(ir, root, &generic), &generic),
        ("custom form", print(ir, root, &custom), &custom),
        (
            "bytecode",
            ir.to_bytecode(root, &BytecodeOptions::new())?,
            &generic,
        ),
    ];
    for (form, written, options) in forms {
        let fail = |problem| {
            ir.op_error(
                root,
                format_args!("does not read back from its {form}:\n{problem}"),
            )
        };
        let source = Source::new(format!("<{form}>"), written);
        let read = Ir::parse_with(Arc::clone(ir.context()), source, false);
        let (copy, top) = read.map_err(|errors| fail(errors.to_string()))?;
        let (before, after) = (print(ir, root, options), print(&copy, top, options));
        if before != after {
            let [before, after] = [&before, &after].map(|text| String::from_utf8_lossy(text));
            return Err(fail(
                TextDiff::from_lines(&before, &after)
                    .unified_diff()
                    .to_string(),
            )
            .into());
        }
    }
    Ok(())
}
