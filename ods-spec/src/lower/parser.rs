//! Lowers a custom form to the steps that read it.

use ods_program::{Clause, List, Read, Requirement};

use super::text;
use crate::model::{Branch, Element, Format, Guard, Test, Token};

/// Whether the element is one of the `<` and `>` around the whole form, which `inner()` leaves out.
pub(super) fn is_outer_bracket(format: &Format, branch: &Branch, index: usize) -> bool {
    std::ptr::eq(branch, &format.root)
        && (index == 0 || index + 1 == branch.elements.len())
        && matches!(
            branch.elements.as_slice(),
            [(_, Element::Literal(open)), .., (_, Element::Literal(close))] if open == "<" && close == ">"
        )
}

pub(super) fn steps(format: &Format) -> List<Read> {
    of_branch(format, &format.root).into()
}

fn of_branch(format: &Format, branch: &Branch) -> Vec<Read> {
    let mut steps = Vec::new();
    if !branch.derivations.is_empty() {
        steps.push(Read::Learn(branch.derivations.clone().into()));
    }
    // An equation reaches the parser as derivations instead.
    let assumed = branch.conditions.iter().filter(|condition| {
        condition.assumed && matches!(condition.test, Test::Is(..) | Test::Compare(..))
    });
    steps.extend(assumed.map(|condition| {
        Read::Assume(Requirement {
            test: condition.test.clone(),
            text: text(&condition.text),
        })
    }));
    for (index, (_, element)) in branch.elements.iter().enumerate() {
        steps.push(match element {
            Element::Space | Element::NoSpace | Element::Newline { .. } => continue,
            Element::Literal(literal) => match Token::literal(literal) {
                Token::Mark(kind) if is_outer_bracket(format, branch, index) => Read::Bracket(kind),
                Token::Mark(kind) => Read::Punctuation(kind),
                _ => Read::Keyword(text(literal)),
            },
            Element::Directive(directive) => Read::Directive(directive.clone()),
            Element::Choice { branches, .. } => choice(
                branches
                    .iter()
                    .map(|(guard, own)| (guard, of_branch(format, own))),
            ),
            Element::Clauses(clauses) => {
                let clauses = clauses.iter().map(|clause| Clause {
                    guard: clause.guard.clone(),
                    keyword: text(&clause.keyword),
                    steps: of_branch(format, &clause.branch).into(),
                });
                Read::Clauses(clauses.collect())
            }
            Element::Each { items, length } => {
                let kinds = items.iter().map(|item| {
                    let mut steps = vec![Read::BeginItem(item.lists.clone().into())];
                    steps.extend(of_branch(format, &item.branch));
                    steps.push(Read::EndItem);
                    (&item.guard, steps)
                });
                Read::Repeat(length.clone(), [choice(kinds)].into())
            }
        });
    }
    steps
}

/// Exactly one of the branches has no guard.
fn choice<'g>(branches: impl Iterator<Item = (&'g Option<Guard>, Vec<Read>)>) -> Read {
    let (mut guarded, mut otherwise) = (Vec::new(), List::EMPTY);
    for (guard, steps) in branches {
        match guard {
            Some(guard) => guarded.push((guard.clone(), steps.into())),
            None => otherwise = steps.into(),
        }
    }
    Read::Choice(guarded.into(), otherwise)
}
