//! Writes the dialect's types and attributes.
//!
//! Invariant: one whose syntax cannot be written is `opaque`, so that the ops that use it keep
//! their formats.

mod format;
mod parameters;

use super::constraints::Constraints;
use super::cpp::snippets::{self, TYPE_TRAITS};
use super::markers::Markers;
use super::spec::names::with_word;
use super::spec::{Part, Sort, Text, Todo};
use super::symbols::{Parametric, Symbols, Syntax};
use super::tablegen::Record;
use super::tablegen::constraints::{is_self_type, parameter_type};
use super::tablegen::traits::{Traits, class_name};
use super::{cpp, hooks};

/// The declaration of a type or attribute, or a note on why it has none.
pub fn write<'a>(
    symbols: &Symbols<'a>,
    constraints: &mut Constraints<'a>,
    markers: &mut Markers<'_>,
    one: &Parametric<'a>,
) -> Text {
    let (mut out, mut body) = (Text::default(), Text::default());
    match (&one.syntax, one.record) {
        (Syntax::Foreign, _) => return out,
        (Syntax::LeftOut(reason), _) => {
            out.todo(
                Todo::Definition,
                &format!("`{}` is left out: {reason}.", one.class),
            );
            return out;
        }
        (Syntax::Opaque(todo, reason), record) => write_opaque(*todo, reason, record, &mut body),
        (Syntax::Declared, Some(record)) => {
            let parameters = parameters::write(symbols, constraints, record, &one.name, &mut body);
            format::write(symbols, record, &parameters, &mut body);
        }
        (Syntax::Declared, None) => {}
    }
    let (keyword, sigil) = match one.sort {
        Sort::Type => ("type", '!'),
        Sort::Attribute => ("attribute", '#'),
    };
    if let Some(record) = one.record {
        let traits = Traits::of(record);
        write_own_type(one, record, &traits, &mut body);
        hooks::note_parametric_hooks(record, &traits, &mut body);
        hooks::note_methods(record, &mut body);
        let description = if record.is("EnumAttr") {
            ""
        } else {
            record.text("description")
        };
        out.doc("///", record.text("summary"), description);
    } else {
        out.doc("///", &format!("`{sigil}{}`", one.full_name()), "");
    }
    let name = with_word(&one.name, one.mnemonic);
    out.line(&format!("{keyword} {name}{}", trait_list(markers, one)));
    out.body(body);
    if matches!(one.syntax, Syntax::Declared) {
        out = out.into_part(Part::Syntax(one.name.clone()));
    }
    out.into_part(Part::Parametric(one.name.clone()))
}

/// What follows the name: `: ` and the traits, if there are any.
fn trait_list(markers: &mut Markers<'_>, one: &Parametric<'_>) -> String {
    let mut names = Vec::new();
    let traits = one.record.map(Traits::of);
    for listed in traits
        .iter()
        .flat_map(Traits::iter)
        .filter(|listed| listed.is("NativeTrait"))
    {
        let name = match snippets::translate(TYPE_TRAITS, class_name(listed)) {
            Some(builtin) => builtin,
            // The definition's `Self` parameter says this.
            None if class_name(listed) == "TypedAttr" => continue,
            None => markers.of_parametric(listed),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    if names.is_empty() {
        String::new()
    } else {
        format!(": {}", names.join(", "))
    }
}

fn write_opaque(todo: Todo, reason: &str, record: Option<Record<'_>>, out: &mut Text) {
    let mut note = format!("{reason}. Replace `opaque` with parameters and a `format`.");
    let parameters = record.map_or(Vec::new(), |record| record.dag("parameters"));
    let listed: Vec<_> = (parameters.iter())
        .map(|one| format!("`{} {}`", cpp::excerpt(parameter_type(one)), one.name))
        .collect();
    if !listed.is_empty() {
        note += &format!(" ODS has {}", listed.join(", "));
    }
    if let Some(record) = record.filter(|record| record.is_set("assemblyFormat")) {
        note += &format!(", and the format: {}", record.text("assemblyFormat"));
    }
    out.todo(todo, &note);
    out.line("opaque;");
}

/// MLIR prints `: type` after every typed attribute, also one whose type is not a parameter.
fn write_own_type(one: &Parametric<'_>, record: Record<'_>, traits: &Traits<'_>, out: &mut Text) {
    let has_parameter = record.dag("parameters").iter().any(is_self_type);
    let is_typed = traits.has("TypedAttr");
    match one.syntax {
        Syntax::Opaque(..) if is_typed || has_parameter => out.line("param type: Self<AnyType>;"),
        Syntax::Declared if is_typed && !has_parameter => {
            out.todo(
                Todo::Inference,
                "C++ works out this type; here the text must give it.",
            );
            out.line("param own_type: Self<AnyType>;");
        }
        _ => {}
    }
}
