//! Turns a pattern into tests and variables.
//!
//! Invariant: a query is named after its place under the root, so rules that ask the same share it.

use ods_program::Query;

use super::builder::{RuleBuilder, Slot, Variable};
use super::ops::NamedOp;
use super::types::{Class, Slots};
use crate::model::{Arity, BuiltinTrait, Comparison, Field, Op, Place, ValueField, VariableKind};
use crate::syntax::ast::{Expr, ExprKind, Span};
use crate::syntax::rule_ast::{Guard, OpTree, Tree};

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
pub(super) fn place(path: &str, field: &str) -> String {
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
    pub fn only_result(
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
    pub fn match_op(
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
}
