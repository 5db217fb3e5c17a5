//! The arena that owns ops, blocks, regions and values.
//!
//! Invariants: an id is never reused; every operand and successor of a live op is
//! on its target's use list and refers to something live; within a block, order
//! numbers increase.

mod absorb;
mod attributes;
mod blocks;
mod builder;
mod clone;
mod create;
mod erase;
mod ids;
mod layout;
mod operands;
mod query;
mod use_pool;
mod walk;

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

pub(crate) use absorb::Shift;
pub use builder::{Builder, InsertionPoint};
pub use clone::Mapping;
pub use create::NewOp;
use hashbrown::HashMap;
pub use ids::{BlockId, OpId, RegionId, Value};
pub use operands::Use;
use use_pool::{Slot, UsePool};
pub use walk::{Order, Walk};

use crate::diagnostic::LocationRepr;
use crate::{Attribute, Context, Diagnostic, Diagnostics, Location, OpName, Source, Type};

/// Owns ops, blocks, regions and values. `&Ir` reads them and `&mut Ir` edits them.
///
/// It dereferences to its [`Context`], so it can be passed wherever one is wanted.
///
/// # Panics
///
/// Every method panics if it is given the id of something that was erased.
#[derive(Clone)]
pub struct Ir {
    context: Arc<Context>,
    source: Option<Arc<Source>>,
    /// The resources of the parsed file that belong to no dialect, kept for printing.
    pub(crate) external_resources: Option<Attribute>,

    ops: Vec<OpData>,
    blocks: Vec<BlockData>,
    regions: Vec<RegionData>,
    values: Vec<ValueData>,
    arguments: Vec<ArgumentData>,

    /// Every value's own id. An op's results are consecutive, so they are a slice of this.
    value_ids: Vec<Value>,
    operands: UsePool<Value>,
    /// Where the room ends for those ops whose operands have outgrown their first place.
    operand_limits: HashMap<OpId, u32>,
    successors: UsePool<BlockId>,
    region_lists: Vec<RegionId>,
    /// The first entry is empty, and shared by all ops without regions and successors.
    structures: Vec<Structure>,
    properties: Vec<Option<Attribute>>,

    /// The edits that the rewrite driver has not seen yet, while one runs.
    pub(crate) changes: Option<Vec<Change>>,
}

/// An edit that may let a pattern apply.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    /// The op was inserted, moved or modified.
    Touched(OpId),
    /// An op that used the value was erased.
    Released(Value),
}

/// A run of entries in one of the pools.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    fn new(start: usize, len: usize) -> Self {
        let end = u32::try_from(start + len).expect("an `Ir` holds under 2^32 entries of a kind");
        Self {
            start: end - len as u32,
            len: len as u32,
        }
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

#[derive(Clone)]
struct OpData {
    /// `None` once the op is erased.
    name: Option<OpName>,
    location: Location,
    parent: Option<BlockId>,
    previous: Option<OpId>,
    next: Option<OpId>,
    order: u64,
    operands: Span,
    results: Span,
    properties: Span,
    attributes: Attribute,
    structure: u32,
}
const _: () = assert!(size_of::<OpData>() == 64);

#[derive(Clone, Copy, Default)]
struct Structure {
    regions: Span,
    successors: Span,
}

#[derive(Clone, Default)]
struct BlockData {
    erased: bool,
    parent: Option<RegionId>,
    previous: Option<BlockId>,
    next: Option<BlockId>,
    first: Option<OpId>,
    last: Option<OpId>,
    first_use: Option<Slot>,
    arguments: Vec<Value>,
}

#[derive(Clone, Default)]
struct RegionData {
    erased: bool,
    parent: Option<OpId>,
    /// The region's place among its parent's.
    index: u32,
    first: Option<BlockId>,
    last: Option<BlockId>,
}

#[derive(Clone)]
struct ValueData {
    /// `None` once the value is erased.
    ty: Option<Type>,
    first_use: Option<Slot>,
    owner: Owner,
}

/// What defines a value, in four bytes: an op's index, or a flagged index into `arguments`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Owner(u32);

impl Owner {
    const ARGUMENT: u32 = 1 << 31;
    const PLACEHOLDER: Self = Self(u32::MAX);

    #[inline]
    fn op(self) -> Option<OpId> {
        (self.0 < Self::ARGUMENT).then(|| OpId::from_index(self.0 as usize))
    }

    #[inline]
    fn argument(self) -> Option<usize> {
        let index = self.0.checked_sub(Self::ARGUMENT)?;
        (self != Self::PLACEHOLDER).then_some(index as usize)
    }
}

#[derive(Clone)]
struct ArgumentData {
    block: BlockId,
    index: u32,
    location: Location,
}

#[cold]
#[inline(never)]
fn gone(id: &dyn fmt::Debug, exists: bool) -> ! {
    match exists {
        true => panic!("{id:?} was used after it was erased"),
        false => panic!("{id:?} belongs to another `Ir`"),
    }
}

