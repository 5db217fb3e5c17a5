//! Resolves the directives that print an affine map together with its operands.
//!
//! Invariant: a function here that gives `None` has counted a failure.

use super::TreeBuilder;
use super::directives::values_of;
use super::spelling::is_kind;
use crate::format::tree::Target;
use crate::model::{AffineForm, AttributeKind, Bounds, Directive, Element, Field};
use crate::syntax::ast::Expr;

impl TreeBuilder<'_, '_> {
    fn attribute_of_kind(
        &mut self,
        word: &str,
        expr: &Expr,
        wanted: &str,
        kinds: &[AttributeKind],
    ) -> Option<usize> {
        let attributes = self.owner.attributes;
        self.attribute_that(word, expr, wanted, |index| {
            is_kind(&attributes[index].constraint.test, kinds)
        })
    }

    fn map(&mut self, word: &str, expr: &Expr) -> Option<usize> {
        self.attribute_of_kind(word, expr, "an affine map", &[AttributeKind::AffineMap])
    }

    pub(super) fn affine(
        &mut self,
        word: &str,
        map: &Expr,
        operands: &Expr,
    ) -> Option<(Element, Vec<Target>)> {
        let form = match word {
            "subscripts" => AffineForm::Subscripts,
            "lower-bound" => AffineForm::LowerBound,
            "upper-bound" => AffineForm::UpperBound,
            _ => AffineForm::Applied,
        };
        let map = if form == AffineForm::Applied {
            let kinds = [AttributeKind::AffineMap, AttributeKind::IntegerSet];
            self.attribute_of_kind(word, map, "an affine map or set", &kinds)?
        } else {
            self.map(word, map)?
        };
        let operand = self.variadic_operand(word, operands)?;
        Some((
            Element::Directive(Directive::Affine(form, map, operand)),
            values_of(vec![Field::Attribute(map), Field::Operand(operand)]),
        ))
    }

    pub(super) fn bounds(&mut self, arguments: &[Expr]) -> Option<(Element, Vec<Target>)> {
        let mut side = |at: usize| {
            let (wanted, kinds) = ("an `I32ElementsAttr`", [AttributeKind::DenseElements]);
            let map = self.map("bounds", &arguments[at])?;
            let groups = self.attribute_of_kind("bounds", &arguments[at + 1], wanted, &kinds)?;
            Some((map, groups))
        };
        let (lower, upper) = (side(0)?, side(2)?);
        let operand = self.variadic_operand("bounds", &arguments[4])?;
        let mut fields = Vec::from([lower.0, lower.1, upper.0, upper.1].map(Field::Attribute));
        fields.push(Field::Operand(operand));
        let bounds = Bounds {
            lower,
            upper,
            operand,
        };
        Some((
            Element::Directive(Directive::Bounds(bounds)),
            values_of(fields),
        ))
    }
}
