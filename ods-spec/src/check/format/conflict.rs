//! Explains why the parser could misread a format, with two texts that it could not tell apart.
//!
//! Invariant: the examples are paths through the format's graph, so the format does print them.

use super::draft::{NodeId, literal};
use super::graph::{Decision, Graph, Hit, Question, State, StateId};
use super::tokens::{Appetite, Start, includes};
use crate::check::scope::Owner;
use crate::model::{Element, Token};
use crate::sink::Sink;

const GLUED: &str = "put ` ` before the second; a `` or an opening bracket holds back the next space, \
    even from a group that is left out";

/// The phrases that give the next two tokens on some path. One phrase may give both.
#[derive(Clone, Copy, Default)]
pub(super) struct Way<'g> {
    pub first: Option<Hit<'g>>,
    pub second: Option<Hit<'g>>,
}

pub(super) enum Conflict<'g> {
    /// Two ways on from `at` start alike.
    Alike {
        at: StateId,
        ways: Box<[Way<'g>; 2]>,
        both_go_on: bool,
    },
    /// The node would take the start of what follows it.
    Taken(Appetite, Way<'g>),
    /// A guard would have to know how this `custom<>` starts.
    Custom(NodeId),
    /// This node, where the op may end, looks like that.
    NextOp(NodeId, &'static str),
    /// The node has no guard, and would read on past the end of the op.
    Unbounded,
}

impl<'g> Conflict<'g> {
    pub fn ways(&self) -> Vec<Way<'g>> {
        match *self {
            Conflict::Alike { ref ways, .. } => ways.to_vec(),
            Conflict::Taken(_, way) => vec![Way {
                second: None,
                ..way
            }],
            _ => Vec::new(),
        }
    }

    /// The nodes that have a part in it.
    pub fn nodes(&self, decision: &Decision) -> Vec<NodeId> {
        let hits = self
            .ways()
            .into_iter()
            .flat_map(|way| [way.first, way.second])
            .flatten();
        hits.map(|hit| hit.node).chain([decision.node]).collect()
    }
}

pub(super) fn report(
    graph: &Graph<'_>,
    sink: &mut Sink,
    decision: &Decision,
    conflict: &Conflict<'_>,
) {
    let span = |node: NodeId| graph.draft.nodes[node].span;
    let here = describe(graph, decision.node);
    match *conflict {
        Conflict::Alike { at, ref ways, .. } => alike(graph, sink, decision, at, **ways),
        Conflict::Taken(appetite, way) => taken(graph, sink, decision, appetite, way),
        Conflict::Custom(node) => {
            sink.error(
                span(node),
                "the parser cannot tell whether this `custom<>` is there",
            )
            .help("start its branch with a keyword of its own");
        }
        Conflict::NextOp(node, what) => {
            let message = format!(
                "the op may end before {}, which would be read as {what}",
                describe(graph, node)
            );
            sink.error(span(node), message)
                .help("put a keyword before it");
        }
        Conflict::Unbounded => {
            sink.error(
                span(decision.node),
                format!("the op may end after {here}, which would take the start of the next op"),
            )
            .help("put it between brackets");
        }
    }
}

fn alike(
    graph: &Graph<'_>,
    sink: &mut Sink,
    decision: &Decision,
    at: StateId,
    [mut own, mut rival]: [Way<'_>; 2],
) {
    let span = |node: NodeId| graph.draft.nodes[node].span;
    // Where the two ways have met again, the second token says nothing about either.
    let second_node = |way: Way<'_>| way.second.map(|hit| hit.node);
    let is_literal = |way: Way<'_>| {
        way.first
            .is_some_and(|hit| matches!(hit.start.token, Token::Literal(_)))
    };
    if second_node(own) == second_node(rival) {
        (own.second, rival.second) = (None, None);
    }
    let telling_node = |way: Way<'_>| {
        way.second
            .filter(|_| is_literal(own) && is_literal(rival))
            .or(way.first)
            .map(|hit| hit.node)
    };
    let (Some(mine), Some(theirs)) = (telling_node(own), telling_node(rival)) else {
        sink.error(
            span(decision.node),
            "more than one branch here can print nothing",
        )
        .help("start all but one of them with a keyword");
        return;
    };
    let (one, other) = (describe(graph, mine), describe(graph, theirs));
    let is_list = matches!(decision.question, Question::List { .. });
    let message = match decision.question {
        _ if one == other => format!("the parser cannot tell which branch prints {one}"),
        Question::List { after, .. } if after == at => {
            format!("the parser cannot tell where {one} ends and {other} begins")
        }
        _ => format!("the parser cannot tell {one} from {other}"),
    };
    let report = sink.error(span(if is_list { decision.node } else { mine }), message);
    if span(theirs) != span(mine) {
        report.label(span(theirs), "this can start with the same tokens");
    }
    let before = prefix(graph, at);
    let texts =
        [(own, rival), (rival, own)].map(|(way, other)| example(graph, before.clone(), way, other));
    report.help(format!(
        "two tokens of look-ahead see no difference between\n  {}\n  {}",
        texts[0], texts[1]
    ));
    report.help(if span(theirs) == span(mine) && !graph.subject.is_op() {
        "write a format that names them: `<` struct(params) `>`"
    } else {
        "put a keyword before one of them, or brackets around it"
    });
}

