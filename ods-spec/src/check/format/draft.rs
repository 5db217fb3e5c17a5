//! A format on its way to the model: resolved elements that still have their spans.
//!
//! Invariant: nodes and runs form a tree under [`ROOT`]. Passes refer to them by index, and fill
//! in conditions, derivations, guards and lengths in place.

use std::mem::take;

use super::subject::{Subject, enumerate};
use crate::model::{
    Branch, Clause, Comparison, Condition, Count, Derivation, Element, Field, Guard, Item, Length,
    Literal, Share, Test,
};
use crate::syntax::ast::Span;

pub(super) type NodeId = usize;
pub(super) type RunId = usize;

pub(super) const ROOT: RunId = 0;

/// Something that the text of an op can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    /// An operand's names, or an attribute, region or successor.
    Value(Field),
    /// The types of an operand or result.
    Types(Field),
}

impl Slot {
    pub fn field(self) -> Field {
        match self {
            Slot::Value(field) | Slot::Types(field) => field,
        }
    }
}

/// One element.
pub(super) struct Node {
    pub span: Span,
    pub run: RunId,
    /// The element. One that has branches has none yet; they are in `children`.
    pub element: Element,
    pub children: Vec<RunId>,
    /// What the element itself reads.
    pub binds: Vec<Slot>,
    /// What it needs to have been read: the `ref` arguments of a `custom<>`.
    pub refers_to: Vec<(Slot, Span)>,
}

/// Why a run is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Root,
    Alternative,
    /// Either half of an optional group.
    Group,
    Clause,
    Item,
}

/// A sequence of elements: the whole format, or one branch of an element.
#[derive(Default)]
pub(super) struct Run {
    pub span: Span,
    pub role: Role,
    pub parent: Option<RunId>,
    pub nodes: Vec<NodeId>,
    pub conditions: Vec<Condition>,
    /// The attributes to which the parser gives a constant value here.
    pub fixes: Vec<(usize, Span)>,
    /// Every derivation that a `where` allows.
    pub candidates: Vec<Derivation>,
    /// Those that the parser needs.
    pub derivations: Vec<Derivation>,
    pub guard: Option<Guard>,
    /// For a clause, the fields that make it print.
    pub fields: Vec<Field>,
    /// For an item, the lists that it draws from.
    pub lists: Vec<(Field, Share)>,
}

#[derive(Default)]
pub(super) struct Draft {
    pub nodes: Vec<Node>,
    pub runs: Vec<Run>,
}

impl Draft {
    /// The run and those around it, innermost first.
    pub fn ancestors(&self, run: RunId) -> impl Iterator<Item = RunId> {
        std::iter::successors(Some(run), |&run| self.runs[run].parent)
    }

    /// The item of an `each` that the run is in.
    pub fn item(&self, run: RunId) -> Option<RunId> {
        self.ancestors(run)
            .find(|&run| self.runs[run].role == Role::Item)
    }

    /// How much of the field the elements of this run see, if not all of it.
    pub fn share(&self, run: RunId, field: Field) -> Option<Share> {
        let lists = &self.runs[self.item(run)?].lists;
        lists
            .iter()
            .find(|(list, _)| *list == field)
            .map(|&(_, share)| share)
    }

    /// These nodes and all nodes inside them, in the order of the text.
    pub fn descendants(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut found = Vec::new();
        for &node in nodes {
            found.push(node);
            for &child in &self.nodes[node].children {
                found.extend(self.descendants(&self.runs[child].nodes));
            }
        }
        found
    }

    /// All that the run reads or fixes on any path, with repeats.
    pub fn slots(&self, run: RunId) -> Vec<(Slot, Span)> {
        let run = &self.runs[run];
        let fixed = |&(index, span)| (Slot::Value(Field::Attribute(index)), span);
        let mut slots: Vec<_> = run.fixes.iter().map(fixed).collect();
        for &node in &run.nodes {
            let node = &self.nodes[node];
            slots.extend(node.binds.iter().map(|&slot| (slot, node.span)));
            slots.extend(node.children.iter().flat_map(|&child| self.slots(child)));
        }
        slots
    }

    /// The conditions that hold for the field wherever this run prints.
    fn conditions_on(&self, run: RunId, field: Field) -> impl Iterator<Item = &Condition> {
        // What holds for a whole list says nothing about one item's share of it.
        let outside = self.share(run, field).and(self.item(run));
        let outside = outside.and_then(|item| self.runs[item].parent);
        self.ancestors(run)
            .take_while(move |&run| Some(run) != outside)
            .flat_map(|run| &self.runs[run].conditions)
    }

    /// Whether one of these fields is known to be `Present` wherever the run prints.
    pub fn has_any(&self, run: RunId, fields: &[Field]) -> bool {
        let Some(&first) = fields.first() else {
            return false;
        };
        let among = |some: &[Field]| some.iter().all(|field| fields.contains(field));
        let in_clause =
            |run: RunId| self.runs[run].role == Role::Clause && among(&self.runs[run].fields);
        (self.share(run, first).is_none() && self.ancestors(run).any(in_clause))
            || self
                .conditions_on(run, first)
                .any(|condition| match &condition.test {
                    Test::Present(field) => fields.contains(field),
                    Test::AnyPresent(some) => among(some),
                    _ => false,
                })
    }

