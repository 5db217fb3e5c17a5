//! Records what rules do, for an author who wants to see it.

use hashbrown::HashSet;

use crate::{Diagnostic, Diagnostics, Ir, Location, OpId};

/// The remarks so far.
#[derive(Clone, Default)]
pub(crate) struct RuleTrace {
    remarks: Vec<Diagnostic>,
    /// A driver looks at an op many times, and the same thing is said once.
    said: HashSet<(OpId, String)>,
}

impl RuleTrace {
    pub(super) fn note(&mut self, op: OpId, location: Location, message: String) {
        let remark = Diagnostic::remark(location, &message);
        self.remarks
            .extend(self.said.insert((op, message)).then_some(remark));
    }
}

impl Ir {
    /// Starts to record each rule of a spec that applies, and why each one whose root matched did not.
    pub fn trace_rules(&mut self) {
        self.rule_trace.get_or_insert_default();
    }

    /// Ends what [`Ir::trace_rules`] started, and gives a remark for each event, in order.
    pub fn take_rule_trace(&mut self) -> Diagnostics {
        let remarks = self.rule_trace.take().unwrap_or_default().remarks;
        self.locate(Diagnostics::from_iter(remarks))
    }
}
