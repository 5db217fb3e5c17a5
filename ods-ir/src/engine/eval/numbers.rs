//! Works out numbers, and lists of them, from an op's fields.
//!
//! Invariant: what is computed from a dynamic number is dynamic, and no arithmetic wraps.

use hashbrown::HashSet;
use ods_program::{Comparison, Count, Field, Function, Operator};
use smallvec::{SmallVec, smallvec};

use super::constraints::{Accepts, member, member_count};
use super::terms::{EvaluateTerm, Fields, Stuck, invalid};
use crate::limits::MAX_LISTED_NUMBERS;
use crate::{Attribute, AttributeKind, Context, DYNAMIC, Type, TypeKind};

/// A number, or `None` for one that is dynamic.
pub(crate) type Number = Option<i64>;

pub(crate) type Numbers = SmallVec<[Number; 6]>;

/// Evaluates a [`Count`].
pub(crate) trait EvaluateCount {
    /// The one number, which must not be dynamic.
    fn value(&self, of: &impl Fields) -> Result<i64, Stuck>;

    fn numbers(&self, of: &dyn Fields) -> Result<Numbers, Stuck>;
}

impl EvaluateCount for Count {
    #[inline]
    fn value(&self, of: &impl Fields) -> Result<i64, Stuck> {
        match *self {
            Self::Fixed(value) => Ok(value),
            _ => known(self, of),
        }
    }

    fn numbers(&self, of: &dyn Fields) -> Result<Numbers, Stuck> {
        let mut numbers = Numbers::new();
        append(self, of, &mut numbers)?;
        Ok(numbers)
    }
}

pub(crate) fn known(count: &Count, of: &dyn Fields) -> Result<i64, Stuck> {
    one(count, of)?.ok_or_else(|| invalid(of.env(), "it needs a number that is dynamic"))
}

pub(crate) fn one(count: &Count, of: &dyn Fields) -> Result<Number, Stuck> {
    match count.numbers(of)?[..] {
        [number] => Ok(number),
        _ => Err(Stuck::Mismatch),
    }
}

fn size(dimension: i64) -> Number {
    Some(dimension).filter(|&dimension| dimension != DYNAMIC)
}

/// The shape of a type. One that is not shaped counts as a scalar.
fn shape(ctx: &Context, ty: Type) -> Option<&[i64]> {
    ty.shape(ctx)
        .or_else(|| (!ty.is_shaped(ctx)).then_some(&[]))
}

/// The number that both may be.
fn meet(left: Number, right: Number) -> Result<Number, Stuck> {
    match (left, right) {
        (Some(left), Some(right)) if left != right => Err(Stuck::Mismatch),
        _ => Ok(left.or(right)),
    }
}

/// The shape that all the types may have.
pub(crate) fn common_shape(ctx: &Context, types: &[Type]) -> Result<Numbers, Stuck> {
    let mut shapes = types.iter().filter_map(|&ty| shape(ctx, ty));
    let first = shapes.next().ok_or(Stuck::Unranked)?;
    let mut common = Numbers::from_iter(first.iter().copied().map(size));
    for other in shapes {
        if other.len() != common.len() {
            return Err(Stuck::Mismatch);
        }
        for (known, &other) in common.iter_mut().zip(other) {
            *known = meet(*known, size(other))?;
        }
    }
    Ok(common)
}

/// The most that each size can be in all the types. It fails if a size is past a bound.
pub(crate) fn max_shape(ctx: &Context, types: &[Type]) -> Result<Numbers, Stuck> {
    let sizes = common_shape(ctx, types)?;
    let mut most = sizes.clone();
    let bounds = types.iter().filter_map(|ty| match ty.kind(ctx) {
        TypeKind::Tensor { encoding, .. } => encoding.as_ref()?.size_bounds(ctx),
        _ => None,
    });
    for bounds in bounds {
        for ((most, known), bound) in most.iter_mut().zip(&sizes).zip(bounds) {
            match (*known, size(bound)) {
                (Some(known), Some(bound)) if known > bound => return Err(Stuck::Mismatch),
                (_, bound) => *most = most.iter().copied().chain(bound).min(),
            }
        }
    }
    Ok(most)
}

fn width(ctx: &Context, ty: Type) -> Number {
    match *ty.kind(ctx) {
        TypeKind::Complex(part) => width(ctx, part).map(|width| 2 * width),
        _ => ty.bit_width(ctx).map(i64::from),
    }
}

