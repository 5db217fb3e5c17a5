//! The `index` dialect: arithmetic on `index`.

use ods_ir::hooks::{NameValues, VerifyTrait};
use ods_ir::{Ir, Names, OpId, Type};

use crate::support::{Verdict, ensure};

/// The `index` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/index/index.ods", local_hooks)]
pub struct Index;

impl NameValues for ConstantOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        names.set(self.result(ir), format_args!("idx{}", self.value(ir)));
    }
}

impl NameValues for BoolConstantOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        names.set(self.result(ir), self.value(ir));
    }
}

impl VerifyTrait for CrossesIndex {
    fn verify(self, ir: &Ir, op: OpId) -> Verdict {
        let [from, to] =
            [ir.operands(op), ir.results(op)].map(|values| ir.types_of(values) == [Type::INDEX]);
        ensure!(
            ir,
            op,
            from != to,
            "must convert between 'index' and an integer type"
        );
        Ok(())
    }
}
