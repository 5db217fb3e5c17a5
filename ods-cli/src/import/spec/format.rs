//! Writes a `format` member from its tokens.

use crate::import::tablegen::format::Token::{self, Custom, Literal, Punctuation, Variable, Word};

/// The `format` member, as words between which a line may break.
/// The conditions that are `derived` follow `where`, and those that are only `tested`, `when`.
pub fn words(tokens: &[Token<'_>], derived: &[String], tested: &[String]) -> Vec<String> {
    let mut words = vec!["format".to_owned()];
    let mut previous = None;
    for token in tokens {
        let text = match token {
            Literal(text) => format!("`{text}`"),
            Variable(name) => format!("${name}"),
            Word(word) => (*word).to_owned(),
            Custom(name, arguments) => {
                let arguments: Vec<_> = arguments.split_whitespace().collect();
                format!("custom<{name}>({})", arguments.join(" "))
            }
            Punctuation(mark) => mark.to_string(),
        };
        let is_call = |word| {
            matches!(
                word,
                "type"
                    | "qualified"
                    | "functional-type"
                    | "oilist"
                    | "struct"
                    | "mixed"
                    | "each"
                    | "quoted"
                    | "bare"
                    | "count"
                    | "unsigned"
            )
        };
        match (previous, token) {
            (_, Punctuation(')' | ',' | '^' | '?')) | (Some(&Punctuation('(')), _) => {}
            (Some(&Word(word)), Punctuation('(')) if is_call(word) => {}
            _ => words.push(String::new()),
        }
        words
            .last_mut()
            .expect("there is a keyword")
            .push_str(&text);
        previous = Some(token);
    }
    for (keyword, conditions) in [("where ", derived), ("when ", tested)] {
        for (number, condition) in conditions.iter().enumerate() {
            let keyword = if number == 0 { keyword } else { "" };
            let comma = if number + 1 < conditions.len() {
                ","
            } else {
                ""
            };
            words.push(format!("{keyword}{condition}{comma}"));
        }
    }
    words.last_mut().expect("there is a keyword").push(';');
    words
}
