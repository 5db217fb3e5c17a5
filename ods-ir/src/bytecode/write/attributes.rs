//! Encodes the builtin attributes.

use super::entries::Entries;
use crate::bytecode::encoding::attribute as code;
use crate::core::attributes::{DenseData, ElementLayout, pack_bits};
use crate::{Attribute, AttributeKind, DenseArray, DenseElements, Integer, LocationKind, Type};

impl<'a> Entries<'a> {
    /// Returns false, and writes nothing, if the attribute is stored as text.
    pub(super) fn encode_attribute(&mut self, attribute: Attribute) -> bool {
        let ctx = self.ctx;
        match attribute.kind(ctx) {
            AttributeKind::Unit => self.out.number(code::UNIT),
            AttributeKind::Integer { ty, value } => {
                self.write_typed(code::INTEGER, *ty);
                self.write_bits(value);
            }
            AttributeKind::Float(value) => {
                self.write_typed(code::FLOAT, Type::of_float(value.kind()));
                let bytes = value.to_bits().to_le_bytes();
                self.write_bits(&Integer::from_le_bytes(value.kind().width(), &bytes));
            }
            AttributeKind::String { bytes, ty } => {
                self.out
                    .number(ty.map_or(code::STRING, |_| code::TYPED_STRING));
                self.write_string(bytes);
                ty.inspect(|&ty| self.write_type(ty));
            }
            AttributeKind::Type(ty) => self.write_typed(code::TYPE, *ty),
            AttributeKind::Array(elements) => {
                self.out.number(code::ARRAY);
                self.write_list(elements, Self::write_attribute);
            }
            AttributeKind::Dictionary(entries) => {
                self.out.number(code::DICTIONARY);
                self.write_list(entries, |out, entry| {
                    out.write_attribute(Attribute::string(ctx, entry.name.as_bytes(ctx)));
                    out.write_attribute(entry.value);
                });
            }
            AttributeKind::SymbolRef { root, nested } if nested.is_empty() => {
                self.write_parts(code::FLAT_SYMBOL, &[*root]);
            }
            AttributeKind::SymbolRef { root, nested } => {
                self.write_parts(code::SYMBOL, &[*root]);
                self.write_list(nested, |out, name| {
                    out.write_attribute(Attribute::symbol_path(ctx, name, &[]));
                });
            }
            AttributeKind::DenseArray(array) => return self.encode_dense_array(array),
            AttributeKind::DenseElements(elements) => self.encode_elements(elements),
            AttributeKind::SparseElements {
                ty,
                indices,
                values,
            } => {
                self.write_typed(code::SPARSE, *ty);
                self.write_attribute(*indices);
                self.write_attribute(*values);
            }
            AttributeKind::DenseResource { ty, resource } => {
                self.write_typed(code::DENSE_RESOURCE, *ty);
                self.out.count(self.printer.number_resource(*resource));
            }
            AttributeKind::Distinct(payload) => self.write_parts(code::DISTINCT, &[*payload]),
            AttributeKind::Location(location) => self.encode_location(location),
            AttributeKind::AffineMap(_)
            | AttributeKind::AffineSet(_)
            | AttributeKind::StridedLayout(_)
            | AttributeKind::Opaque { .. }
            | AttributeKind::Dialect(_)
            | AttributeKind::Body(_) => return false,
        }
        true
    }

    fn write_typed(&mut self, code: u64, ty: Type) {
        self.out.number(code);
        self.write_type(ty);
    }

    fn write_parts(&mut self, code: u64, parts: &[Attribute]) {
        self.out.number(code);
        parts.iter().for_each(|&part| self.write_attribute(part));
    }

    /// Writes a byte, one word, or a list of words from the lowest.
    fn write_bits(&mut self, value: &Integer) {
        match (value.width(), value.to_u64()) {
            (..=8, Some(bits)) => self.out.byte(bits as u8),
            (..=64, Some(bits)) => self.out.signed(bits as i64),
            _ => {
                let words = value.unsigned().to_u64_digits();
                let words = if words.is_empty() { &[0] } else { &words[..] };
                self.write_list(words, |entries, word| entries.out.signed(word as i64));
            }
        }
    }

    fn encode_location(&mut self, location: &LocationKind) {
        match *location {
            LocationKind::Unknown => self.out.number(code::UNKNOWN_LOCATION),
            LocationKind::File {
                file,
                line,
                column,
                end_line,
                end_column,
            } => {
                let numbers: &[u32] = match (end_line == line, end_column == column) {
                    (true, true) => &[line, column],
                    (true, false) => &[3, line, column, end_column],
                    (false, _) => &[4, line, column, end_line, end_column],
                };
                let is_range = numbers.len() > 2;
                let kind = if is_range {
                    code::FILE_RANGE
                } else {
                    code::FILE_POSITION
                };
                self.write_parts(kind, &[file]);
                numbers
                    .iter()
                    .for_each(|&number| self.out.number(number.into()));
            }
            LocationKind::Name { name, child } => {
                let child = child.unwrap_or_else(|| Attribute::unknown_location(self.ctx));
                self.write_parts(code::NAME, &[name, child]);
            }
            LocationKind::CallSite { callee, caller } => {
                self.write_parts(code::CALL_SITE, &[callee, caller]);
            }
            LocationKind::Fused {
                metadata,
                ref locations,
            } => {
                self.out
                    .number(metadata.map_or(code::FUSED, |_| code::FUSED_WITH_METADATA));
                self.write_list(locations, Self::write_attribute);
                metadata.inspect(|&metadata| self.write_attribute(metadata));
            }
        }
    }

    fn encode_dense_array(&mut self, array: &DenseArray) -> bool {
        // MLIR stores no bytes for these.
        if array.element_type().bit_width(self.ctx) == Some(0) {
            return false;
        }
        self.write_typed(code::DENSE_ARRAY, array.element_type());
        self.out.count(array.len());
        let narrow = array
            .as_i32s()
            .into_iter()
            .flatten()
            .flat_map(|n| n.to_le_bytes());
        let wide = array
            .as_i64s()
            .into_iter()
            .flatten()
            .flat_map(|n| n.to_le_bytes());
        let other = array
            .as_packed()
            .into_iter()
            .flat_map(|(_, bytes)| bytes)
            .copied();
        self.out
            .blob(&Vec::from_iter(narrow.chain(wide).chain(other)));
        true
    }

    fn encode_elements(&mut self, elements: &'a DenseElements) {
        let ty = elements.ty();
        let bytes = match &elements.data {
            DenseData::Numbers(bytes) => &**bytes,
            DenseData::Strings(strings) => {
                self.write_typed(code::DENSE_STRINGS, ty);
                self.out.number(elements.is_splat().into());
                return strings.iter().for_each(|string| self.write_string(string));
            }
        };
        self.write_typed(code::DENSE_NUMBERS, ty);
        let layout = ElementLayout::of(self.ctx, ty).expect("numbers have a numeric type");
        match bytes {
            _ if layout.scalar.width() == 0 => self.out.blob(&[]),
            [all] if layout.packs_bits() => self.out.blob(&[all * 0xFF]),
            _ if layout.packs_bits() => self.out.blob(&pack_bits(bytes)),
            _ => {
                self.out.count(bytes.len());
                self.tail = bytes;
            }
        }
    }
}
