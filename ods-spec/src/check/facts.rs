//! What can be told about tests and terms without any IR.
//!
//! Invariant: an answer of `Some` is certain. Where a hook or an op's own types decide, it is `None`.

pub(crate) use super::terms::walk::{fields_read, replace};
use super::world::World;
use crate::model::{
    Argument, AttributeKind, AttributeTest, Boxed, Container, Count, Function, Link, Literal,
    Signedness, Term, TypeTest,
};
use crate::syntax::ast::MemberKind;

/// A way from a type to a type inside it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Element,
    Parameter(Link, usize),
}

impl Step {
    pub fn apply(&self, term: Term) -> Term {
        match self {
            Step::Element => Term::Element(Boxed::new(term)),
            Step::Parameter(item, index) => Term::Parameter(Boxed::new(term), *item, *index),
        }
    }
}

/// A number that a type has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    Width,
    Rank,
    ElementCount,
    /// The size at this position.
    Size(usize),
    /// All sizes, as a list.
    Shape,
    /// The parameter with this index of a dialect's type, which is an integer of this fixed type.
    Parameter(Link, usize, Term),
}

impl Measure {
    pub fn apply(&self, term: Term) -> Count {
        let term = Boxed::new(term);
        match *self {
            Measure::Width => Count::Width(term),
            Measure::Rank => Count::Rank(term),
            Measure::ElementCount => Count::Call(Function::Product, [Count::Shape(term)].into()),
            Measure::Size(at) => Count::Size(term, Boxed::new(Count::Fixed(at as i64))),
            Measure::Shape => Count::Shape(term),
            Measure::Parameter(item, index, _) => Count::Parameter(term, item, index),
        }
    }
}

/// A number that is known, and the way to the type that has it.
pub(crate) type KnownNumber<'a> = (&'a [Step], (&'a Measure, &'a Count));

/// A part of a type that is known, and the way to it.
pub(crate) type Known<'a> = (&'a [Step], &'a Term);

fn within<'a, T: Copy>(known: &[(&'a [Step], T)], step: &Step) -> Vec<(&'a [Step], T)> {
    known
        .iter()
        .filter(|(steps, _)| steps.first() == Some(step))
        .map(|(steps, part)| (&steps[1..], *part))
        .collect()
}

/// The tests that must all pass.
pub(crate) fn type_conjuncts(test: &TypeTest) -> Vec<&TypeTest> {
    match test {
        TypeTest::AllOf(parts) => parts.iter().flat_map(type_conjuncts).collect(),
        _ => vec![test],
    }
}

