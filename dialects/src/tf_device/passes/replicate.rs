//! Turns the replicas of a `replicate` into islands.

use ods_ir::pass::{Pass, PassOption};
use ods_ir::{
    Attribute, Builder, DenseElements, Diagnostic, Diagnostics, Ir, Mapping, NewOp, Op, OpId,
    OpName, Order, Type,
};

use super::branches::{Branches, islands_wrapping};
use super::device_name::device_id;
use super::legacy_option;
use crate::func::FuncOp;
use crate::tf_device::structure::block;
use crate::tf_device::{LaunchOp, ReplicateOp};
use crate::tf_executor::IslandOp;

/// The most ops and operands that the replicas in one function may add up to. One line of input
/// can ask for billions.
const MAX_COPIES: usize = 4_000_000;

/// `tf-replicate-to-island`: replaces each island that wraps a `replicate` by an island for each
/// replica, in which device aliases are resolved.
///
/// It fails if the replicas in one function would have more than 4,000,000 ops and operands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplicateToIsland {
    /// If true, the default, each replica stays one island, which the graph fetches if nothing
    /// else uses it. If false, its ops get `_parallel_execution_ids` and an island each.
    pub legacy_graph_export: bool,
}

impl Default for ReplicateToIsland {
    fn default() -> Self {
        Self {
            legacy_graph_export: true,
        }
    }
}

impl Pass for ReplicateToIsland {
    fn name(&self) -> &'static str {
        "tf-replicate-to-island"
    }

    fn description(&self) -> &'static str {
        "Make an island of each replica of a tf_device.replicate"
    }

    fn anchor(&self) -> Option<&'static str> {
        Some(FuncOp::NAME)
    }

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![legacy_option(&mut self.legacy_graph_export)]
    }

    fn run(&mut self, ir: &mut Ir, function: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let mut budget = MAX_COPIES;
        let replicates = islands_wrapping::<ReplicateOp>(ir, function);
        for (number, (island, replicate)) in replicates.into_iter().enumerate() {
            let size: usize = ir
                .walk_region(replicate.body(ir), Order::Pre)
                .map(|op| 1 + ir.operands(op).len())
                .sum();
            let size = size + 1 + island.control_inputs(ir).len();
            let copies = size.saturating_mul(replicate.replica_count(ir));
            budget = budget.checked_sub(copies).ok_or_else(|| {
                let message = format!(
                    "expands past the limit of {MAX_COPIES} ops and operands for one function"
                );
                ir.op_error(replicate.id(), message)
            })?;
            expand(ir, island, replicate, number)?.finish(ir, self.legacy_graph_export);
        }
        Ok(())
    }
}

/// Makes a branch for each replica, and gives the island's users their outputs.
fn expand(
    ir: &mut Ir,
    island: IslandOp,
    replicate: ReplicateOp,
    number: usize,
) -> Result<Branches, Diagnostic> {
    let mut branches = Branches::new(ir, island, replicate.id(), &format!("r{number}"));
    let (body, count) = (replicate.body(ir), replicate.replica_count(ir));
    let ops: Vec<_> = ir.ops(block(ir, body)).collect();
    for index in 0..count {
        let mut mapping = Mapping::new();
        let arguments = ir.arguments(block(ir, body));
        for (&argument, input) in arguments.iter().zip(replicate.replica_inputs(ir, index)) {
            mapping.map_value(argument, input);
        }
        let branch = branches.add(ir, body, |copy| {
            for &op in &ops {
                copy.insert_clone(op, &mut mapping);
            }
        });
        let replica = Replica {
            index,
            devices: replicate.devices(ir),
        };
        for op in ir
            .walk_region(branch.body(ir), Order::Post)
            .collect::<Vec<_>>()
        {
            replica.specialize(ir, op)?;
        }
        for (position, output) in branch.outputs(ir).to_vec().into_iter().enumerate() {
            ir.replace_all_uses(island.outputs(ir)[position * count + index], output);
        }
    }
    Ok(branches)
}

/// What tells one copy of a body from the others.
struct Replica {
    index: usize,
    devices: Option<Attribute>,
}

impl Replica {
    /// The name of the device that an alias means here.
    fn device(&self, ir: &Ir, alias: &str) -> Option<Attribute> {
        self.devices?
            .get(ir, alias)?
            .as_array(ir)?
            .get(self.index)
            .copied()
    }

    fn specialize(&self, ir: &mut Ir, op: OpId) -> Result<(), Diagnostic> {
        if let Some(launch) = ir.cast::<LaunchOp>(op)
            && let Some(device) = self.device(ir, &launch.device(ir))
        {
            launch.set_device_attr(ir, device);
        }
        match ir.name(op) {
            "tf.EnqueueTPUEmbeddingSparseTensorBatch"
            | "tf.EnqueueTPUEmbeddingRaggedTensorBatch"
            | "tf.EnqueueTPUEmbeddingArbitraryTensorBatch" => {
                let index = Attribute::integer(ir, Type::I64, self.index as i64);
                ir.set_attribute(op, "_xla_replica_id", index);
            }
            "tf._TPUDeviceOrdinalPlaceholder" => {
                let ordinal = self.ordinal(ir, op)?;
                replace_by_constant(ir, op, ordinal);
            }
            _ => {}
        }
        Ok(())
    }

    /// The number of the device that a placeholder's logical core is here.
    fn ordinal(&self, ir: &Ir, placeholder: OpId) -> Result<i64, Diagnostic> {
        let fail = |message: &str| ir.op_error(placeholder, message);
        // The op is unregistered, so no verifier has seen it.
        let core = ir
            .attribute(placeholder, "logical_core")
            .and_then(|core| core.as_i64(ir));
        let (Some(core), [_]) = (core, ir.results(placeholder)) else {
            return Err(fail(
                "requires one result and an integer attribute 'logical_core'",
            ));
        };
        if self.devices.is_none() {
            return Err(fail(
                "devices attribute is not present in 'tf.device.replicate' op",
            ));
        }
        let alias = format!("TPU_REPLICATED_CORE_{core}");
        let Some(name) = self.device(ir, &alias).and_then(|name| name.as_bytes(ir)) else {
            return Err(fail(&format!(
                "requires device ordinal from device {alias} to be present in 'tf.device.replicate' op"
            )));
        };
        device_id(&String::from_utf8_lossy(name))
            .map_err(|message| ir.error_at(placeholder, message))
    }
}

fn replace_by_constant(ir: &mut Ir, op: OpId, value: i64) {
    let types = [Type::tensor(ir, &[], Type::I64)];
    let elements = DenseElements::new(ir, types[0], &[Attribute::integer(ir, Type::I64, value)]);
    let value = Attribute::dense(ir, elements.expect("a scalar has one element"));
    let properties = Attribute::dictionary(ir, [(ir.identifier("value"), value)]);
    let new = NewOp::new(OpName::new(ir, "tf.Const"))
        .opaque_properties(properties)
        .result_types(&types);
    let constant = Builder::before(ir, op).create(new);
    let results = ir.results(constant).to_vec();
    ir.replace_op(op, &results);
}
