//! The specs of one run, with what has been worked out about their items.
//!
//! Invariant: each part of an item is worked out once, when it is first needed, so the order of
//! items is free.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;

use super::constraints::named::Expansion;
use super::items::enums::Enumeration;
use super::scope::Definition;
use crate::resolve::specs::{Id, Specs};
use crate::sink::Sink;
use crate::syntax::ast::Span;

/// What is known of an item. `None` inside has been reported.
#[derive(Default)]
pub(crate) struct State {
    /// Whether it is being worked out now.
    active: Cell<bool>,
    pub constraint: OnceCell<Option<Box<Expansion>>>,
    pub definition: OnceCell<Option<Box<Definition>>>,
    pub enumeration: OnceCell<Option<Box<Enumeration>>>,
    pub terminator: OnceCell<Option<bool>>,
    pub has_region: OnceCell<Option<bool>>,
}

/// The specs, and a [`State`] for each of their items.
pub(crate) struct World {
    specs: Specs,
    states: Vec<Vec<State>>,
    /// How many levels of constraints, terms and definitions are being resolved now.
    pub depth: Cell<usize>,
}

impl Deref for World {
    type Target = Specs;

    fn deref(&self) -> &Specs {
        &self.specs
    }
}

impl World {
    pub fn new(specs: Specs) -> Self {
        let states = |unit| specs.ids(unit).map(|_| State::default()).collect();
        Self {
            states: (0..specs.units.len()).map(states).collect(),
            specs,
            depth: Cell::new(0),
        }
    }

    pub fn state(&self, id: Id) -> &State {
        &self.states[id.unit][id.index]
    }

    /// Works out a part of an item's state when `used` first asks for it.
    pub fn once<T>(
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
        if self.broken(id).get() {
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
}
