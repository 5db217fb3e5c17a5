//! Decodes the builtin types.

use super::cursor::{Cursor, Read};
use super::entries::Entries;
use crate::Type;
use crate::bytecode::encoding::{FLOATS, SIGNEDNESS, ty as code};
use crate::limits::MAX_INTEGER_WIDTH;

impl<'a> Entries<'a> {
    pub(super) fn decode_type(&mut self, from: &mut Cursor<'a>) -> Read<Type> {
        let (ctx, kind) = (self.ctx, from.number()?);
        let leading = match kind {
            code::MEMREF_WITH_SPACE | code::UNRANKED_MEMREF_WITH_SPACE | code::ENCODED_TENSOR => {
                Some(self.attribute(from)?)
            }
            _ => None,
        };
        Ok(match kind {
            code::INTEGER => self.decode_integer_type(from)?,
            code::INDEX => Type::INDEX,
            code::NONE => Type::NONE,
            code::FIRST_FLOAT..code::COMPLEX => {
                Type::of_float(FLOATS[(kind - code::FIRST_FLOAT) as usize])
            }
            code::FUNCTION => Type::function(ctx, &self.types(from)?, &self.types(from)?),
            code::COMPLEX => Type::complex(ctx, self.ty(from)?),
            code::TUPLE => Type::tuple(ctx, &self.types(from)?),
            code::TENSOR | code::ENCODED_TENSOR => {
                Type::encoded_tensor(ctx, &from.list(Cursor::signed)?, self.ty(from)?, leading)
            }
            code::UNRANKED_TENSOR => Type::unranked_tensor(ctx, self.ty(from)?),
            code::MEMREF | code::MEMREF_WITH_SPACE => {
                let (shape, element) = (from.list(Cursor::signed)?, self.ty(from)?);
                Type::memref(ctx, &shape, element, Some(self.attribute(from)?), leading)
            }
            code::UNRANKED_MEMREF | code::UNRANKED_MEMREF_WITH_SPACE => {
                Type::unranked_memref(ctx, self.ty(from)?, leading)
            }
            code::VECTOR => Type::vector(ctx, &from.list(Cursor::signed)?, self.ty(from)?),
            code::SCALABLE_VECTOR => {
                let (scalable, shape) = (from.list(Cursor::bool)?, from.list(Cursor::signed)?);
                if scalable.len() != shape.len() {
                    return Err(from.fault("a vector needs one scalable flag for each dimension"));
                }
                Type::scalable_vector(ctx, &shape, &scalable, self.ty(from)?)
            }
            _ => return Err(from.fault(format_args!("unknown code {kind} of a builtin type"))),
        })
    }

    fn types(&mut self, from: &mut Cursor<'a>) -> Read<Vec<Type>> {
        from.list(|from| self.ty(from))
    }

    fn decode_integer_type(&self, from: &mut Cursor<'a>) -> Read<Type> {
        let bits = from.number()?;
        let signedness = SIGNEDNESS[from.as_index(bits & 3, SIGNEDNESS.len(), "signedness")?];
        if bits >> 2 > MAX_INTEGER_WIDTH.into() {
            let message = format_args!("integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits");
            return Err(from.fault(message));
        }
        Ok(Type::integer(self.ctx, (bits >> 2) as u32, signedness))
    }
}
