//! The body of a dialect's type or attribute: how it starts and ends when another format prints
//! it without its name, and whether its brackets match.
//!
//! Invariant: a body is worked out from its definition's syntax, so the order of items is free.
//! One that contains itself, or lies too deep, is taken to start with any token.

use super::automaton::Automaton;
use super::first::{Continuation, Nonterminal};
use crate::format::build::build;
use crate::format::build::spelling::member_test;
use crate::format::owner::Owner;
use crate::format::tree::{ROOT, RunId, Tree, distinct, literal};
use crate::model::{AttributeTest, Element, Link, Spelling, Token};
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

fn is_one_parameter(format: &ast::Branch) -> bool {
    matches!(&format.elements[..], [only] if matches!(only.kind, ElementKind::Variable(_)))
}

/// The nonterminal of the item's body, or with `inner` of what is between its outer `<` and `>`.
fn nonterminal(owner: &Owner<'_>, item: Link, inner: bool) -> Nonterminal {
    let Some(definition) = owner.scope.definition(item) else {
        return Nonterminal::default();
    };
    let Some(format) = &definition.format else {
        return Nonterminal::spelled(owner, &AttributeTest::Any, &Spelling::Verbatim);
    };
    if owner.is_nested() && !inner && is_bracketed(format) {
        return Nonterminal::opening(Token::literal("<"));
    }
    if owner.nesting.len() == MAX_DEPTH || owner.nesting.contains(&item) {
        let mut unknown = Nonterminal::opening(Token::Any);
        unknown.add(Token::Any, None, true);
        return unknown;
    }
    let nested = owner.nested(item, definition);
    let mut tree = build(&nested, &mut Sink::default(), format);
    if !tree.is_resolved() {
        return Nonterminal::default();
    }
    if inner && is_bracketed(format) {
        let nodes = &mut tree.runs[ROOT].nodes;
        nodes.pop();
        nodes.remove(0);
    }
    crate::format::spacing::place(&mut tree, false);
    Automaton::new(&nested, &tree, &[]).nonterminal()
}

/// Whether the item has a body that cannot be mistaken for its full form, which starts with `sigil`.
pub(crate) fn can_strip(owner: &Owner<'_>, item: Link, sigil: &Token) -> bool {
    owner.scope.definition(item).is_some_and(|definition| {
        let starts_apart = || {
            let starts = nonterminal(owner, item, false).starts;
            let mut printed = starts.iter().filter(|start| start.printed).peekable();
            printed.peek().is_some() && printed.all(|start| !owner.overlap(&start.token, sigil))
        };
        !definition.has_trailing_type()
            && (definition.format.as_ref().is_some_and(is_bracketed) || starts_apart())
    })
}

pub(crate) fn has_inner(owner: &Owner<'_>, item: Link) -> bool {
    owner.scope.definition(item).is_none_or(|definition| {
        let format = definition.format.as_ref();
        !definition.has_trailing_type()
            && format.is_some_and(|format| is_bracketed(format) || is_one_parameter(format))
    })
}

pub(crate) fn inner(owner: &Owner<'_>, item: Link) -> Nonterminal {
    nonterminal(owner, item, true)
}

/// The item's body, or its full form, which starts with `sigil` and stands for an empty body.
pub(crate) fn stripped(owner: &Owner<'_>, item: Link, sigil: Token) -> Nonterminal {
    let mut nonterminal = nonterminal(owner, item, false);
    let printed = nonterminal.optional.take().is_some();
    if printed {
        nonterminal
            .continuations
            .push((Continuation::Body, Token::literal("<"), None));
    }
    // An opaque attribute's body is empty only if it was written so.
    let opaque = owner
        .scope
        .definition(item)
        .is_some_and(|found| found.format.is_none());
    if printed && sigil == Token::Hash && !opaque {
        nonterminal
            .continuations
            .push((Continuation::Type, Token::literal(":"), None));
    }
    nonterminal.add(sigil, None, printed);
    nonterminal
}

/// Whether the parameter, or each member if it is a list, would read a `,` that follows it.
pub(crate) fn takes_comma(owner: &Owner<'_>, parameter: usize, spelling: &Spelling) -> bool {
    let mut test = &owner.attributes[parameter].constraint.test;
    if owner.is_list(parameter) {
        test = member_test(test);
    }
    !owner.is_nested()
        && Nonterminal::spelled(owner, test, spelling)
            .continuations
            .iter()
            .any(|taken| taken.1 == Token::literal(","))
}

/// Whether the parameter is a list whose members could be taken for each other or for the next
/// entry of a `struct`, or that can be both empty and absent.
pub(crate) fn needs_brackets(owner: &Owner<'_>, parameter: usize, spelling: &Spelling) -> bool {
    if owner.is_nested() || !owner.is_list(parameter) {
        return false;
    }
    let list = &owner.attributes[parameter];
    let test = member_test(&list.constraint.test);
    let member = Nonterminal::spelled(owner, test, spelling);
    list.optional
        || list.default.is_some()
        || member.optional.is_some()
        || (member.starts.iter()).any(|start| start.second == Some(Token::literal("=")))
}

/// Refuses a body whose brackets do not match, since MLIR finds the end of a body by them.
pub(crate) fn check_brackets(sink: &mut Sink, tree: &Tree) {
    let mut open = Vec::new();
    let fault = match brackets(tree, ROOT, &mut open) {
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
    tree: &'d Tree,
    run: RunId,
    open: &mut Vec<(&'d str, Span)>,
) -> Result<(), (Span, String)> {
    const PAIRS: [(&str, &str); 4] = [("<", ">"), ("(", ")"), ("[", "]"), ("{", "}")];
    for &node in &tree.runs[run].nodes {
        let node = &tree.nodes[node];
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
            brackets(tree, child, &mut own)?;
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
