//! The dialect being checked and those that it uses, and how a name is found among them.
//!
//! Invariant: unit 0 is the dialect being checked, a unit's number is its spans' file, and a spec
//! that is reached in several ways is one unit, so that an item has one [`ItemRef`].

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::enums::Enumeration;
use super::named::Expansion;
use super::names;
use super::scope::Definition;
use crate::Source;
use crate::diagnostics::Text;
use crate::model::ItemRef;
use crate::sink::{Report, Sink};
use crate::syntax::ast::{File, Item, ItemKind, Path, Span};

/// An item of any unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id {
    pub unit: usize,
    pub index: usize,
}

/// The kinds of item whose names must differ from each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Namespace {
    Op,
    Trait,
    Constraint,
    Syntax,
}

impl Namespace {
    const ALL: [Namespace; 4] = [Self::Op, Self::Trait, Self::Constraint, Self::Syntax];

    fn of(item: &Item) -> Namespace {
        match item.kind {
            ItemKind::Op => Self::Op,
            ItemKind::Template | ItemKind::Trait { .. } | ItemKind::Interface => Self::Trait,
            ItemKind::Syntax(_) => Self::Syntax,
            _ => Self::Constraint,
        }
    }
}

/// What is known of an item, worked out when it is first needed. `None` inside has been reported.
#[derive(Default)]
pub(super) struct State {
    /// Whether it cannot be expanded, which has been reported.
    pub broken: Cell<bool>,
    /// Whether it is being worked out now.
    pub active: Cell<bool>,
    pub constraint: OnceCell<Option<Box<Expansion>>>,
    pub definition: OnceCell<Option<Box<Definition>>>,
    pub enumeration: OnceCell<Option<Box<Enumeration>>>,
    pub terminator: OnceCell<Option<bool>>,
    pub has_region: OnceCell<Option<bool>>,
}

/// One spec.
#[derive(Default)]
pub(super) struct Unit {
    pub file: File,
    route: Vec<usize>,
    uses: Vec<usize>,
    /// Whether a spec that it uses is missing, so that any name may exist.
    blind: bool,
    names: [HashMap<String, usize>; 4],
    states: Vec<State>,
}

impl Unit {
    pub fn name(&self) -> &str {
        self.file.name.as_ref().map_or("", |name| &name.text)
    }

    fn declare(&mut self, sink: &mut Sink) {
        for (index, item) in self.file.items.iter().enumerate() {
            self.states.push(State {
                broken: Cell::new(item.damaged_head),
                ..State::default()
            });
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

/// Every spec of one run.
pub(crate) struct World {
    pub(super) units: Vec<Unit>,
    /// How many levels of constraints, terms and definitions are being resolved now.
    pub(super) depth: Cell<usize>,
}

impl World {
    /// Parses a spec and all that it uses.
    pub(crate) fn load(root: &Source, sink: &mut Sink) -> (World, Vec<Text>) {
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
                            .or_help("`use` takes the Rust path of a struct that derives `Dialect`; give `ods` its spec with `--use PATH=FILE`");
                    }
                    unit.blind = true;
                    continue;
                };
                let number = sources
                    .iter()
                    .position(|(known, _)| known.text == used.text)
                    .unwrap_or_else(|| {
                        sources.push((used, [unit.route.as_slice(), &[position]].concat()));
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
        (
            World {
                units,
                depth: Cell::new(0),
            },
            texts,
        )
    }

    pub(super) fn ids(&self, unit: usize) -> impl Iterator<Item = Id> + use<> {
        (0..self.units[unit].file.items.len()).map(move |index| Id { unit, index })
    }

    pub(super) fn all_ids(&self) -> impl Iterator<Item = Id> {
        (0..self.units.len()).flat_map(|unit| self.ids(unit))
    }

    pub(super) fn item(&self, id: Id) -> &Item {
        &self.units[id.unit].file.items[id.index]
    }

    pub(super) fn state(&self, id: Id) -> &State {
        &self.units[id.unit].states[id.index]
    }

    /// Works out a part of an item's state when `used` first asks for it.
    pub(super) fn once<T>(
        &self,
        sink: &mut Sink,
        id: Id,
        used: Span,
        part: fn(&State) -> &OnceCell<Option<Box<T>>>,
        work: impl FnOnce(&mut Sink) -> Option<T>,
    ) -> Option<&T> {
        let (item, state) = (self.item(id), self.state(id));
        if let Some(known) = part(state).get() {
            return known.as_deref();
        }
        if state.broken.get() {
            return None;
        }
        if state.active.replace(true) {
            sink.error(used, format!("{} `{}` is defined in terms of itself", item.keyword(), item.name))
                .help("a parameter can name its own type or attribute, but without arguments or a default");
            return None;
        }
        let result = work(sink).map(Box::new);
        state.active.set(false);
        part(state).get_or_init(|| result).as_deref()
    }

    /// Whether an earlier item has this one's name.
    pub(super) fn is_duplicate(&self, id: Id) -> bool {
        let item = self.item(id);
        self.declared(id.unit, Namespace::of(item), &item.name.text) != Some(id)
    }

    pub(super) fn item_ref(&self, id: Id) -> ItemRef {
        ItemRef {
            route: self.units[id.unit].route.clone(),
            number: id.index,
            rust_name: names::rust_name(self.item(id)),
        }
    }

    pub(super) fn id_of(&self, item: &ItemRef) -> Id {
        let unit = self.units.iter().position(|unit| unit.route == item.route);
        Id {
            unit: unit.unwrap_or(0),
            index: item.number,
        }
    }

    /// The name of an op, type or attribute in MLIR's text, with its dialect.
    pub(super) fn full_name(&self, id: Id) -> String {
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
    pub(super) fn peek(&self, namespace: Namespace, path: &Path) -> Option<Id> {
        self.searched(path)
            .find_map(|unit| self.declared(unit, namespace, &path.name.text))
    }

    /// The item that a path means, or `Some(None)` if it can only be a built-in.
    pub(super) fn find(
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
    pub(super) fn candidates(
        &self,
        namespace: Namespace,
        path: &Path,
    ) -> impl Iterator<Item = &str> {
        self.searched(path)
            .flat_map(move |unit| self.units[unit].names[namespace as usize].keys())
            .map(String::as_str)
    }

    /// Reports that nothing has this name, unless an earlier error may have hidden it.
    pub(super) fn unknown<'s>(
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
