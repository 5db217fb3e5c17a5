//! Checks that a format prints every field once, and adds the conditions that keep it so.
//!
//! In ``(`to` $y | `nowhere`)``, the second branch does not print `y`. If `y` is optional, that
//! branch gets the condition that `y` is absent. If it is required, the format is refused.
//!
//! Invariant: afterwards, a branch that does not print a field which a sibling prints has the
//! condition that the field is absent, and one that prints an attribute knows that it has a value.

use super::build::how_to_omit;
use super::owner::Owner;
use super::tree::{NodeId, ROOT, Role, RunId, Target, Tree, distinct};
use crate::model::{
    Arity, Comparison, Count, Directive, Element, EntryArgument, Field, Length, Share, Signature,
    Sizes, Test,
};
use crate::sink::Sink;
use crate::syntax::ast::Span;

/// A place where the text gives a target.
#[derive(Clone, Copy)]
struct Binding {
    target: Target,
    span: Span,
    /// `None` if a condition fixes it.
    node: Option<NodeId>,
}

struct Bindings<'a, 's> {
    owner: &'a Owner<'a>,
    sink: &'s mut Sink,
    tree: &'s mut Tree,
    /// What the elements so far read, on any path that leads here.
    read: Vec<Binding>,
    /// Whether something is printed twice, so that it is unclear what the format was meant to be.
    is_garbled: bool,
}

/// Gives the attributes that no dictionary prints, or `None` if the later stages would only repeat an error.
pub(crate) fn check(owner: &Owner<'_>, sink: &mut Sink, tree: &mut Tree) -> Option<Vec<usize>> {
    let mut bindings = Bindings {
        owner,
        sink,
        tree,
        read: Vec::new(),
        is_garbled: false,
    };
    bindings.run(ROOT);
    if owner.is_op() {
        bindings.check_dictionaries();
    }
    if !owner.scope.incomplete {
        bindings.check_complete();
    }
    (!bindings.is_garbled).then(|| bindings.elided())
}

impl Bindings<'_, '_> {
    fn find(&self, target: Target) -> Option<Binding> {
        self.read
            .iter()
            .find(|binding| binding.target == target)
            .copied()
    }

    fn describe(&self, target: Target) -> String {
        match target {
            Target::Value(field) => self.owner.describe(field),
            Target::Types(field) => format!("the type of `{}`", self.owner.name(field)),
        }
    }

    fn bind(&mut self, binding: Binding) {
        let Some(first) = self.find(binding.target) else {
            self.read.push(binding);
            return;
        };
        self.is_garbled = true;
        let described = || self.describe(binding.target);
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
        for (attribute, span) in self.tree.runs[run].fixes.clone() {
            self.bind(Binding {
                target: Target::Value(Field::Attribute(attribute)),
                span,
                node: None,
            });
        }
        for node in self.tree.runs[run].nodes.clone() {
            self.check_order(node);
            self.count_types(node);
            self.require_readable(node);
            self.require_members(node);
            self.require_body(node);
            let span = self.tree.nodes[node].span;
            for target in self.tree.nodes[node].binds.clone() {
                self.bind(Binding {
                    target,
                    span,
                    node: Some(node),
                });
            }
            let children = self.tree.nodes[node].children.clone();
            if matches!(self.tree.nodes[node].element, Element::Choice { .. }) {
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
            if self.find(binding.target).is_none() {
                self.read.push(binding);
            }
        }
        let printed = self.read[before..].to_vec();
        for binding in printed {
            let lacks = |own: &[Binding]| own.iter().all(|other| other.target != binding.target);
            for (&branch, _) in branches.iter().zip(&own).filter(|(_, own)| lacks(own)) {
                if !self.omit(branch, binding) {
                    break;
                }
            }
        }
    }

    /// Makes it safe that the branch does not print what a sibling does, or says that it is not.
    fn omit(&mut self, branch: RunId, binding: Binding) -> bool {
        let (owner, field) = (self.owner, binding.target.field());
        let share = self.tree.share(branch, field);
        // Outside an item, a type that is not written can still be derived.
        if binding.target == Target::Types(field) && share.is_none() {
            return true;
        }
        if share.map_or(owner.can_be_absent(field), |share| share == Share::Group) {
            self.tree.require_absent(owner, branch, field);
            return true;
        }
        self.is_garbled = true;
        let (described, run) = (self.describe(binding.target), &self.tree.runs[branch]);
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
            report.help(how_to_omit(owner, field));
        }
        false
    }

