//! Decides whether two ops compute the same, whatever their locations.
//!
//! Invariant: ops that are equivalent have the same hash.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::{DefaultHashBuilder, HashMap};
use smallvec::SmallVec;

use crate::{Ir, Mapping, OpId, Order, Traits, Value};

/// Hashes the op and all ops in it.
pub(super) fn hash(ir: &Ir, op: OpId, state: &DefaultHashBuilder) -> u64 {
    let mut hasher = state.build_hasher();
    hash_part(ir, op, |value| value, state, &mut hasher);
    if !ir.regions(op).is_empty() {
        hash_regions(ir, op, state, &mut hasher);
    }
    hasher.finish()
}

/// What is defined inside differs between equivalent ops, so it is hashed by its place there.
#[inline(never)]
fn hash_regions(ir: &Ir, op: OpId, state: &DefaultHashBuilder, hasher: &mut impl Hasher) {
    let (mut values, mut blocks) = (HashMap::new(), HashMap::new());
    for part in ir.walk(op, Order::Pre) {
        for &result in ir.results(part).iter().filter(|_| part != op) {
            values.insert(result, values.len());
        }
        for &region in ir.regions(part) {
            hasher.write_usize(blocks.len());
            for block in ir.blocks(region) {
                blocks.insert(block, blocks.len());
                (ir.arguments(block).len(), ir.ops(block).count()).hash(hasher);
                for &argument in ir.arguments(block) {
                    values.insert(argument, values.len());
                    ir.type_of(argument).hash(hasher);
                }
            }
        }
        hasher.write_usize(ir.regions(part).len());
    }
    for part in ir.walk(op, Order::Pre).skip(1) {
        hash_part(
            ir,
            part,
            |value| values.get(&value).ok_or(value),
            state,
            hasher,
        );
        for block in ir.successors(part) {
            blocks.get(block).hash(hasher);
        }
    }
}

/// Hashes one op, with the `key` of each operand.
#[inline]
fn hash_part<K: Hash>(
    ir: &Ir,
    op: OpId,
    key: impl Fn(Value) -> K,
    state: &DefaultHashBuilder,
    hasher: &mut impl Hasher,
) {
    (ir.op_name(op), ir.discardable_attributes(op)).hash(hasher);
    for slot in ir.property_slots(op).iter().flatten() {
        slot.hash(hasher);
    }
    for &result in ir.results(op) {
        ir.type_of(result).hash(hasher);
    }
    let operands = ir.operands(op).iter().copied().map(key);
    if ir.has_traits(op, Traits::COMMUTATIVE) {
        hasher.write_u64(operands.fold(0, |sum, key| state.hash_one(key).wrapping_add(sum)));
    } else {
        operands.for_each(|key| key.hash(hasher));
    }
}

pub(super) fn are_equivalent(ir: &Ir, a: OpId, b: OpId) -> bool {
    let mut mapping = Mapping::new();
    if ir.regions(a).is_empty() {
        return look_alike(ir, a, b) && use_alike(ir, a, b, &mapping);
    }
    // Each pair is checked to have as many ops in each block, so the walks stay in step.
    let mut pairs = ir.walk(a, Order::Pre).zip(ir.walk(b, Order::Pre));
    pairs.clone().all(|(x, y)| {
        if x != a {
            map_all(&mut mapping, ir.results(x), ir.results(y));
        }
        look_alike(ir, x, y) && pair_blocks(ir, x, y, &mut mapping)
    }) && pairs.all(|(x, y)| use_alike(ir, x, y, &mapping))
}

fn map_all(mapping: &mut Mapping, from: &[Value], to: &[Value]) {
    from.iter()
        .zip(to)
        .for_each(|(&from, &to)| mapping.map_value(from, to));
}

fn same_types(ir: &Ir, a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len()
        && a.iter()
            .zip(b)
            .all(|(&a, &b)| ir.type_of(a) == ir.type_of(b))
}

fn look_alike(ir: &Ir, a: OpId, b: OpId) -> bool {
    ir.op_name(a) == ir.op_name(b)
        && ir.discardable_attributes(a) == ir.discardable_attributes(b)
        && ir.property_slots(a) == ir.property_slots(b)
        && ir.regions(a).len() == ir.regions(b).len()
        && same_types(ir, ir.results(a), ir.results(b))
}

/// Maps the blocks of `a` and their arguments to those of `b`, if they have the same shape.
fn pair_blocks(ir: &Ir, a: OpId, b: OpId, mapping: &mut Mapping) -> bool {
    ir.regions(a).iter().zip(ir.regions(b)).all(|(&a, &b)| {
        ir.blocks(a).count() == ir.blocks(b).count()
            && ir.blocks(a).zip(ir.blocks(b)).all(|(a, b)| {
                mapping.map_block(a, b);
                map_all(mapping, ir.arguments(a), ir.arguments(b));
                same_types(ir, ir.arguments(a), ir.arguments(b))
                    && ir.ops(a).count() == ir.ops(b).count()
            })
    })
}

fn use_alike(ir: &Ir, a: OpId, b: OpId, mapping: &Mapping) -> bool {
    let successors = ir.successors(a).iter().map(|&block| mapping.block(block));
    if !successors.eq(ir.successors(b).iter().copied()) {
        return false;
    }
    let operands = ir.operands(a).iter().map(|&value| mapping.value(value));
    let others = ir.operands(b).iter().copied();
    operands.clone().eq(others.clone())
        || (ir.has_traits(a, Traits::COMMUTATIVE) && sorted(operands) == sorted(others))
}

fn sorted(values: impl Iterator<Item = Value>) -> SmallVec<[Value; 4]> {
    let mut values: SmallVec<[Value; 4]> = values.collect();
    values.sort_unstable();
    values
}

#[cfg(test)]
mod tests {
    use super::{DefaultHashBuilder, hash};
    use crate::{Context, Ir, Source};

    #[test]
    fn regions_hash_alike_only_if_they_are_wired_alike() {
        let region = |ty: &str, operands: &str, targets: &str| {
            format!(
                r#""t.r"() ({{ ^a(%x: i1, %unused: {ty}): %y = "t.y"() : () -> i1
                     "t.br"({operands})[{targets}] : (i1, i1) -> ()
                   ^b: "t.end"() : () -> () ^c: "t.end"() : () -> () }}) : () -> ()"#
            )
        };
        let text = [
            region("i8", "%x, %y", "^b, ^c"),
            region("i8", "%x, %y", "^b, ^c"),
            region("i9", "%x, %y", "^b, ^c"),
            region("i8", "%y, %x", "^b, ^c"),
            region("i8", "%x, %y", "^c, ^b"),
        ];
        let mut context = Context::new();
        context.allow_unregistered_dialects(true);
        let (ir, root) = Ir::parse(context.into(), Source::new("in", text.concat())).unwrap();
        let state = DefaultHashBuilder::default();
        let hashes = Vec::from_iter(ir.children(root).map(|op| hash(&ir, op, &state)));
        assert_eq!(hashes[0], hashes[1]);
        assert!(!hashes[2..].contains(&hashes[0]));
    }
}
