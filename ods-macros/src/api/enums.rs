//! Emits an `enum` as a Rust enum, and `flags` as a set of bits.

use ods_spec::model::{Case, Enum};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::docs::doc;
use super::repr::integer_type;
use crate::emitter::{Code, Emitter, ident, local};

fn case_doc(case: &Case) -> TokenStream {
    doc(&case.doc, || {
        format!("Written `` {} ``.", case.keyword.escape_debug())
    })
}

impl Emitter<'_> {
    pub(crate) fn enumeration(&self, item: &Enum) -> Code {
        let (name, bits, out) = (
            ident(&item.item.rust_name),
            local("bits"),
            local("formatter"),
        );
        let doc = doc(&item.doc, || format!("The cases of `{name}`."));
        let (declaration, mut code) = match item.separator {
            Some(_) => self.flags(item, &name),
            None => self.cases_of(item, &name),
        };
        let (from_stored, stored) = match item.separator {
            Some(_) => (quote!(Self(#bits as _)), quote!(self.0)),
            None => (
                quote!(Self::from_value(#bits as _).unwrap_or(Self::ALL[0])),
                quote!(self.value()),
            ),
        };
        let cases = self.data(&ods_spec::lower::cases(item));
        code.extend(self.export_item(&item.item, &name));
        code.extend(quote! {
            impl rt::EnumHandle for #name {
                const CASES: &'static __ods::Cases = &#cases;
                fn from_stored(#bits: rt::u64) -> Self { #from_stored }
                fn stored(self) -> rt::u64 { #stored as _ }
            }
            impl rt::fmt::Display for #name {
                fn fmt(&self, #out: &mut rt::fmt::Formatter<'_>) -> rt::fmt::Result {
                    rt::display_case(#out, <Self as rt::EnumHandle>::CASES, rt::EnumHandle::stored(*self))
                }
            }
        });
        Code {
            declarations: quote! {
                #doc
                #[derive(
                    ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug,
                    ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash,
                )]
                #[allow(non_camel_case_types, clippy::all, clippy::pedantic, rustdoc::all)]
                #declaration
            },
            hidden: code,
        }
    }

    /// The declaration of an `enum`, and its methods.
    fn cases_of(&self, item: &Enum, name: &Ident) -> (TokenStream, TokenStream) {
        let (visibility, value, keyword) = (self.visibility, local("value"), local("keyword"));
        let integer = integer_type(item.width, false);
        let variants: Vec<_> = item
            .cases
            .iter()
            .map(|case| ident(&case.rust_name))
            .collect();
        let values = item
            .cases
            .iter()
            .map(|case| Literal::u64_unsuffixed(case.value));
        let keywords = item.cases.iter().map(|case| &case.keyword);
        let docs = item.cases.iter().map(case_doc);
        let methods = quote! {
            impl #name {
                /// Every case, in the order of the spec.
                pub const ALL: &'static [Self] = &[#(Self::#variants),*];
                /// The integer that stores this case.
                #[must_use]
                pub const fn value(self) -> #integer {
                    match self { #(Self::#variants => #values),* }
                }
                /// The case that is stored as `value`.
                #[must_use]
                pub fn from_value(#value: #integer) -> rt::Option<Self> {
                    rt::find(Self::ALL, |case| case.value() == #value)
                }
                /// How this case is written in MLIR's text.
                #[must_use]
                pub const fn keyword(self) -> &'static rt::str {
                    match self { #(Self::#variants => #keywords),* }
                }
                /// The case that is written as `keyword`.
                #[must_use]
                pub fn from_keyword(#keyword: &rt::str) -> rt::Option<Self> {
                    rt::find(Self::ALL, |case| case.keyword() == #keyword)
                }
            }
        };
        (
            quote!(#[non_exhaustive] #visibility enum #name { #(#docs #variants),* }),
            methods,
        )
    }

    /// The declaration of `flags`, and their methods.
    fn flags(&self, item: &Enum, name: &Ident) -> (TokenStream, TokenStream) {
        let (visibility, runtime) = (self.visibility, self.runtime);
        let (bits, other) = (local("bits"), local("other"));
        let integer = integer_type(item.width, false);
        let constants = item.cases.iter().map(|case| {
            let (doc, name) = (case_doc(case), ident(&case.rust_name));
            let value = Literal::u64_unsuffixed(case.value);
            quote!(#doc pub const #name: Self = Self(#value);)
        });
        let known =
            Literal::u64_unsuffixed(item.cases.iter().fold(0, |all, case| all | case.value));
        let methods = quote! {
            impl #name {
                #(#constants)*
                /// The integer that stores these flags.
                #[must_use]
                pub const fn bits(self) -> #integer { self.0 }
                /// The flags that are stored as `bits`, if every bit is a flag.
                #[must_use]
                pub fn from_bits(#bits: #integer) -> rt::Option<Self> {
                    (#bits & !#known == 0).then_some(Self(#bits))
                }
                /// Whether every flag of `other` is set.
                #[must_use]
                pub const fn contains(self, #other: Self) -> rt::bool { self.0 & #other.0 == #other.0 }
                /// Whether no flag is set.
                #[must_use]
                pub const fn is_empty(self) -> rt::bool { self.0 == 0 }
            }
            impl rt::Default for #name {
                fn default() -> Self { Self(0) }
            }
            impl rt::BitOr for #name {
                type Output = Self;
                fn bitor(self, #other: Self) -> Self { Self(self.0 | #other.0) }
            }
            impl rt::BitOrAssign for #name {
                fn bitor_assign(&mut self, #other: Self) { self.0 |= #other.0 }
            }
            impl rt::Sub for #name {
                type Output = Self;
                fn sub(self, #other: Self) -> Self { Self(self.0 & !#other.0) }
            }
            impl rt::BitAnd for #name {
                type Output = Self;
                fn bitand(self, #other: Self) -> Self { Self(self.0 & #other.0) }
            }
        };
        let primitive = integer.into_iter().last();
        (
            quote!(#visibility struct #name(#runtime::__private::#primitive);),
            methods,
        )
    }
}
