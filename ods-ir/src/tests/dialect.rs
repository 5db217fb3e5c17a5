//! The dialect `k`: one op for each trait and hook that the runtime acts on.

use crate::hooks::{Canonicalize, Fold, VerifySymbols};
use crate::rewrite::Rewriter;
use crate::{Attribute, Diagnostic, Folded, Ir, SymbolTables, Type};

/// `k` has no constants of its own, so its folds go through this dialect.
#[derive(crate::Dialect)]
#[ods(
    inline = "dialect c; op Const: Pure, ConstantLike { attr value: AnyAttr; result number: I32; }"
)]
pub(super) struct C;

#[derive(crate::Dialect)]
#[ods(inline = r#"
    dialect k;
    use self::C;
    type Token: Ordering;
    template Open { operand inputs: Variadic<AnyType>; result outputs: Variadic<AnyType>; }
    op Func: IsolatedFromAbove, Symbol {
        attr sym_name: SymbolNameAttr;
        attr sym_visibility: Optional<StrAttr>;
        region body;
    }
    op Return: Terminator, Pure { operand values: Variadic<AnyType>; }
    op Call: Open { attr callee: SymbolRefAttr; verify symbols; }
    op Add: Pure, Commutative { operand lhs: AnyType; operand rhs: AnyType; result sum: AnyType; fold; }
    op Neg: Open, Pure { canonicalize; }
    op Pair: Open { fold; }
    op Br: Terminator, Pure { operand values: Variadic<AnyType>; successor to($values); }
    op Switch: Terminator {
        operand selector: Variadic<AnyType>;
        operand values: VariadicOfVariadic<AnyType, "lists">;
        successor cases($values): Variadic<AnySuccessor>;
    }
    op Scope: Open, RecursivelyPure, SingleBlock { region bodies: Variadic<AnyRegion>; }
    op Island: Open, ConstantScope { region body; }
    op Table: SymbolTable, NoTerminator { region body; }
    op Graph: Open, GraphRegions, NoTerminator { region bodies: Variadic<AnyRegion>; }
"#)]
pub(super) struct K;

impl VerifySymbols for CallOp {
    fn verify_symbols(self, ir: &Ir, symbols: &mut SymbolTables) -> Result<(), Diagnostic> {
        match symbols.resolve(ir, self.id(), self.callee(ir)) {
            Some(_) => Ok(()),
            None => Err(ir.op_error(self.id(), "has no callee")),
        }
    }
}

impl Fold for AddOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let integer = |value| ir.constant(value)?.as_i64(ir);
        match (integer(self.lhs(ir)), integer(self.rhs(ir))?) {
            (_, 0) => Some(self.lhs(ir).into()),
            (a, b) => Some(Attribute::integer(ir, ir.type_of(self.sum(ir)), a? + b).into()),
        }
    }
}

impl Canonicalize for NegOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let inner = rewriter.defining_op(self.inputs(rewriter)[0]);
        let Some(inner) = inner.and_then(|inner| rewriter.cast::<Self>(inner)) else {
            return false;
        };
        let input = inner.inputs(rewriter)[0];
        rewriter.replace_op(self.id(), &[input]);
        true
    }
}

/// Folds to the constants 1 and 2, whatever results it has.
impl Fold for PairOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let constants = [1, 2].map(|n| Attribute::integer(ir, Type::I32, n));
        Some(Folded::from_iter(constants))
    }
}
