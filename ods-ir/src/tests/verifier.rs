//! The verifier's messages, notes and order.

use std::sync::Arc;

use super::{find, function, new_op, parse};
use crate::{Context, Ir, OpId};

/// Each error and note as `LINE: MESSAGE`.
fn faults_of(ir: &Ir, root: OpId) -> Vec<String> {
    let errors = ir.verify(root).err().unwrap_or_default();
    let all = errors
        .iter()
        .flat_map(|error| std::iter::once(error).chain(error.notes()));
    all.map(|entry| {
        format!(
            "{}: {}",
            entry.position().map_or(0, |at| at.line),
            entry.message()
        )
    })
    .collect()
}

#[track_caller]
fn assert_faults(text: &str, expected: &[&str]) {
    let (ir, root) = parse(text);
    assert_eq!(faults_of(&ir, root), expected);
}

#[test]
fn blocks_end_in_terminators() {
    assert_faults(
        &function(""),
        &["1: empty block: expect at least a terminator"],
    );
    assert_faults(
        &function(r#"%0 = "k.neg"(%a) : (i32) -> i32"#),
        &[r#"2: block with no terminator, has %0 = "k.neg"(%arg0) : (i32) -> i32"#],
    );
    assert_faults(
        &function(r#""k.return"() : () -> ()  "t.x"() : () -> ()"#),
        &["2: 'k.return' op must be the last operation in the parent block"],
    );
    assert_faults(&function(r#""t.may_terminate"() : () -> ()"#), &[]);
}

#[test]
fn an_unregistered_op_needs_terminators_only_with_several_blocks() {
    assert_faults(
        r#""t.r"() ({ ^a: }, { "k.graph"() : () -> () }) : () -> ()"#,
        &[],
    );
    assert_faults(
        r#""t.r"() ({ "t.x"() : () -> () ^b: }) : () -> ()"#,
        &["1: empty block: expect at least a terminator"],
    );
}

#[test]
fn branches_are_last_and_match_their_targets() {
    let target = r#"^t(%x: i32): "k.return"() : () -> ()"#;
    for (branch, expected) in [
        (
            r#""t.br"()[^t] : () -> ()  "t.x"() : () -> ()"#,
            "2: operation with block successors must terminate its parent block",
        ),
        (
            r#""k.br"()[^t] : () -> ()"#,
            "2: branch has 0 operands for successor #0, but target block has 1",
        ),
        (
            r#""k.br"(%p)[^t] : (i1) -> ()"#,
            "2: type mismatch for bb argument #0 of successor #0",
        ),
        (
            r#""t.br"()[^entry] : () -> ()"#,
            "1: entry block of region may not have predecessors",
        ),
    ] {
        assert_faults(&function(&format!("{branch} {target}")), &[expected]);
    }
}

#[test]
fn a_branch_stays_in_its_region() {
    let (mut ir, root) = parse(
        r#""t.r"() ({ "t.br"()[^a] : () -> () ^a: "t.a"() : () -> () },
                    { "t.x"() : () -> () ^b: "t.b"() : () -> () }) : () -> ()"#,
    );
    let foreign = ir.parent_block(find(&ir, root, "t.b")).unwrap();
    ir.set_successor(find(&ir, root, "t.br"), 0, foreign);
    assert_eq!(
        faults_of(&ir, root),
        ["1: 't.br' op branching to block of a different region"]
    );
}

#[test]
fn some_regions_have_one_block() {
    let two_blocks = r#"({ "t.x"() : () -> () ^b: "t.x"() : () -> () }) : () -> ()"#;
    assert_faults(
        &format!(r#""k.graph"() {two_blocks}"#),
        &["1: 'k.graph' op expects graph region #0 to have 0 or 1 blocks"],
    );
    assert_faults(
        &format!(r#""k.scope"() {two_blocks}"#),
        &["1: 'k.scope' op expects region #0 to have 0 or 1 blocks"],
    );
    assert_faults(
        r#""k.scope"() ({ ^a: }) : () -> ()"#,
        &["1: 'k.scope' op expects a non-empty block"],
    );
}

const USE: &str = r#""t.use"(%a, %late) : (i32, i32) -> ()"#;
const DEFINE: &str = r#"%late = "t.def"() : () -> i32"#;

#[test]
fn a_dominance_error_says_where_the_definition_is() {
    let within = |ops: &str| format!(r#""t.r"() ({{ {ops} }}) : () -> ()"#);
    let end = r#""k.return"() : () -> ()"#;
    for (body, note) in [
        (
            format!("{USE}\n{DEFINE}"),
            "3: operand defined here (op in the same block)",
        ),
        (
            format!("{USE}\n^b: {DEFINE}"),
            "3: operand defined here (op in the same region)",
        ),
        (
            format!("{}\n{DEFINE}", within(USE)),
            "3: operand defined here (op in a parent region)",
        ),
        (
            format!("{USE}\n{}", within(DEFINE)),
            "3: operand defined here (op in a child region)",
        ),
        (
            format!("{}\n{}", within(USE), within(DEFINE)),
            "3: operand defined here (op is neither in a parent nor in a child region)",
        ),
        (
            format!("{USE}\n^b(%late: i32): {end}"),
            "1: operand defined as a block argument (block #1 in the same region)",
        ),
    ] {
        assert_faults(
            &function(&body),
            &["2: operand #1 does not dominate this use", note],
        );
    }
}

#[test]
fn graphs_and_unreachable_blocks_need_no_dominance() {
    for holder in ["k.graph", "t.unregistered"] {
        let body =
            format!(r#""{holder}"() ({{ {USE} {DEFINE} }}) : () -> ()  "t.end"() : () -> ()"#);
        assert_faults(&function(&body), &[]);
    }
    assert_faults(
        &function(&format!(r#""t.end"() : () -> () ^dead: {USE} {DEFINE}"#)),
        &[],
    );
}

#[test]
fn an_isolated_op_uses_nothing_from_outside() {
    let inner = function(&format!(r#""t.r"() ({{ {USE} }}) : () -> ()"#));
    assert_faults(
        &format!("{DEFINE}\n{inner}"),
        &[
            "3: 't.use' op using value defined outside the region",
            "2: required by region isolation constraints",
        ],
    );
}

#[test]
fn symbols_are_unique_visible_and_in_a_table() {
    let declare = |properties: &str| {
        format!(r#""k.func"() <{{sym_name = "g"{properties}}}> ({{}}) : () -> ()"#)
    };
    let private = declare(r#", sym_visibility = "private""#);
    assert_faults(
        &format!("{private}\n{private}"),
        &[
            "2: redefinition of symbol named 'g'",
            "1: see existing symbol definition here",
        ],
    );
    assert_faults(
        &declare(r#", sym_visibility = "secret""#),
        &[
            r#"1: 'k.func' op visibility expected to be one of ["public", "private", "nested"], but got "secret""#,
        ],
    );
    assert_faults(
        &function(&format!(r#"{private} "t.end"() : () -> ()"#)),
        &["2: 'k.func' op symbol's parent must have the SymbolTable trait"],
    );
}

#[test]
fn the_nearest_table_checks_symbol_users() {
    let call = |callee| {
        function(&format!(
            r#""k.call"() <{{callee = {callee}}}> : () -> ()  "t.end"() : () -> ()"#
        ))
    };
    assert_faults(&call("@f"), &[]);
    assert_faults(&call("@g"), &["2: 'k.call' op has no callee"]);
    assert_faults(
        &format!("module @g {{ {} }}", call("@g")),
        &["2: 'k.call' op has no callee"],
    );
}

#[test]
fn each_isolated_op_reports_after_its_siblings() {
    let empty = function("").replace('\n', " ");
    let undominated = function(&format!("{USE} {DEFINE}")).replace('\n', " ");
    // The three also share a name, which is not reached.
    assert_faults(
        &format!("{undominated}\n{empty}\nmodule {{ {empty} }}"),
        &[
            "1: operand #1 does not dominate this use",
            "1: operand defined here (op in the same block)",
            "2: empty block: expect at least a terminator",
            "3: empty block: expect at least a terminator",
        ],
    );
    assert_faults(
        &format!("{empty}\n\"k.scope\"() ({{ ^a: }}) : () -> ()"),
        &["2: 'k.scope' op expects a non-empty block"],
    );
}

#[test]
fn a_built_op_must_be_of_a_dialect_that_is_allowed() {
    let mut ir = Ir::new(Arc::new(Context::new()));
    let unknown = ir.create_op(new_op(&ir, "t.x"));
    assert!(
        faults_of(&ir, unknown)[0].starts_with("0: 't.x' op created with unregistered dialect")
    );
    let misspelt = ir.create_op(new_op(&ir, "builtin.x"));
    assert_eq!(
        faults_of(&ir, misspelt),
        [
            "0: unregistered operation 'builtin.x' found in dialect ('builtin') that does not allow unknown operations"
        ]
    );
}
