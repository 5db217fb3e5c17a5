//! The flags that `mlir-opt` has for what is read and printed.

use crate::run;

#[track_caller]
fn assert_prints(flags: &[&str], input: &str, present: &[&str], absent: &[&str]) {
    let outcome = run(flags, input);
    let all = outcome.output + &outcome.errors;
    assert!(outcome.succeeded, "{all}");
    present
        .iter()
        .for_each(|part| assert!(all.contains(part), "{part} is not in\n{all}"));
    absent
        .iter()
        .for_each(|part| assert!(!all.contains(part), "{part} is in\n{all}"));
}

#[test]
fn large_data_is_elided_or_printed_in_hexadecimal() {
    let input = r#""t.a"() {a = dense<[1, 2, 3]> : tensor<3xi8>, b = dense<7> : tensor<9xi8>,
        c = dense_resource<r> : tensor<1xi8>} : () -> ()
        {-# dialect_resources: {builtin: {r: "0x0100000007"}}, external_resources: {e: {k: true}} #-}"#;
    let elided = "dense_resource<__elided__> : tensor<3xi8>";
    assert_prints(
        &["--mlir-elide-elementsattrs-if-larger=2"],
        input,
        &[elided, "dense<7>"],
        &[],
    );
    assert_prints(
        &["--mlir-elide-elementsattrs-if-larger=3"],
        input,
        &[],
        &[elided],
    );
    let hex = "--mlir-print-elementsattrs-with-hex-if-larger";
    assert_prints(
        &[hex, "2"],
        input,
        &[r#"dense<"0x010203">"#, "dense<7>"],
        &[],
    );
    let long = format!(
        r#""t.a"() {{a = dense<[{}2]> : tensor<201xi8>}} : () -> ()"#,
        "1, ".repeat(200)
    );
    assert_prints(&[hex, "-1"], &long, &["1, 2]"], &[]);
    assert_prints(
        &["--mlir-elide-resource-strings-if-larger=14"],
        input,
        &["r: \"0x"],
        &[],
    );
    assert_prints(
        &["--mlir-elide-resource-strings-if-larger=13"],
        input,
        &["k: true"],
        &["builtin"],
    );
}

const NAMED: &str = r#"
%sum, %pair:2 = "t.a"() : () -> (i1, i1, i1) loc(fused["f":1:1, "my op"])
%7 = "t.b"(%pair#1) ({
^bb0(%x: i1 loc("1st")):
  %dead = unrealized_conversion_cast %x : i1 to i8 loc("my op")
}, {
^bb0(%x: i1):
}) : (i1) -> i1"#;

#[test]
fn values_keep_their_names_on_request() {
    let kept = ["%sum, %pair:2 = ", "%7 = \"t.b\"(%pair#1)", "%dead = "];
    assert_prints(&["--ods-keep-names"], NAMED, &kept, &["%x_"]);
    assert_prints(
        &["--ods-keep-names", "--mlir-print-op-generic"],
        NAMED,
        &kept,
        &["%x_"],
    );
    assert_prints(&["--ods-keep-names=false"], NAMED, &["%0:3 = "], &["%sum"]);
    // The outer value is named first, so the inner one has to give way.
    let clash = r#""t.a"() ({ %3 = "t.b"() : () -> i1 }) : () -> ()  %3 = "t.c"() : () -> i1"#;
    assert_prints(
        &["--ods-keep-names"],
        clash,
        &["%4 = \"t.b\"", "%3 = \"t.c\""],
        &[],
    );
}

#[test]
fn values_are_named_after_locations_or_uniquely() {
    let names = ["%my_op:3 = ", "^bb0(%_1st: i1)", "%my_op_0 = "];
    assert_prints(&["--mlir-use-nameloc-as-prefix"], NAMED, &names, &[]);
    assert_prints(
        &["--mlir-print-unique-ssa-ids"],
        NAMED,
        &["%arg0", "%arg1"],
        &[],
    );
    assert_prints(
        &["--mlir-print-skip-regions"],
        NAMED,
        &["module {...}"],
        &[],
    );
    assert_prints(
        &["--strip-debuginfo", "--mlir-print-debuginfo"],
        NAMED,
        &["loc(unknown)"],
        &["1st", "my op", "stdin"],
    );
}

#[test]
fn chunks_have_markers_of_ones_own() {
    let input = "module @a {}\n// ==\nmodule @a {}";
    assert_prints(&["--split-input-file=// =="], input, &["// -----\n"], &[]);
    assert_prints(
        &["--split-input-file=// ==", "--output-split-marker=cut"],
        input,
        &["\ncut\n"],
        &[],
    );
    assert!(!run(&["--split-input-file=false"], input.replace("==", "-----")).succeeded);
    assert!(run(&["--split-input-file=true"], input.replace("==", "-----")).succeeded);
}

