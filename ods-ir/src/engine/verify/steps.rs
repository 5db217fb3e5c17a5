//! Runs an op's checks: with their function if they are compiled, and otherwise one by one.

use ods_program::Check;

use super::{Verdict, Verifier};
use crate::core::definition::OpDefinition;

use crate::{Ir, OpId};

impl OpDefinition {
    /// The checks that come before those of the nested ops.
    #[inline]
    pub(crate) fn verify(&self, ir: &Ir, op: OpId) -> Verdict {
        self.verify_once(ir, op, false)
    }

    /// All checks of an op that has no regions.
    #[inline]
    pub(crate) fn verify_leaf(&self, ir: &Ir, op: OpId) -> Verdict {
        self.verify_once(ir, op, true)
    }

    /// Whether the op passes its checks, and those look at nothing but its likeness. The IR around it may
    /// be unfinished.
    pub(crate) fn passes_anywhere(&self, ir: &Ir, op: OpId) -> bool {
        self.rechecks
            .as_ref()
            .is_some_and(|rechecks| rechecks.is_empty())
            && self.layout.regions.is_empty()
            && !ir.has_suspects()
            && self.verify_leaf(ir, op).is_ok()
    }

    /// Leaves out the checks that the op has passed before.
    #[inline(always)]
    fn verify_once(&self, ir: &Ir, op: OpId, is_leaf: bool) -> Verdict {
        match &self.rechecks {
            Some(rechecks) if ir.is_checked(op) => self.recheck(ir, op, rechecks),
            _ => self.verify_unchecked(ir, op, is_leaf),
        }
    }

    /// Leaves out the checks that an op like this one has passed.
    #[inline(never)]
    fn verify_unchecked(&self, ir: &Ir, op: OpId, is_leaf: bool) -> Verdict {
        let last_checks = || match is_leaf {
            true => self.verify_regions(ir, op),
            false => Ok(()),
        };
        let Some(rechecks) = &self.rechecks else {
            self.verify_afresh(ir, op)?;
            return last_checks();
        };
        // Constants have many values, which are not to crowd out the other ops.
        let valid = &ir.valid_ops[usize::from(self.layout.operands.is_empty())];
        let likeness = ir.likeness(op);
        // For an op that can have regions, the set speaks only of the checks that come before those.
        let covers_all = self.layout.regions.is_empty();
        if likeness
            .as_ref()
            .is_some_and(|likeness| valid.contains(likeness))
        {
            self.recheck(ir, op, rechecks)?;
        } else {
            self.verify_afresh(ir, op)?;
            if covers_all && let Err(errors) = self.verify_regions(ir, op) {
                return if is_leaf { Err(errors) } else { Ok(()) };
            }
            likeness.iter().for_each(|likeness| valid.insert(likeness));
        }
        if !covers_all {
            return last_checks();
        }
        ir.note_checked(op);
        Ok(())
    }

    #[inline]
    fn recheck(&self, ir: &Ir, op: OpId, checks: &[Check]) -> Verdict {
        match (checks, self.code.verify_hook) {
            ([], _) => Ok(()),
            ([Check::VerifyHook], Some(hook)) => Ok(hook(ir, op)?),
            _ => run(ir, op, checks),
        }
    }

    #[inline]
    fn verify_afresh(&self, ir: &Ir, op: OpId) -> Verdict {
        match self.code.verify {
            Some(verify) => verify(ir, op),
            None => run(ir, op, &self.steps.verify),
        }
    }

    /// The checks that come after.
    #[inline]
    pub(crate) fn verify_regions(&self, ir: &Ir, op: OpId) -> Verdict {
        match self.code.verify_regions {
            Some(verify) => verify(ir, op),
            None if self.steps.verify_regions.is_empty() => Ok(()),
            None => run(ir, op, &self.steps.verify_regions),
        }
    }
}

#[inline(never)]
fn run(ir: &Ir, op: OpId, checks: &[Check]) -> Verdict {
    let verifier = Verifier::new(ir, op);
    checks.iter().try_for_each(|check| match check {
        Check::Counts => verifier.counts(),
        Check::CountsButRegions => verifier.counts_but_regions(),
        Check::SingleBlock => verifier.single_block(),
        Check::SegmentSizes => verifier.segment_sizes(),
        Check::Attributes => verifier.attributes(),
        Check::Operands => verifier.operands(),
        Check::Results => verifier.results(),
        Check::Required => verifier.required(),
        Check::Regions => verifier.regions(),
        Check::Branch => verifier.branch(),
        Check::Terminator => verifier.terminator(),
        Check::Symbol => verifier.symbol(),
        Check::NoRegionArguments => verifier.no_region_arguments(),
        Check::FunctionLike => verifier.function_like(),
        Check::Elementwise => verifier.elementwise(),
        Check::CompatibleTypes => verifier.compatible_types(),
        Check::SameOperandTypes => verifier.same_operand_types(),
        Check::VerifyHook => verifier.verify_hook(),
        Check::ImplicitTerminator => verifier.implicit_terminator(),
        Check::IsolatedFromAbove => verifier.isolated_from_above(),
        Check::SymbolTable => verifier.symbol_table(),
        Check::MatchesSignature => verifier.matches_signature(),
        Check::Flow => verifier.flow(),
        Check::Inferred => verifier.inferred(),
        Check::VerifyRegionsHook => verifier.verify_regions_hook(),
        Check::HasParent(names) => verifier.has_parent(names),
        Check::Predicate(link, arguments, text) => verifier.predicate(*link, arguments, text),
        Check::TraitHook(link, arguments) => verifier.trait_hook(*link, arguments),
        Check::SameShape(with_results) => verifier.same_shape(*with_results),
        Check::SameElement(with_results) => verifier.same_element(*with_results),
    })
}
