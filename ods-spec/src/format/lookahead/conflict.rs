//! Explains why the parser could misread a format, with two texts that it could not tell apart.
//!
//! Invariant: the examples are paths through the format's automaton, so the format does print them.

use super::automaton::{Automaton, Decision, DecisionKind, Edge, State, StateId};
use super::first::{Continuation, Start};
use crate::check::scope::OwnerKind;
use crate::format::tree::{NodeId, literal};
use crate::model::{Directive, Element, Token, TokenKind};
use crate::sink::Sink;

const GLUED: &str = "put ` ` before the second; a `` or an opening bracket holds back the next space, \
    even from a group that is left out";

/// The edges that give the next two tokens on some path. One edge may give both.
#[derive(Clone, Copy, Default)]
pub(crate) struct TokenPair<'g> {
    pub first: Option<Edge<'g>>,
    pub second: Option<Edge<'g>>,
}

pub(crate) enum Conflict<'g> {
    /// Two paths from `at` start alike.
    Alike {
        at: StateId,
        pairs: Box<[TokenPair<'g>; 2]>,
        both_go_on: bool,
    },
    /// The node would take the start of what follows it.
    Taken(Continuation, TokenPair<'g>),
    /// A guard would have to know how this `custom<>` starts.
    Custom(NodeId),
    /// This node, where the op may end, looks like that.
    NextOp(NodeId, &'static str),
    /// The node has no guard, and would read on past the end of the op.
    Unbounded,
}

impl<'g> Conflict<'g> {
    pub fn pairs(&self) -> Vec<TokenPair<'g>> {
        match *self {
            Conflict::Alike { ref pairs, .. } => pairs.to_vec(),
            Conflict::Taken(_, pair) => vec![TokenPair {
                second: None,
                ..pair
            }],
            _ => Vec::new(),
        }
    }

    /// The nodes that have a part in it.
    pub fn nodes(&self, decision: &Decision) -> Vec<NodeId> {
        let edges = self
            .pairs()
            .into_iter()
            .flat_map(|pair| [pair.first, pair.second])
            .flatten();
        edges.map(|edge| edge.node).chain([decision.node]).collect()
    }
}

pub(crate) fn report(
    automaton: &Automaton<'_>,
    sink: &mut Sink,
    decision: &Decision,
    conflict: &Conflict<'_>,
) {
    let span = |node: NodeId| automaton.tree.nodes[node].span;
    let here = describe(automaton, decision.node);
    match *conflict {
        Conflict::Alike { at, ref pairs, .. } => alike(automaton, sink, decision, at, **pairs),
        Conflict::Taken(continuation, pair) => taken(automaton, sink, decision, continuation, pair),
        Conflict::Custom(node) if automaton.tree.nodes[node].unresolved => {}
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
                describe(automaton, node)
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
    automaton: &Automaton<'_>,
    sink: &mut Sink,
    decision: &Decision,
    at: StateId,
    [mut own, mut rival]: [TokenPair<'_>; 2],
) {
    let span = |node: NodeId| automaton.tree.nodes[node].span;
    // Where the two paths have met again, the second token says nothing about either.
    let second_node = |pair: TokenPair<'_>| pair.second.map(|edge| edge.node);
    let is_literal = |pair: TokenPair<'_>| {
        pair.first
            .is_some_and(|edge| edge.start.token.text().is_some())
    };
    if second_node(own) == second_node(rival) {
        (own.second, rival.second) = (None, None);
    }
    let telling_node = |pair: TokenPair<'_>| {
        pair.second
            .filter(|_| is_literal(own) && is_literal(rival))
            .or(pair.first)
            .map(|edge| edge.node)
    };
    let (Some(mine), Some(theirs)) = (telling_node(own), telling_node(rival)) else {
        sink.error(
            span(decision.node),
            "more than one branch here can print nothing",
        )
        .help("start all but one of them with a keyword");
        return;
    };
    let (one, other) = (describe(automaton, mine), describe(automaton, theirs));
    let is_list = matches!(decision.kind, DecisionKind::List { .. });
    let message = match decision.kind {
        _ if one == other => format!("the parser cannot tell which branch prints {one}"),
        DecisionKind::List { after, .. } if after == at => {
            format!("the parser cannot tell where {one} ends and {other} begins")
        }
        _ => format!("the parser cannot tell {one} from {other}"),
    };
    let report = sink.error(span(if is_list { decision.node } else { mine }), message);
    if span(theirs) != span(mine) {
        report.label(span(theirs), "this can start with the same tokens");
    }
    let before = prefix(automaton, at);
    let texts = [(own, rival), (rival, own)]
        .map(|(pair, other)| example(automaton, before.clone(), pair, other));
    report.help(format!(
        "two tokens of look-ahead see no difference between\n  {}\n  {}",
        texts[0], texts[1]
    ));
    report.help(if span(theirs) == span(mine) && !automaton.owner.is_op() {
        "write a format that names them: `<` struct(params) `>`"
    } else {
        "put a keyword before one of them, or brackets around it"
    });
}

fn taken(
    automaton: &Automaton<'_>,
    sink: &mut Sink,
    decision: &Decision,
    continuation: Continuation,
    pair: TokenPair<'_>,
) {
    let Some(edge) = pair.first else { return };
    let nodes = &automaton.tree.nodes;
    let (here, next) = (
        describe(automaton, decision.node),
        describe(automaton, edge.node),
    );
    let (message, help) = match continuation {
        Continuation::Type => (
            format!("{here} would take the `:` after it for the start of its own type"),
            "narrow its constraint, put brackets around it, or use `->` or a keyword in place of `:`",
        ),
        Continuation::Body => (
            format!(
                "{here} may end in a dialect's name, which would take the `<` after it for its body"
            ),
            "put ` ` before the `<`",
        ),
        Continuation::Letters => (
            format!("{here} and {next} would run together into one token"),
            GLUED,
        ),
        Continuation::Name => (
            format!("the name and {next} would run together into one token"),
            GLUED,
        ),
        Continuation::Size => (
            format!("{here} would take {next} for the `x` before another size"),
            "put brackets around the sizes",
        ),
        Continuation::Dictionary => (
            format!("an empty `attr-dict` would take the `{{` of {next} for its own"),
            "write `attr-dict-with-keyword`, or move `attr-dict` after it",
        ),
        Continuation::More if edge.node == decision.node => (
            format!("a member of {here} would take the `,` before the next for more of its own"),
            "put brackets around each member, as in each(`[` $list `]`)",
        ),
        Continuation::More if literal(&nodes[edge.node].element).is_some() => (
            format!("{here} would take the {next} after it for more of its own"),
            "put brackets around it, or follow it with another token",
        ),
        Continuation::More => (
            format!("{here} would take the start of {next} for more of its own"),
            "put a keyword between them, or brackets around the first",
        ),
    };
    let culprit = if continuation == Continuation::Name {
        edge.node
    } else {
        decision.node
    };
    let report = sink.error(nodes[culprit].span, message);
    if nodes[edge.node].span != nodes[culprit].span {
        report.label(nodes[edge.node].span, "this can come right after it");
    }
    let mut before = prefix(automaton, decision.at);
    if let State::Nonterminal { node, starts, .. } = &automaton.states[decision.at] {
        let culprit = |start: &&Start| match continuation {
            Continuation::Type => matches!(start.token, Token::String | Token::Hash),
            Continuation::Body => matches!(start.token, Token::Bang | Token::Hash),
            _ => start.second.is_none(),
        };
        let printed = || starts.iter().filter(|start| start.printed);
        before.extend(
            printed()
                .find(culprit)
                .or(printed().next())
                .map(|start| sample(automaton, *node, start)),
        );
    }
    if !matches!(continuation, Continuation::Letters | Continuation::Name) {
        let pair = TokenPair {
            second: None,
            ..pair
        };
        report.help(format!(
            "it would misread\n  {}",
            example(automaton, before, pair, pair)
        ));
    }
    report.help(help);
}

fn describe(automaton: &Automaton<'_>, id: NodeId) -> String {
    let node = &automaton.tree.nodes[id];
    let inner = node
        .children
        .iter()
        .flat_map(|&run| automaton.tree.targets(run))
        .map(|(target, _)| target);
    let field = node.binds.iter().copied().chain(inner).next();
    let name = field.map(|target| automaton.owner.name(target.field()));
    let text = match (&node.element, name) {
        (Element::Literal(text), _) => text,
        (Element::Directive(Directive::Dictionary(false)), _) => "attr-dict",
        (Element::Directive(Directive::Dictionary(_)), _) => "attr-dict-with-keyword",

        (Element::Directive(Directive::Properties), _) => "prop-dict",
        (Element::Directive(Directive::FunctionalType(..)), _) => "functional-type",
        (Element::Directive(Directive::Argument(_)), _) => "arg",
        (Element::Directive(Directive::Signature(_)), _) => "signature",
        (Element::Directive(Directive::NamedEntries(..)), _) => "struct",
        (Element::Directive(Directive::Mixed(..)), _) => "mixed",
        (Element::Directive(Directive::Types(..) | Directive::StrippedType(..)), Some(name)) => {
            return format!("`type(${name})`");
        }
        (_, name) => name.unwrap_or("..."),
    };
    format!("`{text}`")
}

/// A text for one start of a nonterminal.
fn sample(automaton: &Automaton<'_>, node: NodeId, start: &Start) -> String {
    let node = &automaton.tree.nodes[node];
    let name = node
        .binds
        .first()
        .map_or("x", |target| automaton.owner.name(target.field()));
    let text = |token: &Token| match token {
        Token::Mark(_) | Token::Keyword(_) => token.text().unwrap_or_default().to_owned(),
        Token::Case(item) => {
            let cases = automaton.owner.scope.enumeration(*item);
            cases
                .map_or(name, |cases| &cases.cases[0].keyword)
                .to_owned()
        }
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
        (_, Some(Token::Mark(TokenKind::Colon))) => format!("{first} : i32"),
        (_, Some(_)) => format!("{first} ..."),
    }
}

/// The state after this one on a typical path, and what is printed in between.
fn typical(automaton: &Automaton<'_>, state: StateId) -> Option<(StateId, Option<String>)> {
    match &automaton.states[state] {
        State::End => None,
        State::Fork(targets) => Some((targets[0], None)),
        State::Gap(_, next) => Some((*next, None)),
        State::Trusted(_, next) => Some((*next, Some("...".to_owned()))),
        State::Nonterminal {
            node, starts, next, ..
        } => {
            let start = starts.iter().find(|start| start.printed);
            Some((*next, start.map(|start| sample(automaton, *node, start))))
        }
    }
}

/// What a typical path prints before it reaches the state.
fn prefix(automaton: &Automaton<'_>, goal: StateId) -> Vec<String> {
    let mut came_from = vec![None; automaton.states.len()];
    let mut stack = vec![(automaton.start, automaton.start)];
    while let Some((state, from)) = stack.pop() {
        if came_from[state].is_some() {
            continue;
        }
        came_from[state] = Some(from);
        match &automaton.states[state] {
            State::Fork(targets) => {
                stack.extend(targets.iter().rev().map(|&target| (target, state)))
            }
            _ => stack.extend(typical(automaton, state).map(|(next, _)| (next, state))),
        }
    }
    let back = |&state: &StateId| came_from[state].filter(|_| state != automaton.start);
    let path = std::iter::successors(Some(goal), back).skip(1);
    let mut texts: Vec<_> = path
        .filter_map(|state| typical(automaton, state)?.1)
        .collect();
    texts.reverse();
    texts
}

/// A whole text that has this pair, with the tokens of `other` where those are narrower.
fn example(
    automaton: &Automaton<'_>,
    mut texts: Vec<String>,
    pair: TokenPair<'_>,
    other: TokenPair<'_>,
) -> String {
    let mut state = None;
    for (edge, other) in [(pair.first, other.first), (pair.second, other.second)] {
        let Some(edge) = edge else { break };
        let mut start = edge.start.clone();
        if let Some(other) =
            other.filter(|other| automaton.owner.includes(&start.token, &other.start.token))
        {
            start.token = other.start.token.clone();
        }
        texts.push(sample(automaton, edge.node, &start));
        state = Some(edge.next);
    }
    while let Some((next, text)) = state.and_then(|state| typical(automaton, state)) {
        texts.extend(text);
        state = Some(next);
    }
    let scope = automaton.owner.scope;
    let sigil = match scope.kind {
        OwnerKind::Op => "",
        OwnerKind::Type => "!",
        OwnerKind::Attribute => "#",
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
