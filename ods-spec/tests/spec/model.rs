//! What correct specs compile to.

use ods_spec::Source;
use ods_spec::model::*;

use crate::accept;

fn tour() -> Dialect {
    ods_spec::check(&Source::new("tour.ods", include_str!("tour.ods")))
        .unwrap_or_else(|errors| panic!("{errors}"))
}

fn op(members: &str) -> Op {
    accept(members).ops.pop().unwrap()
}

/// Each step of the builder, as `field = term`.
fn inferred(op: &Op) -> Vec<String> {
    op.inferred_results
        .iter()
        .map(|step| format!("{:?} = {:?}", step.field, step.term))
        .collect()
}

#[test]
fn items_keep_their_names_and_docs() {
    let dialect = tour();
    assert_eq!((dialect.name.as_str(), dialect.partial), ("tour", true));
    assert_eq!(dialect.doc, "Every construct that `demo.ods` leaves out.");
    let types: Vec<_> = dialect
        .types
        .iter()
        .map(|ty| {
            (
                ty.item.rust_name.as_str(),
                ty.mnemonic.as_str(),
                ty.traits.contains(&ParametricTrait::Ordering),
                ty.verify,
            )
        })
        .collect();
    assert_eq!(
        types,
        [
            ("ControlType", "control", true, false),
            ("PairType", "two", false, true),
            ("BlobType", "blob", false, false),
            ("KeyedType", "keyed", false, false)
        ]
    );
    assert_eq!(
        dialect.attributes[1].self_type.map(|own| own.parameter),
        Some(0)
    );
    assert_eq!(dialect.custom_directives, ["Extra"]);
    let hooks: Vec<_> = dialect
        .constraints
        .iter()
        .map(|named| (named.description.as_str(), named.hook.is_some()))
        .collect();
    assert_eq!(hooks, [("even number", true), ("not even number", false)]);
    let documented =
        op("/// One.\n///\n///   Two.\n// Not this.\nop A {\n/// Field.\noperand x: I1; }");
    assert_eq!(
        (
            documented.doc.as_str(),
            documented.operands[0].name.doc.as_str()
        ),
        ("One.\n\n  Two.", "Field.")
    );
}

#[test]
fn cases_count_on() {
    let cases: Vec<_> = tour()
        .enums
        .into_iter()
        .flat_map(|item| item.cases)
        .map(|case| format!("{} {} {}", case.rust_name, case.keyword, case.value))
        .collect();
    assert_eq!(
        cases,
        [
            "Eq eq 0",
            "Ne differs 1",
            "Slt slt 4",
            "Sle sle 5",
            "NONE none 0",
            "REASSOC reassoc 1",
            "NO_NANS no_nans 2",
            "FAST fast 3",
            "APPROX approx 4"
        ]
    );
}

