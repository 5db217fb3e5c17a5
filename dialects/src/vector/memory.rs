//! The rules of the ops that move vectors to and from memory, and the syntax of transfers.

use std::iter::zip;

use ods_ir::hooks::{CustomSyntax, Effects, Verify};
use ods_ir::meaning::{Effect, EffectKind, EffectTarget};
use ods_ir::syntax::{CustomParser, CustomPrinter, ParseResult, TokenKind};
use ods_ir::{AffineExpr, AffineExprKind, AffineMap, Attribute, Context, Ir, OpId, Type, Value};

use super::*;
use crate::memref::layout::{Strides, space};
use crate::support::{are_distinct_below, element, map, result_dimensions, shape};

fn verify_adjacent(ir: &Ir, op: OpId, base: Value, value: Value) -> Verdict {
    let (ty, own) = (ir.type_of(value), element(ir, base));
    let is_dense = Strides::of(ir, ir.type_of(base))
        .is_some_and(|strides| strides.steps.last().is_none_or(|&step| step == 1));
    let is_single = sizes(ir, value).iter().all(|&size| size == Size::ONE);
    ensure!(
        ir,
        op,
        is_dense || is_single,
        "needs a memref whose last stride is 1"
    );
    ensure!(
        ir,
        op,
        shape(ir, value).len() <= shape(ir, base).len(),
        "needs a memref of at least the vector's rank"
    );
    ensure!(
        ir,
        op,
        own == ty || own == element(ir, value),
        "cannot move a '{}' to or from elements of type '{}'",
        ty.display(ir),
        own.display(ir)
    );
    Ok(())
}

impl Verify for LoadOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_adjacent(ir, self.id(), self.base(ir), self.result(ir))
    }
}

impl Verify for StoreOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_adjacent(ir, self.id(), self.base(ir), self.value_to_store(ir))
    }
}

impl Verify for TypeCastOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let [from, to] = [self.memref(ir), self.result(ir)].map(|buffer| {
            let (ty, inner) = (ir.type_of(buffer), element(ir, buffer));
            let is_dense = Strides::of(ir, ty)
                == Strides::of(ir, Type::memref(ir, shape(ir, buffer), inner, None, None));
            let scalar = inner
                .element_type(ir)
                .filter(|_| inner.is_vector(ir))
                .unwrap_or(inner);
            let sizes = [
                shape(ir, buffer),
                inner
                    .shape(ir)
                    .filter(|_| inner.is_vector(ir))
                    .unwrap_or_default(),
            ]
            .concat();
            is_dense.then_some((sizes, scalar, space(ir, ty)))
        });
        ensure!(
            ir,
            self,
            from.is_some() && to.is_some(),
            "needs memrefs in row-major order"
        );
        ensure!(
            ir,
            self,
            from == to,
            "cannot change the scalars, their sizes or their memory space"
        );
        Ok(())
    }
}

impl Verify for PrintOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let is_plain =
            self.source(ir).is_none() && self.punctuation(ir).value(ir) == Separator::Newline;
        ensure!(
            ir,
            self,
            is_plain || self.string_literal(ir).is_none(),
            "prints a string with no value and no punctuation"
        );
        Ok(())
    }
}

/// The type of a transfer's mask: the sizes that do not repeat, in the order of the base's dimensions.
pub(super) fn transfer_mask(ctx: &Context, permutation: Attribute, ty: Type) -> Option<Type> {
    let dimensions = result_dimensions(ctx, permutation.as_affine_map(ctx)?);
    let mut lanes = Vec::from_iter(
        zip(dimensions, sizes_of(ctx, ty)).filter_map(|(at, size)| Some((at?, size))),
    );
    lanes.sort_by_key(|lane| lane.0);
    let mut sizes = Vec::from_iter(lanes.into_iter().map(|lane| lane.1));
    sizes.extend(sizes.is_empty().then_some(Size::ONE));
    Some(vector(ctx, &sizes, Type::I1))
}

/// How many dimensions of a transfer's vector are not those of one element of its base.
fn transfer_rank(ctx: &Context, base: Type, ty: Type) -> Option<usize> {
    sizes_of(ctx, ty)
        .len()
        .checked_sub(sizes_of(ctx, base.element_type(ctx)?).len())
}

/// The map to the last dimensions of the base, in order.
fn innermost(ctx: &Context, base: Type, ty: Type) -> Option<Attribute> {
    let dimensions = base.shape(ctx)?.len() as u32;
    let first = dimensions.checked_sub(transfer_rank(ctx, base, ty)? as u32)?;
    let results = (first..dimensions)
        .map(|at| AffineExpr::dimension(ctx, at))
        .collect();
    Some(Attribute::affine_map(
        ctx,
        AffineMap {
            dimensions,
            symbols: 0,
            results,
        },
    ))
}

struct Transfer<'a> {
    base: Value,
    value: Value,
    permutation: Attribute,
    mask: Option<Value>,
    in_bounds: &'a [Attribute],
    may_repeat: bool,
}

