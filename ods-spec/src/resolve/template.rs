//! Expands the templates in an op's trait list.
//!
//! Invariant: a template's members come around those of whatever names it, at its `..;`, and a
//! template that is reached twice counts once.

use std::borrow::Cow;

use super::arity::check_item_arity;
use super::expand::{Bindings, Budget};
use super::specs::{Id, Namespace, Specs};
use crate::limits::MAX_NESTING;
use crate::sink::Sink;
use crate::syntax::ast::{
    Branch, Expr, ExprKind, Field, Item, ItemKind, Member, MemberKind, Restrictions, Span,
    Statement,
};

/// An op with its templates expanded.
#[derive(Default)]
pub(crate) struct Expanded<'a> {
    /// The entries of trait lists that are not templates, in order.
    pub traits: Vec<Expr>,
    pub members: Vec<Cow<'a, Member>>,
    /// The op's format or else a template's, with the arguments of that template.
    pub format: Option<(&'a Branch, Bindings<'a>)>,
    /// The templates that gave members.
    pub templates: Vec<&'a Item>,
    /// Whether a template could not be expanded.
    pub blind: bool,
}

/// What one item and its templates give.
#[derive(Default)]
struct Layer<'a> {
    before: Vec<Cow<'a, Member>>,
    after: Vec<Cow<'a, Member>>,
    /// Each format that nothing has replaced, with the place where its template is named.
    formats: Vec<(&'a Branch, Bindings<'a>, Span)>,
}

struct Expander<'a, 's> {
    specs: &'a Specs,
    sink: &'s mut Sink,
    budget: Budget,
    /// Each template so far, as it was named.
    seen: Vec<(Id, Expr)>,
    expanded: Expanded<'a>,
}

pub(crate) fn expand<'a>(specs: &'a Specs, sink: &mut Sink, item: &'a Item) -> Expanded<'a> {
    let mut expander = Expander {
        specs,
        sink,
        budget: Budget::new(item.name.span),
        seen: Vec::new(),
        expanded: Expanded::default(),
    };
    let bindings = if matches!(item.kind, ItemKind::Template) {
        Bindings::unknown(item)
    } else {
        Bindings::default()
    };
    let Layer {
        before,
        after,
        formats,
    } = expander.layer(item, &bindings, item.name.span, 0);
    let mut expanded = expander.expanded;
    expanded.members = before.into_iter().chain(after).collect();
    if let ([(.., first), (.., second), ..], ItemKind::Op) = (formats.as_slice(), &item.kind) {
        sink.error(
            *second,
            format!("two templates give op `{}` a format", item.name),
        )
        .label(*first, "this is the other")
        .help("give the op a format of its own");
    } else if !expander.budget.exhausted {
        expanded.format = formats
            .into_iter()
            .next()
            .map(|(format, bindings, _)| (format, bindings));
    }
    expanded
}

