//! The syntax tree of rules, passes and conversions.
//!
//! Invariant: a statement with a syntax error is left out, and its pass is marked as damaged.

use super::ast::{Expr, Name, Span};
use crate::model::Comparison;

/// All that a spec says about rewriting.
#[derive(Debug, Default)]
pub(crate) struct Rewrites {
    /// The rules outside any pass.
    pub loose: Vec<Statement>,
    pub passes: Vec<Pass>,
    pub functions: Vec<Function>,
}

/// A `pass` or a `conversion`.
#[derive(Debug)]
pub(crate) struct Pass {
    pub name: Name,
    pub doc: String,
    /// The name on a command line; `None` has been reported.
    pub flag: Option<Name>,
    pub is_conversion: bool,
    /// Where it says `partial`.
    pub partial: Option<Span>,
    /// The dialects after `from`.
    pub sources: Vec<Name>,
    pub statements: Vec<Statement>,
    /// Whether a syntax error may have hidden a statement.
    pub damaged: bool,
}

/// `function name(parameter: Kind) -> Kind hook;`
#[derive(Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub doc: String,
    pub parameters: Vec<(Name, Name)>,
    /// `None` if the declaration has a syntax error.
    pub result: Option<Name>,
}

#[derive(Debug)]
pub(crate) enum Statement {
    Rule(Box<Rule>),
    /// `for (A, B) in (X, Y), (Z, W) { rules }`, with one table for each `for`.
    For(Vec<Table>, Vec<Rule>),
    /// `keep A, "d.b", ..;`, with the word, the ops and whether it has the `..`.
    Keep(Span, Vec<Expr>, bool),
}

/// The head of a `for`.
#[derive(Debug)]
pub(crate) struct Table {
    pub names: Vec<Name>,
    pub rows: Vec<(Span, Vec<Expr>)>,
}

/// `rule PATTERN when CONDITIONS => RESULT;`, or the same with `type`.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// Its first word.
    pub span: Span,
    pub doc: String,
    pub line: u32,
    /// What follows `rule`, on one line.
    pub text: String,
    pub conditions: Vec<Guard>,
    pub body: RuleBody,
}

#[derive(Clone, Debug)]
pub(crate) enum RuleBody {
    Op(Box<Tree>, Outcome),
    Type(Expr, Expr),
}

/// A condition after `when`.
#[derive(Clone, Debug)]
pub(crate) enum Guard {
    /// `f($x)`, `!f($x)`.
    Holds(Expr),
    Compare(Expr, Comparison, Expr),
    /// `$x is Constraint`.
    Satisfies(Expr, Expr),
}

/// What follows `=>`.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    /// The statements of a block, each with what its `let` names, and then the result.
    Build(Vec<(Option<Tree>, Tree)>, Box<Tree>),
    /// `hook` or `hook Name`.
    Hook(Span, Option<Name>),
}

/// A part of a pattern or of a result.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub kind: TreeKind,
    /// Without the binder, the constraint and the `as`.
    pub span: Span,
    /// The `$x` of `$x @`.
    pub binder: Option<Name>,
    /// What follows a `:`.
    pub constraint: Option<Expr>,
    /// What follows an `as`.
    pub ty: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum TreeKind {
    /// `_`.
    Wildcard,
    /// `$x`.
    Variable(Name),
    /// `$xs...`.
    Variadic(Name),
    /// `const 0`, `const $c`, `const($a + $b)`.
    Constant(Expr),
    /// An op, or a call of a function.
    Op(OpTree),
    /// `[a, b]`.
    List(Vec<Tree>),
}

/// `Op(operands, name: value, ..).result`.
#[derive(Clone, Debug)]
pub(crate) struct OpTree {
    /// A name or a string.
    pub head: Expr,
    pub operands: Vec<Tree>,
    pub named: Vec<(Name, Expr)>,
    /// Where it says `..`.
    pub open: Option<Span>,
    pub result: Option<Name>,
}

impl Tree {
    /// The trees directly inside this one.
    pub fn parts(&self) -> &[Tree] {
        match &self.kind {
            TreeKind::Op(op) => &op.operands,
            TreeKind::List(members) => members,
            TreeKind::Wildcard
            | TreeKind::Variable(_)
            | TreeKind::Variadic(_)
            | TreeKind::Constant(_) => &[],
        }
    }

    fn visit_exprs(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.constraint
            .iter_mut()
            .chain(&mut self.ty)
            .for_each(&mut *visit);
        match &mut self.kind {
            TreeKind::Wildcard | TreeKind::Variable(_) | TreeKind::Variadic(_) => {}
            TreeKind::Constant(value) => visit(value),
            TreeKind::Op(op) => {
                visit(&mut op.head);
                op.named.iter_mut().for_each(|(_, value)| visit(value));
                op.operands
                    .iter_mut()
                    .for_each(|operand| operand.visit_exprs(visit));
            }
            TreeKind::List(members) => members
                .iter_mut()
                .for_each(|member| member.visit_exprs(visit)),
        }
    }
}

impl Rule {
    /// Calls `visit` for each expression that is not inside another.
    pub fn visit_exprs(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        for condition in &mut self.conditions {
            match condition {
                Guard::Holds(expr) => visit(expr),
                Guard::Compare(left, _, right) | Guard::Satisfies(left, right) => {
                    visit(left);
                    visit(right);
                }
            }
        }
        match &mut self.body {
            RuleBody::Type(pattern, result) => {
                visit(pattern);
                visit(result);
            }
            RuleBody::Op(pattern, outcome) => {
                pattern.visit_exprs(visit);
                if let Outcome::Build(statements, result) = outcome {
                    statements
                        .iter_mut()
                        .for_each(|(_, tree)| tree.visit_exprs(visit));
                    result.visit_exprs(visit);
                }
            }
        }
    }
}
