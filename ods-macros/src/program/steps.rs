//! Unrolls steps into the functions `verify`, `parse` and `print`.
//!
//! Invariant: these do what the engine's loops over the same steps do. A step that holds no others
//! is a call to the method of its name.

use heck::ToSnakeCase;
use ods_program::reflect::{Data, Reflect};
use ods_program::{Check, Read, Write};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emitter::{Emitter, index, local};

impl Emitter<'_> {
    /// The method that runs a step, with its arguments.
    fn call(&self, step: &dyn Reflect) -> TokenStream {
        let Data::Record(record) = step.reflect() else {
            unreachable!("a step is a case of an enum");
        };
        self.note_links(&record);
        let method = format_ident!("{}", record.variant.unwrap_or_default().to_snake_case());
        let arguments = record.fields.iter().map(|field| self.argument(&field.1));
        quote!(#method(#(#arguments),*))
    }

    /// The function called `name` that runs the checks.
    pub(super) fn verifier(&self, name: &TokenStream, checks: &[Check]) -> TokenStream {
        let (ir, op, verifier) = (local("ir"), local("op"), local("verifier"));
        let calls = checks.iter().map(|check| self.call(check));
        quote! {
            fn #name(#ir: &rt::Ir, #op: rt::OpId) -> rt::Verdict {
                let #verifier = rt::Verifier::new(#ir, #op);
                #(#verifier.#calls?;)*
                rt::Ok(())
            }
        }
    }

    pub(super) fn parser(&self, steps: &[Read]) -> TokenStream {
        let (parser, body) = (local("parser"), self.reads(steps));
        quote! {
            fn parse(#parser: &mut rt::FormParser<'_, '_>) -> rt::ParseResult {
                #body
                rt::Ok(())
            }
        }
    }

    fn reads(&self, steps: &[Read]) -> TokenStream {
        steps.iter().map(|step| self.read_step(step)).collect()
    }

    fn read_step(&self, step: &Read) -> TokenStream {
        let (parser, seen, count) = (local("parser"), local("seen"), local("count"));
        let call = match step {
            Read::Choice(guarded, otherwise) => {
                let guards = guarded.iter().map(|(guard, _)| self.data(guard));
                let bodies = guarded.iter().map(|(_, steps)| self.reads(steps));
                let otherwise = self.reads(otherwise);
                return quote!(#(if #parser.at(&#guards) { #bodies } else)* { #otherwise });
            }
            Read::Clauses(clauses) => {
                let arms = clauses.iter().enumerate().map(|(at, clause)| {
                    let (guard, keyword) = (self.data(&clause.guard), &*clause.keyword);
                    let body = self.reads(&clause.steps);
                    quote!(if #parser.at(&#guard) { #parser.once(&mut #seen[#at], #keyword)?; #body } else)
                });
                let length = index(clauses.len());
                return quote! {
                    let mut #seen = [false; #length];
                    loop { #(#arms)* { break } }
                };
            }
            Read::Repeat(length, steps) => {
                let (length, body) = (self.data(length), self.reads(steps));
                return quote! {
                    let mut #count = 0;
                    while #parser.another(&#length, #count) { #body #count += 1; }
                };
            }
            Read::Directive(directive) => self.call(directive),
            _ => self.call(step),
        };
        quote!(#parser.#call?;)
    }

    pub(super) fn printer(&self, steps: &[Write]) -> TokenStream {
        let (printer, body) = (local("printer"), self.writes(steps));
        quote!(fn print(#printer: &mut rt::FormPrinter<'_, '_>) { #body })
    }

    fn writes(&self, steps: &[Write]) -> TokenStream {
        steps.iter().map(|step| self.write_step(step)).collect()
    }

    fn write_step(&self, step: &Write) -> TokenStream {
        let (printer, written, at) = (local("printer"), local("written"), local("at"));
        let call = match step {
            Write::Choice(tested, otherwise) => {
                let tests = tested
                    .iter()
                    .map(|(tests, _)| self.argument(&tests.reflect()));
                let bodies = tested.iter().map(|(_, steps)| self.writes(steps));
                let otherwise = self.writes(otherwise);
                return quote!(#(if #printer.holds(#tests) { #bodies } else)* { #otherwise });
            }
            Write::Each(kinds, separator) => {
                let kinds = kinds.iter().map(|(lists, steps)| {
                    let (lists, separator) = (self.argument(&lists.reflect()), &**separator);
                    let body = self.writes(steps);
                    quote! {
                        let mut #at = 0;
                        while #printer.item(#lists, &mut #at, &mut #written, #separator) { #body }
                    }
                });
                return quote!(let mut #written = false; #(#kinds)*);
            }
            Write::Directive(directive) => self.call(directive),
            _ => self.call(step),
        };
        quote!(#printer.#call;)
    }
}