fn integer(ctx: &Context, value: Attribute) -> Result<Number, Stuck> {
    let number = value.as_number(ctx).and_then(|value| value.try_into().ok());
    number.map(Some).ok_or(Stuck::Mismatch)
}

/// Refuses a list that a few bytes of text could make as long as they like.
fn limited(ctx: &Context, length: usize) -> Result<usize, Stuck> {
    if length > MAX_LISTED_NUMBERS {
        return Err(invalid(
            ctx,
            format_args!("it needs a list of more than the limit of {MAX_LISTED_NUMBERS} numbers"),
        ));
    }
    Ok(length)
}

/// Appends an integer attribute, or the members of a list of them.
fn integers(ctx: &Context, value: Attribute, out: &mut Numbers) -> Result<(), Stuck> {
    if let Some(members) = value.as_i64_array(ctx) {
        out.extend(members.iter().copied().map(Some));
    } else if let Some(length) = member_count(ctx, value) {
        for at in 0..limited(ctx, length)? {
            out.push(integer(
                ctx,
                member(ctx, value, at).ok_or(Stuck::Mismatch)?,
            )?);
        }
    } else {
        out.push(integer(ctx, value)?);
    }
    Ok(())
}

/// The position as an index into a list of this length.
pub(crate) fn index(position: Number, length: usize) -> Result<usize, Stuck> {
    let position = usize::try_from(position.ok_or(Stuck::Unranked)?).ok();
    position.filter(|&at| at < length).ok_or(Stuck::Mismatch)
}

fn append(count: &Count, of: &dyn Fields, out: &mut Numbers) -> Result<(), Stuck> {
    let (env, ctx) = (of.env(), of.env().ctx);
    let attribute = |index| of.attribute(index).ok_or(Stuck::Unknown);
    match *count {
        Count::Fixed(value) => out.push(Some(value)),
        Count::Dynamic => out.push(None),
        Count::Attribute(index) => out.push(integer(ctx, attribute(index)?)?),
        Count::Integers(index, ref path) => {
            let inside = |whole: Attribute, &at: &usize| match whole.kind(ctx) {
                AttributeKind::Dialect(item) => item
                    .parameters
                    .get(at)
                    .copied()
                    .flatten()
                    .ok_or(Stuck::Unknown),
                _ => Err(Stuck::Mismatch),
            };
            integers(ctx, path.iter().try_fold(attribute(index)?, inside)?, out)?;
        }
        Count::Members(field) => out.push(Some(of.member_count(field)? as i64)),
        Count::Types(ref list) => out.push(Some(list.types(of, 0)?.len() as i64)),
        Count::Dictionary => out.push(Some(of.dictionary_len() as i64)),
        Count::Rank(ref list) => {
            let rank = |ty| shape(ctx, ty).map(|shape| shape.len() as i64);
            out.extend(list.types(of, 0)?.into_iter().map(rank));
        }
        Count::Size(ref list, ref positions) => {
            let positions = positions.numbers(of)?;
            for ty in list.types(of, 0)? {
                for &position in &positions {
                    out.push(match shape(ctx, ty).filter(|_| position.is_some()) {
                        Some(shape) => size(shape[index(position, shape.len())?]),
                        None => None,
                    });
                }
            }
        }
        Count::Shape(ref list) => out.extend(common_shape(ctx, &list.types(of, 0)?)?),
        Count::MaxShape(ref list) => out.extend(max_shape(ctx, &list.types(of, 0)?)?),
        Count::Width(ref list) => {
            out.extend(list.types(of, 0)?.into_iter().map(|ty| width(ctx, ty)))
        }
        Count::Parameter(ref list, form, index) => {
            for ty in list.types(of, 0)? {
                let parameter = env
                    .form(form)
                    .type_parameters(ctx, ty)
                    .and_then(|all| all[index]);
                out.push(integer(ctx, parameter.ok_or(Stuck::Mismatch)?)?);
            }
        }
        Count::Which(ref list, ref tests) => {
            let is_certain = !tests.iter().any(|test| test.is_uncertain(env));
            out.extend(list.types(of, 0)?.into_iter().map(|ty| {
                let refusing = tests.iter().take_while(|test| !test.accepts(env, ty));
                is_certain.then(|| refusing.count() as i64)
            }));
        }
        Count::Constant(operand) => constant(of, operand, out)?,
        Count::List(ref parts) => parts.iter().try_for_each(|part| append(part, of, out))?,
        Count::Each(ref one) => append(one, of, out)?,
        Count::Arithmetic(ref left, operator, ref right) => {
            let (left, right) = paired(of, left, right)?;
            for (left, right) in left.into_iter().zip(right) {
                out.push(combine(ctx, left, operator, right)?);
            }
        }
        Count::Call(function, ref arguments) => out.extend(call(of, function, arguments)?),
    }
    Ok(())
}

