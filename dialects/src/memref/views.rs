//! The rules of the ops that view a buffer anew: each result's layout must follow from its source's.

use std::iter::zip;
use std::ops::Range;

use ods_ir::hooks::Verify;
use ods_ir::{Attribute, DYNAMIC, Diagnostic, Ir, OpId, Value};

use super::layout::{Strides, has_identity_layout, layout, space};
use super::*;
use crate::reshaping::{drops_only, slice, verify_groups};
use crate::support::{
    Verdict, agree, are_distinct_below, ensure, map, plus, result_dimensions, shape, show, times,
};

fn strides(ir: &Ir, value: Value) -> Strides {
    Strides::of(ir, ir.type_of(value)).expect("its constraint is `Strided`")
}

/// Checks that the result's layout is written as this one, or with `None` is the default.
fn verify_layout(ir: &Ir, op: OpId, wanted: Option<Strides>) -> Verdict {
    let wanted = wanted.map(|strides| strides.attribute(ir));
    match wanted {
        _ if layout(ir, ir.type_of(ir.results(op)[0])) == wanted => Ok(()),
        Some(wanted) => Err(ir.op_error(
            op,
            format_args!("needs a result with the layout {}", wanted.display(ir)),
        )),
        None => Err(ir.op_error(op, "needs a result with no layout, as its source has none")),
    }
}

impl Verify for CastOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (from, to) = (ir.type_of(self.source(ir)), ir.type_of(self.cast(ir)));
        if from.shape(ir).is_none() || to.shape(ir).is_none() {
            ensure!(
                ir,
                self,
                from.shape(ir) != to.shape(ir),
                "needs a source or a result that has a rank"
            );
            return Ok(());
        }
        let agrees = |(a, b): (Strides, Strides)| {
            agree(a.offset, b.offset) && zip(a.steps, b.steps).all(|(a, b)| agree(a, b))
        };
        ensure!(
            ir,
            self,
            layout(ir, from) == layout(ir, to)
                || Strides::of(ir, from)
                    .zip(Strides::of(ir, to))
                    .is_some_and(agrees),
            "cannot cast '{}' to '{}', whose layout disagrees",
            from.display(ir),
            to.display(ir)
        );
        Ok(())
    }
}

impl Verify for MemorySpaceCastOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (from, to) = (
            ir.type_of(self.source(ir)),
            ir.type_of(self.memspacecast(ir)),
        );
        let is_same = from.shape(ir) == to.shape(ir) && layout(ir, from) == layout(ir, to);
        ensure!(ir, self, is_same, "cannot change the shape or the layout");
        Ok(())
    }
}

impl Verify for ViewOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let [from, to] = [self.source(ir), self.view(ir)].map(|value| space(ir, ir.type_of(value)));
        ensure!(ir, self, from == to, "cannot change the memory space");
        Ok(())
    }
}

impl Verify for SubViewOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (whole, part) = (shape(ir, self.source(ir)), shape(ir, self.subview(ir)));
        let slice = slice!(ir, self);
        slice.verify_sizes(ir, self.id(), part)?;
        let (source, result) = (strides(ir, self.source(ir)), strides(ir, self.subview(ir)));
        let scaled = |numbers| zip(numbers, &source.steps).map(|(&a, &b)| times(a, b));
        let wanted = Strides {
            offset: scaled(slice.offsets).fold(source.offset, plus),
            steps: scaled(slice.strides).collect(),
        };
        let (all, kept) = (zip(slice.sizes, &wanted.steps), zip(part, &result.steps));
        ensure!(
            ir,
            self,
            wanted.offset == result.offset
                && drops_only(&Vec::from_iter(all), &Vec::from_iter(kept), |own| *own.0
                    == 1),
            "needs a result with the layout {}, less the dimensions that it leaves out",
            wanted.attribute(ir).display(ir)
        );
        slice.verify_bounds(ir, self.id(), whole)
    }
}

impl Verify for ReinterpretCastOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (sizes, result) = (
            shape(ir, self.reinterpret_cast(ir)),
            strides(ir, self.reinterpret_cast(ir)),
        );
        let slice = slice!(ir, self);
        let lists = [
            ("offset", slice.offsets, &[result.offset][..]),
            ("sizes", slice.sizes, sizes),
            ("strides", slice.strides, &result.steps),
        ];
        for (what, given, typed) in lists {
            let fits = zip(given, typed).all(|(given, typed)| given == typed || *typed == DYNAMIC);
            ensure!(
                ir,
                self,
                fits,
                "sets the {what} to {}, but its type says {}",
                show(given),
                show(typed)
            );
        }
        Ok(())
    }
}

