//! Checks that a format prints every field once, and adds the conditions that keep it so.
//!
//! Invariant: afterwards, a branch that does not print a field which a sibling prints has the
//! condition that the field is absent, and one that prints an attribute knows that it has a value.

use super::draft::{Draft, NodeId, ROOT, Role, RunId, Slot, distinct};
use super::lower::how_to_omit;
use super::subject::Subject;
use crate::model::{Arity, Comparison, Count, Element, Field, Length, Share, Sizes, Test, Values};
use crate::sink::Sink;
use crate::syntax::ast::Span;

/// A place where the text gives a slot.
#[derive(Clone, Copy)]
struct Binding {
    slot: Slot,
    span: Span,
    /// `None` if a condition fixes it.
    node: Option<NodeId>,
}

struct Bindings<'a, 's> {
    subject: &'a Subject<'a>,
    sink: &'s mut Sink,
    draft: &'s mut Draft,
    /// What the elements so far read, on any path that leads here.
    read: Vec<Binding>,
}

/// Gives the attributes that no dictionary prints, or `None` after an error.
pub(super) fn check(
    subject: &Subject<'_>,
    sink: &mut Sink,
    draft: &mut Draft,
) -> Option<Vec<usize>> {
    let errors = sink.count();
    let mut bindings = Bindings {
        subject,
        sink,
        draft,
        read: Vec::new(),
    };
    bindings.run(ROOT);
    if subject.is_op() {
        bindings.check_dictionaries();
    }
    if !subject.scope.incomplete {
        bindings.check_complete();
    }
    let elided = bindings.elided();
    (sink.count() == errors).then_some(elided)
}

impl Bindings<'_, '_> {
    fn find(&self, slot: Slot) -> Option<Binding> {
        self.read
            .iter()
            .find(|binding| binding.slot == slot)
            .copied()
    }

    fn describe(&self, slot: Slot) -> String {
        match slot {
            Slot::Value(field) => self.subject.describe(field),
            Slot::Types(field) => format!("the type of `{}`", self.subject.name(field)),
        }
    }

    fn bind(&mut self, binding: Binding) {
        let described = || self.describe(binding.slot);
        let own_type = self
            .subject
            .self_type
            .map(|index| Slot::Value(Field::Attribute(index)));
        if Some(binding.slot) == own_type {
            let message = format!("{} is the attribute's own type", described());
            self.sink
                .error(binding.span, message)
                .help("it prints as `: type` by itself; remove it");
            return;
        }
        let Some(first) = self.find(binding.slot) else {
            self.read.push(binding);
            return;
        };
        if first.node.is_some() && binding.node.is_some() {
            let message = format!("{} is printed twice", described());
            // `operands` repeats all of them at once.
            let repeated = self
                .sink
                .reports
                .last()
                .is_some_and(|last| last.span == binding.span);
            if !repeated {
                self.sink
                    .error(binding.span, message)
                    .label(first.span, "first printed here");
            }
        } else {
            let (fixed, other) = if binding.node.is_none() {
                (binding, first)
            } else {
                (first, binding)
            };
            let message = format!("{} is given a value twice", described());
            self.sink
                .error(fixed.span, message)
                .label(other.span, "it also gets one here")
                .help("`where` sets a value that is not printed; `when` only tests one");
        }
    }

    fn run(&mut self, run: RunId) {
        for (attribute, span) in self.draft.runs[run].fixes.clone() {
            self.bind(Binding {
                slot: Slot::Value(Field::Attribute(attribute)),
                span,
                node: None,
            });
        }
        for node in self.draft.runs[run].nodes.clone() {
            self.check_order(node);
            self.count_types(node);
            self.require_readable(node);
            self.require_members(node);
            let span = self.draft.nodes[node].span;
            for slot in self.draft.nodes[node].binds.clone() {
                self.bind(Binding {
                    slot,
                    span,
                    node: Some(node),
                });
            }
            let children = self.draft.nodes[node].children.clone();
            if matches!(self.draft.nodes[node].element, Element::Choice { .. }) {
                self.choice(&children);
            } else {
                children.into_iter().for_each(|child| self.run(child));
            }
        }
    }

    fn choice(&mut self, branches: &[RunId]) {
        let before = self.read.len();
        let mut own = Vec::new();
        for &branch in branches {
            self.run(branch);
            own.push(self.read.split_off(before));
        }
        for &binding in own.iter().flatten() {
            if self.find(binding.slot).is_none() {
                self.read.push(binding);
            }
        }
        let printed = self.read[before..].to_vec();
        for binding in printed {
            let lacks = |own: &[Binding]| own.iter().all(|other| other.slot != binding.slot);
            for (&branch, _) in branches.iter().zip(&own).filter(|(_, own)| lacks(own)) {
                if !self.omit(branch, binding) {
                    break;
                }
            }
        }
    }

