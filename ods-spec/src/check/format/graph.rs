//! All that a format can print, as a graph of phrases, and the points where the parser must choose.
//!
//! Invariant: every text that the printer writes is a path from `start` to [`END`]. Taking the
//! first way out of every fork reaches the end, and gives a typical text.

use super::draft::{Draft, NodeId, ROOT, RunId, distinct};
use super::spelling;
use super::subject::Subject;
use super::tokens::{Appetite, Phrase, Start, mark};
use crate::model::{Arity, Element, Field, Length, Token, Values};

pub(super) type StateId = usize;

pub(super) const END: StateId = 0;

pub(super) enum State {
    End,
    Fork(Vec<StateId>),
    /// White space.
    Gap(StateId),
    Phrase {
        node: NodeId,
        starts: Vec<Start>,
        /// Whether it is the first type of a node, which the printer can keep from being a function.
        leading: bool,
        next: StateId,
    },
    /// A `custom<>`, which is trusted not to be mistaken for anything.
    Trusted(NodeId, StateId),
}

/// How many members a list prints.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// How it is read: as at most one member, as members, or as groups.
    pub arity: Arity,
    pub may_be_empty: bool,
    pub may_repeat: bool,
}

pub(super) enum Question {
    /// Which of the node's branches or kinds of item is this?
    Branch(Vec<StateId>),
    /// Does a clause start here, and which?
    Clause(Vec<StateId>),
    /// Is there a `first` member; and, at `after` one, is there `more`?
    List {
        extent: Extent,
        first: StateId,
        after: StateId,
        more: StateId,
    },
    /// May a counted list go on while there are commas?
    Greedy,
    /// The runtime takes these tokens if they are there. Can they belong to what follows?
    Appetite(Appetite, Token, Option<Token>),
}

/// A point at which the parser decides about a node.
pub(super) struct Decision {
    pub node: NodeId,
    pub question: Question,
    /// A state from which the decision is taken.
    pub at: StateId,
    /// What follows the node.
    pub exit: StateId,
}

/// One start of one phrase.
#[derive(Clone, Copy)]
pub(super) struct Hit<'g> {
    pub node: NodeId,
    pub start: &'g Start,
    pub leading: bool,
    /// Whether white space comes before it.
    pub spaced: bool,
    pub next: StateId,
}

/// What can come first from some state.
#[derive(Default)]
pub(super) struct Firsts<'g> {
    pub hits: Vec<Hit<'g>>,
    pub ends: bool,
    pub trusted: Option<NodeId>,
}

pub(super) struct Graph<'a> {
    pub subject: &'a Subject<'a>,
    pub draft: &'a Draft,
    pub elided: &'a [usize],
    /// By node, whether white space comes first.
    gaps: Vec<bool>,
    pub states: Vec<State>,
    /// In the order of the text.
    pub decisions: Vec<Decision>,
    pub start: StateId,
}

impl<'a> Graph<'a> {
    pub fn new(subject: &'a Subject<'a>, draft: &'a Draft, elided: &'a [usize]) -> Self {
        let (states, decisions) = (vec![State::End], Vec::new());
        let mut graph = Graph {
            subject,
            draft,
            elided,
            gaps: super::gaps::find(draft, subject.is_op()),
            states,
            decisions,
            start: END,
        };
        graph.start = graph.run(ROOT, END);
        if let Some(&first) = draft.runs[ROOT].nodes.first()
            && !subject.is_nested()
        {
            let start = graph.start;
            for token in [Token::Word, Token::Integer, Token::Float] {
                graph.ask(
                    first,
                    Question::Appetite(Appetite::Name, token, None),
                    start,
                    start,
                );
            }
        }
        graph.decisions.reverse();
        graph
    }

