//! Reads the types and attributes of dialects: `!d.name<...>`, `!d<name ...>` and the same with `#`.
//!
//! Invariant: a definition sees its own body and then the end of the input, and must read all of it.

use super::bodies::ParsedBody;
use super::{ParseResult, Parser, TokenKind, scan_body};
use crate::core::definition::{DialectDefinition, Form};
use crate::support::bytes::Word;
use crate::{Attribute, AttributeKind, Identifier, Type};

/// Where the parts of a dialect's type or attribute lie in the input.
#[derive(Clone, Copy)]
struct Spelling<'a> {
    start: usize,
    dialect: &'a str,
    /// The text from the mnemonic on, without the brackets of `!d<...>`.
    body: (usize, usize),
    end: usize,
}

type Parameters = Vec<Option<Attribute>>;

fn unknown_attribute(mnemonic: &str, dialect: &str) -> String {
    format!("unknown attribute `{mnemonic}` in dialect `{dialect}`")
}

/// The message for `#name` or `!name` of a dialect that the context does not allow.
fn unregistered(name: &str) -> String {
    let what = if name.starts_with('#') {
        "attribute"
    } else {
        "type"
    };
    format!(
        "`{name}` {what} created with unregistered dialect. If this is intended, use --allow-unregistered-dialect or `Context::allow_unregistered_dialects`"
    )
}

