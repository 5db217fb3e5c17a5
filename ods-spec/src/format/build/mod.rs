//! Resolves a format's syntax into a [`Tree`]: literals, groups, alternatives, clauses and items.
//!
//! In ``(`to` $y^)?``, `$y` becomes a directive that reads the operand `y`, and the group becomes a
//! choice whose first run requires that `y` is present, and whose second that it is absent.
//!
//! Invariant: every optional group has its anchor's conditions, and every item knows its lists. An
//! element with an error is one unresolved node. Lengths and guards are placeholders.

mod affine;
mod attributes;
mod directives;
mod doubts;
mod implied;
mod reductions;
mod regions;
pub(crate) mod spelling;
mod word;

use ods_program::PUNCTUATION;

use super::lookahead::tokens::is_word;
use super::owner::Owner;
use super::tree::{
    Node, NodeId, ROOT, Role, Run, RunId, Target, Tree, distinct, is_blank, literal,
};
use crate::model::{
    ArgumentType, Arity, Condition, Directive, Element, EntryArgument, Field, Length, Share, Test,
    Token,
};
use crate::sink::{Report, Sink};
use crate::syntax::ast::{self, ElementKind, Span};

/// An element with a `^`, as the nodes that it became.
struct Anchor {
    caret: Span,
    span: Span,
    run: RunId,
    nodes: Vec<NodeId>,
}

pub(crate) struct TreeBuilder<'a, 's> {
    pub owner: &'a Owner<'a>,
    sink: &'s mut Sink,
    pub tree: Tree,
    /// The run that new nodes join.
    pub run: RunId,
    /// The anchors that no group has claimed yet.
    anchors: Vec<Anchor>,
    /// The operands of the current item that are in a `take`, each with its number's attribute.
    pub takes: Vec<(Field, usize)>,
    /// How many things could not be resolved.
    failures: usize,
    /// How many block arguments and kinds of item there are so far, which orders the arguments.
    pub rank: usize,
}

pub(crate) fn build(owner: &Owner<'_>, sink: &mut Sink, format: &ast::Branch) -> Tree {
    let mut builder = TreeBuilder {
        owner,
        sink,
        tree: Tree::default(),
        run: 0,
        anchors: Vec::new(),
        takes: Vec::new(),
        failures: 0,
        rank: 0,
    };
    builder.branch(format, Role::Root);
    builder.tree.has_errors = builder.failures > 0;
    builder.tree
}

