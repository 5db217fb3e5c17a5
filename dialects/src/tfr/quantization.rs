//! Works out the steps of quantization where their types and operands are known.

use ods_ir::hooks::Canonicalize;
use ods_ir::rewrite::Rewriter;
use ods_ir::{Attribute, Builder, Ir, OpId, Type, Value};

use super::canonicalize::dense;
use super::{
    BuildListOp, CallOp, CastOp, ConstantTensorOp, QuantActRangeOp, QuantQParamOp, QuantRawDataOp,
    QuantRescaleOp, QuantScaleFactorOp, cast, constant, element, is_quantized, members,
    tensor_type, tf, uncast,
};
use crate::quant::UniformType;

/// The most scales that a splat is spelled out to.
const MAX_SCALES: u64 = 1 << 24;

/// The quantized tensor that `value` is a cast of.
fn quantized(ir: &Ir, value: Value) -> Option<Value> {
    uncast(ir, value).filter(|&tensor| is_quantized(ir, ir.type_of(tensor)))
}

/// The value that was cast to a quantized tensor and back to give `value`.
fn before_quantizing(ir: &Ir, value: Value) -> Option<Value> {
    let raw = ir.defined_by::<CastOp>(quantized(ir, value)?)?.arg(ir);
    (ir.type_of(raw) == ir.type_of(value)).then_some(raw)
}

impl Canonicalize for QuantRawDataOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let (ir, input): (&Ir, _) = (rewriter, self.input(rewriter));
        let ty = ir.type_of(input);
        if let Some(members) = members(ir, input) {
            let raw = members.iter().map(|&member| before_quantizing(ir, member));
            let Some(raw) = raw.collect::<Option<Vec<_>>>() else {
                return false;
            };
            rewriter.replace_with_new(|builder| BuildListOp::new(builder, &raw, ty));
            return true;
        }
        let is_argument =
            quantized(ir, input).is_some_and(|tensor| ir.defining_op(tensor).is_none());
        let raw = if is_argument {
            Some(input)
        } else {
            before_quantizing(ir, input)
        };
        let Some(raw) = raw.filter(|&raw| raw != self.output(ir)) else {
            return false;
        };
        rewriter.replace_with_value(raw);
        true
    }
}

/// Replaces the results of `op` by casts of constants.
fn replace_with_constants(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    constants: Option<Vec<Attribute>>,
) -> bool {
    let Some(constants) = constants else {
        return false;
    };
    let made = constants
        .into_iter()
        .map(|elements| tf::constant(rewriter, op, elements));
    let Some(tensors) = made.collect::<Option<Vec<_>>>() else {
        return false;
    };
    let ty = tensor_type(rewriter);
    let values = Vec::from_iter(tensors.into_iter().map(|tensor| cast(rewriter, tensor, ty)));
    rewriter.replace_op(op, &values);
    true
}

impl QuantQParamOp {
    fn parameters(self, ir: &Ir) -> Option<Vec<Attribute>> {
        let uniform = UniformType::cast(ir, element(ir, uncast(ir, self.input(ir))?)?)?;
        let grid = Some(uniform.grid(ir))
            .filter(|grid| grid.len() <= 1 && uniform.block_sizes(ir).is_empty())?;
        let scales = uniform
            .scales(ir)
            .into_iter()
            .map(|scale| Attribute::float(ir, Type::F32, scale));
        let zero_points = uniform
            .zero_points(ir)
            .into_iter()
            .map(|point| i32_constant(ir, point));
        let zero_points = zero_points.collect::<Option<Vec<_>>>()?;
        Some(vec![
            dense(ir, &grid, &Vec::from_iter(scales))?,
            dense(ir, &grid, &zero_points)?,
        ])
    }
}

fn i32_constant(ir: &Ir, value: i64) -> Option<Attribute> {
    Some(Attribute::integer(
        ir,
        Type::I32,
        i32::try_from(value).ok()?.into(),
    ))
}

impl Canonicalize for QuantQParamOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let parameters = self.parameters(rewriter);
        replace_with_constants(rewriter, self.id(), parameters)
    }
}

