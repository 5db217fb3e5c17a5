//! The rules of the ops that make buffers and change their elements.

use ods_ir::hooks::{AttributeConstraint, Verify, VerifyRegions, VerifySymbols, VerifyTrait};
use ods_ir::{Attribute, AttributeKind, Context, DYNAMIC, Ir, OpId, SymbolTables, Traits, Value};

use super::layout::{layout, space};
use super::*;
use crate::support::{Verdict, element, ensure};

impl AttributeConstraint for PowerOfTwo {
    fn accepts(ctx: &Context, attribute: Attribute) -> bool {
        attribute
            .as_i64(ctx)
            .is_some_and(|value| value > 0 && value.count_ones() == 1)
    }
}

impl VerifyTrait for SameMemory {
    fn verify(self, ir: &Ir, op: OpId) -> Verdict {
        let (from, to) = (ir.type_of(self.source), ir.type_of(self.result));
        let differs = match space(ir, from) == space(ir, to) {
            true if element(ir, self.source) == element(ir, self.result) => return Ok(()),
            true => "type of the elements",
            false => "memory space",
        };
        let (from, to) = (from.display(ir), to.display(ir));
        Err(ir.op_error(
            op,
            format_args!("cannot change the {differs}, as from '{from}' to '{to}'"),
        ))
    }
}

fn verify_allocation(ir: &Ir, op: OpId, symbols: &[Value]) -> Verdict {
    let buffer = ir.results(op)[0];

    let wanted = match layout(ir, ir.type_of(buffer)).map(|layout| layout.kind(ir)) {
        None => 0,
        Some(AttributeKind::AffineMap(map)) => map.symbols as usize,
        Some(AttributeKind::StridedLayout(layout)) => {
            let numbers = layout.strides.iter().chain([&layout.offset]);
            numbers.filter(|&&number| number == DYNAMIC).count()
        }
        // Only its own dialect knows.
        Some(_) => symbols.len(),
    };
    ensure!(
        ir,
        op,
        symbols.len() == wanted,
        "needs {wanted} symbols for its layout, but has {}",
        symbols.len()
    );
    Ok(())
}

impl Verify for AllocOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_allocation(ir, self.id(), self.symbol_operands(ir))
    }
}

impl Verify for AllocaOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let has_frame = ir
            .ancestors(self.id())
            .any(|op| op != self.id() && !ir.has_traits(op, Traits::SYMBOL_TABLE));
        ensure!(
            ir,
            self,
            has_frame,
            "needs a function or an 'alloca_scope' around it"
        );
        verify_allocation(ir, self.id(), self.symbol_operands(ir))
    }
}

impl Verify for GlobalOp {
    fn verify(self, ir: &Ir) -> Verdict {
        if let Some(given) = self.initial_value(ir).and_then(|value| value.ty(ir)) {
            let own = self.r#type(ir);
            ensure!(
                ir,
                self,
                own.shape(ir) == given.shape(ir) && own.element_type(ir) == given.element_type(ir),
                "cannot fill a '{}' with a '{}'",
                own.display(ir),
                given.display(ir)
            );
        }
        Ok(())
    }
}

impl VerifySymbols for GetGlobalOp {
    fn verify_symbols(self, ir: &Ir, symbols: &mut SymbolTables) -> Verdict {
        let (name, found) = (
            self.name(ir),
            symbols.resolve(ir, self.id(), self.name_attr(ir)),
        );
        let Some(global) = found.and_then(|op| ir.cast::<GlobalOp>(op)) else {
            return Err(ir.op_error(
                self.id(),
                format_args!("'{name}' does not name a 'memref.global'"),
            ));
        };
        let (own, declared) = (ir.type_of(self.result(ir)), global.r#type(ir));
        ensure!(
            ir,
            self,
            own == declared,
            "gives a '{}', but '{name}' is a '{}'",
            own.display(ir),
            declared.display(ir)
        );
        Ok(())
    }
}

impl Verify for AtomicRmwOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (kind, ty) = (self.kind(ir), ir.type_of(self.value(ir)));
        ensure!(
            ir,
            self,
            kind.accepts(ir, ty),
            "cannot apply '{kind}' to '{}'",
            ty.display(ir)
        );
        Ok(())
    }
}

impl VerifyRegions for GenericAtomicRmwOp {
    fn verify_regions(self, ir: &Ir) -> Verdict {
        for op in ir
            .blocks(self.atomic_body(ir))
            .flat_map(|block| ir.ops(block))
        {
            ensure!(
                ir,
                op,
                ir.is_pure(op),
                "may have effects, but the update around it may run many times"
            );
        }
        Ok(())
    }
}

impl Verify for AtomicYieldOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let wanted = ir
            .parent_op(self.id())
            .map(|update| ir.types_of(ir.results(update)));
        ensure!(
            ir,
            self,
            wanted == Some(vec![ir.type_of(self.result(ir))]),
            "must yield an element of the memref"
        );
        Ok(())
    }
}
