//! Checks an op that a rule builds against the op's own fields and constraints.

use super::builder::{Piece, RuleBuilder, Slot, Variable};
use super::expressions::{any_attribute, has_holes};
use super::result::{Draft, DraftKind, OpDraft};
use super::types::{Linear, Slots};
use crate::check::facts;
use crate::model::{
    Arity, AttributeField, AttributeKind, Field, Literal, Op, Place, Repr, Signedness, Term,
    VariableKind,
};
use crate::syntax::ast::Expr;
use crate::syntax::rule_ast::OpTree;
use ods_program::{Query, RuleValue};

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
    pub fn op(&mut self, tree: &OpTree) -> Option<Vec<Piece>> {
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
}
