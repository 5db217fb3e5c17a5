//! The built-in traits that relate an op's operand and result types, in MLIR's words.

use std::mem::discriminant;

use ods_program::Side;

use crate::engine::eval::constraints::is_scalable;
use crate::engine::eval::terms::{Types, element_or_self};
use crate::engine::{Verdict, Verifier};
use crate::{Context, DYNAMIC, Type, TypeKind};

fn all_equal<T: PartialEq>(mut members: impl Iterator<Item = T>) -> bool {
    let first = members.next();
    members.all(|member| Some(member) == first)
}

/// Whether none is shaped, or all are and could have one shape at run time.
fn have_compatible_shapes(ctx: &Context, types: &[Type]) -> bool {
    let shapes = || types.iter().filter_map(|ty| ty.shape(ctx));
    let sizes_agree = |axis: usize| {
        all_equal(
            shapes()
                .map(|shape| shape[axis])
                .filter(|&size| size != DYNAMIC),
        )
    };
    all_equal(types.iter().map(|ty| ty.is_shaped(ctx)))
        && all_equal(shapes().map(<[_]>::len))
        && (0..shapes().next().map_or(0, <[_]>::len)).all(sizes_agree)
}

fn have_one_shape(ctx: &Context, types: &[Type]) -> bool {
    all_equal(types.iter().map(|&ty| is_scalable(ctx, ty))) && have_compatible_shapes(ctx, types)
}

impl Verifier<'_> {
    fn types(&self, with_results: bool) -> Types {
        let (ir, op) = (self.ir, self.op);
        let results = if with_results { ir.results(op) } else { &[] };
        results
            .iter()
            .chain(ir.operands(op))
            .map(|&value| ir.type_of(value))
            .collect()
    }

    /// Whether there are operands and results, all of one type, which satisfies every trait here.
    #[inline]
    fn is_uniform(&self) -> bool {
        let has = |side| !self.view.side(side).is_empty();
        has(Side::Operands) && has(Side::Results) && self.view.has_one_type()
    }

    /// Tests the types, of which each side that takes part must have one.
    fn relate(&self, with_results: bool, what: &str, test: impl Fn(&[Type]) -> bool) -> Verdict {
        if self.ir.operands(self.op).is_empty() {
            return self.fail("expected 1 or more operands, but found 0");
        }
        if with_results && self.ir.results(self.op).is_empty() {
            return self.fail("expected 1 or more results");
        }
        if self.view.has_one_type() || test(&self.types(with_results)) {
            return Ok(());
        }
        let results = if with_results { " and results" } else { "" };
        self.fail(format_args!(
            "requires the same {what} for all operands{results}"
        ))
    }

    pub fn compatible_types(&self) -> Verdict {
        if self.is_uniform() {
            return Ok(());
        }
        let ctx: &Context = self.ir;
        self.relate(true, "type", |types| {
            all_equal(types.iter().map(|&ty| element_or_self(ctx, ty)))
                && types
                    .iter()
                    .all(|&ty| have_compatible_shapes(ctx, &[types[0], ty]))
        })?;
        let encoding = |ty: Type| match *ty.kind(ctx) {
            TypeKind::Tensor { encoding, .. } => encoding,
            _ => None,
        };
        let first = self
            .ir
            .results(self.op)
            .first()
            .map(|&result| self.ir.type_of(result));
        if first.and_then(encoding).is_none() {
            return Ok(());
        }
        self.relate(true, "encoding", |types| {
            all_equal(types.iter().map(|&ty| encoding(ty)))
        })
    }

    pub fn same_shape(&self, with_results: bool) -> Verdict {
        self.relate(with_results, "shape", |types| {
            have_one_shape(self.ir, types)
        })
    }

    pub fn same_element(&self, with_results: bool) -> Verdict {
        self.relate(with_results, "element type", |types| {
            all_equal(types.iter().map(|&ty| element_or_self(self.ir, ty)))
        })
    }

    pub fn same_operand_types(&self) -> Verdict {
        if all_equal(self.types(false).iter()) {
            return Ok(());
        }
        self.fail("requires all operands to have the same type")
    }

    pub fn elementwise(&self) -> Verdict {
        let ctx: &Context = self.ir;
        let is_container = |ty: &Type| {
            matches!(
                ty.kind(ctx),
                TypeKind::Vector { .. } | TypeKind::Tensor { .. } | TypeKind::UnrankedTensor { .. }
            )
        };
        if self.is_uniform() {
            return Ok(());
        }
        let types = self.types(true);
        let (results, operands) = types.split_at(self.ir.results(self.op).len());
        let containers: Types = types.iter().copied().filter(is_container).collect();
        self.fail(if containers.is_empty() {
            return Ok(());
        } else if !operands.iter().any(is_container) {
            "if a result is non-scalar, then at least one operand must be non-scalar"
        } else if !results.iter().any(is_container) {
            "if an operand is non-scalar, then there must be at least one non-scalar result"
        } else if !results.iter().all(is_container) {
            "if an operand is non-scalar, then all results must be non-scalar"
        } else if all_equal(containers.iter().map(|ty| discriminant(ty.kind(ctx))))
            && have_one_shape(ctx, &containers)
        {
            return Ok(());
        } else {
            "all non-scalar operands/results must have the same shape and base type"
        })
    }
}
