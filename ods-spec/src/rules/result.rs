//! Turns the result of a rule into ops to create, and checks that they can take the root's place.
//!
//! Invariant: an op is drafted after its operands, which is the order in which they are created.

use ods_program::{Creation, Number, Query, Replacement, RuleValue, RuleVariant};

use super::builder::{Piece, RuleBuilder, Variable};
use super::group::Checked;
use super::ops::NamedOp;
use super::pattern::{Matched, listed};
use super::types::Slots;
use crate::model::{Field, RuleHook, RuleHookKind, VariableKind};
use crate::resolve::names;
use crate::syntax::ast::{Expr, ExprKind, Name, Span};
use crate::syntax::rule_ast::{OpTree, Outcome, Pass, Tree, TreeKind};

/// An op that a rule will create.
pub(super) struct Draft {
    pub span: Span,
    pub kind: DraftKind,
    /// The query for the types of each result field, once they are derived.
    pub results: Vec<Option<usize>>,
}

pub(super) enum DraftKind {
    Constant {
        value: Number,
        user: Option<usize>,
        /// The type of a constant that it is computed from, in case nothing else decides.
        like: Option<usize>,
    },
    Op(OpDraft),
}

pub(super) struct OpDraft {
    pub op: NamedOp,
    pub operands: Vec<Vec<Piece>>,
    pub attributes: Vec<(String, usize)>,
    /// The attributes, given or by default, as derivations read them.
    pub slots: Slots,
    pub regions: Vec<Option<usize>>,
    pub successors: Vec<usize>,
}

impl RuleBuilder<'_, '_> {
    pub fn outcome(
        mut self,
        root: &Matched,
        outcome: &Outcome,
        pass: Option<&Pass>,
        doc: &str,
    ) -> Option<Checked> {
        (self.in_result, self.solver.has_assumed) = (true, false);
        let replacement = match outcome {
            Outcome::Hook(span, name) => {
                let own = format!(
                    "{}{}",
                    pass.map_or("Simplify", |pass| &pass.name.text),
                    root.op.written.rsplit('.').next()?.trim_matches('"')
                );
                self.hook(
                    name.clone().unwrap_or(Name {
                        text: names::camel(&own.replace('-', "_")),
                        span: *span,
                    }),
                    doc,
                )?
            }
            Outcome::Build(statements, result) => {
                statements
                    .iter()
                    .try_for_each(|(names, tree)| self.statement(names.as_ref(), tree))?;
                let items = match &result.kind {
                    TreeKind::List(members) if result.ty.is_none() => members
                        .iter()
                        .map(|member| self.build(member))
                        .collect::<Option<_>>()?,
                    _ => Vec::from_iter(self.build(result)?.into_iter().map(|piece| vec![piece])),
                };
                self.replace(root, result, &items)?;
                Replacement::Values(items.iter().flatten().map(|piece| piece.value).collect())
            }
        };
        let drafts = std::mem::take(&mut self.drafts);
        let creations = drafts
            .into_iter()
            .map(|draft| self.creation(draft))
            .collect::<Option<_>>()?;
        let variant = RuleVariant {
            tests: self.tests.into(),
            matched: self.matched.into(),
            consumed: root.named.iter().map(|name| name.clone().into()).collect(),
            creations,
            replacement,
        };
        Some(Checked {
            variant,
            is_certain: !self.solver.has_assumed,
        })
    }

    fn hook(&mut self, name: Name, doc: &str) -> Option<Replacement> {
        self.solver.has_assumed = true;
        let mut bound: Vec<_> = self
            .variables
            .iter()
            .filter(|(name, _)| !name.text.contains('('))
            .cloned()
            .collect();
        bound.sort_by(|a, b| a.0.text.cmp(&b.0.text));
        if let Some((part, _)) = bound.iter().find(|(_, variable)| variable.is_part) {
            return self.refuse(
                part.span,
                "a hook cannot be given a part of a value",
                "name the whole value: `Converter::values` gives its parts",
            );
        }
        let mut claims = names::Claims::default();
        bound
            .iter()
            .all(|(name, _)| {
                claims.claim_rust(self.sink, names::accessor(&name.text, &["op"]), name)
            })
            .then_some(())?;
        let hook = RuleHook {
            rust_name: names::camel(&name.text),
            doc: doc.to_owned(),
            kind: if self.conversion.is_some() {
                RuleHookKind::Convert
            } else {
                RuleHookKind::Rewrite
            },
            parameters: bound
                .iter()
                .map(|(name, variable)| (names::accessor(&name.text, &["op"]), variable.kind))
                .collect(),
        };
        let index = self.rules.declare_rewrite(self.sink, name, hook)?;
        Some(Replacement::Hook(
            index,
            bound.iter().map(|(_, variable)| variable.query).collect(),
        ))
    }

