//! Reads the methods of MLIR's interfaces that an op overrides in C++.
//!
//! Invariant: a built-in trait is claimed only where the op keeps the behaviour that it stands for.

use super::definition::Op;
use crate::import::cpp::{self, Method, snippets};
use crate::import::symbols::Symbols;

/// What is known of a method's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<T> {
    Known(T),
    /// It is in C++ that the records do not show, or that is not recognised.
    Unknown,
}

/// The dialect whose ops drop their prefix in the op's regions, if the op may have one.
pub fn default_dialect(symbols: &Symbols<'_>, op: &Op<'_>) -> Option<Answer<String>> {
    // Without the interface, MLIR never calls the method.
    let method = op.traits.method("getDefaultDialect");
    let name = match method.filter(|_| op.traits.has("OpAsmOpInterface"))? {
        Method::OutOfLine => snippets::translate(snippets::DEFAULT_DIALECTS, op.full_name),
        Method::Inline(body) if body == "return\"\";" => return None,
        Method::Inline(body) => match cpp::capture("return\"@\";", &body) {
            Some(holes) => Some(holes[0].to_owned()),
            None => {
                let own = format!(
                    "{}::getDialectNamespace",
                    symbols.dialect.name().replace('_', "")
                );
                let call = cpp::capture("return@();", &body);
                let is_own = call.is_some_and(|holes| cpp::names_class(&own, holes[0]));
                is_own.then(|| symbols.dialect_name.to_owned())
            }
        },
    };
    Some(name.map_or(Answer::Unknown, Answer::Known))
}

/// Whether the regions of an op with `RegionKindInterface` are graphs.
pub fn has_graph_regions(op: &Op<'_>) -> Answer<bool> {
    if op.traits.has("HasOnlyGraphRegion") {
        return Answer::Known(true);
    }
    match (
        op.traits.method("getRegionKind"),
        op.traits.method("hasSSADominance"),
    ) {
        (Some(Method::Inline(body)), None) if body == "returnRegionKind::Graph;" => {
            Answer::Known(true)
        }
        (Some(Method::Inline(body)), None) if body == "returnRegionKind::SSACFG;" => {
            Answer::Known(false)
        }
        _ => Answer::Unknown,
    }
}

/// Why `Symbol` would say more than the op's `SymbolOpInterface`, if it would. A pass erases a
/// `Symbol` whose `sym_visibility` is private.
pub fn symbol_obstacle(op: &Op<'_>) -> Option<String> {
    let methods = [
        "getVisibility",
        "isPublic",
        "canDiscardOnUseEmpty",
        "getNameAttr",
    ];
    let name = methods
        .iter()
        .find(|name| op.traits.method(name).is_some())?;
    Some(format!("C++ overrides `{name}`"))
}

/// Why `FunctionLike` would refuse what the op's `FunctionOpInterface` accepts, if it would.
pub fn function_obstacle(op: &Op<'_>) -> Option<String> {
    let held = op
        .field("function_type")
        .map(|field| field.constraint.base().parts());
    if !matches!(held, Some([ty]) if ty.unnamed().to_string() == "FunctionType") {
        return Some("its `function_type` need not be a builtin function type".to_owned());
    }
    let usual = [
        ("verifyBody", None),
        (
            "getArgumentTypes",
            Some("returngetFunctionType().getInputs();"),
        ),
        (
            "getResultTypes",
            Some("returngetFunctionType().getResults();"),
        ),
    ];
    let (name, _) = usual
        .iter()
        .find(|(name, usual)| match op.traits.method(name) {
            Some(Method::Inline(body)) => Some(body.as_str()) != *usual,
            other => other.is_some(),
        })?;
    Some(format!("C++ overrides `{name}`"))
}
