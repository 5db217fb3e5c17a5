//! Reads an op without its format, if its line is an earlier op's but for the names of values.
//!
//! Invariant: a template is made only from a line that a plain format read to its end, and is used
//! only where the same kind of text follows. So the format would read the same again.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::lexer::skip_suffix;
use super::{OpParser, ParseResult, PendingOp, ValueName};
use crate::{Attribute, NamedAttribute, OpName, Type};

const LONGEST_LINE: usize = 400;
const MOST_TEMPLATES: usize = 4096;

/// Ops of a name that seldom repeats, such as constants, stop being looked up for a while. Each has
/// a debt, which a miss raises by one and a hit lowers.
const HIT_REWARD: u16 = 4;
const MOST_DEBT: u16 = 256;
const FORGIVEN_DEBT: u16 = 8192;

struct Template {
    /// For each operand: which of the line's names it has, its number in that group, and its type.
    operands: SmallVec<[(u32, u32, Type); 3]>,
    result_types: SmallVec<[Type; 2]>,
    properties: SmallVec<[Option<Attribute>; 4]>,
    attributes: Box<[NamedAttribute]>,
}

pub(super) struct Templates {
    by_key: HashMap<Box<[u8]>, Template>,
    debts: [u16; 256],
    /// The current line without its values' names, then the op's name and what follows the line.
    key: Vec<u8>,
    /// Where those names start and end.
    names: Vec<(usize, usize)>,
}

impl Default for Templates {
    fn default() -> Self {
        Self {
            by_key: HashMap::new(),
            debts: [0; 256],
            key: Vec::new(),
            names: Vec::new(),
        }
    }
}

impl Templates {
    fn debt(&mut self, name: OpName) -> &mut u16 {
        &mut self.debts[name.bits() as usize % 256]
    }

    /// Makes the key of the line from `start` on. Gives where that ends, and where the token after
    /// it starts, which must be the op's location or the next op's result.
    #[inline]
    fn scan(&mut self, text: &[u8], start: usize, name: OpName) -> Option<(usize, usize)> {
        let window = &text[start..text.len().min(start + LONGEST_LINE)];
        let length = memchr::memchr(b'\n', window)?;
        let line = window[..length].trim_ascii_end();
        let location = line.strip_suffix(b")").and_then(|line| {
            let open = line.iter().rposition(|&byte| byte == b'(')?;
            line[..open].strip_suffix(b" loc").map(<[u8]>::len)
        });
        let end = start + location.unwrap_or(line.len());
        let next = if location.is_some() {
            end + 1
        } else {
            result_after(text, start + length)?
        };

        self.key.clear();
        self.names.clear();
        let mut at = start;
        while let Some(distance) = text[at..end].iter().position(|&byte| byte == b'%') {
            let sigil = at + distance;
            self.key.extend_from_slice(&text[at..=sigil]);
            at = Some(skip_suffix(text, sigil + 1)).filter(|&after| after > sigil + 1)?;
            self.names.push((sigil, at));
        }
        self.key.extend_from_slice(&text[at..end]);
        self.key.extend_from_slice(&name.bits().to_le_bytes());
        self.key.push(location.is_some().into());
        Some((end, next))
    }
}

/// Where the line after `end` has `%name = op`.
#[inline]
fn result_after(text: &[u8], end: usize) -> Option<usize> {
    let start = end
        + 1
        + text[end + 1..]
            .iter()
            .position(|byte| !b" \t".contains(byte))?;
    let after = skip_suffix(text, start + 1);
    let is_result = text[start] == b'%' && after > start + 1;
    match text[after..] {
        [b' ', b'=', b' ', b'a'..=b'z' | b'"', ..] if is_result => Some(start),
        _ => None,
    }
}

impl OpParser<'_> {
    /// Reads the form of an op that has a plain format. Its name, at `offset`, has been read.
    pub(super) fn parse_plain_form(
        &mut self,
        name: OpName,
        offset: u32,
    ) -> ParseResult<Box<PendingOp>> {
        let Some(mut templates) = self.templates.take() else {
            return crate::engine::parse_form(self, name, offset);
        };
        let pending = self.parse_with(&mut templates, name, offset);
        self.templates = Some(templates);
        pending
    }

    #[inline]
    fn parse_with(
        &mut self,
        templates: &mut Templates,
        name: OpName,
        offset: u32,
    ) -> ParseResult<Box<PendingOp>> {
        let debt = templates.debt(name);
        *debt = if *debt < FORGIVEN_DEBT {
            *debt + 1
        } else {
            MOST_DEBT / 2
        };
        let is_promising = *debt < MOST_DEBT;
        let line = is_promising.then(|| templates.scan(self.source(), self.previous_end, name));
        let Some((end, next)) = line.flatten() else {
            return crate::engine::parse_form(self, name, offset);
        };
        if let Some(template) = templates.by_key.get(&*templates.key) {
            let pending = self.instantiate(template, &templates.names, name, offset)?;
            self.resume_at(next);
            self.previous_end = end;
            let debt = templates.debt(name);
            *debt = debt.saturating_sub(1 + HIT_REWARD);
            return Ok(pending);
        }
        let alias_uses = self.aliases.uses;
        let pending = crate::engine::parse_form(self, name, offset)?;
        if (self.previous_end, self.offset(), self.aliases.uses) == (end, next, alias_uses)
            && let Some(template) = self.template_of(&pending, &templates.names)
        {
            if templates.by_key.len() == MOST_TEMPLATES {
                templates.by_key.clear();
            }
            templates.by_key.insert((*templates.key).into(), template);
        }
        Ok(pending)
    }

    /// `None` unless the `names` in the line are just the operands of the form that was read last.
    fn template_of(&self, pending: &PendingOp, names: &[(usize, usize)]) -> Option<Template> {
        let written = &self.spare_forms.last()?.operand_names;
        if written.len() != names.len() || written.len() != pending.operands.len() {
            return None;
        }
        let operands = written
            .iter()
            .zip(&pending.operands)
            .map(|((_, name), &value)| {
                let position = names
                    .iter()
                    .position(|&(start, _)| start == name.offset as usize)?;
                Some((position as u32, name.number, self.ir.type_of(value)))
            });
        Some(Template {
            operands: operands.collect::<Option<_>>()?,
            result_types: SmallVec::from_slice(&pending.result_types),
            properties: SmallVec::from_slice(&pending.properties),
            attributes: (*pending.attributes).into(),
        })
    }

    #[inline]
    fn instantiate(
        &mut self,
        template: &Template,
        names: &[(usize, usize)],
        name: OpName,
        offset: u32,
    ) -> ParseResult<Box<PendingOp>> {
        let mut pending = self.take_pending(name, offset);
        for &(position, number, ty) in &template.operands {
            let (start, end) = names[position as usize];
            let written = ValueName {
                name: self.text_between(start, end),
                number,
                offset: start as u32,
            };
            pending.operands.push(self.resolve(written, ty)?);
        }
        template
            .result_types
            .iter()
            .for_each(|&ty| pending.result_types.push(ty));
        std::iter::zip(&mut pending.properties, &template.properties)
            .for_each(|(slot, &value)| *slot = value);
        template
            .attributes
            .iter()
            .for_each(|&entry| pending.attributes.push(entry));
        Ok(pending)
    }
}
