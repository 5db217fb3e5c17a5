//! Turns a pattern into tests and variables.
//!
//! Invariant: a query is named after its place under the root, so rules that ask the same share it.

use ods_program::Query;

use super::builder::{RuleBuilder, Slot, Variable};
use super::ops::NamedOp;
use super::types::{Class, Slots};
use crate::model::{Arity, BuiltinTrait, Comparison, Field, Op, Place, ValueField, VariableKind};
use crate::syntax::ast::{Expr, ExprKind, Name, Span};
use crate::syntax::rule_ast::{Guard, OpTree, Tree, TreeKind};

/// The root of a pattern.
pub(super) struct Matched {
    pub op: NamedOp,
    pub query: usize,
    pub span: Span,
    /// The type of each result field that is single.
    pub results: Vec<Option<Class>>,
    /// The attributes that the pattern names.
    pub named: Vec<String>,
}

/// `` `a` ``, `` `a` and `b` ``, `` `a`, `b` and `c` ``.
pub(super) fn listed(fields: &[ValueField]) -> String {
    let names: Vec<_> = fields
        .iter()
        .map(|field| format!("`{}`", field.name.rust))
        .collect();
    match &names[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// What a trace calls a field of the op at `path`.
fn place(path: &str, field: &str) -> String {
    format!(
        "`{}`",
        format!("{}.{field}", path.trim_matches('`')).trim_start_matches('.')
    )
}

impl RuleBuilder<'_, '_> {
    pub fn pattern(&mut self, tree: &Tree, root: &OpTree, conditions: &[Guard]) -> Option<Matched> {
        let (op, query) = (
            self.rules.op(self.sink, &root.head)?,
            self.query(Query::Root),
        );
        if let Some(result) = &root.result {
            return self.refuse(
                result.span,
                "a rule replaces all the results of its root",
                format!("remove `.{result}`"),
            );
        }
        let results = self.match_op(&op, root, query, "")?;
        if tree.binder.is_some() || tree.constraint.is_some() || tree.ty.is_some() {
            let (value, class) = self.only_result(&op, root, query, &results)?;
            let class = class.unwrap_or_else(|| self.solver.any());
            self.annotations(tree, value, class, "the result", false)?;
            self.own_result = tree.binder.as_ref().map(|name| name.text.clone());
        }
        conditions
            .iter()
            .try_for_each(|condition| self.condition(condition))?;
        let named = root
            .named
            .iter()
            .map(|(name, _)| name.text.clone())
            .collect();
        Some(Matched {
            op,
            query,
            span: tree.span,
            results,
            named,
        })
    }

    /// The index of the result field that `tree` stands for.
    pub fn result_field(&mut self, op: &Op, tree: &OpTree) -> Option<usize> {
        let (name, results) = (&tree.head, &op.results);
        match (&tree.result, results.len()) {
            (None, 1) => Some(0),
            (None, 0) => self.refuse(
                name.span,
                format!("`{name}` has no result"),
                "it can only be the root of a pattern",
            ),
            (None, _) => {
                let help = format!("pick one, as in `{name}(...).{}`", results[0].name.rust);
                self.refuse(
                    name.span,
                    format!("`{name}` has the results {}", listed(results)),
                    help,
                )
            }
            (Some(wanted), _) => {
                let found = results
                    .iter()
                    .position(|field| field.name.text == wanted.text);
                if found.is_none() {
                    self.sink
                        .error(wanted.span, format!("`{name}` has no result `{wanted}`"))
                        .suggest(
                            &wanted.text,
                            results.iter().map(|field| field.name.text.as_str()),
                        );
                }
                found
            }
        }
    }

    /// The one result that an op in a pattern stands for.
    fn only_result(
        &mut self,
        op: &NamedOp,
        tree: &OpTree,
        query: usize,
        classes: &[Option<Class>],
    ) -> Option<(usize, Option<Class>)> {
        let field = match (&op.signature, &tree.result) {
            (Some(signature), _) => {
                let index = self.result_field(&signature.op, tree)?;
                if let Some(class) = classes[index] {
                    return Some((
                        self.query(Query::Value(query, Field::Result(index))),
                        Some(class),
                    ));
                }
                Field::Result(index)
            }
            (None, Some(name)) => {
                return self.refuse(
                    name.span,
                    "the results of an op in quotes have no names",
                    "it matches if it has one result",
                );
            }
            (None, None) => Field::Results,
        };
        let values = self.query(Query::Values(query, field));
        self.test(
            Query::Length(values, Comparison::Equal, 1),
            format!("`{}` does not have one result", op.full_name),
        );
        Some((self.query(Query::Member(values, 0)), None))
    }

    /// Reports unless the tree has one operand for each field.
    pub fn check_operand_count(&mut self, op: &Op, tree: &OpTree) -> Option<()> {
        let (name, fields, given) = (&tree.head, &op.operands, tree.operands.len());
        let help = match fields.is_empty() {
            true => "it has none, and attributes go by name: `name: value`".to_owned(),
            false => format!(
                "its operands are {}, and attributes go by name: `name: value`",
                listed(fields)
            ),
        };
        match (fields.get(given..), tree.operands.get(fields.len())) {
            (_, Some(extra)) => self.refuse(
                extra.span,
                format!("`{name}` has no operand for this"),
                help,
            ),
            (Some(missing @ [_, ..]), _) => self.refuse(
                name.span,
                format!("`{name}` also needs {}", listed(missing)),
                help,
            ),
            _ => Some(()),
        }
    }

    /// The attribute, region or successor with this name.
    pub fn named_field(&mut self, op: &Op, tree: &OpTree, at: usize) -> Option<Field> {
        let name = &tree.named[at].0;
        if let Some((first, _)) = tree.named[..at]
            .iter()
            .find(|(earlier, _)| earlier.text == name.text)
        {
            self.sink
                .error(name.span, format!("`{name}` is named twice"))
                .label(first.span, "first named here");
            return None;
        }
        let named = op
            .fields
            .iter()
            .filter_map(|&field| Some((field, op.field_name(field)?.text.as_str())));
        match named.clone().find(|(_, text)| *text == name.text) {
            Some((field, _)) if field.values().is_none() => Some(field),
            Some(_) => self.refuse(
                name.span,
                format!("`{name}` is not an attribute of `{}`", tree.head),
                "operands go in order, with no names",
            ),
            None => {
                self.sink
                    .error(
                        name.span,
                        format!("`{}` has no attribute `{name}`", tree.head),
                    )
                    .suggest(&name.text, named.map(|(_, text)| text));
                None
            }
        }
    }

    /// Matches the fields of the op that `query` gives, and gives the types of its single results.
    fn match_op(
        &mut self,
        named: &NamedOp,
        tree: &OpTree,
        query: usize,
        path: &str,
    ) -> Option<Vec<Option<Class>>> {
        let Some(signature) = &named.signature else {
            self.match_unregistered(tree, query, path)?;
            return Some(Vec::new());
        };
        let op = &signature.op;
        let mut slots = Slots::new();
        for &field in &op.fields {
            let slot = match field {
                Field::Operand(index) => self.value_slot(&op.operands[index]),
                Field::Result(index) => self.value_slot(&op.results[index]),
                Field::Attribute(index) => {
                    let number = self.group.query(Query::Attribute(query, index));
                    Slot {
                        query: Some(number),
                        class: Some(self.solver.any()),
                        number: Some(super::types::Linear::answer(number)),
                    }
                }
                Field::Region(_) | Field::Successor(_) | Field::Operands | Field::Results => {
                    continue;
                }
            };
            slots.insert(field, slot);
        }
        self.solver.relate(op, &slots);
        if tree.open.is_none() || !tree.operands.is_empty() || !tree.named.is_empty() {
            self.check_operand_count(op, tree)?;
        }
        self.match_operands(op, tree, query, &slots, path)?;
        let mut given = Vec::new();
        for (at, (name, value)) in tree.named.iter().enumerate() {
            let (field, place) = (self.named_field(op, tree, at)?, place(path, &name.text));
            match field {
                Field::Attribute(index) => self.match_attribute(
                    Some(&op.attributes[index]),
                    &slots[&field],
                    value,
                    &place,
                )?,
                Field::Region(index) if !op.regions[index].variadic => self.match_whole(
                    VariableKind::Region,
                    Query::Region(query, index),
                    value,
                    &place,
                )?,
                Field::Successor(index) => self.match_whole(
                    VariableKind::Blocks,
                    Query::Successors(query, index),
                    value,
                    &place,
                )?,
                _ => {
                    return self.refuse(
                        name.span,
                        format!("a pattern cannot take the regions `{name}`"),
                        "end it in `..`, and write `=> hook`",
                    );
                }
            }
            given.push(field);
        }
        if tree.open.is_none() {
            let left = op
                .fields
                .iter()
                .filter(|field| field.values().is_none() && !given.contains(field));
            left.into_iter()
                .try_for_each(|&field| self.match_unnamed(op, tree, query, field, path))?;
        }
        Some(
            (0..op.results.len())
                .map(|index| slots[&Field::Result(index)].class)
                .collect(),
        )
    }

    fn value_slot(&mut self, field: &ValueField) -> Slot {
        Slot {
            class: (field.arity == Arity::Single).then(|| self.solver.any()),
            ..Slot::default()
        }
    }

    fn match_operands(
        &mut self,
        op: &Op,
        tree: &OpTree,
        query: usize,
        slots: &Slots,
        path: &str,
    ) -> Option<()> {
        let is_commutative = op.has_trait(BuiltinTrait::Commutative);
        let order =
            match is_commutative && op.operands.iter().all(|field| field.arity == Arity::Single) {
                true => self.orders.permutation(tree.operands.len()),
                false => (0..tree.operands.len()).collect(),
            };
        for (operand, index) in tree.operands.iter().zip(order) {
            let (field, place) = (
                Field::Operand(index),
                place(path, &op.operands[index].name.text),
            );
            match slots[&field].class {
                Some(class) => {
                    let value = self.query(Query::Value(query, field));
                    self.match_value(operand, value, class, &place)?;
                }
                None => {
                    let values = self.query(Query::Values(query, field));
                    self.match_field(
                        operand,
                        values,
                        &op.operands[index],
                        is_commutative && op.operands.len() == 1,
                        &place,
                    )?;
                }
            }
        }
        Some(())
    }

    /// Asks that a field which the pattern leaves out says nothing.
    fn match_unnamed(
        &mut self,
        op: &Op,
        tree: &OpTree,
        query: usize,
        field: Field,
        path: &str,
    ) -> Option<()> {
        let name = &op.field_name(field)?.text;
        if let Field::Attribute(index) = field {
            let attribute = &op.attributes[index];
            if attribute.place == Place::Sizes {
                return Some(());
            }
            if attribute.optional || attribute.default.is_some() {
                let failure = format!(
                    "{} is set, and the pattern neither names it nor ends in `..`",
                    place(path, name)
                );
                self.test(Query::IsDefault(query, index), failure);
                return Some(());
            }
        }
        let message = format!(
            "this pattern can never match: `{}` always has `{name}`",
            tree.head
        );
        self.refuse(
            tree.head.span,
            message,
            format!("name it, as in `{name}: _`, or end the pattern in `..`"),
        )
    }

    fn match_unregistered(&mut self, tree: &OpTree, query: usize, path: &str) -> Option<()> {
        if tree.open.is_none() || !tree.operands.is_empty() || !tree.named.is_empty() {
            let values = self.query(Query::Values(query, Field::Operands));
            self.match_members(
                &tree.operands,
                values,
                None,
                false,
                &place(path, "operands"),
            )?;
        }
        for (name, value) in &tree.named {
            let place = place(path, &name.text);
            let attribute = self.test(
                Query::NamedAttribute(query, name.text.clone().into()),
                format!("{place} is absent"),
            );
            let slot = Slot {
                query: Some(attribute),
                class: Some(self.solver.any()),
                number: Some(super::types::Linear::answer(attribute)),
            };
            self.match_attribute(None, &slot, value, &place)?;
        }
        if tree.open.is_none() {
            let names = tree
                .named
                .iter()
                .map(|(name, _)| name.text.clone().into())
                .collect();
            self.test(
                Query::HasOnly(query, names),
                format!(
                    "{} has more than the pattern names, which does not end in `..`",
                    tree.head
                ),
            );
        }
        Some(())
    }

    /// Matches what can only be named or ignored.
    fn match_whole(
        &mut self,
        kind: VariableKind,
        query: Query,
        expr: &Expr,
        place: &str,
    ) -> Option<()> {
        match &expr.kind {
            ExprKind::Variable(name) => {
                let query = self.query(query);
                self.bind(name, Variable::new(kind, query, None), place)
            }
            _ if expr.word() == Some("_") => Some(()),
            _ => self.resolver(expr.span).expected("a variable or `_`", expr),
        }
    }

    /// Matches a field that is not single.
    fn match_field(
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

    fn match_members(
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
    fn annotations(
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

    fn match_value(&mut self, tree: &Tree, value: usize, class: Class, place: &str) -> Option<()> {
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
