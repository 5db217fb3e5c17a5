//! Checks one op, or one template apart from its uses.
//!
//! Invariant: each step sees what the steps before it resolved, and goes on past their errors.

use super::parts;
use crate::check::scope::{OwnerKind, Scope};
use crate::check::terms::equations;
use crate::check::traits::demands;
use crate::check::world::World;
use crate::check::{fields, meaning, traits};
use crate::resolve::expand::expand_format;
use crate::resolve::template;
use crate::sink::Sink;
use crate::syntax::ast::{Branch, Item, ItemKind, MemberKind};

/// Everything but the format, which comes back expanded.
pub(crate) fn declare<'a>(
    world: &'a World,
    sink: &mut Sink,
    item: &'a Item,
) -> (Scope<'a>, Option<Branch>) {
    let mut expanded = template::expand(world, sink, item);
    let mut scope = Scope::new(world, OwnerKind::Op, item);
    for template in &expanded.templates {
        scope.incomplete |= template.damaged;
        scope.lost_words.extend(template.lost_words.iter().cloned());
    }
    // A template may name the fields and type variables of the ops that use it.
    scope.blind |=
        expanded.blind || matches!(item.kind, ItemKind::Template) || !item.parameters.is_empty();
    traits::check_names(&mut scope, sink, &mut expanded.traits);
    scope.incomplete |= scope.blind;

    // A `param` has been reported, and stands for the attribute that was meant.
    let members: Vec<_> = expanded
        .members
        .iter()
        .map(AsRef::as_ref)
        .filter(|member| {
            matches!(member.kind, MemberKind::Field(_)) || parts::belongs(item, member)
        })
        .collect();
    let declared = fields::declare(&mut scope, sink, &members);
    let spans = traits::resolve(&mut scope, sink, &expanded.traits);
    fields::add_sizes(&mut scope, sink, &declared);
    demands::check(&scope, sink, &spans);
    equations::check(&mut scope, sink, &members, &declared.carriers);
    for member in &members {
        if let MemberKind::Hook(hook) = member.kind
            && !scope.op.hooks.contains(&hook)
        {
            scope.op.hooks.push(hook);
        }
    }
    meaning::check(&mut scope, sink, &members);
    let format = expanded.format.map(|(format, bindings)| {
        expand_format(
            world,
            sink,
            format,
            &bindings,
            &scope.field_names().collect::<Vec<_>>(),
        )
    });
    if let (Some(written), Some(mnemonic), ItemKind::Op) = (&format, &item.text, &item.kind)
        && mnemonic.text.contains('-')
    {
        sink.error(
            written.span,
            "an op with a `-` in its mnemonic cannot have a format",
        )
        .label(mnemonic.span, "only the generic form can write this name");
    }
    (scope, format)
}
