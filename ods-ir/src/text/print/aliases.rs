//! Chooses the aliases of a file (`#map`, `#set`, `#loc`, `#distinct`, `!tuple`) and prints them.
//!
//! Invariant: an alias is defined before the aliases that use it. They are in MLIR's order: by
//! depth, types first, by name, and then by first use.

use std::ops::ControlFlow;

use hashbrown::{HashMap, HashSet};

use super::Printer;
use super::attributes::Elide;
use crate::core::attributes::Body;
use crate::core::item::{Item, Search};
use crate::support::bytes::same_text;
use crate::support::stack::with_stack;
use crate::support::threads;
use crate::{Attribute, Context, LocationKind};

const DEFINITIONS_PER_BATCH: usize = 4096;

/// An item that takes an alias, or that holds one that does.
struct Node {
    item: Item,
    /// Its place among [`Aliases::prefixes`].
    prefix: Option<u8>,
    /// Tells aliases with one prefix apart; 0 is not printed.
    number: u32,
    /// The longest path down to an alias, counting both ends; 0 if there is none.
    depth: u32,
    /// Whether only the locations of ops use it, so that it may be defined after them.
    deferred: bool,
    /// One more than the place of its newest entry among [`Aliases::children`], or 0.
    last_child: u32,
}

#[derive(Default)]
pub(super) struct Aliases {
    collecting: bool,
    nodes: Vec<Node>,
    positions: Positions,
    prefixes: Vec<&'static str>,
    /// Lists of nodes: each entry has a position, and a link to the entry before it.
    children: Vec<(u32, u32)>,
    /// While collecting, the node that is being printed.
    parent: Option<usize>,
    /// The nodes that take an alias, in the order of their definitions.
    definitions: Vec<usize>,
    /// Attributes that print in the ops, but that give nothing in them an alias.
    passive: Vec<Item>,
    /// The undefined names that bodies have, with their `#` or `!`. An alias would capture one.
    avoided: HashSet<Box<[u8]>>,
}

/// Where each item is among the nodes. A file with locations has one for each op, and a table by
/// their ids is then quicker than hashing.
#[derive(Default)]
struct Positions {
    first: HashMap<Item, usize>,
    /// One more than the position of each later attribute.
    later: Vec<u32>,
}

impl Positions {
    const HASHED: usize = 1024;

    #[inline]
    fn get(&self, item: Item) -> Option<usize> {
        if let Item::Attribute(value) = item
            && let Some(&position @ 1..) = self.later.get(value.index())
        {
            return Some(position as usize - 1);
        }
        self.first.get(&item).copied()
    }

