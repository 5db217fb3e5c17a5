//! Finds a plain instance of an op, to show how it prints.

use super::dice::Dice;
use super::maker::Mood;
use super::{ATTEMPTS, Candidate, Tester, checks};
use crate::Context;

/// How many valid instances are compared.
const SAMPLES: usize = 24;

/// The text of a short valid instance of the op with this full name, in custom form if it has one.
///
/// `None` if `context` has no such op, or if no instance is found.
///
/// ```
/// let sample = ods_ir::testing::sample_op("builtin.module", &ods_ir::Context::new());
/// assert!(sample.unwrap().contains("module"));
/// ```
pub fn sample_op(name: &str, context: &Context) -> Option<String> {
    let dialect = context.dialect(name.split_once('.')?.0)?;
    let definition = dialect.ops.iter().find(|op| *op.name == *name)?;
    let tester = Tester::new(dialect.clone(), context);
    let mut dice = Dice::new(0, name);
    let instances = (0..2 * ATTEMPTS).filter_map(|attempt| {
        let mood = Mood {
            oddness: 0,
            fits_form: true,
            company: 0,
            ..Mood::new(&mut dice, 60, attempt > ATTEMPTS)
        };
        let Candidate { ir, module, op } = tester
            .candidate(definition, &dice.fork(), mood, None)
            .ok()??;
        checks::verify(&ir, module).ok()?.ok()?;
        let text = ir.display(op).to_string();
        // An op with no operands shows little of its form.
        let is_bare = ir.operands(op).is_empty() && !definition.layout.operands.is_empty();
        let is_generic = crate::engine::fits(&ir, op, false).is_err();
        Some((is_generic, is_bare, text.len(), text))
    });
    instances.take(SAMPLES).min().map(|(.., text)| text)
}
