//! Finds the work that the engine need not repeat for an op that is like an earlier one.
//!
//! Two ops are alike if they have the same name, types and attributes, and no successors. Their regions
//! must be single blocks that take the same types, and end in ops of one name that take the same types.
//!
//! Invariant: a check or a directive that is not listed here is taken to look at more than that.

use ods_program::reflect::{Data, Reflect};
use ods_program::{Check, List, Op, Requirement, Test};

/// The directives whose text is a function of types and attributes, and of operands' names.
const PLAIN_DIRECTIVES: [&str; 11] = [
    "Operands",
    "Types",
    "StrippedType",
    "FunctionalType",
    "Attribute",
    "List",
    "NamedEntries",
    "Mixed",
    "SizesAndElement",
    "Dictionary",
    "Properties",
];

pub(super) fn has_plain_format(op: &Op) -> bool {
    let parts = [
        op.steps.parse.reflect(),
        op.steps.print.reflect(),
        op.layout.conditions.reflect(),
    ];
    is_leaf(op) && parts.iter().all(is_plain)
}

/// Whether the conditions of the op's format hold for all ops that are alike, if they do for one.
pub(super) fn has_plain_conditions(op: &Op) -> bool {
    is_plain(&op.layout.conditions.reflect()) && are_plain(&op.layout.conditions)
}

/// Whether the conditions see no more of a region than its arguments and what its last op takes.
fn are_plain(conditions: &[Requirement]) -> bool {
    conditions.iter().all(|condition| match &condition.test {
        Test::AnyOf(branches) => branches.iter().all(|branch| are_plain(branch)),
        Test::IfAnyPresent(_, inner) | Test::Items(_, inner) => are_plain(inner),
        test => matches!(
            test,
            Test::Present(_)
                | Test::AnyPresent(_)
                | Test::Absent(_)
                | Test::Readable(_)
                | Test::Is(..)
                | Test::Types(_)
                | Test::Satisfies(..)
                | Test::Compare(..)
                | Test::NoLeadingFunction(_)
                | Test::Writable(..)
                | Test::Mixed(..)
                | Test::Complete(_)
                | Test::Arguments(..)
        ),
    })
}

pub(super) fn rechecks(op: &Op) -> Option<List<Check>> {
    let rules = [
        op.layout.required.reflect(),
        op.layout.infer_rules.reflect(),
    ];
    let last_checks = &op.steps.verify_regions;
    let may_repeat = match op.layout.regions.is_empty() {
        true => last_checks.iter().all(is_same_for_alike),
        // Functions and modules each have a name of their own.
        false => !last_checks
            .iter()
            .any(|check| matches!(check, Check::IsolatedFromAbove)),
    };
    let applies = may_repeat && op.layout.successors.is_empty() && rules.iter().all(is_plain);
    let others = op
        .steps
        .verify
        .iter()
        .filter(|check| !is_same_for_alike(check));
    applies.then(|| others.cloned().collect())
}

fn is_leaf(op: &Op) -> bool {
    op.layout.regions.is_empty() && op.layout.successors.is_empty()
}

fn is_same_for_alike(check: &Check) -> bool {
    matches!(
        check,
        Check::Counts
            | Check::SegmentSizes
            | Check::Attributes
            | Check::Operands
            | Check::Results
            | Check::Required
            | Check::Regions
            | Check::SingleBlock
            | Check::NoRegionArguments
            | Check::Elementwise
            | Check::CompatibleTypes
            | Check::SameShape(_)
            | Check::SameElement(_)
            | Check::SameOperandTypes
            | Check::Inferred
    )
}

/// Whether nothing in this part of a program reads the IR around an op, or the indentation.
fn is_plain(part: &Data<'_>) -> bool {
    match part {
        Data::Record(record) => {
            let is_plain_itself = match (record.ty, record.variant) {
                ("Directive", Some(name)) => PLAIN_DIRECTIVES.contains(&name),
                ("Count", Some("Constant"))
                | ("Test", Some("Custom"))
                | ("Write", Some("Newline")) => false,
                _ => true,
            };
            is_plain_itself && record.fields.iter().all(|(_, field)| is_plain(field))
        }
        Data::List(members) | Data::Tuple(members) => members.iter().all(is_plain),
        Data::Boxed(inner) | Data::Option(Some(inner)) => is_plain(inner),
        Data::Bool(_) | Data::Integer(_) | Data::Text(_) | Data::Option(None) => true,
    }
}
