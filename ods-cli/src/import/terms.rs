//! Translates C++ that builds a type, in a `builderCall` or a transformer, into a term.

use heck::ToUpperCamelCase;

use super::cpp;
use super::cpp::snippets::{self, TYPES, WRITTEN_TYPES};
use super::spec::{Sort, quote, shorten};
use super::symbols::{Symbols, Syntax};

/// The term for normalized C++. In it, `$name` stands for the type of that field.
pub fn term(symbols: &Symbols<'_>, code: &str) -> Option<String> {
    let code = cpp::unwrap(code);
    if let Some(holes) = cpp::capture("$@", code).or_else(|| cpp::capture("$@.getType()", code)) {
        return (!holes[0].starts_with('_')).then(|| format!("type(${})", holes[0]));
    }
    if let Some(holes) = cpp::capture("cast<@>(%).get@()", code)
        && (symbols.parametric(holes[0]).is_some()
            && snippets::translate(snippets::TYPE_CLASSES, holes[0]).is_none())
    {
        // A parameter of a dialect's type, which only an equation can reach.
        return None;
    }
    let qualified = format!("{}::{code}", symbols.namespace);
    let found = snippets::matches(TYPES, code)
        .chain(snippets::matches(TYPES, &qualified))
        .next();
    let Some((spec, holes)) = found else {
        return built_type(symbols, code);
    };
    let mut text = snippets::fill(spec, &holes);
    for (number, hole) in holes.iter().enumerate() {
        let is_shape = spec.contains(&format!("{{{number},}}"));
        if is_shape && !hole.split(',').all(|size| size.parse::<u64>().is_ok()) {
            return None;
        }
        let marker = format!("{{t{number}}}");
        if spec.contains(&marker) {
            text = text.replace(&marker, &term(symbols, hole)?);
        }
    }
    Some(shorten(&text))
}

/// The term for a call that builds a type of some class.
fn built_type(symbols: &Symbols<'_>, code: &str) -> Option<String> {
    let (class, arguments) = if let Some(holes) = cpp::capture("$_builder.getType<@>%", code) {
        (holes[0], holes[1])
    } else {
        code.split_once("::get")
            .filter(|(_, call)| call.starts_with('('))?
    };
    let mut arguments = cpp::split(cpp::unwrap(arguments), ",");
    arguments.retain(|argument| !matches!(*argument, "" | "$_ctxt"));
    if let Some(builtin) = snippets::translate(snippets::TYPE_CLASSES, class) {
        let is_one_type = !builtin.contains("Any") && !builtin.contains('<');
        return (is_one_type && arguments.is_empty()).then_some(builtin);
    }
    let ty = symbols
        .parametric(class)
        .filter(|ty| ty.sort == Sort::Type)?;
    let name = symbols.name_of(ty);
    if let Some(text) = snippets::translate(
        WRITTEN_TYPES,
        &format!("{}({})", ty.class, arguments.join(",")),
    ) {
        return Some(format!("DialectType<{}>", quote(&text)));
    }
    if arguments.is_empty() {
        let written = format!("DialectType<{}>", quote(&ty.full_name()));
        return (!ty.has_body).then(|| name.unwrap_or(written));
    }
    let name = name?;
    if !matches!(ty.syntax, Syntax::Declared)
        || ty.record?.dag("parameters").len() != arguments.len()
    {
        return None;
    }
    let terms = arguments.iter().map(|argument| {
        let is_literal = argument.parse::<i64>().is_ok() || argument.starts_with('"');
        if is_literal {
            Some((*argument).to_owned())
        } else {
            term(symbols, argument)
        }
    });
    Some(format!(
        "{name}<{}>",
        terms.collect::<Option<Vec<_>>>()?.join(", ")
    ))
}

/// For the getter of a dialect type's parameter: the type's name, the parameter's index and
/// how many there are.
pub fn type_parameter(
    symbols: &Symbols<'_>,
    class: &str,
    getter: &str,
) -> Option<(String, usize, usize)> {
    let ty = symbols
        .parametric(class)
        .filter(|ty| matches!(ty.syntax, Syntax::Declared))?;
    let parameters = ty.record?.dag("parameters");
    let index = parameters
        .iter()
        .position(|one| one.name.to_upper_camel_case() == getter)?;
    Some((ty.name.clone(), index, parameters.len()))
}
