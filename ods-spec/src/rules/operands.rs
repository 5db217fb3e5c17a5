//! Matches the values in a pattern: lists of them, variables, constants and parts.

use super::builder::{RuleBuilder, Variable};
use super::pattern::place;
use super::types::Class;
use crate::model::{Arity, Comparison, ValueField, VariableKind};
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::syntax::rule_ast::{Tree, TreeKind};
use ods_program::Query;

impl RuleBuilder<'_, '_> {
    /// Matches a field that is not single.
    pub fn match_field(
        &mut self,
        tree: &Tree,
        values: usize,
        field: &ValueField,
        is_commutative: bool,
        place: &str,
    ) -> Option<()> {
        match &tree.kind {
            TreeKind::Wildcard | TreeKind::Variadic(_) => self.match_rest(tree, values, place),
            TreeKind::List(members)
                if tree.binder.is_none() && tree.constraint.is_none() && tree.ty.is_none() =>
            {
                if field.arity == Arity::Optional && members.len() > 1 {
                    return self.refuse(
                        tree.span,
                        format!("this pattern can never match: {place} has at most one value"),
                        "write `[]`, `[$x]` or `$xs...`",
                    );
                }
                self.match_members(members, values, Some(field), is_commutative, place)
            }
            _ => self.refuse(
                tree.span,
                format!("{place} is a list of values"),
                "take them all with `$xs...`, or one by one with `[$a, $b]`",
            ),
        }
    }

    fn match_rest(&mut self, tree: &Tree, values: usize, place: &str) -> Option<()> {
        if let Some(span) = tree
            .binder
            .as_ref()
            .map(|name| name.span)
            .or(tree.ty.as_ref().map(|ty| ty.span))
        {
            return self.refuse(
                span,
                "a list of values can only have a constraint",
                "write `$xs...: Constraint`",
            );
        }
        if let Some(constraint) = &tree.constraint {
            let (types, class) = (self.query(Query::TypeOf(values)), self.solver.any());
            self.match_constraint(types, class, constraint, place)?;
        }
        match &tree.kind {
            TreeKind::Variadic(name) => self.bind(
                name,
                Variable::new(VariableKind::Values, values, None),
                place,
            ),
            _ => Some(()),
        }
    }

    pub fn match_members(
        &mut self,
        members: &[Tree],
        values: usize,
        field: Option<&ValueField>,
        is_commutative: bool,
        path: &str,
    ) -> Option<()> {
        let (members, rest) = match members {
            [
                members @ ..,
                rest @ Tree {
                    kind: TreeKind::Variadic(_),
                    ..
                },
            ] => (members, Some(rest)),
            _ => (members, None),
        };
        let (count, (comparison, words)) = (
            members.len(),
            if rest.is_some() {
                (Comparison::AtLeast, "at least ")
            } else {
                (Comparison::Equal, "")
            },
        );
        if count > 0 || rest.is_none() {
            self.test(
                Query::Length(values, comparison, count),
                format!("{path} does not have {words}{count} values"),
            );
        }
        let order = if is_commutative && rest.is_none() {
            self.orders.permutation(count)
        } else {
            (0..count).collect()
        };
        for (member, index) in members.iter().zip(order) {
            let (value, class) = (self.query(Query::Member(values, index)), self.solver.any());
            if let Some(field) = field {
                self.solver.restrict_to(class, field);
            }
            self.match_value(member, value, class, &place(path, &index.to_string()))?;
        }
        let Some(rest) = rest else { return Some(()) };
        let values = if count == 0 {
            values
        } else {
            self.query(Query::Rest(values, count))
        };
        self.match_rest(rest, values, path)
    }

    fn bind_value(
        &mut self,
        name: &Name,
        value: usize,
        class: Class,
        place: &str,
        is_part: bool,
    ) -> Option<()> {
        self.bind(
            name,
            Variable {
                is_part,
                ..Variable::new(VariableKind::Value, value, Some(class))
            },
            place,
        )
    }

