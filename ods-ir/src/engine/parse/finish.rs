//! Turns what a custom form wrote into the parts of an op.
//!
//! Invariant: every `where` of the branches that were read holds of the op, or the text is refused.

use ods_program::{Arity, Comparison, Count, Field, Requirement, Side, Test, ValueField};

use super::{Input, State};
use crate::engine::FormParser;
use crate::engine::eval::constraints::{Accepts, collect};
use crate::engine::eval::literal::{Build, checked_integer};
use crate::engine::eval::parts::{Parts, Unfinished};
use crate::engine::eval::requirements::compare;
use crate::engine::eval::terms::{EvaluateCount, Fields, Stuck};
use crate::engine::verify::cannot_make;
use crate::limits::MAX_REPEATED_TYPES;
use crate::text::parse::{OpParser, ParseError, ParseResult, PendingOp};
use crate::{Attribute, DenseElements, NamedAttribute, OpName};

/// Reads the custom form of the op `name`, whose name is written at `offset`.
pub(crate) fn parse_form(
    parser: &mut OpParser<'_>,
    name: OpName,
    offset: u32,
) -> ParseResult<Box<PendingOp>> {
    let mut pending = parser.take_pending(name, offset);
    if let Some(definition) = parser.context().op_info(name).definition.as_deref() {
        let (env, layout) = (definition.env(parser.context()), &definition.layout);
        let spare = parser.spare_forms.pop();
        let mut state = spare.unwrap_or_else(|| Box::new(State::new(env, layout, 0)));
        state.reset(env, layout, offset as usize);
        let mut form = FormParser {
            input: Input::Op(parser, &mut pending),
            state: &mut state,
        };
        form.run(definition.code.parse, &definition.steps.parse)?;
        form.finish_op()?;
        parser.spare_forms.push(state);
    }
    Ok(pending)
}

