//! Mistakes in `effects`, `call` and `flow`.

use crate::diagnose;

#[test]
fn effects() {
    insta::assert_snapshot!(diagnose(&[
        "op A: Pure { effects write; }",
        "op A: NoMemoryEffect { effects; }",
        "op A { operand bank: I1; effects read($bnak); }",
        "op A { operand bank: I1; effects read(bank); }",
        "op A { operand a: I1; effects raed($a); }",
        "op A { operand a: I1; effects read($a, $a); }",
        "op A { region r; effects read($r); }",
        "resource Console; op A { effects write(Consol); }",
        "type T { effects read; }",
    ]));
}

#[test]
fn calls() {
    insta::assert_snapshot!(diagnose(&[
        "op A { attr f: StrAttr; call $f(); }",
        "op A { attr f: SymbolRefAttr; result r: I1; call $f($r); }",
        "op A { attr f: SymbolRefAttr; operand a: I1; operand b: I1; call $f($b, $a); }",
        "op A { attr f: SymbolRefAttr; call $f(); call $f(); }",
        "op A: Terminator, MatchesSignature;",
    ]));
}

#[test]
fn flow() {
    insta::assert_snapshot!(diagnose(&[
        "op A { operand a: I1; result r: I1; flow $a -> $r; }",
        "op A { operand a: I1; region body(carried...); flow $a -> $carried; }",
        "op A { operand a: I1; region body(carried...); flow $a -> $caried; }",
        "op A { result r: I1; region body; flow end($body) -> $r; }",
        "op A { result r: I1; region body; flow $body -> $r; }",
        "op A { result r: I1; region body; flow yielded($body) $r; }",
    ]));
}
