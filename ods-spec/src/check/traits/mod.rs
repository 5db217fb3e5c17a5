//! Checks declarations of traits, and resolves an op's trait list.
//!
//! Invariant: each trait is in the list once, with the arguments that it asks for.

pub(crate) mod demands;
mod native;
pub(crate) mod of_values;

use super::hints;
use super::scope::Scope;
use super::world::World;
use crate::model::{
    BuiltinTrait, Field, Trait, TraitArgument, TraitKind, TraitParameter, TraitUse,
};
use crate::resolve::arity::{check_arity, check_item_arity};
use crate::resolve::names::{self, Claims};
use crate::resolve::specs::{Id, Namespace};
use crate::resolve::template;
use crate::sink::{Sink, closest};
use crate::syntax::ast::{self, Expr, ExprKind, Item, ItemKind, Name, Path, Span};

macro_rules! by_name {
    ($($name:ident)*) => { [$((stringify!($name), BuiltinTrait::$name)),*] };
}

const PLAIN: &[(&str, BuiltinTrait)] = &by_name!(
    Pure RecursivelyPure ConstantLike ConstantScope Commutative Terminator NoTerminator ReturnLike
    IsolatedFromAbove Symbol SymbolTable GraphRegions SingleBlock NoRegionArguments FunctionLike
    Elementwise SameOperandsAndResultType SameOperandsAndResultShape SameOperandsAndResultElementType
    SameTypeOperands SameOperandsShape SameOperandsElementType SameVariadicOperandSize
    SameVariadicResultSize LateRegionCount NumberedResults NamedResults NoMemoryEffect
    RecursiveMemoryEffects NoInline MatchesSignature MaybeGraphRegions
    CustomPropertiesEncoding UnpackedBools InlineAtTopLevel
);

const WITH_ARGUMENTS: [&str; 4] = [
    "HasParent",
    "SingleBlockImplicitTerminator",
    "DefaultDialect",
    "NativeProperty",
];

pub(crate) const PARAMETER_KINDS: [(&str, TraitParameter); 4] = [
    ("Operand", TraitParameter::Value),
    ("Result", TraitParameter::Value),
    ("String", TraitParameter::String),
    ("Integer", TraitParameter::Integer),
];

/// The names of the built-in traits.
pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
    PLAIN.iter().map(|(name, _)| *name).chain(WITH_ARGUMENTS)
}

fn plain(name: &str) -> Option<BuiltinTrait> {
    PLAIN
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, which)| *which)
}

fn kind_of(item: &Item) -> TraitKind {
    match item.kind {
        ItemKind::Trait {
            predicate: true, ..
        } => TraitKind::Predicate,
        ItemKind::Trait { hook: true, .. } => TraitKind::Verified,
        ItemKind::Trait { .. } => TraitKind::Marker,
        _ => TraitKind::Interface,
    }
}

/// The text of a predicate in pieces: each run of plain text, with the `{name}` after it.
fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    text.split_inclusive('}').map(|piece| {
        match piece
            .strip_suffix('}')
            .and_then(|piece| piece.rsplit_once('{'))
        {
            Some((before, name)) if crate::syntax::is_identifier(name) => (before, Some(name)),
            _ => (piece, None),
        }
    })
}

