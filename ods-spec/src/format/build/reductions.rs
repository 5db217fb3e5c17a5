//! Resolves the directives that write the region of a reduction or a loop: `applies`, `paired` and `shadowed`.
//!
//! Invariant: a function here that gives `None` has counted a failure.

use super::TreeBuilder;
use crate::check::facts::fields_read;
use crate::format::tree::Target;
use crate::model::{Directive, Element, Field, TraitUse};
use crate::syntax::ast::{Expr, Span};

fn printing(region: usize, directive: Directive) -> Option<(Element, Vec<Target>)> {
    Some((
        Element::Directive(directive),
        vec![Target::Value(Field::Region(region))],
    ))
}

impl TreeBuilder<'_, '_> {
    fn one_region(&mut self, directive: &str, expr: &Expr) -> Option<usize> {
        let regions = self.owner.regions;
        self.field_argument(directive, expr, "a single region", |field| match field {
            Field::Region(index) if !regions[index].variadic => Some(index),
            _ => None,
        })
    }

    pub fn applies(&mut self, written: &Expr, ty: &Expr) -> Option<(Element, Vec<Target>)> {
        let (scope, region) = (self.owner.scope, self.one_region("applies", written)?);
        let term = self.ask(|sink| Some(scope.resolver(sink, ty.span).types(ty)?.term))?;
        let implicit = |used: &TraitUse| matches!(used, TraitUse::ImplicitTerminator(_));
        if !scope.incomplete && !scope.op.traits.iter().any(implicit) {
            self.error(
                written.span,
                "`applies` needs to know which terminator to add",
            )
            .help(format!(
                "give {} the trait `SingleBlockImplicitTerminator`",
                scope.title()
            ));
            return None;
        }
        if fields_read(&term).contains(&Field::Region(region)) {
            self.error(
                ty.span,
                format!("`{written}` is made from this type, so the type cannot come from it"),
            );
            return None;
        }
        printing(region, Directive::Applies(region, term))
    }

    pub fn paired(&mut self, region: &Expr) -> Option<(Element, Vec<Target>)> {
        let region = self.one_region("paired", region)?;
        printing(region, Directive::Paired(region))
    }

    pub fn shadowed(&mut self, region: &Expr, source: &Expr, span: Span) -> Option<()> {
        let (region, source) = (
            self.one_region("shadowed", region)?,
            self.one_region("shadowed", source)?,
        );
        let (element, binds) = printing(region, Directive::Shadowed(region, source))?;
        self.push(span, element, binds);
        let names = |directive: &Directive| matches!(directive, Directive::Argument(argument) if argument.region == source);
        if !self.tree.has_directive(names) {
            let name = self.owner.name(Field::Region(source));
            self.error(
                span,
                format!("no `arg` before this names the arguments of `{name}`"),
            );
            return None;
        }
        Some(())
    }
}
