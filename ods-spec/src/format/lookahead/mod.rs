//! Works out the look-ahead by which the parser takes each branch and ends each list.
//!
//! This is LL(2) analysis. In ``$x (`,` `lo` $lo^)? (`,` `hi` $hi^)?``, the FIRST set of the first
//! group is `,`, and so is part of its FOLLOW set. One token does not decide, so the group's guard
//! has two: `,` and `lo`. With ``(`,` $via^)? `,` $to`` two do not decide either, and the format is
//! refused.
//!
//! Invariant: a guard matches all that its branch prints and nothing that a rival prints. It has
//! a second token only where the first does not decide.

mod automaton;
pub(crate) mod body;
mod conflict;
mod elements;
mod first;
mod tails;
pub(crate) mod tokens;
mod touching;

use self::automaton::{
    Automaton, Cardinality, Decision, DecisionKind, Edge, FirstSet, Gap, StateId,
};
use self::conflict::{Conflict, TokenPair};
use self::first::Continuation;
use self::tokens::{is_word, may_follow_op};
use super::owner::Owner;
use super::tree::{NodeId, RunId, Tree, distinct, is_blank};
use crate::model::{
    Arity, Directive, Element, Field, Guard, Length, Spelling, Term, Test, Token, TokenKind,
};
use crate::sink::Sink;

/// From this many keywords on, a guard takes any word if it can, so that a wrong one is named.
const MANY_KEYWORDS: usize = 4;

struct Lookahead<'g> {
    automaton: &'g Automaton<'g>,
    guards: Vec<(RunId, Guard)>,
    lengths: Vec<(NodeId, Length)>,
    /// The nodes whose first type the printer keeps from being a function type.
    no_function: Vec<NodeId>,
    /// The nodes that need a space before them, although the format puts none there.
    parted: Vec<NodeId>,
    /// What the printer must test of optional last parts, each with its run and its wording.
    tails: Vec<(RunId, Test, String)>,
}

pub(crate) fn decide(owner: &Owner<'_>, sink: &mut Sink, tree: &mut Tree, elided: &[usize]) {
    let automaton = Automaton::new(owner, tree, elided);
    let mut lookahead = Lookahead {
        automaton: &automaton,
        guards: Vec::new(),
        lengths: Vec::new(),
        no_function: Vec::new(),
        parted: Vec::new(),
        tails: Vec::new(),
    };
    // One missing separator upsets every decision around it.
    let mut blamed = Vec::new();
    for decision in &automaton.decisions {
        if let Err(conflict) = lookahead.answer(decision) {
            let nodes = conflict.nodes(decision);
            if !nodes.iter().any(|node| blamed.contains(node)) {
                conflict::report(&automaton, sink, decision, &conflict);
            }
            blamed.extend(nodes);
        }
    }
    let Lookahead {
        guards,
        lengths,
        no_function,
        parted,
        tails,
        ..
    } = lookahead;
    for node in parted {
        tree.nodes[node].spaced = true;
    }
    for (run, test, text) in tails {
        tree.require(run, test, text);
    }
    for (run, guard) in guards {
        tree.runs[run].guard = Some(guard);
    }
    for node in 0..tree.nodes.len() {
        if let Some(length) = tree.length_mut(node) {
            *length = Length::One;
        }
    }
    for (node, found) in lengths {
        if let Some(length) = tree.length_mut(node) {
            *length = found;
        }
    }
    for node in no_function {
        let node = &tree.nodes[node];
        let term = |field| match field {
            Field::Attribute(index) => Term::Held(index),
            _ => Term::TypeOf(field),
        };
        let (term, text) = match node.binds[..] {
            [only] => (
                term(only.field()),
                format!("`{}`", owner.name(only.field())),
            ),
            _ => {
                let all = node.binds.iter().map(|target| term(target.field()));
                (
                    Term::List(all.collect(), None),
                    "the list of types".to_owned(),
                )
            }
        };
        let text = format!("{text} does not start with a function type");
        tree.require(node.run, Test::NoLeadingFunction(term), text);
    }
}

