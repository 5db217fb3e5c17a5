//! The server on `.ods` files.

use std::collections::BTreeSet;

use ods_spec::vocabulary;
use serde_json::{Value, json};

use super::client::{Client, position};
use super::{applied, editing, marked, offsets};

const BASE: &str = "dialect base;
/// Money.
type Coin;
enum Side { Heads, Tails }
template Priced { operand price: Coin; ..; format $price $label attr-dict; }
op Mint { result coin: Coin; region body; }
";

const SHOP: &str = "dialect shop;
use crate::base::Base;
use ods_dialects::arith::Arith;

enum End { Heads, Tails }
constraint Many<C> = VectorOf<C>;
syntax typed_as($x) = attr-dict `:` type($x);
predicate trait Fits<from: Operand> \"it fits\" hook;

/// Sells one thing.
op Sell: Priced { attr label: StrAttr; attr side: Side = Heads; }
op Rent: Priced, HasParent<Coin, base.Mint> { attr label: I32Attr; attr end: End = Heads; }
op Coin: Fits<lhs> {
    let T: Many<AnyFloat>;
    operand lhs: T;
    operand change: base.Coin;
    attr flags: Optional<arith.FastMath>;
    result sum: T;
    region body;
    format $lhs `,` $change $body typed_as($sum);
}
";

pub const RULES: &str = "dialect calc;
use ods_dialects::arith::Arith;
template Binary: Pure { let T: AnySignlessInteger; operand lhs: T; operand rhs: T; result out: T; }
op Add: Binary;
op Mul: Binary;
op Shift: Pure { operand input: I32; attr by: I32Attr; result out: I32; }
rule Add($x, const 0) => $x;
rule Shift($x, by: 0) => $x;
enum Signs { Less, Same }
enum Sizes { Less, Index }
op Order: Binary { attr by: Signs; }
op Rank: Binary { attr by: Sizes; }
constraint Value = I32;
/// Whether it is cheap.
function cheap(x: Value) -> Bool hook;
pass Tidy \"calc-tidy\" {
    for (How, Side) in (Less, $a), (Index, $b) {
        rule Rank($a, $b, by: How) when $a = Side, cheap($b) => hook Mul;
    }
    rule Order($x: Value, $y, by: Less) => { let $sum = Add($x, $y); Mul($sum, $sum) };
}
conversion Lower \"calc-lower\" {
    keep Shift, Order, Rank;
    for (From, To) in (Add, arith.AddI), (Mul, arith.MulI) {
        rule From($a, $b) => To($a, $b);
    }
}
";

fn shop() -> (tempfile::TempDir, Client) {
    editing(&[("shop.ods", SHOP), ("base.ods", BASE)])
}

impl Client {
    fn references(&mut self, file: &str, piece: &str) -> Vec<String> {
        let context = json!({ "context": { "includeDeclaration": true } });
        let found = self.ask("references", file, piece, context).unwrap();
        self.shown(&found)
    }

    /// The new text of each file that changes, in the order of their names.
    fn renamed(&mut self, file: &str, piece: &str, name: &str) -> Result<Vec<String>, String> {
        let edit = self.ask("rename", file, piece, json!({ "newName": name }));
        let edit = edit.map_err(|error| error.message)?;
        let changes = edit["changes"].as_object().unwrap().iter();
        Ok(changes
            .map(|(uri, edits)| applied(&self.text_of(uri), edits))
            .collect())
    }

    /// The labels after `added` is typed at the end of a spec.
    fn completions(&mut self, spec: &str, added: &str) -> Vec<String> {
        self.open("draft.ods", &format!("{spec}\n{}", added.replace('¦', "")));
        let items = self
            .ask(
                "completion",
                "draft.ods",
                &format!("\n\n{added}"),
                json!({}),
            )
            .unwrap();
        let labels = items.as_array().into_iter().flatten();
        labels
            .map(|item| item["label"].as_str().unwrap().to_owned())
            .collect()
    }

    #[track_caller]
    fn assert_completes(&mut self, spec: &str, cases: &[(&str, &str, &str)]) {
        for (added, offered, withheld) in cases {
            let labels = self.completions(spec, added);
            let has = |word: &str| labels.iter().any(|label| label == word);
            assert!(
                offered.split(' ').all(has) && !withheld.split(' ').any(has),
                "{added}: {labels:?}"
            );
        }
    }
}

