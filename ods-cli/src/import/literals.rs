//! Translates default values, which ODS gives in C++, into literals.
//!
//! Invariant: a literal is the very attribute that the C++ builds. In doubt there is none.

use ods_spec::model::Repr;

use super::cpp::snippets::{self, CONSTANTS, CONVERSIONS};
use super::cpp::{self, normalize_call};
use super::spec::Constraint;
use super::symbols::{Enum, Symbols};
use super::tablegen::constraints::parameter_type;
use super::terms::term;

/// The literal for `code`, as a value of `constraint`, whose C++ type is `class`.
pub fn literal(
    symbols: &Symbols<'_>,
    code: &str,
    constraint: &Constraint,
    class: &str,
) -> Option<String> {
    let mut code = normalize_call(code);
    while let Some(inner) = snippets::translate(CONVERSIONS, &code) {
        code = inner;
    }
    let class = cpp::normalize(class);
    if code == format!("{class}()") || code == format!("{class}{{}}") {
        code = "{}".to_owned();
    }
    let base = constraint.base();
    if let Constraint::Enum(_) | Constraint::Parametric(..) = base {
        return case_literal(symbols, &code, base, &class);
    }
    if let Some(ty) = constraint.number_type() {
        return number(&code, &ty);
    }
    let kind = base.to_string();
    let is_list = kind.contains("Array") || kind.starts_with("List<");
    match (code.as_str(), kind.as_str()) {
        ("{}", "DictionaryAttr") => Some(code),
        ("{}", _) if is_list => Some("[]".to_owned()),
        ("{}", "StrAttr") => Some("\"\"".to_owned()),
        // The members of a plain array could be of any type.
        (_, "ArrayAttr") => None,
        _ if is_list => {
            let members = cpp::split(cpp::capture("{%}", &code)?[0], ",");
            let members: Option<Vec<_>> = members.into_iter().map(scalar).collect();
            Some(format!("[{}]", members?.join(", ")))
        }
        (_, "FlatSymbolRefAttr" | "SymbolRefAttr") => Some(format!("@{}", string(&code)?)),
        _ if kind.starts_with("TypeAttr") => term(symbols, &code),
        _ if class == "StringAttr" || kind == "StrAttr" => string(&code),
        _ => None,
    }
}

/// The attribute that a `constBuilderCall` builds whatever the default value says.
pub fn built_literal(symbols: &Symbols<'_>, call: &str) -> Option<String> {
    let call = normalize_call(call);
    let class = cpp::capture("@($_ctxt)", &call)?[0].strip_suffix("::get")?;
    symbols.name_of(symbols.parametric(class).filter(|one| !one.has_body)?)
}

/// The cases that `code` names, for an enum or an attribute that holds only an enum.
fn case_literal(
    symbols: &Symbols<'_>,
    code: &str,
    base: &Constraint,
    class: &str,
) -> Option<String> {
    let (enumeration, cases) = match base {
        Constraint::Enum(name) => {
            let found = symbols.enums.iter().find(|one| one.name == *name)?;
            (found, own_cases(found))
        }
        _ => wrapped_cases(symbols, class)?,
    };
    let names = cpp::split(code, "|").into_iter().map(|written| {
        let value = if written == "{}" || written == "0" {
            0
        } else {
            let symbol = cpp::unqualified(written);
            enumeration
                .cases
                .iter()
                .find(|case| case.symbol == symbol)?
                .value
        };
        let case = cases.iter().find(|(_, own)| *own == value);
        // Flags may be empty without a case that says so.
        case.map(|(name, _)| *name)
            .or((value == 0 && enumeration.is_flags()).then_some("0"))
    });
    Some(names.collect::<Option<Vec<_>>>()?.join(" | "))
}

/// The name in the spec and the value of each case.
type Cases<'s> = Vec<(&'s str, u64)>;

