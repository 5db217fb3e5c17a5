//! Holds the names that values and blocks have been given, and writes them.
//!
//! Invariant: a name is a few numbers, so naming a value allocates nothing.

use hashbrown::HashSet;

use super::Printer;
use crate::support::paged::PagedTable;
use crate::support::window::WindowTable;
use crate::{BlockId, Ir, OpId, Value};

/// An index into `NameTable::stems`, after these three.
pub(super) type StemId = u32;
pub(super) const UNNAMED: StemId = 0;
pub(super) const NUMBER: StemId = 1;
pub(super) const ARGUMENT: StemId = 2;
pub(super) const NO_SUFFIX: u32 = u32::MAX;

/// `%7`, `%arg7`, `%stem` or `%stem_7`.
#[derive(Clone, Copy, Default)]
pub(super) struct Name {
    pub(super) stem: StemId,
    pub(super) number: u32,
    /// One more than the `n` of `#n`, or 0 for a value that is alone under its name.
    pub(super) member: u32,
}

#[derive(Default)]
pub(super) struct Stem {
    pub(super) text: Box<str>,
    pub(super) in_use: bool,
    /// The generated name that this one is spelled like, if it ends in a number.
    pub(super) lookalike: Option<(StemId, u32)>,
}

/// The names of all values and blocks under one op.
pub(super) struct NameTable {
    pub(super) values: PagedTable<Name>,
    /// One more than each block's position in its region.
    pub(super) blocks: WindowTable<u32>,
    pub(super) stems: Vec<Stem>,
    /// The ops whose contents are named only when they are printed.
    pub(super) waiting: HashSet<OpId>,
}

impl NameTable {
    pub(super) fn new(ir: &Ir, is_sparse: bool) -> Self {
        let window = |count| if is_sparse { 0..0 } else { 0..count };
        Self {
            values: PagedTable::new(window(ir.value_count()).end),
            blocks: WindowTable::new(window(ir.block_count())),
            stems: (UNNAMED..=ARGUMENT).map(|_| Stem::default()).collect(),
            waiting: HashSet::new(),
        }
    }

    #[inline]
    pub(super) fn has_waited(&self, op: OpId) -> bool {
        self.waiting.contains(&op)
    }

    #[inline]
    pub(super) fn get(&self, value: Value) -> Name {
        self.values[value.index()]
    }

    #[inline]
    pub(super) fn set(&mut self, value: Value, name: Name) {
        self.values[value.index()] = name;
    }

    pub(super) fn block_number(&self, block: BlockId) -> Option<u32> {
        self.blocks[block.index()].checked_sub(1)
    }

    /// Writes a use of `value`.
    #[inline(always)]
    pub(super) fn write_use(&self, printer: &mut Printer<'_>, value: Value) {
        match self.get(value) {
            Name {
                stem: NUMBER,
                number,
                member: 0,
            } => printer.write_numbered(number),
            name => self.write_member(printer, name),
        }
    }

    #[inline(never)]
    fn write_member(&self, printer: &mut Printer<'_>, name: Name) {
        self.write_name(printer, name);
        if name.member != 0 {
            printer.write("#");
            printer.write_unsigned(u64::from(name.member - 1));
        }
    }

    /// Writes `%a, %b:2 = ` for the results of one op, if it has any.
    #[inline(always)]
    pub(super) fn write_results(&self, printer: &mut Printer<'_>, results: &[Value]) {
        match results {
            [] => return,
            [only] => self.write_use(printer, *only),
            _ => self.write_groups(printer, results),
        }
        printer.write(" = ");
    }

    fn write_groups(&self, printer: &mut Printer<'_>, results: &[Value]) {
        let groups = results.chunk_by(|_, next| self.get(*next).member > 1);
        for (index, group) in groups.enumerate() {
            if index > 0 {
                printer.write(", ");
            }
            self.write_name(printer, self.get(group[0]));
            if group.len() > 1 {
                printer.write(":");
                printer.write_unsigned(group.len() as u64);
            }
        }
    }

    #[inline]
    fn write_name(&self, printer: &mut Printer<'_>, name: Name) {
        match name.stem {
            UNNAMED => return printer.write("<<UNKNOWN SSA VALUE>>"),
            NUMBER => printer.write("%"),
            ARGUMENT => printer.write("%arg"),
            stem => {
                printer.write("%");
                printer.write(&self.stems[stem as usize].text);
                if name.number == NO_SUFFIX {
                    return;
                }
                printer.write("_");
            }
        }
        printer.write_unsigned(u64::from(name.number));
    }
}
