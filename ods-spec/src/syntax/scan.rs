//! Splits a spec into rough tokens, for what must be known before or without parsing it.
//!
//! Invariant: strings, literals and comments end where the grammar ends them.

use crate::limits::MAX_NESTING;

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The length of the token, comment or blank at the start of the text.
pub(crate) fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let run = |from: usize, keeps: fn(u8) -> bool| {
        let mut end = from;
        while end < bytes.len() && keeps(bytes[end]) {
            end += 1;
        }
        end
    };
    match bytes {
        [] => 0,
        [b' ' | b'\t' | b'\n' | b'\r', ..] => run(1, |b| matches!(b, b' ' | b'\t' | b'\n' | b'\r')),
        [b'/', b'/', ..] => run(2, |b| b != b'\n'),
        [b'`', b' ', b'`', ..] => 3,
        [b'`', ..] => {
            let end = run(1, |b| !matches!(b, b'`' | b' ' | b'\t' | b'\n' | b'\r'));
            if bytes.get(end) == Some(&b'`') {
                end + 1
            } else {
                1
            }
        }
        [b'"', ..] => {
            let mut end = 1;
            loop {
                match bytes[end..] {
                    [] | [b'\n', ..] => break end,
                    [b'"', ..] => break end + 1,
                    [b'\\', b'"' | b'\\', ..] => end += 2,
                    _ => end += 1,
                }
            }
        }
        [first, ..] if *first == b'$' || is_letter(char::from(*first)) => {
            run(1, |b| is_letter(char::from(b)))
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}

/// The tokens with their offsets, without blanks and comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        while end < text.len() {
            let start = end;
            end += token_length(&text[start..]);
            let token = &text[start..end];
            if !matches!(
                token.as_bytes(),
                [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/', ..]
            ) {
                return Some((start, token));
            }
        }
        None
    })
}

/// The words of the text, without any `$`.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let tokens = tokens(text).map(|(_, token)| token.trim_start_matches('$'));
    tokens.filter(|token| token.starts_with(is_letter))
}

/// The offset of the first bracket that nests too deep, which the parser must never reach.
pub(super) fn too_deep(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    for (offset, token) in tokens(text) {
        match token.as_bytes()[0] {
            b'(' | b'[' | b'<' if open.len() == MAX_NESTING => return Some(offset),
            b'(' => open.push(b')'),
            b'[' => open.push(b']'),
            b'<' => open.push(b'>'),
            closer @ (b')' | b']' | b'>') => {
                // A `<` that is still open at a `)` was a comparison.
                while closer == b')' && open.pop_if(|last| *last == b'>').is_some() {}
                open.pop_if(|last| *last == closer);
            }
            b';' => open.clear(),
            _ => {}
        }
    }
    None
}

/// The path of each well-formed `use`, without blanks.
pub(crate) fn used_paths(text: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut tokens = tokens(text).map(|(_, token)| token).peekable();
    let mut in_body = false;
    while let Some(token) = tokens.next() {
        in_body = token == "{" || in_body && token != "}";
        if token == "use" && !in_body {
            let mut path = String::new();
            while let Some(part) = tokens.next_if(|part| match *part {
                ":" | "#" => true,
                _ => part.starts_with(is_letter) && !path.ends_with(is_letter),
            }) {
                path.push_str(part);
            }
            let mut parts = path.trim_start_matches("::").split("::");
            if parts.all(|part| super::is_identifier(part.trim_start_matches("r#"))) {
                paths.push(path);
            }
        }
    }
    paths
}

/// The word after the first `dialect`.
pub(crate) fn dialect_name(text: &str) -> Option<&str> {
    tokens(text)
        .map(|(_, token)| token)
        .skip_while(|&token| token != "dialect")
        .nth(1)
}
