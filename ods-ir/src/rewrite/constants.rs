//! Hoists constants to the start of their scope, and merges equal ones.
//!
//! Invariant: the constants that are kept form one run at the start of a scope's entry
//! block. One that has to move goes first, which gives MLIR's order.

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};

use crate::support::intern::Marks;
use crate::{Attribute, BlockId, Ir, Location, OpId, OpName, RegionId, Traits, Type};

/// Room for those of a common function, so that the tables seldom grow.
const USUAL_CONSTANTS: usize = 24;

/// What became of an op.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Stayed,
    Hoisted,
    Merged,
}

/// The constants seen in one sweep over a region.
pub(crate) struct Constants {
    outermost: RegionId,
    by_value: HashMap<(BlockId, OpName, Attribute, Type), OpId>,
    kept: HashSet<OpId>,
}

impl Constants {
    pub(crate) fn new(outermost: RegionId) -> Self {
        Self {
            outermost,
            by_value: HashMap::with_capacity(USUAL_CONSTANTS),
            kept: HashSet::with_capacity(USUAL_CONSTANTS),
        }
    }

    /// Hoists or merges the op if it is a constant. One that is merged into, or that
    /// leaves its block, loses its location, because it no longer stands for one place.
    pub(crate) fn add(&mut self, ir: &mut Ir, op: OpId) -> Fate {
        let (&[result], []) = (ir.results(op), ir.operands(op)) else {
            return Fate::Stayed;
        };
        let Some((constant, home)) = ir
            .constant(result)
            .and_then(|constant| Some((constant, self.home(ir, op, constant)?)))
        else {
            return Fate::Stayed;
        };
        match self
            .by_value
            .entry((home, ir.op_name(op), constant, ir.type_of(result)))
        {
            Entry::Occupied(entry) => {
                let kept = *entry.get();
                ir.replace_op(op, &[ir.results(kept)[0]]);
                ir.set_location(kept, Location::UNKNOWN);
                return Fate::Merged;
            }
            Entry::Vacant(entry) => entry.insert(op),
        };
        self.kept.insert(op);
        let follows_the_run = ir
            .previous_op(op)
            .is_none_or(|other| self.kept.contains(&other));
        if ir.parent_block(op) == Some(home) && follows_the_run {
            return Fate::Stayed;
        }
        if ir.parent_block(op) != Some(home) {
            ir.set_location(op, Location::UNKNOWN);
        }
        // Moving a constant lets no pattern apply, so the driver is not told.
        let changes = ir.changes.take();
        ir.prepend_op(home, op);
        ir.changes = changes;
        Fate::Hoisted
    }

    /// The entry block of the nearest region that constants may not leave.
    fn home(&self, ir: &Ir, mut op: OpId, constant: Attribute) -> Option<BlockId> {
        let names_symbols = constant.extent(ir).has(Marks::SYMBOL);
        loop {
            let region = ir.parent_region(op)?;
            op = ir.region_parent_op(region)?;
            if region == self.outermost
                || ir.might_have_traits(op, Traits::ISOLATED_FROM_ABOVE)
                || ir.has_traits(op, Traits::CONSTANT_SCOPE)
                || names_symbols && ir.has_traits(op, Traits::SYMBOL_TABLE)
            {
                return ir.entry_block(region);
            }
        }
    }
}
