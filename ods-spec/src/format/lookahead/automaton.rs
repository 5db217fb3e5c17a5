//! All that a format can print, as a nondeterministic automaton, and the points where the parser
//! must choose.
//!
//! For ``$a (`,` $b^)? `:` ``, the state that reads a value leads to a fork. One side reads `,` and a
//! value, and both meet again at the state that reads `:`. The FIRST set of a side is what
//! [`Automaton::first_set`] finds from its first state, and the FOLLOW set of the group is what it
//! finds from the state after it.
//!
//! Invariant: every text that the printer writes is a path from `start` to [`END`]. Taking the
//! first side of every fork reaches the end, and gives a typical text.

use std::collections::HashSet;

use super::elements::Grammar;
use super::first::{Continuation, Nonterminal, Start};
use crate::format::owner::Owner;
use crate::format::tree::{NodeId, ROOT, RunId, Tree, distinct};
use crate::model::{Arity, Directive, Element, Field, Length, Token};

pub(crate) type StateId = usize;

pub(crate) const END: StateId = 0;

pub(crate) enum State {
    End,
    Fork(Vec<StateId>),
    Gap(Gap, StateId),
    Nonterminal {
        node: NodeId,
        starts: Vec<Start>,
        /// Whether it is the first type of a node, which the printer can keep from being a function.
        leading: bool,
        next: StateId,
    },
    /// A `custom<>` or an unresolved node, which is trusted not to be mistaken for anything.
    Trusted(NodeId, StateId),
}

/// The white space before a token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Space,
    Line,
}

/// How many members a list prints.
#[derive(Clone, Copy)]
pub(crate) struct Cardinality {
    /// How it is read: as at most one member, as members, or as groups.
    pub arity: Arity,
    pub may_be_empty: bool,
    pub may_repeat: bool,
}

/// What the parser must decide.
pub(crate) enum DecisionKind {
    /// Which of the node's branches or kinds of item is this?
    Branch(Vec<StateId>),
    /// Does a clause start here, and which?
    Clause(Vec<StateId>),
    /// Is there a `first` member; and, at `after` one, is there `more`?
    List {
        cardinality: Cardinality,
        first: StateId,
        after: StateId,
        more: StateId,
    },
    /// May a counted list go on while there are commas?
    Greedy,
    /// The engine takes these tokens if they are there. Can they belong to what follows?
    Continuation(Continuation, Token, Option<Token>),
    /// Would the lexer join what follows to the node, or with `true` to the name before the form?
    Touch(bool),
}

/// A point at which the parser decides about a node.
pub(crate) struct Decision {
    pub node: NodeId,
    pub kind: DecisionKind,
    /// A state from which the decision is taken.
    pub at: StateId,
    /// What follows the node.
    pub exit: StateId,
}

/// A transition: one start of the nonterminal that some state reads.
#[derive(Clone, Copy)]
pub(crate) struct Edge<'g> {
    pub node: NodeId,
    pub start: &'g Start,
    pub leading: bool,
    pub gap: Gap,
    pub next: StateId,
}

/// The FIRST set of some states.
#[derive(Default)]
pub(crate) struct FirstSet<'g> {
    pub edges: Vec<Edge<'g>>,
    pub ends: bool,
    pub trusted: Option<NodeId>,
}

pub(crate) struct Automaton<'a> {
    pub owner: &'a Owner<'a>,
    pub tree: &'a Tree,
    pub elided: &'a [usize],

    pub states: Vec<State>,
    /// In the order of the text.
    pub decisions: Vec<Decision>,
    pub start: StateId,
    /// The states that some path reaches with no token since a line break.
    pub line_starts: HashSet<StateId>,
}

