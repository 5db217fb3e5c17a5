//! Writes parts of the syntax tree back as spec text, for messages and documentation.
//!
//! Invariant: the text is one line, and does not depend on the author's spacing or comments.

use std::fmt::{self, Display, Formatter};

use super::ast::{Branch, Condition, Element, ElementKind, Expr, ExprKind, Name, Path, Relation};
use crate::model::{Comparison, Operator};

struct Joined<'a, T>(&'a [T], &'a str);

impl<T: Display> Display for Joined<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { self.1 })?;
            item.fmt(f)?;
        }
        Ok(())
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(dialect) = &self.dialect {
            write!(f, "{dialect}.")?;
        }
        self.name.fmt(f)
    }
}

/// An operand of `&` or `!`, in parentheses if it binds less tightly.
fn tight(expr: &Expr) -> String {
    match expr.kind {
        ExprKind::Or(_) | ExprKind::And(_) => format!("({expr})"),
        _ => expr.to_string(),
    }
}

/// How tightly an operator binds.
pub(super) fn precedence(operator: Operator) -> u8 {
    1 + u8::from(!matches!(operator, Operator::Add | Operator::Subtract))
}

/// A side of an operator, in parentheses if it binds less tightly than `least`.
fn bracketed(expr: &Expr, least: u8) -> String {
    match expr.kind {
        ExprKind::Arithmetic(operator, _) if precedence(operator) < least => format!("({expr})"),
        _ => tight(expr),
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ExprKind::Name(path, arguments) if arguments.is_empty() => path.fmt(f),
            ExprKind::Name(path, arguments) => write!(f, "{path}<{}>", Joined(arguments, ", ")),
            ExprKind::Variable(name) => write!(f, "${name}"),
            ExprKind::Call(name, arguments) => write!(f, "{name}({})", Joined(arguments, ", ")),
            ExprKind::Inside(whole, path) => write!(f, "{whole}.{}", Joined(path, ".")),
            ExprKind::Arithmetic(operator, sides) => {
                let own = precedence(*operator);
                let (left, right) = (bracketed(&sides[0], own), bracketed(&sides[1], own + 1));
                write!(f, "{left} {} {right}", operator.text())
            }
            ExprKind::Integer(value) => value.fmt(f),
            ExprKind::Float(value) => write!(f, "{value:?}"),
            ExprKind::String(text) => write!(f, "{text:?}"),
            ExprKind::Symbol(name) if super::is_identifier(name) => write!(f, "@{name}"),
            ExprKind::Symbol(name) => write!(f, "@{name:?}"),
            ExprKind::List(members) => write!(f, "[{}]", Joined(members, ", ")),
            ExprKind::Rest(member) => write!(f, "{member}..."),
            ExprKind::Dynamic => f.write_str("?"),
            ExprKind::EmptyDictionary => f.write_str("{}"),
            ExprKind::Or(parts) => Joined(parts, " | ").fmt(f),
            ExprKind::And(parts) => {
                Joined(&parts.iter().map(tight).collect::<Vec<_>>(), " & ").fmt(f)
            }
            ExprKind::Not(inner) => write!(f, "!{}", tight(inner)),
            ExprKind::Error => f.write_str("..."),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.first.fmt(f)?;
        for (comparison, side) in &self.rest {
            let sign = match comparison {
                _ if self.relation == Relation::Compatible => "~",
                _ if self.relation == Relation::Is => "is",
                Comparison::Equal => "=",
                Comparison::NotEqual => "!=",
                Comparison::Less => "<",
                Comparison::AtMost => "<=",
                Comparison::Greater => ">",
                Comparison::AtLeast => ">=",
            };
            match side.kind {
                ExprKind::Or(_) => write!(f, " {sign} ({side})")?,
                _ => write!(f, " {sign} {side}")?,
            }
        }
        Ok(())
    }
}

impl Display for Branch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Joined(&self.elements, " ").fmt(f)?;
        let mut space = if self.elements.is_empty() { "" } else { " " };
        for (word, conditions) in [("where", &self.assumed), ("when", &self.tested)] {
            if !conditions.is_empty() {
                write!(f, "{space}{word} {}", Joined(conditions, ", "))?;
                space = " ";
            }
        }
        Ok(())
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ElementKind::Literal(text) => write!(f, "`{text}`"),
            ElementKind::Variable(name) => write!(f, "${name}"),
            ElementKind::Directive(path, None) => path.fmt(f),
            ElementKind::Directive(path, Some(arguments)) => {
                write!(f, "{path}({})", Joined(arguments, ", "))
            }
            ElementKind::Custom(name, arguments) => {
                write!(f, "custom<{name}>({})", Joined(arguments, ", "))
            }
            ElementKind::Optional(then, None) => write!(f, "({then})?"),
            ElementKind::Optional(then, Some(otherwise)) => write!(f, "({then}) : ({otherwise})?"),
            ElementKind::Alternatives(branches) => write!(f, "({})", Joined(branches, " | ")),
            ElementKind::Oilist(clauses) => write!(f, "oilist({})", Joined(clauses, " | ")),
            ElementKind::Each(items) => write!(f, "each({})", Joined(items, " | ")),
            ElementKind::Expanded(body) => {
                if self.anchor.is_none() && body.assumed.is_empty() && body.tested.is_empty() {
                    body.fmt(f)
                } else {
                    write!(f, "({body})")
                }
            }
            ElementKind::Error => f.write_str("..."),
        }?;
        f.write_str(if self.anchor.is_some() { "^" } else { "" })
    }
}
