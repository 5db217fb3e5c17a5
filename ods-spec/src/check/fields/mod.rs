//! Declares the type variables and fields of an op, and the parameters of a type or attribute.
//!
//! Invariant: a field whose declaration has an error is still there, marked broken, so that
//! whatever names it is not reported too.

mod attributes;
mod blocks;
mod sizes;

pub(crate) use self::sizes::add_sizes;
use super::constraints::{Carried, Constraint, Tested};
use super::scope::{Abbreviation, NumberVariable, OwnerKind, Scope, Variable};
use super::terms::equations::Carriers;
use crate::limits::MAX_FIELDS;
use crate::model::{Arity, Field, FieldName, Repr, TypeConstraint, TypeTest, ValueField};
use crate::resolve::arity::check_arity;
use crate::resolve::names::{self, Claims};
use crate::sink::Sink;
use crate::syntax::ast::{self, Expr, ExprKind, FieldKind, Member, MemberKind, Name};

/// The fields of one op, type or attribute while they are being declared.
pub(crate) struct Fields<'s, 'a> {
    scope: &'s mut Scope<'a>,
    sink: &'s mut Sink,
    rust_names: Claims,
    carriers: Carriers,
    /// For each operand with groups, the name of the attribute that holds their sizes.
    groups: Vec<(usize, Name)>,
}

/// What is left to do once the traits are known.
pub(crate) struct Declared {
    pub carriers: Carriers,
    groups: Vec<(usize, Name)>,
}

pub(crate) fn declare(scope: &mut Scope<'_>, sink: &mut Sink, members: &[&Member]) -> Declared {
    let mut this = Fields {
        scope,
        sink,
        rust_names: Claims::default(),
        carriers: Vec::new(),
        groups: Vec::new(),
    };
    let (mut fields, mut variables, mut count) = (Vec::new(), Vec::new(), 0);
    for member in members {
        count += usize::from(matches!(
            member.kind,
            MemberKind::Field(_) | MemberKind::Let(..) | MemberKind::Define(..)
        ));
        if count > MAX_FIELDS {
            this.sink.error(
                member.span,
                format!("{} has more than {MAX_FIELDS} fields", this.scope.title()),
            );
            (this.scope.incomplete, this.scope.blind) = (true, true);
            break;
        }
        match &member.kind {
            MemberKind::Let(name, kind, _)
                if kind.word() == Some("Integer") && !this.is_declared(kind) =>
            {
                this.number(name)
            }
            MemberKind::Let(name, constraint, _) => variables.push((name, constraint)),
            MemberKind::Define(name, value) => this.abbreviation(name, value),
            MemberKind::Field(field) => fields.push(field),
            _ => {}
        }
    }
    // The constraint of a type variable may name any number.
    for (name, constraint) in variables {
        this.variable(name, constraint);
    }
    let results = fields
        .iter()
        .filter(|field| field.kind == FieldKind::Result)
        .count();
    let declared: Vec<_> = fields
        .iter()
        .map(|field| this.field(field, results))
        .collect();
    for (written, field) in fields.iter().zip(declared) {
        if let Some(Field::Successor(index)) = field {
            this.forward(index, &written.arguments);
        }
    }
    Declared {
        carriers: this.carriers,
        groups: this.groups,
    }
}

impl Fields<'_, '_> {
    /// Whether no other `let` has the name. If one does, that is reported.
    fn is_new(&mut self, name: &Name) -> bool {
        let first = self.scope.declaration(&name.text);
        if let Some(first) = first {
            self.sink
                .error(name.span, format!("`{name}` is declared twice"))
                .label(first.span, "first declared here");
        }
        first.is_none()
    }

    fn number(&mut self, name: &Name) {
        if self.is_new(name) {
            self.scope.numbers.push(NumberVariable {
                name: name.clone(),
                value: None,
                sources: Vec::new(),
            });
        }
    }