impl<'g> Lookahead<'g> {
    fn answer(&mut self, decision: &Decision) -> Result<(), Conflict<'g>> {
        let Decision { node, exit, at, .. } = *decision;
        let children = &self.automaton.tree.nodes[node].children;
        match &decision.kind {
            DecisionKind::Branch(starts) => {
                let guards = self.branch(at, starts, exit)?;
                let guards = children.iter().zip(guards);
                self.guards
                    .extend(guards.filter_map(|(&run, guard)| Some((run, guard?))));
            }
            DecisionKind::Clause(starts) => {
                // Their keywords differ, so clauses are no rivals of each other.
                for (&run, &start) in children.iter().zip(starts) {
                    let guard = self.guard(at, start, &[exit])?;
                    self.guards.push((run, guard));
                }
            }
            &DecisionKind::List {
                cardinality,
                first,
                after,
                more,
            } => {
                let first = self.first_member(decision, cardinality, first)?;
                let length = self.length(cardinality, first, after, more, exit)?;
                self.lengths.push((node, length));
            }
            DecisionKind::Greedy => {
                let follow = self.first_set(&[exit]);
                let comma = follow.edges.iter().any(|edge| {
                    self.automaton
                        .owner
                        .overlap(&edge.start.token, &Token::literal(","))
                });
                self.lengths.push((
                    node,
                    Length::Counted {
                        greedy: !comma && follow.trusted.is_none(),
                    },
                ));
            }
            DecisionKind::Continuation(continuation, token, second) => {
                self.continuation(decision, *continuation, token, second.as_ref())?;
            }
            DecisionKind::Touch(after_name) => {
                let (automaton, last) = (self.automaton, (!after_name).then_some(node));
                let edges = self.printed(&[exit]).edges.into_iter();
                let joined = edges.filter(|edge| {
                    self.touches(edge) && automaton.needs_space(last, &edge.start.token)
                });
                let joined: Vec<_> = joined.map(|edge| edge.node).collect();
                self.parted.extend(joined);
            }
        }
        Ok(())
    }

    /// Whether no white space comes before the token.
    fn touches(&self, edge: &Edge<'_>) -> bool {
        edge.gap == Gap::None
            && !prints_own_space(&self.automaton.tree.nodes[edge.node].element, edge)
    }

    fn first_set(&self, from: &[StateId]) -> FirstSet<'g> {
        let mut first_set = self.automaton.first_set(from);
        if !self.no_function.is_empty() {
            first_set
                .edges
                .retain(|edge| !(is_function(edge) && self.no_function.contains(&edge.node)));
        }
        first_set
    }

    fn printed(&self, from: &[StateId]) -> FirstSet<'g> {
        let mut first_set = self.first_set(from);
        first_set.edges.retain(|edge| edge.start.printed);
        first_set
    }

    /// Each token that can come second after a first; `None` is the end.
    fn seconds(&self, first: Edge<'g>) -> Vec<(Option<&'g Token>, TokenPair<'g>)> {
        match &first.start.second {
            Some(token) => vec![(
                Some(token),
                TokenPair {
                    first: Some(first),
                    second: None,
                },
            )],
            None => self.after(first),
        }
    }

    /// Whether the edge is the start of one whole type.
    fn is_type(&self, edge: &Edge<'_>) -> bool {
        self.automaton.owner.starts_type(&edge.start.token)
            && edge.start.second != Some(Token::Any)
            && matches!(
                self.automaton.tree.nodes[edge.node].element,
                Element::Directive(Directive::Types(..))
                    | Element::Directive(Directive::Attribute(_, Spelling::Type(None)))
                    | Element::Directive(Directive::List(_, Spelling::Type(None), _))
            )
    }

    /// Each token that can follow the whole nonterminal; `None` is the end.
    fn after(&self, first: Edge<'g>) -> Vec<(Option<&'g Token>, TokenPair<'g>)> {
        let pair = |second| TokenPair {
            first: Some(first),
            second,
        };
        let next = self.printed(&[first.next]);
        let edges = next
            .edges
            .iter()
            .map(|edge| (Some(&edge.start.token), pair(Some(*edge))));
        edges.chain(next.ends.then(|| (None, pair(None)))).collect()
    }

    /// Guards for all branches but one, which is read when no guard matches.
    fn branch(
        &mut self,
        at: StateId,
        starts: &[StateId],
        exit: StateId,
    ) -> Result<Vec<Option<Guard>>, Conflict<'g>> {
        // Best left unguarded is one that cannot be guarded, then one that prints nothing, then
        // the one with the most starts.
        let mut unguarded: Vec<_> = (0..starts.len()).collect();
        unguarded.sort_by_cached_key(|&index| {
            let first_set = self.printed(&starts[index..=index]);
            let is_empty = starts[index] == exit;
            std::cmp::Reverse((
                first_set.ends,
                first_set.trusted.is_some(),
                is_empty,
                first_set.edges.len(),
                index,
            ))
        });
        let mut first_conflict = None;
        for fallback in unguarded {
            let guards = (0..starts.len()).map(|index| {
                let rivals = [&starts[..index], &starts[index + 1..]].concat();
                (index != fallback)
                    .then(|| self.guard(at, starts[index], &rivals))
                    .transpose()
            });
            match guards.collect() {
                Ok(guards) => return Ok(guards),
                Err(conflict) => {
                    let hopeless = matches!(
                        conflict,
                        Conflict::Alike {
                            both_go_on: true,
                            ..
                        }
                    );
                    if first_conflict.is_none() || matches!(conflict, Conflict::Custom(_)) {
                        first_conflict = Some(conflict);
                    }
                    if hopeless {
                        break;
                    }
                }
            }
        }
        first_conflict.map_or(Ok(Vec::new()), Err)
    }

    /// The guard that tells what starts at `own` from its rivals.
    fn guard(
        &mut self,
        at: StateId,
        own: StateId,
        rivals: &[StateId],
    ) -> Result<Guard, Conflict<'g>> {
        loop {
            let conflict = match self.try_guard(at, own, rivals) {
                Ok(guard) => {
                    if guard.may_end {
                        self.protect_tail(own);
                    }
                    return Ok(guard);
                }
                Err(conflict) => conflict,
            };
            self.avoid_function(conflict)?;
        }
    }

    /// Settles a conflict that only a function type's `(` causes, by a condition on the printer.
    fn avoid_function(&mut self, conflict: Conflict<'g>) -> Result<(), Conflict<'g>> {
        let edges = conflict
            .pairs()
            .into_iter()
            .flat_map(|pair| [pair.first, pair.second]);
        let function = edges.flatten().find(is_function).ok_or(conflict)?;
        self.no_function.push(function.node);
        Ok(())
    }

    fn try_guard(
        &self,
        at: StateId,
        own: StateId,
        rivals: &[StateId],
    ) -> Result<Guard, Conflict<'g>> {
        let (mine, theirs) = (self.first_set(&[own]), self.printed(rivals));
        if let Some(node) = mine.trusted {
            return Err(Conflict::Custom(node));
        }
        let alike = |own, rival, both_go_on| Conflict::Alike {
            at,
            pairs: Box::new([own, rival]),
            both_go_on,
        };
        if mine.ends {
            return Err(alike(TokenPair::default(), TokenPair::default(), false));
        }
        let at_op_end = theirs.ends && self.automaton.owner.is_op();
        let mut starts = Vec::new();
        for &edge in &mine.edges {
            let token = &edge.start.token;
            let mut rivals = theirs
                .edges
                .iter()
                .filter(|rival| self.automaton.owner.overlap(token, &rival.start.token))
                .peekable();
            if at_op_end && edge.start.printed {
                self.check_next_op(own, edge)?;
            }
            if rivals.peek().is_none() {
                starts.push((token, None));
                continue;
            }
            if !edge.start.printed {
                continue;
            }
            // Where only types compete, the token after the whole type decides.
            let past_type = self.is_type(&edge)
                && theirs.edges.iter().all(|rival| {
                    self.is_type(rival) || !self.automaton.owner.starts_type(&rival.start.token)
                });
            if (past_type || edge.start.second.is_none())
                && let Some(node) = self.automaton.first_set(&[edge.next]).trusted
            {
                return Err(Conflict::Custom(node));
            }
            let (token, own, rivals): (_, _, Vec<_>) = if past_type {
                let types = theirs.edges.iter().filter(|rival| self.is_type(rival));
                (
                    &Token::Type,
                    self.after(edge),
                    types.flat_map(|&rival| self.after(rival)).collect(),
                )
            } else {
                (
                    token,
                    self.seconds(edge),
                    rivals.flat_map(|&rival| self.seconds(rival)).collect(),
                )
            };
            for (second, pair) in own {
                let clash = rivals.iter().find(|(rival, _)| match (second, rival) {
                    (Some(second), Some(rival)) => self.automaton.owner.overlap(second, rival),
                    (Some(second), None) => self.automaton.owner.is_op() && may_follow_op(second),
                    (None, _) => true,
                });
                if let Some(&(rival_second, rival)) = clash {
                    return Err(alike(
                        pair,
                        rival,
                        second.is_some() && rival_second.is_some(),
                    ));
                }
                starts.push((token, second));
            }
        }
        let is_keyword = |start: &(&Token, Option<&Token>)| matches!(start, (Token::Keyword(text), None) if is_word(text));
        let mut starts = distinct(starts);
        if !theirs.ends
            && theirs.trusted.is_none()
            && (starts.iter().filter(|start| is_keyword(start)).count() >= MANY_KEYWORDS
                || starts
                    .iter()
                    .any(|start| matches!(start, (Token::Case(_), None))))
            && !theirs.edges.iter().any(|rival| {
                self.automaton
                    .owner
                    .overlap(&Token::Word, &rival.start.token)
            })
        {
            starts.retain(|(token, _)| !self.automaton.owner.includes(&Token::Word, token));
            starts.push((&Token::Word, None));
        }
        Ok(Guard {
            may_end: at_op_end && starts.iter().any(|(token, _)| may_follow_op(token)),
            starts: starts
                .into_iter()
                .map(|(token, second)| (token.clone(), second.cloned()))
                .collect(),
        })
    }

    /// The guard of a list's first member; `None` if there must be one.
    fn first_member(
        &mut self,
        decision: &Decision,
        cardinality: Cardinality,
        first: StateId,
    ) -> Result<Option<Guard>, Conflict<'g>> {
        if cardinality.may_be_empty {
            return self.guard(decision.at, first, &[decision.exit]).map(Some);
        }
        // As in MLIR, brackets around operands may be empty even if they never print so.
        let tree = self.automaton.tree;
        let node = &tree.nodes[decision.node];
        let before = tree.runs[node.run]
            .nodes
            .iter()
            .take_while(|&&other| other != decision.node);
        let opens_branch = tree.runs[node.run].parent.is_some()
            && before
                .map(|&other| &tree.nodes[other].element)
                .all(is_blank);
        if opens_branch
            || !matches!(
                node.element,
                Element::Directive(Directive::Operands(..)) | Element::Each { .. }
            )
        {
            return Ok(None);
        }
        let guard = self.try_guard(decision.at, first, &[decision.exit]).ok();
        Ok(guard.filter(|guard| !guard.may_end))
    }

    fn length(
        &mut self,
        cardinality: Cardinality,
        first: Option<Guard>,
        after: StateId,
        more: StateId,
        exit: StateId,
    ) -> Result<Length, Conflict<'g>> {
        let more = match cardinality.arity {
            Arity::Optional => None,
            _ if cardinality.may_repeat => Some(self.guard(after, more, &[exit])?),
            // Reading more lets the error say how many were expected.
            _ => self.try_guard(after, more, &[exit]).ok(),
        };
        Ok(match (more, cardinality.arity) {
            (Some(more), Arity::Groups(_)) => Length::Groups { first, more },
            (Some(more), _) => Length::Many { first, more },
            (None, _) => first.map_or(Length::One, Length::Optional),
        })
    }

    fn continuation(
        &mut self,
        decision: &Decision,
        continuation: Continuation,
        token: &Token,
        second: Option<&Token>,
    ) -> Result<(), Conflict<'g>> {
        loop {
            let follow = self.printed(&[decision.exit]);
            let must_touch = matches!(
                continuation,
                Continuation::Body | Continuation::Letters | Continuation::Name
            );
            // The engine takes these without asking whether they start the next op.
            let starts_op = continuation == Continuation::Size
                || matches!(
                    token,
                    Token::Value
                        | Token::String
                        | Token::Block
                        | Token::Word
                        | Token::Case(_)
                        | Token::AttributeWord
                        | Token::Any
                );
            if follow.ends && starts_op && !must_touch && self.automaton.owner.is_op() {
                return Err(Conflict::Unbounded);
            }
            let edges = follow.edges.into_iter().filter(|edge| {
                let is_taken = match (continuation, &edge.start.token) {
                    (Continuation::Size, Token::Case(item)) => {
                        let cases = self.automaton.owner.scope.cases(*item);
                        cases.is_some_and(|cases| {
                            cases.keywords.iter().any(|word| word.starts_with('x'))
                        })
                    }
                    (Continuation::Size, Token::Keyword(word)) => word.starts_with('x'),
                    (Continuation::Size, next) => self.automaton.owner.includes(next, &Token::Word),
                    (_, next) => self.automaton.owner.overlap(token, next),
                };
                is_taken && (!must_touch || self.touches(edge))
            });
            let mut pairs = edges.flat_map(|edge| self.seconds(edge));
            let taken = pairs.find(|(next, _)| {
                second.is_none_or(|second| {
                    next.is_some_and(|next| self.automaton.owner.overlap(second, next))
                })
            });
            match taken {
                Some((_, pair)) => self.avoid_function(Conflict::Taken(continuation, pair))?,
                None => return Ok(()),
            }
        }
    }
}

fn is_function(edge: &Edge<'_>) -> bool {
    edge.leading && edge.start.token == Token::Mark(TokenKind::LeftParen)
}

/// A dictionary prints the space before it, and so does a body that does not start with a bracket.
fn prints_own_space(element: &Element, edge: &Edge<'_>) -> bool {
    let is_stripped = match element.directive() {
        Some(Directive::Dictionary(_) | Directive::Properties) => return true,
        Some(Directive::StrippedType(..)) => true,
        Some(Directive::Attribute(_, spelling) | Directive::List(_, spelling, _)) => {
            matches!(spelling, Spelling::Stripped(_) | Spelling::Type(Some(_)))
        }
        _ => false,
    };
    is_stripped && edge.start.token != Token::literal("<")
}