impl<'a> Parser<'a> {
    /// The spelling that starts at the current token, or `None` if that is an alias.
    #[inline]
    fn spelling(&self) -> ParseResult<Option<Spelling<'a>>> {
        let (start, name_end, name) = (self.token.start, self.token.end, &self.text()[1..]);
        let end = match self.bytes.get(name_end) {
            Some(b'<') => scan_body(self.bytes, name_end).map_err(|fault| self.fault(fault))?,
            _ => name_end,
        };
        Ok(match name.bytes().position(|byte| byte == b'.') {
            Some(dot) => Some(Spelling {
                start,
                dialect: &name[..dot],
                body: (start + dot + 2, end),
                end,
            }),
            None if end > name_end => Some(Spelling {
                start,
                dialect: name,
                body: (name_end + 1, end - 1),
                end,
            }),
            None => None,
        })
    }

    pub(super) fn parse_dialect_type(&mut self) -> ParseResult<Type> {
        let Some(spelling) = self.spelling()? else {
            return self.parse_type_alias();
        };
        self.parse_known_type(spelling.end, |p| {
            match p.find_definition(spelling, |dialect| &dialect.types)? {
                Some(definition) => {
                    let parameters = p.parse_body(spelling, definition)?;
                    p.finish_type(definition, &parameters, spelling.body.0)
                }
                None => {
                    let (dialect, body) = p.parse_opaque(spelling)?;
                    Ok(Type::opaque(p.ctx, dialect, body.get()))
                }
            }
        })
    }

    pub(super) fn parse_dialect_attribute(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        let attribute = match self.spelling()? {
            Some(spelling) => self.parse_spelled_attribute(spelling, ty)?,
            None => self.parse_attribute_alias()?,
        };
        if let Some(expected) = ty
            && let Some(found) = attribute.ty(self.ctx).filter(|&found| found != expected)
        {
            let (expected, found) = (expected.display(self.ctx), found.display(self.ctx));
            return Err(self.error(format_args!(
                "attribute type different than expected: expected '{expected}', but got '{found}'"
            )));
        }
        Ok(attribute)
    }

    fn parse_spelled_attribute(
        &mut self,
        spelling: Spelling<'a>,
        ty: Option<Type>,
    ) -> ParseResult<Attribute> {
        let text = &self.bytes[spelling.start..spelling.end];
        let may_remember = self.may_remember(text);
        if may_remember && let Some(&attribute) = self.known_attributes.get(&Word::new(text)) {
            self.resume_at(spelling.end);
            return self.parse_type_of_opaque(attribute, ty);
        }
        let alias_uses = self.aliases.uses;
        let Some(definition) = self.find_definition(spelling, |dialect| &dialect.attributes)?
        else {
            let (dialect, body) = self.parse_opaque(spelling)?;
            let attribute = Attribute::opaque(self.ctx, dialect, body.get(), Type::NONE);
            if may_remember && self.aliases.uses == alias_uses {
                self.known_attributes.insert(Word::new(text), attribute);
            }
            return self.parse_type_of_opaque(attribute, ty);
        };
        let parameters = self.parse_body(spelling, definition)?;
        let attribute = self.finish_attribute(definition, parameters, ty, spelling.body.0)?;
        if may_remember && definition.self_type.is_none() && self.aliases.uses == alias_uses {
            self.known_attributes.insert(Word::new(text), attribute);
        }
        Ok(attribute)
    }

    /// Gives an unregistered attribute the type that is given or follows. Any other stays as it is.
    #[inline]
    fn parse_type_of_opaque(
        &mut self,
        attribute: Attribute,
        ty: Option<Type>,
    ) -> ParseResult<Attribute> {
        let ctx = self.ctx;
        if (ty.is_some() || self.at(TokenKind::Colon))
            && let AttributeKind::Opaque { opaque, .. } = attribute.kind(ctx)
        {
            let ty = self.parse_trailing_type(ty, Type::NONE)?;
            return Ok(Attribute::opaque(
                ctx,
                opaque.dialect,
                opaque.body.get(),
                ty,
            ));
        }
        Ok(attribute)
    }

    /// The definition that the spelling names, or `None` if it is to be kept as text.
    fn find_definition(
        &self,
        spelling: Spelling<'a>,
        list: fn(&DialectDefinition) -> &[ods_program::Link],
    ) -> ParseResult<Option<&'a Form>> {
        let Some(dialect) = self.ctx.dialect(spelling.dialect) else {
            return Ok(None);
        };
        let token = super::lexer::lex(&self.bytes[..spelling.body.1], spelling.body.0);
        let name = self.text_between(token.start, token.end);
        let found = dialect.find(self.ctx, list(dialect), name);
        if found.is_some() || (dialect.partial && self.ctx.allows_unregistered(&dialect.name)) {
            return Ok(found);
        }
        let dialect = &dialect.name;
        Err(self.error_at(
            token.start,
            match self.bytes[spelling.start] {
                _ if token.kind != TokenKind::BareIdentifier => "expected valid keyword".to_owned(),
                b'!' => format!("unknown {dialect} type: {name}"),
                _ => unknown_attribute(name, dialect),
            },
        ))
    }

    fn parse_opaque(
        &mut self,
        spelling: Spelling<'a>,
    ) -> ParseResult<(Identifier, ParsedBody<'a>)> {
        let (dialect, (start, end)) = (spelling.dialect, spelling.body);
        if !super::is_bare_identifier(dialect.as_bytes()) {
            return Err(self.error_at(
                spelling.start,
                format_args!("invalid dialect namespace '{dialect}'"),
            ));
        }
        if !self.ctx.allows_unregistered(dialect) {
            return Err(self.error_at(start, unregistered(self.text())));
        }
        let body = self.parse_free_text(start..end)?;
        self.resume_at(spelling.end);
        Ok((self.ctx.identifier(dialect), body))
    }

    /// Reads the `<...>` of the attribute `#name`, which is written without that name.
    pub(crate) fn parse_named_body(&mut self, name: &str) -> ParseResult<Attribute> {
        let (ctx, offset) = (self.ctx, self.offset());
        if !self.at(TokenKind::Less) {
            return Err(self.error("expected '<'"));
        }
        let end = scan_body(self.bytes, offset).map_err(|fault| self.fault(fault))?;
        let (dialect, mnemonic) = name.split_once('.').unwrap_or((name, ""));
        let known = ctx.dialect(dialect);
        if let Some(definition) =
            known.and_then(|known| known.find(ctx, &known.attributes, mnemonic))
        {
            let parameters = self.parse_parameters(definition)?;
            return self.finish_attribute(definition, parameters, Some(Type::NONE), offset);
        }
        let range = match known {
            Some(_) if mnemonic.is_empty() => {
                let spelling = Spelling {
                    start: offset,
                    dialect: known.map_or("", |known| &known.name),
                    body: (offset + 1, end - 1),
                    end,
                };
                return self.parse_spelled_attribute(spelling, Some(Type::NONE));
            }
            Some(known) if !known.partial => {
                return Err(self.error(unknown_attribute(mnemonic, dialect)));
            }
            _ if !ctx.allows_unregistered(dialect) => {
                return Err(self.error(unregistered(&format!("#{name}"))));
            }
            _ if mnemonic.is_empty() => offset + 1..end - 1,
            _ => offset..end,
        };
        let body = self.parse_free_text(range)?.after(mnemonic);
        self.resume_at(end);
        Ok(Attribute::opaque(
            ctx,
            ctx.identifier(dialect),
            body.get(),
            Type::NONE,
        ))
    }

    /// Has `definition` read its parameters, with the input cut off after the body.
    fn parse_body(
        &mut self,
        spelling: Spelling<'a>,
        definition: &'a Form,
    ) -> ParseResult<Parameters> {
        let whole = self.bytes;
        self.bytes = &whole[..spelling.body.1];
        self.resume_at(spelling.body.0);
        let outer = self.body_start.replace(self.token.end);
        self.advance();
        let parameters =
            self.parse_parameters(definition)
                .and_then(|parameters| match self.token.kind {
                    TokenKind::Eof => Ok(parameters),
                    _ => {
                        let (dialect, mnemonic) = (&definition.dialect, &definition.mnemonic);
                        let sigil = char::from(whole[spelling.start]);
                        Err(self.error(format_args!(
                            "unexpected parameters for `{sigil}{dialect}.{mnemonic}`"
                        )))
                    }
                });
        (self.bytes, self.body_start) = (whole, outer);
        self.resume_at(spelling.end);
        parameters
    }

    fn parse_parameters(&mut self, definition: &'a Form) -> ParseResult<Parameters> {
        self.nested(|p| definition.read(p, false))
    }

    /// Reads the body of an `opaque` item: `<...>`, the rest of `!dialect<name ...>`, or nothing.
    pub(crate) fn parse_verbatim_body(&mut self) -> ParseResult<Attribute> {
        let mut start = self.offset();
        let end = match self.body_start {
            Some(body) if self.bytes[body..start].trim_ascii().is_empty() => {
                start = body;
                self.bytes.len()
            }
            _ if self.at(TokenKind::Less) => {
                scan_body(self.bytes, start).map_err(|fault| self.fault(fault))?
            }
            _ => start,
        };
        let body = self.parse_free_text(start..end)?;
        self.resume_at(end);
        Ok(body.get().to_parameter(self.ctx))
    }

    /// Reads the parameters of a type whose `!dialect.mnemonic` is left out.
    pub(crate) fn parse_stripped_type(&mut self, definition: &'a Form) -> ParseResult<Type> {
        let offset = self.offset();
        let parameters = self.parse_parameters(definition)?;
        self.finish_type(definition, &parameters, offset)
    }

    /// Reads the parameters of an attribute whose `#dialect.mnemonic` is left out.
    pub(crate) fn parse_stripped_attribute(
        &mut self,
        definition: &'a Form,
    ) -> ParseResult<Attribute> {
        let offset = self.offset();
        let parameters = self.parse_parameters(definition)?;
        self.finish_attribute(definition, parameters, None, offset)
    }

    fn finish_type(
        &self,
        definition: &'a Form,
        parameters: &[Option<Attribute>],
        offset: usize,
    ) -> ParseResult<Type> {
        self.verify_parameters(definition, parameters, offset)?;
        Ok(self.ctx.dialect_type(definition, parameters))
    }

    fn finish_attribute(
        &mut self,
        definition: &'a Form,
        mut parameters: Parameters,
        ty: Option<Type>,
        offset: usize,
    ) -> ParseResult<Attribute> {
        if let Some(slot) = definition.trailing_type() {
            let ty = self.parse_trailing_type(ty, Type::NONE)?;

            parameters[slot] = Some(Attribute::of_type(self.ctx, ty));
        }
        self.verify_parameters(definition, &parameters, offset)?;
        Ok(self.ctx.dialect_attribute(definition, &parameters))
    }

    fn verify_parameters(
        &self,
        definition: &Form,
        parameters: &[Option<Attribute>],
        offset: usize,
    ) -> ParseResult {
        let verified = definition.check(self.ctx, parameters);
        verified.map_err(|message| self.error_at(offset, message))
    }
}

