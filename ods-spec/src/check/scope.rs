//! What the rules and the format of one op, type or attribute can name.
//!
//! Invariant: a method that takes the sink and gives `None` has reported why, or the cause was
//! reported before.

use std::collections::HashSet;

use super::constraints::Constraint;
use super::items::enums::Enumeration;
use super::resolver::Resolver;
use super::world::World;
use crate::model::{self, Derivation, Equation, Field, Link, Term, Test};
use crate::sink::Sink;
use crate::syntax::ast::{self, Span};

/// What has the fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OwnerKind {
    Op,
    Type,
    Attribute,
}

/// A derivation that holds for the whole op.
#[derive(Clone, Debug)]
pub(crate) struct Inference {
    pub derivation: Derivation,
    /// What the printer must test if a form relies on it, since the verifier asks for less.
    /// That is so for `SameOperandsAndResultType`, for `~`, and where a number may be dynamic.
    pub test: Option<Equation>,
}

/// One resolved condition. A chain of lists or of numbers gives several.
#[derive(Clone, Debug)]
pub(crate) struct Resolved {
    /// `Is`, `Absent` (`$a = none`), `Present` (`$a != none`), `Types` or `Compare`.
    pub test: Test,
    /// Every way in which a `Types` test gives one field's types from others. None of them reads
    /// its own field, and none gives a result that is not single a list of open length.
    pub derivations: Vec<Derivation>,
}

/// A type or attribute of this dialect or of one that it uses.
#[derive(Debug)]
pub(crate) struct Definition {
    pub parameters: Vec<model::AttributeField>,
    pub self_type: Option<model::SelfType>,
    /// The expanded format, or the default one. `None` if it is `opaque`.
    pub format: Option<ast::Branch>,
}

impl Definition {
    /// Whether `: type` follows the attribute's text.
    pub fn has_trailing_type(&self) -> bool {
        self.self_type.is_some_and(|own| own.trailing)
    }
}

/// A `let`.
pub(crate) struct Variable {
    pub name: ast::Name,
    /// `None` if it had an error.
    pub constraint: Option<Constraint>,
    /// How much of the limits each use of it takes.
    pub parts: usize,
    pub height: usize,
    /// The ways to find it from one single field; the first stands for it in terms.
    pub sources: Vec<Term>,
}

/// A `let N: Integer`.
pub(crate) struct NumberVariable {
    pub name: ast::Name,
    /// What stands for it in terms. `None` if no single field has it.
    pub value: Option<model::Count>,
    /// The other ways to find it, for a derivation that cannot read all that `value` reads.
    pub sources: Vec<model::Count>,
}

/// A `let Name = ...`. It names no later one.
pub(crate) struct Abbreviation {
    pub name: ast::Name,
    pub value: ast::Expr,
    pub is_number: bool,
    pub is_used: std::cell::Cell<bool>,
}

/// One op, type or attribute, with everything but its format checked.
pub(crate) struct Scope<'a> {
    pub kind: OwnerKind,
    /// The model so far. A type or attribute has only `name`, `fields` and `attributes`.
    pub op: model::Op,
    /// The name of the op, type or attribute.
    pub span: Span,
    /// The parameter that is the attribute's own trailing type.
    pub self_type: Option<usize>,
    /// From `let`, `require`, `infer`, fixed constraints, `SameTypeOperands` and, last,
    /// `SameOperandsAndResultType`: one for each possible source. They may form cycles.
    pub inferences: Vec<Inference>,
    /// Whether an error hid a member, template, trait or rule. Then "is not printed", "cannot be
    /// derived" and "needs a trait" may be follow-on errors, and are not reported.
    pub incomplete: bool,
    pub world: &'a World,
    pub variables: Vec<Variable>,
    pub numbers: Vec<NumberVariable>,
    pub abbreviations: Vec<Abbreviation>,
    /// The lists that stand for one member each, in a `require` that has a `for`.
    pub narrowed: Vec<Field>,
    /// The name of each declared field.
    pub names: Vec<(ast::Name, Field)>,
    pub broken: HashSet<Field>,
    /// Names that a member with an error may have declared.
    pub lost_words: HashSet<String>,
    /// Whether a template is missing, so that any name may have been declared.
    pub blind: bool,
}

impl<'a> Scope<'a> {
    pub fn new(world: &'a World, kind: OwnerKind, item: &ast::Item) -> Self {
        Scope {
            kind,
            op: model::Op {
                name: item.name.text.clone(),
                mnemonic: crate::resolve::names::mnemonic(item),
                ..model::Op::default()
            },
            span: item.name.span,
            self_type: None,
            inferences: Vec::new(),
            incomplete: item.damaged,
            world,
            variables: Vec::new(),
            numbers: Vec::new(),
            abbreviations: Vec::new(),
            narrowed: Vec::new(),
            names: Vec::new(),
            broken: HashSet::new(),
            lost_words: item.lost_words.clone(),
            blind: item.damaged_head,
        }
    }

