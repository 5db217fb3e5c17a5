//! Writes the arguments that a format's directives pass to the runtime.

use ods_spec::model::{ArgumentType, CustomArgument, Element, Guard, Item, Length, Share};
use ods_spec::model::{Spelling, Token, Values};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::tables::{case, field, scalar};
use super::{Emitter, ident, option, slice, variant};

/// The token kind of a literal that is not a bare word.
pub(super) fn punctuation(literal: &str) -> Option<TokenStream> {
    let kind = match literal {
        "->" => "Arrow",
        ":" => "Colon",
        "," => "Comma",
        "..." => "Ellipsis",
        "=" => "Equal",
        ">" => "Greater",
        "<" => "Less",
        "{" => "LeftBrace",
        "}" => "RightBrace",
        "(" => "LeftParen",
        ")" => "RightParen",
        "[" => "LeftSquare",
        "]" => "RightSquare",
        "-" => "Minus",
        "+" => "Plus",
        "?" => "Question",
        "*" => "Star",
        "|" => "VerticalBar",
        "/" => "Slash",
        _ => return None,
    };
    Some(token_kind(kind))
}

fn token_kind(name: &str) -> TokenStream {
    let name = Ident::new(name, Span::call_site());
    quote!(rt::TokenKind::#name)
}

fn token(token: &Token) -> TokenStream {
    let kind = match token {
        Token::Literal(text) => match punctuation(text) {
            Some(kind) => kind,
            None => return quote!(rt::Start::Keyword(#text)),
        },
        Token::TypeWord | Token::AttributeWord | Token::Type | Token::Any => {
            let name = variant(token);
            return quote!(rt::Start::#name);
        }
        Token::Word => token_kind("BareIdentifier"),
        Token::Value => token_kind("PercentIdentifier"),
        Token::Block => token_kind("CaretIdentifier"),
        Token::Symbol => token_kind("AtIdentifier"),
        Token::Hash => token_kind("HashIdentifier"),
        Token::Bang => token_kind("ExclamationIdentifier"),
        Token::String => token_kind("String"),
        Token::Integer => token_kind("Integer"),
        Token::Float => token_kind("Float"),
    };
    quote!(rt::Start::Kind(#kind))
}

pub(super) fn guard(guard: &Guard) -> TokenStream {
    let starts = slice(guard.starts.iter().map(|(first, second)| {
        let (first, second) = (token(first), token(second.as_ref().unwrap_or(&Token::Any)));
        quote!((#first, #second))
    }));
    let may_end = guard.may_end;
    quote!(rt::Guard { starts: #starts, may_end: #may_end })
}

pub(super) fn length(length: &Length) -> TokenStream {
    let list = |name, first: &Option<Guard>, more| {
        case(name, [option(first.as_ref().map(guard)), guard(more)])
    };
    let case = match length {
        Length::One => quote!(One),
        Length::Optional(first) => case("Optional", [guard(first)]),
        Length::Many { first, more } => list("Many", first, more),
        Length::Groups { first, more } => list("Groups", first, more),
        Length::Counted { greedy } => quote!(Counted { greedy: #greedy }),
    };
    quote!(&rt::Length::#case)
}

pub(super) fn values(values: Values) -> TokenStream {
    match values {
        Values::Field(of) => field(of),
        Values::Operands => quote!(rt::Field::Operands),
        Values::Results => quote!(rt::Field::Results),
    }
}

/// The list fields that one kind of item of an `each` draws from.
pub(super) fn lists(item: &Item) -> TokenStream {
    slice(item.lists.iter().map(|&(of, share)| {
        let share = match share {
            Share::One => quote!(One),
            Share::Group => quote!(Group),
            Share::Take(count) => quote!(Take(#count)),
        };
        let of = field(of);
        quote!((#of, rt::Share::#share))
    }))
}

/// The hook of a `custom<>` directive, and the fields that it is given.
pub(super) fn custom(name: &str, arguments: &[CustomArgument]) -> (TokenStream, TokenStream) {
    let name = ident(name);
    let arguments = arguments.iter().map(|argument| match *argument {
        CustomArgument::Field(of) | CustomArgument::Types(of) => field(of),
    });
    (quote!(<#name as rt::hooks::CustomSyntax>), slice(arguments))
}

/// The fields that a `signature` directive writes; nothing for another element.
pub(super) fn signature(element: &Element) -> TokenStream {
    let &Element::Signature {
        function_type,
        region,
        argument_attributes,
        result_attributes,
    } = element
    else {
        return TokenStream::new();
    };
    let (arguments, results) = (option(argument_attributes), option(result_attributes));
    quote!(&rt::Signature {
        function_type: #function_type,
        region: #region,
        argument_attributes: #arguments,
        result_attributes: #results,
    })
}

impl Emitter<'_> {
    pub(super) fn spelling(&self, spelling: &Spelling) -> TokenStream {
        let case = match spelling {
            Spelling::Full
            | Spelling::String
            | Spelling::Keyword
            | Spelling::SymbolName
            | Spelling::Hex
            | Spelling::Dimensions
            | Spelling::Verbatim => {
                let name = variant(spelling);
                quote!(#name)
            }
            Spelling::Untyped(ty) => case("Untyped", [self.term(ty)]),
            Spelling::Unsigned(ty) => case("Unsigned", [self.term(ty)]),
            Spelling::Type(item) => case("Type", [option(item.as_ref().map(|i| self.form(i)))]),
            Spelling::DenseArray(element) => case("DenseArray", [scalar(element)]),
            Spelling::Enum(item) => case("Enum", [self.cases(item)]),
            Spelling::Quoted(item, only_flag) => {
                case("Quoted", [self.cases(item), quote!(#only_flag)])
            }
            Spelling::Stripped(item) => case("Stripped", [self.form(item)]),
            Spelling::StrippedNamed(name) => quote!(StrippedNamed(#name)),
            Spelling::Inner(item) => case("Inner", [self.form(item)]),
        };
        quote!(rt::Spelling::#case)
    }

    pub(super) fn struct_entries(&self, entries: &[(usize, Spelling)]) -> TokenStream {
        slice(entries.iter().map(|(at, spelling)| {
            let spelling = self.spelling(spelling);
            quote!((#at, #spelling))
        }))
    }

    pub(super) fn argument_type(&self, source: &ArgumentType) -> TokenStream {
        let case = match source {
            ArgumentType::Field(of) => case("Field", [field(*of)]),
            ArgumentType::Fixed(ty) => case("Fixed", [self.term(ty)]),
            ArgumentType::Written => quote!(Written),
        };
        quote!(rt::ArgumentType::#case)
    }
}