impl Transfer<'_> {
    fn verify(self, ir: &Ir, op: OpId) -> Verdict {
        let (ty, own, map) = (
            ir.type_of(self.value),
            element(ir, self.base),
            map(ir, self.permutation),
        );
        let row = |ty: Type| {
            let scalar = ty
                .element_type(ir)
                .filter(|_| ty.is_vector(ir))
                .unwrap_or(ty);
            Some(
                bits(ir, scalar)?
                    * sizes_of(ir, ty)
                        .last()
                        .map_or(1, |size| i128::from(size.count)),
            )
        };
        let is_whole = row(ty)
            .zip(row(own))
            .is_none_or(|(row, one)| row.checked_rem(one).is_none_or(|rest| rest == 0));
        ensure!(
            ir,
            op,
            is_whole,
            "needs rows that hold a whole number of '{}'",
            own.display(ir)
        );
        let Some(rank) = transfer_rank(ir, ir.type_of(self.base), ty) else {
            return Err(ir.op_error(
                op,
                "needs a vector of at least the rank of the base's elements",
            ));
        };
        let inputs = shape(ir, self.base).len();
        ensure!(
            ir,
            op,
            (map.dimensions as usize, map.symbols, map.results.len()) == (inputs, 0, rank),
            "needs a 'permutation_map' from {inputs} dimensions to {rank}"
        );
        let picked = Vec::from_iter(result_dimensions(ir, map).into_iter().flatten());
        let repeats = map
            .results
            .iter()
            .filter(|result| self.may_repeat && result.kind(ir) == AffineExprKind::Constant(0));
        ensure!(
            ir,
            op,
            picked.len() + repeats.count() == rank && are_distinct_below(picked, inputs),
            "needs a 'permutation_map' whose results are different dimensions{}",
            if self.may_repeat { ", or 0" } else { "" }
        );
        ensure!(
            ir,
            op,
            self.in_bounds.len() == rank,
            "needs {rank} members in 'in_bounds'"
        );
        ensure!(
            ir,
            op,
            self.mask.is_none() || !own.is_vector(ir),
            "cannot mask elements that are vectors"
        );
        let mask = self.mask.zip(transfer_mask(ir, self.permutation, ty));
        mask.map_or(Ok(()), |(mask, wanted)| {
            verify_type(ir, op, "a mask", mask, wanted)
        })
    }
}

macro_rules! transfers {
    ($($op:ident: $kind:ident $value:ident),*) => {$(
        impl Verify for $op {
            fn verify(self, ir: &Ir) -> Verdict {
                let transfer = Transfer {
                    base: self.base(ir),
                    value: self.$value(ir),
                    permutation: self.permutation_map(ir),
                    mask: self.mask(ir),
                    in_bounds: self.in_bounds(ir),
                    may_repeat: EffectKind::$kind == EffectKind::Read,
                };
                transfer.verify(ir, self.id())
            }
        }

        impl Effects for $op {
            fn effects(self, ir: &Ir, effects: &mut Vec<Effect>) {
                if ir.type_of(self.base(ir)).is_memref(ir) {
                    effects.push(Effect::new(EffectKind::$kind, EffectTarget::Value(self.base(ir))));
                }
            }
        }
    )*};
}

transfers!(TransferReadOp: Read vector, TransferWriteOp: Write value_to_store);

// The directive's arguments. The two types are those of the base and the vector, in either order.
const TYPES: [usize; 2] = [0, 1];
const PERMUTATION: usize = 2;
const IN_BOUNDS: usize = 3;
const MASK: usize = 4;

fn base_and_vector(ctx: &Context, [first, second]: [Type; 2]) -> (Type, Type) {
    if first.is_vector(ctx) {
        (second, first)
    } else {
        (first, second)
    }
}

/// The dictionary and the two types, from which the rest follows unless the dictionary has it.
impl CustomSyntax for TransferTypes {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        parser.parse_dictionary()?;
        parser.expect(TokenKind::Colon)?;
        let (ctx, offset, first) = (parser.context(), parser.offset(), parser.parse_type()?);
        parser.expect(TokenKind::Comma)?;
        let types = [first, parser.parse_type()?];
        zip(TYPES, types).for_each(|(argument, ty)| parser.push_type(argument, ty));
        let (base, ty) = base_and_vector(ctx, types);

        let written = parser.attribute(PERMUTATION);
        // A base of rank 0 has no dimension for the one lane to run along.
        let repeated = || {
            let map = AffineMap {
                dimensions: 0,
                symbols: 0,
                results: vec![AffineExpr::constant(ctx, 0)],
            };
            (base.shape(ctx)?.is_empty() && ty.shape(ctx)? == [1])
                .then(|| Attribute::affine_map(ctx, map))
        };
        let permutation = written
            .or_else(|| innermost(ctx, base, ty))
            .or_else(repeated);
        let Some((permutation, map)) =
            permutation.and_then(|map| Some((map, map.as_affine_map(ctx)?)))
        else {
            return Err(parser.error_at(
                offset,
                "expected an affine map as 'permutation_map', which these types do not imply",
            ));
        };
        if written.is_none() {
            parser.set_attribute(PERMUTATION, permutation)?;
        }
        if parser.attribute(IN_BOUNDS).is_none() {
            parser.set_attribute(
                IN_BOUNDS,
                Attribute::array(ctx, &vec![Attribute::FALSE; map.results.len()]),
            )?;
        }
        if let Some(mask) =
            transfer_mask(ctx, permutation, ty).filter(|_| parser.operand_count(MASK) > 0)
        {
            parser.push_type(MASK, mask);
        }
        Ok(())
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let fields = printer.fields();
        let (ctx, types) = (
            fields.context(),
            TYPES.map(|argument| fields.types(argument)[0]),
        );
        let ((base, ty), mut shown) = (base_and_vector(ctx, types), Vec::new());
        let promises = fields
            .attribute(IN_BOUNDS)
            .and_then(|list| list.as_array(ctx));
        shown.extend(
            promises
                .unwrap_or_default()
                .contains(&Attribute::TRUE)
                .then_some(IN_BOUNDS),
        );
        shown.extend(
            (fields.attribute(PERMUTATION) != innermost(ctx, base, ty)).then_some(PERMUTATION),
        );
        printer.print_dictionary(&shown);
        for (before, ty) in zip([" : ", ", "], types) {
            printer.write(before);
            printer.print_type(ty);
        }
    }
}
