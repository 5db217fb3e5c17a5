//! Flags, input and output of the driver.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use crate::{run, tool};

const OP: &str = "\"t.op\"() : () -> ()\n";
const PRINTED: &str = "module {\n  \"t.op\"() : () -> ()\n}\n\n";
const BROKEN: &str = "\"t.op\"(%ghost) : (i8) -> ()\n";

#[test]
fn an_error_shows_its_place_its_line_and_a_caret() {
    let outcome = run(&[], BROKEN);
    assert!(!outcome.succeeded);
    assert_eq!(outcome.output, "");
    let expected =
        format!("<stdin>:1:8: error: use of undeclared SSA value name\n{BROKEN}       ^\n");
    assert_eq!(outcome.errors, expected);
}

#[test]
fn a_long_flag_may_have_one_dash_and_a_switch_a_value() {
    let generic = "\"builtin.module\"() ({\n^bb0:\n}) : () -> ()\n\n";
    assert_eq!(run(&["-mlir-print-op-generic"], "").output, generic);
    assert_eq!(run(&["--mlir-print-op-generic=1"], "").output, generic);
    let undone = [
        "--mlir-print-op-generic",
        "-mlir-print-op-generic=false",
        "-",
        "-o",
        "-",
    ];
    assert_eq!(run(&undone, OP).output, PRINTED);
}

#[test]
fn a_misspelt_flag_gets_a_suggestion() {
    let outcome = run(&["-split-input-fil"], "");
    assert!(!outcome.succeeded);
    assert!(
        outcome.errors.contains("'--split-input-file'"),
        "{}",
        outcome.errors
    );
}

#[test]
fn help_version_and_dialects_go_to_standard_output() {
    let help = run(&["-help"], "");
    assert!(
        help.succeeded && help.output.contains("Usage: test-opt"),
        "{}",
        help.output
    );
    assert!(run(&["--version"], "").output.starts_with("test-opt (ods "));
    assert_eq!(
        run(&["--show-dialects"], "").output,
        "Available Dialects: builtin\n"
    );
}

#[test]
fn other_unregistered_dialects_need_the_flag() {
    let input = "\"u.op\"() : () -> ()";
    assert!(
        run(&[], input)
            .errors
            .contains("--allow-unregistered-dialect")
    );
    assert!(run(&["--allow-unregistered-dialect"], input).succeeded);
}

#[test]
fn line_endings_a_byte_order_mark_and_tabs_change_nothing() {
    for input in [
        "\u{FEFF}\"t.op\"() : () -> ()",
        "// é\r\n\"t.op\"()\t:\t() -> ()\r\n",
    ] {
        assert_eq!(run(&[], input).output, PRINTED);
    }
}

#[test]
fn chunks_keep_their_line_numbers_and_outlive_a_failure() {
    let outcome = run(
        &["--split-input-file"],
        format!("{OP}// -----\n{BROKEN}// ----- last\n{OP}"),
    );
    assert!(!outcome.succeeded);
    assert_eq!(
        outcome.messages(),
        ["<stdin>:3:8: error: use of undeclared SSA value name"]
    );
    assert_eq!(
        outcome.output,
        format!("{PRINTED}// -----\n// -----\n{PRINTED}")
    );
}

#[test]
fn a_missing_file_and_a_folder_are_named() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().to_owned(), folder.path().join("missing.mlir")] {
        let path = path.to_str().unwrap();
        let outcome = run(&[path], "");
        assert!(!outcome.succeeded);
        assert!(
            outcome
                .errors
                .starts_with(&format!("test-opt: error: cannot read '{path}': "))
        );
    }
}

#[test]
fn the_output_may_be_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a file.mlir");
    fs::write(&path, OP).unwrap();
    let name = path.to_str().unwrap();
    assert!(run(&[name, "-o", name], "").succeeded);
    assert_eq!(fs::read_to_string(&path).unwrap(), PRINTED);
}

#[test]
fn a_failed_run_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.mlir");
    fs::write(&path, "before").unwrap();
    let arguments = ["--split-input-file", "-o", path.to_str().unwrap()];
    assert!(!run(&arguments, format!("{OP}// -----\n{BROKEN}")).succeeded);
    assert_eq!(fs::read_to_string(&path).unwrap(), "before");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn the_output_follows_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    symlink("target", &link).unwrap();
    assert!(run(&["-o", link.to_str().unwrap()], "").succeeded);
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    assert!(run(&["-o", link.to_str().unwrap()], OP).succeeded);
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), PRINTED);
    assert_eq!(
        fs::metadata(&target).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

struct Failing(ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let run_into = |kind| {
        let mut errors = Vec::new();
        let status = tool().run(["-"], OP.as_bytes(), Failing(kind), &mut errors);
        (status, String::from_utf8(errors).unwrap())
    };
    assert_eq!(
        run_into(ErrorKind::BrokenPipe),
        (ExitCode::SUCCESS, String::new())
    );
    let (status, errors) = run_into(ErrorKind::StorageFull);
    assert_eq!(status, ExitCode::FAILURE);
    assert!(
        errors.starts_with("test-opt: error: cannot write the output: "),
        "{errors}"
    );
}
