//! Puts each op together from its traits, fields, rules and format.

mod calls;
mod definition;
mod effects;
mod empty_lists;
mod fields;
mod format;

mod overrides;
mod properties;
mod regions;
mod rules;
mod spelling;
mod traits;

use definition::Op;
pub use format::Outcome;

use rules::Rules;

use super::constraints::Constraints;
use super::hooks;
use super::markers::Markers;
use super::spec::names::with_word;
use super::spec::{Part, Refusals, Text, Todo};
use super::symbols::{self, Symbols};
use super::tablegen::traits::Traits;

/// The declaration of an op and what became of its format, or a note on why it is left out.
pub fn write<'a>(
    symbols: &Symbols<'a>,
    constraints: &mut Constraints<'a>,
    markers: &mut Markers<'_>,
    refusals: &Refusals,
    (symbol, name): (&'a symbols::Op<'a>, &'a str),
) -> (Text, Option<Outcome>) {
    let (record, mut out) = (symbol.record, Text::default());
    if let Some(reason) = refusals.reason(&Part::Op(name.to_owned())) {
        let note = format!("the op `{}` is left out: {reason}.", symbol.full_name);
        out.todo(Todo::Definition, &note);
        return (out, None);
    }
    let renaming = refusals.reason(&Part::FieldNames(name.to_owned()));
    let mut op = Op {
        record,
        name,
        full_name: &symbol.full_name,
        traits: Traits::of(record),
        fields: fields::collect(
            symbols,
            constraints,
            refusals,
            (record, name),
            renaming.is_some(),
        ),
    };
    let declarations = &mut constraints.declarations;
    let mut rules = Rules::default();
    match renaming {
        None => rules = rules::translate(symbols, declarations, refusals, &mut op),
        Some(reason) => {
            let note = format!("its fields are numbered, and its rules left out: {reason}.");
            rules.before.todo(Todo::Definition, &note);
        }
    }

    let mut body = rules.before;
    fields::write(symbols, declarations, refusals, &op, &mut body);
    regions::write(record, renaming.is_some(), &mut body);
    body.append(rules.after);
    effects::write(&op, markers, refusals, &mut body);
    calls::write(&op, refusals, &mut body);
    let outcome = format::write(symbols, refusals, &op, &rules.related, &mut body);
    let trait_list = traits::list(symbols, markers, refusals, &op, &mut body);
    hooks::note_op_hooks(record, &op.traits, &mut body);
    hooks::note_methods(record, &mut body);

    write_header(&op, &trait_list, &mut out);
    out.body(body);
    let out = out.into_part(Part::FieldNames(name.to_owned()));
    (out.into_part(Part::Op(name.to_owned())), Some(outcome))
}

fn write_header(op: &Op<'_>, trait_list: &[String], out: &mut Text) {
    out.doc(
        "///",
        op.record.text("summary"),
        op.record.text("description"),
    );
    let colon = if trait_list.is_empty() { "" } else { ":" };
    let mut words = vec![format!(
        "op {}{colon}",
        with_word(op.name, op.record.text("opName"))
    )];
    for (index, one) in trait_list.iter().enumerate() {
        let comma = if index + 1 < trait_list.len() {
            ","
        } else {
            ""
        };
        words.push(format!("{one}{comma}"));
    }
    out.code(&words);
    for one in trait_list
        .iter()
        .filter(|one| !traits::STRUCTURAL.contains(&one.as_str()))
    {
        out.mark_word(one, Part::Trait(op.name.to_owned(), one.clone()));
    }
}
