//! Edits a plan until the op's rules hold, and often also the conditions of its custom form.
//!
//! A form's conditions are the best hint of what the op's hooks want. A step that cannot be taken
//! gives `None` and is skipped: the verifier has the last word.

use ods_program::{
    ArgumentType, Arity, Binding, Comparison, Container, Count, Derivation, Equation, Field,
    ItemLists, Requirement, Share, Side, Term, Test,
};

use super::maker::Maker;
use super::plan::{MAX_MEMBERS, Plan};
use crate::engine::{
    Build, EvaluateCount, EvaluateEquation, EvaluateTerm, Fields, compare, integer, shaped,
    with_element,
};
use crate::{Attribute, Context, DYNAMIC, Type};

/// One step may undo another, so all are taken this often.
const ROUNDS: usize = 3;

impl<'c> Maker<'c> {
    pub(super) fn repair(&mut self, plan: &mut Plan<'c>) {
        let mut wishes = Vec::new();
        if self.mood.fits_form {
            self.choose_branches(&plan.layout.conditions, &mut wishes);
        }
        for _ in 0..ROUNDS {
            for wish in &wishes {
                self.grant(plan, wish);
            }
            self.follow_rules(plan);
        }
        for index in 0..plan.regions.len() {
            self.guess_region(plan, index, &wishes);
        }
    }

    fn follow_rules(&mut self, plan: &mut Plan<'c>) {
        for Requirement { test, .. } in &plan.layout.required {
            self.grant(plan, test);
        }
        for Derivation { field, term } in
            plan.layout.inferred.iter().chain(&plan.layout.infer_rules)
        {
            if let Ok(types) = term.types(plan, plan.member_count(*field).unwrap_or(0)) {
                plan.set_types(*field, &types);
            }
        }
    }

    /// Collects the tests on one path through the form.
    fn choose_branches(&mut self, conditions: &'c [Requirement], wishes: &mut Vec<&'c Test>) {
        for Requirement { test, .. } in conditions {
            match *test {
                Test::AnyOf(ref branches) => {
                    if let Some(branch) = self.dice.choose(branches) {
                        self.choose_branches(branch, wishes);
                    }
                }
                Test::IfAnyPresent(_, ref inner) if self.is_full() => {
                    self.choose_branches(inner, wishes)
                }
                _ => wishes.push(test),
            }
        }
    }

    fn grant(&mut self, plan: &mut Plan<'c>, wish: &Test) -> Option<()> {
        match *wish {
            Test::Present(field) => self.set_presence(plan, field, true),
            Test::AnyPresent(ref fields) => self.set_presence(plan, *fields.first()?, true),
            Test::Absent(field) => self.set_presence(plan, field, false),
            Test::Readable(index) => self.set_presence(plan, Field::Attribute(index), true),
            Test::Is(index, ref literal) => plan.set_attribute(index, literal.build(&self.env)),
            Test::Types(ref equation) | Test::Compatible(ref equation) => {
                self.equate(plan, equation)
            }
            Test::Agree(ref lists) => {
                let value = lists.last()?.value(plan).ok()?;
                for list in lists {
                    self.set_count(plan, list, value);
                }
                Some(())
            }
            Test::Compare(ref left, comparison, ref right) => {
                self.order(plan, left, comparison, right)
            }
            Test::Items(ref lists, _) => self.align(plan, lists),
            Test::Mixed(operand, index) => {
                let mut sizes = vec![DYNAMIC; plan.operands[operand].types.len()];
                for size in 0..self.length() {
                    sizes.insert(self.dice.between(0, sizes.len()), size as i64 - 1);
                }
                plan.set_attribute(index, Attribute::i64_array(self.ctx, &sizes))
            }
            Test::Directive(ref directive) => self.suit(plan, directive),
            Test::Wrapped(index) => plan
                .regions
                .get_mut(index)
                .map(|region| region.is_wrapped = true),
            _ => None,
        }
    }

