//! Formats a spec.
//!
//! Of the author's layout it keeps only blank lines between statements, whether a comment follows
//! code, and whether a block that fits on one line is written on several.
//!
//! Invariant: only white space and trailing commas change, and the result has the same parse tree.

mod gaps;
mod page;
mod run;

use ods_spec::Source;

use self::page::{INDENT, Page, WIDTH, is_trailing};
use self::run::Run;
use crate::outline::{Outline, Token};

/// The spec in the one style, with the line ends and the byte order mark that it had.
///
/// # Errors
///
/// Its syntax errors, as `ods check` shows them.
pub fn format(source: &Source) -> Result<String, String> {
    let shape = ods_spec::syntax_shape(source).map_err(|errors| errors.to_string())?;
    let outline = Outline::of_valid(&source.text);
    let mut writer = Writer {
        outline: &outline,
        page: Page::default(),
    };
    writer.statements(
        &Vec::from_iter(outline.items()),
        outline.tokens.len() - 1,
        0,
    );
    let mut text = writer.page.finish();
    let first_line = source.text.split_inclusive('\n').next();
    if first_line.is_some_and(|line| line.ends_with("\r\n")) {
        text = text.replace('\n', "\r\n");
    }
    if source.text.starts_with('\u{feff}') {
        text.insert(0, '\u{feff}');
    }
    let formatted = Source::new(&source.name, text);
    match ods_spec::syntax_shape(&formatted) {
        Ok(after) if after == shape => Ok(formatted.text),
        _ => Err(format!(
            "error: {} cannot be formatted without changing what it says",
            source.name
        )),
    }
}

/// The head of a statement on one line, without its comments.
pub fn flat_head(outline: &Outline<'_>, statement: usize) -> String {
    Run::new(outline, outline.statements[statement].head.clone()).flat()
}

struct Writer<'a> {
    outline: &'a Outline<'a>,
    page: Page,
}

impl Writer<'_> {
    /// Writes the statements of a file or a block, and the comments before its `last` token.
    fn statements(&mut self, statements: &[usize], last: usize, indent: usize) {
        let (outline, mut follows_block) = (self.outline, false);
        let fills = self.fills_lines(statements);
        for (number, &statement) in statements.iter().enumerate() {
            let first = &outline.tokens[outline.statements[statement].head.start];
            let one_line = self.on_one_line(statement, indent);
            let has_block = outline.statements[statement].block.is_some() && one_line.is_none();
            let stands_apart = indent == 0 && (has_block || follows_block);
            let fits = |case: String| self.page.column() + case.chars().count() + 2 <= WIDTH;
            let continues = fills && number > 0 && first.comments.is_empty();
            if continues && first.line_breaks < 2 && fits(flat_head(outline, statement)) {
                self.page.word(true, "");
            } else {
                self.comments_before(first, indent, number == 0, stands_apart);
                if first.line_breaks > 1 && (number > 0 || has_own_comment(first)) {
                    self.page.blank_line();
                }
                self.page.new_line(indent);
            }
            match one_line {
                Some(line) => self.page.word(false, &line),
                None => self.statement(statement, indent),
            }
            follows_block = has_block;
        }
        let last = &outline.tokens[last];
        self.comments_before(last, indent, statements.is_empty(), false);
    }

    /// Whether these are cases of an enum of which the author put several on a line.
    fn fills_lines(&self, statements: &[usize]) -> bool {
        let outline = self.outline;
        let mut later = statements.iter().skip(1).map(|&at| &outline.statements[at]);
        later.any(|case| {
            case.parent.is_some_and(|parent| outline.is_enum(parent))
                && outline.tokens[case.head.start].line_breaks == 0
        })
    }

    fn comments_before(&mut self, token: &Token<'_>, indent: usize, is_first: bool, apart: bool) {
        let trailing = usize::from(token.comments.first().is_some_and(is_trailing));
        let (trailing, own) = token.comments.split_at(trailing);
        let starts_file = self.page.is_at_line_start() && !trailing.is_empty();
        self.page.comments(trailing, indent);
        if apart && !is_first {
            self.page.blank_line();
        }
        for (number, comment) in own.iter().enumerate() {
            if comment.line_breaks > 1 && (number > 0 || !is_first || starts_file) {
                self.page.blank_line();
            }
            self.page.comments(&[*comment], indent);
        }
        if starts_file && token.line_breaks > 1 && own.is_empty() && !token.text.is_empty() {
            self.page.blank_line();
        }
    }

    /// A statement with its block, if they are to be on one line.
    fn on_one_line(&self, statement: usize, indent: usize) -> Option<String> {
        let outline = self.outline;
        let own = &outline.statements[statement];
        let ((open, close), mut inside) = (own.block?, Vec::new());
        let tokens = &outline.tokens[own.head.start + 1..own.end];
        if close > open + 1 && outline.tokens[open + 1].line_breaks > 0
            || tokens.len() > 2 * WIDTH
            || tokens.iter().any(|token| !token.comments.is_empty())
        {
            return None;
        }
        for &child in &own.children {
            let member = &outline.statements[child];
            if member.block.is_some() {
                return None;
            }
            inside.push(match outline.is_enum(statement) {
                true => flat_head(outline, child),
                false => Run::new(outline, member.head.start..member.end).flat(),
            });
        }
        let inside = inside.join(if outline.is_enum(statement) {
            ", "
        } else {
            " "
        });
        let space = if inside.is_empty() { "" } else { " " };
        let end = Run::new(outline, close..own.end).flat();
        let head = flat_head(outline, statement);
        let line = format!("{head} {{{space}{inside}{space}{end}");
        (indent + line.chars().count() <= WIDTH).then_some(line)
    }

    fn statement(&mut self, statement: usize, indent: usize) {
        let outline = self.outline;
        let own = &outline.statements[statement];
        let Some((open, close)) = own.block else {
            let run = if own.parent.is_some_and(|parent| outline.is_enum(parent)) {
                let comma = &outline.tokens[own.head.end..own.end];
                let comments = comma.first().map_or(&[][..], |comma| &comma.comments);
                Run::new(outline, own.head.clone()).ending_in(",", comments)
            } else {
                Run::new(outline, own.head.start..own.end)
            };
            return run.write(&mut self.page, 0);
        };
        Run::new(outline, own.head.clone()).write(&mut self.page, " {".len());
        // After a head that ends indented, the brace shows where the members start.
        let is_broken = self.page.indent() > indent && outline.text_before(open) != "=>";
        let comments = if open > own.head.start {
            &outline.tokens[open].comments[..]
        } else {
            &[]
        };
        if is_broken || !comments.is_empty() {
            self.page.break_line(comments, indent);
        }
        self.page.word(true, "{");
        self.statements(&own.children, close, indent + INDENT);
        self.page.new_line(indent);
        Run::new(outline, close..own.end).write(&mut self.page, 0);
    }
}

fn has_own_comment(token: &Token<'_>) -> bool {
    token.comments.iter().any(|comment| !is_trailing(comment))
}
