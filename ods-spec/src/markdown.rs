//! Keeps the Markdown of a doc comment from turning into HTML, for rustdoc and for `ods doc`.
//!
//! Invariant: code shows as it is written, and so does every `<` outside code.

use std::collections::HashMap;

/// A run of lines that Markdown reads as one.
#[derive(Debug, PartialEq, Eq)]
pub enum Block<'a> {
    /// A paragraph, a heading, or an item of a list.
    Prose(Vec<&'a str>),
    /// A code block between fences.
    Fenced {
        /// The index of its first line.
        line: usize,
        /// The line that opens it.
        opening: &'a str,
        /// The lines inside.
        code: Vec<&'a str>,
        /// The line that closes it, or else the run of marks that would.
        closing: &'a str,
    },
    /// A blank line, or one of indented code.
    Verbatim(&'a str),
}

/// Divides a doc comment into its blocks.
pub fn blocks(doc: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines) = (Vec::new(), doc.trim_end().lines().enumerate());
    // The column at which the text of each open list item starts.
    let mut items: Vec<usize> = Vec::new();
    while let Some((index, line)) = lines.next() {
        let content = line.trim_start();
        let indent = line[..line.len() - content.len()]
            .replace('\t', "    ")
            .len();
        let in_paragraph = matches!(blocks.last(), Some(Block::Prose(_)));
        let marker = list_marker(content);
        if !content.is_empty() && (!in_paragraph || marker.is_some()) {
            items.retain(|&column| column <= indent);
        }
        let is_deep = indent >= items.last().unwrap_or(&0) + 4;
        if content.is_empty() || is_deep && !in_paragraph {
            blocks.push(Block::Verbatim(line));
        } else if let Some(open) = fence(content).filter(|_| !is_deep) {
            let closes =
                |line: &str| fence(line).is_some_and(|run| run == line && run.starts_with(open));
            let (mut code, mut closing) = (Vec::new(), open);
            for (_, line) in lines.by_ref() {
                if closes(line.trim()) {
                    closing = line;
                    break;
                }
                code.push(line);
            }
            blocks.push(Block::Fenced {
                line: index,
                opening: line,
                code,
                closing,
            });
        } else if let (Some(Block::Prose(prose)), None) = (blocks.last_mut(), marker) {
            prose.push(line);
        } else {
            items.extend(marker.map(|width| indent + width));
            blocks.push(Block::Prose(vec![line]));
        }
    }
    blocks
}

/// The doc comment with no tag and no control character in it. `prose` may first rewrite each line
/// that is not code.
pub fn as_text(doc: &str, prose: fn(&str) -> String) -> String {
    let mut lines = Vec::new();
    for block in blocks(doc) {
        match block {
            Block::Prose(own) => {
                lines.push(without_html(
                    &Vec::from_iter(own.into_iter().map(prose)).join("\n"),
                ));
            }
            Block::Fenced {
                opening,
                code,
                closing,
                ..
            } => {
                let all = [opening].into_iter().chain(code).chain([closing]);
                lines.extend(all.map(without_controls));
            }
            Block::Verbatim(line) => lines.push(without_controls(line)),
        }
    }
    lines.join("\n")
}

/// Replaces what is not text, such as a NUL, by U+FFFD.
pub fn without_controls(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && c != '\n' && c != '\t',
        "\u{FFFD}",
    )
}

/// The width of the `- ` or `1. ` that starts an item of a list.
fn list_marker(line: &str) -> Option<usize> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_digits.len() < line.len() {
        &['.', ')']
    } else {
        &['-', '*', '+']
    };
    let text = after_digits.strip_prefix(marks)?.strip_prefix(' ')?;
    Some(line.len() - text.len())
}

/// The run of backticks or tildes with which a line opens or closes a code block.
pub fn fence(line: &str) -> Option<&str> {
    let mark = line
        .chars()
        .next()
        .filter(|mark| matches!(mark, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let run = &line[..line.len() - rest.len()];
    (run.len() >= 3 && !(mark == '`' && rest.contains('`'))).then_some(run)
}

/// Escapes each `<` outside a code span: in a spec, `tensor<f32>` is a type and not a tag.
pub fn without_html(paragraph: &str) -> String {
    let last_runs: HashMap<_, _> = backtick_runs(paragraph)
        .map(|(at, length)| (length, paragraph.len() - at))
        .collect();
    let (mut out, mut rest) = (String::new(), paragraph);
    while let Some(at) = rest.find(['<', '`', '\\']) {
        out += &rest[..at];
        rest = &rest[at..];
        let length = match rest.as_bytes()[0] {
            b'`' => code_span_length(rest, &last_runs),
            b'\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            _ => {
                let is_link = rest.starts_with("<http://") || rest.starts_with("<https://");
                out += if is_link { "" } else { "\\" };
                1
            }
        };
        out += &rest[..length];
        rest = &rest[length..];
    }
    without_controls(&(out + rest))
}

/// The offset and the length of each run of backticks.
fn backtick_runs(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let starts = text.match_indices('`').map(|(at, _)| at);
    starts
        .filter(move |&at| !text[..at].ends_with('`'))
        .map(move |at| (at, text[at..].bytes().take_while(|&b| b == b'`').count()))
}

/// The length of the code span that starts `text`, or of its backticks if nothing closes them.
///
/// `last_runs` has, for each length, how far from the end its last run starts. With it, a span that
/// is never closed costs no search.
fn code_span_length(text: &str, last_runs: &HashMap<usize, usize>) -> usize {
    let opening = text.bytes().take_while(|&b| b == b'`').count();
    if last_runs
        .get(&opening)
        .is_none_or(|&from_end| from_end >= text.len())
    {
        return opening;
    }
    let closing = backtick_runs(text)
        .skip(1)
        .find(|&(_, length)| length == opening);
    closing.map_or(opening, |(at, length)| at + length)
}
