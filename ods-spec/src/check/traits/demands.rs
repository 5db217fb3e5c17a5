//! Checks that an op has what its traits ask for, and the traits that its fields ask for.
//!
//! Invariant: nothing is reported for an op of which an error hid a part.

use crate::check::facts;
use crate::check::scope::Scope;
use crate::model::{Arity, AttributeField, AttributeKind, BuiltinTrait, Field, Repr, TraitUse};
use crate::sink::Sink;
use crate::syntax::ast::Span;

/// `spans` has the place of each of the op's traits.
pub(crate) fn check(scope: &Scope<'_>, sink: &mut Sink, spans: &[Span]) {
    if scope.incomplete {
        return;
    }
    let traits = &scope.op.traits;
    for (index, (used, span)) in traits.iter().zip(spans).enumerate() {
        let name = name_of(used);
        if let Some(need) = unmet(scope, used) {
            sink.error(
                *span,
                format!(
                    "`{name}` needs {need}, which {} does not have",
                    scope.title()
                ),
            );
        } else if let Some(other) = traits[..index]
            .iter()
            .position(|other| clash(used, other) || clash(other, used))
        {
            sink.error(
                *span,
                format!(
                    "`{name}` cannot go with the earlier `{}`",
                    name_of(&traits[other])
                ),
            )
            .label(spans[other], "named here");
        }
    }
    if !scope.op.successors.is_empty()
        && !scope.has_trait(BuiltinTrait::Terminator)
        && !scope.has_trait(BuiltinTrait::ReturnLike)
    {
        sink.error(
            scope.field_span(Field::Successor(0)),
            format!(
                "{} has a successor, but is not a `Terminator`",
                scope.title()
            ),
        )
        .help("add `Terminator` to its traits");
    }
}

fn name_of(used: &TraitUse) -> String {
    match used {
        TraitUse::Plain(which) => format!("{which:?}"),
        TraitUse::HasParent(_) => "HasParent".to_owned(),
        TraitUse::ImplicitTerminator(_) => "SingleBlockImplicitTerminator".to_owned(),
        TraitUse::DefaultDialect(_) => "DefaultDialect".to_owned(),
        TraitUse::NativeProperty(..) => "NativeProperty".to_owned(),
        TraitUse::Declared { item, .. } => item.rust_name.clone(),
    }
}

fn clash(first: &TraitUse, second: &TraitUse) -> bool {
    match (first, second) {
        (TraitUse::HasParent(first), TraitUse::HasParent(second)) => {
            !first.iter().any(|parent| second.contains(parent))
        }
        (
            TraitUse::ImplicitTerminator(_),
            TraitUse::ImplicitTerminator(_) | TraitUse::Plain(BuiltinTrait::NoTerminator),
        )
        | (TraitUse::DefaultDialect(_), TraitUse::DefaultDialect(_)) => true,
        _ => false,
    }
}

/// The first thing that a trait asks for and the op lacks.
fn unmet(scope: &Scope<'_>, used: &TraitUse) -> Option<&'static str> {
    use BuiltinTrait::*;
    let op = &scope.op;
    let attribute = |name, test: fn(&AttributeField) -> bool| match scope.find_field(name) {
        Some(field @ Field::Attribute(index)) => {
            scope.is_broken(field) || test(&op.attributes[index])
        }
        _ => false,
    };
    let one_region = (
        "exactly one region",
        matches!(op.regions.as_slice(), [region] if !region.variadic),
    );
    let region = ("a region", !op.regions.is_empty());
    let operand = ("an operand", !op.operands.is_empty());
    let needs: &[(&'static str, bool)] = match used {
        TraitUse::ImplicitTerminator(_)
        | TraitUse::DefaultDialect(_)
        | TraitUse::Plain(
            SingleBlock | NoTerminator | GraphRegions | MaybeGraphRegions | ConstantScope,
        ) => &[region],
        TraitUse::Plain(NoRegionArguments) => &[
            region,
            (
                "regions that name no arguments",
                op.regions.iter().all(|region| region.arguments.is_empty()),
            ),
        ],
        TraitUse::Plain(SymbolTable) => &[one_region],
        TraitUse::Plain(Symbol) => &[(
            "`attr sym_name: SymbolNameAttr;`",
            attribute("sym_name", |name| {
                facts::kind_of(&name.constraint.test) == Some(AttributeKind::String)
            }),
        )],
        TraitUse::Plain(FunctionLike) => &[
            (
                "`attr function_type: TypeAttrOf<FunctionType>;`",
                attribute("function_type", |signature| {
                    signature.constraint.repr == Repr::Type && !signature.optional
                }),
            ),
            one_region,
        ],
        TraitUse::Plain(LateRegionCount) => {
            &[("the trait `FunctionLike`", scope.has_trait(FunctionLike))]
        }
        TraitUse::Plain(ConstantLike) => &[
            (
                "an attribute `value` that is not optional",
                attribute("value", |value| !value.optional),
            ),
            (
                "exactly one result",
                matches!(op.results.as_slice(), [result] if result.arity == Arity::Single),
            ),
            ("a declaration without operands", op.operands.is_empty()),
        ],
        TraitUse::Plain(MatchesSignature) => {
            &[("the trait `ReturnLike`", scope.has_trait(ReturnLike))]
        }
        TraitUse::Plain(ReturnLike) => &[("the trait `Terminator`", scope.has_trait(Terminator))],
        TraitUse::Plain(
            SameOperandsAndResultType
            | SameOperandsAndResultShape
            | SameOperandsAndResultElementType,
        ) => &[operand, ("a result", !op.results.is_empty())],
        TraitUse::Plain(
            Commutative | SameTypeOperands | SameOperandsShape | SameOperandsElementType,
        ) => &[operand],
        TraitUse::Plain(SameVariadicOperandSize) => &[(
            "operands without groups",
            op.operands
                .iter()
                .all(|operand| !matches!(operand.arity, Arity::Groups(_))),
        )],
        _ => &[],
    };
    needs.iter().find(|(_, met)| !met).map(|(need, _)| *need)
}
