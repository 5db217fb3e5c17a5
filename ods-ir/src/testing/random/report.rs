//! What a random test gives back.

use std::fmt;

/// What was made of one op, type or attribute.
#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    /// A type's starts with `!`, and an attribute's with `#`.
    pub(super) name: String,
    pub(super) valid: usize,
    /// How many of those printed in custom form; `None` for an op that has none.
    pub(super) custom: Option<usize>,
    pub(super) invalid: usize,
    /// For a rule, how often both of its sides folded to constants.
    pub(super) compared: usize,
    /// How many seeds fell back on an example of the spec.
    pub(super) examples: usize,
    /// Why the last candidate was refused.
    pub(super) refusal: String,
}

/// How far [`check_random_ops`](super::check_random_ops) got with each op.
///
/// It displays as a table: for each op, type and attribute, how many valid instances were checked,
/// how many of them printed in custom form, and how many invalid ones were checked. For each
/// rule, it has how often the rule applied, and how often the values of its two sides were compared.
#[derive(Clone, Debug)]
pub struct Coverage {
    pub(super) ops: Vec<Tally>,
    pub(super) others: Vec<Tally>,
    pub(super) rules: Vec<Tally>,
}

impl Coverage {
    /// The full names of the ops for which no valid instance was found, so that their forms are untested.
    ///
    /// The table says why the last candidate for each was refused.
    pub fn ops_without_instance(&self) -> Vec<&str> {
        self.ops_where(|op| op.valid == 0)
    }

    /// The full names of the ops that have a format, but never printed in it.
    pub fn ops_without_custom_instance(&self) -> Vec<&str> {
        self.ops_where(|op| op.custom == Some(0))
    }

    /// The rules that never applied to random ops, and so are untested, each as its place and its text.
    pub fn rules_without_instance(&self) -> Vec<&str> {
        self.rules
            .iter()
            .filter(|rule| rule.valid == 0)
            .map(|rule| rule.name.as_str())
            .collect()
    }

    fn ops_where(&self, test: fn(&Tally) -> bool) -> Vec<&str> {
        self.ops
            .iter()
            .filter(|op| test(op))
            .map(|op| op.name.as_str())
            .collect()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "valid  custom  invalid")?;
        for Tally {
            name,
            valid,
            custom,
            invalid,
            examples,
            refusal,
            ..
        } in self.ops.iter().chain(&self.others)
        {
            let custom = custom.map_or("-".into(), |count| count.to_string());
            write!(out, "\n{valid:5}  {custom:>6}  {invalid:7}  {name}")?;
            if *examples > 0 {
                write!(out, " (from an example for {examples} seeds)")?;
            }
            if *valid == 0 && !refusal.is_empty() {
                write!(out, " (last refused with: {refusal})")?;
            }
        }
        if !self.rules.is_empty() {
            write!(out, "\n\napplied  compared")?;
        }
        for rule in &self.rules {
            write!(
                out,
                "\n{:7}  {:8}  {}",
                rule.valid, rule.compared, rule.name
            )?;
        }
        Ok(())
    }
}

/// A random op, type or attribute that did not read back or that caused a panic, or a rule that is wrong.
///
/// The message has the seed and the IR. `Debug` gives it too, so that `unwrap` shows it as it is.
#[derive(Clone)]
pub struct RandomError {
    pub(super) seed: u64,
    pub(super) name: String,
    pub(super) problem: String,
}

impl fmt::Display for RandomError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "'{}' failed with seed {}: {}",
            self.name, self.seed, self.problem
        )
    }
}

impl fmt::Debug for RandomError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for RandomError {}
