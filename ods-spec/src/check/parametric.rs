//! Checks a dialect's types and attributes.
//!
//! Invariant: every one has a format: its own, the default, or that of an `opaque` body.

use super::expand::{Bindings, expand_format};
use super::scope::{Definition, Owner, Scope};
use super::world::{Id, World};
use super::{fields, format, names, parts, template};
use crate::limits::MAX_EXPANSION_DEPTH;
use crate::model::{
    self, AttributeConstraint, AttributeField, AttributeKind, AttributeTest, Hook, Parametric, Repr,
};
use crate::sink::Sink;
use crate::syntax::ast::{
    Branch, Element, ElementKind, ExprKind, Item, ItemKind, Member, MemberKind, Name, Path, Span,
};

/// How many levels of the limit one definition takes while another waits for it.
const LEVELS: usize = 4;

/// The parameters and the expanded format, which is `None` if the item is `opaque`.
fn declare<'a>(world: &'a World, sink: &mut Sink, item: &Item) -> (Scope<'a>, Option<Branch>) {
    let mut scope = Scope::new(
        world,
        if matches!(item.kind, ItemKind::Type) {
            Owner::Type
        } else {
            Owner::Attribute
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
pub(super) fn definition<'w>(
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
                parameters: scope.op.attributes,
                self_type: scope.self_type,
                format,
            })
        },
    )
}

pub(super) fn check(world: &World, sink: &mut Sink, id: Id, custom: &mut Vec<Name>) -> Parametric {
    let item = world.item(id);
    let (scope, written) = declare(world, sink, item);
    let format = match &written {
        Some(_) if scope.blind || item.damaged && template::format_of(item).is_none() => {
            model::Format::default()
        }
        Some(written) => {
            names::custom_directives(written, custom);
            format::compile(&scope, sink, written).unwrap_or_default()
        }
        None => {
            let body = scope.op.attributes.len() - 1;
            let elements = vec![model::Element::Attribute(body, model::Spelling::Verbatim)];
            model::Format {
                text: "$body".to_owned(),
                root: model::Branch {
                    elements,
                    ..model::Branch::default()
                },
                elided: Vec::new(),
            }
        }
    };
    const TRAITS: [&str; 3] = ["Ordering", "VectorElement", "MemRefElement"];
    let [ordering, vector_element, memref_element] =
        TRAITS.map(|name| item.traits.iter().any(|entry| entry.word() == Some(name)));
    for entry in &item.traits {
        if scope.owner == Owner::Attribute {
            sink.error(entry.span, "an attribute has no traits")
                .help("an attribute that has a type declares `param ty: Self<AnyType>;`");
        } else if !entry.word().is_some_and(|word| TRAITS.contains(&word)) {
            sink.error(entry.span, format!("`{entry}` is not a trait of types"))
                .suggest(&entry.to_string(), TRAITS)
                .or_help("a type can be `Ordering`, `VectorElement` or `MemRefElement`");
        }
    }
    Parametric {
        name: item.name.text.clone(),
        item: world.item_ref(id),
        mnemonic: names::mnemonic(item),
        doc: item.doc.clone(),
        parameters: scope.op.attributes,
        self_type: scope.self_type,
        ordering,
        vector_element,
        memref_element,
        verify: item
            .members
            .iter()
            .any(|member| matches!(member.kind, MemberKind::Hook(Hook::Verify))),
        format,
    }
}
