//! Emits an op's verifier.
//!
//! Invariant: the checks run in MLIR's order, so the first error is the one that MLIR reports.

use ods_spec::model::{BuiltinTrait, Hook, Op, Rule, Sizes, TraitArgument, TraitKind, TraitUse};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::layout::implicit_terminator;
use super::tables::field;
use super::{Emitter, ident, local, slice};

impl Emitter<'_> {
    /// The function `verify`, which runs before the nested ops are verified.
    pub(super) fn verifier(&self, op: &Op, handle: &Ident) -> TokenStream {
        let (ir, id, v) = (local("ir"), local("op"), local("verifier"));
        let late_regions = op
            .traits
            .contains(&TraitUse::Plain(BuiltinTrait::LateRegionCount));
        let mut checks = vec![if late_regions {
            quote!(#v.counts_but_regions())
        } else {
            quote!(#v.counts())
        }];
        checks.extend(op.traits.iter().filter_map(structural_check));
        if op.operand_sizes != Sizes::Shared || op.result_sizes != Sizes::Shared {
            checks.push(quote!(#v.segment_sizes()));
        }
        for (declared, check) in [
            (op.attributes.len(), quote!(attributes)),
            (op.operands.len(), quote!(operands)),
            (op.results.len(), quote!(results)),
        ] {
            checks.extend((declared > 0).then(|| quote!(#v.#check())));
        }
        if op
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Require(..)))
        {
            checks.push(quote!(#v.required()));
        }
        for used in &op.traits {
            if let TraitUse::Declared {
                kind: TraitKind::Predicate,
                text,
                ..
            } = used
            {
                let subject = self.trait_value(used);
                checks.push(quote! {
                    #v.predicate(rt::hooks::Predicate::holds(#subject, #ir, #id), #text)
                });
            }
        }
        if !op.regions.is_empty() {
            checks.push(quote!(#v.regions()));
        }
        if op.successors.iter().any(|to| to.forwards.is_some()) {
            checks.push(quote!(rt::traits::branch(#ir, #id)));
        }
        checks.extend(op.traits.iter().filter_map(|used| self.trait_check(used)));
        if op.hooks.contains(&Hook::Verify) {
            checks.push(quote!(<#handle as rt::hooks::Verify>::verify(#handle(#id), #ir)));
        }
        function(&quote!(verify), &checks)
    }

    /// The function `verify_regions`, which runs after the nested ops, if there is anything to check.
    pub(super) fn late_verifier(&self, op: &Op, handle: &Ident) -> Option<TokenStream> {
        let (ir, id, v) = (local("ir"), local("op"), local("verifier"));
        let mut checks = Vec::new();
        checks.extend(implicit_terminator(op).map(|_| quote!(#v.implicit_terminator())));
        checks.extend(op.traits.iter().filter_map(|used| match used {
            TraitUse::Plain(BuiltinTrait::IsolatedFromAbove) => {
                Some(quote!(rt::traits::isolated_from_above(#ir, #id)))
            }
            TraitUse::Plain(BuiltinTrait::SymbolTable) => {
                Some(quote!(rt::traits::symbol_table(#ir, #id)))
            }
            _ => None,
        }));
        if op.rules.iter().any(|rule| matches!(rule, Rule::Infer(_))) {
            checks.push(quote!(#v.inferred()));
        }
        if op.hooks.contains(&Hook::VerifyRegions) {
            checks.push(quote! {
                <#handle as rt::hooks::VerifyRegions>::verify_regions(#handle(#id), #ir)
            });
        }
        (!checks.is_empty()).then(|| function(&quote!(verify_regions), &checks))
    }

    fn trait_check(&self, used: &TraitUse) -> Option<TokenStream> {
        let (ir, id, v) = (local("ir"), local("op"), local("verifier"));
        let own = |check: TokenStream| Some(quote!(#v.#check));
        match used {
            TraitUse::Declared {
                kind: TraitKind::Verified,
                ..
            } => {
                let subject = self.trait_value(used);
                Some(quote!(rt::hooks::VerifyTrait::verify(#subject, #ir, #id)))
            }
            TraitUse::Plain(plain) => match plain {
                BuiltinTrait::Terminator => Some(quote!(rt::traits::terminator(#ir, #id))),
                BuiltinTrait::Symbol => Some(quote!(rt::traits::symbol(#ir, #id))),
                BuiltinTrait::NoRegionArguments => own(quote!(no_region_arguments())),
                BuiltinTrait::FunctionLike => own(quote!(function_like())),
                BuiltinTrait::Elementwise => own(quote!(elementwise())),
                BuiltinTrait::SameOperandsAndResultType => own(quote!(compatible_types())),
                BuiltinTrait::SameOperandsAndResultShape => own(quote!(same_shape(true))),
                BuiltinTrait::SameOperandsShape => own(quote!(same_shape(false))),
                BuiltinTrait::SameOperandsAndResultElementType => own(quote!(same_element(true))),
                BuiltinTrait::SameOperandsElementType => own(quote!(same_element(false))),
                BuiltinTrait::SameTypeOperands => own(quote!(same_operand_types())),
                _ => None,
            },
            _ => None,
        }
    }

    /// A declared trait's struct, filled with this op's arguments.
    fn trait_value(&self, used: &TraitUse) -> Option<TokenStream> {
        let TraitUse::Declared {
            item, arguments, ..
        } = used
        else {
            return None;
        };
        let (ir, id) = (local("ir"), local("op"));
        let fields = arguments.iter().map(|(name, argument)| {
            let name = ident(name);
            match argument {
                TraitArgument::Value(of) => {
                    let of = field(*of);
                    quote!(#name: rt::value(#ir, #id, #of))
                }
                TraitArgument::String(text) => quote!(#name: #text),
                TraitArgument::Integer(value) => quote!(#name: #value),
            }
        });
        // A struct expression cannot start with a qualified path, but it can with an alias of one.
        let item = self.item(item);
        Some(quote!(rt::Alias::<#item> { #(#fields),* }))
    }
}

fn structural_check(used: &TraitUse) -> Option<TokenStream> {
    let (ir, id, v) = (local("ir"), local("op"), local("verifier"));
    match used {
        TraitUse::HasParent(names) => {
            let names = slice(names);
            Some(quote!(#v.has_parent(#names)))
        }
        TraitUse::Plain(BuiltinTrait::SingleBlock) | TraitUse::ImplicitTerminator(_) => {
            Some(quote!(rt::traits::single_block(#ir, #id)))
        }
        _ => None,
    }
}

fn function(name: &TokenStream, checks: &[TokenStream]) -> TokenStream {
    let (ir, id, v) = (local("ir"), local("op"), local("verifier"));
    quote! {
        fn #name(#ir: &rt::Ir, #id: rt::OpId) -> rt::Verdict {
            let #v = rt::Verifier::new(#ir, #id);
            #(#checks?;)*
            rt::Ok(())
        }
    }
}
