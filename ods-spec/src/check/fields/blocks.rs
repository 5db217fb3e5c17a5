//! Declares regions and successors.
//!
//! Invariant: only the last region and the last successor can be variadic.

use super::Fields;
use crate::model::{Field, FieldName, RegionField, SuccessorField};
use crate::resolve::arity::check_arity;
use crate::syntax::ast::{self, Expr, ExprKind, Name};

impl Fields<'_, '_> {
    /// Reports a region or successor that comes after a variadic one.
    fn check_last(
        &mut self,
        written: &ast::Field,
        kind: &str,
        variadic: Option<Field>,
    ) -> Option<()> {
        let Some(variadic) = variadic else {
            return Some(());
        };
        self.sink
            .error(
                written.name.span,
                format!("{kind} `{}` comes after a variadic one", written.name),
            )
            .label(
                self.scope.field_span(variadic),
                format!("only the last {kind} can be variadic"),
            );
        None
    }

    pub(crate) fn region(&mut self, written: &ast::Field, name: FieldName) -> (Field, Option<()>) {
        let mut region = RegionField {
            name,
            variadic: false,
            blocks: (0, None),
            description: "any region".to_owned(),
            arguments: Vec::new(),
        };
        let index = self.scope.op.regions.len();
        let before = index
            .checked_sub(1)
            .filter(|before| self.scope.op.regions[*before].variadic);
        let sound = self
            .resolve_region(written, &mut region)
            .and(self.check_last(written, "region", before.map(Field::Region)));
        for (position, argument) in written.arguments.iter().enumerate() {
            self.block_argument(
                argument,
                position + 1 == written.arguments.len(),
                &mut region,
            );
        }
        self.scope.op.regions.push(region);
        (Field::Region(index), sound)
    }

    fn resolve_region(&mut self, written: &ast::Field, region: &mut RegionField) -> Option<()> {
        const KNOWN: [&str; 5] = [
            "AnyRegion",
            "SizedRegion",
            "MinSizedRegion",
            "MaxSizedRegion",
            "Variadic",
        ];
        let Some(whole) = &written.constraint else {
            return Some(());
        };
        let expr;
        (expr, region.variadic) = self.unwrap("Variadic", whole)?;
        let (name, arguments) = match expr.applied() {
            Some(("AnyRegion", arguments)) => {
                return check_arity(self.sink, expr.span, "AnyRegion", &[], arguments.len());
            }
            Some(found @ ("SizedRegion" | "MinSizedRegion" | "MaxSizedRegion", _)) => found,
            other => return self.refuse_kind(expr, "region", other.map(|(name, _)| name), &KNOWN),
        };
        check_arity(self.sink, expr.span, name, &["blocks"], arguments.len())?;
        let count =
            self.scope
                .resolver(self.sink, expr.span)
                .integer(&arguments[0], 0, u32::MAX.into())? as u32;
        let (blocks, bound) = match name {
            "SizedRegion" => ((count, Some(count)), ""),
            "MinSizedRegion" => ((count, None), "at least "),
            _ => ((0, Some(count)), "at most "),
        };
        (region.blocks, region.description) =
            (blocks, format!("region with {bound}{count} blocks"));
        Some(())
    }

    fn refuse_kind(
        &mut self,
        expr: &Expr,
        kind: &str,
        name: Option<&str>,
        known: &[&str],
    ) -> Option<()> {
        if expr.is_error() {
            return None;
        }
        let report = self.sink.error(
            expr.span,
            format!("`{expr}` is not a constraint on a {kind}"),
        );
        match name {
            Some("VariadicRegion" | "VariadicSuccessor") => report.help("write `Variadic<C>`"),
            Some("Optional") if kind == "region" => {
                report.help("a region that may be empty is `MaxSizedRegion<1>` or `AnyRegion`")
            }
            _ => report
                .suggest(name.unwrap_or_default(), known.iter().copied())
                .or_help(format!("write one of `{}`", known.join("`, `"))),
        };
        None
    }

    fn block_argument(&mut self, argument: &Expr, is_last: bool, region: &mut RegionField) {
        let (inner, takes_rest) = match &argument.kind {
            ExprKind::Rest(inner) => (&**inner, true),
            _ => (argument, false),
        };
        let Some(word) = inner
            .word()
            .filter(|word| crate::syntax::is_identifier(word) && *word != "_")
        else {
            self.scope
                .resolver(self.sink, inner.span)
                .expected::<()>("a name for a block argument", inner);
            return;
        };
        let name = Name {
            text: word.to_owned(),
            span: inner.span,
        };
        let field_name = self.name(&name, "");
        if region.variadic {
            self.sink
                .error(argument.span, "a variadic region cannot name its arguments");
        } else if takes_rest && !is_last {
            self.sink
                .error(argument.span, "only the last argument can take the rest");
        } else if self
            .rust_names
            .claim_rust(self.sink, field_name.rust.clone(), &name)
        {
            region.arguments.push((field_name, takes_rest));
        }
    }

    pub(crate) fn successor(
        &mut self,
        written: &ast::Field,
        name: FieldName,
    ) -> (Field, Option<()>) {
        let index = self.scope.op.successors.len();
        let before = index
            .checked_sub(1)
            .filter(|before| self.scope.op.successors[*before].variadic);
        let variadic = written.constraint.as_ref().map_or(Some(false), |whole| {
            let (expr, variadic) = self.unwrap("Variadic", whole)?;
            if expr.word() != Some("AnySuccessor") {
                self.refuse_kind(
                    expr,
                    "successor",
                    expr.applied().map(|(name, _)| name),
                    &["AnySuccessor", "Variadic<AnySuccessor>"],
                )?;
            }
            Some(variadic)
        });
        let sound =
            variadic.and(self.check_last(written, "successor", before.map(Field::Successor)));
        self.scope.op.successors.push(SuccessorField {
            name,
            variadic: variadic.unwrap_or(false),
            forwards: None,
        });
        (Field::Successor(index), sound)
    }

    /// Ties a successor to the operand that becomes its block's arguments.
    pub(crate) fn forward(&mut self, index: usize, arguments: &[Expr]) -> Option<()> {
        let (scope, argument) = (&*self.scope, arguments.first()?);
        if let Some(second) = arguments.get(1) {
            self.sink
                .error(second.span, "a successor is given one operand field")
                .help("make that field `Variadic`");
        }
        let ExprKind::Variable(name) = &argument.kind else {
            return scope
                .resolver(self.sink, argument.span)
                .expected("an operand such as `$values`", argument);
        };
        let field = scope.field(self.sink, name).filter(|field| {
            !scope.is_broken(*field) && !scope.is_broken(Field::Successor(index))
        })?;
        let Field::Operand(operand) = field else {
            return scope
                .resolver(self.sink, argument.span)
                .expected("an operand", argument);
        };
        let successor = &scope.op.successors[index];
        if successor.variadic != self.groups.iter().any(|(grouped, _)| *grouped == operand) {
            let needs = if successor.variadic {
                "a `VariadicOfVariadic`, with a group for each block"
            } else {
                "an operand that has no groups"
            };
            self.sink
                .error(
                    argument.span,
                    format!("successor `{}` needs {needs}", successor.name.text),
                )
                .label(
                    scope.field_span(field),
                    format!("`{name}` is declared here"),
                );
            return None;
        }
        self.scope.op.successors[index].forwards = Some(operand);
        Some(())
    }
}
