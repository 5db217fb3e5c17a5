//! Finds symbols by name, and the references to them.
//!
//! Invariant: a table is read once, on first use; a lookup never gives an erased op.

use hashbrown::{HashMap, HashSet};

use crate::{Attribute, AttributeKind, Ir, OpId, Traits};

const NAME: &str = "sym_name";

/// From where a symbol may be referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// From anywhere, also outside the IR.
    Public,
    /// From its own table only.
    Private,
    /// From its own table and the tables around it.
    Nested,
}

impl Ir {
    /// The op's `sym_name`, if that is a string.
    pub(crate) fn symbol_name_attribute(&self, op: OpId) -> Option<Attribute> {
        let name = self.attribute(op, NAME)?;
        name.as_bytes(self).map(|_| name)
    }

    /// The name of the symbol that the op defines.
    pub fn symbol_name(&self, op: OpId) -> Option<&str> {
        self.attribute(op, NAME)?.as_str(self)
    }

    /// What the op's `sym_visibility` says. A symbol without one is public.
    pub fn visibility(&self, op: OpId) -> Visibility {
        let visibility = self.attribute(op, "sym_visibility");
        match visibility.and_then(|visibility| visibility.as_str(self)) {
            Some("private") => Visibility::Private,
            Some("nested") => Visibility::Nested,
            _ => Visibility::Public,
        }
    }

    /// The op itself if it is a symbol table, or else the nearest one around it.
    ///
    /// An op of an unknown dialect that has one region may be a table, so, as in MLIR,
    /// the search gives up there.
    pub fn nearest_symbol_table(&self, mut op: OpId) -> Option<OpId> {
        loop {
            let info = self.op_info(self.op_name(op));
            if info.traits.contains(Traits::SYMBOL_TABLE) {
                return Some(op);
            }
            if info.dialect.is_none() && self.regions(op).len() == 1 {
                return None;
            }
            op = self.parent_op(op)?;
        }
    }

    /// The distinct symbol references in the op's own attributes, also those within
    /// arrays, dictionaries and dialects' attributes.
    pub fn symbol_references(&self, op: OpId) -> Vec<Attribute> {
        let mut pending = vec![self.discardable_attributes(op)];
        pending.extend(self.property_slots(op).iter().rev().flatten());
        let (mut references, mut seen) = (Vec::new(), HashSet::new());
        while let Some(attribute) = pending.pop() {
            match attribute.kind(self) {
                AttributeKind::SymbolRef { .. } if seen.insert(attribute) => {
                    references.push(attribute);
                }
                AttributeKind::Array(items) if seen.insert(attribute) => {
                    pending.extend(items.iter().rev());
                }
                AttributeKind::Dictionary(entries)
                    if !entries.is_empty() && seen.insert(attribute) =>
                {
                    pending.extend(entries.iter().rev().map(|entry| entry.value));
                }
                AttributeKind::Dialect(parametric) if seen.insert(attribute) => {
                    pending.extend(parametric.parameters.iter().rev().flatten());
                }
                AttributeKind::Distinct(referenced) => pending.push(*referenced),
                _ => {}
            }
        }
        references
    }

    /// The ops directly in the regions of `op`.
    pub(crate) fn children(&self, op: OpId) -> impl DoubleEndedIterator<Item = OpId> {
        let blocks = self
            .regions(op)
            .iter()
            .flat_map(|&region| self.blocks(region));
        blocks.flat_map(|block| self.ops(block))
    }
}

/// Looks up symbols in constant time.
///
/// It reads each table when it is first asked about it. It notices erased symbols, and
/// learns of new ones through [`SymbolTables::insert`].
#[derive(Clone, Debug, Default)]
pub struct SymbolTables {
    tables: HashMap<OpId, Table>,
}

#[derive(Clone, Debug, Default)]
struct Table {
    symbols: HashMap<Attribute, OpId>,
    next_suffix: u64,
}

impl Table {
    fn get(&self, ir: &Ir, name: Attribute) -> Option<OpId> {
        self.symbols
            .get(&name)
            .copied()
            .filter(|&op| !ir.is_erased(op))
    }
}

