//! Common mistakes, each made once in a whole dialect.

use ods_spec::Source;

use crate::{DEMO, refuse};

/// What to find in the spec, what to write instead, and words that the error must have.
/// `@@` marks the token that it must point at.
const MISTAKES: &[(&str, &str, &[&str])] = &[
    ("op Add: Pure", "op Add: @@Puer", &["Pure"]),
    (
        "attr retries: I32Attr",
        "attr retries: @@I32Atr",
        &["I32Attr"],
    ),
    ("`,` $rhs", "`,` @@$rsh", &["rhs"]),
    ("$lhs `,` $rhs", "$lhs", &["rhs"]),
    ("attr-dict `:` type($sum)", "attr-dict", &["type("]),
    ("HasParent<Island>", "HasParent<@@Iland>", &["Island"]),
    (
        "result sum: T;",
        "result sum: T; operand @@lhs: T;",
        &["lhs"],
    ),
    ("($values^ `:`", "@@($values `:`", &["^"]),
    (
        "`(` $values `)`\n        oilist(`after` `(` $after `)` | ",
        "`(` $values `,` $after `)`\n        oilist(",
        &["values", "after"],
    ),
    (
        "SingleBlockImplicitTerminator<Yield>",
        "SingleBlockImplicitTerminator<@@Add>",
        &["Terminator"],
    ),
    ("I32Attr = 0", "I32Attr = @@\"none\"", &["retries"]),
    (
        "$body attr-dict",
        "attr-dict $body",
        &["attr-dict-with-keyword"],
    ),
    (
        "result sum: T;\n    format $lhs",
        "result sum: T;\n    attr tag: Optional<StrAttr>;\n    format @@$tag $lhs",
        &["tag"],
    ),
    (
        "result sum: T;\n    format $lhs `,` $rhs",
        "result sum: T;\n    attr tag: AnyAttr;\n    format $lhs `,` $rhs `as` $tag",
        &["tag", "type"],
    ),
    (
        "attr retries: I32Attr = 0;",
        "attr retries: I32Attr = 0; attr max_wait: I32Attr = 0; attr @@maxWait: I32Attr = 0;",
        &["max_wait", "maxWait"],
    ),
    ("operand lhs: T;", "operand lhs: T", &[";"]),
];

#[test]
fn each_mistake_is_one_error_at_its_token() {
    for (find, write, says) in MISTAKES {
        assert_eq!(DEMO.matches(find).count(), 1, "{find}");
        let marked = DEMO.replace(find, write);
        let errors = refuse(&Source::new("demo.ods", marked.replace("@@", "")));
        let [error] = errors.iter().as_slice() else {
            panic!("{errors}")
        };
        if let Some((before, _)) = marked.split_once("@@") {
            let lines: Vec<_> = before.split('\n').collect();
            let place = (lines.len(), lines[lines.len() - 1].len() + 1);
            assert_eq!(
                (error.location.line, error.location.column),
                place,
                "{error}"
            );
        }
        let labels = error.labels.iter().map(|(_, text)| text);
        let prose: Vec<_> = labels.chain(&error.help).chain([&error.message]).collect();
        for word in *says {
            assert!(
                prose.iter().any(|text| text.contains(word)),
                "no {word}: {error}"
            );
        }
    }
}