fn constant(of: &dyn Fields, operand: usize, out: &mut Numbers) -> Result<(), Stuck> {
    let (ctx, mut numbers) = (of.env().ctx, Numbers::new());
    if of
        .constant(operand)
        .is_some_and(|value| integers(ctx, value, &mut numbers).is_ok())
    {
        out.extend(numbers);
        return Ok(());
    }
    let ty = of
        .only_type(Field::Operand(operand))
        .ok_or(Stuck::Unknown)?;
    let length = if ty.is_shaped(ctx) {
        ty.element_count(ctx)
    } else {
        Some(1)
    };
    let length = length
        .ok_or(Stuck::Unranked)?
        .try_into()
        .unwrap_or(usize::MAX);
    out.extend(std::iter::repeat_n(None, limited(ctx, length)?));
    Ok(())
}

fn combine(
    ctx: &Context,
    left: Number,
    operator: Operator,
    right: Number,
) -> Result<Number, Stuck> {
    let (Some(left), Some(right)) = (left, right) else {
        return Ok(None);
    };
    let fault = || {
        invalid(
            ctx,
            format_args!(
                "{left} {} {right} is not a number of 64 bits",
                operator.text()
            ),
        )
    };
    operator.apply(left, right).map(Some).ok_or_else(fault)
}

/// Two lists of one length, where a single number stands for each member of the other.
fn paired(of: &dyn Fields, left: &Count, right: &Count) -> Result<(Numbers, Numbers), Stuck> {
    let (mut first, mut second) = match (left.numbers(of), right.numbers(of)) {
        (Ok(first), Ok(second)) => (first, second),
        (Ok(_) | Err(Stuck::Unranked), Err(stuck)) | (Err(stuck), _) => return Err(stuck),
    };
    match (left, right, &first[..], &second[..]) {
        (Count::Each(_), _, &[one], _) => first = smallvec![one; second.len()],
        (_, Count::Each(_), _, &[one]) => second = smallvec![one; first.len()],
        _ => {}
    }
    if first.len() != second.len() {
        return Err(Stuck::Mismatch);
    }
    Ok((first, second))
}

fn call(of: &dyn Fields, function: Function, arguments: &[Count]) -> Result<Numbers, Stuck> {
    let ctx = of.env().ctx;
    let list = |at: usize| arguments[at].numbers(of);
    let number = |at: usize| one(&arguments[at], of)?.ok_or(Stuck::Unranked);
    let fold = |step: &dyn Fn(Number, Number) -> Result<Number, Stuck>, start| match list(0) {
        Err(Stuck::Unranked) => Ok(smallvec![None]),
        list => Ok(smallvec![list?.into_iter().try_fold(Some(start), step)?]),
    };
    Ok(match function {
        Function::Common => smallvec![common(of, arguments)?],
        Function::Length => fold(&|count, _| Ok(count.map(|count| count + 1)), 0)?,
        Function::Known => match list(0).and_then(without_dynamic) {
            Err(Stuck::Unranked) => smallvec![Some(0)],
            list => list.map(|_| smallvec![Some(1)])?,
        },
        Function::CountDynamic => fold(
            &|count, next| Ok(count.map(|count| count + i64::from(next.is_none()))),
            0,
        )?,
        Function::Sum => fold(&|sum, next| combine(ctx, sum, Operator::Add, next), 0)?,
        Function::Product => fold(&|all, next| combine(ctx, all, Operator::Multiply, next), 1)?,
        Function::Range => {
            let range = number(0)?..number(1)?;
            limited(ctx, range.size_hint().0)?;
            range.map(Some).collect()
        }
        Function::At => {
            let (list, positions) = (list(0)?, list(1)?.into_iter());
            positions
                .map(|at| Ok(list[index(at, list.len())?]))
                .collect::<Result<_, Stuck>>()?
        }
        Function::Without => match &arguments[0] {
            Count::Shape(types) => other_sizes(of, &types.types(of, 0)?, &arguments[1])?,
            _ => without(list(0)?, &list(1)?)?,
        },
        Function::Replace => {
            let (mut list, (positions, members)) =
                (list(0)?, paired(of, &arguments[1], &arguments[2])?);
            for (position, member) in positions.into_iter().zip(members) {
                let at = index(position, list.len())?;
                list[at] = member;
            }
            list
        }
        Function::Sorted => {
            let mut list = without_dynamic(list(0)?)?;
            list.sort_unstable();
            list
        }
        Function::Unique => unique(without_dynamic(list(0)?)?),
        Function::Repeat => {
            let (list, times) = (
                list(0)?,
                usize::try_from(number(1)?).map_err(|_| Stuck::Mismatch)?,
            );
            limited(ctx, list.len().saturating_mul(times))?;
            list.into_iter()
                .flat_map(|one| std::iter::repeat_n(one, times))
                .collect()
        }
        Function::Default => match list(0) {
            Err(Stuck::Unknown) => list(1)?,
            Ok(given) if given.is_empty() => list(1)?,
            given => given?,
        },
        Function::Broadcast => broadcast(list(0)?, list(1)?)?,
        Function::Sizes => list(0)?.into_iter().map(|one| one.and_then(size)).collect(),
    })
}