    fn set_presence(&mut self, plan: &mut Plan<'c>, field: Field, present: bool) -> Option<()> {
        let layout = plan.layout;
        match field {
            Field::Attribute(index) if present => {
                let fresh = || self.attribute(&[&layout.attributes[index].test]);
                plan.attributes[index] = plan.attributes[index].or_else(fresh);
            }
            Field::Attribute(index)
                if layout.attributes[index].optional
                    || layout.attributes[index].default.is_some() =>
            {
                plan.attributes[index] = None;
            }
            Field::Region(index) if !layout.regions[index].variadic => {
                let least = layout.regions[index].blocks.0 as usize;
                plan.regions[index].blocks = least.max(present.into());
            }
            _ if (plan.member_count(field).ok()? > 0) != present => {
                self.resize(plan, field, present.into())?
            }
            _ => {}
        }
        Some(())
    }

    /// Gives a list field so many members.
    pub(super) fn resize(&mut self, plan: &mut Plan<'c>, field: Field, count: usize) -> Option<()> {
        let layout = plan.layout;
        if plan.member_count(field) == Ok(count) || count > MAX_MEMBERS {
            return None;
        }
        match field {
            Field::Attribute(index) if count == 0 && layout.attributes[index].optional => {
                plan.attributes[index] = None
            }
            Field::Attribute(index) => {
                let list =
                    self.attribute_with(&[&layout.attributes[index].test], Some(count as u32));
                plan.set_attribute(index, list?)?;
            }
            Field::Region(index) if layout.regions[index].variadic => {
                plan.regions
                    .resize_with(index + count, || self.plan_region(layout, index));
            }
            Field::Successor(index) if layout.successors[index].variadic => {
                plan.successors = index + count;
                self.resize(
                    plan,
                    Field::Operand(layout.successors[index].forwards?),
                    count,
                )?;
            }
            _ => {
                let declared = layout.value_field(field)?;
                let types = self.value_types(declared, count)?;
                plan.set_types(field, &types)?;
                plan.values_mut(field)?.groups = count;
            }
        }
        Some(())
    }

    fn order(
        &mut self,
        plan: &mut Plan<'c>,
        left: &Count,
        comparison: Comparison,
        right: &Count,
    ) -> Option<()> {
        for (changed, other) in [(left, right), (right, left)] {
            for step in [0, 1, -1] {
                if compare(plan, left, comparison, right) {
                    return Some(());
                }
                if let Ok(other) = other.value(plan) {
                    self.set_count(plan, changed, other.saturating_add(step));
                }
            }
        }
        None
    }

    fn set_count(&mut self, plan: &mut Plan<'c>, count: &Count, value: i64) -> Option<()> {
        match *count {
            Count::Attribute(index) => {
                self.set_presence(plan, Field::Attribute(index), true);
                let ty = plan.attribute(index)?.ty(self.ctx)?;
                ty.integer_storage(self.ctx)?;
                plan.set_attribute(index, integer(self.ctx, ty, value.into()))
            }
            Count::Members(field) => self.resize(plan, field, value.try_into().ok()?),
            Count::Types(ref term) => match **term {
                Term::TypeOf(field) => self.resize(plan, field, value.try_into().ok()?),
                _ => None,
            },
            Count::Dictionary => {
                plan.is_annotated = value > 0;
                Some(())
            }
            Count::Width(ref term) => {
                let (_, signedness) = term.types(plan, 0).ok()?.first()?.as_integer(self.ctx)?;
                let width = u32::try_from(value).ok().filter(|&width| width <= 1024)?;
                self.assign(plan, term, &[Type::integer(self.ctx, width, signedness)])
            }
            Count::Size(ref term, ref position) => {
                let ty = *term.types(plan, 0).ok()?.first()?;
                let mut shape = ty.shape(self.ctx)?.to_vec();
                *shape.get_mut(usize::try_from(position.value(plan).ok()?).ok()?)? = value;
                self.assign(plan, term, &[reshaped(self.ctx, ty, &shape)?])
            }
            Count::Rank(ref term) => {
                let ty = *term.types(plan, 0).ok()?.first()?;
                let mut shape = ty.shape(self.ctx)?.to_vec();
                shape.resize(
                    usize::try_from(value)
                        .ok()
                        .filter(|&rank| rank <= MAX_MEMBERS)?,
                    1,
                );
                self.assign(plan, term, &[reshaped(self.ctx, ty, &shape)?])
            }
            _ => None,
        }
    }

