//! Finds constraints, templates and `syntax` items that are defined in terms of themselves.
//!
//! Invariant: afterwards every cycle has a broken item, which is never expanded.

use std::collections::HashMap;

use super::specs::{Id, Namespace, Specs};
use crate::sink::Sink;
use crate::syntax::ast::{ElementKind, Expr, ExprKind, Item, ItemKind, Path};

fn paths_in<'a>(expr: &'a Expr, paths: &mut Vec<&'a Path>) {
    if let ExprKind::Name(path, _) = &expr.kind {
        paths.push(path);
    }
    expr.parts().iter().for_each(|part| paths_in(part, paths));
}

/// The items that expanding this one expands, last first.
fn expanded_by<'a>(specs: &Specs, item: &'a Item) -> Vec<(Id, &'a Path)> {
    let mut paths = Vec::new();
    let namespace = match &item.kind {
        ItemKind::Constraint(body) => {
            paths_in(body, &mut paths);
            paths.retain(|path| {
                path.dialect.is_some()
                    || item
                        .parameters
                        .iter()
                        .all(|parameter| parameter.name.text != path.name.text)
            });
            Namespace::Constraint
        }
        ItemKind::Template => {
            paths.extend(item.traits.iter().filter_map(|expr| match &expr.kind {
                ExprKind::Name(path, _) => Some(path),
                _ => None,
            }));
            Namespace::Trait
        }
        ItemKind::Syntax(body) => {
            body.walk(&mut |element| {
                if let ElementKind::Directive(path, _) = &element.kind
                    && !super::expand::is_directive(specs, path)
                {
                    paths.push(path);
                }
            });
            Namespace::Syntax
        }
        _ => return Vec::new(),
    };
    paths
        .into_iter()
        .rev()
        .filter_map(|path| Some((specs.peek(namespace, path)?, path)))
        .collect()
}

/// `built_in` are the names that `builtin.` still reaches when an item hides them.
pub(crate) fn break_cycles(specs: &Specs, sink: &mut Sink, built_in: &[&str]) {
    // For each item that has been reached, whether it is still on the stack.
    let mut open = HashMap::new();
    for root in specs.all_ids() {
        if matches!(specs.item(root).kind, ItemKind::Op) || open.contains_key(&root) {
            continue;
        }
        open.insert(root, true);
        let mut stack = vec![(root, expanded_by(specs, specs.item(root)))];
        while let Some((id, rest)) = stack.last_mut() {
            let id = *id;
            let Some((next, path)) = rest.pop() else {
                open.insert(id, false);
                stack.pop();
                continue;
            };
            match open.get(&next) {
                None => {
                    open.insert(next, true);
                    stack.push((next, expanded_by(specs, specs.item(next))));
                }
                Some(true) if !specs.broken(next).replace(true) => {
                    let item = specs.item(next);
                    let report = sink.error(
                        path.span(),
                        format!(
                            "{} `{}` is defined in terms of itself",
                            item.keyword(),
                            item.name
                        ),
                    );
                    if next != id {
                        report.label(
                            item.name.span,
                            format!("this leads to `{}`", specs.item(id).name),
                        );
                    } else if built_in.contains(&path.name.text.as_str()) {
                        report.help(format!("the built-in is `builtin.{}`", path.name));
                    }
                }
                Some(_) => {}
            }
        }
    }
}
