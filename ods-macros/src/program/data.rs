//! Writes any part of a program as a constant expression.

use ods_program::Link;
use ods_program::reflect::{Data, Record, Reflect};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::emitter::{Emitter, option};

/// The structs that have an `EMPTY`, and whose fields are mostly that.
const SPARSE: [&str; 2] = ["Op", "Layout"];

fn name(text: &str) -> Ident {
    Ident::new(text, Span::call_site())
}

impl Emitter<'_> {
    pub(crate) fn data(&self, value: &impl Reflect) -> TokenStream {
        self.expression(&value.reflect())
    }

    fn expression(&self, data: &Data<'_>) -> TokenStream {
        match data {
            Data::Bool(value) => value.to_token_stream(),
            Data::Integer(value) => Literal::i128_unsuffixed(*value).to_token_stream(),
            Data::Text(text) => quote!(__ods::Text::Borrowed(#text)),
            Data::List(_) => {
                let members = self.argument(data);
                quote!(__ods::List::Static(#members))
            }
            Data::Boxed(value) => {
                let value = self.expression(value);
                quote!(__ods::Boxed::Static(&#value))
            }
            Data::Option(value) => option(value.as_ref().map(|value| self.expression(value))),
            Data::Tuple(members) => {
                let members = members.iter().map(|member| self.expression(member));
                quote!((#(#members),*))
            }
            Data::Record(record) => self.record(record),
        }
    }

    fn record(&self, record: &Record<'_>) -> TokenStream {
        self.note_links(record);
        let (ty, variant) = (name(record.ty), record.variant.map(name).into_iter());
        let path = quote!(__ods::#ty #(::#variant)*);
        let is_sparse = SPARSE.contains(&record.ty);
        let fields = record
            .fields
            .iter()
            .filter(|field| !(is_sparse && field.1.is_empty()));
        let values = fields.clone().map(|field| self.expression(&field.1));
        match record.fields.first() {
            None => path,
            Some(("", _)) => quote!(#path(#(#values),*)),
            Some(_) => {
                let (names, rest) = (
                    fields.map(|field| name(field.0)),
                    is_sparse.then(|| quote!(..#path::EMPTY)),
                );
                quote!(#path { #(#names: #values,)* #rest })
            }
        }
    }

    /// The value as a method of the engine takes it: itself if it is `Copy`, and else a reference.
    pub(super) fn argument(&self, data: &Data<'_>) -> TokenStream {
        match data {
            Data::Text(text) => text.to_token_stream(),
            Data::List(members) => {
                let members = members.iter().map(|member| self.expression(member));
                quote!(&[#(#members),*])
            }
            Data::Record(record) if !record.is_copy => {
                let value = self.record(record);
                quote!(&#value)
            }
            _ => self.expression(data),
        }
    }

    /// Remembers the links that the record holds.
    pub(super) fn note_links(&self, record: &Record<'_>) {
        for (_, field) in &record.fields {
            if let Data::Record(Record {
                ty: "Link", fields, ..
            }) = field
                && let [(_, Data::Integer(index))] = fields[..]
            {
                self.used
                    .borrow_mut()
                    .insert((record.ty, Link(index as usize)));
            }
        }
    }
}
