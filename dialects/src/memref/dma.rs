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

/// Reads the dictionary and the types of the operands at these positions. The others are indices.
pub(crate) fn parse_types(parser: &mut CustomParser<'_, '_>, memrefs: &[usize]) -> ParseResult {
    parser.parse_dictionary()?;
    let (mut types, mut before) = (
        vec![Type::INDEX; parser.operand_count(OPERANDS)],
        TokenKind::Colon,
    );
    for &position in memrefs {
        parser.expect(std::mem::replace(&mut before, TokenKind::Comma))?;
        types[position] = parser.parse_type()?;
    }
    types
        .into_iter()
        .for_each(|ty| parser.push_type(OPERANDS, ty));
    Ok(())
}

/// Writes what [`parse_types`] reads.
pub(crate) fn print_types(printer: &mut CustomPrinter<'_, '_>) {
    printer.print_dictionary(&[]);
    let types = printer.fields().types(OPERANDS).into_iter();
    for (position, ty) in types.filter(|&ty| ty != Type::INDEX).enumerate() {
        printer.write(if position == 0 { " : " } else { ", " });
        printer.print_type(ty);
    }
}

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
        parse_types(parser, &memrefs)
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
        print_types(printer);
    }
}
