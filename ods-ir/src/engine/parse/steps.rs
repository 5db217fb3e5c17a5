//! Runs the steps of a parser that is not compiled.

use ods_program::{Clause, Directive, Read};
use smallvec::{SmallVec, smallvec};

use super::FormParser;
use crate::core::definition::Parse;
use crate::text::parse::ParseResult;

impl<'a> FormParser<'_, 'a> {
    /// Reads a whole form: with its function if it has one, and otherwise by its steps.
    #[inline]
    pub(crate) fn run(&mut self, compiled: Option<Parse>, steps: &'a [Read]) -> ParseResult {
        match compiled {
            Some(parse) => parse(self),
            None => self.steps(steps),
        }
    }

    fn steps(&mut self, steps: &'a [Read]) -> ParseResult {
        for step in steps {
            match step {
                Read::Directive(directive) => self.directive(directive),
                Read::Punctuation(kind) => self.punctuation(*kind),
                Read::Bracket(kind) => self.bracket(*kind),
                Read::Keyword(keyword) => self.keyword(keyword),
                Read::Learn(derivations) => self.learn(derivations),
                Read::Assume(requirement) => self.assume(requirement),
                Read::BeginItem(lists) => self.begin_item(lists),
                Read::EndItem => self.end_item(),
                Read::Choice(guarded, otherwise) => {
                    let taken = guarded.iter().find(|(guard, _)| self.at(guard));
                    self.steps(taken.map_or(otherwise, |(_, steps)| steps))
                }
                Read::Clauses(clauses) => self.clauses(clauses),
                Read::Repeat(length, steps) => self.members(length, |form| form.steps(steps)),
            }?;
        }
        Ok(())
    }

    fn clauses(&mut self, clauses: &'a [Clause]) -> ParseResult {
        let mut seen: SmallVec<[bool; 16]> = smallvec![false; clauses.len()];
        while let Some(at) = clauses.iter().position(|clause| self.at(&clause.guard)) {
            self.once(&mut seen[at], &clauses[at].keyword)?;
            self.steps(&clauses[at].steps)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn directive(&mut self, directive: &'a Directive) -> ParseResult {
        crate::engine::syntax::run_directive!(self, directive)
    }
}
