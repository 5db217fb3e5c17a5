//! Checks that a use has as many arguments as what it names has parameters.

use crate::sink::Sink;
use crate::syntax::ast::{Item, ItemKind, Span};

/// Reports a use with the wrong number of arguments.
pub(crate) fn check_arity(
    sink: &mut Sink,
    span: Span,
    name: &str,
    parameters: &[&str],
    given: usize,
) -> Option<()> {
    let wanted = match parameters.len() {
        count if count == given => return Some(()),
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        count => format!("{count} arguments"),
    };
    let report = sink.error(
        span,
        format!("`{name}` takes {wanted}, but has {given} here"),
    );
    match parameters.first() {
        None => {}
        Some(first) if first.starts_with('$') => {
            _ = report.help(format!("write `{name}({})`", parameters.join(", ")))
        }
        Some(_) => _ = report.help(format!("write `{name}<{}>`", parameters.join(", "))),
    }
    None
}

/// The same for an item of a spec.
pub(crate) fn check_item_arity(
    sink: &mut Sink,
    span: Span,
    item: &Item,
    given: usize,
) -> Option<()> {
    if item.parameters.len() == given {
        return Some(());
    }
    let sigil = if matches!(item.kind, ItemKind::Syntax(_)) {
        "$"
    } else {
        ""
    };
    let names: Vec<_> = item
        .parameters
        .iter()
        .map(|parameter| format!("{sigil}{}", parameter.name))
        .collect();
    check_arity(
        sink,
        span,
        &item.name.text,
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
        given,
    )
}
