//! Runs the rules of specs.
//!
//! A rule first asks its queries (`query.rs`), then works out all that it would create (`plan.rs`),
//! and only then edits the IR (`apply.rs`).
//!
//! Invariant: a rule that does not apply leaves no trace in the IR.

mod apply;
mod effects;
mod filter;
mod hooks;
mod identity;
mod number;
mod plan;
mod query;
mod trace;

use std::sync::Arc;

use ods_program::{Rule, RuleGroup, RuleSet};

pub(crate) use self::filter::Filter;
pub use self::hooks::{RuleArgument, RuleHook};
pub(crate) use self::identity::fold_by_rules;
pub(crate) use self::number::{element, splat};
pub(crate) use self::query::{Answer, Asker, Memo};
pub(crate) use self::trace::RuleTrace;
use super::conversion::TypeConverter;
use crate::core::definition::{DialectDefinition, IndexedRules};
use crate::{Ir, OpId};

/// Which rules to try.
#[derive(Clone, Copy)]
pub(crate) enum Selection {
    /// Those of every dialect that are outside any pass.
    Canonical,
    /// The set at this address.
    Set(usize),
    /// Only the rule at this address.
    Rule(usize),
    /// No rule, not even as a fold.
    Nothing,
}

fn address<T>(target: &T) -> usize {
    std::ptr::from_ref(target).addr()
}

impl Selection {
    pub(crate) fn of_set(set: &RuleSet) -> Self {
        Self::Set(address(set))
    }

    pub(crate) fn of_rule(rule: &Rule) -> Self {
        Self::Rule(address(rule))
    }

    fn has_set(self, set: &RuleSet) -> bool {
        match self {
            Self::Canonical => set.name.is_empty(),
            Self::Set(wanted) => wanted == address(set),
            Self::Rule(_) => true,
            Self::Nothing => false,
        }
    }

    fn has_rule(self, rule: &Rule) -> bool {
        !matches!(self, Self::Rule(wanted) if wanted != address(rule))
    }
}

impl IndexedRules {
    fn set(&self) -> &RuleSet {
        &self.dialect.rule_sets[self.set]
    }

    fn group(&self) -> &RuleGroup {
        &self.set().groups[self.group]
    }

    #[inline]
    fn filter(&self, ir: &Ir) -> Option<&Filter> {
        let make = || Filter::of(self.group(), &self.ops, &self.dialect.env(ir));
        self.filter.get_or_init(make).as_ref()
    }

    #[inline]
    fn asker<'a>(
        &'a self,
        ir: &'a Ir,
        root: OpId,
        conversion: Option<&'a TypeConverter<'a>>,
        memo: &'a mut Memo,
    ) -> Asker<'a> {
        Asker {
            ir,
            dialect: self.definition(),
            group: self.group(),
            ops: &self.ops,
            literals: self.filter(ir).map_or(&[], |filter| &filter.literals),
            root: Answer::Op(root),
            conversion,
            memo,
        }
    }

    /// The place of the first rule that may fit the op.
    #[inline]
    fn first_rule(
        &self,
        ir: &Ir,
        op: OpId,
        conversion: Option<&TypeConverter<'_>>,
        memo: &mut Memo,
    ) -> Option<usize> {
        let Some(filter) = self.filter(ir) else {
            memo.start(self.group());
            return Some(0);
        };
        let left = Some(filter.candidates(ir, op)).filter(|&left| left != 0)?;
        memo.start(self.group());
        filter.first_rule(&mut self.asker(ir, op, conversion, memo), left)
    }

    fn definition(&self) -> &DialectDefinition {
        &self.dialect
    }
}

/// What messages call a rule.
pub(crate) fn title(set: &RuleSet, rule: &Rule) -> String {
    format!("the rule at {}:{}, `{}`", set.file, rule.line, rule.text)
}

