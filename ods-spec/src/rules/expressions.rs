//! Resolves the types, numbers and conditions of a rule.
//!
//! A rule's variables are put in a scope as if they were the fields of an op, so that a rule can say
//! all that `require` can.

use ods_program::{Number, NumberOperator, Operator, Query};

use super::builder::{RuleBuilder, Slot, Variable};
use super::types::{Class, Linear, Slots};
use crate::check::resolver::Resolver;
use crate::check::scope::{OwnerKind, Scope};
use crate::check::terms::numbers::is_number;
use crate::model::{
    Arity, AttributeConstraint, AttributeField, AttributeKind, AttributeTest, Boxed, Field,
    FieldName, List, Place, Repr, RuleHookKind, Term, TypeConstraint, TypeTest, ValueField,
    VariableKind,
};
use crate::syntax::ast::{Expr, ExprKind, Item, ItemKind, Name};

/// The numbers that have names.
pub(crate) const NAMED_NUMBERS: [(&str, Number); 7] = [
    ("true", Number::Integer(1)),
    ("false", Number::Integer(0)),
    ("signed_min", Number::SignedMin),
    ("signed_max", Number::SignedMax),
    ("infinity", Number::Float(f64::INFINITY.to_bits())),
    (
        "negative_infinity",
        Number::Float(f64::NEG_INFINITY.to_bits()),
    ),
    ("nan", Number::Float(f64::NAN.to_bits())),
];

/// Whether the expression has a variable or a `_`.
pub(super) fn has_holes(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Variable(_))
        || expr.word() == Some("_")
        || expr.parts().iter().any(has_holes)
}

pub(super) fn variables_in<'e>(expr: &'e Expr, found: &mut Vec<&'e Name>) {
    match &expr.kind {
        ExprKind::Variable(name) if found.iter().all(|known| known.text != name.text) => {
            found.push(name)
        }
        _ => expr
            .parts()
            .iter()
            .for_each(|part| variables_in(part, found)),
    }
}

fn attribute_of(test: AttributeTest, repr: Repr) -> AttributeField {
    AttributeField {
        name: FieldName {
            text: "the attribute".into(),
            ..FieldName::default()
        },
        constraint: AttributeConstraint {
            test,
            description: "any attribute".into(),
            storage: AttributeTest::Any,
            repr,
        },
        optional: false,
        default: None,
        place: Place::Property,
    }
}

/// Stands for an attribute that no spec declares.
pub(super) fn any_attribute() -> AttributeField {
    attribute_of(AttributeTest::Any, Repr::Attribute)
}

/// The queries that give the fields of a term.
pub(super) fn bindings(slots: &Slots) -> List<(Field, usize)> {
    slots
        .iter()
        .filter_map(|(field, slot)| Some((*field, slot.query?)))
        .collect()
}

