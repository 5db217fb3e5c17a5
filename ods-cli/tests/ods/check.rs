//! `ods check`.

use serde_json::Value;

use crate::{folder_with, ods, run};

const MISSPELT: &str = "dialect demo;\nop Neg: Puer;\n";

#[test]
fn a_valid_spec_passes_in_silence() {
    let text =
        "dialect demo;\nuse ods_dialects::arith::Arith;\nop Neg { attr flags: arith.FastMath; }";
    let folder = folder_with(&[("demo.ods", text)]);
    let done = run(&mut ods(folder.path(), &["check", "demo.ods"]));
    assert_eq!((done.status, &*done.stdout, &*done.stderr), (0, "", ""));
}

#[test]
fn every_file_is_checked_although_one_fails() {
    let folder = folder_with(&[("a.ods", MISSPELT), ("c.ods", MISSPELT)]);
    let done = run(&mut ods(
        folder.path(),
        &["check", "a.ods", "b.ods", "c.ods"],
    ));
    assert_eq!(done.status, 1);
    for expected in ["a.ods:2:9", "error: cannot read b.ods", "c.ods:2:9"] {
        assert!(done.stderr.contains(expected), "{}", done.stderr);
    }
}

#[test]
fn json_has_one_object_for_each_error() {
    let folder = folder_with(&[("a.ods", MISSPELT)]);
    let done = run(&mut ods(
        folder.path(),
        &["check", "--message-format", "json", "a.ods", "b.ods"],
    ));
    assert_eq!((done.status, &*done.stderr), (1, ""));
    let errors: Vec<Value> = done
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let [misspelt, missing] = &errors[..] else {
        panic!("{}", done.stdout)
    };
    let place =
        ["line", "column", "end_line", "end_column"].map(|key| misspelt[key].as_u64().unwrap());
    assert_eq!(place, [2, 9, 2, 13]);
    assert_eq!(misspelt["help"][0], "did you mean `Pure`?");
    assert_eq!(missing["file"], "b.ods");
}

#[test]
fn other_specs_are_given_with_use() {
    let folder = folder_with(&[
        ("base.ods", "dialect money;\ntype Coin;"),
        (
            "shop.ods",
            "dialect shop;\nuse crate::Base;\nop Pay { operand coin: Coin; }",
        ),
    ]);
    let without = run(&mut ods(folder.path(), &["check", "shop.ods"]));
    assert_eq!(without.status, 1);
    assert!(
        without.stderr.contains("shop.ods:2:5"),
        "{}",
        without.stderr
    );
    let with = run(&mut ods(
        folder.path(),
        &["check", "shop.ods", "--use", "crate::Base=base.ods"],
    ));
    assert_eq!((with.status, &*with.stderr), (0, ""));
}

#[test]
fn a_cycle_of_uses_is_reported() {
    let folder = folder_with(&[
        ("a.ods", "dialect a; use crate::B;"),
        ("b.ods", "dialect b; use crate::A;"),
    ]);
    let arguments = [
        "check",
        "a.ods",
        "--use",
        "crate::A=a.ods",
        "--use",
        "crate::B=b.ods",
    ];
    let done = run(&mut ods(folder.path(), &arguments));
    assert_eq!(done.status, 1);
    assert_eq!(
        done.stderr,
        "error: b.ods uses itself: crate::B -> crate::A -> crate::B\n"
    );
}

#[test]
fn a_byte_that_is_not_utf8_is_located() {
    let folder = folder_with(&[]);
    std::fs::write(folder.path().join("a.ods"), b"dialect a;\n// caf\xe9").unwrap();
    let done = run(&mut ods(folder.path(), &["check", "a.ods"]));
    assert_eq!(
        (done.status, &*done.stderr),
        (1, "error: a.ods:2:7: a spec must be UTF-8\n")
    );
}

#[test]
fn shipped_specs_reach_each_other_through_crate() {
    let folder = folder_with(&[(
        "a.ods",
        "dialect a; use crate::func::Func; op A: HasParent<func.Func>;",
    )]);
    let done = run(&mut ods(folder.path(), &["check", "a.ods"]));
    assert_eq!((done.status, &*done.stderr), (0, ""));
}
