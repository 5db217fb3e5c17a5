//! Reads affine maps and sets.
//!
//! Invariant: every product has a factor without dimensions, and so has every divisor.

use hashbrown::HashMap;

use super::literals::small_value;
use super::{ParseResult, Parser, TokenKind};
use crate::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, AffineSet, Attribute};

/// What the names in an affine expression stand for.
pub(crate) trait AffineInputs<'a>: Send {
    /// Reads a dimension or a symbol, if one is next.
    fn read(&mut self, parser: &mut Parser<'a>) -> ParseResult<Option<AffineExpr>>;
}

/// The dimensions and symbols that a map or set declares.
#[derive(Default)]
struct Inputs<'a> {
    names: HashMap<&'a str, AffineExpr>,
    dimensions: u32,
    symbols: u32,
}

impl<'a> AffineInputs<'a> for Inputs<'a> {
    fn read(&mut self, parser: &mut Parser<'a>) -> ParseResult<Option<AffineExpr>> {
        if !parser.at(TokenKind::BareIdentifier) {
            return Ok(None);
        }
        let Some(&input) = self.names.get(parser.text()) else {
            return Err(parser.expected("use of undeclared identifier"));
        };
        parser.advance();
        Ok(Some(input))
    }
}

impl<'a> Parser<'a> {
    pub(super) fn parse_affine_map(&mut self) -> ParseResult<Attribute> {
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' in affine map")?;
        let map = self.parse_inner_map()?;
        self.expect_or(TokenKind::Greater, "expected '>' in affine map")?;
        Ok(map)
    }

    /// Reads `(dimensions)[symbols] -> (results)`.
    pub(crate) fn parse_inner_map(&mut self) -> ParseResult<Attribute> {
        let offset = self.offset();
        let mut inputs = self.parse_affine_inputs()?;
        if self.at(TokenKind::Colon) {
            return Err(self.error_at(offset, "expected AffineMap, but got IntegerSet"));
        }
        self.expect_or(TokenKind::Arrow, "expected '->' or ':'")?;
        self.expect_or(TokenKind::LeftParen, "expected '(' in affine map range")?;
        let mut results = Vec::new();
        self.parse_list_until(TokenKind::RightParen, " in affine map range", |p| {
            p.parse_affine_sum(&mut inputs)
                .map(|result| results.push(result))
        })?;
        let Inputs {
            dimensions,
            symbols,
            ..
        } = inputs;
        Ok(Attribute::affine_map(
            self.ctx,
            AffineMap {
                dimensions,
                symbols,
                results,
            },
        ))
    }

    pub(super) fn parse_affine_set(&mut self) -> ParseResult<Attribute> {
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' in integer set")?;
        let offset = self.offset();
        let mut inputs = self.parse_affine_inputs()?;
        if self.at(TokenKind::Arrow) {
            return Err(self.error_at(offset, "expected IntegerSet, but got AffineMap"));
        }
        self.expect_or(TokenKind::Colon, "expected '->' or ':'")?;
        self.expect_or(
            TokenKind::LeftParen,
            "expected '(' in integer set constraint list",
        )?;
        let mut constraints = Vec::new();
        self.parse_list_until(
            TokenKind::RightParen,
            " in integer set constraint list",
            |p| {
                p.parse_affine_constraint(&mut inputs)
                    .map(|constraint| constraints.push(constraint))
            },
        )?;
        self.expect_or(TokenKind::Greater, "expected '>' in integer set")?;
        let Inputs {
            dimensions,
            symbols,
            ..
        } = inputs;
        Ok(Attribute::affine_set(
            self.ctx,
            AffineSet {
                dimensions,
                symbols,
                constraints,
            },
        ))
    }

