//! The rules of `tf_executor` that its spec leaves to hooks.
//!
//! Invariant: messages, and the order in which rules are tried, are TensorFlow's. A terminator is
//! verified after its parent, so the parent reads it without casting it.

use ods_ir::hooks::{Predicate, Verify};
use ods_ir::{Diagnostic, Dialect, Ir, OpId, Type};

use super::structure::{is_control, split_controls};
use super::{
    Broadcasts, ControlLast, FetchOp, GraphOp, IslandOp, MergeOp, NextIterationSinkOp,
    NextIterationSourceOp, SwitchNOp, TfExecutor, YieldOp,
};
use crate::tf_type::{broadcast_compatible, broadcast_compatible_without_subtypes, referent};

impl Predicate for ControlLast {
    fn holds(self, ir: &Ir, op: OpId) -> Result<bool, Diagnostic> {
        let (data, rest) = split_controls(ir, ir.operands(op));
        match rest.iter().position(|&value| !is_control(ir, value)) {
            Some(offset) => {
                let index = data.len() + offset;
                let message = format!("found non-control operand #{index} after control operand");
                Err(ir.op_error(op, message))
            }
            None => Ok(true),
        }
    }
}

impl Predicate for Broadcasts {
    fn holds(self, ir: &Ir, _: OpId) -> Result<bool, Diagnostic> {
        let (from, to) = (ir.type_of(self.from), ir.type_of(self.to));
        Ok(from.is_shaped(ir) && to.is_shaped(ir) && broadcast_compatible(ir, from, to))
    }
}

impl Verify for GraphOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let mut last = self.id();
        for node in ir.ops(self.block(ir)) {
            if ir.op_name(node).dialect(ir) != TfExecutor::NAME {
                return Err(ir.op_error(node, "unallowed inside a tf_executor.graph region"));
            }
            if ir.is::<GraphOp>(node) {
                return Err(
                    ir.op_error(node, "unallowed directly inside another tf_executor.graph")
                );
            }
            last = node;
        }
        let fail = |message: &str| Err(ir.op_error(last, message));
        if !ir.is::<FetchOp>(last) {
            return fail("invalid tf_executor.graph terminator, fetch expected");
        }
        let (results, fetches) = (self.results(ir), ir.operands(last));
        let (data, _) = split_controls(ir, fetches);
        if fetches.len() < results.len() {
            return fail("does not have enough operands to cover the graph returned values");
        }
        for (index, &fetched) in data.iter().enumerate() {
            let Some(&result) = results.get(index) else {
                return fail(&format!(
                    "operand #{index} does not have a graph results to bind"
                ));
            };
            let (result, fetched) = (ir.type_of(result), ir.type_of(fetched));
            if result != fetched {
                let (result, fetched) = (result.display(ir), fetched.display(ir));
                return fail(&format!(
                    "operand #{index} type mismatch graph results ('{result}' != '{fetched}')"
                ));
            }
        }
        if data.len() < results.len() {
            let index = data.len();
            return fail(&format!(
                "operand #{index} is a control type, can't be bound to a graph result"
            ));
        }
        Ok(())
    }
}

impl Verify for IslandOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        if !ir.arguments(self.block(ir)).is_empty() {
            return Err(ir.op_error(self.id(), "expects body without any arguments"));
        }
        let last = ir.last_op(self.block(ir)).unwrap_or(self.id());
        let fail = |message: &str| Err(ir.op_error(last, message));
        if !ir.is::<YieldOp>(last) {
            return fail("invalid tf_executor.island terminator, yield expected");
        }
        let (yielded, outputs) = (ir.operands(last), self.outputs(ir));
        if yielded.len() != outputs.len() {
            let (yielded, outputs) = (yielded.len(), outputs.len());
            return fail(&format!(
                "has {yielded} operand, but island returns {outputs}"
            ));
        }
        let mut pairs = yielded.iter().zip(outputs);
        if let Some(index) = pairs.position(|(&a, &b)| ir.type_of(a) != ir.type_of(b)) {
            return fail(&format!("operand #{index} type mismatch island results"));
        }
        match outputs.iter().position(|&output| is_control(ir, output)) {
            Some(index) => fail(&format!("unexpected control type for operand #{index}")),
            None => Ok(()),
        }
    }
}

