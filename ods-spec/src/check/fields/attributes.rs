//! Declares the attributes of an op and the parameters of a type or attribute.
//!
//! Invariant: a default is a value that the constraint admits.

use super::Fields;
use crate::check::constraints::Constraint;
use crate::check::scope::OwnerKind;
use crate::model::{
    AttributeConstraint, AttributeField, AttributeKind, AttributeTest, Boxed, Field, FieldName,
    Place, Repr,
};
use crate::syntax::ast::{self, Expr, ExprKind, FieldKind};

impl Fields<'_, '_> {
    pub(crate) fn attribute(
        &mut self,
        written: &ast::Field,
        name: FieldName,
    ) -> (Field, Option<()>) {
        let constraint = AttributeConstraint {
            test: AttributeTest::Any,
            description: String::new(),
            storage: AttributeTest::Any,
            repr: Repr::Attribute,
        };
        let place = if written.kind == FieldKind::Discardable {
            Place::Discardable
        } else {
            Place::Property
        };
        let mut attribute = AttributeField {
            name,
            constraint,
            optional: false,
            default: None,
            place,
        };
        let field = Field::Attribute(self.scope.op.attributes.len());
        let sound = self.resolve_attribute(written, field, &mut attribute);
        self.scope.op.attributes.push(attribute);
        (field, sound)
    }

    fn resolve_attribute(
        &mut self,
        written: &ast::Field,
        field: Field,
        attribute: &mut AttributeField,
    ) -> Option<()> {
        let whole = self.constraint_of(written, "AnyAttr")?;
        let (expr, optional) = if self.is_declared(whole) {
            (whole, false)
        } else {
            self.unwrap("Optional", whole)?
        };
        let (expr, is_self) = if self.scope.kind == OwnerKind::Attribute && !optional {
            self.unwrap("Self", expr)?
        } else {
            (expr, false)
        };
        attribute.optional = optional;
        let constraint = match self.scope.self_type {
            Some(first) if is_self => {
                self.sink
                    .error(whole.span, "an attribute has one `Self` type")
                    .label(
                        self.scope.field_span(Field::Attribute(first)),
                        "this is the first",
                    );
                return None;
            }
            None if is_self => {
                self.scope.self_type = Some(self.scope.op.attributes.len());
                let of = self
                    .scope
                    .resolver(self.sink, expr.span)
                    .type_constraint(expr)?;
                Constraint::of_type(of.test, of.description)
            }
            _ => self.held(expr)?,
        };
        if optional {
            self.scope
                .resolver(self.sink, expr.span)
                .refuse_variables(&constraint.carried, "in an optional attribute")?;
        }
        self.carry(field, constraint.carried.clone());
        attribute.constraint = constraint.into_attribute();
        attribute.optional |= attribute.constraint.repr == Repr::Unit;
        match &written.default {
            Some(default) if attribute.constraint.repr == Repr::Unit => {
                self.sink
                    .error(
                        default.span,
                        "a `UnitAttr` has no default: it is there or it is not",
                    )
                    .help("for a flag with a default, write `BoolAttr`");
                return None;
            }
            Some(default) => {
                attribute.default = Some(
                    self.scope
                        .resolver(self.sink, default.span)
                        .value(attribute, default)?,
                )
            }
            None => {}
        }
        Some(())
    }

    /// The constraint of an attribute or parameter, with any `List<>` around it.
    fn held(&mut self, expr: &Expr) -> Option<Constraint> {
        if let ExprKind::And(parts) = &expr.kind
            && parts
                .iter()
                .any(|part| matches!(part.applied(), Some(("List", [_, ..]))))
        {
            let resolved: Vec<_> = parts.iter().map(|part| self.held(part)).collect();
            let resolved = resolved.into_iter().collect::<Option<_>>()?;
            return self
                .scope
                .resolver(self.sink, expr.span)
                .join(parts, resolved, true);
        }
        // A type that is itself called `List` takes no attribute as its argument.
        let (inner, is_list) = if self.is_declared(expr) && self.scope.kind == OwnerKind::Op {
            (expr, false)
        } else {
            self.unwrap("List", expr)?
        };
        if !is_list {
            let mut resolver = self.scope.resolver(self.sink, expr.span);
            return if self.scope.kind == OwnerKind::Op {
                resolver.attribute_constraint(expr)
            } else {
                resolver.constraint(expr)
            };
        }
        let mut resolver = self.scope.resolver(self.sink, expr.span);
        let member = resolver.constraint(inner)?;
        resolver.refuse_variables(&member.carried, "in a `List`")?;
        let member = member.into_attribute();
        let list = |test| {
            AttributeTest::AllOf(
                [
                    AttributeTest::Kind(AttributeKind::Array),
                    AttributeTest::Members(Boxed::new(test)),
                ]
                .into(),
            )
        };
        Some(Constraint::of_attribute(
            list(member.test),
            list(member.storage),
            Repr::List(Box::new(member.repr)),
            format!("list of {}", member.description),
        ))
    }
}