    fn statement(&mut self, names: Option<&Tree>, tree: &Tree) -> Option<()> {
        let pieces = self.build(tree)?;
        let Some(names) = names else { return Some(()) };
        match &names.kind {
            TreeKind::List(members) if members.len() == pieces.len() => members
                .iter()
                .zip(pieces)
                .try_for_each(|(member, piece)| self.name(member, vec![piece])),
            TreeKind::List(members) => self.refuse(
                names.span,
                format!(
                    "this names {} results, but there are {}",
                    members.len(),
                    pieces.len()
                ),
                "write `_` for one that is not needed",
            ),
            _ => self.name(names, pieces),
        }
    }

    fn name(&mut self, tree: &Tree, pieces: Vec<Piece>) -> Option<()> {
        let is_bare = tree.binder.is_none() && tree.constraint.is_none() && tree.ty.is_none();
        match &tree.kind {
            TreeKind::Wildcard if is_bare => Some(()),
            TreeKind::Variable(name) | TreeKind::Variadic(name) if is_bare => {
                if self.find(&name.text).is_some()
                    || self.locals.iter().any(|(local, _)| local.text == name.text)
                {
                    return self.refuse(
                        name.span,
                        format!("`${name}` is bound already"),
                        "give this another name",
                    );
                }
                self.locals.push((name.clone(), pieces));
                Some(())
            }
            _ => self.refuse(
                tree.span,
                "a `let` only names values",
                "write `let $x = ...;` or `let [$a, $b] = ...;`",
            ),
        }
    }

    pub fn build(&mut self, tree: &Tree) -> Option<Vec<Piece>> {
        if let Some(name) = &tree.binder {
            return self.refuse(
                name.span,
                "`@` stands only in a pattern",
                format!("a result names a value in a block: `{{ let ${name} = ...; ... }}`"),
            );
        }
        if let Some(constraint) = &tree.constraint {
            return self.refuse(
                constraint.span,
                "a constraint stands only in a pattern",
                format!("a result states a type with `as {constraint}`"),
            );
        }
        let pieces = match &tree.kind {
            TreeKind::Wildcard => {
                return self.refuse(
                    tree.span,
                    "`_` stands only in a pattern",
                    "give it a name there, and use that",
                );
            }
            TreeKind::Variable(name) | TreeKind::Variadic(name) => match self
                .locals
                .iter()
                .find(|(local, _)| local.text == name.text)
            {
                Some((_, pieces)) => pieces
                    .iter()
                    .map(|piece| Piece {
                        span: tree.span,
                        ..piece.clone()
                    })
                    .collect(),
                None if self.own_result.as_ref() == Some(&name.text) => {
                    return self.refuse(
                        name.span,
                        format!("`${name}` is the root's own result"),
                        "a rule cannot use the value that it replaces",
                    );
                }
                None => {
                    let variable = self.variable(name)?;
                    vec![self.matched_piece(&variable, &format!("${name}"), tree.span)?]
                }
            },
            TreeKind::Constant(expr) => vec![self.constant(expr, tree.span)?],
            TreeKind::List(members) => members
                .iter()
                .map(|member| self.build(member))
                .collect::<Option<Vec<_>>>()?
                .concat(),
            TreeKind::Op(op) => match op
                .head
                .word()
                .filter(|word| self.rules.functions.contains_key(*word))
            {
                Some(word) => vec![self.called_piece(word, op, tree.span)?],
                None => self.op(op)?,
            },
        };
        tree.ty
            .iter()
            .try_for_each(|ty| self.state_types(&pieces, ty))?;
        Some(pieces)
    }

    fn matched_piece(&mut self, variable: &Variable, written: &str, span: Span) -> Option<Piece> {
        let (query, class) = match (variable.kind, variable.value) {
            (VariableKind::Value, _) => (variable.query, variable.class),
            (VariableKind::Values, _) => (variable.query, None),
            (_, Some(value)) => (value, variable.class),
            (kind, None) => {
                return self.refuse(
                    span,
                    format!("`{written}` is {}, but a value is needed here", kind.noun()),
                    format!("`const {written}` makes a value of a number"),
                );
            }
        };
        let class = match self.conversion {
            Some(rules) => class.map(|class| self.solver.converted(rules, class)),
            None => class,
        };
        Some(Piece {
            value: RuleValue::Matched(query),
            class,
            span,
        })
    }

    fn called_piece(&mut self, function: &str, call: &OpTree, span: Span) -> Option<Piece> {
        let arguments = call.operands.iter().map(|tree| match &tree.kind {
            TreeKind::Variable(name) | TreeKind::Variadic(name) => Some(Expr {
                kind: ExprKind::Variable(name.clone()),
                span: tree.span,
            }),
            _ => None,
        });
        let Some(arguments) = arguments
            .collect::<Option<Vec<_>>>()
            .filter(|_| call.named.is_empty() && call.result.is_none())
        else {
            return self.refuse(
                span,
                format!("here `{function}` takes only variables of the pattern"),
                "it runs before anything is built",
            );
        };
        self.solver.has_assumed = true;
        let variable = self.call(
            &Name {
                text: function.to_owned(),
                span,
            },
            &arguments,
        )?;
        self.matched_piece(&variable, &format!("{function}(...)"), span)
    }

