//! Reads and writes a storage type such as `u8<1:255>`, and scales such as `:0, {0.5,0.25:3}`.

use ods_ir::hooks::CustomSyntax;
use ods_ir::syntax::{CustomFields, CustomParser, CustomPrinter, ParseResult, TokenKind};
use ods_ir::{Attribute, Type};

use super::{Scales, Storage, full_range};

/// How deep the braces around scales may nest.
pub(super) const MAX_RANK: usize = 64;

fn number(parser: &mut CustomParser<'_, '_>) -> ParseResult<i64> {
    let offset = parser.offset();
    let number = i64::try_from(parser.parse_integer()?);
    number.map_err(|_| parser.error_at(offset, "integer value too large"))
}

fn integer(fields: &CustomFields<'_>, argument: usize) -> i64 {
    let value = fields
        .attribute(argument)
        .and_then(|value| value.as_i64(fields.context()));
    value.unwrap_or_default()
}

fn members<'f>(fields: &CustomFields<'f>, argument: usize) -> &'f [Attribute] {
    let list = fields
        .attribute(argument)
        .and_then(|list| list.as_array(fields.context()));
    list.unwrap_or_default()
}

impl CustomSyntax for Storage {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        let (ctx, offset, word) = (parser.context(), parser.offset(), parser.parse_keyword()?);
        let (prefix, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let (signed, Ok(width)) = (matches!(prefix, "i" | "si"), digits.parse::<i64>()) else {
            return Err(parser.error_at(offset, "expected a storage type such as `i8` or `u8`"));
        };
        if !signed && !matches!(prefix, "u" | "ui") {
            return Err(parser.error_at(offset, "illegal storage type prefix"));
        }
        let Some((mut min, mut max)) = full_range(signed, width) else {
            return Err(parser.error_at(offset, format_args!("illegal storage type size: {width}")));
        };
        if parser.eat(TokenKind::Less) {
            min = number(parser)?;
            parser.expect(TokenKind::Colon)?;
            max = number(parser)?;
            parser.expect(TokenKind::Greater)?;
        }
        parser.set_attribute(0, Attribute::bool(signed))?;
        parser.set_attribute(1, Attribute::integer(ctx, Type::I32, width))?;
        parser.set_attribute(2, Attribute::integer(ctx, Type::I64, min))?;
        parser.set_attribute(3, Attribute::integer(ctx, Type::I64, max))
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let fields = printer.fields();
        let signed = fields.attribute(0) == Some(Attribute::TRUE);
        let [width, min, max] = [1, 2, 3].map(|argument| integer(&fields, argument));
        printer.write(if signed { "i" } else { "u" });
        printer.write_integer(width);
        if full_range(signed, width) != Some((min, max)) {
            printer.write(&format!("<{min}:{max}>"));
        }
    }
}

/// The scales that have been read, in row-major order.
#[derive(Default)]
struct Grid {
    scales: Vec<Attribute>,
    zero_points: Vec<i64>,
}

impl Grid {
    /// Reads one scale or a list in braces, and gives its shape.
    fn read(&mut self, parser: &mut CustomParser<'_, '_>, depth: usize) -> ParseResult<Vec<i64>> {
        let offset = parser.offset();
        if depth == MAX_RANK || !parser.eat(TokenKind::LeftBrace) {
            let scale = parser.parse_attribute_of_type(Type::F64)?;
            if scale.as_f64(parser.context()).is_none() {
                return Err(parser.error_at(offset, "expected floating point literal"));
            }
            self.scales.push(scale);
            self.zero_points.push(if parser.eat(TokenKind::Colon) {
                number(parser)?
            } else {
                0
            });
            return Ok(Vec::new());
        }
        let (inner, mut count) = (self.read(parser, depth + 1)?, 1);
        while parser.eat(TokenKind::Comma) {
            let offset = parser.offset();
            if self.read(parser, depth + 1)? != inner {
                return Err(
                    parser.error_at(offset, "these scales have another shape than those before")
                );
            }
            count += 1;
        }
        parser.expect(TokenKind::RightBrace)?;
        Ok([count].into_iter().chain(inner).collect())
    }
}

impl CustomSyntax for Scales {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        let (mut axes, mut block_sizes, mut grid) = (Vec::new(), Vec::new(), Grid::default());
        let is_divided = parser.eat(TokenKind::Colon);
        if is_divided && parser.eat(TokenKind::LeftBrace) {
            while !parser.eat(TokenKind::RightBrace) {
                if !axes.is_empty() {
                    parser.expect(TokenKind::Comma)?;
                }
                axes.push(number(parser)?);
                parser.expect(TokenKind::Colon)?;
                block_sizes.push(number(parser)?);
            }
        } else if is_divided {
            axes.push(number(parser)?);
        }
        parser.expect(TokenKind::Comma)?;
        if parser.at(TokenKind::LeftBrace) != is_divided {
            return Err(parser.error(if is_divided {
                "expected '{'"
            } else {
                "expected floating point literal"
            }));
        }
        let (ctx, shape) = (parser.context(), grid.read(parser, 0)?);
        for (argument, list) in [
            (0, axes),
            (1, block_sizes),
            (2, shape),
            (4, grid.zero_points),
        ] {
            let list = Vec::from_iter(
                list.into_iter()
                    .map(|number| Attribute::integer(ctx, Type::I64, number)),
            );
            parser.set_attribute(argument, Attribute::array(ctx, &list))?;
        }
        parser.set_attribute(3, Attribute::array(ctx, &grid.scales))
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let (fields, ctx) = (printer.fields(), printer.context());
        let [axes, block_sizes, grid, zero_points] = [0, 1, 2, 4].map(|argument| {
            Vec::from_iter(
                members(&fields, argument)
                    .iter()
                    .filter_map(|member| member.as_i64(ctx)),
            )
        });
        let mut separator = ", ";
        match (&axes[..], &block_sizes[..]) {
            _ if grid.is_empty() => {}
            ([axis], []) => {
                printer.write(&format!(":{axis}"));
                separator = ",";
            }
            _ => {
                let blocks = axes
                    .iter()
                    .zip(&block_sizes)
                    .map(|(axis, size)| format!("{axis}:{size}"));
                printer.write(&format!(":{{{}}}", Vec::from_iter(blocks).join(", ")));
            }
        }
        printer.write(", ");
        // How many lists start at this index, or end just before it.
        let braces = |index: usize| {
            let sizes = grid.iter().rev().scan(1, |size: &mut usize, &extent| {
                *size = size.saturating_mul(extent.max(1) as usize);
                Some(*size)
            });
            sizes.filter(|&size| index.is_multiple_of(size)).count()
        };
        for (index, (&scale, zero_point)) in members(&fields, 3).iter().zip(zero_points).enumerate()
        {
            printer.write(if index == 0 { "" } else { separator });
            printer.write(&"{".repeat(braces(index)));
            printer.print_attribute_without_type(scale);
            if zero_point != 0 {
                printer.write(&format!(":{zero_point}"));
            }
            printer.write(&"}".repeat(braces(index + 1)));
        }
    }
}
