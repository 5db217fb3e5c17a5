//! The types of the `quant` dialect, which `tfr` reads. MLIR's `quant` ops are not defined.
//!
//! The hooks here check that the stored integers and the scales are in range, in MLIR's words.

mod syntax;

use ods_ir::hooks::VerifyParameters;
use ods_ir::{Context, Float};

/// The `quant` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/quant/quant.ods", local_hooks)]
pub struct Quant;

/// The least and the greatest integer of a storage type, if that is allowed.
fn full_range(signed: bool, width: i64) -> Option<(i64, i64)> {
    (1..=32).contains(&width).then(|| match signed {
        true => (-(1 << (width - 1)), (1 << (width - 1)) - 1),
        false => (0, (1 << width) - 1),
    })
}

fn verify_storage(signed: bool, width: i64, min: i64, max: i64) -> Result<(), String> {
    match full_range(signed, width) {
        None => Err(format!("illegal storage type size: {width}")),
        Some((least, _)) if min < least => Err(format!("illegal storage type minimum: {min}")),
        Some((_, most)) if max > most => Err(format!("illegal storage type maximum: {max}")),
        Some(_) if min >= max => Err(format!(
            "illegal storage min and storage max: ({min}:{max})"
        )),
        Some(_) => Ok(()),
    }
}

impl VerifyParameters for AnyType {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        verify_storage(
            self.signed(ctx),
            self.width(ctx).into(),
            self.min(ctx),
            self.max(ctx),
        )
    }
}

impl VerifyParameters for UniformType {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        verify_storage(
            self.signed(ctx),
            self.width(ctx).into(),
            self.min(ctx),
            self.max(ctx),
        )?;
        let (axes, block_sizes, grid) = (self.axes(ctx), self.block_sizes(ctx), self.grid(ctx));
        if let Some(axis) = axes.iter().find(|&&axis| axis < 0) {
            return Err(format!("illegal quantized dimension: {axis}"));
        }
        if let Some(size) = block_sizes.iter().find(|&&size| size <= 0) {
            return Err(format!("illegal block size: {size}"));
        }
        let is_laid_out = match (axes.len(), block_sizes.len(), grid.len()) {
            (1, 0, rank) => rank == 1,
            (axes, _, 0) if axes > 0 => false,
            (axes, sizes, rank) => axes == sizes && rank <= syntax::MAX_RANK,
        };
        let count = grid.iter().try_fold(1_usize, |count, &size| {
            count.checked_mul(size.try_into().ok()?)
        });
        let scales = self.scales(ctx);
        if !is_laid_out
            || scales.is_empty()
            || count != Some(scales.len())
            || count != Some(self.zero_points(ctx).len())
        {
            return Err(
                "the scales and zero points do not match the quantized dimensions".to_owned(),
            );
        }
        let kind = self.expressed(ctx).as_float(ctx);
        let is_held = |scale| {
            kind.map(|kind| Float::from_f64(kind, scale).to_f64())
                .is_some_and(|held| held > 0.0 && held.is_finite())
        };
        match scales.into_iter().find(|&scale| !is_held(scale)) {
            Some(scale) => Err(format!("scale {scale:?} out of expressed type range")),
            None => Ok(()),
        }
    }
}

impl VerifyParameters for CalibratedType {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        let (min, max) = (self.min(ctx), self.max(ctx));
        if min < max {
            Ok(())
        } else {
            Err(format!("illegal min and max: ({min:?}:{max:?})"))
        }
    }
}
