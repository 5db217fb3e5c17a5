//! The checks that follow from an op's fields and rules, in MLIR's words.

mod found;
mod steps;
mod traits;
mod type_traits;

use std::fmt::Display;

use ods_program::{
    Arity, Derivation, Field, Position, Side, Text, ValueField, singles, tail_range,
};

use crate::engine::eval::constraints::{Accepts, is_within};
use crate::engine::eval::terms::{EvaluateTerm, Fields, Stuck, Types};
use crate::engine::eval::view::View;
use crate::support::bytes::same_text;
use crate::{Attribute, Context, Diagnostic, Diagnostics, Ir, OpId, Type};

pub type Verdict = Result<(), Diagnostics>;

/// Checks one op.
pub struct Verifier<'v> {
    pub(crate) ir: &'v Ir,
    pub(crate) op: OpId,
    pub(crate) view: View<'v>,
}

impl Ir {
    /// Whether the op's counts and attributes are such that its accessors cannot panic.
    pub(crate) fn is_well_formed(&self, op: OpId) -> bool {
        let counts = &self.op_info(self.op_name(op)).counts;
        counts.admit(self, op)
            && (counts.fix_sizes || has_sound_sizes(self, op))
            && Verifier::new(self, op).has_sound_attributes()
    }
}

/// The message for a type that a term cannot make, of the field called `name`.
pub(crate) fn cannot_make(ctx: &Context, name: &str, why: Attribute) -> String {
    let why = why.as_str(ctx).unwrap_or_default();
    match name {
        "" => format!("cannot make its result type: {why}"),
        _ => format!("cannot make the type of '{name}': {why}"),
    }
}

#[inline(never)]
fn has_sound_sizes(ir: &Ir, op: OpId) -> bool {
    let verifier = Verifier::new(ir, op);
    let has_sizes = |side| {
        let mut fields = verifier.view.layout.fields(side).iter().enumerate();
        fields.all(|(at, field)| {
            verifier
                .size(side, field, &verifier.view.range(side, at))
                .is_ok()
        })
    };
    verifier.segment_sizes().is_ok() && has_sizes(Side::Operands) && has_sizes(Side::Results)
}

impl<'v> Verifier<'v> {
    #[inline]
    pub fn new(ir: &'v Ir, op: OpId) -> Self {
        Self {
            ir,
            op,
            view: View::of_op(ir, op),
        }
    }

    #[cold]
    pub(crate) fn fail(&self, message: impl Display) -> Verdict {
        Err(self.ir.op_error(self.op, message).into())
    }

    pub fn counts(&self) -> Verdict {
        let (ir, op) = (self.ir, self.op);
        if ir.op_info(ir.op_name(op)).counts.admit(ir, op) {
            return Ok(());
        }
        self.explain_counts()
    }

    #[cold]
    fn explain_counts(&self) -> Verdict {
        let (ir, op, layout) = (self.ir, self.op, self.view.layout);
        let open = layout.has_variadic_regions();
        match wrong_count(
            ir.regions(op).len(),
            layout.regions.len() - usize::from(open),
            open,
        ) {
            Some((least, true, _)) => self.fail(format_args!("expected {least} or more regions")),
            Some((0, ..)) => self.fail("requires zero regions"),
            Some((1, ..)) => self.fail("requires one region"),
            Some((count, ..)) => self.fail(format_args!("expected {count} regions")),
            None => Ok(()),
        }?;
        self.counts_but_regions()
    }