    fn insert(&mut self, item: Item, position: usize) {
        match item {
            Item::Attribute(value) if position >= Self::HASHED => {
                self.later
                    .resize(self.later.len().max(value.index() + 1), 0);
                self.later[value.index()] = position as u32 + 1;
            }
            _ => _ = self.first.insert(item, position),
        }
    }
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
    fn name(&self, prefix: &str) -> String {
        let sigil = self.item.sigil();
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

    fn prefix_number(&mut self, prefix: &'static str) -> u8 {
        let known = self
            .prefixes
            .iter()
            .position(|known| same_text(known, prefix));
        known.unwrap_or_else(|| {
            self.prefixes.push(prefix);
            self.prefixes.len() - 1
        }) as u8
    }

    fn define_early(&mut self, position: usize) {
        if !self.nodes[position].deferred {
            return;
        }
        let mut pending = vec![position];
        while let Some(position) = pending.pop() {
            let node = &mut self.nodes[position];
            if std::mem::take(&mut node.deferred) {
                let entry = |link: u32| self.children.get(link.checked_sub(1)? as usize);
                let entries = std::iter::successors(entry(node.last_child), |last| entry(last.1));
                pending.extend(entries.map(|entry| entry.0 as usize));
            }
        }
    }
}

impl<'a> Printer<'a> {
    /// A printer for another thread, of a part of the file that has these `aliases`.
    pub(super) fn with_aliases(ctx: &'a Context, aliases: &'a Aliases) -> Self {
        Self {
            shared_aliases: Some(aliases),
            ..Self::in_memory(ctx)
        }
    }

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
            if let Some(position) = self.aliases.positions.get(item) {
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
            prefixes,
            ..
        } = &mut self.aliases;
        *collecting = false;
        definitions.extend((0..nodes.len()).filter(|&position| nodes[position].prefix.is_some()));
        let rank = |own| prefixes.iter().filter(|&other| other < own).count();
        let ranks = Vec::from_iter(prefixes.iter().map(rank));
        definitions.sort_by_key(|&position| {
            let node = &nodes[position];
            (
                node.depth,
                matches!(node.item, Item::Attribute(_)),
                node.prefix.map(|prefix| ranks[usize::from(prefix)]),
            )
        });
        let mut counts = vec![0; prefixes.len()];
        for &position in definitions.iter() {
            let node = &mut nodes[position];
            let prefix = usize::from(node.prefix.unwrap_or_default());
            let next = &mut counts[prefix];
            node.number = *next;
            while !avoided.is_empty() && avoided.contains(node.name(prefixes[prefix]).as_bytes()) {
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
        let position = aliases.positions.get(item).unwrap_or(aliases.nodes.len());
        if position == aliases.nodes.len() {
            aliases.positions.insert(item, position);
            let prefix = match item {
                Item::Type(ty) => ty.alias_prefix(self.ctx),
                Item::Attribute(attribute) => attribute.kind(self.ctx).alias_prefix(),
            };
            let prefix = prefix.map(|prefix| aliases.prefix_number(prefix));
            let depth = prefix.is_some().into();
            aliases.nodes.push(Node {
                item,
                prefix,
                number: 0,
                depth,
                deferred,
                last_child: 0,
            });
            let is_position = |value: Attribute| {
                matches!(value.as_location(self.ctx), Some(LocationKind::File { .. }))
            };
            if !matches!(item, Item::Attribute(value) if is_position(value)) {
                aliases.parent = Some(position);
                with_stack(|| self.print_unaliased(item));
                self.aliases.parent = parent;
            }
        } else if !deferred {
            aliases.define_early(position);
        }
        let depth = self.aliases.nodes[position].depth;
        if let Some(parent) = parent.filter(|_| depth > 0) {
            let parent = &mut self.aliases.nodes[parent];
            self.aliases
                .children
                .push((position as u32, parent.last_child));
            parent.last_child = self.aliases.children.len() as u32;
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
        let aliases = self.shared_aliases.unwrap_or(&self.aliases);
        let node = aliases
            .positions
            .get(item)
            .map(|position| &aliases.nodes[position]);
        let Some(&Node {
            prefix: Some(prefix),
            number,
            ..
        }) = node
        else {
            return false;
        };
        let prefix = aliases.prefixes[usize::from(prefix)];
        self.write(item.sigil());
        self.write(prefix);
        if number > 0 {
            self.write_unsigned(number.into());
        }
        true
    }

    /// Prints the definitions that go before the ops, or the `deferred` ones that go after them.
    pub(crate) fn print_alias_definitions(&mut self, deferred: bool, threads: usize) {
        let Aliases {
            definitions, nodes, ..
        } = &self.aliases;
        let nodes = definitions.iter().map(|&position| &nodes[position]);
        let items = Vec::from_iter(
            nodes
                .filter(|node| node.deferred == deferred)
                .map(|node| node.item),
        );
        if threads == 1 || items.len() <= DEFINITIONS_PER_BATCH {
            return self.print_definitions(&items);
        }
        let (ctx, sizes, aliases) = (self.ctx, self.sizes, std::mem::take(&mut self.aliases));
        let print = |batch| {
            let mut worker = Printer {
                sizes,
                ..Printer::with_aliases(ctx, &aliases)
            };
            worker.print_definitions(batch);
            worker.buffer
        };
        let batches = items.chunks(DEFINITIONS_PER_BATCH);
        threads::in_order(
            batches,
            threads,
            |queue| queue.serve(print),
            |text| {
                self.write_large(&text);
                ControlFlow::Continue(())
            },
        );
        self.aliases = aliases;
    }

    fn print_definitions(&mut self, items: &[Item]) {
        for &item in items {
            self.print_alias(item);
            self.write(" = ");
            self.print_unaliased(item);
            self.write("\n");
            self.flush_if_full();
        }
    }
}
