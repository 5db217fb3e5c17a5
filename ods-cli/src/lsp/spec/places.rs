//! Says from its neighbours what a word of a spec declares, or what kind of thing it must name.

use crate::outline::{FIELD_WORDS, Kind, Outline};

/// A set of names that must differ from each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Dialect,
    Op,
    /// Traits, interfaces and templates.
    Trait,
    /// Constraints, types, attributes and enums.
    Constraint,
    Syntax,
    /// Resources, functions, passes and conversions.
    Other,
    Case,
    Field,
    /// A `let` of an op.
    Variable,
    /// What an item or a `for` takes, and only its own statement sees.
    Parameter,
}

/// What can stand at a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The word that starts a statement, or that joins two parts of a rule.
    Keyword,
    /// A part of the path of a `use`.
    Path,
    /// A name from this namespace.
    Name(Namespace),
    /// A field of what is named at this token: `Slice($x, from: 0)`, `Split($x).first`, `$span.low`.
    FieldOf(usize),
    /// A `$x` of a rule.
    Binding,
    /// What a parameter of a `function` or a `trait` is, such as `Value`.
    Kind,
    /// A name that means nothing here, such as that of a hook.
    Foreign,
}

/// The tokens at which a statement declares a name.
pub fn declarations(outline: &Outline<'_>, statement: usize) -> Vec<(usize, Namespace)> {
    let own = &outline.statements[statement];
    let keyword = outline.keyword(statement);
    let mut found = Vec::new();
    if own.parent.is_some_and(|parent| outline.is_enum(parent)) {
        found.push((own.head.start, Namespace::Case));
    } else if keyword == "for" {
        found.extend(loop_variables(outline, statement).map(|at| (at, Namespace::Parameter)));
    } else if let Some(name) = outline.name(statement) {
        let (namespace, inner) = match (keyword, own.parent) {
            ("use" | "rule", _) => return found,
            ("dialect", None) => (Namespace::Dialect, None),
            ("op", None) => (Namespace::Op, None),
            ("template" | "trait" | "interface", None) => {
                (Namespace::Trait, Some(Namespace::Parameter))
            }
            ("type" | "attribute" | "enum" | "flags" | "constraint", None) => {
                (Namespace::Constraint, Some(Namespace::Parameter))
            }
            ("syntax", None) => (Namespace::Syntax, Some(Namespace::Parameter)),
            (_, None) => (Namespace::Other, Some(Namespace::Parameter)),
            ("let", Some(_)) => (Namespace::Variable, None),
            ("region", Some(_)) => (Namespace::Field, Some(Namespace::Field)),
            (word, Some(_)) if FIELD_WORDS.contains(&word) => (Namespace::Field, None),
            (_, Some(_)) => return found,
        };
        found.push((name, namespace));
        found.extend(
            outline
                .arguments(name + 1)
                .filter_map(|at| Some((at, inner?))),
        );
    }
    found.retain(|&(at, _)| outline.tokens[at].is_name() && outline.text(at) != "_");
    found
}

/// The names between each `for` of a statement and its `in`.
fn loop_variables(outline: &Outline<'_>, statement: usize) -> impl Iterator<Item = usize> {
    let mut is_declaring = false;
    outline.statements[statement]
        .head
        .clone()
        .filter(move |&at| {
            let was_declaring = is_declaring;
            is_declaring = outline.text(at) == "for" || is_declaring && outline.text(at) != "in";
            was_declaring && is_declaring
        })
}

/// The tokens that a variable of a `for` stands for, one in each row.
pub fn column_of(outline: &Outline<'_>, variable: usize) -> Vec<usize> {
    let token = &outline.tokens[variable];
    let Some(statement) = token.statement.filter(|&it| outline.keyword(it) == "for") else {
        return Vec::new();
    };
    let rows =
        outline.outermost(token.parent.unwrap_or(variable)..outline.statements[statement].head.end);
    let rows = rows.take_while(|&at| outline.text(at) != "for");
    let rows = rows.filter(|&at| matches!(outline.text_before(at), "in" | ","));
    let cells = rows.filter_map(|row| match token.parent {
        Some(open) => outline
            .arguments(row)
            .nth(outline.arguments(open).position(|at| at == variable)?),
        None => Some(row),
    });
    cells
        .map(|at| {
            if outline.text(at + 1) == "." {
                at + 2
            } else {
                at
            }
        })
        .collect()
}

