//! Puts a copy of a function's body, or of any region, in the place of one op.
//!
//! Invariant: inlining either leaves valid IR, or changes nothing.

use ods_program::{Arity, BuiltinTrait, Layout, Side};

use crate::limits::MAX_NESTING;
use crate::{
    Attribute, BlockId, Builder, Ir, Location, LocationKind, Mapping, NewOp, OpId, OpName, Order,
    RegionId, Traits, Type, Value,
};

/// How deep call sites may nest in one location, before those in between are dropped.
const MAX_CALL_SITES: u16 = 64;

/// What inlining made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inlined {
    /// The values that the body returned.
    pub results: Vec<Value>,
    /// The copies of the body's ops at any depth, in order, without its returns.
    pub ops: Vec<OpId>,
}

/// Replaces `call` by a copy of the body of `callee`, which [`Ir::callee`] finds. `None` if that
/// cannot be done, and nothing has changed then.
///
/// Beyond what [`inline_region`] asks, the call must fit the function's signature, and have no other
/// operands or results. Neither may be `NoInline` or have the attribute `no_inline`.
pub fn inline_call(ir: &mut Ir, call: OpId, callee: OpId) -> Option<Inlined> {
    Inlinable::function(ir, callee)?.replace(ir, call, callee)
}

/// Puts a copy of `region` just before `anchor`, with `arguments` for those of its entry block.
/// `None` if that cannot be done, and nothing has changed then.
///
/// The copies have call-site locations at `anchor`. Each must pass its own checks in its new place.
/// Control must leave the region only at `ReturnLike` ops, which all give the same types. Several
/// blocks need a place that allows them, and a dialect that has an unconditional branch.
pub fn inline_region(
    ir: &mut Ir,
    region: RegionId,
    anchor: OpId,
    arguments: &[Value],
) -> Option<Inlined> {
    Inlinable::region(ir, region)?.copy_before(ir, anchor, arguments)
}

/// A region that can be inlined somewhere.
pub(crate) struct Inlinable {
    region: RegionId,
    /// How many ops and operands it has.
    pub(crate) size: usize,
    /// How deep regions nest in it.
    depth: usize,
    outputs: Vec<Type>,
    /// Whether it has an op that is `InlineAtTopLevel`.
    needs_top_level: bool,
    /// The op that joins its blocks to those around the call, unless it has one block.
    branch: Option<OpName>,
}

fn refuses_inlining(ir: &Ir, op: OpId) -> bool {
    ir.has_traits(op, Traits::NO_INLINE) || ir.attribute(op, "no_inline").is_some()
}

impl Inlinable {
    pub(crate) fn function(ir: &Ir, function: OpId) -> Option<Self> {
        let body = ir
            .exact_body(function)
            .filter(|_| !refuses_inlining(ir, function))?;
        let is_isolated = ir.has_traits(function, Traits::ISOLATED_FROM_ABOVE)
            || ir.captured_values(body).is_empty();
        let outputs = ir.signature(function)?.1.to_vec();
        Some(Self {
            outputs,
            ..Self::region(ir, body).filter(|_| is_isolated)?
        })
    }

    fn region(ir: &Ir, region: RegionId) -> Option<Self> {
        let (entry, returns) = (ir.entry_block(region)?, ir.returns(region));
        let outputs = returns
            .first()
            .map_or(Vec::new(), |&end| ir.types_of(ir.operands(end)));
        if ir.is_graph_block(entry)
            && ir
                .region_parent_op(region)
                .is_some_and(|op| ir.is_registered(op))
            || !ir.always_returns(region)
            || !returns
                .iter()
                .all(|&end| ir.have_types(ir.operands(end), &outputs))
        {
            return None;
        }
        let (mut size, mut depth, mut needs_top_level) = (0, 0, false);
        let mut pending = Vec::from_iter(
            ir.blocks(region)
                .flat_map(|block| ir.ops(block))
                .map(|op| (op, 1)),
        );
        while let Some((op, level)) = pending.pop() {
            // On a call or a function the trait is about that op itself.
            if ir.has_traits(op, Traits::NO_INLINE)
                && ir.call(op).is_none()
                && !ir.has_traits(op, Traits::FUNCTION_LIKE)
            {
                return None;
            }
            needs_top_level |= ir.has_traits(op, Traits::INLINE_AT_TOP_LEVEL);
            (size, depth) = (size + 1 + ir.operands(op).len(), depth.max(level));
            pending.extend(ir.children(op).map(|child| (child, level + 1)));
        }
        let branch = match ir.only_block(region) {
            Some(_) if returns.is_empty() => return None,
            Some(_) => None,
            None => {
                let mut ends = ir.blocks(region).filter_map(|block| ir.last_op(block));
                Some(ends.find_map(|end| branch_near(ir, end))?)
            }
        };
        Some(Self {
            region,
            size,
            depth,
            outputs,
            needs_top_level,
            branch,
        })
    }

