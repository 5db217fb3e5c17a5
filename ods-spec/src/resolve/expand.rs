//! Puts arguments in place of parameters, and the body of each `syntax` in place of its name.
//!
//! Invariant: what comes out is within the limits, and every part keeps the span where it was written.

use super::arity::check_item_arity;
use super::specs::{Id, Namespace, Specs};
use crate::limits::{MAX_EXPANSION, MAX_EXPANSION_DEPTH, MAX_NESTING, TEXT_PER_PART};
use crate::sink::Sink;
use crate::syntax::ast::{
    Branch, Condition, Element, ElementKind, Expr, ExprKind, Item, ItemKind, Name, Path, Span,
};
use crate::syntax::words::{self, DIRECTIVES, UNRESERVED_DIRECTIVES};

/// The arguments of one use of a template, constraint or `syntax`.
#[derive(Clone, Default)]
pub(crate) struct Bindings<'a> {
    pairs: Vec<(&'a str, Expr)>,
    /// Whether the parameters are written `$x`.
    variables: bool,
}

impl<'a> Bindings<'a> {
    pub fn new(item: &'a Item, arguments: impl IntoIterator<Item = Expr>) -> Self {
        let names = item
            .parameters
            .iter()
            .map(|parameter| parameter.name.text.as_str());
        Bindings {
            pairs: names.zip(arguments).collect(),
            variables: matches!(item.kind, ItemKind::Syntax(_)),
        }
    }

