//! Says why an attribute that Rust code made has no text that reads back.
//!
//! Invariant: each check looks at one attribute and not at its parts, and interns nothing.

use super::{AffineExpr, Attribute, AttributeKind, LocationKind};
use crate::core::context::Context;
use crate::text::parse::current_property_name;

impl AttributeKind {
    /// Why the parser would refuse the attribute's text, or read it as another.
    pub(crate) fn fault(&self, ctx: &Context) -> Option<String> {
        let message = match self {
            Self::Dictionary(entries) if entries.first()?.name.as_bytes(ctx).is_empty() => {
                "an attribute's name may not be empty"
            }
            Self::DenseResource { ty, .. } if !ty.is_shaped(ctx) => {
                "`dense_resource` expected a shaped type"
            }
            Self::AffineMap(map) => affine_fault(
                ctx,
                map.dimensions,
                map.symbols,
                map.results.iter().copied(),
            )?,
            Self::AffineSet(set) => {
                affine_fault(ctx, set.dimensions, set.symbols, set.expressions())?
            }
            Self::Location(location) if !has_only_locations(ctx, location) => {
                "a part of the location is not a location"
            }
            Self::Dialect(parametric) => return parametric.fault(ctx),
            _ => return None,
        };
        Some(message.to_owned())
    }

    /// Whether the attribute has a fault, or would be one as some op's dictionary.
    pub(super) fn is_suspect(&self, ctx: &Context) -> bool {
        self.fault(ctx).is_some()
            || matches!(self, Self::Dictionary(entries) if entries
                .iter()
                .any(|entry| current_property_name(entry.name.as_str(ctx)).is_some()))
    }
}

fn affine_fault(
    ctx: &Context,
    dimensions: u32,
    symbols: u32,
    mut expressions: impl Iterator<Item = AffineExpr>,
) -> Option<&'static str> {
    expressions.find_map(|expression| {
        let needs = expression.needs(ctx);
        if needs.last_dimension.is_some_and(|last| last >= dimensions) {
            Some("an expression uses a dimension that is not declared")
        } else if needs.last_symbol.is_some_and(|last| last >= symbols) {
            Some("an expression uses a symbol that is not declared")
        } else {
            (!needs.is_affine).then_some("non-affine expression")
        }
    })
}

fn has_only_locations(ctx: &Context, location: &LocationKind) -> bool {
    let is_location = |part: &Attribute| part.as_location(ctx).is_some();
    match location {
        LocationKind::Unknown | LocationKind::File { .. } => true,
        LocationKind::Name { child, .. } => child.iter().all(is_location),
        LocationKind::CallSite { callee, caller } => is_location(callee) && is_location(caller),
        LocationKind::Fused { locations, .. } => locations.iter().all(is_location),
    }
}