    pub fn counts_but_regions(&self) -> Verdict {
        let (ir, op, layout) = (self.ir, self.op, self.view.layout);
        let values = |side| {
            let (fields, least) = (layout.fields(side), singles(layout.fields(side)));
            wrong_count(self.view.side(side).len(), least, least < fields.len())
        };
        match values(Side::Results) {
            Some((least, true, _)) => self.fail(format_args!("expected {least} or more results")),
            Some((0, ..)) => self.fail("requires zero results"),
            Some((1, ..)) => self.fail("requires one result"),
            Some((count, ..)) => self.fail(format_args!("expected {count} results")),
            None => Ok(()),
        }?;
        let open = layout.has_variadic_successors();
        if let Some((least, open, found)) = wrong_count(
            ir.successors(op).len(),
            layout.successors.len() - usize::from(open),
            open,
        ) {
            let bound = if open { "at least " } else { "" };
            let noun = if least == 1 && !open {
                "successor"
            } else {
                "successors"
            };
            return self.fail(format_args!(
                "requires {bound}{least} {noun} but found {found}"
            ));
        }
        match values(Side::Operands) {
            Some((least, true, found)) => self.fail(format_args!(
                "expected {least} or more operands, but found {found}"
            )),
            Some((0, ..)) => self.fail("requires zero operands"),
            Some((1, ..)) => self.fail("requires a single operand"),
            Some((count, _, found)) => {
                self.fail(format_args!("expected {count} operands, but found {found}"))
            }
            None => Ok(()),
        }
    }

    pub fn has_parent(&self, names: &[Text]) -> Verdict {
        // The root of an excerpt has the parent with which it was verified before.
        if self.ir.is_cut_off(self.op) {
            return Ok(());
        }
        let parent = self.ir.parent_op(self.op);
        let is_named = |parent| {
            names
                .iter()
                .any(|name| same_text(name, self.ir.name(parent)))
        };
        if parent.is_some_and(is_named) {
            return Ok(());
        }
        let choice = if names.len() > 1 { "to be one of " } else { "" };
        self.fail(format_args!(
            "expects parent op {choice}'{}'",
            names.join(", ")
        ))
    }

    pub fn segment_sizes(&self) -> Verdict {
        let layout = self.view.layout;
        for side in [Side::Operands, Side::Results] {
            let Some(attribute) = layout.sizes(side) else {
                continue;
            };
            self.sizes_add_up(attribute, side.noun(), self.view.side(side).len())?;
            let (found, wanted) = (self.view.sizes(attribute).len(), layout.fields(side).len());
            if found != wanted {
                return self.fail(format_args!(
                    "'{}' attribute for specifying {} segments must have {wanted} elements, but got {found}",
                    layout.attributes[attribute].name,
                    side.noun(),
                ));
            }
        }
        Ok(())
    }

    fn sizes_add_up(&self, attribute: usize, what: &str, count: usize) -> Verdict {
        let name = &self.view.layout.attributes[attribute].name;
        let stored = self.view.stored(attribute);
        let Some(sizes) = stored.and_then(|sizes| sizes.as_i32_array(self.ir)) else {
            return self.fail(format_args!("requires dense i32 array attribute '{name}'"));
        };
        if sizes.iter().any(|&size| size < 0) {
            return self.fail(format_args!(
                "'{name}' attribute cannot have negative elements"
            ));
        }
        let total: u64 = sizes.iter().map(|&size| size as u64).sum();
        if total == count as u64 {
            return Ok(());
        }
        self.fail(format_args!(
            "{what} count ({count}) does not match with the total size ({total}) specified in attribute '{name}'"
        ))
    }

    #[inline(always)]
    fn has_sound_attributes(&self) -> bool {
        let mut fields = self.view.layout.attributes.iter().enumerate();
        fields.all(|(index, field)| match self.view.stored(index) {
            Some(value) => field.test.accepts(&self.view.env, value),
            None => field.optional || field.default.is_some(),
        })
    }

    pub fn attributes(&self) -> Verdict {
        if self.has_sound_attributes() {
            return Ok(());
        }
        self.explain_attributes()
    }

    #[cold]
    fn explain_attributes(&self) -> Verdict {
        let fields = self.view.layout.attributes.iter().enumerate();
        let required = fields
            .clone()
            .filter(|(_, field)| !field.optional && field.default.is_none());
        let missing = required.filter(|&(index, _)| self.view.stored(index).is_none());
        if let Some(name) = missing.map(|(_, field)| &field.name).min() {
            return self.fail(format_args!("requires attribute '{name}'"));
        }
        for (index, field) in fields {
            if self
                .view
                .stored(index)
                .is_some_and(|value| !field.test.accepts(&self.view.env, value))
            {
                let (name, description) = (&field.name, &field.description);
                return self.fail(format_args!(
                    "attribute '{name}' failed to satisfy constraint: {description}"
                ));
            }
        }
        Ok(())
    }

