//! The pass `sccp`.
//!
//! Invariant: it knows no op. Each op's `fold` and `choose` hooks are asked, while its operands
//! read as the constants that they have been found to be.

use super::Pass;
use crate::dataflow::{Forward, Graph, Lattice, Solution, Solver};
use crate::rewrite::{Constants, materialize};
use crate::support::intern::Marks;
use crate::{
    Attribute, Builder, Diagnostics, FoldResult, Ir, OpId, OpName, Order, RegionId, Traits, Value,
};

/// Sparse conditional constant propagation, across blocks, regions and calls. It replaces values by
/// constants, and erases the ops that are then dead. It leaves branches to `canonicalize`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Sccp;

impl Pass for Sccp {
    fn name(&self) -> &'static str {
        "sccp"
    }

    fn description(&self) -> &'static str {
        "Replace the values that are constant on every path that can run"
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(*self))
    }

    fn run(&mut self, ir: &mut Ir, root: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let (graph, mut folding) = (Graph::of(ir, root), Folding);
        let mut solver = Solver::new(ir, root, &graph, &mut folding);
        while let Some(op) = solver.next(ir) {
            for index in 0..ir.operands(op).len() {
                let operand = ir.operands(op)[index];
                if let Some(&Known::Constant(constant, _)) = solver.fact(operand) {
                    ir.assumed.insert(operand, constant);
                }
            }
            solver.visit(ir, op);
            // Clearing a table takes as long as it has ever been large.
            for index in 0..ir.operands(op).len() {
                let operand = ir.operands(op)[index];
                ir.assumed.remove(&operand);
            }
        }
        let solution = solver.finish();
        for region in ir.regions(root).to_vec() {
            replace_constants(ir, region, &solution);
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Known {
    /// With an op whose dialect can build it.
    Constant(Attribute, OpName),
    Varies,
}

impl Lattice for Known {
    fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Constant(a, _), Self::Constant(b, _)) if a == b => *self,
            _ => Self::Varies,
        }
    }
}

struct Folding;

impl Forward for Folding {
    type Fact = Known;

    fn unknown(&mut self, _: &Ir, _: Value) -> Known {
        Known::Varies
    }

    fn transfer(&mut self, ir: &Ir, op: OpId, operands: &[Known], results: &mut [Known]) {
        // In another symbol table, the same reference names another symbol.
        let known = |constant: Option<Attribute>| match constant {
            Some(constant) if !constant.extent(ir).has(Marks::SYMBOL) => {
                Known::Constant(constant, ir.op_name(op))
            }
            _ => Known::Varies,
        };
        if ir.has_traits(op, Traits::CONSTANT_LIKE) {
            return results.fill(known(ir.constant(ir.results(op)[0])));
        }
        let Some(folded) = ir
            .fold(op)
            .filter(|folded| folded.results().len() == results.len())
        else {
            return;
        };
        for (index, (fact, &folded)) in results.iter_mut().zip(folded.results()).enumerate() {
            *fact = match folded {
                FoldResult::Constant(constant) => known(Some(constant)),
                FoldResult::Value(value)
                    if ir.type_of(value) != ir.type_of(ir.results(op)[index]) =>
                {
                    Known::Varies
                }
                FoldResult::Value(value) if ir.operands(op).get(index) == Some(&value) => {
                    operands[index]
                }
                FoldResult::Value(value) => {
                    match ir.operands(op).iter().position(|&own| own == value) {
                        Some(position) => operands[position],
                        None => known(ir.constant(value)),
                    }
                }
            };
        }
    }
}

fn replace_constants(ir: &mut Ir, scope: RegionId, solution: &Solution<Known>) {
    let (ops, mut constants) = (
        Vec::from_iter(ir.walk_region(scope, Order::Pre)),
        Constants::new(scope),
    );
    let nested = ops.iter().flat_map(|&op| ir.regions(op)).chain([&scope]);
    let blocks = Vec::from_iter(nested.flat_map(|&region| ir.blocks(region)));
    let mut made = Vec::new();
    let mut replace = |builder: &mut Builder<'_>, constants: &mut Constants, value: Value| {
        let Some(&Known::Constant(constant, near)) = solution.fact(value) else {
            return false;
        };
        let ty = builder.type_of(value);
        if builder.is_used(value)
            && let Some(op) = materialize(builder, near, constant, ty)
        {
            let new = builder.results(op)[0];
            builder.replace_all_uses(value, new);
            constants.add(builder, op);
            made.push(op);
        }
        true
    };
    let mut replaced = Vec::new();
    for op in ops {
        if ir.has_traits(op, Traits::CONSTANT_LIKE) {
            constants.add(ir, op);
            replaced.push(op);
            continue;
        }
        for result in ir.results(op).to_vec() {
            if replace(&mut Builder::before(ir, op), &mut constants, result)
                && replaced.last() != Some(&op)
            {
                replaced.push(op);
            }
        }
    }
    for block in blocks {
        for argument in ir.arguments(block).to_vec() {
            let location = ir.value_location(argument);
            replace(
                &mut Builder::at_start(ir, block).with_location(location),
                &mut constants,
                argument,
            );
        }
    }
    // Constants come last, since they may have been hoisted past their users.
    let (late, early): (Vec<_>, Vec<_>) = (replaced.into_iter().chain(made))
        .filter(|&op| !ir.is_erased(op))
        .partition(|&op| ir.has_traits(op, Traits::CONSTANT_LIKE));
    for op in early.into_iter().rev().chain(late) {
        if !ir.is_erased(op) && ir.is_dead(op) {
            // An unreachable block may use a value from inside the op, which then stays.
            let _ = ir.try_erase(&[op], &[]);
        }
    }
}
