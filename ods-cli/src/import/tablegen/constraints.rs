//! Looks through the records that ODS wraps around a constraint or a property.

use super::{Argument, MAX_DEPTH, Record};

/// What is inside `Variadic<>`, `Optional<>`, `OptionalAttr<>` or `DefaultValuedAttr<>`.
pub fn wrapped(record: Record<'_>) -> Option<Record<'_>> {
    if record.is("Variadic") || record.is("Optional") {
        return record.record("baseType");
    }
    let predicate =
        |record: Record<'_>| record.record("predicate").map(|one| one.name().to_owned());
    record.record("baseAttr").filter(|base| {
        predicate(*base) == predicate(record) && base.text("summary") == record.text("summary")
    })
}

/// The constraint without what says how many there are, or what the default is.
pub fn unwrapped(record: Record<'_>) -> Record<'_> {
    let chain = std::iter::successors(Some(record), |record| wrapped(*record));
    chain.take(MAX_DEPTH).last().unwrap_or(record)
}

/// A property without what makes it optional, confined or default-valued.
pub fn property_base(property: Record<'_>) -> Record<'_> {
    let chain = std::iter::successors(Some(property), |one| one.record("baseProperty"));
    chain.take(MAX_DEPTH).last().unwrap_or(property)
}

/// The attribute at the bottom of those that make one optional, confined or default-valued.
pub fn attribute_base(attribute: Record<'_>) -> Record<'_> {
    let chain = std::iter::successors(Some(attribute), |one| one.record("baseAttr"));
    chain.take(MAX_DEPTH).last().unwrap_or(attribute)
}

/// The C++ type of a parameter of a type or attribute, which is a string or a record.
pub fn parameter_type<'a>(parameter: &Argument<'a>) -> &'a str {
    parameter
        .record
        .map_or(parameter.text, |record| record.text("cppType"))
}

/// Whether the parameter is an attribute's own type.
pub fn is_self_type(parameter: &Argument<'_>) -> bool {
    parameter
        .record
        .is_some_and(|record| record.is("AttributeSelfTypeParameter"))
}
