//! Emits the function that writes a custom form: one call into the runtime for each directive.

use ods_spec::model::{Branch, Clause, Element, Format, Guard, Item, Spacing, Spelling};
use proc_macro2::TokenStream;
use quote::quote;

use super::conditions::Conditions;
use super::directives::{custom, lists, signature, values};
use super::parser::is_bracketed;
use super::tables::field;
use super::{Emitter, local, option, slice};

impl Emitter<'_> {
    pub(super) fn printer(
        &self,
        format: &Format,
        conditions: &Conditions<'_>,
        is_op: bool,
    ) -> TokenStream {
        let mut emitter = PrinterEmitter {
            emitter: self,
            conditions,
            is_op,
            spacing: Spacing::AFTER_VALUE,
            text: String::new(),
        };
        let w = local("printer");
        let body = match format.root.elements.as_slice() {
            [_, inside @ .., _] if is_bracketed(format) => {
                emitter.spacing.literal("<");
                let inside = emitter.run(inside);
                quote!(#w.bracket("<"); #inside #w.bracket(">");)
            }
            elements => emitter.run(elements),
        };
        quote!(fn print(#w: &mut rt::FormPrinter<'_, '_>) { #body })
    }
}

struct PrinterEmitter<'a> {
    emitter: &'a Emitter<'a>,
    conditions: &'a Conditions<'a>,
    is_op: bool,
    spacing: Spacing,
    /// Literals and spaces not yet emitted, which become one write.
    text: String,
}

impl PrinterEmitter<'_> {
    fn run(&mut self, elements: &[Element]) -> TokenStream {
        let mut code: TokenStream = elements.iter().map(|e| self.element(e)).collect();
        code.extend(self.flush());
        code
    }

    fn flush(&mut self) -> TokenStream {
        let (w, text) = (local("printer"), std::mem::take(&mut self.text));
        if text.is_empty() {
            quote!()
        } else {
            quote!(#w.text(#text);)
        }
    }

    fn space(&mut self, wanted: bool) {
        if wanted {
            self.text.push(' ');
        }
    }

    fn element(&mut self, element: &Element) -> TokenStream {
        let space = match element {
            Element::Literal(text) => {
                let space = self.spacing.literal(text);
                self.space(space);
                self.text += text;
                return quote!();
            }
            Element::Space => {
                self.space(true);
                self.spacing.written_space(self.is_op);
                return quote!();
            }
            Element::NoSpace => {
                self.spacing = Spacing::TIGHT;
                return quote!();
            }
            Element::Attribute(_, Spelling::Verbatim) => false,
            Element::Newline { .. } | Element::Choice { .. } | Element::Clauses(_) => false,
            Element::Each { items, .. } => !starts_lines(items) && self.spacing.value(),
            Element::AttributeDictionary { .. } | Element::PropertyDictionary => {
                self.spacing.dictionary();
                false
            }
            Element::Signature { .. } => {
                let space = self.spacing.literal("(");
                self.spacing = Spacing::AFTER_VALUE;
                space
            }
            _ => self.spacing.value(),
        };
        self.space(space);
        let (before, code) = (self.flush(), self.directive(element));
        quote!(#before #code)
    }

    fn directive(&mut self, element: &Element) -> TokenStream {
        let (e, w) = (self.emitter, local("printer"));
        let call = match element {
            Element::Literal(_) | Element::Space | Element::NoSpace => return quote!(),
            Element::Choice { branches, group } => return self.choice(branches, *group),
            Element::Clauses(clauses) => return clauses.iter().map(|c| self.clause(c)).collect(),
            Element::Each { items, .. } => return self.each(items),
            Element::Newline { indented } => quote!(newline(#indented)),
            Element::Operands(of, _) => {
                let of = values(*of);
                quote!(operands(#of))
            }
            Element::Types(of, _, Some(item)) => {
                let (of, form) = (values(*of), e.form(item));
                quote!(stripped_type(#of, #form))
            }
            Element::Types(of, _, None) => {
                let of = values(*of);
                quote!(types(#of))
            }
            Element::FunctionalType(inputs, results) => {
                let (inputs, results) = (values(*inputs), values(*results));
                quote!(functional_type(#inputs, #results))
            }
            Element::Attribute(at, spelling) => {
                let spelling = e.spelling(spelling);
                quote!(attribute(#at, &#spelling))
            }
            Element::List(at, spelling, _) => {
                let spelling = e.spelling(spelling);
                quote!(list(#at, &#spelling))
            }
            Element::Struct(entries, bare) => {
                let entries = e.struct_entries(entries);
                quote!(named_entries(#entries, #bare))
            }
            Element::Mixed(operand, attribute) => quote!(mixed(#operand, #attribute)),
            Element::AttributeDictionary { keyword } => quote!(dictionary(#keyword)),
            Element::PropertyDictionary => quote!(properties()),
            Element::Regions {
                field, terminated, ..
            } => {
                let field = option(*field);
                quote!(regions(#field, #terminated))
            }
            Element::Wrapped(region) => quote!(wrapped(#region)),
            Element::Successors(field, _) => {
                let field = option(*field);
                quote!(successors(#field))
            }
            Element::Argument { region, typed, .. } => quote!(argument(#region, #typed)),
            Element::Signature { .. } => {
                let signature = signature(element);
                quote!(signature(#signature))
            }
            Element::Custom(name, arguments) => {
                let (hook, arguments) = custom(name, arguments);
                quote!(custom(#hook::print, #arguments))
            }
        };
        quote!(#w.#call;)
    }

    /// The op is known to fit some branch, so the last needs no test.
    fn choice(&mut self, branches: &[(Option<Guard>, Branch)], group: bool) -> TokenStream {
        let (w, entry) = (local("printer"), self.spacing);
        let mut code = TokenStream::new();
        for (at, (_, branch)) in branches.iter().enumerate() {
            if !group && !branch.elements.is_empty() {
                self.spacing = entry;
            }
            let body = self.run(&branch.elements);
            if at + 1 == branches.len() {
                code.extend(quote!({ #body }));
            } else {
                let conditions = slice(self.conditions.of(branch));
                code.extend(quote!(if #w.holds(#conditions) { #body } else));
            }
        }
        code
    }

    fn clause(&mut self, clause: &Clause) -> TokenStream {
        let w = local("printer");
        let fields = slice(clause.fields.iter().copied().map(field));
        let body = self.run(&clause.branch.elements);
        quote!(if #w.any_present(#fields) { #body })
    }

    fn each(&mut self, items: &[Item]) -> TokenStream {
        let (w, written, at) = (local("printer"), local("written"), local("at"));
        let separator = if starts_lines(items) { "," } else { ", " };
        let kinds = items.iter().map(|item| {
            self.spacing = Spacing::TIGHT;
            let (lists, body) = (lists(item), self.run(&item.branch.elements));
            quote! {
                let mut #at = 0;
                while #w.item(#lists, &mut #at, &mut #written, #separator) { #body }
            }
        });
        let kinds: TokenStream = kinds.collect();
        self.spacing = Spacing::AFTER_VALUE;
        quote!(let mut #written = false; #kinds)
    }
}

/// Whether each item starts a line, so that no space may precede it.
fn starts_lines(items: &[Item]) -> bool {
    let starts_line =
        |item: &Item| matches!(item.branch.elements[..], [Element::Newline { .. }, ..]);
    items.iter().all(starts_line)
}
