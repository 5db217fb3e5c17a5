//! Prints affine maps and sets.
//!
//! Invariant: parentheses stand wherever MLIR puts them, which is around every operand of an
//! operator other than `+` that is not a leaf.

use super::Printer;
use crate::support::stack::with_stack;
use crate::{AffineConstraint, AffineExpr, AffineExprKind, AffineMap, AffineOperator, AffineSet};

impl Printer<'_> {
    pub(super) fn print_affine_map(&mut self, map: &AffineMap) {
        self.write("affine_map<");
        self.print_affine_inputs(map.dimensions, map.symbols);
        self.write(" -> (");
        self.print_list(&map.results, |w, &result| w.print_affine(result));
        self.write(")>");
    }

    pub(super) fn print_affine_set(&mut self, set: &AffineSet) {
        self.write("affine_set<");
        self.print_affine_inputs(set.dimensions, set.symbols);
        self.write(" : (");
        self.print_list(&set.constraints, |w, &constraint| {
            let (expr, comparison) = match constraint {
                AffineConstraint::Zero(expr) => (expr, " == 0"),
                AffineConstraint::NonNegative(expr) => (expr, " >= 0"),
            };
            w.print_affine(expr);
            w.write(comparison);
        });
        self.write(")>");
    }

    fn print_affine_inputs(&mut self, dimensions: u32, symbols: u32) {
        self.write("(");
        self.print_list(0..dimensions, |w, position| {
            w.print_affine_input("d", position)
        });
        self.write(")");
        if symbols > 0 {
            self.write("[");
            self.print_list(0..symbols, |w, position| {
                w.print_affine_input("s", position)
            });
            self.write("]");
        }
    }

    fn print_affine_input(&mut self, letter: &str, position: u32) {
        self.write(letter);
        self.write_unsigned(position.into());
    }

    fn print_affine(&mut self, expr: AffineExpr) {
        match expr.kind(self.ctx) {
            AffineExprKind::Constant(value) => self.write_integer(value),
            AffineExprKind::Dimension(position) => self.print_affine_input("d", position),
            AffineExprKind::Symbol(position) => self.print_affine_input("s", position),
            AffineExprKind::Binary(operator, lhs, rhs) => {
                with_stack(|| self.print_affine_binary(operator, lhs, rhs))
            }
        }
    }

    fn print_affine_operand(&mut self, expr: AffineExpr) {
        let is_binary = matches!(expr.kind(self.ctx), AffineExprKind::Binary(..));
        self.write(if is_binary { "(" } else { "" });
        self.print_affine(expr);
        self.write(if is_binary { ")" } else { "" });
    }

    fn print_affine_binary(&mut self, operator: AffineOperator, lhs: AffineExpr, rhs: AffineExpr) {
        let spelling = match operator {
            AffineOperator::Add => return self.print_affine_sum(lhs, rhs),
            AffineOperator::Mul if rhs.as_constant(self.ctx) == Some(-1) => {
                self.write("-");
                return self.print_affine_operand(lhs);
            }
            AffineOperator::Mul => " * ",
            AffineOperator::Mod => " mod ",
            AffineOperator::FloorDiv => " floordiv ",
            AffineOperator::CeilDiv => " ceildiv ",
        };
        self.print_affine_operand(lhs);
        self.write(spelling);
        self.print_affine_operand(rhs);
    }

    /// A negative term prints as a subtraction, unless it is the one that has no positive twin.
    fn print_affine_sum(&mut self, lhs: AffineExpr, rhs: AffineExpr) {
        const LEAST: i64 = -i64::MAX;
        let ctx = self.ctx;
        self.print_affine(lhs);
        match (
            rhs.split_constant(ctx, AffineOperator::Mul),
            rhs.as_constant(ctx),
        ) {
            (Some((term, -1)), _) => {
                self.write(" - ");
                match term.split(ctx, AffineOperator::Add) {
                    Some(_) => self.print_affine_operand(term),
                    None => self.print_affine(term),
                }
            }
            (Some((term, factor @ LEAST..0)), _) => {
                self.write(" - ");
                self.print_affine_operand(term);
                self.write(" * ");
                self.write_integer(-factor);
            }
            (_, Some(constant @ LEAST..0)) => {
                self.write(" - ");
                self.write_integer(-constant);
            }
            _ => {
                self.write(" + ");
                self.print_affine(rhs);
            }
        }
    }
}
