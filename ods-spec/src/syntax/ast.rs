//! The syntax tree of a spec.
//!
//! Invariant: it is no deeper than [`MAX_NESTING`](crate::limits::MAX_NESTING) allows, and nothing
//! in it is resolved. Constraints, terms, numbers and literals are all one [`Expr`]. A name is
//! looked up in the dialect of its span's file, so a subtree can be moved into another dialect.

use std::collections::HashSet;

use crate::model::{Comparison, Hook, Operator};
pub(crate) use crate::span::Span;

/// A word or a string. For `$x` the text is `x` and the span includes the `$`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

/// A name that may start with a dialect: `tf_type.Resource`.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub dialect: Option<Name>,
    pub name: Name,
}

impl Path {
    pub fn span(&self) -> Span {
        self.dialect
            .as_ref()
            .unwrap_or(&self.name)
            .span
            .to(self.name.span)
    }
}

/// A constraint, term, number, literal, trait or argument.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// `I32`, `Chan<T>`, `true`, `operands`, `attr-dict`. No `<>` is no arguments.
    Name(Path, Vec<Expr>),
    /// `$x`.
    Variable(Name),
    /// `$x.a.b`: a parameter of an attribute.
    Inside(Box<Expr>, Vec<Name>),
    /// `a + b`, with its two sides.
    Arithmetic(Operator, Vec<Expr>),
    /// `type($x)`.
    Call(Name, Vec<Expr>),
    Integer(i128),
    Float(f64),
    String(String),
    /// `@name` or `@"name"`.
    Symbol(String),
    /// `[a, b]`.
    List(Vec<Expr>),
    /// `c...` in a list.
    Rest(Box<Expr>),
    /// `?`.
    Dynamic,
    /// `{}`.
    EmptyDictionary,
    Or(Vec<Expr>),
    And(Vec<Expr>),
    Not(Box<Expr>),
    /// Something that has been reported already.
    Error,
}

impl Expr {
    /// Stands for something that has been reported.
    pub fn error(span: Span) -> Expr {
        Expr {
            kind: ExprKind::Error,
            span,
        }
    }

    /// Whether this has been reported.
    pub fn is_error(&self) -> bool {
        matches!(self.kind, ExprKind::Error)
    }

    /// The name and arguments, if this is a name with no dialect.
    pub fn applied(&self) -> Option<(&str, &[Expr])> {
        match &self.kind {
            ExprKind::Name(
                Path {
                    dialect: None,
                    name,
                },
                arguments,
            ) => Some((&name.text, arguments)),
            _ => None,
        }
    }

    /// The expressions directly inside this one.
    pub fn parts(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Name(_, parts)
            | ExprKind::Call(_, parts)
            | ExprKind::Arithmetic(_, parts)
            | ExprKind::List(parts)
            | ExprKind::Or(parts)
            | ExprKind::And(parts) => parts,
            ExprKind::Rest(part) | ExprKind::Not(part) | ExprKind::Inside(part, _) => {
                std::slice::from_ref(part)
            }
            _ => &[],
        }
    }

    /// The same, to change them.
    pub fn parts_mut(&mut self) -> &mut [Expr] {
        match &mut self.kind {
            ExprKind::Name(_, parts)
            | ExprKind::Call(_, parts)
            | ExprKind::List(parts)
            | ExprKind::Arithmetic(_, parts)
            | ExprKind::Or(parts)
            | ExprKind::And(parts) => parts,
            ExprKind::Rest(part) | ExprKind::Not(part) | ExprKind::Inside(part, _) => {
                std::slice::from_mut(part)
            }
            _ => &mut [],
        }
    }

    /// The name, if this is a bare word with no dialect and no arguments.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(path, arguments) if path.dialect.is_none() && arguments.is_empty() => {
                Some(&path.name.text)
            }
            _ => None,
        }
    }
}

/// `a = b = c`, or `a >= b`. `rest` is not empty.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub first: Expr,
    pub rest: Vec<(Comparison, Expr)>,
    pub relation: Relation,
    pub span: Span,
}

