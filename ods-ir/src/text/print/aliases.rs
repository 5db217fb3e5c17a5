//! Chooses the aliases of a file (`#map`, `#set`, `#loc`, `#distinct`, `!tuple`) and prints them.
//!
//! Invariant: an alias is defined before the aliases that use it. They are in MLIR's order: by
//! depth, types first, by name, and then by first use.

use hashbrown::{HashMap, HashSet};

use super::Printer;
use super::attributes::Elide;
use crate::Attribute;
use crate::core::attributes::Body;
use crate::core::item::{Item, Search};
use crate::support::stack::with_stack;

/// An item that takes an alias, or that holds one that does.
struct Node {
    item: Item,
    prefix: Option<&'static str>,
    /// Tells aliases with one prefix apart; 0 is not printed.
    number: u64,
    /// The longest path down to an alias, counting both ends; 0 if there is none.
    depth: u32,
    /// Whether only the locations of ops use it, so that it may be defined after them.
    deferred: bool,
    children: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Aliases {
    collecting: bool,
    nodes: Vec<Node>,
    positions: HashMap<Item, usize>,
    /// While collecting, the node that is being printed.
    parent: Option<usize>,
    /// The nodes that take an alias, in the order of their definitions.
    definitions: Vec<usize>,
    /// Attributes that print in the ops, but that give nothing in them an alias.
    passive: Vec<Item>,
    /// The undefined names that bodies have, with their `#` or `!`. An alias would capture one.
    avoided: HashSet<Box<[u8]>>,
}

impl Item {
    fn sigil(self) -> &'static str {
        match self {
            Self::Type(_) => "!",
            Self::Attribute(_) => "#",
        }
    }
}

impl Node {
    fn name(&self) -> String {
        let (sigil, prefix) = (self.item.sigil(), self.prefix.unwrap_or_default());
        match self.number {
            0 => format!("{sigil}{prefix}"),
            number => format!("{sigil}{prefix}{number}"),
        }
    }
}

impl Aliases {
    pub(super) fn avoid_names_in(&mut self, body: Body<'_>) {
        self.avoided.extend(body.undefined_aliases().map(Box::from));
    }

    fn define_early(&mut self, position: usize) {
        if !self.nodes[position].deferred {
            return;
        }
        let mut pending = vec![position];
        while let Some(position) = pending.pop() {
            let node = &mut self.nodes[position];
            if std::mem::take(&mut node.deferred) {
                pending.extend(&node.children);
            }
        }
    }
}

impl Printer<'_> {
    /// From here on nothing is written, and what would be is searched for aliases.
    pub(crate) fn start_collecting(&mut self) {
        self.flush();
        self.aliases.collecting = true;
    }

    #[inline]
    pub(crate) fn is_collecting(&self) -> bool {
        self.aliases.collecting
    }

    /// Notes an attribute in which MLIR looks for no aliases, though it prints those that exist.
    pub(super) fn collect_passively(&mut self, attribute: Attribute) {
        if attribute.extent(self.ctx).contextual {
            self.aliases.passive.push(Item::Attribute(attribute));
        }
    }

    /// Makes sure that the passive attributes read back with the aliases that they will print with.
    fn settle_passive(&mut self) {
        let (ctx, passive) = (self.ctx, std::mem::take(&mut self.aliases.passive));
        for item in Search::default().find(ctx, passive, |extent| extent.contextual) {
            if let Some(&position) = self.aliases.positions.get(&item) {
                self.aliases.define_early(position);
            } else if let Some(body) = item.body(ctx) {
                self.print_body(body, 0);
            }
        }
    }

    /// Names the aliases that were found. From here on they are printed in place of their values.
    pub(crate) fn finish_collecting(&mut self) {
        self.settle_passive();
        self.buffer.clear();
        let Aliases {
            collecting,
            nodes,
            definitions,
            avoided,
            ..
        } = &mut self.aliases;
        *collecting = false;
        definitions.extend((0..nodes.len()).filter(|&position| nodes[position].prefix.is_some()));
        definitions.sort_by_key(|&position| {
            let node = &nodes[position];
            (
                node.depth,
                matches!(node.item, Item::Attribute(_)),
                node.prefix,
            )
        });
        let mut counts = HashMap::new();
        for &position in definitions.iter() {
            let node = &mut nodes[position];
            let next = counts.entry(node.prefix).or_insert(0);
            node.number = *next;
            while !avoided.is_empty() && avoided.contains(node.name().as_bytes()) {
                node.number += 1;
            }
            *next = node.number + 1;
        }
    }

    /// Notes a use of `item`, which is `deferrable` if it is the location of an op.
    pub(super) fn collect(&mut self, item: Item, deferrable: bool) {
        let aliases = &mut self.aliases;
        let parent = aliases.parent;
        let deferred = parent.map_or(deferrable, |parent| aliases.nodes[parent].deferred);
        let position = *aliases.positions.entry(item).or_insert(aliases.nodes.len());
        if position == aliases.nodes.len() {
            let prefix = match item {
                Item::Type(ty) => ty.alias_prefix(self.ctx),
                Item::Attribute(attribute) => attribute.kind(self.ctx).alias_prefix(),
            };
            let depth = prefix.is_some().into();
            aliases.nodes.push(Node {
                item,
                prefix,
                number: 0,
                depth,
                deferred,
                children: Vec::new(),
            });
            aliases.parent = Some(position);
            with_stack(|| self.print_unaliased(item));
            self.aliases.parent = parent;
        } else if !deferred {
            aliases.define_early(position);
        }
        let depth = self.aliases.nodes[position].depth;
        if let Some(parent) = parent.filter(|_| depth > 0) {
            let parent = &mut self.aliases.nodes[parent];
            parent.children.push(position);
            parent.depth = parent.depth.max(depth + 1);
        }
    }

    fn print_unaliased(&mut self, item: Item) {
        match item {
            Item::Type(ty) => self.print_type_in_full(ty),
            Item::Attribute(attribute) => self.print_attribute_in_full(attribute, Elide::Never),
        }
    }

    /// Handles a use of a contextual `item`; false if the caller has to print it in full.
    pub(super) fn print_alias(&mut self, item: Item) -> bool {
        if self.aliases.collecting {
            self.collect(item, false);
            return true;
        }
        let node = self
            .aliases
            .positions
            .get(&item)
            .map(|&position| &self.aliases.nodes[position]);
        let Some(&Node {
            prefix: Some(prefix),
            number,
            ..
        }) = node
        else {
            return false;
        };
        self.write(item.sigil());
        self.write(prefix);
        if number > 0 {
            self.write_unsigned(number);
        }
        true
    }

    /// Prints the definitions that go before the ops, or the `deferred` ones that go after them.
    pub(crate) fn print_alias_definitions(&mut self, deferred: bool) {
        for index in 0..self.aliases.definitions.len() {
            let node = &self.aliases.nodes[self.aliases.definitions[index]];
            if node.deferred == deferred {
                let item = node.item;
                self.print_alias(item);
                self.write(" = ");
                self.print_unaliased(item);
                self.write("\n");
                self.flush_if_full();
            }
        }
    }
}
