//! The directives that join numbers to other text, both ways: `4x8xi16` and `e5m10`.

use ods_program::{Spelling, Term, Text};

use super::spelling::dimensions;
use crate::engine::eval::literal::checked_integer;
use crate::engine::eval::terms::{EvaluateTerm, Fields};
use crate::engine::{FormParser, FormPrinter};
use crate::text::parse::ParseResult;
use crate::{Attribute, Type};

/// The letters before each integer of a word, its type, and its attribute.
type WordParts<'p> = &'p [((Text, Term), usize)];

impl FormParser<'_, '_> {
    pub fn word(&mut self, parts: WordParts<'_>) -> ParseResult {
        let (env, offset) = (self.state.env, self.text().offset());
        let mut rest = self.text().parse_keyword()?;
        let misspelled = |form: &Self| {
            let pattern =
                String::from_iter(parts.iter().map(|((letters, _), _)| format!("{letters}#")));
            form.error_at(
                offset,
                format_args!("expected a word of the form {pattern}, where each # is a number"),
            )
        };
        for ((letters, ty), index) in parts {
            let after = rest
                .strip_prefix(&**letters)
                .ok_or_else(|| misspelled(self))?;
            rest = after.trim_start_matches(|next: char| next.is_ascii_digit());
            if rest.len() == after.len() {
                return Err(misspelled(self));
            }
            let number = after[..after.len() - rest.len()]
                .parse()
                .ok()
                .and_then(|value| {
                    checked_integer(&env, ty.fixed(&env), value)
                        .filter(|number| number.as_number(&env) == Some(value))
                });
            self.store(
                *index,
                number.ok_or_else(|| self.error_at(offset, "integer value too large"))?,
            )?;
        }
        if rest.is_empty() {
            Ok(())
        } else {
            Err(misspelled(self))
        }
    }

    pub fn sizes_and_element(&mut self, sizes: usize, element: usize) -> ParseResult {
        let (ctx, shape) = (self.context(), self.text().parse_leading_dimensions()?);
        let list = if self.state.parts.layout.attributes[sizes].list {
            let members = shape
                .iter()
                .map(|&size| Attribute::integer(ctx, Type::I64, size));
            Attribute::array(ctx, &Vec::from_iter(members))
        } else {
            Attribute::i64_array(ctx, &shape)
        };
        self.store(sizes, list)?;
        self.attribute(element, &Spelling::Type(None))
    }
}

impl FormPrinter<'_, '_> {
    pub fn word(&mut self, parts: WordParts<'_>) {
        for ((letters, ty), index) in parts {
            self.text(letters);
            self.attribute(*index, &Spelling::Unsigned(ty.clone()));
        }
    }

    pub fn sizes_and_element(&mut self, sizes: usize, element: usize) {
        let list = self.view.attribute(sizes);
        let shape = list.and_then(|list| dimensions(self.view.ctx(), list));
        self.out()
            .print_leading_dimensions(&shape.unwrap_or_default());
        self.attribute(element, &Spelling::Type(None));
    }
}
