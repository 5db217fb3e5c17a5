//! Pipelines: their text, their nesting, and what happens around each pass.

use super::{find, parse};
use crate::pass::{Instruments, Pass, PassManager, PassOption, PassRegistry};
use crate::{Diagnostic, Diagnostics, Ir, OpId, PrintOptions};

const FUNCTIONS: &str = r#"
    "k.func"() <{sym_name = "f"}> ({ "k.return"() : () -> () }) : () -> ()
    "k.func"() <{sym_name = "g"}> ({ "k.return"() : () -> () }) : () -> ()
    module @inner { "k.func"() <{sym_name = "h"}> ({ "k.return"() : () -> () }) : () -> () }
    "t.plain"() : () -> ()
"#;

/// Remarks on the op that it runs on, and then does what `action` says.
#[derive(Clone, Default)]
struct Probe {
    on_functions: bool,
    text: String,
    loud: bool,
    times: u8,
    action: String,
}

impl Pass for Probe {
    fn name(&self) -> &'static str {
        if self.on_functions {
            "function-probe"
        } else {
            "probe"
        }
    }

    fn description(&self) -> &'static str {
        "Say where it ran"
    }

    fn anchor(&self) -> Option<&'static str> {
        self.on_functions.then_some("k.func")
    }

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new("text", "What to say", &mut self.text),
            PassOption::new("loud", "Whether to shout", &mut self.loud),
            PassOption::new("times", "How many marks to shout with", &mut self.times),
            PassOption::new("action", "What to do then", &mut self.action),
        ]
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, report: &mut Diagnostics) -> Result<(), Diagnostics> {
        let marks = "!".repeat(if self.loud { self.times.into() } else { 0 });
        let message = format!(
            "{}@{}{marks}",
            self.text,
            ir.symbol_name(op).unwrap_or("top")
        );
        report.push(Diagnostic::remark(ir.location(op), message));
        match self.action.as_str() {
            "fail" => return Err(ir.error_at(op, "no").into()),
            "fail-silently" => return Err(Diagnostics::new()),
            "break" => ir.erase_op(find(ir, op, "k.return")),
            "erase" => ir.erase_op(op),
            "rename" => ir.set_attribute(op, "sym_name", crate::Attribute::string(ir, "same")),
            _ => {}
        }
        Ok(())
    }
}

fn registry() -> PassRegistry {
    let mut registry = PassRegistry::new();
    for on_functions in [false, true] {
        registry.register(Probe {
            on_functions,
            times: 1,
            ..Probe::default()
        });
    }
    registry
}

fn outcome(mut manager: PassManager, mut instruments: Instruments<'_>) -> Result<String, String> {
    let (mut ir, root) = parse(FUNCTIONS);
    let show = |all: Diagnostics| {
        all.iter()
            .map(Diagnostic::message)
            .collect::<Vec<_>>()
            .join(", ")
    };
    manager
        .run_with(&mut ir, root, &mut instruments)
        .map(show)
        .map_err(show)
}

fn pipeline(entries: &str) -> PassManager {
    registry()
        .parse_pipeline(&format!("builtin.module({entries})"))
        .unwrap()
}

fn run(entries: &str) -> Result<String, String> {
    outcome(pipeline(entries), Instruments::new())
}

#[test]
fn a_nested_pipeline_runs_whole_on_each_op_directly_within() {
    assert_eq!(
        run(" k.func ( probe{text=1} , function-probe{text=2} ), probe{text=3}").unwrap(),
        "1@f, 2@f, 1@g, 2@g, 3@top"
    );
    assert_eq!(run("builtin.module(k.func(probe))").unwrap(), "@h");
    assert_eq!(run("any(probe)").unwrap(), "@f, @g, @inner");
    assert_eq!(run("any(function-probe)").unwrap(), "@f, @g");
    assert_eq!(run("").unwrap(), "");
}

#[test]
fn an_added_pass_nests_by_its_anchor() {
    let mut manager = PassManager::new();
    manager.add_boxed(registry().create("function-probe", "text=1").unwrap());
    manager.add(Probe::default());
    assert_eq!(
        outcome(manager, Instruments::new()).unwrap(),
        "1@f, 1@g, @top"
    );
}

