//! `ods new`: the files that it makes, what it refuses, and that cargo accepts the result.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{folder_with, ods, run};

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// A spec with each kind of hook, whose names get in the way of the template's.
const HOOKED: &str = r#"
    dialect func;
    use ods_dialects::shape::Shape;
    use crate::tf_type::TfType;
    enum Func { A }
    enum Option { B }
    type Small { param width: I32Attr; verify; }
    constraint Narrow = AnyInteger & hook;
    constraint Even = I32Attr & hook;
    trait Checked hook;
    predicate trait Fits<what: Operand> hook;
    interface Context;
    op NoSuchOp: Checked, Fits<x>, Context {
        operand x: Narrow;
        attr n: Even;
        result r: Resource;
        verify; verify regions; verify symbols; fold; canonicalize; names;
        format $x custom<Count>($n) attr-dict `:` functional-type(operands, results);
    }
"#;

fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap()
}

/// Runs cargo in a new crate, with the versions that this workspace has already fetched.
fn cargo(package: &Path, arguments: &[&str]) -> String {
    fs::copy(
        Path::new(CHECKOUT).join("Cargo.lock"),
        package.join("Cargo.lock"),
    )
    .unwrap();
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(package)
        .arg("--offline")
        .args(arguments);
    let done = run(command
        .env(
            "CARGO_TARGET_DIR",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/new"),
        )
        .env_remove("ODS_UPDATE_EXPECTED"));
    assert!(
        done.status == 0 && !done.stderr.contains("warning"),
        "{}{}",
        done.stdout,
        done.stderr
    );
    done.stdout
}

#[test]
fn the_sample_passes_its_tests_under_a_keyword_s_name() {
    let folder = folder_with(&[]);
    assert_eq!(
        run(&mut ods(
            folder.path(),
            &["new", "async", "--path", CHECKOUT]
        ))
        .status,
        0
    );
    let package = folder.path().join("async");
    let report = cargo(&package, &["test"]);
    assert!(
        report.contains("mlir_files ... ok") && report.contains("random_ops ... ok"),
        "{report}"
    );

    let dependencies =
        |flags: &[&str]| cargo(&package, &[&["tree", "--edges", "normal"], flags].concat());
    assert!(dependencies(&[]).contains("clap"));
    let library_only = dependencies(&["--no-default-features"]);
    assert!(
        !library_only.contains("clap") && !library_only.contains("ods-dialects"),
        "{library_only}"
    );
}

#[test]
fn a_crate_around_a_spec_with_hooks_passes_its_tests() {
    let folder = folder_with(&[("given.ods", HOOKED)]);
    let made = run(&mut ods(
        folder.path(),
        &["new", "My-func", "--path", CHECKOUT, "--spec", "given.ods"],
    ));
    assert!(
        made.stderr
            .contains("a TODO for each hook of the spec (12)"),
        "{}",
        made.stderr
    );
    let package = folder.path().join("My-func");
    let formatted = run(&mut ods(folder.path(), &["fmt", "given.ods"]));
    assert_eq!(formatted.status, 0);
    assert_eq!(
        read(&package, "src/My-func.ods"),
        read(folder.path(), "given.ods")
    );
    assert!(cargo(&package, &["test"]).contains("mlir_files ... ok"));
}

#[test]
fn the_manifest_names_where_ods_comes_from() {
    let dependency = |flags: &[&str]| {
        let folder = folder_with(&[]);
        assert_eq!(
            run(&mut ods(folder.path(), &[&["new", "shop"], flags].concat())).status,
            0
        );
        let manifest = read(folder.path(), "shop/Cargo.toml");
        manifest
            .lines()
            .find(|line| line.starts_with("ods-ir"))
            .unwrap()
            .to_owned()
    };
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(
        dependency(&[]),
        format!(r#"ods-ir = {{ version = "{version}", default-features = false }}"#)
    );
    assert_eq!(
        dependency(&["--git", "file:///a \"b\"\\\n\x7f@@package@@"]),
        r#"ods-ir = { git = "file:///a \"b\"\\\n\u007f@@package@@", default-features = false }"#
    );
}

#[test]
fn nothing_is_overwritten() {
    let folder = folder_with(&[("file", "kept")]);
    assert_eq!(run(&mut ods(folder.path(), &["new", "shop"])).status, 0);
    fs::write(folder.path().join("shop/src/shop.ods"), "kept").unwrap();
    for (name, kept) in [("shop", "shop/src/shop.ods"), ("file", "file")] {
        let again = run(&mut ods(folder.path(), &["new", name]));
        assert_eq!(again.status, 1);
        assert!(again.stderr.contains("already exists"), "{}", again.stderr);
        assert_eq!(read(folder.path(), kept), "kept");
    }
}

#[test]
fn a_refusal_gives_its_reason_and_leaves_nothing_behind() {
    let specs = [
        ("typo.ods", "dialect a; op B: Puer;"),
        ("foreign.ods", "dialect a; use other::Other;"),
        ("twice.ods", "dialect arith; use ods_dialects::tfr::Tfr;"),
    ];
    let folder = folder_with(&specs);
    let long = "a".repeat(65);
    let cases: &[(&[&str], &str)] = &[
        (&["../shop"], "it has '.'"),
        (&["café"], "it has 'é'"),
        (&["9lives"], "must start with a letter"),
        (&[""], "must start with a letter"),
        (&[&long], "longer than 64"),
        (&["ods-ir"], "depends on one of that name"),
        (&["builtin"], "cannot be named `builtin`"),
        (&["func"], "give your own `func` with --spec"),
        (&["shop", "--git", "some/folder"], "is not a URL"),
        (&["shop", "--path", "."], "not a checkout of ods"),
        (
            &["shop", "--spec", "missing.ods"],
            "cannot read missing.ods",
        ),
        (&["shop", "--spec", "typo.ods"], "typo.ods:1:18"),
        (
            &["shop", "--spec", "foreign.ods"],
            "`other::Other`, which is not a shipped dialect",
        ),
        (&["shop", "--spec", "twice.ods"], "`arith`"),
    ];
    for (arguments, reason) in cases {
        let refused = run(&mut ods(folder.path(), &[&["new"], *arguments].concat()));
        assert!(
            refused.status == 1 && refused.stderr.contains(reason),
            "{arguments:?}: {}",
            refused.stderr
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), specs.len());
    }
}
