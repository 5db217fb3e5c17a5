//! Breaks one op of a scene, or its text, in one place, so that checks late in a verifier meet bad input too.
//!
//! Invariant: the result is IR that the generic form could have given.

use super::dice::Dice;
use super::maker::Maker;
use super::scene::Pieces;
use crate::{Attribute, BlockId, Ir, Location, NewOp, Type};

/// One fault that waits for its op.
pub(super) struct Damage {
    dice: Option<Dice>,
    /// Whether it may strike another op than the one under test, whose hooks may read that op.
    strays: bool,
}

impl Damage {
    pub(super) fn new(mut dice: Dice) -> Self {
        Self {
            strays: dice.chance(40),
            dice: Some(dice),
        }
    }

    /// Perhaps changes an op that is about to be appended to `block`.
    pub(super) fn visit(
        &mut self,
        maker: &mut Maker<'_>,
        ir: &mut Ir,
        block: BlockId,
        op: &mut Pieces,
        is_subject: bool,
    ) {
        let Some(mut dice) = self
            .dice
            .take_if(|dice| is_subject || self.strays && dice.chance(50))
        else {
            return;
        };
        // The rest of the scene must come out as it did without the fault.
        std::mem::swap(&mut maker.dice, &mut dice);
        let recent = maker.recent.len();
        while strike(maker, ir, block, op).is_none() {}
        maker.recent.truncate(recent);
        maker.dice = dice;
    }
}

/// Gives `None` if the fault that it drew does not apply to this op.
fn strike(maker: &mut Maker<'_>, ir: &mut Ir, block: BlockId, op: &mut Pieces) -> Option<()> {
    let ctx = maker.ctx;
    let (ty, position) = (maker.fresh_type(&[])?, maker.dice.below(60));
    let place = |length: usize| position.checked_rem(length);
    let entry = place(op.regions.len()).and_then(|index| ir.entry_block(op.regions[index]));
    match maker.dice.below(16) {
        0 => drop(op.operands.remove(place(op.operands.len())?)),
        1 => op.operands.push(new_value(ir, block, ty)),
        2 | 3 => {
            let index = place(op.operands.len())?;
            op.operands[index] = new_value(ir, block, ty);
        }
        4 => drop(op.results.remove(place(op.results.len())?)),
        5 => op.results.push(ty),
        6 | 7 => *place(op.results.len()).map(|index| &mut op.results[index])? = ty,
        8 => drop(op.attributes.remove(place(op.attributes.len())?)),
        9 | 10 => {
            let value = &mut place(op.attributes.len())
                .map(|index| &mut op.attributes[index])?
                .value;
            *value = match (value.as_i32_array(ctx), value.ty(ctx)) {
                (Some(sizes), _) if maker.dice.chance(80) => {
                    let count = maker
                        .dice
                        .pick([sizes.len(), sizes.len(), sizes.len() + 1, 0]);
                    let sizes: Vec<_> = (0..count)
                        .map(|_| maker.dice.pick([0, 1, 2, -1, i32::MAX]))
                        .collect();
                    Attribute::i32_array(ctx, &sizes)
                }
                (_, Some(ty)) if maker.dice.chance(60) => maker.value_of_type(ty)?,
                _ => maker.attribute(&[])?,
            };
        }
        11 => drop(op.successors.pop()?),
        12 => {
            let index = place(op.regions.len() + 1)?;
            if let Some(&region) = op.regions.get(index) {
                let blocks: Vec<_> = ir.blocks(region).collect();
                ir.try_erase(&[], &blocks).ok()?;
                op.regions.truncate(
                    op.regions.len() - usize::from(index + 1 == op.regions.len() && position < 30),
                );
            } else {
                op.regions.push(ir.create_region());
            }
        }
        13 => match ir.arguments(entry?).last() {
            Some(&argument) if position < 20 => ir.set_type(argument, ty),
            Some(&argument) if position < 40 && !ir.is_used(argument) => {
                ir.retain_arguments(entry?, |_, other| other != argument);
            }
            _ => drop(ir.add_argument(entry?, ty, Location::UNKNOWN)),
        },
        14 => ir.try_erase(&[ir.last_op(entry?)?], &[]).ok()?,
        _ => drop(ir.add_block(op.regions[place(op.regions.len())?], &[], Location::UNKNOWN)),
    }
    Some(())
}

fn new_value(ir: &mut Ir, block: BlockId, ty: Type) -> crate::Value {
    let op =
        ir.create_op(NewOp::new(ir.context().intern_op_name("test.value")).result_types(&[ty]));
    ir.append_op(block, op);
    ir.results(op)[0]
}

/// Drops, repeats or replaces one word or sign, on a line that has `needle` if there is one.
pub(super) fn garble(dice: &mut Dice, text: &str, needle: &str) -> String {
    let start = text.rfind(needle).unwrap_or(0);
    let end = text[start..]
        .find('\n')
        .map_or(text.len(), |length| start + length);
    let is_word = |c: char| c.is_alphanumeric() || "%^@#!_.".contains(c);
    let mut pieces: Vec<&str> = Vec::new();
    let mut rest = &text[start..end];
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let piece;
        (piece, rest) = rest.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
    }
    let signs: Vec<_> = (0..pieces.len())
        .filter(|&index| pieces[index] != " ")
        .collect();
    if let (Some(&index), Some(&other)) = (dice.choose(&signs), dice.choose(&signs)) {
        match dice.below(4) {
            0 => pieces[index] = "",
            1 => pieces[index] = pieces[other],
            2 => drop(pieces.drain(index.min(other)..index.max(other))),
            _ => drop(pieces.splice(index..=index, [pieces[index], ", ", pieces[index]])),
        }
    }
    [&text[..start], &pieces.concat(), &text[end..]].concat()
}
