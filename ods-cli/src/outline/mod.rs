//! Reads a spec as tokens, brackets and statements, for the formatter and the language server.
//!
//! It knows little of the grammar, so it reads a spec that is being typed, and a new construct
//! needs no code here.
//!
//! Invariant: any text has an outline, brackets nest properly, and none leaves its statement.

mod lexer;
mod nesting;

use std::ops::Range;

pub use lexer::{Comment, Kind, Token, lex};

/// The words that may come before the one that says what a statement is.
const MODIFIERS: [&str; 4] = ["partial", "predicate", "discardable", "unchecked"];

/// The words that declare a field.
pub const FIELD_WORDS: [&str; 6] = ["operand", "result", "attr", "param", "region", "successor"];

/// An item, a member, a case of an enum, or a rule.
#[derive(Debug)]
pub struct Statement {
    /// Its tokens up to its block, or to the `;` or `,` that ends it.
    pub head: Range<usize>,
    /// The `{` of its block and the `}`, or the token that stands where that is missing.
    pub block: Option<(usize, usize)>,
    /// The token after its last.
    pub end: usize,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

/// The tokens and statements of a spec, both in the order of the text.
#[derive(Debug)]
pub struct Outline<'a> {
    pub tokens: Vec<Token<'a>>,
    pub statements: Vec<Statement>,
}

impl<'a> Outline<'a> {
    /// Reads a text that has no syntax error. Line breaks mean nothing.
    pub fn of_valid(text: &'a str) -> Self {
        Self::read(text, false)
    }

    /// Reads any text. In one with a syntax error, a line that starts like a statement starts one.
    pub fn of(text: &'a str) -> Self {
        let is_draft = ods_spec::syntax_shape(&ods_spec::Source::new("", text)).is_err();
        Self::read(text, is_draft)
    }

    fn read(text: &'a str, is_draft: bool) -> Self {
        let mut outline = nesting::nest(text, lex(text), is_draft);
        for statement in 0..outline.statements.len() {
            outline.find_parents(statement);
            outline.find_format(statement);
            outline.find_expressions(statement);
        }
        outline
    }

    fn find_parents(&mut self, statement: usize) {
        let mut open: Vec<usize> = Vec::new();
        for at in self.statements[statement].head.clone() {
            while open
                .pop_if(|last| self.tokens[*last].partner <= at)
                .is_some()
            {}
            self.tokens[at].parent = open.last().copied();
            open.extend((self.tokens[at].kind == Kind::Open).then_some(at));
        }
    }

    fn find_format(&mut self, statement: usize) {
        let head = self.statements[statement].head.clone();
        let before = match self.keyword(statement) {
            "format" => Some(head.start),
            "syntax" => head.clone().find(|&at| self.text(at) == "="),
            _ => None,
        };
        let Some(before) = before else { return };
        let mut pending = vec![(before + 1, head.end)];
        while let Some((start, end)) = pending.pop() {
            let mut in_conditions = false;
            for at in Vec::from_iter(self.outermost(start..end)) {
                in_conditions &= self.text(at) != "|";
                self.tokens[at].in_format = !in_conditions;
                in_conditions |= matches!(self.text(at), "where" | "when");
                if self.holds_branches(at) {
                    pending.push((at + 1, self.tokens[at].partner));
                }
            }
        }
    }

    fn find_expressions(&mut self, statement: usize) {
        let Some(rule) = self.rule_of(statement) else {
            return;
        };
        let is_type_rule = self.keyword(rule) == "type";
        for at in self.statements[statement].head.clone().skip(1) {
            let (before, parent) = (&self.tokens[at - 1], self.tokens[at].parent);
            self.tokens[at].in_expression = is_type_rule
                || match (before.text, parent) {
                    (":" | "as" | "const" | "when", _) => true,
                    ("=>", _) => false,
                    (",", Some(open)) => self.tokens[open].in_expression,
                    _ if before.kind == Kind::Close => self.tokens[before.partner].in_expression,
                    _ => before.in_expression,
                };
        }
    }