fn taken(
    graph: &Graph<'_>,
    sink: &mut Sink,
    decision: &Decision,
    appetite: Appetite,
    way: Way<'_>,
) {
    let Some(hit) = way.first else { return };
    let nodes = &graph.draft.nodes;
    let (here, next) = (describe(graph, decision.node), describe(graph, hit.node));
    let (message, help) = match appetite {
        Appetite::Type => (
            format!("{here} would take the `:` after it for the start of its own type"),
            "narrow its constraint, put brackets around it, or use `->` or a keyword in place of `:`",
        ),
        Appetite::Body => (
            format!(
                "{here} may end in a dialect's name, which would take the `<` after it for its body"
            ),
            "put ` ` before the `<`",
        ),
        Appetite::Letters => (
            format!("{here} and {next} would run together into one token"),
            GLUED,
        ),
        Appetite::Name => (
            format!("the name and {next} would run together into one token"),
            GLUED,
        ),
        Appetite::Size => (
            format!("{here} would take {next} for the `x` before another size"),
            "put brackets around the sizes",
        ),
        Appetite::Dictionary => (
            format!("an empty `attr-dict` would take the `{{` of {next} for its own"),
            "write `attr-dict-with-keyword`, or move `attr-dict` after it",
        ),
        Appetite::More if hit.node == decision.node => (
            format!("a member of {here} would take the `,` before the next for more of its own"),
            "put brackets around each member, as in each(`[` $list `]`)",
        ),
        Appetite::More if literal(&nodes[hit.node].element).is_some() => (
            format!("{here} would take the {next} after it for more of its own"),
            "put brackets around it, or follow it with another token",
        ),
        Appetite::More => (
            format!("{here} would take the start of {next} for more of its own"),
            "put a keyword between them, or brackets around the first",
        ),
    };
    let culprit = if appetite == Appetite::Name {
        hit.node
    } else {
        decision.node
    };
    let report = sink.error(nodes[culprit].span, message);
    if nodes[hit.node].span != nodes[culprit].span {
        report.label(nodes[hit.node].span, "this can come right after it");
    }
    let mut before = prefix(graph, decision.at);
    if let State::Phrase { node, starts, .. } = &graph.states[decision.at] {
        let culprit = |start: &&Start| match appetite {
            Appetite::Type => matches!(start.token, Token::String | Token::Hash),
            Appetite::Body => matches!(start.token, Token::Bang | Token::Hash),
            _ => start.second.is_none(),
        };
        let printed = || starts.iter().filter(|start| start.printed);
        before.extend(
            printed()
                .find(culprit)
                .or(printed().next())
                .map(|start| sample(graph, *node, start)),
        );
    }
    if !matches!(appetite, Appetite::Letters | Appetite::Name) {
        let way = Way {
            second: None,
            ..way
        };
        report.help(format!(
            "it would misread\n  {}",
            example(graph, before, way, way)
        ));
    }
    report.help(help);
}

fn describe(graph: &Graph<'_>, id: NodeId) -> String {
    let node = &graph.draft.nodes[id];
    let inner = node
        .children
        .iter()
        .flat_map(|&run| graph.draft.slots(run))
        .map(|(slot, _)| slot);
    let field = node.binds.iter().copied().chain(inner).next();
    let name = field.map(|slot| graph.subject.name(slot.field()));
    let text = match (&node.element, name) {
        (Element::Literal(text), _) => text,
        (Element::AttributeDictionary { keyword: false }, _) => "attr-dict",
        (Element::AttributeDictionary { .. }, _) => "attr-dict-with-keyword",

        (Element::PropertyDictionary, _) => "prop-dict",
        (Element::FunctionalType(..), _) => "functional-type",
        (Element::Argument { .. }, _) => "arg",
        (Element::Signature { .. }, _) => "signature",
        (Element::Struct(..), _) => "struct",
        (Element::Mixed(..), _) => "mixed",
        (Element::Types(..), Some(name)) => return format!("`type(${name})`"),
        (_, name) => name.unwrap_or("..."),
    };
    format!("`{text}`")
}