    pub fn firsts(&self, from: &[StateId]) -> Firsts<'_> {
        let mut firsts = Firsts::default();
        let mut seen = vec![[false; 2]; self.states.len()];
        let mut stack: Vec<_> = from.iter().rev().map(|&state| (state, false)).collect();
        while let Some((state, spaced)) = stack.pop() {
            if std::mem::replace(&mut seen[state][usize::from(spaced)], true) {
                continue;
            }
            match self.states[state] {
                State::End => firsts.ends = true,
                State::Fork(ref ways) => stack.extend(ways.iter().rev().map(|&way| (way, spaced))),
                State::Gap(next) => stack.push((next, true)),
                State::Phrase {
                    node,
                    ref starts,
                    leading,
                    next,
                } => {
                    let hit = |start| Hit {
                        node,
                        start,
                        leading,
                        spaced,
                        next,
                    };
                    firsts.hits.extend(starts.iter().map(hit));
                }
                State::Trusted(node, next) => {
                    firsts.trusted = Some(node);
                    firsts.ends |= next == END;
                }
            }
        }
        firsts
    }

    /// The whole format as one phrase of another.
    pub fn phrase(&self) -> Phrase {
        let (mut phrase, firsts) = (Phrase::default(), self.firsts(&[self.start]));
        for hit in &firsts.hits {
            let Start {
                token,
                second,
                printed,
            } = hit.start;
            if second.is_some() || !printed {
                phrase.starts.push(hit.start.clone());
                continue;
            }
            let seconds = self.firsts(&[hit.next]);
            let tokens = seconds.hits.iter().filter(|hit| hit.start.printed);
            let tokens = tokens.map(|hit| Some(hit.start.token.clone()));
            let others = [
                seconds.ends.then_some(None),
                seconds.trusted.map(|_| Some(Token::Any)),
            ];
            for second in distinct(tokens.chain(others.into_iter().flatten())) {
                phrase.add(token.clone(), second, true);
            }
        }
        if firsts.trusted.is_some() {
            phrase.add(Token::Any, Some(Token::Any), true);
        }
        let tokens =
            |firsts: &Firsts<'_>| distinct(firsts.hits.iter().map(|hit| hit.start.token.clone()));
        phrase.optional = firsts.ends.then(|| tokens(&firsts));
        for decision in self
            .decisions
            .iter()
            .filter(|decision| self.firsts(&[decision.exit]).ends)
        {
            let taken = match &decision.question {
                Question::Appetite(appetite, token, second) => {
                    phrase
                        .appetites
                        .push((*appetite, token.clone(), second.clone()));
                    continue;
                }
                Question::Branch(branches) if self.firsts(branches).ends => branches.clone(),
                Question::Clause(clauses) => clauses.clone(),
                Question::List {
                    extent,
                    first,
                    more,
                    ..
                } => {
                    let ways = [
                        extent.may_be_empty.then_some(*first),
                        extent.may_repeat.then_some(*more),
                    ];
                    ways.into_iter().flatten().collect()
                }
                _ => continue,
            };
            let taken = tokens(&self.firsts(&taken));
            phrase
                .appetites
                .extend(taken.into_iter().map(|token| (Appetite::More, token, None)));
        }
        phrase
    }

    fn add(&mut self, state: State) -> StateId {
        self.states.push(state);
        self.states.len() - 1
    }

    fn ask(&mut self, node: NodeId, question: Question, at: StateId, exit: StateId) {
        self.decisions.push(Decision {
            node,
            question,
            at,
            exit,
        });
    }

    fn run(&mut self, run: RunId, mut next: StateId) -> StateId {
        for &node in self.draft.runs[run].nodes.iter().rev() {
            next = self.node(node, next);
            if self.gaps[node] {
                next = self.add(State::Gap(next));
            }
        }
        next
    }

    fn node(&mut self, id: NodeId, next: StateId) -> StateId {
        let (subject, node) = (self.subject, &self.draft.nodes[id]);
        let (member, fields) = match &node.element {
            Element::Space | Element::Newline { .. } | Element::NoSpace => return next,
            Element::Custom(..) => return self.add(State::Trusted(id, next)),
            Element::Choice { .. } => return self.choice(id, next),
            Element::Clauses(_) => return self.clauses(id, next),
            Element::Each { .. } => return self.each(id, next),
            Element::Operands(values, _) => {
                (Phrase::token(Token::Value), subject.fields_of(*values))
            }
            Element::Types(_, _, Some(item)) => {
                let phrase = super::body::stripped(subject, item, Token::Bang);
                return self.phrase_state(id, phrase, false, next);
            }
            Element::Types(values, ..) => (
                Phrase::ty(self.type_kinds(*values)),
                subject.fields_of(*values),
            ),
            Element::Regions { field, .. } => {
                (Phrase::opening(mark("{")), subject.regions_of(*field))
            }
            Element::Successors(field, _) => {
                (Phrase::token(Token::Block), subject.successors_of(*field))
            }
            Element::List(index, spelling, _) => {
                let test = spelling::member_test(&subject.attributes[*index].constraint.test);
                (
                    Phrase::spelled(subject, test, spelling),
                    vec![Field::Attribute(*index)],
                )
            }
            _ => {
                let phrase = self.whole(id);
                return self.phrase_state(id, phrase, true, next);
            }
        };
        self.list(id, member, &fields, next)
    }

    fn phrase_state(
        &mut self,
        node: NodeId,
        phrase: Phrase,
        first: bool,
        next: StateId,
    ) -> StateId {
        let leading = first && self.can_avoid_function(node);
        let state = self.add(State::Phrase {
            node,
            starts: phrase.starts,
            leading,
            next,
        });
        let mut appetites = phrase.appetites;
        if !matches!(self.states[next], State::Gap(_)) {
            let touching = self.joins_with(node).into_iter();
            appetites.extend(touching.map(|token| (Appetite::Letters, token, None)));
        }
        for (appetite, token, second) in distinct(appetites) {
            self.ask(
                node,
                Question::Appetite(appetite, token, second),
                state,
                next,
            );
        }
        let Some(firsts) = phrase.optional else {
            return state;
        };
        let fork = self.add(State::Fork(vec![next, state]));
        let appetite = match self.draft.nodes[node].element {
            Element::AttributeDictionary { keyword: false } => Appetite::Dictionary,
            _ => Appetite::More,
        };
        for token in firsts {
            self.ask(node, Question::Appetite(appetite, token, None), fork, next);
        }
        fork
    }

    fn list(&mut self, id: NodeId, mut member: Phrase, fields: &[Field], next: StateId) -> StateId {
        let node = &self.draft.nodes[id];
        let by_name = !matches!(
            node.element,
            Element::Operands(Values::Operands, _)
                | Element::Types(Values::Operands | Values::Results, ..)
                | Element::Regions { field: None, .. }
                | Element::Successors(None, _)
        );
        let Some(extent) = self.extent(node.run, fields, by_name) else {
            return self.phrase_state(id, member, true, next);
        };
        let grouped = matches!(extent.arity, Arity::Groups(_));
        if fields.is_empty() {
            member = Phrase::default();
        } else if grouped {
            member = Phrase::opening(mark("("));
        }
        let after = self.add(State::Fork(vec![next]));
        let later = self.phrase_state(id, member.clone(), false, after);
        let comma = if fields.is_empty() {
            Phrase::default()
        } else {
            Phrase::token(mark(","))
        };
        let later = self.add(State::Gap(later));
        let more = self.phrase_state(id, comma, false, later);
        let first = self.phrase_state(id, member, !grouped, after);
        let list = Question::List {
            extent,
            first,
            after,
            more,
        };
        if fields.is_empty() {
            self.ask(id, list, next, next);
            return next;
        }
        let counted =
            matches!(node.element, Element::Types(_, Length::Counted { .. }, _)) && !grouped;
        let question = if counted { Question::Greedy } else { list };
        self.close_list(id, question, extent, [first, after, more], next)
    }

    fn close_list(
        &mut self,
        id: NodeId,
        question: Question,
        extent: Extent,
        [first, after, more]: [StateId; 3],
        next: StateId,
    ) -> StateId {
        if extent.may_repeat {
            self.states[after] = State::Fork(vec![next, more]);
        }
        let entry = if extent.may_be_empty {
            self.add(State::Fork(vec![first, next]))
        } else {
            first
        };
        self.ask(id, question, entry, next);
        entry
    }

    fn branches(&mut self, id: NodeId, next: StateId) -> Vec<StateId> {
        let children = self.draft.nodes[id].children.iter().rev();
        let mut starts: Vec<_> = children.map(|&child| self.run(child, next)).collect();
        starts.reverse();
        starts
    }

    fn choice(&mut self, id: NodeId, next: StateId) -> StateId {
        let starts = self.branches(id, next);
        let mut ways = starts.clone();
        ways.sort_by_key(|&way| way != next);
        let fork = self.add(State::Fork(ways));
        self.ask(id, Question::Branch(starts), fork, next);
        fork
    }

    fn clauses(&mut self, id: NodeId, next: StateId) -> StateId {
        let head = self.add(State::End);
        let starts = self.branches(id, head);
        self.states[head] = State::Fork([next].iter().chain(&starts).copied().collect());
        self.ask(id, Question::Clause(starts), head, next);
        head
    }

    fn each(&mut self, id: NodeId, next: StateId) -> StateId {
        let (draft, node) = (self.draft, &self.draft.nodes[id]);
        let after = self.add(State::Fork(vec![next]));
        let first = self.choice(id, after);
        let later = self.add(State::Gap(first));
        let more = self.phrase_state(id, Phrase::token(mark(",")), false, later);
        let lists = node
            .children
            .iter()
            .flat_map(|&item| &draft.runs[item].lists);
        let (attributes, mut fields): (Vec<_>, Vec<_>) = lists
            .map(|list| list.0)
            .partition(|list| matches!(list, Field::Attribute(_)));
        let counted = attributes
            .iter()
            .any(|&list| draft.counts_some(node.run, list));
        fields.extend(attributes.iter().filter(|list| matches!(list, Field::Attribute(index) if self.subject.is_list(*index) && self.subject.is_empty_unless_read(*index))));
        let may_be_empty = !counted && !draft.has_any(node.run, &fields);
        let extent = Extent {
            arity: Arity::Variadic,
            may_be_empty,
            may_repeat: true,
        };
        let question = Question::List {
            extent,
            first,
            after,
            more,
        };
        self.close_list(id, question, extent, [first, after, more], next)
    }
}
