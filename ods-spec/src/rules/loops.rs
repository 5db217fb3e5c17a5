//! Finds a rule whose pattern always matches an op that it builds, and so would never stop.
//!
//! Invariant: where that depends on the IR, the rule is let through, and the driver's limit ends it.

use std::collections::HashMap;

use super::Rules;
use super::expressions::variables_in;
use crate::model::BuiltinTrait;
use crate::sink::Sink;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::rule_ast::{Guard, OpTree, Outcome, Rule, Tree, TreeKind};

/// What each variable of the pattern would be bound to, as text.
type Binding = HashMap<String, String>;

struct Search<'a, 'w> {
    rules: &'a mut Rules<'w>,
    /// What the variables of the result are known to be: ops and constants, matched or built.
    definitions: HashMap<&'a str, &'a Tree>,
}

fn subtrees<'t>(tree: &'t Tree, found: &mut Vec<&'t Tree>) {
    found.push(tree);
    tree.parts().iter().for_each(|part| subtrees(part, found));
}

/// Whether the answer may change with the IR, although the variables do not.
fn reads_ir(rules: &Rules<'_>, expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Call(name, _) if name.text == "uses" || rules.functions.contains_key(&name.text))
        || expr.parts().iter().any(|part| reads_ir(rules, part))
}

fn bind(binding: &mut Binding, name: &str, text: String) -> bool {
    *binding
        .entry(name.to_owned())
        .or_insert_with(|| text.clone())
        == text
}

/// Binds the variables of the expression to themselves.
fn keep(binding: &mut Binding, expr: &Expr) -> bool {
    let mut names = Vec::new();
    variables_in(expr, &mut names);
    names
        .iter()
        .all(|name| bind(binding, &name.text, format!("${name}")))
}

pub(super) fn check(
    rules: &mut Rules<'_>,
    sink: &mut Sink,
    rule: &Rule,
    pattern: &Tree,
    outcome: &Outcome,
) -> Option<()> {
    let Outcome::Build(statements, result) = outcome else {
        return Some(());
    };
    let mut kept = Binding::new();
    let sides = rule
        .conditions
        .iter()
        .flat_map(|condition| match condition {
            Guard::Holds(expr) => [expr, expr],
            Guard::Compare(left, _, right) | Guard::Satisfies(left, right) => [left, right],
        });
    if !sides
        .into_iter()
        .all(|side| !reads_ir(rules, side) && keep(&mut kept, side))
    {
        return Some(());
    }
    let (mut matched, mut built, mut definitions) = (Vec::new(), Vec::new(), HashMap::new());
    subtrees(pattern, &mut matched);
    for tree in matched {
        definitions.extend(tree.binder.iter().map(|name| (name.text.as_str(), tree)));
        if let TreeKind::Constant(Expr {
            kind: ExprKind::Variable(name),
            ..
        }) = &tree.kind
        {
            definitions.insert(name.text.as_str(), tree);
        }
    }
    for (names, tree) in statements {
        if let Some(Tree {
            kind: TreeKind::Variable(name),
            ..
        }) = names
        {
            definitions.insert(name.text.as_str(), tree);
        }
        subtrees(tree, &mut built);
    }
    subtrees(result, &mut built);
    let mut search = Search { rules, definitions };
    let mut new_ops = built
        .into_iter()
        .filter(|tree| matches!(tree.kind, TreeKind::Op(_)));
    let Some(again) = new_ops.find(|tree| search.covers(pattern, tree, &mut kept.clone())) else {
        return Some(());
    };
    sink.error(
        again.span,
        "this rule always matches its own result, so it would never stop",
    )
    .label(pattern.span, "this matches it again")
    .help(
        "a `Commutative` op matches in either order; otherwise narrow the pattern, or add a `when`",
    );
    None
}

