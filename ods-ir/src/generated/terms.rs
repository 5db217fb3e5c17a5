//! Works out lists of types from an op's fields.
//!
//! Invariant: the verifier, the printer, the parser and the builder all evaluate terms here, so they
//! cannot disagree about what an equation means.

use smallvec::SmallVec;

use super::type_traits::element_or_self;
use super::{Container, Field, Form, Layout, Literal, TypeTest};
use crate::bytes::same_text;
use crate::limits::MAX_REPEATED_TYPES;
use crate::{Attribute, Context, DYNAMIC, FloatKind, Ir, RegionId, Signedness, Traits, Type};

pub(crate) type Types = SmallVec<[Type; 4]>;

#[derive(Debug)]
pub enum Term {
    TypeOf(Field),
    Held(usize),
    Yielded(usize),
    Arguments(usize),
    Integer(u32, Signedness),
    Index,
    Float(&'static str),
    None,
    Complex(&'static Term),
    Shaped(Container, &'static [Option<Count>], &'static Term),
    UnrankedTensor(&'static Term),
    Dialect(Form, &'static [Argument]),
    /// The text of a dialect's type, without the `!`.
    Named(&'static str),
    Element(&'static Term),
    ElementOrSelf(&'static Term),
    WithElement(&'static Term, &'static Term),
    Parameter(&'static Term, Form, usize),
    Inputs(&'static Term),
    Outputs(&'static Term),
    Until(&'static Term, &'static TypeTest),
    Repeat(&'static Term, Count),
    /// The lists joined, then one type as often as the other side of the equation needs.
    List(&'static [Term], Option<&'static Term>),
}

#[derive(Debug)]
pub enum Argument {
    Type(Term),
    Literal(Literal),
    Absent,
}

#[derive(Debug)]
pub enum Count {
    Fixed(i64),
    Attribute(usize),
    Members(Field),
    Types(&'static Term),
    Dictionary,
}

#[derive(Debug)]
pub enum Equation {
    AllSame(&'static [Term]),
    Equal(Term, Term),
}

/// One way to work out a field's types.
#[derive(Debug)]
pub struct Derivation(pub Field, pub Term);

/// Why a term has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stuck {
    /// It needs something that has not been read or worked out.
    Unknown,
    /// A type or attribute is not of the kind that it needs.
    Mismatch,
    NotSingleBlock,
    NoTerminator,
    TooManyTypes,
}

/// An op, finished or not, as terms see it.
pub(crate) trait Subject {
    fn context(&self) -> &Context;
    fn layout(&self) -> &'static Layout;
    /// Appends the types of an operand or result field.
    fn value_types(&self, field: Field, out: &mut Types) -> Result<(), Stuck>;
    /// A short cut to the type of a field that has exactly one.
    fn only_type(&self, _: Field) -> Option<Type> {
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
            .filter(|&last| match self.layout().terminator {
                Some(name) => same_text(ir.name(last), name),
                None => ir.might_have_traits(last, Traits::TERMINATOR),
            });
        let operands = ir.operands(terminator.ok_or(Stuck::NoTerminator)?);
        out.extend(operands.iter().map(|&value| ir.type_of(value)));
        Ok(())
    }

    /// Appends the argument types of a region's entry block.
    fn arguments(&self, region: usize, out: &mut Types) -> Result<(), Stuck> {
        let (ir, region) = self.region(region).ok_or(Stuck::Unknown)?;
        let entry = ir.entry_block(region).ok_or(Stuck::Mismatch)?;
        out.extend(ir.arguments(entry).iter().map(|&value| ir.type_of(value)));
        Ok(())
    }
}

/// What a fixed type is evaluated in: it has no fields.
impl Subject for Context {
    fn context(&self) -> &Context {
        self
    }
    fn layout(&self) -> &'static Layout {
        &Layout::EMPTY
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

impl Term {
    /// The value of a term that names no field. One that no type satisfies, such as a vector of
    /// tensors, gives `none`, which the verifier then refuses.
    pub(crate) fn fixed(&self, ctx: &Context) -> Type {
        self.single(ctx).unwrap_or(Type::NONE)
    }

    /// The types, with any repeated last one filling the list up to `length`.
    #[inline]
    pub(crate) fn types(&self, of: &impl Subject, length: usize) -> Result<Types, Stuck> {
        let mut types = Types::new();
        if let Some(ty) = self.only_type(of) {
            types.push(ty);
            return Ok(types);
        }
        if !matches!(self, Self::List([], _)) {
            self.append(of, &mut types)?;
        }
        if let Self::List(_, Some(rest)) = self
            && types.len() < length
        {
            let rest = rest.single(of)?;
            (types.len()..length).for_each(|_| types.push(rest));
        }
        Ok(types)
    }

    /// A short cut to the value of the commonest terms that give exactly one type.
    #[inline(always)]
    pub(crate) fn only_type(&self, of: &impl Subject) -> Option<Type> {
        match *self {
            Self::TypeOf(field) => of.only_type(field),
            _ => self.plain_type(of.context()),
        }
    }

    fn plain_type(&self, ctx: &Context) -> Option<Type> {
        match *self {
            Self::Integer(width, signedness) => Some(Type::integer(ctx, width, signedness)),
            Self::Index => Some(Type::INDEX),
            Self::Dialect(form, []) => Some(form().intern_type(ctx, &[])),
            _ => None,
        }
    }

    fn single(&self, of: &impl Subject) -> Result<Type, Stuck> {
        if let Some(ty) = self.only_type(of) {
            return Ok(ty);
        }
        match self.types(of, 1)?[..] {
            [ty] => Ok(ty),
            _ => Err(Stuck::Mismatch),
        }
    }

    fn append(&self, of: &impl Subject, out: &mut Types) -> Result<(), Stuck> {
        let ctx = of.context();
        let attribute = |index| of.attribute(index).ok_or(Stuck::Unknown);
        let mut map = |list: &Self, convert: &dyn Fn(Type) -> Option<Type>| {
            for ty in list.types(of, 0)? {
                out.push(convert(ty).ok_or(Stuck::Mismatch)?);
            }
            Ok(())
        };
        match *self {
            Self::TypeOf(Field::Attribute(index)) => {
                out.push(attribute(index)?.ty(ctx).ok_or(Stuck::Mismatch)?);
            }
            Self::TypeOf(field) => of.value_types(field, out)?,
            Self::Held(index) => out.push(attribute(index)?.as_type(ctx).ok_or(Stuck::Mismatch)?),
            Self::Named(text) => {
                out.push(Type::parse(ctx, &format!("!{text}")).map_err(|_| Stuck::Mismatch)?);
            }
            Self::Yielded(index) => of.yielded(index, out)?,
            Self::Arguments(index) => of.arguments(index, out)?,
            Self::Element(list) => map(list, &|ty| Some(ty.element_type(ctx).unwrap_or(ty)))?,
            Self::ElementOrSelf(list) => map(list, &|ty| Some(element_or_self(ctx, ty)))?,
            Self::WithElement(list, element) => {
                let element = element.single(of)?;
                map(list, &|ty| with_element(ctx, ty, element))?;
            }
            Self::Parameter(list, form, index) => {
                map(list, &|ty| {
                    form().type_parameters(ctx, ty)?[index]?.as_type(ctx)
                })?;
            }
            Self::Inputs(function) | Self::Outputs(function) => {
                let function = function.single(of)?.as_function(ctx);
                let (inputs, outputs) = function.ok_or(Stuck::Mismatch)?;
                out.extend_from_slice(if let Self::Inputs(_) = self {
                    inputs
                } else {
                    outputs
                });
            }
            Self::Until(list, test) => {
                let types = list.types(of, 0)?.into_iter();
                out.extend(types.take_while(|&ty| !test.accepts(ctx, ty)));
            }
            Self::Repeat(list, ref times) => {
                let types = list.types(of, 0)?;
                let times = usize::try_from(times.value(of)?).map_err(|_| Stuck::Mismatch)?;
                if types.len().saturating_mul(times) > MAX_REPEATED_TYPES {
                    return Err(Stuck::TooManyTypes);
                }
                out.extend(
                    types
                        .into_iter()
                        .flat_map(|ty| std::iter::repeat_n(ty, times)),
                );
            }
            Self::List(parts, _) => parts.iter().try_for_each(|part| part.append(of, out))?,
            _ => out.push(self.construct(of)?.ok_or(Stuck::Mismatch)?),
        }
        Ok(())
    }

    /// The type that a term builds from its parts, or `None` if they make no valid type.
    fn construct(&self, of: &impl Subject) -> Result<Option<Type>, Stuck> {
        let ctx = of.context();
        Ok(match *self {
            Self::Integer(width, signedness) => Some(Type::integer(ctx, width, signedness)),
            Self::Index => Some(Type::INDEX),
            Self::Float(name) => FloatKind::from_name(name.as_bytes()).map(Type::of_float),
            Self::None => Some(Type::NONE),
            Self::Complex(part) => Some(part.single(of)?)
                .filter(|&part| part.as_integer(ctx).is_some() || part.as_float(ctx).is_some())
                .map(|part| Type::complex(ctx, part)),
            Self::UnrankedTensor(element) => {
                let any = Type::unranked_tensor(ctx, Type::I1);
                with_element(ctx, any, element.single(of)?)
            }
            Self::Shaped(container, sizes, element) => {
                let mut shape = SmallVec::<[i64; 4]>::new();
                for size in sizes {
                    shape.push(size.as_ref().map_or(Ok(DYNAMIC), |size| size.value(of))?);
                }
                shaped(ctx, container, &shape, element.single(of)?)
            }
            Self::Dialect(form, []) => Some(form().intern_type(ctx, &[])),
            Self::Dialect(form, arguments) => {
                let mut parameters = SmallVec::<[Option<Attribute>; 4]>::new();
                for argument in arguments {
                    parameters.push(match argument {
                        Argument::Type(ty) => Some(Attribute::of_type(ctx, ty.single(of)?)),
                        Argument::Literal(literal) => Some(literal.build(ctx)),
                        Argument::Absent => None,
                    });
                }
                let valid = form().validate(ctx, &mut parameters).is_ok();
                valid.then(|| form().intern_type(ctx, &parameters))
            }
            _ => None,
        })
    }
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

impl Count {
    pub(crate) fn value(&self, of: &impl Subject) -> Result<i64, Stuck> {
        let count = match *self {
            Self::Fixed(value) => return Ok(value),
            Self::Attribute(index) => {
                let value = of
                    .attribute(index)
                    .ok_or(Stuck::Unknown)?
                    .as_number(of.context());
                return value.and_then(|v| v.try_into().ok()).ok_or(Stuck::Mismatch);
            }
            Self::Members(field) => of.member_count(field)?,
            Self::Types(list) => list.types(of, 0)?.len(),
            Self::Dictionary => of.dictionary_len(),
        };
        Ok(count as i64)
    }
}

impl Equation {
    pub(crate) fn holds(&self, of: &impl Subject) -> bool {
        match self {
            Self::AllSame(terms) => {
                let mut only = terms.iter().map(|term| term.only_type(of));
                if let Some(first @ Some(_)) = only.next()
                    && only.all(|other| other == first)
                {
                    return true;
                }
                let mut types = Types::new();
                terms.iter().all(|term| term.append(of, &mut types).is_ok())
                    && types.windows(2).all(|pair| pair[0] == pair[1])
            }
            Self::Equal(left, right) => left
                .types(of, 0)
                .is_ok_and(|left| right.types(of, left.len()).is_ok_and(|right| left == right)),
        }
    }
}