    pub fn resolver<'r>(&'r self, sink: &'r mut Sink, root: Span) -> Resolver<'r> {
        Resolver::new(self.world, sink, Some(self), root)
    }

    /// ``op `Add` `` or ``type `Chan` ``.
    pub fn title(&self) -> String {
        let kind = match self.kind {
            OwnerKind::Op => "op",
            OwnerKind::Type => "type",
            OwnerKind::Attribute => "attribute",
        };
        format!("{kind} `{}`", self.op.name)
    }

    pub fn variable(&self, name: &str) -> Option<(usize, &Variable)> {
        self.variables
            .iter()
            .enumerate()
            .find(|(_, variable)| variable.name.text == name)
    }

    /// The index of the number variable of this name.
    pub fn number(&self, name: &str) -> Option<usize> {
        self.numbers.iter().position(|one| one.name.text == name)
    }

    pub fn abbreviation(&self, name: &str) -> Option<&Abbreviation> {
        self.abbreviations.iter().find(|one| one.name.text == name)
    }

    /// Where a `let` declares this name.
    pub fn declaration(&self, name: &str) -> Option<&ast::Name> {
        let variable = self.variable(name).map(|(_, one)| &one.name);
        let number = self.number(name).map(|at| &self.numbers[at].name);
        variable
            .or(number)
            .or(self.abbreviation(name).map(|one| &one.name))
    }

    /// The field that `$name` means. Reports an unknown one, with a suggestion.
    pub fn field(&self, sink: &mut Sink, name: &ast::Name) -> Option<Field> {
        let field = self.find_field(&name.text);
        if field.is_none() && !self.may_hide(&name.text) {
            let kind = if self.kind == OwnerKind::Op {
                "field"
            } else {
                "parameter"
            };
            let report = sink.error(
                name.span,
                format!("{} has no {kind} `{name}`", self.title()),
            );
            if self.variable(&name.text).is_some() {
                report.help(format!(
                    "`{name}` is a type variable, and is written without `$`"
                ));
            } else {
                report.suggest(&name.text, self.field_names());
            }
        }
        field
    }

    /// Whether an earlier error may be why this name is unknown.
    pub fn may_hide(&self, name: &str) -> bool {
        self.blind || self.lost_words.contains(name)
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.names
            .iter()
            .map(|(name, _)| name.text.as_str())
            .filter(|name| *name != "_")
    }

    /// The field of this name, if there is one.
    pub fn find_field(&self, name: &str) -> Option<Field> {
        self.names
            .iter()
            .find(|(known, _)| known.text == name && name != "_")
            .map(|(_, field)| *field)
    }

    /// The name of a field.
    pub fn field_name(&self, field: Field) -> &model::FieldName {
        self.op
            .field_name(field)
            .expect("a name stands for one field")
    }

    /// The field, if it is an operand or result.
    pub fn value(&self, field: Field) -> Option<&model::ValueField> {
        match field {
            Field::Operand(index) => Some(&self.op.operands[index]),
            Field::Result(index) => Some(&self.op.results[index]),
            _ => None,
        }
    }

    /// Whether the field has one type: it is a single operand or result, or an attribute.
    pub fn is_single(&self, field: Field) -> bool {
        self.value(field)
            .is_none_or(|value| value.arity == model::Arity::Single)
            || self.narrowed.contains(&field)
    }

    /// Where a field is declared; for segment sizes, the op's name.
    pub fn field_span(&self, field: Field) -> Span {
        self.names
            .iter()
            .find(|(_, known)| *known == field)
            .map_or(self.span, |(name, _)| name.span)
    }

    /// Whether the field's declaration had an error, so that nothing more is said about it.
    pub fn is_broken(&self, field: Field) -> bool {
        self.broken.contains(&field)
    }

    pub fn has_trait(&self, wanted: model::BuiltinTrait) -> bool {
        self.op.has_trait(wanted)
    }

    /// A type that depends on no field, such as that of `arg($r, Index)`.
    pub fn fixed_type(&self, sink: &mut Sink, expr: &ast::Expr) -> Option<Term> {
        self.resolver(sink, expr.span).fixed_type(expr)
    }

    /// A condition of a `where` or `when`.
    pub fn condition(&self, sink: &mut Sink, condition: &ast::Condition) -> Option<Vec<Resolved>> {
        super::terms::conditions::condition(self, sink, condition)
    }

    /// A type or attribute; `None` if its definition had an error.
    pub fn definition(&self, item: Link) -> Option<&Definition> {
        self.world
            .state(self.world.id_of(item))
            .definition
            .get()?
            .as_deref()
    }

    /// An enum or flags; `None` if its definition had an error.
    pub fn enumeration(&self, item: Link) -> Option<&model::Enum> {
        Some(&self.cases(item)?.model)
    }

    /// The same, with what is known about its keywords.
    pub fn cases(&self, item: Link) -> Option<&Enumeration> {
        self.world
            .state(self.world.id_of(item))
            .enumeration
            .get()?
            .as_deref()
    }
}
