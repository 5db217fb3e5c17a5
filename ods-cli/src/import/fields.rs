//! Translates an op's operands, attributes, results, regions and successors.

use super::constraints::unwrapped;
use super::expr::{Expr, Sort};
use super::predicates::code_of;
use super::records::{Argument, Record};
use super::snippets::{self, REGIONS};
use super::text::{Piece, Stage, Text, Todo, quote};
use super::{Importer, cpp};

/// What a field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Operand,
    Result,
    Attribute,
}

/// An operand, result, attribute or property.
pub(super) struct Field<'a> {
    pub role: Role,
    /// Its name in the spec; `_` for a result that has none.
    pub name: String,
    doc: &'a str,
    /// Its constraint as declared, with `Variadic<>` and the like.
    pub record: Record<'a>,
    pub constraint: Expr,
    /// The type variable that stands for the constraint.
    pub variable: Option<String>,
}

impl<'a> Field<'a> {
    /// Whether it is exactly one operand or result.
    pub fn is_single_value(&self) -> bool {
        self.role != Role::Attribute && !self.record.is("Variadic") && !self.record.is("Optional")
    }

    /// The C++ that builds its type, if it has only one.
    pub fn builder_call(&self) -> &'a str {
        unwrapped(self.record).text("builderCall")
    }

    /// The C++ class through which it is read.
    pub fn class(&self) -> String {
        let field = if self.role == Role::Attribute {
            "storageType"
        } else {
            "cppType"
        };
        cpp::normalize(self.record.text(field))
    }
}