/// Checks a `trait` or `interface` item.
pub(crate) fn declaration(world: &World, sink: &mut Sink, id: Id) -> Trait {
    let (item, kind) = (world.item(id), kind_of(world.item(id)));
    let name = &item.name;
    match (&item.kind, &item.text, item.parameters.first()) {
        _ if item.damaged => {}
        (
            ItemKind::Trait {
                predicate: true,
                hook: false,
            },
            ..,
        ) => {
            _ = sink
                .error(name.span, format!("predicate trait `{name}` has no `hook`"))
                .help("end it with `hook;`, and implement `Predicate` in Rust")
        }
        (
            ItemKind::Trait {
                predicate: false, ..
            },
            Some(text),
            _,
        ) => {
            _ = sink
                .error(text.span, "only a `predicate trait` has a text")
                .help(format!(
                    "write `predicate trait {name}`, or let the hook word its own errors"
                ))
        }
        (ItemKind::Trait { hook: false, .. }, _, Some(first)) => {
            _ = sink.error(
                first.name.span,
                format!("trait `{name}` has no `hook` that could read its parameters"),
            )
        }
        (_, Some(text), _) => {
            let known = item
                .parameters
                .iter()
                .map(|parameter| parameter.name.text.as_str());
            for hole in pieces(&text.text)
                .filter_map(|(_, hole)| hole)
                .filter(|hole| !known.clone().any(|name| name == *hole))
            {
                sink.error(
                    text.span,
                    format!("trait `{name}` has no parameter `{hole}`"),
                )
                .suggest(hole, known.clone());
            }
        }
        _ => {}
    }
    let mut claims = Claims::default();
    let parameters = item.parameters.iter().filter_map(|parameter| {
        let rust = names::accessor(&parameter.name.text, &[]);
        if item
            .parameters
            .iter()
            .filter(|other| other.name.text == parameter.name.text)
            .count()
            == 1
        {
            claims.claim_rust(sink, rust.clone(), &parameter.name);
        }
        let kind = parameter_kind(parameter);
        if kind.is_none() {
            let written = parameter.kind.as_ref().unwrap_or(&parameter.name);
            sink.error(
                written.span,
                format!(
                    "parameter `{}` must be an `Operand`, `Result`, `String` or `Integer`",
                    parameter.name
                ),
            )
            .suggest(&written.text, PARAMETER_KINDS.map(|(name, _)| name))
            .or_help(format!("write `{}: Operand`", parameter.name));
        }
        Some((rust, kind?.1))
    });
    Trait {
        full_name: format!("{}.{name}", world.units[id.unit].name()),
        item: world.item_ref(id),
        doc: item.doc.clone(),
        kind,
        parameters: parameters.collect(),
    }
}

fn parameter_kind(parameter: &ast::Parameter) -> Option<(&'static str, TraitParameter)> {
    PARAMETER_KINDS.into_iter().find(|(name, _)| {
        parameter
            .kind
            .as_ref()
            .is_some_and(|kind| kind.text == *name)
    })
}

/// Reports the entries of a trait list that name nothing, before any field is looked at.
/// One that is a slip for a built-in is taken as that, so that the op is still checked in full.
pub(crate) fn check_names(scope: &mut Scope<'_>, sink: &mut Sink, entries: &mut Vec<Expr>) {
    entries.retain_mut(|entry| {
        let ExprKind::Name(path, _) = &mut entry.kind else {
            let report = sink.error(
                entry.span,
                format!("expected a trait or a template, found `{entry}`"),
            );
            match &entry.kind {
                ExprKind::Call(name, _) => {
                    report.help(format!("arguments go in angle brackets: `{name}<...>`"))
                }
                _ => report.help(
                    "traits are joined by `,`, without brackets: `op Add: Pure, Commutative`",
                ),
            };
            (scope.incomplete, scope.blind) = (true, true);
            return false;
        };
        let name = path.name.text.as_str();
        if plain(name).is_some()
            || WITH_ARGUMENTS.contains(&name)
            || scope.world.peek(Namespace::Trait, path).is_some()
        {
            return true;
        }
        let known: Vec<_> = builtin_names().collect();
        let (report, hint) = (
            scope
                .world
                .unknown(sink, "trait", Namespace::Trait, path, &known),
            hints::for_trait(name),
        );
        let near = closest(
            name,
            scope
                .world
                .candidates(Namespace::Trait, path)
                .chain(known.iter().copied()),
        );
        match (report, hint, near.filter(|near| plain(near).is_some())) {
            (Some(report), Some(hint), _) => report.help = vec![hint.to_owned()],
            (Some(_), None, Some(near)) if entry.span == path.span() => {
                path.name.text = near.to_owned();
                return true;
            }
            _ => scope.blind |= !near.is_some_and(|near| known.contains(&near)),
        }
        scope.incomplete = true;
        false
    });
}

/// Resolves a trait list, and gives the place of each trait in it.
pub(crate) fn resolve(scope: &mut Scope<'_>, sink: &mut Sink, entries: &[Expr]) -> Vec<Span> {
    let mut spans = Vec::new();
    for entry in entries {
        let ExprKind::Name(path, arguments) = &entry.kind else {
            continue;
        };
        match entry_use(scope, sink, path, arguments, entry.span) {
            Some(resolved) if scope.op.traits.contains(&resolved) => {}
            Some(resolved) => {
                scope.op.traits.push(resolved);
                spans.push(entry.span);
            }
            None => scope.incomplete = true,
        }
    }
    spans
}