    /// The names of a `for`, with the members of one row.
    pub fn of(pairs: impl IntoIterator<Item = (&'a str, Expr)>) -> Self {
        Bindings {
            pairs: pairs.into_iter().collect(),
            variables: false,
        }
    }

    /// Arguments about which nothing is reported, to check an item apart from its uses.
    pub fn unknown(item: &'a Item) -> Self {
        Bindings::new(
            item,
            item.parameters
                .iter()
                .map(|parameter| Expr::error(parameter.name.span)),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    fn get(&self, name: &str, variable: bool) -> Option<&Expr> {
        self.pairs
            .iter()
            .find(|(known, _)| variable == self.variables && *known == name)
            .map(|(_, value)| value)
    }
}

pub(crate) fn is_directive(specs: &Specs, path: &Path) -> bool {
    let word = path.name.text.as_str();
    let is_hidden = || specs.peek(Namespace::Syntax, path).is_some();
    path.dialect.is_none()
        && (DIRECTIVES.contains(&word) || UNRESERVED_DIRECTIVES.contains(&word) && !is_hidden())
}

/// What is left of the limits for one expansion.
pub(crate) struct Budget {
    parts: usize,
    /// What is being expanded, which is where going past a limit is reported.
    root: Span,
    pub exhausted: bool,
}

impl Budget {
    pub fn new(root: Span) -> Budget {
        Budget {
            parts: MAX_EXPANSION,
            root,
            exhausted: false,
        }
    }

    pub fn used(&self) -> usize {
        MAX_EXPANSION - self.parts
    }

    /// Takes so many parts at a depth that may not be past `deepest`.
    pub fn spend(
        &mut self,
        sink: &mut Sink,
        parts: usize,
        depth: usize,
        deepest: usize,
    ) -> Option<()> {
        if self.exhausted {
            return None;
        }
        if parts <= self.parts && depth <= deepest {
            self.parts -= parts;
            return Some(());
        }
        self.exhausted = true;
        let message = if depth > deepest {
            format!("this nests more than {deepest} deep when expanded")
        } else {
            format!("this has more than {MAX_EXPANSION} parts when expanded")
        };
        sink.error(self.root, message);
        None
    }

    pub fn expr(&mut self, sink: &mut Sink, expr: &Expr, bindings: &Bindings<'_>) -> Expr {
        self.copy(sink, expr, bindings, 0)
    }

    pub fn exprs(&mut self, sink: &mut Sink, exprs: &[Expr], bindings: &Bindings<'_>) -> Vec<Expr> {
        exprs
            .iter()
            .map(|expr| self.expr(sink, expr, bindings))
            .collect()
    }

    fn copy(
        &mut self,
        sink: &mut Sink,
        expr: &Expr,
        bindings: &Bindings<'_>,
        depth: usize,
    ) -> Expr {
        let argument = match &expr.kind {
            ExprKind::Variable(name) => bindings.get(&name.text, true),
            _ => expr.word().and_then(|word| bindings.get(word, false)),
        };
        if let Some(argument) = argument {
            return self.copy(sink, argument, &Bindings::default(), depth);
        }
        let text = match &expr.kind {
            ExprKind::String(text) | ExprKind::Symbol(text) => text.len(),
            _ => 0,
        };
        if self
            .spend(sink, 1 + text / TEXT_PER_PART, depth, MAX_EXPANSION_DEPTH)
            .is_none()
        {
            return Expr::error(expr.span);
        }
        let mut parts = Vec::with_capacity(expr.parts().len());
        for part in expr.parts() {
            parts.push(self.copy(sink, part, bindings, depth + 1));
        }
        let kind = match &expr.kind {
            ExprKind::Name(path, _) => ExprKind::Name(path.clone(), parts),
            ExprKind::Call(name, _) => ExprKind::Call(name.clone(), parts),
            ExprKind::List(_) => ExprKind::List(parts),
            ExprKind::Arithmetic(operator, _) => ExprKind::Arithmetic(*operator, parts),
            ExprKind::Inside(_, path) => ExprKind::Inside(Box::new(parts.remove(0)), path.clone()),
            ExprKind::Or(_) => ExprKind::Or(parts),
            ExprKind::And(_) => ExprKind::And(parts),
            ExprKind::Rest(_) => ExprKind::Rest(Box::new(parts.remove(0))),
            ExprKind::Not(_) => ExprKind::Not(Box::new(parts.remove(0))),
            leaf => leaf.clone(),
        };
        Expr {
            kind,
            span: expr.span,
        }
    }

    pub fn condition(
        &mut self,
        sink: &mut Sink,
        condition: &Condition,
        bindings: &Bindings<'_>,
    ) -> Condition {
        Condition {
            first: self.expr(sink, &condition.first, bindings),
            rest: condition
                .rest
                .iter()
                .map(|(sign, side)| (*sign, self.expr(sink, side, bindings)))
                .collect(),
            relation: condition.relation,
            span: condition.span,
        }
    }
}

/// Expands a format. `fields` are the names that the author may have written without their `$`.
pub(crate) fn expand_format(
    specs: &Specs,
    sink: &mut Sink,
    format: &Branch,
    bindings: &Bindings<'_>,
    fields: &[&str],
) -> Branch {
    let mut expander = Expander {
        specs,
        sink,
        fields,
        budget: Budget::new(format.span),
    };
    let expanded = expander.branch(format, bindings, 0);
    if expander.budget.exhausted {
        return Branch::error(format.span);
    }
    expanded
}

/// Checks a `syntax` apart from its uses.
pub(crate) fn check_syntax(specs: &Specs, sink: &mut Sink, id: Id, body: &Branch) {
    let item = specs.item(id);
    if words::is_reserved_in_formats(&item.name.text) {
        sink.error(
            item.name.span,
            format!(
                "`{}` is a word of the language, and cannot name a `syntax`",
                item.name
            ),
        );
    } else if !specs.broken(id).get() {
        let mut expander = Expander {
            specs,
            sink,
            fields: &[],
            budget: Budget::new(item.name.span),
        };
        expander.branch(body, &Bindings::unknown(item), 0);
        if expander.budget.exhausted {
            specs.broken(id).set(true);
        }
    }
}

struct Expander<'a> {
    specs: &'a Specs,
    sink: &'a mut Sink,
    fields: &'a [&'a str],
    budget: Budget,
}

impl Expander<'_> {
    fn branch(&mut self, branch: &Branch, bindings: &Bindings<'_>, depth: usize) -> Branch {
        let mut elements = Vec::with_capacity(branch.elements.len());
        for element in &branch.elements {
            let mut span = element.span;
            let kind = self
                .element(element, bindings, depth, &mut span)
                .unwrap_or(ElementKind::Error);
            elements.push(Element {
                kind,
                span,
                anchor: element.anchor,
            });
        }
        let [assumed, tested] = [&branch.assumed, &branch.tested].map(|conditions| {
            conditions
                .iter()
                .map(|condition| self.budget.condition(self.sink, condition, bindings))
                .collect()
        });
        Branch {
            elements,
            assumed,
            tested,
            span: branch.span,
        }
    }

