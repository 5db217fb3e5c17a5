//! An editor, as far as the tests need one. It talks to the real binary.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    input: ChildStdin,
    pub output: BufReader<ChildStdout>,
    root: PathBuf,
    last_id: i32,
    /// The text of each open document.
    pub texts: HashMap<String, String>,
    /// The last diagnostics of each URI.
    published: HashMap<String, Vec<Value>>,
}

impl Client {
    /// Starts a server, and says nothing yet.
    pub fn spawn(root: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ods"));
        command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        Self {
            input: server.stdin.take().unwrap(),
            output: BufReader::new(server.stdout.take().unwrap()),
            server,
            root: root.to_owned(),
            last_id: 0,
            texts: HashMap::new(),
            published: HashMap::new(),
        }
    }

    /// Starts a server on a folder.
    pub fn start(root: &Path) -> Self {
        let mut client = Self::spawn(root);
        let params = json!({ "rootUri": client.uri(""), "capabilities": {} });
        client.request("initialize", params).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, file: &str) -> String {
        let path = self
            .root
            .join(file)
            .display()
            .to_string()
            .replace('\\', "/");
        format!(
            "file:///{}",
            path.trim_start_matches('/').replace(' ', "%20")
        )
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.to_owned(), params));
        message.write(&mut self.input).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.last_id += 1;
        let request = Request::new(self.last_id.into(), method.to_owned(), params);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            match Message::read(&mut self.output)
                .unwrap()
                .expect("the server runs")
            {
                Message::Response(response) => {
                    assert_eq!(response.id, self.last_id.into());
                    return response.response_result;
                }
                Message::Notification(Notification { params, .. }) => {
                    let (uri, list) = (params["uri"].as_str(), params["diagnostics"].as_array());
                    self.published
                        .insert(uri.unwrap().to_owned(), list.unwrap().clone());
                }
                Message::Request(_) => {}
            }
        }
    }

    pub fn open(&mut self, file: &str, text: &str) {
        let language = file.rsplit('.').next();
        let item =
            json!({ "uri": self.uri(file), "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.texts.insert(file.to_owned(), text.to_owned());
    }

    /// Replaces the first `old` of an open document, and sends only that change.
    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let text = &self.texts[file];
        let start = text.find(old).unwrap_or_else(|| panic!("no `{old}`"));
        let range =
            json!({ "start": position(text, start), "end": position(text, start + old.len()) });
        self.texts
            .insert(file.to_owned(), text.replacen(old, new, 1));
        let document = json!({ "uri": self.uri(file), "version": 2 });
        let changes = json!([{ "range": range, "text": new }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    /// The diagnostics of a document, after all edits so far.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        self.request("test/unknown", json!({})).unwrap_err();
        self.published[&self.uri(file)].clone()
    }

    /// Says `exit`, and gives the status.
    pub fn exit(&mut self) -> i32 {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let exit = Message::from(Notification::new("exit".to_owned(), ()));
        let _ = exit.write(&mut self.input);
        let _ = std::io::copy(&mut self.output, &mut std::io::sink());
        let _ = self.server.wait();
    }
}

/// The line of an offset, and its column in UTF-16.
pub fn position(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({ "line": before.matches('\n').count(), "character": column })
}