/// Nothing is known of the order in a list that has a dynamic member.
fn without_dynamic(list: Numbers) -> Result<Numbers, Stuck> {
    match list.contains(&None) {
        true => Err(Stuck::Unranked),
        false => Ok(list),
    }
}

fn without(list: Numbers, positions: &[Number]) -> Result<Numbers, Stuck> {
    let mut kept: SmallVec<[bool; 16]> = smallvec![true; list.len()];
    for &position in positions {
        kept[index(position, list.len())?] = false;
    }
    Ok(list
        .into_iter()
        .zip(kept)
        .filter_map(|(one, is_kept)| is_kept.then_some(one))
        .collect())
}

/// The sizes that the types may all have outside these positions, where they are free to differ.
fn other_sizes(of: &dyn Fields, types: &[Type], positions: &Count) -> Result<Numbers, Stuck> {
    let mut shapes = types.iter().filter_map(|&ty| shape(of.env().ctx, ty));
    let (first, positions) = (
        shapes.next().ok_or(Stuck::Unranked)?,
        positions.numbers(of)?,
    );
    let others = |shape: &[i64]| without(shape.iter().copied().map(size).collect(), &positions);
    shapes.try_fold(others(first)?, |known, shape| {
        match shape.len() == first.len() {
            true => known
                .into_iter()
                .zip(others(shape)?)
                .map(|(a, b)| meet(a, b))
                .collect(),
            false => Err(Stuck::Mismatch),
        }
    })
}

fn unique(mut list: Numbers) -> Numbers {
    if !list.is_sorted_by(|a, b| a < b) {
        let mut seen = HashSet::new();
        list.retain(|one| seen.insert(*one));
    }
    list
}

fn broadcast(left: Numbers, right: Numbers) -> Result<Numbers, Stuck> {
    let (mut long, short) = if left.len() < right.len() {
        (right, left)
    } else {
        (left, right)
    };
    for (size, &other) in long.iter_mut().rev().zip(short.iter().rev()) {
        *size = match (*size, other) {
            (Some(1), either) | (either, Some(1)) => either,
            (size, other) => meet(size, other)?,
        };
    }
    Ok(long)
}

/// The number that all members of all the lists may be.
pub(crate) fn common(of: &dyn Fields, lists: &[Count]) -> Result<Number, Stuck> {
    lists
        .iter()
        .try_fold(None, |known, list| match list.numbers(of) {
            Err(Stuck::Unranked) => Ok(known),
            list => list?.into_iter().try_fold(known, meet),
        })
}

/// Whether two lists compare so, member by member. `None` if that depends on a dynamic number.
pub(crate) fn comparison(
    of: &dyn Fields,
    left: &Count,
    sign: Comparison,
    right: &Count,
) -> Option<bool> {
    let (left, right) = match paired(of, left, right) {
        Ok(lists) => lists,
        Err(stuck) => return (stuck != Stuck::Unranked).then_some(false),
    };
    let mut verdict = Some(true);
    for (left, right) in left.into_iter().zip(right) {
        match left.zip(right) {
            Some((left, right)) if !sign.holds(left, right) => return Some(false),
            Some(_) => {}
            None => verdict = None,
        }
    }
    verdict
}

/// A list of numbers as a message shows it.
pub(crate) fn display(numbers: &[Number]) -> String {
    const MOST: usize = 16;
    let shown = numbers
        .iter()
        .take(MOST)
        .map(|one| one.map_or("?".to_owned(), |one| one.to_string()));
    let more = (numbers.len() > MOST).then(|| "...".to_owned());
    Vec::from_iter(shown.chain(more)).join(", ")
}
