//! The dialect being checked and those that it uses, and how a name is found among them.
//!
//! Invariant: unit 0 is the dialect being checked, a unit's number is its spans' file, and a spec
//! that is reached in several ways is one unit, so that an item has one [`ItemRef`].

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::names;
use crate::Source;
use crate::diagnostics::Text;
use crate::model::{ItemRef, Link};
use crate::sink::{Report, Sink};
use crate::syntax::ast::{File, Item, ItemKind, Path, Span};

/// An item of any unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Id {
    pub unit: usize,
    pub index: usize,
}

/// The kinds of item whose names must differ from each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Namespace {
    Op,
    Trait,
    Constraint,
    Syntax,
    Resource,
}

impl Namespace {
    const ALL: [Namespace; 5] = [
        Self::Op,
        Self::Trait,
        Self::Constraint,
        Self::Syntax,
        Self::Resource,
    ];

    fn of(item: &Item) -> Namespace {
        match item.kind {
            ItemKind::Op => Self::Op,
            ItemKind::Template | ItemKind::Trait { .. } | ItemKind::Interface => Self::Trait,
            ItemKind::Syntax(_) => Self::Syntax,
            ItemKind::Resource => Self::Resource,
            _ => Self::Constraint,
        }
    }
}

/// One spec.
#[derive(Default)]
pub(crate) struct Unit {
    pub file: File,
    route: Vec<usize>,
    uses: Vec<usize>,
    /// Whether a spec that it uses is missing, so that any name may exist.
    blind: bool,
    names: [HashMap<String, usize>; Namespace::ALL.len()],
    /// For each item, whether it cannot be expanded, which has been reported.
    broken: Vec<Cell<bool>>,
    /// For each item that can be linked to, its place among those that can.
    numbers: Vec<usize>,
}

impl Unit {
    pub fn name(&self) -> &str {
        self.file.name.as_ref().map_or("", |name| &name.text)
    }

    fn declare(&mut self, sink: &mut Sink) {
        let mut linkable = 0;
        for (index, item) in self.file.items.iter().enumerate() {
            self.broken.push(Cell::new(item.damaged_head));
            self.numbers.push(linkable);
            linkable += usize::from(names::is_linkable(item));
            match self.names[Namespace::of(item) as usize].entry(item.name.text.clone()) {
                Entry::Vacant(entry) => _ = entry.insert(index),
                Entry::Occupied(first) => {
                    sink.error(item.name.span, format!("`{}` is declared twice", item.name))
                        .label(
                            self.file.items[*first.get()].name.span,
                            "first declared here",
                        );
                }
            }
        }
    }
}

/// What a [`Link`] stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Linked {
    Item(Id),
    Custom(String),
}

/// The table of links of the dialect being checked, which grows as names are resolved.
#[derive(Default)]
struct Links {
    targets: Vec<Linked>,
    indices: HashMap<Linked, Link>,
}

/// Every spec of one run.
pub(crate) struct Specs {
    pub(crate) units: Vec<Unit>,
    links: RefCell<Links>,
}

impl Specs {
    /// Parses a spec and all that it uses.
    pub(crate) fn load(root: &Source, sink: &mut Sink) -> (Specs, Vec<Text>) {
        let mut sources = vec![(root, Vec::new())];
        let (mut units, mut texts) = (Vec::new(), Vec::new());
        while let Some((source, route)) = sources.get(units.len()).cloned() {
            let text = Text::new(&source.name, &source.text);
            let file = crate::syntax::read_file(units.len() as u32, &text.text, sink);
            let mut unit = Unit {
                blind: file.as_ref().is_none_or(|file| file.lost_name),
                file: file.unwrap_or_default(),
                route,
                ..Unit::default()
            };
            for (position, path) in unit.file.uses.iter().enumerate() {
                let Some((_, used)) = source.uses.iter().find(|(key, _)| *key == path.text) else {
                    if !path.text.is_empty() {
                        sink.error(path.span, format!("cannot find the dialect `{path}`"))
                            .suggest(&path.text, source.uses.iter().map(|(key, _)| key.as_str()))
                            .or_help("`use` takes the Rust path of a struct that derives `Dialect`; give `ods` its spec with `--use PATH=FILE`, or `ods-opt` with `--ods-load`");
                    }
                    unit.blind = true;
                    continue;
                };
                let number = sources
                    .iter()
                    .position(|(known, _)| known.text == used.text)
                    .unwrap_or_else(|| {
                        sources.push((&**used, [unit.route.as_slice(), &[position]].concat()));
                        sources.len() - 1
                    });
                if number == units.len() {
                    sink.error(path.span, "a dialect cannot use itself");
                } else if unit.uses.contains(&number) {
                    sink.error(path.span, format!("`{path}` is used twice"));
                } else {
                    unit.uses.push(number);
                }
            }
            unit.declare(sink);
            units.push(unit);
            texts.push(text);
        }
        let specs = Specs {
            units,
            links: RefCell::default(),
        };
        for id in specs
            .ids(0)
            .filter(|&id| names::is_linkable(specs.item(id)))
        {
            specs.link(id);
        }
        (specs, texts)
    }

