//! Reads the parts of ops and values, and moves up, down and along the tree.
//!
//! Invariant: every query here takes constant time, but for those about ancestors.

use smallvec::SmallVec;

use crate::core::definition::OpDefinition;
use crate::core::item::Item;
use crate::{BlockId, Ir, Location, Op, OpId, OpName, RegionId, Traits, Type, Value};

/// Iterates over a doubly linked list from both ends.
#[derive(Clone)]
struct Siblings<T, F> {
    ends: Option<(T, T)>,
    /// Gives an item's previous and next items.
    neighbours: F,
}

impl<T: Copy + Eq, F: Fn(T) -> (Option<T>, Option<T>)> Iterator for Siblings<T, F> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let (first, last) = self.ends.take()?;
        if first != last {
            self.ends = (self.neighbours)(first).1.map(|next| (next, last));
        }
        Some(first)
    }
}

impl<T: Copy + Eq, F: Fn(T) -> (Option<T>, Option<T>)> DoubleEndedIterator for Siblings<T, F> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        let (first, last) = self.ends.take()?;
        if first != last {
            self.ends = (self.neighbours)(last).0.map(|previous| (first, previous));
        }
        Some(last)
    }
}

/// Ops.
impl Ir {
    /// The op's full name, such as `arith.addi`.
    #[inline]
    pub fn name(&self, op: OpId) -> &str {
        self.op_name(op).as_str(self)
    }

    /// The op's interned name.
    #[inline]
    pub fn op_name(&self, op: OpId) -> OpName {
        self.op(op).name.expect("a live op has a name")
    }

    /// The op's traits. An unregistered op has none.
    #[inline]
    pub fn traits(&self, op: OpId) -> Traits {
        self.op_info(self.op_name(op)).traits
    }

    /// Whether the op has all of `traits`.
    #[inline]
    pub fn has_traits(&self, op: OpId, traits: Traits) -> bool {
        self.traits(op).contains(traits)
    }

    /// Whether the op has `traits`, or is unregistered so that nobody knows.
    #[inline]
    pub(crate) fn might_have_traits(&self, op: OpId, traits: Traits) -> bool {
        let info = self.op_info(self.op_name(op));
        info.definition.is_none() || info.traits.contains(traits)
    }

    #[inline]
    pub(crate) fn definition(&self, op: OpId) -> Option<&OpDefinition> {
        self.op_info(self.op_name(op)).definition.as_deref()
    }

    /// Whether a registered dialect defines the op.
    #[inline]
    pub fn is_registered(&self, op: OpId) -> bool {
        self.definition(op).is_some()
    }

    /// Whether the op is a `T`.
    #[inline]
    pub fn is<T: Op>(&self, op: OpId) -> bool {
        self.definition(op)
            .is_some_and(|definition| std::ptr::eq(definition, T::definition()))
    }

    /// The op as a `T`, if it is one and has the parts that `T`'s accessors read.
    #[inline]
    pub fn cast<T: Op>(&self, op: OpId) -> Option<T> {
        (self.is::<T>(op) && self.is_well_formed(op)).then(|| T::from_id(op))
    }

    /// Whether the op was erased. This is the one question that an erased op may be asked.
    #[inline]
    pub fn is_erased(&self, op: OpId) -> bool {
        self.any_op(op).name.is_none()
    }

    /// Where the op came from.
    #[inline]
    pub fn location(&self, op: OpId) -> Location {
        self.issue_location(self.op(op).location)
    }

    /// Changes where the op is said to come from.
    #[inline]
    pub fn set_location(&mut self, op: OpId, location: Location) {
        let location = self.admit_location(location);
        if std::mem::replace(&mut self.op_mut(op).location, location) != location {
            self.note_edit(op);
        }
    }

    /// The values that the op uses.
    #[inline]
    pub fn operands(&self, op: OpId) -> &[Value] {
        &self.operands.targets[self.op(op).operands.range()]
    }

    /// The values that the op defines.
    #[inline]
    pub fn results(&self, op: OpId) -> &[Value] {
        &self.value_ids[self.op(op).results.range()]
    }

    /// The op's regions.
    #[inline]
    pub fn regions(&self, op: OpId) -> &[RegionId] {
        match self.is_flat(op) {
            true => &[],
            false => &self.region_lists[self.structure(op).regions.range()],
        }
    }

    /// The blocks that the op may branch to.
    #[inline]
    pub fn successors(&self, op: OpId) -> &[BlockId] {
        match self.is_flat(op) {
            true => &[],
            false => &self.successors.targets[self.structure(op).successors.range()],
        }
    }

    /// Whether the op has neither regions nor successors.
    #[inline]
    pub(crate) fn is_flat(&self, op: OpId) -> bool {
        self.op(op).structure == 0
    }

    /// How many regions, results, successors and operands the op has.
    #[inline]
    pub(crate) fn part_counts(&self, op: OpId) -> [usize; 4] {
        let (data, structure) = (self.op(op), self.structure(op));
        let (regions, successors) = (structure.regions, structure.successors);
        [regions, data.results, successors, data.operands].map(|span| span.len as usize)
    }

