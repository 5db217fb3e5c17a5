//! Creates ops at a place in the IR, one after another.
//!
//! Invariant: ops come out in the order they were created.

use std::ops::{Deref, DerefMut};

use crate::{BlockId, Ir, Location, Mapping, NewOp, OpId};

/// Where a [`Builder`] puts ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InsertionPoint {
    /// In no block.
    Detached,
    /// Just before this op, or where it stood if it has been erased.
    Before(OpId),
    /// Last in this block.
    End(BlockId),
}

/// Creates ops at an insertion point, with a current location.
///
/// It dereferences to its [`Ir`], and has each of its edits as a method. So their arguments may
/// read the builder, as in `b.move_blocks(f.body(b), g.body(b))`.
#[derive(Debug)]
pub struct Builder<'a> {
    ir: &'a mut Ir,
    point: InsertionPoint,
    location: Location,
}

impl<'a> Builder<'a> {
    /// A builder of ops that are in no block, with an unknown location.
    pub fn new(ir: &'a mut Ir) -> Self {
        Self {
            ir,
            point: InsertionPoint::Detached,
            location: Location::UNKNOWN,
        }
    }

    /// A builder at the end of `block`, with an unknown location.
    pub fn at_end(ir: &'a mut Ir, block: BlockId) -> Self {
        let mut builder = Self::new(ir);
        builder.set_point_at_end(block);
        builder
    }

    /// A builder before the ops that are now in `block`, with an unknown location.
    pub fn at_start(ir: &'a mut Ir, block: BlockId) -> Self {
        let mut builder = Self::new(ir);
        builder.set_point_at_start(block);
        builder
    }

    /// A builder just before `op`, with the location of `op`.
    pub fn before(ir: &'a mut Ir, op: OpId) -> Self {
        let location = ir.location(op);
        let mut builder = Self::new(ir).with_location(location);
        builder.set_point_before(op);
        builder
    }

    /// A builder just after `op`, with the location of `op`.
    pub fn after(ir: &'a mut Ir, op: OpId) -> Self {
        let mut builder = Self::before(ir, op);
        builder.set_point_after(op);
        builder
    }

    /// The same builder with another current location.
    #[must_use]
    pub fn with_location(mut self, location: Location) -> Self {
        self.location = location;
        self
    }

    /// The location that new ops get.
    pub fn current_location(&self) -> Location {
        self.location
    }

    /// Changes the location that new ops get.
    pub fn set_current_location(&mut self, location: Location) {
        self.location = location;
    }

    /// Where new ops go.
    pub fn insertion_point(&self) -> InsertionPoint {
        self.point
    }

    /// Changes where new ops go.
    pub fn set_insertion_point(&mut self, point: InsertionPoint) {
        self.point = point;
    }

    /// Makes new ops go just before `op`.
    pub fn set_point_before(&mut self, op: OpId) {
        self.point = InsertionPoint::Before(op);
    }

    /// Makes new ops go between `op` and what now follows it.
    pub fn set_point_after(&mut self, op: OpId) {
        let end = InsertionPoint::End(self.ir.block_of_anchor(op));
        self.point = self.ir.next_op(op).map_or(end, InsertionPoint::Before);
    }

    /// Makes new ops go before those that are now in `block`.
    pub fn set_point_at_start(&mut self, block: BlockId) {
        let end = InsertionPoint::End(block);
        self.point = self.ir.first_op(block).map_or(end, InsertionPoint::Before);
    }

    /// Makes new ops go last in `block`.
    pub fn set_point_at_end(&mut self, block: BlockId) {
        self.point = InsertionPoint::End(block);
    }

    /// Calls `build` with a builder at the end of `block` that has this one's location.
    pub fn within<T>(&mut self, block: BlockId, build: impl FnOnce(&mut Builder<'_>) -> T) -> T {
        build(&mut Builder::at_end(self.ir, block).with_location(self.location))
    }

    /// Calls `edit` with the IR, so that a setter's argument may read it too:
    /// `b.edit(|ir| op.set_factor(ir, other.factor(ir)))`.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Ir) -> T) -> T {
        edit(self.ir)
    }

    /// Creates an op at the insertion point.
    pub fn create(&mut self, new: NewOp<'_>) -> OpId {
        let location = new.location.unwrap_or(self.location);
        let op = self.ir.create_op(new.location(location));
        self.insert(op);
        op
    }

    /// Puts a copy of `op` at the insertion point. See [`Ir::clone_op`].
    pub fn insert_clone(&mut self, op: OpId, mapping: &mut Mapping) -> OpId {
        let copy = self.ir.clone_op(op, mapping);
        self.insert(copy);
        copy
    }

    /// Puts `op` at the insertion point, from wherever it was.
    pub fn insert(&mut self, op: OpId) {
        while let InsertionPoint::Before(anchor) = self.point
            && self.ir.is_erased(anchor)
        {
            let erased = self.ir.any_op(anchor);
            let end = erased
                .parent
                .map_or(InsertionPoint::Detached, InsertionPoint::End);
            self.point = erased.next.map_or(end, InsertionPoint::Before);
        }
        match self.point {
            InsertionPoint::Detached => self.ir.detach_op(op),
            InsertionPoint::Before(anchor) => self.ir.move_op_before(op, anchor),
            InsertionPoint::End(block) => self.ir.append_op(block, op),
        }
    }
}

impl Deref for Builder<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}
