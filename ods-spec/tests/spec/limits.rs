//! Specs at and past the limits, on the stack of a test's thread.

use ods_spec::limits::{MAX_ERRORS, MAX_EXPANSION, MAX_FIELDS, MAX_FILE_SIZE, MAX_NESTING};

use crate::{accept, refuse, source};

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

/// One item for each number, with `#` replaced by it and `@` by the one before, in both orders.
fn chains(first: &str, link: &str, length: usize, last: &str) -> [String; 2] {
    let mut items = vec![first.to_owned()];
    items.extend((1..=length).map(|n| {
        link.replace('#', &n.to_string())
            .replace('@', &(n - 1).to_string())
    }));
    items.push(last.replace('#', &length.to_string()));
    let forward = items.join("\n");
    items.reverse();
    [forward, items.join("\n")]
}

#[track_caller]
fn assert_refused(items: &str, words: &str) {
    let errors = refuse(&source(items));
    assert!(
        errors.iter().all(|error| error.message.contains(words)),
        "{errors}"
    );
}

#[test]
fn brackets_nest_up_to_the_limit() {
    let specs = |depth: usize| {
        [
            format!("constraint C = {};", nest("TupleOf<", "I1", ">", depth)),
            format!("constraint C = {};", nest("(", "I1", ")", depth)),
            format!(
                "op A {{ attr a: ArrayAttr = {}; }}",
                nest("[", "1", "]", depth)
            ),
            format!(
                "op A {{ operand x: AnyType; require {} = I1; }}",
                nest("element(", "type($x)", ")", depth - 1)
            ),
            format!(
                "op A {{ format {} attr-dict; }}",
                nest("(`a` ", "`b`", ")", depth)
            ),
        ]
    };
    specs(MAX_NESTING)
        .iter()
        .for_each(|items| drop(accept(items)));
    for depth in [MAX_NESTING + 1, 100_000] {
        specs(depth)
            .iter()
            .for_each(|items| assert_refused(items, "brackets nest more than 32 deep"));
    }
}

#[test]
fn comparisons_do_not_hide_nesting() {
    let groups = "(where $n > 1 | ".repeat(10_000);
    assert_refused(&format!("op A {{ format {groups}; }}"), "brackets nest");
}

#[test]
fn long_runs_of_operators_do_not_recurse() {
    accept(&format!("constraint C = {}I1;", "!".repeat(20_001)));
    assert_refused(
        &format!("constraint C = {}I1;", "I8 | ".repeat(MAX_EXPANSION)),
        "parts when expanded",
    );
}

#[test]
fn doubling_is_refused() {
    let doubling = [
        chains(
            "constraint C0 = I1;",
            "constraint C# = C@ | C@;",
            14,
            "op A { operand x: C#; }",
        ),
        chains(
            "constraint C0<X> = X;",
            "constraint C#<X> = C@<X | X>;",
            14,
            "op A { operand x: C#<I1>; }",
        ),
        chains(
            "syntax s0 = `a`;",
            "syntax s# = s@ s@;",
            14,
            "op A { format s# attr-dict; }",
        ),
        chains(
            "template T0<X> { operand x: X; }",
            "template T#<X>: T@<X | X>;",
            14,
            "op A: T#<I1>;",
        ),
    ];
    for items in doubling.iter().flatten() {
        assert_refused(items, "parts when expanded");
    }
    assert_eq!(refuse(&source(&doubling[0][0])).iter().count(), 1);
}

#[test]
fn long_chains_are_refused() {
    let long = [
        chains(
            "constraint C0 = I1;",
            "constraint C# = TupleOf<C@>;",
            300,
            "",
        ),
        chains(
            "constraint C0<X> = X;",
            "constraint C#<X> = C@<X>;",
            300,
            "",
        ),
        chains("syntax s0 = `a`;", "syntax s# = s@;", 300, ""),
        chains("template T0;", "template T#: T@;", 300, "op A: T#;"),
    ];
    for items in long.iter().flatten() {
        assert_refused(items, "deep when expanded");
    }
    let [forward, backward] = chains(
        "type T0 { param p: AnyType; }",
        "type T# { param p: T@<AnyType>; }",
        300,
        "",
    );
    accept(&forward);
    assert_refused(&backward, "deep when expanded");
}

#[test]
fn lists_have_limits() {
    let list = |pattern: &str, count: usize| {
        (0..count)
            .map(|n| pattern.replace('#', &n.to_string()))
            .collect::<String>()
    };
    accept(&format!(
        "op A {{ {} }}",
        list("operand x#: I1;", MAX_FIELDS)
    ));
    assert_refused(
        &format!("op A {{ {} }}", list("operand x#: I1;", MAX_FIELDS + 1)),
        "more than 256 fields",
    );
    assert_refused(
        &format!("template T<{}>;", list("X#,", MAX_FIELDS + 1)),
        "more than 256 parameters",
    );
    assert_refused(
        &format!("enum E {{ {} }}", list("C#,", MAX_EXPANSION + 1)),
        "more than 4096 cases",
    );
    assert_refused(&" ".repeat(MAX_FILE_SIZE), "larger than 16 MiB");

    let errors = refuse(&source(&list("op A#: Puer;\n", 2 * MAX_ERRORS)));
    assert_eq!(errors.iter().count(), MAX_ERRORS);
    assert!(
        errors
            .to_string()
            .ends_with("note: only 100 errors are shown")
    );
}
