//! Lowers fields to the table through which the engine reads an op, type or attribute.

use ods_program::{self as program, Layout, List, Position, Property, Requirement};

use super::text;
use crate::model::{
    Arity, AttributeField, Directive, Literal, Op, Place, Repr, Scalar, Sizes, TypeRule, ValueField,
};

/// The attributes that are properties, in the order of their slots: by name, as they print.
fn slots(op: &Op) -> Vec<usize> {
    let all = 0..op.attributes.len();
    let mut stored =
        Vec::from_iter(all.filter(|&at| op.attributes[at].place != Place::Discardable));
    stored.sort_by_key(|&at| &op.attributes[at].name.text);
    stored
}

fn stored(sizes: Sizes) -> Option<usize> {
    match sizes {
        Sizes::Shared => None,
        Sizes::Stored(attribute) => Some(attribute),
    }
}

pub(super) fn of_op(op: &Op) -> Layout {
    let (slots, format) = (slots(op), op.format.as_ref());
    let attributes = op.attributes.iter().enumerate().map(|(at, attribute)| {
        let elided = format.is_some_and(|format| format.elided.contains(&at));
        attribute_field(attribute, slots.iter().position(|&own| own == at), elided)
    });
    let regions = op.regions.iter().map(|region| program::RegionField {
        name: text(&region.name.text),
        variadic: region.variadic,
        blocks: region.blocks,
        description: text(&region.description),
    });
    let successors = op.successors.iter().map(|to| program::SuccessorField {
        variadic: to.variadic,
        forwards: to.forwards,
    });
    let (mut required, mut infer_rules) = (Vec::new(), Vec::new());
    for rule in &op.type_rules {
        match rule {
            TypeRule::Require(test, wording) => required.push(Requirement {
                test: test.clone(),
                text: text(wording),
            }),
            TypeRule::Infer(derivation) => infer_rules.push(derivation.clone()),
        }
    }
    let mut elements = format.into_iter().flat_map(|format| &format.root.elements);
    Layout {
        operands: value_fields(&op.operands, op.operand_sizes),
        results: value_fields(&op.results, op.result_sizes),
        attributes: attributes.collect(),
        regions: regions.collect(),
        successors: successors.collect(),
        operand_sizes: stored(op.operand_sizes),
        result_sizes: stored(op.result_sizes),
        required: required.into(),
        infer_rules: infer_rules.into(),
        inferred: op.inferred_results.clone().into(),
        property_dictionary: elements
            .any(|(_, one)| one.directive() == Some(&Directive::Properties)),
        ..Layout::EMPTY
    }
}

pub(super) fn properties(op: &Op) -> List<Property> {
    // As in MLIR, sizes that are not written are zeros, which the verifier then adds up.
    let zeros = |at: usize| {
        let sides = [
            (op.operand_sizes, op.operands.len()),
            (op.result_sizes, op.results.len()),
        ];
        let (_, fields) = sides.into_iter().find(|side| side.0 == Sizes::Stored(at))?;
        Some(Literal::DenseArray(
            Scalar::Integer(32),
            vec![0; fields].into(),
        ))
    };
    let properties = slots(op).into_iter().map(|at| {
        let attribute = &op.attributes[at];
        let default = attribute.default.clone().filter(|_| !attribute.optional);
        Property {
            name: text(&attribute.name.text),
            storage: attribute.constraint.storage.clone(),
            default: default.or_else(|| zeros(at)),
        }
    });
    properties.collect()
}

pub(super) fn parameters(parameters: &[AttributeField]) -> List<program::AttributeField> {
    let parameters = parameters.iter().enumerate();
    parameters
        .map(|(at, one)| attribute_field(one, Some(at), true))
        .collect()
}

fn value_fields(fields: &[ValueField], sizes: Sizes) -> List<program::ValueField> {
    let lowered = fields
        .iter()
        .enumerate()
        .map(|(at, field)| program::ValueField {
            position: position(fields, sizes, at),
            name: text(&field.name.text),
            arity: field.arity,
            test: field.constraint.test.clone(),
            description: text(&field.constraint.description),
        });
    lowered.collect()
}

fn attribute_field(
    field: &AttributeField,
    slot: Option<usize>,
    elided: bool,
) -> program::AttributeField {
    program::AttributeField {
        name: text(&field.name.text),
        test: field.constraint.test.clone(),
        description: text(&field.constraint.description),
        slot,
        optional: field.optional,
        default: field.default.clone(),
        sizes: field.place == Place::Sizes,
        list: matches!(field.constraint.repr, Repr::List(_)),
        elided,
    }
}

fn position(fields: &[ValueField], sizes: Sizes, at: usize) -> Position {
    let are_single = |fields: &[ValueField]| fields.iter().all(|f| f.arity == Arity::Single);
    let after = fields.len() - at - 1;
    match (
        are_single(&fields[..at]),
        fields[at].arity,
        are_single(&fields[at + 1..]),
    ) {
        _ if sizes != Sizes::Shared => Position::Varies,
        (true, Arity::Single, _) => Position::FromStart(at),
        (_, Arity::Single, true) => Position::FromEnd(after),
        (true, _, true) => Position::Between(at, after),
        _ => Position::Varies,
    }
}