#[cfg(test)]
mod tests {
    use crate::hooks::VerifyParameters;
    use crate::{Attribute, Context, Type};

    #[derive(crate::Dialect)]
    #[ods(inline = "
        dialect d;
        type Plain;
        type Box { param content: Optional<AnyType>; verify; format (`<` $content^ `>`)?; }
        attribute Blob { param ty: Self<AnyType>; param bytes: BytesAttr; format $bytes; }")]
    struct D;

    impl VerifyParameters for BoxType {
        fn verify(self, ctx: &Context) -> Result<(), String> {
            match self.content(ctx) {
                Some(Type::NONE) => Err("an empty box".into()),
                _ => Ok(()),
            }
        }
    }

    fn reprint(text: &str) -> String {
        let mut ctx = Context::new();
        ctx.allow_unregistered_dialects(true);
        ctx.register::<D>();
        match Attribute::parse(&ctx, text) {
            Ok(attribute) => attribute.display(&ctx).to_string(),
            Err(errors) => format!(
                "{}: {}",
                errors[0].position().unwrap().column,
                errors[0].message()
            ),
        }
    }

    #[test]
    fn both_spellings_are_read() {
        assert_eq!(
            reprint("[!d<plain>, !d< box < !d.box > >]"),
            "[!d.plain, !d.box<!d.box>]"
        );
        assert_eq!(
            reprint("tensor<2x!d.box<() -> ()>>"),
            "tensor<2x!d.box<() -> ()>>"
        );
        let blobs = r#"[#d<blob "a"> : i8, #d<blob "a">, #d<blob "a"> : f32]"#;
        assert_eq!(reprint(blobs), blobs);
    }

    #[test]
    fn faults_are_located() {
        assert_eq!(reprint("!d.crate<i8>"), "4: unknown d type: crate");
        assert_eq!(
            reprint("#d<box>"),
            "4: unknown attribute `box` in dialect `d`"
        );
        assert_eq!(
            reprint("!d.plain<i8>"),
            "9: unexpected parameters for `!d.plain`"
        );
        assert_eq!(reprint("!d.box <i8>"), "8: found trailing characters");
        assert_eq!(reprint("!d.box<none>"), "4: an empty box");
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth| "!d.box<".repeat(depth) + "i8" + &">".repeat(depth);
        assert_eq!(reprint(&nested(1000)), nested(1000));
        assert!(reprint(&nested(1001)).contains("limit of 1000 levels"));
    }
}