    pub(crate) fn ids(&self, unit: usize) -> impl Iterator<Item = Id> + use<> {
        (0..self.units[unit].file.items.len()).map(move |index| Id { unit, index })
    }

    pub(crate) fn all_ids(&self) -> impl Iterator<Item = Id> {
        (0..self.units.len()).flat_map(|unit| self.ids(unit))
    }

    pub(crate) fn item(&self, id: Id) -> &Item {
        &self.units[id.unit].file.items[id.index]
    }

    /// Whether the item cannot be expanded, which has been reported.
    pub(crate) fn broken(&self, id: Id) -> &Cell<bool> {
        &self.units[id.unit].broken[id.index]
    }

    /// Whether an earlier item has this one's name.
    pub(crate) fn is_duplicate(&self, id: Id) -> bool {
        let item = self.item(id);
        self.declared(id.unit, Namespace::of(item), &item.name.text) != Some(id)
    }

    fn link_to(&self, target: Linked) -> Link {
        let Links { targets, indices } = &mut *self.links.borrow_mut();
        *indices.entry(target).or_insert_with_key(|target| {
            targets.push(target.clone());
            Link(targets.len() - 1)
        })
    }

    pub(crate) fn link(&self, id: Id) -> Link {
        self.link_to(Linked::Item(id))
    }

    /// The link to the hook of `custom<name>`.
    pub(crate) fn custom_link(&self, name: &str) -> Link {
        self.link_to(Linked::Custom(name.to_owned()))
    }

    /// The item behind a link that [`Specs::link`] gave.
    pub(crate) fn id_of(&self, link: Link) -> Id {
        match self.links.borrow().targets[link.0] {
            Linked::Item(id) => id,
            Linked::Custom(_) => unreachable!("only a `custom<>` directive holds this link"),
        }
    }

    /// What each link so far stands for.
    pub(crate) fn links(&self) -> Vec<Linked> {
        self.links.borrow().targets.clone()
    }

    pub(crate) fn item_ref(&self, id: Id) -> ItemRef {
        let unit = &self.units[id.unit];
        ItemRef {
            route: unit.route.clone(),
            number: unit.numbers[id.index],
            link: self.link(id),
            rust_name: names::rust_name(self.item(id)),
        }
    }

    /// The name of an op, type or attribute in MLIR's text, with its dialect.
    pub(crate) fn full_name(&self, id: Id) -> String {
        format!(
            "{}.{}",
            self.units[id.unit].name(),
            names::mnemonic(self.item(id))
        )
    }

    /// The unit whose names a span sees. The files of an op that is defined in Rust see the first.
    fn unit_of(&self, span: Span) -> usize {
        Some(span.file as usize)
            .filter(|file| *file < self.units.len())
            .unwrap_or(0)
    }

    fn declared(&self, unit: usize, namespace: Namespace, name: &str) -> Option<Id> {
        self.units[unit].names[namespace as usize]
            .get(name)
            .map(|&index| Id { unit, index })
    }

