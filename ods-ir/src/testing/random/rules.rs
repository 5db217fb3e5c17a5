//! Tests a rule on random ops: its result must verify, and must fold to what they do.
//!
//! Invariant: only folds compute the two values, so a rule is never its own judge. Where either side
//! does not fold, as where a result is undefined, nothing is said.

use std::sync::Arc;

use ods_program::{Query, Rule, RuleGroup, RuleSet};

use super::dice::Dice;
use super::maker::{Maker, Mood};
use super::matching::{MatchMaker, SOURCE, create_constant};
use super::report::Tally;
use super::{Candidate, Tester};
use crate::builtin::ModuleOp;
use crate::rewrite::rules::{RuleRunner, Selection, element};
use crate::rewrite::{Conversion, GreedyDriver};
use crate::testing::checks::{self, Checked};
use crate::{Attribute, Builder, Context, Ir, NewOp, OpId, OpName, Order};

/// How many sets of ops a seed may need before the rule applies to one.
const ATTEMPTS: usize = 40;

/// How many sets of constants each match is tried on.
const VALUATIONS: usize = 4;

/// The op that uses the root's results.
const SINK: &str = "test.use";

/// Whether two constants are the same, where every NaN is.
fn agree(ctx: &Context, a: Attribute, b: Attribute) -> bool {
    let is_nan = |constant| {
        element(ctx, constant)
            .and_then(|element| element.as_float(ctx))
            .is_some_and(|float| float.is_nan())
    };
    a == b || is_nan(a) && is_nan(b)
}

impl Tester {
    pub(super) fn check_rule(
        &self,
        (set, group, rule): (&RuleSet, &RuleGroup, &Rule),
        mut dice: Dice,
        tally: &mut Tally,
    ) -> Checked {
        for attempt in 0..ATTEMPTS {
            let mood = Mood {
                oddness: dice.pick([0, 0, 20]),
                ..Mood::new(&mut dice, 60, attempt > ATTEMPTS / 2)
            };
            let Some(before) = self.matching_ops(group, rule, mood, dice.fork())? else {
                continue;
            };
            if checks::verify(&before.ir, before.module)?.is_err() {
                continue;
            }
            let Some(after) =
                checks::showing(&before.ir, before.module, self.apply(set, rule, &before))?
            else {
                continue;
            };
            tally.valid += 1;
            if let Err(errors) = checks::verify(&after, before.module)? {
                return checks::showing(
                    &before.ir,
                    before.module,
                    Err(format!("its result does not verify:\n{errors}")),
                );
            }
            let mut maker = Maker::new(&self.context, &self.dialects, dice, mood);
            return (0..VALUATIONS)
                .try_for_each(|_| self.compare(&mut maker, &before, &after, tally));
        }
        Ok(())
    }

    fn matching_ops(
        &self,
        group: &RuleGroup,
        rule: &Rule,
        mood: Mood,
        mut dice: Dice,
    ) -> Checked<Option<Candidate>> {
        let ctx = &*self.context;
        if let Some(root) = ctx
            .op_info(OpName::new(ctx, &group.ops[0]))
            .definition
            .as_deref()
            && !(root.layout.regions.is_empty()
                && root.layout.successors.is_empty()
                && root.layout.parents.is_empty())
        {
            return self.candidate(root, &dice, mood, None);
        }
        let mut ir = Ir::new(Arc::clone(&self.context));
        let module = ModuleOp::new(&mut Builder::new(&mut ir));
        let (block, variant) = (
            module.body(&ir).expect("`new` makes one"),
            &rule.variants[dice.below(rule.variants.len())],
        );
        let maker = Maker::new(ctx, &self.dialects, dice, mood);
        let mut maker = MatchMaker {
            maker,
            dialect: &self.dialects[0],
            group,
            variant,
            ir,
            block,
            values: Default::default(),
        };
        let root = group
            .queries
            .iter()
            .position(|query| *query == Query::Root)
            .unwrap_or_default();
        let Some(op) = checks::guarded("creating one", || maker.op(root, 0))? else {
            return Ok(None);
        };
        let mut ir = maker.ir;
        let (results, made) = (ir.results(op).to_vec(), Vec::from_iter(ir.ops(block).rev()));
        if !ir.has_traits(op, crate::Traits::TERMINATOR) {
            Builder::at_end(&mut ir, block)
                .create(NewOp::new(OpName::new(ctx, SINK)).operands(&results));
        }
        // The draws that failed would count as uses, and clutter a report.
        for other in made.into_iter().filter(|&other| other != op) {
            _ = ir.try_erase(&[other], &[]);
        }
        Ok(Some(Candidate {
            ir,
            module: module.id(),
            op,
        }))
    }

