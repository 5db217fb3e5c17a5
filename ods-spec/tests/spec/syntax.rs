//! Syntax errors, and recovery from them.

crate::rules! {
    missing_semicolon: [
        "op A {\n    operand x: I32 // why\n    result y: I32;\n}",
        "op A { operand x: I32 result y: I32; }",
        "op A { operand x: I32 }",
        "op A {\n    format attr-dict\n    verify;\n}",
        "constraint C = I32\nop A { operand x: C; }",
        "type T\ntype U;",
        "op A { verify fold; }",
    ],
    missing_brace: [
        "op A {\n    operand x: I32;\nop B;",
        "op A { operand x: I32;",
        "op A: Pure\n    operand x: I32;\n}",
        "op A; }",
        "enum E { A, B\nop C;",
    ],
    missing_bracket: [
        "op A { operand x: Variadic<I32; }",
        "op A { operand x: I32; format $x attr-dict `:` type($x; }",
        "op A { operand x: Vector<[4, I32>; }",
        r#"op A: HasParent<"a.b" { }"#,
    ],
    malformed_field: [
        "op A { operand x I32; format $x attr-dict; }",
        "op A { operand $x: I32; format $x attr-dict; }",
        "op A { operand x: ; }",
        "op A { operand x: I32, y: I32; }",
        "op A { operand größe: I32; }",
        "op A { discardable operand x: I32; }",
        "op A { operand x: I32;; }",
    ],
    malformed_head: [
        "op A Pure { }",
        r#"op A: Pure "a" { }"#,
        "op: Pure { operand x: I32; }",
        "op A: Pure Commutative;",
        "constraint C I32;",
        "syntax s(x) = $x;",
        "flags F separator { A }",
    ],
    unknown_item: [
        "typ Chan { param e: AnyType; }\nop A { operand x: Chan; }",
        "operand x: I32;",
        "def A : Op<\"a\"> {\n  let summary = \"x\";\n}",
        "/* note */\nop A;",
    ],
    unknown_member: [
        "op A { opernad x: I32; format $x attr-dict; }",
        "op A { attribute x: I32Attr; }",
        r#"op A { let summary = "Adds"; }"#,
        "op A { let arguments = (ins I32:$x); }",
        "op A { let hasVerifier = 1; }",
        "op A { verify region; }",
    ],
    malformed_format: [
        r#"op A { operand x: I32; format "$x attr-dict"; }"#,
        "op A { operand x: I32; format $x, attr-dict; }",
        "op A { operand x: I32; format $x `, attr-dict `:` type($x); }",
        "op A { operand x: Optional<I32>; format $x? attr-dict; }",
        "op A { format `a` | `b` attr-dict; }",
        "op A { format (`a` | `b`)? attr-dict; }",
        "op A { operand x: Optional<I32>; format ($x^) : (`none`) attr-dict; }",
        "op A { format custom(X) attr-dict; }",
        "op A { operand x: AnyType; format $x attr-dict where type($x) == I32; }",
    ],
    malformed_token: [
        "op A \"a {\n}",
        r#"op A { attr s: StrAttr = "\q"; }"#,
        "op A { attr n: I32Attr = 12z; }",
        "op A { operand x: 2DTensorOf<F32>; }",
    ],
    malformed_case: [
        "enum E { A B }",
        "enum E { A; }",
        "enum E { A, 1 }",
        "enum E;",
    ],
    stray_doc: [
        "op A;\n/// Nothing.",
        "op A {\n    /// Nothing.\n}",
        "op A { format\n    /// Why.\n    attr-dict; }",
    ],
    second_dialect: [
        "dialect u;",
    ],
}

fn places(text: &str) -> Vec<(usize, usize, String)> {
    let errors = crate::refuse(&ods_spec::Source::new("t.ods", text));
    errors
        .iter()
        .map(|error| {
            (
                error.location.line,
                error.location.column,
                error.message.clone(),
            )
        })
        .collect()
}

#[test]
fn one_run_reports_every_mistake() {
    insta::assert_snapshot!(crate::refuse(&crate::source(
        "op A: Puer {\n    operand x I32;\n    result y: Indx\n    format $x $z attr-dict;\n}\n\
         typ T;\nenum E { A B = -1 }\nop B { attr a: I8Attr = 999; operand t: T; }\n"
    )));
}

#[test]
fn a_spec_names_its_dialect() {
    for text in ["", "op A;", "// Nothing.\n"] {
        assert_eq!(
            places(text),
            [(1, 1, "the spec does not name its dialect".to_owned())]
        );
    }
    assert_eq!(places("dialetc t; op A;").len(), 1);
}

#[test]
fn line_ends_and_marks_change_nothing() {
    let check = |text: &str| {
        format!(
            "{:?}",
            ods_spec::check(&ods_spec::Source::new("t.ods", text))
        )
    };
    for text in [
        crate::DEMO.to_owned(),
        crate::DEMO.replace("rhs: T;", "rhs: T"),
    ] {
        let clean = check(&text);
        assert_eq!(check(&text.replace('\n', "\r\n")), clean);
        assert_eq!(check(&format!("\u{feff}{text}")), clean);
        assert_eq!(check(text.trim_end()), clean);
    }
    assert_eq!(
        check(&crate::DEMO.replace("    ", "\t")),
        check(crate::DEMO)
    );
}

#[test]
fn a_lone_carriage_return_is_refused() {
    let message = "this line ends with a carriage return alone";
    for (text, column) in [
        ("// A.\rdialect t;\r", 6),
        ("dialect t; // A.\rop A;\r", 17),
    ] {
        assert_eq!(places(text), [(1, column, message.to_owned())]);
    }
}

#[test]
fn columns_count_characters() {
    let text = "\u{feff}dialect t; constraint C = I1 \"größe 寸\";\top A: Puer;";
    assert_eq!(places(text), [(1, 47, "unknown trait `Puer`".to_owned())]);
    let rendered = crate::refuse(&ods_spec::Source::new("t.ods", text)).to_string();
    assert!(rendered.contains("--> t.ods:1:47"), "{rendered}");
}

#[test]
fn no_word_is_reserved_as_a_field_name() {
    let words = "op type attribute operand result attr region let require format verify fold names where each use dialect hook none";
    for word in words.split(' ') {
        let items = format!(
            "trait P<x: Operand> hook; op A: P<${word}> {{ operand {word}: AnyType; format ${word} attr-dict `:` type(${word}); }}"
        );
        assert_eq!(crate::accept(&items).ops[0].operands[0].name.text, word);
    }
}
