//! The syntax of a `dot_general`'s dimensions, and the algorithms that hardware has.

use ods_ir::syntax::{CustomParser, CustomPrinter, ParseResult, Parser, TokenKind};
use ods_ir::{Context, hooks};

use super::lists::{parse_label, parse_numbers, print_numbers};
use super::{DotAlgorithmAttr, DotDimensionNumbersAttr, DotDimensions};

/// Reads `word = [0] x [1]`.
fn parse_pairs(parser: &mut Parser<'_>, word: &str) -> ParseResult<[Vec<i64>; 2]> {
    parse_label(parser, word)?;
    let lhs = parse_numbers(parser)?;
    parser.expect_keyword("x")?;
    Ok([lhs, parse_numbers(parser)?])
}

/// `batching_dims = [0] x [0], contracting_dims = [2] x [1]`, where the first part may be left out.
impl hooks::CustomSyntax for DotDimensions {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        let mut batching = [Vec::new(), Vec::new()];
        if parser.at_keyword("batching_dims") {
            batching = parse_pairs(parser, "batching_dims")?;
            parser.expect(TokenKind::Comma)?;
        }
        let [lhs, rhs] = parse_pairs(parser, "contracting_dims")?;
        let numbers =
            DotDimensionNumbersAttr::new(parser.context(), &batching[0], &batching[1], &lhs, &rhs);
        let numbers = numbers.map_err(|why| parser.error(why))?;
        parser.set_attribute(0, numbers.into())
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let (ctx, numbers) = (printer.context(), printer.fields().attribute(0));
        let Some(numbers) = numbers.and_then(|numbers| DotDimensionNumbersAttr::cast(ctx, numbers))
        else {
            return;
        };
        let mut print = |label, [lhs, rhs]: [Vec<i64>; 2], end| {
            printer.write(label);
            print_numbers(printer, &lhs);
            printer.write(" x ");
            print_numbers(printer, &rhs);
            printer.write(end);
        };
        let batching = [
            numbers.lhs_batching_dimensions(ctx),
            numbers.rhs_batching_dimensions(ctx),
        ];
        if batching.iter().any(|side| !side.is_empty()) {
            print("batching_dims = ", batching, ", ");
        }
        let contracting = [
            numbers.lhs_contracting_dimensions(ctx),
            numbers.rhs_contracting_dimensions(ctx),
        ];
        print("contracting_dims = ", contracting, "");
    }
}

impl hooks::VerifyParameters for DotAlgorithmAttr {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        let types = [
            self.lhs_precision_type(ctx),
            self.rhs_precision_type(ctx),
            self.accumulation_type(ctx),
        ];
        let [lhs, rhs, sum] = types.map(|ty| ty.display(ctx).to_string());
        let is_known = match (&*lhs, &*sum, self.num_primitive_operations(ctx)) {
            _ if self.lhs_component_count(ctx) != 1 || self.rhs_component_count(ctx) != 1 => false,
            (_, "f32", 1) if lhs.starts_with("f8") && rhs.starts_with("f8") => true,
            _ if lhs != rhs || self.allow_imprecise_accumulation(ctx) => false,
            ("bf16", "f32", 1 | 3 | 6 | 9) | ("tf32", "f32", 1 | 3) | ("f16", "f32", 1) => true,
            ("f16" | "bf16" | "f32" | "f64", _, 1) => sum == lhs,
            _ => false,
        };
        is_known
            .then_some(())
            .ok_or_else(|| "no hardware is known to have this dot algorithm".to_owned())
    }
}
