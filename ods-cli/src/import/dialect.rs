//! Writes a whole spec once, given what the checker has refused so far.

use super::constraints::{Constraints, Declarations};
use super::markers::Markers;
use super::ops::{self, Outcome};
use super::report::Report;
use super::spec::names::Names;
use super::spec::{Builtins, Refusals, Text, Todo};
use super::symbols::{Symbols, Syntax};
use super::tablegen::{Record, Records};
use super::{enums, hooks, parametric};

pub fn write(
    records: &Records,
    dialect: Record<'_>,
    builtins: &Builtins,
    refusals: &Refusals,
) -> (Text, Report) {
    let names = Names::new(dialect.text("name"), builtins);
    let symbols = Symbols::new(records, dialect, &names, refusals);
    let declarations = Declarations::new(&names, builtins, refusals);
    let mut constraints = Constraints::new(records, &symbols, declarations);
    let mut markers = Markers::new(&names);
    let mut report = Report::new(symbols.dialect_name);

    let mut parametrics = Text::default();
    for one in &symbols.parametrics {
        parametrics.paragraph(parametric::write(
            &symbols,
            &mut constraints,
            &mut markers,
            one,
        ));
        match &one.syntax {
            Syntax::Opaque(Todo::Format, reason) => report.lose_format(&one.full_name(), reason),
            Syntax::Declared | Syntax::Opaque(..) | Syntax::LeftOut(_) | Syntax::Foreign => {}
        }
    }
    let mut all_ops = Text::default();
    for op in &symbols.ops {
        let Some(name) = &op.name else { continue };
        let (text, outcome) = ops::write(
            &symbols,
            &mut constraints,
            &mut markers,
            refusals,
            (op, name),
        );
        all_ops.paragraph(text);
        report.ops += usize::from(outcome.is_some());
        match outcome {
            Some(Outcome::Kept) => report.formats += 1,
            Some(Outcome::Refused(reason)) => report.lose_format(&op.full_name, &reason),
            Some(Outcome::Absent) => {}
            None => report.leave_out(&op.full_name),
        }
    }

    // The rest depends on what the types, attributes and ops have mentioned.
    let mut spec = header(&symbols);
    for one in &symbols.enums {
        if one.is_own || one.refusal.is_some() || constraints.declarations.mentions(&one.name) {
            spec.paragraph(enums::write(one));
        }
    }
    for section in [
        parametrics,
        constraints.declarations.into_text(),
        markers.into_text(),
        all_ops,
    ] {
        spec.paragraph(section);
    }
    report.count_todos(&spec.todos);
    (spec, report)
}

fn header(symbols: &Symbols<'_>) -> Text {
    let (mut out, mut uses, mut notes) = (Text::default(), Text::default(), Text::default());
    out.doc(
        "//!",
        symbols.dialect.text("summary"),
        symbols.dialect.text("description"),
    );
    // Nothing in the records says that C++ or another file adds no more to the dialect.
    out.line(&format!("partial dialect {};", symbols.dialect_name));
    for path in symbols.uses() {
        uses.line(&format!("use {path};"));
    }
    out.paragraph(uses);
    hooks::note_dialect_hooks(symbols.dialect, &mut notes);
    out.paragraph(notes);
    out
}
