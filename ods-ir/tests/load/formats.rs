//! Random formats never make the checker panic, and all that those it accepts print reads back.

use ods_ir::testing::check_random_ops_of;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// What the fields need, and neighbours whose mnemonics are also words of the formats.
const ITEMS: &str = r#"
    flags Fast separator "," { None = 0, Nnan, Ninf }
    enum Mode { K, Loc, Odd "not a word" }
    attribute Tree { param size: I32Attr; param below: List<Tree>; format `<` $size (`[` inner($below)^ `]`)? `>`; }
    type Box { param sizes: List<I64Attr>; format (`<` $sizes^ `>`)?; }
    type Unit;
    op Scope: DefaultDialect<d>, NoTerminator { region r; format $r attr-dict; }
    op K { format attr-dict; }
    op Loc { format attr-dict; }
    op Attributes { format attr-dict; }
    op Name { format attr-dict; }
    op Index { result r: Optional<I1>; format attr-dict (`:` type($r)^)?; }"#;

/// Fields, each with ways to print it.
type Fields = &'static [(&'static str, &'static [&'static str])];

const OP_FIELDS: Fields = &[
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
            "(type($e)^)?",
        ],
    ),
    (
        "attr f: Optional<AnyAttr>;",
        &["($f^)?", "(`k` $f^) : (`,`)?", "(`}` $f^)?", ""],
    ),
    ("attr g: Tree;", &["$g", "qualified($g)", "inner($g)", ""]),
    (
        "attr h: UnitAttr;",
        &[
            "(`h` $h^)?",
            "($h^)?",
            "oilist(`h` $h)",
            "(`}` $h^)?",
            "(`loc` $h^)?",
            "(`\\n` `k` $h^)?",
        ],
    ),
    (
        "region i;",
        &[
            "$i",
            "($i^)?",
            "regions",
            "arg($i, Index) $i",
            "arg($i, Index) (`do` $i^)?",
        ],
    ),
    (
        "successor j: Variadic<AnySuccessor>;",
        &["$j", "successors", "each($j `` `:`)"],
    ),
    ("attr k: AffineMapAttr;", &["$k", "$k `<` `>`", "$k `` `k`"]),
    (
        "attr l: Optional<I32Attr>;",
        &[
            "($l^)?",
            "(`/` `` `/` $l^)?",
            "($l^ `` `...`)?",
            "(`-` `` unsigned($l)^)?",
        ],
    ),
    (
        "attr m: Optional<StrAttr>;",
        &["($m^)?", "(keyword($m)^)?", "(`k` `` keyword($m)^)?"],
    ),
    ("attr n: Mode = K;", &["$n", "($n^)?", "oilist(`n` $n)"]),
    (
        "attr o: Optional<SymbolRefAttr>;",
        &["($o^)?", "($o^ `:` `:`)?"],
    ),
    ("attr p: F32Attr = 1.0;", &["$p", "($p^)?"]),
    ("attr q: Optional<TypeAttr>;", &["($q^)?", "(`:` $q^)?"]),
    ("attr r: Fast = None;", &["$r", "($r^)?", "quoted($r)"]),
    (
        "attr s: Optional<DenseI64ArrayAttr | DictionaryAttr>;",
        &["($s^)?", "(`s` $s^)?"],
    ),
    (
        "attr t: TypeAttrOf<FunctionType>; region u;",
        &["signature($t, $u) $u", "signature($t, $u) ($u^)?", "$t $u"],
    ),
    ("attr v: AnyAttr;", &["$v"]),
];

const PARAMETERS: Fields = &[
    (
        "param a: Optional<I64Attr>;",
        &["($a^)?", "struct($a)", "(`*` where $a = none | $a)"],
    ),
    (
        "param b: List<I64Attr>;",
        &[
            "$b",
            "dimensions($b)",
            "each($b)",
            "(`[` $b^ `]`)?",
            "struct($b)",
        ],
    ),
    (
        "param c: Fast = None;",
        &["$c", "(`k` $c^)?", "oilist(`c` $c)", "struct($c)"],
    ),
    ("param d: Optional<Random>;", &["($d^)?", "(`(` $d^ `)`)?"]),
    ("param e: AnyType;", &["$e", "`<` $e `>`"]),
    (
        "param f: List<Fast>;",
        &["$f", "struct($f)", "each(`[` $f `]`)"],
    ),
    ("param g: Optional<AnyAttr>;", &["($g^)?", "struct($g)"]),
    ("param h: StrAttr;", &["$h", "keyword($h)", "hex($h)"]),
    (
        "param i: List<AnyType>; param j: List<Mode>;",
        &["each($j `:` $i)", "struct($i, $j)", "bare(struct($i, $j))"],
    ),
];

