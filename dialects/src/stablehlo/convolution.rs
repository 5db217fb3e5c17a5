//! The syntax of a convolution: `[b, 0, f]x[0, i, o]->[b, 0, f]`, and its window.

use ods_ir::syntax::{
    CustomFields, CustomParser, CustomPrinter, ParseResult, Parser, Printer, TokenKind,
};
use ods_ir::{Attribute, AttributeKind, Context, Type, hooks};

use super::lists::{
    parse_label, parse_list, parse_number, parse_numbers, print_list, print_numbers,
};
use super::{ConvDimensionNumbersAttr, ConvolutionWindow, Layouts};

/// For the input, the kernel and the output: what comes before it, and the letters of its two named dimensions.
const TENSORS: [(&str, [&str; 2]); 3] = [("", ["b", "f"]), ("x", ["i", "o"]), ("->", ["b", "f"])];

/// Where a tensor has its two named dimensions, and then each spatial one.
type Positions = Vec<i64>;

fn parse_positions(parser: &mut Parser<'_>, letters: [&str; 2]) -> ParseResult<Positions> {
    let offset = parser.offset();
    let roles = parse_list(parser, |parser| {
        match letters.iter().position(|letter| parser.eat_keyword(letter)) {
            Some(role) => Ok(role as i64),
            None if parser.at(TokenKind::Integer) => Ok(parse_number(parser)?.saturating_add(2)),
            None => Err(parser.error(format_args!(
                "expected '{}', '{}' or a spatial dimension",
                letters[0], letters[1]
            ))),
        }
    })?;
    inverse(&roles).filter(|_| roles.len() >= 2).ok_or_else(|| {
        let [first, second] = letters;
        parser.error_at(
            offset,
            format_args!(
                "expected '{first}', '{second}' and the spatial dimensions from 0 up, each once"
            ),
        )
    })
}

/// Where each number is in a permutation. `None` if the list is none.
fn inverse(permutation: &[i64]) -> Option<Vec<i64>> {
    let mut places = vec![None; permutation.len()];
    for (place, &number) in (0..).zip(permutation) {
        *places.get_mut(usize::try_from(number).ok()?)? = Some(place);
    }
    places.into_iter().collect()
}

fn parse_layouts(parser: &mut Parser<'_>) -> ParseResult<[Positions; 3]> {
    let input = parse_positions(parser, TENSORS[0].1)?;
    parser.expect_keyword("x")?;
    let kernel = parse_positions(parser, TENSORS[1].1)?;
    parser.expect(TokenKind::Arrow)?;
    Ok([input, kernel, parse_positions(parser, TENSORS[2].1)?])
}

fn print_layouts(printer: &mut Printer<'_>, layouts: &[Positions; 3]) {
    for ((before, letters), positions) in TENSORS.iter().zip(layouts) {
        printer.write(before);
        print_list(
            printer,
            inverse(positions).unwrap_or_default(),
            |printer, role| match role {
                0 | 1 => printer.write(letters[role as usize]),
                _ => printer.write_integer(role - 2),
            },
        );
    }
}

/// The layouts in the nine parameters of the attribute.
fn layouts_in(fields: &CustomFields<'_>) -> [Positions; 3] {
    let ctx = fields.context();
    [0, 3, 6].map(|first| {
        let spatial = fields
            .attribute(first + 2)
            .and_then(|list| list.as_array(ctx));
        let named = [first, first + 1].map(|at| fields.attribute(at));
        let all = named.iter().flatten().chain(spatial.unwrap_or_default());
        all.filter_map(|position| position.as_i64(ctx)).collect()
    })
}

impl hooks::CustomSyntax for Layouts {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        let ctx = parser.context();
        for (first, positions) in [0, 3, 6].into_iter().zip(parse_layouts(parser)?) {
            let positions = Vec::from_iter(
                positions
                    .iter()
                    .map(|&at| Attribute::integer(ctx, Type::I64, at)),
            );
            parser.set_attribute(first, positions[0])?;
            parser.set_attribute(first + 1, positions[1])?;
            parser.set_attribute(first + 2, Attribute::array(ctx, &positions[2..]))?;
        }
        Ok(())
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let layouts = layouts_in(&printer.fields());
        print_layouts(printer, &layouts);
    }

    fn fits(fields: &CustomFields<'_>) -> bool {
        layouts_in(fields)
            .iter()
            .all(|positions| inverse(positions).is_some())
    }
}

fn layouts_of(ctx: &Context, numbers: ConvDimensionNumbersAttr) -> [Positions; 3] {
    [
        (
            [
                numbers.input_batch_dimension(ctx),
                numbers.input_feature_dimension(ctx),
            ],
            numbers.input_spatial_dimensions(ctx),
        ),
        (
            [
                numbers.kernel_input_feature_dimension(ctx),
                numbers.kernel_output_feature_dimension(ctx),
            ],
            numbers.kernel_spatial_dimensions(ctx),
        ),
        (
            [
                numbers.output_batch_dimension(ctx),
                numbers.output_feature_dimension(ctx),
            ],
            numbers.output_spatial_dimensions(ctx),
        ),
    ]
    .map(|(named, spatial)| [&named[..], &spatial].concat())
}

