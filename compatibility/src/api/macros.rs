//! Expands a call of a `macro_rules!`.
//!
//! Invariant: a call that it cannot expand panics, so that no item is missed in silence.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

/// A part of a matcher or of a template.
enum Part {
    Token(TokenTree),
    Group(Delimiter, Vec<Part>),
    /// `$name`, with its fragment specifier in a matcher.
    Variable(String, String),
    /// `$(...)*`, with its separator.
    Repetition(Vec<Part>, Option<TokenTree>),
}

#[derive(Clone)]
enum Capture {
    One(TokenStream),
    Many(Vec<Capture>),
}

type Captures = HashMap<String, Capture>;

/// The output of the first of the rules that matches the input.
pub fn expand(rules: &TokenStream, input: &TokenStream) -> TokenStream {
    let groups = rules.clone().into_iter().filter_map(|tree| match tree {
        TokenTree::Group(group) => Some(group.stream()),
        _ => None,
    });
    let groups: Vec<_> = groups.collect();
    let expansion = groups.chunks(2).find_map(|rule| {
        let captures = capture_all(&parts(rule[0].clone(), true), input.clone()).ok()?;
        Some(transcribe(&parts(rule[1].clone(), false), &captures))
    });
    expansion.unwrap_or_else(|| panic!("no rule matches `{input}`"))
}

fn parts(tokens: TokenStream, is_matcher: bool) -> Vec<Part> {
    let mut tokens = tokens.into_iter();
    let mut found = Vec::new();
    while let Some(tree) = tokens.next() {
        found.push(match tree {
            TokenTree::Group(group) => {
                Part::Group(group.delimiter(), parts(group.stream(), is_matcher))
            }
            TokenTree::Punct(mark) if mark.as_char() == '$' => match tokens.next().unwrap() {
                TokenTree::Group(group) => {
                    let is_operator =
                        |tree: &TokenTree| matches!(&*tree.to_string(), "*" | "+" | "?");
                    let separator = tokens.next().filter(|tree| !is_operator(tree));
                    assert!(
                        separator.is_none() || tokens.next().is_some_and(|tree| is_operator(&tree))
                    );
                    Part::Repetition(parts(group.stream(), is_matcher), separator)
                }
                name if is_matcher => {
                    Part::Variable(name.to_string(), tokens.nth(1).unwrap().to_string())
                }
                name => Part::Variable(name.to_string(), String::new()),
            },
            other => Part::Token(other),
        });
    }
    found
}

fn variables(parts: &[Part]) -> Vec<&String> {
    let lists = parts.iter().map(|part| match part {
        Part::Token(_) => Vec::new(),
        Part::Variable(name, _) => vec![name],
        Part::Group(_, inner) | Part::Repetition(inner, _) => variables(inner),
    });
    lists.flatten().collect()
}

fn capture_all(matcher: &[Part], tokens: TokenStream) -> syn::Result<Captures> {
    (|input: ParseStream<'_>| capture(matcher, input)).parse2(tokens)
}

fn capture(matcher: &[Part], input: ParseStream<'_>) -> syn::Result<Captures> {
    let mut captures = Captures::new();
    for part in matcher {
        match part {
            Part::Token(token) => expect(token, input)?,
            Part::Group(delimiter, inner) => match input.parse()? {
                TokenTree::Group(group) if group.delimiter() == *delimiter => {
                    captures.extend(capture_all(inner, group.stream())?);
                }
                _ => return Err(input.error("expected a group")),
            },
            Part::Variable(name, kind) => {
                captures.insert(name.clone(), Capture::One(fragment(kind, input)?));
            }
            Part::Repetition(inner, separator) => {
                let rounds = capture_rounds(inner, separator.as_ref(), input);
                for name in variables(inner) {
                    let each = rounds.iter().map(|round| round[name].clone());
                    captures.insert(name.clone(), Capture::Many(each.collect()));
                }
            }
        }
    }
    Ok(captures)
}

fn capture_rounds(
    matcher: &[Part],
    separator: Option<&TokenTree>,
    input: ParseStream<'_>,
) -> Vec<Captures> {
    let mut rounds = Vec::new();
    while !input.is_empty() {
        let ahead = input.fork();
        let separator = separator.filter(|_| !rounds.is_empty());
        let separated = separator.map_or(Ok(()), |token| expect(token, &ahead));
        let Ok(round) = separated.and_then(|()| capture(matcher, &ahead)) else {
            break;
        };
        input.advance_to(&ahead);
        rounds.push(round);
    }
    rounds
}

fn expect(token: &TokenTree, input: ParseStream<'_>) -> syn::Result<()> {
    if input.parse::<TokenTree>()?.to_string() == token.to_string() {
        Ok(())
    } else {
        Err(input.error("expected another token"))
    }
}

fn fragment(kind: &str, input: ParseStream<'_>) -> syn::Result<TokenStream> {
    Ok(match kind {
        "expr" => input.parse::<syn::Expr>()?.into_token_stream(),
        "ident" => input.parse::<syn::Ident>()?.into_token_stream(),
        "literal" => input.parse::<syn::Lit>()?.into_token_stream(),
        "meta" => input.parse::<syn::Meta>()?.into_token_stream(),
        "pat" => syn::Pat::parse_multi(input)?.into_token_stream(),
        "path" => input.parse::<syn::Path>()?.into_token_stream(),
        "tt" => input.parse::<TokenTree>()?.into_token_stream(),
        "ty" => input.parse::<syn::Type>()?.into_token_stream(),
        "vis" => input.parse::<syn::Visibility>()?.into_token_stream(),
        _ => panic!("cannot match the fragment specifier `{kind}`"),
    })
}

fn transcribe(template: &[Part], captures: &Captures) -> TokenStream {
    let mut out = TokenStream::new();
    for part in template {
        match part {
            Part::Token(token) => token.to_tokens(&mut out),
            Part::Group(delimiter, inner) => {
                Group::new(*delimiter, transcribe(inner, captures)).to_tokens(&mut out);
            }
            Part::Variable(name, _) => match captures.get(name) {
                Some(Capture::One(tokens)) => tokens.to_tokens(&mut out),
                _ => panic!("`${name}` has no single value here"),
            },
            Part::Repetition(inner, separator) => {
                for (index, round) in rounds(inner, captures).iter().enumerate() {
                    out.extend(separator.clone().filter(|_| index > 0));
                    out.extend(transcribe(inner, round));
                }
            }
        }
    }
    out
}

/// The captures as each round of a repetition sees them.
fn rounds(template: &[Part], captures: &Captures) -> Vec<Captures> {
    let mut rounds = Vec::new();
    for name in variables(template) {
        if let Some(Capture::Many(values)) = captures.get(name) {
            rounds.resize(values.len(), captures.clone());
            for (round, value) in rounds.iter_mut().zip(values) {
                round.insert(name.clone(), value.clone());
            }
        }
    }
    rounds
}
