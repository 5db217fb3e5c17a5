//! Reads a rule that builds nothing but constants as a fold, so that `--sccp` knows it too.

use ods_program::{Creation, Replacement, RuleVariant};

use super::plan::{Ending, Input, Plan, Planned};
use super::{Memo, Selection, effects};
use crate::{FoldResult, Folded, Ir, OpId};

fn is_identity(variant: &&RuleVariant) -> bool {
    let is_constant = |creation| matches!(creation, &Creation::Constant { .. });
    matches!(variant.replacement, Replacement::Values(_))
        && variant.creations.iter().all(is_constant)
}

/// What the first such rule outside a pass makes of the op.
pub(crate) fn fold_by_rules(ir: &Ir, op: OpId) -> Option<Folded> {
    let (groups, mut memo) = (ir.op_info(ir.op_name(op)).rules.iter(), Memo::default());
    groups
        .filter(|rules| Selection::Canonical.has_set(rules.set()))
        .find_map(|rules| {
            let group = rules.group();
            let first = rules.first_rule(ir, op, None, &mut memo)?;
            let mut asker = rules.asker(ir, op, None, &mut memo);
            let variants = group.rules[first..].iter().flat_map(|rule| &rule.variants);
            variants.filter(is_identity).find_map(|variant| {
                variant
                    .tests
                    .iter()
                    .all(|&test| asker.passes(test))
                    .then_some(())?;
                asker.plan(variant, &[]).ok()?.folded(ir, op)
            })
        })
}

impl Plan<'_> {
    /// What the plan makes of `root`, if it only gives old values and constants of the right types.
    pub(super) fn folded(&self, ir: &Ir, root: OpId) -> Option<Folded> {
        let Ending::Values(inputs) = &self.ending else {
            return None;
        };
        let results = ir.results(root);
        if results.is_empty() || inputs.len() != results.len() {
            return None;
        }
        effects::check(ir, root, &self.matched, Some(&[])).ok()?;
        let folded = inputs.iter().zip(results).map(|(input, &result)| {
            let (folded, ty) = match *input {
                Input::Old(value, _) if results.contains(&value) => return None,
                Input::Old(value, _) => (FoldResult::Value(value), ir.type_of(value)),
                Input::Created(index, _) => match self.ops[index] {
                    Planned::Constant(constant, ty, _) => (FoldResult::Constant(constant), ty),
                    Planned::Op(_) => return None,
                },
            };
            (ty == ir.type_of(result)).then_some(folded)
        });
        folded.collect()
    }
}
