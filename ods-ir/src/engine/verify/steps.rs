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

    /// Leaves out the checks that an op like this one has passed.
    fn verify_once(&self, ir: &Ir, op: OpId, is_leaf: bool) -> Verdict {
        // Constants have many values, which are not to crowd out the other ops.
        let valid = &ir.valid_ops[usize::from(self.layout.operands.is_empty())];
        let likeness = if self.rechecks.is_some() {
            ir.likeness(op)
        } else {
            None
        };
        // For an op that can have regions, the set speaks only of the checks that come before those.
        let covers_all = self.layout.regions.is_empty();
        if let (Some(likeness), Some(rechecks)) = (&likeness, &self.rechecks)
            && valid.contains(likeness)
        {
            recheck(ir, op, rechecks)?;
            return if is_leaf && !covers_all {
                self.verify_regions(ir, op)
            } else {
                Ok(())
            };
        }
        self.verify_afresh(ir, op)?;
        if is_leaf {
            self.verify_regions(ir, op)?;
        }
        if let Some(likeness) = &likeness
            && (is_leaf || !covers_all)
        {
            valid.insert(likeness);
        }
        Ok(())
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

#[inline]
fn recheck(ir: &Ir, op: OpId, checks: &[Check]) -> Verdict {
    if checks.is_empty() {
        Ok(())
    } else {
        run(ir, op, checks)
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
