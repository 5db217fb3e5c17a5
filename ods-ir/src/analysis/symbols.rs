//! Finds symbols by name, and the references to them.
//!
//! Invariant: a table is read once, on first use; a lookup never gives an erased op.

use hashbrown::{HashMap, HashSet};

use crate::core::item::{Item, Search};
use crate::support::intern::Marks;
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
    /// An unregistered op is taken for a table if it has one block, and a symbol in that. To ask
    /// about many ops, use [`SymbolTables::nearest`], which reads each such op once.
    pub fn nearest_symbol_table(&self, op: OpId) -> Option<OpId> {
        SymbolTables::new().nearest(self, op)
    }

    /// The distinct symbol references that the op itself holds, at any depth: in its attributes, in
    /// the types of its operands, results and block arguments, and in locations. Those in the text
    /// of an unregistered or `opaque` type or attribute count too.
    pub fn symbol_references(&self, op: OpId) -> Vec<Attribute> {
        let mut references = self.new_symbol_references(op, &mut Search::default());
        let mut seen = HashSet::new();
        references.retain(|&reference| seen.insert(reference));
        references
    }

    /// The op's symbol references, but for those in what `search` has seen. One may repeat.
    pub(crate) fn new_symbol_references(&self, op: OpId, search: &mut Search) -> Vec<Attribute> {
        let mut references = Vec::new();
        for item in search.find(self, self.items(op), |extent| extent.has(Marks::SYMBOL)) {
            match (item, item.body(self)) {
                (_, Some(body)) => references.extend(body.symbol_references(self)),
                (Item::Attribute(found), _) if found.as_symbol_ref(self).is_some() => {
                    references.push(found);
                }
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
            let is_table = ir.might_have_traits(table, Traits::SYMBOL_TABLE);
            is_table.then(|| self.table(ir, table).get(ir, name))?
        })
    }

    /// The same as [`Ir::nearest_symbol_table`].
    pub fn nearest(&mut self, ir: &Ir, op: OpId) -> Option<OpId> {
        std::iter::once(op).chain(ir.ancestors(op)).find(|&op| {
            ir.has_traits(op, Traits::SYMBOL_TABLE)
                || !ir.is_registered(op)
                    && matches!(*ir.regions(op), [body] if ir.only_block(body).is_some())
                    && !self.table(ir, op).symbols.is_empty()
        })
    }

    /// The table in which `name` is looked up from `op`. An unregistered op may or may not be a
    /// table, so the search ends there only if it has the name.
    fn table_for(&mut self, ir: &Ir, op: OpId, name: Attribute) -> Option<OpId> {
        std::iter::once(op).chain(ir.ancestors(op)).find(|&op| {
            ir.has_traits(op, Traits::SYMBOL_TABLE)
                || !ir.is_registered(op) && self.lookup_attribute(ir, op, name).is_some()
        })
    }

    /// The symbol that a reference names, starting in the table nearest to `user`. The search goes
    /// on past an unregistered op that does not define the name.
    pub fn resolve(&mut self, ir: &Ir, user: OpId, reference: Attribute) -> Option<OpId> {
        let (root, _) = reference.as_symbol_ref(ir)?;
        let table = self.table_for(ir, user, root)?;
        self.resolve_in(ir, table, reference)
    }

    /// The symbol that `name` means within `table`, which a new one of that name would hide.
    fn visible(&mut self, ir: &Ir, table: OpId, name: Attribute) -> Option<OpId> {
        let table = match ir.is_registered(table) {
            true => table,
            false => self.table_for(ir, table, name)?,
        };
        self.lookup_attribute(ir, table, name)
    }

    /// `name` if no symbol in `table` has it, and else `name` with a suffix such as `_0`.
    ///
    /// Each table has one counter, which advances with every suffix that is tried.
    pub fn unique_name(&mut self, ir: &Ir, table: OpId, name: &str) -> String {
        let name = self.unique_bytes(ir, table, name.as_bytes());
        String::from_utf8_lossy(&name).into_owned()
    }

    fn unique_bytes(&mut self, ir: &Ir, table: OpId, name: &[u8]) -> Vec<u8> {
        let mut candidate = name.to_vec();
        while self
            .visible(ir, table, Attribute::string(ir, &candidate))
            .is_some()
        {
            let suffix = &mut self.table(ir, table).next_suffix;
            candidate = [name, format!("_{suffix}").as_bytes()].concat();
            *suffix += 1;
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
            .visible(ir, table, name)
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
            // In a table that may need a terminator, an unregistered last op may be it.
            let is_terminator = |&last: &OpId| match ir.has_traits(table, Traits::NO_TERMINATOR) {
                true => ir.has_traits(last, Traits::TERMINATOR),
                false => ir.might_have_traits(last, Traits::TERMINATOR),
            };
            match ir.last_op(body).filter(is_terminator) {
                Some(terminator) => ir.move_op_before(symbol, terminator),
                None => ir.append_op(body, symbol),
            }
        }
        name
    }
}
