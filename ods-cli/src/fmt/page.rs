//! The formatter's output, line by line.

use crate::outline::Comment;

/// The columns of a line.
pub const WIDTH: usize = 100;

/// One step of indentation.
pub const INDENT: usize = 4;

/// Text whose last line is being written.
#[derive(Default)]
pub struct Page {
    text: String,
    line: usize,
    indent: usize,
    /// How many columns the last line has after its indentation.
    written: usize,
}

impl Page {
    /// The number of the last line.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The indentation of the last line.
    pub fn indent(&self) -> usize {
        self.indent
    }

    pub fn column(&self) -> usize {
        self.indent + self.written
    }

    pub fn is_at_line_start(&self) -> bool {
        self.written == 0
    }

    /// Adds text to the last line. A space that would start the line is left out.
    pub fn word(&mut self, has_space: bool, text: &str) {
        let spaces = match self.written {
            0 => self.indent,
            _ => usize::from(has_space),
        };
        self.written += usize::from(has_space && self.written > 0) + text.chars().count();
        self.text.extend(std::iter::repeat_n(' ', spaces));
        self.text.push_str(text);
    }

    /// Starts a line, unless the last one is still empty.
    pub fn new_line(&mut self, indent: usize) {
        if self.written > 0 {
            self.text.push('\n');
            self.line += 1;
        }
        (self.indent, self.written) = (indent, 0);
    }

    /// Ends the last line, and leaves one empty line after it.
    pub fn blank_line(&mut self) {
        self.new_line(self.indent);
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Adds comments. One that followed code stays on that line, but a doc comment is about what
    /// comes next.
    pub fn comments(&mut self, comments: &[Comment<'_>], indent: usize) {
        for comment in comments {
            if !is_trailing(comment) {
                self.new_line(indent);
            }
            // In Markdown, spaces at the end of a line mean something.
            let text = comment
                .doc()
                .map_or(comment.text.trim_end(), |_| comment.text);
            self.word(true, text);
        }
    }

    /// Adds comments, and starts a line after them.
    pub fn break_line(&mut self, comments: &[Comment<'_>], indent: usize) {
        self.comments(comments, indent);
        self.new_line(indent);
    }

    pub fn finish(mut self) -> String {
        self.new_line(0);
        self.text
    }
}

/// Whether the comment belongs at the end of the line before it.
pub fn is_trailing(comment: &Comment<'_>) -> bool {
    comment.line_breaks == 0 && comment.doc().is_none()
}