    /// Whether a comparison says that the field has a member wherever the run prints.
    pub fn counts_some(&self, run: RunId, field: Field) -> bool {
        self.conditions_on(run, field).any(|condition| {
            member_count(&condition.test, field).is_some_and(|(sign, n)| !compare(0, sign, n))
        })
    }

    /// Whether a `where` says that the field has exactly one member.
    pub fn assumes_one(&self, run: RunId, field: Field) -> bool {
        self.conditions_on(run, field).any(|condition| {
            condition.assumed
                && member_count(&condition.test, field) == Some((Comparison::Equal, 1))
        })
    }

    /// Makes the printer test this, unless it does already.
    pub fn require(&mut self, run: RunId, test: Test, text: String) {
        let conditions = &mut self.runs[run].conditions;
        if conditions.iter().all(|condition| condition.test != test) {
            conditions.push(Condition {
                test,
                assumed: false,
                text,
            });
        }
    }

    pub fn require_absent(&mut self, subject: &Subject<'_>, run: RunId, field: Field) {
        let state = match field {
            Field::Attribute(index) if subject.attributes[index].default.is_some() => {
                "has its default value"
            }
            Field::Region(_) => "is empty",
            _ => "is absent",
        };
        self.require(
            run,
            Test::Absent(field),
            format!("`{}` {state}", subject.name(field)),
        );
    }

    pub fn require_present(&mut self, subject: &Subject<'_>, run: RunId, fields: Vec<Field>) {
        let names: Vec<_> = fields
            .iter()
            .map(|&f| format!("`{}`", subject.name(f)))
            .collect();
        let test = match fields[..] {
            [field] => Test::Present(field),
            _ => Test::AnyPresent(fields),
        };
        self.require(run, test, format!("{} is present", enumerate(&names, "or")));
    }

    /// Replaces a node that would print `unit` with the assumption that the attribute is there.
    pub fn assume_unit(&mut self, subject: &Subject<'_>, node: NodeId, attribute: usize) {
        let Node { span, run, .. } = self.nodes[node];
        self.nodes[node].binds.clear();
        let run = &mut self.runs[run];
        run.nodes.retain(|&other| other != node);
        run.fixes.push((attribute, span));
        run.conditions.push(Condition {
            test: Test::Is(attribute, Literal::Unit),
            assumed: true,
            text: format!("`{}` is present", subject.name(Field::Attribute(attribute))),
        });
    }

    pub fn length_mut(&mut self, node: NodeId) -> Option<&mut Length> {
        match &mut self.nodes[node].element {
            Element::Operands(_, length)
            | Element::Types(_, length, _)
            | Element::List(_, _, length)
            | Element::Regions { length, .. }
            | Element::Successors(_, length)
            | Element::Each { length, .. } => Some(length),
            _ => None,
        }
    }

    pub fn finish(mut self) -> Branch {
        self.branch(ROOT)
    }

    fn branch(&mut self, run: RunId) -> Branch {
        let nodes = take(&mut self.runs[run].nodes);
        Branch {
            elements: nodes.into_iter().map(|node| self.element(node)).collect(),
            conditions: take(&mut self.runs[run].conditions),
            derivations: take(&mut self.runs[run].derivations),
        }
    }

    fn element(&mut self, node: NodeId) -> Element {
        let mut element = std::mem::replace(&mut self.nodes[node].element, Element::Space);
        for child in take(&mut self.nodes[node].children) {
            let branch = self.branch(child);
            let run = &mut self.runs[child];
            let guard = run.guard.take();
            match &mut element {
                Element::Choice { branches, .. } => branches.push((guard, branch)),
                Element::Clauses(clauses) => clauses.push(Clause {
                    keyword: branch
                        .elements
                        .iter()
                        .find_map(literal)
                        .unwrap_or("")
                        .to_owned(),
                    guard: guard.unwrap_or_default(),
                    fields: take(&mut run.fields),
                    branch,
                }),
                Element::Each { items, .. } => {
                    items.push(Item {
                        guard,
                        lists: take(&mut run.lists),
                        branch,
                    });
                }
                _ => unreachable!("no other element has branches"),
            }
        }
        element
    }
}

pub(super) fn literal(element: &Element) -> Option<&str> {
    match element {
        Element::Literal(text) => Some(text),
        _ => None,
    }
}

/// Whether the element prints no token.
pub(super) fn is_blank(element: &Element) -> bool {
    matches!(
        element,
        Element::Space | Element::NoSpace | Element::Newline { .. }
    )
}

/// The sign and the number, if the test is `count($field) SIGN NUMBER`.
fn member_count(test: &Test, field: Field) -> Option<(Comparison, i128)> {
    match *test {
        Test::Compare(Count::Members(counted), sign, Count::Fixed(n)) if counted == field => {
            Some((sign, n.into()))
        }
        _ => None,
    }
}

pub(super) fn compare(left: i128, sign: Comparison, right: i128) -> bool {
    match sign {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::AtMost => left <= right,
        Comparison::Greater => left > right,
        Comparison::AtLeast => left >= right,
    }
}

/// The members in order of first appearance, once each.
pub(super) fn distinct<T: PartialEq>(members: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for member in members {
        if !found.contains(&member) {
            found.push(member);
        }
    }
    found
}
