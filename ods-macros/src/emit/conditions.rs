//! Emits the comparisons that tell whether a form would read back as the same op.
//!
//! They are the checker's conditions, plus those that each directive needs.

use ods_spec::model::{
    AttributeField, Branch, Condition, Element, Format, Item, RegionField, Repr, Spelling, Test,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::directives::{custom, lists, signature};
use super::tables::{case, field};
use super::{Emitter, slice, variant};

/// Builds the conditions of one form's branches.
pub(super) struct Conditions<'a> {
    pub(super) emitter: &'a Emitter<'a>,
    pub(super) format: &'a Format,
    pub(super) attributes: &'a [AttributeField],
    pub(super) regions: &'a [RegionField],
}

fn condition(test: &TokenStream, text: &str) -> TokenStream {
    quote!(rt::Condition(rt::Test::#test, #text))
}

impl Emitter<'_> {
    /// A `where` as the parser needs it. An equation reaches the parser as derivations instead.
    pub(super) fn assumption(&self, written: &Condition) -> Option<TokenStream> {
        matches!(written.test, Test::Is(..) | Test::Compare(..)).then(|| self.condition(written))
    }

    fn condition(&self, written: &Condition) -> TokenStream {
        self.worded_test(&written.test, &written.text)
    }

    /// A test, with the text that is shown when it fails.
    pub(super) fn worded_test(&self, test: &Test, text: &str) -> TokenStream {
        let test = match test {
            Test::Present(of) => case("Present", [field(*of)]),
            Test::AnyPresent(of) => case("AnyPresent", [slice(of.iter().copied().map(field))]),
            Test::Absent(of) => case("Absent", [field(*of)]),
            Test::Readable(at) => quote!(Readable(#at)),
            Test::Is(at, literal) => case("Is", [quote!(#at), self.literal(literal)]),
            Test::Types(equation) => case("Types", [self.equation(equation)]),
            Test::Compare(left, comparison, right) => {
                let comparison = variant(comparison);
                let comparison = quote!(rt::Comparison::#comparison);
                case("Compare", [self.count(left), comparison, self.count(right)])
            }
            Test::NoLeadingFunction(list) => case("NoLeadingFunction", [self.term(list)]),
        };
        condition(&test, text)
    }
}

impl Conditions<'_> {
    /// All that must hold for `branch` to print, what is nested in it included.
    pub(super) fn of(&self, branch: &Branch) -> Vec<TokenStream> {
        let written = branch.conditions.iter();
        let mut all: Vec<_> = written.map(|c| self.emitter.condition(c)).collect();
        for element in &branch.elements {
            self.element(element, &mut all);
        }
        all
    }

    fn element(&self, element: &Element, all: &mut Vec<TokenStream>) {
        match element {
            Element::Attribute(at, spelling) => all.extend(self.writable(*at, spelling, false)),
            Element::List(at, spelling, _) => all.extend(self.writable(*at, spelling, true)),
            Element::Struct(entries, _) => {
                let tests = entries.iter().map(|(at, how)| {
                    let is_list = matches!(self.attributes[*at].constraint.repr, Repr::List(_));
                    self.writable(*at, how, is_list && *how != Spelling::Dimensions)
                });
                all.extend(tests.flatten());
            }
            Element::Mixed(operand, at) => {
                let name = &self.attributes[*at].name.text;
                let text = format!("`{name}` has one placeholder for each operand");
                all.push(condition(&quote!(Mixed(#operand, #at)), &text));
            }
            Element::Regions {
                field: Some(at), ..
            } => self.region(*at, all),
            Element::Regions { field: None, .. } => {
                (0..self.regions.len()).for_each(|at| self.region(at, all));
            }
            Element::Wrapped(at) => {
                let name = &self.regions[*at].name.text;
                let text =
                    format!("`{name}` is one op and a bare terminator at this op's location");
                all.push(condition(&quote!(Wrapped(#at)), &text));
            }
            Element::Signature { .. } => {
                let signature = signature(element);
                let text = "the signature matches the body, and no list of attributes is all empty";
                all.push(condition(&quote!(Signature(#signature)), text));
            }
            Element::Choice { branches, .. } => {
                let options: Vec<_> = branches.iter().map(|(_, branch)| self.of(branch)).collect();
                let plain_group = match (&branches[..], &options[..]) {
                    ([(_, then), (_, otherwise)], [a, b]) if a.len() == 1 && b.len() == 1 => {
                        are_opposites(&then.conditions, &otherwise.conditions)
                    }
                    _ => false,
                };
                if !plain_group && !options.iter().any(Vec::is_empty) {
                    let options = slice(options.into_iter().map(slice));
                    all.push(condition(&quote!(AnyOf(#options)), "an alternative fits"));
                }
            }
            Element::Clauses(clauses) => {
                for clause in clauses {
                    let inner = self.of(&clause.branch);
                    if !inner.is_empty() {
                        let fields = slice(clause.fields.iter().copied().map(field));
                        let test = case("IfAnyPresent", [fields, slice(inner)]);
                        all.push(condition(&test, &clause.keyword));
                    }
                }
            }
            Element::Each { items, .. } => all.extend(items.iter().map(|item| {
                let test = case("Items", [lists(item), slice(self.of(&item.branch))]);
                condition(&test, "the lists of an `each` give equally many items")
            })),
            Element::Custom(name, arguments) => {
                let (hook, arguments) = custom(name, arguments);
                let text = format!("`custom<{name}>` can write its fields");
                all.push(condition(&quote!(Custom(#hook::fits, #arguments)), &text));
            }
            _ => {}
        }
    }

    fn writable(&self, at: usize, spelling: &Spelling, members: bool) -> Option<TokenStream> {
        // The attribute's constraint leaves nothing that these cannot write.
        if matches!(
            spelling,
            Spelling::Full
                | Spelling::Type(_)
                | Spelling::DenseArray(_)
                | Spelling::Enum(_)
                | Spelling::Quoted(..)
                | Spelling::Stripped(_)
                | Spelling::Inner(_)
        ) {
            return None;
        }
        let text = format!("the format can spell `{}`", self.attributes[at].name.text);
        let spelling = self.emitter.spelling(spelling);
        Some(condition(
            &quote!(Writable(#at, #spelling, #members)),
            &text,
        ))
    }

    fn region(&self, at: usize, all: &mut Vec<TokenStream>) {
        let name = &self.regions[at].name.text;
        let text = format!("`{name}` has the block that the parser would add");
        all.push(condition(&quote!(Complete(#at)), &text));
        let mut bindings = Vec::new();
        self.bindings(at, &self.format.root, None, &mut bindings);
        if !bindings.is_empty() {
            let text = format!("the arguments of `{name}` are those that `arg` names");
            all.push(condition(
                &case("Arguments", [quote!(#at), slice(bindings)]),
                &text,
            ));
        }
    }

    /// Collects the `arg` directives of a region, in the order of its arguments.
    fn bindings(
        &self,
        at: usize,
        branch: &Branch,
        item: Option<&Item>,
        out: &mut Vec<TokenStream>,
    ) {
        let source = |element: &Element| match element {
            Element::Argument { region, source, .. } if *region == at => {
                Some(self.emitter.argument_type(source))
            }
            _ => None,
        };
        if let Some(item) = item {
            let sources: Vec<_> = branch.elements.iter().filter_map(source).collect();
            if !sources.is_empty() {
                let (lists, sources) = (lists(item), slice(sources));
                out.push(quote!(rt::Binding(#lists, #sources)));
            }
            return;
        }
        for element in &branch.elements {
            match element {
                Element::Choice { branches, .. } => {
                    for (_, branch) in branches {
                        self.bindings(at, branch, None, out);
                    }
                }
                Element::Clauses(clauses) => {
                    for clause in clauses {
                        self.bindings(at, &clause.branch, None, out);
                    }
                }
                Element::Each { items, .. } => {
                    for item in items {
                        self.bindings(at, &item.branch, Some(item), out);
                    }
                }
                _ => out.extend(source(element).map(|one| quote!(rt::Binding(&[], &[#one])))),
            }
        }
    }
}

fn are_opposites(then: &[Condition], otherwise: &[Condition]) -> bool {
    match (then, otherwise) {
        ([a], [b]) => matches!((&a.test, &b.test), (Test::Present(a), Test::Absent(b)) if a == b),
        _ => false,
    }
}
