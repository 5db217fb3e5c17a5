//! Writes a page of Markdown.
//!
//! Invariant: nothing from a spec changes the page's structure. A doc comment is Markdown, but its
//! headings, open fences and `<` stay inside it; all other text is escaped.

use std::collections::HashMap;

use ods_spec::markdown::{as_text, fence, without_controls, without_html};

/// A page, as blocks with a blank line between them.
#[derive(Default)]
pub struct Page {
    blocks: Vec<String>,
    anchors: HashMap<String, usize>,
}

impl Page {
    /// Adds Markdown as it is.
    pub fn block(&mut self, markdown: impl Into<String>) {
        self.blocks.push(markdown.into());
    }

    /// Adds a heading, and gives the anchor that GitHub makes for it.
    pub fn heading(&mut self, level: usize, title: &str) -> String {
        self.block(format!("{} {title}", "#".repeat(level)));
        let kept = title
            .chars()
            .filter(|&c| c.is_alphanumeric() || matches!(c, '_' | '-' | ' '));
        let anchor = kept.collect::<String>().replace(' ', "-").to_lowercase();
        match self
            .anchors
            .entry(anchor.clone())
            .and_modify(|seen| *seen += 1)
            .or_default()
        {
            0 => anchor,
            seen => format!("{anchor}-{seen}"),
        }
    }

    /// Keeps a place for a table whose rows are known later.
    pub fn reserve(&mut self) -> usize {
        self.block("");
        self.blocks.len() - 1
    }

    /// Puts a table in a reserved place. A column with no text is left out, as is a table with no row.
    pub fn fill<const N: usize>(&mut self, place: usize, header: [&str; N], rows: &[[String; N]]) {
        let columns: Vec<_> = (0..N)
            .filter(|&at| rows.iter().any(|row| !row[at].is_empty()))
            .collect();
        if columns.is_empty() {
            return;
        }
        let line = |cells: [&str; N]| {
            let cells = columns.iter().map(|&at| cells[at].replace('|', "\\|"));
            format!("| {} |", Vec::from_iter(cells).join(" | "))
        };
        let mut lines = vec![line(header), format!("|{}", "---|".repeat(columns.len()))];
        lines.extend(
            rows.iter()
                .map(|row| line(row.each_ref().map(String::as_str))),
        );
        self.blocks[place] = lines.join("\n");
    }

    /// Adds a table, as [`Page::fill`] makes it.
    pub fn table<const N: usize>(&mut self, header: [&str; N], rows: &[[String; N]]) {
        let place = self.reserve();
        self.fill(place, header, rows);
    }

    /// Adds a code block.
    pub fn fenced(&mut self, language: &str, text: &str) {
        let fence = "`".repeat(longest_backticks(text).max(2) + 1);
        self.block(format!("{fence}{language}\n{text}\n{fence}"));
    }

    /// Adds a doc comment.
    pub fn doc(&mut self, doc: &str) {
        self.block(as_text(doc, without_heading).trim_matches('\n'));
    }

    /// The whole page.
    pub fn finish(mut self) -> String {
        self.blocks.retain(|block| !block.is_empty());
        self.blocks.join("\n\n") + "\n"
    }
}

/// A comment's own headings are bold text, so that the page's outline is that of the dialect.
fn without_heading(line: &str) -> String {
    let content = line.trim();
    let title = content.trim_start_matches('#');
    if title.len() < content.len() && title.starts_with(' ') {
        format!("**{}**\n", title.trim())
    } else if content.bytes().all(|b| b == b'=') || content.bytes().all(|b| b == b'-') {
        String::new()
    } else {
        line.to_owned()
    }
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn one_line(text: &str) -> String {
    without_controls(&Vec::from_iter(text.split_whitespace()).join(" "))
}

/// Text that shows as it is written.
pub fn plain(text: &str) -> String {
    let mut out = String::new();
    for c in one_line(text).chars() {
        out.extend(
            matches!(
                c,
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '~' | '$'
            )
            .then_some('\\'),
        );
        out.push(c);
    }
    out
}

/// A code span.
pub fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_backticks(text) + 1);
    let padding = if text.contains('`') || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{ticks}{padding}{}{padding}{ticks}", one_line(text))
}

/// A doc comment on one line, for a table.
pub fn inline(doc: &str) -> String {
    without_html(&one_line(doc))
}

/// The first sentence of a doc comment, on one line.
pub fn summary(doc: &str) -> String {
    let lines = doc.trim_start().lines().map(str::trim);
    let paragraph = inline(
        &Vec::from_iter(lines.take_while(|line| !line.is_empty() && fence(line).is_none()))
            .join(" "),
    );
    let mut in_code = false;
    let end = paragraph.char_indices().find(|&(at, c)| {
        in_code ^= c == '`';
        let next = paragraph[at..].strip_prefix(". ");
        !in_code && next.is_some_and(|next| !next.starts_with(char::is_lowercase))
    });
    end.map_or(paragraph.as_str(), |(at, _)| &paragraph[..=at])
        .to_owned()
}
