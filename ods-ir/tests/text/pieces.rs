//! A large file is read in pieces on several threads, which must change nothing.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use ods_ir::syntax::{CustomParser, CustomPrinter, ParseResult};
use ods_ir::{Attribute, Context, Ir, OpId, Order, Source, Type, hooks};

use crate::run;

/// The text of this many items is about 900 KB, which is enough for several pieces.
const ITEMS: usize = 900;

/// An item that lies in a piece, and not in the first.
const LATE: usize = 600;

/// An op with a region that uses values, blocks and aliases before and after their definitions.
fn item(number: usize, extra: &str) -> String {
    let padding = "x".repeat(700);
    format!(
        r#"  "t.f"() ({{
  ^entry(%a: !wide loc(#early)):
    %r:2 = "t.pair"(%a) {{n = {number}, s = "{padding}", l = #list}} : (!wide) -> (i8, i16) loc(#late)
    {extra}
    "t.br"(%r#1)[^next] : (i16) -> ()
  ^last:
    "t.end"(%b, %r#0) : (i16, i8) -> ()
  ^next(%b: i16 loc(#late)):
    "t.br"()[^last] : () -> ()
  }}) : () -> ()
"#
    )
}

/// A module of items, of which those in `special` hold `extra`.
fn file(special: &[usize], extra: &str) -> String {
    let item = |number| item(number, if special.contains(&number) { extra } else { "" });
    format!(
        "!wide = i77\n#list = [1, 2]\n#early = loc(\"a\":1:2)\nmodule {{\n{}}}\n#late = loc(\"b\":3:4)\n",
        String::from_iter((0..ITEMS).map(item))
    )
}

/// The messages for `text`, which gives the same output and errors with and without threads.
#[track_caller]
fn messages(text: &str) -> Vec<String> {
    let threaded = run(&["--mlir-print-debuginfo"], text);
    let single = run(
        &["--mlir-print-debuginfo", "--mlir-disable-threading"],
        text,
    );
    assert_eq!(threaded.errors, single.errors);
    assert!(threaded.output == single.output, "the outputs differ");
    assert_eq!(threaded.succeeded, threaded.output.contains("n = 899"));
    threaded.messages().into_iter().map(String::from).collect()
}

#[track_caller]
fn assert_valid(text: &str) {
    assert_eq!(messages(text), [""; 0]);
}

#[test]
fn values_blocks_and_locations_survive() {
    assert_valid(&file(&[], ""));
}

#[test]
fn the_layout_does_not_matter() {
    let text = file(&[], "");
    assert_valid(&text.replace('\n', "\r\n"));
    // With no indentation, most guesses of where an item starts are wrong.
    assert_valid(&String::from_iter(
        text.split_inclusive('\n').map(str::trim_start),
    ));
}

#[test]
fn the_first_error_is_the_one_reported() {
    for (extra, message) in [
        ("\"t.x\"( : () -> ()", "expected"),
        ("\"t.x\"(%ghost) : (i8) -> ()", "undeclared SSA value"),
        ("\"t.x\"()[^ghost] : () -> ()", "undefined block"),
        ("\"t.x\"() : () -> () loc(#ghost)", "never defined"),
    ] {
        let found = messages(&file(&[LATE, ITEMS - 1], extra));
        assert!(found[0].contains(message), "{found:?}");
    }
}

#[test]
fn a_piece_may_use_a_value_that_is_defined_after_it() {
    let text = file(&[LATE], "\"t.x\"(%shared) : (i8) -> ()");
    assert_valid(&text.replace("}\n#late", "  %shared = \"t.def\"() : () -> i8\n}\n#late"));
}

#[test]
fn a_name_between_items_is_seen_by_those_after_it() {
    let marker = item(LATE, "");
    let text = file(&[], "").replace(&marker, &format!("  %r = \"t.def\"() : () -> i8\n{marker}"));
    let found = messages(&text);
    assert!(
        found[0].contains("redefinition of SSA value '%r'"),
        "{found:?}"
    );
}

#[test]
fn distinct_attributes_and_resources_are_shared_by_all_pieces() {
    let special = [1, LATE, ITEMS - 1];
    assert_valid(&file(&special, "\"t.x\"() {d = distinct[7]<1>} : () -> ()"));
    let text = file(
        &special,
        "\"t.x\"() {r = dense_resource<blob> : tensor<1xi8>} : () -> ()",
    );
    assert_valid(&(text + "{-# dialect_resources: { builtin: { blob: \"0x0100000007\" } } #-}\n"));
}

#[test]
fn a_body_means_the_same_in_every_piece() {
    let ending = "{-# dialect_resources: { builtin: { blob: \"0x0100000007\" } } #-}\n";
    for (mention, printed) in [
        ("!wide, #list, #undefined", "<i77, [1, 2], #undefined>"),
        ("#late", "<loc(\"b\":3:4)>"),
        ("distinct[7]<>", "<distinct[0]<>>"),
        ("dense_resource<blob>", "0x0100000007"),
    ] {
        let op = format!("\"t.x\"() {{b = #t.b<{mention}>}} : () -> ()");
        let text = file(&[LATE, ITEMS - 1], &op) + ending;
        assert_valid(&text);
        assert!(run(&[], &text).output.contains(printed), "{mention}");
    }
}

#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect spy; op Note { attr n: I64Attr; format custom<Watched>($n) attr-dict; }")]
struct Spy;

static READERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());

/// Records the thread that reads it.
impl hooks::CustomSyntax for Watched {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        READERS.lock().unwrap().push(thread::current().id());
        let number = parser.parse_attribute_of_type(Type::I64)?;
        parser.set_attribute(0, number)
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let number = printer.fields().attribute(0);
        printer.print_attribute_without_type(number.unwrap_or(Attribute::UNIT));
    }
}

/// A note on a line of about a kilobyte.
fn note(number: usize) -> String {
    format!("spy.note {number} // {}\n", "x".repeat(1_000))
}

/// Reads `text`, and gives the thread of each time that a note was read.
fn spy_on(text: &str, allow_threads: bool) -> (Ir, OpId, Vec<ThreadId>) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap();
    let mut context = Context::new();
    context.register::<Spy>();
    context.allow_threads(allow_threads);
    let (ir, module) = Ir::parse(context.into(), Source::new("notes.mlir", text)).unwrap();
    (ir, module, std::mem::take(&mut READERS.lock().unwrap()))
}

#[test]
fn an_authors_dialect_is_read_on_threads_if_they_are_allowed() {
    let text = String::from_iter((0..ITEMS).map(note));
    let readers = |allow| {
        let (ir, module, readers) = spy_on(&text, allow);
        let notes = ir.find_all::<NoteOp>(module, Order::Pre);
        assert!(notes.iter().map(|note| note.n(&ir)).eq(0..ITEMS as i64));
        assert!(
            notes
                .windows(2)
                .all(|pair| ir.is_before(pair[0].id(), pair[1].id()))
        );
        HashSet::<_>::from_iter(readers).len()
    };
    assert_eq!(readers(false), 1);
    let has_cores = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    assert_eq!(readers(true) > 1, has_cores);
}

#[test]
fn nested_text_is_not_read_again_at_every_level() {
    const DEPTH: usize = 60;
    let level = String::from_iter((0..ITEMS).map(note)) + "module {\n";
    let innermost = "spy.note 0 {d = distinct[0]<>}\n";
    let text = level.repeat(DEPTH) + innermost + &"}\n".repeat(DEPTH);
    let (ir, module, readings) = spy_on(&text, true);
    let notes = ir.find_all::<NoteOp>(module, Order::Pre).len();
    assert_eq!(notes, DEPTH * ITEMS + 1);
    // Each of a few failed runs may cost each thread a longest piece.
    assert!(readings.len() < 14 * notes, "{} readings", readings.len());
}
