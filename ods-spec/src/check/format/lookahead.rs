//! Works out the look-ahead by which the parser takes each branch and ends each list.
//!
//! Invariant: a guard matches all that its branch prints and nothing that a rival prints. It has
//! a second token only where the first does not decide.

use super::conflict::{self, Conflict, Way};
use super::draft::{Draft, NodeId, RunId, distinct, is_blank};
use super::graph::{Decision, Extent, Firsts, Graph, Hit, Question, StateId};
use super::subject::Subject;
use super::tokens::{Appetite, includes, is_word, mark, may_follow_op, overlap, starts_type};
use crate::model::{Arity, Element, Field, Guard, Length, Spelling, Term, Test, Token};
use crate::sink::Sink;

/// From this many keywords on, a guard takes any word if it can, so that a wrong one is named.
const MANY_KEYWORDS: usize = 4;

struct Lookahead<'g> {
    graph: &'g Graph<'g>,
    guards: Vec<(RunId, Guard)>,
    lengths: Vec<(NodeId, Length)>,
    /// The nodes whose first type the printer keeps from being a function type.
    no_function: Vec<NodeId>,
}

pub(super) fn decide(subject: &Subject<'_>, sink: &mut Sink, draft: &mut Draft, elided: &[usize]) {
    let graph = Graph::new(subject, draft, elided);
    let mut lookahead = Lookahead {
        graph: &graph,
        guards: Vec::new(),
        lengths: Vec::new(),
        no_function: Vec::new(),
    };
    // One missing separator upsets every decision around it.
    let mut blamed = Vec::new();
    for decision in &graph.decisions {
        if let Err(conflict) = lookahead.answer(decision) {
            let nodes = conflict.nodes(decision);
            if !nodes.iter().any(|node| blamed.contains(node)) {
                conflict::report(&graph, sink, decision, &conflict);
            }
            blamed.extend(nodes);
        }
    }
    let Lookahead {
        guards,
        lengths,
        no_function,
        ..
    } = lookahead;
    for (run, guard) in guards {
        draft.runs[run].guard = Some(guard);
    }
    for node in 0..draft.nodes.len() {
        if let Some(length) = draft.length_mut(node) {
            *length = Length::One;
        }
    }
    for (node, found) in lengths {
        if let Some(length) = draft.length_mut(node) {
            *length = found;
        }
    }
    for node in no_function {
        let node = &draft.nodes[node];
        let term = |field| match field {
            Field::Attribute(index) => Term::Held(index),
            _ => Term::TypeOf(field),
        };
        let (term, text) = match node.binds[..] {
            [only] => (
                term(only.field()),
                format!("`{}`", subject.name(only.field())),
            ),
            _ => {
                let all = node.binds.iter().map(|slot| term(slot.field()));
                (
                    Term::List(all.collect(), None),
                    "the list of types".to_owned(),
                )
            }
        };
        let text = format!("{text} does not start with a function type");
        draft.require(node.run, Test::NoLeadingFunction(term), text);
    }
}

