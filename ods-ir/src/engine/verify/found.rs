//! Says what an op has in place of what a rule about lists of numbers or compatible types asks for.

use ods_program::{Count, Equation, Function, Term, Test};

use super::Verifier;
use crate::engine::eval::numbers::{self, EvaluateCount};
use crate::engine::eval::terms::{EvaluateTerm, Stuck};
use crate::engine::eval::view::View;

impl Verifier<'_> {
    /// What follows the text of the first rule that fails, such as `, but got [2, 3] and [3, 2]`.
    #[cold]
    pub(super) fn found(&self) -> String {
        let mut rules = self.view.layout.required.chunks(1);
        let failed = rules.find(|rule| self.view.check(rule).is_err());
        match failed.and_then(|rule| sides(&self.view, &rule[0].test)) {
            Some(Ok(sides)) => format!(", but got {}", sides.join(" and ")),
            Some(Err(Stuck::Invalid(why))) => {
                format!(": {}", why.as_str(self.ir).unwrap_or_default())
            }
            Some(Err(_)) | None => String::new(),
        }
    }
}

/// The values of a test's sides. Equal types are plain from the op itself, and so are single
/// numbers other than sums and counts of dynamic members.
fn sides(view: &View<'_>, test: &Test) -> Option<Result<Vec<String>, Stuck>> {
    let types = |term: &Term| {
        let types = term.types(view, 0)?;
        let quoted = Vec::from_iter(
            types
                .iter()
                .map(|ty| format!("'{}'", ty.display(view.ctx()))),
        );
        Ok(match &quoted[..] {
            [only] => only.clone(),
            _ => format!("({})", quoted.join(", ")),
        })
    };
    match test {
        Test::When(_, test) => sides(view, test),
        Test::Compatible(Equation::AllSame(terms)) => Some(terms.iter().map(types).collect()),
        Test::Compatible(Equation::Equal(left, right)) => {
            Some([left, right].into_iter().map(types).collect())
        }
        Test::Compare(left, _, right) => {
            let values = [left, right].map(|side| side.numbers(view));
            let is_single = values
                .iter()
                .all(|side| side.as_ref().map_or(true, |side| side.len() == 1));
            let is_invalid = values
                .iter()
                .any(|side| matches!(side, Err(Stuck::Invalid(_))));
            let is_worked_out = [left, right]
                .iter()
                .any(|side| matches!(side, Count::Call(Function::CountDynamic | Function::Sum, _)));
            let shown = [left, right]
                .into_iter()
                .zip(values)
                .map(|(side, numbers)| {
                    let listed = numbers::display(&numbers?);
                    Ok(
                        if matches!(side, Count::Each(_)) || is_single && is_worked_out {
                            listed
                        } else {
                            format!("[{listed}]")
                        },
                    )
                });
            (!is_single || is_worked_out || is_invalid).then(|| shown.collect())
        }
        _ => None,
    }
}
