//! Writing bytecode and reading it back, and what is refused on the way.

use std::process::ExitCode;
use std::sync::Arc;

use ods_ir::load::Spec;
use ods_ir::{Attribute, BytecodeOptions, Context, Ir, OpId, Order, PrintOptions, Source, Type};

use crate::{run, tool};

const SAMPLE: &str = r#"
#d = distinct[0]<[1, 2]>
%0:2 = "t.a"(%late) {
  a = [unit, true, -3 : i16, 7 : ui8, -1 : i200, 1.5 : f80, 2.0 : f8E5M2, "s" : i1, @a::@b, #d],
  b = [array<i1: true, false>, array<i64: -1>, array<f32>, dense<[true, false, true]> : tensor<3xi1>],
  c = [dense<true> : vector<[9]xi1>, dense<["a", "b"]> : tensor<2x!t.s>, dense<0> : tensor<2xi0>],
  d = [sparse<[[1], [1]], [2.0, 3.0]> : tensor<4xf16>, dense_resource<blob> : tensor<2xi8>],
  e = [#t.wraps<#d, dense_resource<inner>>, affine_set<(d0) : (d0 >= 0)>, complex<f32>],
  f = [memref<?x2xf32, 3>, memref<*xi1>, tensor<1xi1, "e">, tensor<*xbf16>, () -> tuple<none, index>]
} : (i8) -> (i8, si3) loc(fused<"m">["f":1:2 to 3:4, callsite("n"("g":5:2000) at unknown)])
%late = "t.b"() ({
^bb0(%x: i8 loc(unknown), %y: i8):
  "t.br"(%0#0, %x)[^bb1] : (i8, i8) -> ()
^bb1:
  module { "t.c"() : () -> () }
  "t.br"(%y)[^bb1] : (i8) -> ()
}, {}) : () -> i8
{-#
  dialect_resources: { builtin: { blob: "0x400000000102", inner: "0x0100000003" } },
  external_resources: { tool: { on: true, name: "x", data: "0x0800000001" } }
#-}"#;

fn context(spec: Option<&str>) -> Arc<Context> {
    let mut context = Context::new();
    context.allow_unregistered_dialects(true);
    context
        .load(spec.map(|spec| Spec::new("d.ods", spec)))
        .unwrap();
    Arc::new(context)
}

fn parse(spec: Option<&str>, input: impl Into<Vec<u8>>) -> Result<(Ir, OpId), String> {
    Ir::parse(context(spec), Source::new("in", input)).map_err(|errors| errors.to_string())
}

fn text((ir, module): &(Ir, OpId)) -> String {
    let (mut text, options) = (
        Vec::new(),
        PrintOptions::new().generic(true).debug_info(true),
    );
    ir.print(*module, &options, &mut text).unwrap();
    String::from_utf8_lossy(&text).into_owned()
}

fn write((ir, module): &(Ir, OpId), options: &BytecodeOptions) -> Result<Vec<u8>, String> {
    ir.to_bytecode(*module, options)
        .map_err(|errors| errors.to_string())
}

fn latest(input: &str) -> Vec<u8> {
    write(&parse(None, input).unwrap(), &BytecodeOptions::new()).unwrap()
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, String>, part: &str) {
    let errors = outcome.err().expect("it is refused");
    assert!(errors.contains(part), "{errors}");
}

#[test]
fn every_version_reads_back() {
    let sample = parse(None, SAMPLE).unwrap();
    for version in 0..=BytecodeOptions::LATEST_VERSION {
        let bytes = write(&sample, &BytecodeOptions::new().version(version)).unwrap();
        assert_eq!(bytes[4], (version << 1 | 1) as u8);
        assert_eq!(text(&parse(None, bytes).unwrap()), text(&sample));
    }
    assert_refused(
        write(&sample, &BytecodeOptions::new().version(7)),
        "no bytecode version 7",
    );
}

#[test]
fn a_blob_is_aligned_in_the_file() {
    let bytes = latest(SAMPLE);
    assert!(bytes.chunks(64).any(|chunk| chunk.starts_with(&[1, 2])));
}

#[test]
fn uses_keep_their_order() {
    let input = r#""t.early"(%0) : (i1) -> ()
        %0 = "t.a"() : () -> i1
        "t.outer"(%0, %0) ({ "t.x"(%0) : (i1) -> ()  "t.y"(%0) : (i1) -> () }) : (i1, i1) -> ()"#;
    let uses = |(ir, module): &(Ir, OpId)| {
        let value = ir
            .walk(*module, Order::Pre)
            .find_map(|op| ir.results(op).first());
        Vec::from_iter(
            ir.uses(*value.unwrap())
                .map(|at| (ir.name(at.op).to_owned(), at.index)),
        )
    };
    assert_eq!(
        uses(&parse(None, latest(input)).unwrap()),
        uses(&parse(None, input).unwrap())
    );
}

const SPEC: &str = "dialect d;
    op Pick { operand a: Variadic<I1>; operand b: Optional<I1>; attr z: I64Attr; attr m: Optional<StrAttr>; }";
const PICK: &str =
    r#""d.pick"() <{operandSegmentSizes = array<i32: 0, 0>, z = 1}> {other} : () -> ()"#;

#[test]
fn writer_and_reader_need_not_both_have_the_op() {
    for (writer, reader) in [(Some(SPEC), None), (None, Some(SPEC)), (None, None)] {
        let written = parse(writer, PICK).unwrap();
        let bytes = write(&written, &BytecodeOptions::new()).unwrap();
        assert_eq!(text(&parse(reader, bytes).unwrap()), text(&written));
    }
    // Here the properties are merged with the other attributes, for the sake of C++.
    let written = parse(None, PICK).unwrap();
    let bytes = write(&written, &BytecodeOptions::new().reader_knows("d")).unwrap();
    for reader in [None, Some(SPEC)] {
        assert_eq!(text(&parse(reader, &*bytes).unwrap()), text(&written));
    }
}

#[test]
fn a_layout_is_read_only_with_its_own_spec() {
    let written = parse(Some(SPEC), PICK).unwrap();
    let bytes = write(&written, &BytecodeOptions::new().reader_knows("d")).unwrap();
    assert_eq!(text(&parse(Some(SPEC), &*bytes).unwrap()), text(&written));
    assert_refused(
        parse(None, &*bytes),
        "the properties of 'd.pick' cannot be read without its definition; load its spec with \
         `--ods-load`, or write the file with `--emit-bytecode-version=4`",
    );
    for other in [
        SPEC.replace("z: I64Attr", "z: StrAttr"),
        SPEC.replace("attr z: I64Attr;", ""),
    ] {
        assert_refused(
            parse(Some(&other), &*bytes),
            "the properties of 'd.pick' do not fit its spec",
        );
    }
    let custom = SPEC.replace("op Pick", "op Pick: CustomPropertiesEncoding");
    assert_refused(
        parse(Some(&custom), bytes),
        "'d.pick' are in an encoding of its own",
    );
}

#[test]
fn no_property_is_dropped() {
    let old = BytecodeOptions::new().version(4);
    assert_refused(
        write(&parse(None, PICK).unwrap(), &old),
        "version 4 cannot hold",
    );
    for (input, reason) in [
        (
            r#""llvm.add"() <{overflowFlags = 1 : i32}> : () -> ()"#,
            "has native properties",
        ),
        (
            r#""llvm.x"() <{a}> {a = 1} : () -> ()"#,
            "a property and an attribute of one name",
        ),
        (r#""llvm.x"() <[1]> : () -> ()"#, "are no dictionary"),
    ] {
        assert_refused(
            write(&parse(None, input).unwrap(), &BytecodeOptions::new()),
            reason,
        );
    }
}

#[test]
fn a_dialects_own_encoding_is_refused() {
    let mut bytes = latest(r#""t.a"() : () -> !t.only"#);
    // The last group of sizes has the dialect, the count 1, and the size of "!t.only\0".
    let size = bytes
        .windows(3)
        .rposition(|group| group == [3, 3, 8 << 2 | 1])
        .unwrap()
        + 2;
    bytes[size] |= 2;
    assert_refused(
        parse(None, bytes),
        "the dialect 't' has stored a type or an attribute in an encoding of its own",
    );
}

#[test]
fn damage_is_an_error_with_an_offset_or_else_gives_ir() {
    let (bytes, context) = (latest(SAMPLE), context(None));
    let read = |bytes: &[u8]| Ir::parse(context.clone(), Source::new("in", bytes));
    for at in 4..bytes.len() {
        let cut = read(&bytes[..at]).unwrap_err().to_string();
        assert!(
            cut.starts_with("in:0:0: error: in bytecode at offset "),
            "{cut}"
        );
        for byte in [0, 0xFF, bytes[at] ^ 2 << (at % 7)] {
            let damaged = [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
            if let Ok(read) = read(&damaged) {
                assert!(text(&read).contains("() -> ()"));
            }
        }
    }
    assert_refused(
        parse(None, *b"ML\xEFR\x0F\0"),
        "offset 4: version 7 is newer than version 6",
    );
}

#[test]
fn the_limits_of_text_apply() {
    let with = |make: &dyn Fn(&Context) -> Attribute| {
        let (mut ir, module) = parse(None, "").unwrap();
        ir.set_attribute(module, "t.a", make(&ir));
        parse(None, write(&(ir, module), &BytecodeOptions::new()).unwrap())
    };
    let nested = |depth, width| {
        with(&|ctx| {
            (0..depth).fold(Attribute::UNIT, |inner, _| {
                Attribute::array(ctx, &vec![inner; width])
            })
        })
    };
    nested(1000, 1).unwrap();
    assert_refused(nested(1001, 1), "limit of 1000 levels");
    assert_refused(nested(9000, 1), "limit of 1000 levels");
    assert_refused(nested(40, 2), "expand to more than the limit");
    let invalid = with(&|ctx| Attribute::of_type(ctx, Type::tensor(ctx, &[-2], Type::I1)));
    assert_refused(invalid, "invalid tensor dimension size");

    let regions = r#""t.a"() ({"#.repeat(1000) + &"}) : () -> ()".repeat(1000);
    let (mut ir, module) = parse(None, latest(&regions)).unwrap();
    let last = ir.walk(module, Order::Pre).last().unwrap();
    let region = ir.regions(last)[0];
    let copy = ir.clone_op(last, &mut Default::default());
    let block = ir.add_block(region, &[], Default::default());
    ir.append_op(block, copy);
    let bytes = write(&(ir, module), &BytecodeOptions::new()).unwrap();
    assert_refused(parse(None, bytes), "regions nest deeper than the limit");
}

#[test]
fn an_error_in_the_ir_is_at_the_place_that_the_text_had() {
    let (ir, module) = parse(None, latest("\n  module attributes {plain} {}")).unwrap();
    let errors = ir.verify(module).unwrap_err().to_string();
    assert!(
        errors.starts_with("in:2:3: error: ") && !errors.contains('\n'),
        "{errors}"
    );
}

#[test]
fn the_driver_writes_chunks_that_it_reads_back() {
    let input = "\"t.a\"() {s = \"// --\\2D--\\0A\"} : () -> ()\n// -----\nmodule @b {}";
    let (mut bytes, flags) = (
        Vec::new(),
        [
            "--split-input-file",
            "--emit-bytecode",
            "--emit-bytecode-version=3",
        ],
    );
    let status = tool().run(flags, input.as_bytes(), &mut bytes, std::io::stderr());
    assert_eq!(
        (status, &bytes[..5]),
        (ExitCode::SUCCESS, &b"ML\xEFR\x07"[..])
    );
    assert_eq!(
        run(&flags[..1], bytes).output,
        run(&flags[..1], input).output
    );
    assert!(
        run(&flags[2..], "")
            .errors
            .contains("needs `--emit-bytecode`")
    );
    assert!(run(&["--verify-roundtrip", "--ods-keep-names"], SAMPLE).succeeded);
}

#[test]
fn resources_can_be_left_out() {
    let options = BytecodeOptions::new().elide_resources(true);
    let text = text(
        &parse(
            None,
            write(&parse(None, SAMPLE).unwrap(), &options).unwrap(),
        )
        .unwrap(),
    );
    assert!(
        text.contains("dense_resource<blob>") && !text.contains("{-#"),
        "{text}"
    );
}