fn entry_use(
    scope: &Scope<'_>,
    sink: &mut Sink,
    path: &Path,
    arguments: &[Expr],
    span: Span,
) -> Option<TraitUse> {
    if let Some(id) = scope.world.peek(Namespace::Trait, path) {
        return declared(scope, sink, id, arguments, span);
    }
    match path.name.text.as_str() {
        name @ "HasParent" => {
            check_arity(sink, span, name, &["Op"], arguments.len().min(1))?;
            let parents: Vec<_> = arguments
                .iter()
                .map(|argument| parent(scope, sink, argument))
                .collect();
            parents
                .into_iter()
                .collect::<Option<_>>()
                .map(TraitUse::HasParent)
        }
        name @ "SingleBlockImplicitTerminator" => {
            check_arity(sink, span, name, &["Op"], arguments.len())?;
            terminator(scope, sink, &arguments[0]).map(TraitUse::ImplicitTerminator)
        }
        name @ "NativeProperty" => {
            check_arity(sink, span, name, &["attribute"], arguments.len())?;
            native::property(scope, sink, &arguments[0])
        }
        name @ "DefaultDialect" => {
            check_arity(sink, span, name, &["name"], arguments.len())?;
            match (&arguments[0].kind, arguments[0].word()) {
                (_, Some(word)) => Some(TraitUse::DefaultDialect(word.to_owned())),
                (ExprKind::String(text), _) if crate::syntax::is_identifier(text) => {
                    Some(TraitUse::DefaultDialect(text.clone()))
                }
                _ => scope
                    .resolver(sink, span)
                    .expected("the name of a dialect", &arguments[0]),
            }
        }
        name => check_arity(sink, span, name, &[], arguments.len())
            .and(plain(name).map(TraitUse::Plain)),
    }
}

/// The full name of an op, and its item if a spec in sight defines it.
fn named_op(scope: &Scope<'_>, sink: &mut Sink, argument: &Expr) -> Option<(String, Option<Id>)> {
    let world = scope.world;
    match &argument.kind {
        ExprKind::Name(path, arguments) if arguments.is_empty() => {
            let found = world.find(sink, Namespace::Op, path)?;
            if found.is_none() {
                let is_module = matches!(path.name.text.as_str(), "Module" | "ModuleOp");
                let help = if is_module {
                    "write \"builtin.module\""
                } else {
                    "an op that no spec here defines is named in quotes: \"func.func\""
                };
                world
                    .unknown(sink, "op", Namespace::Op, path, &[])?
                    .or_help(help);
            }
            found.map(|id| (world.full_name(id), Some(id)))
        }
        ExprKind::String(name)
            if names::is_bare_word(name)
                && name
                    .split_once('.')
                    .is_some_and(|(_, rest)| !rest.is_empty()) =>
        {
            Some((name.clone(), None))
        }
        ExprKind::String(name) => {
            let path = Path {
                dialect: None,
                name: Name {
                    text: name.strip_suffix("Op").unwrap_or(name).to_owned(),
                    span: argument.span,
                },
            };
            let report = sink.error(
                argument.span,
                format!("{name:?} is not the full name of an op"),
            );
            if world.peek(Namespace::Op, &path).is_some() {
                report.help(format!("write `{path}`, without quotes"));
            }
            report.or_help("write it as in MLIR's text, with its dialect: \"func.func\"");
            None
        }
        _ => scope
            .resolver(sink, argument.span)
            .expected("an op", argument),
    }
}

/// Whether an op, with its templates, passes a test; `None` if an error hides the answer.
fn ask(world: &World, id: Id, test: fn(&template::Expanded<'_>) -> bool) -> Option<bool> {
    let item = world.item(id);
    let expanded = template::expand(world, &mut Sink::default(), item);
    let is_known = |entry: &Expr| matches!(&entry.kind, ExprKind::Name(path, _) if plain(&path.name.text).is_some() || WITH_ARGUMENTS.contains(&path.name.text.as_str()) || world.peek(Namespace::Trait, path).is_some());
    let certain = !expanded.blind
        && expanded
            .templates
            .iter()
            .chain([&item])
            .all(|item| !item.damaged)
        && expanded.traits.iter().all(is_known);
    let answer = test(&expanded);
    (answer || certain).then_some(answer)
}

fn parent(scope: &Scope<'_>, sink: &mut Sink, argument: &Expr) -> Option<String> {
    let (name, id) = named_op(scope, sink, argument)?;
    let has_region = |op: &template::Expanded<'_>| {
        op.members.iter().any(|member| matches!(&member.kind, ast::MemberKind::Field(field) if field.kind == ast::FieldKind::Region))
    };
    if let Some(id) = id
        && *scope
            .world
            .state(id)
            .has_region
            .get_or_init(|| ask(scope.world, id, has_region))
            == Some(false)
    {
        sink.error(
            argument.span,
            format!("`{argument}` has no region, so it is the parent of no op"),
        )
        .label(scope.world.item(id).name.span, "declared here");
    }
    Some(name)
}

