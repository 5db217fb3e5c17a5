//! Parsing and printing through the library.

use std::sync::Arc;

use ods_ir::{Context, Diagnostics, Ir, OpId, PrintOptions, Source};

fn parse(text: &str) -> Result<(Ir, OpId), Diagnostics> {
    let mut ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    Ir::parse(Arc::new(ctx), Source::new("test.mlir", text))
}

fn print(ir: &Ir, op: OpId, options: &PrintOptions) -> String {
    let mut text = Vec::new();
    ir.print(op, options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn last_op_in(ir: &Ir, op: OpId) -> OpId {
    ir.last_op(ir.entry_block(ir.regions(op)[0]).unwrap())
        .unwrap()
}

#[test]
fn a_nested_op_is_numbered_from_the_top_unless_its_scope_is_local() {
    let (ir, top) =
        parse(r#"%a = "t.a"() : () -> i8  module { %b = "t.b"() : () -> i8 }"#).unwrap();
    let op = last_op_in(&ir, last_op_in(&ir, top));
    assert_eq!(
        print(&ir, op, &PrintOptions::new()),
        r#"%1 = "t.b"() : () -> i8"#
    );
    assert_eq!(ir.display(op).to_string(), r#"%0 = "t.b"() : () -> i8"#);
}

#[test]
fn a_value_from_outside_the_scope_prints_as_unknown() {
    let (ir, top) = parse(r#"%a = "t.a"() : () -> i8  module { "t.b"(%a) : (i8) -> () }"#).unwrap();
    let op = last_op_in(&ir, last_op_in(&ir, top));
    assert_eq!(
        ir.display(op).to_string(),
        r#""t.b"(<<UNKNOWN SSA VALUE>>) : (i8) -> ()"#
    );
}

#[test]
fn a_malformed_op_prints_in_generic_form_and_can_say_why() {
    let (ir, module) = parse(r#""builtin.module"() : () -> ()"#).unwrap();
    let generic = "\"builtin.module\"() : () -> ()\n";
    assert_eq!(ir.display(module).to_string(), generic);
    assert_eq!(
        print(&ir, module, &PrintOptions::new().explain_generic(true)),
        format!(
            "// generic form, because this does not hold: \
             the op verifies\n{generic}"
        )
    );
}

fn nested(depth: usize) -> String {
    "\"t.op\"() ({\n".repeat(depth) + &"}) : () -> ()\n".repeat(depth)
}

#[test]
fn regions_at_the_limit_read_back_on_a_small_stack() {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let work = || {
        let (ir, module) = parse(&nested(1000)).unwrap();
        let printed = ir.display(module).to_string();
        let (again, module) = parse(&printed).unwrap();
        again.verify(module).unwrap();
        assert!(again.display(module).to_string() == printed);
    };
    thread.spawn(work).unwrap().join().unwrap();
}

#[test]
fn regions_past_the_limit_are_refused() {
    for depth in [1001, 5000] {
        let errors = parse(&nested(depth)).unwrap_err();
        assert_eq!(
            errors[0].message(),
            "regions nest deeper than the limit of 1000 levels"
        );
    }
}

#[test]
fn no_prefix_of_a_file_panics() {
    let text = include_str!("files/structure.mlir");
    for chunk in text.split("// -----") {
        parse(chunk).unwrap();
        for end in 0..chunk.len() {
            if let Err(errors) = parse(&chunk[..end]) {
                assert!(errors[0].position().is_some(), "{errors}");
            }
        }
    }
}

#[test]
fn large_elements_are_the_same_however_they_are_spelled() {
    let ctx = ods_ir::Context::new();
    let bytes = Vec::from_iter((0..70_000_u32).map(|at| (at % 251) as u8));
    let digits = String::from_iter(bytes.iter().map(|byte| format!("{byte:02X}")));
    let text = |digits: &str| format!("dense<\"0x{digits}\"> : tensor<17500xi32>");
    let read = |digits: &str| ods_ir::Attribute::parse(&ctx, &text(digits));
    let capital = read(&digits).unwrap();
    assert!(capital.display(&ctx).to_string() == text(&digits));
    assert_eq!(read(&digits).unwrap(), capital);
    assert_eq!(read(&digits.to_lowercase()).unwrap(), capital);
    assert!(capital.as_dense_elements(&ctx).unwrap().as_le_bytes() == Some(&bytes[..]));
    assert_ne!(read(&digits.replacen("FA00", "FA01", 1)).unwrap(), capital);
    assert!(read(&digits.replacen("FA", "FG", 1)).is_err());
    assert!(read(&digits[2..]).is_err());
    let splat = read(&"0A000000".repeat(17_500)).unwrap();
    assert_eq!(
        splat.display(&ctx).to_string(),
        "dense<10> : tensor<17500xi32>"
    );
}

#[test]
fn a_run_of_positions_is_read_as_any_definitions_are() {
    let run = |third: &str| {
        let uses = "\"t.a\"() {a = [#loc2, #loc3]} : () -> ()";
        let text = format!("#loc1 = loc(\"f\":1:2)\n#loc2 = loc(\"f\":3:4)\n{third}\n{uses}");
        crate::run(&["--mlir-print-local-scope"], text)
    };
    for third in [
        "\"f\":5:6",
        "\"g\":5:6",
        "\"f\":5:6 to :7",
        "\"f\":4000000000:1",
    ] {
        let wanted = format!("[loc(\"f\":3:4), loc({third})]");
        assert!(
            run(&format!("#loc3 = loc({third})"))
                .output
                .contains(&wanted),
            "{third}"
        );
    }
    assert!(
        run("#loc2 = loc(\"f\":5:6)")
            .errors
            .starts_with("<stdin>:3:1: error: redefinition")
    );
    assert!(
        run("#loc03 = loc(\"f\":5:6)")
            .errors
            .contains("undefined symbol alias id 'loc3'")
    );
}