/// Tries rules on one op after another.
#[derive(Default)]
pub(crate) struct RuleRunner {
    memo: Memo,
    /// While this is there, each rule that applies is named in it.
    pub(crate) applied: Option<Vec<String>>,
    /// While this is there, it is told why each rule did not apply.
    pub(crate) refusals: Option<Vec<String>>,
}

impl RuleRunner {
    /// Applies the first rule that fits the op, and says whether there was one.
    pub(crate) fn run(
        &mut self,
        ir: &mut Ir,
        op: OpId,
        selection: Selection,
        conversion: Option<&TypeConverter<'_>>,
    ) -> bool {
        let ctx = Arc::clone(ir.context());
        self.run_among(
            &ctx.op_info(ir.op_name(op)).rules,
            ir,
            op,
            selection,
            conversion,
        )
    }

    /// [`Self::run`], given the op's `groups`.
    #[inline]
    pub(crate) fn run_among(
        &mut self,
        groups: &[IndexedRules],
        ir: &mut Ir,
        op: OpId,
        selection: Selection,
        conversion: Option<&TypeConverter<'_>>,
    ) -> bool {
        for rules in groups {
            if !selection.has_set(rules.set()) {
                continue;
            }
            let first = if self.explains(ir) || matches!(selection, Selection::Rule(_)) {
                self.memo.start(rules.group());
                Some(0)
            } else {
                rules.first_rule(ir, op, conversion, &mut self.memo)
            };
            if let Some(first) = first
                && self.run_group(ir, op, (rules, first), selection, conversion)
            {
                return true;
            }
            // The driver reports a hook that edits and then declines.
            if first.is_some() && ir.is_erased(op) {
                break;
            }
        }
        false
    }

    #[inline]
    fn explains(&self, ir: &Ir) -> bool {
        ir.rule_trace.is_some() || self.refusals.is_some()
    }

    /// Tries one of the op's groups, from its rule `first` on.
    #[inline(never)]
    fn run_group(
        &mut self,
        ir: &mut Ir,
        op: OpId,
        (rules, first): (&IndexedRules, usize),
        selection: Selection,
        conversion: Option<&TypeConverter<'_>>,
    ) -> bool {
        let explains = self.explains(ir);
        let (group, location) = (rules.group(), ir.location(op));
        for rule in group.rules[first..]
            .iter()
            .filter(|rule| selection.has_rule(rule))
        {
            // The order of operands that got furthest says most about what is missing.
            let mut furthest = (0, String::new());
            for variant in &rule.variants {
                let mut asker = rules.asker(ir, op, conversion, &mut self.memo);
                let failure = match variant.tests.iter().position(|&test| !asker.passes(test)) {
                    Some(_) if !explains => continue,
                    Some(at) => {
                        let known = group
                            .failures
                            .iter()
                            .find(|(test, _)| *test == variant.tests[at]);
                        (
                            at + 1,
                            known.map_or_else(String::new, |(_, failure)| failure.to_string()),
                        )
                    }
                    None => match asker
                        .plan(variant, rules.dialect.rule_hooks)
                        .and_then(|plan| plan.apply(ir, op, rules.definition(), conversion))
                    {
                        Err(refusal) => (usize::MAX, refusal),
                        Ok(()) => {
                            self.applied
                                .iter_mut()
                                .for_each(|applied| applied.push(title(rules.set(), rule)));
                            ir.rule_trace.iter_mut().for_each(|trace| {
                                trace.note(
                                    op,
                                    location,
                                    format!("applied {}", title(rules.set(), rule)),
                                )
                            });
                            return true;
                        }
                    },
                };
                if failure.0 > furthest.0 {
                    furthest = failure;
                }
                if ir.is_erased(op) {
                    return false;
                }
            }
            if explains {
                let message = format!(
                    "{}, does not apply: {}",
                    title(rules.set(), rule),
                    furthest.1
                );
                self.refusals
                    .iter_mut()
                    .for_each(|refusals| refusals.push(message.clone()));
                ir.rule_trace
                    .iter_mut()
                    .for_each(|trace| trace.note(op, location, message.clone()));
            }
        }
        false
    }
}
