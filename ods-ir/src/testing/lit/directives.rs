//! Finds the comments that are meant for lit or FileCheck.

/// A comment such as `// RUN: text`.
pub(in crate::testing) struct Directive<'a> {
    pub(super) line: usize,
    pub(super) word: &'a str,
    pub(super) text: &'a str,
}

/// The words that lit acts on, besides `RUN`.
pub(super) const CONDITIONS: [&str; 5] = ["XFAIL", "REQUIRES", "UNSUPPORTED", "DEFINE", "REDEFINE"];

pub(in crate::testing) fn directives(file: &str) -> Vec<Directive<'_>> {
    let lines = (1..).zip(file.lines());
    let found = lines.filter_map(|(line, text)| {
        let comment = comment_of(text)?;
        let later = comment.match_indices("//").map(|(at, _)| &comment[at..]);
        [comment].into_iter().chain(later).find_map(|comment| {
            let (word, text) = comment.trim_start_matches('/').split_once(':')?;
            let (word, text) = (word.trim(), text.trim());
            is_directive(word).then_some(Directive { line, word, text })
        })
    });
    found.collect()
}

/// FileCheck's prefixes other than `CHECK` are known only by one of its suffixes.
fn is_directive(word: &str) -> bool {
    const SUFFIXES: [&str; 7] = ["NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY", "COUNT"];
    let mut parts = word.trim_end_matches("{LITERAL}").split(['-', '_']);
    let is_check = parts.next().is_some_and(|first| first.starts_with("CHECK"))
        || parts.any(|part| SUFFIXES.contains(&part));
    word == "RUN" || CONDITIONS.contains(&word) || is_check && !word.contains(char::is_whitespace)
}

/// What follows the first `//` of a line that is not in a string.
fn comment_of(line: &str) -> Option<&str> {
    let (mut in_string, mut bytes) = (false, line.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'/' if !in_string && line[at..].starts_with("//") => return Some(&line[at + 2..]),
            _ => {}
        }
    }
    None
}
