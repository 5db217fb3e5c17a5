//! The checks that follow from `call`, `flow` and `MatchesSignature`, in MLIR's words.

use crate::meaning::{Call, Destination, FlowEdge};
use crate::{Diagnostic, Ir, OpId, Traits, Type, Value};

type Checked = Result<(), Diagnostic>;

/// The types of a function's inputs and results.
pub(super) type Signature<'a> = (&'a [Type], &'a [Type]);

/// The place of the first value that has another type than `types` says.
fn first_mismatch(ir: &Ir, values: &[Value], types: &[Type]) -> Option<usize> {
    let mut pairs = values.iter().zip(types);
    pairs.position(|(&value, &ty)| ir.type_of(value) != ty)
}

/// The op returns what the signature of the function around it says.
pub(crate) fn matches_signature(ir: &Ir, op: OpId) -> Checked {
    let function = ir
        .parent_op(op)
        .filter(|&parent| ir.has_traits(parent, Traits::FUNCTION_LIKE));
    let Some((function, (_, results))) =
        function.and_then(|found| Some((found, ir.signature(found)?)))
    else {
        return Ok(());
    };
    let (operands, name) = (ir.operands(op), || {
        ir.symbol_name(function).unwrap_or_default()
    });
    if operands.len() != results.len() {
        let (given, name, wanted) = (operands.len(), name(), results.len());
        let message =
            format!("has {given} operands, but enclosing function (@{name}) returns {wanted}");
        return Err(ir.op_error(op, message));
    }
    let Some(index) = first_mismatch(ir, operands, results) else {
        return Ok(());
    };
    let (given, wanted) = (
        ir.type_of(operands[index]).display(ir),
        results[index].display(ir),
    );
    let message = format!(
        "type of return operand {index} ('{given}') doesn't match function result type \
         ('{wanted}') in function @{}",
        name()
    );
    Err(ir.error_at(op, message))
}

/// The op calls a function, with the arguments and results of its `signature`.
pub(super) fn call(ir: &Ir, op: OpId, call: &Call, signature: Option<Signature<'_>>) -> Checked {
    let Some((inputs, outputs)) = signature else {
        let name = match call.callee.as_symbol_ref(ir) {
            Some((root, [])) => String::from_utf8_lossy(root.as_bytes(ir).unwrap_or_default()),
            _ => call.callee.display(ir).to_string().into(),
        };
        return Err(ir.op_error(op, format!("'{name}' does not reference a valid function")));
    };
    let (operands, results) = (
        &ir.operands(op)[call.operands.clone()],
        &ir.results(op)[call.results.clone()],
    );
    if operands.len() != inputs.len() {
        return Err(ir.op_error(op, "incorrect number of operands for callee"));
    }
    if let Some(index) = first_mismatch(ir, operands, inputs) {
        let (given, wanted) = (
            ir.type_of(operands[index]).display(ir),
            inputs[index].display(ir),
        );
        let message = format!(
            "operand type mismatch: expected operand type '{wanted}', but provided '{given}' \
             for operand number {index}"
        );
        return Err(ir.op_error(op, message));
    }
    if results.len() != outputs.len() {
        return Err(ir.op_error(op, "incorrect number of results for callee"));
    }
    let Some(index) = first_mismatch(ir, results, outputs) else {
        return Ok(());
    };
    let list = |types: &[Type]| {
        let quoted = types.iter().map(|ty| format!("'{}'", ty.display(ir)));
        quoted.collect::<Vec<_>>().join(", ")
    };
    let (given, wanted) = (list(&ir.types_of(results)), list(outputs));
    Err(ir
        .op_error(op, format!("result type mismatch at index {index}"))
        .with_note(ir.location(op), format!("      op result types: {given}"))
        .with_note(ir.location(op), format!("function result types: {wanted}")))
}

/// Along each edge, the values that are handed on agree with those that they become.
pub(crate) fn flow(ir: &Ir, op: OpId) -> Checked {
    if ir.flow_agrees(op) {
        return Ok(());
    }
    let edges = ir.flow(op).map(|flow| flow.edges).unwrap_or_default();
    let is_wrong =
        |edge: &&FlowEdge| edge.is_checked && !ir.agree_in_types(&edge.sources, &edge.targets);
    let Some(wrong) = edges.iter().find(is_wrong) else {
        return Ok(());
    };
    simple_loop(ir, op, &edges).map_err(|message| ir.op_error(op, message))?;
    Err(edge_error(ir, op, wrong))
}

/// Names the fault of a loop that carries one list of values, in the terms of such loops.
fn simple_loop(ir: &Ir, op: OpId, edges: &[FlowEdge]) -> Result<(), String> {
    let find = |is_start: bool, is_exit: bool| {
        edges.iter().find(|edge| {
            edge.operands.is_some()
                && (edge.origin == op) == is_start
                && (edge.destination == Destination::Results) == is_exit
        })
    };
    let ([_], Some(enter), Some(again), Some(exit)) = (
        ir.regions(op),
        find(true, false),
        find(false, false),
        find(false, true),
    ) else {
        return Ok(());
    };
    if enter.targets != again.targets {
        return Ok(());
    }
    let carried = ("region iter_arg", &enter.targets);
    let mut pairs = vec![(("init", &enter.sources), carried)];
    // A yield of nothing is left to the check of its edge.
    if !again.sources.is_empty() {
        pairs.push((carried, ("yielded value", &again.sources)));
    }
    for ((first, a), (second, b)) in &pairs {
        if a.len() != b.len() {
            return Err(format!(
                "different number of {first}s and {second}s: {} != {}",
                a.len(),
                b.len()
            ));
        }
    }
    let indices = 0..enter.targets.len();
    let inner = indices
        .clone()
        .flat_map(|index| pairs.iter().map(move |&pair| (index, pair)));
    let outer = indices.map(|index| (index, (carried, ("loop result", &exit.targets))));
    for (index, ((first, a), (second, b))) in inner.chain(outer) {
        if let (Some(&a), Some(&b)) = (a.get(index), b.get(index))
            && ir.type_of(a) != ir.type_of(b)
        {
            let (a, b) = (ir.type_of(a).display(ir), ir.type_of(b).display(ir));
            return Err(format!(
                "{index}-th {first} and {index}-th {second} have different type: '{a}' != '{b}'"
            ));
        }
    }
    Ok(())
}

fn edge_error(ir: &Ir, op: OpId, edge: &FlowEdge) -> Diagnostic {
    let (given, wanted) = (&edge.sources, ir.types_of(&edge.targets));
    let problem = match first_mismatch(ir, given, &wanted).filter(|_| given.len() == wanted.len()) {
        Some(index) => format!(
            "successor operand type #{index} '{}' should match successor input type #{index} '{}'",
            ir.type_of(given[index]).display(ir),
            wanted[index].display(ir)
        ),
        None => format!(
            "region branch point has {} operands, but region successor needs {} inputs",
            given.len(),
            wanted.len()
        ),
    };
    let from = match edge.origin == op {
        true => "parent".to_owned(),
        false => format!("Operation {}", ir.name(edge.origin)),
    };
    let mut regions = ir.regions(op).iter();
    let to = regions.position(|&region| edge.destination == Destination::Region(region));
    let to = to.map_or("parent".to_owned(), |index| format!("Region #{index}"));
    ir.op_error(
        op,
        format!("along control flow edge from {from} to {to}: {problem}"),
    )
    .with_note(ir.location(edge.origin), "region branch point")
}
