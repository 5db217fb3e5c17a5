//! Turns the syntax trees of a spec and those that it uses into the checked model.
//!
//! Invariant: every item is checked, whatever is wrong with the others. The model that comes out
//! means something only if the sink is empty.

mod arity;
mod builtin;
mod conditions;
mod constraint;
mod cycles;
mod demands;
mod enums;
mod expand;
mod facts;
mod fields;
mod format;
mod hints;
mod literal;
mod named;
mod names;
mod op;
mod parametric;
mod parts;
mod resolver;
mod rules;
mod scope;
mod template;
mod term;
mod traits;
mod world;

use crate::model::{Dialect, NamedConstraint, Op};
use crate::sink::Sink;
use crate::syntax::ast::{Expr, Item, ItemKind};
pub(crate) use builtin::names as constraint_names;
pub(crate) use names::outline;
pub(crate) use term::FUNCTIONS;
pub(crate) use traits::builtin_names as trait_names;
use world::Id;
pub(crate) use world::World;

/// Resolves what a format may ask about any type, attribute or enum.
fn prepare(world: &World, sink: &mut Sink) {
    cycles::break_cycles(world, sink);
    for id in world.all_ids() {
        let item = world.item(id);
        match &item.kind {
            ItemKind::Enum { .. } => _ = enums::enumeration(world, sink, id),
            ItemKind::Syntax(body) if id.unit == 0 => expand::check_syntax(world, sink, id, body),
            _ => {}
        }
    }
    for id in world.all_ids() {
        let item = world.item(id);
        if matches!(item.kind, ItemKind::Type | ItemKind::Attribute) {
            sink.next_item();
            parametric::definition(world, sink, id, item.name.span);
        }
    }
}

pub(crate) fn dialect(world: &World, sink: &mut Sink) -> Dialect {
    prepare(world, sink);
    let unit = &world.units[0];
    let mut dialect = Dialect {
        name: unit.name().to_owned(),
        doc: unit.file.doc.clone(),
        partial: unit.file.partial,
        uses: unit
            .file
            .uses
            .iter()
            .map(|path| path.text.clone())
            .collect(),
        ..Dialect::default()
    };
    let mut custom = Vec::new();
    // Templates come last: a mistake in one reads best in the words of an op that uses it.
    let (templates, others): (Vec<_>, Vec<_>) = world
        .ids(0)
        .partition(|id| matches!(world.item(*id).kind, ItemKind::Template));
    for id in others.into_iter().chain(templates) {
        if sink.truncated {
            break;
        }
        sink.next_item();
        let item = world.item(id);
        parts::check(sink, item);
        match &item.kind {
            ItemKind::Op => dialect.ops.push(op::check(world, sink, item, &mut custom)),
            ItemKind::Type => dialect
                .types
                .push(parametric::check(world, sink, id, &mut custom)),
            ItemKind::Attribute => {
                dialect
                    .attributes
                    .push(parametric::check(world, sink, id, &mut custom))
            }
            ItemKind::Enum { .. } => dialect
                .enums
                .extend(enums::enumeration(world, sink, id).map(|checked| checked.model.clone())),
            ItemKind::Trait { .. } | ItemKind::Interface => {
                dialect.traits.push(traits::declaration(world, sink, id))
            }
            _ if world.state(id).broken.get() => {}
            ItemKind::Constraint(body) if item.parameters.is_empty() => dialect
                .constraints
                .extend(named_constraint(world, sink, id, body)),
            ItemKind::Constraint(body) => named::check_generic(world, sink, id, body),
            ItemKind::Template => op::check_template(world, sink, item),
            ItemKind::Syntax(_) => {}
        }
    }
    sink.next_item();
    dialect.custom_directives = names::check_items(world, sink, custom);
    dialect
}

fn named_constraint(
    world: &World,
    sink: &mut Sink,
    id: Id,
    body: &Expr,
) -> Option<NamedConstraint> {
    let item = world.item(id);
    let resolved = &named::expansion(world, sink, id, item.name.span)?.constraint;
    Some(NamedConstraint {
        name: item.name.text.clone(),
        doc: item.doc.clone(),
        declared: body.to_string(),
        description: resolved.description.clone(),
        on_attributes: matches!(resolved.tested, constraint::Tested::Attribute(..)),
        hook: names::has_hook(body).then(|| world.item_ref(id)),
    })
}

/// Checks an op whose name is that of a Rust struct, once [`dialect`] has accepted the world.
pub(crate) fn inline_op(world: &World, sink: &mut Sink, mut item: Item) -> Op {
    sink.next_item();
    let rust_name = item.name.text.clone();
    if let Some(stem) = rust_name.strip_suffix("Op").filter(|stem| !stem.is_empty()) {
        item.name.text = stem.to_owned();
    }
    parts::check(sink, &item);
    names::check_mnemonic(sink, world.units[0].name(), &item);
    let mnemonic = names::mnemonic(&item);
    let mut ops = world.units[0]
        .file
        .items
        .iter()
        .filter(|other| matches!(other.kind, ItemKind::Op));
    if let Some(first) = ops.find(|other| names::mnemonic(other) == mnemonic) {
        names::refuse_mnemonic(sink, &item, &first.name);
    }
    Op {
        rust_name,
        ..op::check(world, sink, &item, &mut Vec::new())
    }
}