    /// Whether the token is the `(` of a format's group, `oilist` or `each`.
    pub fn holds_branches(&self, at: usize) -> bool {
        self.tokens[at].in_format
            && self.text(at) == "("
            && (!self.is_call(at) || matches!(self.text(at - 1), "oilist" | "each"))
    }

    /// Whether this `(` holds the arguments of what comes before it.
    pub fn is_call(&self, at: usize) -> bool {
        let Some(statement) = self.tokens[at].statement else {
            return false;
        };
        let first = self.statements[statement].head.start;
        if at == first {
            return false;
        }
        let (before, in_format) = (&self.tokens[at - 1], self.tokens[at].in_format);
        match (before.kind, before.text) {
            (Kind::Close, text) => text == ">",
            (Kind::Variable | Kind::String, _) => !in_format,
            (
                Kind::Word,
                "oilist" | "each" | "type" | "qualified" | "functional-type" | "struct",
            ) => true,
            // In a format, a space makes the brackets a group.
            (Kind::Word, _) if in_format => at - 1 != first && self.touches(at),
            (Kind::Word, "require" | "rule" | "flow") => at - 1 != first,
            (Kind::Word, "for" | "in" | "as" | "is" | "when" | "where") => {
                self.name(statement) == Some(at - 1)
            }
            (kind, _) => kind == Kind::Word,
        }
    }

    /// The text of a token; empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text of the token before this one; empty at the start.
    pub fn text_before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    /// Whether nothing comes between this token and the one before it.
    pub fn touches(&self, at: usize) -> bool {
        at > 0 && self.tokens[at - 1].end() == self.tokens[at].start
    }

    /// The tokens of a range that are in none of its brackets. Closing brackets are left out.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| {
            let token = &self.tokens[at.min(self.tokens.len() - 1)];
            Some(match token.kind {
                Kind::Open => token.partner.max(at + 1),
                _ => at + 1,
            })
        };
        std::iter::successors(Some(range.start), next)
            .take_while(move |&at| at < range.end)
            .filter(|&at| self.tokens[at].kind != Kind::Close)
    }

    /// The first token of each argument in these brackets.
    pub fn arguments(&self, open: usize) -> impl Iterator<Item = usize> {
        let inside = match self.tokens[open].kind {
            Kind::Open => open + 1..self.tokens[open].partner,
            _ => 0..0,
        };
        self.outermost(inside)
            .filter(move |&at| at == open + 1 || self.text(at - 1) == ",")
    }

    /// The token that says what a statement is, such as the `trait` of `predicate trait`.
    pub fn keyword_token(&self, statement: usize) -> usize {
        let head = &self.statements[statement].head;
        head.start + usize::from(head.len() > 1 && MODIFIERS.contains(&self.text(head.start)))
    }

    /// The word that says what a statement is.
    pub fn keyword(&self, statement: usize) -> &'a str {
        self.text(self.keyword_token(statement))
    }

    /// The word after a statement's keyword.
    pub fn name(&self, statement: usize) -> Option<usize> {
        let at = self.keyword_token(statement) + 1;
        (at < self.statements[statement].head.end && self.tokens[at].kind == Kind::Word)
            .then_some(at)
    }

    /// The statement and each one around it, from the inside out.
    pub fn enclosing(&self, statement: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(statement), |&inner| self.statements[inner].parent)
    }

    /// The `rule`, or the `type` rule of a conversion, that is or holds this statement.
    pub fn rule_of(&self, statement: usize) -> Option<usize> {
        let is_rule = |&outer: &usize| match self.keyword(outer) {
            "rule" => true,
            "type" => self.statements[outer].parent.is_some(),
            _ => false,
        };
        self.enclosing(statement).filter(is_rule).last()
    }

    /// The statements that are in no block.
    pub fn items(&self) -> impl Iterator<Item = usize> {
        (0..self.statements.len()).filter(|&at| self.statements[at].parent.is_none())
    }

    /// Whether a statement's block has cases, which end in commas.
    pub fn is_enum(&self, statement: usize) -> bool {
        matches!(self.keyword(statement), "enum" | "flags")
    }
}
