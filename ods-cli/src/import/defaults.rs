//! Translates default values, which ODS gives in C++, into literals.

use super::catalog::shipped_item;
use super::enums::case_value;
use super::expr::Expr;
use super::records::Record;
use super::snippets::{self, CONVERSIONS};
use super::terms::normalize_call;
use super::{Importer, cpp};

impl<'a> Importer<'a> {
    /// The literal for `code`, as a value of `constraint`, whose C++ type is `class`.
    pub(super) fn literal(&mut self, code: &str, constraint: &Expr, class: &str) -> Option<String> {
        let mut code = normalize_call(code);
        while let Some(inner) = snippets::translate(CONVERSIONS, &code) {
            code = inner;
        }
        let class = cpp::normalize(class);
        if code == format!("{class}()") || code == format!("{class}{{}}") {
            code = "{}".to_owned();
        }
        let base = constraint.base();
        if let Expr::Item(..) = base {
            return self.case_literal(&code, &class);
        }
        let kind = base.to_string();
        let is_list = kind.contains("Array") || kind.starts_with("List<");
        match (code.as_str(), kind.as_str()) {
            ("{}", "DictionaryAttr") => Some(code),
            ("{}", _) if is_list => Some("[]".to_owned()),
            ("{}", "StrAttr") => Some("\"\"".to_owned()),
            ("{}" | "0", "BoolAttr" | "I1Attr") => Some("false".to_owned()),
            ("1", "BoolAttr" | "I1Attr") => Some("true".to_owned()),
            ("{}", _) => self.zero(base),
            _ if is_list => {
                let members = cpp::split(cpp::capture("{%}", &code)?[0], ",");
                let members: Option<Vec<_>> = members.into_iter().map(scalar).collect();
                Some(format!("[{}]", members?.join(", ")))
            }
            (_, "FlatSymbolRefAttr" | "SymbolRefAttr") => Some(format!("@{}", scalar(&code)?)),
            _ if kind.starts_with("TypeAttr") => self.term(&code),
            _ => scalar(&code),
        }
    }

    /// What `{}` means, if the constraint is of a number.
    fn zero(&mut self, constraint: &Expr) -> Option<String> {
        let description = self.probe.description(constraint)?;
        let kinds = ["integer attribute", "index attribute", "float attribute"];
        kinds
            .iter()
            .any(|kind| description.ends_with(kind))
            .then(|| "0".to_owned())
    }

    /// The attribute that a `constBuilderCall` builds whatever the default value says.
    pub(super) fn built_literal(&mut self, call: &str) -> Option<String> {
        let call = normalize_call(call);
        let item =
            self.item_of_class(cpp::capture("@($_ctxt)", &call)?[0].strip_suffix("::get")?)?;
        self.item_name(&item).filter(|_| !item.has_body)
    }

    /// The cases that `code` names, for an enum or an attribute that holds only an enum.
    fn case_literal(&mut self, code: &str, class: &str) -> Option<String> {
        let item = self.item_of_class(class);
        let record: Record<'a> = match item.as_ref().and_then(|item| item.record) {
            Some(wrapper) => match (wrapper.record("enum"), &wrapper.dag("parameters")[..]) {
                (Some(enumeration), _) => enumeration,
                (None, [only]) => {
                    let class = only
                        .record
                        .map_or(only.text, |record| record.text("cppType"));
                    self.enum_of_class(&cpp::normalize(class))?
                }
                _ => return None,
            },
            None => self.enum_of_class(class)?,
        };
        let cases: Vec<(String, u64)> = match item.filter(|item| item.name.is_none()) {
            Some(foreign) => {
                let (_, dialect, shipped) = shipped_item(&foreign)?;
                let repr = &shipped.parameters.first()?.constraint.repr;
                let mut enums = dialect.enums.iter();
                let own =
                    enums.find(|one| *repr == ods_spec::model::Repr::Enum(one.item.clone()))?;
                own.cases
                    .iter()
                    .map(|case| (case.name.clone(), case.value))
                    .collect()
            }
            None => self.enumeration(record).cases.clone(),
        };
        let declared = record.records("enumerants");
        let names = cpp::split(code, "|").into_iter().map(|written| {
            let value = if written == "{}" || written == "0" {
                0
            } else {
                let symbol = cpp::unqualified(written);
                case_value(
                    record,
                    *declared.iter().find(|case| case.text("symbol") == symbol)?,
                )
            };
            Some(cases.iter().find(|(_, own)| *own == value)?.0.as_str())
        });
        Some(names.collect::<Option<Vec<_>>>()?.join(" | "))
    }
}

/// A C++ boolean, number or plain string, as the spec language writes it.
fn scalar(code: &str) -> Option<String> {
    let converted = snippets::translate(CONVERSIONS, code);
    let code = converted.as_deref().unwrap_or(code);
    let string = code
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    if matches!(code, "true" | "false") || string.is_some_and(|text| !text.contains(['"', '\\'])) {
        return Some(code.to_owned());
    }
    let digits = code.trim_end_matches(['u', 'U', 'l', 'L']);
    let integer = match (digits.strip_prefix("0x"), digits.strip_prefix('0')) {
        (Some(hexadecimal), _) => i128::from_str_radix(hexadecimal, 16),
        (None, Some(octal)) if !octal.is_empty() => i128::from_str_radix(octal, 8),
        _ => digits.parse(),
    };
    let float = code
        .trim_end_matches(['f', 'F'])
        .parse::<f64>()
        .ok()
        .filter(|x| x.is_finite());
    integer
        .ok()
        .map(|value| value.to_string())
        .or(float.map(|value| format!("{value:?}")))
}
