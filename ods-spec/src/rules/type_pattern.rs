//! Matches types, attributes and numbers, whose patterns may bind variables: `Pair<$a, I<$n>>`.

use ods_program::{Query, Replacement, RuleVariant};

use super::builder::{RuleBuilder, Slot, Variable};
use super::expressions::{any_attribute, has_holes};
use super::group::Checked;
use super::types::{Class, Linear, TypeRule};
use crate::check::constraints::builtin::shaped_container;
use crate::check::facts::Step;
use crate::model::{
    AttributeField, Boxed, Count, Field, List, Literal, Repr, Signedness, Term, TypeTest,
    VariableKind,
};
use crate::resolve::specs::{Id, Namespace};
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Name, Path};
use crate::syntax::rule_ast::Rule;

/// The field by which a term reads the type that is being matched.
const MATCHED: Field = Field::Operand(0);

fn matched() -> Boxed<Term> {
    Boxed::new(Term::TypeOf(MATCHED))
}

fn has_element(test: &TypeTest) -> bool {
    match test {
        TypeTest::AllOf(tests) => tests.iter().any(has_element),
        TypeTest::AnyOf(tests) => tests.iter().all(has_element),
        _ => matches!(test, TypeTest::Shaped(..) | TypeTest::Complex(_)),
    }
}

impl RuleBuilder<'_, '_> {
    /// `type PATTERN when CONDITIONS => TYPES;`, with what other rules can rely on.
    pub fn type_rule(
        mut self,
        rule: &Rule,
        pattern: &Expr,
        result: &Expr,
    ) -> Option<(Checked, TypeRule)> {
        let (root, class) = (self.query(Query::Root), self.solver.any());
        self.match_type(root, class, pattern, "the type")?;
        let takes_all = self.tests.len() <= 1 && rule.conditions.is_empty();
        rule.conditions
            .iter()
            .try_for_each(|condition| self.condition(condition))?;
        let (types, result_class, parts) = self.types(result)?;

        let summary = TypeRule {
            from: self.solver.test(class),
            takes_all,
            parts,
            to: result_class.map_or(TypeTest::Any, |class| self.solver.test(class)),
            written: result.to_string(),
        };
        let variant = RuleVariant {
            tests: self.tests.into(),
            matched: List::EMPTY,
            consumed: List::EMPTY,
            creations: List::EMPTY,
            replacement: Replacement::Types(types),
        };
        let is_certain = !self
            .variables
            .iter()
            .any(|(name, _)| name.text.contains('('));
        Some((
            Checked {
                variant,
                is_certain,
            },
            summary,
        ))
    }

    fn accept(
        &mut self,
        ty: usize,
        class: Class,
        test: TypeTest,
        expr: &Expr,
        place: &str,
    ) -> Option<()> {
        self.solver.restrict(class, &test, &format!("`{expr}`"));
        if test != TypeTest::Any {
            self.test(Query::Accepts(ty, test), format!("{place} is not `{expr}`"));
        }
        self.check_match(expr.span)
    }

    /// Matches a constraint that binds nothing.
    pub fn match_constraint(
        &mut self,
        ty: usize,
        class: Class,
        expr: &Expr,
        place: &str,
    ) -> Option<()> {
        let test = self.resolver(expr.span).type_constraint(expr)?.test;
        self.accept(ty, class, test, expr, place)
    }

