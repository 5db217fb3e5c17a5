//! Prints regions, blocks and block arguments.
//!
//! Invariant: regions of any depth print without overflowing the stack.

use super::OpPrinter;
use crate::support::stack::with_stack;
use crate::{BlockId, NamedAttribute, RegionId, Traits, Value};

/// A branch, as the numbers of the block that it goes to and of the one that it leaves.
type Edge = (u32, u32);

impl OpPrinter<'_> {
    /// Prints `{ ... }`. The flags concern the entry block: whether its label is printed when it
    /// has arguments, whether its terminator is, and whether its label is when it has no ops.
    pub(crate) fn print_region(
        &mut self,
        region: RegionId,
        entry_arguments: bool,
        terminators: bool,
        empty_block: bool,
    ) {
        if self.options.skip_regions {
            return self.write("{...}");
        }
        let ir = self.ir();
        self.write("{");
        if let Some(entry) = ir.entry_block(region) {
            let outer = self.default_dialect;
            self.default_dialect = self.inner_dialect;
            let edges = self.edges(region);
            if entry_arguments && !ir.arguments(entry).is_empty()
                || empty_block && ir.first_op(entry).is_none()
            {
                self.print_label(entry, &edges);
            }
            with_stack(|| {
                self.print_ops(entry, terminators);
                for block in ir.blocks(region).skip(1) {
                    self.print_label(block, &edges);
                    self.print_ops(block, true);
                }
            });
            self.default_dialect = outer;
        }
        self.newline();
        self.write("}");
    }

    pub(crate) fn shows_locations(&self) -> bool {
        self.options.debug_info
    }

    /// The region's branches, sorted.
    fn edges(&self, region: RegionId) -> Vec<Edge> {
        let ir = self.ir();
        let mut edges = Vec::new();
        for (source, block) in (0..).zip(ir.blocks(region)) {
            let targets = ir
                .last_op(block)
                .map_or(&[][..], |last| ir.successors(last));
            let numbers = targets
                .iter()
                .filter_map(|&target| self.naming.table().block_number(target));
            edges.extend(numbers.map(|target| (target, source)));
        }
        edges.sort_unstable();
        edges
    }

    fn print_ops(&mut self, block: BlockId, terminator: bool) {
        let ir = self.ir();
        let omitted = ir
            .last_op(block)
            .filter(|&last| !terminator && ir.traits(last).contains(Traits::TERMINATOR));
        self.indent(1);
        self.print_lines(ir.ops(block).filter(|&op| Some(op) != omitted));
        self.indent(-1);
    }

    fn print_label(&mut self, block: BlockId, edges: &[Edge]) {
        let arguments = self.ir().arguments(block);
        self.newline();
        self.print_successor(block);
        if !arguments.is_empty() {
            self.write("(");
            self.print_list(arguments, |printer, &value| {
                printer.print_argument(value, &[])
            });
            self.write(")");
        }
        self.write(":");
        if let Some(number) = self.naming.table().block_number(block) {
            let from_here = &edges[edges.partition_point(|edge| edge.0 < number)..];
            let incoming = &from_here[..from_here.partition_point(|edge| edge.0 == number)];
            self.print_predecessors(number, incoming);
        }
    }

    fn print_predecessors(&mut self, block: u32, incoming: &[Edge]) {
        match incoming.len() {
            0 if block == 0 => {}
            0 => self.write("  // no predecessors"),
            1 => self.write("  // pred: "),
            count => {
                self.write("  // ");
                self.write_unsigned(count as u64);
                self.write(" preds: ");
            }
        }
        self.print_list(incoming, |printer, &(_, source)| {
            printer.print_block_number(source)
        });
    }

    /// Prints `%arg0: type {attributes} loc(...)`.
    pub(crate) fn print_argument(&mut self, argument: Value, attributes: &[NamedAttribute]) {
        let ir = self.ir();
        self.print_value(argument);
        self.write(": ");
        self.print_type(ir.type_of(argument));
        // MLIR gives no alias to what only an argument's attributes hold.
        if self.is_collecting() {
            for entry in attributes {
                self.collect_passively(entry.value);
            }
        } else {
            self.print_dictionary(attributes);
        }
        self.print_location_of(argument);
    }

    /// Prints a space and the argument's location, if locations are printed.
    pub(crate) fn print_location_of(&mut self, argument: Value) {
        let ir = self.ir();
        if self.options.debug_info {
            self.write(" ");
            self.print_argument_location(ir.resolve_location(ir.value_location(argument)));
        }
    }
}
