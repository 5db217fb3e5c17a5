//! Prints attributes: the choice between all kinds, the simple ones and locations.
//!
//! Invariant: a type is left out only where the parser, or the caller, supplies the same one.

use num_bigint::{BigInt, Sign};

use super::Printer;
use crate::core::attributes::Bound;
use crate::core::item::Item;
use crate::limits::MAX_DECIMAL_DIGITS;
use crate::support::stack::with_stack;
use crate::{
    Attribute, AttributeKind, Integer, LocationKind, NamedAttribute, Signedness, StridedLayout,
    Type,
};

/// When the `: type` after a value is left out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Elide {
    Never,
    /// If it is the type that a bare literal reads as.
    Default,
    Always,
}

/// A number with more bits prints in hexadecimal, because its decimal form would be refused.
const MAX_DECIMAL_BITS: u64 = MAX_DECIMAL_DIGITS as u64 * 3_321_928 / 1_000_000;

impl<'a> Printer<'a> {
    /// Writes an attribute.
    #[inline]
    pub fn print_attribute(&mut self, attribute: Attribute) {
        self.print_attribute_with(attribute, Elide::Never);
    }

    /// Writes an attribute without the `: type` after it.
    #[inline]
    pub fn print_attribute_without_type(&mut self, attribute: Attribute) {
        self.print_attribute_with(attribute, Elide::Always);
    }

    /// Writes `name = value`, or the name alone if the value is `unit`.
    pub(crate) fn print_entry(&mut self, entry: NamedAttribute) {
        match entry.name.spelling(self.ctx) {
            (name, true) => self.write_bytes(name),
            (name, false) => self.print_string(name),
        }
        if entry.value != Attribute::UNIT {
            self.write(" = ");
            self.print_attribute(entry.value);
        }
    }

    pub(super) fn print_attribute_with(&mut self, attribute: Attribute, elide: Elide) {
        let extent = attribute.extent(self.ctx);
        // A type that is left out must not be searched for aliases.
        let skips_type =
            elide == Elide::Always && self.is_collecting() && attribute.ty(self.ctx).is_some();
        let handled = match extent.contextual {
            true => !skips_type && self.print_alias(Item::Attribute(attribute)),
            false => self.is_collecting(),
        };
        self.flush_if_full();
        match extent.depth {
            _ if handled => {}
            ..8 => self.print_attribute_in_full(attribute, elide),
            _ => with_stack(|| self.print_attribute_in_full(attribute, elide)),
        }
    }

    pub(super) fn print_attribute_in_full(&mut self, attribute: Attribute, elide: Elide) {
        let ctx = self.ctx;
        let mut ty = None;
        match attribute.kind(ctx) {
            AttributeKind::Unit => self.write("unit"),
            AttributeKind::Integer {
                ty: Type::I1,
                value,
            } => self.write(if value.is_zero() { "false" } else { "true" }),
            AttributeKind::Integer { ty: own, value } => {
                let unsigned = value.is_negative()
                    && matches!(own.as_integer(ctx), Some((_, Signedness::Unsigned)));
                self.print_integer(value, unsigned);
                ty = Some(*own).filter(|&ty| elide == Elide::Never || ty != Type::I64);
            }
            AttributeKind::Float(value) => {
                let is_decimal = self.print_float(*value);
                ty = Some(Type::of_float(value.kind()))
                    .filter(|&ty| elide == Elide::Never || ty != Type::F64 || !is_decimal);
            }
            AttributeKind::String { bytes, ty: own } => {
                self.print_string(bytes);
                ty = *own;
            }
            AttributeKind::Type(ty) => self.print_type(*ty),
            AttributeKind::Array(elements) => {
                self.write("[");
                self.print_list(elements, |w, &element| {
                    w.print_attribute_with(element, Elide::Default)
                });
                self.write("]");
            }
            AttributeKind::Dictionary(entries) => {
                self.write("{");
                self.print_list(entries.iter().copied(), Self::print_entry);
                self.write("}");
            }
            AttributeKind::SymbolRef { root, nested } => {
                self.print_symbol_name(self.bytes_of(*root));
                for &name in nested {
                    self.write("::");
                    self.print_symbol_name(self.bytes_of(name));
                }
            }
            AttributeKind::DenseArray(array) => self.print_dense_array(array),
            AttributeKind::DenseElements(elements) => {
                if !self.elide(&[Some(elements)]) {
                    self.write("dense<");
                    self.print_elements(elements, true);
                    self.write(">");
                }
                ty = Some(elements.ty());
            }
            AttributeKind::SparseElements {
                ty: own,
                indices,
                values,
            } => {
                if !self.elide(&[indices, values].map(|part| part.as_dense_elements(ctx))) {
                    self.print_sparse(*indices, *values);
                }
                ty = Some(*own);
            }
            AttributeKind::DenseResource { ty: own, resource } => {
                self.print_dense_resource(*resource);
                ty = Some(*own);
            }
            AttributeKind::AffineMap(map) => self.print_affine_map(map),
            kind @ AttributeKind::AffineSet(set) if kind.needs_binding() => {
                self.bind(Bound::Attribute(attribute), |w| w.print_affine_set(set));
            }
            AttributeKind::AffineSet(set) => self.print_affine_set(set),
            AttributeKind::StridedLayout(layout) => self.print_strided_layout(layout),
            AttributeKind::Distinct(payload) => self.bind(Bound::Attribute(attribute), |w| {
                w.print_distinct(attribute, *payload);
            }),
            AttributeKind::Body(body) => self.print_string(body.get().text),
            AttributeKind::Location(location) => {
                self.write("loc(");
                self.print_location_body(location);
                self.write(")");
            }
            AttributeKind::Opaque { opaque, ty: own } => {
                self.print_opaque("#", opaque);
                ty = *own;
            }
            AttributeKind::Dialect(parametric) => {
                self.print_parametric("#", parametric);
                ty = parametric.self_type(ctx).filter(|&ty| {
                    ty != Type::NONE && parametric.definition.trailing_type().is_some()
                });
            }
        }
        if let Some(ty) = ty.filter(|_| elide != Elide::Always) {
            self.write(" : ");
            self.print_type(ty);
        }
    }

