//! Makes random edits to an `Ir` and to a naive model, and compares them after each.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::{check_property, context, new_op};
use crate::{BlockId, Ir, Location, Mapping, OpId, Type, Value};

#[derive(Default)]
struct Model {
    blocks: Vec<(BlockId, Vec<OpId>)>,
    operands: BTreeMap<OpId, Vec<Value>>,
    results: BTreeMap<OpId, Value>,
}

impl Model {
    fn place_of(&self, op: OpId) -> Option<(usize, usize)> {
        let mut blocks = self.blocks.iter().enumerate();
        blocks
            .find_map(|(block, (_, ops))| Some((block, ops.iter().position(|&other| other == op)?)))
    }

    fn detach(&mut self, op: OpId) {
        self.blocks
            .iter_mut()
            .for_each(|(_, ops)| ops.retain(|&other| other != op));
    }

    fn uses(&self, value: Value) -> BTreeSet<(OpId, usize)> {
        let all = self.operands.iter().flat_map(|(&op, operands)| {
            operands
                .iter()
                .enumerate()
                .map(move |(index, &used)| (used, (op, index)))
        });
        all.filter(|&(used, _)| used == value)
            .map(|(_, at)| at)
            .collect()
    }

    fn add(&mut self, ir: &mut Ir, op: OpId, operands: Vec<Value>, block: usize) {
        ir.append_op(self.blocks[block].0, op);
        self.blocks[block].1.push(op);
        self.operands.insert(op, operands);
        self.results.insert(op, ir.results(op)[0]);
    }

    fn edit(&mut self, ir: &mut Ir, spare: Value, (kind, [x, y, z]): (u8, [usize; 3])) {
        let values: Vec<Value> = self.results.values().copied().chain([spare]).collect();
        let value = |pick: usize| values[pick % values.len()];
        let some_values: Vec<Value> = (0..z % 6).map(|index| value(y + index * x)).collect();
        let block = y % self.blocks.len();
        let ops: Vec<OpId> = self.operands.keys().copied().collect();
        if kind < 3 || ops.is_empty() {
            let op = ir.create_op(
                new_op(ir, "t.op")
                    .operands(&some_values)
                    .result_types(&[Type::I32]),
            );
            return self.add(ir, op, some_values, block);
        }
        let (op, other) = (ops[x % ops.len()], ops[y % ops.len()]);
        let operands = self.operands.get_mut(&op).unwrap();
        let index = z.checked_rem(operands.len());
        match (kind, index) {
            (3 | 4, _) if op != other => {
                let after = kind == 4;
                if after {
                    ir.move_op_after(op, other)
                } else {
                    ir.move_op_before(op, other)
                }
                self.detach(op);
                let (block, place) = self.place_of(other).unwrap();
                self.blocks[block].1.insert(place + usize::from(after), op);
            }
            (5, _) => {
                ir.prepend_op(self.blocks[block].0, op);
                self.detach(op);
                self.blocks[block].1.insert(0, op);
            }
            (6, Some(index)) => {
                ir.set_operand(op, index, value(y));
                operands[index] = value(y);
            }
            (7, _) => {
                ir.set_operands(op, &some_values);
                *operands = some_values;
            }
            (8, _) => {
                ir.append_operand(op, value(y));
                operands.push(value(y));
            }
            (9, Some(index)) => {
                ir.erase_operand(op, index);
                operands.remove(index);
            }
            (10, _) => {
                ir.retain_operands(op, |_, used| used < value(y));
                operands.retain(|&used| used < value(y));
            }
            (11, _) => {
                ir.replace_all_uses(value(x), value(y));
                let all = self.operands.values_mut().flatten();
                all.filter(|used| **used == value(x))
                    .for_each(|used| *used = value(y));
            }
            (12 | 13, _) => {
                let is_free = self
                    .uses(self.results[&op])
                    .iter()
                    .all(|&(user, _)| user == op);
                assert_eq!(ir.try_erase(&[op], &[]).is_ok(), is_free);
                assert_eq!(ir.is_erased(op), is_free);
                if is_free {
                    self.detach(op);
                    self.operands.remove(&op);
                    self.results.remove(&op);
                }
            }
            (14, _) => {
                let (block, place) = self.place_of(op).unwrap();
                let tail = self.blocks[block].1.split_off(place);
                self.blocks.push((ir.split_block(op), tail));
            }
            (15, _) if block > 0 => {
                let (source, ops) = self.blocks.remove(block);
                ir.merge_blocks(source, self.blocks[0].0, &[]);
                self.blocks[0].1.extend(ops);
            }
            (16, _) => {
                let copy = ir.clone_op(op, &mut Mapping::new());
                let (old, new) = (self.results[&op], ir.results(copy)[0]);
                let mapped = operands
                    .iter()
                    .map(|&used| if used == old { new } else { used });
                let mapped = mapped.collect();
                self.add(ir, copy, mapped, block);
            }
            _ => {}
        }
    }

    fn compare(&self, ir: &Ir, spare: Value) {
        for (block, ops) in &self.blocks {
            assert_eq!(ir.ops(*block).collect::<Vec<_>>(), *ops);
            assert!(ir.ops(*block).rev().eq(ops.iter().rev().copied()));
            assert!(ops.iter().all(|&op| ir.parent_block(op) == Some(*block)));
            assert!(ops.windows(2).all(|pair| ir.is_before(pair[0], pair[1])));
        }
        for (&op, operands) in &self.operands {
            assert_eq!(ir.operands(op), operands);
        }
        for &value in self.results.values().chain([&spare]) {
            let mut uses: Vec<_> = ir.uses(value).map(|at| (at.op, at.index)).collect();
            uses.sort();
            assert_eq!(uses, Vec::from_iter(self.uses(value)));
        }
    }
}

#[test]
fn random_edits_agree_with_a_naive_model() {
    let context = context();
    let edits = prop::collection::vec((0..17_u8, prop::array::uniform3(0..1000_usize)), 0..120);
    check_property(150, edits, |edits| {
        let mut ir = Ir::new(context.clone());
        let mut model = Model::default();
        let block = ir.create_block();
        let spare = ir.add_argument(block, Type::I32, Location::UNKNOWN);
        model.blocks.push((block, Vec::new()));
        for edit in edits {
            model.edit(&mut ir, spare, edit);
            model.compare(&ir, spare);
        }
    });
}

#[test]
fn order_survives_many_insertions_at_a_few_places() {
    let context = context();
    let bursts = prop::collection::vec((0..10_000_usize, any::<bool>(), 1..300_usize), 1..10);
    check_property(30, bursts, |bursts| {
        let mut ir = Ir::new(context.clone());
        let block = ir.create_block();
        let mut model = vec![ir.create_op(new_op(&ir, "t.op"))];
        ir.append_op(block, model[0]);
        for (place, advances, count) in bursts {
            let mut place = place % model.len();
            for _ in 0..count {
                let op = ir.create_op(new_op(&ir, "t.op"));
                ir.move_op_before(op, model[place]);
                model.insert(place, op);
                place += usize::from(advances);
            }
            assert!(model.windows(2).all(|pair| ir.is_before(pair[0], pair[1])));
        }
    });
}