impl Verify for SwitchNOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let (declared, outputs) = (self.num_outs(ir), self.outputs(ir));
        if usize::try_from(declared) != Ok(outputs.len()) {
            let found = outputs.len();
            let message = format!("expect `num_outs` ({declared}) results but got {found}");
            return Err(ir.op_error(self.id(), message));
        }
        let data = ir.type_of(self.data(ir));
        verify_tensor(ir, self.id(), "data operand", data)?;
        for &output in split_controls(ir, outputs).0 {
            let output = ir.type_of(output);
            verify_tensor(ir, self.id(), "outputs", output)?;
            let rule = "data operand to be broadcastable with all output types";
            verify_forwarding(ir, self.id(), data, output, rule)?;
        }
        Ok(())
    }
}

impl Verify for MergeOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let inputs = match split_controls(ir, self.inputs_and_control(ir)) {
            ([], []) => return Err(ir.op_error(self.id(), "expects at least one operand")),
            ([], _) => return Err(ir.op_error(self.id(), "expects a non-control input")),
            (inputs, _) => inputs,
        };
        let output = ir.type_of(self.output(ir));
        for &input in inputs {
            let input = ir.type_of(input);
            verify_tensor(ir, self.id(), "data operands", input)?;
            let rule = "all operands to be broadcastable with output type";
            verify_forwarding(ir, self.id(), input, output, rule)?;
        }
        Ok(())
    }
}

fn verify_tensor(ir: &Ir, op: OpId, role: &str, ty: Type) -> Result<(), Diagnostic> {
    if ty.is_tensor(ir) {
        return Ok(());
    }
    let ty = ty.display(ir);
    Err(ir.op_error(
        op,
        format!("expects {role} to have tensor type but got '{ty}'"),
    ))
}

/// Checks that a tensor may leave the op as `output`: it may lose a ref, but not gain one.
fn verify_forwarding(
    ir: &Ir,
    op: OpId,
    input: Type,
    output: Type,
    broadcast_rule: &str,
) -> Result<(), Diagnostic> {
    let is_ref = |ty: Type| {
        ty.element_type(ir)
            .and_then(|element| referent(ir, element))
            .is_some()
    };
    let broken = if is_ref(output) && !is_ref(input) {
        "same operand and output element type"
    } else if !broadcast_compatible_without_subtypes(ir, input, output) {
        broadcast_rule
    } else {
        return Ok(());
    };
    let (input, output) = (input.display(ir), output.display(ir));
    Err(ir.op_error(
        op,
        format!("expects {broken} but got '{input}' vs '{output}'"),
    ))
}

impl Verify for NextIterationSourceOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let mut users = ir.users(self.token(ir));
        let message = match (users.next(), users.next()) {
            (Some(user), None) if ir.is::<NextIterationSinkOp>(user) => return Ok(()),
            (Some(_), None) => "token should be consumed by a sink op",
            _ => "expects a single user for produced token",
        };
        Err(ir.op_error(self.id(), message))
    }
}

impl Verify for NextIterationSinkOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        const SOURCE: &str = <NextIterationSourceOp as ods_ir::Op>::NAME;
        let fail = |message: String| Err(ir.op_error(self.id(), message));
        let Some(producer) = ir.defining_op(self.token(ir)) else {
            return fail(format!(
                "expects a token directly produced by a {SOURCE} op: "
            ));
        };
        let Some(source) = ir.cast::<NextIterationSourceOp>(producer) else {
            return fail(format!("expects a token produced by a {SOURCE} op: "));
        };
        let (input, output) = (ir.type_of(self.input(ir)), ir.type_of(source.output(ir)));
        if input != output {
            let (input, output) = (input.display(ir), output.display(ir));
            return fail(format!(
                "input type '{input}' mismatch the {SOURCE} output type: '{output}'"
            ));
        }
        Ok(())
    }
}
