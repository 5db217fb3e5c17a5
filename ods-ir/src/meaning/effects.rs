//! Lists an op's effects, and decides from them whether it may be erased, merged or hoisted.
//!
//! Invariant: anything may alias, so a decision never depends on what an effect acts on, unless that
//! is a result which the op itself allocates.

use ods_program::{Access, Affected, Field};

use crate::engine::{field_attribute, field_values};
use crate::{Attribute, Identifier, Ir, OpId, Order, Traits, Value};

/// Something that an op does beside computing its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    /// What it does.
    pub kind: EffectKind,
    /// What it acts on.
    pub target: EffectTarget,
}

/// What an [`Effect`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EffectKind {
    /// The op's outcome depends on the target's state.
    Read,
    /// The op changes the target's state.
    Write,
    /// The op brings the target into being.
    Allocate,
    /// The op ends the target's life.
    Free,
}

/// What an [`Effect`] acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EffectTarget {
    /// What a value refers to.
    Value(Value),
    /// What an attribute names, such as a global.
    Attribute(Attribute),
    /// A spec's `resource`, by a name such as `wire.Console`.
    Resource(Identifier),
    /// Something that has no name.
    Anything,
}

impl Effect {
    /// The effects of an op that may do anything.
    pub const ANY: [Self; 4] = [
        Self::new(EffectKind::Read, EffectTarget::Anything),
        Self::new(EffectKind::Write, EffectTarget::Anything),
        Self::new(EffectKind::Allocate, EffectTarget::Anything),
        Self::new(EffectKind::Free, EffectTarget::Anything),
    ];

    /// The effect of this kind on this target.
    pub const fn new(kind: EffectKind, target: EffectTarget) -> Self {
        Self { kind, target }
    }

    fn changes_state(self) -> bool {
        matches!(self.kind, EffectKind::Write | EffectKind::Free)
    }
}

impl Ir {
    /// Whether `accept` passes each effect of the op itself. `None` if they are unknown.
    #[inline]
    fn all_own_effects(
        &self,
        op: OpId,
        accept: &mut impl FnMut(OpId, Effect) -> bool,
    ) -> Option<bool> {
        let traits = self.traits(op);
        if traits.contains(Traits::NO_MEMORY_EFFECT) {
            return Some(true);
        }
        let definition = self.definition(op)?;
        if definition.effects.is_empty() && definition.code.effects.is_none() {
            return traits
                .contains(Traits::RECURSIVE_MEMORY_EFFECTS)
                .then_some(true);
        }
        Some(
            self.listed_effects(op)?
                .into_iter()
                .all(|effect| accept(op, effect)),
        )
    }

    fn listed_effects(&self, op: OpId) -> Option<smallvec::SmallVec<[Effect; 4]>> {
        let definition = self.definition(op)?;
        let mut effects = smallvec::SmallVec::new();
        for listed in &definition.effects {
            let kind = match listed.access {
                Access::Read => EffectKind::Read,
                Access::Write => EffectKind::Write,
                Access::Allocate => EffectKind::Allocate,
                Access::Free => EffectKind::Free,
            };
            let mut add = |target| effects.push(Effect::new(kind, target));
            match &listed.target {
                Affected::Field(Field::Attribute(index)) => {
                    let named = field_attribute(self, op, *index);
                    named.map(EffectTarget::Attribute).into_iter().for_each(add);
                }
                Affected::Field(field) => {
                    let values = field_values(self, op, *field).iter().copied();
                    values.map(EffectTarget::Value).for_each(add);
                }
                Affected::Resource(name) => add(EffectTarget::Resource(self.identifier(name))),
                Affected::Anything => add(EffectTarget::Anything),
            }
        }
        if let Some(hook) = definition.code.effects {
            let mut more = self.is_well_formed(op).then(Vec::new)?;
            hook(self, op, &mut more);
            effects.extend(more);
        }
        Some(effects)
    }