fn terminator(scope: &Scope<'_>, sink: &mut Sink, argument: &Expr) -> Option<String> {
    let (name, id) = named_op(scope, sink, argument)?;
    let is_terminator = |op: &template::Expanded<'_>| {
        op.traits.iter().any(|entry| matches!(&entry.kind, ExprKind::Name(path, _) if path.name.text == "Terminator"))
    };
    if let Some(id) = id
        && *scope
            .world
            .state(id)
            .terminator
            .get_or_init(|| ask(scope.world, id, is_terminator))
            == Some(false)
    {
        sink.error(
            argument.span,
            format!("`{argument}` is not a `Terminator`, so it cannot end a block"),
        )
        .label(
            scope.world.item(id).name.span,
            "its traits do not include `Terminator`",
        );
    }
    Some(name)
}

fn declared(
    scope: &Scope<'_>,
    sink: &mut Sink,
    id: Id,
    written: &[Expr],
    span: Span,
) -> Option<TraitUse> {
    let item = scope.world.item(id);
    if scope.world.broken(id).get() {
        return None;
    }
    check_item_arity(sink, span, item, written.len())?;
    let values: Vec<_> = item
        .parameters
        .iter()
        .zip(written)
        .map(|(parameter, expr)| argument(scope, sink, parameter_kind(parameter)?.0, expr))
        .collect();
    let values = values.into_iter().collect::<Option<Vec<_>>>()?;
    let mut text = String::new();
    for (before, hole) in pieces(item.text.as_ref().map_or("", |text| &text.text)) {
        text += before;
        match item
            .parameters
            .iter()
            .zip(&values)
            .find(|(parameter, _)| hole == Some(&parameter.name.text))
        {
            Some((_, TraitArgument::Value(field))) => text += &scope.field_name(*field).text,
            Some((_, TraitArgument::String(value))) => text += value,
            Some((_, TraitArgument::Integer(value))) => text += &value.to_string(),
            None => {}
        }
    }
    let kind = kind_of(item);
    if item.text.is_none() && kind == TraitKind::Predicate {
        text = format!("{} holds", item.name);
    }
    let arguments = item
        .parameters
        .iter()
        .map(|parameter| names::accessor(&parameter.name.text, &[]))
        .zip(values)
        .collect();
    Some(TraitUse::Declared {
        item: scope.world.item_ref(id),
        kind,
        arguments,
        text,
    })
}

fn argument(scope: &Scope<'_>, sink: &mut Sink, kind: &str, expr: &Expr) -> Option<TraitArgument> {
    let wanted = if kind == "Operand" {
        "a single operand"
    } else {
        "a single result"
    };
    let name = match (kind, &expr.kind, expr.word()) {
        ("String", ExprKind::String(text), _) => {
            return Some(TraitArgument::String(text.clone().into()));
        }
        ("String", ..) => return scope.resolver(sink, expr.span).expected("a string", expr),
        ("Integer", ..) => {
            return scope
                .resolver(sink, expr.span)
                .integer(expr, i64::MIN, i64::MAX)
                .map(TraitArgument::Integer);
        }
        (_, ExprKind::Variable(name), _) => name.clone(),
        (_, _, Some(word)) => Name {
            text: word.to_owned(),
            span: expr.span,
        },
        _ => {
            return scope
                .resolver(sink, expr.span)
                .expected(&format!("the name of {wanted}"), expr);
        }
    };
    let field = scope
        .field(sink, &name)
        .filter(|field| !scope.is_broken(*field))?;
    if !matches!(
        (kind, field),
        ("Operand", Field::Operand(_)) | ("Result", Field::Result(_))
    ) || !scope.is_single(field)
    {
        sink.error(expr.span, format!("`{name}` is not {wanted}"))
            .label(scope.field_span(field), "declared here");
        return None;
    }
    Some(TraitArgument::Value(field))
}
