//! Checks one pass or conversion, or the rules outside any.
//!
//! Invariant: a rule with a mistake still counts as handling its root, so it is the only error.

use std::collections::{BTreeMap, HashSet};

use ods_program::{self as program, ConversionTarget};

use super::builder::{Orders, RuleBuilder};
use super::group::Group;
use super::types::TypeRule;
use super::{Rules, loops};
use crate::limits::{MAX_RULE_ORDERS, MAX_RULES};
use crate::model::RuleSet;
use crate::resolve::expand::{Bindings, Budget};
use crate::resolve::names;
use crate::sink::Sink;
use crate::syntax::ast::{Expr, ItemKind, Name};
use crate::syntax::rule_ast::{Outcome, Pass, Rule, RuleBody, Statement, Table, Tree, TreeKind};

struct SetChecker<'a, 'w> {
    rules: &'a mut Rules<'w>,
    sink: &'a mut Sink,
    pass: Option<&'a Pass>,
    groups: BTreeMap<String, Group>,
    types: Group,
    type_rules: Vec<TypeRule>,
    /// Whether a mistake hid which op a statement is about.
    is_blind: bool,
}

pub(super) fn check(
    rules: &mut Rules<'_>,
    sink: &mut Sink,
    pass: Option<&Pass>,
    statements: &[Statement],
) -> RuleSet {
    let mut checker = SetChecker {
        rules,
        sink,
        pass,
        groups: BTreeMap::new(),
        types: Group::default(),
        type_rules: Vec::new(),
        is_blind: pass.is_some_and(|pass| pass.damaged),
    };
    let expanded = checker.expand(statements);
    // What an op's operands convert to depends on all the `type` rules.
    let (of_types, of_ops): (Vec<_>, Vec<_>) = expanded
        .iter()
        .partition(|rows| matches!(rows[0].body, RuleBody::Type(..)));
    for rows in of_types.into_iter().chain(of_ops) {
        checker.sink.next_item();
        let is_sound = rows.iter().all(|rule| checker.rule(rule).is_some());
        checker.is_blind |= !is_sound && rows.len() > 1;
    }
    checker.sink.next_item();
    let target = checker.target(statements);
    let doc = pass.map_or("", |pass| &pass.doc);
    let summary = doc
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .replace('\n', " ");
    RuleSet {
        rust_name: pass.map(|pass| names::camel(&pass.name.text)),
        doc: doc.to_owned(),
        rules: expanded
            .into_iter()
            .flatten()
            .map(|rule| (rule.text, rule.doc))
            .collect(),
        program: program::RuleSet {
            name: pass
                .and_then(|pass| pass.flag.clone())
                .unwrap_or_default()
                .text
                .into(),
            description: summary.trim_end_matches('.').to_owned().into(),
            file: Default::default(),
            groups: checker.groups.into_values().map(Group::finish).collect(),
            target,
        },
    }
}

impl SetChecker<'_, '_> {
    fn is_conversion(&self) -> bool {
        self.pass.is_some_and(|pass| pass.is_conversion)
    }

    /// For each rule as it is written, the rules that it stands for, which are at least one.
    fn expand(&mut self, statements: &[Statement]) -> Vec<Vec<Rule>> {
        let (mut expanded, mut count) = (Vec::new(), 0usize);
        for statement in statements {
            let (tables, rules) = match statement {
                Statement::Rule(rule) => (&[][..], std::slice::from_ref(&**rule)),
                Statement::For(tables, rules) => (&tables[..], &rules[..]),
                Statement::Keep(..) => continue,
            };
            let rows = tables
                .iter()
                .fold(1usize, |rows, table| rows.saturating_mul(table.rows.len()));
            count = count.saturating_add(rows.saturating_mul(rules.len()));
            let Some(first) = rules.first() else { continue };
            if count > MAX_RULES {
                self.sink.error(
                    first.span,
                    format!("a pass has at most {MAX_RULES} rules, after expansion"),
                );
                self.is_blind = true;
                break;
            }
            match self.rows(tables) {
                Some(rows) => expanded.extend(rules.iter().map(|rule| {
                    rows.iter()
                        .map(|row| substitute(self.sink, rule, row))
                        .collect()
                })),
                None => self.is_blind = true,
            }
        }
        expanded
    }

