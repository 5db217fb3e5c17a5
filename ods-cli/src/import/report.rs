//! The summary of an import.

use std::collections::BTreeMap;
use std::fmt;

use super::spec::Todo;

/// What was imported, and what is left to the author.
#[derive(Debug, Default)]
pub struct Report {
    dialect: String,
    pub(super) ops: usize,
    pub(super) formats: usize,
    warnings: Vec<String>,
    todos: BTreeMap<Todo, usize>,
}

impl Report {
    pub(super) fn new(dialect: &str) -> Report {
        Report {
            dialect: dialect.to_owned(),
            ..Report::default()
        }
    }

    pub(super) fn lose_format(&mut self, owner: &str, reason: &str) {
        self.warnings
            .push(format!("the format of `{owner}` is left out: {reason}"));
    }

    pub(super) fn leave_out(&mut self, op: &str) {
        self.warnings.push(format!("the op `{op}` is left out"));
    }

    pub(super) fn count_todos(&mut self, todos: &[Todo]) {
        for todo in todos {
            *self.todos.entry(*todo).or_default() += 1;
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.ops == 1 { "" } else { "s" };
        writeln!(
            f,
            "{}: {} op{plural}, {} with a format",
            self.dialect, self.ops, self.formats
        )?;
        if !self.todos.is_empty() {
            writeln!(f, "hooks left, each at a `TODO` in the spec:")?;
        }
        for (todo, count) in &self.todos {
            writeln!(f, "{count:6} {}", todo.name())?;
        }
        for warning in &self.warnings {
            writeln!(f, "warning: {warning}")?;
        }
        Ok(())
    }
}
