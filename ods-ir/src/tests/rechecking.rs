//! The verifier skips the checks that an op has passed, but only until an edit bears on them.

use std::sync::Arc;

use crate::{Attribute, Context, Ir, Location, NewOp, OpId, OpName, Type, Value};

#[derive(crate::Dialect)]
#[ods(inline = r#"
    dialect gauge;
    op Scale {
        operand input: I32;
        attr factor: I32Attr;
        discardable attr unit: Optional<StrAttr>;
        result output: I32;
    }
"#)]
struct Gauge;

#[test]
fn each_edit_of_a_verified_op_has_it_checked_again() {
    type Edit = fn(&mut Ir, OpId, Value);
    let edits: [Edit; 11] = [
        |ir, op, float| ir.set_operand(op, 0, float),
        |ir, op, float| ir.set_operands(op, &[float]),
        |ir, op, float| ir.replace_all_uses(ir.operands(op)[0], float),
        |ir, op, _| ir.append_operand(op, ir.operands(op)[0]),
        |ir, op, _| ir.erase_operand(op, 0),
        |ir, op, _| ir.retain_operands(op, |_, _| false),
        |ir, op, _| ir.set_type(ir.operands(op)[0], Type::F32),
        |ir, op, _| ir.set_type(ir.results(op)[0], Type::F32),
        |ir, op, _| _ = ir.remove_attribute(op, "factor"),
        |ir, op, _| ir.set_attribute(op, "factor", Attribute::string(ir, "two")),
        |ir, op, _| ir.set_attribute(op, "unit", Attribute::integer(ir, Type::I32, 1)),
    ];
    let mut context = Context::new();
    context.register::<Gauge>();
    let context = Arc::new(context);
    for (index, edit) in edits.into_iter().enumerate() {
        let mut ir = Ir::new(context.clone());
        let block = ir.create_block();
        let [input, float] =
            [Type::I32, Type::F32].map(|ty| ir.add_argument(block, ty, Location::UNKNOWN));
        let operands = [input];
        let new = NewOp::new(OpName::new(&ir, "gauge.scale")).operands(&operands);
        let op = ir.create_op(new.result_types(&[Type::I32]));
        ir.set_attribute(op, "factor", Attribute::integer(&ir, Type::I32, 2));
        ir.verify(op).unwrap();
        assert!(ir.is_checked(op));
        edit(&mut ir, op, float);
        assert!(ir.verify(op).is_err(), "edit {index}");
    }
}