fn groups(
    ir: &Ir,
    op: OpId,
    groups: &[Attribute],
    collapsed: &[i64],
    expanded: &[i64],
) -> Result<Vec<Range<usize>>, Diagnostic> {
    let is_single = expanded.iter().all(|&size| size == 1);
    ensure!(
        ir,
        op,
        is_single || !collapsed.is_empty(),
        "cannot view one element as the shape {}",
        show(expanded)
    );
    verify_groups(ir, op, groups, collapsed, expanded)
}

impl Verify for CollapseShapeOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (sizes, collapsed) = (shape(ir, self.src(ir)), shape(ir, self.collapse_shape(ir)));
        let groups = groups(ir, self.id(), self.reassociation(ir), collapsed, sizes)?;
        if has_identity_layout(ir, ir.type_of(self.src(ir))) {
            return verify_layout(ir, self.id(), None);
        }
        let (source, mut steps) = (strides(ir, self.src(ir)), Vec::new());
        for group in groups {
            // The innermost dimension that is ever stepped through gives the stride. If its size is
            // dynamic, it may turn out not to be that one.
            let inner = group
                .clone()
                .rfind(|&at| sizes[at] != 1)
                .unwrap_or(group.start);
            let is_known = sizes[inner] != DYNAMIC || inner == group.start;
            let mut step = if is_known {
                source.steps[inner]
            } else {
                DYNAMIC
            };
            steps.push(step);
            for at in (group.start..group.end - 1).rev() {
                step = times(step, sizes[at + 1]);
                let is_even = sizes[at] == 1 || agree(step, source.steps[at]);
                ensure!(
                    ir,
                    self,
                    is_even,
                    "cannot join dimensions {at} and {}, which have gaps between them",
                    at + 1
                );
            }
        }
        verify_layout(ir, self.id(), Some(Strides { steps, ..source }))
    }
}

impl Verify for ExpandShapeOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (collapsed, sizes) = (shape(ir, self.src(ir)), shape(ir, self.expand_shape(ir)));
        let groups = groups(ir, self.id(), self.reassociation(ir), collapsed, sizes)?;
        let wanted = (!has_identity_layout(ir, ir.type_of(self.src(ir)))).then(|| {
            let (source, mut steps) = (strides(ir, self.src(ir)), vec![1; sizes.len()]);
            for (group, &(mut step)) in zip(groups, &source.steps) {
                for at in group.rev() {
                    steps[at] = step;
                    step = times(step, sizes[at]);
                }
            }
            Strides { steps, ..source }
        });
        verify_layout(ir, self.id(), wanted)?;
        let given = self.static_output_shape(ir);
        let fits = zip(sizes, given).all(|(&own, &given)| own == DYNAMIC || own == given);
        ensure!(
            ir,
            self,
            fits,
            "has the output shape {}, but a result of the shape {}",
            show(given),
            show(sizes)
        );
        Ok(())
    }
}

impl Verify for TransposeOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (map, sizes) = (map(ir, self.permutation(ir)), shape(ir, self.source(ir)));
        let order = Vec::from_iter(result_dimensions(ir, map).into_iter().flatten());
        let rank = sizes.len();
        ensure!(
            ir,
            self,
            [map.dimensions as usize, map.results.len(), order.len()] == [rank; 3]
                && are_distinct_below(order.iter().copied(), rank),
            "needs a permutation of {rank} dimensions"
        );
        let permuted = |numbers: &[i64]| Vec::from_iter(order.iter().map(|&at| numbers[at]));
        let (source, sizes) = (strides(ir, self.source(ir)), permuted(sizes));
        let wanted = Strides {
            steps: permuted(&source.steps),
            ..source
        };
        ensure!(
            ir,
            self,
            shape(ir, self.transpose(ir)) == sizes && strides(ir, self.transpose(ir)) == wanted,
            "needs a result with the shape {} and the layout {}",
            show(&sizes),
            wanted.attribute(ir).display(ir)
        );
        Ok(())
    }
}
