//! Translates a dialect from TableGen's records into a spec.
//!
//! Invariant: the spec passes the checker and needs no Rust beside it. Whatever has no translation,
//! or is refused by the checker, is replaced by something that accepts more and a `TODO` comment.

mod catalog;
mod constraints;
mod cpp;
mod defaults;
mod enums;
mod expr;
mod fields;
mod format;
mod items;
mod names;
mod ops;
mod predicates;
mod probe;
mod records;
mod report;
mod rules;
mod snippets;
mod tblgen;
mod terms;
mod text;
mod traits;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use catalog::Catalog;
use constraints::Constraints;
use names::{Kind, Names};
use probe::Probe;
use records::Record;
pub use records::Records;
pub use report::Report;
pub use tblgen::{dump_json, newest_tblgen};
use text::{Piece, Text, Todo};

use crate::specs::Resolver;

/// How deep records may refer to records.
const MAX_DEPTH: usize = 100;

/// The pieces that the checker refused, each with its reason.
type Refusals = BTreeMap<Piece, String>;

/// The spec of the dialect with this name, or of the only one that has ops, and a report on it.
pub fn import(records: &Records, name: Option<&str>) -> Result<(String, Report), String> {
    let dialect = choose_dialect(records, name)?;
    let (mut probe, mut refusals) = (Probe::default(), Refusals::new());
    loop {
        let (text, report) = Importer::new(records, dialect, &mut probe, &refusals).write();
        let file = format!("{}.ods", dialect.text("name"));
        let source = Resolver::default().source(&file, text.text.clone())?;
        let Err(errors) = ods_spec::check(&source) else {
            return Ok((text.text, report));
        };
        let mut refused = Refusals::new();
        for error in errors.iter() {
            let place = (error.location.line - 1, error.location.column - 1);
            let mut holders = text
                .pieces
                .iter()
                .filter(|(range, _)| range.contains(&place));
            if let Some((_, piece)) = holders.find(|(_, piece)| !refusals.contains_key(piece)) {
                refused
                    .entry(piece.clone())
                    .or_insert_with(|| error.message.clone());
            }
        }
        let Some(stage) = refused.keys().next().map(|piece| piece.stage) else {
            return Err(format!("the dialect has no valid spec:\n{errors}"));
        };
        refusals.extend(
            refused
                .into_iter()
                .filter(|(piece, _)| piece.stage == stage),
        );
    }
}

fn choose_dialect<'a>(records: &'a Records, name: Option<&str>) -> Result<Record<'a>, String> {
    let mut dialects = records.of_class("Dialect");
    let list = |dialects: &[Record<'_>]| {
        let names: BTreeSet<_> = dialects
            .iter()
            .map(|one| format!("`{}`", one.text("name")))
            .collect();
        names.into_iter().collect::<Vec<_>>().join(", ")
    };
    if dialects.is_empty() {
        return Err("the input defines no dialect".to_owned());
    }
    if let Some(name) = name {
        let found = dialects.iter().find(|dialect| dialect.text("name") == name);
        return found.copied().ok_or_else(|| {
            format!(
                "the input has no dialect `{name}`\nhelp: it defines {}",
                list(&dialects)
            )
        });
    }
    let ops = records.of_class("Op");
    if !ops.is_empty() {
        dialects.retain(|one| {
            ops.iter()
                .any(|op| op.dialect("opDialect") == one.text("name"))
        });
    }
    match dialects[..] {
        [only] => Ok(only),
        _ => Err(format!(
            "the input defines several dialects: {}\nhelp: choose one with --dialect",
            list(&dialects)
        )),
    }
}

/// One translation of a dialect, given what the checker has refused so far.
struct Importer<'a> {
    records: &'a Records,
    dialect: Record<'a>,
    /// The dialect's namespace in MLIR's text.
    name: &'a str,
    probe: &'a mut Probe,
    refusals: &'a Refusals,
    names: Names,
    catalog: Catalog<'a>,
    constraints: Constraints<'a>,
    /// The marker that stands for each C++ trait or interface.
    markers: HashMap<String, String>,
    /// The Rust paths of the shipped dialects that the spec uses.
    uses: BTreeSet<&'static str>,
    /// Whether the dialect has types or attributes that the spec lacks.
    partial: bool,
    enums_text: Text,
    constraints_text: Text,
    traits_text: Text,
    report: Report,
}

impl<'a> Importer<'a> {
    fn new(
        records: &'a Records,
        dialect: Record<'a>,
        probe: &'a mut Probe,
        refusals: &'a Refusals,
    ) -> Self {
        let name = dialect.text("name");
        Importer {
            records,
            dialect,
            name,
            probe,
            refusals,
            names: Names::new(name),
            catalog: Catalog::default(),
            constraints: Constraints::new(records),
            markers: HashMap::new(),
            uses: BTreeSet::new(),
            partial: false,
            enums_text: Text::default(),
            constraints_text: Text::default(),
            traits_text: Text::default(),
            report: Report::new(name),
        }
    }

    fn take_name(&mut self, kind: Kind, candidates: &[&str]) -> String {
        self.names
            .take(kind, candidates, |name| self.probe.is_builtin(name))
    }

    /// Why the checker refused this piece, if it did.
    fn refusal(&self, piece: &Piece) -> Option<&'a str> {
        self.refusals.get(piece).map(String::as_str)
    }

    fn write(mut self) -> (Text, Report) {
        self.fill_catalog();
        let mut items = self.write_items();
        let ops = self.write_ops();
        items.paragraph(self.write_undeclared_items());
        let mut spec = self.write_header();
        for section in [
            self.enums_text,
            items,
            self.constraints_text,
            self.traits_text,
            ops,
        ] {
            spec.paragraph(section);
        }
        self.report.count_todos(&spec.todos);
        (spec, self.report)
    }

    fn write_header(&self) -> Text {
        let mut out = Text::default();
        out.doc(
            "//!",
            self.dialect.text("summary"),
            self.dialect.text("description"),
        );
        let partial = if self.partial { "partial " } else { "" };
        out.line(&format!("{partial}dialect {};", self.name));
        let mut uses = Text::default();
        for path in &self.uses {
            uses.line(&format!("use {path};"));
        }
        out.paragraph(uses);
        let mut todos = Text::default();
        let verifiers = [
            "hasOperationAttrVerify",
            "hasRegionArgAttrVerify",
            "hasRegionResultAttrVerify",
        ];
        if verifiers.iter().any(|field| self.dialect.flag(field)) {
            todos.todo(
                Todo::Verifier,
                "C++ verifies this dialect's attributes on other ops; check them in a pass.",
            );
        }
        if self.dialect.flag("hasCanonicalizer") {
            todos.todo(
                Todo::Canonicalizer,
                "the dialect has patterns of its own in C++; move each to an op's `canonicalize;`.",
            );
        }
        out.paragraph(todos);
        out
    }
}