    pub(crate) fn has_one_block(&self) -> bool {
        self.branch.is_none()
    }

    /// Whether the op is a call and no more, which does not refuse to be inlined.
    pub(crate) fn is_plain_call(ir: &Ir, op: OpId) -> bool {
        ir.call(op).is_some_and(|call| {
            (call.operands.len(), call.results.len())
                == (ir.operands(op).len(), ir.results(op).len())
        }) && ir.regions(op).is_empty()
            && !ir.has_traits(op, Traits::TERMINATOR)
            && !refuses_inlining(ir, op)
    }

    /// Inlines the body of `callee`, which this is, in place of `call`.
    pub(crate) fn replace(&self, ir: &mut Ir, call: OpId, callee: OpId) -> Option<Inlined> {
        // In another symbol table, the same reference names another symbol.
        let table = ir
            .ancestors(call)
            .find(|&op| ir.has_traits(op, Traits::SYMBOL_TABLE));
        let names_symbols = || {
            ir.walk_region(self.region, Order::Pre)
                .any(|op| !ir.symbol_references(op).is_empty())
        };
        // In a graph region a call may take its own result, which nothing could replace.
        let is_circular = ir
            .operands(call)
            .iter()
            .any(|&value| ir.defining_op(value) == Some(call));
        let is_at_top_level = ir
            .parent_op(call)
            .is_some_and(|op| ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE));
        if !Self::is_plain_call(ir, call)
            || self.needs_top_level && !is_at_top_level
            || !ir.have_types(ir.results(call), &self.outputs)
            || is_circular
            || table != ir.parent_op(callee) && names_symbols()
        {
            return None;
        }
        let arguments = ir.operands(call).to_vec();
        let inlined = self.copy_before(ir, call, &arguments)?;
        ir.replace_op(call, &inlined.results);
        Some(inlined)
    }

    fn copy_before(&self, ir: &mut Ir, anchor: OpId, arguments: &[Value]) -> Option<Inlined> {
        let (block, entry) = (ir.parent_block(anchor)?, ir.entry_block(self.region)?);
        if !ir.agree_in_types(arguments, ir.arguments(entry))
            || ir.ancestors(anchor).count() + self.depth > MAX_NESTING / 2
            || !self.has_one_block() && !admits_blocks(ir, anchor)
        {
            return None;
        }
        let copy = ir.clone_region(self.region, &mut Mapping::new());
        let (blocks, returns) = (Vec::from_iter(ir.blocks(copy)), ir.returns(copy));
        let is_return =
            |op: OpId| ir.has_traits(op, Traits::RETURN_LIKE) && ir.parent_region(op) == Some(copy);
        let ops = Vec::from_iter(
            ir.walk_region(copy, Order::Pre)
                .filter(|&op| !is_return(op)),
        );
        for (index, &value) in arguments.iter().enumerate() {
            ir.replace_all_uses(ir.arguments(blocks[0])[index], value);
        }
        locate_at_call(ir, copy, ir.location(anchor));

        let Some(branch) = self.branch else {
            let (results, mut outermost) = (
                ir.operands(returns[0]).to_vec(),
                Vec::from_iter(ir.ops(blocks[0])),
            );
            outermost.pop();
            ir.erase_op(returns[0]);
            ir.inline_block_before(blocks[0], anchor, arguments);
            if ops.iter().all(|&op| ir.passes_own_checks(op)) {
                return Some(Inlined { results, ops });
            }
            ir.try_erase(&outermost, &[])
                .expect("nothing else uses the copy");
            return None;
        };
        blocks
            .iter()
            .rev()
            .for_each(|&copied| ir.move_block_after(copied, block));
        if !ops.iter().all(|&op| ir.passes_own_checks(op)) {
            ir.try_erase(&[], &blocks)
                .expect("nothing else uses the copy");
            return None;
        }
        let rest = ir.split_block(anchor);
        ir.move_block_after(rest, blocks[blocks.len() - 1]);
        let location = ir.location(anchor);
        let results = self
            .outputs
            .iter()
            .map(|&ty| ir.add_argument(rest, ty, location))
            .collect();
        for end in returns {
            let (operands, to) = (ir.operands(end).to_vec(), [rest]);
            Builder::before(ir, end).create(NewOp::new(branch).operands(&operands).successors(&to));
            ir.erase_op(end);
        }
        ir.merge_blocks(blocks[0], block, arguments);
        Some(Inlined { results, ops })
    }
}