/// The entries of a window, which are the directive's arguments after the first.
const ENTRIES: [&str; 5] = ["stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"];

fn padding_type(ctx: &Context, pairs: u64) -> Type {
    Type::tensor(ctx, &[pairs as i64, 2], Type::I64)
}

fn parse_entry(parser: &mut Parser<'_>, name: &str) -> ParseResult<Attribute> {
    let (ctx, offset) = (parser.context(), parser.offset());
    Ok(match name {
        "pad" => {
            let pairs = parse_list(parser, parse_numbers)?;
            let padding = Attribute::dense_from_slice(
                ctx,
                padding_type(ctx, pairs.len() as u64),
                &pairs.concat(),
            );
            let padding = padding.filter(|_| pairs.iter().all(|pair| pair.len() == 2));
            padding.ok_or_else(|| parser.error_at(offset, "expected a list of pairs"))?
        }
        "reverse" => {
            let flags = parse_list(parser, |parser| {
                match ["false", "true"]
                    .iter()
                    .position(|word| parser.eat_keyword(word))
                {
                    Some(flag) => Ok(flag != 0),
                    None => Ok(parse_number(parser)? != 0),
                }
            })?;
            Attribute::bool_array(ctx, &flags)
        }
        _ => Attribute::i64_array(ctx, &parse_numbers(parser)?),
    })
}

fn print_entry(printer: &mut Printer<'_>, value: Attribute) {
    let ctx = printer.context();
    match value.kind(ctx) {
        AttributeKind::DenseElements(padding) => {
            let numbers = Vec::from_iter(padding.values::<i64>(ctx).into_iter().flatten());
            print_list(printer, numbers.chunks(2), print_numbers);
        }
        AttributeKind::DenseArray(members) => {
            print_list(printer, members.iter(ctx), |printer, member| {
                printer.print_attribute_without_type(member)
            });
        }
        _ => {}
    }
}

/// `dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 1]]}`.
impl hooks::CustomSyntax for ConvolutionWindow {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        parse_label(parser, "dim_numbers")?;
        let [input, kernel, output] = parse_layouts(parser)?;
        let numbers = ConvDimensionNumbersAttr::new(
            parser.context(),
            input[0],
            input[1],
            &input[2..],
            kernel[0],
            kernel[1],
            &kernel[2..],
            output[0],
            output[1],
            &output[2..],
        );
        let numbers = numbers.map_err(|why| parser.error(why))?;
        parser.set_attribute(0, numbers.into())?;
        parser.expect(TokenKind::Comma)?;
        parse_label(parser, "window")?;
        parser.expect(TokenKind::LeftBrace)?;
        let mut unseen = ENTRIES.map(Some);
        while !parser.at(TokenKind::RightBrace) {
            let Some(entry) = unseen
                .iter()
                .position(|name| name.is_some_and(|name| parser.eat_keyword(name)))
            else {
                let names = Vec::from_iter(unseen.into_iter().flatten()).join(", ");
                return Err(parser.error(format_args!("expected one of [{names}]")));
            };
            unseen[entry] = None;
            parser.expect(TokenKind::Equal)?;
            let value = parse_entry(parser, ENTRIES[entry])?;
            parser.set_attribute(1 + entry, value)?;
            if !parser.eat(TokenKind::Comma) {
                break;
            }
        }
        parser.expect(TokenKind::RightBrace)
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let (ctx, fields) = (printer.context(), printer.fields());
        printer.write("dim_numbers = ");
        if let Some(numbers) = fields
            .attribute(0)
            .and_then(|numbers| ConvDimensionNumbersAttr::cast(ctx, numbers))
        {
            print_layouts(printer, &layouts_of(ctx, numbers));
        }
        printer.write(", window = {");
        let entries = (1..)
            .zip(ENTRIES)
            .filter_map(|(at, name)| Some((name, fields.attribute(at)?)));
        for (at, (name, value)) in entries.enumerate() {
            for text in [if at > 0 { ", " } else { "" }, name, " = "] {
                printer.write(text);
            }
            print_entry(printer, value);
        }
        printer.write("}");
    }

    // The verifier has seen to the layouts. The padding could be a vector, or have an encoding.
    fn fits(fields: &CustomFields<'_>) -> bool {
        let ctx = fields.context();
        let ty = fields.attribute(2).and_then(|padding| padding.ty(ctx));
        ty.is_none_or(|ty| {
            ty.element_count(ctx)
                .is_some_and(|count| ty == padding_type(ctx, count / 2))
        })
    }
}
