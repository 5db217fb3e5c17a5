//! Affine maps together with their operands, both ways.
//!
//! Invariant: in line, a value gets the next dimension or symbol when it is first named. The test
//! for printing numbers the values with the same [`Numbering`] as the parser.

use std::hash::Hash;

use hashbrown::HashMap;
use ods_program::{AffineForm, Bounds, Field, Spelling};

use crate::engine::eval::terms::Fields;
use crate::engine::eval::view::View;
use crate::engine::{FormParser, FormPrinter};
use crate::text::parse::{AffineInputs, ParseResult, Parser, TokenKind, ValueName};
use crate::{
    AffineExpr, AffineExprKind, AffineMap, Attribute, AttributeKind, Context, DenseElements, Type,
    Value,
};

/// Which dimension or symbol each value is. A list is indexed by whether it is that of the symbols.
struct Numbering<K> {
    counts: [u32; 2],
    positions: HashMap<(K, bool), u32>,
    /// Whether a value is a symbol. Within one bound or list of subscripts, its first use decides.
    kinds: HashMap<K, bool>,
}

impl<K: Copy + Eq + Hash> Numbering<K> {
    fn new() -> Self {
        Self {
            counts: [0; 2],
            positions: HashMap::new(),
            kinds: HashMap::new(),
        }
    }

    /// Whether the value is a symbol, and its position.
    fn number(&mut self, value: K, as_symbol: bool) -> (bool, u32) {
        let is_symbol = *self.kinds.entry(value).or_insert(as_symbol);
        let count = &mut self.counts[usize::from(is_symbol)];
        let position = self.positions.entry((value, is_symbol)).or_insert_with(|| {
            *count += 1;
            *count - 1
        });
        (is_symbol, *position)
    }
}

/// The values that the expressions of one map have named so far.
struct Named<'a> {
    numbering: Numbering<(&'a str, u32)>,
    /// The dimensions, then the symbols.
    values: [Vec<ValueName<'a>>; 2],
    results: Vec<AffineExpr>,
}

impl<'a> AffineInputs<'a> for Named<'a> {
    fn read(&mut self, parser: &mut Parser<'a>) -> ParseResult<Option<AffineExpr>> {
        let as_symbol = parser.eat_keyword("symbol");
        if as_symbol {
            parser.expect(TokenKind::LeftParen)?;
        } else if !parser.at(TokenKind::PercentIdentifier) {
            return Ok(None);
        }
        let value = parser.parse_value_name()?;
        if as_symbol {
            parser.expect(TokenKind::RightParen)?;
        }
        let (is_symbol, position) = self.numbering.number((value.name, value.number), as_symbol);
        let values = &mut self.values[usize::from(is_symbol)];
        if position as usize == values.len() {
            values.push(value);
        }
        Ok(Some(match is_symbol {
            true => AffineExpr::symbol(parser.context(), position),
            false => AffineExpr::dimension(parser.context(), position),
        }))
    }
}

impl<'a> Named<'a> {
    fn new() -> Self {
        Self {
            numbering: Numbering::new(),
            values: Default::default(),
            results: Vec::new(),
        }
    }

    /// Reads one expression, or if it is a `list`, as many as commas join.
    fn read_results(&mut self, parser: &mut Parser<'a>, list: bool) -> ParseResult {
        self.numbering.kinds = HashMap::new();
        loop {
            let result = parser.parse_affine_sum(self)?;
            self.results.push(result);
            if !(list && parser.eat(TokenKind::Comma)) {
                return Ok(());
            }
        }
    }
}

/// The numbers of dimensions and symbols of a map or set.
fn inputs(ctx: &Context, attribute: Attribute) -> Option<(usize, usize)> {
    let (dimensions, symbols) = match attribute.kind(ctx) {
        AttributeKind::AffineMap(map) => (map.dimensions, map.symbols),
        _ => attribute
            .as_affine_set(ctx)
            .map(|set| (set.dimensions, set.symbols))?,
    };
    Some((dimensions as usize, symbols as usize))
}

fn input_count(map: &AffineMap) -> usize {
    map.dimensions as usize + map.symbols as usize
}

