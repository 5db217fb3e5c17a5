//! Declares the type variables and fields of an op, and the parameters of a type or attribute.
//!
//! Invariant: a field whose declaration has an error is still there, marked broken, so that
//! whatever names it is not reported too.

use super::constraint::{Carried, Constraint, Tested};
use super::expand::check_arity;
use super::names::{self, Claims};
use super::rules::Carriers;
use super::scope::{Owner, Scope, Variable};
use crate::limits::MAX_FIELDS;
use crate::model::{
    Arity, AttributeConstraint, AttributeField, AttributeKind, AttributeTest, BuiltinTrait, Field,
    FieldName, Place, RegionField, Repr, Sizes, SuccessorField, TypeConstraint, TypeTest,
    ValueField,
};
use crate::sink::Sink;
use crate::syntax::ast::{self, Expr, ExprKind, FieldKind, Member, MemberKind, Name};

/// The fields of one op, type or attribute while they are being declared.
pub(super) struct Fields<'s, 'a> {
    scope: &'s mut Scope<'a>,
    sink: &'s mut Sink,
    rust_names: Claims,
    carriers: Carriers,
    /// For each operand with groups, the name of the attribute that holds their sizes.
    groups: Vec<(usize, Name)>,
}

/// What is left to do once the traits are known.
pub(super) struct Declared {
    pub carriers: Carriers,
    groups: Vec<(usize, Name)>,
}

