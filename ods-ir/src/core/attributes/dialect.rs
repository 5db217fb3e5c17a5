//! The content of types and attributes that belong to dialects other than `builtin`.
//!
//! Invariant: two items of a registered dialect are of one kind if their definitions have one address.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Attribute, Body, StoredBody};
use crate::core::context::{Context, Identifier};
use crate::core::definition::Form;
use crate::core::types::Type;
use crate::support::intern::Extent;
use crate::support::shared::forever;

/// A type or attribute of an unregistered dialect, kept as the text that it was written as, with
/// each alias replaced by its value.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub(crate) dialect: Identifier,
    pub(crate) body: StoredBody,
}

impl Opaque {
    /// The name of the dialect: `d` in `!d.box<i32>`.
    pub fn dialect<'c>(&self, ctx: &'c Context) -> &'c str {
        self.dialect.as_str(ctx)
    }

    /// The text after the dialect's name: `box<i32>` in `!d.box<i32>` and in `!d<box<i32>>`.
    pub fn body(&self) -> &[u8] {
        self.body.get().text
    }

    pub(crate) fn extent(&self, ctx: &Context) -> Extent {
        Extent::leaf(3 + self.dialect(ctx).len() + self.body().len())
            .beside(self.body.get().extent())
    }
}

/// A type or attribute of a registered dialect. Its generated struct reads the parameters.
pub struct Parametric {
    pub(crate) definition: Form,
    pub(crate) parameters: Box<[Option<Attribute>]>,
}

impl Parametric {
    pub(crate) fn new(definition: &Form, parameters: &[Option<Attribute>]) -> Box<Self> {
        Box::new(Self {
            definition: definition.clone(),
            parameters: parameters.into(),
        })
    }

    /// The name of the dialect: `d` in `!d.box<i32>`.
    pub fn dialect(&self) -> &'static str {
        forever(&self.definition.dialect)
    }

    /// The name within the dialect: `box` in `!d.box<i32>`.
    pub fn mnemonic(&self) -> &'static str {
        forever(&self.definition.mnemonic)
    }

    pub(crate) fn is(&self, definition: &Form, parameters: &[Option<Attribute>]) -> bool {
        self.definition.address() == definition.address() && *self.parameters == *parameters
    }

    /// What an `opaque` item holds.
    pub(crate) fn body<'c>(&self, ctx: &'c Context) -> Option<Body<'c>> {
        let index = self.definition.verbatim_parameter()?;
        Body::of_parameter(ctx, (*self.parameters.get(index)?)?)
    }

    /// Why the item's text could not be read in `ctx`.
    pub(crate) fn fault(&self, ctx: &Context) -> Option<String> {
        let dialect = &self.definition.dialect;
        let is_unknown = ctx.dialect(dialect).is_none();
        is_unknown.then(|| format!("the dialect '{dialect}' is not registered"))
    }

    pub(crate) fn self_type(&self, ctx: &Context) -> Option<Type> {
        let parameter = self
            .parameters
            .get(self.definition.self_type?.parameter)
            .copied()
            .flatten();
        Some(
            parameter
                .and_then(|ty| ty.as_type(ctx))
                .unwrap_or(Type::NONE),
        )
    }

    pub(crate) fn extent(&self, ctx: &Context) -> Extent {
        let parameters = self
            .parameters
            .iter()
            .flatten()
            .map(|parameter| parameter.extent(ctx));
        let extent =
            Extent::leaf(4 + self.definition.dialect.len() + self.definition.mnemonic.len());
        let extent = extent.around(parameters);
        self.body(ctx)
            .map_or(extent, |body| extent.beside(body.extent()))
    }
}

impl PartialEq for Parametric {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.definition, &other.parameters)
    }
}

impl Eq for Parametric {}

impl Hash for Parametric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.definition.address(), &self.parameters).hash(state);
    }
}

impl fmt::Debug for Parametric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}.{}{:?}",
            self.dialect(),
            self.mnemonic(),
            self.parameters
        )
    }
}