/// The word before a bound of several results.
fn extreme(is_lower: bool) -> &'static str {
    if is_lower { "max" } else { "min" }
}

/// The attribute that says how many results each loop has.
fn group_sizes(ctx: &Context, sizes: &[usize]) -> Option<Attribute> {
    let ty = Type::tensor(ctx, &[sizes.len() as i64], Type::I32);
    let size = |&size: &usize| Attribute::integer(ctx, Type::I32, size as i64);
    let elements = DenseElements::new(ctx, ty, &Vec::from_iter(sizes.iter().map(size)))?;
    Some(Attribute::dense(ctx, elements))
}

/// Whether reading these groups of results, which are all of the map's, gives it these operands.
fn reads_back<'g>(
    ctx: &Context,
    map: &AffineMap,
    groups: impl IntoIterator<Item = &'g [AffineExpr]>,
    operands: &[Value],
) -> bool {
    if operands.len() != input_count(map) {
        return false;
    }
    let (dimensions, symbols) = operands.split_at(map.dimensions as usize);
    let mut numbering = Numbering::new();
    for group in groups {
        numbering.kinds = HashMap::new();
        let mut pending = Vec::from_iter(group.iter().rev().copied());
        while let Some(expr) = pending.pop() {
            let (values, is_symbol, position) = match expr.kind(ctx) {
                AffineExprKind::Constant(_) => continue,
                AffineExprKind::Binary(_, lhs, rhs) => {
                    pending.extend([rhs, lhs]);
                    continue;
                }
                AffineExprKind::Dimension(position) => (dimensions, false, position),
                AffineExprKind::Symbol(position) => (symbols, true, position),
            };
            let read = values
                .get(position as usize)
                .map(|&value| numbering.number(value, is_symbol));
            if read != Some((is_symbol, position)) {
                return false;
            }
        }
    }
    numbering.counts == [map.dimensions, map.symbols]
}

pub(super) fn fits_subscripts(ctx: &Context, map: &AffineMap, operands: &[Value]) -> bool {
    reads_back(ctx, map, [&map.results[..]], operands)
}

impl<'v> View<'v> {
    fn map(&self, index: usize) -> Option<&'v AffineMap> {
        self.attribute(index)?.as_affine_map(self.ctx())
    }

    pub(crate) fn fits_affine(&self, form: AffineForm, index: usize, operand: usize) -> bool {
        let (ctx, operands) = (self.ctx(), self.values(Field::Operand(operand)));
        match form {
            AffineForm::Subscripts => self
                .map(index)
                .is_some_and(|map| fits_subscripts(ctx, map, operands)),
            AffineForm::Applied | AffineForm::LowerBound | AffineForm::UpperBound => self
                .attribute(index)
                .and_then(|map| inputs(ctx, map))
                .is_some_and(|(dimensions, symbols)| dimensions + symbols == operands.len()),
        }
    }

    /// A map, and its results for each loop, if the attribute that divides them would read back.
    fn grouped(
        &self,
        (map, sizes): (usize, usize),
    ) -> Option<(&'v AffineMap, Vec<&'v [AffineExpr]>)> {
        let (ctx, map, stored) = (self.ctx(), self.map(map)?, self.attribute(sizes)?);
        let (mut rest, mut groups) = (&map.results[..], Vec::new());
        for size in stored.as_dense_elements(ctx)?.iter(ctx) {
            let size = usize::try_from(size.as_i64(ctx)?)
                .ok()
                .filter(|&size| size > 0)?;
            let group;
            (group, rest) = rest.split_at_checked(size)?;
            groups.push(group);
        }
        let sizes = Vec::from_iter(groups.iter().map(|group| group.len()));
        (rest.is_empty() && group_sizes(ctx, &sizes)? == stored).then_some((map, groups))
    }

    pub(crate) fn fits_bounds(&self, bounds: Bounds) -> Option<()> {
        let mut rest = self.values(Field::Operand(bounds.operand));
        for side in [bounds.lower, bounds.upper] {
            let ((map, groups), operands) = (self.grouped(side)?, rest);
            rest = operands.get(input_count(map)..)?;
            reads_back(self.ctx(), map, groups, &operands[..input_count(map)]).then_some(())?;
        }
        rest.is_empty().then_some(())
    }
}

