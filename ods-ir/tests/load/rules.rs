//! What rules and conversions do when they run.

use ods_ir::load::Spec;
use ods_ir::pass::PassRegistry;
use ods_ir::{Context, Ir, PrintOptions, Source};

fn parsed(rules: &str, text: &str) -> (Ir, ods_ir::OpId) {
    let mut context = Context::new();
    context.allow_unregistered_dialect("t");
    let user = Spec::new("r.ods", format!("dialect r; use d::D;\n{rules}"));
    context
        .load([Spec::new("d.ods", include_str!("rules.ods")), user])
        .unwrap();
    Ir::parse(context.into(), Source::new("in.mlir", text)).unwrap()
}

/// The text after `canonicalize`, or after the pass `pp` if `rules` declare it, or else the errors.
/// The trace comes second.
fn traced(rules: &str, text: &str, options: &PrintOptions) -> (String, String) {
    let (mut ir, module) = parsed(rules, text);
    let mut registry = PassRegistry::new();
    registry.register_spec_passes(&ir);
    let name = if rules.contains("\"pp\"") {
        "pp"
    } else {
        "canonicalize"
    };
    let mut passes = registry
        .parse_pipeline(&format!("builtin.module({name})"))
        .unwrap();
    ir.verify(module).unwrap();
    let mut run = |ir: &mut Ir| {
        let mut printed = Vec::new();
        match passes.run(ir, module) {
            Ok(_) => ir.print(module, options, &mut printed).unwrap(),
            Err(errors) => printed = errors.to_string().into_bytes(),
        }
        String::from_utf8(printed).unwrap()
    };
    // Without a trace, rules are ruled out together and not tried one by one.
    let untraced = run(&mut ir.clone());
    ir.trace_rules();
    assert_eq!(run(&mut ir), untraced);
    (untraced, ir.take_rule_trace().to_string())
}

#[track_caller]
fn assert_gives(rules: &str, text: &str, wanted: &[&str]) {
    let (found, trace) = traced(rules, text, &PrintOptions::new());
    assert!(
        wanted.iter().all(|wanted| found.contains(wanted)),
        "{found}\n{trace}"
    );
}

/// A function from `%x` and `%y` of one type to `%r`.
fn function(ty: &str, body: &str) -> String {
    format!("d.func @f(%x: {ty}, %y: {ty}) -> {ty} {{\n{body}\nd.return %r : {ty}\n}}")
}

#[test]
fn constants_compute_as_their_type_does() {
    let rule = "rule Sub(Sub($x, const $a), const $b) => Add($x, const($a * $b + 1));";
    for (ty, a, b, wanted) in [
        ("i8", "16", "17", "d.k 17 : i8"),
        (
            "i128",
            "18446744073709551616",
            "2",
            "d.k 36893488147419103233 : i128",
        ),
        ("f32", "0.5", "3.0", "d.k 2.500000e+00 : f32"),
        (
            "vector<2xi8>",
            "dense<2>",
            "dense<3>",
            "d.k dense<7> : vector<2xi8>",
        ),
        ("vector<2xi8>", "dense<[1, 2]>", "dense<3>", "d.sub"),
    ] {
        let body = format!(
            "%a = d.k {a} : {ty}  %b = d.k {b} : {ty}  %0 = d.sub %x, %a : {ty}  %r = d.sub %0, %b : {ty}"
        );
        assert_gives(rule, &function(ty, &body), &[wanted]);
    }
}

#[test]
fn a_rule_that_builds_only_constants_is_a_fold() {
    let rules =
        "rule Sub($x, $x) => const 0; rule Neg(Neg($x)) => $x; rule Neg($x) => Sub(const 0, $x);";
    let body = "%0 = d.sub %x, %x : i8  %1 = d.neg %0 : i8  %r = d.neg %1 : i8";
    let (ir, module) = parsed(rules, &function("i8", body));
    let ops = ir
        .walk(module, ods_ir::Order::Pre)
        .filter(|&op| !ir.results(op).is_empty());
    let ops: Vec<_> = ops.collect();
    let zero = ods_ir::Attribute::integer(&ir, ods_ir::Type::I8, 0);
    let folded = ops.iter().map(|&op| Some(ir.fold(op)?.results()[0]));
    assert_eq!(
        Vec::from_iter(folded),
        [Some(zero.into()), None, Some(ir.results(ops[0])[0].into())]
    );
}

#[test]
fn a_number_is_used_only_where_it_fits() {
    let rule = "rule Neg($x: I<$n>) => Abs(Add($x, const($n + 4)), level: $n);";
    assert_gives(
        rule,
        &function("i8", "%r = d.neg %x : i8"),
        &["d.k 12 : i8", "{level = 8 : i8}"],
    );
    for ty in ["i2", "i200"] {
        assert_gives(
            rule,
            &function(ty, &format!("%r = d.neg %x : {ty}")),
            &["d.neg"],
        );
    }
}