    pub(super) fn bytes_of(&self, string: Attribute) -> &'a [u8] {
        string.as_bytes(self.ctx).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn print_integer(&mut self, value: &Integer, unsigned: bool) {
        let wide = match (unsigned, value.to_i64(), value.to_u64()) {
            (false, Some(small), _) => return self.write_integer(small),
            (true, _, Some(small)) => return self.write_unsigned(small),
            (false, ..) => value.signed(),
            (true, ..) => BigInt::from(value.unsigned()),
        };
        let sign = if wide.sign() == Sign::Minus { "-" } else { "" };
        self.write(&match wide.bits() {
            ..=MAX_DECIMAL_BITS => wide.to_string(),
            _ => format!("{sign}0x{:X}", wide.magnitude()),
        });
    }

    fn print_strided_layout(&mut self, layout: &StridedLayout) {
        self.write("strided<[");
        self.print_list(layout.strides.iter().copied(), Self::print_dimension);
        self.write("]");
        if layout.offset != 0 {
            self.write(", offset: ");
            self.print_dimension(layout.offset);
        }
        self.write(">");
    }

    fn print_distinct(&mut self, distinct: Attribute, payload: Attribute) {
        if !self.is_collecting() {
            let next = self.distinct_ids.len() as u64;
            let id = *self.distinct_ids.entry(distinct).or_insert(next);
            self.write("distinct[");
            self.write_unsigned(id);
        }
        self.write("]<");
        if payload != Attribute::UNIT {
            self.print_attribute(payload);
        }
        self.write(">");
    }

    /// Writes the `loc(...)` of an op, whose alias may be defined after it.
    pub(crate) fn print_location(&mut self, location: Attribute) {
        if self.is_collecting() {
            return self.collect(Item::Attribute(location), true);
        }
        self.write("loc(");
        self.print_nested_location(location);
        self.write(")");
    }

    /// Writes the `loc(...)` of a block argument, which MLIR spells out although it has an alias.
    pub(crate) fn print_argument_location(&mut self, location: Attribute) {
        if self.is_collecting() {
            return self.collect(Item::Attribute(location), false);
        }
        self.print_attribute_in_full(location, Elide::Never);
    }

    /// Writes a location without its `loc(...)`.
    pub(crate) fn print_nested_location(&mut self, location: Attribute) {
        self.flush_if_full();
        if !self.print_alias(Item::Attribute(location)) {
            let kind = location
                .as_location(self.ctx)
                .unwrap_or(&LocationKind::Unknown);
            with_stack(|| self.print_location_body(kind));
        }
    }

    fn print_location_body(&mut self, location: &LocationKind) {
        match *location {
            LocationKind::Unknown => self.write("unknown"),
            LocationKind::File {
                file,
                line,
                column,
                end_line,
                end_column,
            } => {
                let file = self.bytes_of(file);
                self.print_string(file);
                self.write(":");
                self.write_unsigned(line.into());
                self.write(":");
                self.write_unsigned(column.into());
                // A lone position in a file with no name would read as one in standard input.
                if (end_line, end_column) != (line, column) || file.is_empty() {
                    self.write(" to ");
                    if end_line != line {
                        self.write_unsigned(end_line.into());
                    }
                    self.write(":");
                    self.write_unsigned(end_column.into());
                }
            }
            LocationKind::Name { name, child } => {
                self.print_string(self.bytes_of(name));
                if let Some(child) = child {
                    self.write("(");
                    self.print_nested_location(child);
                    self.write(")");
                }
            }
            LocationKind::CallSite { callee, caller } => {
                self.write("callsite(");
                self.print_nested_location(callee);
                self.write(" at ");
                self.print_nested_location(caller);
                self.write(")");
            }
            LocationKind::Fused {
                metadata,
                ref locations,
            } => {
                self.write("fused");
                if let Some(metadata) = metadata {
                    self.write("<");
                    self.print_attribute(metadata);
                    self.write(">");
                }
                self.write("[");
                self.print_list(locations.iter().copied(), Self::print_nested_location);
                self.write("]");
            }
        }
    }
}
