//! The `tfr` dialect: TensorFlow ops defined as compositions of other ops.
//!
//! The folds here need nothing from the `tf` or `quant` dialects, which stay unregistered.

mod signature;

use ods_ir::hooks::{Fold, Verify};
use ods_ir::{Attribute, Diagnostic, Folded, Ir, Type, Value};

/// The `tfr` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tfr/tfr.ods")]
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
