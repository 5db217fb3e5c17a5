//! The pass `reconcile-unrealized-casts`.
//!
//! Invariant: the casts form trees, in which a child casts exactly the results of its parent. Each
//! tree is walked once, with a table of the types on the way down.

use hashbrown::HashMap;

use super::Pass;
use crate::builtin::UnrealizedConversionCastOp as Cast;
use crate::{Diagnostics, Ir, OpId, Order, SideTable, Type, Value};

/// Replaces each `unrealized_conversion_cast` whose chain of casts leads back to the same types by
/// the values that had them, and erases the casts that are then unused.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReconcileUnrealizedCasts;

impl Pass for ReconcileUnrealizedCasts {
    fn name(&self) -> &'static str {
        "reconcile-unrealized-casts"
    }

    fn description(&self) -> &'static str {
        "Remove the unrealized casts that undo each other or are unused"
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(*self))
    }

    fn run(&mut self, ir: &mut Ir, root: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let casts = ir
            .walk(root, Order::Pre)
            .skip(1)
            .filter(|&op| ir.is::<Cast>(op));
        let casts = Vec::from_iter(casts);
        let mut children: SideTable<OpId, Vec<OpId>> =
            casts.iter().map(|&op| (op, Vec::new())).collect();
        let mut steps = Vec::new();
        for &cast in &casts {
            let parent = ir
                .operands(cast)
                .first()
                .and_then(|&value| ir.defining_op(value));
            let parent = parent.filter(|&parent| ir.results(parent) == ir.operands(cast));
            match parent.and_then(|parent| children.get_mut(parent)) {
                Some(siblings) => siblings.push(cast),
                None => steps.push(Step::Start(cast)),
            }
        }
        replace_round_trips(ir, &children, steps);

        let mut pending = casts;
        while let Some(cast) = pending.pop() {
            if !ir.is_erased(cast) && children.contains(cast) && ir.is_dead(cast) {
                pending.extend(
                    ir.operands(cast)
                        .iter()
                        .filter_map(|&value| ir.defining_op(value)),
                );
                ir.erase_op(cast);
            }
        }
        Ok(())
    }
}

enum Step {
    /// Starts a tree at this cast.
    Start(OpId),
    Enter(OpId),
    /// Forgets the values of these types.
    Leave(Vec<Type>),
}

fn replace_round_trips(ir: &mut Ir, children: &SideTable<OpId, Vec<OpId>>, mut steps: Vec<Step>) {
    let mut earliest: HashMap<Vec<Type>, Vec<Value>> = HashMap::new();
    while let Some(step) = steps.pop() {
        match step {
            Step::Start(cast) => {
                let types = ir.types_of(ir.operands(cast));
                earliest.insert(types.clone(), ir.operands(cast).to_vec());
                steps.extend([Step::Leave(types), Step::Enter(cast)]);
            }
            Step::Enter(cast) => {
                let (results, types) = (ir.results(cast).to_vec(), ir.types_of(ir.results(cast)));
                match earliest.get(&types) {
                    Some(values) => (results.into_iter().zip(values))
                        .for_each(|(old, &new)| ir.replace_all_uses(old, new)),
                    None => {
                        earliest.insert(types.clone(), results);
                        steps.push(Step::Leave(types));
                    }
                }
                steps.extend(children[cast].iter().copied().map(Step::Enter));
            }
            Step::Leave(types) => _ = earliest.remove(&types),
        }
    }
}
