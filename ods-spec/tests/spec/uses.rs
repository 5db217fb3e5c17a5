//! Dialects that use others, and ops that are defined in Rust.

use ods_spec::model::{Dialect, LinkTarget, TraitUse, TypeTest};
use ods_spec::{InlineOp, InlineOpError, Source};

use crate::{refuse, source};

fn base() -> Source {
    Source::new(
        "base.ods",
        "dialect base; type Token; constraint Word = I16; op Scope { region body; }",
    )
}

fn middle() -> Source {
    let text = "dialect middle; use a::Base; type Token; constraint Any = base.Token | Word;
        syntax typed_as($x) = attr-dict `:` type($x);
        template Unary { operand x: Word; format $x typed_as($x); }";
    Source {
        uses: vec![("a::Base".to_owned(), base().into())],
        ..Source::new("middle.ods", text)
    }
}

fn using(paths: &str, items: &str) -> Source {
    let uses = vec![
        ("b::Middle".to_owned(), middle().into()),
        ("a::Base".to_owned(), base().into()),
    ];
    Source {
        uses,
        ..source(&format!("{paths}\n{items}"))
    }
}

fn route<'d>(dialect: &'d Dialect, test: &TypeTest) -> &'d [usize] {
    match test {
        TypeTest::AnyOf(choices) => route(dialect, &choices[0]),
        TypeTest::Dialect(link, _) => match &dialect.links[link.0] {
            LinkTarget::Parametric(item) => &item.route,
            other => panic!("{other:?}"),
        },
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_used_item_sees_the_names_of_its_own_dialect() {
    let dialect = ods_spec::check(&using(
        "use b::Middle;",
        "constraint Word = F32; op A: Unary { result r: Word; }",
    ))
    .unwrap();
    let op = &dialect.ops[0];
    assert_eq!(
        op.operands[0].constraint.description,
        "16-bit signless integer"
    );
    assert_eq!(op.results[0].constraint.description, "32-bit float");
}

#[test]
fn an_item_has_one_route() {
    let far = ods_spec::check(&using("use b::Middle;", "op A { operand x: Any; }")).unwrap();
    assert_eq!(route(&far, &far.ops[0].operands[0].constraint.test), [0, 0]);
    let near = ods_spec::check(&using(
        "use b::Middle; use a :: Base;",
        "op A: HasParent<Scope> { operand x: Any; }",
    ))
    .unwrap();
    assert_eq!(route(&near, &near.ops[0].operands[0].constraint.test), [1]);
    assert_eq!(
        near.ops[0].traits,
        [TraitUse::HasParent(vec!["base.scope".to_owned()])]
    );
    assert_eq!(near.uses, ["b::Middle", "a::Base"]);
}

#[test]
fn mistakes_in_uses() {
    let errors = [
        using("use b::Middle; use a::Base;", "op A { operand x: Token; }"),
        using("use a::Base;", "op A { operand x: base.Tokn; }"),
        using("use a::Base;", "op A { operand x: bsae.Token; }"),
        using("use a::Bsae;", "op A { operand x: Token; }"),
        using("use a::Base; use a::Base;", ""),
        using("use a.Base;", "op A { operand x: Token; }"),
        using("use b::Middle;", "op A: Unary { result x: I1; }"),
    ];
    insta::assert_snapshot!(
        errors
            .map(|source| refuse(&source).to_string())
            .join("\n\n")
    );
}

#[test]
fn used_paths_skips_what_is_no_use() {
    let text = "\u{feff}dialect t; // use a::B;\nuse crate :: x::Y; op A { operand use: I1; } use ::z::r#type::W\nop B \"use c\"; use broken::;";
    assert_eq!(
        ods_spec::used_paths(text),
        ["crate::x::Y", "::z::r#type::W"]
    );
}

fn inline(name: &str, traits: &str, body: &str) -> InlineOp {
    InlineOp {
        name: name.to_owned(),
        traits: traits.to_owned(),
        body: body.to_owned(),
        ..InlineOp::default()
    }
}

#[test]
fn an_op_in_rust_sees_its_dialect() {
    let dialect = ods_spec::check_op(
        &middle(),
        &inline(
            "MulAddOp",
            "Unary , HasParent < base . Scope >",
            "result r: Token;",
        ),
    )
    .unwrap();
    let op = &dialect.ops[0];
    assert_eq!(
        (op.rust_name.as_str(), op.mnemonic.as_str()),
        ("MulAddOp", "mul_add")
    );
    assert_eq!(dialect.name, "middle");
    assert_eq!(
        op.format.as_ref().unwrap().text,
        "$x attr-dict `:` type($x)"
    );
    assert_eq!(route(&dialect, &op.results[0].constraint.test), [0; 0]);
}

#[test]
fn mistakes_in_an_op_in_rust() {
    let ops = [
        inline("Mul", "Puer", "operand x: Tokn"),
        inline("Scope", "", ""),
        inline("Mul", "Pure Pure", "}"),
    ];
    insta::assert_snapshot!(
        ops.map(|op| match ods_spec::check_op(&base(), &op) {
            Err(InlineOpError::Op(errors)) => errors.to_string(),
            other => panic!("{other:?}"),
        })
        .join("\n\n")
    );
}

#[test]
fn an_op_in_rust_does_not_repeat_the_mistakes_of_its_dialect() {
    let checked = ods_spec::check_op(&source("op A: Puer;"), &inline("Mul", "", ""));
    assert!(matches!(checked, Err(InlineOpError::Dialect)));
}

#[test]
fn outline_survives_mistakes() {
    let outline = ods_spec::outline(&source(
        "op A { operand x I1 format custom<C>(); } op A; type T\nflags F { 1 } template U;",
    ));
    assert_eq!(outline, ["AOp", "TType", "F", "C"]);
}
