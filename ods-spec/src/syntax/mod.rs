//! Reads the text of a spec into a syntax tree.
//!
//! Invariant: any text gives a tree. What cannot be read is reported, and then left out or marked
//! as an error, so that the checker can go on without saying more about it.

pub(crate) mod ast;
mod display;
mod expressions;
mod faults;
mod items;
pub(crate) mod rule_ast;
mod rules;
mod scan;
mod shape;
mod statements;
pub(crate) mod words;

use ast::Span;
use grammar::{Grammar, Rule};
use pest::Parser;
use pest::iterators::Pair;
pub(crate) use scan::{dialect_name, token_length, used_paths};
pub(crate) use shape::shape;

use crate::limits::{MAX_FILE_SIZE, MAX_NESTING};
use crate::sink::Sink;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/spec.pest"]
    pub(super) struct Grammar;
}

type Node<'a> = Pair<'a, Rule>;

fn is_member(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        field
            | format
            | definition
            | let_member
            | require
            | proviso
            | infer_hook
            | infer
            | hook
            | opaque
            | rest
            | meaning_hook
            | effects
            | call
            | flow
            | unknown_member
            | unknown_rest
    )
}

/// Builds the tree of one file.
struct Reader<'a> {
    file: u32,
    text: &'a str,
    sink: &'a mut Sink,
    /// The offsets, in order, of the syntax errors that leave their surroundings in doubt.
    faults: Vec<usize>,
    /// The last offset whose line was asked for, and that line.
    last_line: (usize, u32),
}

impl<'a> Reader<'a> {
    fn new(file: u32, text: &'a str, sink: &'a mut Sink) -> Self {
        Reader {
            file,
            text,
            sink,
            faults: Vec::new(),
            last_line: (0, 1),
        }
    }

    /// Parses the text and reports its syntax errors. `None` if it is refused as a whole.
    fn parse(&mut self, rule: Rule) -> Option<Node<'a>> {
        if self.text.len() > MAX_FILE_SIZE {
            let message = format!("the spec is larger than {} MiB", MAX_FILE_SIZE >> 20);
            self.sink.error(self.range(0, 0), message);
            return None;
        }
        // CRLF is LF by now. After a lone CR, a comment would hide the lines that an editor shows.
        if let Some(offset) = self.text.find('\r') {
            self.sink
                .error(
                    self.range(offset, offset + 1),
                    "this line ends with a carriage return alone",
                )
                .help("save the spec with LF or CRLF line ends");
            return None;
        }
        if let Some(offset) = scan::too_deep(self.text) {
            let message = format!("brackets nest more than {MAX_NESTING} deep");
            self.sink.error(self.range(offset, offset + 1), message);
            return None;
        }
        let Some(root) = Grammar::parse(rule, self.text)
            .ok()
            .and_then(|mut pairs| pairs.next())
        else {
            self.sink.error(
                self.range(0, 0),
                "the spec nests too deep for this thread's stack",
            );
            return None;
        };
        self.report_faults(root.clone());
        Some(root)
    }

    fn range(&self, start: usize, end: usize) -> Span {
        Span {
            file: self.file,
            start: start as u32,
            end: end as u32,
        }
    }

    /// The span of a node. Unless it is a token, this may include the blanks after it.
    fn span(&self, node: &Node<'_>) -> Span {
        let span = node.as_span();
        self.range(span.start(), span.end())
    }

    fn has_fault(&self, start: usize, end: usize) -> bool {
        let first = self.faults.partition_point(|offset| *offset < start);
        self.faults.get(first).is_some_and(|offset| *offset <= end)
    }
}

/// Reads a spec. `None` if it is refused as a whole.
pub(crate) fn read_file(file: u32, text: &str, sink: &mut Sink) -> Option<ast::File> {
    let mut reader = Reader::new(file, text, sink);
    let root = reader.parse(Rule::file)?;
    Some(reader.file(root))
}

/// Reads the trait list of an op that is defined in Rust.
pub(crate) fn read_traits(file: u32, text: &str, sink: &mut Sink, op: &mut ast::Item) {
    let mut reader = Reader::new(file, text, sink);
    match reader.parse(Rule::inline_traits) {
        Some(root) if reader.faults.is_empty() => op.traits = reader.exprs(root).0,
        _ => (op.damaged, op.damaged_head) = (true, true),
    }
}

/// Reads the members of an op that is defined in Rust.
pub(crate) fn read_members(file: u32, text: &str, sink: &mut Sink, op: &mut ast::Item) {
    let mut reader = Reader::new(file, text, sink);
    match reader.parse(Rule::inline_body) {
        Some(root) => reader.item_parts(root, op),
        None => op.damaged = true,
    }
}

/// Whether the text is a name of the spec language.
pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}