impl<'g> Lookahead<'g> {
    fn answer(&mut self, decision: &Decision) -> Result<(), Conflict<'g>> {
        let Decision { node, exit, at, .. } = *decision;
        let children = &self.graph.draft.nodes[node].children;
        match &decision.question {
            Question::Branch(starts) => {
                let guards = self.branch(at, starts, exit)?;
                let guards = children.iter().zip(guards);
                self.guards
                    .extend(guards.filter_map(|(&run, guard)| Some((run, guard?))));
            }
            Question::Clause(starts) => {
                // Their keywords differ, so clauses are no rivals of each other.
                for (&run, &start) in children.iter().zip(starts) {
                    let guard = self.guard(at, start, &[exit])?;
                    self.guards.push((run, guard));
                }
            }
            &Question::List {
                extent,
                first,
                after,
                more,
            } => {
                let first = self.first_member(decision, extent, first)?;
                let length = self.length(extent, first, after, more, exit)?;
                self.lengths.push((node, length));
            }
            Question::Greedy => {
                let follow = self.firsts(&[exit]);
                let comma = follow
                    .hits
                    .iter()
                    .any(|hit| overlap(&hit.start.token, &mark(",")));
                self.lengths.push((
                    node,
                    Length::Counted {
                        greedy: !comma && follow.trusted.is_none(),
                    },
                ));
            }
            Question::Appetite(appetite, token, second) => {
                self.appetite(decision, *appetite, token, second.as_ref())?;
            }
        }
        Ok(())
    }

    fn firsts(&self, from: &[StateId]) -> Firsts<'g> {
        let mut firsts = self.graph.firsts(from);
        if !self.no_function.is_empty() {
            firsts
                .hits
                .retain(|hit| !(is_function(hit) && self.no_function.contains(&hit.node)));
        }
        firsts
    }

    fn printed(&self, from: &[StateId]) -> Firsts<'g> {
        let mut firsts = self.firsts(from);
        firsts.hits.retain(|hit| hit.start.printed);
        firsts
    }

    /// The ways to go on from a first token, each with its second token; `None` is the end.
    fn seconds(&self, first: Hit<'g>) -> Vec<(Option<&'g Token>, Way<'g>)> {
        match &first.start.second {
            Some(token) => vec![(
                Some(token),
                Way {
                    first: Some(first),
                    second: None,
                },
            )],
            None => self.after(first),
        }
    }

    /// Whether the hit is the start of one whole type.
    fn is_type(&self, hit: &Hit<'_>) -> bool {
        starts_type(&hit.start.token)
            && hit.start.second != Some(Token::Any)
            && matches!(
                self.graph.draft.nodes[hit.node].element,
                Element::Types(_, _, None)
                    | Element::Attribute(_, Spelling::Type(None))
                    | Element::List(_, Spelling::Type(None), _)
            )
    }

    /// The ways to go on from the whole phrase, each with its next token; `None` is the end.
    fn after(&self, first: Hit<'g>) -> Vec<(Option<&'g Token>, Way<'g>)> {
        let way = |second| Way {
            first: Some(first),
            second,
        };
        let next = self.printed(&[first.next]);
        let hits = next
            .hits
            .iter()
            .map(|hit| (Some(&hit.start.token), way(Some(*hit))));
        hits.chain(next.ends.then(|| (None, way(None)))).collect()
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
            let firsts = self.printed(&starts[index..=index]);
            let is_empty = starts[index] == exit;
            std::cmp::Reverse((
                firsts.ends,
                firsts.trusted.is_some(),
                is_empty,
                firsts.hits.len(),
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
                Ok(guard) => return Ok(guard),
                Err(conflict) => conflict,
            };
            self.avoid_function(conflict)?;
        }
    }

    /// Settles a conflict that only a function type's `(` causes, by a condition on the printer.
    fn avoid_function(&mut self, conflict: Conflict<'g>) -> Result<(), Conflict<'g>> {
        let hits = conflict
            .ways()
            .into_iter()
            .flat_map(|way| [way.first, way.second]);
        let function = hits.flatten().find(is_function).ok_or(conflict)?;
        self.no_function.push(function.node);
        Ok(())
    }

    fn try_guard(
        &self,
        at: StateId,
        own: StateId,
        rivals: &[StateId],
    ) -> Result<Guard, Conflict<'g>> {
        let (mine, theirs) = (self.firsts(&[own]), self.printed(rivals));
        if let Some(node) = mine.trusted {
            return Err(Conflict::Custom(node));
        }
        let alike = |own, rival, both_go_on| Conflict::Alike {
            at,
            ways: Box::new([own, rival]),
            both_go_on,
        };
        if mine.ends {
            return Err(alike(Way::default(), Way::default(), false));
        }
        let at_op_end = theirs.ends && self.graph.subject.is_op();
        let mut starts = Vec::new();
        for &hit in &mine.hits {
            let token = &hit.start.token;
            let mut rivals = theirs
                .hits
                .iter()
                .filter(|rival| overlap(token, &rival.start.token))
                .peekable();
            if at_op_end && hit.start.printed {
                self.check_next_op(hit)?;
            }
            if rivals.peek().is_none() {
                starts.push((token, None));
                continue;
            }
            if !hit.start.printed {
                continue;
            }
            // Where only types compete, the token after the whole type decides.
            let past_type = self.is_type(&hit)
                && theirs
                    .hits
                    .iter()
                    .all(|rival| self.is_type(rival) || !starts_type(&rival.start.token));
            if (past_type || hit.start.second.is_none())
                && let Some(node) = self.graph.firsts(&[hit.next]).trusted
            {
                return Err(Conflict::Custom(node));
            }
            let (token, own, rivals): (_, _, Vec<_>) = if past_type {
                let types = theirs.hits.iter().filter(|rival| self.is_type(rival));
                (
                    &Token::Type,
                    self.after(hit),
                    types.flat_map(|&rival| self.after(rival)).collect(),
                )
            } else {
                (
                    token,
                    self.seconds(hit),
                    rivals.flat_map(|&rival| self.seconds(rival)).collect(),
                )
            };
            for (second, way) in own {
                let clash = rivals.iter().find(|(rival, _)| match (second, rival) {
                    (Some(second), Some(rival)) => overlap(second, rival),
                    (Some(second), None) => self.graph.subject.is_op() && may_follow_op(second),
                    (None, _) => true,
                });
                if let Some(&(rival_second, rival)) = clash {
                    return Err(alike(
                        way,
                        rival,
                        second.is_some() && rival_second.is_some(),
                    ));
                }
                starts.push((token, second));
            }
        }
        let is_keyword = |start: &(&Token, Option<&Token>)| matches!(start, (Token::Literal(text), None) if is_word(text));
        let mut starts = distinct(starts);
        if !theirs.ends
            && theirs.trusted.is_none()
            && starts.iter().filter(|start| is_keyword(start)).count() >= MANY_KEYWORDS
            && !theirs
                .hits
                .iter()
                .any(|rival| overlap(&Token::Word, &rival.start.token))
        {
            starts.retain(|(token, _)| !includes(&Token::Word, token));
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

    /// Refuses an optional tail that the runtime would always take for what follows the op.
    fn check_next_op(&self, hit: Hit<'g>) -> Result<(), Conflict<'g>> {
        let (telling, what) = match &hit.start.token {
            token if includes(token, &mark("loc")) && *token != Token::AttributeWord => {
                ("(", "the op's location")
            }
            Token::Value => ("=", "the next op's results"),
            _ => return Ok(()),
        };
        for (second, way) in self.seconds(hit) {
            let names_op = |hit: &Hit<'_>| {
                [Token::Word, Token::String]
                    .iter()
                    .any(|name| overlap(name, &hit.start.token))
            };
            if matches!(second, Some(Token::Literal(text)) if text == telling)
                && (hit.start.token != Token::Value
                    || way.second.is_some_and(|equals| {
                        self.printed(&[equals.next]).hits.iter().any(names_op)
                    }))
            {
                return Err(Conflict::NextOp(hit.node, what));
            }
        }
        Ok(())
    }

    /// The guard of a list's first member; `None` if there must be one.
    fn first_member(
        &mut self,
        decision: &Decision,
        extent: Extent,
        first: StateId,
    ) -> Result<Option<Guard>, Conflict<'g>> {
        if extent.may_be_empty {
            return self.guard(decision.at, first, &[decision.exit]).map(Some);
        }
        // As in MLIR, brackets around operands may be empty even if they never print so.
        let draft = self.graph.draft;
        let node = &draft.nodes[decision.node];
        let before = draft.runs[node.run]
            .nodes
            .iter()
            .take_while(|&&other| other != decision.node);
        let opens_branch = draft.runs[node.run].parent.is_some()
            && before
                .map(|&other| &draft.nodes[other].element)
                .all(is_blank);
        if opens_branch || !matches!(node.element, Element::Operands(..) | Element::Each { .. }) {
            return Ok(None);
        }
        let guard = self.try_guard(decision.at, first, &[decision.exit]).ok();
        Ok(guard.filter(|guard| !guard.may_end))
    }

    fn length(
        &mut self,
        extent: Extent,
        first: Option<Guard>,
        after: StateId,
        more: StateId,
        exit: StateId,
    ) -> Result<Length, Conflict<'g>> {
        let more = match extent.arity {
            Arity::Optional => None,
            _ if extent.may_repeat => Some(self.guard(after, more, &[exit])?),
            // Reading more lets the error say how many were expected.
            _ => self.try_guard(after, more, &[exit]).ok(),
        };
        Ok(match (more, extent.arity) {
            (Some(more), Arity::Groups(_)) => Length::Groups { first, more },
            (Some(more), _) => Length::Many { first, more },
            (None, _) => first.map_or(Length::One, Length::Optional),
        })
    }

    fn appetite(
        &mut self,
        decision: &Decision,
        appetite: Appetite,
        token: &Token,
        second: Option<&Token>,
    ) -> Result<(), Conflict<'g>> {
        let nodes = &self.graph.draft.nodes;
        loop {
            let follow = self.printed(&[decision.exit]);
            let must_touch = matches!(
                appetite,
                Appetite::Body | Appetite::Letters | Appetite::Name
            );
            // No guard stands between such an appetite and the next op.
            let starts_op = appetite == Appetite::Size
                || matches!(
                    token,
                    Token::Value
                        | Token::String
                        | Token::Block
                        | Token::Word
                        | Token::AttributeWord
                        | Token::Any
                );
            if follow.ends && starts_op && !must_touch && self.graph.subject.is_op() {
                return Err(Conflict::Unbounded);
            }
            let hits = follow.hits.into_iter().filter(|hit| {
                let is_taken = match (appetite, &hit.start.token) {
                    (Appetite::Size, Token::Literal(word)) => word.starts_with('x'),
                    (Appetite::Size, next) => includes(next, &Token::Word),
                    (_, next) => overlap(token, next),
                };
                is_taken
                    && !(must_touch
                        && (hit.spaced || prints_own_space(&nodes[hit.node].element, hit)))
            });
            let mut ways = hits.flat_map(|hit| self.seconds(hit));
            let taken = ways.find(|(next, _)| {
                second.is_none_or(|second| next.is_some_and(|next| overlap(second, next)))
            });
            match taken {
                Some((_, way)) => self.avoid_function(Conflict::Taken(appetite, way))?,
                None => return Ok(()),
            }
        }
    }
}

fn is_function(hit: &Hit<'_>) -> bool {
    hit.leading && matches!(&hit.start.token, Token::Literal(text) if text == "(")
}

/// A dictionary prints the space before it, and so does a body that does not start with a bracket.
fn prints_own_space(element: &Element, hit: &Hit<'_>) -> bool {
    let is_stripped = match element {
        Element::AttributeDictionary { .. } | Element::PropertyDictionary => return true,
        Element::Types(_, _, item) => item.is_some(),
        Element::Attribute(_, spelling) | Element::List(_, spelling, _) => {
            matches!(spelling, Spelling::Stripped(_) | Spelling::Type(Some(_)))
        }
        _ => false,
    };
    is_stripped && hit.start.token != mark("<")
}
