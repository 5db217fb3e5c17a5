//! Works out the types of the ops that a rule creates.
//!
//! An op's own equations come first, in both directions: in `OrI($x, ExtUI($y))`, the type of `$x`
//! gives that of the `ExtUI`. Only what is then still open takes its type from the root.

use ods_program::{Query, RuleValue};

use super::builder::{Piece, RuleBuilder, Slot};
use super::pattern::Matched;
use super::result::DraftKind;
use super::types::Slots;
use crate::check::facts::fields_read;
use crate::model::{Derivation, Field, Term};
use crate::syntax::ast::Expr;

impl RuleBuilder<'_, '_> {
    /// Where the query for a created piece's types is kept.
    fn place_of(&mut self, value: RuleValue) -> Option<&mut Option<usize>> {
        let RuleValue::Created(draft, field) = value else {
            return None;
        };
        self.drafts[draft]
            .results
            .get_mut(field.values()?.1.unwrap_or(0))
    }

    /// The query for the types of these values, if they are all known.
    pub fn types_of(&mut self, pieces: &[Piece]) -> Option<usize> {
        let types = pieces.iter().map(|piece| match piece.value {
            RuleValue::Matched(values) => {
                let types = self.query(Query::TypeOf(values));
                self.as_built(types, None).query
            }
            RuleValue::Created(..) => *self.place_of(piece.value)?,
        });
        Some(match types.collect::<Option<Vec<_>>>()?[..] {
            [only] => only,
            ref all => self.query(Query::Join(all.to_vec().into())),
        })
    }

    /// Gives a piece its types, unless it has some.
    fn settle(&mut self, piece: &Piece, types: impl FnOnce(&mut Self) -> usize) {
        if self
            .place_of(piece.value)
            .is_some_and(|place| place.is_none())
        {
            let types = types(self);
            self.place_of(piece.value)
                .into_iter()
                .for_each(|place| *place = Some(types));
        }
    }

    /// `as TYPE`.
    pub fn state_types(&mut self, pieces: &[Piece], expr: &Expr) -> Option<()> {
        if !pieces.iter().all(|piece| {
            self.place_of(piece.value)
                .is_some_and(|place| place.is_none())
        }) {
            return self.refuse(
                expr.span,
                "this value has a type already",
                "`as` gives the type of a new op or constant",
            );
        }
        let (types, class, count) = self.types(expr)?;
        let is_counted = pieces.iter().all(|piece| piece.class.is_some());
        if pieces.len() != 1 && !is_counted
            || is_counted && count.is_some_and(|count| count != pieces.len())
        {
            return self.refuse(
                expr.span,
                format!("`{expr}` does not give one type for each result"),
                "list them: `as [I32, I1]`",
            );
        }
        if let [piece] = pieces {
            self.settle(piece, |_| types);
            piece
                .class
                .zip(class)
                .into_iter()
                .for_each(|(own, stated)| self.solver.unify(own, stated));
        }
        for (index, piece) in pieces.iter().enumerate() {
            self.settle(piece, |this| this.query(Query::Member(types, index)));
        }
        match self.solver.conflict() {
            Some(conflict) => self.refuse(
                expr.span,
                format!("the result can never be `{expr}`: {conflict}"),
                "state a type that the op allows",
            ),
            None => Some(()),
        }
    }

    /// Applies the equations of each new op until none gives more.
    pub fn derive(&mut self) {
        let open = |this: &Self| {
            this.drafts
                .iter()
                .flat_map(|draft| &draft.results)
                .filter(|types| types.is_none())
                .count()
        };
        loop {
            let before = open(self);
            for index in 0..self.drafts.len() {
                let DraftKind::Op(draft) = &self.drafts[index].kind else {
                    continue;
                };
                let signature = draft.op.signature.clone();
                for derivation in signature
                    .iter()
                    .flat_map(|signature| &signature.derivations)
                {
                    self.apply(index, derivation);
                }
            }
            if open(self) == before {
                return;
            }
        }
    }

    fn pieces_of(&self, draft: usize, field: Field) -> Option<Vec<Piece>> {
        let (DraftKind::Op(op), span) = (&self.drafts[draft].kind, self.drafts[draft].span) else {
            return None;
        };
        match field {
            Field::Operand(index) => Some(op.operands[index].clone()),
            Field::Operands => Some(op.operands.concat()),
            Field::Result(_) => Some(vec![Piece {
                value: RuleValue::Created(draft, field),
                class: None,
                span,
            }]),
            Field::Results | Field::Attribute(_) | Field::Region(_) | Field::Successor(_) => None,
        }
    }

    fn apply(&mut self, draft: usize, derivation: &Derivation) -> Option<()> {
        let targets = self.pieces_of(draft, derivation.field)?;
        targets
            .iter()
            .any(|piece| {
                self.place_of(piece.value)
                    .is_some_and(|place| place.is_none())
            })
            .then_some(())?;
        let term = match &derivation.term {
            Term::List(members, Some(each)) if members.is_empty() => each,
            Term::List(_, Some(_)) => return None,
            term => Some(term).filter(|_| targets.len() == 1)?,
        };
        let mut slots = Slots::new();
        for field in fields_read(term) {
            let query = match (&self.drafts[draft].kind, field) {
                (DraftKind::Op(op), Field::Attribute(_)) => op.slots.get(&field)?.query?,
                _ => self.types_of(&self.pieces_of(draft, field)?)?,
            };
            slots.insert(
                field,
                Slot {
                    query: Some(query),
                    ..Slot::default()
                },
            );
        }
        let types = self.types_query(term.clone(), &slots);
        targets
            .iter()
            .for_each(|piece| self.settle(piece, |_| types));
        Some(())
    }

    /// Derives all that can be, given that `items` replace the root's results or, with `are_parts`,
    /// the parts of its only result.
    pub fn derive_from_root(&mut self, root: &Matched, items: &[Vec<Piece>], are_parts: bool) {
        self.derive();
        let results = self.query(Query::Values(root.query, Field::Results));
        for (index, item) in items.iter().enumerate() {
            let [piece] = &item[..] else { break };
            if piece.class.is_none() && items.len() > 1 && self.conversion.is_none() {
                break;
            }
            self.settle(piece, |this| {
                let values = match (are_parts, items.len()) {
                    (true, count) => {
                        let only = this.query(Query::Member(results, 0));
                        this.query(Query::Part(only, index, count))
                    }
                    (false, 1) => results,
                    (false, _) => this.query(Query::Member(results, index)),
                };
                let types = this.query(Query::TypeOf(values));
                this.as_built(types, None).query.unwrap_or(types)
            });
            self.derive();
        }
        for index in 0..self.drafts.len() {
            if let (
                DraftKind::Constant {
                    like: like @ Some(_),
                    ..
                },
                None,
            ) = (
                &self.drafts[index].kind,
                self.drafts[index].results.first().copied().flatten(),
            ) {
                self.drafts[index].results[0] = *like;
                self.derive();
            }
        }
    }
}
