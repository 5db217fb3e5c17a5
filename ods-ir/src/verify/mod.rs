//! Checks that IR is valid, with MLIR's messages and in MLIR's order.
//!
//! Invariant: an op's own checks come before those of the ops nested in it. Isolated ops
//! come after their siblings, each is checked even if another has failed, and dominance
//! is checked last in each.

mod items;
pub(crate) mod meaning;
mod operands;
mod symbol_users;
pub(crate) mod traits;

use crate::support::threads;
use crate::{BlockId, Diagnostic, Diagnostics, Ir, OpId, PrintOptions, Traits};

/// The most ops of a body that is checked at once, without steps.
const SMALL_BODY: usize = 8;

impl Ir {
    /// Checks `op` and everything in it.
    ///
    /// # Errors
    ///
    /// The first fault found. Ops that are isolated from above, such as functions, are
    /// checked independently, so there may be one for each.
    pub fn verify(&self, op: OpId) -> Result<(), Diagnostics> {
        self.verify_each(&[op])
    }

    /// Checks several ops, each even if another has failed.
    pub(crate) fn verify_each(&self, ops: &[OpId]) -> Result<(), Diagnostics> {
        let mut verifier = Verifier::new(self);
        verifier.schedule(ops);
        verifier.run();
        match verifier.failures {
            0 => Ok(()),
            _ => Err(self.locate(verifier.errors)),
        }
    }

    /// Runs the op's own checks, such as those of a symbol table, and not those of the ops in it.
    pub(crate) fn verify_shallow(&self, op: OpId) -> Result<(), Diagnostics> {
        enter_op(self, op)?;
        exit_op(self, op)
    }
}

/// Work that is still to do. `isolated` is where a holder's entries start in [`Verifier::isolated`].
#[derive(Clone, Copy)]
enum Step {
    /// Starts on an op that is checked independently.
    Scope(OpId),
    /// Ends it, with the check of dominance.
    EndScope {
        op: OpId,
        isolated: usize,
    },
    Block(BlockId),
    /// Goes on through a block from this op.
    Ops(BlockId, Option<OpId>),
    /// Checks the isolated ops that were passed over directly within `op`.
    Isolated {
        op: OpId,
        isolated: usize,
    },
    /// Runs the op's last checks, unless the count of failures has changed.
    Exit {
        op: OpId,
        failures: usize,
    },
}

struct Verifier<'a> {
    ir: &'a Ir,
    steps: Vec<Step>,
    isolated: Vec<OpId>,
    errors: Diagnostics,
    failures: usize,
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir) -> Self {
        Self {
            ir,
            steps: Vec::new(),
            isolated: Vec::new(),
            errors: Diagnostics::new(),
            failures: 0,
        }
    }

    /// Makes independent ops the next to be checked, or checks them now on other threads.
    fn schedule(&mut self, ops: &[OpId]) {
        let ir = self.ir;
        let count = threads::count(ir, ops.len());
        if count == 1 {
            return self
                .steps
                .extend(ops.iter().rev().copied().map(Step::Scope));
        }
        let check = |batch: &[OpId]| {
            let mut worker = Verifier::new(ir);
            worker.schedule(batch);
            worker.run();
            worker
        };
        threads::in_batches(ops, count, check, |worker| {
            self.errors.extend(worker.errors);
            self.failures += worker.failures;
        });
    }

    fn run(&mut self) {
        while let Some(step) = self.steps.pop() {
            let Err(errors) = self.take(step) else {
                continue;
            };
            self.errors.extend(errors);
            self.failures += 1;
            if !matches!(step, Step::EndScope { .. }) {
                self.abandon_scope();
            }
        }
    }

    fn abandon_scope(&mut self) {
        while let Some(step) = self.steps.pop() {
            if let Step::EndScope { isolated, .. } = step {
                return self.isolated.truncate(isolated);
            }
        }
    }

    fn take(&mut self, step: Step) -> Result<(), Diagnostics> {
        let ir = self.ir;
        match step {
            Step::Scope(op) => {
                ir.prefetch(op);
                let isolated = self.isolated.len();
                self.steps.push(Step::EndScope { op, isolated });
                self.enter(op)
            }
            Step::EndScope { op, .. } => Ok(operands::check_dominance(ir, op)?),
            Step::Block(block) => {
                self.steps.push(Step::Ops(block, ir.first_op(block)));
                Ok(enter_block(ir, block)?)
            }
            Step::Ops(block, mut cursor) => {
                while let Some(op) = cursor {
                    cursor = ir.next_op(op);
                    if ir.regions(op).is_empty() {
                        check_leaf(ir, op)?;
                    } else if ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE) {
                        self.isolated.push(op);
                    } else if let Some(body) = small_body(ir, op) {
                        check_small(ir, op, body)?;
                    } else {
                        self.steps.push(Step::Ops(block, cursor));
                        return self.enter(op);
                    }
                }
                Ok(exit_block(ir, block)?)
            }
            Step::Isolated { op, isolated } => {
                let failures = self.failures;
                self.steps.push(Step::Exit { op, failures });
                if isolated < self.isolated.len() {
                    let ops = self.isolated.split_off(isolated);
                    self.schedule(&ops);
                }
                Ok(())
            }
            Step::Exit { op, failures } if failures == self.failures => exit_op(ir, op),
            Step::Exit { .. } => Err(Diagnostics::new()),
        }
    }

    fn enter(&mut self, op: OpId) -> Result<(), Diagnostics> {
        let ir = self.ir;
        enter_op(ir, op)?;
        enter_regions(ir, op)?;
        let isolated = self.isolated.len();
        self.steps.push(Step::Isolated { op, isolated });
        for &region in ir.regions(op).iter().rev() {
            self.steps.extend(ir.blocks(region).rev().map(Step::Block));
        }
        Ok(())
    }
}

