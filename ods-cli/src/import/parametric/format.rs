//! Translates the format of a type or attribute.
//!
//! Most of it is copied. The rest says what ODS decides from a parameter's C++ type. With `$flags`
//! of a bit enum and `$sizes` an `ArrayRef`, `struct(params)` becomes
//! `bare(struct(quoted($flags), $sizes))`.

use super::parameters::Parameter;
use crate::import::cpp::snippets;
use crate::import::spec::{self, Constraint, Text};
use crate::import::symbols::Symbols;
use crate::import::tablegen::Record;
use crate::import::tablegen::constraints::is_self_type;
use crate::import::tablegen::format::Token::{self, Literal, Punctuation, Variable, Word};
use crate::import::tablegen::format::{call, closing, tokenize};

pub fn write(
    symbols: &Symbols<'_>,
    record: Record<'_>,
    parameters: &[Parameter<'_>],
    out: &mut Text,
) {
    let tokens = tokenize(record.text("assemblyFormat"));
    if !tokens.is_empty() {
        let tokens = with_bare_lists(with_styles(symbols, &tokens, parameters), parameters);
        out.code(&spec::format::words(&tokens, &[], &[]));
    }
}

/// The directive that makes the parameter print as in ODS, if it needs one.
fn style(symbols: &Symbols<'_>, parameter: &Parameter<'_>) -> Option<&'static str> {
    let (mut constraint, mut class) = (&parameter.constraint, parameter.class.as_str());
    while let Constraint::Of("Optional" | "List", member) = constraint {
        constraint = member;
    }
    while let Some((_, holes)) = snippets::matches(snippets::CONTAINERS, class).next() {
        class = holes[0];
    }
    if let Constraint::Enum(_) = constraint {
        // An `EnumParameter` may bring a printer, which writes no quotes.
        let has_printer = parameter
            .argument
            .record
            .is_some_and(|one| one.is_set("printer"));
        return (symbols.enum_of_class(class)?.is_quoted() && !has_printer).then_some("quoted");
    }
    if snippets::translate(snippets::VALUES, class).is_some_and(|name| name.starts_with("UI")) {
        // C++ reads `-1` as all ones.
        return Some("unsigned");
    }
    symbols
        .needs_qualified(class, constraint)
        .then_some("qualified")
}

fn with_styles<'f>(
    symbols: &Symbols<'_>,
    tokens: &[Token<'f>],
    parameters: &[Parameter<'f>],
) -> Vec<Token<'f>> {
    let printed = || parameters.iter().filter(|one| !is_self_type(&one.argument));
    let spelled = |parameter: &Parameter<'f>| {
        let variable = [Variable(parameter.argument.name)];
        style(symbols, parameter).map_or(variable.to_vec(), |style| call(style, &variable))
    };
    let has_styles = printed().any(|one| style(symbols, one).is_some());
    let mut out = Vec::new();
    for token in tokens {
        let is_inside = |directive| out.ends_with(&[Word(directive), Punctuation('(')]);
        let named = printed().find(|one| *token == Variable(one.argument.name));
        match (token, named) {
            (Word("params"), _) if has_styles => {
                // Outside `struct`, the checker refuses this if a parameter may be left out.
                let comma = if is_inside("struct") {
                    Punctuation(',')
                } else {
                    Literal(",")
                };
                out.extend(printed().map(spelled).collect::<Vec<_>>().join(&comma));
            }
            (_, Some(parameter)) if !is_inside("qualified") => out.extend(spelled(parameter)),
            _ => out.push(*token),
        }
    }
    out
}

/// ODS puts no brackets around a list in a `struct`.
fn with_bare_lists<'f>(mut tokens: Vec<Token<'f>>, parameters: &[Parameter<'f>]) -> Vec<Token<'f>> {
    let is_list = |constraint: &Constraint| match constraint {
        Constraint::Of("Optional", inner) => matches!(**inner, Constraint::Of("List", _)),
        other => matches!(other, Constraint::Of("List", _)),
    };
    for start in (0..tokens.len()).rev() {
        let end = (tokens[start] == Word("struct")).then(|| closing(&tokens, start + 1));
        let Some(end) = end.flatten() else { continue };
        let directive = &tokens[start..=end];
        let mut lists = parameters.iter().filter(|one| is_list(&one.constraint));
        if lists.any(|one| {
            directive.contains(&Word("params")) || directive.contains(&Variable(one.argument.name))
        }) {
            let bare = call("bare", directive);
            tokens.splice(start..=end, bare);
        }
    }
    tokens
}