const NOISE: &[&str] = &[
    "`,`",
    "`k`",
    "`:`",
    "``",
    "``",
    "``",
    "`<`",
    "`>`",
    "`(`",
    "`)`",
    "`[`",
    "`]`",
    "`{`",
    "`}`",
    "` `",
    "`-`",
    "`->`",
    "`...`",
    "`/`",
    "`x`",
    "`e1`",
    "`?`",
    "`*`",
    "`=`",
    "`loc`",
    "`attributes`",
    "`\\n`",
];

/// The members of an item: some of the fields, and a format of their forms with noise between.
fn members(
    fields: Fields,
    extra: &'static [&'static str],
    around: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let noise = || {
        prop_oneof![Just(Vec::new()), prop::collection::vec(select(NOISE), 0..3)]
            .prop_map(|noise| noise.join(" "))
    };
    let shape = prop_oneof![12 => Just("({})"), 1 => Just("({} | `z`)"), 1 => Just("({}^)?")];
    let parts = prop::collection::vec((0..fields.len(), 0..60usize, noise(), shape), 0..4);
    (parts, noise(), 0..4usize, select(extra), select(around)).prop_map(
        move |(mut parts, last, position, extra, around)| {
            let mut seen = std::collections::HashSet::new();
            parts.retain(|part| seen.insert(part.0));
            let declared: String = parts.iter().map(|part| fields[part.0].0).collect();
            let form = |(field, form, noise, shape): &(usize, usize, String, &str)| {
                let forms = fields[*field].1;
                shape.replace("{}", &format!("{noise} {}", forms[form % forms.len()]))
            };
            let mut format: Vec<_> = parts.iter().map(form).chain([last]).collect();
            format.insert(position.min(format.len()), extra.to_owned());
            format!(
                "{declared} format {};",
                around.replace("{}", &format.join(" "))
            )
        },
    )
}

/// Checks seeded random items, of which a good part must be accepted for the test to mean anything.
/// `ODS_SEEDS=5000` makes a longer search.
fn check_random(head: impl Fn(&str) -> &'static str, members: impl Strategy<Value = String>) {
    let cases = std::env::var("ODS_SEEDS").map_or(250, |count| count.parse().unwrap());
    let mut runner = TestRunner::deterministic();
    let (mut accepted, mut failures) = (0, Vec::new());
    for case in 0..cases {
        let members = members.new_tree(&mut runner).unwrap().current();
        let item = format!("{} {{ {members} }}", head(&members));
        let Ok(context) = crate::dialect(&format!("{ITEMS} {item}")) else {
            continue;
        };
        accepted += 1;
        if let Err(error) = check_random_ops_of("d", &context, case * 6..case * 6 + 6) {
            failures.push(format!("{item}\n{error}"));
        }
    }
    failures.sort_by_key(String::len);
    assert!(failures.is_empty(), "{}", failures.join("\n\n=====\n"));
    assert!(
        (cases / 5..cases).contains(&accepted),
        "{accepted} accepted"
    );
}

#[test]
fn op_formats() {
    let head =
        |members: &str| match members.contains("successor") || members.len().is_multiple_of(5) {
            true => "op Random: Terminator",
            false => "op Random",
        };
    check_random(
        head,
        members(
            OP_FIELDS,
            &["attr-dict", "attr-dict-with-keyword", "prop-dict attr-dict"],
            &["{}"],
        ),
    );
}

#[test]
fn attribute_formats() {
    check_random(
        |_| "attribute Random",
        members(PARAMETERS, &[""], &["`<` {} `>`", "`<` {} `>`", "{}"]),
    );
}

#[test]
fn type_formats() {
    check_random(
        |_| "type Random",
        members(PARAMETERS, &[""], &["`<` {} `>`", "{}"]),
    );
}
