//! Emits an op's `new`, which takes the fields that cannot be worked out, in declaration order.

use ods_spec::model::{Arity, Field, Op};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::accessors::{as_groups, input_type};
use crate::emitter::{Emitter, ident, local};

/// A parameter of `new`, and the statement that hands it to the runtime.
struct Parameter {
    name: Ident,
    ty: TokenStream,
    store: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn builder(&self, op: &Op, definition: &Ident) -> TokenStream {
        let (builder, state) = (local("builder"), local("state"));
        let parameters = op.fields.iter().filter_map(|&of| self.parameter(op, of));
        let (parameters, stores): (Vec<_>, Vec<_>) = parameters
            .map(|Parameter { name, ty, store }| (quote!(#name: #ty), store))
            .unzip();
        let doc = format!(
            "Creates a `{}.{}` at the builder's insertion point and location, without verifying it.",
            self.dialect.name, op.mnemonic
        );
        quote! {
            #[doc = #doc]
            #[inline]
            pub fn new(#builder: &mut rt::Builder<'_>, #(#parameters),*) -> Self {
                let #state = &mut rt::OperationState::new(&#definition);
                #(#stores)*
                Self(#state.create(#builder))
            }
        }
    }

    fn parameter(&self, op: &Op, of: Field) -> Option<Parameter> {
        let (builder, state, context) = (local("builder"), local("state"), local("context"));
        let list = |name: &str, arity, member: TokenStream, method: TokenStream, at: usize| {
            let name = ident(name);
            let groups = as_groups(arity, &name);
            Parameter {
                name,
                ty: input_type(arity, &member),
                store: quote!(#state.#method(#at, #groups);),
            }
        };
        Some(match of {
            Field::Operand(at) => {
                let operand = &op.operands[at];
                list(
                    &operand.name.rust,
                    operand.arity,
                    quote!(rt::Value),
                    quote!(operands),
                    at,
                )
            }
            Field::Operands | Field::Results => return None,
            Field::Result(_) if op.inferred_results.iter().any(|d| d.field == of) => return None,
            Field::Result(at) => {
                let result = &op.results[at];
                list(
                    &result.name.rust,
                    result.arity,
                    quote!(rt::Type),
                    quote!(results),
                    at,
                )
            }
            Field::Successor(at) => {
                let successor = &op.successors[at];
                let arity = if successor.variadic {
                    Arity::Variadic
                } else {
                    Arity::Single
                };
                list(
                    &successor.name.rust,
                    arity,
                    quote!(rt::BlockId),
                    quote!(successors),
                    at,
                )
            }
            Field::Attribute(at) => {
                let attribute = Some(&op.attributes[at]);
                let attribute = attribute.filter(|a| !a.optional && a.default.is_none())?;
                let name = ident(&attribute.name.rust);
                let written = self.write_field(attribute, &context, &name);
                Parameter {
                    name,
                    ty: self.input_type(attribute),
                    store: quote! {
                        let #context: &rt::Context = #builder;
                        #state.attribute(#at, #written);
                    },
                }
            }
            Field::Region(at) => {
                let region = Some(&op.regions[at]).filter(|region| region.variadic)?;
                let name = ident(&region.name.rust);
                Parameter {
                    ty: quote!(rt::usize),
                    store: quote!(#state.variadic_regions(#name);),
                    name,
                }
            }
        })
    }
}
