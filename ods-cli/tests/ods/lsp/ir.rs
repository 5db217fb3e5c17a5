//! The server on `.mlir` files.

use serde_json::json;

use super::editing;

const CALC: &str = "dialect calc;
/// A pile of things.
type Pile;
/// Turns a number around.
op Neg { operand x: I32; result y: I32; format $x attr-dict; }
op Odd { attr n: I64Attr; result y: AnyType; format custom<Odd>($n, type($y)) attr-dict; }
op Even { verify; format attr-dict; }
";

const PROGRAM: &str = r#"#map = affine_map<(d0) -> (d0)>
module @outer {
  func.func private @twice(%n: i64)
}
func.func @twice(%n: i32, %p: !calc.pile) -> i32 {
  cf.br ^late
^early(%e: i32):
  %pair:2 = "t.pair"(%l) {m = #map, to = @outer::@twice} : (i32) -> (i32, f32) loc("a.py":1:1)
  "t.use"(%pair#1) : (f32) -> ()
  return %e : i32
^late:
  %l = calc.neg %n
  cf.br ^early(%l : i32)
}
func.func @main(%n: index, %p: !calc.pile) {
  scf.for %i = %n to %n step %n {
    %r = "t.first"(%i) : (index) -> i32
    %s = func.call @twice(%r, %p) : (i32, !calc.pile) -> i32
  }
  %w = tf_executor.graph {
    %v, %done = tf_executor.island wraps "tf.Const"() : () -> tensor<f32>
    tf_executor.fetch %v : tensor<f32>
  }
  return
}
"#;

#[test]
fn each_chunk_has_its_errors_less_those_that_it_expects() {
    let text = "%a = arith.constant 1 : i32\n%b = arith.adi %a, %a : i32
// -----
func.func @f(%x: f32) -> i32 {
  return %x : f32 loc(\"elsewhere.py\":9:9)
}
// -----
// expected-error @below {{undeclared SSA value}}
\"t.a\"(%ghost) : (i1) -> ()
// -----
\"t.a\"() : () -> () // expected-error {{nothing}}
";
    let (_folder, mut client) = editing(&[("a.mlir", text)]);
    let problems = client.problems("a.mlir");
    assert_eq!(problems.len(), 3, "{problems:#?}");
    assert!(
        problems[0].starts_with("error: %b = «arith.adi» %a"),
        "{problems:#?}"
    );
    assert!(
        problems[1].starts_with("error: «return» %x : f32"),
        "{problems:#?}"
    );
    assert!(
        problems[2].starts_with("error: ") && problems[2].ends_with("\"nothing\" was not produced")
    );
    assert_eq!(client.quickly_fixed("a.mlir"), text.replace("adi", "addi"));

    client.replace("a.mlir", "%a = ", "// flags: --canonicalize\n%a = ");
    assert!(client.problems("a.mlir")[2].starts_with("info: "));
}

#[test]
fn an_edit_to_a_spec_changes_the_errors_of_its_ir() {
    let (folder, mut client) = editing(&[("a.mlir", PROGRAM), ("src/calc.ods", CALC)]);
    assert_eq!(client.problems("a.mlir"), [""; 0]);
    client.open("src/calc.ods", CALC);
    client.replace("src/calc.ods", "x: I32", "x: F32");
    assert!(client.problems("a.mlir")[0].starts_with("error: %l = calc.neg «%n»: use of value"));
    client.replace("src/calc.ods", "x: F32", "x: ");
    assert_eq!(
        client.problems("a.mlir"),
        ["info: %l = «calc.neg» %n: `calc.neg` is not checked: the spec of `calc` has errors"]
    );
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": client.uri("src/calc.ods") } }),
    );
    assert_eq!(client.problems("a.mlir"), [""; 0]);

    std::fs::remove_file(folder.path().join("src/calc.ods")).unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert!(client.problems("a.mlir")[0].contains("not found for custom op"));
}

#[test]
fn a_spec_may_take_the_place_of_a_shipped_one() {
    let arith = include_str!("../../../../dialects/src/arith/arith.ods");
    let text = "func.func @f() {\n  \"arith.mine\"() : () -> ()\n  return\n}";
    let (_folder, mut client) = editing(&[("a.mlir", text), ("arith.ods", arith)]);
    assert_eq!(client.problems("a.mlir").len(), 1);
    client.open("arith.ods", &format!("{arith}\nop Mine;"));
    assert_eq!(client.problems("a.mlir"), [""; 0]);
}

#[test]
fn an_op_that_needs_a_hook_is_not_checked_and_the_rest_is() {
    let text = "func.func @f() -> i64 {
  %a = calc.odd anything [goes
      here] : i32
  %b = calc.neg %a
  return %b : i32
}
// -----
calc.even // expected-error {{what the hook says}}
";
    let (_folder, mut client) = editing(&[("a.mlir", text), ("calc.ods", CALC)]);
    let problems = client.problems("a.mlir");
    assert_eq!(problems.len(), 3, "{problems:#?}");
    assert!(
        problems[0].starts_with("info: %a = «calc.odd» anything [goes: `calc.odd` is not checked")
    );
    assert!(
        problems[1].starts_with("error: «return» %b"),
        "{problems:#?}"
    );
    assert!(problems[2].starts_with("info: calc.even"), "{problems:#?}");
    assert_eq!(
        client.hover("a.mlir", "return ¦%b"),
        "```mlir\n%b : i32\n```\n"
    );
}

#[test]
fn an_op_that_may_be_defined_in_rust_is_not_checked() {
    let text = "%a = calc.extra 7\n%b = calc.neg %a\n\"calc.extra\"(%b) : (i32) -> ()";
    let derive = "#[derive(Dialect)] #[ods(spec = \"calc.ods\", ops(Extra))] struct Calc;";
    let (folder, mut client) = editing(&[("a.mlir", text), ("calc.ods", CALC), ("Cargo.toml", "")]);
    assert!(client.problems("a.mlir")[0].starts_with("error: %a = «calc.extra»"));
    std::fs::write(folder.path().join("lib.rs"), derive).unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    let problems = client.problems("a.mlir");
    assert!(
        problems.len() == 2 && problems.iter().all(|it| it.starts_with("info: ")),
        "{problems:?}"
    );
}

#[test]
fn a_name_leads_to_its_definition_even_if_the_file_is_broken() {
    let (_folder, mut client) = editing(&[("a.mlir", PROGRAM), ("calc.ods", CALC)]);
    let nested = client.definition("a.mlir", "::@tw¦ice");
    assert_eq!(nested, "a.mlir: func.func private «@twice»(%n: i64)");
    assert!(
        client
            .definition("a.mlir", "¦return %e")
            .starts_with("func.ods: op «Return»")
    );
    for _ in 0..2 {
        for (piece, expected) in [
            ("neg %¦n", "a.mlir: func.func @twice(«%n»: i32"),
            ("step %n¦", "a.mlir: func.func @main(«%n»: index"),
            ("pair\"(¦%l", "a.mlir: «%l» = calc.neg"),
            ("%pair#¦1", "a.mlir: «%pair»:2 ="),
            ("return ¦%e", "a.mlir: ^early(«%e»: i32):"),
            ("first\"(¦%i", "a.mlir: scf.for «%i» ="),
            ("fetch ¦%v", "a.mlir: «%v», %done ="),
            ("br ¦^late", "a.mlir: «^late»:"),
            ("br ¦^early", "a.mlir: «^early»(%e"),
            ("call ¦@twice", "a.mlir: func.func «@twice»(%n: i32"),
            ("m = ¦#map", "a.mlir: «#map» ="),
            ("calc.¦neg", "calc.ods: op «Neg»"),
            ("!calc.¦pile", "calc.ods: type «Pile»;"),
            ("¦cf.br", "cf.ods: op «Branch» \"br\""),
        ] {
            let found = client.definition("a.mlir", piece);
            assert!(found.starts_with(expected), "{piece}: {found}");
        }
        client.replace("a.mlir", "module @outer", "? module @outer");
    }
}

#[test]
fn hover_gives_a_values_type_and_an_ops_docs() {
    let text = format!("\"t.a\"() : () -> ()\n// -----\n{PROGRAM}");
    let (_folder, mut client) = editing(&[("a.mlir", &text), ("calc.ods", CALC)]);
    for (piece, expected) in [
        ("neg ¦%n", "%n : i32"),
        ("first\"(¦%i", "%i : index"),
        ("¦%pair:2", "%pair : i32, f32"),
        ("¦%pair#1", "%pair#1 : f32"),
        ("¦%done", "%done : !tf_executor.control"),
        ("calc.¦neg", "Turns a number around."),
        ("!calc.¦pile", "A pile of things."),
        ("¦scf.for", "ForOp::new("),
    ] {
        let shown = client.hover("a.mlir", piece);
        assert!(shown.contains(expected), "{piece}: {shown}");
    }
}
