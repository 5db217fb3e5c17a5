//! Encodes the builtin types.

use super::entries::Entries;
use crate::bytecode::encoding::{FLOATS, SIGNEDNESS, ty as code};
use crate::{AffineExpr, AffineMap, Attribute, Dimension, Type, TypeKind};

impl Entries<'_> {
    /// Returns false, and writes nothing, if the type is stored as text.
    pub(super) fn encode_type(&mut self, ty: Type) -> bool {
        match ty.kind(self.ctx) {
            TypeKind::Integer { width, signedness } => {
                let sign = SIGNEDNESS.iter().take_while(|&other| other != signedness);
                self.out.number(code::INTEGER);
                self.out
                    .number(u64::from(*width) << 2 | sign.count() as u64);
            }
            TypeKind::Index => self.out.number(code::INDEX),
            TypeKind::None => self.out.number(code::NONE),
            TypeKind::Float(kind) => match FLOATS.iter().position(|other| other == kind) {
                Some(position) => self.out.number(code::FIRST_FLOAT + position as u64),
                None => return false,
            },
            TypeKind::Complex(element) => {
                self.out.number(code::COMPLEX);
                self.write_type(*element);
            }
            TypeKind::Tuple(members) => {
                self.out.number(code::TUPLE);
                self.write_list(members, Self::write_type);
            }
            TypeKind::Function { inputs, results } => {
                self.out.number(code::FUNCTION);
                self.write_list(inputs, Self::write_type);
                self.write_list(results, Self::write_type);
            }
            TypeKind::Tensor {
                shape,
                element,
                encoding,
            } => {
                self.write_code([code::TENSOR, code::ENCODED_TENSOR], *encoding);
                self.write_shaped(shape, *element);
            }
            TypeKind::UnrankedTensor { element } => {
                self.out.number(code::UNRANKED_TENSOR);
                self.write_type(*element);
            }
            TypeKind::Vector {
                shape,
                scalable,
                element,
            } => {
                if scalable.contains(&true) {
                    self.out.number(code::SCALABLE_VECTOR);
                    self.write_list(scalable, |entries, flag| entries.out.byte(flag.into()));
                } else {
                    self.out.number(code::VECTOR);
                }
                self.write_shaped(shape, *element);
            }
            TypeKind::MemRef {
                shape,
                element,
                layout,
                memory_space,
            } => {
                self.write_code([code::MEMREF, code::MEMREF_WITH_SPACE], *memory_space);
                self.write_shaped(shape, *element);
                self.write_attribute(layout.unwrap_or_else(|| self.identity(shape.len() as u32)));
            }
            TypeKind::UnrankedMemRef {
                element,
                memory_space,
            } => {
                let codes = [code::UNRANKED_MEMREF, code::UNRANKED_MEMREF_WITH_SPACE];
                self.write_code(codes, *memory_space);
                self.write_type(*element);
            }
            TypeKind::Opaque(_) | TypeKind::Dialect(_) => return false,
        }
        true
    }

    /// Writes the first code, or else the second and the attribute.
    fn write_code(&mut self, codes: [u64; 2], attribute: Option<Attribute>) {
        self.out.number(codes[usize::from(attribute.is_some())]);
        attribute.inspect(|&attribute| self.write_attribute(attribute));
    }

    fn write_shaped(&mut self, shape: &[Dimension], element: Type) {
        self.write_list(shape, |entries, size| entries.out.signed(size));
        self.write_type(element);
    }

    fn identity(&self, dimensions: u32) -> Attribute {
        let results = (0..dimensions).map(|position| AffineExpr::dimension(self.ctx, position));
        let map = AffineMap {
            dimensions,
            symbols: 0,
            results: results.collect(),
        };
        Attribute::affine_map(self.ctx, map)
    }
}
