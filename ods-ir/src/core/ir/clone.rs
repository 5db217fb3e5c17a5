//! Copies ops and regions within one arena.
//!
//! Invariant: a copy's operands and successors are mapped after all of it exists, so
//! uses that come before their definitions refer to the copies too.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{BlockId, Ir, NewOp, OpId, RegionId, Type, Value};

/// Says which values and blocks a copy uses in place of the original's.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    values: HashMap<Value, Value>,
    blocks: HashMap<BlockId, BlockId>,
}

impl Mapping {
    /// A mapping that takes everything to itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes copies use `new` in place of `old`.
    pub fn map_value(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// Makes copies branch to `new` in place of `old`.
    pub fn map_block(&mut self, old: BlockId, new: BlockId) {
        self.blocks.insert(old, new);
    }

    /// What stands for `value`, which is itself unless it was mapped.
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// What stands for `block`, which is itself unless it was mapped.
    pub fn block(&self, block: BlockId) -> BlockId {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

/// One copy in the making. Each pair is an original and its copy.
struct Copier<'a> {
    ir: &'a mut Ir,
    mapping: &'a mut Mapping,
    unfilled: Vec<(RegionId, RegionId)>,
    ops: SmallVec<[(OpId, OpId); 4]>,
}

impl<'a> Copier<'a> {
    fn new(ir: &'a mut Ir, mapping: &'a mut Mapping) -> Self {
        Self {
            ir,
            mapping,
            unfilled: Vec::new(),
            ops: SmallVec::new(),
        }
    }

    fn start_region(&mut self, region: RegionId) -> RegionId {
        let copy = self.ir.create_region();
        self.unfilled.push((region, copy));
        copy
    }

    fn start_op(&mut self, op: OpId) -> OpId {
        let mut regions = SmallVec::<[RegionId; 2]>::from_slice(self.ir.regions(op));
        for region in &mut regions {
            *region = self.start_region(*region);
        }
        let ir = &mut *self.ir;
        let operands = SmallVec::<[Value; 8]>::from_slice(ir.operands(op));
        let successors = SmallVec::<[BlockId; 2]>::from_slice(ir.successors(op));
        let types = ir.results(op).iter().map(|&result| ir.type_of(result));
        let types: SmallVec<[Type; 4]> = types.collect();
        let copy = NewOp::new(ir.op_name(op))
            .location(ir.location(op))
            .operands(&operands)
            .result_types(&types)
            .discardable(ir.discardable_attributes(op))
            .regions(&regions)
            .successors(&successors);
        let copy = ir.create_op(copy);
        for slot in 0..ir.property_slots(op).len() {
            ir.set_property_slot(copy, slot, ir.property_slots(op)[slot]);
        }
        for (&old, &new) in ir.results(op).iter().zip(ir.results(copy)) {
            self.mapping.map_value(old, new);
        }
        self.ops.push((op, copy));
        copy
    }

    fn copy_block(&mut self, block: BlockId, region: RegionId) {
        let copy = self.ir.create_block();
        self.ir.append_block(region, copy);
        self.mapping.map_block(block, copy);
        for index in 0..self.ir.arguments(block).len() {
            let old = self.ir.arguments(block)[index];
            let (ty, location) = (self.ir.type_of(old), self.ir.value_location(old));
            self.mapping
                .map_value(old, self.ir.add_argument(copy, ty, location));
        }
        let mut cursor = self.ir.first_op(block);
        while let Some(op) = cursor {
            let op_copy = self.start_op(op);
            self.ir.append_op(copy, op_copy);
            cursor = self.ir.next_op(op);
        }
    }

    fn finish(mut self) {
        while let Some((region, copy)) = self.unfilled.pop() {
            let mut cursor = self.ir.entry_block(region);
            while let Some(block) = cursor {
                self.copy_block(block, copy);
                cursor = self.ir.next_block(block);
            }
        }
        let (ir, mapping) = (self.ir, self.mapping);
        for (op, copy) in self.ops {
            for index in 0..ir.operands(op).len() {
                ir.set_operand(copy, index, mapping.value(ir.operands(op)[index]));
            }
            for index in 0..ir.successors(op).len() {
                ir.set_successor(copy, index, mapping.block(ir.successors(op)[index]));
            }
        }
    }
}

impl Ir {
    /// Copies the op and all that is nested in it. The copy is in no block yet.
    ///
    /// It uses what `mapping` says in place of outside values and blocks, and each value
    /// and block that is copied is added to `mapping`.
    pub fn clone_op(&mut self, op: OpId, mapping: &mut Mapping) -> OpId {
        let mut copier = Copier::new(self, mapping);
        let copy = copier.start_op(op);
        copier.finish();
        copy
    }

    /// Copies the region as [`Ir::clone_op`] does an op. The copy belongs to no op yet.
    pub fn clone_region(&mut self, region: RegionId, mapping: &mut Mapping) -> RegionId {
        let mut copier = Copier::new(self, mapping);
        let copy = copier.start_region(region);
        copier.finish();
        copy
    }
}
