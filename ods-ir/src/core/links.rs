//! What a program's links lead to: other items, and the author's hooks.
//!
//! Invariant: a link leads to the kind of target that its place in the program asks for, or else to
//! a hook that is missing.

#![allow(missing_docs)]

use std::any::TypeId;
use std::ops::Deref;

use ods_program::{Cases, Link, TraitArgument};

use super::definition::Form;
use crate::support::shared::Shared;
use crate::syntax::{CustomFields, CustomParser, CustomPrinter, ParseResult};
use crate::{Attribute, Context, Diagnostic, Ir, OpId, Type};

/// A dialect's table of links.
pub type Links = Shared<[Target]>;

/// Checks a declared trait on an op. A trait that words its own errors never says `false`.
pub type TraitHook = fn(&Ir, OpId, &[TraitArgument]) -> Result<bool, Diagnostic>;

/// What a link leads to.
#[derive(Clone)]
pub enum Target {
    /// A compiled type or attribute. It is behind a function so that forms can name each other.
    Compiled(fn() -> &'static Form),
    /// A loaded one, by its place in the context.
    Loaded(usize),
    /// An enum or flags.
    Cases(Shared<Cases>),
    /// The hooks of a named constraint.
    Constraint(
        Option<fn(&Context, Type) -> bool>,
        Option<fn(&Context, Attribute) -> bool>,
    ),
    /// A compiled trait or interface.
    Trait(fn() -> TypeId, Option<TraitHook>),
    /// The hook of a `custom<>` directive.
    Custom(CustomHook),
    /// Something that only Rust could give, in a dialect that has none.
    Missing,
}

#[cfg(feature = "load")]
impl Target {
    pub(crate) fn has_hook(&self) -> bool {
        matches!(
            self,
            Self::Constraint(Some(_), _)
                | Self::Constraint(_, Some(_))
                | Self::Trait(_, Some(_))
                | Self::Custom(_)
        )
    }
}

/// The functions of a [`CustomSyntax`](crate::hooks::CustomSyntax).
#[derive(Clone, Copy)]
pub struct CustomHook {
    pub parse: fn(&mut CustomParser<'_, '_>) -> ParseResult,
    pub print: fn(&mut CustomPrinter<'_, '_>),
    pub fits: fn(&CustomFields<'_>) -> bool,
}

/// What a program is evaluated in: a context, and the links of the program's dialect.
#[derive(Clone, Copy)]
pub(crate) struct Env<'a> {
    pub(crate) ctx: &'a Context,
    pub(crate) links: &'a Links,
}

impl Deref for Env<'_> {
    type Target = Context;

    #[inline(always)]
    fn deref(&self) -> &Context {
        self.ctx
    }
}

impl<'a> Env<'a> {
    /// For what has no links, such as a builtin type.
    #[inline]
    pub(crate) fn unlinked(ctx: &'a Context) -> Self {
        static NONE: Links = Shared::Static(&[]);
        Self { ctx, links: &NONE }
    }

    #[inline]
    pub(crate) fn target(&self, link: Link) -> &'a Target {
        &self.links[link.0]
    }

    #[inline]
    pub(crate) fn form(&self, link: Link) -> &'a Form {
        match *self.target(link) {
            Target::Compiled(form) => form(),
            Target::Loaded(index) => &self.ctx.loaded_forms[index],
            _ => unreachable!("the link is that of a type or attribute"),
        }
    }

    #[inline]
    pub(crate) fn cases(&self, link: Link) -> &'a Cases {
        match self.target(link) {
            Target::Cases(cases) => cases,
            _ => unreachable!("the link is that of an enum"),
        }
    }

    pub(crate) fn custom(&self, link: Link) -> Option<CustomHook> {
        match *self.target(link) {
            Target::Custom(hook) => Some(hook),
            _ => None,
        }
    }
}
