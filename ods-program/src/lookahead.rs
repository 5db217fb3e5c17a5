//! How a parser picks a branch of a custom form, and finds the end of a list.

use crate::reflect::data;
use crate::{Link, List, Text};

data! {
    /// The kinds of token in MLIR's text.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum TokenKind {
        /// `name`, also a keyword or a type such as `i32`.
        BareIdentifier,
        /// `@name` or `@"name"`
        AtIdentifier,
        /// `#name`
        HashIdentifier,
        /// `%name`
        PercentIdentifier,
        /// `^name`
        CaretIdentifier,
        /// `!name`
        ExclamationIdentifier,
        /// `42` or `0x2A`, with no sign.
        Integer,
        /// `4.2e1`, with no sign.
        Float,
        /// `"text"`
        String,
        /// `->`
        Arrow,
        /// `:`
        Colon,
        /// `,`
        Comma,
        /// `...`
        Ellipsis,
        /// `=`
        Equal,
        /// `>`
        Greater,
        /// `<`
        Less,
        /// `{`
        LeftBrace,
        /// `}`
        RightBrace,
        /// `(`
        LeftParen,
        /// `)`
        RightParen,
        /// `[`
        LeftSquare,
        /// `]`
        RightSquare,
        /// `-`
        Minus,
        /// `+`
        Plus,
        /// `?`
        Question,
        /// `*`
        Star,
        /// `|`
        VerticalBar,
        /// `/`
        Slash,
        /// `{-#`
        MetadataBegin,
        /// `#-}`
        MetadataEnd,
        /// The end of the input, or of the body of the dialect type or attribute that is being read.
        Eof,
        /// Text that is no token. Any error that the parser makes here says why.
        Error,
    }

    /// A class of tokens.
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub enum Token {
        /// This punctuation.
        Mark(TokenKind),
        /// This bare word, or the empty string `""`.
        Keyword(Text),
        /// Any keyword of this enum that is a bare word.
        Case(Link),
        /// Any bare word.
        Word,
        /// A bare word that starts a builtin type: `i32`, `tensor`, `index`.
        TypeWord,
        /// A bare word that starts a builtin attribute other than a type: `true`, `dense`, `unit`.
        AttributeWord,
        /// `%name`.
        Value,
        /// `^name`.
        Block,
        /// `@name`.
        Symbol,
        /// `#name`.
        Hash,
        /// `!name`.
        Bang,
        /// A string.
        String,
        /// An integer without its sign.
        Integer,
        /// A float without its sign.
        Float,
        /// One whole type, as the first of two tokens; the second is the token after the type.
        Type,
        /// Any token.
        Any,
    }

    /// The look-ahead that makes the parser take a branch.
    #[derive(Default)]
    pub struct Guard {
        /// The next token, and the one after it where that is needed to decide.
        pub starts: List<(Token, Option<Token>)>,
        /// Whether the op may end here, so that what starts the next op must not be taken.
        pub may_end: bool,
    }

    /// How the parser finds the length of a field's comma list.
    pub enum Length {
        /// Exactly one member.
        One,
        /// One member if the guard matches, and otherwise none.
        Optional(Guard),
        /// Any number.
        Many {
            /// Whether there is a first member. `None` if there must be.
            first: Option<Guard>,
            /// Whether there is another; every start is `,`.
            more: Guard,
        },
        /// Types of operands that were read before: none if there were none, else as many as those.
        /// If `greedy`, further `, type`s are read too, so that the error can give both counts.
        Counted {
            /// Whether nothing that follows can start with `,`.
            greedy: bool,
        },
        /// Groups in parentheses, `(a, b), ()`, each of any length.
        Groups {
            /// Whether there is a first group. `None` if there must be.
            first: Option<Guard>,
            /// Whether there is another; every start is `,`.
            more: Guard,
        },
    }
}

/// The punctuation that a format can print.
pub const PUNCTUATION: [(&str, TokenKind); 19] = [
    (",", TokenKind::Comma),
    (":", TokenKind::Colon),
    ("=", TokenKind::Equal),
    ("(", TokenKind::LeftParen),
    (")", TokenKind::RightParen),
    ("[", TokenKind::LeftSquare),
    ("]", TokenKind::RightSquare),
    ("{", TokenKind::LeftBrace),
    ("}", TokenKind::RightBrace),
    ("<", TokenKind::Less),
    (">", TokenKind::Greater),
    ("->", TokenKind::Arrow),
    ("?", TokenKind::Question),
    ("+", TokenKind::Plus),
    ("-", TokenKind::Minus),
    ("*", TokenKind::Star),
    ("/", TokenKind::Slash),
    ("|", TokenKind::VerticalBar),
    ("...", TokenKind::Ellipsis),
];

impl Token {
    /// The token that a format writes between backticks.
    pub fn literal(text: &str) -> Self {
        match PUNCTUATION.iter().find(|mark| mark.0 == text) {
            Some(&(_, kind)) => Self::Mark(kind),
            None => Self::Keyword(text.to_owned().into()),
        }
    }

    /// The text, if the class has one token.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Mark(kind) => Some(PUNCTUATION.iter().find(|mark| mark.1 == *kind)?.0),
            Self::Keyword(word) => Some(word),
            _ => None,
        }
    }
}
