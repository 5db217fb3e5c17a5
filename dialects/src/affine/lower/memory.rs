//! Lowers the ops that take memrefs with subscripts.

use ods_ir::OpId;
use ods_ir::rewrite::Converter;

use super::{replace, results};
use crate::affine::dma::Transfer;
use crate::affine::expand::build;
use crate::affine::*;
use crate::memref;

pub(super) fn access(c: &mut Converter<'_>, op: OpId) -> Option<()> {
    /// The memref of `$op`, and the values of its indices.
    macro_rules! place {
        ($op:ident) => {
            place!($op, memref, map)
        };
        ($op:ident, $memref:ident, $map:ident) => {{
            let (map, operands) = ($op.$map(c), $op.indices(c).to_vec());
            ($op.$memref(c), results(c, map, &operands)?)
        }};
    }
    if let Some(op) = c.cast::<LoadOp>(op) {
        let (buffer, indices) = place!(op);
        let new = memref::LoadOp::new(c, buffer, &indices);
        return replace(c, op, new);
    } else if let Some(op) = c.cast::<StoreOp>(op) {
        let (value, (buffer, indices)) = (op.value(c), place!(op));
        let new = memref::StoreOp::new(c, value, buffer, &indices);
        return replace(c, op, new);
    } else if let Some(op) = c.cast::<PrefetchOp>(op) {
        let (is_write, locality, is_data) =
            (op.is_write(c), op.locality_hint(c), op.is_data_cache(c));
        let (buffer, indices) = place!(op);
        let new = memref::PrefetchOp::new(c, buffer, &indices, is_write, locality, is_data);
        return replace(c, op, new);
    } else if let Some(op) = c.cast::<DmaWaitOp>(op) {
        let (count, (tag, indices)) = (op.num_elements(c), place!(op, tag, tag_map));
        let new = memref::DmaWaitOp::new(c, tag, &indices, count);
        c.remove_attribute(op.id(), "tag_map");
        return replace(c, op, new);
    }
    #[cfg(feature = "vector")]
    if let Some(op) = c.cast::<VectorLoadOp>(op) {
        let (ty, (buffer, indices)) = (c.type_of(op.result(c)), place!(op));
        let new = crate::vector::LoadOp::new(c, buffer, &indices, ty);
        return replace(c, op, new);
    } else if let Some(op) = c.cast::<VectorStoreOp>(op) {
        let (value, (buffer, indices)) = (op.value(c), place!(op));
        let new = crate::vector::StoreOp::new(c, value, buffer, &indices);
        return replace(c, op, new);
    }
    let op = c.cast(op)?;
    dma_start(c, op)
}

fn dma_start(c: &mut Converter<'_>, op: DmaStartOp) -> Option<()> {
    let Transfer { accesses, numbers } = Transfer::of(c, op)?;
    let accesses = accesses
        .into_iter()
        .map(|(buffer, map, inputs)| (buffer, map.clone(), inputs.to_vec()));
    let (accesses, numbers, mut operands) =
        (Vec::from_iter(accesses), numbers.to_vec(), Vec::new());
    // In `memref`, the number of elements comes before the tag.
    for ((buffer, map, inputs), after) in
        accesses
            .into_iter()
            .zip([&[], &numbers[..1], &numbers[1..]])
    {
        operands.push(buffer);
        operands.extend(build(c, &map.results, map.dimensions, &inputs)?);
        operands.extend(after);
    }
    let new = memref::DmaStartOp::new(c, &operands);
    for name in ["src_map", "dst_map", "tag_map"] {
        c.remove_attribute(op.id(), name);
    }
    replace(c, op, new)
}
