//! Finds the traits and interfaces that specs declare, from any op, type or attribute.
//!
//! Invariant: an item's own spec goes before what a context was given for it.

use std::any::{Any, TypeId};
use std::ops::Deref;
use std::sync::Arc;

use ods_program::{Listed, ParametricTrait};

use super::definition::{OpDefinition, ParametricDefinition};
use super::item::Item;
use super::links::Target;
use crate::{Attribute, AttributeKind, Context, Ir, Op, OpId, Type, TypeKind};

/// The struct of a spec's `trait`. Only the derive may implement it.
pub trait DeclaredTrait: 'static {
    #[doc(hidden)]
    const FULL_NAME: &'static str = "";
}

/// `dyn Name`, for a spec's `interface Name;`. Only the derive may implement it.
pub trait Interface: 'static {
    #[doc(hidden)]
    const FULL_NAME: &'static str = "";
}

/// How many words a handle may take.
const HANDLE_WORDS: usize = 4;

/// A handle as the interface `I`, held in place and not on the heap.
#[allow(missing_debug_implementations)]
pub struct Implemented<I: ?Sized>(stack_dst::ValueU<I, { HANDLE_WORDS + 1 }>);

impl<I: ?Sized> Implemented<I> {
    /// `view` must give the handle itself.
    pub fn new<H>(handle: H, view: fn(&H) -> &I) -> Self {
        const {
            assert!(
                size_of::<H>() <= HANDLE_WORDS * size_of::<usize>()
                    && align_of::<H>() <= align_of::<usize>(),
                "what implements an interface is a handle of at most four words"
            );
        }
        let held = stack_dst::Value::new_stable(handle, view);
        Self(held.unwrap_or_else(|_| unreachable!("the handle is known to fit")))
    }
}

impl<I: ?Sized> Deref for Implemented<I> {
    type Target = I;

    fn deref(&self) -> &I {
        &self.0
    }
}

/// Makes the handle of an op, type or attribute, as the interface `I`.
#[allow(missing_debug_implementations)]
pub struct Implementation<I: ?Sized, Id>(pub fn(Id) -> Implemented<I>);

fn own<I: Interface + ?Sized, Id: 'static>(
    listed: &[&'static (dyn Any + Sync)],
    id: Id,
) -> Option<Implemented<I>> {
    let Implementation(make) = listed
        .iter()
        .find_map(|&one| (one as &dyn Any).downcast_ref::<Implementation<I, Id>>())?;
    Some(make(id))
}

/// Makes the handle of a type or attribute as the interface `I`, if it is of the right kind.
struct Cast<I: ?Sized>(Box<MakeIf<I>>);

type MakeIf<I> = dyn Fn(&Context, Item) -> Option<Implemented<I>> + Send + Sync;

/// The same for an op whose definition has been compared.
struct Make<I: ?Sized>(Box<dyn Fn(OpId) -> Implemented<I> + Send + Sync>);

type Covers = dyn Fn(&Context, Item) -> bool + Send + Sync;