    pub fn operands(&self) -> Verdict {
        self.values(Side::Operands)
    }

    pub fn results(&self) -> Verdict {
        self.values(Side::Results)
            .map_err(|errors| self.unmade_result().unwrap_or(errors))
    }

    /// The error for a result that a builder gave the type `none`, since its own cannot be made.
    #[cold]
    fn unmade_result(&self) -> Option<Diagnostics> {
        let (view, mut derivations) = (&self.view, self.view.layout.inferred.iter());
        derivations.find_map(|Derivation { field, term }| {
            let is_placeholder = view
                .values(*field)
                .iter()
                .all(|&result| self.ir.type_of(result) == Type::NONE);
            let (Err(Stuck::Invalid(why)), true) = (term.types(view, 1), is_placeholder) else {
                return None;
            };
            self.fail(cannot_make(
                self.ir,
                &view.layout.value_field(*field)?.name,
                why,
            ))
            .err()
        })
    }

    #[inline(always)]
    fn values(&self, side: Side) -> Verdict {
        let (ir, values, noun) = (self.ir, self.view.side(side), side.noun());
        let mut end = 0;
        for (at, field) in self.view.layout.fields(side).iter().enumerate() {
            if let Position::FromStart(index) = field.position
                && let Some(&value) = values.get(index)
                && field.test.accepts(&self.view.env, ir.type_of(value))
            {
                end = index + 1;
                continue;
            }
            let range = self.view.range(side, at);
            self.size(side, field, &range)?;
            end = range.end;
            for index in range {
                let ty = ir.type_of(values[index]);
                if !field.test.accepts(&self.view.env, ty) {
                    let is_list = matches!(field.arity, Arity::Variadic | Arity::Groups(_));
                    let prefix = if is_list { "variadic of " } else { "" };
                    let (description, ty) = (&field.description, ty.display(ir));
                    return self.fail(format_args!(
                        "{noun} #{index} must be {prefix}{description}, but got '{ty}'"
                    ));
                }
            }
        }
        if end < values.len() {
            return self.fail(format_args!(
                "requires its variadic {noun}s to be equally many"
            ));
        }
        Ok(())
    }

    #[inline]
    fn size(&self, side: Side, field: &ValueField, range: &std::ops::Range<usize>) -> Verdict {
        let wanted = match (field.arity, range.len()) {
            (Arity::Single, 1) | (Arity::Optional, 0 | 1) | (Arity::Variadic, _) => return Ok(()),
            (Arity::Groups(sizes), count) => return self.sizes_add_up(sizes, &field.name, count),
            (Arity::Single, _) => "1",
            (Arity::Optional, _) => "0 or 1",
        };
        let (noun, start, found) = (side.noun(), range.start, range.len());
        self.fail(format_args!(
            "{noun} group starting at #{start} requires {wanted} element, but found {found}"
        ))
    }

    pub fn required(&self) -> Verdict {
        let verdict = self.view.check(&self.view.layout.required);
        verdict.map_err(|text| {
            self.unmade_result()
                .unwrap_or_else(|| self.unverified(None, &format!("{text}{}", self.found())))
        })
    }

    /// The errors for a rule that does not hold, with its `cause` first.
    #[cold]
    fn unverified(&self, cause: Option<Diagnostic>, text: &str) -> Diagnostics {
        let mut errors = cause.map_or_else(Diagnostics::new, Diagnostics::from);
        errors.push(
            self.ir
                .op_error(self.op, format_args!("failed to verify that {text}")),
        );
        errors
    }

