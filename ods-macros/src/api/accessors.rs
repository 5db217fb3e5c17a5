//! Emits an op's typed getters and setters.

use ods_spec::model::{Arity, AttributeField, Field, FieldName, Op, Repr, ValueField};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::docs::doc;
use super::repr::is_option;
use crate::emitter::{Emitter, ident, local};

/// The type of a parameter that gives all members of a field, each a `member`.
pub(super) fn input_type(arity: Arity, member: &TokenStream) -> TokenStream {
    match arity {
        Arity::Single => member.clone(),
        Arity::Optional => quote!(rt::Option<#member>),
        Arity::Variadic => quote!(&[#member]),
        Arity::Groups(_) => quote!(&[&[#member]]),
    }
}

/// Such a parameter as groups of members, which is how the runtime takes them all.
pub(super) fn as_groups(arity: Arity, value: &Ident) -> TokenStream {
    match arity {
        Arity::Single => quote!(&[&[#value]]),
        Arity::Optional => quote!(&[#value.as_slice()]),
        Arity::Variadic => quote!(&[#value]),
        Arity::Groups(_) => quote!(#value),
    }
}

pub(super) fn field_doc(name: &FieldName, kind: &str) -> TokenStream {
    doc(&name.doc, || format!("The {kind} `{}`.", name.rust))
}

fn setter_name(name: &FieldName, suffix: &str) -> Ident {
    format_ident!("set_{}{suffix}", name.rust)
}

fn getter(name: &Ident, doc: &TokenStream, ty: &TokenStream, body: &TokenStream) -> TokenStream {
    let ir = local("ir");
    quote!(#doc #[inline] #[must_use] pub fn #name(self, #ir: &rt::Ir) -> #ty { #body })
}

/// A setter whose body reads the variable `value`.
fn setter(name: &Ident, what: &str, ty: &TokenStream, body: &TokenStream) -> TokenStream {
    let (ir, value, doc) = (local("ir"), local("value"), format!("Replaces `{what}`."));
    quote!(#[doc = #doc] #[inline] pub fn #name(self, #ir: &mut rt::Ir, #value: #ty) { #body })
}

impl Emitter<'_> {
    pub(super) fn accessors(&self, op: &Op) -> TokenStream {
        let accessors = op.fields.iter().map(|&of| match of {
            Field::Operand(at) => {
                let operand = &op.operands[at];
                let (get, set) = (
                    self.values(&op.operands[..=at], of, "operand"),
                    set_operand(operand, at),
                );
                quote!(#get #set)
            }
            Field::Result(at) => self.values(&op.results[..=at], of, "result"),
            Field::Attribute(at) => self.attribute(&op.attributes[at], at),
            Field::Region(at) => region(op, at),
            Field::Successor(at) => successor(op, at),
            Field::Operands | Field::Results => TokenStream::new(),
        });
        accessors.collect()
    }

    /// The getter of the last of `fields`.
    fn values(&self, fields: &[ValueField], of: Field, kind: &str) -> TokenStream {
        let place = fields.len() - 1;
        let values = &fields[place];
        let (ty, reader) = match values.arity {
            Arity::Single => (quote!(rt::Value), quote!(value)),
            Arity::Optional => (quote!(rt::Option<rt::Value>), quote!(optional_value)),
            Arity::Variadic => (quote!(&[rt::Value]), quote!(values)),
            Arity::Groups(_) => (quote!(rt::Vec<&[rt::Value]>), quote!(value_groups)),
        };
        let (ir, name) = (local("ir"), &values.name);
        let is_fixed = fields
            .iter()
            .all(|field| matches!(field.arity, Arity::Single));
        let body = match of {
            Field::Operand(_) if is_fixed => quote!(rt::operand_at(#ir, self.0, #place)),
            Field::Result(_) if is_fixed => quote!(rt::result_at(#ir, self.0, #place)),
            _ => {
                let of = self.data(&of);
                quote!(rt::#reader(#ir, self.0, #of))
            }
        };
        getter(&ident(&name.rust), &field_doc(name, kind), &ty, &body)
    }

    fn attribute(&self, attribute: &AttributeField, at: usize) -> TokenStream {
        let (ir, value, context) = (local("ir"), local("value"), local("context"));
        let name = &attribute.name;
        let stored = quote!(rt::attribute(#ir, self.0, #at));
        let read = self.read_field(attribute, &ir, &stored);
        let doc = field_doc(name, "attribute");
        let mut code = getter(
            &ident(&name.rust),
            &doc,
            &self.output_type(attribute),
            &read,
        );

        let written = self.write_field(attribute, &context, &value);
        let write = quote! {
            let #context: &rt::Context = #ir;
            let #value = #written;
            rt::set_attribute(#ir, self.0, #at, #value);
        };
        let ty = self.input_type(attribute);
        code.extend(setter(&setter_name(name, ""), &name.rust, &ty, &write));

        if attribute.constraint.repr != Repr::Attribute {
            let text = &name.text;
            let (ty, read, written) =
                if is_option(attribute) || attribute.constraint.repr == Repr::Unit {
                    (quote!(rt::Option<rt::Attribute>), stored, quote!(#value))
                } else {
                    let read = quote!(rt::required(#stored, #text));
                    (quote!(rt::Attribute), read, quote!(rt::Some(#value)))
                };
            let doc = format!("`{}` as an attribute.", name.rust);
            let raw = format_ident!("{}_attr", name.rust);
            code.extend(getter(&raw, &quote!(#[doc = #doc]), &ty, &read));
            let write = quote!(rt::set_attribute(#ir, self.0, #at, #written););
            code.extend(setter(&setter_name(name, "_attr"), &name.rust, &ty, &write));
        }
        code
    }
}

fn set_operand(operand: &ValueField, at: usize) -> TokenStream {
    let (ir, groups) = (local("ir"), as_groups(operand.arity, &local("value")));
    let ty = input_type(operand.arity, &quote!(rt::Value));
    let body = quote!(rt::set_operands(#ir, self.0, #at, #groups););
    setter(
        &setter_name(&operand.name, ""),
        &operand.name.rust,
        &ty,
        &body,
    )
}

fn region(op: &Op, at: usize) -> TokenStream {
    let (ir, region) = (local("ir"), &op.regions[at]);
    let (ty, body) = if region.variadic {
        (quote!(&[rt::RegionId]), quote!(&#ir.regions(self.0)[#at..]))
    } else {
        (quote!(rt::RegionId), quote!(#ir.regions(self.0)[#at]))
    };
    let name = &region.name;
    let mut code = getter(&ident(&name.rust), &field_doc(name, "region"), &ty, &body);
    for (position, (name, rest)) in region.arguments.iter().enumerate() {
        let from = quote!(rt::arguments_from(#ir, self.0, #at, #position));
        let (ty, body) = if *rest {
            (quote!(&[rt::Value]), from)
        } else {
            (
                quote!(rt::Option<rt::Value>),
                quote!(#from.first().copied()),
            )
        };
        let doc = field_doc(name, "block argument");
        code.extend(getter(&ident(&name.rust), &doc, &ty, &body));
    }
    code
}

fn successor(op: &Op, at: usize) -> TokenStream {
    let (ir, value, successor) = (local("ir"), local("value"), &op.successors[at]);
    let (name, block) = (&successor.name, quote!(rt::BlockId));
    let (getter_name, doc) = (ident(&name.rust), field_doc(name, "successor"));
    if successor.variadic {
        let body = quote!(&#ir.successors(self.0)[#at..]);
        return getter(&getter_name, &doc, &quote!(&[#block]), &body);
    }
    let get = getter(
        &getter_name,
        &doc,
        &block,
        &quote!(#ir.successors(self.0)[#at]),
    );
    let write = quote!(#ir.set_successor(self.0, #at, #value););
    let set = setter(&setter_name(name, ""), &name.rust, &block, &write);
    quote!(#get #set)
}