impl FormParser<'_, '_> {
    fn unfinished<'u>(&'u self, parts: &'u Parts<'u>) -> Unfinished<'u> {
        let ir = match &self.input {
            Input::Op(parser, _) => Some(&*parser.ir),
            Input::Parameters(_) => None,
        };
        Unfinished {
            parts,
            env: &self.state.env,
            ir,
        }
    }

    fn finish_op(&mut self) -> ParseResult {
        self.finish_attributes()?;
        self.check_counts(|count| matches!(count, Count::Fixed(_) | Count::Attribute(_)))?;
        self.check_takes()?;
        if let Some(sizes) = self.state.parts.layout.result_sizes {
            self.divide_results(sizes)?;
        }
        let Input::Op(parser, _) = &self.input else {
            return Ok(());
        };
        let State {
            env,
            parts,
            derivations,
            ..
        } = &mut *self.state;
        parts.distribute(parser.ir);
        if let Err((field, stuck)) = parts.solve(env, Some(parser.ir), derivations) {
            return Err(self.underivable(&self.state.parts, field, stuck));
        }
        if !self.state.applied.is_empty() {
            self.finish_applied()?;
        }
        self.finish_elements()?;
        self.finish_values()?;
        self.check_counts(|_| true)?;
        if self
            .state
            .parts
            .layout
            .attributes
            .iter()
            .any(|field| field.sizes)
        {
            self.finish_sizes()?;
        }
        self.hand_over();
        Ok(())
    }

    /// Derives what can be derived of `parts` so far.
    pub(crate) fn solve(&self, parts: &mut Parts<'_>) -> ParseResult {
        let ir = self.unfinished(&self.state.parts).ir;
        parts.distribute(self.context());
        let solved = parts.solve(&self.state.env, ir, &self.state.derivations);
        solved.map_err(|(field, stuck)| self.underivable(parts, field, stuck))
    }

    #[cold]
    fn underivable(&self, parts: &Parts<'_>, field: Field, stuck: Stuck) -> ParseError {
        let (ctx, layout) = (self.context(), parts.layout);
        let mut groups = [Side::Operands, Side::Results]
            .into_iter()
            .flat_map(|side| layout.fields(side).iter().zip(parts.side(side)));
        let misfit = groups.find_map(|(field, group)| {
            Some((
                field,
                group
                    .types
                    .iter()
                    .find(|&&ty| !field.test.accepts(&self.state.env, ty))?,
            ))
        });
        let name = match field {
            Field::Attribute(index) => &layout.attributes[index].name,
            _ => layout.value_field(field).map_or("", |field| &field.name),
        };
        self.error(match (stuck, misfit) {
            (Stuck::NoHook, _) => {
                "needs its `infer` hook here, which a loaded dialect does not have".to_owned()
            }
            (Stuck::NotSingleBlock, _) => "expects a single block region".to_owned(),
            (Stuck::NoTerminator, _) => match &layout.terminator {
                Some(name) => format!("expects a {name} terminator"),
                None => "expects its region to end in a terminator".to_owned(),
            },
            (Stuck::TooManyTypes, _) => {
                format!("would have more than the limit of {MAX_REPEATED_TYPES} repeated types")
            }
            (_, Some((field, ty))) => format!(
                "'{}' must be {}, but got '{}'",
                field.name,
                field.description,
                ty.display(ctx)
            ),
            (Stuck::Invalid(why), None) => cannot_make(ctx, name, why),
            (_, None) if name.is_empty() => {
                "cannot work out the result type from what is written".to_owned()
            }
            (_, None) => format!("cannot work out the type of '{name}' from what is written"),
        })
    }

    /// Stores what a `where` fixes, and the lists that items gave.
    pub(crate) fn finish_attributes(&mut self) -> ParseResult {
        let ctx = self.context();
        for position in 0..self.state.assumptions.len() {
            if let Requirement {
                test: Test::Is(index, literal),
                text,
            } = self.state.assumptions[position]
            {
                let value = literal.build(&self.state.env);
                if *self.state.parts.attributes[*index].get_or_insert(value) != value {
                    return Err(self.error(format_args!("expects {text} in this form")));
                }
            }
        }
        for (index, field) in self.state.parts.layout.attributes.iter().enumerate() {
            let is_needed = field.elided
                && !field.optional
                && !field.sizes
                && field.default.is_none()
                && self.state.parts.attributes[index].is_none();
            if (is_needed || self.state.members.iter().any(|member| member.0 == index))
                && let Some(list) = collect(ctx, &field.test, &self.item_members(index))
            {
                self.store(index, list)?;
                self.state.members.retain(|member| member.0 != index);
            }
        }
        Ok(())
    }

    fn item_members(&self, index: usize) -> Vec<Attribute> {
        let members = self.state.members.iter().filter(|member| member.0 == index);
        members.map(|member| member.1).collect()
    }

    /// Builds the elements attributes that items gave, now that their types are known.
    fn finish_elements(&mut self) -> ParseResult {
        let ctx = self.context();
        while let Some(&(index, _)) = self.state.members.first() {
            let name = &self.state.parts.layout.attributes[index].name;
            let ty = self
                .state
                .parts
                .attribute_types
                .iter()
                .find(|known| known.0 == index);
            let ty = ty
                .ok_or_else(|| {
                    self.underivable(&self.state.parts, Field::Attribute(index), Stuck::Unknown)
                })?
                .1;
            let element = ty.element_type(ctx).unwrap_or(ty);
            let is_integer = element.integer_storage(ctx).is_some();
            let members =
                self.item_members(index)
                    .into_iter()
                    .map(|member| match member.as_number(ctx) {
                        Some(value) if is_integer => checked_integer(ctx, element, value),
                        _ => Some(member),
                    });
            let elements = members
                .collect::<Option<Vec<_>>>()
                .and_then(|members| DenseElements::new(ctx, ty, &members));
            let Some(elements) = elements else {
                return Err(self.error(format_args!(
                    "has a value in '{name}' that is out of range for '{}'",
                    element.display(ctx)
                )));
            };
            self.store(index, Attribute::dense(ctx, elements))?;
            self.state.members.retain(|member| member.0 != index);
        }
        Ok(())
    }

    /// Tests the comparisons of which both sides are `known` by now.
    pub(crate) fn check_counts(&self, known: fn(&Count) -> bool) -> ParseResult {
        for Requirement { test, text } in &self.state.assumptions {
            if let Test::Compare(left, comparison, right) = test
                && known(left)
                && known(right)
                && !matches!(
                    (left, right),
                    (Count::Dictionary, _) | (_, Count::Dictionary)
                )
                && !compare(
                    &self.unfinished(&self.state.parts),
                    left,
                    *comparison,
                    right,
                )
            {
                return Err(self.error(format_args!("expects {text}")));
            }
        }
        Ok(())
    }

    /// Stores how one list of types divides among the results, where a `where` counts all but one.
    fn divide_results(&mut self, sizes: usize) -> ParseResult {
        let State {
            parts, assumptions, ..
        } = &*self.state;
        let all = parts.group(Field::Results);
        if !all.typed || !parts.layout.attributes[sizes].elided {
            return Ok(());
        }
        let count = |(index, field): (usize, &ValueField)| {
            let counted = assumptions.iter().find_map(|assumed| match assumed.test {
                Test::Compare(
                    Count::Members(Field::Result(own)),
                    Comparison::Equal,
                    Count::Members(operand @ Field::Operand(_)),
                ) if own == index => self.unfinished(parts).member_count(operand).ok(),
                _ => None,
            });
            (field.arity == Arity::Single).then_some(1).or(counted)
        };
        let counts = Vec::from_iter(parts.layout.results.iter().enumerate().map(count));
        let (found, least) = (all.types.len(), counts.iter().flatten().sum());
        let Some(rest) = found.checked_sub(least) else {
            return Err(self.error(format_args!(
                "has at least {least} results, but {found} types for them"
            )));
        };
        let counts = Vec::from_iter(counts.iter().map(|count| count.unwrap_or(rest) as i32));
        self.store(sizes, Attribute::i32_array(self.context(), &counts))
    }

    fn check_takes(&self) -> ParseResult {
        for &(count, found, offset) in &self.state.takes {
            if Count::Attribute(count).value(&self.unfinished(&self.state.parts))
                != Ok(found as i64)
            {
                let name = &self.state.parts.layout.attributes[count].name;
                return Err(self.error_at(
                    offset,
                    format_args!("expects as many operands here as '{name}' says, but got {found}"),
                ));
            }
        }
        Ok(())
    }

    /// Checks that each field of a side has as many types as it has values.
    #[inline]
    fn check_types(&self, side: Side) -> ParseResult {
        let parts = &self.state.parts;
        let all = parts.group(side.all());
        if side == Side::Operands && (all.typed || all.count > 0) {
            let found = parts
                .typed_groups(side)
                .iter()
                .map(|group| group.types.len());
            self.check_type_count(side, parts.operand_count(), found.sum())?;
        }
        if all.typed {
            return Ok(());
        }
        let fields = parts.layout.fields(side).iter().zip(parts.side(side));
        for (index, (field, group)) in fields.enumerate() {
            let count = match (side, field.arity) {
                (Side::Operands, _) => group.count,
                (Side::Results, Arity::Single) => 1,
                (Side::Results, _) => group.types.len(),
            };
            if !group.typed && (count > 0 || side == Side::Results && self.is_derived(index)) {
                return Err(self.underivable(parts, side.field(index), Stuck::Unknown));
            }
            self.check_type_count(side, count, group.types.len())?;
        }
        Ok(())
    }

    #[inline]
    fn check_type_count(&self, side: Side, values: usize, types: usize) -> ParseResult {
        if values == types {
            return Ok(());
        }
        let noun = side.noun();
        Err(self.error(format_args!(
            "has {values} {noun}s, but {types} types for them"
        )))
    }

    fn is_derived(&self, result: usize) -> bool {
        let mut derivations = self.state.derivations.iter().copied().flatten();
        derivations.any(|derivation| derivation.field == Field::Result(result))
    }

    fn finish_values(&mut self) -> ParseResult {
        self.check_types(Side::Operands)?;
        self.check_types(Side::Results)?;
        let Input::Op(parser, pending) = &mut self.input else {
            return Ok(());
        };
        let State {
            parts,
            operand_names,
            ..
        } = &mut *self.state;
        let position = |&(field, _): &(Field, _)| field.values().and_then(|(_, index)| index);
        if !operand_names.is_sorted_by_key(position) {
            operand_names.sort_by_key(position);
        }
        let mut names = operand_names.iter();
        for group in parts.typed_groups(Side::Operands) {
            for (&ty, &(_, name)) in group.types.iter().zip(&mut names) {
                pending.operands.push(parser.resolve(name, ty)?);
            }
        }
        for group in parts.typed_groups(Side::Results) {
            pending.result_types.extend(group.types.iter().copied());
        }
        Ok(())
    }

    fn finish_sizes(&mut self) -> ParseResult {
        let ctx = self.context();
        for (index, sizes) in self.state.parts.size_attributes(ctx) {
            if *self.state.parts.attributes[index].get_or_insert(sizes) != sizes {
                let name = &self.state.parts.layout.attributes[index].name;
                return Err(self.error(format_args!(
                    "expects '{name}' to be {}, as it is written",
                    sizes.display(ctx)
                )));
            }
        }
        Ok(())
    }

    fn hand_over(&mut self) {
        let (Input::Op(parser, pending), parts) = (&mut self.input, &self.state.parts) else {
            return;
        };
        for (field, &value) in parts.layout.attributes.iter().zip(&parts.attributes) {
            match (field.slot, value) {
                (Some(slot), _) => pending.properties[slot] = value,
                (None, Some(value)) => pending.attributes.push(NamedAttribute {
                    name: parser.ir.identifier(&field.name),
                    value,
                }),
                (None, None) => {}
            }
        }
        let regions = parts
            .regions
            .iter()
            .map(|region| region.unwrap_or_else(|| parser.ir.create_region()));
        pending.regions.extend(regions);
        pending.successors.extend(parts.successors.iter().flatten());
    }
}
