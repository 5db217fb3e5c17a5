//! The op, type or attribute whose format is being compiled, and questions about its fields.
//!
//! Invariant: a nested owner is another item's definition, looked at only to learn how its text
//! starts and ends. Nothing is reported about it.

use super::build::spelling;
use crate::check::scope::{Definition, OwnerKind, Scope};
use crate::model::{
    Arity, AttributeField, Field, Link, Literal, RegionField, Repr, SuccessorField, ValueField,
};

pub(crate) struct Owner<'a> {
    pub scope: &'a Scope<'a>,
    pub operands: &'a [ValueField],
    pub results: &'a [ValueField],
    pub attributes: &'a [AttributeField],
    pub regions: &'a [RegionField],
    pub successors: &'a [SuccessorField],
    pub self_type: Option<usize>,
    /// The items whose definitions were entered to get here, outermost first.
    pub nesting: Vec<Link>,
}

impl<'a> Owner<'a> {
    pub fn of(scope: &'a Scope<'a>) -> Self {
        Owner {
            scope,
            operands: &scope.op.operands,
            results: &scope.op.results,
            attributes: &scope.op.attributes,
            regions: &scope.op.regions,
            successors: &scope.op.successors,
            self_type: scope.self_type,
            nesting: Vec::new(),
        }
    }

    pub fn nested(&self, item: Link, definition: &'a Definition) -> Self {
        Owner {
            scope: self.scope,
            operands: &[],
            results: &[],
            attributes: &definition.parameters,
            regions: &[],
            successors: &[],
            self_type: definition.self_type.map(|own| own.parameter),
            nesting: self.nesting.iter().copied().chain([item]).collect(),
        }
    }

    pub fn is_nested(&self) -> bool {
        !self.nesting.is_empty()
    }

    pub fn is_op(&self) -> bool {
        self.scope.kind == OwnerKind::Op && !self.is_nested()
    }

    pub fn name(&self, field: Field) -> &'a str {
        let name = match field {
            Field::Attribute(index) => &self.attributes[index].name,
            _ => self.scope.field_name(field),
        };
        if name.text.is_empty() {
            &name.rust
        } else {
            &name.text
        }
    }

    /// ``operand `lhs` ``.
    pub fn describe(&self, field: Field) -> String {
        let kind = match field {
            Field::Operand(_) | Field::Operands => "operand",
            Field::Result(_) | Field::Results => "result",
            Field::Attribute(_) if self.is_op() => "attribute",
            Field::Attribute(_) => "parameter",
            Field::Region(_) => "region",
            Field::Successor(_) => "successor",
        };
        format!("{kind} `{}`", self.name(field))
    }

    pub fn value(&self, field: Field) -> Option<&'a ValueField> {
        match field {
            Field::Operand(index) => Some(&self.operands[index]),
            Field::Result(index) => Some(&self.results[index]),
            _ => None,
        }
    }

    /// How many members the field has. An attribute is variadic if it is a `List<>`.
    pub fn arity(&self, field: Field) -> Arity {
        let variadic = match field {
            Field::Operand(index) => return self.operands[index].arity,
            Field::Result(index) => return self.results[index].arity,
            Field::Attribute(index) => self.is_list(index),
            Field::Region(index) => self.regions[index].variadic,
            Field::Successor(index) => self.successors[index].variadic,
            Field::Operands | Field::Results => true,
        };
        if variadic {
            Arity::Variadic
        } else {
            Arity::Single
        }
    }

    pub fn is_list(&self, attribute: usize) -> bool {
        matches!(self.attributes[attribute].constraint.repr, Repr::List(_))
    }

    pub fn is_unit(&self, attribute: usize) -> bool {
        self.attributes[attribute].constraint.repr == Repr::Unit
    }

    /// Whether the attribute may have no value at all, not even a default.
    pub fn may_be_missing(&self, attribute: usize) -> bool {
        let attribute = &self.attributes[attribute];
        attribute.optional && attribute.default.is_none()
    }

    /// Whether the parser makes the attribute an empty list if the text gives it no member.
    pub fn is_empty_unless_read(&self, attribute: usize) -> bool {
        let attribute = &self.attributes[attribute];
        let is_empty =
            |default: &Literal| matches!(default, Literal::Array(members) if members.is_empty());
        !spelling::is_elements(attribute)
            && attribute
                .default
                .as_ref()
                .map_or(!attribute.optional, is_empty)
    }

    /// Whether the field has a value for which a format need print nothing.
    pub fn can_be_absent(&self, field: Field) -> bool {
        match field {
            Field::Attribute(index) => {
                let attribute = &self.attributes[index];
                match &attribute.default {
                    _ if attribute.optional => true,
                    // Nothing would stand both for this default and for the empty list.
                    Some(Literal::Array(members)) if self.is_list(index) => members.is_empty(),
                    Some(_) => true,
                    None => self.is_list(index),
                }
            }
            Field::Region(_) => true,
            _ => self.arity(field) != Arity::Single,
        }
    }

    pub fn fields_of(&self, values: Field) -> Vec<Field> {
        match values {
            Field::Operands => (0..self.operands.len()).map(Field::Operand).collect(),
            Field::Results => (0..self.results.len()).map(Field::Result).collect(),
            field => vec![field],
        }
    }

    /// One region, or with `None` all of them.
    pub fn regions_of(&self, region: Option<usize>) -> Vec<Field> {
        let indices = region.map_or(0..self.regions.len(), |index| index..index + 1);
        indices.map(Field::Region).collect()
    }

    /// One successor, or with `None` all of them.
    pub fn successors_of(&self, successor: Option<usize>) -> Vec<Field> {
        let indices = successor.map_or(0..self.successors.len(), |index| index..index + 1);
        indices.map(Field::Successor).collect()
    }
}

/// `` `a`, `b` and `c` ``, or the same with another last word.
pub(crate) fn enumerate(parts: &[String], last_word: &str) -> String {
    match parts {
        [init @ .., last] if !init.is_empty() => format!("{} {last_word} {last}", init.join(", ")),
        _ => parts.concat(),
    }
}
