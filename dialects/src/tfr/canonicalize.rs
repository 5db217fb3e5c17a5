//! Removes the casts and the constants of `tfr` where builtin tensors can stand for them.
//!
//! Invariant: no value changes its type for a user that may care.

use ods_ir::builtin::UnrealizedConversionCastOp;
use ods_ir::hooks::Canonicalize;
use ods_ir::rewrite::Rewriter;
use ods_ir::{Attribute, Builder, DenseElements, Ir, Type, Value};

use super::{CastOp, ConstantTensorOp, GetShapeOp, cast, element, is_quantized, tf, uncast};
use crate::shape::ShapeOfOp;

impl Canonicalize for GetShapeOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let Some(tensor) = uncast(rewriter, self.arg(rewriter)) else {
            return false;
        };
        let ty = rewriter.type_of(self.out(rewriter));
        rewriter.replace_with_new(|builder| ShapeOfOp::new(builder, tensor, ty));
        true
    }
}

/// A tensor of these numbers, which must all have one type.
pub(super) fn dense(ir: &Ir, shape: &[i64], numbers: &[Attribute]) -> Option<Attribute> {
    let element = numbers.first()?.ty(ir)?;
    let is_number = |number: &Attribute| {
        number.ty(ir) == Some(element)
            && (number.as_integer(ir).is_some() || number.as_f64(ir).is_some())
    };
    numbers.iter().all(is_number).then_some(())?;
    let elements = DenseElements::new(ir, Type::tensor(ir, shape, element), numbers)?;
    Some(Attribute::dense(ir, elements))
}

/// The tensor that a number, an array of numbers or a vector stands for.
fn as_tensor(ir: &Ir, value: Attribute) -> Option<Attribute> {
    if let Some(vector) = value.as_dense_elements(ir).map(DenseElements::ty) {
        return value.reshaped(
            ir,
            Type::tensor(ir, vector.shape(ir)?, vector.element_type(ir)?),
        );
    }
    match value.as_array(ir) {
        Some(numbers) => dense(ir, &[numbers.len() as i64], numbers),
        None => dense(ir, &[], &[value]),
    }
}

/// Whether a `tfr.cast` can convert between `ty` and a `tfr` tensor. The spec's constraint decides.
pub(super) fn can_cast(ir: &mut Ir, ty: Type) -> bool {
    let builder = &mut Builder::new(ir);
    let source = UnrealizedConversionCastOp::new(builder, &[], &[ty]);
    let value = source.outputs(builder)[0];
    let trial = CastOp::new(builder, value, ty).id();
    let is_valid = ir.verify(trial).is_ok();
    ir.erase_op(trial);
    ir.erase_op(source.id());
    is_valid
}

impl Canonicalize for ConstantTensorOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let (out, value) = (self.out(rewriter), rewriter.constant(self.arg(rewriter)));
        let Some(elements) = value.and_then(|value| as_tensor(rewriter, value)) else {
            return false;
        };
        let (made, wanted) = (
            elements.ty(rewriter).unwrap_or(Type::NONE),
            rewriter.type_of(out),
        );
        if made != wanted && (wanted.is_tensor(rewriter) || !can_cast(rewriter, made)) {
            return false;
        }
        let Some(mut tensor) = tf::constant(rewriter, self.id(), elements) else {
            return false;
        };
        if made != wanted {
            tensor = cast(rewriter, tensor, wanted);
        }
        rewriter.replace_with_value(tensor);
        true
    }
}

impl CastOp {
    /// What can stand for a cast back to a builtin tensor, of `original`.
    fn shortcut(self, builder: &mut Builder<'_>, original: Value) -> Option<Value> {
        let (middle, out) = (self.arg(builder), self.out(builder));
        let (from, to) = (builder.type_of(original), builder.type_of(out));
        // In a graph region, a cast may lead back to itself.
        if !to.is_tensor(builder)
            || is_quantized(builder, builder.type_of(middle))
            || is_quantized(builder, to)
            || original == out
        {
            return None;
        }
        let from_element = element(builder, original)?;
        if element(builder, out) != Some(from_element) && !is_quantized(builder, from) {
            let reshaped = to.with_element_type(builder, from_element);
            let reshaped = cast(builder, middle, reshaped);
            return Some(tf::cast(builder, reshaped, to));
        }
        let takes_any_tensor = |user| !builder.is_registered(user) || builder.is::<CastOp>(user);
        match (from.shape(builder), to.shape(builder)) {
            _ if from == to => Some(original),
            // Only a cast says that the stored integers are meant.
            _ if is_quantized(builder, from) => None,
            (_, None) if builder.users(out).all(takes_any_tensor) => Some(original),
            (_, None) => Some(tf::cast(builder, original, to)),
            (None, Some(_)) => tf::ensure_shape(builder, original, to),
            (Some(_), Some(_)) => None,
        }
    }
}

impl Canonicalize for CastOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let original = uncast(rewriter, self.arg(rewriter));
        let Some(value) = original.and_then(|original| self.shortcut(rewriter, original)) else {
            return false;
        };
        rewriter.replace_with_value(value);
        true
    }
}
