//! The dialect with MLIR's rarer spellings, and what it prints.

use ods_ir::opt::Tool;
use ods_ir::{Attribute, Context};

#[derive(ods_ir::Dialect)]
#[ods(spec = "spelled.ods")]
pub(crate) struct Spelled;

fn context() -> Context {
    let mut context = Context::new();
    context.register::<Spelled>();
    context
}

/// The ops of the module as they print, or the errors.
fn printed(text: &str) -> String {
    let tool = Tool::new("opt").dialect::<Spelled>();
    let tool = tool.allow_unregistered_dialect("t");
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let _ = tool.run(
        &[] as &[&str],
        &mut text.as_bytes(),
        &mut output,
        &mut errors,
    );
    let output = String::from_utf8(output).unwrap();
    let ops = Vec::from_iter(output.lines().filter_map(|line| line.strip_prefix("  ")));
    ops.join("\n") + &String::from_utf8(errors).unwrap()
}

#[test]
fn flags_print_in_quotes_and_beside_their_groups() {
    for (written, expected) in [
        ("both in high, hidden", "load|store|both in high, hidden"),
        ("none in none, \"\"", "none in \"none\", \"\""),
        ("run|load in low, hidden", "load|run in inner, hidden"),
        ("run in lower, hidden", "run in \"lower\", hidden"),
        (
            "run in \"high,low\", hidden",
            "run in \"inner, high\", hidden",
        ),
        (
            "run in \"lower,upper\", hidden",
            "run in \"upper, inner\", hidden",
        ),
    ] {
        let expected = format!("spelled.open {expected}");
        assert_eq!(printed(&format!("spelled.open {written}")), expected);
        assert_eq!(printed(&expected), expected);
    }
}

#[test]
fn a_bare_list_ends_at_the_next_name() {
    let ctx = context();
    let print = |body: &str| {
        let route = Attribute::parse(&ctx, &format!("#spelled.route<{body}>")).ok()?;
        Some(route.display(&ctx).to_string())
    };
    for body in [
        "",
        "stops = 1, 2",
        "stops = 1, sights = hidden, hidden, scope = lower, notes = unit, [1], i32",
        "scope = \"inner, high\", notes = []",
    ] {
        assert_eq!(print(body), Some(format!("#spelled.route<{body}>")));
    }
    assert_eq!(
        print("notes = 1, 2, stops = 3"),
        print("stops = 3, notes = 1, 2")
    );
    assert_eq!(print("stops = 1, stops = 2"), None);
    assert_eq!(print("stops = 1,"), None);
}

#[test]
fn a_complex_number_is_its_own_element() {
    let sum = |input: &str, low: &str| {
        format!(
            "%0 = \"t.a\"() : () -> {input}\n\
             %1:2 = \"spelled.cross-sum\"(%0) : ({input}) -> ({low}, i1)"
        )
    };
    for text in [
        sum("complex<f32>", "complex<f32>"),
        sum("tensor<2xf32>", "f32"),
    ] {
        assert_eq!(printed(&text), text);
    }
    assert!(printed(&sum("complex<f32>", "f32")).contains("failed to verify"));
}

#[test]
fn random_ops_read_back() {
    ods_ir::testing::check_random_ops::<Spelled>(&context(), 0..5).unwrap();
}