impl SymbolTables {
    /// One that has read no table yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn table(&mut self, ir: &Ir, table: OpId) -> &mut Table {
        self.tables.entry(table).or_insert_with(|| {
            // In reverse, so that the first of two definitions wins.
            let ops = ir.children(table).rev();
            let named = ops.filter_map(|op| Some((ir.symbol_name_attribute(op)?, op)));
            Table {
                symbols: named.collect(),
                next_suffix: 0,
            }
        })
    }

    /// The symbol called `name` directly in `table`.
    pub fn lookup(&mut self, ir: &Ir, table: OpId, name: &str) -> Option<OpId> {
        self.lookup_attribute(ir, table, Attribute::string(ir, name))
    }

    pub(crate) fn lookup_attribute(
        &mut self,
        ir: &Ir,
        table: OpId,
        name: Attribute,
    ) -> Option<OpId> {
        self.table(ir, table).get(ir, name)
    }

    /// The symbol that a reference such as `@a` or `@a::@b` names, starting in `table`.
    pub fn resolve_in(&mut self, ir: &Ir, table: OpId, reference: Attribute) -> Option<OpId> {
        let AttributeKind::SymbolRef { root, nested } = reference.kind(ir) else {
            return None;
        };
        let root = self.table(ir, table).get(ir, *root)?;
        nested.iter().try_fold(root, |table, &name| {
            let is_table = ir.has_traits(table, Traits::SYMBOL_TABLE);
            is_table.then(|| self.table(ir, table).get(ir, name))?
        })
    }

    /// The symbol that a reference names, starting in the table nearest to `user`.
    pub fn resolve(&mut self, ir: &Ir, user: OpId, reference: Attribute) -> Option<OpId> {
        self.resolve_in(ir, ir.nearest_symbol_table(user)?, reference)
    }

    /// `name` if no symbol in `table` has it, and else `name` with a suffix such as `_0`.
    ///
    /// Each table has one counter, which advances with every suffix that is tried.
    pub fn unique_name(&mut self, ir: &Ir, table: OpId, name: &str) -> String {
        let name = self.unique_bytes(ir, table, name.as_bytes());
        String::from_utf8_lossy(&name).into_owned()
    }

    fn unique_bytes(&mut self, ir: &Ir, table: OpId, name: &[u8]) -> Vec<u8> {
        let table = self.table(ir, table);
        let mut candidate = name.to_vec();
        while table.get(ir, Attribute::string(ir, &candidate)).is_some() {
            candidate = [name, format!("_{}", table.next_suffix).as_bytes()].concat();
            table.next_suffix += 1;
        }
        candidate
    }

    /// Adds `symbol` to `table`, and gives its name as a string attribute. If the name is
    /// taken, the symbol gets a [unique](SymbolTables::unique_name) one.
    ///
    /// A symbol that is not yet in the table's block goes last, but before a terminator.
    ///
    /// # Panics
    ///
    /// If the symbol has no name, or the table no block.
    pub fn insert(&mut self, ir: &mut Ir, table: OpId, symbol: OpId) -> Attribute {
        let mut name = ir
            .symbol_name_attribute(symbol)
            .expect("a symbol needs a `sym_name`");
        if self
            .table(ir, table)
            .get(ir, name)
            .is_some_and(|other| other != symbol)
        {
            let unique = self.unique_bytes(ir, table, name.as_bytes(ir).unwrap_or_default());
            name = Attribute::string(ir, unique);
            ir.set_attribute(symbol, NAME, name);
        }
        self.table(ir, table).symbols.insert(name, symbol);

        let body = ir
            .regions(table)
            .first()
            .and_then(|&body| ir.entry_block(body));
        let body = body.expect("a symbol table needs a block");
        if ir.parent_block(symbol) != Some(body) {
            match ir
                .last_op(body)
                .filter(|&last| ir.has_traits(last, Traits::TERMINATOR))
            {
                Some(terminator) => ir.move_op_before(symbol, terminator),
                None => ir.append_op(body, symbol),
            }
        }
        name
    }
}
