//! Checks `NativeProperty<name>`, and works out how bytecode stores that property.

use ods_program::{Literal, Native, Term};

use crate::check::scope::Scope;
use crate::model::{AttributeField, Field, Place, Repr, TraitUse};
use crate::sink::Sink;
use crate::syntax::ast::{Expr, ExprKind, Name};

pub(super) fn property(scope: &Scope<'_>, sink: &mut Sink, argument: &Expr) -> Option<TraitUse> {
    let span = argument.span;
    let name = match (&argument.kind, argument.word()) {
        (ExprKind::Variable(name), _) => name.clone(),
        (_, Some(word)) => Name {
            text: word.to_owned(),
            span,
        },
        _ => {
            return scope
                .resolver(sink, span)
                .expected("the name of an attribute", argument);
        }
    };
    let field = scope
        .field(sink, &name)
        .filter(|field| !scope.is_broken(*field))?;
    if let Field::Attribute(index) = field
        && let Some(kind) = kind_of(&scope.op.attributes[index])
    {
        return Some(TraitUse::NativeProperty(index, kind));
    }
    sink.error(
        span,
        format!("`{name}` cannot be stored as a native property"),
    )
    .label(scope.field_span(field), "declared here")
    .help(
        "it must be a `UnitAttr`, or a boolean, integer or string that is not optional, or an enum \
             with a default; for any other, give the op the trait `CustomPropertiesEncoding`",
    );
    None
}

fn kind_of(field: &AttributeField) -> Option<Native> {
    let of_type = |ty: &Term| match *ty {
        Term::Integer(1, _) => Some(Native::Flag),
        Term::Integer(width @ ..=64, signedness) => Some(Native::Integer(width, signedness)),
        _ => None,
    };
    match (&field.constraint.repr, &field.default) {
        _ if field.place != Place::Property => None,
        (Repr::Unit, _) => Some(Native::Flag),
        _ if field.optional => None,
        (Repr::Bool, _) | (_, Some(Literal::Unit)) => Some(Native::Flag),
        (Repr::String | Repr::Bytes, _) => Some(Native::String),
        (Repr::Integer(ty), _) => of_type(ty),
        (_, Some(Literal::Integer(_, ty))) => of_type(ty),
        _ => None,
    }
}
