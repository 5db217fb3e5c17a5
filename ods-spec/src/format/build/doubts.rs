//! Works out what an element with an error may have been meant to print.
//!
//! Invariant: the answer errs on the side of too much, so that one mistake is one error.

use crate::format::owner::Owner;
use crate::format::tree::Tree;
use crate::sink::closest;
use crate::syntax::ast::{Branch, Element, ElementKind, Expr, ExprKind};

/// Marks in the tree the fields that the element names, or seems to name.
pub(crate) fn note(owner: &Owner<'_>, element: &Element, tree: &mut Tree) {
    let whole = Branch {
        elements: vec![element.clone()],
        ..Branch::default()
    };
    let (mut names, mut is_vague) = (Vec::new(), false);
    whole.walk(&mut |element| match &element.kind {
        ElementKind::Variable(name) => names.push(name.text.as_str()),
        ElementKind::Directive(_, Some(arguments)) | ElementKind::Custom(_, arguments) => {
            is_vague |= !arguments
                .iter()
                .all(|argument| variables(argument, &mut names));
        }
        ElementKind::Directive(_, None) | ElementKind::Error => {
            (is_vague, tree.hides_dictionary) = (true, true);
        }
        ElementKind::Literal(text) => tree.hides_dictionary |= text.contains("-dict"),
        // A `where` inside may have derived any type.
        ElementKind::Optional(then, otherwise) => {
            is_vague |= otherwise
                .iter()
                .chain([then])
                .any(|own| !own.assumed.is_empty());
        }
        ElementKind::Alternatives(branches)
        | ElementKind::Oilist(branches)
        | ElementKind::Each(branches) => {
            is_vague |= branches.iter().any(|own| !own.assumed.is_empty());
        }
        ElementKind::Expanded(body) => is_vague |= !body.assumed.is_empty(),
    });
    let scope = owner.scope;
    for name in names {
        let meant = || scope.find_field(closest(name, scope.field_names())?);
        match scope.find_field(name).or_else(meant) {
            Some(field) => tree.doubtful.push(field),
            None => is_vague = true,
        }
    }
    if is_vague {
        tree.doubtful.extend(&scope.op.fields);
    }
}

/// Adds the name of each `$field` in an argument, and says whether it names nothing else.
fn variables<'e>(argument: &'e Expr, names: &mut Vec<&'e str>) -> bool {
    match &argument.kind {
        ExprKind::Variable(name) => {
            names.push(&name.text);
            true
        }
        ExprKind::Call(_, parts) => parts.iter().all(|part| variables(part, names)),
        _ => false,
    }
}
