//! Resolves constants: defaults, the values in conditions, and the arguments of types.
//!
//! Invariant: a constant has the type that its constraint asks for, and is one that the
//! constraint admits as far as that can be told without a hook.

use crate::check::facts::{self, conjuncts};
use crate::check::resolver::Resolver;
use crate::model::{
    AttributeField, AttributeKind, AttributeTest, Boxed, Enum, Literal, Scalar, Signedness, Term,
    TypeTest,
};
use crate::resolve::arity::check_arity;
use crate::resolve::specs::{Id, Namespace};
use crate::sink::Sink;
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Span};

const BOOL: Term = Term::Integer(1, Signedness::Signless);

/// The least and the greatest value that can be written for a type.
fn range(term: &Term) -> (i128, i128) {
    let (width, signedness) = match term {
        Term::Integer(width, signedness) => ((*width).min(127), *signedness),
        _ => (64, Signedness::Signed),
    };
    let unsigned = i128::MAX >> (127 - width);
    let least = if width == 0 { 0 } else { -(unsigned >> 1) - 1 };
    match signedness {
        Signedness::Signless => (least, unsigned),
        Signedness::Signed => (least, unsigned >> 1),
        Signedness::Unsigned => (0, unsigned),
    }
}

impl<'a> Resolver<'a> {
    /// The parameters of a type or attribute that is given so many arguments.
    pub fn parameters(&mut self, id: Id, given: usize, span: Span) -> Option<&'a [AttributeField]> {
        let definition =
            crate::check::items::parametric::definition(self.world, self.sink, id, span)?;
        if given > definition.parameters.len() {
            self.refuse_arguments(id, &definition.parameters, given, span)?;
        }
        Some(&definition.parameters)
    }

    fn refuse_arguments(
        &mut self,
        id: Id,
        parameters: &[AttributeField],
        given: usize,
        span: Span,
    ) -> Option<()> {
        let names: Vec<_> = parameters
            .iter()
            .map(|parameter| parameter.name.text.as_str())
            .collect();
        check_arity(
            self.sink,
            span,
            &self.world.item(id).name.text,
            &names,
            given,
        )
    }

    /// Resolves every parameter of a type or attribute: `given` for one that has an argument, and
    /// `omitted` for the default of one that has none, or for an absent one.
    pub fn arguments<T>(
        &mut self,
        id: Id,
        arguments: &[Expr],
        span: Span,
        given: fn(&mut Self, &AttributeField, &Expr) -> Option<T>,
        omitted: fn(Option<Literal>) -> T,
    ) -> Option<Vec<T>> {
        let parameters = self.parameters(id, arguments.len(), span)?;
        let rest = &parameters[arguments.len()..];
        if rest
            .iter()
            .any(|parameter| !parameter.optional && parameter.default.is_none())
        {
            self.refuse_arguments(id, parameters, arguments.len(), span)?;
        }
        let mut values = self.each(arguments, |this, index, argument| match argument.word() {
            Some("none") if parameters[index].optional => Some(omitted(None)),
            _ => given(this, &parameters[index], argument),
        })?;
        values.extend(
            rest.iter().map(|parameter| {
                omitted(parameter.default.clone().filter(|_| !parameter.optional))
            }),
        );
        Some(values)
    }

    /// A value of an attribute or parameter.
    pub fn value(&mut self, field: &AttributeField, expr: &Expr) -> Option<Literal> {
        let literal = self.literal(&field.constraint.test, expr)?;
        if facts::admits(&field.constraint.test, &literal) != Some(false) {
            return Some(literal);
        }
        let name = &field.name.text;
        let report = self
            .sink
            .error(expr.span, format!("`{name}` cannot be `{expr}`"));
        report.help(format!(
            "`{name}` must be: {}",
            field.constraint.description
        ));
        match (&expr.kind, facts::kind_of(&field.constraint.test)) {
            (
                ExprKind::String(text),
                Some(AttributeKind::Bool | AttributeKind::Integer | AttributeKind::Float),
            ) if text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok() => {
                report.help(format!("write `{text}` without quotes"));
            }
            (ExprKind::Integer(_), Some(AttributeKind::Bool)) => {
                _ = report.help("write `true` or `false`")
            }
            _ => {}
        }
        None
    }

    /// A constant, read in the way that a test suggests. The test may still refuse it.
    pub fn literal(&mut self, test: &AttributeTest, expr: &Expr) -> Option<Literal> {
        self.descend(|this| {
            let tests = conjuncts(test);
            for test in &tests {
                match test {
                    AttributeTest::Enum(item) => return this.case(this.world.id_of(*item), expr),
                    AttributeTest::Dialect(item, _) => {
                        return this.of_attribute(this.world.id_of(*item), expr);
                    }
                    AttributeTest::AnyOf(choices) if tests.len() == 1 => {
                        if let Some(literal) = this.first_choice(choices, expr) {
                            return Some(literal);
                        }
                    }
                    _ => {}
                }
            }
            this.written(&tests, facts::kind_of(test), expr)
        })
    }

    /// The constant as the first choice that admits it reads it.
    fn first_choice(&mut self, choices: &[AttributeTest], expr: &Expr) -> Option<Literal> {
        let kept = std::mem::take(self.sink);
        let found = choices.iter().find_map(|choice| {
            self.literal(choice, expr)
                .filter(|literal| facts::admits(choice, literal) != Some(false))
        });
        let tried: Sink = std::mem::replace(self.sink, kept);
        // A limit, or an item that was first resolved on the way, is reported only this once.
        let outside = |span: Span| {
            span.file != expr.span.file || span.start < expr.span.start || span.end > expr.span.end
        };
        let exhausted = self.is_exhausted();
        for report in tried
            .reports
            .into_iter()
            .filter(|report| outside(report.span) || exhausted)
        {
            self.sink.error(report.span, report.message).help = report.help;
        }
        found
    }

    fn written(
        &mut self,
        tests: &[&AttributeTest],
        kind: Option<AttributeKind>,
        expr: &Expr,
    ) -> Option<Literal> {
        let fixed = tests.iter().find_map(|test| match test {
            AttributeTest::Typed(TypeTest::Integer(Some(width), None)) => {
                Some(Term::Integer(*width, Signedness::Signless))
            }
            AttributeTest::Typed(test) => facts::only_type(self.world, test, &[]),
            _ => None,
        });
        let (float, integer) = match fixed {
            Some(float @ Term::Float(_)) => (Some(float), None),
            Some(integer @ (Term::Integer(..) | Term::Index)) => (None, Some(integer)),
            _ => (None, None),
        };
        let as_float = |value| {
            Literal::Float(
                f64::to_bits(value),
                Boxed::new(float.clone().unwrap_or(Scalar::F64.term())),
            )
        };
        Some(match &expr.kind {
            ExprKind::Float(value) => as_float(*value),
            ExprKind::Integer(value) if kind == Some(AttributeKind::Float) => {
                as_float(*value as f64)
            }
            ExprKind::Integer(_) => {
                let term = integer.unwrap_or(Term::Integer(64, Signedness::Signless));
                Literal::Integer(self.fitting(expr, &term)?, Boxed::new(term))
            }
            ExprKind::String(text) => Literal::String(text.clone().into()),
            ExprKind::Symbol(name) => Literal::Symbol(name.clone().into()),
            ExprKind::EmptyDictionary => Literal::EmptyDictionary,
            ExprKind::List(members) => return self.list(tests, kind, members),
            ExprKind::Name(..) => return self.named_value(kind, expr),
            _ => return self.expected("a constant", expr),
        })
    }

    /// An integer that fits a type. A signless one reads as signed, as it does from MLIR's text.
    fn fitting(&mut self, expr: &Expr, term: &Term) -> Option<i128> {
        let (least, most) = range(term);
        match (&expr.kind, term) {
            (ExprKind::Integer(value), _) if !(least..=most).contains(value) => {
                self.expected(&format!("an integer from {least} to {most}"), expr)
            }
            (ExprKind::Integer(value), Term::Integer(2..127, Signedness::Signless))
                if *value > most >> 1 =>
            {
                Some(value - most - 1)
            }
            (ExprKind::Integer(value), _) => Some(*value),
            _ => self.expected("an integer", expr),
        }
    }

    fn list(
        &mut self,
        tests: &[&AttributeTest],
        kind: Option<AttributeKind>,
        members: &[Expr],
    ) -> Option<Literal> {
        if let Some(AttributeKind::DenseArray(element)) = kind {
            let width = match element {
                Scalar::Integer(width) => Some(width),
                Scalar::F32 | Scalar::F64 => None,
            };
            let values = self.each(members, |this, _, member| match (width, member.word()) {
                (Some(1), Some(word @ ("true" | "false"))) => Some((word == "true").into()),
                (Some(1), _) => this.expected("`true` or `false`", member),
                (Some(width), _) => this
                    .fitting(member, &Term::Integer(width, Signedness::Signless))
                    .map(|value| value as i64),
                (None, _) => {
                    this.expected("`[]`, the only constant of a dense array of floats", member)
                }
            });
            return Some(Literal::DenseArray(element, values?.into()));
        }
        let member_test = tests.iter().find_map(|test| match test {
            AttributeTest::Members(test) => Some(&**test),
            _ => None,
        });
        self.each(members, |this, _, member| {
            this.literal(member_test.unwrap_or(&AttributeTest::Any), member)
        })
        .map(|members| Literal::Array(members.into()))
    }

    fn named_value(&mut self, kind: Option<AttributeKind>, expr: &Expr) -> Option<Literal> {
        let ExprKind::Name(path, _) = &expr.kind else {
            return None;
        };
        let item = self.world.peek(Namespace::Constraint, path);
        match (expr.word(), kind) {
            (Some(word @ ("true" | "false")), _) => Some(Literal::Integer(
                (word == "true").into(),
                Boxed::Static(&BOOL),
            )),
            (Some("unit"), _) => Some(Literal::Unit),
            (Some("none"), _) => {
                self.sink
                    .error(expr.span, "`none` is not a value")
                    .help("an attribute that may be absent is `Optional<C>`, with no default");
                None
            }
            (_, Some(AttributeKind::String)) => self.expected("a string in quotes", expr),
            (_, Some(AttributeKind::Bool)) => self.expected("`true` or `false`", expr),
            (_, Some(AttributeKind::Integer | AttributeKind::Float)) => {
                self.expected("a number", expr)
            }
            (_, Some(AttributeKind::Symbol | AttributeKind::FlatSymbol)) => {
                self.expected("a symbol such as `@name`", expr)
            }
            _ => match item.filter(|id| matches!(self.world.item(*id).kind, ItemKind::Attribute)) {
                Some(id) => self.of_attribute(id, expr),
                None => self
                    .fixed_type(expr)
                    .map(|ty| Literal::Type(Boxed::new(ty))),
            },
        }
    }

    /// `Name<arguments>`, or for an attribute with one parameter, the argument alone.
    fn of_attribute(&mut self, id: Id, expr: &Expr) -> Option<Literal> {
        let arguments = match &expr.kind {
            ExprKind::Name(path, arguments)
                if self.world.peek(Namespace::Constraint, path) == Some(id) =>
            {
                arguments.as_slice()
            }
            _ => match self.parameters(id, 0, expr.span)? {
                // One that holds only its own kind would take the same argument for ever.
                [only] if !matches!(only.constraint.repr, crate::model::Repr::Dialect(_)) => {
                    std::slice::from_ref(expr)
                }
                _ => return self.expected(&format!("`{}<...>`", self.world.item(id).name), expr),
            },
        };
        let values = self.arguments(
            id,
            arguments,
            expr.span,
            |this, parameter, argument| this.value(parameter, argument).map(Some),
            |default| default,
        )?;
        Some(Literal::Dialect(self.world.link(id), values.into()))
    }

    fn case(&mut self, id: Id, expr: &Expr) -> Option<Literal> {
        let model = &crate::check::items::enums::enumeration(self.world, self.sink, id)?.model;
        let parts = match &expr.kind {
            ExprKind::Or(parts) if model.separator.is_some() => parts.as_slice(),
            _ => std::slice::from_ref(expr),
        };
        let bits = self.each(parts, |this, _, part| this.one_case(model, part))?;
        Some(Literal::Integer(
            bits.into_iter().fold(0, |all, bits| all | bits).into(),
            Boxed::new(Term::Integer(model.width, Signedness::Signless)),
        ))
    }

    fn one_case(&mut self, model: &Enum, expr: &Expr) -> Option<u64> {
        let name = &model.item.rust_name;
        let (written, is_name) = match &expr.kind {
            ExprKind::Name(path, arguments) if arguments.is_empty() => (
                &path.name.text,
                path.dialect
                    .as_ref()
                    .is_none_or(|owner| owner.text == *name),
            ),
            ExprKind::String(text) => (text, false),
            ExprKind::Integer(0) if model.separator.is_some() => return Some(0),
            _ => return self.expected(&format!("a case of `{name}`"), expr),
        };
        if let Some(case) = model
            .cases
            .iter()
            .find(|case| is_name && case.name == *written)
        {
            return Some(case.value);
        }
        let report = self
            .sink
            .error(expr.span, format!("`{name}` has no case `{expr}`"));
        let last = written.rsplit("::").next().unwrap_or(written);
        if let Some(case) = model
            .cases
            .iter()
            .find(|case| case.keyword == last || case.name == last)
        {
            report.help(format!("did you mean `{}`?", case.name));
        } else {
            let names = model.cases.iter().map(|case| case.name.as_str());
            let listed: Vec<_> = names.clone().take(12).collect();
            let more = if model.cases.len() > listed.len() {
                " and more"
            } else {
                ""
            };
            report
                .suggest(written, names)
                .or_help(format!("its cases are `{}`{more}", listed.join("`, `")));
        }
        None
    }
}
