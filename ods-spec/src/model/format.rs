//! A custom form, compiled so that the parser never backtracks and the printer never guesses.
//!
//! Invariant: on every path, each operand, region, successor and required attribute is read once or
//! is known to be empty, and each type is read or derived. If the printer's conditions hold for a
//! verified op, the text reads back as that op.

use super::{Derivation, Directive, Field, Guard, Length, Share, Test};

/// The custom form of an op, type or attribute.
#[derive(Clone, Debug, Default)]
pub struct Format {
    /// The format as written, with each `syntax` expanded, for documentation.
    pub text: String,
    /// The whole form. Its derivations include those from the op's rules and constraints.
    pub root: Branch,
    /// The attributes that no dictionary prints: those that the form writes or fixes on any path,
    /// and segment sizes that follow from it.
    pub elided: Vec<usize>,
}

/// A run of elements, with what must hold to print it and what the parser learns from reading it.
#[derive(Clone, Debug, Default)]
pub struct Branch {
    /// The elements, each with whether the printer puts a space before it.
    pub elements: Vec<(bool, Element)>,
    /// What the printer tests: `where`, `when`, and what the checker adds so that nothing is lost.
    /// Conditions of nested branches, and those that lowering adds for each directive, are not here.
    pub conditions: Vec<Condition>,
    /// How the parser works out the types that are not written.
    pub derivations: Vec<Derivation>,
}

/// Something that must hold for a branch to print.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The test.
    pub test: Test,
    /// Whether it is from a `where`. The parser then stores the value of a [`Test::Is`], and
    /// refuses text for which a [`Test::Compare`] is false.
    pub assumed: bool,
    /// The condition in the spec's words, such as `` `$n >= 2` `` or `` `limit` is absent ``.
    pub text: String,
}

/// One piece of a form.
#[derive(Clone, Debug)]
pub enum Element {
    /// Punctuation or a bare word.
    Literal(String),
    /// `` ` ` ``.
    Space,
    /// Two backticks: no space here.
    NoSpace,
    /// `` `\n` ``, or with `indented`, `` `\n+` ``.
    Newline {
        /// Whether the line is indented one step more than the op.
        indented: bool,
    },
    /// A `$field` or a directive.
    Directive(Directive),
    /// Alternatives, or an optional group. The printer takes the first branch whose conditions hold.
    /// The parser takes the first whose guard matches, or else the one branch that has no guard.
    Choice {
        /// The branches.
        branches: Vec<(Option<Guard>, Branch)>,
        /// Whether it was written as an optional group, whose spacing runs on from branch to branch.
        group: bool,
    },
    /// `oilist(...)`.
    Clauses(Vec<Clause>),
    /// `each(...)`: a comma list of items, stored and printed in the order of their kinds.
    Each {
        /// The kinds of item.
        items: Vec<EachItem>,
        /// A [`Length::Many`].
        length: Length,
    },
}

impl Element {
    /// The directive, if this is one.
    pub fn directive(&self) -> Option<&Directive> {
        match self {
            Self::Directive(directive) => Some(directive),
            _ => None,
        }
    }
}

/// A clause of an `oilist`.
#[derive(Clone, Debug)]
pub struct Clause {
    /// Its first word, for messages.
    pub keyword: String,
    /// What starts it.
    pub guard: Guard,
    /// It prints if any of these is `Present`; its conditions must then hold.
    pub fields: Vec<Field>,
    /// The whole clause, keyword included.
    pub branch: Branch,
}

/// A kind of item in an `each`.
#[derive(Clone, Debug)]
pub struct EachItem {
    /// What starts it; `None` for the one that is read when no other matches.
    pub guard: Option<Guard>,
    /// The list fields that it draws from, at least one.
    pub lists: Vec<(Field, Share)>,
    /// The item.
    pub branch: Branch,
}
