//! The state in which one constraint, term or literal is resolved.
//!
//! Invariant: a method that gives `None` has reported why, or the cause was reported before; and
//! recursion goes through [`Resolver::descend`], so it stays within the limits.

use super::scope::Scope;
use super::world::World;
use crate::limits::MAX_EXPANSION_DEPTH;
use crate::model::ItemRef;
use crate::resolve::expand::Budget;
use crate::sink::Sink;
use crate::syntax::ast::{Expr, Span};

/// Resolves one constraint, term or literal.
pub(crate) struct Resolver<'a> {
    pub world: &'a World,
    pub sink: &'a mut Sink,
    /// The op, type or attribute that it belongs to.
    pub scope: Option<&'a Scope<'a>>,
    pub budget: Budget,
    deepest: usize,
    /// The named constraint that `hook` means here.
    pub hook: Option<ItemRef>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        world: &'a World,
        sink: &'a mut Sink,
        scope: Option<&'a Scope<'a>>,
        root: Span,
    ) -> Self {
        Resolver {
            world,
            sink,
            scope,
            budget: Budget::new(root),
            deepest: world.depth.get(),
            hook: None,
        }
    }

    /// Takes so many parts and levels of the limits.
    pub fn spend(&mut self, parts: usize, height: usize) -> Option<()> {
        let depth = self.world.depth.get() + height;
        self.deepest = self.deepest.max(depth);
        self.budget
            .spend(self.sink, parts, depth, MAX_EXPANSION_DEPTH)
    }

    /// Runs `resolve` one level down, unless that is past a limit.
    pub fn descend<T>(&mut self, resolve: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.spend(1, 1)?;
        let depth = self.world.depth.replace(self.world.depth.get() + 1);
        let result = resolve(self);
        self.world.depth.set(depth);
        result
    }

    /// Resolves every part, so that each mistake is reported, before giving up.
    pub fn each<T>(
        &mut self,
        parts: &[Expr],
        mut resolve: impl FnMut(&mut Self, usize, &Expr) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut results = Vec::with_capacity(parts.len());
        for (index, part) in parts.iter().enumerate() {
            results.extend(resolve(self, index, part));
        }
        (results.len() == parts.len()).then_some(results)
    }

    /// Reports that something else must stand here.
    pub fn expected<T>(&mut self, what: &str, found: &Expr) -> Option<T> {
        if !found.is_error() {
            self.sink
                .error(found.span, format!("expected {what}, found `{found}`"));
        }
        None
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget.exhausted
    }

    /// How many parts and levels have been resolved so far.
    pub fn cost(&self) -> (usize, usize) {
        (self.budget.used(), self.deepest - self.world.depth.get())
    }
}
