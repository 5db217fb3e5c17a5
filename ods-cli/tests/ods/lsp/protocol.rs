//! The server's life, and what it does with messages that make no sense.

use std::io::{BufRead, Read};

use serde_json::{Value, json};

use super::client::{Client, position};
use super::editing;
use crate::fmt::{Random, specs};
use crate::folder_with;

#[test]
fn it_runs_from_initialize_to_exit() {
    let folder = folder_with(&[]);
    let mut client = Client::spawn(folder.path());
    assert_eq!(
        client.request("shutdown", Value::Null).unwrap_err().code,
        -32002
    );
    let started = client.request("initialize", json!({})).unwrap();
    assert_eq!(started["capabilities"]["definitionProvider"], true);
    assert_eq!(
        client.request("shutdown", Value::Null).unwrap(),
        Value::Null
    );
    assert_eq!(
        client
            .request("textDocument/hover", json!({}))
            .unwrap_err()
            .code,
        -32600
    );
    assert_eq!(client.exit(), 0);
    assert_eq!(Client::start(folder.path()).exit(), 1);
}

#[test]
fn it_goes_on_after_what_it_does_not_understand() {
    let (_folder, mut client) = editing(&[("a.ods", "dialect a;\nop A: Puer;")]);
    assert_eq!(
        client.request("no/such", json!({})).unwrap_err().code,
        -32601
    );
    assert_eq!(
        client
            .request("textDocument/hover", json!(7))
            .unwrap_err()
            .code,
        -32602
    );
    for (bytes, code) in [
        (&b"Content-Length: 3\r\n\r\n{\xff{"[..], -32700),
        (
            b"noise\nContent-Length: x\r\n\r\nContent-Length: 2\r\n\r\n[]",
            -32600,
        ),
    ] {
        client.write(bytes);
        let mut header = String::new();
        client.output.read_line(&mut header).unwrap();
        let length: u64 = header.trim().rsplit(' ').next().unwrap().parse().unwrap();
        let answer: Value = serde_json::from_reader((&mut client.output).take(length + 2)).unwrap();
        assert_eq!(
            (&answer["id"], &answer["error"]["code"]),
            (&Value::Null, &json!(code))
        );
    }
    client.notify("no/such", json!({}));
    client.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    let unopened = json!({ "uri": client.uri("b.ods"), "version": 1 });
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": unopened, "contentChanges": [] }),
    );
    for document in [unopened, json!({ "uri": client.uri("a.ods") })] {
        let far = json!({ "textDocument": document, "position": { "line": 99, "character": 99 } });
        assert_eq!(
            client.request("textDocument/definition", far).unwrap(),
            Value::Null
        );
    }
    assert_eq!(client.problems("a.ods").len(), 1);
}

#[test]
fn closing_a_document_clears_its_errors() {
    let (_folder, mut client) = editing(&[("a.ods", "dialect a; op A: Puer;")]);
    assert_eq!(client.diagnostics("a.ods").len(), 1);
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": client.uri("a.ods") } }),
    );
    assert_eq!(client.diagnostics("a.ods").len(), 0);
}

#[test]
fn positions_count_utf16_units_with_any_line_ends() {
    let spec = "\u{feff}dialect a; constraint C = I32 \"𝒳é\"; op A: Puer;\r\n\
        // 𝒳\r\nconstraint D = I32 \"𝒳𝒳\"; op B { operand x: D; result y: I3x; }\r\n";
    let (_folder, mut client) = editing(&[("my dir/a.ods", spec)]);
    let problems = client.problems("my dir/a.ods");
    assert!(
        problems[0].contains("op A: «Puer»;") && problems[1].contains("y: «I3x»;"),
        "{problems:?}"
    );
    assert!(
        client
            .definition("my dir/a.ods", "x: ¦D")
            .starts_with("a.ods: constraint «D» =")
    );
    client.replace("my dir/a.ods", "I3x", "I32");
    assert_eq!(client.problems("my dir/a.ods").len(), 1);

    client.open(
        "a.mlir",
        "\"t.a\"() : () -> ()\r\n// -----\r\n\"t.𝒳é\"(%ghost) : (i1) -> ()\r\n",
    );
    assert_eq!(
        client.problems("a.mlir"),
        ["error: \"t.𝒳é\"(«%ghost») : (i1) -> (): use of undeclared SSA value name"]
    );
}

/// A panic is caught in a debug build, and answered with an internal error.
#[test]
fn no_damage_to_a_document_makes_a_request_fail() {
    let folder = folder_with(&[]);
    let mut client = Client::start(folder.path());
    let ir = include_str!("../../../../examples/mlir/while_loop.mlir");
    let mut texts = specs(&["ods-spec/tests/spec/tour.ods", "dialects/src/cf/cf.ods"]);
    texts.extend([
        ("a.ods".into(), super::specs::RULES.into()),
        ("a.mlir".into(), ir.into()),
    ]);
    let marks = [
        "", "", "(", ")", "<", ">", "{", "}", "$", ".", ";", "\"", "`", ":", "=", "é", "%", "\n",
    ];
    let mut random = Random(1);
    for round in 0..120 {
        let (name, mut text) = texts[round % texts.len()].clone();
        let mut offset = 0;
        for _ in 0..=random.below(4) {
            let places = Vec::from_iter(text.char_indices().map(|(at, _)| at));
            let at = random.below(places.len());
            let end = places
                .get(at + random.below(3).pow(4))
                .copied()
                .unwrap_or(text.len());
            offset = places[at];
            text.replace_range(offset..end, marks[random.below(marks.len())]);
        }
        let file = if name.ends_with(".ods") {
            "a.ods"
        } else {
            "a.mlir"
        };
        client.open(file, &text);
        for what in [
            "definition",
            "hover",
            "references",
            "completion",
            "documentSymbol",
        ] {
            let params = json!({
                "textDocument": { "uri": client.uri(file) },
                "position": position(&text, offset),
                "context": { "includeDeclaration": true, "triggerKind": 1 },
            });
            let answer = client.request(&format!("textDocument/{what}"), params);
            assert!(answer.is_ok(), "{what} at {offset} of\n{text}\n{answer:?}");
        }
        let diagnostics = client.diagnostics(file);
        assert!(
            diagnostics
                .iter()
                .all(|it| it["message"] != "ods has a bug"),
            "{text}"
        );
    }
}
