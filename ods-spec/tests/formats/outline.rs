//! Writes a compiled format as an indented outline, short enough to review.

use std::fmt::Write;

use ods_spec::model::{Branch, Directive, Element, Format, Guard, Length, Token};

/// The compiled formats of these items, which must have no mistake.
pub fn outline(items: &str) -> String {
    let dialect = crate::check(items).unwrap_or_else(|errors| panic!("{errors}"));
    let definitions = dialect.types.iter().chain(&dialect.attributes);
    let definitions = definitions.filter(|item| !item.parameters.is_empty());
    let definitions = definitions.map(|item| (&item.name, &item.format));
    let ops = dialect
        .ops
        .iter()
        .filter_map(|op| Some((&op.name, op.format.as_ref()?)));
    let mut text = String::new();
    for (
        name,
        Format {
            text: written,
            root,
            elided,
        },
    ) in definitions.chain(ops)
    {
        writeln!(text, "{name}: {written}").unwrap();
        if !elided.is_empty() {
            writeln!(text, "  elides {elided:?}").unwrap();
        }
        branch(&mut text, 1, root);
    }
    text
}

fn guard(guard: &Guard) -> String {
    let token = |token: &Token| {
        token
            .text()
            .map_or_else(|| format!("{token:?}"), |text| format!("`{text}`"))
    };
    let starts = guard.starts.iter().map(|(first, second)| match second {
        Some(second) => format!("{} {}", token(first), token(second)),
        None => token(first),
    });
    let end = if guard.may_end { ", may end" } else { "" };
    format!("[{}{end}]", starts.collect::<Vec<_>>().join(" | "))
}

fn length(length: &Length) -> String {
    let list = |kind, first: &Option<Guard>, more| {
        let first = first.as_ref().map(|first| format!(" if {}", guard(first)));
        format!(
            "{kind}{}, more if {}",
            first.unwrap_or_default(),
            guard(more)
        )
    };
    match length {
        Length::Optional(first) => format!("one if {}", guard(first)),
        Length::Many { first, more } => list("many", first, more),
        Length::Groups { first, more } => list("groups", first, more),
        other => format!("{other:?}"),
    }
}

fn line(text: &mut String, depth: usize, content: &str) {
    writeln!(text, "{}{content}", "  ".repeat(depth)).unwrap();
}

fn branch(text: &mut String, depth: usize, branch: &Branch) {
    for condition in &branch.conditions {
        let word = if condition.assumed { "where" } else { "when" };
        line(text, depth, &format!("{word} {}", condition.text));
    }
    for derivation in &branch.derivations {
        line(
            text,
            depth,
            &format!("derive {:?} = {:?}", derivation.field, derivation.term),
        );
    }
    branch
        .elements
        .iter()
        .for_each(|(_, one)| element(text, depth, one));
}

fn element(text: &mut String, depth: usize, element: &Element) {
    let entry = |own: Option<&Guard>| {
        own.map_or("otherwise".to_owned(), |own| format!("if {}", guard(own)))
    };
    let content = match element {
        Element::Literal(literal) => format!("`{literal}`"),
        Element::Directive(own) => directive(own),
        Element::Choice { branches, .. } => {
            for (guard, own) in branches {
                line(text, depth, &entry(guard.as_ref()));
                branch(text, depth + 1, own);
            }
            return;
        }
        Element::Clauses(clauses) => {
            for clause in clauses {
                line(
                    text,
                    depth,
                    &format!(
                        "clause for {:?} {}",
                        clause.fields,
                        entry(Some(&clause.guard))
                    ),
                );
                branch(text, depth + 1, &clause.branch);
            }
            return;
        }
        Element::Each { items, length: own } => {
            line(text, depth, &format!("each: {}", length(own)));
            for item in items {
                line(
                    text,
                    depth + 1,
                    &format!("item of {:?} {}", item.lists, entry(item.guard.as_ref())),
                );
                branch(text, depth + 2, &item.branch);
            }
            return;
        }
        other => format!("{other:?}"),
    };
    line(text, depth, &content);
}

fn directive(directive: &Directive) -> String {
    match directive {
        Directive::Operands(values, own) => format!("{values:?}: {}", length(own)),
        Directive::Types(values, own) => format!("type of {values:?}: {}", length(own)),
        Directive::List(index, spelling, own) => {
            format!("List({index}, {spelling:?}): {}", length(own))
        }
        Directive::Regions(field, own, terminated) => format!(
            "Regions({field:?}, terminated: {terminated}): {}",
            length(own)
        ),
        Directive::Successors(field, own) => format!("Successors({field:?}): {}", length(own)),
        other => format!("{other:?}"),
    }
}