impl<'a> Automaton<'a> {
    pub fn new(owner: &'a Owner<'a>, tree: &'a Tree, elided: &'a [usize]) -> Self {
        let (states, decisions) = (vec![State::End], Vec::new());
        let mut automaton = Automaton {
            owner,
            tree,
            elided,

            states,
            decisions,
            start: END,
            line_starts: HashSet::new(),
        };
        automaton.start = automaton.run(ROOT, END);
        if let Some(&first) = tree.runs[ROOT].nodes.first()
            && !owner.is_nested()
        {
            let start = automaton.start;
            automaton.decide(first, DecisionKind::Touch(true), start, start);
            for token in [Token::Word, Token::Integer, Token::Float] {
                automaton.decide(
                    first,
                    DecisionKind::Continuation(Continuation::Name, token, None),
                    start,
                    start,
                );
            }
        }
        automaton.decisions.reverse();
        automaton.find_line_starts();
        automaton
    }

    fn find_line_starts(&mut self) {
        let is_break = |&state: &StateId| matches!(self.states[state], State::Gap(Gap::Line, _));
        let mut pending: Vec<_> = (0..self.states.len()).filter(is_break).collect();
        while let Some(state) = pending.pop() {
            if self.line_starts.insert(state) {
                match &self.states[state] {
                    State::Fork(targets) => pending.extend(targets),
                    State::Gap(_, next) | State::Trusted(_, next) => pending.push(*next),
                    State::Nonterminal { .. } | State::End => {}
                }
            }
        }
    }

