//! Builds expressions, conditions and formats from the grammar's nodes.
//!
//! Invariant: a span ends at its last token, never in the blanks or comments after it.

use super::ast::{
    Branch, Condition, Element, ElementKind, Expr, ExprKind, Name, Path, Relation, Span,
};
use super::display::precedence;
use super::{Node, Reader, Rule};
use crate::limits::MAX_EXPANSION_DEPTH;
use crate::model::{Comparison, Operator};

/// One part as it is, or several joined by an operator.
fn join(mut parts: Vec<Expr>, operator: fn(Vec<Expr>) -> ExprKind) -> Expr {
    match parts.as_slice() {
        [first, .., last] => Expr {
            span: first.span.to(last.span),
            kind: operator(parts),
        },
        _ => parts.pop().unwrap_or(Expr::error(Span::default())),
    }
}

pub(super) fn comparison(sign: &str) -> Comparison {
    match sign {
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" => Comparison::AtLeast,
        _ => Comparison::Equal,
    }
}

fn height(expr: &Expr) -> usize {
    1 + expr.parts().iter().map(height).max().unwrap_or(0)
}

fn number(text: &str) -> Option<ExprKind> {
    let text = text.replace('_', "");
    let (sign, digits) = text
        .strip_prefix('-')
        .map_or((1, text.as_str()), |digits| (-1, digits));
    let integer = |digits, radix| {
        i128::from_str_radix(digits, radix)
            .ok()
            .map(|value| ExprKind::Integer(sign * value))
    };
    match digits.split_at_checked(2) {
        Some(("0x", digits)) => integer(digits, 16),
        Some(("0b", digits)) => integer(digits, 2),
        _ if digits.contains(['.', 'e', 'E']) => text
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite())
            .map(ExprKind::Float),
        _ => integer(digits, 10),
    }
}

