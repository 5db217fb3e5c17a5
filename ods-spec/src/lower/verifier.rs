//! Lowers an op's fields and traits to the checks of its verifier.
//!
//! Invariant: the checks run in MLIR's order, so the first error is the one that MLIR reports.

use ods_program::{Check, List};

use super::text;
use crate::model::{BuiltinTrait, Hook, Op, Sizes, TraitKind, TraitUse, TypeRule};

/// When a trait's check runs.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Right after the counts, so that the other checks can rely on it.
    Structure,
    /// After the rules about types.
    Predicate,
    /// After all the constraints.
    Trait,
    /// First after the nested ops.
    Terminator,
    /// Next after those.
    Nested,
}

pub(super) fn before_nested_ops(op: &Op) -> List<Check> {
    let mut checks = vec![match op.has_trait(BuiltinTrait::LateRegionCount) {
        true => Check::CountsButRegions,
        false => Check::Counts,
    }];
    checks.extend(of_traits(op, Stage::Structure));
    let mut rules = op.type_rules.iter();
    checks.extend(only_if([
        (
            op.operand_sizes != Sizes::Shared || op.result_sizes != Sizes::Shared,
            Check::SegmentSizes,
        ),
        (!op.attributes.is_empty(), Check::Attributes),
        (!op.operands.is_empty(), Check::Operands),
        (!op.results.is_empty(), Check::Results),
        (
            rules.any(|rule| matches!(rule, TypeRule::Require(..))),
            Check::Required,
        ),
    ]));
    checks.extend(of_traits(op, Stage::Predicate));
    checks.extend(only_if([
        (!op.regions.is_empty(), Check::Regions),
        (
            op.successors.iter().any(|to| to.forwards.is_some()),
            Check::Branch,
        ),
    ]));
    checks.extend(of_traits(op, Stage::Trait));
    checks.extend(only_if([
        (
            op.has_trait(BuiltinTrait::MatchesSignature),
            Check::MatchesSignature,
        ),
        (op.hooks.contains(&Hook::Verify), Check::VerifyHook),
    ]));
    checks.into()
}

pub(super) fn after_nested_ops(op: &Op) -> List<Check> {
    let mut rules = op.type_rules.iter();
    let last = only_if([
        (
            op.flow
                .iter()
                .any(|flow| flow.is_checked && flow.source.has_values()),
            Check::Flow,
        ),
        (
            rules.any(|rule| matches!(rule, TypeRule::Infer(_))),
            Check::Inferred,
        ),
        (
            op.hooks.contains(&Hook::VerifyRegions),
            Check::VerifyRegionsHook,
        ),
    ]);
    let traits = of_traits(op, Stage::Terminator).chain(of_traits(op, Stage::Nested));
    traits.chain(last).collect()
}

fn only_if<const N: usize>(checks: [(bool, Check); N]) -> impl Iterator<Item = Check> {
    checks
        .into_iter()
        .filter_map(|(is_needed, check)| is_needed.then_some(check))
}

fn of_traits(op: &Op, stage: Stage) -> impl Iterator<Item = Check> {
    let checks = op.traits.iter().flat_map(of_trait);
    checks.filter_map(move |(own, check)| (own == stage).then_some(check))
}

fn of_trait(used: &TraitUse) -> Vec<(Stage, Check)> {
    match used {
        TraitUse::Plain(plain) => Vec::from_iter(of_builtin(*plain)),
        TraitUse::HasParent(names) => {
            let names = names.iter().map(|name| text(name));
            vec![(Stage::Structure, Check::HasParent(names.collect()))]
        }
        TraitUse::ImplicitTerminator(_) => vec![
            (Stage::Structure, Check::SingleBlock),
            (Stage::Terminator, Check::ImplicitTerminator),
        ],
        TraitUse::DefaultDialect(_) | TraitUse::NativeProperty(..) => Vec::new(),
        TraitUse::Declared {
            item,
            kind,
            arguments,
            text: wording,
        } => {
            let arguments = arguments.iter().map(|(_, value)| value.clone()).collect();
            match kind {
                TraitKind::Predicate => {
                    vec![(
                        Stage::Predicate,
                        Check::Predicate(item.link, arguments, text(wording)),
                    )]
                }
                TraitKind::Verified => vec![(Stage::Trait, Check::TraitHook(item.link, arguments))],
                TraitKind::Marker | TraitKind::Interface => Vec::new(),
            }
        }
    }
}

fn of_builtin(plain: BuiltinTrait) -> Option<(Stage, Check)> {
    use BuiltinTrait as Is;
    Some(match plain {
        Is::SingleBlock => (Stage::Structure, Check::SingleBlock),
        Is::Terminator => (Stage::Trait, Check::Terminator),
        Is::Symbol => (Stage::Trait, Check::Symbol),
        Is::NoRegionArguments => (Stage::Trait, Check::NoRegionArguments),
        Is::FunctionLike => (Stage::Trait, Check::FunctionLike),
        Is::Elementwise => (Stage::Trait, Check::Elementwise),
        Is::SameOperandsAndResultType => (Stage::Trait, Check::CompatibleTypes),
        Is::SameOperandsAndResultShape => (Stage::Trait, Check::SameShape(true)),
        Is::SameOperandsShape => (Stage::Trait, Check::SameShape(false)),
        Is::SameOperandsAndResultElementType => (Stage::Trait, Check::SameElement(true)),
        Is::SameOperandsElementType => (Stage::Trait, Check::SameElement(false)),
        Is::SameTypeOperands => (Stage::Trait, Check::SameOperandTypes),
        Is::IsolatedFromAbove => (Stage::Nested, Check::IsolatedFromAbove),
        Is::SymbolTable => (Stage::Nested, Check::SymbolTable),
        // These tell the passes, the printer or another check something, and ask nothing more.
        Is::Pure
        | Is::RecursivelyPure
        | Is::NoMemoryEffect
        | Is::RecursiveMemoryEffects
        | Is::NoInline
        | Is::MatchesSignature
        | Is::ConstantLike
        | Is::ConstantScope
        | Is::Commutative
        | Is::NoTerminator
        | Is::ReturnLike
        | Is::GraphRegions
        | Is::MaybeGraphRegions
        | Is::LateRegionCount
        | Is::SameVariadicOperandSize
        | Is::SameVariadicResultSize
        | Is::CustomPropertiesEncoding
        | Is::NamedResults
        | Is::UnpackedBools
        | Is::InlineAtTopLevel
        | Is::NumberedResults => return None,
    })
}
