//! Translates an op's native traits and interfaces into its trait list.
//!
//! Invariant: the list never refuses an op that ODS accepts, and never lets a pass erase one that
//! MLIR's would keep.

use super::definition::{FieldKind, Op};
use super::overrides::{self, Answer};
use super::{calls, effects};
use crate::import::cpp::snippets::{self, TRAITS};
use crate::import::markers::Markers;
use crate::import::spec::{Part, Refusals, Text, Todo};
use crate::import::symbols::Symbols;
use crate::import::tablegen::Record;
use crate::import::tablegen::traits::{arguments, class_name, is_common};

/// The traits that say how values divide among fields. An op cannot do without them.
pub const STRUCTURAL: [&str; 2] = ["SameVariadicOperandSize", "SameVariadicResultSize"];

/// The traits that read the shape or the element of any shaped type.
const SHAPE_TRAITS: [&str; 4] = [
    "SameOperandsShape",
    "SameOperandsElementType",
    "SameOperandsAndResultShape",
    "SameOperandsAndResultElementType",
];

/// The names for the op's trait list. What cannot be listed is noted in `notes`.
pub fn list(
    symbols: &Symbols<'_>,
    markers: &mut Markers<'_>,
    refusals: &Refusals,
    op: &Op<'_>,
    notes: &mut Text,
) -> Vec<String> {
    let mut list = Vec::new();
    for one in op.traits.iter().filter(|one| !one.is("PredTrait")) {
        let name = match translate(symbols, refusals, op, one, notes) {
            Translation::Builtin(name) => name,
            Translation::Marker => markers.name(one),
            Translation::Nothing => continue,
        };
        if !list.contains(&name) {
            list.push(name);
        }
    }
    list.extend(default_dialect(symbols, op, notes));
    if op.traits.has("OpAsmOpInterface") && op.fields_of(FieldKind::Result).count() > 1 {
        list.push("NumberedResults".to_owned());
    }
    if op.record.flag("useCustomPropertiesEncoding")
        || op.fields_of(FieldKind::Property).next().is_some()
    {
        list.push("CustomPropertiesEncoding".to_owned());
    }
    list.retain(|name| {
        let refusal = refusals.reason(&Part::Trait(op.name.to_owned(), name.clone()));
        if let Some(reason) = refusal {
            notes.todo(Todo::Trait, &format!("`{name}` is refused: {reason}."));
        }
        refusal.is_none()
    });
    if list
        .iter()
        .any(|name| name.starts_with("SingleBlockImplicitTerminator<"))
    {
        list.retain(|name| name != "SingleBlock");
    }
    // MLIR keeps an unused symbol, which would be erased here if it were pure and not a `Symbol`.
    if op.traits.has("SymbolOpInterface") && !list.iter().any(|name| name == "Symbol") {
        list.retain(|name| !effects::CLAIMS.contains(&name.as_str()));
    }
    list
}

/// What stands for one trait in the list.
enum Translation {
    Builtin(String),
    Marker,
    Nothing,
}

fn translate(
    symbols: &Symbols<'_>,
    refusals: &Refusals,
    op: &Op<'_>,
    one: Record<'_>,
    notes: &mut Text,
) -> Translation {
    let (class, builtin) = (class_name(one), |name: &str| {
        Translation::Builtin(name.to_owned())
    });
    if effects::is_about_effects(one) {
        return effects::claim(op, refusals).map_or(Translation::Nothing, builtin);
    }
    if let Some(arguments) = arguments(one) {
        return with_arguments(symbols, class, arguments, notes);
    }
    let (name, obstacle) = match class {
        _ if !is_common(one) => return Translation::Marker,
        "CallOpInterface" if calls::statement(op, refusals).is_some() => {
            return Translation::Nothing;
        }
        "RegionKindInterface" => return region_kind(op, notes),
        "SymbolOpInterface" => ("Symbol".to_owned(), overrides::symbol_obstacle(op)),
        "FunctionOpInterface" => ("FunctionLike".to_owned(), overrides::function_obstacle(op)),
        _ => match snippets::translate(TRAITS, class) {
            Some(name) if name.is_empty() || is_idle(op, &name) => return Translation::Nothing,
            Some(name) => (name, shape_obstacle(symbols, op, class)),
            None => return Translation::Marker,
        },
    };
    let Some(obstacle) = obstacle else {
        return Translation::Builtin(name);
    };
    notes.todo(
        Todo::Trait,
        &format!("`{name}` would say too much: {obstacle}."),
    );
    Translation::Nothing
}

/// Whether a structural trait has fewer than two fields to divide the values among.
fn is_idle(op: &Op<'_>, name: &str) -> bool {
    let mut kinds = STRUCTURAL
        .into_iter()
        .zip([FieldKind::Operand, FieldKind::Result]);
    kinds.any(|(structural, kind)| {
        name == structural
            && op
                .fields_of(kind)
                .filter(|field| !field.is_single_value())
                .count()
                < 2
    })
}

fn shape_obstacle(symbols: &Symbols<'_>, op: &Op<'_>, class: &str) -> Option<String> {
    let mut shaped = SHAPE_TRAITS
        .contains(&class)
        .then(|| symbols.shaped_types())?;
    let values = op.fields.iter().filter(|field| field.is_value());
    let found = shaped.find(|ty| values.clone().any(|field| field.constraint.may_accept(ty)))?;
    Some(format!(
        "only C++ knows the shape and the elements of `{found}`"
    ))
}

fn with_arguments(
    symbols: &Symbols<'_>,
    class: &str,
    arguments: &str,
    notes: &mut Text,
) -> Translation {
    let note = if matches!(class, "HasParent" | "SingleBlockImplicitTerminator") {
        let ops = arguments.split(',').map(|class| symbols.op_of_class(class));
        if let Some(ops) = ops.collect::<Option<Vec<_>>>() {
            return Translation::Builtin(format!("{class}<{}>", ops.join(", ")));
        }
        format!("add `{class}<\"dialect.op\">`, with the name of `{arguments}`.")
    } else {
        format!("write `{class}<{arguments}>` as a `hook` trait.")
    };
    notes.todo(Todo::Trait, &note);
    Translation::Nothing
}

/// A graph accepts all that one block of any other region does.
fn region_kind(op: &Op<'_>, notes: &mut Text) -> Translation {
    match overrides::has_graph_regions(op) {
        Answer::Known(false) => Translation::Nothing,
        Answer::Known(true) => Translation::Builtin("GraphRegions".to_owned()),
        Answer::Unknown => {
            let note = "C++ gives the kind of its regions; make `MaybeGraphRegions` exact.";
            notes.todo(Todo::Trait, note);
            Translation::Builtin("MaybeGraphRegions".to_owned())
        }
    }
}

fn default_dialect(symbols: &Symbols<'_>, op: &Op<'_>, notes: &mut Text) -> Option<String> {
    let dialect = match overrides::default_dialect(symbols, op)? {
        Answer::Known(dialect) => dialect,
        Answer::Unknown => {
            let note = "C++ gives its default dialect; check that it is this one.";
            notes.todo(Todo::Trait, note);
            symbols.dialect_name.to_owned()
        }
    };
    Some(format!("DefaultDialect<{dialect}>"))
}
