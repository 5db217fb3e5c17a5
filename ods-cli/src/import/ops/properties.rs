//! Translates an op's native properties, which hold C++ values, into the attributes that MLIR's
//! generic form has for them.
//!
//! Invariant: every property may be left out, as in MLIR, where it then has its type's null value.

use crate::import::constraints::Constraints;
use crate::import::cpp::{self, snippets};
use crate::import::literals::literal;
use crate::import::spec::{Constraint, Sort};
use crate::import::symbols::{Enum, Symbols};
use crate::import::tablegen::Record;
use crate::import::tablegen::constraints::property_base;
use crate::import::tablegen::format::{Token, tokenize};
use crate::import::tablegen::predicates::code_of;

/// How a property is held in generic form.
pub enum Storage<'s, 'a> {
    /// `unit` or `false`.
    Unit,
    /// An integer with the bits of an enum.
    Enum(&'s Enum<'a>),
    /// An attribute that the dialect defines.
    Attribute(Record<'a>),
    /// A number, a string or a dense array, which a format writes as ODS does.
    Plain(Constraint),
    /// An array of at most one such value.
    Optional(Constraint),
    /// Only C++ knows.
    Unknown,
}

pub fn storage<'s, 'a>(symbols: &'s Symbols<'a>, property: Record<'a>) -> Storage<'s, 'a> {
    let base = property_base(property);
    let class = cpp::normalize(base.text("storageType"));
    let plain = |class: &str| {
        snippets::translate(snippets::PROPERTIES, class).map(|name| Constraint::from_table(&name))
    };
    let member = |container| plain(cpp::capture(container, &class)?[0]);
    let conversion = cpp::normalize(base.text("convertToAttribute"));
    let known = if base.is("_cls_UnitProp") {
        Some(Storage::Unit)
    } else if base.flag("storeInCustomAttribute") {
        base.record("attrForm").map(Storage::Attribute)
    } else if let Some(record) = base.record("enum") {
        symbols.enum_of_record(record).map(Storage::Enum)
    } else if base.is("OptionalProp") {
        // An empty array is the absent value. A `UnitProp` inside would be a `bool` too.
        let is_unit = conversion.contains("UnitAttr");
        member("std::optional<%>")
            .filter(|_| !is_unit)
            .map(Storage::Optional)
    } else if !matches!(
        conversion.as_str(),
        "" | "returnconvertToAttribute($_ctxt,$_storage)"
    ) {
        None
    } else if let Some(holes) = cpp::capture("SmallVector<int#_t>", &class) {
        Some(Storage::Plain(Constraint::from_table(&format!(
            "DenseI{}ArrayAttr",
            holes[0]
        ))))
    } else {
        plain(&class).map(Storage::Plain)
    };
    known.unwrap_or(Storage::Unknown)
}

/// The constraint and the default of the property `name` of `op`.
pub fn translate<'a>(
    symbols: &Symbols<'a>,
    constraints: &mut Constraints<'a>,
    op: Record<'a>,
    name: &str,
    property: Record<'a>,
) -> (Constraint, Option<String>) {
    let class = cpp::normalize(property.text("storageType"));
    let code = match property.text("defaultValue").trim() {
        "" => "{}",
        code => code,
    };
    let with_default = |constraint: Constraint| {
        let default = literal(symbols, code, &constraint, &class);
        (constraint, default)
    };
    let (stored, default) = match storage(symbols, property) {
        Storage::Unit => {
            let default = if code == "true" { "unit" } else { "false" };
            (
                Constraint::from_table("UnitAttr | BoolAttr"),
                Some(default.to_owned()),
            )
        }
        // Its predicate says no more than its cases do.
        Storage::Enum(found) => return with_default(found.constraint()),
        Storage::Attribute(form) => {
            let constraint = constraints.of_record(form, 0);
            let default = literal(symbols, code, &constraint, form.text("storageType"));
            return (constraint, default);
        }
        Storage::Plain(constraint) => {
            let is_written = tokenize(op.text("assemblyFormat")).contains(&Token::Variable(name));
            let (constraint, default) = with_default(constraint);
            (
                if is_written {
                    constraint
                } else {
                    of_any_width(constraint)
                },
                default,
            )
        }
        Storage::Optional(member) => {
            let parts = vec![
                Constraint::of("ArrayOf", member),
                Constraint::from_table("ArrayMaxCount<1>"),
            ];
            (
                Constraint::all_of(parts),
                code.ends_with("nullopt").then(|| "[]".to_owned()),
            )
        }
        Storage::Unknown => {
            let code = format!("isa<{class}>($_self)");
            (
                constraints
                    .declarations
                    .placeholder(None, &code, Sort::Attribute),
                None,
            )
        }
    };
    match property
        .record("predicate")
        .map(code_of)
        .filter(|code| code != "true")
    {
        Some(code) => {
            let confined = constraints
                .declarations
                .placeholder(None, &code, Sort::Attribute);
            (Constraint::all_of(vec![stored, confined]), default)
        }
        None => (stored, default),
    }
}

/// MLIR narrows an integer of any type, so `<{n = 1}>` sets a 32-bit property too.
fn of_any_width(constraint: Constraint) -> Constraint {
    match constraint.number_type().as_deref() {
        Some("I8" | "I32") => {
            Constraint::any_of(vec![constraint, Constraint::from_table("IntegerAttr")])
        }
        _ => constraint,
    }
}