    /// Makes it safe that the branch does not print what a sibling does, or says that it is not.
    fn omit(&mut self, branch: RunId, binding: Binding) -> bool {
        let (subject, field) = (self.subject, binding.slot.field());
        let share = self.draft.share(branch, field);
        // Outside an item, a type that is not written can still be derived.
        if binding.slot == Slot::Types(field) && share.is_none() {
            return true;
        }
        if share.map_or(subject.can_be_absent(field), |share| share == Share::Group) {
            self.draft.require_absent(subject, branch, field);
            return true;
        }
        let (described, run) = (self.describe(binding.slot), &self.draft.runs[branch]);
        let place = if run.role == Role::Group {
            "in an optional group"
        } else {
            "by some alternatives"
        };
        let message = format!("{described} is required, but is only printed {place}");
        let report = self.sink.error(binding.span, message);
        if run.role == Role::Alternative {
            report.label(run.span, "this one leaves it out");
        }
        if share.is_none() {
            report.help(how_to_omit(subject, field));
        }
        false
    }

    /// Checks that what the node depends on comes before it, and what depends on it after.
    fn check_order(&mut self, id: NodeId) {
        let node = &self.draft.nodes[id];
        for &(slot, span) in &node.refers_to {
            if self.find(slot).is_none() {
                let message = format!(
                    "`ref` needs {} to be printed before it",
                    self.describe(slot)
                );
                self.sink
                    .error(span, message)
                    .help("without `ref`, the hook itself reads it");
            }
        }
        let (Element::Argument { region, .. } | Element::Signature { region, .. }) = node.element
        else {
            return;
        };
        let slot = Slot::Value(Field::Region(region));
        let hides_arguments = |other: &&super::draft::Node| {
            other.binds.contains(&slot)
                && (!matches!(other.element, Element::Regions { .. })
                    || self.draft.item(other.run).is_some())
        };
        let name = self.subject.name(slot.field());
        if let Some(printed) = self.find(slot) {
            self.sink
                .error(
                    node.span,
                    format!("the arguments of `{name}` are named after the region"),
                )
                .label(printed.span, "the region is printed here")
                .help("the region uses these names, so they must come first");
        } else if let Some(other) = self.draft.nodes.iter().find(hides_arguments) {
            self.sink
                .error(
                    node.span,
                    format!("the arguments of `{name}` cannot be named here"),
                )
                .label(other.span, "this does not take named arguments")
                .help(format!("print the region as `${name}`"));
        }
    }

    /// Marks a list of types whose length the operands before it give.
    fn count_types(&mut self, id: NodeId) {
        let node = &self.draft.nodes[id];
        let Element::Types(values, ..) = node.element else {
            return;
        };
        let item = self.draft.item(node.run);
        let is_counted = |field| {
            let names = self
                .find(Slot::Value(field))
                .and_then(|binding| binding.node);
            names
                .map(|names| &self.draft.nodes[names])
                .is_some_and(|names| {
                    // The parser divides `operands` among the fields only at the end.
                    let hidden = matches!(names.element, Element::Operands(Values::Operands, _));
                    (!hidden || values == Values::Operands)
                        && (item.is_none() || self.draft.item(names.run) == item)
                })
        };
        if values != Values::Results
            && self.subject.fields_of(values).into_iter().all(is_counted)
            && let Some(length) = self.draft.length_mut(id)
        {
            *length = Length::Counted { greedy: false };
        }
    }

    fn require_readable(&mut self, id: NodeId) {
        let (subject, node) = (self.subject, &self.draft.nodes[id]);
        let (Element::Attribute(index, _)
        | Element::List(index, ..)
        | Element::Mixed(_, index)
        | Element::Signature {
            function_type: index,
            ..
        }) = node.element
        else {
            return;
        };
        let (field, span) = (Field::Attribute(index), node.span);
        let item = self.draft.item(node.run);
        let run = item
            .and_then(|item| self.draft.runs[item].parent)
            .unwrap_or(node.run);
        if !subject.may_be_missing(index) || self.draft.has_any(run, &[field]) {
            return;
        }
        let name = subject.name(field);
        if run != ROOT {
            self.draft
                .require(run, Test::Readable(index), format!("`{name}` is present"));
            return;
        }
        let described = subject.describe(field);
        let help = if subject.is_unit(index) {
            format!("let a keyword stand for it: (`{name}` ${name}^)?")
        } else {
            format!("put it in an optional group, as in (`{name}` ${name}^)?, or give it a default")
        };
        self.sink
            .error(
                span,
                format!("{described} is optional, but the format always prints it"),
            )
            .help(help);
    }

