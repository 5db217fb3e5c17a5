//! `affine.dma_start`, whose one list of operands divides by the inputs of its three maps.

use ods_ir::hooks::{CustomSyntax, Verify};
use ods_ir::syntax::{CustomFields, CustomParser, CustomPrinter, ParseResult, TokenKind};
use ods_ir::{AffineMap, Attribute, Context, Ir, Type, Value};

use super::verify::verify_inputs;
use super::{AffineDmaOperands, DmaStartOp, DmaWaitOp, input_count};
use crate::memref::dma::{parse_types, print_types};
use crate::support::{Verdict, ensure, map};

/// The operands of a transfer.
pub(super) struct Transfer<'a> {
    /// The source, the target and the tag, each with its map and that map's inputs.
    pub accesses: Vec<(Value, &'a AffineMap, &'a [Value])>,
    /// The number of elements, and any strides.
    pub numbers: &'a [Value],
}

impl<'a> Transfer<'a> {
    fn divide(ctx: &'a Context, mut operands: &'a [Value], maps: [Attribute; 3]) -> Option<Self> {
        let mut accesses = Vec::new();
        for map in maps {
            let (map, &memref) = (map.as_affine_map(ctx)?, operands.split_off_first()?);
            accesses.push((memref, map, operands.split_off(..input_count(map))?));
        }
        matches!(operands.len(), 1 | 3).then_some(Self {
            accesses,
            numbers: operands,
        })
    }

    pub fn of(ir: &'a Ir, op: DmaStartOp) -> Option<Self> {
        Self::divide(
            ir,
            op.operands(ir),
            [op.src_map(ir), op.dst_map(ir), op.tag_map(ir)],
        )
    }

    fn of_fields(fields: &CustomFields<'a>) -> Option<Self> {
        let [source, target, tag] = MAPS.map(|at| fields.attribute(at));
        Self::divide(
            fields.context(),
            fields.values(OPERANDS),
            [source?, target?, tag?],
        )
    }
}

impl Verify for DmaStartOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let Some(transfer) = Transfer::of(ir, self) else {
            let message = "needs a source, a target and a tag, each with the inputs of its map, \
                           then a number of elements, and either two strides or none";
            return Err(ir.op_error(self.id(), message));
        };
        for (memref, map, operands) in transfer.accesses {
            let ty = ir.type_of(memref);
            ensure!(
                ir,
                self,
                ty.is_memref(ir) && ty.shape(ir).is_some(),
                "needs a ranked memref, but has a '{}'",
                ty.display(ir)
            );
            verify_inputs(ir, self.id(), (map.dimensions, map.symbols), operands)?;
        }
        Ok(())
    }
}

impl Verify for DmaWaitOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let map = map(ir, self.tag_map(ir));
        verify_inputs(
            ir,
            self.id(),
            (map.dimensions, map.symbols),
            self.indices(ir),
        )
    }
}

// The directive's arguments.
const OPERANDS: usize = 0;
const MAPS: [usize; 3] = [2, 3, 4];

impl CustomSyntax for AffineDmaOperands {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        let mut memrefs = Vec::new();
        for argument in MAPS {
            memrefs.push(parser.operand_count(OPERANDS));
            parser.parse_operand(OPERANDS)?;
            parser.expect(TokenKind::LeftSquare)?;
            let map = parser.parse_subscripts(OPERANDS)?;
            parser.set_attribute(argument, map)?;
            parser.expect(TokenKind::RightSquare)?;
            parser.expect(TokenKind::Comma)?;
        }
        parser.parse_operand(OPERANDS)?;
        while parser.eat(TokenKind::Comma) && parser.at(TokenKind::PercentIdentifier) {
            parser.parse_operand(OPERANDS)?;
        }
        parse_types(parser, &memrefs)
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let fields = printer.fields();
        let transfer = Transfer::of_fields(&fields).expect("the form fits");
        for &(memref, map, operands) in &transfer.accesses {
            printer.print_value(memref);
            printer.write("[");
            printer.print_subscripts(map, operands);
            printer.write("], ");
        }
        for (position, &number) in transfer.numbers.iter().enumerate() {
            printer.write(if position == 0 { "" } else { ", " });
            printer.print_value(number);
        }
        print_types(printer);
    }

    fn fits(fields: &CustomFields<'_>) -> bool {
        Transfer::of_fields(fields).is_some_and(|Transfer { accesses, numbers }| {
            let types = fields.types(OPERANDS);
            types
                .iter()
                .rev()
                .take(numbers.len())
                .all(|&ty| ty == Type::INDEX)
                && accesses
                    .iter()
                    .all(|&(_, map, operands)| fields.fits_subscripts(map, operands))
        })
    }
}