    pub fn first_set(&self, from: &[StateId]) -> FirstSet<'_> {
        let mut first_set = FirstSet::default();
        let mut seen = vec![[false; 3]; self.states.len()];
        let mut stack: Vec<_> = from.iter().rev().map(|&state| (state, Gap::None)).collect();
        while let Some((state, gap)) = stack.pop() {
            if std::mem::replace(&mut seen[state][gap as usize], true) {
                continue;
            }
            match self.states[state] {
                State::End => first_set.ends = true,
                State::Fork(ref targets) => {
                    stack.extend(targets.iter().rev().map(|&target| (target, gap)))
                }
                State::Gap(own, next) => stack.push((next, gap.max(own))),
                State::Nonterminal {
                    node,
                    ref starts,
                    leading,
                    next,
                } => {
                    let edge = |start| Edge {
                        node,
                        start,
                        leading,
                        gap,
                        next,
                    };
                    first_set.edges.extend(starts.iter().map(edge));
                }
                State::Trusted(node, next) => {
                    first_set.trusted = Some(node);
                    first_set.ends |= next == END && !self.tree.nodes[node].unresolved;
                }
            }
        }
        first_set
    }

    /// The whole format as one nonterminal of another.
    pub fn nonterminal(&self) -> Nonterminal {
        let (mut nonterminal, first_set) = (Nonterminal::default(), self.first_set(&[self.start]));
        for edge in &first_set.edges {
            let Start {
                token,
                second,
                printed,
            } = edge.start;
            if second.is_some() || !printed {
                nonterminal.starts.push(edge.start.clone());
                continue;
            }
            let seconds = self.first_set(&[edge.next]);
            let tokens = seconds.edges.iter().filter(|edge| edge.start.printed);
            let tokens = tokens.map(|edge| Some(edge.start.token.clone()));
            let others = [
                seconds.ends.then_some(None),
                seconds.trusted.map(|_| Some(Token::Any)),
            ];
            for second in distinct(tokens.chain(others.into_iter().flatten())) {
                nonterminal.add(token.clone(), second, true);
            }
        }
        if first_set.trusted.is_some() {
            nonterminal.add(Token::Any, Some(Token::Any), true);
        }
        let tokens = |first_set: &FirstSet<'_>| {
            distinct(first_set.edges.iter().map(|edge| edge.start.token.clone()))
        };
        nonterminal.optional = first_set.ends.then(|| tokens(&first_set));
        for decision in self
            .decisions
            .iter()
            .filter(|decision| self.first_set(&[decision.exit]).ends)
        {
            let taken = match &decision.kind {
                DecisionKind::Continuation(continuation, token, second) => {
                    nonterminal
                        .continuations
                        .push((*continuation, token.clone(), second.clone()));
                    continue;
                }
                DecisionKind::Branch(branches) if self.first_set(branches).ends => branches.clone(),
                DecisionKind::Clause(clauses) => clauses.clone(),
                DecisionKind::List {
                    cardinality,
                    first,
                    more,
                    ..
                } => {
                    let targets = [
                        cardinality.may_be_empty.then_some(*first),
                        cardinality.may_repeat.then_some(*more),
                    ];
                    targets.into_iter().flatten().collect()
                }
                _ => continue,
            };
            let taken = tokens(&self.first_set(&taken));
            nonterminal.continuations.extend(
                taken
                    .into_iter()
                    .map(|token| (Continuation::More, token, None)),
            );
        }
        nonterminal
    }

    fn add(&mut self, state: State) -> StateId {
        self.states.push(state);
        self.states.len() - 1
    }

    fn decide(&mut self, node: NodeId, kind: DecisionKind, at: StateId, exit: StateId) {
        self.decisions.push(Decision {
            node,
            kind,
            at,
            exit,
        });
    }

    fn run(&mut self, run: RunId, mut next: StateId) -> StateId {
        for &node in self.tree.runs[run].nodes.iter().rev() {
            next = self.node(node, next);
            let node = &self.tree.nodes[node];
            if matches!(node.element, Element::Newline { .. }) {
                next = self.add(State::Gap(Gap::Line, next));
            } else if node.spaced {
                next = self.add(State::Gap(Gap::Space, next));
            }
        }
        next
    }

    fn node(&mut self, id: NodeId, next: StateId) -> StateId {
        let node = &self.tree.nodes[id];
        match &node.element {
            _ if node.unresolved => self.add(State::Trusted(id, next)),
            Element::Space | Element::Newline { .. } | Element::NoSpace => next,
            Element::Literal(text) => {
                self.nonterminal_state(id, Nonterminal::token(Token::literal(text)), true, next)
            }
            Element::Choice { .. } => self.choice(id, next),
            Element::Clauses(_) => self.clauses(id, next),
            Element::Each { .. } => self.each(id, next),
            Element::Directive(directive) => match self.grammar(node.run, directive) {
                Grammar::Nothing => next,
                Grammar::Unknown => self.add(State::Trusted(id, next)),
                Grammar::Whole(nonterminal) => self.nonterminal_state(id, nonterminal, true, next),
                Grammar::List(member, fields) => self.list(id, member, &fields, next),
            },
        }
    }

    fn nonterminal_state(
        &mut self,
        node: NodeId,
        nonterminal: Nonterminal,
        first: bool,
        next: StateId,
    ) -> StateId {
        let leading = first && self.can_avoid_function(node);
        let state = self.add(State::Nonterminal {
            node,
            starts: nonterminal.starts,
            leading,
            next,
        });
        let mut continuations = nonterminal.continuations;
        if !matches!(self.states[next], State::Gap(..)) {
            self.decide(node, DecisionKind::Touch(false), state, next);
            let touching = self.joins_with(node).into_iter();
            continuations.extend(touching.map(|token| (Continuation::Letters, token, None)));
        }
        for (continuation, token, second) in distinct(continuations) {
            self.decide(
                node,
                DecisionKind::Continuation(continuation, token, second),
                state,
                next,
            );
        }
        let Some(first_set) = nonterminal.optional else {
            return state;
        };
        let fork = self.add(State::Fork(vec![next, state]));
        let continuation = match self.tree.nodes[node].element {
            Element::Directive(Directive::Dictionary(false)) => Continuation::Dictionary,
            _ => Continuation::More,
        };
        for token in first_set {
            self.decide(
                node,
                DecisionKind::Continuation(continuation, token, None),
                fork,
                next,
            );
        }
        fork
    }

    fn list(
        &mut self,
        id: NodeId,
        mut member: Nonterminal,
        fields: &[Field],
        next: StateId,
    ) -> StateId {
        let node = &self.tree.nodes[id];
        let by_name = !matches!(
            node.element.directive(),
            Some(
                Directive::Operands(Field::Operands, _)
                    | Directive::Types(Field::Operands | Field::Results, _)
                    | Directive::Regions(None, ..)
                    | Directive::Successors(None, _)
            )
        );
        let Some(cardinality) = self.cardinality(node.run, fields, by_name) else {
            return self.nonterminal_state(id, member, true, next);
        };
        let grouped = matches!(cardinality.arity, Arity::Groups(_));
        if fields.is_empty() {
            member = Nonterminal::default();
        } else if grouped {
            member = Nonterminal::opening(Token::literal("("));
        }
        let after = self.add(State::Fork(vec![next]));
        let later = self.nonterminal_state(id, member.clone(), false, after);
        let comma = if fields.is_empty() {
            Nonterminal::default()
        } else {
            Nonterminal::token(Token::literal(","))
        };
        let later = self.add(State::Gap(Gap::Space, later));
        let more = self.nonterminal_state(id, comma, false, later);
        let first = self.nonterminal_state(id, member, !grouped, after);
        let list = DecisionKind::List {
            cardinality,
            first,
            after,
            more,
        };
        if fields.is_empty() {
            self.decide(id, list, next, next);
            return next;
        }
        let counted = matches!(
            node.element,
            Element::Directive(Directive::Types(_, Length::Counted { .. }))
        ) && !grouped;
        let kind = if counted { DecisionKind::Greedy } else { list };
        self.close_list(id, kind, cardinality, [first, after, more], next)
    }

    fn close_list(
        &mut self,
        id: NodeId,
        kind: DecisionKind,
        cardinality: Cardinality,
        [first, after, more]: [StateId; 3],
        next: StateId,
    ) -> StateId {
        if cardinality.may_repeat {
            self.states[after] = State::Fork(vec![next, more]);
        }
        let entry = if cardinality.may_be_empty {
            self.add(State::Fork(vec![first, next]))
        } else {
            first
        };
        self.decide(id, kind, entry, next);
        entry
    }

    fn branches(&mut self, id: NodeId, next: StateId) -> Vec<StateId> {
        let children = self.tree.nodes[id].children.iter().rev();
        let mut starts: Vec<_> = children.map(|&child| self.run(child, next)).collect();
        starts.reverse();
        starts
    }

    fn choice(&mut self, id: NodeId, next: StateId) -> StateId {
        let starts = self.branches(id, next);
        let mut targets = starts.clone();
        targets.sort_by_key(|&target| target != next);
        let fork = self.add(State::Fork(targets));
        self.decide(id, DecisionKind::Branch(starts), fork, next);
        fork
    }

    fn clauses(&mut self, id: NodeId, next: StateId) -> StateId {
        let head = self.add(State::End);
        let starts = self.branches(id, head);
        self.states[head] = State::Fork([next].iter().chain(&starts).copied().collect());
        self.decide(id, DecisionKind::Clause(starts), head, next);
        head
    }

    fn each(&mut self, id: NodeId, next: StateId) -> StateId {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let after = self.add(State::Fork(vec![next]));
        let first = self.choice(id, after);
        let later = self.add(State::Gap(Gap::Space, first));
        let more =
            self.nonterminal_state(id, Nonterminal::token(Token::literal(",")), false, later);
        let lists = node
            .children
            .iter()
            .flat_map(|&item| &tree.runs[item].lists);
        let (attributes, mut fields): (Vec<_>, Vec<_>) = lists
            .map(|list| list.0)
            .partition(|list| matches!(list, Field::Attribute(_)));
        let counted = attributes
            .iter()
            .any(|&list| tree.counts_some(node.run, list));
        fields.extend(attributes.iter().filter(|list| matches!(list, Field::Attribute(index) if self.owner.is_list(*index) && self.owner.is_empty_unless_read(*index))));
        let may_be_empty = !counted && !tree.has_any(node.run, &fields);
        let cardinality = Cardinality {
            arity: Arity::Variadic,
            may_be_empty,
            may_repeat: true,
        };
        let kind = DecisionKind::List {
            cardinality,
            first,
            after,
            more,
        };
        self.close_list(id, kind, cardinality, [first, after, more], next)
    }
}
