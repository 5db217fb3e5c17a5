//! What derivations read, and which of them each branch is given.
//!
//! Invariant: a derivation is true of each op that its branch prints without the field's types, so
//! the parser may run them in any order.

use crate::check::terms::walk::{Part, fields_read, reads};
use crate::format::owner::Owner;
use crate::format::tree::{ROOT, Role, RunId, Target, Tree, distinct};
use crate::model::{Comparison, Count, Derivation, Directive, Equation, Field, List, Term, Test};
use crate::sink::Sink;

/// The operands and results that are empty wherever the run prints.
pub(crate) fn absent_values(owner: &Owner<'_>, tree: &Tree, run: RunId) -> Vec<Field> {
    let absent = tree.runs[run]
        .conditions
        .iter()
        .filter_map(|condition| match condition.test {
            Test::Absent(field) => Some(field),
            Test::Compare(Count::Members(field), Comparison::Equal, Count::Fixed(0))
                if condition.assumed =>
            {
                Some(field)
            }
            _ => None,
        });
    absent
        .filter(|&field| owner.value(field).is_some())
        .collect()
}

/// The fields whose types only this clause or item gives, so that without it they have none.
pub(crate) fn empty_unless_read(owner: &Owner<'_>, tree: &Tree, run: RunId) -> Vec<Field> {
    let derived_inside = |field| {
        (0..tree.runs.len()).any(|inner| {
            tree.runs[inner]
                .candidates
                .iter()
                .any(|candidate| candidate.field == field)
                && tree.ancestors(inner).any(|outer| outer == run)
        })
    };
    distinct(
        tree.targets(run)
            .into_iter()
            .filter_map(|(target, _)| match target {
                Target::Types(field) if owner.can_be_absent(field) && !derived_inside(field) => {
                    Some(field)
                }
                _ => None,
            }),
    )
}

/// Gives each branch its derivations, after those that say which fields are empty there.
pub(crate) fn install(
    owner: &Owner<'_>,
    tree: &mut Tree,
    chosen: Vec<(RunId, Derivation, Option<Equation>)>,
) {
    let (mut constant, mut inputs) = (Vec::new(), Vec::new());
    for (run, derivation, _) in &chosen {
        let before = inputs.len();
        term_inputs(&derivation.term, &mut inputs);
        if *run == ROOT && inputs.len() == before {
            constant.push(derivation.field);
        }
    }
    // The parser sees by itself that an operand with no names has no types, but only at the end.
    let needs_saying = |field: &Field| {
        !constant.contains(field)
            && (matches!(field, Field::Result(_)) || inputs.contains(&Target::Types(*field)))
    };
    for run in 0..tree.runs.len() {
        let (home, mut fields) = match (tree.runs[run].role, tree.runs[run].parent) {
            (Role::Clause | Role::Item, Some(parent)) => {
                (parent, empty_unless_read(owner, tree, run))
            }
            _ if tree.item(run).is_some() => continue,
            _ => (run, absent_values(owner, tree, run)),
        };
        fields.retain(needs_saying);
        let empty = |field| Derivation {
            field,
            term: Term::List(List::EMPTY, None),
        };
        tree.runs[home]
            .derivations
            .extend(fields.into_iter().map(empty));
    }
    for (run, derivation, test) in chosen {
        let name = owner.name(derivation.field);
        tree.runs[run].derivations.push(derivation);
        if let Some(equation) = test {
            let text = match equation {
                Equation::AllSame(_) => {
                    "the operands and results have the very same type".to_owned()
                }
                Equation::Equal(..) => {
                    format!("`{name}` has the very type that the parser would derive")
                }
            };
            tree.require(run, Test::Types(equation), text);
        }
    }
}

/// Adds what the parser must have read to work out the term.
pub(crate) fn term_inputs(term: &Term, inputs: &mut Vec<Target>) {
    let read = reads(Part::Term(&mut term.clone())).into_iter();
    inputs.extend(read.map(|(field, types)| match types {
        true => Target::Types(field),
        false => Target::Value(field),
    }));
}

/// Refuses to derive from a region that `applies` makes only once all types are known.
pub(crate) fn check_applies(
    owner: &Owner<'_>,
    sink: &mut Sink,
    tree: &Tree,
    chosen: &[(RunId, Derivation, Option<Equation>)],
) {
    for node in &tree.nodes {
        let Some(&Directive::Applies(region, _)) = node.element.directive() else {
            continue;
        };
        let is_excluded = |run: RunId| {
            let choice = |run: RunId| {
                tree.nodes
                    .iter()
                    .position(|parent| parent.children.contains(&run))
            };
            tree.ancestors(run).any(|own| {
                tree.ancestors(node.run)
                    .any(|other| own != other && choice(own) == choice(other))
            })
        };
        let circular = chosen.iter().find(|(run, one, _)| {
            !is_excluded(*run) && fields_read(&one.term).contains(&Field::Region(region))
        });
        if let Some((_, derivation, _)) = circular {
            let name = owner.name(derivation.field);
            sink.error(
                node.span,
                format!("the type of `{name}` cannot come from a region that `applies` writes"),
            )
            .help(format!("print `type(${name})`"));
        }
    }
}
