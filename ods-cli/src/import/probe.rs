//! Asks the checker about built-in constraints, so that the importer repeats none of their names
//! or wording.

use std::collections::{BTreeMap, HashMap};

use ods_spec::Source;

use super::expr::{Expr, is_container};
use super::text::Text;

/// The answers so far.
#[derive(Debug, Default)]
pub struct Probe {
    descriptions: HashMap<String, Option<String>>,
}

impl Probe {
    /// What messages would call `constraint`, if that can be told without the rest of the spec.
    pub fn description(&mut self, constraint: &Expr) -> Option<String> {
        let mut stand_ins = BTreeMap::new();
        collect_stand_ins(constraint, &mut stand_ins)?;
        let mut text = Text::default();
        text.line("dialect probe;");
        stand_ins
            .into_values()
            .for_each(|stand_in| text.append(stand_in));
        constraint.declare(PROBED, None, &mut text);
        let answer = self
            .descriptions
            .entry(text.text)
            .or_insert_with_key(|text| {
                let source = Source::new("probe.ods", text);
                let constraints = ods_spec::check(&source).ok()?.constraints;
                Some(
                    constraints
                        .into_iter()
                        .find(|named| named.name == PROBED)?
                        .description,
                )
            });
        answer.clone()
    }

    /// Whether an item of this name would hide a built-in that the importer may write.
    pub fn is_builtin(&mut self, name: &str) -> bool {
        is_container(name)
            || [
                "",
                "<1>",
                "<AnyType>",
                "<AnyAttr>",
                "<\"a\">",
                "<[1]>",
                "<[1], I1>",
            ]
            .iter()
            .any(|arguments| {
                self.description(&Expr::Builtin(format!("{name}{arguments}")))
                    .is_some()
            })
    }
}

const PROBED: &str = "ProbedByImport";

/// Declares each name in `constraint` with its wording alone.
fn collect_stand_ins(constraint: &Expr, found: &mut BTreeMap<String, Text>) -> Option<()> {
    match constraint {
        Expr::Item(..) => return None,
        Expr::Named(named) => {
            let mut text = Text::default();
            named
                .sort
                .any()
                .declare(&named.name, Some(named.description.as_ref()?), &mut text);
            found.insert(named.name.clone(), text);
        }
        _ => {}
    }
    constraint
        .parts()
        .iter()
        .try_for_each(|part| collect_stand_ins(part, found))
}
