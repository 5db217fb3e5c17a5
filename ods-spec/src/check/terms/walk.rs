//! Goes through the terms and numbers inside a term or a number.

use crate::model::{Argument, Boxed, Count, Field, Term};

/// A term or a number, to look at or to change.
pub(crate) enum Part<'a> {
    Term(&'a mut Term),
    Count(&'a mut Count),
}

fn term(term: &mut Boxed<Term>) -> Part<'_> {
    Part::Term(term.to_mut())
}

fn count(count: &mut Boxed<Count>) -> Part<'_> {
    Part::Count(count.to_mut())
}

fn parts_of_term(whole: &mut Term) -> Vec<Part<'_>> {
    match whole {
        Term::Complex(inner)
        | Term::UnrankedTensor(inner)
        | Term::Tuple(inner)
        | Term::Members(inner)
        | Term::Element(inner)
        | Term::ElementOrSelf(inner)
        | Term::Parameter(inner, ..)
        | Term::Inputs(inner)
        | Term::Outputs(inner)
        | Term::Until(inner, _) => vec![term(inner)],
        Term::IntegerOf(width, _) => vec![Part::Count(width)],
        Term::Shaped(_, sizes, element) => {
            let sizes = sizes.to_mut().iter_mut().flatten().map(Part::Count);
            sizes.chain([term(element)]).collect()
        }
        Term::Repeat(inner, number)
        | Term::At(inner, number)
        | Term::ShapedBy(_, number, inner) => {
            vec![term(inner), Part::Count(number)]
        }
        Term::WithElement(container, element) => vec![term(container), term(element)],
        Term::List(members, rest) => {
            let members = members.to_mut().iter_mut().map(Part::Term);
            members.chain(rest.as_mut().map(term)).collect()
        }
        Term::Dialect(_, arguments) => {
            let parts = arguments
                .to_mut()
                .iter_mut()
                .filter_map(|argument| match argument {
                    Argument::Type(term) => Some(Part::Term(term)),
                    Argument::Number(count, _) => Some(Part::Count(count)),
                    Argument::Literal(_) | Argument::Absent => None,
                });
            parts.collect()
        }
        Term::TypeOf(_)
        | Term::Held(_)
        | Term::Yielded(_)
        | Term::Arguments(_)
        | Term::Integer(..)
        | Term::Index
        | Term::Float(_)
        | Term::None
        | Term::Inferred(..)
        | Term::Named(_) => Vec::new(),
    }
}

fn parts_of_count(whole: &mut Count) -> Vec<Part<'_>> {
    match whole {
        Count::Types(of)
        | Count::Rank(of)
        | Count::Shape(of)
        | Count::MaxShape(of)
        | Count::Width(of)
        | Count::Parameter(of, ..)
        | Count::Which(of, _) => vec![term(of)],
        Count::Size(of, positions) => vec![term(of), count(positions)],
        Count::Each(one) => vec![count(one)],
        Count::Arithmetic(left, _, right) => vec![count(left), count(right)],
        Count::List(parts) | Count::Call(_, parts) => {
            parts.to_mut().iter_mut().map(Part::Count).collect()
        }
        Count::Fixed(_)
        | Count::Dynamic
        | Count::Attribute(_)
        | Count::Integers(..)
        | Count::Members(_)
        | Count::Constant(_)
        | Count::Dictionary => Vec::new(),
    }
}

/// Visits a part, and then those inside it if `visit` says so.
fn walk(mut part: Part<'_>, visit: &mut dyn FnMut(&mut Part<'_>) -> bool) {
    if visit(&mut part) {
        let inside = match part {
            Part::Term(term) => parts_of_term(term),
            Part::Count(count) => parts_of_count(count),
        };
        inside.into_iter().for_each(|part| walk(part, visit));
    }
}

/// Puts `new` wherever a term has `old`.
pub(crate) fn replace(term: &mut Term, old: &Term, new: &Term) {
    walk(Part::Term(term), &mut |part| match part {
        Part::Term(term) if **term == *old => {
            term.clone_from(new);
            false
        }
        Part::Term(_) | Part::Count(_) => true,
    });
}

/// The same for a number.
pub(crate) fn replace_count(term: &mut Term, old: &Count, new: &Count) {
    walk(Part::Term(term), &mut |part| match part {
        Part::Count(count) if **count == *old => {
            count.clone_from(new);
            false
        }
        Part::Term(_) | Part::Count(_) => true,
    });
}

/// The fields that a part reads, with repeats, and for each whether it reads its types.
pub(crate) fn reads(part: Part<'_>) -> Vec<(Field, bool)> {
    let mut fields = Vec::new();
    walk(part, &mut |part| {
        if let Part::Term(Term::Inferred(_, inputs, _)) = part {
            fields.extend(
                inputs
                    .iter()
                    .map(|&input| (input, input.values().is_some())),
            );
        }
        fields.extend(match *part {
            Part::Term(&mut Term::TypeOf(field)) => Some((field, true)),
            Part::Count(&mut Count::Constant(index)) => Some((Field::Operand(index), true)),
            Part::Count(&mut Count::Members(field)) => Some((field, false)),
            Part::Term(&mut Term::Held(index))
            | Part::Count(&mut (Count::Attribute(index) | Count::Integers(index, _))) => {
                Some((Field::Attribute(index), false))
            }
            Part::Term(&mut (Term::Yielded(index) | Term::Arguments(index))) => {
                Some((Field::Region(index), false))
            }
            Part::Term(_) | Part::Count(_) => None,
        });
        true
    });
    fields
}

/// The fields that a term reads, with repeats.
pub(crate) fn fields_read(term: &Term) -> Vec<Field> {
    let read = reads(Part::Term(&mut term.clone())).into_iter();
    read.map(|(field, _)| field).collect()
}

/// Whether the term looks at the values of an operand, which a parser does not know.
pub(crate) fn reads_constant(term: &Term) -> bool {
    let mut found = false;
    walk(Part::Term(&mut term.clone()), &mut |part| {
        found |= matches!(part, Part::Count(Count::Constant(_)));
        true
    });
    found
}