#[test]
fn errors_follow_each_edit_although_other_parts_are_broken() {
    let (_folder, mut client) = shop();
    assert_eq!(client.problems("shop.ods"), [""; 0]);
    client.replace("shop.ods", "VectorOf<C>;", "VectorOf<C;");
    client.replace("shop.ods", "label: StrAttr", "label: StrAtr");
    let problems = client.problems("shop.ods");
    assert_eq!(problems.len(), 2, "{problems:?}");
    assert!(
        problems[1].contains("«StrAtr»; attr side: Side = Heads; }: unknown constraint `StrAtr`")
    );
}

#[test]
fn an_unsaved_edit_reaches_the_specs_that_use_it() {
    let (_folder, mut client) = shop();
    client.open("base.ods", BASE);
    client.replace("base.ods", "op Mint", "op Melt");
    assert!(client.problems("shop.ods")[0].contains("base.«Mint»"));
    client.replace("base.ods", "op Melt", "op Mint");
    client.replace("base.ods", "price: Coin", "price: Con");
    let shown = client.diagnostics("shop.ods").remove(0);
    assert_eq!(marked(SHOP, &shown["range"]), "«use crate::base::Base»;");
    let cause = json!([shown["relatedInformation"][0]["location"]]);
    assert!(
        client.shown(&cause)[0].starts_with("base.ods: template Priced { operand price: «Con»;")
    );
}

#[test]
fn each_did_you_mean_is_a_quick_fix() {
    let (_folder, mut client) = shop();
    for (right, wrong) in [
        ("Rent: Priced", "Rent: Prised"),
        ("$change $body", "$chnge $body"),
        ("operand change", "operant change"),
        ("base.Coin", "bsae.Coin"),
        ("base.Coin", "base.CoinType"),
        ("End = Heads", "End = heads"),
        ("typed_as($sum)", "typed_as(sum)"),
        ("= attr-dict", "= attr-dcit"),
        ("label: I32Attr", "label: I32"),
        ("VectorOf<C>", "AnyVector<C>"),
    ] {
        client.open("shop.ods", &SHOP.replace(right, wrong));
        assert_eq!(client.quickly_fixed("shop.ods"), SHOP, "{wrong}");
    }
}

#[test]
fn a_name_leads_to_its_declaration() {
    let (_folder, mut client) = shop();
    client.replace(
        "shop.ods",
        "region body;",
        "region body(\n    operand broken: Many<\n",
    );
    for (piece, expected) in [
        ("Sell: Pri¦ced", "base.ods: template «Priced» {"),
        ("base.Coin¦", "base.ods: type «Coin»;"),
        ("¦base.Coin", "base.ods: dialect «base»;"),
        ("base::¦Base", "base.ods: dialect «base»;"),
        ("HasParent<¦Coin", "shop.ods: op «Coin»:"),
        ("base.¦Mint", "base.ods: op «Mint»"),
        ("arith.Fast¦Math", "arith.ods: attribute «FastMath»"),
        ("Side = ¦Heads", "base.ods: enum Side { «Heads»"),
        ("End = ¦Heads", "shop.ods: enum End { «Heads»"),
        ("VectorOf<¦C", "shop.ods: constraint Many<«C»>"),
        ("type($¦x)", "shop.ods: syntax typed_as($«x»)"),
        ("sum: ¦T", "shop.ods: let «T»:"),
        ("Fits<¦lhs", "shop.ods: operand «lhs»: T;"),
        ("format ¦$lhs", "shop.ods: operand «lhs»: T;"),
        ("$body ¦typed_as", "shop.ods: syntax «typed_as»("),
    ] {
        let found = client.definition("shop.ods", piece);
        assert!(found.starts_with(expected), "{piece}: {found}");
    }
    assert_eq!(client.definition("shop.ods", "Any¦Float"), "");
}

#[test]
fn references_and_renames_cross_files() {
    let (_folder, mut client) = shop();
    client.open("base.ods", BASE);
    let found = client.references("base.ods", "type ¦Coin");
    assert_eq!(found.len(), 4, "{found:?}");
    assert_eq!(found[3], "shop.ods: operand change: base.«Coin»;");
    assert_eq!(
        client.renamed("shop.ods", "base.¦Coin", "Note").unwrap(),
        [
            BASE.replace("Coin", "Note"),
            SHOP.replace("base.Coin", "base.Note")
        ]
    );
    // The template prints the field of both ops, so all three are one name.
    assert_eq!(
        client.renamed("shop.ods", "attr ¦label", "tag").unwrap(),
        [BASE.replace("label", "tag"), SHOP.replace("label", "tag")]
    );
    assert_eq!(
        client.renamed("shop.ods", "$¦lhs", "$left").unwrap(),
        [SHOP.replace("lhs", "left")]
    );
    let range = client
        .ask("prepareRename", "shop.ods", "¦$sum", json!({}))
        .unwrap();
    assert!(marked(SHOP, &range).ends_with("typed_as($«sum»);"));
}

