//! How `check_folder` fails.

use std::fs;

use ods_ir::testing::check_folder;

use crate::tool;

fn failure(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    check_folder(&tool(), folder.path())
        .unwrap_err()
        .to_string()
}

#[test]
fn an_empty_folder_fails() {
    assert!(failure(&[]).contains("there are no .mlir files here"));
}

#[test]
fn every_failing_file_is_listed_with_its_reason() {
    // With the variable set, a difference is written down and is no failure.
    if std::env::var_os("ODS_UPDATE_EXPECTED").is_some() {
        return;
    }
    let report = failure(&[
        ("changed.mlir", "module @new {}"),
        ("changed.expected", "module @old {\n}\n"),
        ("unmet.mlir", "// expected-error {{never}}"),
        ("unrecorded.mlir", "module @unrecorded {}"),
    ]);
    for part in [
        "-module @old {\n+module @new {\n",
        "unmet.mlir:1:4: error: expected error \"never\" was not produced",
        "+module @unrecorded {",
    ] {
        assert!(report.contains(part), "{report}");
    }
}

#[test]
fn a_check_that_would_not_run_fails() {
    for line in [
        "//CHECK: module",
        "  /// CHECK-LABEL: module",
        "// GENERIC-NOT: module",
        "// CHECK{LITERAL}: module",
        "module {} // CHECK-COUNT-2: module",
    ] {
        let report = failure(&[("lit.mlir", &format!("\n{line}"))]);
        assert!(
            report.contains("line 2: this is for FileCheck, but no `// RUN:` line runs that"),
            "{report}"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let text = "// NOTE: we CHECK this: it fails.\n// expected-error@+1 {{expected '('}}\n\"t.a // CHECK: b\" 1";
    fs::write(folder.path().join("plain.mlir"), text).unwrap();
    check_folder(&tool(), folder.path()).unwrap();
}