fn own_cases<'s>(enumeration: &'s Enum<'_>) -> Cases<'s> {
    enumeration
        .cases
        .iter()
        .map(|case| (case.name.as_str(), case.value))
        .collect()
}

/// The enum that an attribute of this class holds. A shipped one has its own names for the cases.
fn wrapped_cases<'s, 'a>(
    symbols: &'s Symbols<'a>,
    class: &str,
) -> Option<(&'s Enum<'a>, Cases<'s>)> {
    let wrapper = symbols.parametric(class)?;
    let record = wrapper.record?;
    let enumeration = match (record.record("enum"), &record.dag("parameters")[..]) {
        (Some(enumeration), _) => symbols.enum_of_record(enumeration)?,
        (None, [only]) => symbols.enum_of_class(&cpp::normalize(parameter_type(only)))?,
        _ => return None,
    };
    if wrapper.dialect == symbols.dialect_name {
        return Some((enumeration, own_cases(enumeration)));
    }
    let (_, dialect, shipped) = wrapper.shipped()?;
    let repr = &shipped.parameters.first()?.constraint.repr;
    let own = dialect
        .enums
        .iter()
        .find(|one| *repr == Repr::Enum(one.item.clone()))?;
    let cases = own
        .cases
        .iter()
        .map(|case| (case.name.as_str(), case.value));
    Some((enumeration, cases.collect()))
}

/// A C++ constant as a number of the type `ty`.
fn number(code: &str, ty: &str) -> Option<String> {
    match (code, ty) {
        ("{}" | "0", "I1") => Some("false".to_owned()),
        ("1", "I1") => Some("true".to_owned()),
        ("{}", _) => Some("0".to_owned()),
        // An `f32` rounds it by itself, so the shorter spelling will do.
        (_, "F32") if integer(code).is_none() => Some(format!("{:?}", float(code)? as f32)),
        _ => scalar(code),
    }
}

/// A C++ boolean, number or plain string, as the spec language writes it.
fn scalar(code: &str) -> Option<String> {
    let converted = snippets::translate(CONVERSIONS, code);
    let code = converted.as_deref().unwrap_or(code);
    if matches!(code, "true" | "false") {
        return Some(code.to_owned());
    }
    string(code)
        .or_else(|| Some(integer(code)?.to_string()))
        .or_else(|| Some(format!("{:?}", float(code)?)))
}

fn string(code: &str) -> Option<String> {
    let text = code.strip_prefix('"')?.strip_suffix('"')?;
    (!text.contains(['"', '\\'])).then(|| code.to_owned())
}

fn integer(code: &str) -> Option<i128> {
    if let [value, shift] = cpp::split(code, "<<")[..] {
        let (value, shift) = (integer(value)?, u32::try_from(integer(shift)?).ok()?);
        // Past 31 bits the result depends on the type of the left side.
        return value
            .checked_mul(1i128.checked_shl(shift)?)
            .filter(|all| (0..1 << 31).contains(all));
    }
    if let Some(constant) = snippets::translate(CONSTANTS, code) {
        return constant.parse().ok();
    }
    let digits = code.trim_end_matches(['u', 'U', 'l', 'L']);
    if let Some(rest) = digits.strip_prefix('-') {
        // C++ negates an unsigned number modulo its width.
        let is_signed = !code[digits.len()..].contains(['u', 'U']) && !rest.starts_with('-');
        return integer(rest).filter(|_| is_signed).map(|value| -value);
    }
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => (&digits[2..], 2),
        [b'0', _, ..] => (&digits[1..], 8),
        _ => (digits, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(i128::from)
}

/// The value of a C++ float. With the suffix `f` it has only single precision.
fn float(code: &str) -> Option<f64> {
    let value = match code.strip_suffix(['f', 'F']) {
        Some(single) => single.parse::<f32>().ok()?.into(),
        None => code.parse::<f64>().ok()?,
    };
    value.is_finite().then_some(value)
}
