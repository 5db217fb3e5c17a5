//! What the rules and the format of one op, type or attribute can name.
//!
//! Invariant: a method that takes the sink and gives `None` has reported why, or the cause was
//! reported before.

use crate::model::{self, Derivation, Equation, Field, ItemRef, Literal, Term, Test};
use crate::sink::Sink;
use crate::syntax::ast::{self, Span};

/// What has the fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Op,
    Type,
    Attribute,
}

/// A derivation that holds for the whole op.
#[derive(Clone, Debug)]
pub(super) struct Inference {
    pub derivation: Derivation,
    /// What the printer must test if a form relies on it, since the verifier asks for less.
    /// Only `SameOperandsAndResultType` has one.
    pub test: Option<Equation>,
}

/// One resolved condition. A chain of lists or of numbers gives several.
#[derive(Clone, Debug)]
pub(super) struct Resolved {
    /// `Is`, `Absent` (`$a = none`), `Present` (`$a != none`), `Types` or `Compare`.
    pub test: Test,
    /// Every way in which a `Types` test gives one field's types from others. None of them reads
    /// its own field, and none gives a result that is not single a list of open length.
    pub derivations: Vec<Derivation>,
}

/// A type or attribute of this dialect or of one that it uses.
#[derive(Debug)]
pub(super) struct Definition {
    /// The name in the spec.
    pub name: String,
    pub parameters: Vec<model::AttributeField>,
    pub self_type: Option<usize>,
    /// The expanded format, or the default one. `None` if it is `opaque`.
    pub format: Option<ast::Branch>,
}

/// One op, type or attribute, with everything but its format checked.
pub(super) struct Scope<'a> {
    pub owner: Owner,
    /// The model so far. A type or attribute has only `name`, `fields` and `attributes`.
    pub op: model::Op,
    /// The name of the op, type or attribute.
    pub span: Span,
    /// The parameter that is the attribute's own trailing type.
    pub self_type: Option<usize>,
    /// From `let`, `require`, `infer`, fixed constraints, `SameTypeOperands` and, last,
    /// `SameOperandsAndResultType`: one for each possible source. They may form cycles.
    pub inferences: Vec<Inference>,
    /// Whether an error hid a member, template, trait or rule. Then "is not printed", "cannot be
    /// derived" and "needs a trait" may be follow-on errors, and are not reported.
    pub incomplete: bool,
    world: std::marker::PhantomData<&'a ()>,
}

#[allow(unused_variables)]
impl Scope<'_> {
    /// ``op `Add` `` or ``type `Chan` ``.
    pub fn title(&self) -> String {
        todo!()
    }
    /// The field that `$name` means. Reports an unknown one, with a suggestion.
    pub fn field(&self, sink: &mut Sink, name: &ast::Name) -> Option<Field> {
        todo!()
    }
    /// The field of this name, if there is one.
    pub fn find_field(&self, name: &str) -> Option<Field> {
        todo!()
    }
    /// The name of a field.
    pub fn field_name(&self, field: Field) -> &model::FieldName {
        todo!()
    }
    /// Where a field is declared; for segment sizes, the op's name.
    pub fn field_span(&self, field: Field) -> Span {
        todo!()
    }
    /// Whether the field's declaration had an error, so that nothing more is said about it.
    pub fn is_broken(&self, field: Field) -> bool {
        todo!()
    }
    /// A type that depends on no field, such as that of `arg($r, Index)`.
    pub fn fixed_type(&self, sink: &mut Sink, expr: &ast::Expr) -> Option<Term> {
        todo!()
    }
    /// A list of types.
    pub fn term(&self, sink: &mut Sink, expr: &ast::Expr) -> Option<Term> {
        todo!()
    }
    /// A number.
    pub fn count(&self, sink: &mut Sink, expr: &ast::Expr) -> Option<model::Count> {
        todo!()
    }
    /// A value of the attribute with this index.
    pub fn literal(&self, sink: &mut Sink, attribute: usize, expr: &ast::Expr) -> Option<Literal> {
        todo!()
    }
    /// A condition of a `where` or `when`.
    pub fn condition(&self, sink: &mut Sink, condition: &ast::Condition) -> Option<Vec<Resolved>> {
        todo!()
    }
    /// A type or attribute; `None` if its definition had an error.
    pub fn definition(&self, item: &ItemRef) -> Option<&Definition> {
        todo!()
    }
    /// An enum or flags; `None` if its definition had an error.
    pub fn enumeration(&self, item: &ItemRef) -> Option<&model::Enum> {
        todo!()
    }
}

/// The fields that a term reads, with repeats.
pub(super) fn fields_read(_term: &Term) -> Vec<Field> {
    todo!()
}
