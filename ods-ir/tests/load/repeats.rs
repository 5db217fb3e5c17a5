//! An op that is like an earlier one is read, verified and printed as if it were the first.

use ods_ir::opt::Tool;

const SPEC: &str = "dialect d;
    op In { result out: AnyType; format attr-dict `:` type($out); }
    op Swap {
        let T: AnyInteger;
        operand a: T;
        operand b: Variadic<T>;
        attr note: Optional<StrAttr>;
        attr wide: UnitAttr;
        result out: T;
        format `(` $b `)` $a ($note^)? attr-dict `:` type($out) (`wide` $wide^)?;
    }
    op Inner: HasParent<Outer> { operand a: AnyType; format $a attr-dict `:` type($a); }
    op End: Terminator { operand a: AnyType; format $a attr-dict `:` type($a); }
    op Wrap: SingleBlock {
        result out: AnyType;
        region body;
        require type($out) = yielded($body) \"it gives what it yields\";
        format $body attr-dict `:` type($out);
    }
    op Outer: NoTerminator { region body; format $body attr-dict; }";

/// The lines that the ops print as, or the first error.
fn run(ops: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let spec = folder.path().join("d.ods");
    std::fs::write(&spec, SPEC).unwrap();
    let flags = [
        &format!("--ods-load={}", spec.display()),
        "--ods-keep-names",
        "--allow-unregistered-dialect",
    ];
    let input = format!(
        "%x = d.in : i8\n%y:2 = \"t.two\"() : () -> (i8, i8)\n%z = d.in : i1\n{ops}\n%end = d.in : i8"
    );
    let mut text = Vec::new();
    let mut errors = Vec::new();
    let _ = Tool::new("opt").run(flags, input.as_bytes(), &mut text, &mut errors);
    let [text, errors] = [text, errors].map(|bytes| String::from_utf8(bytes).unwrap());
    let lines = text
        .lines()
        .skip(4)
        .map(str::trim)
        .take_while(|line| !line.starts_with("%end"));
    Vec::from_iter(lines.chain(errors.lines().take(1))).join("\n")
}

#[test]
fn each_op_has_its_own_operands_and_attributes() {
    let ops = r#"%0 = d.swap(%x, %x) %x : i8
%1 = d.swap(%0, %y#1) %x : i8
%2 = d.swap(%later, %y#1) %1 : i8
%3 = d.swap(%2, %y#0) %2 : i8
%4 = d.swap() %3 "%a" {k} : i8
%5 = d.swap() %4 "%b" {k} : i8
%later = d.swap() %5 "%b" {k} : i8"#;
    assert_eq!(run(ops), ops);
}

#[test]
fn a_form_may_go_on_in_the_next_line() {
    let printed = run("%0 = d.swap() %x : i8\n%1 = d.swap() %x : i8\n wide");
    assert_eq!(printed, "%0 = d.swap() %x : i8\n%1 = d.swap() %x : i8 wide");
}

#[test]
fn a_later_op_has_its_own_errors() {
    let error = run("%0 = d.swap() %x : i8\n%1 = d.swap() %z : i8");
    assert!(
        error.starts_with("<stdin>:5:15: error: use of value '%z' expects different type"),
        "{error}"
    );
    let error = run("d.outer { d.inner %x : i8 }\nd.inner %x : i8");
    assert!(
        error.starts_with("<stdin>:5:1: error: 'd.inner' op expects parent op"),
        "{error}"
    );
}

#[test]
fn numbered_location_aliases_are_told_apart() {
    let aliases = "#loc1 = 1\n#loc01 = 2\n#loc4000000000 = 3\n#loc = 4";
    let printed = run(&format!(
        "{aliases}\n\"t.a\"() {{a = [#loc1, #loc01, #loc4000000000, #loc]}} : () -> ()"
    ));
    assert!(printed.contains("[1, 2, 3, 4]"), "{printed}");
    assert!(run("#loc1 = 1\n#loc1 = 1").contains("redefinition of attribute alias id 'loc1'"));
}

#[test]
fn an_op_with_a_region_is_like_another_only_if_that_ends_alike() {
    let wrap = |name, end| format!("{name} = d.wrap {{\nd.end {end}\n}} : i8\n");
    let valid = wrap("%0", "%x : i8") + &wrap("%1", "%y#1 : i8");
    assert_eq!(run(&valid), valid.trim_end());
    let error = run(&(valid + &wrap("%2", "%z : i1")));
    assert!(
        error.starts_with("<stdin>:10:6: error:") && error.contains("what it yields"),
        "{error}"
    );
}

#[test]
fn a_short_name_needs_its_default_dialect() {
    let cast = |name| format!("{name} = unrealized_conversion_cast %x : i8 to i1\n");
    let ops = [
        cast("%0"),
        cast("%1"),
        "d.outer {\n".into(),
        cast("%2"),
        "}".into(),
    ];
    let error = run(&ops.concat());
    assert!(
        error.starts_with("<stdin>:7:6: error: custom op"),
        "{error}"
    );
}

#[test]
fn generic_ops_have_their_own_operands_and_properties() {
    let ops = r#"%0 = "t.a"(%x, %y#0) <{p = 1 : i64}> : (i8, i8) -> i8
%1 = "t.a"(%y#0, %0) <{p = 1 : i64}> : (i8, i8) -> i8
%2 = "t.a"(%1, %y#0) <{p = 1 : i64}> : (i8, i8) -> i8
%3 = "t.a"(%2, %2) <{p = 2 : i64}> : (i8, i8) -> i8
"t.b"(%3) {s = "%3"} : (i8) -> ()
"t.b"(%2) {s = "%2"} : (i8) -> ()
"t.b"(%1) {s = "%1"} : (i8) -> ()"#;
    assert_eq!(run(ops), ops);
}

#[test]
fn what_ends_a_line_is_read_each_time() {
    let after = |ending: &str| {
        run(&format!(
            "%0 = d.swap() %x : i8\n%1 = d.swap() %x : i8{ending}"
        ))
    };
    assert_eq!(after(" // %x loc(unknown)"), after(""));
    assert_eq!(after(" loc(unknown) \r"), after(""));
    assert!(after("\x0C").contains("unexpected character"));
    assert!(after(" loc(#missing)").contains("location alias was never defined"));
}