    pub fn regions(&self) -> Verdict {
        let regions = self.ir.regions(self.op);
        for (position, field) in self.view.layout.regions.iter().enumerate() {
            for index in tail_range(position, field.variadic, regions.len()) {
                let (least, most) = field.blocks;
                let enough = most.unwrap_or(least) as usize + 1;
                if !is_within(
                    self.ir.blocks(regions[index]).take(enough).count(),
                    least,
                    most,
                ) {
                    let (name, description) = (&field.name, &field.description);
                    return self.fail(format_args!(
                        "region #{index} ('{name}') failed to verify constraint: {description}"
                    ));
                }
            }
        }
        Ok(())
    }

    pub fn no_region_arguments(&self) -> Verdict {
        let (ir, regions) = (self.ir, self.ir.regions(self.op));
        let has_arguments = |&region| {
            ir.entry_block(region)
                .is_some_and(|b| !ir.arguments(b).is_empty())
        };
        match regions.iter().position(has_arguments) {
            None => Ok(()),
            Some(_) if regions.len() == 1 => self.fail("region should have no arguments"),
            Some(index) => self.fail(format_args!("region #{index} should have no arguments")),
        }
    }

    pub fn implicit_terminator(&self) -> Verdict {
        let (ir, wanted) = (
            self.ir,
            self.view.layout.terminator.as_deref().unwrap_or_default(),
        );
        let blocks = ir
            .regions(self.op)
            .iter()
            .filter_map(|&region| ir.entry_block(region));
        let mut names = blocks
            .filter_map(|block| ir.last_op(block))
            .map(|last| ir.name(last));
        let Some(found) = names.find(|name| !same_text(name, wanted)) else {
            return Ok(());
        };
        let error = ir.op_error(
            self.op,
            format_args!("expects regions to end with '{wanted}', found '{found}'"),
        );
        let note =
            format!("in custom textual format, the absence of terminator implies '{wanted}'");
        Err(error.with_note(ir.location(self.op), note).into())
    }

    pub fn inferred(&self) -> Verdict {
        let derivations = &self.view.layout.infer_rules;
        let is_met = |Derivation { field, term }: &Derivation| {
            let actual = self.view.only_type(*field);
            actual.is_some() && actual == term.only_type(&self.view)
        };
        if derivations.iter().all(is_met) {
            return Ok(());
        }
        let (mut actual, mut inferred) = (Types::new(), Types::new());
        for index in 0..self.view.layout.results.len() {
            let (field, start) = (Field::Result(index), actual.len());
            actual.extend(
                self.view
                    .values(field)
                    .iter()
                    .map(|&value| self.ir.type_of(value)),
            );
            match derivations
                .iter()
                .find(|derivation| derivation.field == field)
            {
                Some(Derivation { term, .. }) => match term.types(&self.view, actual.len() - start)
                {
                    Ok(types) => inferred.extend(types),
                    Err(Stuck::NoHook) => return Ok(()),
                    Err(Stuck::Invalid(why)) if matches!(term, ods_program::Term::Inferred(..)) => {
                        return self.fail(cannot_make(
                            self.ir,
                            &self.view.layout.results[index].name,
                            why,
                        ));
                    }
                    Err(_) => {
                        return self
                            .unmade_result()
                            .map_or_else(|| self.fail("failed to infer returned types"), Err);
                    }
                },
                None => inferred.extend_from_slice(&actual[start..]),
            }
        }
        if actual == inferred {
            return Ok(());
        }
        let list = |types: &[Type]| {
            let quoted = types.iter().map(|ty| format!("'{}'", ty.display(self.ir)));
            quoted.collect::<Vec<_>>().join(", ")
        };
        let message = format!(
            "inferred type(s) {} are incompatible with return type(s) of operation {}",
            list(&inferred),
            list(&actual),
        );
        let mut errors = Diagnostics::from(self.ir.op_error(self.op, message));
        errors.push(self.ir.op_error(self.op, "failed to infer returned types"));
        Err(errors)
    }
}

/// If the count is wrong: the least number, whether there may be more, and the number found.
fn wrong_count(found: usize, least: usize, open: bool) -> Option<(usize, bool, usize)> {
    (found < least || found > least && !open).then_some((least, open, found))
}