    /// Matches the binder and the constraint of a value.
    pub fn annotations(
        &mut self,
        tree: &Tree,
        value: usize,
        class: Class,
        place: &str,
        is_part: bool,
    ) -> Option<()> {
        if let Some(ty) = &tree.ty {
            return self.refuse(
                ty.span,
                "`as` gives the type of a result",
                format!("a pattern tests a type with `: {ty}`"),
            );
        }
        if let Some(name) = &tree.binder {
            self.bind_value(name, value, class, place, is_part)?;
        }
        let Some(constraint) = &tree.constraint else {
            return Some(());
        };
        let ty = self.query(Query::TypeOf(value));
        self.match_type(ty, class, constraint, place)
    }

    pub fn match_value(
        &mut self,
        tree: &Tree,
        value: usize,
        class: Class,
        place: &str,
    ) -> Option<()> {
        match &tree.kind {
            TreeKind::Wildcard => {}
            TreeKind::Variable(name) => self.bind_value(name, value, class, place, false)?,
            TreeKind::Variadic(name) => {
                return self.refuse(
                    name.span,
                    format!("{place} is one value"),
                    format!("write `${name}`; `...` takes a whole field, or the end of a list"),
                );
            }
            TreeKind::Constant(expr) => self.match_constant(expr, value, class, place)?,
            TreeKind::List(parts) => self.match_parts(tree, parts, value, class, place)?,
            TreeKind::Op(inner) => {
                let op = self.rules.op(self.sink, &inner.head)?;
                let name = self.group.op(&op.full_name);
                let query = self.test(
                    Query::Definer(value, name),
                    format!("{place} does not come from `{}`", op.full_name),
                );
                self.matched.push(query);
                let classes = self.match_op(&op, inner, query, place)?;
                let (result, result_class) = self.only_result(&op, inner, query, &classes)?;
                if classes.len() > 1 {
                    self.test_same(
                        value,
                        result,
                        format!("{place} is another result of `{}`", op.full_name),
                    );
                }
                result_class
                    .into_iter()
                    .for_each(|result| self.solver.unify(result, class));
                self.check_match(tree.span)?;
            }
        }
        self.annotations(tree, value, class, place, false)
    }

    fn match_constant(
        &mut self,
        expr: &Expr,
        value: usize,
        class: Class,
        place: &str,
    ) -> Option<()> {
        let constant = self.test(Query::Constant(value), format!("{place} is not a constant"));
        match &expr.kind {
            ExprKind::Variable(name) => self.bind(
                name,
                Variable {
                    value: Some(value),
                    ..Variable::new(VariableKind::Attribute, constant, Some(class))
                },
                place,
            ),
            _ if expr.word() == Some("_") => Some(()),
            _ => {
                let number = self.number(expr, class)?;
                self.test(
                    Query::IsNumber(constant, number),
                    format!("{place} is not `{expr}`"),
                );
                self.check_match(expr.span)
            }
        }
    }

    /// Takes a value apart as its `type` rule did.
    fn match_parts(
        &mut self,
        tree: &Tree,
        parts: &[Tree],
        value: usize,
        class: Class,
        path: &str,
    ) -> Option<()> {
        let Some(type_rules) = self.conversion else {
            return self.refuse(
                tree.span,
                format!("{path} is one value"),
                "only a `conversion` takes a value apart",
            );
        };
        let count = parts.len();
        if !self.solver.may_have_parts(type_rules, class, count) {
            let message = format!(
                "this pattern can never match: no `type` rule makes {count} parts of {path}"
            );
            return self.refuse(tree.span, message, "a variable stands for all the parts");
        }
        for (index, tree) in parts.iter().enumerate() {
            let part = self.test(
                Query::Part(value, index, count),
                format!("{path} does not convert to {count} parts"),
            );
            let (class, place) = (self.solver.any(), place(path, &index.to_string()));
            match &tree.kind {
                TreeKind::Wildcard => {}
                TreeKind::Variable(name) => self.bind_value(name, part, class, &place, true)?,
                TreeKind::List(inner) => self.match_parts(tree, inner, part, class, &place)?,
                TreeKind::Variadic(_) | TreeKind::Constant(_) | TreeKind::Op(_) => {
                    return self.refuse(
                        tree.span,
                        "a part can only be named, ignored or taken apart",
                        "write `$x`, `_` or `[...]`",
                    );
                }
            }
            self.annotations(tree, part, class, &place, true)?;
        }
        Some(())
    }
}
