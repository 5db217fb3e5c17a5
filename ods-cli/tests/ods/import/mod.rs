//! `ods import`, on the dump of `Shop.td`. `shop.ods` is the spec that it must give.

mod depot;

use std::path::{Path, PathBuf};

use ods_ir::opt::Tool;
use serde_json::{Value, json};

use crate::{Run, folder_with, ods, run};

const DUMP: &str = include_str!("shop.json");
const SPEC: &str = include_str!("shop.ods");

/// The imported dialect, which must compile with no Rust beside it.
mod shop {
    #[derive(ods_ir::Dialect)]
    #[ods(spec = "shop.ods")]
    pub struct Shop;
}

fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ods/import")
}

/// Imports the dump after an edit.
fn import_edited(edit: impl FnOnce(&mut Value)) -> Run {
    let mut dump = serde_json::from_str(DUMP).unwrap();
    edit(&mut dump);
    let folder = folder_with(&[("shop.json", &dump.to_string())]);
    run(&mut ods(folder.path(), &["import", "shop.json"]))
}

#[test]
fn the_spec_is_written_and_summarised() {
    let folder = folder_with(&[("shop.json", DUMP)]);
    let done = run(&mut ods(
        folder.path(),
        &["import", "shop.json", "-o", "shop.ods"],
    ));
    assert_eq!((done.status, &*done.stdout), (0, ""));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("shop.ods")).unwrap(),
        SPEC
    );
    insta::assert_snapshot!(done.stderr, @r"
    shop: 10 ops, 7 with a format
    hooks left, each at a `TODO` in the spec:
         2 parser
         1 directive
         1 format
         2 predicate
         2 verifier
         1 folder
         1 interface
         1 default
    warning: the format of `shop.route` is left out: the parser cannot tell `via` from `to`
    ");
}

#[test]
fn the_imported_dialect_reads_prints_and_verifies() {
    let tool = Tool::new("shop-opt")
        .dialect::<shop::Shop>()
        .dialect::<ods_dialects::arith::Arith>()
        .dialect::<ods_dialects::func::Func>();
    ods_ir::testing::check_folder(&tool, here().join("shop")).unwrap();
}

#[test]
fn several_files_merge_into_one_dialect() {
    let part = |keep: fn(&str) -> bool| {
        let mut dump: Value = serde_json::from_str(DUMP).unwrap();
        let ops = dump["!instanceof"]["Op"].as_array_mut().unwrap();
        ops.retain(|name| keep(name.as_str().unwrap()));
        dump.to_string()
    };
    let (first, second) = (part(|op| op != "Shop_WrapOp"), part(|op| op > "Shop_R"));
    let folder = folder_with(&[
        ("first.json", &first),
        ("second.json", &format!("\u{feff}{second}")),
    ]);
    let done = run(&mut ods(
        folder.path(),
        &["import", "first.json", "second.json"],
    ));
    assert_eq!(done.stdout, SPEC);
}

#[test]
fn two_files_may_give_different_ops_one_name() {
    let mut other: Value = serde_json::from_str(DUMP).unwrap();
    other["Shop_WrapOp"]["!locs"] = json!(["Gifts.td:1"]);
    other["Shop_WrapOp"]["opName"] = json!("gift.wrap");
    let folder = folder_with(&[("shop.json", DUMP), ("gifts.json", &other.to_string())]);
    let done = run(&mut ods(
        folder.path(),
        &["import", "shop.json", "gifts.json"],
    ));
    assert!(
        done.stdout.contains("op Wrap {") && done.stdout.contains("op GiftWrap \"gift.wrap\" {")
    );
}

#[test]
fn the_dialect_can_be_chosen() {
    let two = |dump: &mut Value| dump["Shop_WrapOp"]["opDialect"]["def"] = json!("Arith");
    assert_eq!(
        import_edited(two).stderr,
        "error: the input defines several dialects: `arith`, `shop`\nhelp: choose one with --dialect\n"
    );
    let chosen = run(&mut ods(
        &here(),
        &["import", "shop.json", "--dialect", "arith"],
    ));
    assert!(
        chosen.stderr.starts_with("arith: 0 ops, 0 with a format\n"),
        "{}",
        chosen.stderr
    );
    let unknown = run(&mut ods(
        &here(),
        &["import", "shop.json", "--dialect", "shoe"],
    ));
    assert_eq!(
        unknown.stderr,
        "error: the input has no dialect `shoe`\nhelp: it defines `arith`, `shop`\n"
    );
}

#[test]
fn bad_input_leaves_the_output_alone() {
    let files = [
        ("cut.json", &DUMP[..100]),
        ("other.json", "[1]"),
        ("out.ods", "mine"),
    ];
    let folder = folder_with(&files);
    for (file, message) in [
        ("cut.json", "error: cut.json: invalid JSON: EOF"),
        (
            "other.json",
            "error: other.json: this JSON is not the output of `llvm-tblgen --dump-json`",
        ),
        ("gone.td", "error: cannot read gone.td"),
    ] {
        let done = run(&mut ods(folder.path(), &["import", file, "-o", "out.ods"]));
        assert_eq!(done.status, 1);
        assert!(done.stderr.starts_with(message), "{}", done.stderr);
    }
    assert_eq!(
        std::fs::read_to_string(folder.path().join("out.ods")).unwrap(),
        "mine"
    );
}