/// Where a word in a row of a `for` first ends up: at a use of its column's variable.
pub fn first_use_of_cell(outline: &Outline<'_>, at: usize) -> Option<usize> {
    let token = &outline.tokens[at];
    let own = &outline.statements[token.statement.filter(|&it| outline.keyword(it) == "for")?];
    let before_row = outline.outermost(own.head.start..token.parent.unwrap_or(at));
    let mut variable = before_row.filter(|&it| outline.text(it) == "for").last()? + 1;
    if let Some(row) = token.parent.filter(|_| outline.text(variable) == "(") {
        let cells = outline.arguments(row).take_while(|&cell| cell <= at);
        (variable, _) = outline.arguments(variable).zip(cells).last()?;
    }
    (own.head.end..own.end).find(|&it| outline.text(it) == outline.text(variable))
}

/// The `arith` of `arith.AddI`, given the token after the dot.
pub fn qualifier(outline: &Outline<'_>, at: usize) -> Option<usize> {
    let dialect = at.checked_sub(2).filter(|_| outline.text(at - 1) == ".")?;
    (outline.tokens[dialect].kind == Kind::Word).then_some(dialect)
}

/// What can stand at a word or a variable.
pub fn place(outline: &Outline<'_>, at: usize) -> Place {
    let token = &outline.tokens[at];
    let Some(statement) = token.statement else {
        return Place::Keyword;
    };
    let (keyword, rule) = (outline.keyword(statement), outline.rule_of(statement));
    let start = qualifier(outline, at).unwrap_or(at);
    let is_result = rule.is_some_and(|rule| rule != statement) && keyword != "let";
    match token.kind {
        Kind::Variable if rule.is_some() || keyword == "for" => Place::Binding,
        Kind::Variable => Place::Name(Namespace::Field),
        _ if at <= outline.keyword_token(statement)
            && !is_result
            && outline.text(at + 1) != "." =>
        {
            Place::Keyword
        }
        _ if keyword == "use" => Place::Path,
        _ if matches!(keyword, "function" | "trait")
            && matches!(outline.text_before(at), ":" | "->") =>
        {
            Place::Kind
        }
        _ if outline.text_before(at) == "."
            && at > 1
            && outline.tokens[at - 2].kind == Kind::Variable =>
        {
            Place::FieldOf(at - 2)
        }
        _ if outline.text(at + 1) == "." => Place::Name(Namespace::Dialect),
        _ if rule.is_some() => place_in_rule(outline, start, at),
        _ if token.in_format => Place::Name(Namespace::Syntax),
        _ => place_elsewhere(outline, statement, start),
    }
}

/// `start` is the first token of the path that ends at `at`.
fn place_in_rule(outline: &Outline<'_>, start: usize, at: usize) -> Place {
    let (before, token) = (
        &outline.tokens[start.saturating_sub(1)],
        &outline.tokens[at],
    );
    match (before.kind, before.text, token.parent) {
        (_, ".", _) if start > 1 && outline.tokens[start - 2].kind == Kind::Close => {
            Place::FieldOf(outline.tokens[start - 2].partner.saturating_sub(1))
        }
        (Kind::Close | Kind::Variable, ..) => Place::Keyword,
        _ if token.in_expression => Place::Name(Namespace::Constraint),
        (_, "hook", _) => Place::Foreign,
        (_, "(" | ",", Some(open @ 1..)) if outline.text(at + 1) == ":" => Place::FieldOf(open - 1),
        _ => Place::Name(Namespace::Op),
    }
}

/// Whether the token is in the value of a rule's `name: value`.
pub fn is_named_argument(outline: &Outline<'_>, at: usize) -> bool {
    let token = &outline.tokens[at];
    let arguments = token
        .parent
        .into_iter()
        .flat_map(|open| outline.arguments(open));
    let first = arguments.take_while(|&first| first < at).last();
    token.in_expression
        && first.is_some_and(|first| {
            outline.tokens[first].kind == Kind::Word
                && outline.text(first) != "_"
                && outline.text(first + 1) == ":"
        })
}

fn place_elsewhere(outline: &Outline<'_>, statement: usize, start: usize) -> Place {
    let parent = outline.tokens[start].parent;
    let owner = parent.map_or("", |open| outline.text_before(open));
    let is_item = outline.statements[statement].parent.is_none();
    Place::Name(match (outline.keyword(statement), owner) {
        (_, "custom") => return Place::Foreign,
        (_, "HasParent" | "SingleBlockImplicitTerminator") => Namespace::Op,
        ("keep", _) | ("for", "" | "in" | ",") => Namespace::Op,
        (_, "DefaultDialect") | ("conversion" | "pass", _) => Namespace::Dialect,
        ("effects", _) => Namespace::Other,
        ("op" | "template" | "type" | "attribute", _) if is_item => match parent {
            None => Namespace::Trait,
            Some(_) if outline.text(start).starts_with(char::is_lowercase) => Namespace::Field,
            Some(_) => Namespace::Constraint,
        },
        _ => Namespace::Constraint,
    })
}
