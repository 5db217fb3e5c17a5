//! Runs the stages on each item of a spec, and gathers the model.
//!
//! Invariant: the model that comes out means something only if the sink is empty.

use crate::check::constraints::{Tested, builtin, named};
use crate::check::items::{enums, inhabited, op, parametric, parts};
use crate::check::traits;
use crate::check::world::World;
use crate::format;
use crate::model::{Dialect, Format, Hook, LinkTarget, NamedConstraint, Op, Parametric};
use crate::resolve::specs::{Id, Linked};
use crate::resolve::{cycles, expand, names, template};
use crate::sink::Sink;
use crate::syntax::ast::{Expr, Item, ItemKind, MemberKind, Name};

/// Resolves what a format may ask about any type, attribute or enum.
fn prepare(world: &World, sink: &mut Sink) {
    cycles::break_cycles(world, sink, builtin::names());
    for id in world.all_ids() {
        match &world.item(id).kind {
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
    inhabited::check(world, sink);
}

pub(crate) fn dialect(world: &World, sink: &mut Sink) -> Dialect {
    prepare(world, sink);
    let unit = &world.units[0];
    let uses = unit.file.uses.iter();
    let mut dialect = Dialect {
        name: unit.name().to_owned(),
        doc: unit.file.doc.clone(),
        partial: unit.file.partial,
        uses: uses.map(|path| path.text.clone()).collect(),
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
        add_item(world, sink, id, &mut dialect, &mut custom);
    }
    sink.next_item();
    let (rule_sets, hooks) = crate::rules::check(world, sink);
    sink.next_item();
    let passes = unit.file.rewrites.passes.iter().map(|pass| &pass.name);
    let structs = Vec::from_iter(passes.chain(hooks.iter().map(|(name, _)| name)));
    dialect.custom_directives = names::check_items(world, sink, custom, &structs);
    dialect.rule_sets = rule_sets;
    dialect.rule_hooks = hooks.into_iter().map(|(_, hook)| hook).collect();
    dialect.links = link_targets(world);
    dialect
}

/// What each link that has been handed out stands for.
pub(crate) fn link_targets(world: &World) -> Vec<LinkTarget> {
    let targets = world.links().into_iter().map(|linked| match linked {
        Linked::Custom(name) => LinkTarget::Custom(name),
        Linked::Item(id) => match world.item(id).kind {
            ItemKind::Enum { .. } => LinkTarget::Enum(world.item_ref(id)),
            ItemKind::Constraint(_) => LinkTarget::Constraint(world.item_ref(id)),
            // Its own dialect reports any mistake in it.
            ItemKind::Trait { .. } | ItemKind::Interface => {
                LinkTarget::Trait(traits::declaration(world, &mut Sink::default(), id))
            }
            _ => LinkTarget::Parametric(world.item_ref(id)),
        },
    });
    targets.collect()
}

/// `custom` collects the name of each `custom<>` directive.
fn add_item(world: &World, sink: &mut Sink, id: Id, dialect: &mut Dialect, custom: &mut Vec<Name>) {
    let item = world.item(id);
    parts::check(sink, item);
    match &item.kind {
        ItemKind::Op => dialect.ops.push(op(world, sink, item, custom)),
        ItemKind::Type => dialect.types.push(parametric(world, sink, id, custom)),
        ItemKind::Attribute => dialect.attributes.push(parametric(world, sink, id, custom)),
        ItemKind::Enum { .. } => {
            let checked = enums::enumeration(world, sink, id);
            dialect.enums.extend(checked.map(|one| one.model.clone()));
        }
        ItemKind::Trait { .. } | ItemKind::Interface => {
            dialect.traits.push(traits::declaration(world, sink, id));
        }
        ItemKind::Constraint(_) | ItemKind::Template if world.broken(id).get() => {}
        ItemKind::Constraint(body) if item.parameters.is_empty() => {
            let named = named_constraint(world, sink, id, body);
            dialect.constraints.extend(named);
        }
        ItemKind::Constraint(body) => named::check_generic(world, sink, id, body),
        ItemKind::Template => _ = op::declare(world, sink, item),
        ItemKind::Resource => dialect
            .resources
            .push((item.name.text.clone(), item.doc.clone())),
        ItemKind::Syntax(_) => {}
    }
}

fn op(world: &World, sink: &mut Sink, item: &Item, custom: &mut Vec<Name>) -> Op {
    let (scope, written) = op::declare(world, sink, item);
    let format = written.filter(|_| !scope.blind).and_then(|written| {
        names::custom_directives(&written, custom);
        format::compile(&scope, sink, &written)
    });
    Op {
        rust_name: names::rust_name(item),
        doc: item.doc.clone(),
        format,
        ..scope.op
    }
}

fn parametric(world: &World, sink: &mut Sink, id: Id, custom: &mut Vec<Name>) -> Parametric {
    let item = world.item(id);
    let (scope, written) = parametric::declare(world, sink, item);
    let format = match &written {
        Some(_) if scope.blind || item.damaged && template::format_of(item).is_none() => {
            Format::default()
        }
        Some(written) => {
            names::custom_directives(written, custom);
            format::compile(&scope, sink, written).unwrap_or_default()
        }
        None => format::verbatim(scope.op.attributes.len() - 1),
    };
    let mut members = item.members.iter();
    let (traits, declared_traits) = traits::of_values::resolve(&scope, sink, item);
    Parametric {
        name: item.name.text.clone(),
        item: world.item_ref(id),
        mnemonic: names::mnemonic(item),
        former_mnemonics: names::former_mnemonics(item)
            .map(|(text, _)| text.to_owned())
            .collect(),
        doc: item.doc.clone(),
        self_type: scope
            .definition(world.link(id))
            .and_then(|own| own.self_type),
        traits,
        declared_traits,
        verify: members.any(|member| matches!(member.kind, MemberKind::Hook(Hook::Verify))),
        parameters: scope.op.attributes,
        format,
    }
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
        on_attributes: matches!(resolved.tested, Tested::Attribute(..)),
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
        ..op(world, sink, &item, &mut Vec::new())
    }
}
