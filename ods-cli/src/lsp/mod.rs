//! The language server, for specs and for IR.
//!
//! It keeps only the texts. Each answer is worked out anew from them, which takes milliseconds.
//!
//! Invariant: it ends only on `exit` or at the end of its input, and every request gets an answer,
//! after the diagnostics of the edits before it.

mod mlir;
mod positions;
mod problems;
mod requests;
mod spec;
mod transport;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::{DiagnosticSeverity, PublishDiagnosticsParams, Range, Uri, WorkspaceFolder};
use serde_json::{Value, json};

use self::problems::Problem;
use self::transport::send;
use self::workspace::{Workspace, path_of};

/// What the client hears of a panic, in a build that can catch one.
const BUG: &str = "ods has a bug";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    phase: Phase,
    workspace: Workspace,
    /// Whether the client can be asked to watch files.
    can_watch: bool,
}

/// Serves one client. As the protocol asks, it fails if that did not say `shutdown`.
pub fn serve() -> ExitCode {
    let Ok(incoming) = transport::listen() else {
        return ExitCode::FAILURE;
    };
    let mut server = Server {
        phase: Phase::Starting,
        workspace: Workspace::new(),
        can_watch: false,
    };
    loop {
        // Edits that are already waiting are checked together.
        let next = incoming.try_recv().or_else(|_| {
            server.publish();
            incoming.recv()
        });
        match next {
            Ok(Ok(Message::Request(request))) => send(server.answer(request)),
            Ok(Ok(Message::Notification(notice))) if notice.method == "exit" => break,
            Ok(Ok(Message::Notification(notice))) => _ = server.hear(notice),
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(body)) => transport::refuse(&body),
            Err(_) => break,
        }
    }
    match server.phase {
        Phase::ShutDown => ExitCode::SUCCESS,
        Phase::Starting | Phase::Running => ExitCode::FAILURE,
    }
}

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "completionProvider": { "triggerCharacters": ["$", ".", "<"] },
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

fn parameters<N: notice::Notification>(params: Value) -> Option<N::Params> {
    serde_json::from_value(params).ok()
}

fn send_diagnostics(uri: Uri, problems: &[Problem], version: Option<i32>) {
    let diagnostics = problems.iter().map(|problem| problem.diagnostic.clone());
    let params = PublishDiagnosticsParams::new(uri, diagnostics.collect(), version);
    send(Notification::new(
        notice::PublishDiagnostics::METHOD.to_owned(),
        params,
    ));
}

impl Server {
    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        self.publish();
        let refuse = |code, message: &str| Err((code, message.to_owned()));
        let outcome = match (self.phase, &*method) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Phase::Running, "initialize") => {
                refuse(ErrorCode::InvalidRequest, "it has been initialized")
            }
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Running, _) => {
                let answer = || requests::answer(&self.workspace, &method, params);
                catch_unwind(AssertUnwindSafe(answer))
                    .unwrap_or_else(|_| refuse(ErrorCode::InternalError, BUG))
            }
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "it has been shut down"),
        };
        match outcome {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    /// Takes what it understands of the parameters, since clients differ in the rest.
    fn initialize(&mut self, params: &Value) -> Value {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders
            .map(|folder| &folder["uri"])
            .chain([&params["rootUri"]]);
        let paths = uris.filter_map(|uri| path_of(&uri.as_str()?.parse().ok()?));
        self.workspace.projects_mut().folders = paths.collect();
        let watching = &params["capabilities"]["workspace"]["didChangeWatchedFiles"];
        (self.phase, self.can_watch) = (Phase::Running, watching["dynamicRegistration"] == true);
        json!({
            "capabilities": capabilities(),
            "serverInfo": { "name": "ods", "version": env!("CARGO_PKG_VERSION") },
        })
    }

    /// `None` if the notification is unknown, malformed or out of turn. Nobody can be told.
    fn hear(&mut self, Notification { method, params }: Notification) -> Option<()> {
        let workspace = (self.phase == Phase::Running).then_some(&mut self.workspace)?;
        match &*method {
            notice::Initialized::METHOD if self.can_watch => watch_files(),
            notice::DidOpenTextDocument::METHOD => {
                workspace.open(parameters::<notice::DidOpenTextDocument>(params)?.text_document);
            }
            notice::DidChangeTextDocument::METHOD => {
                let params = parameters::<notice::DidChangeTextDocument>(params)?;
                let document = params.text_document;
                workspace.edit(&document.uri, document.version, params.content_changes);
            }
            notice::DidCloseTextDocument::METHOD => {
                let uri = parameters::<notice::DidCloseTextDocument>(params)?
                    .text_document
                    .uri;
                workspace.close(&uri);
                send_diagnostics(uri, &[], None);
            }
            notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => {
                workspace.projects_mut().forget();
            }
            notice::DidChangeWorkspaceFolders::METHOD => {
                let event = parameters::<notice::DidChangeWorkspaceFolders>(params)?.event;
                let path = |folder: &WorkspaceFolder| path_of(&folder.uri);
                let removed = Vec::from_iter(event.removed.iter().filter_map(path));
                let projects = workspace.projects_mut();
                projects.folders.retain(|folder| !removed.contains(folder));
                projects.folders.extend(event.added.iter().filter_map(path));
                projects.forget();
            }
            _ => return None,
        }
        Some(())
    }

    /// Checks the documents that were edited, and then those that a changed spec may bear on.
    fn publish(&mut self) {
        let workspace = &mut self.workspace;
        let specs_changed = std::mem::take(&mut workspace.specs_changed);
        let stale = workspace.documents.values();
        let stale = stale.filter(|document| specs_changed || document.problems.is_none());
        let mut stale = Vec::from_iter(stale.map(|it| (it.problems.is_some(), it.name.clone())));
        stale.sort();
        for (_, name) in stale {
            let document = &workspace.documents[&name];
            let check = if document.is_spec {
                spec::problems
            } else {
                mlir::problems
            };
            let problems = catch_unwind(AssertUnwindSafe(|| check(workspace, document)));
            let problems = problems.unwrap_or_else(|_| {
                vec![Problem::new(
                    DiagnosticSeverity::ERROR,
                    Range::default(),
                    BUG.to_owned(),
                )]
            });
            if document.problems.as_ref() != Some(&problems) {
                send_diagnostics(document.uri.clone(), &problems, Some(document.version));
            }
            if let Some(document) = workspace.documents.get_mut(&name) {
                document.problems = Some(problems);
            }
        }
    }
}

/// Asks to hear of the files that decide what a `use` or an op's name means.
fn watch_files() {
    let watchers =
        ["**/*.ods", "**/*.rs", "**/Cargo.toml"].map(|glob| json!({ "globPattern": glob }));
    let registration = json!({
        "id": "files",
        "method": notice::DidChangeWatchedFiles::METHOD,
        "registerOptions": { "watchers": watchers },
    });
    let params = json!({ "registrations": [registration] });
    send(Request::new(
        0.into(),
        "client/registerCapability".to_owned(),
        params,
    ));
}
