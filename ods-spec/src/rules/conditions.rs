//! Turns the conditions after a rule's `when` into tests.

use super::builder::{RuleBuilder, Variable};
use super::expressions::any_attribute;
use super::expressions::has_holes;
use crate::model::{Comparison, VariableKind};
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::rule_ast::Guard;
use ods_program::Query;

impl RuleBuilder<'_, '_> {
    pub fn condition(&mut self, guard: &Guard) -> Option<()> {
        match guard {
            Guard::Holds(expr) => {
                let (inner, is_negated) = match &expr.kind {
                    ExprKind::Not(inner) => (&**inner, true),
                    _ => (expr, false),
                };
                let Some(Variable {
                    kind: VariableKind::Bool,
                    query,
                    ..
                }) = self.as_variable(inner)?
                else {
                    let help = "compare it, as in `uses($x) = 1`, or call a `function` that gives a `Bool`";
                    return self.refuse(inner.span, format!("`{inner}` is not a condition"), help);
                };
                let test = if is_negated {
                    self.query(Query::Not(query))
                } else {
                    query
                };
                self.require(test, format!("`{expr}` does not hold"));
                Some(())
            }
            Guard::Satisfies(subject, constraint) => self.satisfies(subject, constraint),
            Guard::Compare(left, comparison, right) => {
                let test = self.comparison(left, *comparison, right)?;
                let condition = crate::syntax::ast::Condition {
                    first: left.clone(),
                    rest: vec![(*comparison, right.clone())],
                    span: left.span,
                    relation: crate::syntax::ast::Relation::Compared,
                };
                self.require(test, format!("`{condition}` does not hold"));
                self.check_match(left.span.to(right.span))
            }
        }
    }

    fn satisfies(&mut self, subject: &Expr, constraint: &Expr) -> Option<()> {
        let place = format!("`{subject}`");
        let (ty, class) = match self.as_variable(subject)? {
            Some(Variable {
                kind: VariableKind::Attribute | VariableKind::OptionalAttribute,
                query,
                ..
            }) => {
                let test = self
                    .resolver(constraint.span)
                    .constraint(constraint)?
                    .into_attribute()
                    .test;
                self.test(
                    Query::Admits(query, test),
                    format!("{place} is not `{constraint}`"),
                );
                return Some(());
            }
            Some(Variable {
                kind: VariableKind::Value | VariableKind::Values,
                query,
                class,
                ..
            }) => (self.query(Query::TypeOf(query)), class),
            _ => self.types(subject).map(|(ty, class, _)| (ty, class))?,
        };
        let class = class.unwrap_or_else(|| self.solver.any());
        self.match_type(ty, class, constraint, &place)
    }

    fn comparison(&mut self, left: &Expr, comparison: Comparison, right: &Expr) -> Option<usize> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let (a, b) = match (self.as_variable(left)?, self.as_variable(right)?) {
            (Some(a), Some(b))
                if is_equality && a.kind == b.kind && a.kind != VariableKind::Integer =>
            {
                (a.query, b.query)
            }
            (
                Some(
                    a @ Variable {
                        kind: VariableKind::Attribute | VariableKind::OptionalAttribute,
                        ..
                    },
                ),
                None,
            ) if is_equality && !has_holes(right) && a.value.is_none() => {
                let other = match right.word() {
                    Some("none") if a.kind == VariableKind::OptionalAttribute => Query::Absent,
                    _ => Query::Literal(
                        self.resolver(right.span)
                            .value(&a.field.unwrap_or_else(any_attribute), right)?,
                    ),
                };
                (a.query, self.query(other))
            }
            _ if is_equality && !self.is_number(left)? => {
                let ((a, a_class, _), (b, b_class, _)) = (self.types(left)?, self.types(right)?);
                if let (Some(a), Some(b), Comparison::Equal) = (a_class, b_class, comparison) {
                    self.solver.unify(a, b);
                }
                (a, b)
            }
            _ => {
                let ((a, a_number), (b, b_number)) = (self.count(left)?, self.count(right)?);
                a_number
                    .zip(b_number)
                    .into_iter()
                    .for_each(|(a, b)| self.solver.compare(&a, comparison, &b));
                return Some(self.query(Query::Compare(a, comparison, b)));
            }
        };
        let same = self.query(Query::Same(a.min(b), a.max(b)));
        Some(if comparison == Comparison::Equal {
            same
        } else {
            self.query(Query::Not(same))
        })
    }
}