    fn parse_affine_inputs(&mut self) -> ParseResult<Inputs<'a>> {
        let mut inputs = Inputs::default();
        self.expect_or(
            TokenKind::LeftParen,
            "expected '(' in dimensional identifier list",
        )?;
        self.parse_list_until(
            TokenKind::RightParen,
            " in dimensional identifier list",
            |p| {
                inputs.dimensions += 1;
                p.declare_affine_input(
                    &mut inputs.names,
                    AffineExpr::dimension(p.ctx, inputs.dimensions - 1),
                )
            },
        )?;
        if self.eat(TokenKind::LeftSquare) {
            self.parse_list_until(TokenKind::RightSquare, " in symbol list", |p| {
                inputs.symbols += 1;
                p.declare_affine_input(
                    &mut inputs.names,
                    AffineExpr::symbol(p.ctx, inputs.symbols - 1),
                )
            })?;
        }
        Ok(inputs)
    }

    fn declare_affine_input(
        &mut self,
        names: &mut HashMap<&'a str, AffineExpr>,
        input: AffineExpr,
    ) -> ParseResult {
        if self.at(TokenKind::BareIdentifier) && names.insert(self.text(), input).is_some() {
            return Err(self.error(format_args!("redefinition of identifier '{}'", self.text())));
        }
        self.expect_or(TokenKind::BareIdentifier, "expected bare identifier")
    }

    fn parse_affine_constraint(
        &mut self,
        inputs: &mut dyn AffineInputs<'a>,
    ) -> ParseResult<AffineConstraint> {
        let lhs = self.parse_affine_sum(inputs)?;
        let (offset, comparison) = (self.offset(), self.token.kind);
        let is_comparison = matches!(
            comparison,
            TokenKind::Greater | TokenKind::Less | TokenKind::Equal
        );
        if !(is_comparison && self.eat(comparison) && self.eat(TokenKind::Equal)) {
            return Err(self.error(
                "expected '== affine-expr' or '>= affine-expr' at end of affine constraint",
            ));
        }
        let rhs = self.parse_affine_sum(inputs)?;
        let (larger, smaller) = if comparison == TokenKind::Less {
            (rhs, lhs)
        } else {
            (lhs, rhs)
        };
        let difference = self.affine_binary(
            AffineOperator::Add,
            larger,
            smaller.negated(self.ctx),
            offset,
        )?;
        Ok(match comparison {
            TokenKind::Equal => AffineConstraint::Zero(difference),
            _ => AffineConstraint::NonNegative(difference),
        })
    }

    fn affine_binary(
        &self,
        operator: AffineOperator,
        lhs: AffineExpr,
        rhs: AffineExpr,
        offset: usize,
    ) -> ParseResult<AffineExpr> {
        let expr = AffineExpr::binary(self.ctx, operator, lhs, rhs);
        self.check_depth(expr.extent(self.ctx).depth, offset)?;
        Ok(expr)
    }

    pub(crate) fn parse_affine_sum(
        &mut self,
        inputs: &mut dyn AffineInputs<'a>,
    ) -> ParseResult<AffineExpr> {
        let mut sum = self.parse_affine_product(inputs, false)?;
        loop {
            let (offset, subtract) = (self.offset(), self.at(TokenKind::Minus));
            if !self.eat(TokenKind::Plus) && !self.eat(TokenKind::Minus) {
                return Ok(sum);
            }
            let term = self.parse_affine_product(inputs, true)?;
            let term = if subtract {
                term.negated(self.ctx)
            } else {
                term
            };
            sum = self.affine_binary(AffineOperator::Add, sum, term, offset)?;
        }
    }

    fn parse_affine_product(
        &mut self,
        inputs: &mut dyn AffineInputs<'a>,
        after_operator: bool,
    ) -> ParseResult<AffineExpr> {
        let mut product = self.parse_affine_operand(inputs, after_operator)?;
        loop {
            let (offset, name) = (self.offset(), self.text());
            let operator = match name {
                "*" => AffineOperator::Mul,
                "mod" => AffineOperator::Mod,
                "floordiv" => AffineOperator::FloorDiv,
                "ceildiv" => AffineOperator::CeilDiv,
                _ => return Ok(product),
            };
            self.advance();
            let factor = self.parse_affine_operand(inputs, true)?;
            let is_product = operator == AffineOperator::Mul;
            if !(factor.is_symbolic(self.ctx) || is_product && product.is_symbolic(self.ctx)) {
                let operand = match is_product {
                    true => "at least one of the multiply operands".to_owned(),
                    false => format!("right operand of {name}"),
                };
                let message = format!(
                    "non-affine expression: {operand} has to be either a constant or symbolic"
                );
                return Err(self.error_at(offset, message));
            }
            product = self.affine_binary(operator, product, factor, offset)?;
        }
    }

    fn parse_affine_operand(
        &mut self,
        inputs: &mut dyn AffineInputs<'a>,
        after_operator: bool,
    ) -> ParseResult<AffineExpr> {
        if let Some(input) = inputs.read(self)? {
            return Ok(input);
        }
        let operand = match self.token.kind {
            TokenKind::Integer => match small_value(self.token_bytes()).map(i64::try_from) {
                Some(Ok(value)) => AffineExpr::constant(self.ctx, value),
                _ => return Err(self.error("constant too large for index")),
            },
            TokenKind::LeftParen => {
                self.advance();
                if self.at(TokenKind::RightParen) {
                    return Err(self.error("no expression inside parentheses"));
                }
                let inner = self.nested(|p| p.parse_affine_sum(inputs))?;
                return self.expect(TokenKind::RightParen).map(|()| inner);
            }
            TokenKind::Minus => {
                self.advance();
                // Folding can reach the least constant, so its printed form must read back.
                if self.token_bytes() != b"9223372036854775808" {
                    return Ok(self
                        .nested(|p| p.parse_affine_operand(inputs, true))?
                        .negated(self.ctx));
                }
                AffineExpr::constant(self.ctx, i64::MIN)
            }
            _ if after_operator => {
                return Err(self.error("missing right operand of binary operator"));
            }
            TokenKind::Plus | TokenKind::Star => {
                return Err(self.error("missing left operand of binary operator"));
            }
            _ => return Err(self.error("expected affine expression")),
        };
        self.advance();
        Ok(operand)
    }
}