impl Reader<'_> {
    pub(super) fn name(&self, node: &Node<'_>) -> Name {
        Name {
            text: node.as_str().trim_start_matches('$').to_owned(),
            span: self.span(node),
        }
    }

    pub(super) fn string(&mut self, node: Node<'_>) -> Name {
        let span = self.span(&node);
        let written = node.into_inner().next().map_or("", |inner| inner.as_str());
        let mut text = String::with_capacity(written.len());
        let mut characters = written.char_indices();
        while let Some((offset, character)) = characters.next() {
            if character != '\\' {
                text.push(character);
                continue;
            }
            match characters.next().map(|(_, escaped)| escaped) {
                Some('n') => text.push('\n'),
                Some('t') => text.push('\t'),
                Some(escaped @ ('"' | '\\')) => text.push(escaped),
                Some(other) => {
                    let start = span.start as usize + 1 + offset;
                    self.sink
                        .error(
                            self.range(start, start + 1 + other.len_utf8()),
                            format!("unknown escape `\\{other}`"),
                        )
                        .help("the escapes are `\\\"`, `\\\\`, `\\n` and `\\t`");
                }
                None => {}
            }
        }
        Name { text, span }
    }

    /// The expressions in a list, and the span of its last token.
    pub(super) fn exprs(&mut self, node: Node<'_>) -> (Vec<Expr>, Span) {
        let (mut exprs, mut last) = (Vec::new(), Span::default());
        for part in node.into_inner() {
            last = self.span(&part);
            match part.as_rule() {
                Rule::expr => exprs.push(self.expr(part)),
                Rule::ellipsis => {
                    let rest = exprs.pop().map(|expr| Expr {
                        span: expr.span.to(last),
                        kind: ExprKind::Rest(Box::new(expr)),
                    });
                    exprs.extend(rest);
                }
                _ => {}
            }
        }
        (exprs, last)
    }

    pub(super) fn expr(&mut self, node: Node<'_>) -> Expr {
        self.combined(node.into_inner())
    }

    /// Atoms, and the operators between them.
    fn combined<'p>(&mut self, parts: impl Iterator<Item = Node<'p>>) -> Expr {
        let (mut any, mut all) = (Vec::new(), Vec::new());
        let mut negation = None;
        let mut parts = parts.peekable();
        while let Some(part) = parts.next() {
            match part.as_rule() {
                Rule::not => negation = negation.xor(Some(self.span(&part))),
                Rule::operator if part.as_str() == "|" => {
                    any.push(join(std::mem::take(&mut all), ExprKind::And))
                }
                Rule::operator => {}
                _ => {
                    let first = self.atom(part);
                    let atom = self.arithmetic(first, &mut parts, 0);
                    all.push(match negation.take() {
                        Some(not) => Expr {
                            span: not.to(atom.span),
                            kind: ExprKind::Not(Box::new(atom)),
                        },
                        None => atom,
                    });
                }
            }
        }
        any.push(join(all, ExprKind::And));
        join(any, ExprKind::Or)
    }

    /// Goes on after `left` while the operators bind more tightly than `bound`, by precedence climbing.
    fn arithmetic<'p>(
        &mut self,
        mut left: Expr,
        rest: &mut std::iter::Peekable<impl Iterator<Item = Node<'p>>>,
        bound: u8,
    ) -> Expr {
        use Operator::{Add, Divide, Multiply, Remainder, Subtract};
        while let Some(sign) = rest
            .peek()
            .filter(|next| next.as_rule() == Rule::arithmetic)
            && let Some(operator) = [Add, Subtract, Multiply, Divide, Remainder]
                .into_iter()
                .find(|one| one.text() == sign.as_str() && precedence(*one) > bound)
        {
            rest.next();
            let first = rest
                .next()
                .map_or(Expr::error(left.span), |next| match next.as_rule() {
                    Rule::not => {
                        self.sink
                            .error(self.span(&next), "expected a number, found `!`");
                        Expr::error(left.span)
                    }
                    _ => self.atom(next),
                });
            let right = self.arithmetic(first, rest, precedence(operator));
            let span = left.span.to(right.span);
            left = if left.is_error() || right.is_error() {
                Expr::error(span)
            } else if height(&left).max(height(&right)) >= MAX_EXPANSION_DEPTH {
                self.sink.error(
                    span,
                    format!("this nests more than {MAX_EXPANSION_DEPTH} deep"),
                );
                Expr::error(span)
            } else {
                Expr {
                    kind: ExprKind::Arithmetic(operator, vec![left, right]),
                    span,
                }
            };
        }
        left
    }

    pub(super) fn atom(&mut self, node: Node<'_>) -> Expr {
        let span = self.span(&node);
        let kind = match node.as_rule() {
            Rule::reference => return self.reference(node),
            Rule::side => return self.expr(node),
            Rule::inside => {
                let mut names = node.into_inner().map(|name| self.name(&name));
                let whole = names.next().unwrap_or_default();
                let whole = Expr {
                    span: whole.span,
                    kind: ExprKind::Variable(whole),
                };
                ExprKind::Inside(Box::new(whole), names.collect())
            }
            Rule::name | Rule::lone_name => ExprKind::Name(
                Path {
                    dialect: None,
                    name: self.name(&node),
                },
                Vec::new(),
            ),
            Rule::variable => ExprKind::Variable(self.name(&node)),
            Rule::string => ExprKind::String(self.string(node).text),
            Rule::number => number(node.as_str()).unwrap_or_else(|| {
                self.sink.error(
                    span,
                    format!("`{}` is not a number, or is too large", node.as_str()),
                );
                ExprKind::Error
            }),
            Rule::symbol => ExprKind::Symbol(match node.into_inner().next() {
                Some(text) if text.as_rule() == Rule::string => self.string(text).text,
                name => name.map_or("", |name| name.as_str()).to_owned(),
            }),
            Rule::list => ExprKind::List(self.exprs(node).0),
            Rule::nested => return self.exprs(node).0.pop().unwrap_or(Expr::error(span)),
            Rule::dynamic => ExprKind::Dynamic,
            Rule::empty_dictionary => ExprKind::EmptyDictionary,
            _ => ExprKind::Error,
        };
        Expr { kind, span }
    }

    /// Adds a word to the end of a path.
    fn extend(&self, path: Option<Path>, word: &Node<'_>) -> Option<Path> {
        Some(Path {
            dialect: path.map(|path| path.name),
            name: self.name(word),
        })
    }

    fn reference(&mut self, node: Node<'_>) -> Expr {
        let whole = self.span(&node);
        let (mut path, mut arguments) = (None, None);
        for part in node.into_inner() {
            match part.as_rule() {
                Rule::word | Rule::name => path = self.extend(path, &part),
                rule => arguments = Some((rule, self.exprs(part))),
            }
        }
        let Some(path) = path else {
            return Expr::error(whole);
        };
        let span = path.span();
        match arguments {
            None => Expr {
                kind: ExprKind::Name(path, Vec::new()),
                span,
            },
            Some((Rule::angles, (arguments, last))) => Expr {
                kind: ExprKind::Name(path, arguments),
                span: span.to(last),
            },
            Some((_, (arguments, last))) => Expr {
                kind: ExprKind::Call(
                    Name {
                        text: path.to_string(),
                        span,
                    },
                    arguments,
                ),
                span: span.to(last),
            },
        }
    }

    pub(super) fn condition(&mut self, node: Node<'_>) -> Option<Condition> {
        let mut parts = node.into_inner();
        let first = self.atom(parts.next()?);
        let mut condition = Condition {
            span: first.span,
            first,
            rest: Vec::new(),
            relation: Relation::Compared,
        };
        if parts.peek()?.as_rule() == Rule::is_word {
            let constraint = self.combined(parts.skip(1));
            condition.span = condition.span.to(constraint.span);
            condition.rest.push((Comparison::Equal, constraint));
            condition.relation = Relation::Is;
            return Some(condition);
        }
        while let (Some(sign), Some(side)) = (parts.next(), parts.next()) {
            let relation = match sign.as_str() {
                "~" => Relation::Compatible,
                _ => Relation::Compared,
            };
            if std::mem::replace(&mut condition.relation, relation) != relation
                && !condition.rest.is_empty()
            {
                self.sink
                    .error(self.span(&sign), "a chain has only `~`, or none");
            }
            let comparison = comparison(sign.as_str());
            if sign.as_str() == "==" {
                self.sink
                    .error(self.span(&sign), "expected `=`, found `==`");
            }
            let side = self.atom(side);
            condition.span = condition.span.to(side.span);
            condition.rest.push((comparison, side));
        }
        Some(condition)
    }

    pub(super) fn branch(&mut self, node: Node<'_>) -> Branch {
        let start = node.as_span().start();
        let mut branch = Branch::default();
        let mut whole: Option<Span> = None;
        for part in node.into_inner() {
            let mut span = self.span(&part);
            match part.as_rule() {
                Rule::anchor => {
                    if let Some(element) = branch.elements.last_mut() {
                        element.anchor = Some(span);
                    }
                }
                Rule::conditions => {
                    let list = if part.as_str().starts_with("where") {
                        &mut branch.assumed
                    } else {
                        &mut branch.tested
                    };
                    list.extend(
                        part.into_inner()
                            .skip(1)
                            .filter_map(|part| self.condition(part)),
                    );
                    span = list.last().map_or(span, |last| span.to(last.span));
                }
                _ => {
                    let kind = self.element(part, &mut span).unwrap_or(ElementKind::Error);
                    branch.elements.push(Element {
                        kind,
                        span,
                        anchor: None,
                    });
                }
            }
            whole = Some(whole.map_or(span, |first| first.to(span)));
        }
        branch.span = whole.unwrap_or(self.range(start, start));
        branch
    }

    fn branches(&mut self, node: Node<'_>) -> Vec<Branch> {
        let branches = node
            .into_inner()
            .filter(|part| part.as_rule() == Rule::branch);
        branches.map(|branch| self.branch(branch)).collect()
    }

    /// One side of an optional group.
    fn side(&mut self, node: Node<'_>) -> Option<Branch> {
        let span = self.span(&node);
        let mut branches = self.branches(node);
        if branches.len() > 1 {
            self.sink
                .error(
                    span.first(),
                    "an optional group has one branch, with no `|`",
                )
                .help("for alternatives drop the `?`; the last may be empty: (A | B | )");
            return None;
        }
        branches.pop()
    }

    /// Builds an element, and cuts `span` back to its last token.
    fn element(&mut self, node: Node<'_>, span: &mut Span) -> Option<ElementKind> {
        let (rule, text) = (node.as_rule(), node.as_str());
        if rule == Rule::variable {
            return Some(ElementKind::Variable(self.name(&node)));
        }
        let parts: Vec<_> = node.into_inner().collect();
        if let Some(last) = parts.last() {
            *span = span.to(self.span(last));
        }
        Some(match (rule, parts.as_slice()) {
            (Rule::literal, _) => ElementKind::Literal(text[1..text.len() - 1].to_owned()),
            (Rule::group, [branches]) => ElementKind::Alternatives(self.branches(branches.clone())),
            (Rule::group, [then, _]) => ElementKind::Optional(self.side(then.clone())?, None),
            (Rule::group, [then, otherwise, _]) => ElementKind::Optional(
                self.side(then.clone())?,
                Some(self.side(otherwise.clone())?),
            ),
            (Rule::clauses, [word, branches]) if word.as_str() == "each" => {
                ElementKind::Each(self.branches(branches.clone()))
            }
            (Rule::clauses, [_, branches]) => ElementKind::Oilist(self.branches(branches.clone())),
            (Rule::custom, [_, name, _, arguments]) => {
                ElementKind::Custom(self.name(name), self.exprs(arguments.clone()).0)
            }
            (Rule::directive, [head, arguments @ ..]) => {
                let path = match head.as_rule() {
                    Rule::calling_word => self.extend(None, head),
                    _ => head
                        .clone()
                        .into_inner()
                        .fold(None, |path, word| self.extend(path, &word)),
                };
                ElementKind::Directive(
                    path?,
                    arguments.first().map(|list| self.exprs(list.clone()).0),
                )
            }
            _ => return None,
        })
    }
}