impl QuantScaleFactorOp {
    fn factor(self, ir: &Ir) -> Option<Attribute> {
        let out_scale = ir.constant(self.out_scale(ir))?.as_f64(ir)?;
        let &[input, filter] = members(ir, self.in_scales(ir))? else {
            return None;
        };
        let [input, filter] = [input, filter]
            .map(|scale| tf::constant_value(ir, uncast(ir, scale)?)?.as_dense_elements(ir));
        let (input, filter) = (
            input.filter(|scale| scale.len() == 1)?,
            filter.filter(|all| all.len() <= MAX_SCALES)?,
        );
        let shape = filter.ty().shape(ir).filter(|shape| shape.len() <= 1)?;
        let input = input.values::<f32>(ir)?.next()?;
        let factors = filter
            .values::<f32>(ir)?
            .map(|scale| Attribute::float(ir, Type::F32, f64::from(input * scale) / out_scale));
        dense(ir, shape, &Vec::from_iter(factors))
    }
}

impl Canonicalize for QuantScaleFactorOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let factor = self.factor(rewriter).map(|factor| vec![factor]);
        replace_with_constants(rewriter, self.id(), factor)
    }
}

fn call(builder: &mut Builder<'_>, callee: &str, arguments: &[Value]) -> Value {
    let ty = tensor_type(builder);
    CallOp::new(builder, callee, arguments, &[ty]).outs(builder)[0]
}

impl Canonicalize for QuantRescaleOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let zero_point = rewriter
            .constant(self.zp(rewriter))
            .and_then(|point| dense(rewriter, &[], &[point]));
        let Some(zero_point) =
            zero_point.and_then(|point| tf::constant(rewriter, self.id(), point))
        else {
            return false;
        };
        let (input, scale, ty) = (
            self.input(rewriter),
            self.scale(rewriter),
            tensor_type(rewriter),
        );
        let builder: &mut Builder<'_> = rewriter;
        let zero_point = cast(builder, zero_point, ty);
        let [real, integer, truncate] = [
            Attribute::of_type(builder, Type::F32),
            Attribute::of_type(builder, Type::I32),
            Attribute::FALSE,
        ]
        .map(|value| constant(builder, value).expect("types and booleans are constants"));
        let input = call(builder, "tf__cast", &[input, real, truncate]);
        let scaled = call(builder, "tf__mul", &[input, scale]);
        let rounded = call(builder, "tf__round", &[scaled]);
        let zero_point = call(builder, "tf__cast", &[zero_point, real, truncate]);
        let shifted = call(builder, "tf__add", &[rounded, zero_point]);
        let output = call(builder, "tf__cast", &[shifted, integer, truncate]);
        rewriter.replace_with_value(output);
        true
    }
}

impl QuantActRangeOp {
    fn bounds(self, ir: &Ir) -> Option<[i64; 2]> {
        let scale = ir
            .constant(self.scale(ir))?
            .as_f64(ir)
            .filter(|&scale| scale > 0.0)?;
        let zero_point = ir.constant(self.zp(ir))?.as_i64(ir)?;
        let quantize = |real: f64| {
            ((real / scale).round() as i64)
                .saturating_add(zero_point)
                .clamp(-128, 127)
        };
        Some(match ir.constant(self.act(ir))?.as_str(ir)? {
            "NONE" => [-128, 127],
            "RELU" => [quantize(0.0), 127],
            "RELU6" => [quantize(0.0), quantize(6.0)],
            "RELU_N1_TO_1" => [quantize(-1.0), quantize(1.0)],
            _ => return None,
        })
    }

    /// Replaces the range of a known activation by its bounds.
    pub(super) fn decompose(rewriter: &mut Rewriter<'_>, op: Self) -> bool {
        let Some(bounds) = op.bounds(rewriter) else {
            return false;
        };
        let ty = tensor_type(rewriter);
        let tensors = bounds.map(|bound| {
            let bound = Attribute::integer(rewriter, Type::I32, bound);
            let bound = constant(rewriter, bound).expect("an integer is a constant");
            ConstantTensorOp::new(rewriter, bound, ty).out(rewriter)
        });
        rewriter.replace_op(op.id(), &tensors);
        true
    }
}