impl<'a> FormParser<'_, 'a> {
    pub fn affine(&mut self, form: AffineForm, index: usize, operand: usize) -> ParseResult {
        match form {
            AffineForm::Applied => self.applied(index, operand),
            AffineForm::Subscripts => {
                let map = self.subscripts(operand)?;
                self.store(index, map)
            }
            AffineForm::LowerBound => self.bound(extreme(true), index, operand),
            AffineForm::UpperBound => self.bound(extreme(false), index, operand),
        }
    }

    fn applied(&mut self, index: usize, operand: usize) -> ParseResult {
        let (field, offset) = (Field::Operand(operand), self.text().offset());
        self.attribute(index, &Spelling::Full)?;
        let map = self.state.parts.attributes[index];
        let Some(wanted) = map.and_then(|map| inputs(self.context(), map)) else {
            return Err(self.error_at(offset, "expected an affine map or set"));
        };
        self.punctuation(TokenKind::LeftParen)?;
        self.until_right_paren(|form| form.operand(field))?;
        let dimensions = self.state.parts.group(field).count;
        if self.text().eat(TokenKind::LeftSquare) {
            let mut more = !self.text().at(TokenKind::RightSquare);
            while more {
                self.operand(field)?;
                more = self.text().eat(TokenKind::Comma);
            }
            self.punctuation(TokenKind::RightSquare)?;
        }
        let symbols = self.state.parts.group(field).count - dimensions;
        if (dimensions, symbols) == wanted {
            return Ok(());
        }
        Err(self.error_at(
            offset,
            format_args!(
                "expects {} dimensions and {} symbols here, but got {dimensions} and {symbols}",
                wanted.0, wanted.1
            ),
        ))
    }

    fn bound(&mut self, extreme: &str, index: usize, operand: usize) -> ParseResult {
        let (ctx, is_marked) = (self.context(), self.text().eat_keyword(extreme));
        let offset = self.text().offset();
        let (symbols, result) = match self.text().token().kind {
            TokenKind::PercentIdentifier => {
                self.operand(Field::Operand(operand))?;
                (1, AffineExpr::symbol(ctx, 0))
            }
            TokenKind::Integer | TokenKind::Minus => {
                let value = i64::try_from(self.text().parse_integer()?);
                let value = value.map_err(|_| self.error_at(offset, "integer value too large"))?;
                (0, AffineExpr::constant(ctx, value))
            }
            _ => {
                self.applied(index, operand)?;
                let map = self.state.parts.attributes[index].and_then(|map| map.as_affine_map(ctx));
                if is_marked || map.is_some_and(|map| map.results.len() < 2) {
                    return Ok(());
                }
                let message = format_args!("expects '{extreme}' before a bound of several results");
                return Err(self.error_at(offset, message));
            }
        };
        let map = AffineMap {
            dimensions: 0,
            symbols,
            results: vec![result],
        };
        self.store(index, Attribute::affine_map(ctx, map))
    }

    /// Adds the values to the operand, and gives the map.
    fn finish_map(&mut self, named: Named<'a>, operand: usize) -> Attribute {
        let (field, [dimensions, symbols]) = (Field::Operand(operand), named.numbering.counts);
        for name in named.values.into_iter().flatten() {
            self.state.operand_names.push((field, name));
            self.state.parts.group_mut(field).count += 1;
        }
        let results = named.results;
        Attribute::affine_map(
            self.context(),
            AffineMap {
                dimensions,
                symbols,
                results,
            },
        )
    }

    pub(super) fn subscripts(&mut self, operand: usize) -> ParseResult<Attribute> {
        use TokenKind::{Integer, LeftParen, Minus, PercentIdentifier};
        let (mut named, text) = (Named::new(), self.text());
        if matches!(
            text.token().kind,
            PercentIdentifier | Integer | Minus | LeftParen
        ) || text.at_keyword("symbol")
        {
            named.read_results(text, true)?;
        }
        Ok(self.finish_map(named, operand))
    }

    pub fn bounds(&mut self, bounds: Bounds) -> ParseResult {
        self.side_of_bounds(extreme(true), bounds.lower, bounds.operand)?;
        self.keyword("to")?;
        self.side_of_bounds(extreme(false), bounds.upper, bounds.operand)
    }

    fn side_of_bounds(
        &mut self,
        extreme: &str,
        (index, groups): (usize, usize),
        operand: usize,
    ) -> ParseResult {
        let (mut named, mut sizes) = (Named::new(), Vec::new());
        self.punctuation(TokenKind::LeftParen)?;
        self.until_right_paren(|form| {
            let (text, before) = (form.text(), named.results.len());
            if text.eat_keyword(extreme) {
                text.expect(TokenKind::LeftParen)?;
                named.read_results(text, true)?;
                text.expect(TokenKind::RightParen)?;
            } else {
                named.read_results(text, false)?;
            }
            sizes.push(named.results.len() - before);
            Ok(())
        })?;
        let map = self.finish_map(named, operand);
        self.store(index, map)?;
        let sizes = group_sizes(self.context(), &sizes);
        self.store(
            groups,
            sizes.ok_or_else(|| self.error("has too many bounds"))?,
        )
    }
}

