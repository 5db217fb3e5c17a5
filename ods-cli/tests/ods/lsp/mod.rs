//! `ods lsp`. In a piece of text, `¦` is the cursor.

mod client;
mod ir;
mod protocol;
mod specs;

use std::ops::Range;

use lsp_server::ResponseError;
use serde_json::{Value, json};
use tempfile::TempDir;

use self::client::{Client, position};
use crate::folder_with;

/// A server on a new folder with these files, of which the first is open.
fn editing(files: &[(&str, &str)]) -> (TempDir, Client) {
    let folder = folder_with(files);
    let mut client = Client::start(folder.path());
    client.open(files[0].0, files[0].1);
    (folder, client)
}

fn offsets(text: &str, range: &Value) -> Range<usize> {
    let offset = |at: &Value| {
        let line = at["line"].as_u64().unwrap() as usize;
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units = text[start..].encode_utf16();
        let before = Vec::from_iter(units.take(at["character"].as_u64().unwrap() as usize));
        start + String::from_utf16(&before).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}

/// The line that has a range, with the range in `«»`.
fn marked(text: &str, range: &Value) -> String {
    let Range { start, end } = offsets(text, range);
    let before = text[..start].rsplit('\n').next().unwrap().trim_start();
    let after = text[end..].lines().next().unwrap_or_default();
    format!("{before}«{}»{after}", &text[start..end])
}

/// The text after the edits.
fn applied(text: &str, edits: &Value) -> String {
    let mut new = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        new.replace_range(
            offsets(text, &edit["range"]),
            edit["newText"].as_str().unwrap(),
        );
    }
    new
}

impl Client {
    /// A request at the cursor, which is in the first such piece of the document.
    fn ask(
        &mut self,
        what: &str,
        file: &str,
        piece: &str,
        mut params: Value,
    ) -> Result<Value, ResponseError> {
        let text = &self.texts[file];
        let start = text
            .find(&piece.replace('¦', ""))
            .unwrap_or_else(|| panic!("no `{piece}`"));
        params["position"] = position(text, start + piece.find('¦').unwrap());
        params["textDocument"] = json!({ "uri": self.uri(file) });
        self.request(&format!("textDocument/{what}"), params)
    }

    /// The text behind a URI, as the editor would show it.
    fn text_of(&self, uri: &str) -> String {
        let open = self.texts.iter().find(|(file, _)| self.uri(file) == uri);
        let path = percent_encoding::percent_decode_str(&uri[7 + usize::from(cfg!(windows))..]);
        let read = || std::fs::read_to_string(&*path.decode_utf8_lossy()).unwrap();
        open.map_or_else(read, |(_, text)| text.clone())
    }

    /// Each location as its file's name and its marked line.
    fn shown(&self, locations: &Value) -> Vec<String> {
        let show = |location: &Value| {
            let uri = location["uri"].as_str().unwrap();
            let file = uri.rsplit('/').next().unwrap();
            format!("{file}: {}", marked(&self.text_of(uri), &location["range"]))
        };
        locations
            .as_array()
            .into_iter()
            .flatten()
            .map(show)
            .collect()
    }

    fn definition(&mut self, file: &str, piece: &str) -> String {
        let found = self.ask("definition", file, piece, json!({})).unwrap();
        self.shown(&found).join("\n")
    }

    fn hover(&mut self, file: &str, piece: &str) -> String {
        let found = self.ask("hover", file, piece, json!({})).unwrap();
        found["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// Each diagnostic as its severity, its marked line and the first line of its message.
    fn problems(&mut self, file: &str) -> Vec<String> {
        let diagnostics = self.diagnostics(file);
        let show = |found: &Value| {
            let severity =
                ["error", "warning", "info"][found["severity"].as_u64().unwrap() as usize - 1];
            let message = found["message"].as_str().unwrap().lines().next().unwrap();
            format!(
                "{severity}: {}: {message}",
                marked(&self.texts[file], &found["range"])
            )
        };
        diagnostics.iter().map(show).collect()
    }

    /// The document after the quick fix of its first diagnostic.
    fn quickly_fixed(&mut self, file: &str) -> String {
        let (uri, first) = (self.uri(file), self.diagnostics(file).remove(0));
        let context = json!({ "diagnostics": [first] });
        let params =
            json!({ "textDocument": { "uri": uri }, "range": first["range"], "context": context });
        let actions = self.request("textDocument/codeAction", params).unwrap();
        assert_eq!(actions[0]["kind"], "quickfix", "{first}");
        applied(&self.texts[file], &actions[0]["edit"]["changes"][uri])
    }
}
