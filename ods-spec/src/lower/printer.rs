//! Lowers a custom form to the steps that write it.
//!
//! Invariant: literals and spaces that follow each other are one step.

use ods_program::{List, Requirement, Write};

use super::parser::is_outer_bracket;
use super::requirements::Requirements;
use super::text;
use crate::model::{Branch, EachItem, Element, Test};

pub(super) fn steps(requirements: &Requirements<'_>) -> List<Write> {
    of_branch(requirements, &requirements.format.root)
}

fn add_text(steps: &mut Vec<Write>, more: &str) {
    match steps.last_mut() {
        Some(Write::Text(text)) => text.to_mut().push_str(more),
        _ => steps.push(Write::Text(text(more))),
    }
}

fn of_branch(requirements: &Requirements<'_>, branch: &Branch) -> List<Write> {
    let (mut steps, inner) = (Vec::new(), |branch| of_branch(requirements, branch));
    for (index, (spaced, element)) in branch.elements.iter().enumerate() {
        // The space that parts a lone parameter from the mnemonic goes where the mnemonic does.
        if *spaced && branch.elements.len() == 1 && std::ptr::eq(branch, &requirements.format.root)
        {
            steps.push(Write::Bracket(text(" ")));
        } else if *spaced {
            add_text(&mut steps, " ");
        }
        match element {
            Element::Space | Element::NoSpace => {}
            Element::Literal(literal) if is_outer_bracket(requirements.format, branch, index) => {
                steps.push(Write::Bracket(text(literal)));
            }
            Element::Literal(literal) => add_text(&mut steps, literal),
            Element::Newline { indented } => steps.push(Write::Newline(*indented)),
            Element::Directive(directive) => steps.push(Write::Directive(directive.clone())),
            // The op is known to fit some branch, so the last needs no test.
            Element::Choice { branches, .. } => {
                steps.extend(branches.split_last().map(|((_, last), others)| {
                    let tested = others
                        .iter()
                        .map(|(_, own)| (requirements.of(own).into(), inner(own)));
                    Write::Choice(tested.collect(), inner(last))
                }));
            }
            Element::Clauses(clauses) => steps.extend(clauses.iter().map(|clause| {
                let is_there = Requirement {
                    test: Test::AnyPresent(clause.fields.clone().into()),
                    text: text(&clause.keyword),
                };
                Write::Choice(
                    [([is_there].into(), inner(&clause.branch))].into(),
                    List::EMPTY,
                )
            })),
            Element::Each { items, .. } => {
                let separator = if items.iter().all(starts_line) {
                    ","
                } else {
                    ", "
                };
                let kinds = items
                    .iter()
                    .map(|item| (item.lists.clone().into(), inner(&item.branch)));
                steps.push(Write::Each(kinds.collect(), separator.into()));
            }
        }
    }
    steps.into()
}

fn starts_line(item: &EachItem) -> bool {
    matches!(item.branch.elements[..], [(_, Element::Newline { .. }), ..])
}