    /// The units in which a path is looked for, its own first.
    fn searched(&self, path: &Path) -> impl Iterator<Item = usize> {
        let own = self.unit_of(path.name.span);
        let visible = std::iter::once(own).chain(self.units[own].uses.iter().copied());
        visible.filter(|unit| {
            path.dialect
                .as_ref()
                .is_none_or(|dialect| dialect.text == self.units[*unit].name())
        })
    }

    /// The first item that a path can mean.
    pub(crate) fn peek(&self, namespace: Namespace, path: &Path) -> Option<Id> {
        self.searched(path)
            .find_map(|unit| self.declared(unit, namespace, &path.name.text))
    }

    /// The item that a path means, or `Some(None)` if it can only be a built-in.
    pub(crate) fn find(
        &self,
        sink: &mut Sink,
        namespace: Namespace,
        path: &Path,
    ) -> Option<Option<Id>> {
        let own = self.unit_of(path.name.span);
        let mut found = self
            .searched(path)
            .filter_map(|unit| self.declared(unit, namespace, &path.name.text));
        let Some(first) = found.next() else {
            let Some(dialect) = path
                .dialect
                .as_ref()
                .filter(|dialect| dialect.text != "builtin")
            else {
                return Some(None);
            };
            if self.searched(path).next().is_some() {
                self.unknown(sink, "name", namespace, path, &[]);
            } else if !self.units[own].blind && self.units[own].file.name.is_some() {
                let known = self.units[own]
                    .uses
                    .iter()
                    .chain([&own])
                    .map(|unit| self.units[*unit].name());
                sink.error(dialect.span, format!("unknown dialect `{dialect}`"))
                    .suggest(&dialect.text, known.chain(["builtin"]))
                    .or_help(
                        "bring it in by the Rust path of its struct: `use path::to::Dialect;`",
                    );
            }
            return None;
        };
        if first.unit != own
            && let Some(second) = found.next()
        {
            let [a, b] = [first, second].map(|id| self.units[id.unit].name());
            sink.error(
                path.span(),
                format!("`{path}` is declared by both `{a}` and `{b}`"),
            )
            .help(format!("write `{a}.{0}` or `{b}.{0}`", path.name));
            return None;
        }
        Some(Some(first))
    }

    /// The names that a path could have meant.
    pub(crate) fn candidates(
        &self,
        namespace: Namespace,
        path: &Path,
    ) -> impl Iterator<Item = &str> {
        self.searched(path)
            .flat_map(move |unit| self.units[unit].names[namespace as usize].keys())
            .map(String::as_str)
    }

    /// Reports that nothing has this name, unless an earlier error may have hidden it.
    pub(crate) fn unknown<'s>(
        &self,
        sink: &'s mut Sink,
        what: &str,
        namespace: Namespace,
        path: &Path,
        built_in: &[&str],
    ) -> Option<&'s mut Report> {
        let name = path.name.text.as_str();
        let hides = |unit: &Unit| unit.blind || unit.file.lost_words.contains(name);
        if self.searched(path).any(|unit| hides(&self.units[unit])) {
            return None;
        }
        let message = match &path.dialect {
            Some(dialect) => format!("dialect `{dialect}` has no {what} `{name}`"),
            None => format!("unknown {what} `{name}`"),
        };
        let report = sink.error(path.name.span, message);
        let find = |namespace, name: &str| {
            self.searched(path)
                .find_map(|unit| self.declared(unit, namespace, name))
        };
        let stem = ["Op", "Type", "Attr"]
            .iter()
            .filter_map(|suffix| name.strip_suffix(suffix))
            .find(|stem| find(namespace, stem).is_some());
        if let Some(other) = Namespace::ALL
            .into_iter()
            .find_map(|other| find(other, name))
        {
            let item = self.item(other);
            report.label(
                item.name.span,
                format!(
                    "`{name}` is declared with `{}`, and cannot stand here",
                    item.keyword()
                ),
            );
        } else if let Some(stem) = stem {
            report.help(format!("did you mean `{stem}`?"));
        } else {
            report.suggest(
                name,
                self.candidates(namespace, path)
                    .chain(built_in.iter().copied()),
            );
        }
        Some(report)
    }
}
