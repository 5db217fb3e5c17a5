//! Hands each request about a document to the code for its language.

use lsp_server::ErrorCode;
use lsp_types::request::{self, Request};
use lsp_types::{
    CompletionResponse, DocumentSymbolResponse, GotoDefinitionResponse, Hover, HoverContents,
    MarkupContent, MarkupKind, TextDocumentPositionParams, Uri,
};
use serde_json::Value;

use super::positions::Lines;
use super::workspace::{Document, Workspace};
use super::{mlir, problems, spec};

/// Why a request has no result.
pub type Refusal = (ErrorCode, String);

/// A place in an open document.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Document,
    pub offset: usize,
}

impl Cursor<'_> {
    /// A hover over these offsets of the document.
    pub fn hover(&self, offsets: std::ops::Range<usize>, markdown: String) -> Hover {
        Hover {
            contents: HoverContents::Markup(MarkupContent {
                kind: MarkupKind::Markdown,
                value: markdown,
            }),
            range: Some(Lines::new(&self.document.text).range(offsets)),
        }
    }
}

fn run<R: Request>(
    params: Value,
    answer: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Result<Value, Refusal> {
    let params = serde_json::from_value(params)
        .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    let result = answer(params).map_err(|message| (ErrorCode::RequestFailed, message))?;
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

/// A request about a document that is not open has the result `null`.
pub fn answer(workspace: &Workspace, method: &str, params: Value) -> Result<Value, Refusal> {
    let document = |uri: &Uri| workspace.documents.get(&workspace.name_of(uri));
    let spec = |uri: &Uri| document(uri).filter(|document| document.is_spec);
    let cursor = |at: &TextDocumentPositionParams| {
        document(&at.text_document.uri).map(|document| Cursor {
            workspace,
            document,
            offset: Lines::new(&document.text).offset(at.position),
        })
    };
    let in_spec = |at: &TextDocumentPositionParams| cursor(at).filter(|at| at.document.is_spec);
    match method {
        request::GotoDefinition::METHOD => run::<request::GotoDefinition>(params, |params| {
            let found = cursor(&params.text_document_position_params).and_then(|at| {
                if at.document.is_spec {
                    spec::definition(at)
                } else {
                    mlir::definition(at)
                }
            });
            Ok(found
                .filter(|found| !found.is_empty())
                .map(GotoDefinitionResponse::Array))
        }),
        request::HoverRequest::METHOD => run::<request::HoverRequest>(params, |params| {
            Ok(
                cursor(&params.text_document_position_params).and_then(|at| {
                    if at.document.is_spec {
                        spec::hover(at)
                    } else {
                        mlir::hover(at)
                    }
                }),
            )
        }),
        request::References::METHOD => run::<request::References>(params, |params| {
            let at = in_spec(&params.text_document_position);
            Ok(at.and_then(|at| spec::references(at, params.context.include_declaration)))
        }),
        request::PrepareRenameRequest::METHOD => {
            run::<request::PrepareRenameRequest>(params, |params| {
                in_spec(&params).map(spec::prepare_rename).transpose()
            })
        }
        request::Rename::METHOD => run::<request::Rename>(params, |params| {
            let at = in_spec(&params.text_document_position);
            at.map(|at| spec::rename(at, &params.new_name)).transpose()
        }),
        request::Completion::METHOD => run::<request::Completion>(params, |params| {
            let items = in_spec(&params.text_document_position).and_then(spec::completions);
            Ok(items.map(CompletionResponse::Array))
        }),
        request::CodeActionRequest::METHOD => run::<request::CodeActionRequest>(params, |params| {
            let document = document(&params.text_document.uri);
            Ok(document.map(|document| problems::quick_fixes(document, params.range)))
        }),
        request::DocumentSymbolRequest::METHOD => {
            run::<request::DocumentSymbolRequest>(params, |params| {
                let symbols = spec(&params.text_document.uri).map(spec::symbols);
                Ok(symbols.map(DocumentSymbolResponse::Nested))
            })
        }
        request::Formatting::METHOD => run::<request::Formatting>(params, |params| {
            Ok(spec(&params.text_document.uri).and_then(spec::formatting))
        }),
        _ => Err((
            ErrorCode::MethodNotFound,
            format!("ods does not know `{method}`"),
        )),
    }
}
