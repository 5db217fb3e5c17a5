//! Translates assembly formats. The two languages agree on nearly all, so this works on tokens.
//!
//! Invariant: a format that is kept prints what ODS's prints, spaces included.

use super::expr::Expr;
use super::fields::{Field, Role, property_base};
use super::records::Record;
use super::terms::normalize_call;
use super::text::{Piece, Stage, Text, Todo};
use super::traits::has;
use super::{Importer, cpp};

/// A token of ODS's format language.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'f> {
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

pub(super) fn tokenize(format: &str) -> Vec<Token<'_>> {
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

/// The `format` member, as words between which a line may break.
pub(super) fn words(tokens: &[Token<'_>], conditions: &[String]) -> Vec<String> {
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
                "type" | "qualified" | "functional-type" | "oilist" | "struct" | "mixed"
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
    for (number, condition) in conditions.iter().enumerate() {
        let comma = if number + 1 < conditions.len() {
            ","
        } else {
            ""
        };
        words.push(format!(
            "{}{condition}{comma}",
            if number == 0 { "where " } else { "" }
        ));
    }
    words.last_mut().expect("there is a keyword").push(';');
    words
}

/// Whether ODS counts the last element in `tokens` as punctuation when it places spaces.
fn ends_in_punctuation(tokens: &[Token<'_>]) -> bool {
    let last = tokens
        .iter()
        .rfind(|token| !matches!(token, Punctuation(_) | Word("oilist")));
    matches!(last, Some(Literal(text)) if !text.starts_with(|c: char| c.is_alphabetic() || "_ \\".contains(c)))
}

/// Adds `open`, `inside` and `close`, spaced as the one element that they replace.
fn push_bracketed<'f>(
    out: &mut Vec<Token<'f>>,
    [open, close]: [&'f str; 2],
    inside: Vec<Token<'f>>,
    rest: &[Token<'f>],
) {
    if !ends_in_punctuation(out) {
        out.push(Literal(" "));
    }
    out.push(Literal(open));
    out.extend(inside);
    out.push(Literal(close));
    keep_tight(out, rest);
}

/// After a closing bracket, keeps out the space that an opening one would not have had before.
fn keep_tight<'f>(out: &mut Vec<Token<'f>>, rest: &[Token<'f>]) {
    let next = rest.iter().find(|token| !matches!(token, Punctuation(_)));
    if matches!(next, Some(Literal("(" | "[" | "<" | "{"))) {
        out.push(Literal(""));
    }
}

/// The `^` at the start of `tokens` if there is one, and the rest.
fn split_anchor<'t, 'f>(tokens: &'t [Token<'f>]) -> (&'t [Token<'f>], &'t [Token<'f>]) {
    tokens.split_at(usize::from(tokens.first() == Some(&Punctuation('^'))))
}

