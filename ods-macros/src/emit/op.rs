//! Emits one op: its handle, and the definition that the runtime registers.

use ods_spec::model::{BuiltinTrait, Hook, Op, TraitKind, TraitUse};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::conditions::Conditions;
use super::docs::doc;
use super::{Code, Emitter, ident, local};

pub(super) fn definition_name(op: &Op) -> Ident {
    format_ident!("__ods_op_{}", op.rust_name)
}

/// What makes `handle` a `Copy` wrapper around one id.
pub(super) fn handle_traits(handle: &Ident) -> TokenStream {
    let name = handle.to_string();
    let (other, state, out) = (local("other"), local("state"), local("formatter"));
    quote! {
        impl rt::Copy for #handle {}
        impl rt::Clone for #handle {
            #[inline]
            fn clone(&self) -> Self { *self }
        }
        impl rt::Eq for #handle {}
        impl rt::PartialEq for #handle {
            #[inline]
            fn eq(&self, #other: &Self) -> rt::bool { self.0 == #other.0 }
        }
        impl rt::Hash for #handle {
            fn hash<H: rt::Hasher>(&self, #state: &mut H) { rt::Hash::hash(&self.0, #state) }
        }
        impl rt::fmt::Debug for #handle {
            #[inline]
            fn fmt(&self, #out: &mut rt::fmt::Formatter<'_>) -> rt::fmt::Result {
                rt::debug_handle(#out, #name, &self.0)
            }
        }
    }
}