    #[inline]
    pub(super) fn structure(&self, op: OpId) -> super::Structure {
        let index = (self.op(op).structure as usize).wrapping_sub(1);
        self.structures.get(index).copied().unwrap_or_default()
    }
}

/// Values.
impl Ir {
    /// The value's type.
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.value(value).ty.expect("a live value has a type")
    }

    /// The types of `values`.
    pub fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.type_of(value)).collect()
    }

    /// Changes the value's type.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.admit(Item::Type(ty));
        let differs = self.value_mut(value).ty.replace(ty) != Some(ty);
        if differs {
            let bearers = self.users(value).chain(self.defining_op(value));
            for op in SmallVec::<[OpId; 8]>::from_iter(bearers) {
                self.note_unlike(op);
            }
        }
        match (self.defining_op(value), self.defining_block(value)) {
            (Some(op), _) => self.touch_if(differs, op),
            (_, Some(block)) if differs => self.touch_parent(block),
            _ => {}
        }
    }

    pub(crate) fn is_value_erased(&self, value: Value) -> bool {
        self.values[value.index()].ty.is_none()
    }

    /// The op that the value is a result of. A block's argument has none.
    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<OpId> {
        self.value(value).owner.op(self)
    }

    /// The op that the value is a result of, if [`Ir::cast`] makes it a `T`.
    pub fn defined_by<T: Op>(&self, value: Value) -> Option<T> {
        self.cast(self.defining_op(value)?)
    }

    /// The block that has the value as an argument, or that holds its defining op.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<BlockId> {
        let owner = self.value(value).owner;
        match owner.op(self) {
            Some(op) => self.parent_block(op),
            None => Some(self.arguments[owner.argument()?].block),
        }
    }

    /// The value's place among its op's results or its block's arguments.
    #[inline]
    pub fn value_index(&self, value: Value) -> usize {
        let owner = self.value(value).owner;
        match (owner.op(self), owner.argument()) {
            (Some(op), _) => value.index() - self.op(op).results.start as usize,
            (_, Some(argument)) => self.arguments[argument].index as usize,
            _ => 0,
        }
    }

    /// The location of a block argument, or of the op that defines a result.
    pub fn value_location(&self, value: Value) -> Location {
        let owner = self.value(value).owner;
        match (owner.op(self), owner.argument()) {
            (Some(op), _) => self.location(op),
            (_, Some(argument)) => self.issue_location(self.arguments[argument].location),
            _ => Location::UNKNOWN,
        }
    }
}

/// The tree.
impl Ir {
    /// The block that holds the op.
    #[inline]
    pub fn parent_block(&self, op: OpId) -> Option<BlockId> {
        self.placed(op).parent
    }

    /// The op's entry, for a question about its place.
    #[inline]
    fn placed(&self, op: OpId) -> &super::OpData {
        let data = self.op(op);
        if data.parent.is_none() {
            self.note_look_outside(op);
        }
        data
    }

    /// [`Ir::parent_region`], for a question whose answer does not depend on what is outside an excerpt.
    #[inline]
    pub(crate) fn visible_parent_region(&self, op: OpId) -> Option<RegionId> {
        self.block_parent_region(self.op(op).parent?)
    }

    /// The op that holds [`Self::visible_parent_region`].
    pub(crate) fn visible_parent_op(&self, op: OpId) -> Option<OpId> {
        self.region_parent_op(self.visible_parent_region(op)?)
    }

    /// The region that holds the block.
    #[inline]
    pub fn block_parent_region(&self, block: BlockId) -> Option<RegionId> {
        self.block(block).parent
    }

    /// The op that holds the op.
    #[inline]
    pub fn parent_op(&self, op: OpId) -> Option<OpId> {
        self.block_parent_op(self.parent_block(op)?)
    }

    /// The op that holds the block.
    #[inline]
    pub fn block_parent_op(&self, block: BlockId) -> Option<OpId> {
        self.region_parent_op(self.block_parent_region(block)?)
    }

    /// The op that holds the region.
    #[inline]
    pub fn region_parent_op(&self, region: RegionId) -> Option<OpId> {
        self.region(region).parent
    }

    /// The region that holds the op's block.
    #[inline]
    pub fn parent_region(&self, op: OpId) -> Option<RegionId> {
        self.block_parent_region(self.parent_block(op)?)
    }

    /// The op's parent, that op's parent, and so on.
    pub fn ancestors(&self, op: OpId) -> impl Iterator<Item = OpId> + Clone {
        // Each parent is asked for only when it is wanted, because an excerpt notes that.
        let mut current = op;
        std::iter::from_fn(move || self.parent_op(current).inspect(|&parent| current = parent))
    }

    /// The nearest ancestor that is a `T`.
    pub fn ancestor<T: Op>(&self, op: OpId) -> Option<T> {
        self.ancestors(op).find_map(|ancestor| self.cast(ancestor))
    }