    /// Whether the op's effects, with those that it takes from nested ops, are known and all pass.
    #[inline]
    fn all_effects(&self, op: OpId, mut accept: impl FnMut(OpId, Effect) -> bool) -> bool {
        if self.regions(op).is_empty() {
            return self.all_own_effects(op, &mut accept) == Some(true);
        }
        self.all_that_run(op, |op| self.all_own_effects(op, &mut accept) == Some(true))
    }

    /// Tests the op, and the nested ops whose effects count as its own.
    fn all_that_run(&self, op: OpId, mut test: impl FnMut(OpId) -> bool) -> bool {
        let mut walk = self.walk(op, Order::Pre);
        while let Some(op) = walk.next() {
            if !test(op) {
                return false;
            }
            if !self.has_traits(op, Traits::RECURSIVE_MEMORY_EFFECTS) {
                walk.skip_nested();
            }
        }
        true
    }

    /// The op's effects, with those of the ops in it if it is `RecursivelyPure` or has
    /// `RecursiveMemoryEffects`. `None` if it may do anything.
    pub fn effects(&self, op: OpId) -> Option<Vec<Effect>> {
        let mut effects = Vec::new();
        let are_known = self.all_effects(op, |_, effect| {
            effects.push(effect);
            true
        });
        are_known.then_some(effects)
    }

    /// Whether the op has no effects. It may still trap: see [`Ir::is_speculatable`].
    pub fn is_pure(&self, op: OpId) -> bool {
        self.all_effects(op, |_, _| false)
    }

    /// Whether the op may write or free anything, so that two reads around it may differ.
    pub fn may_write(&self, op: OpId) -> bool {
        !self.all_effects(op, |_, effect| !effect.changes_state())
    }

    /// The same for the op alone, without the ops in it.
    pub(crate) fn may_write_itself(&self, op: OpId) -> bool {
        self.all_own_effects(op, &mut |_, effect| !effect.changes_state()) != Some(true)
    }

    /// Whether the op has no effects but reads.
    pub(crate) fn only_reads(&self, op: OpId) -> bool {
        self.all_effects(op, |_, effect| effect.kind == EffectKind::Read)
    }

    /// Whether the op may run where it did not run before: it has no effects, never traps, and
    /// always ends.
    pub fn is_speculatable(&self, op: OpId) -> bool {
        self.all_that_run(op, |op| self.is_speculatable_itself(op))
    }

    fn is_speculatable_itself(&self, op: OpId) -> bool {
        self.all_own_effects(op, &mut |_, _| false) == Some(true)
            && match self.definition(op).and_then(|found| found.code.speculate) {
                Some(hook) => self.is_well_formed(op) && hook(self, op),
                None => {
                    self.has_traits(op, Traits::PURE)
                        || self.has_traits(op, Traits::RECURSIVELY_PURE)
                }
            }
    }

    /// Whether leaving out an effect of `op` cannot be noticed.
    fn is_unobservable(&self, op: OpId, effect: Effect) -> bool {
        match (effect.kind, effect.target) {
            (EffectKind::Read, _) => true,
            (EffectKind::Allocate, EffectTarget::Value(value)) => {
                self.defining_op(value) == Some(op)
            }
            (EffectKind::Allocate | EffectKind::Write | EffectKind::Free, _) => false,
        }
    }

    /// Whether the op could be erased if nothing used its results: it only reads, or allocates its
    /// own results, and is neither a terminator nor a symbol.
    pub fn is_erasable(&self, op: OpId) -> bool {
        let traits = self.traits(op);
        !traits.contains(Traits::TERMINATOR)
            && !traits.contains(Traits::SYMBOL)
            && self.all_effects(op, |op, effect| self.is_unobservable(op, effect))
    }

    /// Whether the op [is erasable](Ir::is_erasable), and nothing uses its results.
    #[inline]
    pub fn is_dead(&self, op: OpId) -> bool {
        !self.results(op).iter().any(|&result| self.is_used(result)) && self.is_erasable(op)
    }
}
