//! Checks that an item has only the parts and members that its kind can have, each once.
//!
//! Invariant: later checks see only the members that [`belongs`] passes.

use crate::model::Hook;
use crate::resolve::names::Claims;
use crate::sink::Sink;
use crate::syntax::ast::{FieldKind, Item, ItemKind, Member, MemberKind};

/// Why a member cannot stand in an item, and what to write instead.
fn misplaced(item: &Item, member: &Member) -> Option<(&'static str, &'static str)> {
    let in_op = matches!(item.kind, ItemKind::Op | ItemKind::Template);
    match &member.kind {
        MemberKind::Rest if !matches!(item.kind, ItemKind::Template) => Some((
            "`..;` stands only in a template",
            "it marks where the members of an op go",
        )),
        MemberKind::Opaque if in_op => Some((
            "only a type or an attribute can be `opaque`",
            "a `partial dialect` lets unknown ops through",
        )),
        MemberKind::Field(field) if field.kind == FieldKind::Parameter => {
            in_op.then_some(("an op has no `param`", "write `attr`"))
        }
        _ if in_op => None,
        MemberKind::Field(_) => Some((
            "a type or attribute has only `param` fields",
            "write `param`",
        )),
        MemberKind::Define(..)
        | MemberKind::Let(..)
        | MemberKind::Require(..)
        | MemberKind::Proviso(_)
        | MemberKind::Infer(_)
        | MemberKind::InferHook(_) => Some((
            "only an op has rules about types",
            "check parameters against each other in `verify;`",
        )),
        MemberKind::Meaning(_) => Some((
            "only an op has effects, calls and flow",
            "write this in the ops that use it",
        )),
        MemberKind::Hook(hook) if *hook != Hook::Verify => Some((
            "only an op has this hook",
            "a type or attribute can have `verify;`",
        )),
        _ => None,
    }
}

pub(crate) fn belongs(item: &Item, member: &Member) -> bool {
    misplaced(item, member).is_none()
}

pub(crate) fn check(sink: &mut Sink, item: &Item) {
    check_head(sink, item);
    let mut single: Vec<(&str, &Member)> = Vec::new();
    for member in &item.members {
        if let Some((message, help)) = misplaced(item, member) {
            sink.error(member.span, message).help(help);
            continue;
        }
        let what = match member.kind {
            MemberKind::Format(_) => "format",
            MemberKind::Opaque => "opaque",
            MemberKind::Rest => "..",
            MemberKind::Hook(hook) => hook.keyword(),
            _ => continue,
        };
        match single.iter().find(|(seen, _)| *seen == what) {
            Some((_, first)) => {
                _ = sink
                    .error(
                        member.span,
                        format!("{} `{}` has `{what}` twice", item.keyword(), item.name),
                    )
                    .label(first.span, "this is the first")
            }
            None => single.push((what, member)),
        }
    }
}

fn check_head(sink: &mut Sink, item: &Item) {
    let (keyword, name) = (item.keyword(), &item.name);
    match (&item.kind, item.parameters.first(), &item.text) {
        (ItemKind::Op, Some(first), _) => {
            _ = sink
                .error(first.name.span, "an op has no parameters")
                .help("put what ops share in a `template`")
        }
        (ItemKind::Type | ItemKind::Attribute, Some(first), _) => {
            _ = sink
                .error(
                    first.name.span,
                    format!("the parameters of {keyword} `{name}` go in its body"),
                )
                .help("write `param element: AnyType;`")
        }
        (ItemKind::Template, _, Some(text)) => {
            _ = sink.error(text.span, "a template has no mnemonic")
        }
        _ => {}
    }
    let mut claims = Claims::default();
    for parameter in &item.parameters {
        if let Some(first) = claims.claim(parameter.name.text.clone(), &parameter.name) {
            sink.error(parameter.name.span, format!("`{first}` is declared twice"))
                .label(first.span, "first declared here");
        }
        if let (ItemKind::Template | ItemKind::Constraint(_), Some(kind)) =
            (&item.kind, &parameter.kind)
        {
            sink.error(
                kind.span,
                format!("the parameters of a {keyword} have no kinds"),
            )
            .help(format!("write `{}` alone", parameter.name));
        }
    }
    let mut written = Claims::default();
    for entry in item.traits.iter().filter(|_| item.traits.len() > 1) {
        let text = entry.to_string();
        if let Some(first) = written.claim(
            text.clone(),
            &crate::syntax::ast::Name {
                text,
                span: entry.span,
            },
        ) {
            sink.error(entry.span, format!("`{entry}` is named twice"))
                .label(first.span, "first named here");
        }
    }
}
