//! Finds the traits and interfaces that specs declare, from any op.

use std::any::{Any, TypeId};
use std::ops::Deref;

use super::links::Target;
use crate::engine::exports::Implementation;
use crate::{Ir, OpId};

/// The struct of a spec's `trait`. Only the derive may implement it.
pub trait DeclaredTrait: 'static {}

/// `dyn Name`, for a spec's `interface Name;`. Only the derive may implement it.
pub trait Interface: 'static {}

impl Ir {
    /// Whether the op's spec lists the trait `T`. For built-in traits, see [`Ir::has_traits`].
    pub fn has_trait<T: DeclaredTrait>(&self, op: OpId) -> bool {
        self.definition(op).is_some_and(|definition| {
let mut listed = definition.declared_traits.iter();
listed.any(|link| matches!(definition.links[link.0], Target::Trait(id, _) if id() == TypeId::of::<T>()))
})
    }

    /// The op as the interface `I`, if its spec lists that and [`Ir::cast`] would accept it.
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
        let mut listed = self.definition(op)?.code.interfaces.iter();
        let Implementation(make) =
            listed.find_map(|&one| (one as &dyn Any).downcast_ref::<Implementation<I>>())?;
        self.is_well_formed(op).then(|| make(op))
    }
}
