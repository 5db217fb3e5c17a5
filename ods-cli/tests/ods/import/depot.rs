//! An import is never wrong: `Depot.td` has the definitions that could make it so, and `depot.ods` is
//! the spec that they must give.

use ods_ir::opt::Tool;
use serde_json::{Value, json};

use super::here;
use crate::{folder_with, ods, run};

const DUMP: &str = include_str!("depot.json");
const SPEC: &str = include_str!("depot.ods");

#[derive(ods_ir::Dialect)]
#[ods(spec = "depot.ods")]
struct Depot;

#[test]
fn each_refused_definition_is_given_up_by_itself() {
    let done = run(&mut ods(&here(), &["import", "depot.json"]));
    assert_eq!((done.status, &*done.stdout), (0, SPEC));
    assert!(
        done.stderr
            .contains("warning: the op `depot.two words` is left out\n")
    );
}

#[test]
fn valid_ir_is_accepted_kept_and_printed_for_mlir() {
    let tool = Tool::new("depot-opt").dialect::<Depot>();
    let tool = tool
        .allow_unregistered_dialect("t")
        .allow_unregistered_dialect("depot");
    ods_ir::testing::check_folder(&tool, here().join("depot")).unwrap();
}

/// Replaces one text in every record, each time with something that no spec can hold.
#[test]
fn no_bad_text_costs_another_definition() {
    let fields = [
        "opName",
        "mnemonic",
        "assemblyFormat",
        "str",
        "separator",
        "defaultValue",
        "trait",
        "builderCall",
    ];
    for (field, bad) in fields
        .into_iter()
        .zip(["a\"; }\n", "`", "$9 ^ \"", "<{(,", ""].into_iter().cycle())
    {
        let mut dump: Value = serde_json::from_str(DUMP).unwrap();
        for (name, record) in dump.as_object_mut().unwrap() {
            if record.get(field).is_some() && name != "Depot_InnerOp" {
                record[field] = json!(bad);
            }
        }
        let folder = folder_with(&[("depot.json", &dump.to_string())]);
        let done = run(&mut ods(folder.path(), &["import", "depot.json"]));
        assert_eq!(done.status, 0, "{field}: {}", done.stderr);
        let kept = if field == "opName" {
            "1 op,"
        } else {
            "33 ops,"
        };
        assert!(
            done.stderr.starts_with(&format!("depot: {kept}")),
            "{field}: {}",
            done.stderr
        );
    }
}

#[test]
#[ignore = "needs llvm-tblgen"]
fn the_dump_is_that_of_the_td_file() {
    assert_eq!(run(&mut ods(&here(), &["import", "Depot.td"])).stdout, SPEC);
}
