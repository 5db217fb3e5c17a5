//! How `check_folder` runs a file's `// RUN:` lines.

use std::fs;

use ods_ir::testing::check_folder;

/// Runs these lines in a file whose path has a space, with an op that prints as `%0`.
fn outcome(lines: &str) -> Result<(), String> {
    let folder = tempfile::Builder::new()
        .prefix("lit | test")
        .tempdir()
        .unwrap();
    let comments = String::from_iter(lines.lines().map(|line| format!("// {}\r\n", line.trim())));
    let text = comments + "%value = \"t.a\"() : () -> i1\r\n";
    fs::write(folder.path().join("test.mlir"), text).unwrap();
    fs::write(folder.path().join("empty.txt"), "").unwrap();
    let tool = crate::tool()
        .alias("old-opt")
        .flag("--mlir-print-local-scope");
    check_folder(&tool, folder.path()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_fails(lines: &str, part: &str) {
    let report = outcome(lines).unwrap_err();
    assert!(report.contains(part), "{report}");
}

#[test]
fn commands_are_joined_and_redirected_as_in_a_shell() {
    for lines in [
        "RUN: test-opt %s --emit-bytecode | old-opt > %t\nRUN: test-opt <%s | diff -u - %t",
        "RUN: test-opt %s \\\nRUN: -o %t.1 && cat %t.1 %t.1 >%t.2; cat %t.1 >> %t.1 && diff %t.1 %t.2",
        "RUN: test-opt %s -p='builtin.module(cse)' \"--output-split-marker=| &&\" 2>&1 >/dev/null | diff - %S/empty.txt",
        "RUN: not test-opt %t.missing 2>&1 | not diff - %p/empty.txt",
        "RUN: not test-opt %t.missing 2> %t | diff - %p/empty.txt && not diff %t %p/empty.txt",
        "RUN: test-opt --no-such-flag &> %T/log || not diff %T/log %S/empty.txt",
    ] {
        outcome(lines).unwrap();
    }
}

#[test]
fn any_command_that_fails_fails_the_test() {
    assert_fails("RUN: test-opt %t.missing | cat", "cannot read");
    assert_fails(
        "RUN: test-opt %s\nRUN: not test-opt %s",
        "line 2: not test-opt %s\n",
    );
    assert_fails("RUN: test-opt %s | diff %S/empty.txt -", "+module {");
}

#[test]
fn what_cannot_be_run_fails_even_under_not() {
    assert_fails(
        "RUN: not other-opt %s",
        "cannot run `other-opt`; the commands are `test-opt`",
    );
    assert_fails("RUN: not cat %t.missing", "cannot use");
    assert_fails("RUN: test-opt %s |", "expected a command");
    assert_fails("RUN: test-opt %s >", "expected a file after `>`");
    assert_fails("RUN: test-opt '%s", "a quote is not closed");
    assert_fails("RUN: test-opt $(cat %s)", "`$` is not supported");
    assert_fails("RUN: test-opt %s \\", "no `RUN:` line follows");
    assert_fails(
        "RUN: test-opt %s\nXFAIL: *",
        "line 2: lit's `XFAIL:` is not supported",
    );
    assert_fails(
        "RUN: test-opt %s\nflags: --cse",
        "cannot also have `// flags:`",
    );
    assert_fails(
        "RUN: test-opt %s\nCHECK: module",
        "no `// RUN:` line runs that",
    );
}

#[test]
fn file_check_decides_or_else_is_asked_for() {
    let run = "RUN: test-opt %s | FileCheck %s --check-prefixes=CHECK,OWN\nCHECK-LABEL: module";
    let spoiled = outcome(&format!("{run}\nOWN-NEXT: %[[V:.*]] = \"t.b\"")).unwrap_err();
    if !spoiled.contains("FileCheck was not found") {
        assert!(
            spoiled.contains("OWN-NEXT: expected string not found"),
            "{spoiled}"
        );
        outcome(&format!("{run}\nOWN-NEXT: %[[V:.*]]   = \"t.a\"")).unwrap();
    }
}