impl Emitter<'_> {
    pub(super) fn op(&self, op: &Op) -> Code {
        let (handle, visibility, runtime) = (ident(&op.rust_name), self.visibility, self.runtime);
        let doc = doc(&op.doc, || {
            format!("The op `{}.{}`.", self.namespace, op.mnemonic)
        });
        Code {
            declarations: quote! {
                #doc
                #[allow(clippy::all, clippy::pedantic, rustdoc::all)]
                #visibility struct #handle(#runtime::OpId);
            },
            hidden: self.op_on(op, &handle),
        }
    }

    /// Everything but the struct.
    pub(super) fn op_on(&self, op: &Op, handle: &Ident) -> TokenStream {
        let (definition, id) = (definition_name(op), local("op"));
        let name = format!("{}.{}", self.namespace, op.mnemonic);
        let value = self.definition(op, handle, &name);
        let (builder, accessors) = (self.builder(op, &definition), self.accessors(op));
        let handle_traits = handle_traits(handle);
        quote! {
            static #definition: rt::OpDefinition = #value;
            #handle_traits
            impl rt::Op for #handle {
                const NAME: &'static rt::str = #name;
                #[inline]
                fn id(self) -> rt::OpId { self.0 }
                #[inline]
                fn definition() -> &'static rt::OpDefinition { &#definition }
                #[inline]
                fn from_id(#id: rt::OpId) -> Self { Self(#id) }
            }
            impl #handle {
                #builder
                /// The op behind this handle.
                #[inline]
                #[must_use]
                pub fn id(self) -> rt::OpId { self.0 }
                #accessors
            }
        }
    }

    fn definition(&self, op: &Op, handle: &Ident, name: &str) -> TokenStream {
        let mut functions = vec![self.verifier(op, handle)];
        let mut root = Vec::new();
        let mut fields = vec![quote!(name: #name, verify: rt::Some(verify))];
        if let Some(late) = self.late_verifier(op, handle) {
            functions.push(late);
            fields.push(quote!(verify_regions: rt::Some(verify_regions)));
        }
        if let Some(format) = &op.format {
            let conditions = Conditions {
                emitter: self,
                format,
                attributes: &op.attributes,
                regions: &op.regions,
            };
            functions.extend([self.parser(format), self.printer(format, &conditions, true)]);
            fields.push(quote!(parse: rt::Some(parse), print: rt::Some(print)));
            root = conditions.of(&format.root);
            fields.extend((!root.is_empty()).then(|| quote!(fits: rt::Some(rt::fits))));
        }
        let layout = self.op_layout(op, root);
        fields.push(quote!(layout: &#layout));
        if !op.attributes.is_empty() {
            let properties = self.properties(op);
            fields.push(quote!(properties: #properties));
        }
        if op.successors.iter().any(|to| to.forwards.is_some()) {
            fields.push(quote!(successor_operands: rt::Some(rt::forwarded_operands)));
        }
        let numbered = TraitUse::Plain(BuiltinTrait::NumberedResults);
        let is_named = op.results.len() > 1
            && !op.traits.contains(&numbered)
            && !op.hooks.contains(&Hook::Names);
        fields.extend(is_named.then(|| quote!(names: rt::Some(rt::name_results))));
        fields.extend(op.hooks.iter().filter_map(|&hook| hook_field(hook, handle)));
        fields.extend(self.trait_fields(op, handle));
        quote!({
            #(#functions)*
            rt::OpDefinition { #(#fields,)* ..rt::GENERATED_OP }
        })
    }

    fn trait_fields(&self, op: &Op, handle: &Ident) -> Vec<TokenStream> {
        let id = local("op");
        let (mut fields, mut flags, mut declared) = (Vec::new(), Vec::new(), Vec::new());
        for used in &op.traits {
            match used {
                TraitUse::Plain(plain) => flags.extend(flag(*plain)),
                TraitUse::ImplicitTerminator(_) => flags.extend(flag(BuiltinTrait::SingleBlock)),
                TraitUse::DefaultDialect(name) => {
                    fields.push(quote!(default_dialect: rt::Some(#name)));
                }
                TraitUse::Declared {
                    item,
                    kind: TraitKind::Interface,
                    ..
                } => {
                    let mut interface = self.item(item);
                    if item.route.is_empty() && self.beside_items {
                        interface = quote!(dyn #interface);
                    }
                    declared.push(quote! {
                        (
                            rt::TypeId::of::<#interface>,
                            &rt::Implementation::<#interface>(|#id| rt::Box::new(#handle(#id))),
                        )
                    });
                }
                TraitUse::Declared { item, .. } => {
                    let marker = self.item(item);
                    declared.push(quote!((rt::TypeId::of::<#marker>, &())));
                }
                TraitUse::HasParent(_) => {}
            }
        }
        if let Some((first, rest)) = flags.split_first() {
            fields.push(quote!(traits: #first #(.union(#rest))*));
        }
        if !declared.is_empty() {
            fields.push(quote!(interfaces: &[#(#declared),*]));
        }
        fields
    }
}

/// The traits that the core of the runtime tests for.
fn flag(plain: BuiltinTrait) -> Option<TokenStream> {
    let name = match plain {
        BuiltinTrait::Pure => quote!(PURE),
        BuiltinTrait::RecursivelyPure => quote!(RECURSIVELY_PURE),
        BuiltinTrait::ConstantLike => quote!(CONSTANT_LIKE),
        BuiltinTrait::ConstantScope => quote!(CONSTANT_SCOPE),
        BuiltinTrait::Commutative => quote!(COMMUTATIVE),
        BuiltinTrait::Terminator => quote!(TERMINATOR),
        BuiltinTrait::NoTerminator => quote!(NO_TERMINATOR),
        BuiltinTrait::ReturnLike => quote!(RETURN_LIKE),
        BuiltinTrait::IsolatedFromAbove => quote!(ISOLATED_FROM_ABOVE),
        BuiltinTrait::Symbol => quote!(SYMBOL),
        BuiltinTrait::SymbolTable => quote!(SYMBOL_TABLE),
        BuiltinTrait::GraphRegions => quote!(GRAPH_REGIONS),
        BuiltinTrait::SingleBlock => quote!(SINGLE_BLOCK),
        _ => return None,
    };
    Some(quote!(rt::Traits::#name))
}

/// The hooks that the runtime calls itself; the verifiers call the others.
fn hook_field(hook: Hook, handle: &Ident) -> Option<TokenStream> {
    let (ir, id, more) = (local("ir"), local("op"), local("more"));
    Some(match hook {
        Hook::Verify | Hook::VerifyRegions => return None,
        Hook::VerifySymbols => quote! {
            verify_symbols: rt::Some(|#ir, #id, #more| rt::Ok(
                <#handle as rt::hooks::VerifySymbols>::verify_symbols(#handle(#id), #ir, #more)?
            ))
        },
        Hook::Fold => quote! {
            fold: rt::Some(|#ir, #id| <#handle as rt::hooks::Fold>::fold(#handle(#id), #ir))
        },
        Hook::Canonicalize => quote! {
            canonicalize: rt::Some(|#more, #id| {
                <#handle as rt::hooks::Canonicalize>::canonicalize(#handle(#id), #more)
            })
        },
        Hook::Names => quote! {
            names: rt::Some(|#ir, #id, #more| {
                <#handle as rt::hooks::NameValues>::name_values(#handle(#id), #ir, #more)
            })
        },
    })
}
