//! Resolves numbers, and lists of them.
//!
//! Invariant: it is known whether each is one number or a list, and one that is paired with a list
//! is marked to stand for each member.

use crate::check::facts::{self, Measure};
use crate::check::resolver::Resolver;
use crate::check::scope::{OwnerKind, Scope};
use crate::model::{
    AttributeKind, AttributeTest, Boxed, Count, Field, Function, List, Operator, Repr, Scalar, Term,
};
use crate::syntax::ast::{Expr, ExprKind, Name};

/// The functions that give numbers, with their parameters. So do `at` and `repeat` of numbers.
pub(super) const FUNCTIONS: &[(&str, &str)] = &[
    ("count", "$field"),
    ("rank", "type"),
    ("size", "type, position"),
    ("shape", "type"),
    ("max_shape", "type"),
    ("width", "type"),
    ("element_count", "type"),
    ("which", "type, Constraint, ..."),
    ("constant", "$operand"),
    ("min", "a, b"),
    ("max", "a, b"),
    ("known", "list"),
    ("count_dynamic", "list"),
    ("sum", "list"),
    ("product", "list"),
    ("range", "end"),
    ("without", "list, positions"),
    ("replace", "list, positions, members"),
    ("sorted", "list"),
    ("unique", "list"),
    ("default", "$attribute, otherwise"),
    ("broadcast", "shape, shape"),
];

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|(known, _)| *known == name)
}

/// A number, and whether it is a list.
#[derive(Clone)]
pub(crate) struct Numbers {
    pub count: Count,
    pub many: bool,
}

impl Numbers {
    fn new(count: Count, many: bool) -> Option<Self> {
        Some(Self { count, many })
    }

    /// The count, for a place where it is paired with a list if `many`.
    pub fn beside(self, many: bool) -> Count {
        match many && !self.many {
            true => Count::Each(Boxed::new(self.count)),
            false => self.count,
        }
    }
}

fn call<const N: usize>(function: Function, arguments: [Count; N], many: bool) -> Option<Numbers> {
    Numbers::new(Count::Call(function, arguments.into()), many)
}

/// Whether an attribute is a list of integers, or with `false` one integer. `None` if it is neither.
pub(crate) fn holds_integers(test: &AttributeTest) -> Option<bool> {
    // A rule about one of the choices says so with a `when`.
    if let AttributeTest::AnyOf(choices) = test {
        return choices.iter().find_map(holds_integers);
    }
    let of_integers = |test: &&AttributeTest| matches!(test, AttributeTest::Members(member) if facts::kind_of(member) == Some(AttributeKind::Integer));
    match facts::kind_of(test)? {
        AttributeKind::Integer => Some(false),
        AttributeKind::DenseArray(Scalar::Integer(_)) | AttributeKind::DenseElements => Some(true),
        AttributeKind::Array => facts::conjuncts(test)
            .iter()
            .any(of_integers)
            .then_some(true),
        _ => None,
    }
}

/// Whether the expression is a number or a list of them, and not a type.
pub(crate) fn is_number(scope: &Scope<'_>, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Integer(_)
        | ExprKind::Dynamic
        | ExprKind::Arithmetic(..)
        | ExprKind::Inside(..) => true,
        ExprKind::List(members) => members.iter().any(|member| is_number(scope, member)),
        ExprKind::Call(name, arguments) => match (name.text.as_str(), arguments.first()) {
            ("at" | "repeat", Some(list)) => is_number(scope, list),
            (called, _) => is_function(called),
        },
        ExprKind::Variable(name) => matches!(
            scope.find_field(&name.text),
            Some(Field::Attribute(index)) if holds_integers(&scope.op.attributes[index].constraint.test).is_some()
        ),
        _ => expr.word().is_some_and(|word| {
            scope.number(word).is_some()
                || scope.abbreviation(word).is_some_and(|one| one.is_number)
        }),
    }
}

