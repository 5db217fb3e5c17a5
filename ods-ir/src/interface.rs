//! Finds the traits and interfaces that specs declare, from any op.

use std::any::{Any, TypeId};
use std::ops::Deref;

use crate::generated::Implementation;
use crate::{Ir, OpId};

/// The struct of a spec's `trait`. Only the derive may implement it.
pub trait DeclaredTrait: 'static {}

/// `dyn Name`, for a spec's `interface Name;`. Only the derive may implement it.
pub trait Interface: 'static {}

impl Ir {
    fn declared(&self, op: OpId, wanted: TypeId) -> Option<&'static dyn Any> {
        let mut listed = self.definition(op)?.interfaces.iter();
        listed
            .find(|(id, _)| id() == wanted)
            .map(|&(_, found)| found as &dyn Any)
    }

    /// Whether the op's spec lists the trait `T`. For built-in traits, see [`Ir::has_traits`].
    pub fn has_trait<T: DeclaredTrait>(&self, op: OpId) -> bool {
        self.declared(op, TypeId::of::<T>()).is_some()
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
        let Implementation(make) = self
            .declared(op, TypeId::of::<I>())?
            .downcast_ref::<Implementation<I>>()?;
        (self.definition(op)?.well_formed)(self, op).then(|| make(op))
    }
}