    /// Keeps `each` from printing no items for an attribute that would not then read back as empty.
    fn require_members(&mut self, id: NodeId) {
        let (subject, run) = (self.subject, self.draft.nodes[id].run);
        for item in self.draft.nodes[id].children.clone() {
            let lists: Vec<_> = self.draft.runs[item]
                .lists
                .iter()
                .map(|list| list.0)
                .collect();
            let has_items = lists.iter().any(|&list| {
                !matches!(list, Field::Attribute(_)) && self.draft.has_any(run, &[list])
            });
            for list in lists.into_iter().filter(|_| !has_items) {
                if let Field::Attribute(index) = list
                    && !subject.is_empty_unless_read(index)
                {
                    let test =
                        Test::Compare(Count::Members(list), Comparison::AtLeast, Count::Fixed(1));
                    self.draft
                        .require(run, test, format!("`{}` is not empty", subject.name(list)));
                }
            }
        }
    }

    fn check_dictionaries(&mut self) {
        let nodes = || {
            self.draft.runs[ROOT]
                .nodes
                .iter()
                .map(|&node| &self.draft.nodes[node])
        };
        let (mut attributes, mut properties) = (None, None);
        for node in nodes() {
            let (first, name) = match node.element {
                Element::AttributeDictionary { .. } => (&mut attributes, "attr-dict"),
                Element::PropertyDictionary => (&mut properties, "prop-dict"),
                _ => continue,
            };
            if let Some(first) = first.replace(node.span) {
                self.sink
                    .error(node.span, format!("the format has `{name}` twice"))
                    .label(first, "the first is here");
            }
        }
        if attributes.is_none() {
            let title = self.subject.scope.title();
            self.sink
                .error(
                    self.draft.runs[ROOT].span,
                    format!("the format of {title} has no `attr-dict`"),
                )
                .help(
                    "any op can be given more attributes; add `attr-dict` where they should print",
                );
        }
    }

    fn check_complete(&mut self) {
        let (subject, scope) = (self.subject, self.subject.scope);
        for &field in &scope.op.fields {
            let needs_printing = match field {
                Field::Result(_) => false,
                Field::Attribute(index) => !subject.is_op() && subject.self_type != Some(index),
                _ => true,
            };
            if needs_printing && self.find(Slot::Value(field)).is_none() && !scope.is_broken(field)
            {
                let message = format!(
                    "the format of {} does not print {}",
                    scope.title(),
                    subject.describe(field)
                );
                self.sink
                    .error(self.draft.runs[ROOT].span, message)
                    .label(scope.field_span(field), "declared here")
                    .help(format!("add `${}` to the format", subject.name(field)));
            }
        }
    }

    fn elided(&self) -> Vec<usize> {
        let op = &self.subject.scope.op;
        let any = |test: &dyn Fn(&Element) -> bool| {
            self.draft.nodes.iter().any(|node| test(&node.element))
        };
        let joins_operands =
            any(&|element| matches!(element, Element::Operands(Values::Operands, _)));
        let joins_results = any(&|element| match *element {
            Element::Types(values, ..) => values == Values::Results,
            Element::FunctionalType(inputs, results) => {
                [inputs, results].contains(&Values::Results)
            }
            _ => false,
        });
        let mut elided = Vec::new();
        for binding in &self.read {
            match binding.slot {
                Slot::Value(Field::Attribute(index)) => elided.push(index),
                Slot::Value(field) if !joins_operands => {
                    let custom = |node: NodeId| {
                        matches!(self.draft.nodes[node].element, Element::Custom(..))
                    };
                    if let Arity::Groups(sizes) = self.subject.arity(field)
                        && !binding.node.is_some_and(custom)
                    {
                        elided.push(sizes);
                    }
                }
                _ => {}
            }
        }
        for (sizes, joined) in [
            (op.operand_sizes, joins_operands),
            (op.result_sizes, joins_results),
        ] {
            if let (Sizes::Stored(index), false) = (sizes, joined) {
                elided.push(index);
            }
        }
        elided.sort_unstable();
        distinct(elided)
    }
}
