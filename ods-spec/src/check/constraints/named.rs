//! Resolves a name in a constraint: a type variable, a hook, or an item of a spec.
//!
//! Invariant: a constraint with no parameters is resolved once, however often it is named.

use super::{Carried, Constraint, Meaning, builtin, inside};
use crate::check::facts::{Measure, Step};
use crate::check::hints;
use crate::check::resolver::Resolver;
use crate::check::world::World;
use crate::limits::TEXT_PER_PART;
use crate::model::{AttributeKind, AttributeTest, List, Repr, TypeTest};
use crate::resolve::arity::check_item_arity;
use crate::resolve::expand::Bindings;
use crate::resolve::names;
use crate::resolve::specs::{Id, Namespace};
use crate::sink::Sink;
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Path, Span};

/// A named constraint with no parameters, and how much of the limits each use of it takes.
pub(crate) struct Expansion {
    pub constraint: Constraint,
    parts: usize,
    height: usize,
}

impl Resolver<'_> {
    pub fn named(&mut self, path: &Path, arguments: &[Expr], span: Span) -> Option<Constraint> {
        if path.dialect.is_none() && arguments.is_empty() {
            if let Some((index, variable)) =
                self.scope.and_then(|scope| scope.variable(&path.name.text))
            {
                let mut constraint = variable.constraint.clone()?;
                self.spend(variable.parts, variable.height)?;
                constraint.carried.push(Carried {
                    meaning: Meaning::Variable(index),
                    steps: Vec::new(),
                    span,
                });
                return Some(constraint);
            }
            if let Some(declared) = self
                .scope
                .and_then(|scope| scope.declaration(&path.name.text))
            {
                self.sink
                    .error(span, format!("`{path}` is not a constraint"))
                    .label(declared.span, "declared here")
                    .help(format!("a number is a part of a type, as in `I<{path}>`; a term goes in a `require`"));
                return None;
            }
            if path.name.text == "hook" {
                return self.hook(span);
            }
        }
        let Some(id) = self.world.find(self.sink, Namespace::Constraint, path)? else {
            return self.builtin(path, arguments, span);
        };
        match &self.world.item(id).kind {
            _ if self.world.broken(id).get() => None,
            ItemKind::Constraint(body) => self.alias(id, body, arguments, span),
            ItemKind::Enum { .. } => self.of_enum(id, arguments, span),
            _ => self.of_parametric(id, arguments, span),
        }
    }

    fn hook(&mut self, span: Span) -> Option<Constraint> {
        let Some(item) = self.hook.clone() else {
            self.sink.error(span, "`hook` stands only in a `constraint` that has no parameters")
                .help("name it, as in `constraint Even = I32Attr & hook \"even number\";`, and use that name");
            return None;
        };
        let description = names::snake(&item.rust_name).replace('_', " ");
        Some(Constraint::of_type(TypeTest::Hook(item.link), description))
    }

    fn of_enum(&mut self, id: Id, arguments: &[Expr], span: Span) -> Option<Constraint> {
        check_item_arity(self.sink, span, self.world.item(id), arguments.len())?;
        let description =
            &crate::check::items::enums::enumeration(self.world, self.sink, id)?.description;
        let item = self.world.item_ref(id);
        Some(Constraint::of_attribute(
            AttributeTest::Enum(item.link),
            AttributeTest::Kind(AttributeKind::Integer),
            Repr::Enum(item),
            description,
        ))
    }

    fn of_parametric(&mut self, id: Id, arguments: &[Expr], span: Span) -> Option<Constraint> {
        let item = self.world.item_ref(id);
        let (mut words, mut carried, mut tests) = (Vec::new(), Vec::new(), Vec::new());
        if !arguments.is_empty() {
            let parameters = self.parameters(id, arguments.len(), span)?;
            tests = self.each(arguments, |this, index, argument| {
                let parameter = &parameters[index];
                if parameter.constraint.repr != Repr::Type {
                    words.push(argument.to_string());
                    if let Repr::Integer(ty) = &parameter.constraint.repr
                        && this.is_computed(argument)
                    {
                        carried.push(
                            this.carry(Measure::Parameter(item.link, index, ty.clone()), argument)?,
                        );
                        return Some(AttributeTest::Any);
                    }
                    return this.parameter_test(parameter, argument);
                }
                let inner = this.type_constraint(argument)?;
                words.push(inner.description);
                carried.extend(inside(inner.carried, &Step::Parameter(item.link, index)));
                Some(AttributeTest::Type(inner.test))
            })?;
        }
        let of = if words.is_empty() {
            String::new()
        } else {
            format!(" of {}", words.join(", "))
        };
        let name = self.world.full_name(id);
        if matches!(self.world.item(id).kind, ItemKind::Type) {
            return Some(Constraint {
                carried,
                ..Constraint::of_type(
                    TypeTest::Dialect(item.link, tests.into()),
                    format!("!{name}{of}"),
                )
            });
        }
        self.refuse_variables(&carried, "in the parameter of an attribute")?;
        let storage = AttributeTest::Dialect(item.link, List::EMPTY);
        Some(Constraint::of_attribute(
            AttributeTest::Dialect(item.link, tests.into()),
            storage,
            Repr::Dialect(item),
            format!("#{name} attribute{of}"),
        ))
    }

    /// What an argument asks of a parameter that is not a type: a value, or a narrower constraint.
    fn parameter_test(
        &mut self,
        parameter: &crate::model::AttributeField,
        argument: &Expr,
    ) -> Option<AttributeTest> {
        let is_constraint = match &argument.kind {
            _ if matches!(parameter.constraint.repr, Repr::Enum(_)) => {
                argument.word() == Some("AnyAttr")
            }
            ExprKind::Name(..) => {
                !matches!(argument.word(), Some("true" | "false" | "unit" | "none"))
            }
            ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Not(_) => true,
            _ => false,
        };
        if !is_constraint {
            return self.value(parameter, argument).map(AttributeTest::Is);
        }
        let constraint = self.attribute_constraint(argument)?;
        self.refuse_variables(&constraint.carried, "in a parameter that is not a type")?;
        Some(constraint.into_attribute().test)
    }

    fn alias(&mut self, id: Id, body: &Expr, arguments: &[Expr], span: Span) -> Option<Constraint> {
        let item = self.world.item(id);
        check_item_arity(self.sink, span, item, arguments.len())?;
        if arguments.is_empty() {
            let expansion = expansion(self.world, self.sink, id, span)?;
            self.spend(expansion.parts, expansion.height)?;
            return Some(expansion.constraint.clone());
        }
        let body = self.budget.expr(
            self.sink,
            body,
            &Bindings::new(item, arguments.iter().cloned()),
        );
        let constraint = self.constraint(&body);
        if self.budget.exhausted {
            self.world.broken(id).set(true);
        }
        self.described(constraint?, id)
    }

    /// Gives a named constraint its own description, if it has one.
    fn described(&mut self, mut constraint: Constraint, id: Id) -> Option<Constraint> {
        if let Some(text) = &self.world.item(id).text {
            self.spend(text.text.len() / TEXT_PER_PART, 0)?;
            constraint.description.clone_from(&text.text);
        }
        Some(constraint)
    }

    /// Reports a name that is no constraint.
    pub fn unknown_constraint<T>(&mut self, path: &Path) -> Option<T> {
        let name = path.name.text.as_str();
        let mut known = builtin::names().to_vec();
        known.extend(["Optional", "Variadic", "VariadicOfVariadic", "List", "Self"]);
        if let Some(scope) = self.scope {
            known.extend(
                scope
                    .variables
                    .iter()
                    .map(|variable| variable.name.text.as_str()),
            );
            let near = || {
                crate::sink::closest(
                    name,
                    self.world
                        .candidates(Namespace::Constraint, path)
                        .chain(known.iter().copied()),
                )
            };
            if scope.lost_words.contains(name)
                || scope.blind && near().is_none() && hints::constraint(name).is_none()
            {
                return None;
            }
        }
        if let Some(place) = hints::place_of(name) {
            self.sink
                .error(path.span(), format!("`{name}` cannot stand here"))
                .help(place);
            return None;
        }
        let report =
            self.world
                .unknown(self.sink, "constraint", Namespace::Constraint, path, &known)?;
        if let Some(hint) = hints::constraint(name) {
            report.help = vec![hint];
        } else if name.len() == 1
            && self
                .scope
                .is_some_and(|scope| scope.kind == crate::check::scope::OwnerKind::Op)
        {
            report.help = vec![format!(
                "declare a type variable with `let {name}: AnyType;`"
            )];
        }
        None
    }
}

/// A named constraint with no parameters, as `used` asks for it.
pub(crate) fn expansion<'w>(
    world: &'w World,
    sink: &mut Sink,
    id: Id,
    used: Span,
) -> Option<&'w Expansion> {
    let item = world.item(id);
    let ItemKind::Constraint(body) = &item.kind else {
        return None;
    };
    world.once(
        sink,
        id,
        used,
        |state| &state.constraint,
        |sink| {
            let mut resolver = Resolver::new(world, sink, None, item.name.span);
            resolver.hook = names::has_hook(body).then(|| world.item_ref(id));
            let constraint = resolver.constraint(body)?;
            let constraint = resolver.described(constraint, id)?;
            let (parts, height) = resolver.cost();
            Some(Expansion {
                constraint,
                parts,
                height,
            })
        },
    )
}

/// Checks a constraint that has parameters apart from its uses.
pub(crate) fn check_generic(world: &World, sink: &mut Sink, id: Id, body: &Expr) {
    let item = world.item(id);
    let unknown: Vec<_> = item
        .parameters
        .iter()
        .map(|parameter| Expr::error(parameter.name.span))
        .collect();
    Resolver::new(world, sink, None, item.name.span).alias(id, body, &unknown, item.name.span);
}
