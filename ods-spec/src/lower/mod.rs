//! Lowers the model of each item to its program.
//!
//! All that the model leaves open is decided here: the slots of properties, the order of the
//! verifier's checks, what each directive needs in order to read back, and the steps of each parser
//! and printer.
//!
//! Invariant: lowering cannot fail, and neither the macro nor the engine adds a decision of its own.

mod layout;
mod parser;
mod printer;
mod repeats;
mod requirements;
mod verifier;

use ods_program::{self as program, BuiltinTrait, Layout, Steps, Text};

use self::requirements::Requirements;
use crate::model::{Dialect, Enum, Hook, Op, Parametric, TraitUse};

/// The program of the dialect itself.
pub fn dialect(dialect: &Dialect) -> program::Dialect {
    let links = |items: &[Parametric]| items.iter().map(|one| one.item.link).collect();
    program::Dialect {
        name: text(&dialect.name),
        partial: dialect.partial,
        types: links(&dialect.types),
        attributes: links(&dialect.attributes),
        rule_sets: dialect
            .rule_sets
            .iter()
            .map(|set| set.program.clone())
            .collect(),
    }
}

/// The program of an op of `dialect`.
pub fn op(dialect: &Dialect, op: &Op) -> program::Op {
    let mut lowered = program::Op {
        name: format!("{}.{}", dialect.name, op.mnemonic).into(),
        properties: layout::properties(op),
        layout: layout::of_op(op),
        has_format: op.format.is_some(),
        effects: op.effects.clone().into(),
        call: op.call,
        flow: op.flow.clone().into(),
        names_results: (op.results.len() > 1 || op.has_trait(BuiltinTrait::NamedResults))
            && !op.has_trait(BuiltinTrait::NumberedResults)
            && !op.hooks.contains(&Hook::Names),
        steps: Steps {
            verify: verifier::before_nested_ops(op),
            verify_regions: verifier::after_nested_ops(op),
            ..Steps::EMPTY
        },
        ..program::Op::EMPTY
    };
    let (mut traits, mut declared, mut native) = (Vec::new(), Vec::new(), Vec::new());
    for used in &op.traits {
        match used {
            TraitUse::Plain(plain) => traits.push(*plain),
            TraitUse::ImplicitTerminator(name) => {
                traits.push(BuiltinTrait::SingleBlock);
                lowered.layout.terminator = Some(text(name));
            }
            TraitUse::HasParent(names) if lowered.layout.parents.is_empty() => {
                lowered.layout.parents = names.iter().map(|name| text(name)).collect();
            }
            TraitUse::HasParent(_) => {}
            TraitUse::DefaultDialect(name) => lowered.default_dialect = Some(text(name)),
            TraitUse::NativeProperty(field, kind) => native.push((*field, *kind)),
            TraitUse::Declared { item, .. } => declared.push(item.link),
        }
    }
    native.sort_by_key(|&(field, _)| field);
    lowered.native_properties = native.into();
    (lowered.traits, lowered.declared_traits) = (traits.into(), declared.into());
    if let Some(format) = &op.format {
        let requirements = Requirements {
            links: &dialect.links,
            format,
            attributes: &op.attributes,
            regions: &op.regions,
        };
        lowered.layout.conditions = requirements.of_format();
        lowered.steps.parse = parser::steps(format);
        lowered.steps.print = printer::steps(&requirements);
    }
    lowered.has_plain_format = lowered.has_format && repeats::has_plain_format(&lowered);
    lowered.has_plain_conditions = repeats::has_plain_conditions(&lowered);
    lowered.rechecks = repeats::rechecks(&lowered);
    lowered
}

/// The program of a type or attribute of `dialect`.
pub fn parametric(dialect: &Dialect, item: &Parametric) -> program::Parametric {
    let requirements = Requirements {
        links: &dialect.links,
        format: &item.format,
        attributes: &item.parameters,
        regions: &[],
    };
    program::Parametric {
        dialect: text(&dialect.name),
        mnemonic: text(&item.mnemonic),
        former_mnemonics: item.former_mnemonics.iter().map(|one| text(one)).collect(),
        layout: Layout {
            attributes: layout::parameters(&item.parameters),
            conditions: requirements.of_format(),
            ..Layout::EMPTY
        },
        self_type: item.self_type,
        traits: item.traits.clone().into(),
        declared_traits: item
            .declared_traits
            .iter()
            .map(|one| text(&one.full_name))
            .collect(),
        steps: Steps {
            parse: parser::steps(&item.format),
            print: printer::steps(&requirements),
            ..Steps::EMPTY
        },
    }
}

/// The program of an enum or of flags.
pub fn cases(item: &Enum) -> program::Cases {
    let cases = item.cases.iter();
    program::Cases {
        width: item.width,
        separator: item.separator.as_deref().map(text),
        expanded: item.expanded,
        cases: cases
            .map(|case| (text(&case.keyword), case.value))
            .collect(),
    }
}

fn text(text: &str) -> Text {
    text.to_owned().into()
}