impl<'a> Importer<'a> {
    /// The op's arguments, then its results.
    pub(super) fn fields(&mut self, op: Record<'a>, op_name: &str) -> Vec<Field<'a>> {
        let arguments = op
            .dag("arguments")
            .into_iter()
            .map(|argument| (argument, false));
        let results = op.dag("results").into_iter().map(|result| (result, true));
        let mut fields: Vec<Field<'a>> = Vec::new();
        for (argument, is_result) in arguments.chain(results) {
            let Some(declared) = argument.record else {
                continue;
            };
            let decorated = declared
                .record("constraint")
                .filter(|_| declared.is("OpVariable"));
            let record = decorated.unwrap_or(declared);
            let role = match (is_result, record.is("TypeConstraint")) {
                (true, _) => Role::Result,
                (false, true) => Role::Operand,
                (false, false) => Role::Attribute,
            };
            let name = match (argument.name, role) {
                ("", Role::Result) => "_".to_owned(),
                ("", _) => format!(
                    "operand{}",
                    fields.iter().filter(|old| old.role == role).count()
                ),
                (name, _) => name.to_owned(),
            };
            let constraint = if record.is("Property") {
                self.property_constraint(record)
            } else {
                let place = if name == "_" { "result" } else { &name };
                self.field_constraint(record, &format!("{op_name}_{place}"))
            };
            let doc = if decorated.is_some() {
                declared.text("summary")
            } else {
                ""
            };
            fields.push(Field {
                role,
                name,
                doc,
                record,
                constraint,
                variable: None,
            });
        }
        // The language keeps the sizes of groups by itself.
        let sizes: Vec<&str> = fields
            .iter()
            .map(|field| field.record.text("segmentAttrName"))
            .collect();
        fields.retain(|field| !sizes.contains(&field.name.as_str()));
        fields
    }

    /// The attribute that a property is written as in generic form.
    fn property_constraint(&mut self, property: Record<'a>) -> Expr {
        let base = property_base(property);
        if base.is("_cls_UnitProp") {
            return Expr::from_table("UnitAttr");
        }
        if let Some(form) = base
            .record("attrForm")
            .filter(|_| base.flag("storeInCustomAttribute"))
        {
            return self.constraint(form, 0);
        }
        if let Some(enumeration) = base.record("enum") {
            return Expr::Item(self.enumeration(enumeration).name.clone(), Vec::new());
        }
        let class = cpp::normalize(base.text("storageType"));
        let class = cpp::capture("std::optional<%>", &class).map_or(&*class, |holes| holes[0]);
        let stored = match snippets::translate(snippets::VALUES, class) {
            Some(builtin) => Expr::from_table(&builtin),
            None => self.placeholder(&format!("isa<{class}>($_self)"), Sort::Attribute),
        };
        match property
            .record("predicate")
            .map(code_of)
            .filter(|code| code != "true")
        {
            Some(code) => Expr::all(vec![stored, self.placeholder(&code, Sort::Attribute)]),
            None => stored,
        }
    }

    pub(super) fn write_field(&mut self, field: &Field<'a>, owner: &str, out: &mut Text) {
        let (name, record) = (&field.name, field.record);
        let constraint = field
            .variable
            .clone()
            .unwrap_or_else(|| self.mention(&field.constraint));
        if field.role == Role::Attribute {
            return self.write_attribute(field, constraint, owner, out);
        }
        let constraint = if record.is("VariadicOfVariadic") {
            format!(
                "VariadicOfVariadic<{constraint}, {}>",
                quote(record.text("segmentAttrName"))
            )
        } else if record.is("Variadic") {
            format!("Variadic<{constraint}>")
        } else if record.is("Optional") {
            format!("Optional<{constraint}>")
        } else {
            constraint
        };
        let keyword = if field.role == Role::Operand {
            "operand"
        } else {
            "result"
        };
        out.doc("///", field.doc, "");
        out.line(&format!("{keyword} {name}: {constraint};"));
    }

    fn write_attribute(
        &mut self,
        field: &Field<'a>,
        mut constraint: String,
        owner: &str,
        out: &mut Text,
    ) {
        let (name, record) = (&field.name, field.record);
        let is_unit = field.constraint.base().to_string() == "UnitAttr";
        let code = record.text("defaultValue");
        let piece = Piece::new(Stage::Member, owner, &format!("default {name}"));
        let mut optional = record.flag("isOptional") || code.trim().ends_with("std::nullopt");
        let mut default = String::new();
        if !code.is_empty() && !is_unit && !code.trim().ends_with("std::nullopt") {
            let class = property_base(record).text("storageType");
            let built = self.built_literal(record.text("constBuilderCall"));
            let literal = built.or_else(|| self.literal(code, &field.constraint, class));
            match literal.filter(|_| self.refusal(&piece).is_none()) {
                Some(literal) => default = format!(" = {literal}"),
                None => {
                    let code = cpp::excerpt(code);
                    out.todo(
                        Todo::Default,
                        &format!("in ODS an absent `{name}` reads as `{code}`."),
                    );
                    optional = true;
                }
            }
        }
        if record.is("OptionalProp") {
            out.comment(
                "MLIR's generic form writes this property as an array of at most one value.",
            );
        }
        if optional && !is_unit {
            constraint = format!("Optional<{constraint}>");
        }
        let is_property = !self.dialect.is_set("usePropertiesForAttributes")
            || self.dialect.flag("usePropertiesForAttributes");
        let keyword = if is_property {
            "attr"
        } else {
            "discardable attr"
        };
        out.doc("///", field.doc, "");
        out.line(&format!("{keyword} {name}: {constraint}{default};"));
        if !default.is_empty() {
            out.mark_last_line(piece);
        }
    }
}

/// A property without what makes it optional, confined or default-valued.
pub(super) fn property_base(property: Record<'_>) -> Record<'_> {
    let chain = std::iter::successors(Some(property), |one| one.record("baseProperty"));
    chain.take(super::MAX_DEPTH).last().unwrap_or(property)
}

/// Writes the op's regions and successors.
pub(super) fn write_regions_and_successors(op: Record<'_>, out: &mut Text) {
    for (index, region) in op.dag("regions").into_iter().enumerate() {
        let code = predicate_code(&region);
        let known = snippets::translate(REGIONS, &cpp::normalize(&code));
        if known.is_none() {
            note_predicate(&code, out);
        }
        let constraint = known.unwrap_or_else(|| "AnyRegion".to_owned());
        out.line(&declaration("region", index, &region, &constraint));
    }
    for (index, successor) in op.dag("successors").into_iter().enumerate() {
        let code = predicate_code(&successor);
        if code != "true" {
            note_predicate(&code, out);
        }
        out.line(&declaration("successor", index, &successor, "AnySuccessor"));
    }
}

fn predicate_code(argument: &Argument<'_>) -> String {
    let predicate = argument
        .record
        .and_then(|record| record.record("predicate"));
    predicate.map_or_else(|| "true".to_owned(), code_of)
}

fn note_predicate(code: &str, out: &mut Text) {
    out.todo(
        Todo::Predicate,
        &format!("add `verify;` and check `{}`.", cpp::excerpt(code)),
    );
}

fn declaration(keyword: &str, index: usize, argument: &Argument<'_>, constraint: &str) -> String {
    let numbered = format!("{keyword}{index}");
    let name = if argument.name.is_empty() {
        &numbered
    } else {
        argument.name
    };
    let is_variadic =
        |record: Record<'_>| record.is("VariadicRegion") || record.is("VariadicSuccessor");
    if argument.record.is_some_and(is_variadic) {
        format!("{keyword} {name}: Variadic<{constraint}>;")
    } else if constraint.starts_with("Any") {
        format!("{keyword} {name};")
    } else {
        format!("{keyword} {name}: {constraint};")
    }
}
