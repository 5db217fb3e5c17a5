//! Translates the dialect's types and attributes.
//!
//! Invariant: one whose syntax cannot be written is `opaque`, so that the ops that use it keep
//! their formats.

use super::catalog::Item;
use super::expr::{Expr, Sort};
use super::format::{self, Token};
use super::names::with_word;
use super::records::{Argument, Record};
use super::snippets::{self, CONTAINERS, VALUES};
use super::text::{Piece, Stage, Text, Todo};
use super::{Importer, cpp};

/// The item's name in MLIR's text.
fn full_name(item: &Item<'_>) -> String {
    let sigil = if item.sort == Sort::Type { '!' } else { '#' };
    format!("{sigil}{}.{}", item.dialect, item.mnemonic)
}

fn header(item: &Item<'_>, name: &str) -> String {
    let keyword = if item.sort == Sort::Type {
        "type"
    } else {
        "attribute"
    };
    format!("{keyword} {}", with_word(name, item.mnemonic))
}

fn cpp_type<'a>(parameter: &Argument<'a>) -> &'a str {
    parameter
        .record
        .map_or(parameter.text, |record| record.text("cppType"))
}

fn is_self_type(parameter: &Argument<'_>) -> bool {
    parameter
        .record
        .is_some_and(|record| record.is("AttributeSelfTypeParameter"))
}

impl<'a> Importer<'a> {
    pub(super) fn write_items(&mut self) -> Text {
        let mut out = Text::default();
        for item in self.catalog.items.clone() {
            let Some(record) = item.record.filter(|_| item.dialect == self.name) else {
                continue;
            };
            out.paragraph(match &item.name {
                Some(name) => self.write_item(&item, record, name),
                None => {
                    self.partial = true;
                    let mut note = Text::default();
                    let class = &item.class;
                    note.todo(
                        Todo::Definition,
                        &format!("declare `{class}`, which has no mnemonic."),
                    );
                    note
                }
            });
        }
        out
    }

    /// Declares the types and attributes that only C++ defines.
    pub(super) fn write_undeclared_items(&self) -> Text {
        let mut all = Text::default();
        for item in self
            .catalog
            .items
            .iter()
            .filter(|item| item.record.is_none())
        {
            let Some(name) = &item.name else { continue };
            let (mut out, mut body) = (Text::default(), Text::default());
            out.doc("///", &format!("`{}`", full_name(item)), "");
            out.line(&header(item, name));
            if item.has_body {
                body.todo(
                    Todo::Parser,
                    "it is defined in C++; write its parameters and a `format`.",
                );
                body.line("opaque;");
            }
            out.body(body);
            all.paragraph(out);
        }
        all
    }

    pub(super) fn is_opaque(&self, item: &Item<'a>) -> bool {
        item.record.map_or(item.has_body, |record| {
            self.obstacle(item, record).is_some()
        })
    }

    /// Why the item's syntax cannot be written, if it cannot.
    fn obstacle(&self, item: &Item<'a>, record: Record<'a>) -> Option<(Todo, String)> {
        if let Some(reason) = self.refusal(&Piece::new(Stage::Item, &full_name(item), "")) {
            return Some((
                Todo::Format,
                format!("its definition is refused: {reason}."),
            ));
        }
        let parameters = record.dag("parameters");
        if !record.is_set("assemblyFormat") {
            let is_code =
                record.flag("hasCustomAssemblyFormat") || !parameters.iter().all(is_self_type);
            return is_code.then(|| (Todo::Parser, "its syntax is C++.".to_owned()));
        }
        let tokens = format::tokenize(record.text("assemblyFormat"));
        if let Some(Token::Custom(name, _)) = tokens.iter().find(|t| matches!(t, Token::Custom(..)))
        {
            return Some((
                Todo::Directive,
                format!("implement `CustomSyntax` for `{name}`."),
            ));
        }
        let unwritable = parameters.iter().find(|parameter| {
            let has_parser = parameter
                .record
                .is_some_and(|record| record.is_set("parser") && !record.is("EnumParameter"));
            has_parser || !self.has_syntax(&cpp::normalize(cpp_type(parameter)))
        })?;
        Some((
            Todo::Parser,
            format!("the syntax of its parameter `{}` is C++.", unwritable.name),
        ))
    }

    /// Whether a parameter of this C++ type is written as the language writes its translation.
    fn has_syntax(&self, class: &str) -> bool {
        if let Some((_, holes)) = snippets::matches(CONTAINERS, class).next() {
            return self.has_syntax(holes[0]);
        }
        let tables = [VALUES, snippets::TYPE_CLASSES, snippets::ATTRIBUTE_CLASSES];
        tables
            .iter()
            .any(|table| snippets::translate(table, class).is_some())
            || self.enum_of_class(class).is_some()
            || match self.item_of_class(class) {
                Some(item) => item.name.is_some() || super::catalog::shipped_item(&item).is_some(),
                None => class_sort(class).is_some(),
            }
    }