impl Search<'_, '_> {
    /// Whether `pattern` matches `built`, whatever its variables stand for.
    fn covers(&mut self, pattern: &Tree, built: &Tree, binding: &mut Binding) -> bool {
        // Two ops that are written alike are still two values.
        let (identity, definition) = match &built.kind {
            TreeKind::Variable(name) | TreeKind::Variadic(name) => (
                format!("${name}"),
                self.definitions
                    .get(name.text.as_str())
                    .copied()
                    .unwrap_or(built),
            ),
            _ => (format!("{:?}", built.span), built),
        };
        if !pattern
            .binder
            .iter()
            .all(|name| bind(binding, &name.text, identity.clone()))
        {
            return false;
        }
        if let Some(constraint) = &pattern.constraint {
            let is_same = matches!(&pattern.kind, TreeKind::Variable(name) | TreeKind::Variadic(name) if identity == format!("${name}"));
            if !is_same || !keep(binding, constraint) {
                return false;
            }
        }
        match (&pattern.kind, &definition.kind) {
            (TreeKind::Wildcard, _) => true,
            (TreeKind::Variable(name) | TreeKind::Variadic(name), _) => {
                bind(binding, &name.text, identity)
            }
            (TreeKind::Constant(wanted), TreeKind::Constant(given)) => {
                covers_value(wanted, Some(given), binding)
            }
            (TreeKind::List(wanted), TreeKind::List(given)) => {
                self.covers_all(wanted, given.iter(), binding)
            }
            (TreeKind::Op(wanted), TreeKind::Op(given)) => self.covers_op(wanted, given, binding),
            (TreeKind::Constant(_) | TreeKind::List(_) | TreeKind::Op(_), _) => false,
        }
    }

    fn covers_all<'t>(
        &mut self,
        patterns: &[Tree],
        built: impl ExactSizeIterator<Item = &'t Tree>,
        binding: &mut Binding,
    ) -> bool {
        let mut trial = binding.clone();
        let covers = patterns.len() == built.len()
            && patterns
                .iter()
                .zip(built)
                .all(|(pattern, built)| self.covers(pattern, built, &mut trial));
        if covers {
            *binding = trial;
        }
        covers
    }

    fn covers_op(&mut self, pattern: &OpTree, built: &OpTree, binding: &mut Binding) -> bool {
        let [Some(wanted), Some(given)] =
            [pattern, built].map(|op| self.rules.op(&mut Sink::default(), &op.head))
        else {
            return false;
        };
        let value =
            |op: &'_ OpTree, name: &str| op.named.iter().position(|(own, _)| own.text == name);
        let is_commutative = wanted
            .signature
            .is_some_and(|signature| signature.op.has_trait(BuiltinTrait::Commutative));
        let takes_any = pattern.open.is_some() && pattern.operands.is_empty();
        wanted.full_name == given.full_name
            && pattern.result.iter().all(|name| {
                built
                    .result
                    .as_ref()
                    .is_some_and(|own| own.text == name.text)
            })
            && (pattern.open.is_some()
                || built.open.is_none()
                    && built
                        .named
                        .iter()
                        .all(|(name, _)| value(pattern, &name.text).is_some()))
            && pattern.named.iter().all(|(name, wanted)| {
                covers_value(
                    wanted,
                    value(built, &name.text).map(|at| &built.named[at].1),
                    binding,
                )
            })
            && (takes_any
                || self.covers_all(&pattern.operands, built.operands.iter(), binding)
                || is_commutative
                    && self.covers_all(&pattern.operands, built.operands.iter().rev(), binding))
    }
}

/// The same for an attribute or a constant.
fn covers_value(pattern: &Expr, built: Option<&Expr>, binding: &mut Binding) -> bool {
    let text = built.map_or_else(String::new, Expr::to_string);
    match &pattern.kind {
        ExprKind::Variable(name) => bind(binding, &name.text, text),
        _ => pattern.word() == Some("_") || text == pattern.to_string() && keep(binding, pattern),
    }
}
