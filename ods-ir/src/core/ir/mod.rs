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
mod excerpt;
mod forward;
mod functions;
mod ids;
mod layout;
mod likeness;
mod operands;
mod origins;
mod prefetch;
mod query;
mod renumber;
mod use_pool;
mod walk;
mod written_names;

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use absorb::Shift;
pub use builder::{Builder, InsertionPoint};
pub use clone::Mapping;
pub use create::NewOp;
pub(crate) use excerpt::Excerpt;
use hashbrown::HashMap;
pub use ids::{BlockId, OpId, RegionId, Value};
pub(crate) use likeness::{Likeness, Likenesses};
pub use operands::Use;
pub(crate) use renumber::Renumbering;
use smallvec::SmallVec;
use use_pool::{Slot, UsePool};
pub use walk::{Order, Walk};

use super::diagnostic::LocationRepr;
use super::item::Item;
use super::source::Sources;
use crate::support::stamp::{NextStamp, Stamp};
use crate::support::window::WindowTable;
use crate::text::parse::KeptResources;
use crate::{Attribute, Context, Diagnostic, Diagnostics, Location, OpName, Source, Type};

/// Owns ops, blocks, regions and values. `&Ir` reads them and `&mut Ir` edits them.
///
/// It dereferences to its [`Context`], so it can be passed wherever one is wanted.
///
/// # Panics
///
/// Every method panics if it is given the id of something that was erased. In a debug build it also
/// panics at an id or a [`Location`] of another `Ir`, and at a type or an attribute of another
/// [`Context`]. A clone shares the ids that exist when it is made.
#[derive(Clone)]
pub struct Ir {
    context: Arc<Context>,
    sources: Sources,
    /// What an offset into the source has while it is outside.
    source_stamp: Stamp,
    stamp: NextStamp,
    pub(crate) kept_resources: KeptResources,
    pub(crate) written_names: written_names::WrittenNames,
    edge: excerpt::Edge,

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
    structures: Vec<Structure>,
    properties: Vec<Option<Attribute>>,

    /// The edits that the rewrite driver has not seen yet, while one runs.
    pub(crate) changes: Option<Vec<Change>>,
    /// The least index of an op that was edited, moved or erased since the driver reset this.
    pub(crate) oldest_edited: usize,
    /// What [`Ir::constant`] is to say of values that an analysis has found to be constant.
    pub(crate) assumed: HashMap<Value, Attribute>,
    /// While the rewrite driver runs, the values of constant ops by their index. An edit removes one.
    pub(crate) known_constants: WindowTable<Option<Attribute>>,
    pub(crate) rule_trace: Option<Box<crate::rewrite::RuleTrace>>,
}

/// An edit that may let a pattern apply.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    /// The op was inserted, moved or modified.
    Touched(OpId),
    /// An op that used the value was erased.
    Released(Value),
    /// The value took over this many uses from another.
    Inherited(Value, u32),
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
    stamp: Stamp,
    /// `None` once the op is erased.
    name: Option<OpName>,
    location: Location,
    parent: Option<BlockId>,
    previous: Option<OpId>,
    next: Option<OpId>,
    order: u64,
    operands: Span,
    results: Span,
    properties: Properties,
    attributes: Attribute,
    /// One more than the index of its regions and successors, or 0 if it has none.
    structure: u32,
}
const _: () = assert!(size_of::<OpData>() == 64 || cfg!(debug_assertions));

/// Where an op's slots are. A spec allows few, so their count leaves room for a flag.
#[derive(Clone)]
struct Properties {
    start: u32,
    len: u16,
    /// Whether the op has passed the checks that depend only on its [`Likeness`], and is still the same.
    is_checked: Flag,
}

impl Properties {
    #[inline]
    fn new(span: Span) -> Self {
        Self {
            start: span.start,
            len: span.len as u16,
            is_checked: Flag::default(),
        }
    }

    #[inline]
    fn span(&self) -> Span {
        Span {
            start: self.start,
            len: self.len.into(),
        }
    }
}

/// A fact that is noted through `&Ir`, on any thread.
#[derive(Default)]
struct Flag(AtomicBool);

impl Flag {
    #[inline]
    fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    #[inline]
    fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Clone for Flag {
    #[inline]
    fn clone(&self) -> Self {
        Self(AtomicBool::new(self.get()))
    }
}

#[derive(Clone, Copy, Default)]
struct Structure {
    regions: Span,
    successors: Span,
}

#[derive(Clone, Default)]
struct BlockData {
    stamp: Stamp,
    erased: bool,
    parent: Option<RegionId>,
    previous: Option<BlockId>,
    next: Option<BlockId>,
    first: Option<OpId>,
    last: Option<OpId>,
    first_use: Option<Slot>,
    /// Most blocks have none, and stay small.
    arguments: Option<Box<SmallVec<[Value; 4]>>>,
}

#[derive(Clone, Default)]
struct RegionData {
    stamp: Stamp,
    erased: bool,
    parent: Option<OpId>,
    /// The region's place among its parent's.
    index: u32,
    first: Option<BlockId>,
    last: Option<BlockId>,
}

#[derive(Clone)]
struct ValueData {
    stamp: Stamp,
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
    fn op(self, ir: &Ir) -> Option<OpId> {
        (self.0 < Self::ARGUMENT).then(|| ir.op_at(self.0 as usize))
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
            if cfg!(debug_assertions)
                && let Some(entry) = self.$table.get(id.index())
                && !entry.stamp.accepts(id.stamp())
            {
                gone(&{ id }, false);
            }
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
            sources: Sources::default(),
            source_stamp: Stamp::fresh(),
            stamp: NextStamp(Stamp::fresh()),
            kept_resources: KeptResources::default(),
            written_names: Default::default(),
            edge: Default::default(),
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
            structures: Vec::new(),
            properties: Vec::new(),
            changes: None,
            known_constants: WindowTable::default(),
            rule_trace: None,
            oldest_edited: usize::MAX,
            assumed: HashMap::new(),
        }
    }

