//! Reads the directives of a custom form that concern regions, blocks and their arguments.

use ods_program::{ArgumentType, EntryArgument, Field, Length, Share};
use smallvec::SmallVec;

use super::{ItemCursor, NamedArgument};
use crate::engine::FormParser;
use crate::engine::eval::parts::Unfinished;
use crate::engine::eval::requirements::implied_regions;
use crate::engine::eval::terms::{EvaluateTerm, Fields};
use crate::engine::eval::view::Lists;
use crate::text::parse::{Argument, ParseResult, ParsedLocation, TokenKind};
use crate::{BlockId, Location, NewOp, OpId, RegionId, Traits, Value};

impl<'a> FormParser<'_, 'a> {
    /// Reads a region field, or with `None` all regions.
    pub fn regions(
        &mut self,
        index: Option<usize>,
        length: &Length,
        _terminated: bool,
    ) -> ParseResult {
        self.members(length, |form| form.region(index))
    }

    pub(crate) fn region(&mut self, index: Option<usize>) -> ParseResult {
        let (arguments, offset) = (self.entry_arguments(index)?, self.text().offset());
        let region = self.ops().parse_region(&arguments, false)?;
        self.complete(region);
        if index.is_some()
            && index == self.state.function_body
            && self.ops().ir.entry_block(region).is_none()
        {
            return Err(self.error_at(offset, "expected non-empty function body"));
        }
        self.state.parts.add_region(index, region);
        Ok(())
    }

    /// The arguments that the form has named for a region, with their types.
    fn entry_arguments(&mut self, region: Option<usize>) -> ParseResult<Vec<Argument<'a>>> {
        let named = self
            .state
            .arguments
            .iter()
            .filter(|argument| Some(argument.region) == region);
        let mut named: SmallVec<[NamedArgument<'a>; 4]> = named.copied().collect();
        named.sort_by_key(|argument| argument.rank);
        // Derived on a copy, since later directives may still write some of these types.
        let mut solved = None;
        if named.iter().any(|argument| argument.ty.is_none()) {
            self.solve(solved.insert(self.state.parts.clone()))?;
        }
        let arguments = named.into_iter().map(
            |NamedArgument {
                 name,
                 ty,
                 source,
                 location,
                 ..
             }| {
                let derived = || {
                    solved
                        .as_ref()?
                        .group(source?.0)
                        .types
                        .get(source?.1)
                        .copied()
                };
                let missing = || {
                    self.error_at(
                        name.offset as usize,
                        format_args!("has no type for '{}'", name.name),
                    )
                };
                Ok(Argument {
                    name,
                    ty: ty.or_else(derived).ok_or_else(missing)?,
                    location,
                })
            },
        );
        arguments.collect()
    }

    /// Adds the block and the terminator that the op's traits imply.
    pub(crate) fn complete(&mut self, region: RegionId) {
        let has_terminator = self.state.parts.layout.terminator.is_some();
        let (parser, pending) = self.op();
        if !parser
            .context()
            .op_info(pending.name)
            .traits
            .contains(Traits::SINGLE_BLOCK)
        {
            return;
        }
        let ir = &mut *parser.ir;
        let last = ir.blocks(region).next_back();
        let block = last.unwrap_or_else(|| {
            let block = ir.create_block();
            ir.append_block(region, block);
            block
        });
        if has_terminator
            && !ir
                .last_op(block)
                .is_some_and(|last| ir.has_traits(last, Traits::TERMINATOR))
        {
            let terminator = self.append_terminator(block, &[]);
            self.op().1.shares_location.push(terminator);
        }
    }

    pub(crate) fn append_terminator(&mut self, block: BlockId, operands: &[Value]) -> OpId {
        let (parser, pending) = self.op();
        let name = parser.context().op_info(pending.name).implicit_terminator;
        let name = name.expect("the checker lets only an op with an implicit terminator imply one");
        let new = NewOp::new(name).location(Location::from_offset(pending.offset));
        let regions = Vec::from_iter((0..implied_regions(parser.ir, name)).map(|_| {
            let region = parser.ir.create_region();
            parser.ir.add_block(region, &[], Location::UNKNOWN);
            region
        }));
        let new = new.operands(operands);
        if regions.is_empty() {
            return parser.ir.create_last_op(block, &new);
        }
        let terminator = parser.ir.create_op(new.regions(&regions));
        parser.ir.append_op(block, terminator);
        terminator
    }

    /// Reads one generic op as a whole region.
    pub fn wrapped(&mut self, index: usize) -> ParseResult {
        let parser = self.ops();
        let (region, block) = (parser.ir.create_region(), parser.ir.create_block());
        parser.ir.append_block(region, block);
        let inner = parser.parse_generic_op(block)?;
        let results = SmallVec::<[Value; 4]>::from_slice(parser.ir.results(inner));
        let terminator = self.append_terminator(block, &results);
        let (parser, pending) = self.op();
        parser.copy_location(inner, terminator);
        pending.location = Some(ParsedLocation::OfOp(inner));
        self.state.parts.add_region(Some(index), region);
        Ok(())
    }

    /// Reads a successor field, or with `None` all successors.
    pub fn successors(&mut self, index: Option<usize>, length: &Length) -> ParseResult {
        self.members(length, |form| form.successor(index))
    }

    pub(crate) fn successor(&mut self, index: Option<usize>) -> ParseResult {
        let block = self.ops().parse_successor()?;
        self.state.parts.add_successor(index, block);
        Ok(())
    }

    /// Reads the name of a region's next entry argument, if `typed` its type, and any location.
    pub fn argument(&mut self, directive: &EntryArgument) -> ParseResult {
        let EntryArgument {
            region,
            rank,
            ref source,
            typed,
            ..
        } = *directive;
        let name = self.ops().parse_defined_name()?;
        let mut argument = NamedArgument {
            region,
            rank,
            name,
            ty: None,
            source: None,
            location: None,
        };
        if typed {
            self.punctuation(TokenKind::Colon)?;
            argument.ty = Some(self.text().parse_type()?);
        }
        argument.location = self.ops().parse_optional_location()?;
        match *source {
            ArgumentType::Written => {}
            ArgumentType::Fixed(ref term) => {
                let fixed = term.fixed(&self.state.env);
                if argument
                    .ty
                    .replace(fixed)
                    .is_some_and(|written| written != fixed)
                {
                    let wanted = fixed.display(self.context());
                    return Err(self.error_at(
                        name.offset as usize,
                        format_args!("expects '{}' to be of type '{wanted}'", name.name),
                    ));
                }
            }
            ArgumentType::Field(field) => {
                let share = self.state.item_share(field);
                argument.source = Some((field, share.map_or(0, |(start, _)| start)));
                let group = self.state.parts.group_mut(field);
                if share.is_none() && typed {
                    (group.types, group.typed) = (argument.ty.into_iter().collect(), true);
                }
            }
        }
        self.state.arguments.push(argument);
        Ok(())
    }

    /// How many members a list field has so far.
    pub(crate) fn members_read(&self, field: Field) -> usize {
        let parts = &self.state.parts;
        match field {
            Field::Operand(_) => parts.group(field).count,
            Field::Result(_) => parts.group(field).types.len().max(parts.group(field).count),
            _ => Unfinished {
                parts,
                env: &self.state.env,
                ir: None,
            }
            .member_count(field)
            .unwrap_or(0),
        }
    }

    pub fn begin_item(&mut self, lists: Lists<'a>) -> ParseResult {
        let starts = lists
            .iter()
            .map(|&(field, _)| self.members_read(field))
            .collect();
        let (first_argument, offset) = (self.state.arguments.len(), self.text().offset());
        self.state.item = Some(ItemCursor {
            lists,
            starts,
            first_argument,
            offset,
        });
        Ok(())
    }

    pub fn end_item(&mut self) -> ParseResult {
        let Some(item) = self.state.item.take() else {
            return Ok(());
        };
        for (&(field, share), start) in item.lists.iter().zip(item.starts) {
            if field.values().is_none() {
                continue;
            }
            let size = match share {
                Share::One => 1,
                _ => self.members_read(field) - start,
            };
            let mut arguments = self.state.arguments[item.first_argument..].iter();
            let written = arguments.find_map(|argument| {
                argument
                    .ty
                    .filter(|_| argument.source == Some((field, start)))
            });
            let group = self.state.parts.group_mut(field);
            group.count = start + size;
            if let Some(ty) = written {
                group.types.resize(group.count, ty);
                group.typed = true;
            } else if group.typed && group.types.len() != group.count {
                let found = group.types.len().saturating_sub(start);
                return Err(self.error_at(
                    item.offset,
                    format_args!("has {size} operands here, but {found} types"),
                ));
            }
            match share {
                Share::One => {}
                Share::Group => self.end_group(field, size),
                Share::Take(count) => self.state.takes.push((count, size, item.offset)),
            }
        }
        Ok(())
    }
}