impl Resolver<'_> {
    /// One number.
    pub fn count(&mut self, expr: &Expr) -> Option<Count> {
        let numbers = self.numbers(expr)?;
        match expr.kind {
            _ if !numbers.many => return Some(numbers.count),
            ExprKind::Variable(_) => self.refuse_field(expr),
            _ => {
                _ = self.sink.error(
                    expr.span,
                    format!("`{expr}` is a list of numbers, but one is needed here"),
                )
            }
        }
        None
    }

    pub(super) fn list_of_numbers(&mut self, expr: &Expr) -> Option<Count> {
        let numbers = self.argument(expr)?;
        if !numbers.many {
            self.sink
                .error(
                    expr.span,
                    format!("`{expr}` is one number, but a list is needed here"),
                )
                .help(format!("write `[{expr}]`"));
            return None;
        }
        Some(numbers.count)
    }

    /// What a constraint gives as a number of a type.
    pub fn measured(&mut self, measure: &Measure, expr: &Expr) -> Option<Count> {
        match measure {
            Measure::Shape => self.list_of_numbers(expr),
            _ => self.count(expr),
        }
    }

    /// One number or a list.
    pub fn numbers(&mut self, expr: &Expr) -> Option<Numbers> {
        if let Some(value) = self.abbreviated(expr) {
            return self.numbers(value);
        }
        self.descend(|this| match &expr.kind {
            ExprKind::Integer(_) => {
                Numbers::new(Count::Fixed(this.integer(expr, i64::MIN, i64::MAX)?), false)
            }
            ExprKind::Dynamic => Numbers::new(Count::Dynamic, false),
            ExprKind::Variable(name) => this.integers(name, &[], expr),
            ExprKind::Inside(whole, path) => match &whole.kind {
                ExprKind::Variable(name) => this.integers(name, path, expr),
                _ => this.expected("an attribute such as `$x`", whole),
            },
            ExprKind::List(members) => {
                let members = this.each(members, |this, _, member| {
                    Some(this.argument(member)?.count)
                });
                Numbers::new(Count::List(members?.into()), true)
            }
            ExprKind::Arithmetic(operator, sides) => this.combined(&sides[0], *operator, &sides[1]),
            ExprKind::Call(name, arguments) => this.of_types(name, arguments, expr),
            _ => Numbers::new(this.number_variable(expr)?, false),
        })
    }

    /// A number that another is computed from.
    fn argument(&mut self, expr: &Expr) -> Option<Numbers> {
        let numbers = self.numbers(expr)?;
        // A parser does not count the dictionary, so it could not compute with that.
        if numbers.count == Count::Dictionary {
            self.sink
                .error(expr.span, format!("`{expr}` can only be compared"));
            return None;
        }
        Some(numbers)
    }

    fn number_variable(&mut self, expr: &Expr) -> Option<Count> {
        let Some((scope, word)) = self.scope.zip(expr.word()) else {
            return self.expected("a number", expr);
        };
        let Some(index) = scope.number(word) else {
            if !scope.may_hide(word) {
                let report = self
                    .sink
                    .error(expr.span, format!("expected a number, found `{expr}`"));
                if scope.find_field(word).is_some() {
                    report.help(format!("did you mean `${word}`?"));
                } else if scope.variable(word).is_none()
                    && word.bytes().all(|byte| byte.is_ascii_uppercase())
                {
                    report.help(format!("declare a number with `let {word}: Integer;`"));
                }
            }
            return None;
        };
        let value = scope.numbers[index].value.clone();
        if value.is_none() && !scope.incomplete && scope.broken.is_empty() {
            self.sink
                .error(
                    expr.span,
                    format!("`{word}` is not known here, since no single field has it"),
                )
                .help(format!(
                    "let it stand alone in a constraint, as in `operand x: I<{word}>;`"
                ));
        }
        value
    }

    fn refuse_field(&mut self, expr: &Expr) {
        self.sink
            .error(expr.span, format!("`{expr}` is not an integer attribute"))
            .help(format!("the number of its members is `count({expr})`"));
    }

    /// `$name`, or `$name.a.b` with this path.
    fn integers(&mut self, name: &Name, path: &[Name], expr: &Expr) -> Option<Numbers> {
        let (scope, Field::Attribute(index)) = self.sound_field(name)? else {
            self.refuse_field(expr);
            return None;
        };
        let (mut constraint, mut steps) = (&scope.op.attributes[index].constraint, Vec::new());
        for step in path {
            let Repr::Dialect(item) = &constraint.repr else {
                self.sink.error(
                    step.span,
                    format!("`{step}` follows an attribute that has no parameters"),
                );
                return None;
            };
            let id = self.world.id_of(item.link);
            let parameters = self.parameters(id, 0, step.span)?;
            let Some(at) = parameters.iter().position(|one| one.name.text == step.text) else {
                let owner = &self.world.item(id).name;
                self.sink
                    .error(
                        step.span,
                        format!("attribute `{owner}` has no parameter `{step}`"),
                    )
                    .suggest(
                        &step.text,
                        parameters.iter().map(|one| one.name.text.as_str()),
                    );
                return None;
            };
            constraint = &parameters[at].constraint;
            steps.push(at);
        }
        match holds_integers(&constraint.test) {
            Some(false) if steps.is_empty() => Numbers::new(Count::Attribute(index), false),
            Some(many) => Numbers::new(Count::Integers(index, steps.into()), many),
            None if steps.is_empty() => {
                self.refuse_field(expr);
                None
            }
            None => self.expected("an integer or a list of them", expr),
        }
    }

    fn combined(&mut self, left: &Expr, operator: Operator, right: &Expr) -> Option<Numbers> {
        let (first, second) = (self.argument(left), self.argument(right)?);
        let first = first?;
        if matches!(operator, Operator::Divide | Operator::Remainder)
            && second.count == Count::Fixed(0)
        {
            self.sink.error(right.span, "this divides by zero");
            return None;
        }
        if let (Count::Fixed(left), Count::Fixed(right)) = (&first.count, &second.count)
            && let Some(value) = operator.apply(*left, *right)
        {
            return Numbers::new(Count::Fixed(value), false);
        }
        let many = first.many || second.many;
        let [first, second] = [first, second].map(|side| Boxed::new(side.beside(many)));
        Numbers::new(Count::Arithmetic(first, operator, second), many)
    }

    /// A call of a function that looks into types or fields, or else of one of lists.
    fn of_types(&mut self, name: &Name, arguments: &[Expr], expr: &Expr) -> Option<Numbers> {
        let mut types = |of| self.types_of(of).map(|of| (Boxed::new(of.term), of.many));
        match (name.text.as_str(), arguments) {
            ("count", [of]) => Numbers::new(self.members(of)?, false),
            ("rank", [of]) => types(of).and_then(|(of, many)| Numbers::new(Count::Rank(of), many)),
            ("width", [of]) => {
                types(of).and_then(|(of, many)| Numbers::new(Count::Width(of), many))
            }
            ("element_count", [of]) => call(Function::Product, [Count::Shape(types(of)?.0)], false),
            ("size", [of, positions]) => {
                let (of, positions) = (types(of), self.argument(positions)?);
                let (of, many) = of?;
                Numbers::new(
                    Count::Size(of, Boxed::new(positions.count)),
                    many || positions.many,
                )
            }
            ("which", [of, constraints @ ..]) if !constraints.is_empty() => {
                let (of, many) = types(of)?;
                let tests = self.each(constraints, |this, _, constraint| {
                    let constraint = this.type_constraint(constraint)?;
                    this.refuse_variables(&constraint.carried, "in a constraint of `which`")?;
                    Some(constraint.test)
                });
                Numbers::new(Count::Which(of, tests?.into()), many)
            }
            ("shape", [of]) if self.is_list_of_sizes(of) => {
                call(Function::Sizes, [self.list_of_numbers(of)?], true)
            }
            ("shape", [of]) => {
                Numbers::new(Count::Shape(Boxed::new(self.types_of(of)?.term)), true)
            }
            ("max_shape", [of]) => {
                Numbers::new(Count::MaxShape(Boxed::new(self.types_of(of)?.term)), true)
            }
            ("constant", [operand]) => match self.field_argument(operand)? {
                (scope, field @ Field::Operand(index)) if scope.is_single(field) => {
                    Numbers::new(Count::Constant(index), true)
                }
                _ => self.expected("a single operand", operand),
            },
            _ => self.of_lists(name, arguments, expr),
        }
    }

    /// Whether it is an attribute that lists integers and has no type, and so no shape, of its own.
    fn is_list_of_sizes(&self, expr: &Expr) -> bool {
        let (Some(scope), ExprKind::Variable(name)) = (self.scope, &expr.kind) else {
            return matches!(expr.kind, ExprKind::Inside(..));
        };
        matches!(
            scope.find_field(&name.text),
            Some(Field::Attribute(index)) if matches!(
                facts::kind_of(&scope.op.attributes[index].constraint.test),
                Some(AttributeKind::Array | AttributeKind::DenseArray(_))
            )
        )
    }

    fn of_lists(&mut self, name: &Name, arguments: &[Expr], expr: &Expr) -> Option<Numbers> {
        match (name.text.as_str(), arguments) {
            ("min", [left, right]) => self.combined(left, Operator::Min, right),
            ("max", [left, right]) => self.combined(left, Operator::Max, right),
            ("known", [list]) => call(Function::Known, [self.list_of_numbers(list)?], false),
            ("count_dynamic", [list]) => {
                call(Function::CountDynamic, [self.list_of_numbers(list)?], false)
            }
            ("sum", [list]) => call(Function::Sum, [self.list_of_numbers(list)?], false),
            ("product", [list]) => call(Function::Product, [self.list_of_numbers(list)?], false),
            ("sorted", [list]) => call(Function::Sorted, [self.list_of_numbers(list)?], true),
            ("unique", [list]) => call(Function::Unique, [self.list_of_numbers(list)?], true),
            ("range", [end]) => call(Function::Range, [Count::Fixed(0), self.count(end)?], true),
            ("range", [start, end]) => call(
                Function::Range,
                [self.count(start)?, self.count(end)?],
                true,
            ),
            ("broadcast", [left, right]) => call(
                Function::Broadcast,
                [self.list_of_numbers(left)?, self.list_of_numbers(right)?],
                true,
            ),
            ("repeat", [list, times]) => call(
                Function::Repeat,
                [self.argument(list)?.count, self.count(times)?],
                true,
            ),
            ("at", [list, positions]) => {
                let (list, positions) = (self.list_of_numbers(list)?, self.argument(positions)?);
                call(Function::At, [list, positions.count], positions.many)
            }
            ("without", [list, positions]) => call(
                Function::Without,
                [self.list_of_numbers(list)?, self.argument(positions)?.count],
                true,
            ),
            ("replace", [list, positions, members]) => {
                let (list, positions) = (self.list_of_numbers(list)?, self.argument(positions)?);
                let members = self.argument(members)?.beside(positions.many);
                call(Function::Replace, [list, positions.count, members], true)
            }
            ("default", [given, otherwise]) => {
                let given = self.argument(given)?;
                let otherwise = match given.many {
                    true => self.list_of_numbers(otherwise)?,
                    false => self.count(otherwise)?,
                };
                call(Function::Default, [given.count, otherwise], given.many)
            }
            (called, _)
                if !matches!(called, "at" | "repeat")
                    && super::FUNCTIONS.iter().any(|(known, _)| *known == called) =>
            {
                self.expected("a number", expr)
            }
            _ => self.refuse_call(name, expr),
        }
    }

    fn members(&mut self, of: &Expr) -> Option<Count> {
        let types = match (&of.kind, of.word()) {
            (_, Some("attr-dict"))
                if self.scope.is_some_and(|scope| scope.kind == OwnerKind::Op) =>
            {
                return Some(Count::Dictionary);
            }
            (_, Some("operands" | "results")) => self.type_of(of)?,
            (ExprKind::Variable(name), _) => {
                let (scope, field) = self.sound_field(name)?;
                if let Field::Attribute(index) = field
                    && !matches!(
                        facts::kind_of(&scope.op.attributes[index].constraint.test),
                        Some(
                            AttributeKind::Array
                                | AttributeKind::DenseArray(_)
                                | AttributeKind::DenseElements
                        )
                    )
                {
                    return self.expected("a field that has members", of);
                }
                return Some(Count::Members(field));
            }
            _ if self.scope.is_some_and(|scope| is_number(scope, of)) => {
                return Some(Count::Call(
                    Function::Length,
                    List::from([self.list_of_numbers(of)?]),
                ));
            }
            _ => self.types(of)?,
        };
        Some(match types.term {
            Term::TypeOf(field @ (Field::Operand(_) | Field::Result(_))) => Count::Members(field),
            term => Count::Types(Boxed::new(term)),
        })
    }
}
