//! Decides what goes between two tokens of a statement: a space or none, and how good a place it
//! is for a line break.

use crate::outline::{Kind, Outline};

/// A place where a line may break. One that comes earlier here is taken first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    /// Before the `|` between two branches of a format.
    Branch,
    /// Before `=>` or `->`.
    Arrow,
    /// Before the string that words a message.
    Wording,
    /// Before `where`, `when`, or a `for` that does not start its statement.
    Condition,
    /// After a comma.
    Comma,
    /// In a format, before the `` attr-dict `:` `` that leads to the types.
    Signature,
    /// In a format, before a group, or before a literal that introduces something.
    Phrase,
    /// Between any other elements of a format.
    Element,
    Or,
    And,
    /// After `=` or a comparison.
    Equals,
    Sum,
    Product,
    /// After `:`, or before `as`.
    Annotation,
}

impl Break {
    /// Whether all of a run's breaks of this kind are taken if one is. The others fill each line.
    pub fn is_consistent(self) -> bool {
        matches!(self, Break::Branch | Break::Arrow | Break::Condition)
    }

    /// Whether it is between two elements of a format, whose lines all start in one column.
    pub fn is_in_sequence(self) -> bool {
        matches!(self, Break::Signature | Break::Phrase | Break::Element)
    }
}

/// Whether the token is a `-` or `@` that belongs to what follows it.
fn is_prefix(outline: &Outline<'_>, at: usize) -> bool {
    let before = at.checked_sub(1).map(|before| &outline.tokens[before]);
    let kind = before.map_or(Kind::Mark, |before| before.kind);
    match outline.text(at) {
        "!" => true,
        "@" => kind != Kind::Variable,
        "-" => match kind {
            Kind::Word => matches!(
                outline.text(at - 1),
                "const" | "require" | "infer" | "where" | "when"
            ),
            kind => matches!(kind, Kind::Mark | Kind::Open),
        },
        _ => false,
    }
}

/// Whether a space comes before this token, which is not the first of its statement.
pub fn has_space(outline: &Outline<'_>, at: usize) -> bool {
    let (before, token) = (&outline.tokens[at - 1], &outline.tokens[at]);
    if before.kind == Kind::Open || token.kind == Kind::Close || is_prefix(outline, at - 1) {
        return false;
    }
    match (before.text, token.text) {
        (_, "," | ";" | "^" | "...") => false,
        (",", _) | ("use", "::") => true,
        ("." | "::" | "#", _) | (_, "." | "::" | "#") => false,
        (_, "?") => !token.in_format,
        (_, ":") => token.in_format,
        (_, "(") => !outline.is_call(at),
        (_, "<") => token.kind != Kind::Open,
        _ => true,
    }
}

/// What a line break before this token would be, given that a space comes there.
pub fn break_before(outline: &Outline<'_>, at: usize) -> Option<Break> {
    let (before, token) = (&outline.tokens[at - 1], &outline.tokens[at]);
    if token.in_format {
        return break_in_format(outline, at);
    }
    Some(match (before.text, token.text) {
        (_, "=>" | "->") => Break::Arrow,

        (_, "when" | "where" | "for") if !is_head(outline, at) => Break::Condition,
        (_, "{") => return None,
        (",", _) => Break::Comma,
        ("=" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "~", _) if before.kind == Kind::Mark => {
            Break::Equals
        }
        _ if token.kind == Kind::String
            && before.kind != Kind::Mark
            && matches!(outline.text(at + 1), ";" | "hook") =>
        {
            Break::Wording
        }
        (_, "|") => Break::Or,
        (_, "&") => Break::And,
        (_, "+" | "-") if !is_prefix(outline, at) => Break::Sum,
        (_, "*" | "/" | "%") => Break::Product,
        (":", _) | (_, "as" | "is") => Break::Annotation,
        _ => return None,
    })
}

/// Whether the token is the name that its statement declares.
fn is_head(outline: &Outline<'_>, at: usize) -> bool {
    let statement = outline.tokens[at].statement;
    statement.is_some_and(|statement| outline.name(statement) == Some(at))
}

fn break_in_format(outline: &Outline<'_>, at: usize) -> Option<Break> {
    let (before, token) = (&outline.tokens[at - 1], &outline.tokens[at]);
    let is_closing = |text| matches!(text, "`)`" | "`]`" | "`>`" | "`}`");
    let statement = &outline.statements[token.statement?];
    Some(match (before.text, token.text) {
        (_, "|") => Break::Branch,
        ("|", _) => return None,
        _ if at == statement.head.start + 1 => return None,
        ("=", _) if !before.in_format && before.parent.is_none() => Break::Equals,
        (_, "where" | "when") => Break::Condition,
        (_, "`\\n`" | "`\\n+`") => Break::Phrase,
        ("`(`" | "`[`" | "`<`" | "`{`" | "``", _) | (_, "``") => return None,
        (_, text) if is_closing(text) => return None,
        (_, "attr-dict") if outline.text(at + 1) == "`:`" => Break::Signature,
        (previous, "`:`") if previous != "attr-dict" => Break::Signature,
        (":", _) | (_, "`(`" | "`[`" | "`<`") => Break::Element,
        (_, "(" | ":" | "oilist" | "each" | "attr-dict" | "attr-dict-with-keyword") => {
            Break::Phrase
        }
        (previous, _)
            if token.kind == Kind::Literal
                && (before.kind != Kind::Literal || is_closing(previous)) =>
        {
            Break::Phrase
        }
        _ => Break::Element,
    })
}
