//! `memref.dma_start`, whose one list of operands divides by the ranks of the memrefs in it.

use ods_ir::hooks::{CustomSyntax, Verify};
use ods_ir::syntax::{CustomParser, CustomPrinter, ParseResult, TokenKind};
use ods_ir::{Context, Ir, Type};

use super::{DmaOperands, DmaStartOp};
use crate::support::{Verdict, ensure};

/// Whether the operands' types come in the right order.
fn are_in_order(ctx: &Context, mut types: &[Type]) -> bool {
    // The number of elements follows the target's indices.
    let has_memrefs = [0, 1, 0].into_iter().all(|more| {
        let rank = types
            .split_off_first()
            .and_then(|ty| ty.shape(ctx))
            .map(<[_]>::len);
        let indices = rank.and_then(|rank| types.split_off(..rank + more));
        indices.is_some_and(|indices| indices.iter().all(|&ty| ty == Type::INDEX))
    });
    has_memrefs && matches!(types, [] | [Type::INDEX, Type::INDEX])
}

impl Verify for DmaStartOp {
    fn verify(self, ir: &Ir) -> Verdict {
        ensure!(
            ir,
            self,
            are_in_order(ir, &ir.types_of(self.operands(ir))),
            "needs a source, a target, a number of elements and a tag, each memref with an index \
             for each dimension, and then either two strides or none"
        );
        Ok(())
    }
}

/// The directive's first argument.
const OPERANDS: usize = 0;

impl CustomSyntax for DmaOperands {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        let (mut memrefs, mut more) = (Vec::new(), true);
        while more {
            let position = parser.operand_count(OPERANDS);
            parser.parse_operand(OPERANDS)?;
            if parser.eat(TokenKind::LeftSquare) {
                memrefs.push(position);
                let mut more = !parser.at(TokenKind::RightSquare);
                while more {
                    parser.parse_operand(OPERANDS)?;
                    more = parser.eat(TokenKind::Comma);
                }
                parser.expect(TokenKind::RightSquare)?;
            }
            more = parser.eat(TokenKind::Comma);
        }
        parser.parse_dictionary()?;
        let mut types = vec![Type::INDEX; parser.operand_count(OPERANDS)];
        for &position in &memrefs {
            parser.expect(if position == memrefs[0] {
                TokenKind::Colon
            } else {
                TokenKind::Comma
            })?;
            types[position] = parser.parse_type()?;
        }
        types
            .into_iter()
            .for_each(|ty| parser.push_type(OPERANDS, ty));
        Ok(())
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let fields = printer.fields();
        let (ctx, types) = (fields.context(), fields.types(OPERANDS));
        // How many indices the last memref still lacks.
        let mut lacking = None;
        for (position, (&value, ty)) in fields.values(OPERANDS).iter().zip(&types).enumerate() {
            let follows_bracket =
                position > 0 && lacking.is_some() && types[position - 1].is_memref(ctx);
            printer.write(if position == 0 || follows_bracket {
                ""
            } else {
                ", "
            });
            printer.print_value(value);
            lacking = ty
                .shape(ctx)
                .map(<[_]>::len)
                .or(lacking.map(|count: usize| count - 1));
            printer.write(if ty.is_memref(ctx) { "[" } else { "" });
            if lacking.take_if(|count| *count == 0).is_some() {
                printer.write("]");
            }
        }
        printer.print_dictionary(&[]);
        for (position, &ty) in types.iter().filter(|ty| ty.is_memref(ctx)).enumerate() {
            printer.write(if position == 0 { " : " } else { ", " });
            printer.print_type(ty);
        }
    }
}