#[inline(always)]
fn check_leaf(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    match ir.definition(op) {
        Some(definition) if !ir.has_suspects() => definition.verify_leaf(ir, op),
        _ => ir.verify_shallow(op),
    }
}

/// The only block of `op`, if that has a few ops and they have no regions.
#[inline]
fn small_body(ir: &Ir, op: OpId) -> Option<BlockId> {
    let &[region] = ir.regions(op) else {
        return None;
    };
    ir.only_block(region).filter(|&block| {
        ir.length_hint(block) <= SMALL_BODY && ir.ops(block).all(|inner| ir.is_flat(inner))
    })
}

/// Makes the checks of all the steps for an op with a [`small_body`], in their order.
#[inline(never)]
fn check_small(ir: &Ir, op: OpId, body: BlockId) -> Result<(), Diagnostics> {
    enter_op(ir, op)?;
    enter_regions(ir, op)?;
    enter_block(ir, body)?;
    ir.ops(body).try_for_each(|inner| check_leaf(ir, inner))?;
    exit_block(ir, body)?;
    exit_op(ir, op)
}

#[inline(always)]
fn enter_op(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    if ir.has_suspects() {
        items::check(ir, op)?;
    }
    ir.definition(op)
        .map_or(Ok(()), |definition| definition.verify(ir, op))
}

#[inline]
fn enter_regions(ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
    for (index, &region) in ir.regions(op).iter().enumerate() {
        let Some(entry) = ir.entry_block(region) else {
            continue;
        };
        if ir.next_block(entry).is_some()
            && ir.has_traits(op, Traits::GRAPH_REGIONS)
            && !ir.has_traits(op, Traits::SEVERAL_BLOCKS)
        {
            let message = format_args!("expects graph region #{index} to have 0 or 1 blocks");
            return Err(ir.op_error(op, message));
        }
        if ir.block_uses(entry).next().is_some() {
            return Err(ir.error_at(op, "entry block of region may not have predecessors"));
        }
    }
    Ok(())
}

#[inline]
fn exit_op(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    let name = ir.op_name(op);
    let info = ir.op_info(name);
    if let Some(definition) = &info.definition {
        return definition.verify_regions(ir, op);
    }
    if let Some(message) = info.name_fault {
        return Err(ir.error_at(op, message).into());
    }
    if info.dialect.is_none() && ir.allow_all_unregistered {
        return Ok(());
    }
    let dialect = || name.dialect(ir);
    let error = match &info.dialect {
        Some(known) if known.partial && ir.allows_unregistered(&known.name) => return Ok(()),
        None if ir.allows_unregistered(dialect()) => return Ok(()),
        Some(_) => ir.error_at(
            op,
            format_args!(
                "unregistered operation '{}' found in dialect ('{}') that does not allow unknown operations",
                info.name,
                dialect(),
            ),
        ),
        None => ir.op_error(
            op,
            "created with unregistered dialect; register it, call \
             `Context::allow_unregistered_dialects`, or pass --allow-unregistered-dialect",
        ),
    };
    Err(error.into())
}

fn needs_terminator(ir: &Ir, block: BlockId) -> bool {
    ir.block_parent_region(block).is_some_and(|region| {
        let holder = ir.region_parent_op(region);
        ir.only_block(region).is_none()
            || holder.is_some_and(|op| !ir.might_have_traits(op, Traits::NO_TERMINATOR))
    })
}

#[inline]
fn enter_block(ir: &Ir, block: BlockId) -> Result<(), Diagnostic> {
    let Some(last) = ir.last_op(block) else {
        return match ir
            .block_parent_op(block)
            .filter(|_| needs_terminator(ir, block))
        {
            Some(holder) => Err(ir.error_at(holder, "empty block: expect at least a terminator")),
            None => Ok(()),
        };
    };
    let message = "operation with block successors must terminate its parent block";
    let early = ir.first_branch(block).filter(|&op| op != last);
    early.map_or(Ok(()), |op| Err(ir.error_at(op, message)))
}

fn exit_block(ir: &Ir, block: BlockId) -> Result<(), Diagnostic> {
    let Some(last) = ir.last_op(block) else {
        return Ok(());
    };
    let region = ir.block_parent_region(block);
    if ir
        .successors(last)
        .iter()
        .any(|&target| ir.block_parent_region(target) != region)
    {
        return Err(ir.op_error(last, "branching to block of a different region"));
    }
    if ir.might_have_traits(last, Traits::TERMINATOR) || !needs_terminator(ir, block) {
        return Ok(());
    }
    let mut text = Vec::new();
    // An op too deep to print is still named by the error's location.
    let _ = ir.print(
        last,
        &PrintOptions::new().generic(true).local_scope(true),
        &mut text,
    );
    let text = String::from_utf8_lossy(text.trim_ascii_end());
    let separator = if text.contains('\n') { "\n" } else { "" };
    Err(ir.error_at(
        last,
        format_args!("block with no terminator, has {separator}{text}"),
    ))
}