/// The tests that must all pass.
pub(crate) fn conjuncts(test: &AttributeTest) -> Vec<&AttributeTest> {
    match test {
        AttributeTest::AllOf(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![test],
    }
}

/// The kind of builtin attribute that a test demands.
pub(crate) fn kind_of(test: &AttributeTest) -> Option<AttributeKind> {
    conjuncts(test).into_iter().find_map(|part| match part {
        AttributeTest::Kind(kind) => Some(*kind),
        AttributeTest::Enum(_) => Some(AttributeKind::Integer),
        _ => None,
    })
}

/// The one type that a test admits, once the known parts are put in.
pub(crate) fn only_type(world: &World, test: &TypeTest, known: &[Known<'_>]) -> Option<Term> {
    only_sized_type(world, test, known, &[])
}

/// The same, with the known numbers put in too.
pub(crate) fn only_sized_type(
    world: &World,
    test: &TypeTest,
    known: &[Known<'_>],
    numbers: &[KnownNumber<'_>],
) -> Option<Term> {
    if let Some((_, term)) = known.iter().find(|(steps, _)| steps.is_empty()) {
        return Some((*term).clone());
    }
    let part =
        |test, step| only_sized_type(world, test, &within(known, &step), &within(numbers, &step));
    let element = |test| part(test, Step::Element).map(Boxed::new);
    let own = numbers
        .iter()
        .filter(|(steps, _)| steps.is_empty())
        .map(|(_, number)| *number);
    let number = |wanted: Measure| {
        Some(
            own.clone()
                .find(|(measure, _)| **measure == wanted)?
                .1
                .clone(),
        )
    };
    match test {
        TypeTest::Integer(None, Some(signedness)) => {
            Some(Term::IntegerOf(number(Measure::Width)?, *signedness))
        }
        TypeTest::Integer(Some(width), Some(signedness)) => {
            Some(Term::Integer(*width, *signedness))
        }
        TypeTest::Index => Some(Term::Index),
        TypeTest::Float(Some(name)) => Some(Term::Float(name.clone())),
        TypeTest::None => Some(Term::None),
        TypeTest::Complex(part) => element(part).map(Term::Complex),
        TypeTest::Dialect(item, tests) => {
            let members = &world.item(world.id_of(*item)).members;
            let count = members
                .iter()
                .filter(|member| matches!(member.kind, MemberKind::Field(_) | MemberKind::Opaque))
                .count();
            let argument = |index| match tests.get(index)? {
                AttributeTest::Type(test) => {
                    part(test, Step::Parameter(*item, index)).map(Argument::Type)
                }
                AttributeTest::Is(literal) => Some(Argument::Literal(literal.clone())),
                _ => own.clone().find_map(|(measure, count)| match measure {
                    Measure::Parameter(_, at, ty) if *at == index => {
                        Some(Argument::Number(count.clone(), ty.clone()))
                    }
                    _ => None,
                }),
            };
            Some(Term::Dialect(
                *item,
                (0..count).map(argument).collect::<Option<_>>()?,
            ))
        }
        TypeTest::AllOf(_) => {
            let parts = type_conjuncts(test);
            let shape = parts.iter().find_map(|part| match part {
                TypeTest::Shape(sizes) => Some(Some(sizes)),
                TypeTest::Not(inner) if **inner == TypeTest::Rank(0, None) => Some(None),
                _ => None,
            });
            let rank = parts.iter().find_map(|part| match *part {
                TypeTest::Rank(least, Some(most)) if least == most => Some(*most as usize),
                _ => None,
            });
            parts.into_iter().find_map(|part| match (part, shape) {
                (TypeTest::Shaped(container, inner), None)
                    if *container != Container::Any && !numbers.is_empty() =>
                {
                    if let Some(shape) = number(Measure::Shape) {
                        return Some(Term::ShapedBy(*container, shape, element(inner)?));
                    }
                    let sizes = (0..rank?).map(|at| number(Measure::Size(at)).map(Some));
                    Some(Term::Shaped(
                        *container,
                        sizes.collect::<Option<_>>()?,
                        element(inner)?,
                    ))
                }
                (TypeTest::Shaped(Container::Tensor, inner), Some(None)) => {
                    element(inner).map(Term::UnrankedTensor)
                }
                (TypeTest::Shaped(container, inner), Some(Some(sizes)))
                    if *container != Container::Any =>
                {
                    Some(Term::Shaped(
                        *container,
                        sizes.iter().map(|size| size.map(Count::Fixed)).collect(),
                        element(inner)?,
                    ))
                }
                _ => only_sized_type(world, part, known, numbers),
            })
        }
        _ => None,
    }
}

/// `decisive` if any answer is; otherwise its opposite if all answers are certain.
fn combine(answers: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut result = Some(!decisive);
    for answer in answers {
        match answer {
            Some(answer) if answer == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

fn in_range<T: PartialOrd>(value: T, least: T, most: Option<T>) -> bool {
    least <= value && most.is_none_or(|most| value <= most)
}

/// Whether a test passes the type that a term builds.
pub(crate) fn accepts(test: &TypeTest, term: &Term) -> Option<bool> {
    use Term::{
        Complex, Dialect, Float, Index, Integer, IntegerOf, Shaped, ShapedBy, UnrankedTensor,
    };
    if !matches!(
        term,
        IntegerOf(..)
            | ShapedBy(..)
            | Integer(..)
            | Index
            | Float(_)
            | Term::None
            | Complex(_)
            | Shaped(..)
            | UnrankedTensor(_)
            | Dialect(..)
    ) {
        return None;
    }
    match (test, term) {
        (TypeTest::Any, _) | (TypeTest::Index, Index) | (TypeTest::None, Term::None) => Some(true),
        (TypeTest::AnyOf(parts), _) => combine(parts.iter().map(|part| accepts(part, term)), true),
        (TypeTest::AllOf(parts), _) => combine(parts.iter().map(|part| accepts(part, term)), false),
        (TypeTest::Not(inner), _) => accepts(inner, term).map(|answer| !answer),
        (TypeTest::Integer(width, sign), Integer(bits, signedness)) => Some(
            width.is_none_or(|width| width == *bits) && sign.is_none_or(|sign| sign == *signedness),
        ),
        (TypeTest::Integer(width, sign), IntegerOf(_, signedness)) => {
            match sign.is_none_or(|sign| sign == *signedness) {
                true if width.is_some() => None,
                answer => Some(answer),
            }
        }
        (TypeTest::Float(name), Float(float)) => {
            Some(name.as_ref().is_none_or(|name| name == float))
        }
        (TypeTest::Complex(inner), Complex(element))
        | (TypeTest::Shaped(Container::Any | Container::Tensor, inner), UnrankedTensor(element)) => {
            accepts(inner, element)
        }
        (
            TypeTest::Shaped(wanted, inner),
            Shaped(container, _, element) | ShapedBy(container, _, element),
        ) if *wanted == Container::Any || wanted == container => accepts(inner, element),
        (TypeTest::Rank(least, most), Shaped(_, sizes, _)) => {
            Some(in_range(sizes.len() as u32, *least, *most))
        }
        (TypeTest::StaticShape, Shaped(container, sizes, _)) => {
            let is_static = |size: &Option<Count>| match size {
                None => Some(false),
                Some(Count::Fixed(_)) => Some(true),
                Some(_) => (*container == Container::Vector).then_some(true),
            };
            combine(sizes.iter().map(is_static), false)
        }
        (
            TypeTest::Rank(..)
            | TypeTest::StaticShape
            | TypeTest::Shape(_)
            | TypeTest::Dimensions(_)
            | TypeTest::ElementCount(_),
            ShapedBy(..),
        ) => None,
        (TypeTest::Dialect(wanted, tests), Dialect(item, arguments)) if wanted == item => {
            let answers = tests
                .iter()
                .zip(arguments)
                .map(|(test, argument)| match argument {
                    Argument::Type(term) => admits(test, &Literal::Type(Boxed::new(term.clone()))),
                    Argument::Literal(literal) => admits(test, literal),
                    Argument::Number(..) | Argument::Absent => None,
                });
            combine(answers, false)
        }
        (TypeTest::Hook(_) | TypeTest::Named(_) | TypeTest::With(_), _)
        | (TypeTest::Shape(_) | TypeTest::Dimensions(_) | TypeTest::ElementCount(_), Shaped(..)) => {
            None
        }
        _ => Some(false),
    }
}

/// Whether a test passes a constant.
pub(crate) fn admits(test: &AttributeTest, literal: &Literal) -> Option<bool> {
    use AttributeTest as Test;
    match (test, literal) {
        (Test::Any, _) => Some(true),
        (Test::AnyOf(parts), _) => combine(parts.iter().map(|part| admits(part, literal)), true),
        (Test::AllOf(parts), _) => combine(parts.iter().map(|part| admits(part, literal)), false),
        (Test::Not(inner), _) => admits(inner, literal).map(|answer| !answer),
        (Test::Is(wanted), _) => Some(wanted == literal),
        (Test::Kind(kind), _) => Some(match (kind, literal) {
            (AttributeKind::Bool, Literal::Integer(_, term)) => {
                **term == Term::Integer(1, Signedness::Signless)
            }
            (AttributeKind::DenseArray(wanted), Literal::DenseArray(element, _)) => {
                wanted == element
            }
            (AttributeKind::Unit, Literal::Unit)
            | (AttributeKind::Integer, Literal::Integer(..))
            | (AttributeKind::Float, Literal::Float(..))
            | (AttributeKind::String, Literal::String(_))
            | (AttributeKind::Symbol | AttributeKind::FlatSymbol, Literal::Symbol(_))
            | (AttributeKind::Array, Literal::Array(_))
            | (AttributeKind::Dictionary, Literal::EmptyDictionary) => true,
            _ => false,
        }),
        (Test::Typed(test), Literal::Integer(_, term) | Literal::Float(_, term))
        | (Test::Type(test), Literal::Type(term)) => accepts(test, term),
        (Test::Range(least, most), Literal::Integer(value, _)) => Some(in_range(
            *value,
            least.map_or(i128::MIN, i128::from),
            most.map(i128::from),
        )),
        (Test::Length(least, most), Literal::Array(members)) => {
            Some(in_range(members.len() as u32, *least, *most))
        }
        (Test::Length(least, most), Literal::DenseArray(_, members)) => {
            Some(in_range(members.len() as u32, *least, *most))
        }
        (Test::Members(test), Literal::Array(members)) => {
            combine(members.iter().map(|member| admits(test, member)), false)
        }
        (Test::Dialect(wanted, tests), Literal::Dialect(item, values)) if wanted == item => {
            combine(
                tests
                    .iter()
                    .zip(values)
                    .map(|(test, value)| admits(test, value.as_ref()?)),
                false,
            )
        }
        (Test::Hook(_) | Test::Named(_) | Test::With(_), _)
        | (Test::Enum(_), Literal::Integer(..))
        | (Test::Members(_), Literal::DenseArray(..))
        | (Test::Typed(_), Literal::String(_) | Literal::Dialect(..)) => None,
        _ => Some(false),
    }
}