impl TreeBuilder<'_, '_> {
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        self.failures += 1;
        self.sink.error(span, message)
    }

    /// Runs a look-up of the scope, which reports its own errors.
    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Sink) -> Option<T>) -> Option<T> {
        let answer = question(self.sink);
        self.failures += usize::from(answer.is_none());
        answer
    }

    pub fn field(&mut self, name: &ast::Name) -> Option<Field> {
        let owner = self.owner;
        self.ask(|sink| {
            if owner.is_nested() {
                let mut names = owner.attributes.iter().map(|field| &field.name.text);
                return names
                    .position(|text| *text == name.text)
                    .map(Field::Attribute);
            }
            owner
                .scope
                .field(sink, name)
                .filter(|&field| !owner.scope.is_broken(field))
        })
    }

    pub fn in_item(&self) -> bool {
        self.tree.item(self.run).is_some()
    }

    pub fn push(&mut self, span: Span, element: Element, binds: Vec<Target>) -> NodeId {
        let (run, node) = (self.run, self.tree.nodes.len());
        let (children, refers_to) = (Vec::new(), Vec::new());
        self.tree.nodes.push(Node {
            span,
            run,
            element,
            children,
            binds,
            refers_to,
            spaced: false,
            unresolved: false,
        });
        self.tree.runs[run].nodes.push(node);
        node
    }

    pub fn push_parent(&mut self, span: Span, element: Element, children: Vec<RunId>) {
        let node = self.push(span, element, Vec::new());
        self.tree.nodes[node].children = children;
    }

    /// Makes a run of what `fill` pushes.
    pub fn nest(&mut self, span: Span, role: Role, fill: impl FnOnce(&mut Self)) -> RunId {
        let (outer, run) = (self.run, self.tree.runs.len());
        let parent = (role != Role::Root).then_some(outer);
        self.tree.runs.push(Run {
            span,
            role,
            parent,
            ..Run::default()
        });
        self.run = run;
        fill(self);
        self.run = outer;
        run
    }

    fn branch(&mut self, branch: &ast::Branch, role: Role) -> RunId {
        let claimed = self.anchors.len();
        let run = self.nest(branch.span, role, |this| this.inline(branch));
        if role != Role::Group {
            for anchor in self.anchors.split_off(claimed) {
                self.error(anchor.caret, "`^` is not directly in an optional group")
                    .help("an anchor decides whether a group `(...)?` prints; remove this one");
            }
        }
        run
    }

    /// Adds the branch's elements and conditions to the current run.
    fn inline(&mut self, branch: &ast::Branch) {
        for element in &branch.elements {
            let first = self.tree.runs[self.run].nodes.len();
            if self.run == ROOT {
                self.outermost_element(element)
            } else {
                self.element(element)
            }
            if let Some(caret) = element.anchor {
                let nodes = self.tree.runs[self.run].nodes[first..].to_vec();
                self.anchors.push(Anchor {
                    caret,
                    span: element.span,
                    run: self.run,
                    nodes,
                });
            }
        }
        // Leaving conditions out only widens what a nested item is taken to print.
        if !self.owner.is_nested() {
            let failures = self.failures;
            branch
                .assumed
                .iter()
                .for_each(|condition| self.condition(condition, true));
            branch
                .tested
                .iter()
                .for_each(|condition| self.condition(condition, false));
            if self.failures > failures {
                self.tree.doubtful.extend(&self.owner.scope.op.fields);
            }
        }
    }

    /// Adds an element of the root, or an unresolved node in its place if it has an error.
    fn outermost_element(&mut self, element: &ast::Element) {
        let (nodes, runs, failures) = (self.tree.nodes.len(), self.tree.runs.len(), self.failures);
        self.element(element);
        if self.failures == failures {
            return;
        }
        self.tree.nodes.truncate(nodes);
        self.tree.runs.truncate(runs);
        self.tree.custom_dictionaries.retain(|&node| node < nodes);
        self.tree.runs[ROOT].nodes.retain(|&node| node < nodes);
        let node = self.push(element.span, Element::Space, Vec::new());
        self.tree.nodes[node].unresolved = true;
        doubts::note(self.owner, element, &mut self.tree);
    }

    fn condition(&mut self, condition: &ast::Condition, assumed: bool) {
        let (scope, in_item) = (self.owner.scope, self.in_item());
        let parts = match self.member_condition(condition) {
            Some(test) => vec![crate::check::scope::Resolved {
                test,
                derivations: Vec::new(),
            }],
            None => self
                .ask(|sink| scope.condition(sink, condition))
                .unwrap_or_default(),
        };
        for resolved in parts {
            let run = &mut self.tree.runs[self.run];
            if assumed && let Test::Is(attribute, _) = resolved.test {
                run.fixes.push((attribute, condition.span));
            }
            if assumed && !in_item {
                run.candidates.extend(resolved.derivations);
            }
            let text = format!("`{condition}`");
            run.conditions.push(Condition {
                test: resolved.test,
                assumed,
                text,
            });
        }
    }

    fn element(&mut self, element: &ast::Element) {
        let span = element.span;
        match &element.kind {
            ElementKind::Literal(text) => self.literal(text, span),
            ElementKind::Variable(name) => _ = self.variable(name),
            ElementKind::Directive(path, arguments) => {
                self.directive(&path.name, arguments.as_deref(), span);
            }
            ElementKind::Custom(name, arguments) => self.custom(name, arguments, span),
            ElementKind::Optional(then, otherwise) => self.group(then, otherwise.as_ref(), span),
            ElementKind::Alternatives(branches) if branches.len() == 1 => self.inline(&branches[0]),
            ElementKind::Alternatives(branches) => {
                let runs = branches
                    .iter()
                    .map(|b| self.branch(b, Role::Alternative))
                    .collect();
                self.push_parent(span, choice(false), runs);
            }
            ElementKind::Oilist(clauses) => self.clauses(clauses, span),
            ElementKind::Each(items) => self.each(items, span),
            ElementKind::Expanded(body) => self.inline(body),
            ElementKind::Error => self.failures += 1,
        }
    }

    fn literal(&mut self, text: &str, span: Span) {
        let element = match text {
            "" => Element::NoSpace,
            " " => Element::Space,
            "\\n" => Element::Newline { indented: false },
            "\\n+" => Element::Newline { indented: true },
            _ if is_word(text)
                || matches!(Token::literal(text), Token::Mark(_))
                || text == "\"\"" =>
            {
                Element::Literal(text.to_owned())
            }
            _ => {
                let marks = PUNCTUATION.map(|mark| mark.0).join(" ");
                self.error(
                    span,
                    format!("`{text}` is not one word or punctuation mark"),
                )
                .help(format!(
                    "give each token its own backticks; the marks are {marks}"
                ));
                return;
            }
        };
        self.push(span, element, Vec::new());
    }

    fn group(&mut self, then: &ast::Branch, otherwise: Option<&ast::Branch>, span: Span) {
        let (claimed, failures) = (self.anchors.len(), self.failures);
        let first = self.branch(then, Role::Group);
        let second = match otherwise {
            Some(otherwise) => self.branch(otherwise, Role::Group),
            None => self.nest(span, Role::Group, |_| {}),
        };
        self.push_parent(span, choice(true), vec![first, second]);
        match &self.anchors.split_off(claimed)[..] {
            _ if self.failures > failures => {}
            [] => {
                let targets = self.tree.targets(first);
                let mut fields = targets.iter().map(|(target, _)| target.field());
                let example = fields.find(|&field| self.can_be_absent(field));
                let example = example.map_or("field", |field| self.owner.name(field));
                self.error(span.first(), "this optional group has no anchor")
                    .help(format!(
                        "put `^` after the field that decides whether it prints: `${example}^`"
                    ));
            }
            [anchor] => {
                let other = if anchor.run == first { second } else { first };
                self.anchor(anchor, other);
            }
            [one, two, ..] => {
                self.error(two.caret, "this optional group has two anchors")
                    .label(one.caret, "the first is here")
                    .help("keep one `^`, or put parentheses around both fields: `($a $b)^`");
            }
        }
    }

    fn anchor(&mut self, anchor: &Anchor, other: RunId) {
        let owner = self.owner;
        let mut fields = distinct(self.deciding_fields(&anchor.nodes));
        let Some(&first) = fields.first() else {
            self.error(anchor.span, "an anchor must print a field")
                .help("move `^` to the field that decides whether the group prints");
            return;
        };
        fields.retain(|&field| self.can_be_absent(field));
        if fields.is_empty() {
            let described = owner.describe(first);
            self.error(
                anchor.span,
                format!("{described} is always there, so it is no anchor"),
            )
            .help(how_to_omit(owner, first));
            return;
        }
        for &field in &fields {
            self.tree.require_absent(owner, other, field);
        }
        // With nothing else to tell the halves apart, `unit` is printed.
        let alone =
            self.tree.runs[anchor.run].nodes.len() == 1 && self.tree.runs[other].nodes.is_empty();
        if let [node] = anchor.nodes[..]
            && let Some(unit) = self.unit(node).filter(|_| !alone)
        {
            self.tree.assume_unit(owner, node, unit);
        } else {
            self.tree.require_present(owner, anchor.run, fields);
        }
    }

    /// The fields of which one must be present for these nodes to have something to print.
    fn deciding_fields(&self, nodes: &[NodeId]) -> Vec<Field> {
        let mut fields = Vec::new();
        for &node in nodes {
            let node = &self.tree.nodes[node];
            fields.extend(node.binds.iter().map(|target| target.field()));
            for &child in &node.children {
                let run = &self.tree.runs[child];
                // An item's lists are equally long, but an attribute can be present and empty.
                let lists = run.lists.iter().map(|&(field, _)| field);
                match lists.min_by_key(|field| matches!(field, Field::Attribute(_))) {
                    Some(list) => fields.push(list),
                    None => {
                        fields.extend(run.fixes.iter().map(|fixed| Field::Attribute(fixed.0)));
                        fields.extend(self.deciding_fields(&run.nodes));
                    }
                }
            }
        }
        fields
    }

    fn can_be_absent(&self, field: Field) -> bool {
        if self.in_item() {
            matches!(self.owner.arity(field), Arity::Groups(_))
        } else {
            self.owner.can_be_absent(field)
        }
    }

    /// The unit attribute that the node prints.
    fn unit(&self, node: NodeId) -> Option<usize> {
        match self.tree.nodes[node].element {
            Element::Directive(Directive::Attribute(index, _)) if self.owner.is_unit(index) => {
                Some(index)
            }
            _ => None,
        }
    }

    fn clauses(&mut self, clauses: &[ast::Branch], span: Span) {
        if self.in_item() {
            self.error(span, "`oilist` cannot be in an item of `each`");
            return;
        }
        let mut keywords: Vec<(String, Span)> = Vec::new();
        let mut runs = Vec::new();
        for clause in clauses {
            let failures = self.failures;
            let run = self.branch(clause, Role::Clause);
            runs.push(run);
            if self.failures > failures {
                continue;
            }
            let mut nodes = self.tree.runs[run]
                .nodes
                .iter()
                .map(|&id| &self.tree.nodes[id]);
            let first = nodes.find(|node| !is_blank(&node.element));
            let at = first.map_or(span, |node| node.span);
            let Some(keyword) = first.and_then(|node| literal(&node.element)) else {
                self.error(at, "a clause of an `oilist` must start with a keyword");
                continue;
            };
            let keyword = keyword.to_owned();
            if let Some(&(_, earlier)) = keywords.iter().find(|(other, _)| *other == keyword) {
                self.error(
                    at,
                    format!("two clauses of this `oilist` start with `{keyword}`"),
                )
                .label(earlier, "the first is here")
                .help("give each clause a keyword of its own");
            }
            keywords.push((keyword, at));
            self.clause_fields(run, at);
        }
        self.push_parent(span, Element::Clauses(Vec::new()), runs);
    }

    fn clause_fields(&mut self, run: RunId, keyword: Span) {
        let owner = self.owner;
        let mut fields = Vec::new();
        for (target, span) in self.tree.targets(run) {
            let field = target.field();
            // An op that lacks a required attribute is the verifier's to refuse.
            let verified = owner.is_op() && matches!(field, Field::Attribute(_));
            if owner.can_be_absent(field) || verified {
                fields.push(field);
            } else if target == Target::Value(field) {
                let described = owner.describe(field);
                self.error(
                    span,
                    format!("{described} is required, but a clause may be left out"),
                )
                .help(how_to_omit(owner, field));
                return;
            }
        }
        let fields = distinct(fields);
        let nodes = &self.tree.runs[run].nodes;
        let unit = nodes
            .iter()
            .find_map(|&node| Some((node, self.unit(node)?)));
        match (fields.len(), unit) {
            (0, _) => {
                self.error(
                    keyword,
                    "this clause has no optional field, so it would never print",
                )
                .help("a keyword alone stands for a `UnitAttr`: write its `$name` after it");
            }
            (1, Some((node, unit))) => self.tree.assume_unit(owner, node, unit),
            _ => {}
        }
        self.tree.runs[run].fields = fields;
    }

    fn each(&mut self, items: &[ast::Branch], span: Span) {
        if self.in_item() {
            self.error(span, "`each` cannot be in an item of another `each`");
            return;
        }
        let mut runs = Vec::new();
        for item in items {
            let failures = self.failures;
            self.rank += 1;
            let run = self.branch(item, Role::Item);
            if self.failures == failures {
                self.item_lists(run, span);
            }
            self.takes.clear();
            runs.push(run);
        }
        self.push_parent(
            span,
            Element::Each {
                items: Vec::new(),
                length: Length::One,
            },
            runs,
        );
    }

    fn item_lists(&mut self, run: RunId, each: Span) {
        let owner = self.owner;
        let is_list = |field| match field {
            Field::Attribute(index) => spelling::has_members(&owner.attributes[index]),
            _ => matches!(owner.arity(field), Arity::Variadic | Arity::Groups(_)),
        };
        let targets = self.tree.targets(run);
        if let Some((target, span)) = targets.iter().find(|(target, _)| !is_list(target.field())) {
            let described = owner.describe(target.field());
            self.error(
                *span,
                format!("{described} is not a list, so an item cannot print it"),
            )
            .help("move it out of `each`");
            return;
        }
        let nodes = self.tree.descendants(&self.tree.runs[run].nodes);
        let sources = nodes
            .iter()
            .filter_map(|&node| match self.tree.nodes[node].element {
                Element::Directive(Directive::Argument(EntryArgument {
                    source: ArgumentType::Field(field),
                    ..
                })) => Some(field),
                _ => None,
            });
        let fields = targets.iter().map(|(target, _)| target.field());
        let fields = distinct(fields.chain(sources.filter(|&field| is_list(field))));
        let share = |field| match self.takes.iter().find(|(taken, _)| *taken == field) {
            Some(&(_, number)) => (field, Share::Take(number)),
            None if matches!(owner.arity(field), Arity::Groups(_)) => (field, Share::Group),
            None => (field, Share::One),
        };
        self.tree.runs[run].lists = fields.into_iter().map(share).collect();
        if self.tree.runs[run].lists.is_empty() {
            self.error(each, "an item of `each` must print a list")
                .help("name a variadic field in it; there is one item for each of its members");
        }
    }
}

pub(crate) fn choice(group: bool) -> Element {
    Element::Choice {
        branches: Vec::new(),
        group,
    }
}

/// What to do about a required field in a place that may not print.
pub(crate) fn how_to_omit(owner: &Owner<'_>, field: Field) -> String {
    let name = owner.name(field);
    let change = match field {
        Field::Attribute(_) => "declare it `Optional<...>` or with a default",
        Field::Successor(_) => "declare it `Variadic<...>`",
        _ => "declare it `Optional<...>` or `Variadic<...>`",
    };
    format!("print `{name}` on every path, or {change}")
}
