//! Writes constraints, constants and type expressions as the runtime's constant data.

use ods_spec::model::{
    Argument, AttributeKind, AttributeTest, Count, Derivation, Equation, Field, ItemRef, Literal,
    Term, TypeTest,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, index, option, slice, variant};

pub(super) fn field(field: Field) -> TokenStream {
    let (kind, at) = match field {
        Field::Operand(at) => (quote!(Operand), at),
        Field::Result(at) => (quote!(Result), at),
        Field::Attribute(at) => (quote!(Attribute), at),
        Field::Region(at) => (quote!(Region), at),
        Field::Successor(at) => (quote!(Successor), at),
    };
    let at = index(at);
    quote!(rt::Field::#kind(#at))
}

/// A builtin scalar type, by its name in MLIR's text.
pub(super) fn scalar(name: &str) -> TokenStream {
    match name.strip_prefix('i').and_then(|w| w.parse::<u32>().ok()) {
        Some(width) => quote!(rt::Term::Integer(#width, rt::Signedness::Signless)),
        None => quote!(rt::Term::Float(#name)),
    }
}

impl Emitter<'_> {
    /// A function that gives the form of a dialect's type or attribute.
    pub(super) fn form(&self, item: &ItemRef) -> TokenStream {
        let item = self.item(item);
        quote!(<#item as rt::ParametricItem>::form)
    }

    pub(super) fn cases(&self, item: &ItemRef) -> TokenStream {
        let item = self.item(item);
        quote!(<#item as rt::EnumItem>::CASES)
    }

    pub(super) fn type_test(&self, test: &TypeTest) -> TokenStream {
        let inner = |test| self.type_test(test);
        let case = match test {
            TypeTest::Any
            | TypeTest::Index
            | TypeTest::None
            | TypeTest::Function
            | TypeTest::StaticShape
            | TypeTest::Scalable => {
                let name = variant(test);
                quote!(#name)
            }
            TypeTest::Integer(width, signedness) => {
                let signedness = signedness.map(variant).map(|s| quote!(rt::Signedness::#s));
                let (width, signedness) = (option(*width), option(signedness));
                quote!(Integer(#width, #signedness))
            }
            TypeTest::Float(name) => case("Float", [option(name.as_ref())]),
            TypeTest::Complex(part) => by_reference("Complex", &inner(part)),
            TypeTest::Tuple(member) => by_reference("Tuple", &inner(member)),
            TypeTest::Shaped(container, element) => {
                let (container, element) = (variant(container), inner(element));
                quote!(Shaped(rt::Container::#container, &#element))
            }
            TypeTest::Rank(least, most) => case("Rank", [quote!(#least), option(*most)]),
            TypeTest::Shape(sizes) => case("Shape", [slice(sizes.iter().copied().map(option))]),
            TypeTest::Dimensions(sizes) => {
                case("Dimensions", [slice(sizes.iter().copied().map(option))])
            }
            TypeTest::ElementCount(count) => quote!(ElementCount(#count)),
            TypeTest::Dialect(item, parameters) => self.dialect_test(item, parameters),
            TypeTest::Named(name) => quote!(Named(#name)),
            TypeTest::AnyOf(tests) => case("AnyOf", [slice(tests.iter().map(inner))]),
            TypeTest::AllOf(tests) => case("AllOf", [slice(tests.iter().map(inner))]),
            TypeTest::Not(test) => by_reference("Not", &inner(test)),
            TypeTest::Hook(item) => {
                let item = self.item(item);
                quote!(Hook(<#item as rt::hooks::TypeConstraint>::accepts))
            }
        };
        quote!(rt::TypeTest::#case)
    }

    pub(super) fn attribute_test(&self, test: &AttributeTest) -> TokenStream {
        let inner = |test| self.attribute_test(test);
        let case = match test {
            AttributeTest::Any => quote!(Any),
            AttributeTest::Kind(AttributeKind::DenseArray(element)) => {
                by_reference("DenseArray", &scalar(element))
            }
            AttributeTest::Kind(kind) => {
                let kind = variant(kind);
                quote!(Kind(rt::Kind::#kind))
            }
            AttributeTest::Typed(test) => by_reference("Typed", &self.type_test(test)),
            AttributeTest::Type(test) => by_reference("Type", &self.type_test(test)),
            AttributeTest::Range(least, most) => case("Range", [option(*least), option(*most)]),
            AttributeTest::Length(least, most) => case("Length", [quote!(#least), option(*most)]),
            AttributeTest::Members(test) => by_reference("Members", &inner(test)),
            AttributeTest::Enum(item) => case("Enum", [self.cases(item)]),
            AttributeTest::Dialect(item, parameters) => self.dialect_test(item, parameters),
            AttributeTest::Named(name) => quote!(Named(#name)),
            AttributeTest::Is(literal) => by_reference("Is", &self.literal(literal)),
            AttributeTest::AnyOf(tests) => case("AnyOf", [slice(tests.iter().map(inner))]),
            AttributeTest::AllOf(tests) => case("AllOf", [slice(tests.iter().map(inner))]),
            AttributeTest::Not(test) => by_reference("Not", &inner(test)),
            AttributeTest::Hook(item) => {
                let item = self.item(item);
                quote!(Hook(<#item as rt::hooks::AttributeConstraint>::accepts))
            }
        };
        quote!(rt::AttributeTest::#case)
    }

    fn dialect_test(&self, item: &ItemRef, parameters: &[AttributeTest]) -> TokenStream {
        let parameters = parameters.iter().map(|test| self.attribute_test(test));
        case("Dialect", [self.form(item), slice(parameters)])
    }

    pub(super) fn literal(&self, literal: &Literal) -> TokenStream {
        let case = match literal {
            Literal::Unit => quote!(Unit),
            Literal::Integer(value, ty) => {
                let ty = self.term(ty);
                quote!(Integer(#value, &#ty))
            }
            Literal::Float(value, ty) => {
                let (bits, ty) = (value.to_bits(), self.term(ty));
                quote!(Float(#bits, &#ty))
            }
            Literal::String(text) => quote!(String(#text)),
            Literal::Symbol(name) => quote!(Symbol(#name)),
            Literal::Type(ty) => by_reference("Type", &self.term(ty)),
            Literal::Array(members) => {
                case("Array", [slice(members.iter().map(|m| self.literal(m)))])
            }
            Literal::DenseArray(element, members) => {
                let (element, members) = (scalar(element), slice(members));
                quote!(DenseArray(&#element, #members))
            }
            Literal::EmptyDictionary => quote!(EmptyDictionary),
            Literal::Dialect(item, parameters) => {
                let parameters = parameters.iter().map(|parameter| {
                    option(parameter.as_ref().map(|literal| self.literal(literal)))
                });
                case("Dialect", [self.form(item), slice(parameters)])
            }
        };
        quote!(rt::Literal::#case)
    }

    pub(super) fn term(&self, term: &Term) -> TokenStream {
        let inner = |term| {
            let term = self.term(term);
            quote!(&#term)
        };
        let number = |at: &usize| {
            let at = index(*at);
            quote!(#at)
        };
        let case = match term {
            Term::TypeOf(of) => case("TypeOf", [field(*of)]),
            Term::Held(at) => case("Held", [number(at)]),
            Term::Yielded(at) => case("Yielded", [number(at)]),
            Term::Arguments(at) => case("Arguments", [number(at)]),
            Term::Integer(width, signedness) => {
                let signedness = variant(signedness);
                quote!(Integer(#width, rt::Signedness::#signedness))
            }
            Term::Index => quote!(Index),
            Term::Float(name) => quote!(Float(#name)),
            Term::None => quote!(None),
            Term::Named(text) => quote!(Named(#text)),
            Term::Complex(part) => case("Complex", [inner(part)]),
            Term::Shaped(container, sizes, element) => {
                let container = variant(container);
                let sizes = sizes
                    .iter()
                    .map(|size| option(size.as_ref().map(|size| self.count(size))));
                let container = quote!(rt::Container::#container);
                case("Shaped", [container, slice(sizes), inner(element)])
            }
            Term::UnrankedTensor(element) => case("UnrankedTensor", [inner(element)]),
            Term::Dialect(item, arguments) => {
                let arguments = arguments.iter().map(|argument| self.argument(argument));
                case("Dialect", [self.form(item), slice(arguments)])
            }
            Term::Element(of) => case("Element", [inner(of)]),
            Term::ElementOrSelf(of) => case("ElementOrSelf", [inner(of)]),
            Term::WithElement(of, element) => case("WithElement", [inner(of), inner(element)]),
            Term::Parameter(of, item, at) => {
                case("Parameter", [inner(of), self.form(item), number(at)])
            }
            Term::Inputs(of) => case("Inputs", [inner(of)]),
            Term::Outputs(of) => case("Outputs", [inner(of)]),
            Term::Until(list, test) => {
                let test = self.type_test(test);
                case("Until", [inner(list), quote!(&#test)])
            }
            Term::Repeat(list, count) => case("Repeat", [inner(list), self.count(count)]),
            Term::List(parts, rest) => {
                let parts = slice(parts.iter().map(|part| self.term(part)));
                case("List", [parts, option(rest.as_deref().map(inner))])
            }
        };
        quote!(rt::Term::#case)
    }

    fn argument(&self, argument: &Argument) -> TokenStream {
        let case = match argument {
            Argument::Type(ty) => case("Type", [self.term(ty)]),
            Argument::Literal(literal) => case("Literal", [self.literal(literal)]),
            Argument::Absent => quote!(Absent),
        };
        quote!(rt::Argument::#case)
    }

    pub(super) fn count(&self, count: &Count) -> TokenStream {
        let case = match count {
            Count::Fixed(value) => quote!(Fixed(#value)),
            Count::Attribute(at) => quote!(Attribute(#at)),
            Count::Members(of) => case("Members", [field(*of)]),
            Count::Types(list) => by_reference("Types", &self.term(list)),
            Count::Dictionary => quote!(Dictionary),
        };
        quote!(rt::Count::#case)
    }

    pub(super) fn equation(&self, equation: &Equation) -> TokenStream {
        let case = match equation {
            Equation::AllSame(terms) => {
                case("AllSame", [slice(terms.iter().map(|term| self.term(term)))])
            }
            Equation::Equal(left, right) => case("Equal", [self.term(left), self.term(right)]),
        };
        quote!(rt::Equation::#case)
    }

    pub(super) fn derivation(&self, derivation: &Derivation) -> TokenStream {
        let (field, term) = (field(derivation.field), self.term(&derivation.term));
        quote!(rt::Derivation(#field, #term))
    }

    pub(super) fn derivations(&self, derivations: &[Derivation]) -> TokenStream {
        slice(derivations.iter().map(|step| self.derivation(step)))
    }
}

/// A tuple variant, without its enum.
pub(super) fn case<const N: usize>(name: &str, fields: [TokenStream; N]) -> TokenStream {
    let name = proc_macro2::Ident::new(name, proc_macro2::Span::call_site());
    quote!(#name(#(#fields),*))
}

fn by_reference(name: &str, field: &TokenStream) -> TokenStream {
    case(name, [quote!(&#field)])
}
