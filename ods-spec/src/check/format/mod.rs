//! Compiles a format.

use super::scope::Scope;
use crate::model;
use crate::sink::Sink;
use crate::syntax::ast;

/// Compiles an expanded format. `None` means that an error has been reported, here or before.
pub(super) fn compile(
    _scope: &Scope<'_>,
    _sink: &mut Sink,
    _format: &ast::Branch,
) -> Option<model::Format> {
    None
}
