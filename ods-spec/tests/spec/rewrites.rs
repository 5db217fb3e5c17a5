//! Rules, passes and conversions.

use crate::{accept, refuse, source};

const OPS: &str = "type Pair { param a: AnyType; param b: AnyType; }
enum Mode { Up, Down }
template Same<C> { let T: C; operand x: T; ..; result y: T; }
op Neg: Pure, Same<AnySignlessInteger>;
op Sqrt: Pure, Same<AnyFloat>;
op Add: Pure, Commutative, Same<AnySignlessInteger> { operand z: T; }
op Small: Pure { operand x: I32; result y: I32; }
op Wide: Pure { operand x: I64; result y: I64; }
op Cast: Pure { operand x: AnyType; result y: AnyType; }
op Grow: Pure { let N: Integer; operand x: I<N>; result y: I<N + 1>; }
op Round: Pure, Same<AnyFloat> { attr mode: Mode; attr note: Optional<StrAttr>; }
op Join: Pure { let A: AnyType; let B: AnyType; operand a: A; operand b: B; result y: Pair<A, B>; }
op Halves: Pure { operand x: I32; result low: I32; result high: I32; }
op Log { operand values: Variadic<AnyType>; }
op Loop { region body: SizedRegion<1>; }
";

/// Each mistake gets one error, which is shown as the text at its place and its message.
fn told(mistakes: &[&str]) -> String {
    let told = mistakes.iter().map(|mistake| {
        let errors = refuse(&source(&format!("{OPS}{mistake}")));
        let [error] = errors.iter().as_slice() else {
            panic!("{errors}")
        };
        let marks = " ".repeat(error.location.column - 1);
        format!(
            "{mistake}\n{marks}^ {}\n{marks}  {}",
            error.message,
            error.help.join("; ")
        )
        .trim_end()
        .to_owned()
    });
    Vec::from_iter(told).join("\n")
}

macro_rules! mistakes {
    ($($name:ident: [$($spec:expr),+ $(,)?],)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(told(&[$($spec),+])) });
        }
    )*};
}

mistakes! {
    syntax: [
        "rule Neg($x) -> $x;",
        "rule Neg($x => $x;",
        "rule Neg($x) => ;",
        "rule Neg => $x;",
        "rule Neg($x) => { let $y = Grow($x); };",
        "rule $x => $x;",
        "pass P { rule Neg($x) => $x; }",
        "pass P \"pp\" { rul Neg($x) => $x; }",
        "pass P \"mlir-p\" {}",
        "pass P \"pp\" { keep Neg; }",
        "pass NegOp \"pp\" {}",
        "for (A, B) in (Neg, 1), (Sqrt) { rule A($x) => $x; }",
        "function f(x: Vlaue) -> Bool hook;",
        "function f(x: Value) -> Bool;",
    ],
    names: [
        "rule Ngg($x) => $x;",
        "rule Neg($x) => $y;",
        "rule Neg($x, $y) => $x;",
        "rule Round($x, mdoe: Up) => $x;",
        "rule Round($x, mode: Sideways) => $x;",
        "rule Neg(Halves($x)) => $x;",
        "rule Log($x) => [];",
        "rule Neg($x: I<$x>) => $x;",
        "rule $r @ Neg(_) => Add($r, $r);",
        "rule Neg($x) when $x => $x;",
        "rule Neg($x) => const $x;",
    ],
    patterns_that_never_match: [
        "rule Neg(Sqrt($x)) => $x;",
        "rule Small($x: I64) => $x;",
        "rule Round($x) => $x;",
        "rule Add($x, Grow($x)) => $x;",
        "rule Small($x: I<$n>) when $n > 32 => $x;",
        "rule Neg(const 1.5) => const 0;",
    ],
    results_that_never_fit: [
        "rule Wide($x) => Small($x);",
        "rule Grow($x) => $x;",
        "rule Neg($x) => Grow($x);",
        "rule Neg($x) => Add($x, Grow($x));",
        "rule Join($a, _) => $a;",
        "rule Small($x) => Neg($x) as I64;",
        "rule Sqrt($x) => Round($x);",
        "rule Round($x, mode: $m) => Sqrt(Round($x, mode: Up, note: $m));",
        "rule Halves($x) => $x;",
        "rule Log(_) => const 0;",
        "rule Log([]) => Loop();",
        "rule Neg($x) => Cast(Cast($x));",
    ],
    rules_that_never_apply_or_never_stop: [
        "rule Neg($x) => $x; rule Neg(Neg($x)) => $x;",
        "rule Add($x, const 0) => $x; rule Add(const 0, Neg($x)) => $x;",
        "rule Neg($x) => Add($x, const 1); rule Neg($x: I8) => $x;",
        "rule Cast($x) => $x; rule Cast($y) => $y;",
        "rule Add($x, $y) => Add($y, $x);",
        "rule Neg($x) => Add(Neg($x), $x);",
        "rule Add($x, const $c) => Add(const($c + 1), $x);",
        "rule Round($x, mode: $m) => Round(Sqrt($x), mode: $m);",
    ],
    conversions: [
        "conversion C \"cc\" { keep Neg, Sqrt, Add, Small, Wide, Cast, Grow, Round, Join, Halves; rule Log(_) => []; }",
        "conversion C \"cc\" from tt { }",
        "conversion C \"cc\" { keep ..; type Pair<$a, $b> => [$a, $c]; }",
        "conversion C \"cc\" { keep ..; type Pair<$a, $b> => [$a, $b]; rule Join($a, _) => $a; }",
        "conversion C \"cc\" { keep ..; type Pair<$a, $b> => [$a, $b]; rule Neg([$a, $b]) => $a; }",
        "conversion C \"cc\" { keep ..; type I32 => F32; rule Small($x) => Neg($x); }",
        "conversion C \"cc\" { keep ..; type I<$n> => F32; type I<$m> when $m = 8 => F16; }",
    ],
}

#[test]
fn what_only_may_go_wrong_compiles() {
    accept(&format!(
        "{OPS}
        rule Cast(Cast($x)) => $x;
        rule Cast(Cast($x)) => Cast($x);
        rule Neg($x) => Small($x);
        rule Neg($x) => Wide($x);
        rule Add(const $c, $x) when !is_constant($x) => Neg($x);
        rule Round($x, mode: Up) => Round($x, mode: Down);
        rule Grow(Grow($x)) => Cast($x);"
    ));
}

#[test]
fn rules_with_one_root_share_their_queries() {
    let queries = |rules: &str| {
        accept(&format!("{OPS}{rules}")).rule_sets[0].program.groups[0]
            .queries
            .len()
    };
    let first = "rule Neg(Add($x, Neg($y))) when uses($y) = 1 => $x;";
    assert_eq!(
        queries(&format!("{first} rule Neg(Add($a, Neg($b))) => $b;")),
        queries(first)
    );
}

#[test]
fn the_words_of_rules_are_not_reserved() {
    accept(
        "syntax rule = `r`; syntax pass = `p`; op Keep { operand in: I32; attr as: I32Attr; format rule $in pass $as attr-dict; }",
    );
}
