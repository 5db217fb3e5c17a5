//! A format on its way to the model: resolved elements that still have their spans.
//!
//! ``$x (`,` $y^)?`` is a root run of two nodes. The second is a choice between two more runs: one
//! with the nodes `` `,` `` and `$y`, and an empty one.
//!
//! Invariant: nodes and runs form a tree under [`ROOT`]. Stages refer to them by index, and fill
//! in conditions, derivations, guards and lengths in place.

use std::mem::take;

use super::owner::{Owner, enumerate};
use crate::model::{
    Branch, Clause, Comparison, Condition, Count, Derivation, Directive, EachItem, Element, Field,
    Guard, Length, Literal, Share, Test,
};
use crate::syntax::ast::Span;

pub(crate) type NodeId = usize;
pub(crate) type RunId = usize;

pub(crate) const ROOT: RunId = 0;

/// Something that the text of an op can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// An operand's names, or an attribute, region or successor.
    Value(Field),
    /// The types of an operand or result.
    Types(Field),
}

impl Target {
    pub fn field(self) -> Field {
        match self {
            Target::Value(field) | Target::Types(field) => field,
        }
    }
}

/// One element.
pub(crate) struct Node {
    pub span: Span,
    pub run: RunId,
    /// The element. One that has branches has none yet; they are in `children`.
    pub element: Element,
    pub children: Vec<RunId>,
    /// What the element itself reads.
    pub binds: Vec<Target>,
    /// What it needs to have been read: such as the `ref` arguments of a `custom<>`.
    pub refers_to: Vec<(Target, Span)>,
    /// Whether the printer puts a space before it.
    pub spaced: bool,
    /// Whether it stands in for an element that had an error, and so may be any text.
    pub unresolved: bool,
}

/// Why a run is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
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
pub(crate) struct Run {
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
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub runs: Vec<Run>,
    /// The fields that an element with an error may have printed. Nothing more is said about them.
    pub doubtful: Vec<Field>,
    /// Whether such an element may have been an `attr-dict`.
    pub hides_dictionary: bool,
    /// The `custom<>` nodes that are given `attr-dict`.
    pub custom_dictionaries: Vec<NodeId>,
    /// Whether anything could not be resolved.
    pub has_errors: bool,
}

impl Tree {
    /// Whether every element and condition was resolved.
    pub fn is_resolved(&self) -> bool {
        !self.has_errors
    }

    /// Whether some node is such a directive.
    pub fn has_directive(&self, test: impl Fn(&Directive) -> bool) -> bool {
        self.nodes
            .iter()
            .filter_map(|node| node.element.directive())
            .any(test)
    }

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
    pub fn targets(&self, run: RunId) -> Vec<(Target, Span)> {
        let run = &self.runs[run];
        let fixed = |&(index, span)| (Target::Value(Field::Attribute(index)), span);
        let mut targets: Vec<_> = run.fixes.iter().map(fixed).collect();
        for &node in &run.nodes {
            let node = &self.nodes[node];
            targets.extend(node.binds.iter().map(|&target| (target, node.span)));
            targets.extend(node.children.iter().flat_map(|&child| self.targets(child)));
        }
        targets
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
            member_count(&condition.test, field).is_some_and(|(sign, n)| !sign.holds(0, n))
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

    pub fn require_absent(&mut self, owner: &Owner<'_>, run: RunId, field: Field) {
        let state = match field {
            Field::Attribute(index) if owner.attributes[index].default.is_some() => {
                "has its default value"
            }
            Field::Region(_) => "is empty",
            _ => "is absent",
        };
        self.require(
            run,
            Test::Absent(field),
            format!("`{}` {state}", owner.name(field)),
        );
    }

    pub fn require_present(&mut self, owner: &Owner<'_>, run: RunId, fields: Vec<Field>) {
        let names: Vec<_> = fields
            .iter()
            .map(|&f| format!("`{}`", owner.name(f)))
            .collect();
        let test = match fields[..] {
            [field] => Test::Present(field),
            _ => Test::AnyPresent(fields.into()),
        };
        self.require(run, test, format!("{} is present", enumerate(&names, "or")));
    }

    /// Replaces a node that would print `unit` with the assumption that the attribute is there.
    pub fn assume_unit(&mut self, owner: &Owner<'_>, node: NodeId, attribute: usize) {
        let Node { span, run, .. } = self.nodes[node];
        self.nodes[node].binds.clear();
        let run = &mut self.runs[run];
        run.nodes.retain(|&other| other != node);
        run.fixes.push((attribute, span));
        run.conditions.push(Condition {
            test: Test::Is(attribute, Literal::Unit),
            assumed: true,
            text: format!("`{}` is present", owner.name(Field::Attribute(attribute))),
        });
    }

    pub fn length_mut(&mut self, node: NodeId) -> Option<&mut Length> {
        match &mut self.nodes[node].element {
            Element::Directive(
                Directive::Operands(_, length)
                | Directive::Types(_, length)
                | Directive::List(_, _, length)
                | Directive::Regions(_, length, _)
                | Directive::Successors(_, length),
            )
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
            elements: nodes
                .into_iter()
                .map(|node| (self.nodes[node].spaced, self.element(node)))
                .collect(),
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
                        .find_map(|(_, element)| literal(element))
                        .unwrap_or("")
                        .to_owned(),
                    guard: guard.unwrap_or_default(),
                    fields: take(&mut run.fields),
                    branch,
                }),
                Element::Each { items, .. } => {
                    items.push(EachItem {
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

pub(crate) fn literal(element: &Element) -> Option<&str> {
    match element {
        Element::Literal(text) => Some(text),
        _ => None,
    }
}

/// Whether the element prints no token.
pub(crate) fn is_blank(element: &Element) -> bool {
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

/// The members in order of first appearance, once each.
pub(crate) fn distinct<T: PartialEq>(members: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for member in members {
        if !found.contains(&member) {
            found.push(member);
        }
    }
    found
}
