//! Compiles the format of an op, type or attribute.
//!
//! Invariant: what an accepted format prints reads back as the same thing. A pass runs only if
//! those that it builds on found nothing wrong, so one mistake gives one error.

mod attributes;
mod bindings;
mod body;
mod conflict;
mod coverage;
mod derivations;
mod directives;
mod draft;
mod gaps;
mod graph;
mod lookahead;
mod lower;
mod phrases;
mod spelling;
mod subject;
mod tokens;
mod types;

use super::scope::Scope;
use crate::model;
use crate::sink::Sink;
use crate::syntax::ast;
use subject::Subject;

/// Compiles an expanded format. `None` means that an error has been reported, here or before.
pub(super) fn compile(
    scope: &Scope<'_>,
    sink: &mut Sink,
    format: &ast::Branch,
) -> Option<model::Format> {
    let subject = Subject::of(scope);
    let errors = sink.count();
    let mut draft = lower::lower(&subject, sink, format)?;
    let elided = bindings::check(&subject, sink, &mut draft)?;
    if subject.is_op() {
        types::derive(&subject, sink, &mut draft, &elided);
    } else {
        coverage::check(&subject, sink, &draft);
        body::check_brackets(sink, &draft);
    }
    lookahead::decide(&subject, sink, &mut draft, &elided);
    (sink.count() == errors && !scope.incomplete).then(|| model::Format {
        text: format.to_string(),
        root: draft.finish(),
        elided,
    })
}
