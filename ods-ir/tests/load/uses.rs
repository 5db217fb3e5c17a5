//! What a loaded spec may use, and what it may be called.

use ods_ir::load::Spec;
use ods_ir::opt::Tool;
use ods_ir::{Context, Ir, Order, Source};

use crate::reprint;

mod host {
    #[derive(ods_ir::Dialect)]
    #[ods(inline = "dialect host;
        type Token;
        enum Level { Low, High }
        constraint Narrow = AnyInteger & hook \"narrow integer\";
        trait Cheap;
        op Keep { operand x: Narrow; }")]
    pub(super) struct Compiled;

    impl ods_ir::hooks::TypeConstraint for Narrow {
        fn accepts(ctx: &ods_ir::Context, ty: ods_ir::Type) -> bool {
            ty.bit_width(ctx) <= Some(8)
        }
    }
}

#[test]
fn a_compiled_dialect_lends_its_items_with_their_hooks() {
    let mut context = Context::new();
    context.register::<host::Compiled>();
    let spec = "dialect d; use elsewhere::Compiled;
        op Make: Cheap { attr level: Level; result t: Token; result x: Narrow; format $level attr-dict `:` type($x); }";
    let loaded = context.load([Spec::new("d.ods", spec)]).unwrap();
    assert_eq!(loaded[0].warning(), None);
    let context = context.into();
    assert_eq!(
        reprint(&context, "d.make high : i8").unwrap(),
        "%t, %x = d.make high : i8"
    );
    assert!(
        reprint(&context, "d.make low : i16")
            .unwrap_err()
            .contains("must be narrow integer")
    );

    let (ir, module) = Ir::parse(context, Source::new("in.mlir", "d.make low : i1")).unwrap();
    let op = ir.walk(module, Order::Pre).last().unwrap();
    assert!(ir.has_trait::<host::Cheap>(op));
    assert!(host::TokenType::cast(&ir, ir.type_of(ir.results(op)[0])).is_some());
}

#[test]
fn specs_are_loaded_after_those_that_they_use() {
    let mut context = Context::new();
    let loaded = context.load([
        Spec::new("top.ods", "dialect top; use crate::my_middle::Whole; op A { result r: Both; format attr-dict `:` qualified(type($r)); }"),
        Spec::new("middle.ods", "dialect my_middle; use LowDialect; use odd::Path; constraint Both = Box | Odd;"),
        Spec::new("low.ods", "dialect low; type Box;"),
        Spec::new("other.ods", "dialect other; type Odd;").used_as("crate::odd::Path"),
    ]);
    let names: Vec<_> = loaded
        .as_ref()
        .unwrap()
        .iter()
        .map(|one| one.name())
        .collect();
    assert_eq!(names, ["top", "my_middle", "low", "other"]);
    let text = "%0 = top.a : !low.box\n%1 = top.a : !other.odd";
    assert_eq!(reprint(&context.into(), text).unwrap(), text);
}

#[test]
fn a_spec_that_many_paths_reach_is_read_once() {
    let spec = |index: usize| {
        let uses: String = (index.saturating_sub(3)..index)
            .map(|used| format!("use D{used};"))
            .collect();
        Spec::new("d.ods", format!("dialect d{index}; {uses}"))
    };
    assert_eq!(Context::new().load((0..60).map(spec)).unwrap().len(), 60);
}

#[test]
fn a_name_that_is_taken_is_an_error() {
    let mut context = Context::new();
    context.register::<host::Compiled>();
    insta::assert_snapshot!(
        context
            .load([Spec::new("host.ods", "dialect host;")])
            .unwrap_err()
    );
}

#[test]
fn specs_cannot_use_each_other() {
    let specs = [
        Spec::new("a.ods", "dialect a; use B;"),
        Spec::new("b.ods", "dialect b; use A;"),
    ];
    let error = Context::new().load(specs).unwrap_err().to_string();
    assert!(error.contains("cannot find the dialect `B`"), "{error}");
}

/// The tool's output and errors, with `{}` in a flag for a file that holds `spec`.
fn run(flag: &str, spec: &[u8], input: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("d.ods");
    std::fs::write(&file, spec).unwrap();
    let (file, mut output, mut errors) = (file.display().to_string(), Vec::new(), Vec::new());
    let _ = Tool::new("my-opt").run(
        [flag.replace("{}", &file), "--split-input-file".into()],
        input.as_bytes(),
        &mut output,
        &mut errors,
    );
    [output, errors]
        .map(|text| String::from_utf8(text).unwrap().replace(&file, "d.ods"))
        .into()
}

#[test]
fn a_tool_loads_a_file_and_warns_once() {
    let spec = b"\xEF\xBB\xBFdialect d;\r\nop A { format attr-dict; fold; }";
    for flag in ["--ods-load={}", "-ods-load=my::Path={}"] {
        let (output, errors) = run(flag, spec, "d.a\n// -----\nd.a");
        assert_eq!(output.matches("  d.a\n").count(), 2);
        assert_eq!(
            errors,
            "warning: d.ods is loaded without Rust, so these hooks are skipped:\n  fold: d.a\n"
        );
    }
}

#[test]
fn a_tool_stops_at_a_bad_spec() {
    for (flag, spec, message) in [
        (
            "--ods-load={}",
            &b"dialect d; op A: Puer;"[..],
            "error: unknown trait `Puer`\n --> d.ods:1:18",
        ),
        (
            "--ods-load={}",
            b"dialect d;\n\xFF",
            "error: d.ods:2:1: a spec must be UTF-8",
        ),
        (
            "--ods-load={}.absent",
            b"",
            "error: cannot read d.ods.absent",
        ),
    ] {
        let (output, errors) = run(flag, spec, "");
        assert!(output.is_empty() && errors.starts_with(message), "{errors}");
    }
}
