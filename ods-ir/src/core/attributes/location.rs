//! Locations as attributes.
//!
//! Invariant: a location is in MLIR's canonical form: a fused one has no repeated or unknown parts.

use hashbrown::HashSet;

use super::{Attribute, AttributeKind};
use crate::core::context::Context;

/// What a location attribute says. Every nested attribute but names and metadata is a location.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LocationKind {
    /// `unknown`
    Unknown,
    /// `"model.py":3:5`, or the range `"model.py":3:5 to 6:2`.
    #[non_exhaustive]
    File {
        /// The file's name, as a string attribute.
        file: Attribute,
        /// The first line.
        line: u32,
        /// The column in the first line.
        column: u32,
        /// The last line; `line` for a single position.
        end_line: u32,
        /// The column in the last line; `column` for a single position.
        end_column: u32,
    },
    /// `"name"` or `"name"(child)`
    #[non_exhaustive]
    Name {
        /// The name, as a string attribute.
        name: Attribute,
        /// The named location, unless it is unknown.
        child: Option<Attribute>,
    },
    /// `callsite(callee at caller)`
    #[non_exhaustive]
    CallSite {
        /// The place in the called function.
        callee: Attribute,
        /// The place of the call.
        caller: Attribute,
    },
    /// `fused<metadata>[locations]`
    #[non_exhaustive]
    Fused {
        /// Any attribute.
        metadata: Option<Attribute>,
        /// The parts.
        locations: Box<[Attribute]>,
    },
}

impl Attribute {
    fn location(ctx: &Context, location: LocationKind) -> Self {
        Self::intern_owned(ctx, AttributeKind::Location(location))
    }

    /// `loc(unknown)`
    pub fn unknown_location(ctx: &Context) -> Self {
        Self::location(ctx, LocationKind::Unknown)
    }

    /// `loc("file":line:column)`
    pub fn file_location(ctx: &Context, file: impl AsRef<[u8]>, line: u32, column: u32) -> Self {
        Self::file_range_location(ctx, file, (line, column), (line, column))
    }

    /// A range in a file, from one line and column to another.
    pub fn file_range_location(
        ctx: &Context,
        file: impl AsRef<[u8]>,
        start: (u32, u32),
        end: (u32, u32),
    ) -> Self {
        Self::range_location(ctx, Self::string(ctx, file), start, end)
    }

    /// The same, with the file's name as a string attribute.
    pub(crate) fn range_location(
        ctx: &Context,
        file: Attribute,
        (line, column): (u32, u32),
        (end_line, end_column): (u32, u32),
    ) -> Self {
        Self::location(
            ctx,
            LocationKind::File {
                file,
                line,
                column,
                end_line,
                end_column,
            },
        )
    }

    /// `loc("name")`, or `loc("name"(child))`.
    pub fn name_location(ctx: &Context, name: impl AsRef<[u8]>, child: Option<Attribute>) -> Self {
        let child = child.filter(|child| child.as_location(ctx) != Some(&LocationKind::Unknown));
        Self::location(
            ctx,
            LocationKind::Name {
                name: Self::string(ctx, name),
                child,
            },
        )
    }

    /// `loc(callsite(callee at caller))`
    pub fn call_site_location(ctx: &Context, callee: Attribute, caller: Attribute) -> Self {
        Self::location(ctx, LocationKind::CallSite { callee, caller })
    }

    /// The fusion of `locations`, which is a simpler location when fewer than two are left.
    ///
    /// Unknown and repeated parts are dropped, and fused parts with the same metadata are flattened.
    pub fn fused_location(
        ctx: &Context,
        locations: &[Attribute],
        metadata: Option<Attribute>,
    ) -> Self {
        let mut parts = Vec::with_capacity(locations.len());
        for &location in locations {
            match location.as_location(ctx) {
                Some(LocationKind::Fused {
                    metadata: inner,
                    locations,
                }) if *inner == metadata => {
                    let is_known =
                        |part: &&Self| part.as_location(ctx) != Some(&LocationKind::Unknown);
                    parts.extend(locations.iter().filter(is_known));
                }
                Some(LocationKind::Unknown) => {}
                _ => parts.push(location),
            }
        }
        if parts.len() > 2 {
            let mut seen = HashSet::with_capacity(parts.len());
            parts.retain(|&part| seen.insert(part));
        } else {
            parts.dedup();
        }
        if parts.is_empty() {
            parts.push(Self::unknown_location(ctx));
        }
        match (&parts[..], metadata) {
            (&[only], None) if only.as_location(ctx).is_some() => only,
            _ => Self::location(
                ctx,
                LocationKind::Fused {
                    metadata,
                    locations: parts.into(),
                },
            ),
        }
    }
}
