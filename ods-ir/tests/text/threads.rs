//! Large IR is verified and printed on several threads, which must change nothing.

use crate::run;

/// Enough ops for threads to start. `header` gives what follows each inner module's `module`.
fn modules(header: fn(usize) -> &'static str) -> String {
    let module = |number| {
        let op = format!("    \"t.op\"() {{n = {number} : i64}} : () -> ()\n");
        format!("  module {}{{\n{}  }}\n", header(number), op.repeat(100))
    };
    format!(
        "module {{\n{}}}\n\n",
        String::from_iter((0..220).map(module))
    )
}

#[test]
fn the_output_keeps_its_order() {
    let text = modules(|_| "");
    assert!(run(&[], &text).output == text);
}

#[test]
fn errors_keep_their_order() {
    let text = modules(|number| match number % 7 {
        3 => "attributes {plain} ",
        _ => "",
    });
    let (threaded, single) = (run(&[], &text), run(&["--mlir-disable-threading"], &text));
    assert_eq!(single.messages().len(), 31);
    assert_eq!(threaded.errors, single.errors);
}

#[test]
fn one_long_block_is_shared_out() {
    let op = |at: usize| match at % 1000 {
        0 => format!(
            "  module {{\n    %21001 = \"t.in\"() : () -> i8\n  }}\n  %{} = \"t.in\"() : () -> i8\n",
            at + 1
        ),
        _ => format!("  %{} = \"t.op\"(%{at}) : (i8) -> i8\n", at + 1),
    };
    let ops = String::from_iter((0..21_000).map(op));
    let text = format!("module {{\n  %0 = \"t.in\"() : () -> i8\n{ops}}}\n\n");
    assert!(run(&[], &text).output == text);
}

#[test]
fn each_function_has_its_own_names() {
    let op = |at: usize| format!("    %{} = \"t.op\"(%{at}) : (i8) -> i8\n", at + 1);
    let module = |length| {
        let ops = String::from_iter((0..length).map(op));
        format!("  module {{\n    %0 = \"t.in\"() : () -> i8\n{ops}  }}\n")
    };
    let lengths = (1..150).chain([9000]).chain(1..50);
    let text = format!(
        "module {{\n{}}}\n\n",
        String::from_iter(lengths.map(module))
    );
    assert!(run(&[], &text).output == text);
}

#[test]
fn few_ops_with_many_numbers_are_shared_out() {
    let op = |at: usize| {
        let (elements, length) = match at % 400 {
            399 => (format!("\"0x{}\"", "0100000002000000".repeat(100)), 200),
            _ => (format!("{:?}", Vec::from_iter(at..at + 100)), 100),
        };
        let value = format!("dense<{elements}> : tensor<{length}xi32>");
        format!("  %{at} = \"t.constant\"() <{{value = {value}}}> : () -> i8\n")
    };
    let text = format!("module {{\n{}}}\n\n", String::from_iter((0..900).map(op)));
    assert!(run(&[], &text).output == text);
}
