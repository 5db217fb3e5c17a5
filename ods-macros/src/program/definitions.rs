//! Writes the definitions that a context registers: each a program, its functions and its hooks.

use std::mem::take;

use ods_spec::lower;
use ods_spec::model::{Hook, ItemRef, Op, Parametric, TraitKind, TraitUse};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emitter::{Emitter, local, option};

pub(crate) fn definition_name(op: &Op) -> Ident {
    format_ident!("__ods_op_{}", op.rust_name)
}

pub(crate) fn form_name(item: &Parametric) -> Ident {
    format_ident!("__ods_form_{}", item.item.rust_name)
}

impl Emitter<'_> {
    /// The `OpDefinition` of the op whose struct is `handle`.
    pub(crate) fn op_definition(&self, op: &Op, handle: &Ident) -> TokenStream {
        let mut program = lower::op(self.dialect, op);
        let steps = take(&mut program.steps);
        let (mut functions, mut code) = (Vec::new(), Vec::new());
        for (name, checks) in [
            (quote!(verify), &steps.verify),
            (quote!(verify_regions), &steps.verify_regions),
        ] {
            if !checks.is_empty() {
                functions.push(self.verifier(&name, checks));
                code.push(quote!(#name: rt::Some(#name)));
            }
        }
        if program.has_format {
            functions.extend([self.parser(&steps.parse), self.printer(&steps.print)]);
            code.push(quote!(parse: rt::Some(parse), print: rt::Some(print)));
        }
        code.extend(op.hooks.iter().map(|&hook| hook_field(hook, handle)));
        code.extend(self.interfaces(op, handle));
        let program = self.data(&program);
        quote!({
            #(#functions)*
            rt::OpDefinition {
                program: #program,
                links: rt::Shared::Static(&__ods_links),
                code: rt::OpCode { #(#code,)* ..rt::OpCode::NONE },
            }
        })
    }

    /// What makes `handle` from an `id`, as this interface.
    fn implementation(&self, interface: &ItemRef, handle: &Ident, id: &TokenStream) -> TokenStream {
        let (interface, value) = (
            self.trait_type(interface, TraitKind::Interface),
            local("value"),
        );
        quote! {
            &rt::Implementation::<#interface, rt::#id>(|#value| {
                rt::Implemented::<#interface>::new(#handle(#value), |#value| #value)
            })
        }
    }

    fn interfaces(&self, op: &Op, handle: &Ident) -> Option<TokenStream> {
        let listed = op.traits.iter().filter_map(|used| {
            let TraitUse::Declared {
                item,
                kind: TraitKind::Interface,
                ..
            } = used
            else {
                return None;
            };
            Some(self.implementation(item, handle, &quote!(OpId)))
        });
        let listed: Vec<_> = listed.collect();
        (!listed.is_empty()).then(|| quote!(interfaces: &[#(#listed),*]))
    }

    /// The `Form` of the type or attribute whose struct is `handle`. `noun` says which it is.
    pub(crate) fn parametric_definition(
        &self,
        item: &Parametric,
        handle: &Ident,
        noun: &str,
    ) -> TokenStream {
        let (context, values) = (local("context"), local("parameters"));
        let mut program = lower::parametric(self.dialect, item);
        let steps = take(&mut program.steps);
        let (parse, print) = (self.parser(&steps.parse), self.printer(&steps.print));
        let (form, intern) = (form_name(item), format_ident!("intern_{noun}"));
        let id = if noun == "type" {
            quote!(Type)
        } else {
            quote!(Attribute)
        };
        let interfaces = item
            .declared_traits
            .iter()
            .filter(|one| one.kind == TraitKind::Interface);
        let interfaces = interfaces.map(|one| self.implementation(&one.item, handle, &id));
        let hook = option(item.verify.then(|| {
            quote! {
                |#context, #values| <#handle as rt::hooks::VerifyParameters>::verify(
                    #handle(#form.#intern(#context, #values)),
                    #context,
                )
            }
        }));
        let program = self.data(&program);
        quote!({
            #parse
            #print
            static __ods_definition: rt::ParametricDefinition = rt::ParametricDefinition {
                program: #program,
                links: rt::Shared::Static(&__ods_links),
                parse: rt::Some(parse),
                print: rt::Some(print),
                verify_hook: #hook,
                interfaces: &[#(#interfaces),*],
            };
            rt::Shared::Static(&__ods_definition)
        })
    }
}

fn hook_field(hook: Hook, handle: &Ident) -> TokenStream {
    let (ir, id, more) = (local("ir"), local("op"), local("more"));
    match hook {
        Hook::Verify => quote! {
            verify_hook: rt::Some(|#ir, #id| <#handle as rt::hooks::Verify>::verify(#handle(#id), #ir))
        },
        Hook::VerifyRegions => quote! {
            verify_regions_hook: rt::Some(|#ir, #id| {
                <#handle as rt::hooks::VerifyRegions>::verify_regions(#handle(#id), #ir)
            })
        },
        Hook::VerifySymbols => quote! {
            verify_symbols: rt::Some(|#ir, #id, #more| {
                <#handle as rt::hooks::VerifySymbols>::verify_symbols(#handle(#id), #ir, #more)
            })
        },
        Hook::Fold => quote! {
            fold: rt::Some(|#ir, #id| <#handle as rt::hooks::Fold>::fold(#handle(#id), #ir))
        },
        Hook::Canonicalize => quote! {
            canonicalize: rt::Some(|#more, #id| {
                <#handle as rt::hooks::Canonicalize>::canonicalize(#handle(#id), #more)
            })
        },
        Hook::Effects => quote! {
            effects: rt::Some(|#ir, #id, #more| {
                <#handle as rt::hooks::Effects>::effects(#handle(#id), #ir, #more)
            })
        },
        Hook::Speculate => quote! {
            speculate: rt::Some(|#ir, #id| {
                <#handle as rt::hooks::Speculate>::is_speculatable(#handle(#id), #ir)
            })
        },
        Hook::Choose => quote! {
            choose: rt::Some(|#ir, #id| <#handle as rt::hooks::Choose>::choose(#handle(#id), #ir))
        },
        Hook::Infer => quote!(infer: rt::Some(<#handle as rt::hooks::InferTypes>::infer_types)),
        Hook::Names => quote! {
            names: rt::Some(|#ir, #id, #more| {
                <#handle as rt::hooks::NameValues>::name_values(#handle(#id), #ir, #more)
            })
        },
    }
}