/// A text for one start of a phrase.
fn sample(graph: &Graph<'_>, node: NodeId, start: &Start) -> String {
    let node = &graph.draft.nodes[node];
    let name = node
        .binds
        .first()
        .map_or("x", |slot| graph.subject.name(slot.field()));
    let text = |token: &Token| match token {
        Token::Literal(text) => text.clone(),
        Token::Word => name.to_owned(),
        Token::TypeWord | Token::Type => "i32".to_owned(),
        Token::AttributeWord => "unit".to_owned(),
        Token::Value => format!("%{name}"),
        Token::Block => format!("^{name}"),
        Token::Symbol => format!("@{name}"),
        Token::Hash => "#some.attribute".to_owned(),
        Token::Bang => "!some.type".to_owned(),
        Token::String => format!("\"{name}\""),
        Token::Integer => "1".to_owned(),
        Token::Float => "1.0".to_owned(),
        Token::Any => "...".to_owned(),
    };
    let first = text(&start.token);
    match (first.as_str(), &start.second) {
        (_, None) => first,
        ("(", Some(Token::Any)) => "(...)".to_owned(),
        ("(", _) => "(i32) -> i32".to_owned(),
        ("{", _) => "{...}".to_owned(),
        ("[", _) => "[...]".to_owned(),
        ("<", _) => "<...>".to_owned(),
        ("-", Some(number)) => format!("-{}", text(number)),
        (_, Some(Token::Literal(colon))) if colon == ":" => format!("{first} : i32"),
        (_, Some(_)) => format!("{first} ..."),
    }
}

/// The state after this one on a typical path, and what is printed on the way.
fn typical(graph: &Graph<'_>, state: StateId) -> Option<(StateId, Option<String>)> {
    match &graph.states[state] {
        State::End => None,
        State::Fork(ways) => Some((ways[0], None)),
        State::Gap(next) => Some((*next, None)),
        State::Trusted(_, next) => Some((*next, Some("...".to_owned()))),
        State::Phrase {
            node, starts, next, ..
        } => {
            let start = starts.iter().find(|start| start.printed);
            Some((*next, start.map(|start| sample(graph, *node, start))))
        }
    }
}

/// What a typical path prints before it reaches the state.
fn prefix(graph: &Graph<'_>, goal: StateId) -> Vec<String> {
    let mut came_from = vec![None; graph.states.len()];
    let mut stack = vec![(graph.start, graph.start)];
    while let Some((state, from)) = stack.pop() {
        if came_from[state].is_some() {
            continue;
        }
        came_from[state] = Some(from);
        match &graph.states[state] {
            State::Fork(ways) => stack.extend(ways.iter().rev().map(|&way| (way, state))),
            _ => stack.extend(typical(graph, state).map(|(next, _)| (next, state))),
        }
    }
    let back = |&state: &StateId| came_from[state].filter(|_| state != graph.start);
    let path = std::iter::successors(Some(goal), back).skip(1);
    let mut texts: Vec<_> = path.filter_map(|state| typical(graph, state)?.1).collect();
    texts.reverse();
    texts
}

/// A whole text that goes this way, with the tokens of `other` where those are narrower.
fn example(graph: &Graph<'_>, mut texts: Vec<String>, way: Way<'_>, other: Way<'_>) -> String {
    let mut state = None;
    for (hit, other) in [(way.first, other.first), (way.second, other.second)] {
        let Some(hit) = hit else { break };
        let mut start = hit.start.clone();
        if let Some(other) = other.filter(|other| includes(&start.token, &other.start.token)) {
            start.token = other.start.token.clone();
        }
        texts.push(sample(graph, hit.node, &start));
        state = Some(hit.next);
    }
    while let Some((next, text)) = state.and_then(|state| typical(graph, state)) {
        texts.extend(text);
        state = Some(next);
    }
    let scope = graph.subject.scope;
    let sigil = match scope.owner {
        Owner::Op => "",
        Owner::Type => "!",
        Owner::Attribute => "#",
    };
    let mut line = format!(
        "{sigil}{}.{}",
        scope.world.units[0].name(),
        scope.op.mnemonic
    );
    for text in texts {
        let after_word = line.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let tight = line.ends_with(['(', '[', '<'])
            || matches!(text.as_str(), "," | ")" | "]" | ">")
            || (after_word && matches!(text.as_str(), "(" | "[" | "<"));
        line += if tight { "" } else { " " };
        line += &text;
    }
    line
}