/// Defines the checked accessors of one table.
macro_rules! table {
    ($table:ident[$id:ty] -> $data:ty, $get:ident, $get_mut:ident, |$entry:ident| $is_live:expr) => {
        #[inline]
        fn $get(&self, id: $id) -> &$data {
            match self.$table.get(id.index()) {
                Some($entry) if $is_live => $entry,
                entry => gone(&{ id }, entry.is_some()),
            }
        }

        #[inline]
        fn $get_mut(&mut self, id: $id) -> &mut $data {
            self.$get(id);
            &mut self.$table[id.index()]
        }
    };
}

impl Ir {
    table!(ops[OpId] -> OpData, op, op_mut, |op| op.name.is_some());
    table!(blocks[BlockId] -> BlockData, block, block_mut, |block| !block.erased);
    table!(regions[RegionId] -> RegionData, region, region_mut, |region| !region.erased);
    table!(values[Value] -> ValueData, value, value_mut, |value| value.ty.is_some());

    /// An empty arena for IR of the dialects in `context`.
    pub fn new(context: Arc<Context>) -> Self {
        Self {
            context,
            source: None,
            external_resources: None,
            ops: Vec::new(),
            blocks: Vec::new(),
            regions: Vec::new(),
            values: Vec::new(),
            arguments: Vec::new(),
            value_ids: Vec::new(),
            operands: UsePool::new(),
            operand_limits: HashMap::new(),
            successors: UsePool::new(),
            region_lists: Vec::new(),
            structures: vec![Structure::default()],
            properties: Vec::new(),
            changes: None,
        }
    }

    /// The dialects, types and attributes that this IR refers to.
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// The text that this IR was parsed from.
    pub(crate) fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    pub(crate) fn set_source(&mut self, source: Arc<Source>) {
        self.source = Some(source);
    }

    /// How many ops were ever created.
    pub(crate) fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// Whether printing without debug info may need aliases, distinct ids or resources.
    pub(crate) fn may_print_aliases(&self) -> bool {
        let mut properties = self.properties.iter().flatten();
        self.may_need_aliases() || properties.any(|value| value.extent(self).contextual)
    }

    /// A bound on [`BlockId::index`], for side tables.
    pub(crate) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// A bound on [`Value::index`], for side tables.
    pub(crate) fn value_count(&self) -> usize {
        self.values.len()
    }

    #[inline]
    fn record(&mut self, change: Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change);
        }
    }

    /// The location as an attribute, such as `loc("f.mlir":1:2)`.
    pub fn resolve_location(&self, location: Location) -> Attribute {
        match (location.0, &self.source) {
            (LocationRepr::Attribute(attribute), _) => attribute,
            (LocationRepr::Offset(offset), Some(source)) => {
                let (line, column) = source.line_and_column(offset);
                Attribute::file_location(self, source.name().as_bytes(), line, column)
            }
            _ => Attribute::unknown_location(self),
        }
    }

    pub(crate) fn is_unknown_location(&self, location: Location) -> bool {
        match location.0 {
            LocationRepr::Unknown => true,
            LocationRepr::Offset(_) => false,
            LocationRepr::Attribute(attribute) => {
                matches!(
                    attribute.as_location(self),
                    Some(crate::LocationKind::Unknown)
                )
            }
        }
    }

    /// Whether two locations would print alike.
    pub fn same_location(&self, a: Location, b: Location) -> bool {
        match (a.0, b.0) {
            (LocationRepr::Offset(a), LocationRepr::Offset(b)) => a == b,
            (LocationRepr::Attribute(a), LocationRepr::Attribute(b)) => a == b,
            _ => a == b || self.resolve_location(a) == self.resolve_location(b),
        }
    }

    /// An error at `op` that reads `'NAME' op MESSAGE`.
    #[cold]
    pub fn op_error(&self, op: OpId, message: impl fmt::Display) -> Diagnostic {
        self.error_at(op, format_args!("'{}' op {message}", self.name(op)))
    }

    /// An error at `op` with just the message.
    #[cold]
    pub fn error_at(&self, op: OpId, message: impl fmt::Display) -> Diagnostic {
        let mut error = Diagnostic::error(self.location(op), message);
        error.locate(self, self.source());
        error
    }

    /// Finds the file positions and source lines of diagnostics about this IR, so
    /// that they display them. The verifier and the pass manager do this themselves.
    #[must_use]
    pub fn locate(&self, diagnostics: impl Into<Diagnostics>) -> Diagnostics {
        diagnostics.into().located(self, self.source())
    }
}

impl Deref for Ir {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        &self.context
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ir")
            .field("source", &self.source)
            .field("ops_created", &self.ops.len())
            .finish_non_exhaustive()
    }
}
