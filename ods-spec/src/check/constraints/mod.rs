//! Resolves constraints: their operators, and the type variables inside them.
//!
//! Invariant: a constraint tests types or attributes and never both, and a type variable stands
//! only where the type that it means can be found again.

pub(crate) mod builtin;
mod literal;
pub(crate) mod named;
mod sized;

use super::facts::{self, Measure, Step};
use super::resolver::Resolver;
use crate::model::{AttributeConstraint, AttributeKind, AttributeTest, Boxed, Repr, TypeTest};
use crate::syntax::ast::{Expr, ExprKind, Span};

/// What a constraint says of a part of a type that depends on the op.
#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    /// It is the type variable with this index.
    Variable(usize),
    /// It has this number, which is resolved once all fields are declared.
    Number(Measure, Box<Expr>),
}

/// A type variable, or a number that is no constant, inside a constraint.
#[derive(Clone, Debug)]
pub(crate) struct Carried {
    pub meaning: Meaning,
    /// The way to it from the type that is tested, or that the attribute has or holds.
    pub steps: Vec<Step>,
    pub span: Span,
}

impl Carried {
    /// The index of the type variable, if it is one.
    pub fn variable(&self) -> Option<usize> {
        match self.meaning {
            Meaning::Variable(index) => Some(index),
            Meaning::Number(..) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Tested {
    Type(TypeTest),
    /// With the kind that can be stored and its Rust side, if the test says.
    Attribute(AttributeTest, Option<Box<(AttributeTest, Repr)>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Constraint {
    pub tested: Tested,
    pub description: String,
    pub carried: Vec<Carried>,
}

impl Constraint {
    pub fn of_type(test: TypeTest, description: impl Into<String>) -> Constraint {
        Constraint {
            tested: Tested::Type(test),
            description: description.into(),
            carried: Vec::new(),
        }
    }

    pub fn of_attribute(
        test: AttributeTest,
        storage: AttributeTest,
        repr: Repr,
        description: impl Into<String>,
    ) -> Constraint {
        Constraint {
            tested: Tested::Attribute(test, Some(Box::new((storage, repr)))),
            description: description.into(),
            carried: Vec::new(),
        }
    }

    /// As the constraint of an attribute; a type is held in a type attribute.
    pub fn into_attribute(self) -> AttributeConstraint {
        let (test, stored) = match self.tested {
            Tested::Type(test) => (
                AttributeTest::Type(test),
                Some((AttributeTest::Type(TypeTest::Any), Repr::Type)),
            ),
            Tested::Attribute(test, stored) => (test, stored.map(|stored| *stored)),
        };
        let (storage, repr) = stored.unwrap_or((AttributeTest::Any, Repr::Attribute));
        AttributeConstraint {
            test,
            description: self.description,
            storage,
            repr,
        }
    }

    /// Whether it only narrows another, as `IntMinValue<2>` does.
    fn is_bound(&self) -> bool {
        matches!(
            self.tested,
            Tested::Attribute(
                AttributeTest::Range(..) | AttributeTest::Length(..) | AttributeTest::Members(_),
                None
            )
        )
    }
}

/// A constraint that tests types.
pub(crate) struct OfType {
    pub test: TypeTest,
    pub description: String,
    pub carried: Vec<Carried>,
}

impl Resolver<'_> {
    pub fn constraint(&mut self, expr: &Expr) -> Option<Constraint> {
        self.descend(|this| match &expr.kind {
            ExprKind::Name(path, arguments) => this.named(path, arguments, expr.span),
            ExprKind::Or(parts) => this.joined(parts, false),
            ExprKind::And(parts) => this.joined(parts, true),
            ExprKind::Not(inner) => this.negated(inner),
            _ => this.refuse_as_constraint(expr),
        })
    }

    fn refuse_as_constraint<T>(&mut self, expr: &Expr) -> Option<T> {
        let help = match &expr.kind {
            ExprKind::Error => return None,
            ExprKind::List(_) => "join the choices with `|`, without brackets".to_owned(),
            ExprKind::Variable(_) => "a field is declared as `operand name: Constraint;`, and fields share a type through `let T: AnyType;`".to_owned(),
            ExprKind::Call(name, _) if name.text.starts_with(char::is_uppercase) => format!("arguments go in angle brackets: `{name}<...>`"),
            ExprKind::Call(..) => "relate the types of fields with `let` or `require`".to_owned(),
            _ => return self.expected("a constraint", expr),
        };
        self.sink
            .error(expr.span, format!("expected a constraint, found `{expr}`"))
            .help(help);
        None
    }

    pub fn type_constraint(&mut self, expr: &Expr) -> Option<OfType> {
        let Constraint {
            tested,
            description,
            carried,
        } = self.constraint(expr)?;
        let Tested::Type(test) = tested else {
            let report = self.sink.error(
                expr.span,
                format!("`{expr}` tests attributes, but a type is needed here"),
            );
            if let Some(stem) = expr.word().and_then(|word| word.strip_suffix("Attr")) {
                let near = [
                    stem.to_owned(),
                    format!("Any{stem}"),
                    format!("{stem}Type"),
                    stem.replace("Bool", "I1"),
                ];
                if let Some(near) = near
                    .iter()
                    .find(|name| builtin::names().contains(&name.as_str()))
                {
                    report.help(format!("did you mean `{near}`?"));
                }
            }
            return None;
        };
        Some(OfType {
            test,
            description,
            carried,
        })
    }

    pub fn attribute_constraint(&mut self, expr: &Expr) -> Option<Constraint> {
        let constraint = self.constraint(expr)?;
        self.as_attribute(constraint, expr)
    }

    fn as_attribute(&mut self, mut constraint: Constraint, expr: &Expr) -> Option<Constraint> {
        match &constraint.tested {
            Tested::Attribute(..) => {}
            Tested::Type(TypeTest::Hook(item)) if expr.word() == Some("hook") => {
                constraint.tested = Tested::Attribute(AttributeTest::Hook(*item), None);
            }
            Tested::Type(_) => {
                let report = self.sink.error(
                    expr.span,
                    format!("`{expr}` tests types, but an attribute is needed here"),
                );
                let near = format!(
                    "{}Attr",
                    expr.word().unwrap_or_default().trim_end_matches("Type")
                );
                if builtin::names().contains(&near.as_str()) {
                    report.help(format!("did you mean `{near}`?"));
                }
                report.or_help(format!(
                    "an attribute that holds such a type is `TypeAttrOf<{expr}>`"
                ));
                return None;
            }
        }
        Some(constraint)
    }

    /// Reports any type variable in a place where it would not stand for one type.
    pub fn refuse_variables(&mut self, carried: &[Carried], place: &str) -> Option<()> {
        let Some(first) = carried.first() else {
            return Some(());
        };
        if let Meaning::Number(_, number) = &first.meaning {
            self.sink
                .error(
                    first.span,
                    format!("`{number}` is no constant, so it cannot stand {place}"),
                )
                .help("say it with `require`, as in `require width($x) = N;`");
            return None;
        }
        self.sink.error(first.span, format!("a type variable cannot stand {place}"))
            .help("it can stand alone, in `T & C`, or as the element or parameter of one type; say the rest with `require`");
        None
    }

    fn negated(&mut self, inner: &Expr) -> Option<Constraint> {
        let Constraint {
            tested,
            description,
            carried,
        } = self.constraint(inner)?;
        self.refuse_variables(&carried, "after `!`")?;
        let tested = match tested {
            Tested::Type(test) => Tested::Type(TypeTest::Not(Boxed::new(test))),
            Tested::Attribute(test, _) => {
                Tested::Attribute(AttributeTest::Not(Boxed::new(test)), None)
            }
        };
        Some(Constraint {
            tested,
            description: format!("not {description}"),
            carried,
        })
    }

    fn joined(&mut self, exprs: &[Expr], all: bool) -> Option<Constraint> {
        let parts = self.each(exprs, |this, _, part| this.constraint(part))?;
        self.join(exprs, parts, all)
    }

    /// Joins the constraints that `exprs` gave, with `&` if `all` and otherwise with `|`.
    pub fn join(
        &mut self,
        exprs: &[Expr],
        parts: Vec<Constraint>,
        all: bool,
    ) -> Option<Constraint> {
        let leader = exprs
            .iter()
            .position(|expr| expr.word() != Some("hook"))
            .unwrap_or(0);
        let of_types = matches!(parts[leader].tested, Tested::Type(_));
        let (mut types, mut attributes, mut stored) = (Vec::new(), Vec::new(), None);
        let (mut description, mut carried) = (String::new(), Vec::new());
        for (expr, part) in exprs.iter().zip(parts) {
            let part = if of_types {
                part
            } else {
                self.as_attribute(part, expr)?
            };
            if !description.is_empty() {
                description += if !all {
                    " or "
                } else if part.is_bound() {
                    " "
                } else {
                    " and "
                };
            }
            description += &part.description;
            carried.extend(part.carried);
            match part.tested {
                Tested::Type(test) => types.push(test),
                Tested::Attribute(..) if of_types => {
                    self.sink.error(
                        expr.span,
                        format!(
                            "`{expr}` tests attributes, but `{}` tests types",
                            exprs[leader]
                        ),
                    );
                    return None;
                }
                Tested::Attribute(test, storage) => {
                    attributes.push(test);
                    stored = stored.or(storage);
                }
            }
        }
        if all {
            self.refuse_contradiction(exprs, &types, &attributes)?;
        } else {
            self.refuse_variables(&carried, "in one side of `|`")?;
        }
        let tested = match (of_types, all) {
            (true, true) => Tested::Type(TypeTest::AllOf(types.into())),
            (true, false) => Tested::Type(TypeTest::AnyOf(types.into())),
            (false, true) => Tested::Attribute(AttributeTest::AllOf(attributes.into()), stored),
            (false, false) => Tested::Attribute(AttributeTest::AnyOf(attributes.into()), None),
        };
        Some(Constraint {
            tested,
            description,
            carried,
        })
    }

    /// Reports the first part of an `&` that plainly cannot hold together with another.
    fn refuse_contradiction(
        &mut self,
        exprs: &[Expr],
        types: &[TypeTest],
        attributes: &[AttributeTest],
    ) -> Option<()> {
        let fixed = types
            .iter()
            .enumerate()
            .find_map(|(index, test)| Some((index, facts::only_type(self.world, test, &[])?)));
        let kind = attributes
            .iter()
            .enumerate()
            .find_map(|(index, test)| Some((index, facts::kind_of(test)?)));
        let clash = match (fixed, kind) {
            (Some((index, term)), _) => types
                .iter()
                .position(|test| facts::accepts(test, &term) == Some(false))
                .map(|other| (index, other)),
            (_, Some((index, kind))) => attributes
                .iter()
                .position(|test| excludes(test, kind))
                .map(|other| (index, other)),
            _ => None,
        };
        let Some((a, b)) = clash else { return Some(()) };
        let (first, second) = (&exprs[a.min(b)], &exprs[a.max(b)]);
        self.sink
            .error(
                second.span,
                format!("nothing is both `{first}` and `{second}`"),
            )
            .help("`&` asks for both; `|` asks for either");
        None
    }
}

/// Whether a test fails every attribute of this kind.
fn excludes(test: &AttributeTest, kind: AttributeKind) -> bool {
    use AttributeKind::*;
    let family = |kind| match kind {
        Bool => Integer,
        FlatSymbol => Symbol,
        DenseElements => Elements,
        other => other,
    };
    match test {
        AttributeTest::Range(..) => family(kind) != Integer,
        AttributeTest::Length(..) | AttributeTest::Members(_) => {
            !matches!(kind, Array | DenseArray(_))
        }
        _ => facts::kind_of(test).is_some_and(|other| family(other) != family(kind)),
    }
}

/// The same variables, one step further in.
pub(crate) fn inside(mut carried: Vec<Carried>, step: &Step) -> Vec<Carried> {
    carried
        .iter_mut()
        .for_each(|carried| carried.steps.insert(0, step.clone()));
    carried
}