    /// Every choice of one row from each table.
    fn rows<'t>(&mut self, tables: &'t [Table]) -> Option<Vec<Vec<(&'t Name, &'t Expr)>>> {
        let mut choices = vec![Vec::new()];
        for table in tables {
            if let Some((span, row)) = table
                .rows
                .iter()
                .find(|(_, row)| row.len() != table.names.len())
            {
                let message = format!(
                    "the `for` has {} names, but this row has {}",
                    table.names.len(),
                    row.len()
                );
                self.sink.error(*span, message);
                return None;
            }
            let extended = choices.iter().flat_map(|choice: &Vec<_>| {
                table.rows.iter().map(|(_, row)| {
                    choice
                        .iter()
                        .copied()
                        .chain(table.names.iter().zip(row))
                        .collect()
                })
            });
            choices = extended.collect();
        }
        Some(choices)
    }

    fn rule(&mut self, rule: &Rule) -> Option<()> {
        match &rule.body {
            RuleBody::Op(pattern, outcome) => self.op_rule(rule, pattern, outcome),
            RuleBody::Type(..) if !self.is_conversion() => {
                self.sink
                    .error(rule.span, "a `type` rule stands only in a `conversion`");
                None
            }
            RuleBody::Type(pattern, result) => {
                let orders = &mut Orders::default();
                let builder =
                    RuleBuilder::new(self.rules, self.sink, &mut self.types, None, orders);
                let checked = builder.type_rule(rule, pattern, result);
                self.type_rules.push(
                    checked
                        .as_ref()
                        .map_or_else(TypeRule::unknown, |(_, summary)| summary.clone()),
                );
                add(self.sink, &mut self.types, rule, vec![checked?.0])
            }
        }
    }

    fn op_rule(&mut self, rule: &Rule, pattern: &Tree, outcome: &Outcome) -> Option<()> {
        let root = match &pattern.kind {
            TreeKind::Op(root) => self
                .rules
                .find_op(self.sink, &root.head)
                .map(|(name, _)| (root, name)),
            _ => {
                self.sink
                    .error(pattern.span, "a pattern starts with an op")
                    .help("write `rule Name($operand) => ...;`");
                None
            }
        };
        self.is_blind |= root.is_none();
        let (root, name) = root?;
        let conversion = self.is_conversion().then_some(&self.type_rules[..]);
        let group = self.groups.entry(name.clone()).or_default();
        group.op(&name);
        let (mut variants, mut seen, mut orders) = (Vec::new(), HashSet::new(), Orders::default());
        for _ in 0..MAX_RULE_ORDERS {
            let mut builder =
                RuleBuilder::new(self.rules, self.sink, group, conversion, &mut orders);
            let matched = builder.pattern(pattern, root, &rule.conditions);
            // Another order that asks the same, or that cannot match, adds nothing.
            match matched {
                Some(matched) if seen.insert(builder.sorted_tests()) => {
                    variants.push(builder.outcome(&matched, outcome, self.pass, &rule.doc)?)
                }
                None if variants.is_empty() => return None,
                _ => {}
            }
            if !orders.advance() {
                loops::check(self.rules, self.sink, rule, pattern, outcome)?;
                return add(self.sink, group, rule, variants);
            }
        }
        self.sink
            .error(
                pattern.span,
                format!(
                    "the operands in this pattern can be in more than {MAX_RULE_ORDERS} orders"
                ),
            )
            .help("split the rule, so that each has fewer commutative ops");
        None
    }

    fn target(&mut self, statements: &[Statement]) -> Option<ConversionTarget> {
        let (mut kept, mut keeps_all) = (Vec::new(), false);
        for statement in statements {
            let Statement::Keep(word, ops, all) = statement else {
                continue;
            };
            if !self.is_conversion() {
                self.sink
                    .error(*word, "`keep` stands only in a `conversion`");
            }
            keeps_all |= all;
            for op in ops {
                let found = self.rules.find_op(self.sink, op);
                self.is_blind |= found.is_none();
                kept.extend(found.map(|(name, _)| name));
            }
        }
        let pass = self.pass?;
        check_head(self.sink, pass);
        let units = self.source_units(pass);
        if !pass.is_conversion {
            return None;
        }
        let world = self.rules.world;
        let ops = units
            .iter()
            .flat_map(|&unit| world.ids(unit))
            .filter(|&id| matches!(world.item(id).kind, ItemKind::Op));
        let is_left = |name: String| !self.groups.contains_key(&name) && !kept.contains(&name);
        let left: Vec<_> = ops.filter(|&id| is_left(world.full_name(id))).collect();
        if keeps_all {
            kept.extend(left.iter().map(|&id| world.full_name(id)));
        } else if let (Some(&first), false) = (left.first(), self.is_blind) {
            let names = Vec::from_iter(
                left.iter()
                    .take(8)
                    .map(|&id| world.item(id).name.text.as_str()),
            )
            .join("`, `");
            let more = if left.len() > 8 {
                format!(" and {} more", left.len() - 8)
            } else {
                String::new()
            };
            let first = &world.item(first).name;
            self.sink
                .error(
                    pass.name.span,
                    format!(
                        "conversion `{}` neither lowers nor keeps `{names}`{more}",
                        pass.name
                    ),
                )
                .label(first.span, format!("`{first}` is declared here"))
                .help(format!(
                    "write `rule {first}(...) => ...;` or `keep {first};`"
                ));
        }
        Some(ConversionTarget {
            partial: pass.partial.is_some(),
            sources: units
                .iter()
                .map(|&unit| world.units[unit].name().to_owned().into())
                .collect(),
            kept: kept.into_iter().map(Into::into).collect(),
            types: std::mem::take(&mut self.types).finish(),
        })
    }

    /// The dialects after `from`, or else the spec's own.
    fn source_units(&mut self, pass: &Pass) -> Vec<usize> {
        let units = &self.rules.world.units;
        let find = |source: &Name| {
            let found = units.iter().position(|unit| unit.name() == source.text);
            if found.is_none() {
                self.sink
                    .error(source.span, format!("unknown dialect `{source}`"))
                    .suggest(&source.text, units.iter().map(|unit| unit.name()))
                    .or_help(
                        "bring it in by the Rust path of its struct: `use path::to::Dialect;`",
                    );
            }
            found
        };
        match pass.sources.is_empty() {
            true => vec![0],
            false => pass.sources.iter().filter_map(find).collect(),
        }
    }
}

