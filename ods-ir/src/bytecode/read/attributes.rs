//! Decodes the builtin attributes.
//!
//! Invariant: it accepts only what the parser would, so each has a text.

use super::cursor::{Cursor, Read};
use super::entries::Entries;
use crate::bytecode::encoding::attribute as code;
use crate::core::attributes::{Bytes, ElementLayout, Scalar};
use crate::text::parse::sparse_fault;
use crate::{
    Attribute, AttributeKind, DenseArray, DenseElements, Integer, LocationKind, NamedAttribute,
    Type,
};

impl<'a> Entries<'a> {
    pub(super) fn decode_attribute(&mut self, from: &mut Cursor<'a>) -> Read<Attribute> {
        let (ctx, kind) = (self.ctx, from.number()?);
        Ok(match kind {
            code::UNIT => Attribute::UNIT,
            code::ARRAY => Attribute::array(ctx, &from.list(|from| self.attribute(from))?),
            code::DICTIONARY => self.decode_dictionary(from)?,
            code::STRING => Attribute::string(ctx, self.string(from)?),
            code::TYPED_STRING => Attribute::typed_string(ctx, self.string(from)?, self.ty(from)?),
            code::FLAT_SYMBOL => Attribute::symbol_path(ctx, self.symbol_name(from)?, &[]),
            code::SYMBOL => {
                let root = self.symbol_name(from)?;
                let nested = from.list(|from| match self.attribute(from)?.as_symbol_ref(ctx) {
                    Some((name, [])) => Ok(name),
                    _ => Err(from.fault("expected a flat symbol reference")),
                })?;
                Attribute::symbol_path(ctx, root, &nested)
            }
            code::TYPE => Attribute::of_type(ctx, self.ty(from)?),
            code::INTEGER => {
                let ty = self.ty(from)?;
                let storage = ty.integer_storage(ctx);
                let (width, _) = storage.ok_or_else(|| from.fault("expected an integer type"))?;
                Attribute::exact_integer(ctx, ty, read_bits(from, width)?)
            }
            code::FLOAT => {
                let kind = self.ty(from)?.as_float(ctx);
                let kind = kind.ok_or_else(|| from.fault("expected a float type"))?;
                let bits = read_bits(from, kind.width())?.to_le_bytes();
                Attribute::of_float(ctx, Scalar::read_float(kind, &bits))
            }
            code::DISTINCT => Attribute::distinct(ctx, self.attribute(from)?),
            code::DENSE_RESOURCE => {
                let ty = self.ty(from)?;
                let resource = self.resources[from.index(self.resources.len(), "resource")?];
                let resource = resource.ok_or_else(|| from.fault("expected a builtin resource"))?;
                Attribute::dense_resource(ctx, ty, resource)
            }
            code::DENSE_ARRAY => Attribute::dense_array(ctx, self.decode_dense_array(from)?),
            code::DENSE_NUMBERS => Attribute::dense(ctx, self.decode_numbers(from)?),
            code::DENSE_STRINGS => Attribute::dense(ctx, self.decode_strings(from)?),
            code::SPARSE => self.decode_sparse(from)?,
            _ => self.decode_location(kind, from)?,
        })
    }

    fn decode_location(&mut self, kind: u64, from: &mut Cursor<'a>) -> Read<Attribute> {
        let ctx = self.ctx;
        Ok(match kind {
            code::UNKNOWN_LOCATION => Attribute::unknown_location(ctx),
            code::FILE_POSITION => Attribute::file_location(
                ctx,
                self.name(from)?,
                coordinate(from)?,
                coordinate(from)?,
            ),
            code::FILE_RANGE => {
                let file = self.name(from)?;
                let (start, end) = match from.list(coordinate)?[..] {
                    [] => ((0, 0), (0, 0)),
                    [line] => ((line, 0), (line, 0)),
                    [line, column] => ((line, column), (line, column)),
                    [line, column, end] => ((line, column), (line, end)),
                    [line, column, last, end] => ((line, column), (last, end)),
                    _ => return Err(from.fault("a range in a file has at most four numbers")),
                };
                Attribute::file_range_location(ctx, file, start, end)
            }
            code::NAME => Attribute::name_location(ctx, self.name(from)?, Some(self.part(from)?)),
            code::CALL_SITE => {
                Attribute::call_site_location(ctx, self.part(from)?, self.part(from)?)
            }
            code::FUSED | code::FUSED_WITH_METADATA => {
                let parts = from.list(|from| self.part(from))?;
                let has_metadata = kind == code::FUSED_WITH_METADATA;
                let metadata = has_metadata.then(|| self.attribute(from)).transpose()?;
                // Flattening copies the parts of fused parts.
                let copied = parts.iter().map(|part| match part.as_location(ctx) {
                    Some(LocationKind::Fused { locations, .. }) => 8 * locations.len() as u64,
                    _ => 0,
                });
                let shown = metadata.map_or(0, |metadata| metadata.extent(ctx).size);
                self.expand(copied.sum::<u64>() + u64::from(shown), from)?;
                Attribute::fused_location(ctx, &parts, metadata)
            }
            _ => return Err(from.fault(format_args!("unknown code {kind} of a builtin attribute"))),
        })
    }

    /// A location within another.
    fn part(&mut self, from: &mut Cursor<'a>) -> Read<Attribute> {
        let part = self.attribute(from)?;
        self.expect_location(part, from)
    }

