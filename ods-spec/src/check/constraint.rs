//! Resolves constraints: operators, a dialect's own items, and the type variables inside them.
//!
//! Invariant: a constraint tests types or attributes and never both, and a type variable stands
//! only where the type that it means can be found again.

use super::expand::{Bindings, Budget, check_item_arity};
use super::facts::{self, Step};
use super::scope::Scope;
use super::world::{Id, Namespace, World};
use super::{builtin, hints, names};
use crate::limits::MAX_EXPANSION_DEPTH;
use crate::model::{AttributeConstraint, AttributeKind, AttributeTest, ItemRef, Repr, TypeTest};
use crate::sink::Sink;
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Path, Span};

/// A type variable inside a constraint.
#[derive(Clone, Debug)]
pub(super) struct Carried {
    pub variable: usize,
    /// The way to it from the type that is tested, or that the attribute has or holds.
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Tested {
    Type(TypeTest),
    /// With the kind that can be stored and its Rust side, if the test says.
    Attribute(AttributeTest, Option<(AttributeTest, Repr)>),
}

#[derive(Clone, Debug)]
pub(super) struct Constraint {
    pub tested: Tested,
    pub description: String,
    pub carried: Vec<Carried>,
}

impl Constraint {
    pub fn of_type(test: TypeTest, description: impl Into<String>) -> Constraint {
        Constraint {
            tested: Tested::Type(test),
            description: description.into(),
            carried: Vec::new(),
        }
    }

    pub fn of_attribute(
        test: AttributeTest,
        storage: AttributeTest,
        repr: Repr,
        description: impl Into<String>,
    ) -> Constraint {
        Constraint {
            tested: Tested::Attribute(test, Some((storage, repr))),
            description: description.into(),
            carried: Vec::new(),
        }
    }

    /// As the constraint of an attribute; a type is held in a type attribute.
    pub fn into_attribute(self) -> AttributeConstraint {
        let (test, stored) = match self.tested {
            Tested::Type(test) => (
                AttributeTest::Type(test),
                Some((AttributeTest::Type(TypeTest::Any), Repr::Type)),
            ),
            Tested::Attribute(test, stored) => (test, stored),
        };
        let (storage, repr) = stored.unwrap_or((AttributeTest::Any, Repr::Attribute));
        AttributeConstraint {
            test,
            description: self.description,
            storage,
            repr,
        }
    }