/// The interfaces that a context was given for items whose specs do not list them.
#[derive(Clone, Default)]
pub(crate) struct ForeignImplementations {
    /// A [`Make`], by its interface and the address of the op's definition.
    of_ops: hashbrown::HashMap<(TypeId, usize), Arc<dyn Any + Send + Sync>>,
    /// The interface's name, what it is implemented for, and a [`Cast`].
    of_values: Vec<(&'static str, Arc<Covers>, Arc<dyn Any + Send + Sync>)>,
}

impl ForeignImplementations {
    pub(super) fn is_empty(&self) -> bool {
        self.of_ops.is_empty() && self.of_values.is_empty()
    }
}

fn key<I: Interface + ?Sized>(definition: &OpDefinition) -> (TypeId, usize) {
    (TypeId::of::<I>(), std::ptr::from_ref(definition).addr())
}

impl Context {
    /// Gives an interface to an op whose spec does not list it, such as one of another crate.
    ///
    /// `view` must be `|op| op`. A second call for the same op replaces the first.
    ///
    /// ```
    /// use ods_ir::{Context, Ir, builtin::ModuleOp};
    ///
    /// #[derive(ods_ir::Dialect)]
    /// #[ods(inline = "dialect toy; interface Cost;")]
    /// pub struct Toy;
    ///
    /// pub trait Cost {
    ///     fn cycles(&self) -> u32;
    /// }
    ///
    /// impl Cost for ModuleOp {
    ///     fn cycles(&self) -> u32 {
    ///         0
    ///     }
    /// }
    ///
    /// let mut context = Context::new();
    /// context.implement_for_op::<dyn Cost, ModuleOp>(|op| op);
    /// let (ir, module) = Ir::parse(context.into(), ods_ir::Source::new("empty.mlir", ""))?;
    /// assert_eq!(ir.interface::<dyn Cost>(module).map(|op| op.cycles()), Some(0));
    /// # Ok::<(), ods_ir::Diagnostics>(())
    /// ```
    pub fn implement_for_op<I: Interface + ?Sized, O: Op + 'static>(&mut self, view: fn(&O) -> &I) {
        let make = Make(Box::new(move |op| Implemented::new(O::from_id(op), view)));
        self.foreign
            .of_ops
            .insert(key::<I>(O::definition()), Arc::new(make));
    }

    /// Gives an interface to each type for which `cast` gives a handle. `view` must be `|ty| ty`.
    ///
    /// `cast` is that of a dialect's type, or for built-in types a function of your own. A handle of
    /// more than four words does not compile.
    pub fn implement_for_type<I: Interface + ?Sized, H: 'static>(
        &mut self,
        cast: fn(&Context, Type) -> Option<H>,
        view: fn(&H) -> &I,
    ) {
        self.implement(view, move |ctx, item| match item {
            Item::Type(ty) => cast(ctx, ty),
            Item::Attribute(_) => None,
        });
    }

    /// Does for attributes what [`Context::implement_for_type`] does for types.
    pub fn implement_for_attribute<I: Interface + ?Sized, H: 'static>(
        &mut self,
        cast: fn(&Context, Attribute) -> Option<H>,
        view: fn(&H) -> &I,
    ) {
        self.implement(view, move |ctx, item| match item {
            Item::Attribute(attribute) => cast(ctx, attribute),
            Item::Type(_) => None,
        });
    }

    fn implement<I: Interface + ?Sized, H: 'static>(
        &mut self,
        view: fn(&H) -> &I,
        cast: impl Fn(&Context, Item) -> Option<H> + Copy + Send + Sync + 'static,
    ) {
        let make = Cast(Box::new(move |ctx, item| {
            Some(Implemented::new(cast(ctx, item)?, view))
        }));
        let covers = Arc::new(move |ctx: &Context, item| cast(ctx, item).is_some());
        self.foreign
            .of_values
            .push((I::FULL_NAME, covers, Arc::new(make)));
    }
}

impl Ir {
    /// Whether the op's spec lists the trait `T`. For built-in traits, see [`Ir::has_traits`].
    pub fn has_trait<T: DeclaredTrait>(&self, op: OpId) -> bool {
        self.definition(op).is_some_and(|definition| {
let mut listed = definition.declared_traits.iter();
listed.any(|link| matches!(definition.links[link.0], Target::Trait(id, _) if id() == TypeId::of::<T>()))
})
    }