    /// The bytes of a string attribute.
    fn name(&mut self, from: &mut Cursor<'a>) -> Read<&'a [u8]> {
        match self.attribute(from)?.kind(self.ctx) {
            AttributeKind::String { bytes, .. } => {
                self.expand(bytes.len() as u64, from).map(|()| &**bytes)
            }
            _ => Err(from.fault("expected a string")),
        }
    }

    fn symbol_name(&mut self, from: &mut Cursor<'a>) -> Read<Attribute> {
        self.name(from)
            .map(|name| Attribute::string(self.ctx, name))
    }

    fn decode_dictionary(&mut self, from: &mut Cursor<'a>) -> Read<Attribute> {
        let ctx = self.ctx;
        let mut entries = from.list(|from| {
            let name = ctx.identifier_from_bytes(self.name(from)?);
            self.attribute(from)
                .map(|value| NamedAttribute { name, value })
        })?;
        let dictionary = Attribute::dictionary_from(ctx, &mut entries);
        match dictionary.as_dictionary(ctx).map(<[_]>::len) == Some(entries.len()) {
            true => Ok(dictionary),
            false => Err(from.fault("duplicate key in a dictionary")),
        }
    }

    fn decode_dense_array(&mut self, from: &mut Cursor<'a>) -> Read<DenseArray> {
        let ty = self.ty(from)?;
        let scalar = Scalar::of(self.ctx, ty)
            .filter(|scalar| ty != Type::INDEX && (scalar.width() == 1 || scalar.width() % 8 == 0))
            .ok_or_else(|| from.fault("expected the element type of a dense array"))?;
        let (count, mut bytes) = (from.number()?, from.blob()?.rest().to_vec());
        if count.checked_mul(scalar.size() as u64) != Some(bytes.len() as u64) {
            return Err(from.fault("the data of a dense array does not fit its length"));
        }
        if scalar.width() == 1 {
            bytes
                .iter_mut()
                .for_each(|byte| *byte = u8::from(*byte != 0));
        }
        Ok(DenseArray::from_bytes(self.ctx, ty, bytes))
    }

    /// A type with a static shape, and how many elements it has.
    fn static_type(&mut self, from: &mut Cursor<'a>) -> Read<(Type, u64)> {
        let ty = self.ty(from)?;
        let count = ty.element_count(self.ctx);
        let count = count.ok_or_else(|| from.fault("expected a type with a static shape"))?;
        // Much that is done with elements takes time for each dimension.
        self.expand(ty.extent(self.ctx).size.into(), from)?;
        Ok((ty, count))
    }

    fn decode_numbers(&mut self, from: &mut Cursor<'a>) -> Read<DenseElements> {
        let (ctx, (ty, count)) = (self.ctx, self.static_type(from)?);
        let layout = ElementLayout::of(ctx, ty);
        let layout = layout.ok_or_else(|| from.fault("expected a type that holds numbers"))?;
        let data = from.blob()?;
        let elements = match layout.scalar.width() {
            0 if data.is_empty() => DenseElements::from_le_bytes(
                ctx,
                ty,
                vec![0; layout.size() * count.min(1) as usize],
            ),
            _ => DenseElements::from_raw(ctx, ty, layout, Bytes::of_file(self.file, data.range())),
        };
        elements.ok_or_else(|| from.fault("the size of dense elements does not fit their type"))
    }

    fn decode_strings(&mut self, from: &mut Cursor<'a>) -> Read<DenseElements> {
        let (ty, count) = self.static_type(from)?;
        if ElementLayout::of(self.ctx, ty).is_some() {
            return Err(from.fault("expected a type that holds strings"));
        }
        let is_splat = from.number()? != 0;
        let count = from.as_count(if is_splat { 1 } else { count })?;
        let strings = (0..count).map(|_| self.string(from).map(Box::from));
        let strings = strings.collect::<Read<_>>()?;
        Ok(DenseElements::from_strings(self.ctx, ty, strings))
    }

    fn decode_sparse(&mut self, from: &mut Cursor<'a>) -> Read<Attribute> {
        let (ctx, (ty, _)) = (self.ctx, self.static_type(from)?);
        let mut part = |element: Option<Type>| {
            let part = self.attribute(from)?;
            let elements = part.as_dense_elements(ctx).filter(|elements| {
                elements.ty().is_tensor(ctx) && elements.ty().element_type(ctx) == element
            });
            let elements = elements.ok_or_else(|| from.fault("invalid part of sparse elements"))?;
            // A splat of indices is checked, and printed, in full.
            self.expand(elements.len().saturating_mul(8), from)?;
            Ok((part, elements))
        };
        let (indices, values) = (part(Some(Type::I64))?, part(ty.element_type(ctx))?);
        match sparse_fault(ctx, ty, indices.1, values.1) {
            Some(reason) => Err(from.fault(reason)),
            None => Ok(Attribute::sparse(ctx, ty, indices.0, values.0)),
        }
    }
}

fn coordinate(from: &mut Cursor<'_>) -> Read<u32> {
    u32::try_from(from.number()?).map_err(|_| from.fault("a line or a column is too large"))
}

/// The bits of a number of this width: a byte, one word, or a list of words from the lowest.
fn read_bits(from: &mut Cursor<'_>, width: u32) -> Read<Integer> {
    Ok(match width {
        0..=8 => Integer::from_u64(width, from.byte()?.into()),
        9..=64 => Integer::from_i64(width, from.signed()?),
        _ => {
            let words = from.list(|from| from.signed().map(i64::to_le_bytes))?;
            Integer::from_le_bytes(width, words.as_flattened())
        }
    })
}
