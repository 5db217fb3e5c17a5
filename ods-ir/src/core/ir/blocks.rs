//! Edits blocks and regions: their arguments, their order, splitting, merging and inlining.
//!
//! Invariant: an argument's recorded index is its place in its block.

use super::{ArgumentData, Owner};
use crate::{BlockId, Ir, Location, OpId, RegionId, Type, Value};

impl Ir {
    /// Adds an argument after the block's others.
    pub fn add_argument(&mut self, block: BlockId, ty: Type, location: Location) -> Value {
        let index = self.arguments(block).len() as u32;
        let location = self.admit_location(location);
        let value = self.create_value(ty, Owner(Owner::ARGUMENT + self.arguments.len() as u32));
        self.arguments.push(ArgumentData {
            block,
            index,
            location,
        });
        self.block_mut(block)
            .arguments
            .get_or_insert_default()
            .push(value);
        self.touch_parent(block);
        value
    }

    pub(super) fn touch_parent(&mut self, block: BlockId) {
        if let Some(op) = self.block_parent_op(block) {
            self.touch(op);
        }
    }

    fn argument_mut(&mut self, argument: Value) -> &mut ArgumentData {
        let index = self.value(argument).owner.argument();
        &mut self.arguments[index.unwrap_or_else(|| panic!("{argument:?} is no block argument"))]
    }

    /// Changes where a block argument is said to come from.
    pub fn set_argument_location(&mut self, argument: Value, location: Location) {
        let location = self.admit_location(location);
        let data = self.argument_mut(argument);
        let (block, old) = (data.block, std::mem::replace(&mut data.location, location));
        if old != location
            && let Some(holder) = self.block_parent_op(block)
        {
            self.note_edit(holder);
        }
    }

    /// Erases the block's arguments that `keep` rejects. It is given each one's index
    /// and value. Branches to the block are not changed.
    ///
    /// # Panics
    ///
    /// If a rejected argument is still used. Nothing is changed then.
    #[track_caller]
    pub fn retain_arguments(&mut self, block: BlockId, mut keep: impl FnMut(usize, Value) -> bool) {
        let (mut kept, mut erased) = (Vec::new(), Vec::new());
        for (index, &argument) in self.arguments(block).iter().enumerate() {
            if keep(index, argument) {
                kept.push(argument);
            } else if let Some(user) = self.users(argument).next() {
                let user = self.name(user);
                panic!("cannot erase block argument #{index}, which '{user}' still uses");
            } else {
                erased.push(argument);
            }
        }
        if erased.is_empty() {
            return;
        }
        for argument in erased {
            self.value_mut(argument).ty = None;
        }
        for (index, &argument) in kept.iter().enumerate() {
            self.argument_mut(argument).index = index as u32;
        }
        self.block_mut(block).arguments = Some(Box::new(kept.into()));
        self.touch_parent(block);
    }

    /// Creates a block with arguments of these types, last in `region`.
    pub fn add_block(&mut self, region: RegionId, types: &[Type], location: Location) -> BlockId {
        let block = self.create_block();
        for &ty in types {
            self.add_argument(block, ty, location);
        }
        self.append_block(region, block);
        block
    }

    /// Puts the block last in `region`, from wherever it was.
    pub fn append_block(&mut self, region: RegionId, block: BlockId) {
        self.place_block(block, region, None);
    }

    /// Puts the block just before `anchor`, from wherever it was.
    pub fn move_block_before(&mut self, block: BlockId, anchor: BlockId) {
        self.place_block(block, self.region_of_anchor(anchor), Some(anchor));
    }

    /// Puts the block just after `anchor`, from wherever it was.
    pub fn move_block_after(&mut self, block: BlockId, anchor: BlockId) {
        self.place_block(
            block,
            self.region_of_anchor(anchor),
            self.next_block(anchor),
        );
    }

    fn region_of_anchor(&self, anchor: BlockId) -> RegionId {
        self.block_parent_region(anchor)
            .unwrap_or_else(|| panic!("cannot insert beside {anchor:?}, which is in no region"))
    }