#[test]
fn types_that_only_may_agree_are_tested() {
    let rules = "rule Neg($x) => Narrow($x); rule Cast($x) => $x;";
    assert_gives(
        rules,
        &function("i32", "%0 = d.cast %x : i32 to i32  %r = d.neg %0 : i32"),
        &["d.narrow %arg0"],
    );
    assert_gives(
        rules,
        &function(
            "i64",
            "%0 = d.cast %x : i64 to i8  %1 = d.cast %0 : i8 to i64  %r = d.neg %1 : i64",
        ),
        &["d.neg %1"],
    );
}

#[test]
fn rules_keep_their_order_across_the_orders_of_operands() {
    let rules = "rule Add(Neg($a), $b) => Sub($b, $a); rule Add(Abs($a), _) => $a;";
    assert_gives(
        rules,
        &function(
            "i8",
            "%0 = d.abs %x : i8  %1 = d.neg %y : i8  %r = d.add %0, %1 : i8",
        ),
        &["d.sub %0, %arg1"],
    );
}

#[test]
fn an_attribute_that_is_not_named_must_say_nothing() {
    let text = function("i8", "%r = d.abs %x {level = 2 : i8} : i8");
    assert_gives("rule Abs($x) => $x;", &text, &["d.abs"]);
    assert_gives("rule Abs($x, ..) => $x;", &text, &["d.return %arg0"]);
    let text = function("i8", r#"%r = "t.id"(%x) {mode = 1, t.note} : (i8) -> i8"#);
    assert_gives(r#"rule "t.id"($x) => Neg($x);"#, &text, &["t.id"]);
    assert_gives(
        r#"rule "t.id"($x, mode: 1) => Neg($x);"#,
        &text,
        &["d.neg %arg0 {t.note}"],
    );
}

#[test]
fn only_a_new_op_gets_the_attributes_and_locations() {
    let text = function(
        "i8",
        "%0 = d.neg %x : i8 loc(\"a\")  %r = d.abs %0 {t.note} : i8 loc(\"b\")",
    );
    let options = PrintOptions::new().debug_info(true).local_scope(true);
    let found = traced("rule Abs(Neg($x)) => Abs($x);", &text, &options).0;
    assert!(
        found.contains(r#"d.abs %arg0 {t.note} : i8 loc(fused["b", "a"])"#),
        "{found}"
    );
    let found = traced("rule Abs($n @ Neg(_)) => $n;", &text, &options).0;
    assert!(found.contains(r#"d.neg %arg0 : i8 loc("a")"#), "{found}");
}

#[test]
fn an_op_with_effects_is_not_moved() {
    let rules = "rule Store(Load()) => []; rule Sub(Load(), Load()) => const 0;";
    let with = |between: &str| {
        function(
            "i32",
            &format!(
                "%0 = d.load  {between}  d.store %0  %1 = d.load  {between}  %2 = d.load  %r = d.sub %1, %2 : i32"
            ),
        )
    };
    assert_gives(rules, &with(""), &["{\n    %0 = d.k 0 : i32\n    d.return"]);
    assert_gives(rules, &with("d.store %x"), &["d.store %0", "d.sub"]);
}

#[test]
fn a_cycle_in_a_graph_region_is_left_alone() {
    let rules = "rule Neg(Neg($x)) => $x; rule Abs(Abs($x)) => Abs($x);";
    for op in ["d.neg", "d.abs"] {
        let text = format!(
            r#"%a = {op} %b : i8  %b = {op} %a : i8  %c = {op} %b : i8  "t.use"(%c) : (i8) -> ()"#
        );
        assert_gives(
            rules,
            &text,
            &[&format!("%0 = {op} %1"), &format!("%1 = {op} %0")],
        );
    }
    let later = r#"%a = d.neg %b : i8  %b = d.neg %c : i8  %c = "t.in"() : () -> i8  "t.use"(%a) : (i8) -> ()"#;
    assert_gives(rules, later, &["\"t.use\"(%0)"]);
}

#[test]
fn rules_that_undo_each_other_are_named() {
    let rules = "rule Neg($x) => Abs($x);\nrule Abs($x) => Neg($x);";
    assert_gives(
        rules,
        &function("i8", "%r = d.neg %x : i8"),
        &[
            "still being rewritten",
            "r.ods:2, `Neg($x) => Abs($x)`",
            "r.ods:3",
        ],
    );
    let rules = format!("conversion P \"pp\" from d {{ keep ..; {rules} }}");
    assert_gives(
        &rules,
        &function("i8", "%r = d.neg %x : i8"),
        &["still being converted", "the rule at r.ods:"],
    );
}

#[test]
fn a_trace_says_what_applied_and_why_the_rest_did_not() {
    let rules = "rule Add(Neg($a), const 0) => $a;\nrule Add($a, $b) when uses($a) = 7 => $b;\nrule Add($a, _) => $a;";
    let trace = traced(
        rules,
        &function("i8", "%0 = d.neg %x : i8  %r = d.add %y, %0 : i8"),
        &PrintOptions::new(),
    )
    .1;
    for wanted in [
        "r.ods:2, `Add(Neg($a), const 0) => $a`, does not apply: `a` is not a constant",
        "does not apply: `uses($a) = 7` does not hold",
        "in.mlir:2:26: remark: applied the rule at r.ods:4",
    ] {
        assert!(trace.contains(wanted), "{trace}");
    }
}

#[test]
fn a_rule_with_a_missing_hook_does_not_apply() {
    let rules =
        "function f(x: Value) -> Bool hook; rule Neg($x) when !f($x) => $x; rule Neg(_) => hook;";
    assert_gives(rules, &function("i8", "%r = d.neg %x : i8"), &["d.neg"]);
}

const TYPES: &str = "type Pair<$a, $b> => [$a, $b]; type Bus<$n> => I<$n>; type Token => [];";

fn conversion(body: &str) -> String {
    format!("conversion P \"pp\" from d {{ {TYPES} {body} }}")
}

#[test]
fn signatures_branches_and_regions_follow_their_types() {
    let text = r#"
        d.func @f(%p: !d.pair<i1, !d.bus<3>> {t.a}, %t: !d.token, %v: vector<2x!d.bus<5>>, %c: i1) -> !d.pair<i1, !d.bus<3>> {
          d.fork %c, ^a(%t, %p : !d.token, !d.pair<i1, !d.bus<3>>), ^b(%v : vector<2x!d.bus<5>>)
        ^a(%u: !d.token, %q: !d.pair<i1, !d.bus<3>>):
          %0 = "d.scope"() ({ d.return %q : !d.pair<i1, !d.bus<3>> }) : () -> !d.pair<i1, !d.bus<3>>
          d.return %0 : !d.pair<i1, !d.bus<3>>
        ^b(%w: vector<2x!d.bus<5>>):
          %1 = d.neg %w : vector<2x!d.bus<5>>
          d.return %p : !d.pair<i1, !d.bus<3>>
        }"#;
    assert_gives(
        &conversion("keep ..; rule Scope(body: $body) => Island(body: $body);"),
        text,
        &[
            "@f(%arg0: i1 {t.a}, %arg1: i3 {t.a}, %arg2: vector<2xi5>, %arg3: i1) -> (i1, i3)",
            "^bb1(%arg0, %arg1 : i1, i3), ^bb2(%arg2 : vector<2xi5>)",
            ":2 = \"d.island\"()",
            "d.return %0, %1 : i1, i3",
            ": vector<2xi5>\n    d.return %arg0, %arg1",
        ],
    );
}

#[test]
fn a_pattern_of_a_conversion_spans_ops_that_are_not_converted_yet() {
    let rules = conversion(
        r#"keep ..; rule Neg(Abs($x)) => "t.fused"($x); rule Neg($x) => Abs($x); rule Abs($x) => "t.abs"($x);"#,
    );
    let body = "%0 = d.abs %x : !d.bus<4>  %1 = d.neg %0 : !d.bus<4>  %r = d.neg %1 : !d.bus<4>";
    assert_gives(
        &rules,
        &function("!d.bus<4>", body),
        &["%0 = \"t.fused\"(%arg0) : (i4) -> i4\n    %1 = \"t.abs\"(%0)"],
    );
}

#[test]
fn what_cannot_be_converted_is_named() {
    let pair = "!d.pair<i1, i2>";
    let negated = function(pair, &format!("%r = d.neg %x : {pair}"));
    let missing = "'d.neg' op still needs operand #0 as '!d.pair<i1, i2>', which converts to 'i1', 'i2'; a rule for 'd.neg' is missing";
    assert_gives(&conversion("keep ..;"), &negated, &[missing]);
    assert_gives(
        &format!("partial {}", conversion("keep ..;")),
        &negated,
        &["%arg0, %arg1 : i1, i2 to !d.pair<i1, i2>"],
    );
    let refusal = [
        "failed to legalize operation 'd.neg'",
        "does not apply: `x` is not `I8`",
    ];
    assert_gives(
        &conversion("keep ..; rule Neg($x: I8) => $x;"),
        &negated,
        &refusal,
    );
    assert_gives(
        &conversion("keep ..;"),
        "d.func @f(tuple<!d.token>)",
        &["the '!d.token' inside it converts to 0 types"],
    );
    assert_gives(
        &conversion("keep ..; type I<$n> => I<$n + 1>;"),
        "d.func @f(i1)",
        &["still being converted after 256 steps"],
    );
}
