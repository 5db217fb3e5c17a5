//! How diagnostics display.

use super::{find, parse};
use crate::{Diagnostic, Location, Source};

fn error_on_x(text: &str) -> String {
    let (ir, root) = parse(text);
    ir.op_error(find(&ir, root, "t.x"), "is wrong").to_string()
}

#[test]
fn shows_position_line_and_caret() {
    let expected = "in.mlir:2:3: error: 't.x' op is wrong\n  \"t.x\"() : () -> ()\n  ^";
    assert_eq!(error_on_x("\n  \"t.x\"() : () -> ()\n"), expected);
    assert_eq!(error_on_x("\r\n  \"t.x\"() : () -> ()\r\n"), expected);
    assert_eq!(error_on_x("\n  \"t.x\"() : () -> ()"), expected);
}

#[test]
fn a_byte_order_mark_is_not_a_column() {
    let text = r#""t.x"() : () -> ()"#;
    assert_eq!(error_on_x(&format!("\u{FEFF}{text}")), error_on_x(text));
}

#[test]
fn columns_count_bytes_and_the_caret_counts_cells() {
    let shown = error_on_x("\t\"é.漢\"() : () -> () \"t.x\"() : () -> ()");
    assert!(shown.starts_with("in.mlir:1:24: "), "{shown}");
    assert_eq!(
        shown.lines().last().unwrap(),
        format!("\t{}^", " ".repeat(20))
    );
}

#[test]
fn a_long_line_is_shortened_around_the_caret() {
    let filler = r#""é.é"() : () -> () "#.repeat(1000);
    let shown = error_on_x(&format!(r#"{filler}"t.x"() : () -> () {filler}"#));
    let [_, line, caret] = shown.lines().collect::<Vec<_>>()[..] else {
        panic!("{shown}");
    };
    assert!(line.len() < 400 && line.starts_with("...") && line.ends_with("..."));
    assert!(!line.contains('\u{FFFD}'));
    let pointed_at: String = line.chars().skip(caret.len() - 1).take(5).collect();
    assert_eq!(pointed_at, r#""t.x""#);
}

#[test]
fn a_location_attribute_shows_its_first_file_position() {
    for (location, expected) in [
        (r#""f":1:2"#, "f:1:2: error: "),
        (r#""n"("f":1:2)"#, "f:1:2: error: "),
        (r#"callsite("n" at "g":3:4)"#, "g:3:4: error: "),
        (r#"fused["n", "f":1:2, "g":3:4]"#, "f:1:2: error: "),
        (r#""n""#, r#"<unknown>:0: error: loc("n"): "#),
        ("unknown", "<unknown>:0: error: "),
    ] {
        let shown = error_on_x(&format!(r#""t.x"() : () -> () loc({location})"#));
        assert_eq!(shown, format!("{expected}'t.x' op is wrong"));
    }
}

#[test]
fn a_located_diagnostic_outlives_its_ir() {
    let (ir, root) = parse(r#""t.x"() : () -> ()"#);
    let warning = Diagnostic::warning(Location::UNKNOWN, "odd");
    let located = ir.locate(warning.with_note(ir.location(find(&ir, root, "t.x")), "here"));
    drop(ir);
    assert!(!located.has_errors());
    assert_eq!(
        located.to_string(),
        "<unknown>:0: warning: odd\nin.mlir:1:1: note: here\n\"t.x\"() : () -> ()\n^"
    );
}

#[test]
fn inlined_code_names_its_callers() {
    let expected = "f:1:2: error: 't.x' op is wrong\n\
        g:3:4: note: called from\n\
        h:5:6: note: called from";
    for location in [
        r#"callsite("f":1:2 at callsite("g":3:4 at "h":5:6))"#,
        r#"callsite(callsite("f":1:2 at "g":3:4) at "h":5:6)"#,
        r#"callsite(fused["n", callsite("f":1:2 at "n"("g":3:4)), "x":7:8] at "h":5:6)"#,
        r#"callsite("f":1:2 at callsite("n" at callsite("g":3:4 at "h":5:6)))"#,
    ] {
        let shown = error_on_x(&format!(r#""t.x"() : () -> () loc({location})"#));
        assert_eq!(shown, expected);
    }
    let deep = r#"callsite("f":1:2 at "#.repeat(30) + r#""g":3:4"# + &")".repeat(30);
    let shown = error_on_x(&format!(r#""t.x"() : () -> () loc({deep})"#));
    assert_eq!(shown.matches("called from").count(), 10);
}

#[test]
fn a_front_end_gives_the_text_of_its_files() {
    let (mut ir, root) = parse(r#""t.x"() : () -> () loc(callsite("a.toy":2:5 at "b.toy":1:1))"#);
    ir.add_source(Source::new("a.toy", "def f() {\r\n  x + y;\r\n}"));
    ir.add_source(Source::new("b.toy", "f();"));
    let error = ir.error_at(find(&ir, root, "t.x"), "no sum");
    let error = error.with_note(Location::file(&ir, "a.toy", 9, 1), "past the end");
    assert_eq!(
        ir.locate(error).to_string(),
        "a.toy:2:5: error: no sum\n  x + y;\n    ^\n\
         b.toy:1:1: note: called from\nf();\n^\n\
         a.toy:9:1: note: past the end"
    );
}