    /// The op itself or the ancestor of it that lies directly in `region`.
    #[inline]
    pub fn ancestor_in(&self, mut op: OpId, region: RegionId) -> Option<OpId> {
        loop {
            let enclosing = self.visible_parent_region(op)?;
            if enclosing == region {
                return Some(op);
            }
            op = self.region_parent_op(enclosing)?;
        }
    }

    /// Whether `block` lies in `region`, at any depth.
    #[inline]
    pub(crate) fn is_block_in(&self, block: BlockId, region: RegionId) -> bool {
        self.block_parent_region(block).is_some_and(|parent| {
            let holder = self.region_parent_op(parent);
            parent == region || holder.is_some_and(|op| self.ancestor_in(op, region).is_some())
        })
    }

    /// Whether the value is defined in `region`, at any depth.
    #[inline]
    pub fn is_defined_in(&self, value: Value, region: RegionId) -> bool {
        self.defining_block(value)
            .is_some_and(|block| self.is_block_in(block, region))
    }

    /// The region's blocks.
    #[inline]
    pub fn blocks(&self, region: RegionId) -> impl DoubleEndedIterator<Item = BlockId> + Clone {
        let region = self.region(region);
        Siblings {
            ends: region.first.zip(region.last),
            neighbours: |block| (self.block(block).previous, self.block(block).next),
        }
    }

    /// The region's first block.
    #[inline]
    pub fn entry_block(&self, region: RegionId) -> Option<BlockId> {
        self.region(region).first
    }

    /// The region's block, if it has exactly one.
    #[inline]
    pub fn only_block(&self, region: RegionId) -> Option<BlockId> {
        let region = self.region(region);
        region.first.filter(|_| region.first == region.last)
    }

    /// The block after this one in its region.
    #[inline]
    pub fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self.block(block).next
    }

    /// The block's arguments.
    #[inline]
    pub fn arguments(&self, block: BlockId) -> &[Value] {
        self.block(block)
            .arguments
            .as_deref()
            .map_or(&[], |all| all)
    }

    /// The block's ops.
    #[inline]
    pub fn ops(&self, block: BlockId) -> impl DoubleEndedIterator<Item = OpId> + Clone {
        let block = self.block(block);
        Siblings {
            ends: block.first.zip(block.last),
            neighbours: |op| (self.op(op).previous, self.op(op).next),
        }
    }

    /// The block's first op.
    #[inline]
    pub fn first_op(&self, block: BlockId) -> Option<OpId> {
        self.block(block).first
    }

    /// The block's last op.
    #[inline]
    pub fn last_op(&self, block: BlockId) -> Option<OpId> {
        self.block(block).last
    }

    /// The op after this one in its block.
    #[inline]
    pub fn next_op(&self, op: OpId) -> Option<OpId> {
        self.placed(op).next
    }

    /// The op before this one in its block.
    #[inline]
    pub fn previous_op(&self, op: OpId) -> Option<OpId> {
        self.placed(op).previous
    }

    /// The block's first op that has successors.
    pub(crate) fn first_branch(&self, block: BlockId) -> Option<OpId> {
        let mut ops = std::iter::successors(self.first_op(block), |op| self.ops[op.index()].next);
        ops.find(|&op| self.ops[op.index()].structure != 0 && !self.successors(op).is_empty())
    }

    /// The block's ops, but for those without regions whose operands are all arguments of the block, or
    /// results of earlier ops there. No check of scope or dominance can fail for these.
    #[inline]
    pub(crate) fn ops_that_reach_out(&self, block: BlockId) -> impl Iterator<Item = OpId> {
        let mut cursor = self.first_op(block);
        std::iter::from_fn(move || {
            loop {
                let op = cursor?;
                let data = &self.ops[op.index()];
                cursor = data.next;
                if data.structure != 0 || !self.has_local_operands(data) {
                    return Some(op);
                }
            }
        })
    }

    /// Whether no operand comes from the op itself, or from a later op of its block.
    #[inline]
    pub(crate) fn has_earlier_operands(&self, op: OpId) -> bool {
        let user = self.op(op);
        self.operands(op).iter().all(|operand| {
            let source = self.ops.get(self.values[operand.index()].owner.0 as usize);
            source.is_none_or(|source| source.parent != user.parent || source.order < user.order)
        })
    }

    #[inline]
    fn has_local_operands(&self, user: &super::OpData) -> bool {
        self.operands.targets[user.operands.range()]
            .iter()
            .all(|operand| {
                let owner = self.values[operand.index()].owner;
                match (self.ops.get(owner.0 as usize), owner.argument()) {
                    (Some(source), _) => source.parent == user.parent && source.order < user.order,
                    (None, at) => {
                        at.is_some_and(|at| Some(self.arguments[at].block) == user.parent)
                    }
                }
            })
    }

    /// The successors of the block's last op.
    #[inline]
    pub fn block_successors(&self, block: BlockId) -> &[BlockId] {
        self.last_op(block).map_or(&[], |op| self.successors(op))
    }
}
