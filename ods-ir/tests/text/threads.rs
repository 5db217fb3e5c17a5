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
