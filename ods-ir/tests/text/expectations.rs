//! `--verify-diagnostics`.

use crate::run;

const BROKEN: &str = "\"t.op\"(%ghost) : (i8) -> ()";

#[track_caller]
fn check(input: &str, expected: &[&str]) {
    let outcome = run(&["--verify-diagnostics"], input.replace("BROKEN", BROKEN));
    assert_eq!(outcome.messages(), expected);
    assert_eq!(outcome.succeeded, expected.is_empty());
}

#[test]
fn every_way_to_name_a_line_is_met() {
    check("BROKEN // expected-error {{undeclared}}", &[]);
    check("// expected-error@+2 {{undeclared}}\r\n\r\nBROKEN\r\n", &[]);
    check("BROKEN\n// expected-error @-1{{undeclared}}", &[]);
    check("// expected-error@below {{undeclared}}\nBROKEN", &[]);
    check("BROKEN\n// expected-error@above {{undeclared}}", &[]);
    check(
        "module attributes {a} {} loc(unknown) // expected-error@unknown {{prefixed}}",
        &[],
    );
}

#[test]
fn above_and_below_pass_over_other_expectations() {
    let define = "%a = \"t.op\"() : () -> i8";
    let comments =
        "// expected-error@below {{redefinition}}\n// expected-note@above {{defined here}}";
    check(&format!("{define}\n{comments}\n{define}"), &[]);
}

#[test]
fn a_pattern_is_literal_outside_its_braces() {
    check(
        "BROKEN // expected-error-re {{use of {{[a-z]+}} {{S{2}}}A}}",
        &[],
    );
    check(
        "BROKEN // expected-error-re {{use.of}}",
        &[
            "<stdin>:1:8: error: unexpected error: use of undeclared SSA value name",
            "<stdin>:1:32: error: expected error \"use.of\" was not produced",
        ],
    );
}

#[test]
fn a_note_must_be_expected_too() {
    let define = "%a = \"t.op\"() : () -> i8";
    check(
        &format!("{define}\n{define} // expected-error {{{{redefinition}}}}"),
        &["<stdin>:1:1: error: unexpected note: previously defined here"],
    );
}

#[test]
fn the_severity_must_match() {
    check(
        "// expected-warning@+1 {{undeclared}}\nBROKEN",
        &[
            "<stdin>:1:4: error: 'error' diagnostic emitted when expecting a 'warning'",
            "<stdin>:1:4: error: expected warning \"undeclared\" was not produced",
        ],
    );
}

#[test]
fn a_broken_expectation_is_reported_and_prose_is_not() {
    check("// No expected-error here.", &[]);
    check(
        "// expected-error {{a}",
        &["<stdin>:1:4: error: an expectation must end its line with `}}`"],
    );
    check(
        "// expected-error@bellow {{a}}",
        &[
            "<stdin>:1:4: error: expected `@+N`, `@-N`, `@above`, `@below` or `@unknown`, found `@bellow`",
        ],
    );
    check(
        "// expected-error-re {{a {{b}}",
        &["<stdin>:1:4: error: found start of regex with no end '}}'"],
    );
}
