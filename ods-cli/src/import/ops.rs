//! Puts each op together from its traits, fields, rules and format, and notes its hooks.

use super::Importer;
use super::fields::write_regions_and_successors;
use super::names::with_word;
use super::records::Record;
use super::text::{Piece, Stage, Text, Todo};
use super::traits::{self, has};

impl<'a> Importer<'a> {
    pub(super) fn write_ops(&mut self) -> Text {
        let mut out = Text::default();
        for op in self.records.of_class("Op") {
            if let Some(name) = self.catalog.op_names.get(&op.key()).cloned() {
                self.report.ops += 1;
                out.paragraph(self.write_op(op, &name));
            }
        }
        out
    }

    fn write_op(&mut self, op: Record<'a>, name: &str) -> Text {
        let owner = format!("{}.{}", self.name, op.text("opName"));
        let traits = traits::flattened(op);
        let mut notes = Text::default();
        let trait_list = self.trait_list(op, &traits, &owner, &mut notes);
        let mut fields = self.fields(op, name);
        let rules = self.rules(op, &traits, &mut fields, &owner);

        let mut body = rules.before;
        for field in &fields {
            self.write_field(field, &owner, &mut body);
        }
        write_regions_and_successors(op, &mut body);
        body.append(rules.after);
        self.write_format(op, &traits, &fields, &rules.related, &owner, &mut body);
        body.append(notes);
        note_hooks(op, &traits, &mut body);
        note_methods(op, &mut body);

        let mut out = Text::default();
        out.doc("///", op.text("summary"), op.text("description"));
        let colon = if trait_list.is_empty() { "" } else { ":" };
        let mut words = vec![format!("op {}{colon}", with_word(name, op.text("opName")))];
        let last = trait_list.len().saturating_sub(1);
        for (index, one) in trait_list.iter().enumerate() {
            words.push(format!("{one}{}", if index < last { "," } else { "" }));
        }
        out.code(&words);
        for one in &trait_list {
            out.mark_word(one, Piece::new(Stage::Member, &owner, one));
        }
        out.body(body);
        out
    }
}

fn note_hooks(op: Record<'_>, traits: &[Record<'_>], out: &mut Text) {
    let names_values = traits.iter().any(|one| {
        one.texts("alwaysOverriddenMethods")
            .iter()
            .any(|method| method.starts_with("getAsm"))
    }) || has(traits, "OpAsmOpInterface")
        && op.text("extraClassDeclaration").contains("getAsm");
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
            has(traits, "SymbolUserOpInterface"),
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
pub(super) fn note_methods(record: Record<'_>, out: &mut Text) {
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
