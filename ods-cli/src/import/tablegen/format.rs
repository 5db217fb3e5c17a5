//! The tokens of ODS's assembly formats.

/// A token of ODS's format language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'f> {
    /// What stands between backticks.
    Literal(&'f str),
    /// A name after `$`.
    Variable(&'f str),
    /// A directive.
    Word(&'f str),
    /// `custom<Name>(arguments)`.
    Custom(&'f str, &'f str),
    Punctuation(char),
}

use Token::{Custom, Literal, Punctuation, Variable, Word};

/// The tokens of an `assemblyFormat`.
pub fn tokenize(format: &str) -> Vec<Token<'_>> {
    let word_length = |text: &str, dashes: bool| {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || dashes && c == '-';
        text.find(|c| !in_word(c)).unwrap_or(text.len())
    };
    let (mut tokens, mut rest) = (Vec::new(), format.trim_start());
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (token, next) = if first == '`' {
            let (text, next) = after.split_once('`').unwrap_or((after, ""));
            (Literal(text), next)
        } else if first == '$' {
            let (name, next) = after.split_at(word_length(after, false));
            (Variable(name), next)
        } else if let Some(custom) = custom_directive(rest) {
            custom
        } else if first.is_ascii_alphabetic() {
            let (word, next) = rest.split_at(word_length(rest, true));
            (Word(word), next)
        } else {
            (Punctuation(first), after)
        };
        tokens.push(token);
        rest = next.trim_start();
    }
    tokens
}

/// The custom directive at the start of `text`, and what follows it.
fn custom_directive(text: &str) -> Option<(Token<'_>, &str)> {
    let (name, rest) = text
        .strip_prefix("custom")?
        .trim_start()
        .strip_prefix('<')?
        .split_once('>')?;
    let rest = rest.trim_start().strip_prefix('(')?;
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    Some((Custom(name.trim(), &rest[..end]), &rest[end + 1..]))
}

/// The directives that ODS has, beside `custom`.
const DIRECTIVES: &[&str] = &[
    "attr-dict",
    "attr-dict-with-keyword",
    "prop-dict",
    "operands",
    "results",
    "regions",
    "successors",
    "type",
    "qualified",
    "functional-type",
    "oilist",
    "params",
    "struct",
];

/// The first token that ODS does not have, and that could mean something else in a spec.
pub fn foreign_token(tokens: &[Token<'_>]) -> Option<String> {
    tokens.iter().find_map(|token| match token {
        Word(word) if !DIRECTIVES.contains(word) => Some((*word).to_owned()),
        Punctuation(mark) if !"(),^?:|".contains(*mark) => Some(mark.to_string()),
        _ => None,
    })
}

/// The names of the custom directives, each once and in backticks.
pub fn custom_directives(tokens: &[Token<'_>]) -> Vec<String> {
    let mut names = Vec::new();
    for token in tokens {
        if let Custom(name, _) = token
            && !names.contains(&format!("`{name}`"))
        {
            names.push(format!("`{name}`"));
        }
    }
    names
}

/// `directive(arguments)`.
pub fn call<'f>(directive: &'f str, arguments: &[Token<'f>]) -> Vec<Token<'f>> {
    [
        &[Word(directive), Punctuation('(')],
        arguments,
        &[Punctuation(')')],
    ]
    .concat()
}

/// The position of the `)` that closes the `(` at `open`.
pub fn closing(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&index| {
        depth += nesting(tokens[index]);
        depth <= 0
    })
}

/// The position of the innermost `(` that is open at `inside`.
pub fn opening(tokens: &[Token<'_>], inside: usize) -> Option<usize> {
    let mut depth = 0;
    (0..inside).rfind(|&index| {
        depth += nesting(tokens[index]);
        depth > 0
    })
}

fn nesting(token: Token<'_>) -> i32 {
    i32::from(token == Punctuation('(')) - i32::from(token == Punctuation(')'))
}
