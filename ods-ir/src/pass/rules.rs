//! The passes that specs declare with `pass` and `conversion`.
//!
//! Invariant: a compiled and a loaded one run the same rules in the same driver.

use ods_program::RuleSet;

use super::Pass;
use crate::core::definition::DialectDefinition;
use crate::rewrite::{Conversion, GreedyDriver, Selection};
use crate::support::shared::{Shared, forever};
use crate::{Context, Diagnostics, Ir, Location, OpId};

/// A dialect's rule set that has a name.
#[derive(Clone, Debug)]
pub struct RulePass {
    dialect: Shared<DialectDefinition>,
    set: usize,
}

impl RulePass {
    /// The pass with this index among the rule sets of a compiled dialect.
    pub fn new(dialect: &'static DialectDefinition, set: usize) -> Self {
        Self {
            dialect: Shared::Static(dialect),
            set,
        }
    }

    /// Each pass of the dialect.
    pub(crate) fn all_of(dialect: &Shared<DialectDefinition>) -> impl Iterator<Item = Self> {
        let passes = (0..dialect.rule_sets.len()).map(|set| Self {
            dialect: dialect.clone(),
            set,
        });
        passes.filter(|pass| !pass.rules().name.is_empty())
    }

    fn rules(&self) -> &RuleSet {
        &self.dialect.rule_sets[self.set]
    }
}

impl Pass for RulePass {
    fn name(&self) -> &'static str {
        forever(&self.rules().name)
    }

    fn description(&self) -> &'static str {
        forever(&self.rules().description)
    }

    fn register_dialects(&self, context: &mut Context) {
        if let Shared::Static(_) = self.dialect {
            context.register_definition(self.dialect.clone());
        }
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(self.clone()))
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let (rules, name) = (self.rules(), &self.dialect.name);
        if ir
            .dialect(name)
            .is_none_or(|known| known.address() != self.dialect.address())
        {
            let message = format_args!(
                "the pass `{}` needs its dialect `{name}` to be registered",
                rules.name
            );
            return Err(crate::Diagnostic::error(Location::UNKNOWN, message).into());
        }
        match &rules.target {
            Some(target) => {
                Conversion::of_spec(Selection::of_set(rules), &self.dialect, target).run(ir, op)
            }
            None => GreedyDriver::new()
                .rules(Selection::of_set(rules))
                .run(ir, op)
                .map(drop),
        }
    }
}
