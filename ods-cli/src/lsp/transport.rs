//! Moves messages over standard input and output.
//!
//! Invariant: only the end of the input ends the stream. `lsp-server`'s own reader would end it at
//! the first message that is malformed.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// A message, or the body that is none.
pub type Incoming = Result<Message, Vec<u8>>;

/// Reads on a thread of its own, so that the server can see whether more edits are waiting.
pub fn listen() -> io::Result<Receiver<Incoming>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        while let Ok(Some(body)) = read_body(&mut io::stdin().lock()) {
            if sender
                .send(serde_json::from_slice(&body).map_err(|_| body))
                .is_err()
            {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// Skips whatever comes before the next `Content-Length`.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
    }
}

/// A client that has gone closes the input too, which ends the server.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

/// Answers a body that is no message. Its id may be null, which a [`Message`] cannot say.
pub fn refuse(body: &[u8]) {
    let (id, code, message) = match serde_json::from_slice::<Value>(body) {
        Ok(value) => (
            value["id"].clone(),
            ErrorCode::InvalidRequest,
            "this is no request".to_owned(),
        ),
        Err(error) => (Value::Null, ErrorCode::ParseError, error.to_string()),
    };
    let error = json!({ "code": code as i32, "message": message });
    let body = json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string();
    let mut output = io::stdout().lock();
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len());
    let _ = output.flush();
}