    /// Makes the lists of an `each` give equally many items.
    fn align(&mut self, plan: &mut Plan<'c>, lists: &ItemLists) -> Option<()> {
        let &(first, share) = lists.first()?;
        let items = plan
            .member_count(first)
            .ok()?
            .div_ceil(share_size(plan, share)?);
        for &(field, share) in lists {
            let size = share_size(plan, share)?;
            self.resize(plan, field, items * size);
            if let Some(values) = plan.values_mut(field) {
                // An item writes one type for all that it takes.
                for taken in values.types.chunks_mut(size) {
                    taken.fill(taken[0]);
                }
            }
        }
        Some(())
    }

    fn equate(&mut self, plan: &mut Plan<'c>, equation: &Equation) -> Option<()> {
        let terms: Vec<&Term> = match equation {
            Equation::AllSame(terms) => terms.iter().collect(),
            Equation::Equal(left, right) => vec![left, right],
        };
        let first = self.dice.below(terms.len());
        for source in terms.iter().cycle().skip(first).take(terms.len()) {
            if equation.holds(plan) {
                return Some(());
            }
            for target in terms
                .iter()
                .filter(|target| !std::ptr::eq(**target, *source))
            {
                let length = target.types(plan, 0).map_or(1, |types| types.len());
                let wanted = source
                    .types(plan, length)
                    .ok()
                    .and_then(|types| match equation {
                        Equation::AllSame(_) => Some(vec![*types.first()?; length]),
                        Equation::Equal(..) => Some(types.to_vec()),
                    });
                wanted.and_then(|types| self.assign(plan, target, &types));
            }
        }
        None
    }

    /// Changes the field behind `term`, so that the term gives `types`.
    fn assign(&mut self, plan: &mut Plan<'c>, term: &Term, types: &[Type]) -> Option<()> {
        let ctx = self.ctx;
        let only = types.first().copied().filter(|_| types.len() == 1);
        let current = |term: &Term| term.types(plan, 0).ok();
        if current(term).is_some_and(|current| *current == *types) || types.len() > MAX_MEMBERS {
            return None;
        }
        match *term {
            Term::TypeOf(Field::Attribute(index)) => {
                plan.set_attribute(index, self.value_of_type(only?)?)
            }
            Term::TypeOf(field) => plan.set_types(field, types),
            Term::Held(index) => plan.set_attribute(index, Attribute::of_type(ctx, only?)),
            Term::Yielded(index) => plan
                .regions
                .get_mut(index)
                .map(|region| region.yields = types.to_vec()),
            Term::Arguments(index) => plan
                .regions
                .get_mut(index)
                .map(|region| region.arguments = types.to_vec()),
            Term::Element(ref list) | Term::ElementOrSelf(ref list) => {
                let changed = current(list)?
                    .into_iter()
                    .zip(types)
                    .map(|(ty, &element)| with_element(ctx, ty, element));
                self.assign(plan, list, &changed.collect::<Option<Vec<_>>>()?)
            }
            Term::Parameter(ref list, link, index) => {
                let form = self.env.form(link);
                let changed = current(list)?
                    .into_iter()
                    .zip(types)
                    .map(|(ty, &parameter)| {
                        let mut parameters = form.type_parameters(ctx, ty)?.to_vec();
                        parameters[index] = Some(Attribute::of_type(ctx, parameter));
                        form.check(ctx, &parameters).ok()?;
                        Some(form.intern_type(ctx, &parameters))
                    });
                self.assign(plan, list, &changed.collect::<Option<Vec<_>>>()?)
            }
            Term::Inputs(ref function) | Term::Outputs(ref function) => {
                let (inputs, outputs) = current(function)?.first()?.as_function(ctx)?;
                let changed = match term {
                    Term::Inputs(_) => Type::function(ctx, types, outputs),
                    _ => Type::function(ctx, inputs, types),
                };
                self.assign(plan, function, &[changed])
            }
            _ => None,
        }
    }