    fn abbreviation(&mut self, name: &Name, value: &Expr) {
        fn find<'e>(expr: &'e Expr, name: &str) -> Option<&'e Expr> {
            let inside = || expr.parts().iter().find_map(|part| find(part, name));
            (expr.word() == Some(name)).then_some(expr).or_else(inside)
        }
        if !self.is_new(name) {
            return;
        }
        self.scope.abbreviations.push(Abbreviation {
            name: name.clone(),
            value: value.clone(),
            is_number: false,
            is_used: false.into(),
        });
        for earlier in &mut self.scope.abbreviations {
            if let Some(span) = find(&earlier.value, &name.text).map(|used| used.span) {
                self.sink
                    .error(span, format!("`{name}` is used before it is defined"))
                    .label(name.span, "defined here");
                earlier.value = Expr::error(span);
            }
        }
    }

    fn variable(&mut self, name: &Name, expr: &Expr) {
        if !self.is_new(name) {
            return;
        }
        let mut resolver = self.scope.resolver(self.sink, expr.span);
        let constraint = resolver.type_constraint(expr).map(|of| Constraint {
            tested: Tested::Type(of.test),
            description: of.description,
            carried: of.carried,
        });
        let (parts, height) = resolver.cost();
        self.scope.variables.push(Variable {
            name: name.clone(),
            constraint,
            parts,
            height,
            sources: Vec::new(),
        });
    }

    fn field(&mut self, written: &ast::Field, results: usize) -> Option<Field> {
        let name = &written.name;
        if let Some(first) = self.scope.find_field(&name.text) {
            self.sink
                .error(name.span, format!("`{name}` is declared twice"))
                .label(self.scope.field_span(first), "first declared here");
            // The format may name it with either meaning.
            self.scope.broken.insert(first);
            self.scope.incomplete = true;
            return None;
        }
        let mut field_name = self.name(name, &written.doc);
        field_name.declared = written
            .constraint
            .iter()
            .chain(&written.default)
            .map(Expr::to_string)
            .collect::<Vec<_>>()
            .join(" = ");
        let (field, sound) = match written.kind {
            FieldKind::Operand | FieldKind::Result => self.value(written, field_name, results),
            FieldKind::Region => self.region(written, field_name),
            FieldKind::Successor => self.successor(written, field_name),
            _ => self.attribute(written, field_name),
        };
        self.scope.op.fields.push(field);
        self.scope.names.push((name.clone(), field));
        let sound = sound
            .and(self.check_parts(written, field))
            .and(self.claim_accessors(name, field));
        if sound.is_none() {
            self.scope.broken.insert(field);
        }
        Some(field)
    }

    fn name(&self, name: &Name, doc: &str) -> FieldName {
        let taken = if self.scope.kind == OwnerKind::Op {
            ["new", "id"]
        } else {
            ["new", "cast"]
        };
        FieldName {
            text: name.text.clone(),
            rust: names::accessor(&name.text, &taken),
            doc: doc.to_owned(),
            declared: String::new(),
        }
    }

    /// Reports the parts of a declaration that its kind does not have.
    fn check_parts(&mut self, written: &ast::Field, field: Field) -> Option<()> {
        match (field, written.arguments.first(), &written.default) {
            (Field::Operand(_) | Field::Result(_) | Field::Attribute(_), Some(argument), _) => self
                .sink
                .error(argument.span, "only a region or a successor has arguments"),
            (Field::Attribute(_) | Field::Result(_), _, None) | (Field::Attribute(_), ..)
                if written.name.text != "_" || matches!(field, Field::Result(_)) =>
            {
                return Some(());
            }
            _ if written.name.text == "_" && !matches!(field, Field::Result(_)) => self
                .sink
                .error(written.name.span, "only a result can go without a name"),
            (_, _, Some(default)) => self.sink.error(
                default.span,
                "only an attribute or a parameter can have a default",
            ),
            _ => return Some(()),
        };
        None
    }

    fn claim_accessors(&mut self, name: &Name, field: Field) -> Option<()> {
        let rust = &self.scope.field_name(field).rust;
        let (settable, raw) = match field {
            _ if self.scope.kind != OwnerKind::Op => (false, false),
            Field::Operand(_) => (true, false),
            Field::Attribute(index) => (
                true,
                self.scope.op.attributes[index].constraint.repr != Repr::Attribute,
            ),
            Field::Successor(index) => (!self.scope.op.successors[index].variadic, false),
            Field::Result(_) | Field::Region(_) | Field::Operands | Field::Results => {
                (false, false)
            }
        };
        let stem = rust.strip_suffix('_').unwrap_or(rust);
        let methods = [
            Some(rust.clone()),
            settable.then(|| format!("set_{stem}")),
            raw.then(|| format!("{stem}_attr")),
            raw.then(|| format!("set_{stem}_attr")),
        ];
        methods
            .into_iter()
            .flatten()
            .all(|method| self.rust_names.claim_rust(self.sink, method, name))
            .then_some(())
    }

    fn constraint_of<'e>(&mut self, written: &'e ast::Field, example: &str) -> Option<&'e Expr> {
        if written.constraint.is_none() {
            self.sink
                .error(
                    written.name.span,
                    format!("`{}` has no constraint", written.name),
                )
                .help(format!(
                    "write `{}: {example}`, or a narrower one",
                    written.name
                ));
        }
        written.constraint.as_ref()
    }

    /// What is inside `Wrapper<...>`, and whether it was there.
    fn unwrap<'e>(&mut self, wrapper: &str, expr: &'e Expr) -> Option<(&'e Expr, bool)> {
        match expr.applied() {
            Some((name, arguments))
                if name == wrapper && (!arguments.is_empty() || !self.is_declared(expr)) =>
            {
                check_arity(self.sink, expr.span, name, &["C"], arguments.len())?;
                Some((&arguments[0], true))
            }
            _ => Some((expr, false)),
        }
    }

    /// Whether a spec has an item of this name, as in `type List;`.
    fn is_declared(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Name(path, _) if self.scope.world.peek(crate::resolve::specs::Namespace::Constraint, path).is_some())
    }

    fn arity<'e>(&mut self, written: &'e ast::Field) -> Option<(Arity, &'e Expr)> {
        let expr = self.constraint_of(written, "AnyType")?;
        Some(match expr.applied() {
            Some(("Optional", _)) if !self.is_declared(expr) => {
                (Arity::Optional, self.unwrap("Optional", expr)?.0)
            }
            Some(("Variadic", _)) => (Arity::Variadic, self.unwrap("Variadic", expr)?.0),
            Some(("VariadicOfVariadic", arguments)) if written.kind == FieldKind::Operand => {
                check_arity(
                    self.sink,
                    expr.span,
                    "VariadicOfVariadic",
                    &["C", "\"sizes\""],
                    if arguments.len() == 1 {
                        2
                    } else {
                        arguments.len()
                    },
                )?;
                let sizes = match arguments.get(1) {
                    None => Name {
                        text: format!("{}_segments", written.name),
                        span: written.name.span,
                    },
                    Some(Expr {
                        kind: ExprKind::String(text),
                        span,
                    }) if names::is_bare_word(text) => Name {
                        text: text.clone(),
                        span: *span,
                    },
                    Some(other) => {
                        return self
                            .scope
                            .resolver(self.sink, other.span)
                            .expected("the name of an attribute in quotes", other);
                    }
                };
                self.groups.push((self.scope.op.operands.len(), sizes));
                (Arity::Variadic, &arguments[0])
            }
            _ => (Arity::Single, expr),
        })
    }

    fn carry(&mut self, field: Field, carried: Vec<Carried>) {
        self.carriers
            .extend(carried.into_iter().map(|carried| (field, carried)));
    }

    fn value(
        &mut self,
        written: &ast::Field,
        mut name: FieldName,
        results: usize,
    ) -> (Field, Option<()>) {
        let (arity, expr) = self.arity(written).unzip();
        let arity = arity.unwrap_or(Arity::Single);
        let resolved = expr.and_then(|expr| {
            self.scope
                .resolver(self.sink, expr.span)
                .type_constraint(expr)
        });
        let sound = resolved.is_some().then_some(());
        let (test, description, carried) = resolved
            .map_or((TypeTest::Any, String::new(), Vec::new()), |of| {
                (of.test, of.description, of.carried)
            });
        let op = &mut self.scope.op;
        let (field, list) = match written.kind {
            FieldKind::Operand => (Field::Operand(op.operands.len()), &mut op.operands),
            _ => (Field::Result(op.results.len()), &mut op.results),
        };
        if name.text == "_" && written.kind == FieldKind::Result {
            name.text.clear();
            name.rust = match (results, arity) {
                (1, Arity::Variadic) => "results".to_owned(),
                (1, _) => "result".to_owned(),
                _ => format!("result_{}", list.len()),
            };
        }
        list.push(ValueField {
            name,
            arity,
            constraint: TypeConstraint { test, description },
        });
        self.carry(field, carried);
        (field, sound)
    }
}
