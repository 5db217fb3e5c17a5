//! Random formats never make the checker panic, and those that it accepts can always be parsed.

use ods_spec::model::{Branch, Element};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const ITEMS: &str = r#"
    flags Fast separator "," { None = 0, Nnan }
    attribute Tree { param size: I32Attr; param below: List<Tree>; format `<` $size (`[` inner($below)^ `]`)? `>`; }
    type Box { param sizes: List<I64Attr>; format (`<` $sizes^ `>`)?; }"#;

/// Each field, with ways to print it.
const OP_FIELDS: &[(&str, &[&str])] = &[
    (
        "operand a: AnyType;",
        &[
            "$a `:` type($a)",
            "$a where type($a) = I1",
            "$a qualified(type($a))",
        ],
    ),
    (
        "operand b: Optional<Box>;",
        &[
            "($b^ type($b))?",
            "$b `:` type($b)",
            "oilist(`k` $b type($b))",
        ],
    ),
    (
        "operand c: Variadic<I32>;",
        &["$c", "(`,` $c^)?", "each($c)", "`(` each(`[` $c `]`) `)`"],
    ),
    (
        "operand d: VariadicOfVariadic<I32>;",
        &["$d", "each(`(` $d `)`)", "(`k` $d^)?"],
    ),
    (
        "result e: Variadic<AnyType>;",
        &[
            "type($e)",
            "(`->` type($e)^)?",
            "(`(` type($e) `)` | type($e))",
        ],
    ),
    (
        "attr f: Optional<AnyAttr>;",
        &["($f^)?", "(`k` $f^) : (`,`)?", "custom<Hook>($f)", ""],
    ),
    ("attr g: Tree;", &["$g", "qualified($g)", "inner($g)", ""]),
    (
        "attr h: UnitAttr;",
        &["(`h` $h^)?", "($h^)?", "oilist(`h` $h)"],
    ),
    (
        "region i;",
        &["$i", "($i^)?", "regions", "arg($i, Index) $i"],
    ),
    (
        "successor j: Variadic<AnySuccessor>;",
        &["$j", "successors", "each($j `` `:`)"],
    ),
];

const PARAMETERS: &[(&str, &[&str])] = &[
    (
        "param a: Optional<I64Attr>;",
        &["($a^)?", "struct($a)", "(`*` where $a = none | $a)"],
    ),
    (
        "param b: List<I64Attr>;",
        &["$b", "dimensions($b)", "each($b)", "(`[` $b^ `]`)?"],
    ),
    (
        "param c: Fast = None;",
        &["$c", "(`k` $c^)?", "oilist(`c` $c)"],
    ),
    ("param d: Optional<Random>;", &["($d^)?", "(`(` $d^ `)`)?"]),
    ("param e: AnyType;", &["$e", "`<` $e `>`"]),
];

/// The members of an item: some of the fields, and a format of their forms with noise between.
fn members(
    fields: &'static [(&str, &[&str])],
    extra: &'static str,
) -> impl Strategy<Value = String> {
    let noise = select(&["", "", "", "`,`", "`k`", "`:`", "``", "`<`", "`(`", "` `"][..]);
    let shape = select(
        &[
            "({})",
            "({})",
            "({})",
            "({})",
            "({})",
            "({} | `z`)",
            "({}^)?",
        ][..],
    );
    let part = (0..fields.len(), 0..12usize, noise, shape);
    (prop::collection::vec(part, 0..5), 0..5usize).prop_map(move |(mut parts, position)| {
        let mut seen = Vec::new();
        parts.retain(|part| {
            !seen.contains(&part.0) && {
                seen.push(part.0);
                true
            }
        });
        let declared: String = parts.iter().map(|part| fields[part.0].0).collect();
        let form = |&(field, form, noise, shape): &(usize, usize, &str, &str)| {
            let forms = fields[field].1;
            shape.replace("{}", &format!("{noise} {}", forms[form % forms.len()]))
        };
        let mut format: Vec<_> = parts.iter().map(form).collect();
        format.insert(position.min(format.len()), extra.to_owned());
        format!("{declared} format {};", format.join(" "))
    })
}

/// Whether at most one branch of each choice lacks a guard, and each guard can match.
fn is_decided(branch: &Branch) -> bool {
    branch.elements.iter().all(|element| match element {
        Element::Choice { branches, .. } => {
            let guards = branches.iter().filter_map(|(guard, _)| guard.as_ref());
            guards.filter(|guard| !guard.starts.is_empty()).count() + 1 == branches.len()
                && branches.iter().all(|(_, branch)| is_decided(branch))
        }
        Element::Clauses(clauses) => clauses
            .iter()
            .all(|clause| !clause.guard.starts.is_empty() && is_decided(&clause.branch)),
        Element::Each { items, .. } => {
            items.iter().filter(|item| item.guard.is_none()).count() == 1
                && items.iter().all(|item| is_decided(&item.branch))
        }
        _ => true,
    })
}

/// Checks seeded random items, of which a good part must be accepted for the test to mean anything.
fn check_random(head: &str, members: impl Strategy<Value = String>) {
    const CASES: usize = 256;
    let mut runner = TestRunner::deterministic();
    let mut accepted = 0;
    for _ in 0..CASES {
        let members = members.new_tree(&mut runner).unwrap().current();
        let Ok(dialect) = crate::check(&format!("{ITEMS} {head} {{ {members} }}")) else {
            continue;
        };
        accepted += 1;
        let ops = dialect.ops.iter().filter_map(|op| op.format.as_ref());
        let mut formats = ops.chain(dialect.attributes.iter().map(|item| &item.format));
        assert!(formats.all(|format| is_decided(&format.root)), "{members}");
    }
    assert!(
        (CASES / 4..CASES).contains(&accepted),
        "{accepted} accepted"
    );
}

#[test]
fn op_formats() {
    check_random("op Random: Terminator", members(OP_FIELDS, "attr-dict"));
}

#[test]
fn attribute_formats() {
    check_random("attribute Random", members(PARAMETERS, ""));
}