/// The unconditional branch of the dialect of `op`, or of one that it uses.
fn branch_near(ir: &Ir, op: OpId) -> Option<OpName> {
    let is_plain_branch = |layout: &Layout| {
        matches!(&*layout.successors, [to] if !to.variadic && to.forwards == Some(0))
            && matches!(layout.fields(Side::Operands), [values] if values.arity == Arity::Variadic && values.test == ods_program::TypeTest::Any)
            && layout.results.is_empty()
            && layout.regions.is_empty()
            && layout.parents.is_empty()
            && layout.attributes.iter().all(|field| field.optional)
    };
    let own = ir.op_info(ir.op_name(op)).dialect.as_deref()?;
    let dialects = std::iter::once(own).chain(own.uses.iter().map(|used| used.definition(ir)));
    let mut ops = dialects.flat_map(|dialect| dialect.ops.iter());
    let found =
        ops.find(|op| op.traits.contains(&BuiltinTrait::Pure) && is_plain_branch(&op.layout))?;
    Some(OpName::new(ir, &found.name))
}

/// Whether the region that holds `anchor` may have any number of blocks.
fn admits_blocks(ir: &Ir, anchor: OpId) -> bool {
    let Some((holder, region)) = ir.parent_op(anchor).zip(ir.parent_region(anchor)) else {
        return false;
    };
    let fields = ir
        .definition(holder)
        .map_or(&[][..], |found| &found.layout.regions);
    let mut regions = ir.regions(holder).iter().take(fields.len());
    let field = regions
        .position(|&own| own == region)
        .map_or(fields.last(), |at| fields.get(at));
    let limits = [
        Traits::SINGLE_BLOCK,
        Traits::GRAPH_REGIONS,
        Traits::NO_TERMINATOR,
        Traits::SYMBOL_TABLE,
    ];
    field.is_some_and(|field| field.blocks.1.is_none())
        && !limits.iter().any(|&limit| ir.has_traits(holder, limit))
}

/// Says of all that is in `region` that it was called from `caller`.
fn locate_at_call(ir: &mut Ir, region: RegionId, caller: Location) {
    if ir.is_unknown_location(caller) {
        return;
    }
    let caller = shortened(ir, ir.resolve_location(caller));
    let called = |ir: &Ir, location: Location| {
        let callee = shortened(ir, ir.resolve_location(location));
        Location::from_attribute(Attribute::call_site_location(ir, callee, caller))
    };
    let mut blocks: Vec<BlockId> = ir.blocks(region).collect();
    for op in Vec::from_iter(ir.walk_region(region, Order::Pre)) {
        ir.set_location(op, called(ir, ir.location(op)));
        blocks.extend(ir.regions(op).iter().flat_map(|&inner| ir.blocks(inner)));
    }
    for argument in Vec::from_iter(
        blocks
            .iter()
            .flat_map(|&block| ir.arguments(block))
            .copied(),
    ) {
        ir.set_argument_location(argument, called(ir, ir.value_location(argument)));
    }
}

/// The location without its outer call sites, if it has so many that its text would not read back.
fn shortened(ir: &Ir, mut location: Attribute) -> Attribute {
    while location.extent(ir).depth > MAX_CALL_SITES
        && let Some(&LocationKind::CallSite { callee, .. }) = location.as_location(ir)
    {
        location = callee;
    }
    location
}