    /// Whether it only narrows another, as `IntMinValue<2>` does.
    fn is_bound(&self) -> bool {
        matches!(
            self.tested,
            Tested::Attribute(
                AttributeTest::Range(..) | AttributeTest::Length(..) | AttributeTest::Members(_),
                None
            )
        )
    }
}

/// A constraint that tests types.
pub(super) struct OfType {
    pub test: TypeTest,
    pub description: String,
    pub carried: Vec<Carried>,
}

/// A named constraint with no parameters, and how much of the limits each use of it takes.
pub(super) struct Expansion {
    pub constraint: Constraint,
    parts: usize,
    height: usize,
}

/// Resolves one constraint, term or literal.
pub(super) struct Resolver<'a> {
    pub world: &'a World,
    pub sink: &'a mut Sink,
    /// The op, type or attribute that it belongs to.
    pub scope: Option<&'a Scope<'a>>,
    budget: Budget,
    deepest: usize,
    /// The named constraint that `hook` means here.
    hook: Option<ItemRef>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        world: &'a World,
        sink: &'a mut Sink,
        scope: Option<&'a Scope<'a>>,
        root: Span,
    ) -> Self {
        Resolver {
            world,
            sink,
            scope,
            budget: Budget::new(root),
            deepest: world.depth.get(),
            hook: None,
        }
    }

    fn spend(&mut self, parts: usize, height: usize) -> Option<()> {
        let depth = self.world.depth.get() + height;
        self.deepest = self.deepest.max(depth);
        self.budget
            .spend(self.sink, parts, depth, MAX_EXPANSION_DEPTH)
    }

    /// Runs `resolve` one level down, unless that is past a limit.
    pub fn descend<T>(&mut self, resolve: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.spend(1, 1)?;
        let depth = self.world.depth.replace(self.world.depth.get() + 1);
        let result = resolve(self);
        self.world.depth.set(depth);
        result
    }

    /// Resolves every part, so that each mistake is reported, before giving up.
    pub fn each<T>(
        &mut self,
        parts: &[Expr],
        mut resolve: impl FnMut(&mut Self, usize, &Expr) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut results = Vec::with_capacity(parts.len());
        for (index, part) in parts.iter().enumerate() {
            results.extend(resolve(self, index, part));
        }
        (results.len() == parts.len()).then_some(results)
    }

    /// Reports that something else must stand here.
    pub fn expected<T>(&mut self, what: &str, found: &Expr) -> Option<T> {
        if !found.is_error() {
            self.sink
                .error(found.span, format!("expected {what}, found `{found}`"));
        }
        None
    }

    pub fn constraint(&mut self, expr: &Expr) -> Option<Constraint> {
        self.descend(|this| match &expr.kind {
            ExprKind::Name(path, arguments) => this.named(path, arguments, expr.span),
            ExprKind::Or(parts) => this.joined(parts, false),
            ExprKind::And(parts) => this.joined(parts, true),
            ExprKind::Not(inner) => this.negated(inner),
            _ => this.refuse_as_constraint(expr),
        })
    }

    fn refuse_as_constraint<T>(&mut self, expr: &Expr) -> Option<T> {
        let help = match &expr.kind {
            ExprKind::Error => return None,
            ExprKind::List(_) => "join the choices with `|`, without brackets".to_owned(),
            ExprKind::Variable(_) => "a field is declared as `operand name: Constraint;`, and fields share a type through `let T: AnyType;`".to_owned(),
            ExprKind::Call(name, _) if name.text.starts_with(char::is_uppercase) => format!("arguments go in angle brackets: `{name}<...>`"),
            ExprKind::Call(..) => "relate the types of fields with `let` or `require`".to_owned(),
            _ => return self.expected("a constraint", expr),
        };
        self.sink
            .error(expr.span, format!("expected a constraint, found `{expr}`"))
            .help(help);
        None
    }

    pub fn type_constraint(&mut self, expr: &Expr) -> Option<OfType> {
        let Constraint {
            tested,
            description,
            carried,
        } = self.constraint(expr)?;
        let Tested::Type(test) = tested else {
            let report = self.sink.error(
                expr.span,
                format!("`{expr}` tests attributes, but a type is needed here"),
            );
            if let Some(stem) = expr.word().and_then(|word| word.strip_suffix("Attr")) {
                let near = [
                    stem.to_owned(),
                    format!("Any{stem}"),
                    format!("{stem}Type"),
                    stem.replace("Bool", "I1"),
                ];
                if let Some(near) = near
                    .iter()
                    .find(|name| builtin::names().contains(&name.as_str()))
                {
                    report.help(format!("did you mean `{near}`?"));
                }
            }
            return None;
        };
        Some(OfType {
            test,
            description,
            carried,
        })
    }

    pub fn attribute_constraint(&mut self, expr: &Expr) -> Option<Constraint> {
        let constraint = self.constraint(expr)?;
        self.as_attribute(constraint, expr)
    }

    fn as_attribute(&mut self, mut constraint: Constraint, expr: &Expr) -> Option<Constraint> {
        match &constraint.tested {
            Tested::Attribute(..) => {}
            Tested::Type(TypeTest::Hook(item)) if expr.word() == Some("hook") => {
                constraint.tested = Tested::Attribute(AttributeTest::Hook(item.clone()), None);
            }
            Tested::Type(_) => {
                let report = self.sink.error(
                    expr.span,
                    format!("`{expr}` tests types, but an attribute is needed here"),
                );
                let near = format!(
                    "{}Attr",
                    expr.word().unwrap_or_default().trim_end_matches("Type")
                );
                if builtin::names().contains(&near.as_str()) {
                    report.help(format!("did you mean `{near}`?"));
                }
                report.or_help(format!(
                    "an attribute that holds such a type is `TypeAttrOf<{expr}>`"
                ));
                return None;
            }
        }
        Some(constraint)
    }

    /// Reports any type variable in a place where it would not stand for one type.
    pub fn refuse_variables(&mut self, carried: &[Carried], place: &str) -> Option<()> {
        let Some(first) = carried.first() else {
            return Some(());
        };
        self.sink.error(first.span, format!("a type variable cannot stand {place}"))
            .help("it can stand alone, in `T & C`, or as the element or parameter of one type; say the rest with `require`");
        None
    }

    fn negated(&mut self, inner: &Expr) -> Option<Constraint> {
        let Constraint {
            tested,
            description,
            carried,
        } = self.constraint(inner)?;
        self.refuse_variables(&carried, "after `!`")?;
        let tested = match tested {
            Tested::Type(test) => Tested::Type(TypeTest::Not(Box::new(test))),
            Tested::Attribute(test, _) => {
                Tested::Attribute(AttributeTest::Not(Box::new(test)), None)
            }
        };
        Some(Constraint {
            tested,
            description: format!("not {description}"),
            carried,
        })
    }

    fn joined(&mut self, exprs: &[Expr], all: bool) -> Option<Constraint> {
        let parts = self.each(exprs, |this, _, part| this.constraint(part))?;
        self.join(exprs, parts, all)
    }

    fn join(&mut self, exprs: &[Expr], parts: Vec<Constraint>, all: bool) -> Option<Constraint> {
        let leader = exprs
            .iter()
            .position(|expr| expr.word() != Some("hook"))
            .unwrap_or(0);
        let of_types = matches!(parts[leader].tested, Tested::Type(_));
        let (mut types, mut attributes, mut stored) = (Vec::new(), Vec::new(), None);
        let (mut description, mut carried) = (String::new(), Vec::new());
        for (expr, part) in exprs.iter().zip(parts) {
            let part = if of_types {
                part
            } else {
                self.as_attribute(part, expr)?
            };
            if !description.is_empty() {
                description += if !all {
                    " or "
                } else if part.is_bound() {
                    " "
                } else {
                    " and "
                };
            }
            description += &part.description;
            carried.extend(part.carried);
            match part.tested {
                Tested::Type(test) => types.push(test),
                Tested::Attribute(..) if of_types => {
                    self.sink.error(
                        expr.span,
                        format!(
                            "`{expr}` tests attributes, but `{}` tests types",
                            exprs[leader]
                        ),
                    );
                    return None;
                }
                Tested::Attribute(test, storage) => {
                    attributes.push(test);
                    stored = stored.or(storage);
                }
            }
        }
        if all {
            self.refuse_contradiction(exprs, &types, &attributes)?;
        } else {
            self.refuse_variables(&carried, "in one side of `|`")?;
        }
        let tested = match (of_types, all) {
            (true, true) => Tested::Type(TypeTest::AllOf(types)),
            (true, false) => Tested::Type(TypeTest::AnyOf(types)),
            (false, true) => Tested::Attribute(AttributeTest::AllOf(attributes), stored),
            (false, false) => Tested::Attribute(AttributeTest::AnyOf(attributes), None),
        };
        Some(Constraint {
            tested,
            description,
            carried,
        })
    }

    /// Reports the first part of an `&` that plainly cannot hold together with another.
    fn refuse_contradiction(
        &mut self,
        exprs: &[Expr],
        types: &[TypeTest],
        attributes: &[AttributeTest],
    ) -> Option<()> {
        let fixed = types
            .iter()
            .enumerate()
            .find_map(|(index, test)| Some((index, facts::only_type(self.world, test, &[])?)));
        let kind = attributes
            .iter()
            .enumerate()
            .find_map(|(index, test)| Some((index, facts::kind_of(test)?)));
        let clash = match (fixed, kind) {
            (Some((index, term)), _) => types
                .iter()
                .position(|test| facts::accepts(test, &term) == Some(false))
                .map(|other| (index, other)),
            (_, Some((index, kind))) => attributes
                .iter()
                .position(|test| excludes(test, kind))
                .map(|other| (index, other)),
            _ => None,
        };
        let Some((a, b)) = clash else { return Some(()) };
        let (first, second) = (&exprs[a.min(b)], &exprs[a.max(b)]);
        self.sink
            .error(
                second.span,
                format!("nothing is both `{first}` and `{second}`"),
            )
            .help("`&` asks for both; `|` asks for either");
        None
    }

    fn named(&mut self, path: &Path, arguments: &[Expr], span: Span) -> Option<Constraint> {
        if path.dialect.is_none() && arguments.is_empty() {
            if let Some((index, variable)) =
                self.scope.and_then(|scope| scope.variable(&path.name.text))
            {
                let mut constraint = variable.constraint.clone()?;
                self.spend(variable.parts, variable.height)?;
                constraint.carried.push(Carried {
                    variable: index,
                    steps: Vec::new(),
                    span,
                });
                return Some(constraint);
            }
            if path.name.text == "hook" {
                return self.hook(span);
            }
        }
        let Some(id) = self.world.find(self.sink, Namespace::Constraint, path)? else {
            return self.builtin(path, arguments, span);
        };
        match &self.world.item(id).kind {
            _ if self.world.state(id).broken.get() => None,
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
        Some(Constraint::of_type(TypeTest::Hook(item), description))
    }

    fn of_enum(&mut self, id: Id, arguments: &[Expr], span: Span) -> Option<Constraint> {
        check_item_arity(self.sink, span, self.world.item(id), arguments.len())?;
        let description = &super::enums::enumeration(self.world, self.sink, id)?.description;
        let item = self.world.item_ref(id);
        Some(Constraint::of_attribute(
            AttributeTest::Enum(item.clone()),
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
                    return this.parameter_test(parameter, argument);
                }
                let inner = this.type_constraint(argument)?;
                words.push(inner.description);
                carried.extend(inside(inner.carried, &Step::Parameter(item.clone(), index)));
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
                ..Constraint::of_type(TypeTest::Dialect(item, tests), format!("!{name}{of}"))
            });
        }
        self.refuse_variables(&carried, "in the parameter of an attribute")?;
        let storage = AttributeTest::Dialect(item.clone(), Vec::new());
        Some(Constraint::of_attribute(
            AttributeTest::Dialect(item.clone(), tests),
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
            self.world.state(id).broken.set(true);
        }
        Some(described(constraint?, self.world, id))
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget.exhausted
    }

    /// How many parts and levels have been resolved so far.
    pub fn cost(&self) -> (usize, usize) {
        (self.budget.used(), self.deepest - self.world.depth.get())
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
            let near = crate::sink::closest(
                name,
                self.world
                    .candidates(Namespace::Constraint, path)
                    .chain(known.iter().copied()),
            );
            if scope.lost_words.contains(name)
                || scope.blind && near.is_none() && hints::constraint(name).is_none()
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
                .is_some_and(|scope| scope.owner == super::scope::Owner::Op)
        {
            report.help = vec![format!(
                "declare a type variable with `let {name}: AnyType;`"
            )];
        }
        None
    }
}

