//! Prints affine maps and sets.
//!
//! Invariant: parentheses stand wherever MLIR puts them, which is around every operand of an
//! operator other than `+` that is not a leaf.

use super::name_table::NameTable;
use super::{OpPrinter, Printer};
use crate::support::stack::with_stack;
use crate::{
    AffineConstraint, AffineExpr, AffineExprKind, AffineMap, AffineOperator, AffineSet, Value,
};

/// The values that print for the dimensions and for the symbols, in place of `d0` and `s0`.
type Inputs<'n> = Option<(&'n NameTable, &'n [Value], &'n [Value])>;

impl OpPrinter<'_> {
    /// Prints an expression whose inputs are these values: `%i + symbol(%n)`.
    pub(crate) fn print_subscript(
        &mut self,
        expr: AffineExpr,
        dimensions: &[Value],
        symbols: &[Value],
    ) {
        let names = self.naming.table();
        self.printer
            .print_affine(Some((names, dimensions, symbols)), expr);
    }
}

impl Printer<'_> {
    pub(super) fn print_affine_map(&mut self, map: &AffineMap) {
        self.write("affine_map<");
        self.print_inner_map(map);
        self.write(">");
    }

    /// Prints `(dimensions)[symbols] -> (results)`.
    pub(crate) fn print_inner_map(&mut self, map: &AffineMap) {
        self.print_affine_inputs(map.dimensions, map.symbols);
        self.write(" -> (");
        self.print_list(&map.results, |w, &result| w.print_affine(None, result));
        self.write(")");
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
            w.print_affine(None, expr);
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

    fn print_affine(&mut self, inputs: Inputs<'_>, expr: AffineExpr) {
        match expr.kind(self.ctx) {
            AffineExprKind::Constant(value) => self.write_integer(value),
            AffineExprKind::Dimension(position) => match inputs {
                Some((names, dimensions, _)) => {
                    names.write_use(self, dimensions[position as usize])
                }
                None => self.print_affine_input("d", position),
            },
            AffineExprKind::Symbol(position) => match inputs {
                Some((names, _, symbols)) => {
                    self.write("symbol(");
                    names.write_use(self, symbols[position as usize]);
                    self.write(")");
                }
                None => self.print_affine_input("s", position),
            },
            AffineExprKind::Binary(operator, lhs, rhs) => {
                with_stack(|| self.print_affine_binary(inputs, operator, lhs, rhs))
            }
        }
    }

    fn print_affine_operand(&mut self, inputs: Inputs<'_>, expr: AffineExpr) {
        let is_binary = matches!(expr.kind(self.ctx), AffineExprKind::Binary(..));
        self.write(if is_binary { "(" } else { "" });
        self.print_affine(inputs, expr);
        self.write(if is_binary { ")" } else { "" });
    }

    fn print_affine_binary(
        &mut self,
        inputs: Inputs<'_>,
        operator: AffineOperator,
        lhs: AffineExpr,
        rhs: AffineExpr,
    ) {
        let spelling = match operator {
            AffineOperator::Add => return self.print_affine_sum(inputs, lhs, rhs),
            AffineOperator::Mul if rhs.as_constant(self.ctx) == Some(-1) => {
                self.write("-");
                return self.print_affine_operand(inputs, lhs);
            }
            AffineOperator::Mul => " * ",
            AffineOperator::Mod => " mod ",
            AffineOperator::FloorDiv => " floordiv ",
            AffineOperator::CeilDiv => " ceildiv ",
        };
        self.print_affine_operand(inputs, lhs);
        self.write(spelling);
        self.print_affine_operand(inputs, rhs);
    }

    /// A negative term prints as a subtraction, unless it is the one that has no positive twin.
    fn print_affine_sum(&mut self, inputs: Inputs<'_>, lhs: AffineExpr, rhs: AffineExpr) {
        const LEAST: i64 = -i64::MAX;
        let ctx = self.ctx;
        self.print_affine(inputs, lhs);
        match (
            rhs.split_constant(ctx, AffineOperator::Mul),
            rhs.as_constant(ctx),
        ) {
            (Some((term, -1)), _) => {
                self.write(" - ");
                match term.split(ctx, AffineOperator::Add) {
                    Some(_) => self.print_affine_operand(inputs, term),
                    None => self.print_affine(inputs, term),
                }
            }
            (Some((term, factor @ LEAST..0)), _) => {
                self.write(" - ");
                self.print_affine_operand(inputs, term);
                self.write(" * ");
                self.write_integer(-factor);
            }
            (_, Some(constant @ LEAST..0)) => {
                self.write(" - ");
                self.write_integer(-constant);
            }
            _ => {
                self.write(" + ");
                self.print_affine(inputs, rhs);
            }
        }
    }
}
