//! Makes instances of an op from the examples in its spec, where chance finds none.

use std::sync::Arc;

use super::dice::Dice;
use super::report::Tally;
use super::{Candidate, FAULTS, Tester, check_valid, damage};
use crate::testing::checks::{self, Checked};
use crate::{Ir, Order, PrintOptions, Source};

impl Tester {
    /// Checks an example that has the op, and then copies of it that each have another number.
    pub(super) fn check_example(
        &self,
        name: &str,
        examples: &[(usize, String)],
        mut dice: Dice,
        tally: &mut Tally,
    ) -> Checked {
        let texts = examples
            .iter()
            .map(|example| &example.1)
            .filter(|text| text.contains(name));
        let valid = texts
            .filter_map(|text| self.read(name, text))
            .filter(|found| found.ir.verify(found.module).is_ok());
        let Some(example) = dice.choose(valid) else {
            return Ok(());
        };
        tally.examples += 1;
        let custom = check_valid(&example, &mut dice, tally)?;
        checks::text(&example.ir, &damage::garble(&mut dice, &custom, name))?;
        let generic = checks::guarded("printing it", || generic_text(&example))?;
        for _ in 0..FAULTS {
            let text = renumber(&mut dice, &generic);
            let Some(copy) =
                checks::guarded(&format!("parsing `{text}`"), || self.read(name, &text))?
            else {
                continue;
            };
            if checks::verify(&copy.ir, copy.module)?.is_ok() {
                check_valid(&copy, &mut dice, tally)?;
            } else {
                checks::invalid(&copy.ir, copy.module)?;
                tally.invalid += 1;
            }
        }
        Ok(())
    }

    fn read(&self, name: &str, text: &str) -> Option<Candidate> {
        let (ir, module) =
            Ir::parse(Arc::clone(&self.context), Source::new("example.mlir", text)).ok()?;
        let op = ir
            .walk(module, Order::Pre)
            .find(|&op| ir.name(op) == name)?;
        Some(Candidate { ir, module, op })
    }
}

fn generic_text(Candidate { ir, module, .. }: &Candidate) -> String {
    let mut text = Vec::new();
    let _ = ir.print(*module, &PrintOptions::new().generic(true), &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

/// Changes one number. In a shape it changes wherever that shape is written, so that the types of
/// a value and of its uses still agree.
fn renumber(dice: &mut Dice, text: &str) -> String {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '?';
    let starts = text
        .match_indices(|c: char| c.is_ascii_digit())
        .map(|found| found.0);
    let starts = starts.filter(|&at| text[..at].ends_with([' ', '<', '[', '(', 'x']));
    let Some(start) = dice.choose(starts) else {
        return text.to_owned();
    };
    let end = text.len()
        - text[start..]
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .len();
    let new = dice.pick(["0", "1", "2", "3", "8", "-1", "?", "9223372036854775807"]);
    let (first, last) = (
        text[..start].trim_end_matches(is_word).len(),
        text.len() - text[end..].trim_start_matches(is_word).len(),
    );
    let changed = [&text[first..start], new, &text[end..last]].concat();
    match text[first..last].contains('x') {
        true => text.replace(&text[first..last], &changed),
        false => [&text[..first], &changed, &text[last..]].concat(),
    }
}
