//! Looks up a built-in word in the manual, so that there is one description of each.

use std::collections::HashMap;
use std::sync::LazyLock;

use ods_spec::vocabulary;

use crate::outline::Outline;

const PAGES: &[(Topic, &str)] = &[
    (Topic::Other, include_str!("../../../manual/constraints.md")),
    (Topic::Other, include_str!("../../../manual/language.md")),
    (Topic::Formats, include_str!("../../../manual/formats.md")),
    (Topic::Other, include_str!("../../../manual/meaning.md")),
    (Topic::Rules, include_str!("../../../manual/rules.md")),
];

/// A part of the language. A word such as `type` or `when` means something else in each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Formats,
    Rules,
    Other,
}

impl Topic {
    /// The part that a word would belong to at this token.
    pub fn of(word: &str, outline: &Outline<'_>, at: usize) -> Self {
        let token = &outline.tokens[at];
        let item = token
            .statement
            .and_then(|own| outline.enclosing(own).last());
        let is_rule_item =
            |word| matches!(word, "rule" | "for" | "pass" | "conversion" | "function");
        let item_word = match item.map(|item| outline.keyword_token(item)) {
            Some(keyword) if keyword != at => outline.text(keyword),
            _ => word,
        };
        // A rule's terms and constraints are those of any op.
        let is_own_word = || {
            vocabulary::keywords().contains(&word) && !(word == "type" && token.in_expression)
                || vocabulary::named_numbers().contains(&word)
                || vocabulary::function_parameter_kinds().contains(&word)
        };
        if token.in_format || word == "format" {
            Self::Formats
        } else if is_rule_item(item_word) && is_own_word() {
            Self::Rules
        } else {
            Self::Other
        }
    }
}

/// A row of a table or a paragraph, as Markdown that stands alone.
struct Entry {
    /// The lower, the more the entry is about the word.
    rank: usize,
    topic: Topic,
    /// Whether it shows the word with arguments in `()`.
    is_call: bool,
    text: String,
}

static ENTRIES: LazyLock<HashMap<&str, Vec<Entry>>> = LazyLock::new(|| {
    let mut entries = HashMap::<_, Vec<_>>::new();
    for &(topic, text) in PAGES {
        let mut add = |subject: &'static str, least: usize, text: String| {
            for (word, is_first) in words_in_code(subject) {
                let is_call = subject.contains(&format!("{word}("));
                let (rank, text) = (least + usize::from(!is_first), without_links(&text));
                entries.entry(word).or_default().push(Entry {
                    rank,
                    topic,
                    is_call,
                    text,
                });
            }
        };
        let prose = text.split("\n```").step_by(2);
        let blocks = prose.flat_map(|prose| prose.split("\n\n"));
        for block in blocks.flat_map(|block| block.split("\n- ")) {
            let block = block.trim().trim_start_matches("- ");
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
pub fn describe(word: &str, topic: Topic, is_call: bool) -> Option<&'static str> {
    let best = ENTRIES.get(word)?.iter().min_by_key(|entry| {
        let is_elsewhere = entry.topic != topic;
        (
            is_elsewhere && (topic != Topic::Other || entry.topic == Topic::Rules),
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