#[test]
fn options_are_typed_and_may_be_quoted() {
    assert_eq!(
        run(r#"probe{loud times=3 text="a, (b}"}"#).unwrap(),
        "a, (b}@top!!!"
    );
    assert_eq!(
        run("probe{text={a {b}} loud=1}, probe{loud=false}").unwrap(),
        "a {b}@top!, @top"
    );
    let registry = registry();
    let probe = registry.passes().find(|pass| pass.name == "probe").unwrap();
    assert_eq!(
        (probe.options[2].name, probe.options[2].default.as_str()),
        ("times", "1")
    );
}

#[test]
fn a_bad_pipeline_is_explained() {
    let deep = "any(".repeat(100);
    for (text, expected) in [
        (
            "cse",
            "a pass pipeline starts with the op that it runs on, as in `builtin.module(cse)`",
        ),
        (
            "any(canonicalise)",
            "there is no pass `canonicalise`; did you mean `canonicalize`?",
        ),
        ("any(xyzzy)", "there is no pass `xyzzy`"),
        (
            "any(probe{lowd})",
            "pass `probe` has no option `lowd`; did you mean `loud`?",
        ),
        (
            "any(probe{z})",
            "pass `probe` has no option `z`; it has `text`, `loud`, `times`, `action`",
        ),
        ("any(cse{z})", "pass `cse` has no option `z`; it has none"),
        (
            "any(probe{times})",
            "invalid option `times` of pass `probe`: write `times=VALUE`",
        ),
        (
            "any(probe{times=x})",
            "invalid option `times=x` of pass `probe`: invalid digit found in string",
        ),
        (
            "any(probe{loud)",
            "expected `}` after `any(probe{loud)` in the pass pipeline",
        ),
        (
            "any(cse",
            "expected `,` or `)` after `any(cse` in the pass pipeline",
        ),
        (
            "any(,)",
            "expected a pass, an op's name or `)` after `any(` in the pass pipeline",
        ),
        (
            "any(cse))",
            "expected nothing more after `any(cse)` in the pass pipeline",
        ),
        (&deep, "the pass pipeline nests deeper than the limit of 64"),
        (
            "builtin.module(function-probe)",
            "pass `function-probe` runs on `k.func` and not on `builtin.module`; \
             did you mean `k.func(function-probe)`?",
        ),
    ] {
        assert_eq!(
            registry().parse_pipeline(text).unwrap_err().to_string(),
            expected
        );
    }
}

#[test]
fn a_pipeline_needs_the_right_op() {
    let manager = registry().parse_pipeline("k.func(cse)").unwrap();
    assert_eq!(
        outcome(manager, Instruments::new()).unwrap_err(),
        "can't run 'k.func' pass manager on 'builtin.module' op"
    );
    assert_eq!(
        run("t.plain(cse)").unwrap_err(),
        "'t.plain' op cannot have passes of its own, because it is not isolated from above"
    );
}

#[test]
fn a_failure_ends_the_pipeline_after_the_sibling_ops() {
    assert_eq!(
        run("k.func(probe{action=fail}, probe), probe").unwrap_err(),
        "@f, no, @g, no"
    );
    assert_eq!(
        run("probe{action=fail-silently}").unwrap_err(),
        "@top, pass `probe` failed"
    );
    assert_eq!(
        run("probe{action=erase}").unwrap_err(),
        "@top, pass `probe` erased the op that it ran on"
    );
}

#[test]
fn what_a_pass_leaves_is_verified() {
    let breaking = "probe{action=break}, probe";
    assert_eq!(
        run(breaking).unwrap_err(),
        "@top, empty block: expect at least a terminator"
    );
    assert_eq!(
        outcome(pipeline(breaking), Instruments::new().verify_each(false)).unwrap(),
        "@top, @top"
    );
    assert_eq!(
        run("k.func(probe{action=rename})").unwrap_err(),
        "@f, @g, redefinition of symbol named 'same'"
    );
}

#[test]
fn prints_the_op_after_each_pass() {
    let mut dump = Vec::new();
    let instruments = Instruments::new().print_after_all(&mut dump, &PrintOptions::new());
    outcome(
        pipeline("builtin.module(k.func(cse, probe{action=fail}))"),
        instruments,
    )
    .unwrap_err();
    let function =
        "\"k.func\"() <{sym_name = \"h\"}> ({\n  \"k.return\"() : () -> ()\n}) : () -> ()\n\n";
    assert_eq!(
        String::from_utf8(dump).unwrap(),
        format!(
            "// -----// IR Dump After cse //----- //\n{function}\
             // -----// IR Dump After probe Failed //----- //\n{function}"
        )
    );
}

#[test]
fn times_each_entry_once() {
    let (mut ir, root) = parse(FUNCTIONS);
    let mut instruments = Instruments::new().timing(true);
    pipeline("k.func(cse, canonicalize), cse")
        .run_with(&mut ir, root, &mut instruments)
        .unwrap();
    let table = instruments.timings().unwrap().to_string();
    let labels: Vec<_> = table
        .lines()
        .filter_map(|row| Some(row.split_once("%)  ")?.1))
        .collect();
    assert_eq!(
        labels,
        [
            "'k.func' pipeline",
            "  cse",
            "  canonicalize",
            "cse",
            "all passes"
        ]
    );
    assert!(Instruments::new().timings().is_none());
}
