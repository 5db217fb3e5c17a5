//! Writes the table that gives each link of a program its Rust item.

use ods_spec::model::{ItemRef, Link, LinkTarget, Trait, TraitKind, TraitParameter};
use proc_macro2::TokenStream;
use quote::quote;

use crate::emitter::{Emitter, ident, index, local, option};

impl Emitter<'_> {
    /// The table. It comes last, when it is known which hooks the programs use.
    pub(crate) fn links(&self) -> TokenStream {
        let links = self.dialect.links.iter().enumerate();
        let targets = links.map(|(at, target)| self.target(Link(at), target));
        let length = index(self.dialect.links.len());
        quote!(static __ods_links: [rt::Target; #length] = [#(#targets),*];)
    }

    fn is_used_in(&self, holder: &'static str, link: Link) -> bool {
        self.used.borrow().contains(&(holder, link))
    }

    fn target(&self, link: Link, target: &LinkTarget) -> TokenStream {
        match target {
            LinkTarget::Parametric(item) => {
                let item = self.item(item);
                quote!(rt::Target::Compiled(<#item as rt::ParametricHandle>::form))
            }
            LinkTarget::Enum(item) => {
                let item = self.item(item);
                quote!(rt::Target::Cases(rt::Shared::Static(<#item as rt::EnumHandle>::CASES)))
            }
            LinkTarget::Constraint(item) => {
                let item = self.item(item);
                let hook = |holder, hook: TokenStream| {
                    option(
                        self.is_used_in(holder, link)
                            .then(|| quote!(<#item as rt::hooks::#hook>::accepts)),
                    )
                };
                let of_type = hook("TypeTest", quote!(TypeConstraint));
                let of_attribute = hook("AttributeTest", quote!(AttributeConstraint));
                quote!(rt::Target::Constraint(#of_type, #of_attribute))
            }
            LinkTarget::Trait(declared) => {
                let ty = self.trait_type(&declared.item, declared.kind);
                let hook = option(
                    self.is_used_in("Check", link)
                        .then(|| self.trait_hook(declared)),
                );
                quote!(rt::Target::Trait(rt::TypeId::of::<#ty>, #hook))
            }
            LinkTarget::Custom(name) if self.is_used_in("Directive", link) => {
                let name = ident(name);
                let hook = quote!(<#name as rt::hooks::CustomSyntax>);
                quote!(rt::Target::Custom(rt::CustomHook { parse: #hook::parse, print: #hook::print, fits: #hook::fits }))
            }
            LinkTarget::Custom(_) => quote!(rt::Target::Missing),
        }
    }

    /// The Rust type by which a trait or an interface is known.
    pub(super) fn trait_type(&self, item: &ItemRef, kind: TraitKind) -> TokenStream {
        let ty = self.item(item);
        if kind == TraitKind::Interface && item.route.is_empty() && self.beside_items {
            quote!(dyn #ty)
        } else {
            ty
        }
    }

    /// A function that fills the trait's struct with an op's arguments, and calls its hook.
    fn trait_hook(&self, declared: &Trait) -> TokenStream {
        let (ir, op, arguments) = (local("ir"), local("op"), local("arguments"));
        let fields = declared
            .parameters
            .iter()
            .enumerate()
            .map(|(at, (name, kind))| {
                let name = ident(name);
                match kind {
                    TraitParameter::Value => {
                        quote!(#name: rt::value_argument(#ir, #op, &#arguments[#at]))
                    }
                    TraitParameter::String => quote!(#name: rt::string_argument(&#arguments[#at])),
                    TraitParameter::Integer => {
                        quote!(#name: rt::integer_argument(&#arguments[#at]))
                    }
                }
            });
        // A struct expression cannot start with a qualified path, but it can with an alias of one.
        let item = self.item(&declared.item);
        let value = quote!(rt::Alias::<#item> { #(#fields),* });
        let call = match declared.kind {
            TraitKind::Predicate => quote!(rt::hooks::Predicate::holds(#value, #ir, #op)),
            _ => quote!(rt::hooks::VerifyTrait::verify(#value, #ir, #op).map(|()| true)),
        };
        quote!(|#ir, #op, #arguments| #call)
    }
}
