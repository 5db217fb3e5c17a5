//! Lists the items of a spec with their members, for an editor's outline.

use lsp_types::{DocumentSymbol, SymbolKind};

use super::places::{self, Namespace};
use crate::fmt::flat_head;
use crate::lsp::positions::Lines;
use crate::lsp::workspace::Document;
use crate::outline::Outline;

/// The outline of a spec.
pub fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    let (outline, lines) = (Outline::of(&document.text), Lines::new(&document.text));
    outline
        .items()
        .filter_map(|item| symbol(&outline, &lines, item))
        .collect()
}

fn kind(keyword: &str, namespace: Namespace) -> SymbolKind {
    match namespace {
        Namespace::Dialect => SymbolKind::NAMESPACE,
        Namespace::Op => SymbolKind::CLASS,
        Namespace::Trait => SymbolKind::INTERFACE,
        Namespace::Constraint if matches!(keyword, "enum" | "flags") => SymbolKind::ENUM,
        Namespace::Constraint if keyword == "constraint" => SymbolKind::CONSTANT,
        Namespace::Constraint => SymbolKind::STRUCT,
        Namespace::Other if matches!(keyword, "pass" | "conversion") => SymbolKind::MODULE,
        Namespace::Other if keyword == "resource" => SymbolKind::OBJECT,
        Namespace::Syntax | Namespace::Other => SymbolKind::FUNCTION,
        Namespace::Case => SymbolKind::ENUM_MEMBER,
        Namespace::Field => SymbolKind::FIELD,
        Namespace::Variable | Namespace::Parameter => SymbolKind::TYPE_PARAMETER,
    }
}

#[allow(
    deprecated,
    reason = "the struct has no default for its field `deprecated`"
)]
fn symbol(outline: &Outline<'_>, lines: &Lines<'_>, statement: usize) -> Option<DocumentSymbol> {
    let (own, keyword) = (&outline.statements[statement], outline.keyword(statement));
    let is_rule = keyword == "for" || outline.rule_of(statement) == Some(statement);
    let (token, name, kind) = if is_rule {
        let head = flat_head(outline, statement);
        let end = if keyword == "for" { " in " } else { " =>" };
        let name = head.split(end).next()?.to_owned();
        (own.head.start, name, SymbolKind::OPERATOR)
    } else {
        let &(token, namespace) = places::declarations(outline, statement).first()?;
        (
            token,
            outline.text(token).to_owned(),
            kind(keyword, namespace),
        )
    };
    let (tokens, children) = (&outline.tokens, own.children.iter());
    let children = Vec::from_iter(children.filter_map(|&child| symbol(outline, lines, child)));
    Some(DocumentSymbol {
        name,
        detail: (token > own.head.start).then(|| keyword.to_owned()),
        kind,
        tags: None,
        deprecated: None,
        range: lines.range(tokens[own.head.start].start..tokens[own.end - 1].end()),
        selection_range: lines.range(tokens[token].start..tokens[token].end()),
        children: (!children.is_empty()).then_some(children),
    })
}
