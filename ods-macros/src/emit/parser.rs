//! Emits the function that reads a custom form: one call into the runtime for each directive.

use ods_spec::model::{Branch, Clause, Element, Format, Guard, Item, Length};
use proc_macro2::TokenStream;
use quote::quote;

use super::directives::{custom, guard, length, lists, punctuation, signature, values};
use super::{Emitter, index, local, option, slice};

/// Whether a type's or attribute's form is `<` ... `>`, which `inner()` leaves out.
pub(super) fn is_bracketed(format: &Format) -> bool {
    matches!(
        format.root.elements.as_slice(),
        [Element::Literal(open), .., Element::Literal(close)] if open == "<" && close == ">"
    )
}

impl Emitter<'_> {
    pub(super) fn parser(&self, format: &Format) -> TokenStream {
        let p = local("parser");
        let mut emitter = ParserEmitter {
            emitter: self,
            rank: 0,
            in_item: false,
        };
        let body = match format.root.elements.as_slice() {
            [_, inside @ .., _] if is_bracketed(format) => {
                let inside = emitter.run(&format.root, inside);
                quote! {
                    #p.bracket(rt::TokenKind::Less)?;
                    #inside
                    #p.bracket(rt::TokenKind::Greater)?;
                }
            }
            _ => emitter.branch(&format.root),
        };
        quote! {
            fn parse(#p: &mut rt::FormParser<'_, '_>) -> rt::ParseResult {
                #body
                rt::Ok(())
            }
        }
    }
}

struct ParserEmitter<'a> {
    emitter: &'a Emitter<'a>,
    /// Orders block arguments, which items may name in any order. A kind of item has one rank.
    rank: usize,
    in_item: bool,
}

impl ParserEmitter<'_> {
    fn branch(&mut self, branch: &Branch) -> TokenStream {
        self.run(branch, &branch.elements)
    }

    fn run(&mut self, branch: &Branch, elements: &[Element]) -> TokenStream {
        let p = local("parser");
        let mut code = TokenStream::new();
        if !branch.derivations.is_empty() {
            let derivations = self.emitter.derivations(&branch.derivations);
            code.extend(quote!(#p.learn(#derivations);));
        }
        for condition in branch.conditions.iter().filter(|c| c.assumed) {
            if let Some(condition) = self.emitter.assumption(condition) {
                code.extend(quote!(#p.assume(&#condition);));
            }
        }
        code.extend(elements.iter().map(|element| self.element(element)));
        code
    }

    fn element(&mut self, element: &Element) -> TokenStream {
        let (e, p) = (self.emitter, local("parser"));
        let call = match element {
            Element::Space | Element::NoSpace | Element::Newline { .. } => return quote!(),
            Element::Choice { branches, .. } => {
                let branches = branches
                    .iter()
                    .map(|(guard, branch)| (guard.as_ref(), self.branch(branch)));
                return dispatch(&branches.collect::<Vec<_>>());
            }
            Element::Clauses(clauses) => return self.clauses(clauses),
            Element::Each { items, length } => return self.each(items, length),
            Element::Literal(text) => match punctuation(text) {
                Some(kind) => quote!(punctuation(#kind)),
                None => quote!(keyword(#text)),
            },
            Element::Operands(of, count) => {
                let (of, count) = (values(*of), length(count));
                quote!(operands(#of, #count))
            }
            Element::Types(of, _, Some(item)) => {
                let (of, form) = (values(*of), e.form(item));
                quote!(stripped_type(#of, #form))
            }
            Element::Types(of, count, None) => {
                let (of, count) = (values(*of), length(count));
                quote!(types(#of, #count))
            }
            Element::FunctionalType(inputs, results) => {
                let (inputs, results) = (values(*inputs), values(*results));
                quote!(functional_type(#inputs, #results))
            }
            Element::Attribute(at, spelling) => {
                let spelling = e.spelling(spelling);
                quote!(attribute(#at, &#spelling))
            }
            Element::List(at, spelling, count) => {
                let (spelling, count) = (e.spelling(spelling), length(count));
                quote!(list(#at, &#spelling, #count))
            }
            Element::Struct(entries, bare) => {
                let entries = e.struct_entries(entries);
                quote!(named_entries(#entries, #bare))
            }
            Element::Mixed(operand, attribute) => quote!(mixed(#operand, #attribute)),
            Element::AttributeDictionary { keyword } => quote!(dictionary(#keyword)),
            Element::PropertyDictionary => quote!(properties()),
            Element::Regions {
                field,
                length: count,
                ..
            } => {
                let (field, count) = (option(*field), length(count));
                quote!(regions(#field, #count))
            }
            Element::Wrapped(region) => quote!(wrapped(#region)),
            Element::Successors(field, count) => {
                let (field, count) = (option(*field), length(count));
                quote!(successors(#field, #count))
            }
            Element::Argument {
                region,
                source,
                typed,
            } => {
                self.rank += usize::from(!self.in_item);
                let (rank, source) = (self.rank, e.argument_type(source));
                quote!(argument(#region, #rank, &#source, #typed))
            }
            Element::Signature { .. } => {
                let signature = signature(element);
                quote!(signature(#signature))
            }
            Element::Custom(name, arguments) => {
                let (hook, arguments) = custom(name, arguments);
                quote!(custom(#hook::parse, #arguments))
            }
        };
        quote!(#p.#call?;)
    }

    fn clauses(&mut self, clauses: &[Clause]) -> TokenStream {
        let (p, seen) = (local("parser"), local("seen"));
        let count = index(clauses.len());
        let arms = clauses.iter().enumerate().map(|(at, clause)| {
            let (guard, keyword) = (guard(&clause.guard), &clause.keyword);
            let body = self.branch(&clause.branch);
            quote!(if #p.at(&#guard) { #p.once(&mut #seen[#at], #keyword)?; #body } else)
        });
        quote! {
            let mut #seen = [false; #count];
            loop { #(#arms)* { break } }
        }
    }

    fn each(&mut self, items: &[Item], count: &Length) -> TokenStream {
        let (p, read, count) = (local("parser"), local("read"), length(count));
        self.in_item = true;
        let kinds = items.iter().map(|item| {
            self.rank += 1;
            let (lists, body) = (lists(item), self.branch(&item.branch));
            let code = quote!(#p.begin_item(#lists); #body #p.end_item()?;);
            (item.guard.as_ref(), code)
        });
        let item = dispatch(&kinds.collect::<Vec<_>>());
        self.in_item = false;
        quote! {
            let mut #read = 0;
            while #p.another(#count, #read) { #item #read += 1; }
        }
    }
}

/// Runs the first arm whose guard matches, or else the one with no guard.
fn dispatch(arms: &[(Option<&Guard>, TokenStream)]) -> TokenStream {
    let p = local("parser");
    let guarded = arms
        .iter()
        .filter_map(|(test, body)| Some((guard((*test)?), body)));
    let (guards, bodies): (Vec<_>, Vec<_>) = guarded.unzip();
    let otherwise = match arms.iter().find(|(guard, _)| guard.is_none()) {
        Some((_, body)) => body.clone(),
        None => {
            let guards = slice(&guards);
            quote!(#p.expected_one_of(#guards)?;)
        }
    };
    quote!(#(if #p.at(&#guards) { #bodies } else)* { #otherwise })
}
