//! Which tokens the lexer would join, or read as something else, if no space came between them.
//!
//! Two words that touch are plainly a mistake, and are refused. The other cases depend on the value
//! that prints, as when an attribute prints as the alias `#map` before a `<`, or a number before
//! `...`. There the printer adds a space.

use super::automaton::Automaton;
use super::first::{ALIASED, TUPLE, attribute_kinds, type_kinds};
use super::tokens::is_word;
use crate::format::build::spelling;
use crate::format::tree::NodeId;
use crate::model::{Directive, Element, Repr, Spelling, Term, Token, TokenKind};

/// How the text of a node ends.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    /// In a bracket or a quote.
    Closed,
    Mark(TokenKind),
    Word,
    /// In an integer that a unit may follow, as in `4px`.
    Integer,
    /// In the name of a value or a block.
    Name,
    /// In any type or attribute; the `bool` says whether it may be an alias.
    Open(bool),
}

impl Automaton<'_> {
    fn ending(&self, node: NodeId) -> Ending {
        let directive = match &self.tree.nodes[node].element {
            Element::Directive(directive) => directive,
            Element::Literal(text) if is_word(text) => return Ending::Word,
            Element::Literal(text) => match Token::literal(text) {
                Token::Mark(kind) => return Ending::Mark(kind),
                _ => return Ending::Closed,
            },
            _ => return Ending::Closed,
        };
        match directive {
            Directive::Operands(..)
            | Directive::Successors(..)
            | Directive::Argument(_)
            | Directive::Affine(..)
            | Directive::Arguments(..)
            | Directive::Mixed(..) => Ending::Name,
            Directive::Attribute(index, spelling) | Directive::List(index, spelling, _) => {
                self.spelled_ending(*index, spelling)
            }
            Directive::Types(values, _) | Directive::FunctionalType(_, values) => {
                Ending::Open(self.type_kinds(*values) & TUPLE != 0)
            }
            Directive::SizesAndElement(..)
            | Directive::StrippedType(..)
            | Directive::Signature(_)
            | Directive::NamedEntries(..)
            | Directive::Elements(..)
            | Directive::Wrapped(_) => Ending::Open(true),
            Directive::Applies(..) | Directive::Word(_) => Ending::Word,
            Directive::Paired(_)
            | Directive::Shadowed(..)
            | Directive::Dictionary(_)
            | Directive::Properties
            | Directive::Regions(..)
            | Directive::Bounds(_)
            | Directive::Filled(..)
            | Directive::Explicit(_)
            | Directive::Entries(_)
            | Directive::Cases(..)
            | Directive::InlineRegion(_)
            | Directive::Custom(..) => Ending::Closed,
        }
    }

    fn spelled_ending(&self, index: usize, spelling: &Spelling) -> Ending {
        let whole = &self.owner.attributes[index];
        let tests = [
            &whole.constraint.test,
            spelling::member_test(&whole.constraint.test),
        ];
        let mut tests = tests[..1 + usize::from(spelling::has_members(whole))].iter();
        match spelling {
            Spelling::InnerMap | Spelling::String | Spelling::Hex | Spelling::DenseArray(_) => {
                Ending::Closed
            }
            Spelling::Unsigned(_) | Spelling::Untyped(Term::Integer(2.., _)) => Ending::Integer,
            Spelling::Untyped(_)
            | Spelling::Keyword
            | Spelling::SymbolName
            | Spelling::Dimensions
            | Spelling::Enum(_)
            | Spelling::Quoted(..) => Ending::Word,
            Spelling::Full | Spelling::Type(None) => {
                Ending::Open(tests.any(|test| match spelling::held_type(test) {
                    Some(held) => type_kinds(held) & TUPLE != 0,
                    None => attribute_kinds(self.owner, test) & ALIASED != 0,
                }))
            }
            Spelling::Type(Some(_)) | Spelling::Stripped(_) | Spelling::Inner(_) => {
                Ending::Open(true)
            }
            Spelling::StrippedNamed(_) | Spelling::Verbatim => Ending::Open(false),
        }
    }

    /// Whether the attribute, or a member or parameter of it, may print as `loc(...)`.
    pub fn may_be_location(&self, index: usize) -> bool {
        self.spelled_ending(index, &Spelling::Full) == Ending::Open(true)
            || matches!(
                self.owner.attributes[index].constraint.repr,
                Repr::Dialect(_)
            )
    }

    /// The tokens that may not touch the node's last, since the two would be one.
    pub fn joins_with(&self, node: NodeId) -> Vec<Token> {
        let mut tokens = vec![Token::Integer, Token::Float];
        match self.ending(node) {
            Ending::Mark(TokenKind::Minus) => return vec![Token::literal(">")],
            Ending::Closed | Ending::Mark(_) => return Vec::new(),
            Ending::Integer => return tokens,
            Ending::Word | Ending::Open(_) => {}
            // The name of a value or a block may have hyphens.
            Ending::Name => tokens.extend([Token::literal("-"), Token::literal("->")]),
        }
        tokens.insert(0, Token::Word);
        tokens
    }

    /// Whether a space must part `next` from the node, or with `None` from the name before the form.
    pub fn needs_space(&self, node: Option<NodeId>, next: &Token) -> bool {
        use TokenKind::{Arrow, Ellipsis, Less, Minus, Slash};
        match (node.map_or(Ending::Word, |node| self.ending(node)), next) {
            (Ending::Closed, _) => false,
            // `//` starts a comment, and `{-#` the metadata of a file.
            (Ending::Mark(last), _) => matches!(
                (last, next),
                (Slash, Token::Mark(Slash)) | (Minus, Token::Hash)
            ),
            (_, Token::Mark(Ellipsis))
            | (Ending::Name, Token::Hash)
            | (Ending::Open(_), Token::Mark(Minus | Arrow))
            | (Ending::Open(true), Token::Mark(Less)) => true,
            // After a 0, this would be a hexadecimal number.
            (Ending::Integer, Token::Keyword(word)) => {
                matches!(word.as_bytes(), [b'x', digit, ..] if digit.is_ascii_hexdigit())
            }
            (Ending::Integer, Token::Word | Token::Case(_) | Token::Any) => true,
            _ => false,
        }
    }
}
