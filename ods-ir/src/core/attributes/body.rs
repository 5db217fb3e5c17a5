//! The text that an unregistered or `opaque` type or attribute keeps in place of parameters.
//!
//! Invariant: a body means the same in every file. Its aliases have been replaced by their values,
//! and what a file numbers or names, such as a resource, is bound to the range that spells it.

use std::ops::Range;

use super::{Attribute, AttributeKind, Resource};
use crate::core::context::Context;
use crate::support::intern::{Extent, Marks};
use crate::text::parse::{MentionKind, mentions};

/// A range of a body that each file spells in its own way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Binding {
    pub(crate) range: Range<usize>,
    pub(crate) value: Bound,
}

/// What a [`Binding`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bound {
    /// The name in a `dense_resource<...>`.
    Resource(Resource),
    /// An attribute that [needs a binding](AttributeKind::needs_binding).
    Attribute(Attribute),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Body<'a> {
    pub(crate) text: &'a [u8],
    /// In order, and not overlapping.
    pub(crate) bindings: &'a [Binding],
}

/// A body as a context holds it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct StoredBody {
    text: Box<[u8]>,
    bindings: Box<[Binding]>,
}

impl StoredBody {
    #[inline]
    pub(crate) fn get(&self) -> Body<'_> {
        Body {
            text: &self.text,
            bindings: &self.bindings,
        }
    }
}

impl<'a> Body<'a> {
    pub(crate) fn stored(self) -> StoredBody {
        StoredBody {
            text: self.text.into(),
            bindings: self.bindings.into(),
        }
    }

    /// The body that the parameter of an `opaque` item holds.
    pub(crate) fn of_parameter(ctx: &'a Context, parameter: Attribute) -> Option<Self> {
        match parameter.kind(ctx) {
            AttributeKind::Body(body) => Some(body.get()),
            AttributeKind::String { bytes, ty: None } => Some(Self {
                text: bytes,
                bindings: &[],
            }),
            _ => None,
        }
    }

    /// The parameter of an `opaque` item with this body: a string, unless something is bound.
    pub(crate) fn to_parameter(self, ctx: &Context) -> Attribute {
        match self.bindings {
            [] => Attribute::string(ctx, self.text),
            _ => Attribute::intern_owned(ctx, AttributeKind::Body(Box::new(self.stored()))),
        }
    }

    /// The attributes that are bound.
    pub(crate) fn attributes(self) -> impl Iterator<Item = &'a Attribute> {
        self.bindings
            .iter()
            .filter_map(|binding| match &binding.value {
                Bound::Attribute(attribute) => Some(attribute),
                Bound::Resource(_) => None,
            })
    }

    /// The names, with their `#` or `!`, that look like aliases and were defined nowhere.
    pub(crate) fn undefined_aliases(self) -> impl Iterator<Item = &'a [u8]> {
        mentions(self.text)
            .filter(|mention| matches!(mention.kind, MentionKind::Alias { .. }))
            .map(|mention| &self.text[mention.range])
    }

    /// The references to symbols, in order.
    pub(crate) fn symbol_references(self, ctx: &'a Context) -> impl Iterator<Item = Attribute> {
        mentions(self.text)
            .filter(|mention| mention.kind == MentionKind::Symbol)
            .filter_map(|mention| {
                crate::text::parse::symbol_reference(ctx, &self.text[mention.range])
            })
    }

    /// What the text mentions. Its size is left for the caller to add.
    pub(crate) fn extent(self) -> Extent {
        mentions(self.text).fold(Extent::leaf(0), |extent, mention| match mention.kind {
            MentionKind::Symbol => extent.marked(Marks::SYMBOL),
            _ => Extent {
                contextual: true,
                ..extent
            },
        })
    }
}

impl AttributeKind {
    /// Whether a body cannot keep the attribute as text alone. A distinct attribute has another
    /// number in each file. MLIR takes the `>` of a set's `>=` to end the body, so there the set
    /// has to print as an alias.
    pub(crate) fn needs_binding(&self) -> bool {
        use crate::AffineConstraint::NonNegative;
        match self {
            Self::Distinct(_) => true,
            Self::AffineSet(set) => set.constraints.iter().any(|c| matches!(c, NonNegative(_))),
            _ => false,
        }
    }
}
