//! Treats types and attributes alike, and searches what they are made of.
//!
//! Invariant: a search looks at each item once and does not recurse, however much is shared.

use hashbrown::HashSet;

use crate::core::attributes::Body;
use crate::core::diagnostic::LocationRepr;
use crate::support::intern::Extent;
use crate::{Attribute, AttributeKind, Context, Ir, LocationKind, OpId, Type, TypeKind, Value};

/// A type or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Type(Type),
    Attribute(Attribute),
}

impl Item {
    pub(crate) fn extent(self, ctx: &Context) -> Extent {
        match self {
            Self::Type(ty) => ty.extent(ctx),
            Self::Attribute(attribute) => attribute.extent(ctx),
        }
    }

    /// The text that an unregistered or `opaque` item keeps in place of parameters.
    pub(crate) fn body(self, ctx: &Context) -> Option<Body<'_>> {
        match self {
            Self::Type(ty) => match ty.kind(ctx) {
                TypeKind::Opaque(opaque) => Some(opaque.body.get()),
                TypeKind::Dialect(parametric) => parametric.body(ctx),
                _ => None,
            },
            Self::Attribute(attribute) => match attribute.kind(ctx) {
                AttributeKind::Opaque { opaque, .. } => Some(opaque.body.get()),
                AttributeKind::Dialect(parametric) => parametric.body(ctx),
                _ => None,
            },
        }
    }

    /// Appends the types and attributes that stand directly in this one, in the order of its text.
    fn append_parts(self, ctx: &Context, parts: &mut Vec<Self>) {
        match self {
            Self::Type(ty) => append_parts_of_type(ctx, ty, parts),
            Self::Attribute(attribute) => append_parts_of_attribute(ctx, attribute, parts),
        }
    }
}

fn append<'a>(parts: &mut Vec<Item>, attributes: impl IntoIterator<Item = &'a Attribute>) {
    parts.extend(attributes.into_iter().copied().map(Item::Attribute));
}

fn append_parts_of_type(ctx: &Context, ty: Type, parts: &mut Vec<Item>) {
    parts.extend(ty.element_type(ctx).map(Item::Type));
    match ty.kind(ctx) {
        TypeKind::Tuple(members) => parts.extend(members.iter().copied().map(Item::Type)),
        TypeKind::Function { inputs, results } => {
            parts.extend(inputs.iter().chain(results).copied().map(Item::Type));
        }
        TypeKind::Tensor { encoding, .. } => append(parts, encoding),
        TypeKind::MemRef {
            layout,
            memory_space,
            ..
        } => append(parts, layout.iter().chain(memory_space)),
        TypeKind::UnrankedMemRef { memory_space, .. } => append(parts, memory_space),
        TypeKind::Opaque(opaque) => append(parts, opaque.body.get().attributes()),
        TypeKind::Dialect(parametric) => append(parts, parametric.parameters.iter().flatten()),
        TypeKind::Integer { .. }
        | TypeKind::Index
        | TypeKind::Float(_)
        | TypeKind::None
        | TypeKind::Complex(_)
        | TypeKind::UnrankedTensor { .. }
        | TypeKind::Vector { .. } => {}
    }
}

fn append_parts_of_attribute(ctx: &Context, attribute: Attribute, parts: &mut Vec<Item>) {
    match attribute.kind(ctx) {
        AttributeKind::Type(ty)
        | AttributeKind::SparseElements { ty, .. }
        | AttributeKind::DenseResource { ty, .. } => parts.push(Item::Type(*ty)),
        AttributeKind::String { ty, .. } => parts.extend(ty.map(Item::Type)),
        AttributeKind::DenseElements(elements) => parts.push(Item::Type(elements.ty())),
        AttributeKind::Array(elements) => append(parts, elements),
        AttributeKind::Dictionary(entries) => {
            append(parts, entries.iter().map(|entry| &entry.value));
        }
        AttributeKind::Distinct(payload) => append(parts, [payload]),
        AttributeKind::Location(location) => match location {
            LocationKind::Unknown | LocationKind::File { .. } => {}
            LocationKind::Name { child, .. } => append(parts, child),
            LocationKind::CallSite { callee, caller } => append(parts, [callee, caller]),
            LocationKind::Fused {
                metadata,
                locations,
            } => append(parts, metadata.iter().chain(locations)),
        },
        AttributeKind::Opaque { opaque, ty } => {
            append(parts, opaque.body.get().attributes());
            parts.extend(ty.map(Item::Type));
        }
        AttributeKind::Body(body) => append(parts, body.get().attributes()),
        AttributeKind::Dialect(parametric) => {
            append(parts, parametric.parameters.iter().flatten());
        }
        AttributeKind::Unit
        | AttributeKind::Integer { .. }
        | AttributeKind::Float(_)
        | AttributeKind::SymbolRef { .. }
        | AttributeKind::DenseArray(_)
        | AttributeKind::AffineMap(_)
        | AttributeKind::AffineSet(_)
        | AttributeKind::StridedLayout(_) => {}
    }
}

/// Finds items within others, and remembers which it has given.
#[derive(Default)]
pub(crate) struct Search {
    seen: HashSet<Item>,
}

impl Search {
    /// The new items among `roots` and their parts, outermost first, whose extent is `wanted`.
    /// It does not look inside the others.
    pub(crate) fn find(
        &mut self,
        ctx: &Context,
        roots: impl IntoIterator<Item = Item>,
        wanted: impl Fn(Extent) -> bool,
    ) -> Vec<Item> {
        let (mut found, mut pending) = (Vec::new(), Vec::new());
        for root in roots.into_iter().filter(|root| wanted(root.extent(ctx))) {
            pending.push(root);
            while let Some(item) = pending.pop() {
                if wanted(item.extent(ctx)) && self.seen.insert(item) {
                    found.push(item);
                    let first = pending.len();
                    item.append_parts(ctx, &mut pending);
                    pending[first..].reverse();
                }
            }
        }
        found
    }
}

impl Ir {
    /// The arguments of the op's blocks.
    pub(crate) fn inner_arguments(&self, op: OpId) -> impl Iterator<Item = &Value> {
        let blocks = self
            .regions(op)
            .iter()
            .flat_map(|&region| self.blocks(region));
        blocks.flat_map(|block| self.arguments(block))
    }

    /// The attributes that the locations of the op and of its blocks' arguments were made from.
    pub(crate) fn location_attributes(&self, op: OpId) -> impl Iterator<Item = Attribute> {
        let locations = self
            .inner_arguments(op)
            .map(|&argument| self.value_location(argument));
        locations
            .chain([self.location(op)])
            .filter_map(|location| match location.0 {
                LocationRepr::Attribute(attribute) => Some(attribute),
                _ => None,
            })
    }

    /// The op's attributes, and the types and locations of it and of its blocks' arguments.
    pub(crate) fn items(&self, op: OpId) -> impl Iterator<Item = Item> {
        let properties = self.property_slots(op).iter().flatten().copied();
        let attributes = properties.chain([self.discardable_attributes(op)]);
        let values = self.operands(op).iter().chain(self.results(op));
        let values = values.chain(self.inner_arguments(op));
        attributes
            .map(Item::Attribute)
            .chain(values.map(|&value| Item::Type(self.type_of(value))))
            .chain(self.location_attributes(op).map(Item::Attribute))
    }
}