impl<'w> RuleBuilder<'_, 'w> {
    /// The variable that an expression is, or that stands for the call that it is.
    pub fn as_variable(&mut self, expr: &Expr) -> Option<Option<Variable>> {
        match self.lift_calls(expr)?.kind {
            ExprKind::Variable(name)
                if self.locals.iter().all(|(local, _)| local.text != name.text) =>
            {
                self.variable(&name).map(Some)
            }
            _ => Some(None),
        }
    }

    /// Puts a variable in place of each call that only a rule can make.
    fn lift_calls(&mut self, expr: &Expr) -> Option<Expr> {
        let mut lifted = expr.clone();
        match &expr.kind {
            ExprKind::Call(name, arguments)
                if matches!(&*name.text, "uses" | "is_constant")
                    || self.rules.functions.contains_key(&name.text) =>
            {
                let text = Name {
                    text: expr.to_string(),
                    span: expr.span,
                };
                if self.find(&text.text).is_none() {
                    let variable = self.call(name, arguments)?;
                    self.variables.push((text.clone(), variable));
                }
                self.solver.has_assumed = true;
                lifted.kind = ExprKind::Variable(text);
            }
            _ => {
                for part in lifted.parts_mut() {
                    *part = self.lift_calls(part)?;
                }
            }
        }
        Some(lifted)
    }

    pub fn call(&mut self, name: &Name, arguments: &[Expr]) -> Option<Variable> {
        let (hook, parameters, result) = match name.text.as_str() {
            "uses" => (
                None,
                vec![("value".to_owned(), VariableKind::Value)],
                VariableKind::Integer,
            ),
            "is_constant" => (
                None,
                vec![("value".to_owned(), VariableKind::Value)],
                VariableKind::Bool,
            ),
            _ => {
                let index = (*self.rules.functions.get(&name.text)?)?;
                let hook = &self.rules.hooks[index].1;
                let RuleHookKind::Function(result) = hook.kind else {
                    return None;
                };
                (Some(index), hook.parameters.clone(), result)
            }
        };
        if arguments.len() != parameters.len() {
            let names = Vec::from_iter(parameters.iter().map(|(name, _)| format!("${name}")));
            return self.refuse(
                name.span,
                format!("`{name}` has the wrong number of arguments"),
                format!("write `{name}({})`", names.join(", ")),
            );
        }
        // A function sees the IR as it is, also in a conversion.
        let in_result = std::mem::take(&mut self.in_result);
        let answers = arguments
            .iter()
            .zip(&parameters)
            .map(|(argument, (_, kind))| self.argument(argument, *kind));
        let answers: Option<Vec<_>> = answers.collect();
        self.in_result = in_result;
        let query = match (hook, answers?) {
            (Some(hook), answers) => Query::Call(hook, answers.into()),
            (None, answers) if result == VariableKind::Bool => Query::IsConstant(answers[0]),
            (None, answers) => Query::Uses(answers[0]),
        };
        let (query, class) = (self.query(query), self.solver.any());
        Some(Variable::new(result, query, Some(class)))
    }

    fn argument(&mut self, expr: &Expr, wanted: VariableKind) -> Option<usize> {
        use VariableKind::{Attribute, Integer, OptionalAttribute, Type, Value};
        match (self.as_variable(expr)?, wanted) {
            (Some(given), _) if given.is_part => self.refuse(
                expr.span,
                format!("`{expr}` is a part of a value, and does not exist yet"),
                "name the whole value with `@`",
            ),
            (Some(given), _)
                if given.kind == wanted
                    || (given.kind, wanted) == (Attribute, OptionalAttribute) =>
            {
                Some(given.query)
            }
            (
                Some(Variable {
                    value: Some(value), ..
                }),
                Value,
            ) => Some(value),
            (_, Integer) => Some(self.count(expr)?.0),
            (_, Type) => Some(self.types(expr)?.0),
            (None, Attribute | OptionalAttribute) => {
                let literal = self.resolver(expr.span).value(&any_attribute(), expr)?;
                Some(self.query(Query::Literal(literal)))
            }
            _ => self.resolver(expr.span).expected(wanted.noun(), expr),
        }
    }

    /// The types of a value or of a type variable: in a conversion's result, what they convert to.
    pub fn as_built(&mut self, types: usize, class: Option<Class>) -> Slot {
        match self.conversion.filter(|_| self.in_result) {
            Some(rules) => Slot {
                query: Some(self.query(Query::Converted(types))),
                class: class.map(|class| self.solver.converted(rules, class)),
                number: None,
            },
            None => Slot {
                query: Some(types),
                class,
                number: None,
            },
        }
    }

    /// A scope whose fields are the variables of the expression.
    fn scope_of(&mut self, expr: &Expr) -> Option<(Scope<'w>, Slots)> {
        let item = Item::new(
            ItemKind::Op,
            Name {
                text: "rule".into(),
                span: expr.span,
            },
            String::new(),
        );
        let (mut scope, mut slots, mut names) = (
            Scope::new(self.rules.world, OwnerKind::Op, &item),
            Slots::new(),
            Vec::new(),
        );
        variables_in(expr, &mut names);
        for name in names {
            let (declared, slot) = self.as_field(name)?;
            let text = FieldName {
                text: name.text.clone(),
                rust: name.text.clone(),
                ..FieldName::default()
            };
            let field = match declared {
                Ok(arity) => {
                    let constraint = TypeConstraint {
                        test: TypeTest::Any,
                        description: "any type".into(),
                    };
                    scope.op.operands.push(ValueField {
                        name: text,
                        arity,
                        constraint,
                    });
                    Field::Operand(scope.op.operands.len() - 1)
                }
                Err(attribute) => {
                    scope.op.attributes.push(AttributeField {
                        name: text,
                        ..attribute
                    });
                    Field::Attribute(scope.op.attributes.len() - 1)
                }
            };
            scope.op.fields.push(field);
            scope.names.push((name.clone(), field));
            slots.insert(field, slot);
        }
        Some((scope, slots))
    }

    /// A variable as an operand of some arity, or else as an attribute.
    fn as_field(&mut self, name: &Name) -> Option<(Result<Arity, AttributeField>, Slot)> {
        if let Some((_, pieces)) = self
            .locals
            .iter()
            .find(|(local, _)| local.text == name.text)
            .cloned()
        {
            self.derive();
            let Some(types) = self.types_of(&pieces) else {
                return self.refuse(
                    name.span,
                    format!("the type of `${name}` is not known here"),
                    "state it with `as`",
                );
            };
            let class = pieces
                .first()
                .filter(|_| pieces.len() == 1)
                .and_then(|piece| piece.class);
            let arity = if class.is_some() {
                Arity::Single
            } else {
                Arity::Variadic
            };
            return Some((
                Ok(arity),
                Slot {
                    query: Some(types),
                    class,
                    number: None,
                },
            ));
        }
        let variable = self.variable(name)?;
        let data = Slot {
            query: Some(variable.query),
            class: variable.class,
            number: variable.number,
        };
        Some(match variable.kind {
            VariableKind::Value | VariableKind::Values => {
                let types = self.query(Query::TypeOf(variable.query));
                let arity = if variable.kind == VariableKind::Value {
                    Arity::Single
                } else {
                    Arity::Variadic
                };
                (Ok(arity), self.as_built(types, variable.class))
            }
            VariableKind::Type => (
                Err(attribute_of(AttributeTest::Type(TypeTest::Any), Repr::Type)),
                self.as_built(variable.query, variable.class),
            ),
            VariableKind::Integer | VariableKind::Attribute | VariableKind::OptionalAttribute => {
                let number =
                    || attribute_of(AttributeTest::Kind(AttributeKind::Integer), Repr::Attribute);
                (Err(variable.field.unwrap_or_else(number)), data)
            }
            VariableKind::Bool | VariableKind::Region | VariableKind::Blocks => {
                return self.refuse(
                    name.span,
                    format!("`${name}` is {}", variable.kind.noun()),
                    "a type or a number is needed here",
                );
            }
        })
    }

    fn resolve<T>(
        &mut self,
        expr: &Expr,
        resolve: impl FnOnce(&mut Resolver<'_>, &Expr) -> Option<T>,
    ) -> Option<(T, Slots)> {
        let expr = self.lift_calls(expr)?;
        let (scope, slots) = self.scope_of(&expr)?;
        Some((
            resolve(&mut scope.resolver(self.sink, expr.span), &expr)?,
            slots,
        ))
    }

    /// The query for some types, with their class if they are one, and their number if that is known.
    pub fn types(&mut self, expr: &Expr) -> Option<(usize, Option<Class>, Option<usize>)> {
        let (types, slots) = self.resolve(expr, |resolver, expr| resolver.side(expr))?;
        if types.is_open() {
            return self
                .resolver(expr.span)
                .expected("a list of known length, with no `...`", expr);
        }
        let count = match &types.term {
            Term::List(members, _) if slots.values().all(|slot| slot.class.is_some()) => {
                let is_one = |term: &Term| {
                    !matches!(
                        term,
                        Term::List(..)
                            | Term::Repeat(..)
                            | Term::Until(..)
                            | Term::Inputs(_)
                            | Term::Outputs(_)
                    )
                };
                members.iter().all(is_one).then_some(members.len())
            }
            _ => (!types.many).then_some(1),
        };
        let class = (!types.many).then(|| {
            self.solver
                .stated(&types.term, &slots, &format!("`{expr}`"))
        });
        Some((self.types_query(types.term, &slots), class, count))
    }

    pub fn types_query(&mut self, term: Term, slots: &Slots) -> usize {
        match &term {
            Term::TypeOf(field) if field.values().is_some() => slots[field].query,
            _ => None,
        }
        .unwrap_or_else(|| self.query(Query::Types(term, bindings(slots))))
    }

    /// The query for a number, with what is known of it.
    pub fn count(&mut self, expr: &Expr) -> Option<(usize, Option<Linear>)> {
        let (count, slots) = self.resolve(expr, |resolver, expr| resolver.count(expr))?;
        let number = self.solver.linear(&count, &slots);
        Some((self.query(Query::Count(count, bindings(&slots))), number))
    }

    /// What follows `const`, for a value whose type is `class`.
    pub fn number(&mut self, expr: &Expr, class: Class) -> Option<Number> {
        let mut combine = |operator, parts: &[Expr]| {
            let parts = parts
                .iter()
                .map(|part| self.number(part, class))
                .collect::<Option<Vec<_>>>()?;
            parts
                .into_iter()
                .reduce(|left, right| Number::Binary(Boxed::new(left), operator, Boxed::new(right)))
        };
        let number = match &expr.kind {
            ExprKind::Integer(value) => Number::Integer(*value),
            ExprKind::Float(value) => Number::Float(value.to_bits()),
            ExprKind::And(parts) => combine(NumberOperator::And, parts)?,
            ExprKind::Or(parts) => combine(NumberOperator::Or, parts)?,
            ExprKind::Call(name, parts) if name.text == "xor" && parts.len() > 1 => {
                combine(NumberOperator::Xor, parts)?
            }
            ExprKind::Arithmetic(Operator::Add, parts) => combine(NumberOperator::Add, parts)?,
            ExprKind::Arithmetic(Operator::Subtract, parts) => {
                combine(NumberOperator::Subtract, parts)?
            }
            ExprKind::Arithmetic(Operator::Multiply, parts) => {
                combine(NumberOperator::Multiply, parts)?
            }
            ExprKind::Arithmetic(Operator::Divide, parts) => {
                combine(NumberOperator::Divide, parts)?
            }
            ExprKind::Not(inner) => Number::Binary(
                Boxed::new(self.number(inner, class)?),
                NumberOperator::Xor,
                Boxed::new(Number::Integer(-1)),
            ),
            ExprKind::Name(..) => {
                let Some((_, number)) = NAMED_NUMBERS
                    .into_iter()
                    .find(|(word, _)| expr.word() == Some(word))
                else {
                    self.sink
                        .error(expr.span, format!("expected a number, found `{expr}`"))
                        .suggest(&expr.to_string(), NAMED_NUMBERS.map(|(word, _)| word));
                    return None;
                };
                number
            }
            _ => match self.as_variable(expr)? {
                Some(Variable {
                    kind:
                        VariableKind::Attribute
                        | VariableKind::OptionalAttribute
                        | VariableKind::Integer,
                    query,
                    value,
                    ..
                }) => {
                    self.solver.has_assumed |= value.is_none();
                    Number::Query(query)
                }
                Some(other) => {
                    let help = format!("a pattern binds a constant with `const {expr}`");
                    return self.refuse(
                        expr.span,
                        format!("`{expr}` is {}, and not a constant", other.kind.noun()),
                        help,
                    );
                }
                None => {
                    self.solver.has_assumed = true;
                    Number::Query(self.count(expr)?.0)
                }
            },
        };
        match number {
            Number::Float(_) => self
                .solver
                .restrict_to_fractions(class, &format!("the type of `{expr}`")),
            Number::Integer(value) => self.solver.has_assumed |= value.unsigned_abs() > 1,
            Number::Query(_) | Number::SignedMin | Number::SignedMax | Number::Binary(..) => {}
        }
        Some(number)
    }

    pub fn is_number(&mut self, expr: &Expr) -> Option<bool> {
        let expr = self.lift_calls(expr)?;
        Some(is_number(&self.scope_of(&expr)?.0, &expr))
    }
}
