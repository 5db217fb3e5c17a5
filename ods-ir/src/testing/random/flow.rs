//! Gives the two ends of each edge of a planned op's `flow` the same types.

use ods_program::{BlockArguments, Field, Flow, FlowSource, FlowTarget, Side, tail_range};

use super::plan::{Plan, RegionPlan};
use crate::Type;

impl Plan<'_> {
    /// Whichever end of an edge has its types first passes them on to the others.
    pub(super) fn follow_flow(&mut self, flow: &[Flow]) {
        let mut settled = Vec::new();
        for edge in flow.iter().filter(|edge| edge.source.has_values()) {
            let known = edge.targets.iter().find(|target| settled.contains(target));
            let types = match (edge.source, known.or(edge.targets.first())) {
                (FlowSource::Operands(field), _) => self.field_types(field),
                (FlowSource::Arguments(named), _) | (_, Some(&FlowTarget::Arguments(named))) => {
                    let region = self.planned(named.region).first();
                    let all = region.map_or(&[][..], |region| &region.arguments);
                    all[tail_range(named.first, named.takes_rest, all.len())].to_vec()
                }
                (_, Some(&FlowTarget::Results(field))) => self.field_types(field),
                (_, Some(FlowTarget::Exit) | None) => Vec::new(),
            };
            if let FlowSource::Yielded(field, _) = edge.source {
                for region in self.planned(field) {
                    region.yields.clone_from(&types);
                }
            }
            for target in &edge.targets {
                settled.push(target);
                match *target {
                    FlowTarget::Exit => {}
                    FlowTarget::Results(_) if self.results.is_empty() => {}
                    FlowTarget::Results(Field::Results) => {
                        _ = self.set_types(Field::Result(0), &types)
                    }
                    FlowTarget::Results(field) => _ = self.set_types(field, &types),
                    FlowTarget::Arguments(named) => self.set_arguments(named, &types),
                }
            }
        }
    }

    fn field_types(&self, field: Field) -> Vec<Type> {
        match field.values() {
            Some((side, Some(index))) => self.side(side)[index].types.clone(),
            whole => self.types(whole.map_or(Side::Results, |(side, _)| side)),
        }
    }

    fn planned(&mut self, field: usize) -> &mut [RegionPlan] {
        let range = tail_range(
            field,
            self.layout.regions[field].variadic,
            self.regions.len(),
        );
        &mut self.regions[range]
    }

    fn set_arguments(&mut self, named: BlockArguments, types: &[Type]) {
        for RegionPlan { arguments, .. } in self.planned(named.region) {
            arguments.resize(arguments.len().max(named.first), Type::INDEX);
            let range = tail_range(named.first, named.takes_rest, arguments.len());
            arguments.splice(range, types.iter().copied());
        }
    }
}
