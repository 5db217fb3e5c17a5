//! An op and its fields, as the other parts of its translation see them.

use crate::import::cpp;
use crate::import::spec::Constraint;
use crate::import::tablegen::Record;
use crate::import::tablegen::constraints::unwrapped;
use crate::import::tablegen::traits::Traits;

/// An op of the dialect.
pub struct Op<'a> {
    pub record: Record<'a>,
    /// Its name in the spec.
    pub name: &'a str,
    /// Its name in MLIR's text.
    pub full_name: &'a str,
    pub traits: Traits<'a>,
    /// Its arguments, then its results.
    pub fields: Vec<Field<'a>>,
}

impl<'a> Op<'a> {
    pub fn field(&self, name: &str) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn fields_of(&self, kind: FieldKind) -> impl Iterator<Item = &Field<'a>> + Clone {
        self.fields.iter().filter(move |field| field.kind == kind)
    }
}

/// What a field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    Operand,
    Result,
    Attribute,
    /// A C++ value that is not an attribute. The spec has the attribute of its generic form.
    Property,
}

/// An operand, result, attribute or property.
pub struct Field<'a> {
    pub kind: FieldKind,
    /// Its name in the spec; `_` for a result that has none.
    pub name: String,
    pub doc: &'a str,
    /// Its constraint as declared, with `Variadic<>` and the like.
    pub record: Record<'a>,
    pub constraint: Constraint,
    /// The type variable that stands for the constraint.
    pub variable: Option<&'static str>,
    /// The literal that an absent attribute or property stands for.
    pub default: Option<String>,
}

impl<'a> Field<'a> {
    pub fn is_value(&self) -> bool {
        matches!(self.kind, FieldKind::Operand | FieldKind::Result)
    }

    /// Whether it is exactly one operand or result.
    pub fn is_single_value(&self) -> bool {
        self.is_value() && !self.record.is("Variadic") && !self.record.is("Optional")
    }

    /// The normalized C++ that builds its type, if it has only one.
    pub fn builder_call(&self) -> String {
        cpp::normalize_call(unwrapped(self.record).text("builderCall"))
    }

    /// The C++ class through which it is read.
    pub fn class(&self) -> String {
        let field = if self.is_value() {
            "cppType"
        } else {
            "storageType"
        };
        cpp::normalize(self.record.text(field))
    }
}
