//! The body of a dialect's type or attribute: how it starts and ends when another format prints
//! it without its name, and whether its brackets match.
//!
//! Invariant: a body is worked out from its definition's syntax, so the order of items is free.
//! One that contains itself, or lies too deep, is taken to start with any token.

use super::draft::{Draft, ROOT, RunId, distinct, literal};
use super::graph::Graph;
use super::lower::lower;
use super::subject::Subject;
use super::tokens::{Appetite, Phrase, mark, overlap};
use crate::model::{AttributeTest, Element, ItemRef, Spelling, Token};
use crate::sink::Sink;
use crate::syntax::ast::{self, ElementKind, Span};

/// How many definitions deep the start and the end of a body are followed.
const MAX_DEPTH: usize = 3;

fn text(element: Option<&ast::Element>) -> Option<&str> {
    match &element?.kind {
        ElementKind::Literal(text) => Some(text),
        _ => None,
    }
}

fn is_bracketed(format: &ast::Branch) -> bool {
    text(format.elements.first()) == Some("<") && text(format.elements.last()) == Some(">")
}

/// The phrase of the item's body, or with `inner` of what is between its outer `<` and `>`.
fn phrase(subject: &Subject<'_>, item: &ItemRef, inner: bool) -> Phrase {
    let Some(definition) = subject.scope.definition(item) else {
        return Phrase::default();
    };
    let Some(format) = &definition.format else {
        return Phrase::spelled(subject, &AttributeTest::Any, &Spelling::Verbatim);
    };
    if subject.is_nested() && !inner && is_bracketed(format) {
        return Phrase::opening(mark("<"));
    }
    if subject.nesting.len() == MAX_DEPTH || subject.nesting.contains(item) {
        let mut unknown = Phrase::opening(Token::Any);
        unknown.add(Token::Any, None, true);
        return unknown;
    }
    let nested = subject.nested(item, definition);
    let Some(mut draft) = lower(&nested, &mut Sink::default(), format) else {
        return Phrase::default();
    };
    if inner {
        let nodes = &mut draft.runs[ROOT].nodes;
        nodes.pop();
        nodes.remove(0);
    }
    Graph::new(&nested, &draft, &[]).phrase()
}

/// Whether the item has a body that cannot be mistaken for its full form, which starts with `sigil`.
pub(super) fn can_strip(subject: &Subject<'_>, item: &ItemRef, sigil: &Token) -> bool {
    subject.scope.definition(item).is_some_and(|definition| {
        let starts_apart = || {
            let starts = phrase(subject, item, false).starts;
            let mut printed = starts.iter().filter(|start| start.printed).peekable();
            printed.peek().is_some() && printed.all(|start| !overlap(&start.token, sigil))
        };
        definition.self_type.is_none()
            && (definition.format.as_ref().is_some_and(is_bracketed) || starts_apart())
    })
}

pub(super) fn has_inner(subject: &Subject<'_>, item: &ItemRef) -> bool {
    subject.scope.definition(item).is_none_or(|definition| {
        definition.self_type.is_none() && definition.format.as_ref().is_some_and(is_bracketed)
    })
}

pub(super) fn inner(subject: &Subject<'_>, item: &ItemRef) -> Phrase {
    phrase(subject, item, true)
}

/// The item's body, or its full form, which starts with `sigil` and stands for an empty body.
pub(super) fn stripped(subject: &Subject<'_>, item: &ItemRef, sigil: Token) -> Phrase {
    let mut phrase = phrase(subject, item, false);
    let printed = phrase.optional.take().is_some();
    if printed {
        phrase.appetites.push((Appetite::Body, mark("<"), None));
    }
    // An opaque attribute's body is empty only if it was written so.
    let opaque = subject
        .scope
        .definition(item)
        .is_some_and(|found| found.format.is_none());
    if printed && sigil == Token::Hash && !opaque {
        phrase.appetites.push((Appetite::Type, mark(":"), None));
    }
    phrase.add(sigil, None, printed);
    phrase
}

/// Whether the parameter, spelled so, would read a `,` that follows it.
pub(super) fn takes_comma(subject: &Subject<'_>, parameter: usize, spelling: &Spelling) -> bool {
    let test = &subject.attributes[parameter].constraint.test;
    !subject.is_nested()
        && !subject.is_list(parameter)
        && Phrase::spelled(subject, test, spelling)
            .appetites
            .iter()
            .any(|taken| taken.1 == mark(","))
}

/// Whether the parameter is a list whose members could be taken for each other or for the next
/// entry of a `struct`, or that can be both empty and absent.
pub(super) fn needs_brackets(subject: &Subject<'_>, parameter: usize, spelling: &Spelling) -> bool {
    if subject.is_nested() || !subject.is_list(parameter) {
        return false;
    }
    let list = &subject.attributes[parameter];
    let test = super::spelling::member_test(&list.constraint.test);
    let member = Phrase::spelled(subject, test, spelling);
    list.optional
        || list.default.is_some()
        || member.optional.is_some()
        || member.appetites.iter().any(|taken| taken.1 == mark(","))
        || (member.starts.iter()).any(|start| start.second == Some(mark("=")))
}

/// Refuses a body whose brackets do not match, since MLIR finds the end of a body by them.
pub(super) fn check_brackets(sink: &mut Sink, draft: &Draft) {
    let mut open = Vec::new();
    let fault = match brackets(draft, ROOT, &mut open) {
        Err(fault) => Some(fault),
        Ok(()) => open
            .pop()
            .map(|(bracket, span)| (span, format!("this `{bracket}` is never closed"))),
    };
    if let Some((span, message)) = fault {
        sink.error(span, message)
            .help("the text of a type or attribute ends where its brackets balance");
    }
}

fn brackets<'d>(
    draft: &'d Draft,
    run: RunId,
    open: &mut Vec<(&'d str, Span)>,
) -> Result<(), (Span, String)> {
    const PAIRS: [(&str, &str); 4] = [("<", ">"), ("(", ")"), ("[", "]"), ("{", "}")];
    for &node in &draft.runs[run].nodes {
        let node = &draft.nodes[node];
        if let Some(text) = literal(&node.element) {
            if PAIRS.iter().any(|pair| pair.0 == text) {
                open.push((text, node.span));
            } else if let Some((opening, _)) = PAIRS.iter().find(|pair| pair.1 == text)
                && open.pop().is_none_or(|(last, _)| last != *opening)
            {
                return Err((node.span, format!("this `{text}` closes no `{opening}`")));
            }
        }
        if node.children.is_empty() {
            continue;
        }
        let mut outcomes = Vec::new();
        if !matches!(node.element, Element::Choice { .. }) {
            outcomes.push(open.clone());
        }
        for &child in &node.children {
            let mut own = open.clone();
            brackets(draft, child, &mut own)?;
            outcomes.push(own);
        }
        let texts =
            |open: &Vec<(&'d str, Span)>| open.iter().map(|last| last.0).collect::<Vec<_>>();
        if distinct(outcomes.iter().map(texts)).len() > 1 {
            return Err((
                node.span,
                "the paths through this leave different brackets open".to_owned(),
            ));
        }
        *open = outcomes.swap_remove(0);
    }
    Ok(())
}