#[test]
fn a_rename_that_would_do_harm_is_refused() {
    let (_folder, mut client) = shop();
    for (piece, name, reason) in [
        ("op ¦Sell", "two words", "is not a name"),
        ("op ¦Sell", "Rent", "`Rent` is declared twice"),
        ("Any¦Float", "Real", "declared in no spec"),
        ("arith.¦FastMath", "Quick", "shipped with ods"),
    ] {
        let refusal = client.renamed("shop.ods", piece, name).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
    client.open(
        "a.ods",
        "dialect a; constraint C = F32; op A { operand x: C; operand y: I32; }",
    );
    assert!(
        client
            .renamed("a.ods", "¦C =", "I32")
            .unwrap_err()
            .contains("already means")
    );
}

/// The checker sees a mention that is missed or mistaken, and the server then refuses.
#[test]
fn every_declaration_of_a_spec_can_be_renamed() {
    let tour = include_str!("../../../../ods-spec/tests/spec/tour.ods").to_owned()
        + "attribute Span { param low: I64Attr; }
           op Clip { attr span: Span; let Low = $span.low; require Low > 0; }";
    assert!(rename_each(&tour) > 60);
}

#[test]
fn every_name_in_rules_can_be_renamed() {
    assert!(rename_each(RULES) > 40);
    assert!(rename_each(include_str!("../../../../ods-ir/tests/load/rules.ods")) > 40);
}

/// Renames each declaration and each `$x` of a rule in turn, and says how many there are.
fn rename_each(spec: &str) -> usize {
    let (_folder, mut client) = editing(&[("a.ods", spec)]);
    assert_eq!(client.problems("a.ods"), [""; 0]);
    let document = json!({ "uri": client.uri("a.ods") });
    let items = client.request(
        "textDocument/documentSymbol",
        json!({ "textDocument": document }),
    );
    let (mut symbols, mut starts) = (items.unwrap().as_array().unwrap().clone(), BTreeSet::new());
    while let Some(symbol) = symbols.pop() {
        symbols.extend(symbol["children"].as_array().into_iter().flatten().cloned());
        if symbol["kind"] == json!(lsp_types::SymbolKind::OPERATOR) {
            let rule = offsets(spec, &symbol["range"]);
            starts.extend(
                spec[rule.clone()]
                    .match_indices('$')
                    .map(|(at, _)| rule.start + at + 1),
            );
        } else {
            starts.insert(offsets(spec, &symbol["selectionRange"]).start);
        }
    }
    for &start in &starts {
        let name = &spec[start..][..ods_spec::token_length(&spec[start..])];
        let at = position(spec, start);
        let params =
            json!({ "textDocument": document, "position": at, "newName": format!("{name}Q") });
        let answer = client.request("textDocument/rename", params);
        let is_for_trait = ["value", "sym_name", "function_type"].contains(&name);
        assert!(answer.is_ok() || is_for_trait, "{name} at {at}: {answer:?}");
    }
    starts.len()
}

#[test]
fn completion_offers_what_can_stand_there() {
    let (_folder, mut client) = shop();
    client.assert_completes(
        SHOP,
        &[
            ("¦", "op type constraint", "operand Pure"),
            ("op A: Pure, Comm¦", "Commutative Priced Fits", "I32 Sell"),
            ("op A: HasParent<¦", "Sell base.Mint", "Pure I32"),
            ("op A {\n    ¦", "operand format", "op I32"),
            (
                "op A {\n    let U: I32;\n    operand x: Variadic<¦\n    result y: U;\n}",
                "U I32 Coin Many Optional",
                "Pure T",
            ),
            ("op A { operand x: base.¦ }", "Coin Side", "I32 Many"),
            (
                "op A: Priced { attr n: I32Attr; format $¦ }",
                "n price",
                "lhs I32",
            ),
            ("op A { result r: I32; format `:` type($r¦", "r", "sum"),
            (
                "op A { format attr-d¦; }",
                "attr-dict functional-type typed_as",
                "I32",
            ),
        ],
    );
    assert_eq!(client.completions(SHOP, "op A; // Pu¦"), [""; 0]);
    assert_eq!(client.completions(SHOP, "op A { operand ¦"), [""; 0]);
}

#[test]
fn the_names_in_rules_are_known() {
    let (_folder, mut client) = editing(&[("calc.ods", RULES)]);
    for (piece, expected) in [
        ("rule ¦Add", "calc.ods: op «Add»: Binary;"),
        ("0) => $¦x", "calc.ods: rule Add($«x», const 0)"),
        (
            "¦by: 0",
            "calc.ods: op Shift: Pure { operand input: I32; attr «by»",
        ),
        ("keep ¦Shift", "calc.ods: op «Shift»"),
        ("arith.¦MulI", "arith.ods: op «MulI»"),
        ("=> ¦To", "calc.ods: for (From, «To») in"),
        ("by: ¦Less", "calc.ods: enum Signs { «Less»"),
        ("(¦Less, $a)", "calc.ods: enum Sizes { «Less»"),
        ("(¦Index, $b)", "calc.ods: enum Sizes { Less, «Index»"),
        ("(Less, $¦a)", "calc.ods: rule Rank($«a», $b"),
        ("= ¦Side", "calc.ods: for (How, «Side») in"),
        (", ¦cheap(", "calc.ods: function «cheap»("),
        ("$x: ¦Value", "calc.ods: constraint «Value»"),
        (
            "$sum, $¦sum",
            "calc.ods: rule Order($x: Value, $y, by: Less) => { let $«sum»",
        ),
    ] {
        let found = client.definition("calc.ods", piece);
        assert!(found.starts_with(expected), "{piece}: {found}");
    }
    for piece in ["hook ¦Mul", "(x: ¦Value"] {
        assert_eq!(client.definition("calc.ods", piece), "", "{piece}");
    }
    assert_eq!(client.references("calc.ods", "op ¦Shift").len(), 3);
    assert_eq!(client.references("calc.ods", "rule Rank($¦a").len(), 3);
    let renamed = RULES
        .replace("Add:", "Sum:")
        .replace("Add(", "Sum(")
        .replace("Add,", "Sum,");
    assert_eq!(
        client.renamed("calc.ods", "(¦Add,", "Sum").unwrap(),
        [renamed]
    );
}

#[test]
fn completion_knows_each_part_of_a_rule() {
    let (_folder, mut client) = editing(&[("calc.ods", RULES)]);
    client.assert_completes(
        RULES,
        &[
            ("rule ¦", "Add Shift arith.AddI", "Binary I32"),
            ("rule Mul($a, $b) => arith.¦", "AddI MulI", "Add const"),
            ("rule Shift($a, ¦", "by Mul const", "input"),
            ("rule Mul($a, $b) => Add($¦", "a b", "x lhs"),
            ("rule Mul($a: ¦", "I32", "Add"),
            ("conversion C { keep ¦ }", "Add", "I32"),
            (
                "conversion C { for A in I8 { ¦ } }",
                "rule type",
                "keep for",
            ),
            ("conversion C \"c\" from ¦", "calc arith", "Add"),
            ("¦", "rule for pass conversion function", "keep"),
            ("rule Mul($a, $b) ¦", "when", "Add rule"),
            (
                "rule Mul($a, $b) when $a = $b, ¦",
                "uses is_constant cheap width",
                "Add",
            ),
            ("rule Mul($a, const ¦", "signed_min true", "Add I32"),
            ("rule Mul($a: I32, ¦", "Add const", "I32"),
            ("rule Mul($a, $b) => ¦", "Add hook", "let"),
            ("rule Mul($a, $b) => {\n    ¦\n};", "Add let", "hook"),
            ("rule Order($a, $b, by: ¦", "Same none", "Add"),
            (
                "for P in ¦ { rule Order($a, $b, by: P) => $a; }",
                "Same",
                "Add",
            ),
            ("function f(x: ¦", "Value Values Region", "I32 Operand"),
            ("trait T<x: ¦", "Operand", "Values"),
        ],
    );
}

#[test]
fn a_word_in_a_rule_has_the_hover_of_its_meaning_there() {
    let spec = format!(
        "{RULES}conversion C \"calc-c\" from calc {{ type I8 => I16; keep ..; }}
        rule Mul($x, $y) when uses($x) = 1, type($x) = I8 => const signed_min;"
    );
    let (_folder, mut client) = editing(&[("calc.ods", &spec)]);
    for (piece, expected) in [
        ("¦rule Add", "how ops are rewritten"),
        ("¦for (How", "one rule for each row"),
        ("¦when uses", "CONDITIONS"),
        ("¦hook Mul", "leaves a whole rewrite"),
        ("¦from calc", "in place of its own"),
        ("¦type I8", "any number of others"),
        ("¦type($x)", "The types of an operand or result"),
        ("¦uses(", "so many uses"),
        ("¦signed_min", "computes as its type does"),
        ("(x: ¦Value", "takes and gives"),
        (", ¦cheap(", "Whether it is cheap."),
        ("rule ¦Shift", "ShiftOp::new("),
    ] {
        let text = client.hover("calc.ods", piece);
        assert!(text.contains(expected), "{piece}: {text}");
    }
}

#[test]
fn the_outline_has_passes_with_their_rules() {
    let (_folder, mut client) = editing(&[("calc.ods", RULES)]);
    let params = json!({ "textDocument": { "uri": client.uri("calc.ods") } });
    let symbols = client
        .request("textDocument/documentSymbol", params)
        .unwrap();
    let pass = symbols
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "Tidy")
        .unwrap();
    let table = &pass["children"][0];
    assert_eq!(
        [table, &table["children"][0], &pass["children"][1]].map(|it| &it["name"]),
        [
            "for (How, Side)",
            "rule Rank($a, $b, by: How) when $a = Side, cheap($b)",
            "rule Order($x: Value, $y, by: Less)",
        ]
    );
}

