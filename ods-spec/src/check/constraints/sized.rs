//! Resolves the built-in constraints whose numbers depend on the op: `I<N + M>`, `Vector<[M, K], T>`.
//!
//! Invariant: the test asks for all but those numbers, which the constraint carries to the op's rules.

use super::builtin::shaped_container;
use super::{Carried, Constraint, Meaning, inside};
use crate::check::facts::{Measure, Step};
use crate::check::resolver::Resolver;
use crate::check::scope::OwnerKind;
use crate::model::{Boxed, Container, Signedness, TypeTest};
use crate::syntax::ast::{Expr, ExprKind};

fn has_error(expr: &Expr) -> bool {
    expr.is_error() || expr.parts().iter().any(has_error)
}

/// The signedness that `I<n>` and its like ask for, and what messages call it.
fn signedness(name: &str) -> Option<(Option<Signedness>, &'static str)> {
    Some(match name {
        "I" => (Some(Signedness::Signless), "signless integer"),
        "SI" => (Some(Signedness::Signed), "signed integer"),
        "UI" => (Some(Signedness::Unsigned), "unsigned integer"),
        "AnyI" => (None, "integer"),
        _ => return None,
    })
}

impl Resolver<'_> {
    /// Whether the expression is a number, or a list of them, that has to be worked out.
    pub fn is_computed(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Variable(_) | ExprKind::Inside(..) | ExprKind::Arithmetic(..) => true,
            ExprKind::Call(name, _) => name.text.starts_with(char::is_lowercase),
            ExprKind::List(members) => members.iter().any(|member| self.is_computed(member)),
            _ => self.scope.zip(expr.word()).is_some_and(|(scope, word)| {
                scope.number(word).is_some()
                    || scope.abbreviation(word).is_some()
                    || scope.may_hide(word) && !word.ends_with("Attr")
            }),
        }
    }

    /// Whether it is one number, whatever the op's fields turn out to be.
    fn is_one_number(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Integer(_) | ExprKind::Dynamic => true,
            ExprKind::Arithmetic(_, sides) => sides.iter().all(|side| self.is_one_number(side)),
            _ => self
                .scope
                .zip(expr.word())
                .is_some_and(|(scope, word)| scope.number(word).is_some()),
        }
    }

    pub fn carry(&mut self, measure: Measure, number: &Expr) -> Option<Carried> {
        if has_error(number) {
            return None;
        }
        if self.scope.is_none_or(|scope| scope.kind != OwnerKind::Op) {
            return self.expected("a constant outside an op", number);
        }
        Some(Carried {
            meaning: Meaning::Number(measure, Box::new(number.clone())),
            steps: Vec::new(),
            span: number.span,
        })
    }

    /// Whether the built-in constraint is one for [`Self::sized`] with this first argument.
    pub fn is_sized(&self, name: &str, argument: &Expr) -> bool {
        let takes_numbers = signedness(name).is_some()
            || shaped_container(name).is_some()
            || matches!(name, "Rank" | "ElementCount" | "HasShape");
        takes_numbers && self.is_computed(argument)
    }

    pub fn sized(&mut self, name: &str, arguments: &[Expr]) -> Option<Constraint> {
        let (measure, test, description) = match (name, signedness(name)) {
            (_, Some((sign, words))) => (Measure::Width, TypeTest::Integer(None, sign), words),
            ("Rank", _) => (Measure::Rank, TypeTest::Rank(0, None), "ranked"),
            ("ElementCount", _) => (Measure::ElementCount, TypeTest::Rank(0, None), "ranked"),
            _ => return self.sized_shape(name, arguments),
        };
        Some(Constraint {
            carried: vec![self.carry(measure, &arguments[0])?],
            ..Constraint::of_type(test, description)
        })
    }

    fn sized_shape(&mut self, name: &str, arguments: &[Expr]) -> Option<Constraint> {
        let shape = &arguments[0];
        let (mut carried, rank, mut description) = match &shape.kind {
            ExprKind::List(sizes) if sizes.iter().all(|size| self.is_one_number(size)) => {
                let rank = sizes.len() as u32;
                let carried =
                    self.each(sizes, |this, at, size| this.carry(Measure::Size(at), size))?;
                (
                    carried,
                    TypeTest::Rank(rank, Some(rank)),
                    format!("of rank {rank}"),
                )
            }
            _ => (
                vec![self.carry(Measure::Shape, shape)?],
                TypeTest::Rank(0, None),
                "of known rank".to_owned(),
            ),
        };
        let mut tests = vec![rank];
        if let Some(container) = shaped_container(name) {
            let element = self.type_constraint(&arguments[1])?;
            let word = name.trim_start_matches("Ranked").to_lowercase();
            description = format!("{word} {description} of {} values", element.description);
            carried.extend(inside(element.carried, &Step::Element));
            tests.insert(0, TypeTest::Shaped(container, Boxed::new(element.test)));
            if container == Container::Vector {
                tests.push(TypeTest::Not(Boxed::new(TypeTest::Scalable)));
            }
        }
        Some(Constraint {
            carried,
            ..Constraint::of_type(TypeTest::AllOf(tests.into()), description)
        })
    }
}
