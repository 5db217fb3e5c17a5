//! Turns the result of a rule into ops to create, and checks that they can take the root's place.
//!
//! Invariant: an op is drafted after its operands, which is the order in which they are created.

use ods_program::{Creation, Number, Query, Replacement, RuleValue, RuleVariant};

use super::builder::{Piece, RuleBuilder, Slot, Variable};
use super::expressions::{any_attribute, has_holes};
use super::group::Checked;
use super::ops::NamedOp;
use super::pattern::{Matched, listed};
use super::types::{Linear, Slots};
use crate::check::facts;
use crate::model::{
    Arity, AttributeField, AttributeKind, Field, Literal, Op, Place, Repr, RuleHook, RuleHookKind,
    Signedness, Term, VariableKind,
};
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
    regions: Vec<Option<usize>>,
    successors: Vec<usize>,
}

/// Whether an attribute of one declaration can never be one of another.
fn are_apart(from: &AttributeField, to: &AttributeField) -> bool {
    let family = |field: &AttributeField| match facts::kind_of(&field.constraint.test)? {
        AttributeKind::Bool => Some(AttributeKind::Integer),
        AttributeKind::FlatSymbol => Some(AttributeKind::Symbol),
        AttributeKind::DenseElements => Some(AttributeKind::Elements),
        kind => Some(kind),
    };
    match (&from.constraint.repr, &to.constraint.repr) {
        (Repr::Enum(a), Repr::Enum(b)) | (Repr::Dialect(a), Repr::Dialect(b)) => a.link != b.link,
        _ => family(from).zip(family(to)).is_some_and(|(a, b)| a != b),
    }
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

    fn build(&mut self, tree: &Tree) -> Option<Vec<Piece>> {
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

    fn op(&mut self, tree: &OpTree) -> Option<Vec<Piece>> {
        let (named, span) = (self.rules.op(self.sink, &tree.head)?, tree.head.span);
        if let Some(dots) = tree.open {
            return self.refuse(
                dots,
                "`..` stands only in a pattern",
                "an attribute that a result leaves out is absent, or has its default",
            );
        }
        let signature = named.signature.clone();
        let name = self.group.op(&named.full_name);
        let mut draft = OpDraft {
            op: named,
            operands: Vec::new(),
            attributes: Vec::new(),
            slots: Slots::new(),
            regions: Vec::new(),
            successors: Vec::new(),
        };
        signature
            .iter()
            .try_for_each(|signature| self.check_operand_count(&signature.op, tree))?;
        for operand in &tree.operands {
            draft.operands.push(self.build(operand)?);
        }
        for piece in draft.operands.iter().flatten() {
            if let RuleValue::Created(index, _) = piece.value
                && let DraftKind::Constant { user, .. } = &mut self.drafts[index].kind
            {
                *user = Some(name);
            }
        }
        let index = self.drafts.len();
        let pieces = match &signature {
            Some(signature) => {
                self.fields(&signature.op, tree, &mut draft)?;
                self.check_op(&signature.op, tree, &draft, index)?
            }
            None => {
                self.solver.has_assumed = true;
                for (name, value) in &tree.named {
                    let query = self.attribute(&any_attribute(), value)?.query;
                    draft
                        .attributes
                        .extend(query.map(|query| (name.text.clone(), query)));
                }
                vec![Piece {
                    value: RuleValue::Created(index, Field::Results),
                    class: None,
                    span,
                }]
            }
        };
        self.drafts.push(Draft {
            span,
            kind: DraftKind::Op(draft),
            results: vec![None; pieces.len()],
        });
        match (&tree.result, &signature) {
            (None, _) => Some(pieces),
            (Some(_), Some(signature)) => Some(vec![
                pieces[self.result_field(&signature.op, tree)?].clone(),
            ]),
            (Some(name), None) => self.refuse(
                name.span,
                "the results of an op in quotes have no names",
                "name them all with `let`",
            ),
        }
    }

    /// Fills in the attributes, regions and successors.
    fn fields(&mut self, op: &Op, tree: &OpTree, draft: &mut OpDraft) -> Option<()> {
        let mut successors = vec![None; op.successors.len()];
        draft.regions = vec![None; op.regions.iter().filter(|region| !region.variadic).count()];
        for (at, (name, value)) in tree.named.iter().enumerate() {
            match self.named_field(op, tree, at)? {
                field @ Field::Attribute(index) => {
                    let slot = self.attribute(&op.attributes[index], value)?;
                    draft
                        .attributes
                        .extend(slot.query.map(|query| (name.text.clone(), query)));
                    draft
                        .slots
                        .extend(slot.query.is_some().then_some((field, slot)));
                }
                Field::Successor(index) => {
                    successors[index] = Some(self.whole(VariableKind::Blocks, value)?)
                }
                Field::Region(index) if index < draft.regions.len() => {
                    let region = self.whole(VariableKind::Region, value)?;
                    let drafted = self.drafts.iter().filter_map(|other| match &other.kind {
                        DraftKind::Op(other) => Some(&other.regions),
                        DraftKind::Constant { .. } => None,
                    });
                    if !self.group.is_root_region(region)
                        || drafted
                            .chain([&draft.regions])
                            .any(|regions| regions.contains(&Some(region)))
                    {
                        return self.refuse(
                            value.span,
                            format!("`{value}` cannot move here"),
                            "a rule moves only the regions of its root, and each once",
                        );
                    }
                    draft.regions[index] = Some(region);
                }
                _ => {
                    return self.refuse(
                        name.span,
                        format!("a rule cannot build the regions `{name}`"),
                        "write the whole rewrite in Rust, with `=> hook`",
                    );
                }
            }
        }
        for &field in &op.fields {
            let is_missing = match field {
                Field::Attribute(index) if !draft.slots.contains_key(&field) => {
                    let attribute = &op.attributes[index];
                    if let Some(default) = attribute.default.clone() {
                        draft.slots.insert(field, self.literal(default));
                    }
                    !attribute.optional
                        && attribute.default.is_none()
                        && attribute.place != Place::Sizes
                }
                Field::Region(index) => {
                    draft.regions.get(index) == Some(&None) && op.regions[index].blocks.0 > 0
                }
                Field::Successor(index) => successors[index].is_none(),
                _ => false,
            };
            if is_missing {
                let name = &op.field_name(field)?.text;
                let help = match field {
                    Field::Region(_) => {
                        format!("move one of the root's with `{name}: $region`, or write `=> hook`")
                    }
                    _ => format!("write `{name}: ...`"),
                };
                return self.refuse(
                    tree.head.span,
                    format!("`{}` also needs `{name}`", tree.head),
                    help,
                );
            }
        }
        draft.successors = successors.into_iter().flatten().collect();
        Some(())
    }

    fn whole(&mut self, kind: VariableKind, expr: &Expr) -> Option<usize> {
        self.solver.has_assumed = true;
        match self.as_variable(expr)? {
            Some(variable) if variable.kind == kind => Some(variable.query),
            _ => self
                .resolver(expr.span)
                .expected(&format!("{} that the pattern names", kind.noun()), expr),
        }
    }

    fn literal(&mut self, literal: Literal) -> Slot {
        let number = if let Literal::Integer(value, _) = literal {
            Some(Linear::fixed(value))
        } else {
            None
        };
        Slot {
            query: Some(self.query(Query::Literal(literal))),
            class: None,
            number,
        }
    }

    /// The value of an attribute, which has no query if it is left absent.
    fn attribute(&mut self, field: &AttributeField, expr: &Expr) -> Option<Slot> {
        let (repr, name) = (&field.constraint.repr, &field.name.text);
        let integer = match repr {
            Repr::Integer(term) => Some(term.clone()),
            Repr::Bool => Some(Term::Integer(1, Signedness::Signless)),
            _ => None,
        };
        let is_type = |this: &mut Self| {
            *repr == Repr::Type || *repr == Repr::Attribute && this.is_number(expr) == Some(false)
        };
        let slot = match self.as_variable(expr)? {
            None if expr.word() == Some("none") && field.optional => return Some(Slot::default()),
            None if !has_holes(expr) => {
                let literal = self.resolver(expr.span).value(field, expr)?;
                return Some(self.literal(literal));
            }
            Some(
                given @ Variable {
                    kind: VariableKind::Attribute | VariableKind::OptionalAttribute,
                    ..
                },
            ) => {
                let slot = Slot {
                    query: Some(given.query),
                    class: given.class,
                    number: given.number,
                };
                match &given.field {
                    Some(from) if are_apart(from, field) => {
                        let help = format!("`{name}` must be: {}", field.constraint.description);
                        return self.refuse(
                            expr.span,
                            format!(
                                "`{name}` can never be `{expr}`, which is: {}",
                                from.constraint.description
                            ),
                            help,
                        );
                    }
                    Some(from)
                        if from.constraint.test == field.constraint.test
                            && (field.optional || !from.optional) =>
                    {
                        return Some(slot);
                    }
                    _ => slot,
                }
            }
            Some(Variable {
                kind: kind @ (VariableKind::Value | VariableKind::Values),
                ..
            }) => {
                return self.refuse(
                    expr.span,
                    format!("`{expr}` is {}, but `{name}` is an attribute", kind.noun()),
                    format!("a pattern binds a constant with `const {expr}`"),
                );
            }
            _ if is_type(self) => self.types(expr).map(|(query, class, _)| Slot {
                query: Some(query),
                class,
                number: None,
            })?,
            _ if facts::kind_of(&field.constraint.test).is_some_and(|kind| {
                !matches!(kind, AttributeKind::Integer | AttributeKind::Bool)
            }) =>
            {
                return self.refuse(
                    expr.span,
                    format!("`{name}` can never be the number `{expr}`"),
                    format!("`{name}` must be: {}", field.constraint.description),
                );
            }
            _ => self.count(expr).map(|(query, number)| Slot {
                query: Some(query),
                class: None,
                number,
            })?,
        };
        self.solver.has_assumed = true;
        Some(Slot {
            query: Some(self.query(Query::AsAttribute(slot.query?, integer))),
            ..slot
        })
    }

    /// Reports if the op's constraints can never hold, and gives its results.
    fn check_op(
        &mut self,
        op: &Op,
        tree: &OpTree,
        draft: &OpDraft,
        index: usize,
    ) -> Option<Vec<Piece>> {
        let (mut slots, name, span) = (draft.slots.clone(), &tree.head, tree.head.span);
        for (at, ((field, pieces), written)) in op
            .operands
            .iter()
            .zip(&draft.operands)
            .zip(&tree.operands)
            .enumerate()
        {
            let operand = &field.name.text;
            let class = match (field.arity, &pieces[..]) {
                (
                    Arity::Single,
                    [
                        Piece {
                            class: Some(class), ..
                        },
                    ],
                ) => Some(*class),
                (
                    Arity::Single,
                    [
                        Piece {
                            value: RuleValue::Created(..),
                            ..
                        },
                    ],
                ) => {
                    self.solver.has_assumed = true;
                    Some(self.solver.any())
                }
                (Arity::Single, _) => {
                    return self.refuse(
                        written.span,
                        format!("`{operand}` of `{name}` is one value, and this is not"),
                        "pick one result with `.name`, or name them with `let [...]`",
                    );
                }
                (Arity::Optional, [_, _, ..]) => {
                    return self.refuse(
                        written.span,
                        format!("`{operand}` of `{name}` has at most one value"),
                        "write `[]` or `[$x]`",
                    );
                }
                (Arity::Groups(_), [_, ..]) => {
                    return self.refuse(
                        written.span,
                        format!("a rule cannot build the groups of `{operand}`"),
                        "write `[]`, or the whole rewrite in Rust with `=> hook`",
                    );
                }
                _ => {
                    self.solver.has_assumed = true;
                    pieces
                        .iter()
                        .filter_map(|piece| piece.class)
                        .for_each(|class| self.solver.restrict_to(class, field));
                    None
                }
            };
            slots.insert(
                Field::Operand(at),
                Slot {
                    class,
                    ..Slot::default()
                },
            );
        }
        let mut pieces = Vec::new();
        for (at, field) in op.results.iter().enumerate() {
            let class = (field.arity == Arity::Single).then(|| self.solver.free());
            slots.insert(
                Field::Result(at),
                Slot {
                    class,
                    ..Slot::default()
                },
            );
            pieces.push(Piece {
                value: RuleValue::Created(index, Field::Result(at)),
                class,
                span,
            });
        }
        self.solver.relate(op, &slots);
        if let Some(conflict) = self.solver.conflict() {
            self.sink
                .error(span, format!("`{name}` can never accept this: {conflict}"));
            return None;
        }
        Some(pieces)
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
