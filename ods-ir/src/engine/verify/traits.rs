//! The checks that call an author's hook, or the verifier's own code for a structural trait.
//!
//! Invariant: a hook that is missing refuses nothing.

use ods_program::{Link, TraitArgument};

use super::{Verdict, Verifier};
use crate::Diagnostic;
use crate::core::definition::{NO_OP, OpCode};
use crate::core::links::Target;
use crate::verify::{meaning, traits};

impl Verifier<'_> {
    fn code(&self) -> &OpCode {
        &self.ir.definition(self.op).unwrap_or(&NO_OP).code
    }

    pub fn verify_hook(&self) -> Verdict {
        let hook = self.code().verify_hook;
        hook.map_or(Ok(()), |verify| Ok(verify(self.ir, self.op)?))
    }

    pub fn verify_regions_hook(&self) -> Verdict {
        let hook = self.code().verify_regions_hook;
        hook.map_or(Ok(()), |verify| Ok(verify(self.ir, self.op)?))
    }

    fn has_declared(&self, link: Link, arguments: &[TraitArgument]) -> Result<bool, Diagnostic> {
        match self.view.env.target(link) {
            Target::Trait(_, Some(hook)) => hook(self.ir, self.op, arguments),
            _ => Ok(true),
        }
    }

    pub fn trait_hook(&self, link: Link, arguments: &[TraitArgument]) -> Verdict {
        Ok(self.has_declared(link, arguments).map(drop)?)
    }

    pub fn predicate(&self, link: Link, arguments: &[TraitArgument], text: &str) -> Verdict {
        match self.has_declared(link, arguments) {
            Ok(true) => Ok(()),
            refused => Err(self.unverified(refused.err(), text)),
        }
    }

    pub fn matches_signature(&self) -> Verdict {
        Ok(meaning::matches_signature(self.ir, self.op)?)
    }

    pub fn flow(&self) -> Verdict {
        Ok(meaning::flow(self.ir, self.op)?)
    }

    #[inline]
    pub fn single_block(&self) -> Verdict {
        traits::single_block(self.ir, self.op)
    }

    #[inline]
    pub fn branch(&self) -> Verdict {
        traits::branch(self.ir, self.op)
    }

    #[inline]
    pub fn terminator(&self) -> Verdict {
        traits::terminator(self.ir, self.op)
    }

    #[inline]
    pub fn symbol(&self) -> Verdict {
        traits::symbol(self.ir, self.op)
    }

    #[inline]
    pub fn isolated_from_above(&self) -> Verdict {
        traits::isolated_from_above(self.ir, self.op)
    }

    #[inline]
    pub fn symbol_table(&self) -> Verdict {
        traits::symbol_table(self.ir, self.op)
    }
}