#[test]
fn only_expected_diagnostics_count_on_request() {
    let flags = ["--verify-diagnostics=only-expected"];
    assert!(run(&flags, "nonsense").succeeded);
    assert!(!run(&flags, "// expected-error {{never}}").succeeded);
    assert!(!run(&["--verify-diagnostics=all"], "nonsense").succeeded);
    assert!(
        run(
            &["--verify-diagnostics=false"],
            "// expected-error {{never}}"
        )
        .succeeded
    );
}

#[test]
fn a_module_is_added_unless_that_is_declined() {
    let op = "\"t.a\"() : () -> ()\n";
    assert_prints(&["--no-implicit-module"], op, &[op], &["module"]);
    let errors = run(&["--no-implicit-module"], op.repeat(2)).errors;
    assert!(
        errors.contains("a single top-level operation, found: 2"),
        "{errors}"
    );
}

const NESTED: &str = r#"module @"../inner" { %0 = unrealized_conversion_cast to i1 }"#;
const PIPELINE: &str =
    "-p=builtin.module(builtin.module(cse,canonicalize{max-num-rewrites=5}),symbol-dce)";

#[test]
fn a_dumped_pipeline_reads_back() {
    let dumped = run(&[PIPELINE, "--dump-pass-pipeline"], "").errors;
    let text = dumped
        .strip_prefix("Pass Manager with 2 passes:\n")
        .unwrap();
    assert!(
        text.contains("\n    cse,\n") && text.contains("max-num-rewrites=5"),
        "{text}"
    );
    assert_eq!(
        run(&["-p", text, "--dump-pass-pipeline"], "").errors,
        dumped
    );
}

#[test]
fn dumps_are_chosen_by_pass_and_by_outcome() {
    let headings = |flags: &[&str]| {
        let errors = run(
            &[&[PIPELINE], flags].concat(),
            format!("module {{ {NESTED} }}"),
        )
        .errors;
        let headings = errors.lines().filter_map(|line| {
            line.strip_prefix("// -----// IR Dump ")?
                .strip_suffix(" //----- //")
        });
        Vec::from_iter(headings).join(", ")
    };
    assert_eq!(
        headings(&["--mlir-print-ir-before-all"]),
        "Before cse, Before canonicalize, Before symbol-dce"
    );
    assert_eq!(
        headings(&[
            "--mlir-print-ir-before=cse",
            "--mlir-print-ir-after=cse,symbol-dce"
        ]),
        "Before cse, After cse, After symbol-dce"
    );
    assert_eq!(
        headings(&["--mlir-print-ir-after-all", "--mlir-print-ir-after-change"]),
        "After cse"
    );
    assert_eq!(headings(&["--mlir-print-ir-after-failure"]), "");
    assert_eq!(
        headings(&["--mlir-print-ir-after=cse", "--mlir-print-ir-module-scope"]),
        "After cse ('builtin.module' operation: @../inner)"
    );
    assert!(
        run(&["--mlir-print-ir-after=cs"], "")
            .errors
            .contains("did you mean `cse`?")
    );
    let failing = [
        "--canonicalize=max-iterations=1 test-convergence",
        "--mlir-print-ir-after-failure",
    ];
    assert!(
        run(&failing, NESTED)
            .errors
            .contains("IR Dump After canonicalize Failed")
    );
}

#[test]
fn a_tree_of_dumps_stays_in_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let tree = format!("--mlir-print-ir-tree-dir={}", folder.path().display());
    let outcome = run(
        &[PIPELINE, "--mlir-print-ir-after-all", &tree],
        format!("module {{ {NESTED} }}"),
    );
    assert_eq!(outcome.errors, "");
    for file in [
        "1_symbol-dce",
        "builtin_module____inner/0_0_cse",
        "builtin_module____inner/0_1_canonicalize",
    ] {
        let path = folder
            .path()
            .join(format!("builtin_module_no-symbol-name/{file}.mlir"));
        assert!(
            std::fs::read_to_string(path)
                .unwrap()
                .contains("IR Dump After")
        );
    }
}

#[test]
fn canonicalize_takes_mlirs_options() {
    let input = r#""t.a"() ({ "t.end"() : () -> () ^unreachable: "t.gone"() : () -> () }) : () -> ()
        %0 = "t.b"() : () -> i1
        %1 = unrealized_conversion_cast %0 : i1 to i1
        "t.c"(%1) : (i1) -> ()"#;
    assert_prints(
        &["--canonicalize=region-simplify=aggressive"],
        input,
        &[],
        &["t.gone", "cast"],
    );
    assert_prints(
        &["--canonicalize=region-simplify=disabled max-num-rewrites=0"],
        input,
        &["t.gone", "cast"],
        &[],
    );
}
