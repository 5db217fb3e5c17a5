//! Input at a limit is accepted and input past it is refused, both on a 2 MB stack.

use ods_ir::PrintOptions;
use ods_ir::limits::{MAX_DECIMAL_DIGITS, MAX_NESTING};

use crate::holding;

fn reprint(input: String) -> Result<String, String> {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let both = move || {
        crate::reprint(&input, &PrintOptions::new().local_scope(true))?;
        crate::reprint(&input, &PrintOptions::new())
    };
    thread.spawn(both).unwrap().join().unwrap()
}

fn nest(depth: usize, open: &str, core: &str, close: &str) -> String {
    open.repeat(depth) + core + &close.repeat(depth)
}

/// Aliases that each apply `step` to the one before, which `@` stands for, and a use of the last.
fn chain(length: usize, sigil: char, first: &str, step: &str) -> String {
    let define = |index: usize| {
        format!(
            "{sigil}a{} = {}\n",
            index + 1,
            step.replace('@', &format!("{sigil}a{index}"))
        )
    };
    let steps: String = (0..length).map(define).collect();
    format!(
        "{sigil}a0 = {first}\n{steps}{}",
        holding(&format!("{sigil}a{length}"))
    )
}

#[test]
fn nesting() {
    let shapes: [fn(usize) -> String; 11] = [
        |n| holding(&nest(n, "tuple<", "i32", ">")),
        |n| holding(&nest(n, "(", "i32", ") -> i32")),
        |n| holding(&nest(n, "tensor<f32, ", "1", ">")),
        |n| holding(&nest(n, "[", "1", "]")),
        |n| holding(&nest(n, "{a = ", "1", "}")),
        |n| {
            holding(&format!(
                "loc({})",
                nest(n, "callsite(", "unknown", " at \"g\")")
            ))
        },
        |n| holding(&format!("affine_map<(i) -> ({})>", nest(n, "(", "i", ")"))),
        |n| {
            holding(&format!(
                "affine_map<(i)[s] -> (i{})>",
                " floordiv s".repeat(n)
            ))
        },
        |n| chain(n, '#', "1", "[@]"),
        |n| chain(n, '!', "i32", "tuple<@>"),
        |n| chain(n, '#', "loc(unknown)", "loc(callsite(@ at unknown))"),
    ];
    for shape in shapes {
        let printed =
            reprint(shape(MAX_NESTING)).unwrap_or_else(|error| panic!("{error}: {}", shape(2)));
        assert_eq!(
            reprint(printed.clone()).as_ref(),
            Ok(&printed),
            "for {}",
            shape(2)
        );
        let error = reprint(shape(MAX_NESTING + 1)).unwrap_err();
        assert_eq!(error, "nesting is deeper than the limit of 1000 levels");
    }
}

#[test]
fn a_dense_literal_may_have_any_rank() {
    let ty = format!("tensor<{}2xi8>", "1x".repeat(4_999));
    let attribute = format!("dense<{}> : {ty}", nest(5_000, "[", "1, 2", "]"));
    assert!(reprint(holding(&attribute)).unwrap().contains(&attribute));
}

#[test]
fn expansion() {
    for input in [
        chain(60, '#', "1", "[@, @]"),
        chain(60, '!', "i32", "tuple<@, @>"),
        chain(60, '#', "loc(unknown)", "loc(callsite(@ at @))"),
        holding(&format!(
            "dense<[{}]> : tensor<100xi16777215>",
            ["1"; 100].join(", ")
        )),
    ] {
        let error = reprint(input).unwrap_err();
        assert!(
            error.contains("expand to more than the limit of 128 MiB"),
            "{error}"
        );
    }
}

#[test]
fn long_numbers() {
    let decimal = |digits| format!("{} : ui100000", "9".repeat(digits));
    let printed = reprint(holding(&decimal(MAX_DECIMAL_DIGITS - 1))).unwrap();
    assert!(printed.contains(&decimal(MAX_DECIMAL_DIGITS - 1)));
    let error = reprint(holding(&decimal(MAX_DECIMAL_DIGITS + 1))).unwrap_err();
    assert!(error.contains("limit of 20000 decimal digits"), "{error}");

    let hexadecimal = format!("-0x{} : i400001", "F".repeat(100_000));
    assert!(
        reprint(holding(&hexadecimal))
            .unwrap()
            .contains(&hexadecimal)
    );
}
