//! Turns the spelling of an op's name into an [`OpName`].
//!
//! Invariant: a name that comes back is registered, or the context allows it to be unregistered.

use std::borrow::Cow;

use super::{OpParser, ParseError, ParseResult, TokenKind};
use crate::support::bytes::Word;
use crate::support::suggest::closest;
use crate::{Context, OpName};

impl<'a> OpParser<'a> {
    /// Reads the `"dialect.op"` of a generic op.
    pub(super) fn parse_quoted_name(&mut self) -> ParseResult<OpName> {
        if !self.at(TokenKind::String) {
            return Err(self.expected("expected operation name in quotes"));
        }
        let (offset, key) = (self.position(), Word::new(self.token_bytes()));
        if let Some(&name) = self.known_names.get(&key) {
            self.advance();
            return Ok(name);
        }
        let bytes = self.parse_string()?;
        let text = str::from_utf8(&bytes)
            .map_err(|_| self.fail(offset, "operation name is not valid UTF-8"))?;
        let name = self.context().intern_op_name(text);
        if let Some(message) = op_name_fault(self.context(), name) {
            return Err(self.fail(offset, message));
        }

        self.known_names.insert(key, name);
        Ok(name)
    }

    /// Reads the bare name of an op in custom form.
    pub(super) fn parse_custom_name(&mut self) -> ParseResult<OpName> {
        let name = self
            .op_with_custom_form()
            .ok_or_else(|| self.no_custom_form())?;
        self.advance();
        Ok(name)
    }

    /// Whether the current token is a bare word that starts the op after the one being read.
    pub(crate) fn at_op_name(&mut self) -> bool {
        let inner = std::mem::replace(&mut self.default_dialect, self.outer_dialect);
        let found = self.at(TokenKind::BareIdentifier) && self.op_with_custom_form().is_some();
        self.default_dialect = inner;
        found
    }

    fn op_with_custom_form(&mut self) -> Option<OpName> {
        let word = Word::new(self.token_bytes());
        if let Some(&name) = self.known_names.get(&word) {
            return Some(name);
        }
        let in_dialect = [Word::new(self.default_dialect.as_bytes()), word];
        if let Some(&name) = self.known_mnemonics.get(&in_dialect) {
            return Some(name);
        }
        let name = self.context().intern_op_name(&self.full_name());
        self.context()
            .op_info(name)
            .definition
            .as_ref()
            .filter(|found| found.has_format)?;
        match self.token_bytes().contains(&b'.') {
            true => self.known_names.insert(word, name),
            false => self.known_mnemonics.insert(in_dialect, name),
        };
        Some(name)
    }

    fn full_name(&self) -> Cow<'a, str> {
        match self.text() {
            word if word.contains('.') || self.default_dialect.is_empty() => word.into(),
            word => format!("{}.{word}", self.default_dialect).into(),
        }
    }

    #[cold]
    fn no_custom_form(&self) -> ParseError {
        let (ctx, word, full) = (self.context(), self.text(), self.full_name());
        let name = ctx.intern_op_name(&full);
        let info = ctx.op_info(name);
        let tried = if full == word {
            String::new()
        } else {
            format!(" (tried '{full}' as well)")
        };
        self.error(if info.definition.is_some() {
            format!("custom op '{full}' has no custom assembly form")
        } else if info.dialect.is_none() && word.contains('.') {
            format!(
                "Dialect `{}' not found for custom op '{word}'; an unregistered op must be \
                 written in generic form",
                name.dialect(ctx)
            )
        } else {
            format!(
                "custom op '{word}' is unknown{tried}{}",
                suggestion(ctx, name)
            )
        })
    }
}

/// Why no op of this name may be read.
pub(crate) fn op_name_fault(ctx: &Context, name: OpName) -> Option<String> {
    let (info, text, dialect) = (ctx.op_info(name), name.as_str(ctx), name.dialect(ctx));
    if let Some(message) = info.name_fault {
        return Some(message.to_owned());
    }
    let is_open = info.dialect.as_ref().is_none_or(|dialect| dialect.partial);
    if info.definition.is_some() || is_open && ctx.allows_unregistered(dialect) {
        return None;
    }
    let advice = "If this is intended, please use --allow-unregistered-dialect";
    let message = match info.dialect {
        None => format!("operation being parsed with an unregistered dialect. {advice}"),
        Some(_) if is_open => format!(
            "unregistered operation '{text}' found in dialect ('{dialect}'), which is only \
                 partly defined. {advice}"
        ),
        Some(_) => format!(
            "unregistered operation '{text}' found in dialect ('{dialect}') that does not \
                 allow unknown operations"
        ),
    };
    Some(message + &suggestion(ctx, name))
}

/// The end of a message, which proposes an op of the same dialect if one is spelled alike.
fn suggestion<'a>(ctx: &'a Context, name: OpName) -> String {
    let Some(dialect) = &ctx.op_info(name).dialect else {
        return String::new();
    };
    let mnemonic = |full: &'a str| full.split_once('.').map_or(full, |(_, rest)| rest);
    let known = dialect.ops.iter().map(|op| mnemonic(&op.name));
    closest(mnemonic(name.as_str(ctx)), known)
        .map(|near| format!("; did you mean '{}.{near}'?", dialect.name))
        .unwrap_or_default()
}
