//! The section of one op.

use ods_spec::model::{Field, FieldName, Op, Place, TraitArgument, TraitUse, TypeRule};

use super::layout::lay_out;
use super::markdown::{Page, code, inline, plain};

/// Adds what follows the op's heading. `name` has the dialect's prefix.
pub fn section(page: &mut Page, name: &str, op: &Op) {
    page.doc(&op.doc);
    match &op.format {
        Some(format) => {
            page.block("Syntax:");
            page.fenced("ods", &lay_out(name, &format.text));
        }
        None => page.block("Syntax: the generic form."),
    }
    let rows: Vec<_> = op.fields.iter().map(|&field| row(op, field)).collect();
    page.table(
        ["Field", "Kind", "Constraint", "Must be", "Description"],
        &rows,
    );

    let rules = op.type_rules.iter().filter_map(|rule| match rule {
        TypeRule::Require(_, text) => Some(plain(text)),
        TypeRule::Infer(_) => None,
    });
    let inferred = op
        .inferred_results
        .iter()
        .map(|derivation| label(name_of(op, derivation.field)));
    let facts = [
        (
            "Traits",
            Vec::from_iter(op.traits.iter().map(|used| code(&spell_trait(op, used)))).join(", "),
        ),
        (
            "Meaning",
            Vec::from_iter(op.statements.iter().map(|text| code(text))).join("; "),
        ),
        ("Requires", Vec::from_iter(rules).join("; ")),
        ("Inferred result types", Vec::from_iter(inferred).join(", ")),
        (
            "Hooks",
            Vec::from_iter(op.hooks.iter().map(|&hook| code(hook.keyword()))).join(", "),
        ),
        ("In Rust", code(&op.rust_name)),
    ];
    let facts = facts.iter().filter(|(_, text)| !text.is_empty());
    page.block(Vec::from_iter(facts.map(|(title, text)| format!("- {title}: {text}"))).join("\n"));
}

fn name_of(op: &Op, field: Field) -> &FieldName {
    match field {
        Field::Operand(at) => &op.operands[at].name,
        Field::Result(at) => &op.results[at].name,
        Field::Attribute(at) => &op.attributes[at].name,
        Field::Region(at) => &op.regions[at].name,
        Field::Successor(at) => &op.successors[at].name,
        Field::Operands | Field::Results => unreachable!("only a directive names a whole side"),
    }
}

/// An unnamed result goes by its accessor.
fn label(name: &FieldName) -> String {
    code(if name.text.is_empty() {
        &name.rust
    } else {
        &name.text
    })
}

fn row(op: &Op, field: Field) -> [String; 5] {
    let (kind, meaning) = match field {
        Field::Operands | Field::Results => unreachable!("only a directive names a whole side"),
        Field::Operand(at) => ("operand", plain(&op.operands[at].constraint.description)),
        Field::Result(at) => ("result", plain(&op.results[at].constraint.description)),
        Field::Attribute(at) => {
            let attribute = &op.attributes[at];
            let kind = if attribute.place == Place::Discardable {
                "discardable attribute"
            } else {
                "attribute"
            };
            (kind, plain(&attribute.constraint.description))
        }
        Field::Region(at) => {
            let region = &op.regions[at];
            let arguments = region.arguments.iter().map(|(name, rest)| {
                code(&format!("{}{}", name.text, if *rest { "..." } else { "" }))
            });
            let arguments = Vec::from_iter(arguments).join(", ");
            let with = if arguments.is_empty() {
                ""
            } else {
                ", with the arguments "
            };
            (
                "region",
                format!("{}{with}{arguments}", plain(&region.description)),
            )
        }
        Field::Successor(at) => {
            let forwarded = op.successors[at]
                .forwards
                .map(|operand| label(&op.operands[operand].name));
            (
                "successor",
                forwarded.map_or("any block".to_owned(), |name| {
                    format!("a block that takes {name}")
                }),
            )
        }
    };
    let name = name_of(op, field);
    let declared = if name.declared.is_empty() {
        String::new()
    } else {
        code(&name.declared)
    };
    [
        label(name),
        kind.to_owned(),
        declared,
        meaning,
        inline(&name.doc),
    ]
}

fn spell_trait(op: &Op, used: &TraitUse) -> String {
    match used {
        TraitUse::Plain(builtin) => format!("{builtin:?}"),
        TraitUse::HasParent(names) => format!("HasParent<{}>", names.join(", ")),
        TraitUse::ImplicitTerminator(name) => format!("SingleBlockImplicitTerminator<{name}>"),
        TraitUse::DefaultDialect(name) => format!("DefaultDialect<{name}>"),
        TraitUse::NativeProperty(field, _) => {
            format!("NativeProperty<{}>", op.attributes[*field].name.text)
        }
        TraitUse::Declared {
            item, arguments, ..
        } if arguments.is_empty() => item.rust_name.clone(),
        TraitUse::Declared {
            item, arguments, ..
        } => {
            let arguments = arguments.iter().map(|(_, argument)| match argument {
                TraitArgument::Value(field) => name_of(op, *field).text.clone(),
                TraitArgument::String(text) => format!("{text:?}"),
                TraitArgument::Integer(value) => value.to_string(),
            });
            format!(
                "{}<{}>",
                item.rust_name,
                Vec::from_iter(arguments).join(", ")
            )
        }
    }
}