    /// Hooks mostly tie a region to the op's values, so this tries the usual ties.
    fn guess_region(&mut self, plan: &mut Plan<'c>, index: usize, wishes: &[&'c Test]) {
        let (operands, results) = (plan.types(Side::Operands), plan.types(Side::Results));
        let lists = plan.layout.operands.iter().zip(&plan.operands);
        let lists = lists.filter(|(field, _)| field.arity != Arity::Single);
        let list = self
            .dice
            .choose(lists)
            .map_or(&[][..], |(_, values)| &values.types);
        let counted = [
            self.dice
                .pick([operands.first(), Some(&Type::INDEX)])
                .copied()
                .as_slice(),
            list,
        ]
        .concat();
        let elements: Vec<_> = operands
            .iter()
            .map(|ty| ty.element_type(self.ctx).unwrap_or(*ty))
            .collect();
        let any = self.any_types();
        let (arguments, yields) = plan.signature().unwrap_or_else(|| {
            (
                self.dice.pick([
                    &[],
                    &[],
                    &[],
                    list,
                    list,
                    &results,
                    &operands,
                    &counted,
                    &elements,
                    &any,
                ]),
                self.dice
                    .pick([&results[..], &results, &results, &results, list, &[], &any]),
            )
        });
        let bound = wishes.iter().find_map(|wish| match **wish {
            Test::Arguments(region, ref bindings) if region == index => {
                self.bound_arguments(plan, bindings)
            }
            _ => None,
        });
        let (arguments, yields) = (bound.unwrap_or_else(|| arguments.to_vec()), yields.to_vec());
        let ties = [
            (Term::Arguments(index), arguments),
            (Term::Yielded(index), yields),
        ];
        for (term, types) in ties {
            let mut guess = plan.clone();
            self.assign(&mut guess, &term, &types);
            if equations_met(&guess, wishes) >= equations_met(plan, wishes) {
                *plan = guess;
            }
        }
    }

    /// The types of the block arguments that a form's `arg` directives name.
    fn bound_arguments(&mut self, plan: &Plan<'c>, bindings: &[Binding]) -> Option<Vec<Type>> {
        let mut arguments = Vec::new();
        for Binding { lists, sources } in bindings {
            let items = match lists.first() {
                Some(&(field, share)) => plan.member_count(field).ok()? / share_size(plan, share)?,
                None => 1,
            };
            for (item, source) in
                (0..items).flat_map(|item| sources.iter().map(move |source| (item, source)))
            {
                arguments.push(match *source {
                    ArgumentType::Field(field) => {
                        let share = lists.iter().find(|list| list.0 == field);
                        let size = share.map_or(Some(0), |list| share_size(plan, list.1))?;
                        *Term::TypeOf(field).types(plan, 0).ok()?.get(item * size)?
                    }
                    ArgumentType::Fixed(ref term) => term.fixed(&self.env),
                    ArgumentType::Written => self.fresh_type(&[])?,
                });
            }
        }
        Some(arguments)
    }
}

/// The same container and element with another shape.
fn reshaped(ctx: &Context, ty: Type, shape: &[i64]) -> Option<Type> {
    let container = match ty {
        _ if ty.is_vector(ctx) => Container::Vector,
        _ if ty.is_memref(ctx) => Container::MemRef,
        _ => Container::Tensor,
    };
    shaped(ctx, container, shape, ty.element_type(ctx)?)
}

fn share_size(plan: &Plan<'_>, share: Share) -> Option<usize> {
    let Share::Take(attribute) = share else {
        return Some(1);
    };
    let size = Count::Attribute(attribute).value(plan).ok()?;
    size.try_into()
        .ok()
        .filter(|size| (1..MAX_MEMBERS).contains(size))
}

fn equations_met(plan: &Plan<'_>, wishes: &[&Test]) -> usize {
    let wished = wishes
        .iter()
        .filter(|wish| matches!(wish, Test::Types(equation) if equation.holds(plan)));
    let required = plan.layout.required.iter().filter(
        |Requirement { test, .. }| matches!(test, Test::Types(equation) if equation.holds(plan)),
    );
    let inferred = plan
        .layout
        .infer_rules
        .iter()
        .filter(|Derivation { field, term }| {
            Term::TypeOf(*field)
                .types(plan, 0)
                .is_ok_and(|types| term.types(plan, types.len()) == Ok(types))
        });
    wished.count() + required.count() + inferred.count()
}