    pub fn match_type(&mut self, ty: usize, class: Class, expr: &Expr, place: &str) -> Option<()> {
        match &expr.kind {
            _ if expr.word() == Some("_") => Some(()),
            _ if !has_holes(expr) => self.match_constraint(ty, class, expr, place),
            ExprKind::Variable(name) => self.bind(
                name,
                Variable::new(VariableKind::Type, ty, Some(class)),
                place,
            ),
            ExprKind::And(parts) => parts
                .iter()
                .try_for_each(|part| self.match_type(ty, class, part, place)),
            ExprKind::Name(path, arguments) => {
                let world = self.rules.world;
                match world.find(self.sink, Namespace::Constraint, path)? {
                    Some(id) if matches!(world.item(id).kind, ItemKind::Type) => {
                        self.match_dialect_type(ty, class, id, expr, place)
                    }
                    item => self.match_builtin_type(
                        ty,
                        class,
                        (path, arguments, item.is_none()),
                        expr,
                        place,
                    ),
                }
            }
            ExprKind::Call(..) => {
                let (other, other_class, _) = self.types(expr)?;
                self.test_same(ty, other, format!("{place} is not `{expr}`"));
                other_class
                    .into_iter()
                    .for_each(|other| self.solver.unify(class, other));
                self.check_match(expr.span)
            }
            _ => self.refuse(
                expr.span,
                format!("`{expr}` cannot bind a variable"),
                "write one rule for each case",
            ),
        }
    }

    fn match_dialect_type(
        &mut self,
        ty: usize,
        class: Class,
        id: Id,
        expr: &Expr,
        place: &str,
    ) -> Option<()> {
        let (arguments, link) = (expr.parts(), self.rules.world.link(id));
        let parameters = self
            .resolver(expr.span)
            .parameters(id, arguments.len(), expr.span)?
            .to_vec();
        self.accept(ty, class, TypeTest::Dialect(link, List::EMPTY), expr, place)?;
        for (index, (argument, parameter)) in arguments.iter().zip(&parameters).enumerate() {
            let slot = Slot {
                query: Some(self.query(Query::Parameter(ty, link, index))),
                class: Some(self.solver.child(class, Step::Parameter(link, index))),
                number: Some(Linear::parameter(class, index)),
            };
            self.match_attribute(
                Some(parameter),
                &slot,
                argument,
                &format!("the `{}` of {place}", parameter.name.text),
            )?;
        }
        Some(())
    }

    fn match_builtin_type(
        &mut self,
        ty: usize,
        class: Class,
        (path, arguments, is_builtin): (&Path, &[Expr], bool),
        expr: &Expr,
        place: &str,
    ) -> Option<()> {
        let name = if is_builtin {
            path.name.text.as_str()
        } else {
            ""
        };
        let signedness = [
            ("I", Signedness::Signless),
            ("SI", Signedness::Signed),
            ("UI", Signedness::Unsigned),
        ];
        let signedness = signedness.into_iter().find(|(word, _)| *word == name);
        let element = match (signedness, shaped_container(name), arguments) {
            (Some((_, signedness)), _, [width]) => {
                self.accept(
                    ty,
                    class,
                    TypeTest::Integer(None, Some(signedness)),
                    expr,
                    place,
                )?;
                let query = self.query(Query::Count(
                    Count::Width(matched()),
                    [(MATCHED, ty)].into(),
                ));
                return self.match_number(
                    query,
                    Linear::width(class),
                    width,
                    &format!("the width of {place}"),
                );
            }
            (
                _,
                Some(container),
                [
                    Expr {
                        kind: ExprKind::List(sizes),
                        ..
                    },
                    element,
                ],
            ) => {
                let rank = sizes.len() as u32;
                let test = [
                    TypeTest::Shaped(container, Boxed::new(TypeTest::Any)),
                    TypeTest::Rank(rank, Some(rank)),
                ];
                self.accept(ty, class, TypeTest::AllOf(test.into()), expr, place)?;
                for (index, size) in sizes.iter().enumerate() {
                    let count = Count::Size(matched(), Boxed::new(Count::Fixed(index as i64)));
                    let query = self.query(Query::Count(count, [(MATCHED, ty)].into()));
                    if size.word() != Some("_") {
                        self.require(query, format!("size {index} of {place} is dynamic"));
                    }
                    self.match_number(
                        query,
                        Linear::answer(query),
                        size,
                        &format!("size {index} of {place}"),
                    )?;
                }
                element
            }
            (_, _, [element]) => {
                let any = Path {
                    dialect: None,
                    name: Name {
                        text: "AnyType".into(),
                        span: element.span,
                    },
                };
                let any = Expr {
                    kind: ExprKind::Name(any, Vec::new()),
                    span: element.span,
                };
                let outer = Expr {
                    kind: ExprKind::Name(path.clone(), vec![any]),
                    span: expr.span,
                };
                let test = self.resolver(expr.span).type_constraint(&outer)?.test;
                if !has_element(&test) {
                    return self.refuse(
                        expr.span,
                        format!("`{path}` cannot bind a variable"),
                        "an element, a size, a width or a parameter can",
                    );
                }
                self.accept(ty, class, test, expr, place)?;
                element
            }
            _ => {
                return self.refuse(
                    expr.span,
                    format!("`{path}` cannot bind a variable"),
                    "an element, a size, a width or a parameter can",
                );
            }
        };
        let query = self.query(Query::Types(
            Term::Element(matched()),
            [(MATCHED, ty)].into(),
        ));
        let class = self.solver.child(class, Step::Element);
        self.match_type(query, class, element, &format!("the element of {place}"))
    }

