//! Reads the text of a pass pipeline.
//!
//! Invariant: in a pipeline that parses, every pass exists and lies on an op that it runs on.

use std::fmt;

use super::options::end_of_item;
use super::{PassManager, PassRegistry};

/// How deeply a pipeline may nest.
const MAX_DEPTH: usize = 64;

/// Why a pipeline's text, or a pass's name or options, was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineError {
    message: String,
}

impl PipelineError {
    pub(super) fn new(message: String) -> Self {
        Self { message }
    }
}

impl fmt::Display for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for PipelineError {}

pub(super) fn parse(registry: &PassRegistry, text: &str) -> Result<PassManager, PipelineError> {
    let mut reader = Reader {
        registry,
        text,
        rest: text,
    };
    let anchor = reader.name();
    if anchor.is_empty() || !reader.eat('(') {
        let message = format!(
            "a pass pipeline starts with the op that it runs on, as in `builtin.module({})`",
            text.trim()
        );
        return Err(PipelineError::new(message));
    }
    let mut manager = PassManager::on(anchor);
    reader.entries(&mut manager, 1)?;
    match reader.rest.trim().is_empty() {
        true => Ok(manager),
        false => Err(reader.expected("nothing more")),
    }
}

struct Reader<'a> {
    registry: &'a PassRegistry,
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, punctuation: char) -> bool {
        self.rest = self.rest.trim_start();
        let rest = self.rest.strip_prefix(punctuation);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn name(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let end = rest.find(|next: char| next.is_whitespace() || "(){},".contains(next));
        let name;
        (name, self.rest) = rest.split_at(end.unwrap_or(rest.len()));
        name
    }

    fn expected(&self, what: &str) -> PipelineError {
        let read = self.text[..self.text.len() - self.rest.len()].trim();
        PipelineError::new(format!(
            "expected {what} after `{read}` in the pass pipeline"
        ))
    }

    /// Reads the entries after a `(`, and the `)` that ends them.
    fn entries(&mut self, manager: &mut PassManager, depth: usize) -> Result<(), PipelineError> {
        if depth > MAX_DEPTH {
            let message = format!("the pass pipeline nests deeper than the limit of {MAX_DEPTH}");
            return Err(PipelineError::new(message));
        }
        while !self.eat(')') {
            match self.name() {
                "" => return Err(self.expected("a pass, an op's name or `)`")),
                name if self.eat('(') => self.entries(manager.nest(name), depth + 1)?,
                name => self.pass(manager, name)?,
            }
            if !self.eat(',') && !self.rest.starts_with(')') {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(())
    }

    fn pass(&mut self, manager: &mut PassManager, name: &str) -> Result<(), PipelineError> {
        let mut options = "";
        if self.eat('{') {
            let end = end_of_item(self.rest, |byte| byte == b'}');
            (options, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            if !self.eat('}') {
                return Err(self.expected("`}`"));
            }
        }
        let pass = self.registry.create(name, options)?;
        if let (Some(wanted), Some(given)) = (pass.anchor(), manager.anchor())
            && wanted != given
        {
            let message = format!(
                "pass `{name}` runs on `{wanted}` and not on `{given}`; did you mean `{wanted}({name})`?"
            );
            return Err(PipelineError::new(message));
        }
        manager.add_here(pass);
        Ok(())
    }
}
