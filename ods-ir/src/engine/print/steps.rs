//! Runs the steps of a printer that is not compiled.

use ods_program::{Directive, Write};

use super::FormPrinter;
use crate::core::definition::Print;
use crate::engine::syntax::run_directive;

impl FormPrinter<'_, '_> {
    /// Writes a whole form: with its function if it has one, and otherwise by its steps.
    #[inline]
    pub(crate) fn run(&mut self, compiled: Option<Print>, steps: &[Write]) {
        match compiled {
            Some(print) => print(self),
            None => self.steps(steps),
        }
    }

    fn steps(&mut self, steps: &[Write]) {
        for step in steps {
            match step {
                Write::Directive(directive) => run_directive!(self, directive),
                Write::Text(text) => self.text(text),
                Write::Bracket(text) => self.bracket(text),
                Write::Newline(indented) => self.newline(*indented),
                Write::Choice(tested, otherwise) => {
                    let taken = tested.iter().find(|(tests, _)| self.holds(tests));
                    self.steps(taken.map_or(otherwise, |(_, steps)| steps));
                }
                Write::Each(kinds, separator) => {
                    let mut written = false;
                    for (lists, steps) in kinds {
                        let mut next = 0;
                        while self.item(lists, &mut next, &mut written, separator) {
                            self.steps(steps);
                        }
                    }
                }
            }
        }
    }
}
