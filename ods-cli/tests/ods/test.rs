//! `ods test`.

use crate::{Run, folder_with, ods, run};

fn test(files: &[(&str, &str)], arguments: &[&str]) -> Run {
    run(ods(folder_with(files).path(), &["test", "--seeds=3"]).args(arguments))
}

const SHOP: &str = "dialect shop;
use my::Goods;
/// ```mlir
/// %0 = arith.constant 1 : i32
/// %1 = shop.pack %0
/// ```
op Pack { operand count: I32; result packed: Crate; format $count attr-dict; verify; }";

#[test]
fn a_spec_is_tested_beside_those_that_it_uses() {
    let files = [
        ("shop.ods", SHOP),
        ("wares.ods", "dialect wares; type Crate;"),
    ];
    let run = test(&files, &["shop.ods", "--use", "my::Goods=wares.ods"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    insta::assert_snapshot!(run.stderr + &run.stdout);
}

#[test]
fn a_spec_may_have_the_name_of_a_shipped_dialect() {
    let run = test(
        &[("arith.ods", "dialect arith; op Mine { format attr-dict; }")],
        &["arith.ods"],
    );
    assert!(
        run.status == 0 && run.stdout.contains("arith.mine"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_wrong_example_fails() {
    let files = [
        ("shop.ods", &*SHOP.replace("1 : i32", "1 : i8")),
        ("goods.ods", "dialect goods; type Crate;"),
    ];
    let run = test(&files, &["shop.ods", "goods.ods"]);
    assert_eq!(run.status, 1);
    assert!(
        run.stderr
            .contains("shop.ods:5:20: error: use of value '%0' expects different type"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_mistake_is_reported_as_by_check() {
    let folder = folder_with(&[("a.ods", "dialect a; op A: Puer;")]);
    let [tested, checked] =
        ["test", "check"].map(|command| run(&mut ods(folder.path(), &[command, "a.ods"])));
    assert_eq!((tested.status, tested.stderr), (1, checked.stderr));
}

#[test]
fn lit_tests_run_with_the_specs_loaded() {
    let text = "// RUN: shop-opt %s | ods-opt --ods-load=%S/shop.ods -o %t
        // RUN: ods-opt %s | diff %t -
        %0 = arith.constant 1 : i32
        %1 = shop.pack %0";
    let files = [
        ("shop.ods", SHOP),
        ("wares.ods", "dialect wares; type Crate;"),
        ("good.mlir", text),
        ("bad.mlir", &text.replace("i32", "i8")),
    ];
    let specs = ["shop.ods", "--use", "my::Goods=wares.ods"];
    let run = test(&files, &[&specs[..], &["good.mlir"]].concat());
    assert!(
        run.stdout.ends_with("good.mlir: passed\n"),
        "{}",
        run.stderr
    );
    let run = test(&files, &[&specs[..], &["."]].concat());
    assert_eq!((run.status, run.stderr.matches("FAILED").count()), (1, 1));
}
