//! Resolves terms, which are types worked out from an op, and numbers.
//!
//! Invariant: a term knows whether it is one type or a list, and a list of open length stands only
//! as a whole side of an equation.

pub(crate) mod conditions;
pub(crate) mod equations;
pub(crate) mod numbers;
mod sizes;
pub(crate) mod walk;

use super::constraints::Meaning;
use super::constraints::builtin::shaped_container;
use super::facts;
use super::resolver::Resolver;
use super::scope::Scope;
use crate::model::{
    Argument, AttributeKind, AttributeTest, Boxed, Container, Count, Field, Repr, Term,
};
use crate::resolve::specs::{Id, Namespace};
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Name, Path};

/// The functions of terms, with their parameters.
const FUNCTIONS: &[(&str, &str)] = &[
    ("type", "$field"),
    ("element", "type"),
    ("element_or_self", "type"),
    ("with_element", "type, element"),
    ("inputs", "function"),
    ("outputs", "function"),
    ("yielded", "$region"),
    ("arguments", "$region"),
    ("until", "list, Constraint"),
    ("repeat", "list, count"),
    ("at", "list, positions"),
    ("tuple", "list"),
    ("members", "tuple"),
];

/// The functions of terms and of numbers, with their parameters.
pub(crate) fn functions() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
    FUNCTIONS.iter().chain(numbers::FUNCTIONS).copied()
}

/// A term, and whether it is a list.
#[derive(Clone)]
pub(crate) struct Types {
    pub term: Term,
    pub many: bool,
}

impl Types {
    fn one(term: Term) -> Option<Types> {
        Some(Types { term, many: false })
    }

    fn many(term: Term) -> Option<Types> {
        Some(Types { term, many: true })
    }

    /// Whether it ends in a type that repeats as often as needed.
    pub fn is_open(&self) -> bool {
        matches!(self.term, Term::List(_, Some(_)))
    }
}

impl<'a> Resolver<'a> {
    /// A whole side of an equation.
    pub fn side(&mut self, expr: &Expr) -> Option<Types> {
        if let Some(value) = self.abbreviated(expr) {
            return self.side(value);
        }
        self.descend(|this| match &expr.kind {
            ExprKind::Name(path, arguments) => match this.container(path, arguments) {
                Some(container) => this.shaped_type(container, &arguments[0], &arguments[1]),
                None => Types::one(this.named_type(path, arguments, expr)?),
            },
            ExprKind::Call(name, arguments) => this.call(name, arguments, expr),
            ExprKind::List(members) => this.type_list(members),
            ExprKind::Variable(name) => Types::one(this.held(name)?),
            ExprKind::And(_) => Types::one(this.only_type(expr)?),
            _ => this.expected("a type", expr),
        })
    }

    pub fn types(&mut self, expr: &Expr) -> Option<Types> {
        let types = self.side(expr)?;
        if types.is_open() {
            return self.expected("a list of known length, with no `...`", expr);
        }
        Some(types)
    }