    /// The dialects, types and attributes that this IR refers to.
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// Gives the text of a file that locations name, so that an error there shows its line and a caret.
    ///
    /// It takes the place of an earlier text of the same name. See [`Location::file`].
    pub fn add_source(&mut self, source: Source) {
        self.edge.cross();
        self.sources.add(source);
    }

    /// What offsets refer to.
    pub(crate) fn source(&self) -> Option<&Source> {
        self.sources.parsed.as_deref()
    }

    pub(crate) fn set_source(&mut self, source: Arc<Source>) {
        self.sources.parsed = Some(source);
    }

    /// Frees the text that was read, unless [`Ir::same_location`] may need it. No location can be shown
    /// after that.
    #[cfg(feature = "opt")]
    pub(crate) fn forget_source(&mut self) {
        if !self.has_positions.load(Ordering::Relaxed) {
            self.set_source(Arc::new(Source::new("", [])));
        }
    }

    /// The op's entry, even if it was erased.
    #[inline]
    fn any_op(&self, op: OpId) -> &OpData {
        match self.ops.get(op.index()) {
            Some(entry) if entry.stamp.accepts(op.stamp()) => entry,
            _ => gone(&{ op }, false),
        }
    }

    /// The id of the op that was created after `index` others.
    #[inline]
    pub(crate) fn op_at(&self, index: usize) -> OpId {
        OpId::new(
            index,
            self.ops.get(index).map_or(Stamp::NOBODY, |op| op.stamp),
        )
    }

    /// In a debug build, panics if `item` belongs to another context.
    #[inline]
    fn admit(&self, item: Item) {
        if cfg!(debug_assertions) {
            item.extent(self);
        }
    }

    /// `location` as it is stored. In a debug build, panics if it belongs elsewhere.
    #[inline]
    fn admit_location(&self, location: Location) -> Location {
        match location.0 {
            LocationRepr::Offset(offset, stamp) => {
                assert!(
                    self.source_stamp.accepts(stamp),
                    "the location belongs to another `Ir`"
                );
                return Location::from_offset(offset);
            }
            LocationRepr::Attribute(other) if other.as_location(self).is_none() => {
                self.note_suspect()
            }
            LocationRepr::Attribute(_) | LocationRepr::Unknown => {}
        }
        location
    }

    /// A stored location as it is handed out.
    #[inline]
    fn issue_location(&self, location: Location) -> Location {
        match location.0 {
            LocationRepr::Offset(offset, _) => {
                Location(LocationRepr::Offset(offset, self.source_stamp))
            }
            _ => location,
        }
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

    /// Notes an edit of `op` that lets no pattern apply.
    #[inline]
    fn note_edit(&mut self, op: OpId) {
        self.oldest_edited = self.oldest_edited.min(op.index());
    }

    /// Notes an edit of `op`.
    #[inline]
    fn touch(&mut self, op: OpId) {
        self.touch_if(true, op);
    }

    /// Notes that a part of `op` was set, which is an edit only if it `differs` now.
    #[inline]
    fn touch_if(&mut self, differs: bool, op: OpId) {
        if let Some(changes) = &mut self.changes {
            self.known_constants.reset(op.index());
            changes.push(Change::Touched(op));
            if differs {
                self.note_edit(op);
            }
        }
    }

    /// The location as an attribute, such as `loc("f.mlir":1:2)`.
    pub fn resolve_location(&self, location: Location) -> Attribute {
        match (self.admit_location(location).0, &self.sources.parsed) {
            (LocationRepr::Attribute(attribute), _) => attribute,
            (LocationRepr::Offset(offset, _), Some(source)) => {
                let (line, column) = source.line_and_column(offset);
                Attribute::file_location(self, source.name().as_bytes(), line, column)
            }
            _ => Attribute::unknown_location(self),
        }
    }

    pub(crate) fn is_unknown_location(&self, location: Location) -> bool {
        match location.0 {
            LocationRepr::Unknown => true,
            LocationRepr::Offset(..) => false,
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
        match (self.admit_location(a).0, self.admit_location(b).0) {
            (LocationRepr::Offset(a, _), LocationRepr::Offset(b, _)) => a == b,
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
        error.locate(self, &self.sources);
        error
    }

    /// Finds the file positions and source lines of diagnostics about this IR, so
    /// that they display them. The verifier and the pass manager do this themselves.
    #[must_use]
    pub fn locate(&self, diagnostics: impl Into<Diagnostics>) -> Diagnostics {
        diagnostics.into().located(self, &self.sources)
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
            .field("source", &self.sources.parsed)
            .field("ops_created", &self.ops.len())
            .finish_non_exhaustive()
    }
}
