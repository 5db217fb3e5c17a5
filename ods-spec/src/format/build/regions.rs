//! Resolves the directives that print a list of block arguments or of regions: `args` and `cases`.
//!
//! Invariant: a function here that gives `None` has counted a failure.

use super::TreeBuilder;
use super::directives::values_of;
use super::spelling;
use crate::format::tree::Target;
use crate::model::{ArgumentType, Directive, Element, EntryArgument, Field, Scalar};
use crate::syntax::ast::Expr;

impl TreeBuilder<'_, '_> {
    pub(super) fn arguments(
        &mut self,
        region: &Expr,
        ty: &Expr,
        list: &Expr,
    ) -> Option<(Element, Vec<Target>)> {
        let scope = self.owner.scope;
        let region = self.region_argument("args", region)?;
        let source = ArgumentType::Fixed(self.ask(|sink| scope.fixed_type(sink, ty))?);
        let list = self.list_argument("args", list)?;
        self.rank += 1;
        let argument = EntryArgument {
            region,
            rank: self.rank,
            source,
            typed: false,
            located: false,
        };
        Some((
            Element::Directive(Directive::Arguments(argument, list)),
            Vec::new(),
        ))
    }

    pub(super) fn cases(
        &mut self,
        values: &Expr,
        regions: &Expr,
    ) -> Option<(Element, Vec<Target>)> {
        let owner = self.owner;
        let values = self.attribute_that("cases", values, "a `DenseI64ArrayAttr`", |index| {
            spelling::dense_array(&owner.attributes[index].constraint.test)
                == Some(Scalar::Integer(64))
        })?;
        let regions =
            self.field_argument("cases", regions, "a variadic region", |field| match field {
                Field::Region(index) if owner.regions[index].variadic => Some(index),
                _ => None,
            })?;
        Some((
            Element::Directive(Directive::Cases(values, regions)),
            values_of(vec![Field::Attribute(values), Field::Region(regions)]),
        ))
    }
}
