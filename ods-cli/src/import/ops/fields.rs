//! Translates an op's operands, attributes, properties and results.

use super::definition::{Field, FieldKind, Op};
use super::properties;
use crate::import::constraints::{Constraints, Declarations};
use crate::import::spec::{Part, Refusals, Sort, Text, Todo, quote};
use crate::import::symbols::Symbols;
use crate::import::tablegen::Record;
use crate::import::{cpp, literals};

/// The arguments and then the results of the op `owner`. If they are `numbered`, operands and
/// results lose ODS's names.
pub fn collect<'a>(
    symbols: &Symbols<'a>,
    constraints: &mut Constraints<'a>,
    refusals: &Refusals,
    (op, owner): (Record<'a>, &str),
    numbered: bool,
) -> Vec<Field<'a>> {
    let arguments = op.dag("arguments").into_iter().map(|one| (one, false));
    let results = op.dag("results").into_iter().map(|one| (one, true));
    let mut fields: Vec<Field<'a>> = Vec::new();
    for (argument, is_result) in arguments.chain(results) {
        let Some(declared) = argument.record else {
            continue;
        };
        let decorated = declared
            .record("constraint")
            .filter(|_| declared.is("OpVariable"));
        let record = decorated.unwrap_or(declared);
        let kind = kind_of(record, is_result);
        let position = fields.iter().filter(|old| old.kind == kind).count();
        let name = match (kind, numbered || argument.name.is_empty()) {
            (FieldKind::Result, true) => "_".to_owned(),
            (FieldKind::Operand, true) => format!("operand{position}"),
            _ => argument.name.to_owned(),
        };
        let (mut constraint, mut default) = if kind == FieldKind::Property {
            properties::translate(symbols, constraints, op, &name, record)
        } else {
            let place = if name == "_" { "result" } else { &name };
            let constraint = constraints.of_field(record, &format!("{owner}_{place}"));
            let (code, class) = (record.text("defaultValue"), record.text("storageType"));
            let default = has_default(record).then(|| {
                literals::built_literal(symbols, record.text("constBuilderCall"))
                    .or_else(|| literals::literal(symbols, code, &constraint, class))
            });
            (constraint, default.flatten())
        };
        let is_refused = |part: fn(String, String) -> Part| {
            refusals
                .reason(&part(owner.to_owned(), name.clone()))
                .is_some()
        };
        if is_refused(Part::Field) {
            let is_type = record.is("TypeConstraint");
            constraint = if is_type { Sort::Type } else { Sort::Attribute }.any();
        }
        default.take_if(|_| is_refused(Part::Default));
        let doc = decorated.map_or("", |_| declared.text("summary"));
        fields.push(Field {
            kind,
            name,
            doc,
            record,
            constraint,
            variable: None,
            default,
        });
    }
    // The language keeps the sizes of groups by itself.
    let sizes: Vec<&str> = fields
        .iter()
        .map(|field| field.record.text("segmentAttrName"))
        .collect();
    fields.retain(|field| field.name.is_empty() || !sizes.contains(&field.name.as_str()));
    fields
}

fn kind_of(record: Record<'_>, is_result: bool) -> FieldKind {
    if is_result {
        FieldKind::Result
    } else if record.is("TypeConstraint") {
        FieldKind::Operand
    } else if record.is("Property") {
        FieldKind::Property
    } else {
        FieldKind::Attribute
    }
}

/// Whether an absent attribute stands for a value. That of a `UnitAttr` is its absence.
fn has_default(attribute: Record<'_>) -> bool {
    let code = attribute.text("defaultValue").trim();
    !code.is_empty()
        && !code.ends_with("std::nullopt")
        && cpp::normalize(attribute.text("storageType")) != "UnitAttr"
}

/// Declares the op's fields.
pub fn write(
    symbols: &Symbols<'_>,
    declarations: &mut Declarations<'_>,
    refusals: &Refusals,
    op: &Op<'_>,
    out: &mut Text,
) {
    for field in &op.fields {
        let part = |part: fn(String, String) -> Part| part(op.name.to_owned(), field.name.clone());
        if let Some(reason) = refusals.reason(&part(Part::Field)) {
            let note = format!("the constraint of `{}` is refused: {reason}.", field.name);
            out.todo(Todo::Predicate, &note);
        }
        let constraint = match field.variable {
            Some(variable) => variable.to_owned(),
            None => declarations.mention(&field.constraint),
        };
        let (keyword, constraint) = match field.kind {
            FieldKind::Operand => ("operand", with_arity(field.record, constraint)),
            FieldKind::Result => ("result", with_arity(field.record, constraint)),
            FieldKind::Attribute if !keeps_properties(symbols.dialect) => {
                ("discardable attr", with_default(field, constraint, out))
            }
            FieldKind::Attribute | FieldKind::Property => {
                ("attr", with_default(field, constraint, out))
            }
        };
        out.doc("///", field.doc, "");
        out.line(&format!("{keyword} {}: {constraint};", field.name));
        if field.default.is_some() {
            out.mark_last_line(part(Part::Default));
        }
        out.mark_last_line(part(Part::Field));
    }
}

/// Whether the attributes of the dialect's ops are properties, which newer versions take for granted.
fn keeps_properties(dialect: Record<'_>) -> bool {
    !dialect.is_set("usePropertiesForAttributes") || dialect.flag("usePropertiesForAttributes")
}

fn with_arity(record: Record<'_>, constraint: String) -> String {
    if record.is("VariadicOfVariadic") {
        let sizes = quote(record.text("segmentAttrName"));
        format!("VariadicOfVariadic<{constraint}, {sizes}>")
    } else if record.is("Variadic") {
        format!("Variadic<{constraint}>")
    } else if record.is("Optional") {
        format!("Optional<{constraint}>")
    } else {
        constraint
    }
}

/// What follows the `:` of an attribute. One whose default has no literal becomes optional.
fn with_default(field: &Field<'_>, constraint: String, out: &mut Text) -> String {
    let (record, is_property) = (field.record, field.kind == FieldKind::Property);
    let is_lost = field.default.is_none() && (is_property || has_default(record));
    if is_lost {
        let code = match record.text("defaultValue") {
            "" => format!("{}()", field.class()),
            code => cpp::excerpt(code),
        };
        out.todo(
            Todo::Default,
            &format!("in ODS an absent `{}` reads as `{code}`.", field.name),
        );
    }
    let is_null = !is_property && record.text("defaultValue").trim().ends_with("std::nullopt");
    let is_unit = field.constraint.base().to_string() == "UnitAttr";
    let constraint = match (record.flag("isOptional") || is_lost || is_null) && !is_unit {
        true => format!("Optional<{constraint}>"),
        false => constraint,
    };
    match &field.default {
        Some(literal) => format!("{constraint} = {literal}"),
        None => constraint,
    }
}
