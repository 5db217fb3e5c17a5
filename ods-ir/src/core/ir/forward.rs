//! Gives a builder, a rewriter and a converter each edit of what they wrap, as their own method.
//!
//! Rust lets the arguments of `x.edit(...)` read `x` only if `x` itself has the method. Through
//! `DerefMut`, `x` is borrowed before the arguments are worked out.

use crate::rewrite::{Converter, Rewriter};
use crate::{
    Attribute, BlockId, Builder, Diagnostic, InsertionPoint, Ir, Location, Mapping, NewOp, OpId,
    Order, RegionId, Source, Type, Use, Value,
};

macro_rules! forward {
    ($owner:ident to [$($wrapper:ident),*] $methods:tt) => {
        $(forward!($owner to $wrapper $methods);)*
    };
    ($owner:ident to $wrapper:ident {
        $(fn $name:ident $(<$generic:ident>)? ($($argument:ident: $ty:ty),*) $(-> $result:ty)?;)*
    }) => {
        impl $wrapper<'_> {
            $(
                #[doc = concat!("See [`", stringify!($owner), "::", stringify!($name), "`].")]
                #[inline]
                #[track_caller]
                pub fn $name $(<$generic>)? (&mut self, $($argument: $ty),*) $(-> $result)? {
                    $owner::$name(self, $($argument),*)
                }
            )*
        }
    };
}

forward!(Ir to [Builder, Rewriter, Converter] {
    fn add_argument(block: BlockId, ty: Type, location: Location) -> Value;
    fn add_block(region: RegionId, types: &[Type], location: Location) -> BlockId;
    fn add_entry_block(function: OpId) -> BlockId;
    fn add_source(source: Source);
    fn append_block(region: RegionId, block: BlockId);
    fn append_op(block: BlockId, op: OpId);
    fn append_operand(op: OpId, value: Value);
    fn clone_op(op: OpId, mapping: &mut Mapping) -> OpId;
    fn clone_region(region: RegionId, mapping: &mut Mapping) -> RegionId;
    fn create_block() -> BlockId;
    fn create_op(new: NewOp<'_>) -> OpId;
    fn create_region() -> RegionId;
    fn detach_block(block: BlockId);
    fn detach_op(op: OpId);
    fn erase_block(block: BlockId);
    fn erase_op(op: OpId);
    fn erase_operand(op: OpId, index: usize);
    fn infer_result_types(op: OpId) -> bool;
    fn inline_block_before(source: BlockId, anchor: OpId, arguments: &[Value]);
    fn inline_region_before(source: RegionId, anchor: BlockId);
    fn merge_blocks(source: BlockId, target: BlockId, arguments: &[Value]);
    fn move_block_after(block: BlockId, anchor: BlockId);
    fn move_block_before(block: BlockId, anchor: BlockId);
    fn move_blocks(source: RegionId, target: RegionId);
    fn move_op_after(op: OpId, anchor: OpId);
    fn move_op_before(op: OpId, anchor: OpId);
    fn prepend_op(block: BlockId, op: OpId);
    fn remove_attribute(op: OpId, name: &str) -> Option<Attribute>;
    fn replace_all_uses(old: Value, new: Value);
    fn replace_block_uses(old: BlockId, new: BlockId);
    fn replace_op(op: OpId, values: &[Value]);
    fn replace_op_with(op: OpId, new: impl Into<OpId>);
    fn replace_op_with_value(op: OpId, value: Value);
    fn replace_uses_if(old: Value, new: Value, select: impl FnMut(&Ir, Use) -> bool);
    fn retain_arguments(block: BlockId, keep: impl FnMut(usize, Value) -> bool);
    fn retain_operands(op: OpId, keep: impl FnMut(usize, Value) -> bool);
    fn set_argument_location(argument: Value, location: Location);
    fn set_attribute(op: OpId, name: &str, value: Attribute);
    fn set_discardable_attributes(op: OpId, dictionary: Attribute);
    fn set_location(op: OpId, location: Location);
    fn set_operand(op: OpId, index: usize, value: Value);
    fn set_operands(op: OpId, values: &[Value]);
    fn set_signature(function: OpId, inputs: &[Type], results: &[Type]);
    fn set_successor(op: OpId, index: usize, block: BlockId);
    fn set_type(value: Value, ty: Type);
    fn split_block(first: OpId) -> BlockId;
    fn take_region(source: RegionId) -> RegionId;
    fn try_erase(ops: &[OpId], blocks: &[BlockId]) -> Result<(), Diagnostic>;
    fn walk_mut(root: OpId, order: Order, visit: impl FnMut(&mut Ir, OpId));
});

forward!(Builder to [Rewriter, Converter] {
    fn create(new: NewOp<'_>) -> OpId;
    fn edit<T>(edit: impl FnOnce(&mut Ir) -> T) -> T;
    fn insert(op: OpId);
    fn insert_clone(op: OpId, mapping: &mut Mapping) -> OpId;
    fn set_current_location(location: Location);
    fn set_insertion_point(point: InsertionPoint);
    fn set_point_after(op: OpId);
    fn set_point_at_end(block: BlockId);
    fn set_point_at_start(block: BlockId);
    fn set_point_before(op: OpId);
    fn within<T>(block: BlockId, build: impl FnOnce(&mut Builder<'_>) -> T) -> T;
});