    fn match_number(
        &mut self,
        query: usize,
        number: Linear,
        expr: &Expr,
        place: &str,
    ) -> Option<()> {
        match &expr.kind {
            _ if expr.word() == Some("_") => Some(()),
            ExprKind::Variable(name) => self.bind(
                name,
                Variable {
                    number: Some(number),
                    ..Variable::new(VariableKind::Integer, query, None)
                },
                place,
            ),
            _ => {
                let (other, value) = self.count(expr)?;
                self.test_same(query, other, format!("{place} is not `{expr}`"));
                value
                    .into_iter()
                    .for_each(|value| self.solver.equate(&number, &value));
                self.check_match(expr.span)
            }
        }
    }

    /// Matches an attribute or a parameter. That of an op in quotes has no declaration.
    pub fn match_attribute(
        &mut self,
        declared: Option<&AttributeField>,
        slot: &Slot,
        expr: &Expr,
        place: &str,
    ) -> Option<()> {
        let (query, class, number) = (slot.query?, slot.class?, slot.number.clone()?);
        let field = declared.cloned().unwrap_or_else(any_attribute);
        let (repr, may_be_absent) = (
            &field.constraint.repr,
            field.optional && field.default.is_none(),
        );
        let is_constraint = declared.is_some()
            && !matches!(repr, Repr::Enum(_) | Repr::Dialect(_))
            && matches!(
                expr.kind,
                ExprKind::Name(..) | ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Not(_)
            );
        let failure = format!("{place} is not `{expr}`");
        match (&expr.kind, expr.word()) {
            (_, Some("_" | "AnyAttr")) => {}
            (_, Some("none")) if may_be_absent => {
                let absent = self.query(Query::Absent);
                self.test_same(query, absent, format!("{place} is present"));
            }
            (ExprKind::Variable(name), _) if may_be_absent || *repr != Repr::Type => {
                let kind = if may_be_absent {
                    VariableKind::OptionalAttribute
                } else {
                    VariableKind::Attribute
                };
                let number = Some(number).filter(|_| !may_be_absent);
                self.bind(
                    name,
                    Variable {
                        number,
                        field: declared.cloned(),
                        ..Variable::new(kind, query, Some(class))
                    },
                    place,
                )?;
            }
            _ if *repr == Repr::Type
                || has_holes(expr) && matches!(expr.kind, ExprKind::Name(..)) =>
            {
                let held = self.query(Query::Held(query));
                self.match_type(held, class, expr, place)?;
            }
            _ if has_holes(expr) => self.match_number(query, number, expr, place)?,
            (_, word)
                if is_constraint && !matches!(word, Some("true" | "false" | "unit" | "none")) =>
            {
                let test = self
                    .resolver(expr.span)
                    .attribute_constraint(expr)?
                    .into_attribute()
                    .test;
                self.test(Query::Admits(query, test), failure);
            }
            _ => {
                let literal = self.resolver(expr.span).value(&field, expr)?;
                if let Literal::Integer(value, _) = literal {
                    self.solver.equate(&number, &Linear::fixed(value));
                }
                let literal = self.query(Query::Literal(literal));
                self.test_same(query, literal, failure);
            }
        }
        self.check_match(expr.span)
    }
}
