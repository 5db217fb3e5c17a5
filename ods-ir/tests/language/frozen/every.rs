//! The dialect with every construct, and its hooks.

use ods_ir::hooks::{
    AttributeConstraint, Canonicalize, CustomSyntax, Fold, NameValues, Verify, VerifyParameters,
    VerifyRegions, VerifySymbols, VerifyTrait,
};
use ods_ir::rewrite::Rewriter;
use ods_ir::syntax::{CustomFields, CustomParser, CustomPrinter, ParseResult, TokenKind};
use ods_ir::{Attribute, Context, Diagnostic, Folded, Ir, Names, OpId, SymbolTables, Type};

use super::base::Costed;

#[derive(ods_ir::Dialect)]
#[ods(spec = "every.ods", ops(Double))]
pub(crate) struct Every;

/// An op on the author's own struct.
#[derive(ods_ir::Op)]
#[ods(dialect = Every, mnemonic = "twice", traits(Unary<Number>, Costed, Checked))]
#[ods(inline = "attr mode: Mode = Async; attr level: Optional<Level>;")]
pub(crate) struct Double(OpId);

impl Costed for NegateOp {
    fn cost(&self, ir: &Ir) -> u32 {
        ir.type_of(self.input(ir)).bit_width(ir).unwrap_or(0)
    }
}

impl Costed for Double {
    fn cost(&self, _: &Ir) -> u32 {
        2
    }
}

impl VerifyParameters for RangeAttr {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        if self.low(ctx) > self.high(ctx) {
            return Err("the range is empty".into());
        }
        Ok(())
    }
}

impl AttributeConstraint for Even {
    fn accepts(ctx: &Context, attribute: Attribute) -> bool {
        attribute.as_i64(ctx).is_some_and(|value| value % 2 == 0)
    }
}

impl VerifyTrait for Checked {
    fn verify(self, ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
        match ir.attribute(op, "unchecked") {
            Some(_) => Err(ir.op_error(op, "must be checked")),
            None => Ok(()),
        }
    }
}

impl NameValues for ConstOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        names.set(self.number(ir), "k");
    }
}

impl Fold for NegateOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let value = ir.constant(self.input(ir))?.as_i64(ir)?;
        Some(Attribute::integer(ir, ir.type_of(self.input(ir)), value.wrapping_neg()).into())
    }
}

impl Canonicalize for AddOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let (lhs, sum) = (self.lhs(rewriter), self.sum(rewriter));
        let ty = rewriter.type_of(lhs);
        if lhs != self.rhs(rewriter) || ty != rewriter.type_of(sum) || ty.is_shaped(rewriter) {
            return false;
        }
        let doubled = Double::new(rewriter, lhs).output(rewriter);
        rewriter.replace_op(self.id(), &[doubled]);
        true
    }
}

impl VerifyRegions for LoopOp {
    fn verify_regions(self, ir: &Ir) -> Result<(), Diagnostic> {
        if self.step(ir).is_none() || self.carried(ir).len() != self.inits(ir).len() {
            return Err(ir.op_error(self.id(), "needs a step and one argument for each init"));
        }
        Ok(())
    }
}

impl Verify for CallOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        if self.callee(ir) == "main" {
            return Err(ir.op_error(self.id(), "cannot call main"));
        }
        Ok(())
    }
}

impl VerifySymbols for CallOp {
    fn verify_symbols(self, ir: &Ir, symbols: &mut SymbolTables) -> Result<(), Diagnostic> {
        match symbols.resolve(ir, self.id(), self.callee_attr(ir)) {
            Some(_) => Ok(()),
            None => Err(ir.op_error(self.id(), "calls nothing")),
        }
    }
}

/// `3 * %x of i32`, for a weight that is not negative.
impl CustomSyntax for Weighted {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        let weight = parser.parse_attribute_of_type(Type::I32)?;
        parser.set_attribute(2, weight)?;
        parser.expect(TokenKind::Star)?;
        parser.parse_operand(0)?;
        parser.expect_keyword("of")?;
        let ty = parser.parse_type()?;
        parser.push_type(1, ty);
        Ok(())
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let fields = printer.fields();
        printer.write_integer(weight(&fields));
        printer.write(" * ");
        printer.print_value(fields.values(0)[0]);
        printer.write(" of ");
        printer.print_types(fields.types(1));
    }

    fn fits(fields: &CustomFields<'_>) -> bool {
        weight(fields) >= 0
    }
}

fn weight(fields: &CustomFields<'_>) -> i64 {
    let weight = fields
        .attribute(2)
        .and_then(|weight| weight.as_i64(fields.context()));
    weight.unwrap_or_default()
}