impl<'a> Expander<'a, '_> {
    fn layer(
        &mut self,
        item: &'a Item,
        bindings: &Bindings<'a>,
        named_at: Span,
        depth: usize,
    ) -> Layer<'a> {
        let mut layer = Layer::default();
        for entry in &item.traits {
            let entry = self.budget.expr(self.sink, entry, bindings);
            match self.entry(entry, depth) {
                Some(inner) => {
                    layer.before.extend(inner.before);
                    layer.after.extend(inner.after);
                    layer.formats.extend(inner.formats);
                }
                None => self.expanded.blind = true,
            }
        }
        let mut own_after = Vec::new();
        let mut target = &mut layer.before;
        let rest = item
            .members
            .iter()
            .position(|member| matches!(member.kind, MemberKind::Rest));
        let (before, after) = item.members.split_at(rest.unwrap_or(item.members.len()));
        for members in [before, after] {
            if depth > 0 && self.budget.spend(self.sink, members.len(), 0, 0).is_none() {
                self.expanded.blind = true;
                return Layer::default();
            }
            target.extend(members.iter().map(|member| self.member(member, bindings)));
            target = &mut own_after;
        }
        layer.after.splice(0..0, own_after);
        if let Some(format) = format_of(item) {
            layer.formats = vec![(format, bindings.clone(), named_at)];
        }
        layer
    }

    /// Expands one entry of a trait list.
    fn entry(&mut self, entry: Expr, depth: usize) -> Option<Layer<'a>> {
        let template = match &entry.kind {
            ExprKind::Error => return None,
            ExprKind::Name(path, arguments) => {
                let found = self.specs.find(self.sink, Namespace::Trait, path)?;
                found
                    .filter(|id| matches!(self.specs.item(*id).kind, ItemKind::Template))
                    .map(|id| (id, arguments))
            }
            _ => None,
        };
        let Some((id, arguments)) = template else {
            self.expanded.traits.push(entry);
            return Some(Layer::default());
        };
        let (item, broken) = (self.specs.item(id), self.specs.broken(id));
        if broken.get() {
            return None;
        }
        check_item_arity(self.sink, entry.span, item, arguments.len())?;
        let written = |entry: &Expr| {
            entry
                .parts()
                .iter()
                .map(Expr::to_string)
                .collect::<Vec<_>>()
        };
        for (_, first) in self.seen.iter().filter(|(seen, _)| *seen == id) {
            if written(first) == written(&entry) {
                return Some(Layer::default());
            }
            if !item.members.is_empty() {
                self.sink
                    .error(
                        entry.span,
                        format!(
                            "template `{}` is named twice, with different arguments",
                            item.name
                        ),
                    )
                    .label(first.span, "first named here");
                return Some(Layer::default());
            }
        }
        self.budget.spend(self.sink, 1, depth + 1, MAX_NESTING)?;
        let (bindings, span) = (Bindings::new(item, arguments.iter().cloned()), entry.span);
        self.seen.push((id, entry));
        self.expanded.templates.push(item);
        let layer = self.layer(item, &bindings, span, depth + 1);
        if self.budget.exhausted {
            broken.set(true);
        }
        Some(layer)
    }

    fn member(&mut self, member: &'a Member, bindings: &Bindings<'_>) -> Cow<'a, Member> {
        let Self { budget, sink, .. } = self;
        let mut put = |expr: &Expr| budget.expr(sink, expr, bindings);
        let kind = match &member.kind {
            _ if bindings.is_empty() => return Cow::Borrowed(member),
            MemberKind::Field(field) => MemberKind::Field(Field {
                constraint: field.constraint.as_ref().map(&mut put),
                default: field.default.as_ref().map(put),
                ..field.clone()
            }),
            MemberKind::Let(name, constraint, text) => {
                MemberKind::Let(name.clone(), put(constraint), text.as_ref().map(put))
            }
            MemberKind::Define(name, value) => MemberKind::Define(name.clone(), put(value)),
            MemberKind::Require(condition, text, Restrictions { lists, guards }) => {
                let (text, lists) = (text.as_ref().map(&mut put), lists.iter().map(put).collect());
                let mut put = |condition| budget.condition(sink, condition, bindings);
                let guards = guards.iter().map(&mut put).collect();
                MemberKind::Require(put(condition), text, Restrictions { lists, guards })
            }
            MemberKind::Meaning(statement) => MemberKind::Meaning(Statement {
                before: statement.before.iter().map(&mut put).collect(),
                after: statement.after.iter().map(put).collect(),
                ..*statement
            }),
            MemberKind::Proviso(guards) => {
                let put = |guard| budget.condition(sink, guard, bindings);
                MemberKind::Proviso(guards.iter().map(put).collect())
            }
            MemberKind::Infer(condition) => {
                MemberKind::Infer(budget.condition(sink, condition, bindings))
            }
            _ => return Cow::Borrowed(member),
        };
        Cow::Owned(Member {
            kind,
            span: member.span,
        })
    }
}

/// An item's own format.
pub(crate) fn format_of(item: &Item) -> Option<&Branch> {
    item.members.iter().find_map(|member| match &member.kind {
        MemberKind::Format(format) => Some(format),
        _ => None,
    })
}