    fn write_item(&mut self, item: &Item<'a>, record: Record<'a>, name: &str) -> Text {
        let (mut out, mut body) = (Text::default(), Text::default());
        let description = if record.is("EnumAttr") {
            ""
        } else {
            record.text("description")
        };
        out.doc("///", record.text("summary"), description);
        out.line(&header(item, name));
        let piece = Piece::new(Stage::Item, &full_name(item), "");
        let parameters = record.dag("parameters");
        if let Some((todo, reason)) = self.obstacle(item, record) {
            let listed = parameters
                .iter()
                .map(|one| format!("`{} {}`", cpp::excerpt(cpp_type(one)), one.name));
            let mut note = format!("{reason} Replace `opaque` with parameters and a `format`.");
            if !parameters.is_empty() {
                note += &format!(" ODS has {}", listed.collect::<Vec<_>>().join(", "));
            }
            if record.is_set("assemblyFormat") {
                note += &format!(", and the format: {}", record.text("assemblyFormat"));
            }
            body.todo(todo, &note);
            if let Some(reason) = self.refusal(&piece) {
                self.report
                    .refused
                    .push((full_name(item), reason.to_owned()));
            }
            body.line("opaque;");
            let is_typed = super::traits::has(&record.records("traits"), "TypedAttr");
            if is_typed || parameters.iter().any(is_self_type) {
                body.line("param type: Self<AnyType>;");
            }
        } else {
            for parameter in &parameters {
                self.write_parameter(parameter, name, &mut body);
            }
            let tokens = format::tokenize(record.text("assemblyFormat"));
            if !tokens.is_empty() {
                body.code(&format::words(&tokens, &[]));
            }
        }
        let checks = record
            .records("traits")
            .iter()
            .any(|one| one.is("PredTrait"));
        if record.flag("genVerifyDecl") || checks {
            body.todo(
                Todo::Verifier,
                "add `verify;` and implement `VerifyParameters`.",
            );
        }
        if record.flag("genMnemonicAlias") {
            body.comment("MLIR prints it through an alias; here it prints in place.");
        }
        let traits = record
            .records("traits")
            .into_iter()
            .filter(|one| one.is("NativeTrait"));
        let traits: Vec<String> = traits
            .map(|one| format!("`{}`", super::traits::cpp_name(one)))
            .collect();
        if !traits.is_empty() {
            body.todo(
                Todo::Interface,
                &format!(
                    "in C++ it implements {}; use a Rust trait.",
                    traits.join(", ")
                ),
            );
        }
        super::ops::note_methods(record, &mut body);
        out.body(body);
        out.into_piece(piece)
    }

    fn write_parameter(&mut self, parameter: &Argument<'a>, owner: &str, out: &mut Text) {
        let class = cpp::normalize(cpp_type(parameter));
        let mut constraint = match parameter
            .record
            .filter(|record| record.is("TypeConstraint"))
        {
            Some(record) => self.field_constraint(record, &format!("{owner}_{}", parameter.name)),
            None => self.value_constraint(&class),
        };
        let mut default = String::new();
        let code = parameter
            .record
            .map_or("", |record| record.text("defaultValue"));
        if is_self_type(parameter) {
            constraint = Expr::of("Self", constraint);
        } else if !code.is_empty() && !matches!(constraint, Expr::Of("Optional" | "List", _)) {
            let is_null = matches!(
                cpp::normalize(code).as_str(),
                "nullptr" | "{}" | "std::nullopt"
            ) || cpp::normalize(code) == format!("{class}()");
            let is_value =
                snippets::translate(VALUES, &class).is_some() || class_sort(&class).is_none();
            let is_null = is_null || code.trim() == "std::string()";
            let literal = match (is_null, is_value) {
                (true, false) => None,
                (true, true) => self.literal("{}", &constraint, &class),
                (false, _) => self.literal(code, &constraint, &class),
            };
            match literal {
                Some(literal) => default = format!(" = {literal}"),
                None => constraint = Expr::of("Optional", constraint),
            }
            if default.is_empty() && !is_null {
                out.todo(
                    Todo::Default,
                    &format!("write `= literal` for `{}`.", cpp::excerpt(code)),
                );
            }
        }
        let summary = parameter
            .record
            .filter(|one| one.is("AttrOrTypeParameter") && !one.is("EnumParameter"));
        out.doc(
            "///",
            summary.map_or("", |record| record.text("summary")),
            "",
        );
        out.line(&format!(
            "param {}: {}{default};",
            parameter.name,
            self.mention(&constraint)
        ));
    }

    /// The constraint that holds a value of this C++ type.
    pub(super) fn value_constraint(&mut self, class: &str) -> Expr {
        if let Some((container, holes)) = snippets::matches(CONTAINERS, class).next() {
            return Expr::of(container, self.value_constraint(holes[0]));
        }
        if let Some(builtin) = snippets::translate(VALUES, class) {
            return Expr::from_table(&builtin);
        }
        let sort = match self.item_of_class(class) {
            _ if self.enum_of_class(class).is_some() => Sort::Attribute,
            Some(item) => item.sort,
            None => class_sort(class).unwrap_or(Sort::Attribute),
        };
        let known = self.class_constraint(class, sort);
        known.unwrap_or_else(|| self.placeholder(&format!("isa<{class}>($_self)"), sort))
    }
}

/// Whether a class is a type or an attribute, by MLIR's custom in naming them.
fn class_sort(class: &str) -> Option<Sort> {
    let class = class.strip_suffix("Interface").unwrap_or(class);
    if class.ends_with("Attr") || class.ends_with("Loc") || class == "Attribute" {
        Some(Sort::Attribute)
    } else {
        class.ends_with("Type").then_some(Sort::Type)
    }
}
