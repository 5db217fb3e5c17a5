//! A loaded spec does what the compiled one does, wherever no hook has a say.

use ods_ir::load::Spec;
use ods_ir::opt::Tool;
use ods_ir::testing::{check_random_ops, check_random_ops_of};
use ods_ir::{Context, Dialect};

use crate::foreign::Guest;
use crate::frozen::base::Base;
use crate::frozen::every::Every;
use crate::frozen::rare::Rare;
use crate::frozen::spelled::Spelled;
use crate::pitfalls::Pitfalls;

/// What the programs call the items of `every.ods` whose hooks can refuse them, and the op that Rust defines.
const CHECKED_BY_HOOKS: [&str; 9] = [
    "every.twice",
    "every.less",
    "every.widen",
    "every.loop",
    "every.call",
    "every.range",
    "every.pair",
    "even =",
    "even>",
];

/// What the tool prints, and its errors.
fn outcome(is_loaded: bool, flags: &[&str], input: &str) -> (String, String) {
    let (mut tool, mut flags) = (
        Tool::new("every-opt").allow_unregistered_dialect("t"),
        flags.to_vec(),
    );
    if is_loaded {
        flags.extend([
            "--ods-load=tests/language/frozen/every.ods",
            "--ods-load=tests/language/frozen/base.ods",
        ]);
    } else {
        tool = tool.dialect::<Every>();
    }
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let _ = tool.run(flags, input.as_bytes(), &mut output, &mut errors);
    let errors = String::from_utf8(errors).unwrap();
    let errors = errors.find("<stdin>").map_or("", |start| &errors[start..]);
    (String::from_utf8(output).unwrap(), errors.to_owned())
}

#[test]
fn valid_programs_print_the_same() {
    for program in [
        include_str!("mlir/forms.mlir"),
        include_str!("mlir/fallback.mlir"),
    ] {
        // One op needs a hook to be read, one has a hook to name its result, and one is defined in Rust.
        let lines = program.lines().filter(|line| !line.contains("every.pair"));
        let program = lines.map(|line| {
            match line
                .split_once("every.const ")
                .or(line.split_once("every.twice "))
            {
                Some((results, value)) => format!(
                    "{results}\"t.const\"() : () -> {}\n",
                    value.rsplit(' ').next().unwrap()
                ),
                None => format!("{line}\n"),
            }
        });
        let program: String = program.collect();
        for flags in [
            &["--explain-generic"][..],
            &["--mlir-print-op-generic"],
            &["--mlir-print-debuginfo"],
            &["--cse", "--symbol-dce"],
        ] {
            let (output, errors) = outcome(false, flags, &program);
            assert_eq!(errors, "");
            assert_eq!(
                outcome(true, flags, &program),
                (output, errors),
                "{flags:?}"
            );
        }
    }
}

#[test]
fn invalid_programs_get_the_same_errors() {
    let programs = [
        include_str!("mlir/verifier.mlir"),
        include_str!("mlir/syntax.mlir"),
    ];
    let mut same = 0;
    for chunk in programs
        .iter()
        .flat_map(|program| program.split("// -----"))
    {
        let (compiled, loaded) = (outcome(false, &[], chunk), outcome(true, &[], chunk));
        if compiled == loaded {
            same += 1;
        } else {
            assert!(
                CHECKED_BY_HOOKS.iter().any(|name| chunk.contains(name)),
                "{chunk}\n{compiled:?}\n{loaded:?}"
            );
        }
    }
    assert!(same > 45, "{same}");
}

fn loaded<D: Dialect>() -> Context {
    let mut context = Context::new();
    let used = D::SPEC
        .contains("base::Base;")
        .then(|| Spec::new("base.ods", Base::SPEC));
    context
        .load([Spec::new("spec.ods", D::SPEC)].into_iter().chain(used))
        .unwrap();
    context
}

/// The same seeds make the same ops, so the tables agree only if every verdict does.
#[test]
fn random_ops_fare_the_same() {
    fn check<D: Dialect>() {
        let compiled = check_random_ops::<D>(&Context::new(), 0..10).unwrap();
        let loaded = check_random_ops_of(D::NAME, &loaded::<D>(), 0..10).unwrap();
        assert_eq!(loaded.to_string(), compiled.to_string());
    }
    check::<Pitfalls>();
    check::<Spelled>();
    check::<crate::frozen::bounded::Bounded>();
    check::<crate::frozen::looped::Looped>();
    check::<Guest>();
}

#[test]
fn only_a_custom_directive_keeps_a_loaded_op_from_its_form() {
    let every = check_random_ops_of("every", &loaded::<Every>(), 0..20).unwrap();
    assert_eq!(every.ops_without_custom_instance(), ["every.pair"]);
    let rare = check_random_ops_of("rare", &loaded::<Rare>(), 0..20).unwrap();
    assert_eq!(rare.ops_without_instance(), [""; 0]);
}
