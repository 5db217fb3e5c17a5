//! The directives that change how much of an attribute is written, both ways: `filled`, `elements`,
//! `explicit` and `dict`.

use ods_program::{AttributeField, Field, Link};

use super::cases::case_attribute;
use crate::core::links::Env;
use crate::engine::access::read;
use crate::engine::eval::constraints::collect;
use crate::engine::eval::terms::Fields;
use crate::engine::eval::view::View;
use crate::engine::{FormParser, FormPrinter};
use crate::text::parse::ParseResult;
use crate::text::print::Printer;
use crate::{Attribute, AttributeKind, Context, NamedAttribute, Type};

/// An attribute of `dict`. If it is quoted, the dialect attribute of its members, and their enum.
type Entry = (usize, Option<(Link, Link)>);

fn filled_list(
    ctx: &Context,
    field: &AttributeField,
    value: i64,
    count: usize,
) -> Option<Attribute> {
    collect(
        ctx,
        &field.test,
        &vec![Attribute::integer(ctx, Type::I64, value); count],
    )
}

/// The tensor with the static shape and the elements of the type that an attribute holds.
fn tensor_like(ctx: &Context, held: Option<Attribute>) -> Option<Type> {
    let ty = held?.as_type(ctx)?;
    let element = ty
        .element_type(ctx)
        .filter(|element| element.is_tensor_element(ctx))?;
    ty.element_count(ctx)?;
    Some(Type::tensor(ctx, ty.shape(ctx)?, element))
}

fn is_elements_of(ctx: &Context, value: Attribute, ty: Type) -> bool {
    use AttributeKind::{DenseElements, DenseResource, SparseElements};
    matches!(
        value.kind(ctx),
        DenseElements(_) | SparseElements { .. } | DenseResource { .. }
    ) && value.ty(ctx) == Some(ty)
}

/// The keyword of the case in a dialect attribute, as a string.
fn quote(env: &Env<'_>, (form, cases): (Link, Link), member: Attribute) -> Option<Attribute> {
    let bits = read::bits(env, env.form(form).attribute_parameters(env, member)?[0]?);
    let (word, _) = env.cases(cases).cases.iter().find(|case| case.1 == bits)?;
    Some(Attribute::string(env, word.as_bytes()))
}

fn unquote(env: &Env<'_>, (form, cases): (Link, Link), word: &str) -> Option<Attribute> {
    let (form, cases) = (env.form(form), env.cases(cases));
    let &(_, bits) = cases.cases.iter().find(|case| case.0 == word)?;
    let parameters = [Some(case_attribute(env, cases, bits))];
    form.check(env, &parameters).ok()?;
    Some(form.intern_attribute(env, &parameters))
}

impl View<'_> {
    pub(crate) fn is_filled(&self, index: usize, value: i64, like: Field) -> bool {
        let field = &self.layout.attributes[index];
        self.member_count(like).is_ok_and(|count| {
            self.member_count(Field::Attribute(index)) == Ok(count)
                && self.attribute(index) == filled_list(self.ctx(), field, value, count)
        })
    }

    pub(crate) fn fits_elements(&self, index: usize, ty: usize) -> bool {
        let both = self
            .attribute(index)
            .zip(tensor_like(self.ctx(), self.attribute(ty)));
        both.is_some_and(|(value, ty)| is_elements_of(self.ctx(), value, ty))
    }

    /// Adds a declared attribute to sorted entries, unless it is absent or among them.
    pub(crate) fn add_entry(&self, entries: &mut Vec<NamedAttribute>, index: usize) {
        let (ctx, name) = (self.ctx(), &self.layout.attributes[index].name);
        let place =
            entries.binary_search_by_key(&name.as_bytes(), |entry| entry.name.as_bytes(ctx));
        if let (Err(place), Some(value)) = (place, self.attribute(index)) {
            entries.insert(
                place,
                NamedAttribute {
                    name: ctx.identifier(name),
                    value,
                },
            );
        }
    }
}

impl FormParser<'_, '_> {
    pub fn filled(&mut self, index: usize, value: i64, like: Field) -> ParseResult {
        let members = self.state.members.iter();
        let of_items = members
            .filter(|member| Field::Attribute(member.0) == like)
            .count();
        let field = &self.state.parts.layout.attributes[index];
        let list = filled_list(
            self.context(),
            field,
            value,
            of_items + self.members_read(like),
        );
        list.map_or(Ok(()), |list| self.store(index, list))
    }

    pub fn explicit(&mut self, _: usize) -> ParseResult {
        Ok(())
    }

    pub fn elements(&mut self, index: usize, ty: usize) -> ParseResult {
        let (ctx, offset) = (self.context(), self.text().offset());
        let Some(ty) = tensor_like(ctx, self.state.parts.attributes[ty]) else {
            return Err(self.error_at(
                offset,
                "needs a static shape of tensor elements for this value",
            ));
        };
        let value = self.text().parse_attribute_of_type(ty)?;
        if !is_elements_of(ctx, value, ty) {
            let ty = ty.display(ctx);
            return Err(self.error_at(offset, format_args!("expected the elements of a '{ty}'")));
        }
        self.store(index, value)
    }

    pub fn entries(&mut self, declared: &[Entry]) -> ParseResult {
        let (ctx, offset) = (self.context(), self.text().offset());
        let Some(entries) = self.text().parse_attribute()?.as_dictionary(ctx) else {
            return Err(self.error_at(offset, "expected a dictionary"));
        };
        let fields = &self.state.parts.layout.attributes;
        for &NamedAttribute { name, mut value } in entries {
            let own = declared
                .iter()
                .find(|own| fields[own.0].name == name.as_str(ctx));
            if let (Some(&(_, Some(links))), Some(members)) = (own, value.as_array(ctx)) {
                let members = members.iter().map(|&member| match member.as_str(ctx) {
                    Some(word) => unquote(&self.state.env, links, word).ok_or_else(|| {
                        let name = name.as_str(ctx);
                        self.error_at(
                            offset,
                            format_args!("has the unknown case '{word}' in '{name}'"),
                        )
                    }),
                    None => Ok(member),
                });
                value = Attribute::array(ctx, &members.collect::<ParseResult<Vec<_>>>()?);
            }
            let (parser, pending) = self.op();
            parser.add_attribute(pending, NamedAttribute { name, value })?;
        }
        self.claim_declared()
    }
}

impl FormPrinter<'_, '_> {
    pub fn filled(&mut self, _: usize, _: i64, _: Field) {}

    pub fn explicit(&mut self, index: usize) {
        self.explicit.push(index);
    }

    pub fn elements(&mut self, index: usize, _: usize) {
        if let Some(value) = self.view.attribute(index) {
            self.out().print_attribute_without_type(value);
        }
    }

    pub fn entries(&mut self, declared: &[Entry]) {
        let (view, env) = (&self.view, &self.view.env);
        let entry = |&(index, links): &Entry| {
            let mut value = view.attribute(index)?;
            if let (Some(links), Some(members)) = (links, value.as_array(env)) {
                let quoted = |&member: &Attribute| quote(env, links, member).unwrap_or(member);
                value = Attribute::array(env, &Vec::from_iter(members.iter().map(quoted)));
            }
            let name = env.identifier(&view.layout.attributes[index].name);
            Some(NamedAttribute { name, value })
        };
        let entries = Vec::from_iter(declared.iter().filter_map(entry));
        self.text("{");
        self.out().print_list(entries, Printer::print_entry);
        self.text("}");
    }
}
