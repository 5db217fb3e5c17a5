//! Translates the parameters of a type or attribute.

use crate::import::constraints::Constraints;
use crate::import::cpp::{self, snippets};
use crate::import::literals::literal;
use crate::import::spec::{Constraint, Text, Todo};
use crate::import::symbols::{Symbols, class_sort};
use crate::import::tablegen::constraints::{is_self_type, parameter_type};
use crate::import::tablegen::{Argument, Record};

/// A parameter as it is declared.
pub struct Parameter<'a> {
    pub argument: Argument<'a>,
    /// Its normalized C++ type.
    pub class: String,
    pub constraint: Constraint,
    pub default: Option<String>,
}

/// Declares the parameters of the definition `record`, whose name in the spec is `owner`.
pub fn write<'a>(
    symbols: &Symbols<'a>,
    constraints: &mut Constraints<'a>,
    record: Record<'a>,
    owner: &str,
    out: &mut Text,
) -> Vec<Parameter<'a>> {
    let mut parameters = Vec::new();
    for argument in record.dag("parameters") {
        let class = cpp::normalize(&symbols.qualify(parameter_type(&argument)));
        let constraint = match argument.record.filter(|one| one.is("TypeConstraint")) {
            Some(record) => constraints.of_field(record, &format!("{owner}_{}", argument.name)),
            None => constraints.of_class(&class),
        };
        let mut parameter = Parameter {
            argument,
            class,
            constraint,
            default: None,
        };
        if is_self_type(&argument) {
            parameter.constraint = Constraint::of("Self", parameter.constraint);
        } else {
            add_default(symbols, &mut parameter, out);
        }
        let described = (argument.record)
            .filter(|one| one.is("AttrOrTypeParameter") && !one.is("EnumParameter"));
        out.doc("///", described.map_or("", |one| one.text("summary")), "");
        let constraint = constraints.declarations.mention(&parameter.constraint);
        let default = parameter
            .default
            .as_ref()
            .map_or(String::new(), |one| format!(" = {one}"));
        out.line(&format!("param {}: {constraint}{default};", argument.name));
        parameters.push(parameter);
    }
    parameters
}

/// Gives the parameter its default, or makes it optional if that has no literal.
fn add_default(symbols: &Symbols<'_>, parameter: &mut Parameter<'_>, out: &mut Text) {
    let Parameter {
        argument,
        class,
        constraint,
        default,
    } = parameter;
    let code = argument.record.map_or("", |one| one.text("defaultValue"));
    if code.is_empty() || matches!(constraint, Constraint::Of("Optional" | "List", _)) {
        return;
    }
    let value = cpp::normalize(code);
    let is_null = matches!(
        value.as_str(),
        "nullptr" | "{}" | "std::nullopt" | "std::string()"
    ) || value == format!("{class}()");
    // A null type or attribute is an absent one; a null number, string or enum is a value.
    let is_value = snippets::translate(snippets::VALUES, class).is_some()
        || class_sort(class).is_none()
        || matches!(constraint, Constraint::Enum(_));
    *default = match (is_null, is_value) {
        (true, false) => None,
        (true, true) => literal(symbols, "{}", constraint, class),
        (false, _) => literal(symbols, code, constraint, class),
    };
    if default.is_none() {
        *constraint = Constraint::of("Optional", constraint.clone());
        if !is_null {
            out.todo(
                Todo::Default,
                &format!("write `= literal` for `{}`.", cpp::excerpt(code)),
            );
        }
    }
}
