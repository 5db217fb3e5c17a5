//! Writes the signature of the `new` that the derive gives an op.

use ods_spec::model::{Arity, Field, Op, Repr, Signedness, Term};

/// `AddOp::new(builder: &mut Builder<'_>, lhs: Value, rhs: Value) -> AddOp`
pub fn signature(op: &Op) -> String {
    let parameters = op.fields.iter().filter_map(|&field| {
        let (name, ty) = (&op.field_name(field)?.rust, parameter_type(op, field)?);
        Some(format!("{name}: {ty}"))
    });
    let first = "builder: &mut Builder<'_>".to_owned();
    let parameters = Vec::from_iter([first].into_iter().chain(parameters));
    let list = match parameters.join(", ") {
        short if short.len() <= 60 => short,
        _ => format!("\n    {},\n", parameters.join(",\n    ")),
    };
    format!("{0}::new({list}) -> {0}", op.rust_name)
}

/// `None` if the builder does not take the field.
fn parameter_type(op: &Op, field: Field) -> Option<String> {
    let is_inferred = op.inferred_results.iter().any(|step| step.field == field);
    match field {
        Field::Operand(at) => Some(list(op.operands[at].arity, "Value")),
        Field::Result(at) => (!is_inferred).then(|| list(op.results[at].arity, "Type")),
        Field::Attribute(at) => {
            let attribute = &op.attributes[at];
            let is_required = !attribute.optional && attribute.default.is_none();
            is_required.then(|| rust_type(&attribute.constraint.repr))
        }
        Field::Region(at) => op.regions[at].variadic.then(|| "usize".to_owned()),
        Field::Successor(at) if op.successors[at].variadic => Some("&[BlockId]".to_owned()),
        Field::Successor(_) => Some("BlockId".to_owned()),
        Field::Operands | Field::Results => None,
    }
}

fn list(arity: Arity, member: &str) -> String {
    match arity {
        Arity::Single => member.to_owned(),
        Arity::Optional => format!("Option<{member}>"),
        Arity::Variadic => format!("&[{member}]"),
        Arity::Groups(_) => format!("&[&[{member}]]"),
    }
}

fn rust_type(repr: &Repr) -> String {
    let name = match repr {
        Repr::Attribute => "Attribute",
        Repr::Unit | Repr::Bool => "bool",
        Repr::Integer(Term::Integer(width, signedness)) => {
            let sign = if *signedness == Signedness::Unsigned {
                'u'
            } else {
                'i'
            };
            return format!("{sign}{}", width.next_power_of_two().clamp(8, 64));
        }
        Repr::Integer(_) => "i64",
        Repr::F32 => "f32",
        Repr::F64 => "f64",
        Repr::String | Repr::SymbolName | Repr::FlatSymbol => "&str",
        Repr::Bytes => "&[u8]",
        Repr::Type => "Type",
        Repr::Array => "&[Attribute]",
        Repr::I32Array => "&[i32]",
        Repr::I64Array => "&[i64]",
        Repr::Enum(item) | Repr::Dialect(item) => &item.rust_name,
        Repr::List(member) => return format!("&[{}]", rust_type(member)),
    };
    name.to_owned()
}
