//! Builds the members that say what an op means, and writes them back as text.

use std::fmt::{self, Display, Formatter};

use super::ast::{Expr, MemberKind, Statement, StatementKind};
use super::{Node, Reader, Rule};
use crate::model::Hook;

impl Reader<'_> {
    /// The member whose first word is `first`. It has no fault.
    pub(super) fn meaning<'p>(
        &mut self,
        rule: Rule,
        first: &Node<'p>,
        parts: impl Iterator<Item = Node<'p>>,
    ) -> MemberKind {
        let kind = match (rule, first.as_str()) {
            (Rule::meaning_hook, "effects") => return MemberKind::Hook(Hook::Effects),
            (Rule::meaning_hook, "speculate") => return MemberKind::Hook(Hook::Speculate),
            (Rule::meaning_hook, _) => return MemberKind::Hook(Hook::Choose),
            (Rule::effects, _) => StatementKind::Effects,
            (Rule::call, _) => StatementKind::Call,
            _ => StatementKind::Flow,
        };
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for part in parts {
            match part.as_rule() {
                Rule::call_word | Rule::flow_word | Rule::no_end => {}
                Rule::parentheses => before.extend(self.exprs(part).0),
                _ if before.is_empty() || kind == StatementKind::Effects => {
                    before.push(self.atom(part));
                }
                _ => after.push(self.atom(part)),
            }
        }
        MemberKind::Meaning(Statement {
            kind,
            is_checked: first.as_rule() != Rule::unchecked,
            before,
            after,
        })
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let join =
            |parts: &[Expr], with| Vec::from_iter(parts.iter().map(Expr::to_string)).join(with);
        f.write_str(if self.is_checked { "" } else { "unchecked " })?;
        match self.kind {
            StatementKind::Effects => write!(f, "effects {}", join(&self.before, ", ")),
            StatementKind::Call => {
                write!(
                    f,
                    "call {}({})",
                    self.before[0],
                    join(&self.before[1..], ", ")
                )
            }
            StatementKind::Flow => write!(f, "flow {}", self.before[0]),
        }?;
        if self.after.is_empty() {
            return Ok(());
        }
        write!(f, " -> {}", join(&self.after, " | "))
    }
}
