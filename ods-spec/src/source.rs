//! The text of a spec, and how it is read from a file.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::limits::MAX_FILE_SIZE;
use crate::markdown::{self, Block};

/// The text of a spec, with the specs that it uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// The file name, for messages.
    pub name: String,
    /// The spec.
    pub text: String,
    /// The spec behind each `use`, by its path as [`used_paths`](crate::used_paths) gives it.
    pub uses: Vec<(String, Arc<Source>)>,
}

impl Source {
    /// A spec that uses no other.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source {
            name: name.into(),
            text: text.into(),
            uses: Vec::new(),
        }
    }

    /// The spec in this file, without those that it uses.
    ///
    /// # Errors
    ///
    /// Says why the file cannot be a spec.
    pub fn read(file: &Path) -> Result<Source, String> {
        let name = file.display().to_string();
        let file = File::open(file).map_err(|error| format!("cannot read {name}: {error}"))?;
        Source::read_from(&name, file)
    }

    /// The spec in this stream, which messages call `name`.
    ///
    /// # Errors
    ///
    /// Says why its bytes cannot be a spec.
    pub fn read_from(name: &str, input: impl Read) -> Result<Source, String> {
        let mut bytes = Vec::new();
        input
            .take(MAX_FILE_SIZE as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| format!("cannot read {name}: {error}"))?;
        if bytes.len() > MAX_FILE_SIZE {
            let limit = MAX_FILE_SIZE >> 20;
            return Err(format!(
                "{name} is larger than {limit} MiB, the limit for a spec"
            ));
        }
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Source::new(name, text)),
            Err(error) => {
                let valid =
                    String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
                let line = valid.matches('\n').count() + 1;
                let column = valid.chars().rev().take_while(|&c| c != '\n').count() + 1;
                Err(format!("{name}:{line}:{column}: a spec must be UTF-8"))
            }
        }
    }

    /// The code blocks of its doc comments that are marked `mlir`, each after the number of its first
    /// line. Spaces stand for the comment markers, so that columns are those of the spec.
    pub fn examples(&self) -> Vec<(usize, String)> {
        let lines: Vec<_> = self.text.trim_start_matches('\u{feff}').lines().collect();
        let (mut examples, mut first) = (Vec::new(), 1);
        for run in lines.chunk_by(|a, b| doc_text(a).is_some() == doc_text(b).is_some()) {
            let doc: Vec<_> = run.iter().map_while(|line| doc_text(line)).collect();
            for block in markdown::blocks(&doc.join("\n")) {
                if let Block::Fenced {
                    line,
                    opening,
                    code,
                    ..
                } = block
                    && opening.trim().trim_start_matches(['`', '~']).trim() == "mlir"
                {
                    let placed = code
                        .iter()
                        .zip(&run[line + 1..])
                        .map(|(code, whole)| " ".repeat(whole.len() - code.len()) + code + "\n");
                    examples.push((first + line + 1, placed.collect()));
                }
            }
            first += run.len();
        }
        examples
    }
}

/// What follows the marker, if the line is a doc comment.
fn doc_text(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let text = line
        .strip_prefix("///")
        .or_else(|| line.strip_prefix("//!"))?;
    Some(text.strip_prefix(' ').unwrap_or(text))
}
