//! Notes the C++ of a definition that becomes a hook or a Rust method.

use super::spec::{Text, Todo};
use super::tablegen::Record;
use super::tablegen::traits::Traits;

/// Notes the hooks that an op has in C++.
pub fn note_op_hooks(op: Record<'_>, traits: &Traits<'_>, out: &mut Text) {
    let namers = [
        "getAsmResultNames",
        "getAsmBlockArgumentNames",
        "getAsmBlockNames",
    ];
    let names_values =
        traits.has("OpAsmOpInterface") && namers.iter().any(|name| traits.method(name).is_some());
    let canonicalizes = op.flag("hasCanonicalizer") || op.flag("hasCanonicalizeMethod");
    let hooks = [
        (op.flag("hasVerifier"), Todo::Verifier, "verify", "Verify"),
        (
            op.flag("hasRegionVerifier"),
            Todo::Verifier,
            "verify regions",
            "VerifyRegions",
        ),
        (
            traits.has("SymbolUserOpInterface"),
            Todo::Verifier,
            "verify symbols",
            "VerifySymbols",
        ),
        (op.flag("hasFolder"), Todo::Folder, "fold", "Fold"),
        (
            canonicalizes,
            Todo::Canonicalizer,
            "canonicalize",
            "Canonicalize",
        ),
        (names_values, Todo::Names, "names", "NameValues"),
    ];
    for (_, todo, member, hook) in hooks.into_iter().filter(|hook| hook.0) {
        out.todo(todo, &format!("add `{member};` and implement `{hook}`."));
    }
}

/// Notes the builders and methods that an op, type or attribute has in C++.
pub fn note_methods(record: Record<'_>, out: &mut Text) {
    let has_methods = !record.text("extraClassDeclaration").trim().is_empty();
    let what = match (record.records("builders").is_empty(), has_methods) {
        (true, false) => return,
        (true, true) => "methods",
        (false, false) => "builders",
        (false, true) => "builders and methods",
    };
    out.todo(
        Todo::Methods,
        &format!("write its C++ {what} in an `impl` block, if they are needed."),
    );
}

/// Notes the verifier that a type or attribute has in C++.
pub fn note_parametric_hooks(record: Record<'_>, traits: &Traits<'_>, out: &mut Text) {
    if record.flag("genVerifyDecl") || traits.iter().any(|one| one.is("PredTrait")) {
        out.todo(
            Todo::Verifier,
            "add `verify;` and implement `VerifyParameters`.",
        );
    }
    if record.flag("genMnemonicAlias") {
        out.comment("MLIR prints it through an alias; here it prints in place.");
    }
}

/// Notes what the dialect itself does in C++.
pub fn note_dialect_hooks(dialect: Record<'_>, out: &mut Text) {
    let verifiers = [
        "hasOperationAttrVerify",
        "hasRegionArgAttrVerify",
        "hasRegionResultAttrVerify",
    ];
    if verifiers.iter().any(|field| dialect.flag(field)) {
        out.todo(
            Todo::Verifier,
            "C++ verifies this dialect's attributes on other ops; check them in a pass.",
        );
    }
    if dialect.flag("hasCanonicalizer") {
        out.todo(
            Todo::Canonicalizer,
            "the dialect has patterns of its own in C++; move each to an op's `canonicalize;`.",
        );
    }
}