    /// The op as the interface `I`, if its spec lists that or [`Context::implement_for_op`] gave it, and
    /// [`Ir::cast`] would accept it. This allocates nothing.
    ///
    /// ```
    /// use ods_ir::{Builder, Context, Ir};
    ///
    /// #[derive(ods_ir::Dialect)]
    /// #[ods(inline = "dialect toy; interface Cost; op Sleep: Cost;")]
    /// pub struct Toy;
    ///
    /// pub trait Cost {
    ///     fn cycles(&self) -> u32;
    /// }
    ///
    /// impl Cost for SleepOp {
    ///     fn cycles(&self) -> u32 {
    ///         100
    ///     }
    /// }
    ///
    /// let mut context = Context::new();
    /// context.register::<Toy>();
    /// let mut ir = Ir::new(context.into());
    /// let op = SleepOp::new(&mut Builder::new(&mut ir)).id();
    /// assert_eq!(ir.interface::<dyn Cost>(op).map(|op| op.cycles()), Some(100));
    /// ```
    pub fn interface<I: Interface + ?Sized>(
        &self,
        op: OpId,
    ) -> Option<impl Deref<Target = I> + use<I>> {
        let definition = self.definition(op)?;
        let foreign = || {
            let make = self.foreign.of_ops.get(&key::<I>(definition))?;
            Some(make.downcast_ref::<Make<I>>()?.0(op))
        };
        own(definition.code.interfaces, op)
            .or_else(foreign)
            .filter(|_| self.is_well_formed(op))
    }
}

impl Item {
    fn definition(self, ctx: &Context) -> Option<&ParametricDefinition> {
        match self {
            Self::Type(ty) => match ty.kind(ctx) {
                TypeKind::Dialect(item) => Some(&item.definition),
                _ => None,
            },
            Self::Attribute(attribute) => match attribute.kind(ctx) {
                AttributeKind::Dialect(item) => Some(&item.definition),
                _ => None,
            },
        }
    }

    fn lists(self, ctx: &Context, name: &str) -> bool {
        self.definition(ctx)
            .is_some_and(|own| own.declared_traits.iter().any(|listed| listed == name))
    }

    /// Whether it meets `TypeWith<...>` or `AttrWith<...>`.
    pub(crate) fn has(self, ctx: &Context, listed: &Listed) -> bool {
        match (self, listed) {
            (Self::Type(ty), Listed::Builtin(ParametricTrait::VectorElement)) => {
                ty.is_vector_element(ctx)
            }
            (Self::Type(ty), Listed::Builtin(ParametricTrait::MemRefElement)) => {
                ty.is_memref_element(ctx)
            }
            (Self::Attribute(space), Listed::Builtin(ParametricTrait::MemorySpace)) => {
                space.is_memory_space(ctx)
            }
            (_, Listed::Builtin(wanted)) => self
                .definition(ctx)
                .is_some_and(|own| own.traits.contains(wanted)),
            (_, Listed::Declared(name)) => {
                let mut foreign = ctx.foreign.of_values.iter();
                self.lists(ctx, name)
                    || foreign.any(|(given, covers, _)| given == name && covers(ctx, self))
            }
        }
    }

    fn interface<I: Interface + ?Sized, Id: 'static>(
        self,
        ctx: &Context,
        id: Id,
    ) -> Option<Implemented<I>> {
        let mut foreign = ctx.foreign.of_values.iter().rev();
        self.definition(ctx)
            .and_then(|definition| own(definition.interfaces, id))
            .or_else(|| foreign.find_map(|(.., cast)| cast.downcast_ref::<Cast<I>>()?.0(ctx, self)))
    }
}

impl Type {
    /// Whether the type's spec lists the trait `T`.
    pub fn has_trait<T: DeclaredTrait>(self, ctx: &Context) -> bool {
        Item::Type(self).lists(ctx, T::FULL_NAME)
    }

    /// The type as the interface `I`, if its spec lists that or [`Context::implement_for_type`] gave it.
    pub fn interface<I: Interface + ?Sized>(
        self,
        ctx: &Context,
    ) -> Option<impl Deref<Target = I> + use<I>> {
        Item::Type(self).interface(ctx, self)
    }
}

impl Attribute {
    /// Whether the attribute's spec lists the trait `T`.
    pub fn has_trait<T: DeclaredTrait>(self, ctx: &Context) -> bool {
        Item::Attribute(self).lists(ctx, T::FULL_NAME)
    }

    /// The attribute as the interface `I`, if its spec lists that or
    /// [`Context::implement_for_attribute`] gave it.
    pub fn interface<I: Interface + ?Sized>(
        self,
        ctx: &Context,
    ) -> Option<impl Deref<Target = I> + use<I>> {
        Item::Attribute(self).interface(ctx, self)
    }
}
