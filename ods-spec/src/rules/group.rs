//! Gathers the rules that have one root, and makes them share their queries.
//!
//! Invariant: equal queries have one index, so tests can be compared as sets of numbers.

use std::collections::{BTreeMap, HashMap};

use ods_program::{Query, Rule, RuleGroup, RuleVariant};

use crate::syntax::ast::Span;

/// A rule's variant, and whether it applies whenever its tests pass.
pub(super) struct Checked {
    pub variant: RuleVariant,
    pub is_certain: bool,
}

#[derive(Default)]
pub(super) struct Group {
    ops: Vec<String>,
    queries: Vec<Query>,
    /// The index of each query, by its text.
    indices: HashMap<String, usize>,
    failures: BTreeMap<usize, String>,
    rules: Vec<(Span, u32, String, Vec<Checked>)>,
}

impl Group {
    pub fn op(&mut self, name: &str) -> usize {
        self.ops
            .iter()
            .position(|known| known == name)
            .unwrap_or_else(|| {
                self.ops.push(name.to_owned());
                self.ops.len() - 1
            })
    }

    pub fn query(&mut self, query: Query) -> usize {
        *self.indices.entry(format!("{query:?}")).or_insert_with(|| {
            self.queries.push(query);
            self.queries.len() - 1
        })
    }

    pub fn is_root_region(&self, query: usize) -> bool {
        matches!(self.queries[query], Query::Region(op, _) if self.queries[op] == Query::Root)
    }

    pub fn explain(&mut self, test: usize, failure: String) {
        self.failures.entry(test).or_insert(failure);
    }

    /// The earlier rule that takes all that this variant could.
    pub fn beater(&self, later: &RuleVariant) -> Option<Span> {
        let beats = |earlier: &Checked| {
            let Checked {
                variant,
                is_certain,
            } = earlier;
            variant.tests.iter().all(|test| later.tests.contains(test))
                && (*is_certain
                    || variant.creations == later.creations
                        && variant.replacement == later.replacement)
        };
        self.rules
            .iter()
            .find(|(.., variants)| variants.iter().any(beats))
            .map(|(span, ..)| *span)
    }

    pub fn add(&mut self, span: Span, line: u32, text: String, variants: Vec<Checked>) {
        self.rules.push((span, line, text, variants));
    }

    pub fn finish(self) -> RuleGroup {
        let rules = self
            .rules
            .into_iter()
            .map(|(_, line, text, variants)| Rule {
                line,
                text: text.into(),
                variants: variants
                    .into_iter()
                    .map(|checked| checked.variant)
                    .collect(),
            });
        RuleGroup {
            ops: self.ops.into_iter().map(Into::into).collect(),
            queries: self.queries.into(),
            failures: self
                .failures
                .into_iter()
                .map(|(test, text)| (test, text.into()))
                .collect(),
            rules: rules.collect(),
        }
    }
}
