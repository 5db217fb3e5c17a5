//! Works out lists of types from an op's fields.
//!
//! Invariant: the verifier, the printer, the parser and the builder all evaluate terms here, so they
//! cannot disagree about what an equation means.

use ods_program::{Argument, Container, Count, Equation, Field, Layout, Term};
use smallvec::SmallVec;

use super::constraints::Accepts;
use super::literal::{Build, checked_integer};
use super::numbers;
pub(crate) use super::numbers::EvaluateCount;
use crate::core::definition::NO_OP;
use crate::core::links::Env;
use crate::limits::{MAX_INTEGER_WIDTH, MAX_REPEATED_TYPES};
use crate::support::bytes::same_text;
use crate::{Attribute, Context, DYNAMIC, FloatKind, Ir, RegionId, Traits, Type};

pub(crate) type Types = SmallVec<[Type; 4]>;

/// Why a term has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stuck {
    /// It needs something that has not been read or worked out.
    Unknown,
    /// A type or attribute is not of the kind that it needs.
    Mismatch,
    /// Its parts make no valid type. The string says why.
    Invalid(Attribute),
    /// It needs a list of which not even the length is known, such as the shape of `tensor<*xf32>`.
    Unranked,
    /// It needs a hook, which a loaded dialect does not have.
    NoHook,
    NotSingleBlock,
    NoTerminator,
    TooManyTypes,
}

#[cold]
pub(super) fn invalid(ctx: &Context, why: impl ToString) -> Stuck {
    Stuck::Invalid(Attribute::string(ctx, why.to_string()))
}

/// The fields of an op, finished or not, as terms see them.
pub(crate) trait Fields {
    fn env(&self) -> &Env<'_>;
    fn layout(&self) -> &Layout;
    /// Appends the types of an operand or result field.
    fn value_types(&self, field: Field, out: &mut Types) -> Result<(), Stuck>;
    /// A short cut to the type of a field that has exactly one.
    fn only_type(&self, _: Field) -> Option<Type> {
        None
    }
    /// The value of a single operand, if that is a constant.
    fn constant(&self, _operand: usize) -> Option<Attribute> {
        None
    }
    /// The attribute, or its default.
    fn attribute(&self, index: usize) -> Option<Attribute>;
    fn region(&self, index: usize) -> Option<(&Ir, RegionId)>;
    fn member_count(&self, field: Field) -> Result<usize, Stuck>;
    /// How many entries `attr-dict` has.
    fn dictionary_len(&self) -> usize;

    /// Appends the operand types of a region's terminator.
    fn yielded(&self, region: usize, out: &mut Types) -> Result<(), Stuck> {
        let (ir, region) = self.region(region).ok_or(Stuck::Unknown)?;
        let block = ir.only_block(region).ok_or(Stuck::NotSingleBlock)?;
        let terminator = ir
            .last_op(block)
            .filter(|&last| match &self.layout().terminator {
                Some(name) => same_text(ir.name(last), name),
                None => ir.might_have_traits(last, Traits::TERMINATOR),
            });
        push_types(ir, ir.operands(terminator.ok_or(Stuck::NoTerminator)?), out);
        Ok(())
    }

    /// Appends the argument types of a region's entry block.
    fn arguments(&self, region: usize, out: &mut Types) -> Result<(), Stuck> {
        let (ir, region) = self.region(region).ok_or(Stuck::Unknown)?;
        let entry = ir.entry_block(region).ok_or(Stuck::Mismatch)?;
        push_types(ir, ir.arguments(entry), out);
        Ok(())
    }
}

/// Most lists have one or two members, for which `extend` costs more than the copying.
#[inline]
pub(crate) fn push_types(ir: &Ir, values: &[crate::Value], out: &mut Types) {
    values.iter().for_each(|&value| out.push(ir.type_of(value)));
}

/// What a fixed type is evaluated in: it has no fields.
impl Fields for Env<'_> {
    fn env(&self) -> &Env<'_> {
        self
    }

    fn layout(&self) -> &Layout {
        &NO_OP.layout
    }
    fn value_types(&self, _: Field, _: &mut Types) -> Result<(), Stuck> {
        Err(Stuck::Unknown)
    }
    fn attribute(&self, _: usize) -> Option<Attribute> {
        None
    }
    fn region(&self, _: usize) -> Option<(&Ir, RegionId)> {
        None
    }
    fn member_count(&self, _: Field) -> Result<usize, Stuck> {
        Err(Stuck::Unknown)
    }
    fn dictionary_len(&self) -> usize {
        0
    }
}

