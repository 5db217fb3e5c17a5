//! Respells the elements of an op's format that the two languages print differently.
//!
//! ODS picks a field's spelling from its C++ class, and a spec from its constraint. Where they
//! differ, a directive closes the gap: `$flags` becomes `quoted($flags)`, and `type($x)` becomes
//! `qualified(type($x))`. Where none can, the format is given up.

use super::definition::{Field, FieldKind, Op};
use super::properties::{self, Storage};
use crate::import::cpp::{self, normalize_call, snippets};
use crate::import::spec::Constraint;
use crate::import::symbols::Symbols;
use crate::import::tablegen::constraints::{attribute_base, property_base};
use crate::import::tablegen::format::Token::{self, Custom, Literal, Punctuation, Variable, Word};
use crate::import::tablegen::format::{call, closing, opening};
use crate::import::terms::term;

/// The format in the spec's spelling, or the field that has none.
pub fn respell<'f>(
    symbols: &Symbols<'f>,
    op: &'f Op<'f>,
    tokens: &[Token<'f>],
) -> Result<Vec<Token<'f>>, &'f str> {
    let mut tokens = tokens.to_vec();
    for field in op.fields.iter().filter(|field| !field.is_value()) {
        if let Some(at) = tokens
            .iter()
            .position(|token| *token == Variable(&field.name))
        {
            let respelled = match field.kind {
                FieldKind::Property => property(symbols, field, &mut tokens, at),
                _ => attribute(symbols, field, &mut tokens, at),
            };
            respelled.ok_or(field.name.as_str())?;
        }
    }
    for field in op.fields.iter().filter(|field| field.is_single_value()) {
        let written = call("type", &[Variable(&field.name)]);
        if let Some(at) = tokens
            .windows(written.len())
            .position(|window| window == written)
            && symbols.needs_qualified(&field.class(), &field.constraint)
            && !is_qualified(&tokens, at)
        {
            tokens.splice(at..at + written.len(), call("qualified", &written));
        }
    }
    Ok(with_mixed_lists(&tokens))
}

fn is_qualified(tokens: &[Token<'_>], at: usize) -> bool {
    tokens[..at].ends_with(&[Word("qualified"), Punctuation('(')])
}

/// Puts the token at `at` into a directive, in place of any `qualified`.
fn wrap<'f>(tokens: &mut Vec<Token<'f>>, at: usize, directive: &'f str) {
    if is_qualified(tokens, at) {
        tokens[at - 2] = Word(directive);
    } else {
        tokens.splice(at..=at, call(directive, &[tokens[at]]));
    }
}

fn attribute<'f>(
    symbols: &Symbols<'_>,
    field: &Field<'_>,
    tokens: &mut Vec<Token<'f>>,
    at: usize,
) -> Option<()> {
    let (record, class, base) = (field.record, field.class(), field.constraint.base());
    if attribute_base(record).is("EnumAttrInfo") || matches!(base, Constraint::Enum(_)) {
        let found = symbols.enum_of_record(attribute_base(record));
        if found
            .filter(|found| found.constraint() == *base && found.refusal.is_none())?
            .is_flags()
        {
            wrap(tokens, at, "quoted");
        }
        return Some(());
    }
    // Both languages leave out the `: type` that they know, so they must know the same one.
    let call = record
        .record("valueType")
        .map_or("", |ty| ty.text("builderCall"));
    let known = match call {
        "" => None,
        call => Some(term(symbols, &normalize_call(call))?).filter(|ty| ty != "NoneType"),
    };
    if record.has_field("valueType") && known != field.constraint.number_type() {
        return None;
    }
    let is_dense = |name: &str| name.starts_with("Dense") && name.ends_with("ArrayAttr");
    let strips_array = is_dense(&class) && class != "DenseArrayAttr" && !is_qualified(tokens, at);
    match (strips_array, is_dense(&base.to_string())) {
        (true, false) => return None,
        (false, true) => wrap(tokens, at, "qualified"),
        _ if symbols.needs_qualified(&class, &field.constraint) => wrap(tokens, at, "qualified"),
        _ => {}
    }
    Some(())
}