#[test]
fn hover_shows_docs_a_sample_and_the_builder() {
    let (_folder, mut client) = shop();
    assert_eq!(
        client.hover("shop.ods", "base.¦Coin"),
        "```ods\ntype Coin\n```\n\nMoney.\n"
    );
    let op = client.hover("shop.ods", "op ¦Sell");
    let builder = "SellOp::new(builder: &mut Builder<'_>, price: Value, label: &str) -> SellOp";
    for part in ["Sells one thing.", "```mlir\nshop.sell %", builder] {
        assert!(op.contains(part), "{op}");
    }
    assert!(
        client
            .hover("shop.ods", "Any¦Float")
            .starts_with("`AnyFloat`: floating-point")
    );
    assert!(
        client
            .hover("shop.ods", "Has¦Parent")
            .contains("directly inside one of these")
    );
    assert!(
        client
            .hover("shop.ods", "¦type($x)")
            .contains("The types of an operand or result")
    );
    assert!(
        client
            .hover("shop.ods", "attr-¦dict")
            .contains("not printed elsewhere")
    );
}

#[test]
fn every_built_in_word_has_a_hover() {
    use vocabulary::{constraints, directives, functions, keywords, traits};
    let words = [
        constraints(),
        directives(),
        functions(),
        keywords(),
        traits(),
        vocabulary::rule_functions(),
        vocabulary::named_numbers(),
        vocabulary::function_parameter_kinds(),
        vocabulary::trait_parameter_kinds(),
    ]
    .concat();
    let text = format!("dialect a;\nconstraint C = {} ;", words.join(" | "));
    let (_folder, mut client) = editing(&[("a.ods", &text)]);
    let lacks_hover = |word: &&str| client.hover("a.ods", &format!(" ¦{word} ")).is_empty();
    assert_eq!(
        Vec::from_iter(words.into_iter().filter(lacks_hover)),
        [""; 0]
    );
}

#[test]
fn a_spec_has_an_outline_and_can_be_formatted() {
    let text = "dialect a;\r\nop  A{operand x:I32;}\r\nenum E{P,Q}";
    let (_folder, mut client) = editing(&[("a.ods", text)]);
    let options = json!({ "tabSize": 2, "insertSpaces": false });
    let params = json!({ "textDocument": { "uri": client.uri("a.ods") }, "options": options });
    let symbols = client
        .request("textDocument/documentSymbol", params.clone())
        .unwrap();
    assert_eq!(
        marked(text, &symbols[1]["range"]),
        "«op  A{operand x:I32;}»"
    );
    let names = [
        &symbols[0],
        &symbols[1]["children"][0],
        &symbols[2]["children"][1],
    ];
    assert_eq!(names.map(|symbol| &symbol["name"]), ["a", "x", "Q"]);

    let edits = client
        .request("textDocument/formatting", params.clone())
        .unwrap();
    assert_eq!(
        applied(text, &edits),
        "dialect a;\r\nop A { operand x: I32; }\r\nenum E { P, Q }\r\n"
    );
    client.replace("a.ods", "I32;", "I32 (;");
    assert_eq!(
        client.request("textDocument/formatting", params).unwrap(),
        Value::Null
    );
}
