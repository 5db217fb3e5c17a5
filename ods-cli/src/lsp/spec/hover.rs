//! Describes the name under the cursor.

use lsp_types::Hover;
use ods_spec::Source;

use super::builder;
use super::index::{Index, Site};
use super::manual::{self, Topic};
use super::places::Namespace;
use crate::doc::markdown::{Page, plain};
use crate::fmt::flat_head;
use crate::loader::Loader;
use crate::lsp::requests::Cursor;
use crate::specs;

/// The declaration and docs of a name, or what the manual says about a built-in one.
pub fn hover(at: Cursor<'_>) -> Option<Hover> {
    let sources = [super::source_of(at.workspace, at.document)];
    let index = Index::new(&sources);
    let site = index.name_at(at.offset)?;
    let token = index.token(site);
    let text = match index.resolve(site).first() {
        Some(&declared) => describe(&index, declared),
        None => {
            let outline = index.outline(site);
            let is_call = outline.text(site.token + 1) == "(" && outline.is_call(site.token + 1);
            describe_built_in(
                token.text,
                Topic::of(token.text, outline, site.token),
                is_call,
            )?
        }
    };
    Some(at.hover(token.start..token.end(), text))
}

/// The doc comment of the statement that has this token.
pub fn doc_comment(index: &Index<'_>, site: Site) -> String {
    let outline = index.outline(site);
    let statement = index.token(site).statement;
    let first =
        statement.map(|statement| &outline.tokens[outline.statements[statement].head.start]);
    let docs = first.into_iter().flat_map(|first| &first.comments);
    Vec::from_iter(docs.filter_map(|comment| comment.doc())).join("\n")
}

/// A declaration as Markdown. An op also has a sample and its builder, if its spec has no error.
pub fn describe(index: &Index<'_>, site: Site) -> String {
    let mut page = Page::default();
    if let Some(statement) = index.token(site).statement {
        page.fenced("ods", &flat_head(index.outline(site), statement));
    }
    let namespace = index
        .declaration(site)
        .map(|declaration| declaration.namespace);
    if namespace.is_some_and(|namespace| namespace != Namespace::Parameter) {
        page.doc(&doc_comment(index, site));
    }
    if namespace == Some(Namespace::Op)
        && let Ok(dialect) = ods_spec::check(index.source(site))
        && let Some(op) = dialect
            .ops
            .iter()
            .find(|op| op.name == index.token(site).text)
    {
        let name = format!("{}.{}", dialect.name, op.mnemonic);
        if let Some(sample) = sample(index.source(site), &name) {
            page.block("Prints as:");
            page.fenced("mlir", &sample);
        }
        page.block("In Rust:");
        page.fenced("rust", &builder::signature(op));
    }
    page.finish()
}

fn sample(source: &Source, op: &str) -> Option<String> {
    // A shipped dialect has its hooks, which only valid instances pass.
    let own = std::slice::from_ref(source);
    let own = if specs::is_shipped(source) { &[] } else { own };
    let mut loader = Loader::making_room_for(own);
    loader.load(own).ok()?;
    ods_ir::testing::sample_op(op, &loader.context)
}

fn describe_built_in(word: &str, topic: Topic, is_call: bool) -> Option<String> {
    let mut page = Page::default();
    // A row of the manual may be about a whole family, so the checker says what this one means.
    let probe = Source::new("", format!("dialect d; constraint C_ = {word};"));
    if let Ok(dialect) = ods_spec::check(&probe)
        && let [constraint] = &dialect.constraints[..]
        && constraint.hook.is_none()
    {
        page.block(format!("`{word}`: {}", plain(&constraint.description)));
    }
    page.block(manual::describe(word, topic, is_call)?);
    Some(page.finish())
}
