//! Looks up a built-in word in the manual, so that there is one description of each.

use std::collections::HashMap;
use std::sync::LazyLock;

const PAGES: &[&str] = &[
    include_str!("../../../manual/constraints.md"),
    include_str!("../../../manual/language.md"),
    include_str!("../../../manual/formats.md"),
    include_str!("../../../manual/meaning.md"),
];

/// The page that comes first for a word of a format.
const FORMATS: usize = 2;

/// A row of a table or a paragraph, as Markdown that stands alone.
struct Entry {
    /// The lower, the more the entry is about the word.
    rank: usize,
    page: usize,
    /// Whether it shows the word with arguments in `()`.
    is_call: bool,
    text: String,
}

static ENTRIES: LazyLock<HashMap<&str, Vec<Entry>>> = LazyLock::new(|| {
    let mut entries = HashMap::<_, Vec<_>>::new();
    for (page, text) in PAGES.iter().enumerate() {
        let mut add = |subject: &'static str, least: usize, text: String| {
            for (word, is_first) in words_in_code(subject) {
                let is_call = subject.contains(&format!("{word}("));
                let (rank, text) = (least + usize::from(!is_first), without_links(&text));
                entries.entry(word).or_default().push(Entry {
                    rank,
                    page,
                    is_call,
                    text,
                });
            }
        };
        let prose = text.split("\n```").step_by(2);
        for block in prose.flat_map(|prose| prose.split("\n\n")).map(str::trim) {
            if !block.starts_with('|') {
                add(block, 2, block.to_owned());
                continue;
            }
            let mut rows = block.lines().map(cells);
            let header = rows.next().unwrap_or_default();
            for row in rows.skip(1).filter(|row| row.len() > 1) {
                add(row[0], 0, row_text(&header, &row));
                add(row[1], 4, row_text(&header, &row));
            }
        }
    }
    entries
});

/// What the manual says about a word, as Markdown.
pub fn describe(word: &str, in_format: bool, is_call: bool) -> Option<&'static str> {
    let in_format = in_format || word == "format";
    let best = ENTRIES.get(word)?.iter().min_by_key(|entry| {
        let is_elsewhere = (entry.page == FORMATS) != in_format;
        (
            in_format && is_elsewhere,
            is_call && !entry.is_call,
            entry.rank,
            is_elsewhere,
        )
    })?;
    Some(&best.text)
}

fn cells(row: &str) -> Vec<&str> {
    let inside = row.trim().trim_start_matches("| ").trim_end_matches('|');
    inside.split(" | ").map(str::trim).collect()
}

fn row_text(header: &[&str], row: &[&str]) -> String {
    let cells = header.iter().zip(row).enumerate();
    let lines =
        cells
            .filter(|(_, (_, cell))| !cell.is_empty())
            .map(|(at, (title, cell))| match at {
                0 => (*cell).to_owned(),
                _ => format!("{title}: {cell}"),
            });
    Vec::from_iter(lines).join("\n\n").replace("\\|", "|")
}

/// The words of the code spans, each with whether it starts its span.
fn words_in_code(text: &str) -> Vec<(&str, bool)> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find('`') {
        let code = rest[start..].trim_start_matches('`');
        let fence = &rest[start..rest.len() - code.len()];
        let (code, after) = code.split_once(fence).unwrap_or((code, ""));
        let pieces =
            code.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_' | '$'));
        let pieces = pieces.filter(|word| !word.is_empty()).enumerate();
        words.extend(pieces.map(|(at, word)| (word, at == 0)));
        rest = after;
    }
    words
}

/// Keeps the text of each `[text](target)`, since the targets are other pages.
fn without_links(text: &str) -> String {
    let mut pieces = text.split("](");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some(open) = plain.rfind('[') {
            plain.remove(open);
        }
        plain.push_str(piece.split_once(')').map_or(piece, |(_, rest)| rest));
    }
    plain
}