#[test]
fn text_stays_in_its_comment_or_string() {
    let done = import_edited(|dump| {
        let text = json!("a\"; op Evil;\r\nop Evil; \\");
        dump["Shop_AddOp"]["summary"] = text.clone();
        dump["Shop_AddOp"]["description"] = text.clone();
        dump["Shop_Money"]["summary"] = text;
    });
    assert_eq!(done.status, 0, "{}", done.stderr);
    assert!(
        done.stdout
            .lines()
            .all(|line| !line.trim_start().starts_with("op Evil"))
    );
    assert!(
        done.stdout.contains(r#""a\"; op Evil; \nop Evil; \\";"#),
        "{}",
        done.stdout
    );
}

#[test]
fn a_predicate_that_holds_itself_is_widened() {
    let done = import_edited(|dump| {
        let reference = dump["Shop_Money"]["predicate"].clone();
        dump[reference["def"].as_str().unwrap()]["children"] = json!([reference, reference]);
    });
    assert_eq!(done.status, 0, "{}", done.stderr);
}

#[test]
fn a_trait_that_the_checker_refuses_becomes_a_comment() {
    let done = import_edited(|dump| {
        let commutative = dump["Shop_AddOp"]["traits"][1]["def"]
            .as_str()
            .unwrap()
            .to_owned();
        dump[commutative]["trait"] = json!("ConstantLike");
    });
    assert!(done.stdout.contains("op Add: Pure {"), "{}", done.stdout);
    assert!(
        done.stdout
            .contains("// TODO(trait): `ConstantLike` is refused: ")
    );
}

#[test]
fn a_default_is_what_the_constraint_builds() {
    let with_call = |call: &str| {
        import_edited(|dump| {
            dump["Shop_Label"]["parameters"]["args"] = json!([]);
            dump["Shop_Label"]["assemblyFormat"] = Value::Null;
            let day = dump["Shop_DiscountOp"]["arguments"]["args"][2][0]["def"].clone();
            dump[day.as_str().unwrap()] = json!({
                "!anonymous": true,
                "!superclasses": ["AttrConstraint"],
                "summary": "any attribute",
                "defaultValue": "{}",
                "constBuilderCall": call,
            });
        })
        .stdout
    };
    assert!(
        with_call("::shop::LabelAttr::get($_builder.getContext())")
            .contains("attr day: AnyAttr = Label;")
    );
    assert!(with_call("$0").contains("attr day: Optional<AnyAttr>;"));
}

#[test]
fn the_elements_of_a_dialects_own_type_are_left_to_a_hook() {
    let done = import_edited(|dump| {
        let both = dump["Shop_Prices"]["predicate"]["def"].clone();
        dump[both.as_str().unwrap()]["children"][0] = dump["Shop_Shelf"]["predicate"].clone();
    });
    assert!(
        done.stdout.contains("constraint Prices = Shelf & "),
        "{}",
        done.stdout
    );
    assert!(!done.stdout.contains("ShapedOf"), "{}", done.stdout);
}

#[cfg(unix)]
mod tblgen {
    use super::*;

    /// Imports `td/Shop.td` with only these scripts on the PATH.
    fn import_with(scripts: &[(&str, &str)]) -> Run {
        let folder = folder_with(&[("shop.json", DUMP)]);
        std::fs::create_dir(folder.path().join("td")).unwrap();
        std::fs::write(folder.path().join("td/Shop.td"), "").unwrap();
        for (name, script) in scripts {
            // A copy could not be run while a parallel test's child held it open.
            std::os::unix::fs::symlink(here().join(script), folder.path().join(name)).unwrap();
        }
        run(ods(folder.path(), &["import", "td/Shop.td", "-I", "mlir"]).env("PATH", folder.path()))
    }

    #[test]
    fn the_highest_version_is_run() {
        let done = import_with(&[
            ("llvm-tblgen", "failing-tblgen"),
            ("llvm-tblgen-9", "failing-tblgen"),
            ("llvm-tblgen-22", "working-tblgen"),
        ]);
        assert_eq!(done.stdout, SPEC, "{}", done.stderr);
    }

    #[test]
    fn a_failure_names_the_version() {
        let done = import_with(&[("llvm-tblgen", "failing-tblgen")]);
        assert_eq!(done.status, 1);
        let expected = "error: `llvm-tblgen` (LLVM version 9.0.1) failed on td/Shop.td:\n\
                        cannot handle --dump-json -I mlir -I ./td -- td/Shop.td\nhelp: ";
        assert!(done.stderr.starts_with(expected), "{}", done.stderr);
    }

    #[test]
    fn a_missing_one_says_what_to_install() {
        let done = import_with(&[]);
        assert_eq!(done.status, 1);
        assert!(
            done.stderr.contains("help: install LLVM"),
            "{}",
            done.stderr
        );
    }
}

#[test]
#[ignore = "needs llvm-tblgen"]
fn the_dump_is_that_of_the_td_file() {
    assert_eq!(run(&mut ods(&here(), &["import", "Shop.td"])).stdout, SPEC);
}