/// Evaluates a [`Term`].
pub(crate) trait EvaluateTerm {
    /// The value of a term that names no field. One that no type satisfies, such as a vector of
    /// tensors, gives `none`, which the verifier then refuses.
    fn fixed(&self, env: &Env<'_>) -> Type;

    /// The types, with any repeated last one filling the list up to `length`.
    fn types(&self, of: &dyn Fields, length: usize) -> Result<Types, Stuck>;

    /// A short cut to the value of the commonest terms that give exactly one type.
    fn only_type(&self, of: &(impl Fields + ?Sized)) -> Option<Type>;
}

impl EvaluateTerm for Term {
    fn fixed(&self, env: &Env<'_>) -> Type {
        single(self, env).unwrap_or(Type::NONE)
    }

    #[inline]
    fn types(&self, of: &dyn Fields, length: usize) -> Result<Types, Stuck> {
        let mut types = Types::new();
        if let Some(ty) = self.only_type(of) {
            types.push(ty);
            return Ok(types);
        }
        if !matches!(self, Self::List(parts, _) if parts.is_empty()) {
            append(self, of, &mut types)?;
        }
        if let Self::List(_, Some(rest)) = self
            && types.len() < length
        {
            let rest = single(rest, of)?;
            (types.len()..length).for_each(|_| types.push(rest));
        }
        Ok(types)
    }

