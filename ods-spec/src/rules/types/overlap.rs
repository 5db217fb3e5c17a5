//! Compares two tests of types.
//!
//! Invariant: `true` is certain, and `false` means that it is false or not known.

use crate::model::{AttributeTest, Container, Literal, TypeTest};

/// The kinds of type, of which a type has exactly one.
#[derive(PartialEq)]
enum Kind {
    Integer,
    Index,
    Float,
    None,
    Function,
    Complex,
    Tuple,
    Shaped,
    Dialect,
}

fn kind(test: &TypeTest) -> Option<Kind> {
    Some(match test {
        TypeTest::Integer(..) => Kind::Integer,
        TypeTest::Index => Kind::Index,
        TypeTest::Float(_) => Kind::Float,
        TypeTest::None => Kind::None,
        TypeTest::Function => Kind::Function,
        TypeTest::Complex(_) => Kind::Complex,
        TypeTest::Tuple(_) => Kind::Tuple,
        TypeTest::Shaped(..)
        | TypeTest::Rank(..)
        | TypeTest::StaticShape
        | TypeTest::Shape(_)
        | TypeTest::Dimensions(_)
        | TypeTest::ElementCount(_)
        | TypeTest::Scalable => Kind::Shaped,
        TypeTest::Dialect(..) => Kind::Dialect,
        _ => return None,
    })
}

fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
    a.is_some() && b.is_some() && a != b
}

fn ranks(test: &TypeTest) -> Option<(u32, u32)> {
    match test {
        TypeTest::Rank(least, most) => Some((*least, most.unwrap_or(u32::MAX))),
        TypeTest::Shape(sizes) | TypeTest::Dimensions(sizes) => {
            Some((sizes.len() as u32, sizes.len() as u32))
        }
        _ => None,
    }
}

/// Whether no type passes both.
pub(super) fn are_disjoint(a: &TypeTest, b: &TypeTest) -> bool {
    use TypeTest::{
        AllOf, AnyOf, Complex, Dialect, Dimensions, Float, Integer, Not, Shape, Shaped,
    };
    match (a, b) {
        (AnyOf(choices), other) | (other, AnyOf(choices)) => {
            choices.iter().all(|choice| are_disjoint(choice, other))
        }
        (AllOf(parts), other) | (other, AllOf(parts))
            if parts.iter().any(|part| are_disjoint(part, other)) =>
        {
            true
        }
        (Not(excluded), other) | (other, Not(excluded)) => implies(other, excluded),
        (Integer(a, a_sign), Integer(b, b_sign)) => differ(a, b) || differ(a_sign, b_sign),
        (Float(a), Float(b)) => differ(a, b),
        (Complex(a), Complex(b)) => are_disjoint(a, b),
        (Shaped(a, a_element), Shaped(b, b_element)) => {
            a != b && ![a, b].contains(&&Container::Any) || are_disjoint(a_element, b_element)
        }
        (Shape(a) | Dimensions(a), Shape(b) | Dimensions(b)) => a != b,
        (Dialect(a, a_tests), Dialect(b, b_tests)) => {
            a != b
                || a_tests.iter().zip(b_tests).any(|pair| match pair {
                    (AttributeTest::Type(a), AttributeTest::Type(b)) => are_disjoint(a, b),
                    (AttributeTest::Is(a), AttributeTest::Is(b)) => a != b,
                    _ => false,
                })
        }
        _ => {
            differ(&kind(a), &kind(b))
                || ranks(a)
                    .zip(ranks(b))
                    .is_some_and(|(a, b)| a.1 < b.0 || b.1 < a.0)
        }
    }
}

/// Whether every type that passes `a` passes `b`.
pub(super) fn implies(a: &TypeTest, b: &TypeTest) -> bool {
    use TypeTest::{AllOf, Any, AnyOf, Complex, Dialect, Float, Integer, Not, Shaped};
    match (a, b) {
        (_, Any) => true,
        _ if a == b => true,
        (_, AllOf(parts)) => parts.iter().all(|part| implies(a, part)),
        (AnyOf(choices), _) => choices.iter().all(|choice| implies(choice, b)),
        (AllOf(parts), _) if parts.iter().any(|part| implies(part, b)) => true,
        (_, AnyOf(choices)) => choices.iter().any(|choice| implies(a, choice)),
        (_, Not(excluded)) => are_disjoint(a, excluded),
        (Integer(a, a_sign), Integer(b, b_sign)) => {
            (b.is_none() || a == b) && (b_sign.is_none() || a_sign == b_sign)
        }
        (Float(_), Float(None)) => true,
        (Complex(a), Complex(b)) => implies(a, b),
        (Shaped(a, a_element), Shaped(b, b_element)) => {
            (a == b || *b == Container::Any) && implies(a_element, b_element)
        }
        (Dialect(a, a_tests), Dialect(b, b_tests)) => {
            a == b
                && b_tests.iter().enumerate().all(|(index, wanted)| {
                    match (a_tests.get(index), wanted) {
                        (_, AttributeTest::Any | AttributeTest::Type(Any)) => true,
                        (Some(AttributeTest::Type(a)), AttributeTest::Type(b)) => implies(a, b),
                        (known, _) => known == Some(wanted),
                    }
                })
        }
        (_, TypeTest::Rank(..)) => ranks(a)
            .zip(ranks(b))
            .is_some_and(|(a, b)| b.0 <= a.0 && a.1 <= b.1),
        _ => false,
    }
}

/// What `find` gives for the first of the tests that must all pass.
fn in_conjuncts<T>(test: &TypeTest, find: &impl Fn(&TypeTest) -> Option<T>) -> Option<T> {
    match test {
        TypeTest::AllOf(parts) => parts.iter().find_map(|part| in_conjuncts(part, find)),
        _ => find(test),
    }
}

/// Whether only one type passes.
pub(super) fn is_exact(test: &TypeTest) -> bool {
    use TypeTest::{Float, Index, Integer};
    in_conjuncts(test, &|test| {
        matches!(test, Integer(Some(_), Some(_)) | Index | Float(Some(_))).then_some(())
    })
    .is_some()
}

/// The width of every type that passes.
pub(super) fn width(test: &TypeTest) -> Option<u32> {
    in_conjuncts(test, &|test| {
        if let TypeTest::Integer(width, _) = test {
            *width
        } else {
            None
        }
    })
}

/// The number that every type which passes has as its parameter with this index.
pub(super) fn parameter(test: &TypeTest, index: usize) -> Option<i128> {
    in_conjuncts(test, &|test| match test {
        TypeTest::Dialect(_, tests) => match tests.get(index)? {
            AttributeTest::Is(Literal::Integer(value, _)) => Some(*value),
            _ => None,
        },
        _ => None,
    })
}