    /// Takes the block out of its region. It keeps its ops and its uses.
    pub fn detach_block(&mut self, block: BlockId) {
        self.touch_parent(block);
        let data = self.block_mut(block);
        let (previous, next) = (data.previous.take(), data.next.take());
        let Some(region) = data.parent.take() else {
            return;
        };
        match previous {
            Some(previous) => self.block_mut(previous).next = next,
            None => self.region_mut(region).first = next,
        }
        match next {
            Some(next) => self.block_mut(next).previous = previous,
            None => self.region_mut(region).last = previous,
        }
    }

    fn place_block(&mut self, block: BlockId, region: RegionId, next: Option<BlockId>) {
        if next == Some(block) {
            return;
        }
        let holder = self.region_parent_op(region);
        if self.first_op(block).is_some() {
            let mut holders = std::iter::successors(holder, |&op| self.visible_parent_op(op));
            let is_inside = holders.any(|op| self.op(op).parent == Some(block));
            assert!(!is_inside, "cannot move {block:?} into itself");
        }
        self.detach_block(block);
        let previous = match next {
            Some(next) => self.block_mut(next).previous.replace(block),
            None => self.region_mut(region).last.replace(block),
        };
        match previous {
            Some(previous) => self.block_mut(previous).next = Some(block),
            None => self.region_mut(region).first = Some(block),
        }
        let data = self.block_mut(block);
        (data.parent, data.previous, data.next) = (Some(region), previous, next);
        self.touch_parent(block);
    }

    /// Moves `first` and the ops after it into a new block, which follows the old one.
    pub fn split_block(&mut self, first: OpId) -> BlockId {
        let old = self.block_of_anchor(first);
        let new = self.create_block();
        if self.block_parent_region(old).is_some() {
            self.move_block_after(new, old);
        }
        let mut cursor = Some(first);
        while let Some(op) = cursor {
            cursor = self.next_op(op);
            self.append_op(new, op);
        }
        new
    }

    /// Moves the ops of `source` to the end of `target`, with `arguments` in place of
    /// its arguments, and erases it.
    ///
    /// # Panics
    ///
    /// If an op branches to `source`, or if it has another number of arguments.
    #[track_caller]
    pub fn merge_blocks(&mut self, source: BlockId, target: BlockId, arguments: &[Value]) {
        self.dissolve_block(source, target, None, arguments);
    }

    /// Moves the ops of `source` to just before `anchor`, with `arguments` in place of
    /// its arguments, and erases it. Its terminator moves like any other op.
    ///
    /// # Panics
    ///
    /// If an op branches to `source`, or if it has another number of arguments.
    #[track_caller]
    pub fn inline_block_before(&mut self, source: BlockId, anchor: OpId, arguments: &[Value]) {
        self.dissolve_block(
            source,
            self.block_of_anchor(anchor),
            Some(anchor),
            arguments,
        );
    }

    #[track_caller]
    fn dissolve_block(
        &mut self,
        source: BlockId,
        target: BlockId,
        next: Option<OpId>,
        values: &[Value],
    ) {
        assert!(source != target, "cannot merge {source:?} into itself");
        if let Some(branch) = self.block_uses(source).next() {
            let name = self.name(branch.op);
            panic!("cannot merge {source:?} away, because '{name}' still branches to it");
        }
        let arguments = self.arguments(source).to_vec();
        assert!(
            arguments.len() == values.len(),
            "cannot replace the {} arguments of {source:?} with {} values",
            arguments.len(),
            values.len(),
        );
        for (argument, &value) in arguments.into_iter().zip(values) {
            self.replace_all_uses(argument, value);
        }
        while let Some(op) = self.first_op(source) {
            self.place_op(op, target, next);
        }
        self.erase_block(source);
    }

    /// Moves all blocks of `source` to the end of `target`.
    pub fn move_blocks(&mut self, source: RegionId, target: RegionId) {
        for block in self.blocks(source).collect::<Vec<_>>() {
            self.append_block(target, block);
        }
    }

    /// Moves all blocks of `source` to just before `anchor`.
    pub fn inline_region_before(&mut self, source: RegionId, anchor: BlockId) {
        for block in self.blocks(source).collect::<Vec<_>>() {
            self.move_block_before(block, anchor);
        }
    }

    /// Moves all blocks of `source` into a new region, which a new op can be given.
    pub fn take_region(&mut self, source: RegionId) -> RegionId {
        let taken = self.create_region();
        self.move_blocks(source, taken);
        taken
    }
}
