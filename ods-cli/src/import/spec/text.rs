//! The text of a spec while it is written, with what it leaves to its author.
//!
//! Invariant: what comes from a .td file stays inside the comment or string that it is put in.

use std::fmt::Write as _;
use std::ops::Range;

use super::Part;

/// Lines are wrapped to this many columns.
const WIDTH: usize = 100;

/// A kind of C++ that has no translation, and so leaves a `TODO` in the spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Todo {
    Parser,
    Directive,
    Format,
    Predicate,
    Verifier,
    Inference,
    Folder,
    Canonicalizer,
    Names,
    Trait,
    Interface,
    Default,
    Definition,
    Methods,
}

impl Todo {
    /// Its name, in the comment and in the summary.
    pub fn name(self) -> &'static str {
        match self {
            Todo::Parser => "parser",
            Todo::Directive => "directive",
            Todo::Format => "format",
            Todo::Predicate => "predicate",
            Todo::Verifier => "verifier",
            Todo::Inference => "inference",
            Todo::Folder => "folder",
            Todo::Canonicalizer => "canonicalizer",
            Todo::Names => "names",
            Todo::Trait => "trait",
            Todo::Interface => "interface",
            Todo::Default => "default",
            Todo::Definition => "definition",
            Todo::Methods => "methods",
        }
    }
}

/// Lines of a spec.
#[derive(Debug, Default)]
pub struct Text {
    pub text: String,
    /// Where each part is, as a line and a column that count from zero. An inner part comes
    /// before the one around it.
    parts: Vec<(Range<(usize, usize)>, Part)>,
    pub todos: Vec<Todo>,
    lines: usize,
}

impl Text {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The parts that hold this line and column, from the innermost.
    pub fn parts_at(&self, line: usize, column: usize) -> impl Iterator<Item = &Part> {
        let holders = self
            .parts
            .iter()
            .filter(move |(range, _)| range.contains(&(line, column)));
        holders.map(|(_, part)| part)
    }

    pub fn line(&mut self, line: &str) {
        self.text.push_str(line.trim_end());
        self.text.push('\n');
        self.lines += 1 + line.trim_end().matches('\n').count();
    }

    /// Adds `words` with spaces between, going on to lines that start with `next`.
    fn wrap<'w>(&mut self, first: &str, next: &str, words: impl IntoIterator<Item = &'w str>) {
        let mut line = first.to_owned();
        for (number, word) in words.into_iter().enumerate() {
            // An op's members are indented after they are written.
            if number > 0 && line.len() + 1 + word.len() > WIDTH - 4 {
                self.line(&line);
                line = next.to_owned();
            } else if number > 0 {
                line.push(' ');
            }
            line.push_str(word);
        }
        self.line(&line);
    }

    /// Adds code, breaking lines only between `words`.
    pub fn code(&mut self, words: &[impl AsRef<str>]) {
        self.wrap("", "    ", words.iter().map(AsRef::as_ref));
    }

    /// Adds code that is commented out.
    pub fn commented_code(&mut self, words: &[String]) {
        let words: Vec<_> = words
            .iter()
            .map(|word| visible(word).replace('\n', " "))
            .collect();
        self.wrap("// ", "//     ", words.iter().map(String::as_str));
    }

    pub fn comment(&mut self, text: &str) {
        self.wrap("// ", "// ", visible(text).split_whitespace());
    }

    pub fn todo(&mut self, todo: Todo, text: &str) {
        self.todos.push(todo);
        self.comment(&format!("TODO({}): {text}", todo.name()));
    }

    /// Adds a doc comment with this marker, from ODS's summary and description.
    pub fn doc(&mut self, marker: &str, summary: &str, description: &str) {
        let summary = visible(summary);
        let prefix = format!("{marker} ");
        if !summary.trim().is_empty() {
            self.wrap(&prefix, &prefix, summary.split_whitespace());
        }
        let description = visible(&description.replace('\t', "    "));
        let mut lines: Vec<&str> = description.trim_end().lines().collect();
        let is_blank = |line: &&str| line.trim().is_empty();
        // The first line follows the opening `[{`, so its indentation says nothing.
        let indent = |line: &&str| line.len() - line.trim_start_matches(' ').len();
        let margin = lines
            .iter()
            .skip(1)
            .filter(|line| !is_blank(line))
            .map(indent)
            .min();
        lines.drain(..lines.iter().take_while(|line| is_blank(line)).count());
        if !lines.is_empty() && !summary.trim().is_empty() {
            self.line(marker);
        }
        let mut fenced = false;
        for line in &lines {
            let line = &line[indent(line).min(margin.unwrap_or(usize::MAX))..];
            // rustdoc would compile a block that names no language.
            let language = if !fenced && line.trim() == "```" {
                "text"
            } else {
                ""
            };
            fenced ^= line.trim_start().starts_with("```") && line.matches("```").count() == 1;
            self.line(&format!("{prefix}{}{language}", line.trim_end()));
        }
        if fenced {
            self.line(&format!("{prefix}```"));
        }
    }

    /// Makes all of this text one part.
    pub fn into_part(mut self, part: Part) -> Text {
        self.parts.push(((0, 0)..(self.lines, 0), part));
        self
    }

    /// Adds code that is one part.
    pub fn part(&mut self, part: Part, words: &[impl AsRef<str>]) {
        let first = self.lines;
        self.code(words);
        self.parts.push(((first, 0)..(self.lines, 0), part));
    }

    /// Says that the last line also holds this part.
    pub fn mark_last_line(&mut self, part: Part) {
        self.parts
            .push(((self.lines.saturating_sub(1), 0)..(self.lines, 0), part));
    }

    /// Says that `word`, where it last stands in a list, is this part. The line must not be
    /// indented later.
    pub fn mark_word(&mut self, word: &str, part: Part) {
        for (number, line) in (0..self.lines).rev().zip(self.text.lines().rev()) {
            if let Some(offset) = format!("{line},").rfind(&format!(" {word},")) {
                let column = line[..=offset].chars().count();
                return self
                    .parts
                    .push(((number, column)..(number, column + word.len()), part));
            }
        }
    }

    fn append_indented(&mut self, other: Text, indent: &str) {
        let first = self.lines;
        for line in other.text.lines() {
            self.line(&format!("{indent}{line}"));
        }
        let moved = |Range { start, end }: Range<(usize, usize)>| {
            (start.0 + first, start.1)..(end.0 + first, end.1)
        };
        self.parts.extend(
            other
                .parts
                .into_iter()
                .map(|(lines, part)| (moved(lines), part)),
        );
        self.todos.extend(other.todos);
    }

    pub fn append(&mut self, other: Text) {
        self.append_indented(other, "");
    }

    /// Adds an item, after an empty line.
    pub fn paragraph(&mut self, other: Text) {
        if !self.is_empty() && !other.is_empty() {
            self.line("");
        }
        self.append(other);
    }

    /// Ends the last line with `body` in braces, or with `;` if that is empty.
    pub fn body(&mut self, body: Text) {
        self.text.pop();
        if body.is_empty() {
            self.text.push_str(";\n");
        } else {
            self.text.push_str(" {\n");
            self.append_indented(body, "    ");
            self.line("}");
        }
    }
}

/// `text` without the characters that could end a comment or hide in one.
fn visible(text: &str) -> String {
    let hides = |c: char| {
        c.is_control() && c != '\n' && c != '\t'
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    text.chars().filter(|c| !hides(*c)).collect()
}

/// `text` as a string of the spec language.
pub fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}").expect("a string grows"),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            _ if character.is_control() => out.push(' '),
            _ => out.push(character),
        }
    }
    out + "\""
}