    /// What a name from a `let Name = ...` stands for.
    fn abbreviated(&self, expr: &Expr) -> Option<&'a Expr> {
        let found = self.scope?.abbreviation(expr.word()?)?;
        found.is_used.set(true);
        Some(&found.value)
    }

    /// The argument of a function that looks into types, where `$x` is short for `type($x)`.
    fn types_of(&mut self, expr: &Expr) -> Option<Types> {
        match &expr.kind {
            ExprKind::Variable(name) => match self.sound_field(name)? {
                (scope, Field::Attribute(index))
                    if scope.op.attributes[index].constraint.repr == Repr::Type =>
                {
                    self.types(expr)
                }
                _ => self.type_of(expr),
            },
            ExprKind::List(members) => {
                let members = self.descend(|this| {
                    this.each(members, |this, _, member| Some(this.types_of(member)?.term))
                });
                Types::many(Term::List(members?.into(), None))
            }
            _ => self.types(expr),
        }
    }

    fn one_type(&mut self, expr: &Expr) -> Option<Term> {
        let types = self.side(expr)?;
        if types.many {
            self.sink.error(
                expr.span,
                format!("`{expr}` is a list of types, but one type is needed here"),
            );
            return None;
        }
        Some(types.term)
    }

    /// A type that depends on no field.
    pub fn fixed_type(&mut self, expr: &Expr) -> Option<Term> {
        let term = self.one_type(expr)?;
        if facts::fields_read(&term).is_empty() {
            Some(term)
        } else {
            self.expected("a fixed type such as `Index`", expr)
        }
    }

    fn only_type(&mut self, expr: &Expr) -> Option<Term> {
        if let Some(text) = self.written_type(expr) {
            return Some(Term::Named(text.to_owned().into()));
        }
        let constraint = self.type_constraint(expr)?;
        let (mut types, mut numbers) = (Vec::new(), Vec::new());
        for carried in &constraint.carried {
            let steps = carried.steps.as_slice();
            match &carried.meaning {
                Meaning::Variable(index) => types.push((steps, self.source(*index, expr)?)),
                Meaning::Number(measure, number) => {
                    numbers.push((steps, measure, self.measured(measure, number)?))
                }
            }
        }
        let types = Vec::from_iter(types.iter().map(|(steps, term)| (*steps, term)));
        let numbers = Vec::from_iter(
            numbers
                .iter()
                .map(|(steps, measure, count)| (*steps, (*measure, count))),
        );
        let term = facts::only_sized_type(self.world, &constraint.test, &types, &numbers);
        if term.is_none() {
            self.sink
                .error(
                    expr.span,
                    format!("`{expr}` admits many types, but one is needed here"),
                )
                .help("write a type such as `I32` or `RankedTensor<[], I1>`, or `type($field)`");
        }
        term
    }

    /// The text in a `DialectType<"dialect.name">` or `DialectType<"dialect.name<...>">`.
    fn written_type<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        let ExprKind::Name(path, arguments) = &expr.kind else {
            return None;
        };
        let [
            Expr {
                kind: ExprKind::String(text),
                ..
            },
        ] = &arguments[..]
        else {
            return None;
        };
        let name = text
            .split_once('<')
            .filter(|_| text.ends_with('>'))
            .map_or(&**text, |(name, _)| name);
        let is_builtin = path.name.text == "DialectType"
            && self.world.peek(Namespace::Constraint, path).is_none();
        (is_builtin && name.contains('.') && crate::resolve::names::is_bare_word(name))
            .then_some(text)
    }

    /// What a type variable stands for.
    fn source(&mut self, variable: usize, expr: &Expr) -> Option<Term> {
        let scope = self.scope?;
        let variable = &scope.variables[variable];
        if variable.sources.is_empty() && !scope.incomplete && scope.broken.is_empty() {
            self.sink
                .error(
                    expr.span,
                    format!(
                        "`{}` is not known here, since no single field has it",
                        variable.name
                    ),
                )
                .help("write `type($field)`");
        }
        variable.sources.first().cloned()
    }

    fn named_type(&mut self, path: &Path, arguments: &[Expr], expr: &Expr) -> Option<Term> {
        if let Some((scope, word)) = self.scope.zip(expr.word()) {
            if let Some((index, _)) = scope.variable(word) {
                return self.source(index, expr);
            }
            if scope.find_field(word).is_some()
                && self.world.peek(Namespace::Constraint, path).is_none()
            {
                self.sink
                    .error(
                        expr.span,
                        format!("expected a type, found the field `{word}`"),
                    )
                    .help(format!("write `type(${word})`"));
                return None;
            }
        }
        let name = path.name.text.as_str();
        match (
            self.world.find(self.sink, Namespace::Constraint, path)?,
            arguments,
        ) {
            (Some(id), ..) if matches!(self.world.item(id).kind, ItemKind::Type) => {
                self.dialect_type(id, arguments, expr)
            }

            (None, [element]) if name == "Complex" => {
                Some(Term::Complex(Boxed::new(self.one_type(element)?)))
            }
            (None, [element]) if name == "UnrankedTensorOf" => {
                Some(Term::UnrankedTensor(Boxed::new(self.one_type(element)?)))
            }
            _ => self.only_type(expr),
        }
    }

    fn dialect_type(&mut self, id: Id, arguments: &[Expr], expr: &Expr) -> Option<Term> {
        let arguments = self.arguments(
            id,
            arguments,
            expr.span,
            |this, parameter, argument| match &parameter.constraint.test {
                AttributeTest::Type(test) => {
                    let term = this.one_type(argument)?;
                    if facts::accepts(test, &term) == Some(false) {
                        return this.expected(&parameter.constraint.description, argument);
                    }
                    Some(Argument::Type(term))
                }
                _ => match &parameter.constraint.repr {
                    Repr::Integer(ty) if this.is_computed(argument) => {
                        Some(Argument::Number(this.count(argument)?, ty.clone()))
                    }
                    _ => this.value(parameter, argument).map(Argument::Literal),
                },
            },
            |default| default.map_or(Argument::Absent, Argument::Literal),
        )?;
        Some(Term::Dialect(self.world.link(id), arguments.into()))
    }

    /// What `RankedTensor`, `Vector` or `MemRef` builds, unless a spec has an item of that name.
    fn container(&self, path: &Path, arguments: &[Expr]) -> Option<Container> {
        let is_builtin = self.world.peek(Namespace::Constraint, path).is_none()
            && path
                .dialect
                .as_ref()
                .is_none_or(|dialect| dialect.text == "builtin");
        shaped_container(&path.name.text).filter(|_| is_builtin && arguments.len() == 2)
    }

    fn shaped_type(&mut self, container: Container, shape: &Expr, element: &Expr) -> Option<Types> {
        let is_list = |this: &mut Self, size: &Expr| {
            this.is_computed(size) && this.numbers(size).is_some_and(|size| size.many)
        };
        let sizes = match &shape.kind {
            ExprKind::List(sizes) if sizes.iter().any(|size| is_list(self, size)) => None,
            ExprKind::List(_) => Some(self.dimensions(container, shape, Count::Fixed, Self::count)),
            _ if self.is_computed(shape) => None,
            _ => return self.expected("a shape such as `[2, 4]`", shape),
        };
        let Types { term, many } = self.types(element)?;
        let term = match sizes {
            Some(sizes) if !many => Term::Shaped(container, sizes?.into(), Boxed::new(term)),
            Some(None) => return None,
            _ => Term::ShapedBy(container, self.list_of_numbers(shape)?, Boxed::new(term)),
        };
        Some(Types { term, many })
    }

    fn type_list(&mut self, members: &[Expr]) -> Option<Types> {
        let (members, rest) = match members {
            [
                members @ ..,
                Expr {
                    kind: ExprKind::Rest(rest),
                    ..
                },
            ] => (members, Some(rest)),
            _ => (members, None),
        };
        let members = self.each(members, |this, _, member| match member.kind {
            ExprKind::Rest(_) => {
                this.expected("a type, as only the last member can repeat", member)
            }
            _ => Some(this.types(member)?.term),
        });
        let rest = match rest {
            Some(rest) => Some(Boxed::new(self.one_type(rest)?)),
            None => None,
        };
        Types::many(Term::List(members?.into(), rest))
    }

    /// The field that `$name` means, unless its declaration had an error.
    fn sound_field(&mut self, name: &Name) -> Option<(&'a Scope<'a>, Field)> {
        let Some(scope) = self.scope else {
            self.sink.error(
                name.span,
                format!("`${name}` means nothing outside an op, type or attribute"),
            );
            return None;
        };
        scope
            .field(self.sink, name)
            .filter(|field| !scope.is_broken(*field))
            .map(|field| (scope, field))
    }

    fn field_argument(&mut self, expr: &Expr) -> Option<(&'a Scope<'a>, Field)> {
        match (&expr.kind, expr.word()) {
            (ExprKind::Variable(name), _) => self.sound_field(name),
            (_, Some(word))
                if self
                    .scope
                    .is_some_and(|scope| scope.find_field(word).is_some()) =>
            {
                self.expected(&format!("`${word}`"), expr)
            }
            _ => self.expected("a field such as `$x`", expr),
        }
    }

    fn held(&mut self, name: &Name) -> Option<Term> {
        match self.sound_field(name)? {
            (scope, Field::Attribute(index))
                if scope.op.attributes[index].constraint.repr == Repr::Type =>
            {
                Some(Term::Held(index))
            }
            (_, field) => {
                let ours = if matches!(field, Field::Region(_) | Field::Successor(_)) {
                    "yielded"
                } else {
                    "type"
                };
                let report = self
                    .sink
                    .error(name.span, format!("`${name}` is not a type"));
                if !matches!(field, Field::Successor(_)) {
                    report.help(format!("did you mean `{ours}(${name})`?"));
                }
                None
            }
        }
    }

    fn type_of(&mut self, argument: &Expr) -> Option<Types> {
        if let Some((scope, word @ ("operands" | "results"))) = self.scope.zip(argument.word()) {
            let fields = scope.op.fields.iter().filter(|field| {
                matches!(
                    (word, field),
                    ("operands", Field::Operand(_)) | ("results", Field::Result(_))
                )
            });
            return match fields.collect::<Vec<_>>().as_slice() {
                [only] => Some(Types {
                    term: Term::TypeOf(**only),
                    many: !scope.is_single(**only),
                }),
                all => Types::many(Term::List(
                    all.iter().map(|field| Term::TypeOf(**field)).collect(),
                    None,
                )),
            };
        }
        let (scope, field) = self.field_argument(argument)?;
        let help = match field {
            Field::Region(_) => format!("write `yielded({argument})` or `arguments({argument})`"),
            Field::Successor(_) => "name the operand that it is given".to_owned(),
            Field::Attribute(index) => {
                use AttributeKind::{Bool, DenseElements, Elements, Float, Integer};
                let constraint = &scope.op.attributes[index].constraint;
                match facts::kind_of(&constraint.test) {
                    _ if constraint.repr == Repr::Type => {
                        format!("the type that it holds is `{argument}`")
                    }
                    None | Some(Bool | Integer | Float | DenseElements | Elements) => {
                        return Types::one(Term::TypeOf(field));
                    }
                    _ => "integers, floats, elements and a `TypedAttr` have one".to_owned(),
                }
            }
            _ => {
                return Some(Types {
                    term: Term::TypeOf(field),
                    many: !scope.is_single(field),
                });
            }
        };
        self.sink
            .error(argument.span, format!("`{argument}` has no type"))
            .help(help);
        None
    }

    fn region(&mut self, argument: &Expr) -> Option<usize> {
        match self.field_argument(argument)? {
            (scope, field @ Field::Region(index))
                if !scope.op.regions[index].variadic || scope.narrowed.contains(&field) =>
            {
                Some(index)
            }
            _ => self.expected("a single region", argument),
        }
    }

    /// A term that may be a function type.
    fn function(&mut self, argument: &Expr) -> Option<Boxed<Term>> {
        let term = self.one_type(argument)?;
        if facts::accepts(&crate::model::TypeTest::Function, &term) == Some(false) {
            return self.expected("a function type", argument);
        }
        Some(Boxed::new(term))
    }

    fn call(&mut self, name: &Name, arguments: &[Expr], expr: &Expr) -> Option<Types> {
        match (name.text.as_str(), arguments) {
            ("type", [field]) => self.type_of(field),
            ("element", [of]) => self.types_of(of).map(|of| Types {
                term: Term::Element(Boxed::new(of.term)),
                ..of
            }),
            ("element_or_self", [of]) => self.types_of(of).map(|of| Types {
                term: Term::ElementOrSelf(Boxed::new(of.term)),
                ..of
            }),
            ("with_element", [of, element]) => {
                let (of, element) = (self.types_of(of), self.one_type(element)?);
                of.map(|of| Types {
                    term: Term::WithElement(Boxed::new(of.term), Boxed::new(element)),
                    ..of
                })
            }
            ("inputs", [function]) => Types::many(Term::Inputs(self.function(function)?)),
            ("outputs", [function]) => Types::many(Term::Outputs(self.function(function)?)),
            ("yielded", [region]) => Types::many(Term::Yielded(self.region(region)?)),
            ("arguments", [region]) => Types::many(Term::Arguments(self.region(region)?)),
            ("until", [list, stop]) => {
                let (list, stop) = (self.types(list), self.type_constraint(stop)?);
                self.refuse_variables(&stop.carried, "in the constraint of `until`")?;
                Types::many(Term::Until(Boxed::new(list?.term), Boxed::new(stop.test)))
            }
            ("repeat", [list, times]) => {
                let (list, count) = (self.types(list), self.count(times)?);
                if matches!(count, Count::Fixed(_)) {
                    self.integer(times, 0, crate::limits::MAX_EXPANSION as i64)?;
                }
                Types::many(Term::Repeat(Boxed::new(list?.term), count))
            }
            ("at", [list, positions]) => {
                let (list, positions) = (self.types_of(list), self.numbers(positions)?);
                Some(Types {
                    term: Term::At(Boxed::new(list?.term), positions.count),
                    many: positions.many,
                })
            }
            ("tuple", [list]) => Types::one(Term::Tuple(Boxed::new(self.types_of(list)?.term))),
            ("members", [tuple]) => {
                Types::many(Term::Members(Boxed::new(self.types_of(tuple)?.term)))
            }
            (called, _) if numbers::is_function(called) => self.expected("a type", expr),
            _ => self.refuse_call(name, expr),
        }
    }

    fn refuse_call<T>(&mut self, name: &Name, expr: &Expr) -> Option<T> {
        match functions().find(|(known, _)| *known == name.text) {
            Some((_, parameters)) => self
                .sink
                .error(
                    expr.span,
                    format!("`{name}` has the wrong number of arguments"),
                )
                .help(format!("write `{name}({parameters})`")),

            None if name.text.starts_with(char::is_uppercase) => self
                .sink
                .error(name.span, format!("unknown function `{name}`"))
                .help(format!(
                    "arguments of a type go in angle brackets: `{name}<...>`"
                )),
            None => {
                let known = Vec::from_iter(functions().map(|(known, _)| known));
                self.sink
                    .error(name.span, format!("unknown function `{name}`"))
                    .suggest(&name.text, known.iter().copied())
                    .or_help(format!("the functions are `{}`", known.join("`, `")))
            }
        };
        None
    }
}
