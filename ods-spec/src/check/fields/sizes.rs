//! Adds the attributes that hold segment sizes.
//!
//! Invariant: they come after the attributes that the author declared, and share no name with those.

use super::Declared;
use crate::check::scope::Scope;
use crate::model::{
    Arity, AttributeConstraint, AttributeField, AttributeKind, AttributeTest, BuiltinTrait, Field,
    FieldName, Place, Repr, Scalar, Sizes, ValueField,
};
use crate::resolve::names;
use crate::sink::Sink;
use crate::syntax::ast::Name;

/// Adds the attributes that say how values divide among fields and groups.
pub(crate) fn add_sizes(scope: &mut Scope<'_>, sink: &mut Sink, declared: &Declared) {
    for (operand, name) in &declared.groups {
        scope.op.operands[*operand].arity = Arity::Groups(sizes_attribute(scope, sink, name));
    }
    let several = |values: &[ValueField]| {
        values
            .iter()
            .filter(|value| value.arity != Arity::Single)
            .count()
            > 1
    };
    let name = |text: &str| Name {
        text: text.to_owned(),
        span: scope.span,
    };
    let (operands, results) = (name("operandSegmentSizes"), name("resultSegmentSizes"));
    if several(&scope.op.operands) && !scope.has_trait(BuiltinTrait::SameVariadicOperandSize) {
        scope.op.operand_sizes = Sizes::Stored(sizes_attribute(scope, sink, &operands));
    }
    if several(&scope.op.results) && !scope.has_trait(BuiltinTrait::SameVariadicResultSize) {
        scope.op.result_sizes = Sizes::Stored(sizes_attribute(scope, sink, &results));
    }
}

fn sizes_attribute(scope: &mut Scope<'_>, sink: &mut Sink, name: &Name) -> usize {
    if let Some(index) = scope
        .op
        .attributes
        .iter()
        .position(|attribute| attribute.name.text == name.text)
    {
        match scope.op.attributes[index].place {
            Place::Sizes => sink.error(
                name.span,
                format!("`{name}` holds other segment sizes already"),
            ),
            _ => sink
                .error(
                    scope.field_span(Field::Attribute(index)),
                    format!("`{name}` holds segment sizes, which are automatic"),
                )
                .help("remove this attribute"),
        };
        scope.broken.insert(Field::Attribute(index));
    }
    let test = AttributeTest::Kind(AttributeKind::DenseArray(Scalar::Integer(32)));
    scope.op.attributes.push(AttributeField {
        name: FieldName {
            text: name.text.clone(),
            rust: names::accessor(&name.text, &[]),
            doc: String::new(),
            declared: "DenseI32ArrayAttr".to_owned(),
        },
        constraint: AttributeConstraint {
            test: test.clone(),
            description: "i32 dense array attribute".to_owned(),
            storage: test,
            repr: Repr::I32Array,
        },
        optional: false,
        default: None,
        place: Place::Sizes,
    });
    scope.op.attributes.len() - 1
}