#[test]
fn templates_go_around_their_users() {
    let op = op("template Outer: Pure { operand a: I1; ..; operand e: I1; } template Inner<C>: Outer { operand b: C; ..; operand d: C; }
        op A: Inner<I8>, Outer, Commutative, Pure { operand c: I1; }");
    assert_eq!(
        op.operands
            .iter()
            .map(|operand| operand.name.text.as_str())
            .collect::<String>(),
        "abcde"
    );
    assert_eq!(op.operands[3].name.declared, "I8");
    assert_eq!(
        op.traits,
        [BuiltinTrait::Pure, BuiltinTrait::Commutative].map(TraitUse::Plain)
    );
}

#[test]
fn a_predicate_words_its_arguments() {
    let dialect = tour();
    let Some(TraitUse::Declared {
        text, arguments, ..
    }) = dialect.ops[0].traits.last()
    else {
        panic!()
    };
    assert_eq!(text, "lhs fits 2 times");
    assert_eq!(
        arguments[1],
        ("to".to_owned(), TraitArgument::Value(Field::Result(0)))
    );
}

#[test]
fn segment_sizes_are_automatic() {
    let gather = &tour().ops[1];
    let names: Vec<_> = gather
        .attributes
        .iter()
        .map(|attribute| attribute.name.text.as_str())
        .collect();
    assert_eq!(names, ["n", "groups_segments", "operandSegmentSizes"]);
    assert_eq!(
        (
            gather.operands[0].arity,
            gather.operand_sizes,
            gather.result_sizes
        ),
        (Arity::Groups(1), Sizes::Stored(2), Sizes::Shared)
    );
    let shared =
        op("op A: SameVariadicOperandSize { operand a: Variadic<I1>; operand b: Variadic<I1>; }");
    assert_eq!(
        (shared.operand_sizes, shared.attributes.len()),
        (Sizes::Shared, 0)
    );
}

#[test]
fn rust_names_avoid_what_is_taken() {
    let op = op(
        "op A { operand maxWait: I1; operand type: I1; operand self: I1; operand id: I1; operand _1: I1; result _: I1; result _: I1; }",
    );
    let names: Vec<_> = op
        .operands
        .iter()
        .chain(&op.results)
        .map(|value| value.name.rust.as_str())
        .collect();
    assert_eq!(
        names,
        [
            "max_wait", "type", "self_", "id_", "_1_", "result_0", "result_1"
        ]
    );
}

#[test]
fn descriptions_are_those_of_ods() {
    for (constraint, description) in [
        ("UI<3>", "3-bit unsigned integer"),
        ("AnyI32", "32-bit integer"),
        (
            "BF16 | F8E5M2 | F80",
            "bfloat16 type or f8E5M2 type or 80-bit float",
        ),
        ("AnyShaped", "shaped of any type values"),
        (
            "StaticShapeTensorOf<Complex<F32>>",
            "statically shaped tensor of complex type with 32-bit float elements values",
        ),
        ("AnyUnrankedMemRef", "unranked.memref of any type values"),
        (
            "I32Attr & IntMinValue<2>",
            "32-bit signless integer attribute whose minimum value is 2",
        ),
        (
            "DenseI64ArrayAttr & Each<IntNonNegative> & ArrayCount<2>",
            "i64 dense array attribute whose value is non-negative with exactly 2 elements",
        ),
        (
            "TypeAttrOf<FunctionType>",
            "type attribute of function type",
        ),
        ("AnyIntElementsAttr", "integer elements attribute"),
        ("E", "allowed 64-bit signless integer cases: 0, 5"),
    ] {
        let dialect = accept(&format!(
            "enum E: I64 {{ A, B = 5 }} constraint C = {constraint};"
        ));
        assert_eq!(dialect.constraints[0].description, description);
    }
}

#[test]
fn a_default_takes_the_type_of_its_constraint() {
    let signless = |value, width| {
        Literal::Integer(
            value,
            Boxed::new(Term::Integer(width, Signedness::Signless)),
        )
    };
    let float = |name: &'static str| Boxed::new(Term::Float(name.into()));
    for (declaration, literal) in [
        ("I8Attr = 0xFF", signless(-1, 8)),
        (
            "IndexAttr = -3",
            Literal::Integer(-3, Boxed::new(Term::Index)),
        ),
        ("BoolAttr = true", signless(1, 1)),
        (
            "F32Attr = 2",
            Literal::Float(f64::to_bits(2.0), float("f32")),
        ),
        (
            "AnyAttr = 1e-3",
            Literal::Float(f64::to_bits(0.001), float("f64")),
        ),
        ("StrAttr | I16Attr = 7", signless(7, 16)),
        ("StrAttr = \"a\\\"\\n\"", Literal::String("a\"\n".into())),
        ("SymbolRefAttr = @\"\"", Literal::Symbol("".into())),
        (
            "I32ArrayAttr = [1]",
            Literal::Array([signless(1, 32)].into()),
        ),
        (
            "DenseBoolArrayAttr = [true, false]",
            Literal::DenseArray(Scalar::Integer(1), [1, 0].into()),
        ),
        ("DictionaryAttr = {}", Literal::EmptyDictionary),
        ("TypeAttr = TF32", Literal::Type(float("tf32"))),
        ("F = A | B", signless(3, 32)),
    ] {
        let op = op(&format!(
            "flags F {{ A, B }} op X {{ attr a: {declaration}; }}"
        ));
        assert_eq!(op.attributes[0].default, Some(literal), "{declaration}");
    }
    let dialect = tour();
    let expected = Literal::Dialect(
        dialect.attributes[2].item.link,
        [Some(signless(5, 32))].into(),
    );
    assert_eq!(dialect.ops[0].attributes[0].default, Some(expected));
}

#[test]
fn rules_keep_their_order_and_words() {
    let op = op("op A { let T: AnyType; operand a: T; operand b: Variadic<T>; operand c: TensorOf<T>; result r: AnyType;
        require type( $r )=with_element(T, I1); require type($b) = [I1, I8...] \"own words\"; }");
    let rules: Vec<_> = op
        .type_rules
        .iter()
        .map(|rule| format!("{rule:?}"))
        .collect();
    insta::assert_snapshot!(rules.join("\n"));
}

#[test]
fn the_builder_infers_what_its_arguments_decide() {
    for (spec, steps) in [
        (
            "op A { result r: I1; result s: Variadic<I1>; result t: AnyType; }",
            &["Result(0) = Integer(1, Signless)"][..],
        ),
        (
            "op A: SameOperandsAndResultType { operand x: AnyType; result r: AnyType; }",
            &["Result(0) = TypeOf(Operand(0))"],
        ),
        (
            "op A { let T: AnyType; result r: T; operand x: TensorOf<T>; }",
            &["Result(0) = Element(TypeOf(Operand(0)))"],
        ),
        (
            "op A { let T: AnyFloat; attr t: TypeAttrOf<T>; result r: Complex<T>; }",
            &["Result(0) = Complex(Held(0))"],
        ),
        ("op A { let T: AnyType; result r: T; result s: T; }", &[]),
        (
            "op A { region b; result r: Variadic<AnyType>; infer type($r) = yielded($b); }",
            &[],
        ),
        (
            "op A { attr v: Optional<TypedAttr>; result r: AnyType; require type($r) = type($v); }",
            &[],
        ),
        (
            "op A { operand x: AnyType; result r: AnyType; result s: AnyType; infer type($r) = element(type($s)); infer type($s) = type($x); }",
            &[
                "Result(1) = TypeOf(Operand(0))",
                "Result(0) = Element(TypeOf(Result(1)))",
            ],
        ),
    ] {
        assert_eq!(inferred(&op(spec)), steps, "{spec}");
    }
    let dialect = tour();
    let parts = [
        Term::TypeOf(Field::Operand(0)),
        Term::Element(Boxed::new(Term::TypeOf(Field::Operand(1)))),
    ];
    assert_eq!(
        dialect.ops[2].inferred_results[0].term,
        Term::Dialect(dialect.types[1].item.link, parts.map(Argument::Type).into())
    );
}
