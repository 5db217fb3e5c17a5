//! The hooks of `scf.index_switch`.

use std::collections::HashSet;

use ods_ir::Ir;
use ods_ir::hooks::{Choose, Verify};
use ods_ir::meaning::Destination;

use super::IndexSwitchOp;
use crate::support::{Verdict, constant, ensure};

impl Verify for IndexSwitchOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let mut seen = HashSet::new();
        for case in self.cases(ir) {
            ensure!(
                ir,
                self,
                seen.insert(case),
                "has duplicate case value: {case}"
            );
        }
        Ok(())
    }
}

impl Choose for IndexSwitchOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        let index = constant(ir, self.arg(ir))?;
        Some(Destination::Region(
            match self.cases(ir).iter().position(|&case| case == index) {
                Some(at) => self.case_regions(ir)[at],
                None => self.default_region(ir),
            },
        ))
    }
}