/// Whether a test fails every attribute of this kind.
fn excludes(test: &AttributeTest, kind: AttributeKind) -> bool {
    use AttributeKind::*;
    let family = |kind| match kind {
        Bool => Integer,
        FlatSymbol => Symbol,
        DenseElements => Elements,
        other => other,
    };
    match test {
        AttributeTest::Range(..) => family(kind) != Integer,
        AttributeTest::Length(..) | AttributeTest::Members(_) => {
            !matches!(kind, Array | DenseArray(_))
        }
        _ => facts::kind_of(test).is_some_and(|other| family(other) != family(kind)),
    }
}

/// The same variables, one step further in.
pub(super) fn inside(mut carried: Vec<Carried>, step: &Step) -> Vec<Carried> {
    carried
        .iter_mut()
        .for_each(|carried| carried.steps.insert(0, step.clone()));
    carried
}

fn described(mut constraint: Constraint, world: &World, id: Id) -> Constraint {
    if let Some(text) = &world.item(id).text {
        constraint.description.clone_from(&text.text);
    }
    constraint
}

/// A named constraint with no parameters, as `used` asks for it.
pub(super) fn expansion<'w>(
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
            resolver.hook = Some(world.item_ref(id));
            let constraint = described(resolver.constraint(body)?, world, id);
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
pub(super) fn check_generic(world: &World, sink: &mut Sink, id: Id, body: &Expr) {
    let item = world.item(id);
    let unknown: Vec<_> = item
        .parameters
        .iter()
        .map(|parameter| Expr::error(parameter.name.span))
        .collect();
    Resolver::new(world, sink, None, item.name.span).alias(id, body, &unknown, item.name.span);
}