    fn constant(&mut self, expr: &Expr, span: Span) -> Option<Piece> {
        let class = self.solver.free();
        let (value, mut names) = (self.number(expr, class)?, Vec::new());
        super::expressions::variables_in(expr, &mut names);
        let like = names.iter().find_map(|name| self.find(&name.text)?.value);
        let like = like.and_then(|value| {
            let types = self.query(Query::TypeOf(value));
            self.as_built(types, None).query
        });
        self.drafts.push(Draft {
            span,
            kind: DraftKind::Constant {
                value,
                user: None,
                like,
            },
            results: vec![None],
        });
        Some(Piece {
            value: RuleValue::Created(self.drafts.len() - 1, Field::Results),
            class: Some(class),
            span,
        })
    }

    /// Checks that `items` can stand for the root's results, and derives the types that are left.
    fn replace(&mut self, root: &Matched, result: &Tree, items: &[Vec<Piece>]) -> Option<()> {
        let are_single = root.op.signature.is_some() && root.results.iter().all(Option::is_some);
        let is_list = matches!(result.kind, TreeKind::List(_));
        let is_counted = items.iter().all(|item| {
            self.conversion.is_some() && is_list || item.iter().all(|piece| piece.class.is_some())
        });
        let (name, count) = (
            &root.op.written,
            if self.conversion.is_some() {
                items.len()
            } else {
                items.iter().flatten().count()
            },
        );
        let parts = match (self.conversion, &root.results[..]) {
            (Some(rules), &[Some(class)]) => Some((self.solver.parts(rules, class), class, rules)),
            _ => None,
        };
        self.solver.has_assumed |= !(are_single && is_counted);
        match (parts, &root.op.signature) {
            (Some((Some(parts), class, rules)), _) if parts != count && is_counted => {
                let is_inside = |piece: &Piece| {
                    piece
                        .class
                        .is_some_and(|own| self.solver.is_converted_inside(rules, own, class))
                };
                if is_list || items.iter().flatten().all(is_inside) {
                    return self.refuse(result.span, format!("the result of `{name}` converts to {parts} parts, but this gives {count}"), "list one value for each part: `[a, b]`");
                }
            }
            (None, Some(signature)) if are_single && is_counted && count != root.results.len() => {
                let fields = &signature.op.results;
                let (has, help) = match fields.len() {
                    0 => (
                        "no results".to_owned(),
                        "erase it with `=> []`, and build other ops before that in `{ ...; [] }`",
                    ),
                    1 => (
                        format!("the one result {}", listed(fields)),
                        "pick one with `.name`",
                    ),
                    _ => (
                        format!("the results {}", listed(fields)),
                        "list one value for each: `[a, b]`",
                    ),
                };
                return self.refuse(
                    result.span,
                    format!("`{name}` has {has}, but this gives {count}"),
                    help,
                );
            }
            _ => {}
        }
        let pairs = root
            .results
            .iter()
            .zip(items)
            .filter(|_| are_single && is_counted && count == root.results.len());
        for (&class, item) in pairs {
            let (
                Some(class),
                [
                    Piece {
                        class: Some(given),
                        span,
                        ..
                    },
                ],
            ) = (class, &item[..])
            else {
                continue;
            };
            match self.conversion {
                Some(rules) => self.solver.unify_converted(rules, *given, class),
                None => self.solver.unify(*given, class),
            }
            if let Some(conflict) = self.solver.conflict() {
                self.sink
                    .error(
                        *span,
                        format!(
                            "this can never have the type of the result of `{name}`: {conflict}"
                        ),
                    )
                    .label(root.span, "it would replace this");
                return None;
            }
        }
        self.derive_from_root(root, items, parts.is_some() && is_list && count != 1);
        Some(())
    }

    fn creation(&mut self, draft: Draft) -> Option<Creation> {
        let Some(results) = draft.results.into_iter().collect::<Option<Vec<_>>>() else {
            let what = match &draft.kind {
                DraftKind::Op(draft) => format!("`{}`", draft.op.written),
                DraftKind::Constant { .. } => "this constant".to_owned(),
            };
            return self.refuse(
                draft.span,
                format!("the type of {what} cannot be derived"),
                "state it after the closing parenthesis, as in `as I32` or `as type($x)`",
            );
        };
        Some(match draft.kind {
            DraftKind::Constant { value, user, .. } => Creation::Constant {
                value,
                ty: results[0],
                user,
            },
            DraftKind::Op(op) => Creation::Op {
                name: self.group.op(&op.op.full_name),
                operands: op
                    .operands
                    .iter()
                    .map(|pieces| pieces.iter().map(|piece| piece.value).collect())
                    .collect(),
                attributes: op
                    .attributes
                    .into_iter()
                    .map(|(name, query)| (name.into(), query))
                    .collect(),
                results: results.into(),
                regions: op.regions.into(),
                successors: op.successors.into(),
            },
        })
    }
}