/// The brackets and the two fields of a `custom<DynamicIndexList>` that has no scalable sizes.
fn index_list(arguments: &str) -> Option<([&'static str; 2], &str, &str)> {
    let arguments: Vec<&str> = arguments.split(',').map(str::trim).collect();
    let brackets = match arguments.get(2..)? {
        [] | ["\"{}\""] => ["[", "]"],
        ["\"{}\"", delimiter] if delimiter.ends_with("Square\"") => ["[", "]"],
        ["\"{}\"", delimiter] if delimiter.ends_with("Paren\"") => ["(", ")"],
        _ => return None,
    };
    Some((
        brackets,
        arguments[0].strip_prefix('$')?,
        arguments[1].strip_prefix('$')?,
    ))
}

/// Whether the format writes the types of this operand or result.
fn writes_types(tokens: &[Token<'_>], field: &Field<'_>) -> bool {
    let all = Word(if field.role == Role::Operand {
        "operands"
    } else {
        "results"
    });
    let is_field = |token: &Token<'_>| *token == all || *token == Variable(&field.name);
    tokens
        .windows(3)
        .any(|window| matches!(window[0], Word("type" | "functional-type")) && is_field(&window[2]))
        || tokens
            .windows(5)
            .any(|window| window[0] == Word("functional-type") && is_field(&window[4]))
}

impl<'a> Importer<'a> {
    /// Writes the op's format, or why it has none. `related` are the fields whose types rules give.
    pub(super) fn write_format(
        &mut self,
        op: Record<'a>,
        traits: &[Record<'a>],
        fields: &[Field<'a>],
        related: &[String],
        owner: &str,
        out: &mut Text,
    ) {
        if !op.is_set("assemblyFormat") {
            if op.flag("hasCustomAssemblyFormat") {
                out.todo(Todo::Parser, "its syntax is C++; write a `format`.");
            }
            return;
        }
        let written = op.text("assemblyFormat");
        let tokens = self.rewrite(&tokenize(written), fields);
        let mut directives = Vec::new();
        for token in &tokens {
            if let Custom(name, _) = token
                && !directives.contains(&format!("`{name}`"))
            {
                directives.push(format!("`{name}`"));
            }
        }
        let conditions = self.built_types(&tokens, traits, fields, related);
        let words = words(&tokens, &conditions);
        let piece = Piece::new(Stage::Format, owner, "");
        if !directives.is_empty() {
            let names = directives.join(", ");
            out.todo(
                Todo::Directive,
                &format!("implement `CustomSyntax` for {names}, then restore:"),
            );
        } else if let Some(reason) = self.refusal(&piece) {
            out.todo(Todo::Format, &format!("this format is refused: {reason}."));
            self.report
                .refused
                .push((owner.to_owned(), reason.to_owned()));
        } else {
            self.report.formats += 1;
            if let Some(field) = fields
                .iter()
                .find(|field| self.is_stripped_only_in_ods(&tokens, field))
            {
                out.comment(&format!(
                    "MLIR writes the type of `{}` without its name, as `<...>`.",
                    field.name
                ));
            }
            return out.piece(piece, &words);
        }
        out.commented_code(&words);
    }

    /// The format with what the two languages spell differently put our way.
    fn rewrite<'f>(&self, tokens: &[Token<'f>], fields: &'f [Field<'a>]) -> Vec<Token<'f>> {
        let call = |name, arguments: &[Token<'f>]| {
            [
                &[Word(name), Punctuation('(')],
                arguments,
                &[Punctuation(')')],
            ]
            .concat()
        };
        let field = |name: &str| fields.iter().find(|field| field.name == name);
        let (mut out, mut rest) = (Vec::new(), tokens);
        while let [token, after @ ..] = rest {
            let is_qualified = out.ends_with(&[Word("qualified"), Punctuation('(')]);
            rest = match rest {
                [Custom("DynamicIndexList", arguments), ..] => match index_list(arguments) {
                    Some((brackets, dynamic, fixed)) => {
                        let mut list = call(
                            "mixed",
                            &[Variable(dynamic), Punctuation(','), Variable(fixed)],
                        );
                        let (anchor, after) = split_anchor(after);
                        list.extend_from_slice(anchor);
                        push_bracketed(&mut out, brackets, list, after);
                        after
                    }
                    None => {
                        out.push(token.clone());
                        after
                    }
                },
                [
                    Word("type"),
                    Punctuation('('),
                    Variable(name),
                    Punctuation(')'),
                    after @ ..,
                ] => {
                    let is_full = field(name)
                        .is_some_and(|one| one.is_single_value() && self.prints_in_full(one));
                    out.extend(if is_full && !is_qualified {
                        call("qualified", &rest[..4])
                    } else {
                        rest[..4].to_vec()
                    });
                    after
                }
                [Variable(name), ..] => {
                    let attribute = field(name).filter(|one| one.role == Role::Attribute);
                    let keyword = attribute.filter(|one| one.record.is("Property"));
                    let keyword =
                        keyword.map_or("", |one| property_base(one.record).text("mnemonic"));
                    if keyword.is_empty() {
                        let is_full = attribute.is_some_and(|one| self.prints_in_full(one));
                        out.extend(if is_full && !is_qualified {
                            call("qualified", &rest[..1])
                        } else {
                            rest[..1].to_vec()
                        });
                        after
                    } else {
                        // A named enum property prints as `keyword<cases>`.
                        let (anchor, after) = split_anchor(after);
                        out.extend([Literal(keyword), Literal("<"), token.clone()]);
                        out.extend_from_slice(anchor);
                        out.push(Literal(">"));
                        keep_tight(&mut out, after);
                        after
                    }
                }
                _ => {
                    out.push(token.clone());
                    after
                }
            };
        }
        out
    }

    /// Whether ODS prints the field with its dialect's name, where the language would strip it.
    fn prints_in_full(&self, field: &Field<'a>) -> bool {
        let item = self.item_of_class(&field.class());
        match field.constraint.base() {
            Expr::Item(name, _) => {
                item.is_none() && self.catalog.enums.values().all(|one| one.name != *name)
            }
            // Of another dialect's attribute, the language strips only a body in angle brackets.
            Expr::Builtin(name) if name.starts_with("DialectAttr<") => item.is_none_or(|item| {
                let format = item
                    .record
                    .map_or("", |record| record.text("assemblyFormat"))
                    .trim();
                !item.has_body || !format.is_empty() && !format.starts_with("`<`")
            }),
            _ => false,
        }
    }

    /// Whether the format writes a type of another dialect, which the language cannot strip.
    fn is_stripped_only_in_ods(&self, tokens: &[Token<'_>], field: &Field<'a>) -> bool {
        let written = [Word("type"), Punctuation('('), Variable(&field.name)];
        field.is_single_value()
            && matches!(field.constraint.base(), Expr::Builtin(name) if name.starts_with("DialectType<"))
            && self
                .item_of_class(&field.class())
                .is_some_and(|item| item.has_body)
            && tokens
                .windows(4)
                .any(|window| window[0] != Punctuation('(') && window[1..] == written)
    }

    /// A condition for each type that ODS takes from a `builderCall` and that the language would
    /// not work out by itself.
    fn built_types(
        &mut self,
        tokens: &[Token<'_>],
        traits: &[Record<'a>],
        fields: &[Field<'a>],
        related: &[String],
    ) -> Vec<String> {
        let mut conditions = Vec::new();
        let values: Vec<_> = fields
            .iter()
            .filter(|field| field.role != Role::Attribute)
            .collect();
        let any_written = values.iter().any(|field| writes_types(tokens, field));
        let results = values
            .iter()
            .filter(|field| field.role == Role::Result)
            .count();
        for field in &values {
            let is_derived = related.contains(&field.name)
                || has(traits, "SameOperandsAndResultType")
                || has(traits, "SameTypeOperands") && field.role == Role::Operand;
            if writes_types(tokens, field) || is_derived && any_written {
                continue;
            }
            let Some(term) = self.term(&normalize_call(field.builder_call())) else {
                continue;
            };
            let target = match field.name.as_str() {
                "_" if results == 1 => "results".to_owned(),
                name => format!("${name}"),
            };
            if !Self::is_fixed(&field.constraint, cpp::unwrap(&term)) {
                conditions.push(format!("type({target}) = {term}"));
            }
        }
        conditions
    }
}
