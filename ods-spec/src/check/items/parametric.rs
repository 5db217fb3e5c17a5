//! Checks a dialect's types and attributes.
//!
//! Invariant: every one has a format: its own, the default, or that of an `opaque` body.

use super::parts;
use crate::check::fields;
use crate::check::scope::{Definition, OwnerKind, Scope};
use crate::check::world::World;
use crate::limits::MAX_EXPANSION_DEPTH;
use crate::model::{
    self, AttributeConstraint, AttributeField, AttributeKind, AttributeTest, Repr, SelfType,
};
use crate::resolve::expand::{Bindings, expand_format};
use crate::resolve::specs::Id;
use crate::resolve::{names, template};
use crate::sink::Sink;
use crate::syntax::ast::{
    Branch, Element, ElementKind, ExprKind, Item, ItemKind, Member, MemberKind, Name, Path, Span,
};

/// How many levels of the limit one definition takes while another waits for it.
const LEVELS: usize = 4;

/// The parameters and the expanded format, which is `None` if the item is `opaque`.
pub(crate) fn declare<'a>(
    world: &'a World,
    sink: &mut Sink,
    item: &Item,
) -> (Scope<'a>, Option<Branch>) {
    let mut scope = Scope::new(
        world,
        if matches!(item.kind, ItemKind::Type) {
            OwnerKind::Type
        } else {
            OwnerKind::Attribute
        },
        item,
    );
    let mut members: Vec<_> = item
        .members
        .iter()
        .filter(|member| {
            matches!(member.kind, MemberKind::Field(_)) || parts::belongs(item, member)
        })
        .collect();
    if members
        .iter()
        .any(|member| matches!(member.kind, MemberKind::Opaque))
    {
        let own_type: Vec<_> = members
            .extract_if(.., |member| is_own_type(item, member))
            .collect();
        fields::declare(&mut scope, sink, &own_type);
        if let Some(other) = members
            .iter()
            .find(|member| matches!(member.kind, MemberKind::Field(_) | MemberKind::Format(_)))
        {
            sink.error(
                other.span,
                format!(
                    "{} is `opaque`, so it has no parameters or format of its own",
                    scope.title()
                ),
            );
        }
        scope.op.attributes.push(opaque_body());
        return (scope, None);
    }
    for stray in members.extract_if(.., |member| !parts::belongs(item, member)) {
        if let MemberKind::Field(field) = &stray.kind {
            scope.lost_words.insert(field.name.text.clone());
        }
        scope.incomplete = true;
    }
    scope.blind |= !item.parameters.is_empty();
    fields::declare(&mut scope, sink, &members);
    let format = match template::format_of(item) {
        Some(format) => expand_format(
            world,
            sink,
            format,
            &Bindings::default(),
            &scope.field_names().collect::<Vec<_>>(),
        ),
        None => default_format(
            item.name.span,
            scope.op.attributes.len() > usize::from(scope.self_type.is_some()),
        ),
    };
    (scope, Some(format))
}

/// Whether the member is an attribute's `param name: Self<C>;`, which leaves the name `body` free.
fn is_own_type(item: &Item, member: &Member) -> bool {
    let MemberKind::Field(field) = &member.kind else {
        return false;
    };
    let constraint = field.constraint.as_ref().map(|expr| &expr.kind);
    parts::belongs(item, member)
        && names::snake(&field.name.text) != "body"
        && matches!(constraint, Some(ExprKind::Name(path, _)) if path.name.text == "Self")
}

fn opaque_body() -> AttributeField {
    let test = AttributeTest::Kind(AttributeKind::String);
    AttributeField {
        name: model::FieldName {
            text: "body".to_owned(),
            rust: "body".to_owned(),
            doc: "The text after the name, with its angle brackets.".to_owned(),
            declared: "BytesAttr".to_owned(),
        },
        constraint: AttributeConstraint {
            test: test.clone(),
            description: "string attribute".to_owned(),
            storage: test,
            repr: Repr::Bytes,
        },
        optional: false,
        default: None,
        place: model::Place::Property,
    }
}

fn default_format(span: Span, has_parameters: bool) -> Branch {
    let params = ElementKind::Directive(
        Path {
            dialect: None,
            name: Name {
                text: "params".to_owned(),
                span,
            },
        },
        None,
    );
    let kinds = [
        ElementKind::Literal("<".to_owned()),
        params,
        ElementKind::Literal(">".to_owned()),
    ];
    let elements = kinds
        .into_iter()
        .filter(|_| has_parameters)
        .map(|kind| Element {
            kind,
            span,
            anchor: None,
        });
    Branch {
        elements: elements.collect(),
        span,
        ..Branch::default()
    }
}

/// What other items need of a type or attribute, as `used` asks for it.
pub(crate) fn definition<'w>(
    world: &'w World,
    sink: &mut Sink,
    id: Id,
    used: Span,
) -> Option<&'w Definition> {
    world.once(
        sink,
        id,
        used,
        |state| &state.definition,
        |sink| {
            let (item, depth) = (world.item(id), world.depth.get());
            if depth + LEVELS > MAX_EXPANSION_DEPTH {
                sink.error(
                    used,
                    format!("this nests more than {MAX_EXPANSION_DEPTH} deep when expanded"),
                );
                return None;
            }
            world.depth.set(depth + LEVELS);
            let (scope, format) = declare(world, sink, item);
            world.depth.set(depth);
            let sound = scope.broken.is_empty() && !scope.incomplete && !scope.blind;
            sound.then_some(Definition {
                self_type: scope.self_type.map(|parameter| SelfType {
                    parameter,
                    trailing: !format.as_ref().is_some_and(|format| {
                        format.names(&scope.op.attributes[parameter].name.text)
                    }),
                }),
                parameters: scope.op.attributes,
                format,
            })
        },
    )
}
