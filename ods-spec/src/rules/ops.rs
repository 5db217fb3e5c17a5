//! Finds the op that a rule names, with its fields and its equations.
//!
//! Invariant: links in a signature are those of the spec being checked, whichever dialect has the op.

use std::rc::Rc;

use super::Rules;
use crate::check::items::op;
use crate::model::{Derivation, Op};
use crate::resolve::names;
use crate::resolve::specs::{Id, Namespace};
use crate::sink::Sink;
use crate::syntax::ast::{Expr, ExprKind};

/// What rules need to know of an op.
pub(super) struct Signature {
    pub op: Op,
    /// Every way to work out the types of one field from others.
    pub derivations: Vec<Derivation>,
}

/// An op that a rule names.
#[derive(Clone)]
pub(super) struct NamedOp {
    /// The name in MLIR's text.
    pub full_name: String,
    /// The name as the rule has it.
    pub written: String,
    /// An op in quotes has none.
    pub signature: Option<Rc<Signature>>,
}

impl Rules<'_> {
    /// The name in MLIR's text of the op that `head` means, and its item unless it is in quotes.
    pub fn find_op(&self, sink: &mut Sink, head: &Expr) -> Option<(String, Option<Id>)> {
        match &head.kind {
            ExprKind::String(name)
                if name.contains('.') && names::is_bare_word(&name.replace('-', "_")) =>
            {
                Some((name.clone(), None))
            }
            ExprKind::Name(path, arguments) if arguments.is_empty() => {
                let id = self.world.find(sink, Namespace::Op, path)?;
                if id.is_none() {
                    let functions = Vec::from_iter(self.functions.keys().map(String::as_str));
                    self.world
                        .unknown(sink, "op", Namespace::Op, path, &functions)?
                        .or_help("an op with no spec goes in quotes: `\"dialect.name\"(...)`");
                }
                Some((self.world.full_name(id?), id))
            }
            ExprKind::Error => None,
            _ => {
                sink.error(head.span, format!("expected an op, found `{head}`"))
                    .help("write its name in the spec, or its full name in quotes: `\"dialect.name\"`");
                None
            }
        }
    }

    pub fn op(&mut self, sink: &mut Sink, head: &Expr) -> Option<NamedOp> {
        let (full_name, id) = self.find_op(sink, head)?;
        let signature = match id {
            Some(id) => Some(self.signature(sink, id)?),
            None => None,
        };
        Some(NamedOp {
            full_name,
            written: head.to_string(),
            signature,
        })
    }

    /// `None` if the op has a mistake.
    fn signature(&mut self, sink: &mut Sink, id: Id) -> Option<Rc<Signature>> {
        let world = self.world;
        let known = self.signatures.entry(id).or_insert_with(|| {
            // The mistakes of this spec's own ops have been reported.
            let mut repeats = Sink::default();
            let sink = if id.unit == 0 { &mut repeats } else { sink };
            let errors = sink.count();
            let (scope, _) = op::declare(world, sink, world.item(id));
            let is_sound = sink.count() == errors && !scope.incomplete && scope.broken.is_empty();
            let derivations = scope
                .inferences
                .into_iter()
                .map(|inference| inference.derivation);
            let derivations = scope
                .op
                .inferred_results
                .iter()
                .cloned()
                .chain(derivations)
                .collect();
            is_sound.then(|| {
                Rc::new(Signature {
                    op: scope.op,
                    derivations,
                })
            })
        });
        known.clone()
    }
}
