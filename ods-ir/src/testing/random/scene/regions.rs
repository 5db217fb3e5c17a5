//! Builds an op's regions, their terminators and its successors.

use super::*;

impl<'c> Scene<'c> {
    pub(super) fn region(
        &mut self,
        holder: &'c str,
        plan: &RegionPlan,
        mut guests: &[&'c str],
    ) -> Option<RegionId> {
        let (region, definition) = (self.ir.create_region(), self.definition(holder));
        let most = if definition.traits.contains(&BuiltinTrait::SingleBlock) {
            1
        } else {
            usize::MAX
        };
        for index in 0..plan.blocks.max(usize::from(!guests.is_empty())).min(most) {
            let arguments = if index == 0 {
                plan.arguments.clone()
            } else {
                self.maker.any_types()
            };
            let block = self.ir.add_block(region, &arguments, Location::UNKNOWN);
            let values = self.ir.arguments(block).to_vec();
            self.frames.push(Frame {
                block,
                holder,
                traits: Traits::of(&definition.traits),
                values,
            });
            if !guests.is_empty() {
                if !self.guest(std::mem::take(&mut guests), Some(&plan.yields))? {
                    self.terminate(holder, &plan.yields)?;
                }
            } else if plan.is_wrapped {
                let inner = self.append(
                    "test.wrapped",
                    &Pieces {
                        results: plan.yields.clone(),
                        ..Pieces::default()
                    },
                )?;
                let operands = self.ir.results(inner).to_vec();
                self.append(
                    definition.layout.terminator.as_ref()?,
                    &Pieces {
                        operands,
                        ..Pieces::default()
                    },
                )?;
            } else {
                self.add_follower();
                self.terminate(holder, &plan.yields)?;
            }
            self.frames.pop();
        }
        Some(region)
    }

    pub(super) fn terminate(&mut self, holder: &'c str, yields: &[Type]) -> Option<()> {
        let definition = self.definition(holder);
        if definition.traits.contains(&BuiltinTrait::NoTerminator) {
            return Some(());
        }
        let ends = |op: &OpDefinition| {
            op.traits.contains(&BuiltinTrait::Terminator) && op.layout.successors.is_empty()
        };
        let dedicated = self
            .maker
            .op_where(|op| ends(op) && names_parent(op, holder));
        let general = self
            .maker
            .op_where(|op| ends(op) && op.layout.parents.is_empty());
        let chosen = dedicated
            .filter(|_| self.maker.dice.chance(90))
            .or(general.filter(|_| self.maker.dice.chance(70)));
        let name = definition
            .layout
            .terminator
            .as_deref()
            .or(chosen.map(|op| &*op.name))
            .unwrap_or("test.end");
        if std::ptr::eq(self.definition(name), &*HOST) {
            let operands = yields
                .iter()
                .map(|&ty| self.value(ty))
                .collect::<Option<_>>()?;
            self.append(
                name,
                &Pieces {
                    operands,
                    ..Pieces::default()
                },
            )?;
        } else {
            self.build(
                name,
                Request {
                    yields: Some(yields),
                    ..Request::default()
                },
            )?;
        }
        Some(())
    }

    /// A new block in the current region, which takes what the op forwards to it.
    pub(super) fn successor(&mut self, plan: &Plan<'c>, index: usize) -> Option<BlockId> {
        let layout = plan.layout;
        let position = index.min(layout.successors.len() - 1);
        let operands = plan.types(Side::Operands);
        let types = match layout.successors[position].forwards {
            Some(operand) => match (
                layout.operands[operand].arity,
                &plan.operands[operand].types,
            ) {
                (Arity::Groups(sizes), types) => {
                    let sizes = plan.attributes[sizes]?.as_i32_array(plan.env.ctx)?;
                    let (before, after) = sizes.split_at_checked(index - position)?;
                    &types[before.iter().sum::<i32>() as usize..][..*after.first()? as usize]
                }
                (_, types) => &types[..],
            },
            None => self.maker.dice.pick([&[][..], &operands[..]]),
        };
        let region = self.ir.block_parent_region(self.frames.last()?.block)?;
        let block = self.ir.add_block(region, types, Location::UNKNOWN);
        let end = self
            .ir
            .create_op(NewOp::new(plan.env.ctx.intern_op_name("test.end")));
        self.ir.append_op(block, end);
        Some(block)
    }
}