    /// A copy of the IR after the rule, if it applies.
    fn apply(&self, set: &RuleSet, rule: &Rule, before: &Candidate) -> Checked<Option<Ir>> {
        let (mut ir, selection) = (before.ir.clone(), Selection::of_rule(rule));
        let has_applied = checks::guarded("applying it", || match &set.target {
            None => RuleRunner::default().run(&mut ir, before.op, selection, None),
            Some(target) => {
                let alone = |selection| {
                    Conversion::of_spec(selection, &self.dialects[0], target).partial(true)
                };
                ir.trace_rules();
                // An op with regions, or a terminator, is valid only once its neighbours are converted too.
                alone(selection).run(&mut ir, before.module).is_ok()
                    && ir
                        .take_rule_trace()
                        .iter()
                        .any(|remark| remark.message().starts_with("applied"))
                    && (ir.verify(before.module).is_ok() || {
                        ir.clone_from(&before.ir);
                        alone(Selection::of_set(set))
                            .partial(false)
                            .run(&mut ir, before.module)
                            .is_ok()
                    })
            }
        })?;
        Ok(has_applied.then_some(ir))
    }

    /// Gives the same random constants to both sides, and compares what they fold to.
    fn compare(
        &self,
        maker: &mut Maker<'_>,
        before: &Candidate,
        after: &Ir,
        tally: &mut Tally,
    ) -> Checked {
        let (module, named) = (before.module, |name| {
            before
                .ir
                .walk(before.module, Order::Pre)
                .filter(move |&op| before.ir.name(op) == name)
        });
        let Some(sink) = named(SINK).next().filter(|&sink| !after.is_erased(sink)) else {
            return Ok(());
        };
        let mut sides = [before.ir.clone(), after.clone()];
        for source in named(SOURCE) {
            let ty = before.ir.type_of(before.ir.results(source)[0]);
            let Some(constant) = maker.edge_constant(ty) else {
                continue;
            };
            for ir in sides.iter_mut().filter(|ir| !ir.is_erased(source)) {
                let value = create_constant(
                    &mut Builder::before(ir, source),
                    &self.dialects[0],
                    constant,
                    ty,
                );
                value
                    .into_iter()
                    .for_each(|value| ir.replace_op(source, &[value]));
            }
        }
        let [old, new] = [&sides[0], &sides[1]].map(|ir| folded(ir.clone(), module, sink));
        let pairs: Vec<_> = old?
            .into_iter()
            .zip(new?)
            .filter_map(|(old, new)| old.zip(new))
            .collect();
        tally.compared += usize::from(!pairs.is_empty());
        let ctx = &*self.context;
        pairs
            .into_iter()
            .find(|&(old, new)| !agree(ctx, old, new))
            .map_or(Ok(()), |(old, new)| {
                let (old, new, [before, after]) = (
                    old.display(ctx),
                    new.display(ctx),
                    sides.each_ref().map(|ir| ir.display(module).to_string()),
                );
                Err(format!(
                    "it changes the value from `{old}` to `{new}`\n\nbefore:\n{}\n\nafter:\n{}",
                    before.trim_end(),
                    after.trim_end()
                ))
            })
    }
}

/// The constant that each operand of `sink` folds to.
fn folded(mut ir: Ir, module: OpId, sink: OpId) -> Checked<Vec<Option<Attribute>>> {
    // A rule that took part in folding would agree with itself.
    let folder = GreedyDriver::new().rules(Selection::Nothing);
    checks::guarded("folding", || folder.run(&mut ir, module))?
        .map_err(|errors| errors.to_string())?;
    Ok(ir
        .operands(sink)
        .iter()
        .map(|&operand| ir.constant(operand))
        .collect())
}