    /// Checks that what the node depends on comes before it, and what depends on it after.
    fn check_order(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        for &(target, span) in &node.refers_to {
            if self.find(target).is_none() && !self.tree.doubtful.contains(&target.field()) {
                let (word, help) = match node.element.directive() {
                    Some(Directive::Filled(..)) => ("filled", "move it to after that list"),
                    Some(Directive::Elements(..)) => ("elements", "move it to after that type"),
                    _ => ("ref", "without `ref`, the hook itself reads it"),
                };
                let described = self.describe(target);
                let message = format!("`{word}` needs {described} to be printed before it");
                self.sink.error(span, message).help(help);
            }
        }
        let (Element::Directive(Directive::Argument(EntryArgument { region, .. }))
        | Element::Directive(Directive::Arguments(EntryArgument { region, .. }, _))
        | Element::Directive(Directive::Signature(Signature { region, .. }))) = node.element
        else {
            return;
        };
        let target = Target::Value(Field::Region(region));
        let hides_arguments = |other: &&super::tree::Node| {
            other.binds.contains(&target)
                && (!matches!(other.element, Element::Directive(Directive::Regions(..)))
                    || self.tree.item(other.run).is_some())
        };
        let name = self.owner.name(target.field());
        if let Some(printed) = self.find(target) {
            self.is_garbled = true;
            self.sink
                .error(
                    node.span,
                    format!("the arguments of `{name}` are named after the region"),
                )
                .label(printed.span, "the region is printed here")
                .help("the region uses these names, so they must come first");
        } else if let Some(other) = self.tree.nodes.iter().find(hides_arguments) {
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
        let node = &self.tree.nodes[id];
        let Element::Directive(Directive::Types(values, _)) = node.element else {
            return;
        };
        let item = self.tree.item(node.run);
        let is_counted = |field| {
            if self.tree.doubtful.contains(&field) {
                return true;
            }
            let names = self
                .find(Target::Value(field))
                .and_then(|binding| binding.node);
            names
                .map(|names| &self.tree.nodes[names])
                .is_some_and(|names| {
                    // The parser divides `operands` among the fields only at the end.
                    let hidden = matches!(
                        names.element,
                        Element::Directive(Directive::Operands(Field::Operands, _))
                    );
                    (!hidden || values == Field::Operands)
                        && (item.is_none() || self.tree.item(names.run) == item)
                })
        };
        if values != Field::Results
            && self.owner.fields_of(values).into_iter().all(is_counted)
            && let Some(length) = self.tree.length_mut(id)
        {
            *length = Length::Counted { greedy: false };
        }
    }

    fn require_readable(&mut self, id: NodeId) {
        let (owner, node) = (self.owner, &self.tree.nodes[id]);
        let (Element::Directive(Directive::Attribute(index, _))
        | Element::Directive(Directive::List(index, ..))
        | Element::Directive(Directive::Mixed(_, index))
        | Element::Directive(
            Directive::Affine(_, index, _)
            | Directive::Elements(index, _)
            | Directive::Cases(index, _),
        )
        | Element::Directive(Directive::Signature(Signature {
            function_type: index,
            ..
        }))) = node.element
        else {
            return;
        };
        let (field, span) = (Field::Attribute(index), node.span);
        let item = self.tree.item(node.run);
        let run = item
            .and_then(|item| self.tree.runs[item].parent)
            .unwrap_or(node.run);
        if !owner.may_be_missing(index) || self.tree.has_any(run, &[field]) {
            return;
        }
        let name = owner.name(field);
        if run != ROOT {
            self.tree
                .require(run, Test::Readable(index), format!("`{name}` is present"));
            return;
        }
        self.is_garbled = true;
        let described = owner.describe(field);
        let help = if owner.is_unit(index) {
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

    /// Keeps the body of a function from printing as `{}`, which the parser refuses.
    fn require_body(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        if let Element::Directive(Directive::Regions(Some(region), ..)) = node.element
            && self.tree.has_directive(
                |other| matches!(other, Directive::Signature(own) if own.region == region),
            )
            && !self.tree.has_any(node.run, &[Field::Region(region)])
        {
            self.tree
                .require_present(self.owner, node.run, vec![Field::Region(region)]);
        }
    }

    /// Keeps `each` from printing no items for an attribute that would not then read back as empty.
    fn require_members(&mut self, id: NodeId) {
        let (owner, run) = (self.owner, self.tree.nodes[id].run);
        for item in self.tree.nodes[id].children.clone() {
            let lists: Vec<_> = self.tree.runs[item]
                .lists
                .iter()
                .map(|list| list.0)
                .collect();
            let has_items = lists.iter().any(|&list| {
                !matches!(list, Field::Attribute(_)) && self.tree.has_any(run, &[list])
            });
            for list in lists.into_iter().filter(|_| !has_items) {
                if let Field::Attribute(index) = list
                    && !owner.is_empty_unless_read(index)
                {
                    let test =
                        Test::Compare(Count::Members(list), Comparison::AtLeast, Count::Fixed(1));
                    self.tree
                        .require(run, test, format!("`{}` is not empty", owner.name(list)));
                }
            }
        }
    }

    /// Where the run has `attr-dict`. Reports a path with two, and alternatives of which only some have one.
    fn dictionary(&mut self, run: RunId) -> Option<Span> {
        let (mut attributes, mut properties) = (None, None);
        for id in self.tree.runs[run].nodes.clone() {
            let node = &self.tree.nodes[id];
            let (first, name, span) = match node.element {
                Element::Directive(Directive::Dictionary(_)) => {
                    (&mut attributes, "attr-dict", node.span)
                }
                Element::Directive(Directive::Properties) => {
                    (&mut properties, "prop-dict", node.span)
                }
                _ if self.tree.custom_dictionaries.contains(&id) => {
                    (&mut attributes, "attr-dict", node.span)
                }
                _ => match self.dictionary_of_branches(id) {
                    Some(span) => (&mut attributes, "attr-dict", span),
                    None => continue,
                },
            };
            if let Some(first) = first.replace(span) {
                self.is_garbled = true;
                self.sink
                    .error(span, format!("the format has `{name}` twice"))
                    .label(first, "the first is here");
            }
        }
        attributes
    }

    fn dictionary_of_branches(&mut self, node: NodeId) -> Option<Span> {
        let branches = self.tree.nodes[node].children.clone();
        let found = Vec::from_iter(branches.iter().map(|&branch| self.dictionary(branch)));
        let span = *found.iter().flatten().next()?;
        if let Some(lacking) = found.iter().position(Option::is_none) {
            self.is_garbled = true;
            self.sink
                .error(span, "`attr-dict` must be on every path of the format")
                .label(
                    self.tree.runs[branches[lacking]].span,
                    "this one leaves it out",
                );
        }
        Some(span)
    }

    fn check_dictionaries(&mut self) {
        let attributes = self.dictionary(ROOT);
        if attributes.is_none() && !self.tree.hides_dictionary {
            let title = self.owner.scope.title();
            self.sink
                .error(
                    self.tree.runs[ROOT].span,
                    format!("the format of {title} has no `attr-dict`"),
                )
                .help(
                    "any op can be given more attributes; add `attr-dict` where they should print",
                );
        }
    }

    fn check_complete(&mut self) {
        let (owner, scope) = (self.owner, self.owner.scope);
        for &field in &scope.op.fields {
            let needs_printing = match field {
                Field::Result(_) => false,
                Field::Attribute(index) => !owner.is_op() && owner.self_type != Some(index),
                _ => true,
            };
            if needs_printing
                && self.find(Target::Value(field)).is_none()
                && !scope.is_broken(field)
                && !self.tree.doubtful.contains(&field)
            {
                self.tree.doubtful.push(field);
                let message = format!(
                    "the format of {} does not print {}",
                    scope.title(),
                    owner.describe(field)
                );
                self.sink
                    .error(self.tree.runs[ROOT].span, message)
                    .label(scope.field_span(field), "declared here")
                    .help(format!("add `${}` to the format", owner.name(field)));
            }
        }
    }

    /// Whether a `where` of the whole format counts each result that is not single, but for one.
    fn counts_results(&self) -> bool {
        let is_counted = |field: Field| {
            self.tree.runs[ROOT].conditions.iter().any(|condition| {
                condition.assumed && matches!(
                    condition.test,
                    Test::Compare(Count::Members(own), Comparison::Equal, Count::Members(Field::Operand(_))) if own == field
                )
            })
        };
        let results = self.owner.fields_of(Field::Results).into_iter();
        results
            .filter(|&field| self.owner.arity(field) != Arity::Single && !is_counted(field))
            .count()
            == 1
    }

    fn elided(&self) -> Vec<usize> {
        let op = &self.owner.scope.op;
        let joins_operands = self
            .tree
            .has_directive(|one| matches!(one, Directive::Operands(Field::Operands, _)));
        let joins_results = self.tree.has_directive(|one| match *one {
            Directive::Types(values, _) => values == Field::Results,
            Directive::FunctionalType(inputs, results) => {
                [inputs, results].contains(&Field::Results)
            }
            _ => false,
        });
        let mut elided = Vec::new();
        for binding in &self.read {
            match binding.target {
                Target::Value(Field::Attribute(index)) => elided.push(index),
                Target::Value(field) if !joins_operands => {
                    let custom = |node: NodeId| {
                        matches!(
                            self.tree.nodes[node].element,
                            Element::Directive(Directive::Custom(..))
                        )
                    };
                    if let Arity::Groups(sizes) = self.owner.arity(field)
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
            (op.result_sizes, joins_results && !self.counts_results()),
        ] {
            if let (Sizes::Stored(index), false) = (sizes, joined) {
                elided.push(index);
            }
        }
        elided.sort_unstable();
        distinct(elided)
    }
}
