//! Resolves the directives that change how much of an attribute is written: `filled`, `elements`,
//! `explicit` and `dict`.
//!
//! Invariant: a function here that gives `None` has counted a failure.

use super::TreeBuilder;
use super::directives::{call, values_of};
use super::spelling::{self, Style};
use crate::format::tree::Target;
use crate::model::{Arity, AttributeTest, Directive, Element, Field, Link, Repr, Scalar, Spelling};
use crate::syntax::ast::{Expr, ExprKind, Span};

impl TreeBuilder<'_, '_> {
    /// A variadic operand, or an attribute that has members.
    pub(super) fn list_argument(&mut self, word: &str, expr: &Expr) -> Option<Field> {
        let owner = self.owner;
        self.field_argument(word, expr, "a variadic operand or an array", |field| {
            let is_list = match field {
                Field::Attribute(index) => spelling::has_members(&owner.attributes[index]),
                Field::Operand(_) => owner.arity(field) == Arity::Variadic,
                _ => false,
            };
            is_list.then_some(field)
        })
    }

    /// Adds a directive that gives an attribute its value from a field which was read before.
    fn push_dependent(&mut self, span: Span, directive: Directive, own: usize, on: (Field, Span)) {
        let binds = values_of(vec![Field::Attribute(own)]);
        let node = self.push(span, Element::Directive(directive), binds);
        self.tree.nodes[node].refers_to = vec![(Target::Value(on.0), on.1)];
    }

    pub(super) fn filled(
        &mut self,
        list: &Expr,
        value: &Expr,
        like: &Expr,
        span: Span,
    ) -> Option<()> {
        let owner = self.owner;
        let list = self.attribute_that("filled", list, "an array of `i64`", |index| {
            let attribute = &owner.attributes[index];
            let member = spelling::choose(owner, attribute, Style::Plain, true);
            spelling::has_members(attribute)
                && !spelling::is_elements(attribute)
                && member == Some(Spelling::Untyped(Scalar::Integer(64).term()))
        })?;
        let number = match value.kind {
            ExprKind::Integer(number) => i64::try_from(number).ok(),
            _ => None,
        };
        let Some(number) = number else {
            self.error(
                value.span,
                format!("`filled` needs an `i64`, not `{value}`"),
            );
            return None;
        };
        let other = self.list_argument("filled", like)?;
        let directive = Directive::Filled(list, number, other);
        self.push_dependent(span, directive, list, (other, like.span));
        Some(())
    }

    pub(super) fn elements(&mut self, value: &Expr, ty: &Expr, span: Span) -> Option<()> {
        let attributes = self.owner.attributes;
        let value = self.attribute_argument("elements", value)?;
        let held = self.attribute_that("elements", ty, "a type attribute", |index| {
            spelling::held_type(&attributes[index].constraint.test).is_some()
        })?;
        let on = (Field::Attribute(held), ty.span);
        self.push_dependent(span, Directive::Elements(value, held), value, on);
        Some(())
    }

    pub(super) fn explicit(&mut self, expr: &Expr) -> Option<(Element, Vec<Target>)> {
        let attributes = self.owner.attributes;
        let index =
            self.attribute_that("explicit", expr, "an attribute with a default", |index| {
                attributes[index].default.is_some()
            })?;
        Some((Element::Directive(Directive::Explicit(index)), Vec::new()))
    }

    pub(super) fn entries(&mut self, arguments: &[Expr]) -> Option<(Element, Vec<Target>)> {
        let mut entries = Vec::new();
        for argument in arguments {
            entries.push(match call(argument) {
                Some(("quoted", [inner])) => {
                    let index = self.attribute_argument("quoted", inner)?;
                    let Some(links) = self.wrapped_cases(index) else {
                        let wanted = "an array of attributes whose one parameter is an enum";
                        self.error(inner.span, format!("in `dict`, `quoted` needs {wanted}"));
                        return None;
                    };
                    (index, Some(links))
                }
                _ => (self.attribute_argument("dict", argument)?, None),
            });
        }
        let binds = values_of(
            entries
                .iter()
                .map(|entry| Field::Attribute(entry.0))
                .collect(),
        );
        Some((
            Element::Directive(Directive::Entries(entries.into())),
            binds,
        ))
    }

    /// The dialect attribute that an array's members are, and the enum that is its one parameter.
    fn wrapped_cases(&self, array: usize) -> Option<(Link, Link)> {
        let (scope, array) = (self.owner.scope, &self.owner.attributes[array]);
        let &AttributeTest::Dialect(item, _) = spelling::member_test(&array.constraint.test) else {
            return None;
        };
        match &scope.definition(item)?.parameters[..] {
            [only] if !only.optional => match &only.constraint.repr {
                Repr::Enum(cases) if scope.enumeration(cases.link)?.separator.is_none() => {
                    Some((item, cases.link))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