/// What a condition asks of its sides. Unless they are compared, each sign is `Equal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Compared,
    /// `a ~ b`.
    Compatible,
    /// `a is Constraint`.
    Is,
}

/// The `for $a, $b` and the `when C, D` of a `require`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Restrictions {
    pub lists: Vec<Expr>,
    pub guards: Vec<Condition>,
}

/// A whole format, the body of a `syntax`, or one of several alternatives, clauses or items.
#[derive(Clone, Debug, Default)]
pub(crate) struct Branch {
    pub elements: Vec<Element>,
    /// The conditions after `where`.
    pub assumed: Vec<Condition>,
    /// The conditions after `when`.
    pub tested: Vec<Condition>,
    /// For a whole format, the word `format`.
    pub span: Span,
}

impl Branch {
    /// A format of which nothing more is to be said.
    pub fn error(span: Span) -> Branch {
        let elements = vec![Element {
            kind: ElementKind::Error,
            span,
            anchor: None,
        }];
        Branch {
            elements,
            span,
            ..Branch::default()
        }
    }

    /// Whether an element, or an argument of one, is `$name`.
    pub fn names(&self, name: &str) -> bool {
        fn in_expr(expr: &Expr, name: &str) -> bool {
            matches!(&expr.kind, ExprKind::Variable(own) if own.text == name)
                || expr.parts().iter().any(|part| in_expr(part, name))
        }
        let mut found = false;
        self.walk(&mut |element| {
            found |= match &element.kind {
                ElementKind::Variable(own) => own.text == name,
                ElementKind::Directive(_, Some(arguments)) | ElementKind::Custom(_, arguments) => {
                    arguments.iter().any(|argument| in_expr(argument, name))
                }
                _ => false,
            }
        });
        found
    }

    /// Calls `visit` for every element at any depth, in order.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Element)) {
        for element in &self.elements {
            visit(element);
            match &element.kind {
                ElementKind::Optional(then, otherwise) => {
                    then.walk(visit);
                    otherwise.iter().for_each(|branch| branch.walk(visit));
                }
                ElementKind::Alternatives(branches)
                | ElementKind::Oilist(branches)
                | ElementKind::Each(branches) => {
                    branches.iter().for_each(|branch| branch.walk(visit))
                }
                ElementKind::Expanded(body) => body.walk(visit),
                _ => {}
            }
        }
    }
}

/// One piece of a format.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub kind: ElementKind,
    /// Without the `^`.
    pub span: Span,
    /// The `^` after it.
    pub anchor: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum ElementKind {
    /// What stands between backticks, unchecked: `,`, ` `, nothing, or the three characters `\n+`.
    Literal(String),
    /// `$x`.
    Variable(Name),
    /// A directive or a `syntax`, with its arguments if it has parentheses. After expansion it is
    /// one of `words::DIRECTIVES`, with no dialect; its arguments are unchecked.
    Directive(Path, Option<Vec<Expr>>),
    /// `custom<Name>(arguments)`.
    Custom(Name, Vec<Expr>),
    /// `(then)?` or `(then) : (otherwise)?`.
    Optional(Branch, Option<Branch>),
    /// `(A where C | B)`: parentheses with no `?`, around one branch or more.
    Alternatives(Vec<Branch>),
    /// `oilist(A | B)`.
    Oilist(Vec<Branch>),
    /// `each(A | B)`.
    Each(Vec<Branch>),
    /// After expansion, the body of a `syntax` with its arguments put in.
    Expanded(Branch),
    /// Something that has been reported already.
    Error,
}

/// A spec.
#[derive(Debug, Default)]
pub(crate) struct File {
    pub doc: String,
    pub partial: bool,
    /// The namespace; `None` has been reported.
    pub name: Option<Name>,
    /// The Rust path of each `use`, without spaces.
    pub uses: Vec<Name>,
    pub items: Vec<Item>,
    pub rewrites: super::rule_ast::Rewrites,
    /// Whether an item lacks its name, so that any name may have been meant.
    pub lost_name: bool,
    /// The words of items that could not be read, any of which may have been declared.
    pub lost_words: HashSet<String>,
}