fn property<'f>(
    symbols: &Symbols<'f>,
    field: &'f Field<'f>,
    tokens: &mut Vec<Token<'f>>,
    at: usize,
) -> Option<()> {
    let base = property_base(field.record);
    let is_anchor = tokens.get(at + 1) == Some(&Punctuation('^'));
    match properties::storage(symbols, field.record) {
        Storage::Unit if field.default.as_deref() != Some("false") => return None,
        Storage::Unit if is_anchor => unit_anchor(&field.name, tokens, at)?,
        Storage::Unit => {
            is_whole_clause(tokens, at).then_some(())?;
            tokens.splice(at..=at, fixed(&field.name, "unit"));
        }
        // Anywhere else, ODS writes an absent one as `none`.
        Storage::Optional(_) => {
            let delegates = !base.text("printer").contains("some<");
            (delegates && (is_anchor || is_whole_clause(tokens, at))).then_some(())?;
            wrap(tokens, at, "each");
        }
        Storage::Enum(found) => {
            found.refusal.is_none().then_some(())?;
            let (keyword, mut variable) = (base.text("mnemonic"), at);
            // A named enum property prints as `keyword<cases>`.
            if !keyword.is_empty() {
                let (end, mut close) = (at + 1 + usize::from(is_anchor), vec![Literal(">")]);
                keep_tight(&mut close, &tokens[end..]);
                tokens.splice(end..end, close);
                tokens.splice(at..at, [Literal(keyword), Literal("<")]);
                variable += 2;
            }
            if found.is_quoted() {
                wrap(tokens, variable, "quoted");
            }
        }
        Storage::Plain(_) if base.is("IntArrayProp") => {}
        Storage::Plain(_) => {
            snippets::translate(
                snippets::PRINTERS,
                &cpp::normalize(field.record.text("printer")),
            )?;
        }
        Storage::Attribute(_) | Storage::Unknown => return None,
    }
    Some(())
}

/// `where $name = value`.
fn fixed<'f>(name: &'f str, value: &'f str) -> [Token<'f>; 4] {
    [Word("where"), Variable(name), Word("="), Word(value)]
}

/// Turns ``(`a` $u^) : (`b`)?`` into ``(`a` where $u = unit | `b` where $u = false)``.
fn unit_anchor<'f>(name: &'f str, tokens: &mut Vec<Token<'f>>, at: usize) -> Option<()> {
    let open = opening(tokens, at).filter(|open| open + 1 < at)?;
    let close = closing(tokens, open)?;
    let (otherwise, last) = match tokens.get(close + 1)? {
        Punctuation(':') => {
            let end = closing(tokens, close + 2)?;
            (tokens.get(close + 3..end)?, end + 1)
        }
        _ => (&[][..], close + 1),
    };
    (tokens.get(last) == Some(&Punctuation('?'))).then_some(())?;
    let alternatives = [
        &tokens[at + 2..close],
        &fixed(name, "unit"),
        &[Punctuation('|')],
        otherwise,
        &fixed(name, "false"),
        &[Punctuation(')')],
    ]
    .concat();
    tokens.splice(at..=last, alternatives);
    Some(())
}

/// Whether the variable at `at` ends a clause of an `oilist` that has only literals before it.
fn is_whole_clause(tokens: &[Token<'_>], at: usize) -> bool {
    let before = tokens[..at]
        .iter()
        .rfind(|token| !matches!(token, Literal(_)));
    opening(tokens, at).is_some_and(|open| tokens[..open].ends_with(&[Word("oilist")]))
        && matches!(before, Some(Punctuation('(' | '|')))
        && matches!(tokens.get(at + 1), Some(Punctuation(')' | '|')))
}

/// The format with `mixed` for each `custom<DynamicIndexList>` that has no scalable sizes.
fn with_mixed_lists<'f>(mut rest: &[Token<'f>]) -> Vec<Token<'f>> {
    let mut out = Vec::new();
    while let [token, after @ ..] = rest {
        rest = after;
        if let Custom("DynamicIndexList", arguments) = token
            && let Some((brackets, dynamic, fixed)) = index_list(arguments)
        {
            let mut list = call(
                "mixed",
                &[Variable(dynamic), Punctuation(','), Variable(fixed)],
            );
            if let [Punctuation('^'), after @ ..] = rest {
                list.push(Punctuation('^'));
                rest = after;
            }
            push_bracketed(&mut out, brackets, list, rest);
        } else {
            out.push(*token);
        }
    }
    out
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
