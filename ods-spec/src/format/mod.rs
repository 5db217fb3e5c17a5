//! Compiles the format of an op, type or attribute.
//!
//! The stages, for ``$x (`,` $y^)? attr-dict `:` type($x)``:
//!
//! | Stage | Finds |
//! |---|---|
//! | [`build`] | A tree whose names are fields, and that the group prints when `y` is present |
//! | [`bindings`] | That `x` and `y` are each printed once, and that `y` is absent without the group |
//! | [`types`] | That the type of `y` follows from that of `x`, or else that it is missing |
//! | [`coverage`] | For a type or attribute, that every value has a branch that prints it |
//! | [`spacing`] | That no space comes before the `,` |
//! | [`lookahead`] | That a `,` picks the group |
//!
//! Invariant: what an accepted format prints reads back as the same thing. A stage goes on past the
//! errors of those before it, and says nothing about the fields that they left in doubt.

mod bindings;
mod build;
mod coverage;
mod lookahead;
mod owner;
mod spacing;
mod tree;
mod types;

use self::owner::Owner;
use crate::check::scope::Scope;
use crate::model::{Branch, Directive, Element, Format, Spelling};
use crate::sink::Sink;
use crate::syntax::ast;

/// Compiles an expanded format. `None` means that an error has been reported, here or before.
pub(crate) fn compile(scope: &Scope<'_>, sink: &mut Sink, format: &ast::Branch) -> Option<Format> {
    let owner = Owner::of(scope);
    let errors = sink.count();
    let mut tree = build::build(&owner, sink, format);
    let elided = bindings::check(&owner, sink, &mut tree)?;
    if owner.is_op() {
        types::derive(&owner, sink, &mut tree, &elided);
    } else if tree.is_resolved() && sink.count() == errors {
        coverage::check(&owner, sink, &tree);
        lookahead::body::check_brackets(sink, &tree);
    }
    spacing::place(&mut tree, owner.is_op());
    lookahead::decide(&owner, sink, &mut tree, &elided);
    let is_sound = sink.count() == errors && !scope.incomplete && tree.is_resolved();
    is_sound.then(|| Format {
        text: format.to_string(),
        root: tree.finish(),
        elided,
    })
}

/// The format of an `opaque` item, whose text is in the parameter `body`.
pub(crate) fn verbatim(body: usize) -> Format {
    let element = Element::Directive(Directive::Attribute(body, Spelling::Verbatim));
    Format {
        text: "$body".to_owned(),
        root: Branch {
            elements: vec![(false, element)],
            ..Branch::default()
        },
        elided: Vec::new(),
    }
}