/// A named item. A part that its kind does not have is empty.
#[derive(Debug)]
pub(crate) struct Item {
    pub kind: ItemKind,
    pub name: Name,
    pub doc: String,
    /// The `<C>` of a template, constraint or trait, or the `($x)` of a `syntax`.
    pub parameters: Vec<Parameter>,
    /// The mnemonic, the description, or the text of a predicate.
    pub text: Option<Name>,
    /// What follows the `:`: traits and templates, or the integer type of an enum.
    pub traits: Vec<Expr>,
    pub members: Vec<Member>,
    /// Whether a syntax error may have hidden a part of it.
    pub damaged: bool,
    /// Whether that part may be a parameter, trait or template, or the name of a member.
    pub damaged_head: bool,
    /// The words of members that could not be read, any of which may have been declared.
    pub lost_words: HashSet<String>,
}

#[derive(Debug)]
pub(crate) enum ItemKind {
    Op,
    Template,
    Type,
    Attribute,
    Enum {
        flags: bool,
        separator: Option<Name>,
        /// Where it says `expanded`.
        expanded: Option<Span>,
        cases: Vec<Case>,
    },
    Constraint(Expr),
    Trait {
        predicate: bool,
        hook: bool,
    },
    Interface,
    Resource,
    Syntax(Branch),
}

impl Item {
    /// An item with no parts yet.
    pub fn new(kind: ItemKind, name: Name, doc: String) -> Item {
        Item {
            kind,
            name,
            doc,
            parameters: Vec::new(),
            text: None,
            traits: Vec::new(),
            members: Vec::new(),
            damaged: false,
            damaged_head: false,
            lost_words: HashSet::new(),
        }
    }

    /// The word that starts it.
    pub fn keyword(&self) -> &'static str {
        match self.kind {
            ItemKind::Op => "op",
            ItemKind::Template => "template",
            ItemKind::Type => "type",
            ItemKind::Attribute => "attribute",
            ItemKind::Enum { flags: false, .. } => "enum",
            ItemKind::Enum { flags: true, .. } => "flags",
            ItemKind::Constraint(_) => "constraint",
            ItemKind::Trait { .. } => "trait",
            ItemKind::Interface => "interface",
            ItemKind::Resource => "resource",
            ItemKind::Syntax(_) => "syntax",
        }
    }
}

/// A parameter of an item; only those of traits have a kind.
#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: Name,
    pub kind: Option<Name>,
}

/// A case of an enum.
#[derive(Debug)]
pub(crate) struct Case {
    pub name: Name,
    pub doc: String,
    pub keyword: Option<Name>,
    pub value: Option<Expr>,
}

/// A member of an op, template, type or attribute.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub kind: MemberKind,
    /// Its first word.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum MemberKind {
    Field(Field),
    /// `let T: C "text";`
    Let(Name, Expr, Option<Expr>),
    /// `require E "text";`
    Require(Condition, Option<Expr>, Restrictions),
    /// `when C, D;`
    Proviso(Vec<Condition>),
    /// `let Name = E;`
    Define(Name, Expr),
    Infer(Condition),
    /// `infer;`, or with the fields that the hook reads, `infer($a, $b);`
    InferHook(Vec<Expr>),
    Meaning(Statement),
    Hook(Hook),
    Format(Branch),
    Opaque,
    /// `..;`
    Rest,
}

/// An `effects`, `call` or `flow`.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub is_checked: bool,
    /// What stands before any arrow: the effects, the callee and its arguments, or the source.
    pub before: Vec<Expr>,
    /// What stands after it.
    pub after: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StatementKind {
    Effects,
    Call,
    Flow,
}

/// The declaration of a field.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub kind: FieldKind,
    pub name: Name,
    pub doc: String,
    /// `(a, b...)` or `($operand)` after the name.
    pub arguments: Vec<Expr>,
    pub constraint: Option<Expr>,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldKind {
    Operand,
    Result,
    Attribute,
    Discardable,
    Parameter,
    Region,
    Successor,
}
