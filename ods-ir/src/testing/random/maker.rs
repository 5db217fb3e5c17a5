//! The state that all choices of one attempt share.
//!
//! Invariant: an attempt depends on nothing but its dice and its mood, so it can be made again.

use super::dice::Dice;
use crate::core::definition::{DialectDefinition, OpDefinition};
use crate::core::links::Env;
use crate::support::shared::Shared;
use crate::{Context, Type};

/// How often a value is drawn again before its constraint counts as unsatisfiable.
const DRAWS: usize = 12;

/// How deep types and attributes nest by choice. A constraint may force them deeper.
const USUAL_DEPTH: usize = 3;
/// How deep lists have members. A list in the type of an attribute of an op is at four.
const LIST_DEPTH: usize = 5;
const MAX_DEPTH: usize = 10;
/// How many values one attempt may draw, so that it ends however its constraints branch.
const FUEL: usize = 20_000;

/// The leanings of one attempt. A hook often needs many choices to agree, which independent
/// choices would rarely do.
#[derive(Clone, Copy)]
pub(super) struct Mood {
    /// The percentage of types that repeat an earlier one.
    pub(super) reuse: usize,
    /// The percentage of optional and variadic fields that have a member.
    pub(super) fullness: usize,
    /// The percentage of values that are awkward to print.
    pub(super) oddness: usize,
    /// Whether to make the conditions of the custom form true.
    pub(super) fits_form: bool,
    /// Whether operands are defined far out, for parents that are picky about what they hold.
    pub(super) hoists: bool,
    /// The percentage of places that get another op.
    pub(super) company: usize,
}

impl Mood {
    /// An empty op is the easiest to get right and tests the least, so it is the last resort.
    pub(super) fn new(dice: &mut Dice, fullness: usize, is_last_resort: bool) -> Self {
        Self {
            reuse: dice.pick([20, 60, 90, 100]),
            fullness: if is_last_resort {
                dice.pick([0, 30, 60, 100])
            } else {
                fullness
            },
            oddness: dice.pick([0, 20, 60]),
            fits_form: dice.chance(70),
            hoists: dice.chance(60),
            company: dice.pick([0, 30, 70]),
        }
    }
}

/// Makes types, attributes and plans of ops.
pub(super) struct Maker<'c> {
    pub(super) ctx: &'c Context,
    /// The links of the item that is being made.
    pub(super) env: Env<'c>,
    /// The dialect under test, then the others.
    pub(super) dialects: &'c [Shared<DialectDefinition>],
    pub(super) dice: Dice,
    pub(super) mood: Mood,
    /// The types that values were given so far.
    pub(super) recent: Vec<Type>,
    /// Why parameters were last refused.
    pub(super) refusal: String,
    depth: usize,
    fuel: usize,
}

impl<'c> Maker<'c> {
    pub(super) fn new(
        ctx: &'c Context,
        dialects: &'c [Shared<DialectDefinition>],
        dice: Dice,
        mood: Mood,
    ) -> Self {
        Self {
            ctx,
            env: Env::unlinked(ctx),
            fuel: FUEL,
            dialects,
            dice,
            mood,
            recent: Vec::new(),
            refusal: String::new(),
            depth: 0,
        }
    }

    /// Makes something of another dialect.
    pub(super) fn within<T>(&mut self, env: Env<'c>, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.env, env);
        let made = make(self);
        self.env = outer;
        made
    }

    /// Draws a nested value until one comes out.
    pub(super) fn draw<T>(&mut self, mut draw: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        // Retries multiply with depth, so only the outer levels get many.
        self.fuel = self.fuel.checked_sub(1)?;
        let draws = match self.depth {
            0..USUAL_DEPTH => DRAWS >> self.depth,
            USUAL_DEPTH..MAX_DEPTH => 2,
            _ => 0,
        };
        self.depth += 1;
        let found = (0..draws).find_map(|_| draw(self));
        self.depth -= 1;
        found
    }

    pub(super) fn is_deep(&self) -> bool {
        self.depth >= USUAL_DEPTH
    }

    pub(super) fn is_odd(&mut self) -> bool {
        self.dice.chance(self.mood.oddness)
    }

    pub(super) fn is_full(&mut self) -> bool {
        self.depth <= LIST_DEPTH && self.dice.chance(self.mood.fullness)
    }

    /// The length of a list.
    pub(super) fn length(&mut self) -> usize {
        if self.is_full() {
            self.dice.pick([1, 1, 2, 2, 3])
        } else {
            0
        }
    }

    /// A dialect, which is often the one under test.
    pub(super) fn dialect(&mut self) -> &'c DialectDefinition {
        let any = self.dice.below(self.dialects.len());
        &self.dialects[self.dice.pick([0, any])]
    }

    /// An op that passes `test`, more often than not of the dialect under test if that has one.
    pub(super) fn op_where(
        &mut self,
        test: impl Fn(&OpDefinition) -> bool,
    ) -> Option<&'c OpDefinition> {
        let among = |dice: &mut Dice, dialects: &'c [Shared<DialectDefinition>]| {
            let ops = dialects.iter().flat_map(|dialect| &dialect.ops);
            dice.choose(ops.map(|op| &**op).filter(|op| test(op)))
        };
        let own = among(&mut self.dice, &self.dialects[..1]).filter(|_| self.dice.chance(70));
        own.or_else(|| among(&mut self.dice, self.dialects))
    }
}
