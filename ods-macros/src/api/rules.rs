//! Emits the struct of each pass, and those on which an author implements the hooks of rules.

use ods_spec::model::{RuleHook, RuleHookKind, RuleSet, VariableKind};
use proc_macro2::TokenStream;
use quote::quote;

use super::docs::doc;
use crate::emitter::{Code, Emitter, ident, index, local};

/// The case of `RuleArgument` that holds such a variable, around `inner`.
fn argument(kind: VariableKind, inner: &TokenStream) -> TokenStream {
    let case = match kind {
        VariableKind::Value => quote!(Value(#inner)),
        VariableKind::Values => quote!(Values(#inner)),
        VariableKind::Attribute => quote!(Attribute(rt::Some(#inner))),
        VariableKind::OptionalAttribute => quote!(Attribute(#inner)),
        VariableKind::Type => quote!(Type(#inner)),
        VariableKind::Integer => quote!(Integer(#inner)),
        VariableKind::Bool => quote!(Bool(#inner)),
        VariableKind::Region => quote!(Region(#inner)),
        VariableKind::Blocks => quote!(Blocks(#inner)),
    };
    quote!(rt::RuleArgument::#case)
}

impl Emitter<'_> {
    /// The struct of the rule set with this index, unless that is outside any pass.
    pub(crate) fn pass(&self, position: usize, set: &RuleSet) -> Code {
        let Some(name) = set.rust_name.as_deref().map(ident) else {
            return Code::default();
        };
        let (root, visibility, position) = (&self.root, self.visibility, index(position));
        let (flag, description) = (&*set.program.name, &*set.program.description);
        let doc = doc(&set.doc, || format!("The pass `{flag}`."));
        let (ir, op, report, context) =
            (local("ir"), local("op"), local("report"), local("context"));
        Code {
            declarations: quote! {
                #doc
                #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::default::Default)]
                #[allow(dead_code, clippy::all, clippy::pedantic, rustdoc::all)]
                #visibility struct #name;
            },
            hidden: quote! {
                impl rt::Pass for #name {
                    fn name(&self) -> &'static rt::str { #flag }
                    fn description(&self) -> &'static rt::str { #description }
                    fn register_dialects(&self, #context: &mut rt::Context) { #context.register::<#root>(); }
                    fn run(&mut self, #ir: &mut rt::Ir, #op: rt::OpId, #report: &mut rt::Diagnostics) -> rt::Result<(), rt::Diagnostics> {
                        rt::Pass::run(&mut rt::RulePass::new(&__ods_dialect, #position), #ir, #op, #report)
                    }
                }
            },
        }
    }

    fn variable_type(&self, kind: VariableKind) -> TokenStream {
        let runtime = self.runtime;
        match kind {
            VariableKind::Value => quote!(#runtime::Value),
            VariableKind::Values => quote!(::std::vec::Vec<#runtime::Value>),
            VariableKind::Attribute => quote!(#runtime::Attribute),
            VariableKind::OptionalAttribute => quote!(::core::option::Option<#runtime::Attribute>),
            VariableKind::Type => quote!(#runtime::Type),
            VariableKind::Integer => quote!(::core::primitive::i64),
            VariableKind::Bool => quote!(::core::primitive::bool),
            VariableKind::Region => quote!(#runtime::RegionId),
            VariableKind::Blocks => quote!(::std::vec::Vec<#runtime::BlockId>),
        }
    }

    pub(crate) fn rule_hook(&self, hook: &RuleHook) -> Code {
        let (name, runtime, visibility) = (ident(&hook.rust_name), self.runtime, self.visibility);
        let root = (!matches!(hook.kind, RuleHookKind::Function(_)))
            .then(|| quote!(#[doc = "The root of the pattern."] pub op: #runtime::OpId,));
        let fields = hook.parameters.iter().map(|(parameter, kind)| {
            let (doc, parameter, ty) = (
                format!("The rule's `{parameter}`."),
                ident(parameter),
                self.variable_type(*kind),
            );
            quote!(#[doc = #doc] pub #parameter: #ty)
        });
        let doc = doc(&hook.doc, || {
            format!("What a rule hands to the hook `{name}`.")
        });
        Code {
            declarations: quote! {
                #doc
                #[derive(::core::clone::Clone, ::core::fmt::Debug)]
                #[allow(dead_code, clippy::all, clippy::pedantic, rustdoc::all)]
                #visibility struct #name { #root #(#fields),* }
            },
            hidden: TokenStream::new(),
        }
    }

    /// A function that fills the hook's struct with a rule's variables, and calls the hook.
    pub(crate) fn rule_hook_entry(&self, hook: &RuleHook) -> TokenStream {
        let (name, first, op, arguments) = (
            ident(&hook.rust_name),
            local("first"),
            local("op"),
            local("arguments"),
        );
        let locals =
            Vec::from_iter((0..hook.parameters.len()).map(|at| local(&format!("variable{at}"))));
        let patterns = hook
            .parameters
            .iter()
            .zip(&locals)
            .map(|((_, kind), local)| argument(*kind, &quote!(#local)));
        let names = hook.parameters.iter().map(|(name, _)| ident(name));
        let (taken, fields) = (
            quote!(let [#(#patterns),*] = #arguments),
            quote!(#(#names: rt::Clone::clone(#locals)),*),
        );
        let whole = |case, hook| {
            quote! {
                rt::RuleHook::#case(|#first, #op, #arguments| {
                    #taken else { return false };
                    rt::hooks::#case::#hook(#name { op: #op, #fields }, #first)
                })
            }
        };
        match hook.kind {
            RuleHookKind::Rewrite => whole(quote!(Rewrite), quote!(rewrite)),
            RuleHookKind::Convert => whole(quote!(Convert), quote!(convert)),
            RuleHookKind::Function(result) => {
                let ty = self.variable_type(result);
                let answer = argument(
                    result,
                    &quote!(<#name as rt::hooks::Function<#ty>>::call(#name { #fields }, #first)?),
                );
                quote!(rt::RuleHook::Function(|#first, #arguments| {
                    #taken else { return rt::None };
                    rt::Some(#answer)
                }))
            }
        }
    }
}