impl FormPrinter<'_, '_> {
    pub fn affine(&mut self, form: AffineForm, index: usize, operand: usize) {
        let (ctx, operands) = (self.view.ctx(), self.view.values(Field::Operand(operand)));
        match (form, self.view.map(index)) {
            (AffineForm::Applied, _) | (_, None) => self.applied(index, operands),
            (AffineForm::Subscripts, Some(map)) => self.subscripts(map, &map.results, operands),
            (AffineForm::LowerBound | AffineForm::UpperBound, Some(map)) => {
                let only = match map.results[..] {
                    [only] => Some(only.kind(ctx)),
                    _ => None,
                };
                match (only, operands) {
                    (Some(AffineExprKind::Constant(value)), []) => self.out().write_integer(value),
                    (Some(AffineExprKind::Symbol(_)), &[value]) => self.ops().print_value(value),
                    (Some(_), _) => self.applied(index, operands),
                    (None, _) => {
                        self.text(extreme(form == AffineForm::LowerBound));
                        self.text(" ");
                        self.applied(index, operands);
                    }
                }
            }
        }
    }

    fn applied(&mut self, index: usize, operands: &[Value]) {
        let counts = self
            .view
            .attribute(index)
            .and_then(|map| inputs(self.view.ctx(), map));
        let (dimensions, symbols) = operands.split_at(counts.map_or(0, |counts| counts.0));
        self.attribute(index, &Spelling::Full);
        let printer = self.ops();
        printer.write("(");
        printer.print_list(dimensions, |printer, &value| printer.print_value(value));
        printer.write(")");
        if !symbols.is_empty() {
            printer.write("[");
            printer.print_list(symbols, |printer, &value| printer.print_value(value));
            printer.write("]");
        }
    }

    /// Writes some of a map's results.
    pub(super) fn subscripts(
        &mut self,
        map: &AffineMap,
        results: &[AffineExpr],
        operands: &[Value],
    ) {
        let (dimensions, symbols) = operands.split_at(map.dimensions as usize);
        self.ops().print_list(results, |printer, &result| {
            printer.print_subscript(result, dimensions, symbols)
        });
    }

    pub fn bounds(&mut self, bounds: Bounds) {
        let mut operands = self.view.values(Field::Operand(bounds.operand));
        for (is_lower, side) in [(true, bounds.lower), (false, bounds.upper)] {
            let Some((map, groups)) = self.view.grouped(side) else {
                return;
            };
            self.text(if is_lower { "(" } else { " to (" });
            for (position, group) in groups.into_iter().enumerate() {
                self.text(if position > 0 { ", " } else { "" });
                if group.len() > 1 {
                    self.text(extreme(is_lower));
                    self.text("(");
                }
                self.subscripts(map, group, operands);
                self.text(if group.len() > 1 { ")" } else { "" });
            }
            self.text(")");
            operands = &operands[input_count(map)..];
        }
    }
}
