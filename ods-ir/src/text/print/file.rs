//! Prints an op as a file: aliases, the op, location aliases and resources.
//!
//! Invariant: printing never panics, whatever state the op is in.

use std::fmt::{self, Display};
use std::io;

use super::naming::Naming;
use super::{OpPrinter, Printer};
use crate::support::threads;
use crate::{Ir, OpId, Order, Traits};

/// An op is small if the `Ir` has this many times as many values, blocks and ops as it has ops.
const SMALL_SHARE: usize = 256;

/// How [`Ir::print`] writes ops. The default is what `mlir-opt` prints with no flags.
///
/// ```
/// let options = ods_ir::PrintOptions::new().generic(true).debug_info(true);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrintOptions {
    pub(super) generic: bool,
    pub(crate) debug_info: bool,
    pub(super) local_scope: bool,
    pub(super) explain_generic: bool,
    pub(super) skip_regions: bool,
    pub(super) unique_names: bool,
    pub(super) names_from_locations: bool,
    pub(super) sizes: Sizes,
    assume_verified: bool,
}

/// The sizes above which data is printed in another way, or not at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sizes {
    /// More numbers than this print as one hexadecimal string.
    pub(super) listed: u64,
    pub(super) elements: u64,
    pub(super) resource: u64,
}

impl Default for Sizes {
    fn default() -> Self {
        Self {
            listed: 100,
            elements: u64::MAX,
            resource: u64::MAX,
        }
    }
}

impl PrintOptions {
    /// Custom forms and aliases, without locations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Prints every op in generic form.
    #[must_use]
    pub fn generic(self, generic: bool) -> Self {
        Self { generic, ..self }
    }

    /// Prints the location of each op and block argument.
    #[must_use]
    pub fn debug_info(self, debug_info: bool) -> Self {
        Self { debug_info, ..self }
    }

    /// Prints the op alone: no aliases, resources or final newline. Values are numbered from the
    /// nearest op that is isolated from above, and not from the top.
    #[must_use]
    pub fn local_scope(self, local_scope: bool) -> Self {
        Self {
            local_scope,
            ..self
        }
    }

    /// Puts a comment above each op that has a custom form but cannot use it, with the reason.
    #[must_use]
    pub fn explain_generic(self, explain_generic: bool) -> Self {
        Self {
            explain_generic,
            ..self
        }
    }

    /// Prints dense elements in hexadecimal if there are more than `count`, which is 100 by default.
    #[must_use]
    pub fn hex_if_larger(mut self, count: u64) -> Self {
        self.sizes.listed = count;
        self
    }

    /// Prints `dense_resource<__elided__>` in place of more than `count` elements that are no splat.
    /// Their values are lost.
    #[must_use]
    pub fn elide_elements_if_larger(mut self, count: u64) -> Self {
        self.sizes.elements = count;
        self
    }

    /// Leaves out each resource whose text is longer than `length`.
    #[must_use]
    pub fn elide_resources_if_larger(mut self, length: u64) -> Self {
        self.sizes.resource = length;
        self
    }

    /// Prints `{...}` for each region. That does not read back.
    #[must_use]
    pub fn skip_regions(self, skip_regions: bool) -> Self {
        Self {
            skip_regions,
            ..self
        }
    }

    /// Gives no two values one name, even if they cannot see each other.
    #[must_use]
    pub fn unique_names(self, unique_names: bool) -> Self {
        Self {
            unique_names,
            ..self
        }
    }

    /// Names a value after the first name in its location: `%x` for `loc("x")`.
    #[must_use]
    pub fn names_from_locations(self, names_from_locations: bool) -> Self {
        Self {
            names_from_locations,
            ..self
        }
    }

    /// Saves the printer from verifying the op first. The custom form of an invalid op may not read
    /// back as that op, or may panic in a hook.
    #[must_use]
    pub fn assume_verified(self, assume_verified: bool) -> Self {
        Self {
            assume_verified,
            ..self
        }
    }
}

impl Ir {
    /// Writes `op` as MLIR text. The output is buffered here, so `output` need not be.
    ///
    /// An op with no parent prints as a whole file. Any other prints with no aliases and no final
    /// newline. An op that does not verify prints in generic form, with all that it holds.
    ///
    /// # Errors
    ///
    /// The first error of `output`.
    pub fn print(
        &self,
        op: OpId,
        options: &PrintOptions,
        mut output: impl io::Write + Send,
    ) -> io::Result<()> {
        print(self, op, options, &mut output)
    }

    /// Shows `op` as [`Ir::print`] does by default, but numbers values from the nearest op that is
    /// isolated from above.
    pub fn display(&self, op: OpId) -> impl Display {
        DisplayOp { ir: self, op }
    }
}

fn print(
    ir: &Ir,
    op: OpId,
    options: &PrintOptions,
    output: &mut (dyn io::Write + Send),
) -> io::Result<()> {
    // A custom form leaves out what the verifier implies.
    let is_invalid = !options.generic && !options.assume_verified && ir.verify(op).is_err();
    let options = &options.clone().generic(options.generic || is_invalid);
    let mut root = op;
    while !(options.local_scope && ir.traits(root).contains(Traits::ISOLATED_FROM_ABOVE))
        && let Some(parent) = ir.parent_op(root)
    {
        root = parent;
    }
    let is_small = is_small(ir, root);
    let naming = Naming::new(ir, root, options, root == op, is_small);
    // Looking through a small op is quicker than asking about all of the IR.
    let needs_aliases = options.debug_info || is_small || ir.may_print_aliases();
    let mut printer = OpPrinter::new(Printer::new(ir, output), ir, naming, options);
    // Aliases, distinct ids and resources are numbered in the order in which they print.
    printer.may_spawn = !needs_aliases;
    if is_invalid && options.explain_generic {
        printer.explain("the op verifies");
    }
    if options.local_scope || ir.parent_op(op).is_some() {
        printer.print_op(op);
    } else {
        if needs_aliases {
            printer.start_collecting();
            printer.print_op(op);
            printer.finish_collecting();
            printer.may_spawn = !ir.may_print_in_order();
        }
        let threads = if printer.may_spawn {
            threads::count(ir, ir.op_count())
        } else {
            1
        };
        printer.print_alias_definitions(false, threads);
        printer.print_op(op);
        printer.write("\n");
        printer.print_alias_definitions(true, threads);
        printer.print_file_metadata(&ir.kept_resources);
    }
    printer.into_printer().finish()
}

/// Whether a walk of `op` costs much less than a table for all of the `Ir`.
fn is_small(ir: &Ir, op: OpId) -> bool {
    let most = (ir.value_count() + ir.block_count() + ir.op_count()) / SMALL_SHARE;
    ir.walk(op, Order::Pre).nth(most).is_none()
}

struct DisplayOp<'a> {
    ir: &'a Ir,
    op: OpId,
}

impl Display for DisplayOp<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = PrintOptions::new().local_scope(self.ir.parent_op(self.op).is_some());
        let mut text = Vec::new();
        print(self.ir, self.op, &options, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
