//! The `builtin` dialect, which every context has.

use crate::definition::{DialectDefinition, OpDefinition, PropertyDefinition};
use crate::generated::{FormParser, FormPrinter};
use crate::parse::{ParseResult, TokenKind};
use crate::verify::traits;
use crate::{Diagnostics, Dialect, Ir, NamedAttribute, OpId, Traits};

/// The dialect of `builtin.module`.
#[derive(Clone, Copy, Debug)]
pub struct Builtin;

impl Dialect for Builtin {
    const NAME: &'static str = "builtin";

    fn definition() -> &'static DialectDefinition {
        static DIALECT: DialectDefinition =
            DialectDefinition { name: "builtin", ops: &[&MODULE], ..DialectDefinition::EMPTY };
        &DIALECT
    }
}

const fn string_property(name: &'static str) -> PropertyDefinition {
    PropertyDefinition { name, storage: |ctx, value| value.as_bytes(ctx).is_some(), default: None }
}

static MODULE: OpDefinition = OpDefinition {
    name: "builtin.module",
    traits: Traits::NO_TERMINATOR
        .union(Traits::ISOLATED_FROM_ABOVE)
        .union(Traits::SYMBOL)
        .union(Traits::SYMBOL_TABLE)
        .union(Traits::GRAPH_REGIONS)
        .union(Traits::SINGLE_BLOCK),
    default_dialect: Some("builtin"),
    properties: &[string_property("sym_name"), string_property("sym_visibility")],
    well_formed: |ir, op| ir.regions(op).len() == 1 && ir.operands(op).is_empty() && ir.results(op).is_empty(),
    verify: Some(verify),
    verify_regions: Some(|ir, op| {
        traits::isolated_from_above(ir, op)?;
        traits::symbol_table(ir, op)
    }),
    parse: Some(parse),
    print: Some(print),
    ..OpDefinition::EMPTY
};

fn verify(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    let fail = |message: &str| Err(ir.op_error(op, message).into());
    if !(MODULE.well_formed)(ir, op) {
        return fail("requires one region, zero operands and zero results");
    }
    let blocks: Vec<_> = ir.blocks(ir.regions(op)[0]).collect();
    let [body] = blocks[..] else {
        return fail("region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks");
    };
    if !ir.arguments(body).is_empty() {
        return fail("region should have no arguments");
    }
    for entry in ir.discardable_attributes(op).as_dictionary(ir).unwrap_or_default() {
        let name = entry.name.as_str(ir);
        if !name.contains('.') {
            return fail(&format!(
                "can only contain attributes with dialect-prefixed names, found: '{name}'"
            ));
        }
    }
    Ok(())
}

fn parse(FormParser { parser, pending }: &mut FormParser<'_, '_>) -> ParseResult {
    if parser.at(TokenKind::AtIdentifier) {
        pending.properties[0] = Some(parser.parse_symbol_name()?);
    }
    if parser.eat_keyword("attributes") {
        parser.parse_attribute_dictionary(pending)?;
    }
    let body = parser.parse_region(&[], false)?;
    if parser.ir.entry_block(body).is_none() {
        let block = parser.ir.create_block();
        parser.ir.append_block(body, block);
    }
    pending.regions.push(body);
    Ok(())
}

fn print(FormPrinter { printer, op }: &mut FormPrinter<'_, '_>) {
    let (ir, op) = (printer.ir(), *op);
    if let Some(name) = ir.attribute(op, "sym_name").and_then(|name| name.as_bytes(ir)) {
        printer.write(" ");
        printer.print_symbol_name(name);
    }
    let mut entries = ir.discardable_attributes(op).as_dictionary(ir).unwrap_or_default().to_vec();
    if let Some(value) = ir.attribute(op, "sym_visibility") {
        entries.push(NamedAttribute { name: ir.identifier("sym_visibility"), value });
        entries.sort_by_key(|entry| entry.name.as_str(ir));
    }
    if !entries.is_empty() {
        printer.write(" attributes");
        printer.print_dictionary(&entries);
    }
    printer.write(" ");
    printer.print_region(ir.regions(op)[0], true, true, false);
}
