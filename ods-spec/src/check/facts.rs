//! What can be told about tests and terms without any IR.
//!
//! Invariant: an answer of `Some` is certain. Where a hook or an op's own types decide, it is `None`.

use super::world::World;
use crate::model::{
    Argument, AttributeKind, AttributeTest, Boxed, Container, Count, Field, Link, Literal,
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

/// A part of a type that is known, and the way to it.
pub(crate) type Known<'a> = (&'a [Step], &'a Term);

fn within<'a>(known: &[Known<'a>], step: &Step) -> Vec<Known<'a>> {
    known
        .iter()
        .filter(|(steps, _)| steps.first() == Some(step))
        .map(|(steps, term)| (&steps[1..], *term))
        .collect()
}

/// The tests that must all pass.
fn type_conjuncts(test: &TypeTest) -> Vec<&TypeTest> {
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
    if let Some((_, term)) = known.iter().find(|(steps, _)| steps.is_empty()) {
        return Some((*term).clone());
    }
    let element = |test| only_type(world, test, &within(known, &Step::Element)).map(Boxed::new);
    match test {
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
                    only_type(world, test, &within(known, &Step::Parameter(*item, index)))
                        .map(Argument::Type)
                }
                AttributeTest::Is(literal) => Some(Argument::Literal(literal.clone())),
                _ => None,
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
            parts.into_iter().find_map(|part| match (part, shape) {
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
                _ => only_type(world, part, known),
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
    use Term::{Complex, Dialect, Float, Index, Integer, Shaped, UnrankedTensor};
    if !matches!(
        term,
        Integer(..)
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
        (TypeTest::Float(name), Float(float)) => {
            Some(name.as_ref().is_none_or(|name| name == float))
        }
        (TypeTest::Complex(inner), Complex(element))
        | (TypeTest::Shaped(Container::Any | Container::Tensor, inner), UnrankedTensor(element)) => {
            accepts(inner, element)
        }
        (TypeTest::Shaped(wanted, inner), Shaped(container, _, element))
            if *wanted == Container::Any || wanted == container =>
        {
            accepts(inner, element)
        }
        (TypeTest::Rank(least, most), Shaped(_, sizes, _)) => {
            Some(in_range(sizes.len() as u32, *least, *most))
        }
        (TypeTest::StaticShape, Shaped(_, sizes, _)) => Some(sizes.iter().all(Option::is_some)),
        (TypeTest::Dialect(wanted, tests), Dialect(item, arguments)) if wanted == item => {
            let answers = tests
                .iter()
                .zip(arguments)
                .map(|(test, argument)| match argument {
                    Argument::Type(term) => admits(test, &Literal::Type(Boxed::new(term.clone()))),
                    Argument::Literal(literal) => admits(test, literal),
                    Argument::Absent => None,
                });
            combine(answers, false)
        }
        (TypeTest::Hook(_) | TypeTest::Named(_), _)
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
        (Test::Hook(_) | Test::Named(_), _)
        | (Test::Enum(_), Literal::Integer(..))
        | (Test::Members(_), Literal::DenseArray(..))
        | (Test::Typed(_), Literal::String(_) | Literal::Dialect(..)) => None,
        _ => Some(false),
    }
}

/// The terms and numbers directly inside a term.
fn parts_mut(term: &mut Term) -> (Vec<&mut Term>, Vec<&mut Count>) {
    match term {
        Term::Complex(inner)
        | Term::UnrankedTensor(inner)
        | Term::Element(inner)
        | Term::ElementOrSelf(inner)
        | Term::Parameter(inner, ..)
        | Term::Inputs(inner)
        | Term::Outputs(inner)
        | Term::Until(inner, _) => (vec![inner.to_mut()], Vec::new()),
        Term::Shaped(_, sizes, element) => (
            vec![element.to_mut()],
            sizes.to_mut().iter_mut().flatten().collect(),
        ),
        Term::Repeat(inner, count) => (vec![inner.to_mut()], vec![count]),
        Term::WithElement(container, element) => {
            (vec![container.to_mut(), element.to_mut()], Vec::new())
        }
        Term::List(members, rest) => (
            members
                .to_mut()
                .iter_mut()
                .chain(rest.as_mut().map(Boxed::to_mut))
                .collect(),
            Vec::new(),
        ),
        Term::Dialect(_, arguments) => {
            let types = arguments
                .to_mut()
                .iter_mut()
                .filter_map(|argument| match argument {
                    Argument::Type(term) => Some(term),
                    Argument::Literal(_) | Argument::Absent => None,
                });
            (types.collect(), Vec::new())
        }
        Term::TypeOf(_)
        | Term::Held(_)
        | Term::Yielded(_)
        | Term::Arguments(_)
        | Term::Integer(..)
        | Term::Index
        | Term::Float(_)
        | Term::None
        | Term::Named(_) => (Vec::new(), Vec::new()),
    }
}

/// Puts `new` wherever a term has `old`.
pub(crate) fn replace(term: &mut Term, old: &Term, new: &Term) {
    if term == old {
        term.clone_from(new);
    } else {
        parts_mut(term)
            .0
            .into_iter()
            .for_each(|part| replace(part, old, new));
    }
}

/// The fields that a term reads, with repeats.
pub(crate) fn fields_read(term: &Term) -> Vec<Field> {
    fn collect(term: &mut Term, fields: &mut Vec<Field>) {
        match term {
            Term::TypeOf(field) => fields.push(*field),
            Term::Held(index) => fields.push(Field::Attribute(*index)),
            Term::Yielded(index) | Term::Arguments(index) => fields.push(Field::Region(*index)),
            _ => {}
        }
        let (terms, counts) = parts_mut(term);
        terms.into_iter().for_each(|part| collect(part, fields));
        for count in counts {
            match count {
                Count::Attribute(index) => fields.push(Field::Attribute(*index)),
                Count::Members(field) => fields.push(*field),
                Count::Types(term) => collect(term.to_mut(), fields),
                Count::Fixed(_) | Count::Dictionary => {}
            }
        }
    }
    let mut fields = Vec::new();
    collect(&mut term.clone(), &mut fields);
    fields
}