    fn branches(
        &mut self,
        branches: &[Branch],
        bindings: &Bindings<'_>,
        depth: usize,
    ) -> Option<Vec<Branch>> {
        self.budget.spend(self.sink, branches.len(), 0, 0)?;
        Some(
            branches
                .iter()
                .map(|branch| self.branch(branch, bindings, depth + 1))
                .collect(),
        )
    }

    fn element(
        &mut self,
        element: &Element,
        bindings: &Bindings<'_>,
        depth: usize,
        span: &mut Span,
    ) -> Option<ElementKind> {
        self.budget.spend(self.sink, 1, depth, MAX_NESTING)?;
        Some(match &element.kind {
            ElementKind::Variable(name) => match bindings.get(&name.text, true) {
                Some(argument) => {
                    *span = argument.span;
                    self.argument(argument)?
                }
                None => element.kind.clone(),
            },
            ElementKind::Directive(path, arguments) => {
                let arguments = arguments
                    .as_ref()
                    .map(|list| self.budget.exprs(self.sink, list, bindings));
                if !is_directive(self.specs, path) {
                    return self.syntax(path, arguments.unwrap_or_default(), depth);
                }
                ElementKind::Directive(path.clone(), arguments)
            }
            ElementKind::Custom(name, arguments) => ElementKind::Custom(
                name.clone(),
                self.budget.exprs(self.sink, arguments, bindings),
            ),
            ElementKind::Optional(then, otherwise) => ElementKind::Optional(
                self.branch(then, bindings, depth + 1),
                otherwise
                    .as_ref()
                    .map(|branch| self.branch(branch, bindings, depth + 1)),
            ),
            ElementKind::Alternatives(branches) => {
                ElementKind::Alternatives(self.branches(branches, bindings, depth)?)
            }
            ElementKind::Oilist(branches) => {
                ElementKind::Oilist(self.branches(branches, bindings, depth)?)
            }
            ElementKind::Each(branches) => {
                ElementKind::Each(self.branches(branches, bindings, depth)?)
            }
            other => other.clone(),
        })
    }

    /// An argument of a `syntax`, where the body uses it as an element.
    fn argument(&mut self, argument: &Expr) -> Option<ElementKind> {
        let path = |name: &Name| Path {
            dialect: None,
            name: name.clone(),
        };
        match self
            .budget
            .expr(self.sink, argument, &Bindings::default())
            .kind
        {
            ExprKind::Variable(name) => Some(ElementKind::Variable(name)),
            ExprKind::Call(name, arguments) if is_directive(self.specs, &path(&name)) => {
                Some(ElementKind::Directive(path(&name), Some(arguments)))
            }
            ExprKind::Name(path, arguments)
                if is_directive(self.specs, &path) && arguments.is_empty() =>
            {
                Some(ElementKind::Directive(path, None))
            }
            ExprKind::Error => None,
            _ => {
                let report = self.sink.error(
                    argument.span,
                    format!("expected a field such as `$x`, found `{argument}`"),
                );
                if argument
                    .word()
                    .is_some_and(|word| self.fields.contains(&word))
                {
                    report.help(format!("did you mean `${argument}`?"));
                }
                None
            }
        }
    }

    fn syntax(&mut self, path: &Path, arguments: Vec<Expr>, depth: usize) -> Option<ElementKind> {
        let Some(id) = self.specs.find(self.sink, Namespace::Syntax, path)? else {
            self.unknown(path);
            return None;
        };
        let (item, broken) = (self.specs.item(id), self.specs.broken(id));
        let ItemKind::Syntax(body) = &item.kind else {
            return None;
        };
        if broken.get() {
            return None;
        }
        check_item_arity(self.sink, path.span(), item, arguments.len())?;
        let body = self.branch(body, &Bindings::new(item, arguments), depth + 1);
        if self.budget.exhausted {
            broken.set(true);
        }
        Some(ElementKind::Expanded(body))
    }

    fn unknown(&mut self, path: &Path) {
        let known = words::format_words();
        let Some(report) = self.specs.unknown(
            self.sink,
            "directive or `syntax`",
            Namespace::Syntax,
            path,
            &known,
        ) else {
            return;
        };
        if self.fields.contains(&path.name.text.as_str()) {
            report.help = vec![format!(
                "the field is `${path}`; a word that the op prints goes between backticks"
            )];
        }
        report.or_help("a word that the op prints goes between backticks");
    }
}