pub(super) fn declare(scope: &mut Scope<'_>, sink: &mut Sink, members: &[&Member]) -> Declared {
    let mut this = Fields {
        scope,
        sink,
        rust_names: Claims::default(),
        carriers: Vec::new(),
        groups: Vec::new(),
    };
    let mut fields = Vec::new();
    for member in members {
        if fields.len() + this.scope.variables.len() == MAX_FIELDS
            && matches!(member.kind, MemberKind::Field(_) | MemberKind::Let(..))
        {
            this.sink.error(
                member.span,
                format!("{} has more than {MAX_FIELDS} fields", this.scope.title()),
            );
            (this.scope.incomplete, this.scope.blind) = (true, true);
            break;
        }
        match &member.kind {
            MemberKind::Let(name, constraint, _) => this.variable(name, constraint),
            MemberKind::Field(field) => fields.push(field),
            _ => {}
        }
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
    fn variable(&mut self, name: &Name, expr: &Expr) {
        if let Some((_, first)) = self.scope.variable(&name.text) {
            self.sink
                .error(name.span, format!("`{name}` is declared twice"))
                .label(first.name.span, "first declared here");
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
        let taken = if self.scope.owner == Owner::Op {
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
            _ if self.scope.owner != Owner::Op => (false, false),
            Field::Operand(_) => (true, false),
            Field::Attribute(index) => (
                true,
                self.scope.op.attributes[index].constraint.repr != Repr::Attribute,
            ),
            Field::Successor(index) => (!self.scope.op.successors[index].variadic, false),
            Field::Result(_) | Field::Region(_) => (false, false),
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
        matches!(&expr.kind, ExprKind::Name(path, _) if self.scope.world.peek(super::world::Namespace::Constraint, path).is_some())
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

    fn attribute(&mut self, written: &ast::Field, name: FieldName) -> (Field, Option<()>) {
        let constraint = AttributeConstraint {
            test: AttributeTest::Any,
            description: String::new(),
            storage: AttributeTest::Any,
            repr: Repr::Attribute,
        };
        let place = if written.kind == FieldKind::Discardable {
            Place::Discardable
        } else {
            Place::Property
        };
        let mut attribute = AttributeField {
            name,
            constraint,
            optional: false,
            default: None,
            place,
        };
        let field = Field::Attribute(self.scope.op.attributes.len());
        let sound = self.resolve_attribute(written, field, &mut attribute);
        self.scope.op.attributes.push(attribute);
        (field, sound)
    }

    fn resolve_attribute(
        &mut self,
        written: &ast::Field,
        field: Field,
        attribute: &mut AttributeField,
    ) -> Option<()> {
        let whole = self.constraint_of(written, "AnyAttr")?;
        let (expr, optional) = if self.is_declared(whole) {
            (whole, false)
        } else {
            self.unwrap("Optional", whole)?
        };
        let (expr, is_self) = if self.scope.owner == Owner::Attribute && !optional {
            self.unwrap("Self", expr)?
        } else {
            (expr, false)
        };
        attribute.optional = optional;
        let constraint = match self.scope.self_type {
            Some(first) if is_self => {
                self.sink
                    .error(whole.span, "an attribute has one `Self` type")
                    .label(
                        self.scope.field_span(Field::Attribute(first)),
                        "this is the first",
                    );
                return None;
            }
            None if is_self => {
                self.scope.self_type = Some(self.scope.op.attributes.len());
                let of = self
                    .scope
                    .resolver(self.sink, expr.span)
                    .type_constraint(expr)?;
                Constraint::of_type(of.test, of.description)
            }
            _ => self.held(expr)?,
        };
        if optional {
            self.scope
                .resolver(self.sink, expr.span)
                .refuse_variables(&constraint.carried, "in an optional attribute")?;
        }
        self.carry(field, constraint.carried.clone());
        attribute.constraint = constraint.into_attribute();
        attribute.optional |= attribute.constraint.repr == Repr::Unit;
        match &written.default {
            Some(default) if attribute.constraint.repr == Repr::Unit => {
                self.sink
                    .error(
                        default.span,
                        "a `UnitAttr` has no default: it is there or it is not",
                    )
                    .help("for a flag with a default, write `BoolAttr`");
                return None;
            }
            Some(default) => {
                attribute.default = Some(
                    self.scope
                        .resolver(self.sink, default.span)
                        .value(attribute, default)?,
                )
            }
            None => {}
        }
        Some(())
    }

    /// The constraint of an attribute or parameter, with any `List<>` around it.
    fn held(&mut self, expr: &Expr) -> Option<Constraint> {
        // A type that is itself called `List` takes no attribute as its argument.
        let (inner, is_list) = if self.is_declared(expr) && self.scope.owner == Owner::Op {
            (expr, false)
        } else {
            self.unwrap("List", expr)?
        };
        if !is_list {
            let mut resolver = self.scope.resolver(self.sink, expr.span);
            return if self.scope.owner == Owner::Op {
                resolver.attribute_constraint(expr)
            } else {
                resolver.constraint(expr)
            };
        }
        let mut resolver = self.scope.resolver(self.sink, expr.span);
        let member = resolver.constraint(inner)?;
        resolver.refuse_variables(&member.carried, "in a `List`")?;
        let member = member.into_attribute();
        let list = |test| {
            AttributeTest::AllOf(vec![
                AttributeTest::Kind(AttributeKind::Array),
                AttributeTest::Members(Box::new(test)),
            ])
        };
        Some(Constraint::of_attribute(
            list(member.test),
            list(member.storage),
            Repr::List(Box::new(member.repr)),
            format!("list of {}", member.description),
        ))
    }

    /// Reports a region or successor that comes after a variadic one.
    fn check_last(
        &mut self,
        written: &ast::Field,
        kind: &str,
        variadic: Option<Field>,
    ) -> Option<()> {
        let Some(variadic) = variadic else {
            return Some(());
        };
        self.sink
            .error(
                written.name.span,
                format!("{kind} `{}` comes after a variadic one", written.name),
            )
            .label(
                self.scope.field_span(variadic),
                format!("only the last {kind} can be variadic"),
            );
        None
    }

    fn region(&mut self, written: &ast::Field, name: FieldName) -> (Field, Option<()>) {
        let mut region = RegionField {
            name,
            variadic: false,
            blocks: (0, None),
            description: "any region".to_owned(),
            arguments: Vec::new(),
        };
        let index = self.scope.op.regions.len();
        let before = index
            .checked_sub(1)
            .filter(|before| self.scope.op.regions[*before].variadic);
        let sound = self
            .resolve_region(written, &mut region)
            .and(self.check_last(written, "region", before.map(Field::Region)));
        for (position, argument) in written.arguments.iter().enumerate() {
            self.block_argument(
                argument,
                position + 1 == written.arguments.len(),
                &mut region,
            );
        }
        self.scope.op.regions.push(region);
        (Field::Region(index), sound)
    }

    fn resolve_region(&mut self, written: &ast::Field, region: &mut RegionField) -> Option<()> {
        const KNOWN: [&str; 5] = [
            "AnyRegion",
            "SizedRegion",
            "MinSizedRegion",
            "MaxSizedRegion",
            "Variadic",
        ];
        let Some(whole) = &written.constraint else {
            return Some(());
        };
        let expr;
        (expr, region.variadic) = self.unwrap("Variadic", whole)?;
        let (name, arguments) = match expr.applied() {
            Some(("AnyRegion", arguments)) => {
                return check_arity(self.sink, expr.span, "AnyRegion", &[], arguments.len());
            }
            Some(found @ ("SizedRegion" | "MinSizedRegion" | "MaxSizedRegion", _)) => found,
            other => return self.refuse_kind(expr, "region", other.map(|(name, _)| name), &KNOWN),
        };
        check_arity(self.sink, expr.span, name, &["blocks"], arguments.len())?;
        let count =
            self.scope
                .resolver(self.sink, expr.span)
                .integer(&arguments[0], 0, u32::MAX.into())? as u32;
        let (blocks, bound) = match name {
            "SizedRegion" => ((count, Some(count)), ""),
            "MinSizedRegion" => ((count, None), "at least "),
            _ => ((0, Some(count)), "at most "),
        };
        (region.blocks, region.description) =
            (blocks, format!("region with {bound}{count} blocks"));
        Some(())
    }

    fn refuse_kind(
        &mut self,
        expr: &Expr,
        kind: &str,
        name: Option<&str>,
        known: &[&str],
    ) -> Option<()> {
        if expr.is_error() {
            return None;
        }
        let report = self.sink.error(
            expr.span,
            format!("`{expr}` is not a constraint on a {kind}"),
        );
        match name {
            Some("VariadicRegion" | "VariadicSuccessor") => report.help("write `Variadic<C>`"),
            Some("Optional") if kind == "region" => {
                report.help("a region that may be empty is `MaxSizedRegion<1>` or `AnyRegion`")
            }
            _ => report
                .suggest(name.unwrap_or_default(), known.iter().copied())
                .or_help(format!("write one of `{}`", known.join("`, `"))),
        };
        None
    }

    fn block_argument(&mut self, argument: &Expr, is_last: bool, region: &mut RegionField) {
        let (inner, takes_rest) = match &argument.kind {
            ExprKind::Rest(inner) => (&**inner, true),
            _ => (argument, false),
        };
        let Some(word) = inner
            .word()
            .filter(|word| crate::syntax::is_identifier(word) && *word != "_")
        else {
            self.scope
                .resolver(self.sink, inner.span)
                .expected::<()>("a name for a block argument", inner);
            return;
        };
        let name = Name {
            text: word.to_owned(),
            span: inner.span,
        };
        let field_name = self.name(&name, "");
        if region.variadic {
            self.sink
                .error(argument.span, "a variadic region cannot name its arguments");
        } else if takes_rest && !is_last {
            self.sink
                .error(argument.span, "only the last argument can take the rest");
        } else if self
            .rust_names
            .claim_rust(self.sink, field_name.rust.clone(), &name)
        {
            region.arguments.push((field_name, takes_rest));
        }
    }

    fn successor(&mut self, written: &ast::Field, name: FieldName) -> (Field, Option<()>) {
        let index = self.scope.op.successors.len();
        let before = index
            .checked_sub(1)
            .filter(|before| self.scope.op.successors[*before].variadic);
        let variadic = written.constraint.as_ref().map_or(Some(false), |whole| {
            let (expr, variadic) = self.unwrap("Variadic", whole)?;
            if expr.word() != Some("AnySuccessor") {
                self.refuse_kind(
                    expr,
                    "successor",
                    expr.applied().map(|(name, _)| name),
                    &["AnySuccessor", "Variadic<AnySuccessor>"],
                )?;
            }
            Some(variadic)
        });
        let sound =
            variadic.and(self.check_last(written, "successor", before.map(Field::Successor)));
        self.scope.op.successors.push(SuccessorField {
            name,
            variadic: variadic.unwrap_or(false),
            forwards: None,
        });
        (Field::Successor(index), sound)
    }

    /// Ties a successor to the operand that becomes its block's arguments.
    fn forward(&mut self, index: usize, arguments: &[Expr]) -> Option<()> {
        let (scope, argument) = (&*self.scope, arguments.first()?);
        if let Some(second) = arguments.get(1) {
            self.sink
                .error(second.span, "a successor is given one operand field")
                .help("make that field `Variadic`");
        }
        let ExprKind::Variable(name) = &argument.kind else {
            return scope
                .resolver(self.sink, argument.span)
                .expected("an operand such as `$values`", argument);
        };
        let field = scope.field(self.sink, name).filter(|field| {
            !scope.is_broken(*field) && !scope.is_broken(Field::Successor(index))
        })?;
        let Field::Operand(operand) = field else {
            return scope
                .resolver(self.sink, argument.span)
                .expected("an operand", argument);
        };
        let successor = &scope.op.successors[index];
        if successor.variadic != self.groups.iter().any(|(grouped, _)| *grouped == operand) {
            let needs = if successor.variadic {
                "a `VariadicOfVariadic`, with a group for each block"
            } else {
                "an operand that has no groups"
            };
            self.sink
                .error(
                    argument.span,
                    format!("successor `{}` needs {needs}", successor.name.text),
                )
                .label(
                    scope.field_span(field),
                    format!("`{name}` is declared here"),
                );
            return None;
        }
        self.scope.op.successors[index].forwards = Some(operand);
        Some(())
    }
}

/// Adds the attributes that say how values divide among fields and groups.
pub(super) fn add_sizes(scope: &mut Scope<'_>, sink: &mut Sink, declared: &Declared) {
    for (operand, name) in &declared.groups {
        scope.op.operands[*operand].arity = Arity::Groups(sizes_attribute(scope, sink, name));
    }
    let several = |values: &[ValueField]| {
        values
            .iter()
            .filter(|value| value.arity != Arity::Single)
            .count()
            > 1
    };
    let name = |text: &str| Name {
        text: text.to_owned(),
        span: scope.span,
    };
    let (operands, results) = (name("operandSegmentSizes"), name("resultSegmentSizes"));
    if several(&scope.op.operands) && !scope.has_trait(BuiltinTrait::SameVariadicOperandSize) {
        scope.op.operand_sizes = Sizes::Stored(sizes_attribute(scope, sink, &operands));
    }
    if several(&scope.op.results) && !scope.has_trait(BuiltinTrait::SameVariadicResultSize) {
        scope.op.result_sizes = Sizes::Stored(sizes_attribute(scope, sink, &results));
    }
}

fn sizes_attribute(scope: &mut Scope<'_>, sink: &mut Sink, name: &Name) -> usize {
    if let Some(index) = scope
        .op
        .attributes
        .iter()
        .position(|attribute| attribute.name.text == name.text)
    {
        match scope.op.attributes[index].place {
            Place::Sizes => sink.error(
                name.span,
                format!("`{name}` holds other segment sizes already"),
            ),
            _ => sink
                .error(
                    scope.field_span(Field::Attribute(index)),
                    format!("`{name}` holds segment sizes, which are automatic"),
                )
                .help("remove this attribute"),
        };
        scope.broken.insert(Field::Attribute(index));
    }
    let test = AttributeTest::Kind(AttributeKind::DenseArray("i32"));
    scope.op.attributes.push(AttributeField {
        name: FieldName {
            text: name.text.clone(),
            rust: names::accessor(&name.text, &[]),
            doc: String::new(),
            declared: "DenseI32ArrayAttr".to_owned(),
        },
        constraint: AttributeConstraint {
            test: test.clone(),
            description: "i32 dense array attribute".to_owned(),
            storage: test,
            repr: Repr::I32Array,
        },
        optional: false,
        default: None,
        place: Place::Sizes,
    });
    scope.op.attributes.len() - 1
}