    #[inline(always)]
    fn only_type(&self, of: &(impl Fields + ?Sized)) -> Option<Type> {
        match *self {
            Self::TypeOf(field) => of.only_type(field),
            _ => plain_type(self, of.env()),
        }
    }
}

fn plain_type(term: &Term, env: &Env<'_>) -> Option<Type> {
    match *term {
        Term::Integer(width, signedness) => Some(Type::integer(env, width, signedness)),
        Term::Index => Some(Type::INDEX),
        Term::Dialect(form, ref arguments) if arguments.is_empty() => {
            Some(env.form(form).intern_type(env, &[]))
        }
        _ => None,
    }
}

fn single(term: &Term, of: &dyn Fields) -> Result<Type, Stuck> {
    if let Some(ty) = term.only_type(of) {
        return Ok(ty);
    }
    match term.types(of, 1)?[..] {
        [ty] => Ok(ty),
        _ => Err(Stuck::Mismatch),
    }
}

fn append(term: &Term, of: &dyn Fields, out: &mut Types) -> Result<(), Stuck> {
    let (env, ctx) = (of.env(), of.env().ctx);
    let attribute = |index| of.attribute(index).ok_or(Stuck::Unknown);
    let mut map = |list: &Term, convert: &dyn Fn(Type) -> Result<Type, Stuck>| {
        for ty in list.types(of, 0)? {
            out.push(convert(ty)?);
        }
        Ok(())
    };
    let one = match *term {
        Term::TypeOf(Field::Attribute(index)) => {
            attribute(index)?.ty(ctx).ok_or(Stuck::Mismatch)?
        }
        Term::TypeOf(field) => return of.value_types(field, out),
        Term::Held(index) => attribute(index)?.as_type(ctx).ok_or(Stuck::Mismatch)?,
        Term::Yielded(index) => return of.yielded(index, out),
        Term::Arguments(index) => return of.arguments(index, out),
        Term::Element(ref list) => return map(list, &|ty| Ok(ty.element_type(ctx).unwrap_or(ty))),
        Term::ElementOrSelf(ref list) => return map(list, &|ty| Ok(element_or_self(ctx, ty))),
        Term::WithElement(ref list, ref element) => {
            let element = single(element, of)?;
            return map(list, &|ty| {
                with_element(ctx, ty, element).ok_or_else(|| no_element(ctx, element))
            });
        }
        Term::Parameter(ref list, form, index) => {
            let held = |ty| env.form(form).type_parameters(ctx, ty)?[index]?.as_type(ctx);
            return map(list, &|ty| held(ty).ok_or(Stuck::Mismatch));
        }
        Term::Inputs(ref function) | Term::Outputs(ref function) => {
            let (inputs, outputs) = single(function, of)?
                .as_function(ctx)
                .ok_or(Stuck::Mismatch)?;
            out.extend_from_slice(if let Term::Inputs(_) = term {
                inputs
            } else {
                outputs
            });
            return Ok(());
        }
        Term::Until(ref list, ref test) => {
            let types = list.types(of, 0)?.into_iter();
            out.extend(types.take_while(|&ty| !test.accepts(env, ty)));
            return Ok(());
        }
        Term::Repeat(ref list, ref times) => {
            let types = list.types(of, 0)?;
            let times = usize::try_from(numbers::known(times, of)?).map_err(|_| Stuck::Mismatch)?;
            if types.len().saturating_mul(times) > MAX_REPEATED_TYPES {
                return Err(Stuck::TooManyTypes);
            }
            out.extend(
                types
                    .into_iter()
                    .flat_map(|ty| std::iter::repeat_n(ty, times)),
            );
            return Ok(());
        }
        Term::List(ref parts, _) => return parts.iter().try_for_each(|part| append(part, of, out)),
        Term::Integer(width, signedness) => Type::integer(ctx, width, signedness),
        Term::IntegerOf(ref width, signedness) => {
            let width = numbers::known(width, of)?;
            match u32::try_from(width) {
                Ok(width @ ..=MAX_INTEGER_WIDTH) => Type::integer(ctx, width, signedness),
                _ => {
                    return Err(invalid(
                        ctx,
                        format_args!("no integer has the width {width}"),
                    ));
                }
            }
        }
        Term::ShapedBy(container, ref shape, ref elements) => {
            let shape = shape.numbers(of)?;
            return map(elements, &|element| {
                with_shape(ctx, container, &shape, element)
            });
        }
        Term::Inferred(ref name, ref inputs, result) => {
            return super::infer::append(of, name, inputs, result, out);
        }
        Term::Tuple(ref members) => Type::tuple(ctx, &members.types(of, 0)?),
        Term::Members(ref tuple) => {
            out.extend_from_slice(single(tuple, of)?.as_tuple(ctx).ok_or(Stuck::Mismatch)?);
            return Ok(());
        }
        Term::At(ref list, ref positions) => {
            let types = list.types(of, 0)?;
            for position in positions.numbers(of)? {
                out.push(types[numbers::index(position, types.len())?]);
            }
            return Ok(());
        }
        Term::Index => Type::INDEX,
        Term::Float(ref name) => {
            Type::of_float(FloatKind::from_name(name.as_bytes()).ok_or(Stuck::Mismatch)?)
        }
        Term::None => Type::NONE,
        Term::Named(ref text) => Type::parse(ctx, &format!("!{text}"))
            .map_err(|_| invalid(ctx, format_args!("'!{text}' is not a type here")))?,
        Term::Complex(ref part) => match single(part, of)? {
            part if part.is_complex_part(ctx) => Type::complex(ctx, part),
            part => {
                return Err(invalid(
                    ctx,
                    format_args!(
                        "'{}' cannot be a part of a complex number",
                        part.display(ctx)
                    ),
                ));
            }
        },
        Term::UnrankedTensor(ref element) => {
            let (any, element) = (Type::unranked_tensor(ctx, Type::I1), single(element, of)?);
            with_element(ctx, any, element).ok_or_else(|| no_element(ctx, element))?
        }
        Term::Shaped(container, ref sizes, ref element) => {
            shaped_type(of, container, sizes, element)?
        }
        Term::Dialect(form, ref arguments) => dialect_type(of, form, arguments)?,
    };
    out.push(one);
    Ok(())
}

fn no_element(ctx: &Context, element: Type) -> Stuck {
    invalid(
        ctx,
        format_args!("'{}' cannot be its element", element.display(ctx)),
    )
}

fn shaped_type(
    of: &dyn Fields,
    container: Container,
    sizes: &[Option<Count>],
    element: &Term,
) -> Result<Type, Stuck> {
    let mut shape = numbers::Numbers::new();
    for size in sizes {
        shape.push(
            size.as_ref()
                .map_or(Ok(None), |size| numbers::one(size, of))?,
        );
    }
    with_shape(of.env(), container, &shape, single(element, of)?)
}

fn with_shape(
    ctx: &Context,
    container: Container,
    sizes: &[numbers::Number],
    element: Type,
) -> Result<Type, Stuck> {
    let shape = SmallVec::<[i64; 6]>::from_iter(sizes.iter().map(|size| size.unwrap_or(DYNAMIC)));
    shaped(ctx, container, &shape, element).ok_or_else(|| match can_hold(ctx, container, element) {
        true => invalid(
            ctx,
            format_args!("it cannot have the shape [{}]", numbers::display(sizes)),
        ),
        false => no_element(ctx, element),
    })
}

fn dialect_type(
    of: &dyn Fields,
    form: ods_program::Link,
    arguments: &[Argument],
) -> Result<Type, Stuck> {
    let (env, mut parameters) = (of.env(), SmallVec::<[Option<Attribute>; 4]>::new());
    for argument in arguments {
        parameters.push(match argument {
            Argument::Type(ty) => Some(Attribute::of_type(env, single(ty, of)?)),
            Argument::Literal(literal) => Some(literal.build(env)),
            Argument::Number(count, ty) => {
                let (value, ty) = (numbers::known(count, of)?, ty.fixed(env));
                let fits = |number: &Attribute| number.as_number(env) == Some(value.into());
                let fault = || {
                    invalid(
                        env,
                        format_args!("{value} does not fit in '{}'", ty.display(env)),
                    )
                };
                Some(
                    checked_integer(env, ty, value.into())
                        .filter(fits)
                        .ok_or_else(fault)?,
                )
            }
            Argument::Absent => None,
        });
    }
    let form = env.form(form);
    form.validate(env, &mut parameters)
        .map_err(|why| invalid(env, why))?;
    Ok(form.intern_type(env, &parameters))
}

pub(crate) fn element_or_self(ctx: &Context, ty: Type) -> Type {
    ty.element_type(ctx)
        .filter(|_| ty.is_shaped(ctx))
        .unwrap_or(ty)
}

fn can_hold(ctx: &Context, container: Container, element: Type) -> bool {
    match container {
        Container::Vector => element.is_vector_element(ctx),
        Container::MemRef => element.is_memref_element(ctx),
        Container::Tensor | Container::Any => element.is_tensor_element(ctx),
    }
}

pub(crate) fn shaped(
    ctx: &Context,
    container: Container,
    shape: &[i64],
    element: Type,
) -> Option<Type> {
    let is_valid = |&size: &i64| match container {
        Container::Vector => size > 0,
        _ => size >= 0 || size == DYNAMIC,
    };
    (shape.iter().all(is_valid) && can_hold(ctx, container, element)).then(|| match container {
        Container::Vector => Type::vector(ctx, shape, element),
        Container::MemRef => Type::memref(ctx, shape, element, None, None),
        Container::Tensor | Container::Any => Type::tensor(ctx, shape, element),
    })
}

pub(crate) fn with_element(ctx: &Context, ty: Type, element: Type) -> Option<Type> {
    let container = match ty {
        _ if ty.is_tensor(ctx) => Container::Tensor,
        _ if ty.is_vector(ctx) => Container::Vector,
        _ if ty.is_memref(ctx) => Container::MemRef,
        _ => return Some(element),
    };
    can_hold(ctx, container, element).then(|| ty.with_element_type(ctx, element))
}

/// Evaluates an [`Equation`].
pub(crate) trait EvaluateEquation {
    fn holds(&self, of: &impl Fields) -> bool;
}

impl EvaluateEquation for Equation {
    fn holds(&self, of: &impl Fields) -> bool {
        match self {
            Self::AllSame(terms) => {
                let mut only = terms.iter().map(|term| term.only_type(of));
                if let Some(first @ Some(_)) = only.next()
                    && only.all(|other| other == first)
                {
                    return true;
                }
                let mut types = Types::new();
                terms
                    .iter()
                    .all(|term| append(term, of, &mut types).is_ok())
                    && types.windows(2).all(|pair| pair[0] == pair[1])
            }
            Self::Equal(left, right) => left
                .types(of, 0)
                .is_ok_and(|left| right.types(of, left.len()).is_ok_and(|right| left == right)),
        }
    }
}
