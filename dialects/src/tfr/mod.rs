//! The `tfr` dialect: TensorFlow ops defined as compositions of other ops.
//!
//! The `tf` dialect stays unregistered, so its ops are built and matched by name.

mod canonicalize;
pub mod passes;
mod quantization;
mod signature;
mod tf;

use ods_ir::hooks::{Fold, Verify};
use ods_ir::{Attribute, Builder, Diagnostic, Folded, Ir, Type, Value};

use crate::arith;

/// The `tfr` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tfr/tfr.ods", local_hooks)]
pub struct Tfr;

impl Verify for ConstantTensorOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let (from, to) = (ir.type_of(self.arg(ir)), ir.type_of(self.out(ir)));
        let problem = match to.shape(ir) {
            _ if TensorType::cast(ir, to).is_some() => return Ok(()),
            _ if to.element_count(ir).is_none() => "output type should be static and ranked.",
            Some([]) if to.element_type(ir) == Some(from) => return Ok(()),
            Some([]) => "input and output should have the same scalar types.",
            _ if !from.is_vector(ir) => "input can not be converted to an output tensor.",
            shape if shape == from.shape(ir) && to.element_type(ir) == from.element_type(ir) => {
                return Ok(());
            }
            _ => "input and output should have same shape and element type.",
        };
        Err(ir.error_at(self.id(), problem))
    }
}

/// The builtin tensor that `value` is a `tfr.cast` of.
fn uncast(ir: &Ir, value: Value) -> Option<Value> {
    let input = ir.defined_by::<CastOp>(value)?.arg(ir);
    ir.type_of(input).is_tensor(ir).then_some(input)
}

/// The element type of a builtin tensor.
fn element(ir: &Ir, tensor: Value) -> Option<Type> {
    ir.type_of(tensor).element_type(ir)
}

fn is_quantized(ir: &Ir, ty: Type) -> bool {
    ty.element_type(ir)
        .is_some_and(|element| element.dialect(ir) == "quant")
}

/// `!tfr.tensor`, with no keys.
fn tensor_type(ir: &Ir) -> Type {
    TensorType::new(ir, &[])
        .expect("a tensor may have no keys")
        .into()
}

/// `!tfr.tensor_list`, with no keys.
fn list_type(ir: &Ir) -> Type {
    TensorListType::new(ir, &[])
        .expect("a list may have no keys")
        .into()
}

/// Builds a `tfr.cast`.
fn cast(builder: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    CastOp::new(builder, value, ty).out(builder)
}

/// Builds a `tfr.constant` or an `arith.constant`, if either can hold the attribute.
fn constant(builder: &mut Builder<'_>, value: Attribute) -> Option<Value> {
    let op = match value
        .ty(builder)
        .filter(|_| value.as_bytes(builder).is_none())
    {
        Some(_) => arith::ConstantOp::new(builder, value).id(),
        None => ConstantOp::new(builder, value).id(),
    };
    if builder.verify(op).is_err() {
        builder.erase_op(op);
        return None;
    }
    Some(builder.results(op)[0])
}

impl Fold for GetElementTypeOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let element = element(ir, uncast(ir, self.arg(ir))?);
        Some(Attribute::of_type(ir, element.filter(|ty| ty.dialect(ir) != "quant")?).into())
    }
}

impl Fold for EqualOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let same = ir.constant(self.lhs(ir))? == ir.constant(self.rhs(ir))?;
        (ir.type_of(self.result(ir)) == Type::I1).then(|| Attribute::bool(same).into())
    }
}

impl Fold for BuildListOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        AttrType::cast(ir, ir.type_of(self.out(ir)))?;
        let values = self.tensors(ir).iter().map(|&value| ir.constant(value));
        Some(Attribute::array(ir, &values.collect::<Option<Vec<_>>>()?).into())
    }
}

/// The members of `list`, if a `tfr.build_list` makes it.
fn members(ir: &Ir, list: Value) -> Option<&[Value]> {
    Some(ir.defined_by::<BuildListOp>(list)?.tensors(ir))
}

impl Fold for GetLengthOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let length = members(ir, self.tensor_list(ir))?.len();
        Some(Attribute::integer(ir, Type::INDEX, length as i64).into())
    }
}

impl Fold for GetElementOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let index = usize::try_from(ir.constant(self.index(ir))?.as_i64(ir)?).ok()?;
        let member = *members(ir, self.tensor_list(ir))?.get(index)?;
        (ir.type_of(member) == ir.type_of(self.out(ir))).then(|| member.into())
    }
}
