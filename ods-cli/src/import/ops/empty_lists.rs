//! Keeps a format from printing an empty list of types, which ODS's printer writes and its parser
//! refuses. `$xs attr-dict : type($xs)` gains `when count($xs) > 0`.

use super::definition::{Field, FieldKind, Op};
use crate::import::tablegen::format::Token::{self, Punctuation, Variable, Word};
use crate::import::tablegen::format::{call, closing, opening};

/// The format with a condition on each branch that could print no types for a `type(...)`.
pub fn guard<'f>(op: &Op<'_>, mut tokens: Vec<Token<'f>>) -> Vec<Token<'f>> {
    // A condition goes after its directive, so the positions before it stay.
    for at in (0..tokens.len()).rev() {
        let [Word("type"), Punctuation('('), values, Punctuation(')'), ..] = tokens[at..] else {
            continue;
        };
        if !may_be_empty(op, values) {
            continue;
        }
        let (start, end) = branch(&tokens, at);
        if start == 0
            || is_otherwise(&tokens[..start])
            || !is_only_trigger(&tokens[start..end], values)
        {
            let counted = match values {
                Variable(_) => vec![values],
                _ => call("type", &[values]),
            };
            let count = call("count", &counted);
            tokens.splice(
                end..end,
                [&[Word("when")], &count[..], &[Word(">"), Word("0")]].concat(),
            );
        }
    }
    tokens
}

/// Whether ODS reads the types of `values` as a list, and that may be empty.
fn may_be_empty(op: &Op<'_>, values: Token<'_>) -> bool {
    let has_no_single = |kind| !op.fields_of(kind).any(Field::is_single_value);
    match values {
        Variable(name) => op.field(name).is_some_and(|field| {
            field.record.is("Variadic") && !field.record.is("VariadicOfVariadic")
        }),
        Word("operands") => has_no_single(FieldKind::Operand),
        Word("results") => has_no_single(FieldKind::Result),
        _ => false,
    }
}

/// The start and the end of the group's half or the clause that holds `at`, or of the whole format.
fn branch(tokens: &[Token<'_>], at: usize) -> (usize, usize) {
    let Some(open) = opening(tokens, at) else {
        return (0, tokens.len());
    };
    if tokens[..open].ends_with(&[Word("qualified")]) {
        return branch(tokens, open);
    }
    let close = closing(tokens, open).unwrap_or(tokens.len());
    let is_bar =
        |index: &usize| tokens[*index] == Punctuation('|') && opening(tokens, *index) == Some(open);
    let start = (open..at).rfind(is_bar).unwrap_or(open);
    (start + 1, (at..close).find(is_bar).unwrap_or(close))
}

/// Whether these tokens end by opening the half of a group that prints without its anchor.
fn is_otherwise(before: &[Token<'_>]) -> bool {
    before.ends_with(&[Punctuation(':'), Punctuation('(')])
}

/// Whether the branch prints only if `values` has some: they are its anchor, or its only field.
fn is_only_trigger(branch: &[Token<'_>], values: Token<'_>) -> bool {
    let mut fields = branch.iter().filter(|token| {
        matches!(
            token,
            Variable(_) | Word("operands" | "results") | Punctuation('^')
        )
    });
    let named: Vec<_> = fields.clone().copied().collect();
    named
        .windows(2)
        .any(|pair| pair == [values, Punctuation('^')])
        || fields.all(|token| *token == values)
}
