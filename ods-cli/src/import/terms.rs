//! Translates C++ that builds a type, in a `builderCall` or a transformer, into a term.

use heck::ToUpperCamelCase;

use super::expr::{Expr, Sort, shorten};
use super::snippets::{self, CONTEXTS, TYPES, WRITTEN_TYPES};
use super::text::quote;
use super::{Importer, cpp};

/// A snippet in the form that the table's patterns have.
pub(super) fn normalize_call(code: &str) -> String {
    CONTEXTS.iter().fold(cpp::normalize(code), |code, context| {
        code.replace(context, "$_ctxt")
    })
}

impl Importer<'_> {
    /// The term for normalized C++. In it, `$name` stands for the type of that field.
    pub(super) fn term(&mut self, code: &str) -> Option<String> {
        let code = cpp::unwrap(code);
        if let Some(holes) = cpp::capture("$@", code).or_else(|| cpp::capture("$@.getType()", code))
        {
            return (!holes[0].starts_with('_')).then(|| format!("type(${})", holes[0]));
        }
        if let Some(holes) = cpp::capture("cast<@>(%).get@()", code)
            && (self.item_of_class(holes[0]).is_some()
                && snippets::translate(snippets::TYPE_CLASSES, holes[0]).is_none())
        {
            // A parameter of a dialect's type, which only an equation can reach.
            return None;
        }
        let namespace = cpp::normalize(self.dialect.text("cppNamespace"));
        let qualified = format!("{namespace}::{code}");
        let found = snippets::matches(TYPES, code)
            .chain(snippets::matches(TYPES, &qualified))
            .next();
        let Some((spec, holes)) = found else {
            return self.built_type(code);
        };
        let mut term = snippets::fill(spec, &holes);
        for (number, hole) in holes.iter().enumerate() {
            let is_shape = spec.contains(&format!("{{{number},}}"));
            if is_shape && !hole.split(',').all(|size| size.parse::<u64>().is_ok()) {
                return None;
            }
            let marker = format!("{{t{number}}}");
            if spec.contains(&marker) {
                term = term.replace(&marker, &self.term(hole)?);
            }
        }
        Some(shorten(&term))
    }

    /// The term for a call that builds a type of some class.
    fn built_type(&mut self, code: &str) -> Option<String> {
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
        let item = self
            .item_of_class(class)
            .filter(|item| item.sort == Sort::Type)?;
        let name = self.item_name(&item);
        if let Some(text) = snippets::translate(
            WRITTEN_TYPES,
            &format!("{}({})", item.class, arguments.join(",")),
        ) {
            return Some(format!("DialectType<{}>", quote(&text)));
        }
        if arguments.is_empty() {
            let written = format!(
                "DialectType<{}>",
                quote(&format!("{}.{}", item.dialect, item.mnemonic))
            );
            return (!item.has_body).then(|| name.unwrap_or(written));
        }
        let name = name?;
        if self.is_opaque(&item) || item.record?.dag("parameters").len() != arguments.len() {
            return None;
        }
        let terms = arguments.iter().map(|argument| {
            let is_literal = argument.parse::<i64>().is_ok() || argument.starts_with('"');
            if is_literal {
                Some((*argument).to_owned())
            } else {
                self.term(argument)
            }
        });
        Some(format!(
            "{name}<{}>",
            terms.collect::<Option<Vec<_>>>()?.join(", ")
        ))
    }

    /// For the getter of a dialect type's parameter: the type's name, the parameter's index and
    /// how many there are.
    pub(super) fn type_parameter(
        &mut self,
        class: &str,
        getter: &str,
    ) -> Option<(String, usize, usize)> {
        let item = self
            .item_of_class(class)
            .filter(|item| !self.is_opaque(item))?;
        let parameters = item.record?.dag("parameters");
        let index = parameters
            .iter()
            .position(|one| one.name.to_upper_camel_case() == getter)?;
        Some((item.name?, index, parameters.len()))
    }

    /// Whether the language sees by itself that `constraint` admits only `term`.
    pub(super) fn is_fixed(constraint: &Expr, term: &str) -> bool {
        // As a constraint, `DialectType` admits any body.
        constraint.unnamed().to_string() == term && !term.starts_with("DialectType<")
    }
}