fn check_head(sink: &mut Sink, pass: &Pass) {
    if let Some(span) = pass
        .partial
        .or(pass.sources.first().map(|source| source.span))
        .filter(|_| !pass.is_conversion)
    {
        sink.error(span, "only a `conversion` has `partial` or `from`");
    }
    let Some(flag) = &pass.flag else { return };
    let is_flag = flag.text.len() > 1
        && flag.text.starts_with(|c: char| c.is_ascii_alphabetic())
        && flag
            .text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
    if !is_flag {
        sink.error(
            flag.span,
            format!("{:?} cannot be the name of a pass", flag.text),
        )
        .help("start with a letter, and go on with one or more letters, digits, `-` and `_`");
    } else if flag.text.starts_with("mlir-") || flag.text.starts_with("ods-") {
        sink.error(flag.span, format!("a pass cannot be called `{flag}`"))
            .help("names that start with `mlir-` or `ods-` are kept for the tool's own flags");
    }
}

fn substitute(sink: &mut Sink, rule: &Rule, row: &[(&Name, &Expr)]) -> Rule {
    let mut rule = rule.clone();
    if !row.is_empty() {
        let bindings = Bindings::of(
            row.iter()
                .map(|(name, value)| (name.text.as_str(), (*value).clone())),
        );
        let mut budget = Budget::new(rule.span);
        rule.visit_exprs(&mut |expr| *expr = budget.expr(sink, expr, &bindings));
        let pairs = Vec::from_iter(row.iter().map(|(name, value)| format!("{name} = {value}")));
        rule.text = format!("{} for {}", rule.text, pairs.join(", "));
    }
    rule
}

fn add(
    sink: &mut Sink,
    group: &mut Group,
    rule: &Rule,
    variants: Vec<super::group::Checked>,
) -> Option<()> {
    let beaters: Option<Vec<_>> = variants
        .iter()
        .map(|checked| group.beater(&checked.variant))
        .collect();
    if let Some(&earlier) = beaters.iter().flatten().next() {
        sink.error(
            rule.span,
            "this rule never applies, because an earlier one always does",
        )
        .label(earlier, "this one takes all that it matches")
        .help("rules are tried in order: put the narrower one first");
        return None;
    }
    group.add(rule.span, rule.line, rule.text.clone(), variants);
    Some(())
}
