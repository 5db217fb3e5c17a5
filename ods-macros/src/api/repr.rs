//! Converts between an attribute and the Rust type through which accessors give it.

use ods_spec::model::{AttributeField, Repr, Signedness, Term};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emitter::{Emitter, local};

/// Whether accessors wrap the field's value in an `Option`.
pub(super) fn is_option(field: &AttributeField) -> bool {
    field.optional && field.default.is_none() && field.constraint.repr != Repr::Unit
}

pub(super) fn integer_type(width: u32, signed: bool) -> TokenStream {
    let bits = width.next_power_of_two().clamp(8, 64);
    let name = format_ident!("{}{bits}", if signed { 'i' } else { 'u' });
    quote!(rt::#name)
}

impl Emitter<'_> {
    /// The type that a getter returns.
    pub(super) fn output_type(&self, field: &AttributeField) -> TokenStream {
        optional(field, self.rust_type(&field.constraint.repr, true))
    }

    /// The type that a setter or constructor takes.
    pub(super) fn input_type(&self, field: &AttributeField) -> TokenStream {
        optional(field, self.rust_type(&field.constraint.repr, false))
    }

    fn rust_type(&self, repr: &Repr, output: bool) -> TokenStream {
        match repr {
            Repr::Attribute => quote!(rt::Attribute),
            Repr::Unit | Repr::Bool => quote!(rt::bool),
            Repr::Integer(Term::Integer(width, signedness)) => {
                integer_type(*width, *signedness != Signedness::Unsigned)
            }
            Repr::Integer(_) => quote!(rt::i64),
            Repr::F32 => quote!(rt::f32),
            Repr::F64 => quote!(rt::f64),
            Repr::String | Repr::SymbolName | Repr::FlatSymbol if output => {
                quote!(rt::Cow<'_, rt::str>)
            }
            Repr::String | Repr::SymbolName | Repr::FlatSymbol => quote!(&rt::str),
            Repr::Bytes => quote!(&[rt::u8]),
            Repr::Type => quote!(rt::Type),
            Repr::Array => quote!(&[rt::Attribute]),
            Repr::I32Array => quote!(&[rt::i32]),
            Repr::I64Array => quote!(&[rt::i64]),
            Repr::Enum(item) | Repr::Dialect(item) => self.item(item),
            Repr::List(member) => {
                let member = self.rust_type(member, output);
                if output {
                    quote!(rt::Vec<#member>)
                } else {
                    quote!(&[#member])
                }
            }
        }
    }

    /// The getter's value, from `stored`, an `Option<Attribute>` with any default applied.
    pub(super) fn read_field(
        &self,
        field: &AttributeField,
        context: &Ident,
        stored: &TokenStream,
    ) -> TokenStream {
        let (attribute, name) = (local("attribute"), &field.name.text);
        let read = self.read(&field.constraint.repr, context);
        if field.constraint.repr == Repr::Unit {
            quote!(#stored.is_some())
        } else if is_option(field) {
            quote!(#stored.map(|#attribute| #read))
        } else {
            quote!({ let #attribute = rt::required(#stored, #name); #read })
        }
    }

    /// Reads the variable `attribute`.
    fn read(&self, repr: &Repr, context: &Ident) -> TokenStream {
        let attribute = local("attribute");
        let by = |reader: TokenStream| quote!(rt::read::#reader(#context, #attribute));
        let integer = by(quote!(integer));
        match repr {
            Repr::Attribute => quote!(#attribute),
            Repr::Unit => quote!(true),
            Repr::Bool => quote!(#integer != 0),
            Repr::Integer(_) => quote!(#integer as _),
            Repr::F32 | Repr::F64 => {
                let float = by(quote!(float));
                quote!(#float as _)
            }
            Repr::String | Repr::SymbolName | Repr::FlatSymbol => by(quote!(text)),
            Repr::Bytes => by(quote!(bytes)),
            Repr::Type => by(quote!(held_type)),
            Repr::Array => by(quote!(array)),
            Repr::I32Array => by(quote!(i32_array)),
            Repr::I64Array => by(quote!(i64_array)),
            Repr::Enum(item) => {
                let (item, bits) = (self.item(item), by(quote!(bits)));
                quote!(<#item as rt::EnumHandle>::from_stored(#bits))
            }
            Repr::Dialect(item) => {
                let item = self.item(item);
                quote!(<#item as rt::AttributeHandle>::from_stored(#attribute))
            }
            Repr::List(member) => {
                let (members, member) = (by(quote!(array)), self.read(member, context));
                quote!(rt::read::each(#members, |#attribute| #member))
            }
        }
    }

    /// The `Option<Attribute>` to store for `value`, which has the field's input type.
    pub(super) fn write_field(
        &self,
        field: &AttributeField,
        context: &Ident,
        value: &Ident,
    ) -> TokenStream {
        let written = self.write(&field.constraint.repr, context, value);
        if field.constraint.repr == Repr::Unit {
            quote!(#value.then_some(rt::Attribute::UNIT))
        } else if is_option(field) {
            quote!(#value.map(|#value| #written))
        } else {
            quote!(rt::Some(#written))
        }
    }

    fn write(&self, repr: &Repr, context: &Ident, value: &Ident) -> TokenStream {
        match repr {
            Repr::Attribute => quote!(#value),
            Repr::Unit => quote!(rt::Attribute::UNIT),
            Repr::Bool => quote!(rt::Attribute::bool(#value)),
            Repr::Integer(ty) => {
                let ty = self.data(ty);
                quote!(rt::write::integer(#context, &#ty, #value as _))
            }
            Repr::F32 => quote!(rt::Attribute::float(#context, rt::Type::F32, #value as _)),
            Repr::F64 => quote!(rt::Attribute::float(#context, rt::Type::F64, #value)),
            Repr::String | Repr::SymbolName | Repr::Bytes => {
                quote!(rt::Attribute::string(#context, #value))
            }
            Repr::FlatSymbol => quote!(rt::write::flat_symbol(#context, #value)),
            Repr::Type => quote!(rt::Attribute::of_type(#context, #value)),
            Repr::Array => quote!(rt::Attribute::array(#context, #value)),
            Repr::I32Array => quote!(rt::Attribute::i32_array(#context, #value)),
            Repr::I64Array => quote!(rt::Attribute::i64_array(#context, #value)),
            Repr::Enum(item) => {
                let item = self.item(item);
                quote! {
                    rt::write::case(#context, <#item as rt::EnumHandle>::CASES, rt::EnumHandle::stored(#value))
                }
            }
            Repr::Dialect(_) => quote!(rt::Into::<rt::Attribute>::into(#value)),
            Repr::List(member) => {
                let member = self.write(member, context, value);
                quote!(rt::write::each(#context, #value, |#value| #member))
            }
        }
    }
}

fn optional(field: &AttributeField, ty: TokenStream) -> TokenStream {
    if is_option(field) {
        quote!(rt::Option<#ty>)
    } else {
        ty
    }
}
